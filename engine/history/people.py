"""Which spellings of an author are one person."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from repotell.engine.git.config import check_mailmap, mailmap_file
from repotell.engine.git.log import Signature
from repotell.engine.git.runner import Checkout, Git
from repotell.engine.team import read_team
from repotell.indexes.history import Identity

_BOT = re.compile(
    r"\[bot\]|(?:^|[\s_.-])(?:bot|robot|automation)(?:$|[\s@_.-])|^(?:dependabot|renovate|greenkeeper|"
    r"github[ -]actions?|pre-commit-ci|snyk|pyup|imgbot|allcontributors|semantic-release|mergify|bors|"
    r"patchback|weblate|copilot|travis.?ci|jenkins.?ci|cvs2svn|cvs2git)(?:$|[\s@_.-]|bot)|"
    r"^(?:actions?|copilot)@github\.com$|^noreply@anthropic\.com$",
    re.IGNORECASE,
)
_PROBE = "?"


@dataclass(frozen=True, eq=False)
class Person:
    """`names` and `emails` hold every spelling, the main one first. `commits` leaves merges aside."""

    name: str
    email: str
    names: tuple[str, ...]
    emails: tuple[str, ...]
    identities: tuple[Identity, ...]
    commits: int
    first: int
    last: int
    bot: bool


@lru_cache(maxsize=1 << 14)
def is_bot(identity: Identity) -> bool:
    # The domain is no evidence: people work at robot.example too.
    mailbox = (
        identity.email if identity.email.endswith(("@github.com", "@anthropic.com")) else identity.email.split("@")[0]
    )
    return bool(_BOT.search(identity.name) or _BOT.search(mailbox))


def merge_signatures(signatures: Iterable[Signature]) -> list[Signature]:
    merged: dict[Identity, Signature] = {}
    for new in signatures:
        if old := merged.get(new.identity):
            new = Signature(new.identity, old.commits + new.commits, min(old.first, new.first), max(old.last, new.last))
        merged[new.identity] = new
    return sorted(merged.values())


class People:
    """Authors are one person if the mailmap says so, or if their addresses differ only in case."""

    def __init__(self, people: Iterable[Person]) -> None:
        self.all = sorted(people, key=lambda person: (-person.commits, person.name, person.email))
        self._by_identity = {identity: person for person in self.all for identity in person.identities}

    def of(self, identity: Identity) -> Person:
        """The person behind a commit's author, spelled as in the commit."""
        return self._by_identity[identity]

    @classmethod
    def of_signatures(cls, checkout: Checkout, signatures: Iterable[Signature]) -> Self:
        signatures = merge_signatures(signatures)
        identities = [signature.identity for signature in signatures]
        # Asking again under a name that nobody has shows which names the mailmap itself assigns.
        answers = check_mailmap(checkout, [*identities, *(Identity(_PROBE, email) for _, email in identities)])
        proper, probed = answers[: len(identities)], answers[len(identities) :]
        assigned = {
            identity: mapped.name
            for identity, mapped, probe in zip(identities, proper, probed, strict=True)
            if mapped.name != identity.name or probe.name != _PROBE
        }
        listed = read_team(Git(checkout.root)).spellings()
        for at, identity in enumerate(identities if listed else ()):
            spellings = (identity.email, proper[at].email, identity.name, proper[at].name)
            if name := next(filter(None, (listed.get(spelling.casefold()) for spelling in spellings)), None):
                assigned[identity], proper[at] = name, Identity(name, proper[at].email)
        leader: dict[str, str] = {}

        def find(key: str) -> str:
            while leader.setdefault(key, key) != key:
                key = leader[key]
            return key

        addresses = [mapped.email.casefold() or f"<{mapped.name}" for mapped in proper]
        for identity, address in zip(identities, addresses, strict=True):
            if identity in assigned:
                leader[find(address)] = find(f">{assigned[identity]}")
        groups = defaultdict(list)
        for signature, mapped, address in zip(signatures, proper, addresses, strict=True):
            groups[find(address)].append((signature, mapped))
        return cls(_person(group, assigned) for group in groups.values())

    @staticmethod
    def mailmap_state(checkout: Checkout) -> list[bytes]:
        """With HEAD, everything that the mailmap is read from, and the team's settings."""
        files = (checkout.root / name for name in (".mailmap", mailmap_file(Git(checkout.root))) if name)
        return [file.read_bytes() for file in files if file.is_file()] + [repr(read_team(Git(checkout.root))).encode()]


def _person(group: Sequence[tuple[Signature, Identity]], assigned: dict[Identity, str]) -> Person:
    names: dict[str, int] = defaultdict(int)
    emails: dict[str, int] = defaultdict(int)
    for signature, mapped in group:
        names[mapped.name] += signature.commits
        emails[mapped.email] += signature.commits
    identities = tuple(signature.identity for signature, _ in group)
    chosen = {assigned[identity] for identity in identities if identity in assigned}
    # The mailmap's name wins, then a full name over a handle, then the usual one.
    ranked = sorted(names, key=lambda name: (name not in chosen, " " not in name, -names[name], name.islower(), name))
    addresses: dict[str, str] = {}
    for email in [*sorted(emails, key=lambda e: (-emails[e], e != e.lower(), e)), *(email for _, email in identities)]:
        addresses.setdefault(email.casefold(), email)
    main = Identity(ranked[0], next(iter(addresses.values())))
    return Person(
        name=main.name or main.email,
        email=main.email,
        names=tuple(dict.fromkeys([*ranked, *(name for name, _ in identities)])),
        emails=tuple(addresses.values()),
        identities=identities,
        commits=sum(signature.commits for signature, _ in group),
        first=min(signature.first for signature, _ in group),
        last=max(signature.last for signature, _ in group),
        bot=is_bot(main),
    )
