"""The people behind a history's authors."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from repotell.engine.git.config import check_mailmap, mailmap_blob, mailmap_file
from repotell.engine.git.log import Signature
from repotell.engine.git.runner import Checkout, Git
from repotell.engine.history.bots import is_bot
from repotell.engine.history.joining import Author, Group, Link, join_authors
from repotell.engine.history.spellings import full_name_keys, is_placeholder_address
from repotell.engine.home.people_choices import Listing, read_choices
from repotell.engine.team import read_team
from repotell.indexes.history import Identity

_PROBE = "?"
_NAME_AND_ADDRESS = re.compile(r"(.*?)\s*<([^<>]*)>")


@dataclass(frozen=True, eq=False)
class Person:
    """`names` and `emails` hold every spelling, the main one first. `commits` leaves merges aside.

    `last` is in the project's own history, unless they are an `outsider`, who committed only to deployment branches.
    `links` say why their `identities` are one person, and `unmapped` are those that git shows as someone else.
    """

    name: str
    email: str
    names: tuple[str, ...]
    emails: tuple[str, ...]
    identities: tuple[Identity, ...]
    commits: int
    first: int
    last: int
    bot: bool
    outsider: bool = False
    links: tuple[Link, ...] = ()
    unmapped: tuple[Identity, ...] = ()


def spelled(identity: Identity) -> str:
    return f"{identity.name} <{identity.email}>".strip()


def merge_signatures(signatures: Iterable[Signature]) -> list[Signature]:
    merged: dict[Identity, Signature] = {}
    for new in signatures:
        if old := merged.get(new.identity):
            new = Signature(new.identity, old.commits + new.commits, min(old.first, new.first), max(old.last, new.last))
        merged[new.identity] = new
    return sorted(merged.values())


class People:
    def __init__(self, people: Iterable[Person], signatures: Mapping[Identity, Signature]) -> None:
        self.all = sorted(people, key=lambda person: (-person.commits, person.name, person.email))
        self.signatures = signatures
        self._by_identity = {identity: person for person in self.all for identity in person.identities}

    def of(self, identity: Identity) -> Person:
        """The person behind a commit's author, spelled as in the commit."""
        return self._by_identity[identity]

    def mailmap_lines(self, person: Person) -> list[str]:
        """The lines with which git would join the person's spellings too."""
        main, lines = spelled(Identity(person.name, person.email)), []
        for identity in person.unmapped if len(person.identities) > 1 else ():
            if self._users[identity.email.casefold()] > 1 or is_placeholder_address(identity.email):
                lines.append(f"{main} {spelled(identity)}")
            elif identity.email == person.email:
                lines.append(main)
            else:
                lines.append(f"{main} <{identity.email}>")
        return list(dict.fromkeys(lines))

    @cached_property
    def _users(self) -> Counter[str]:
        return Counter(email.casefold() for person in self.all for email in person.emails)

    @classmethod
    def of_signatures(
        cls, checkout: Checkout, signatures: Iterable[Signature], own: Iterable[Signature] | None = None
    ) -> Self:
        """`own` are those of the project's own history, if that is not all of them."""
        signed = {signature.identity: signature for signature in merge_signatures(signatures)}
        last = {signature.identity: signature.last for signature in (signed.values() if own is None else own)}
        groups = join_authors(_authors(checkout, list(signed)))
        return cls((_person(group, signed, last) for group in groups), signed)

    @staticmethod
    def mailmap_state(checkout: Checkout) -> list[bytes]:
        """Everything that the mailmap is read from, and the team's and the user's settings."""
        files = (checkout.root / name for name in (".mailmap", mailmap_file(Git(checkout.root))) if name)
        settings = mailmap_blob(checkout), read_team(Git(checkout.root)), read_choices(checkout.root)
        return [file.read_bytes() for file in files if file.is_file()] + [repr(settings).encode()]


def _authors(checkout: Checkout, identities: Sequence[Identity]) -> list[Author]:
    # Asking again under a name that nobody has shows which names the mailmap itself assigns.
    answers = check_mailmap(checkout, [*identities, *(Identity(_PROBE, email) for _, email in identities)])
    tables = [_entries(read_choices(checkout.root)), _entries(read_team(Git(checkout.root)).people)]
    authors = []
    for identity, proper, probe in zip(identities, answers, answers[len(identities) :], strict=False):
        spellings = (spelled(identity), identity.email, proper.email, identity.name, proper.name)
        entries = (table.get(spelling.casefold()) for table in tables for spelling in spellings)
        named = proper.name != identity.name or probe.name != _PROBE
        authors.append(Author(identity, proper, named, next(filter(None, entries), None)))
    return authors


def _entries(listing: Listing) -> dict[str, str]:
    """Each listed spelling, in lower case, with the key of its entry."""
    return {spelling.strip().casefold(): key for key, others in listing.items() for spelling in (key, *others)}


def _stated_name(author: Author) -> str | None:
    if author.entry and (parts := _NAME_AND_ADDRESS.fullmatch(author.entry)):
        return parts[1]
    return author.entry


def _person(group: Group, signed: Mapping[Identity, Signature], last: Mapping[Identity, int]) -> Person:
    authors = sorted(group.authors, key=lambda author: author.identity)
    names, emails = Counter[str](), Counter[str]()
    for author in authors:
        names[_stated_name(author) or author.proper.name] += signed[author.identity].commits
        emails[author.proper.email] += signed[author.identity].commits
    stated = set(map(_stated_name, authors))
    mapped = {author.proper.name for author in authors if author.named_by_mailmap}

    def name_rank(name: str) -> tuple[bool | int | str, ...]:
        is_full = " " in name and bool(full_name_keys(name))
        return name not in stated, name not in mapped, not is_full, -names[name], name.islower(), name

    def address_rank(email: str) -> tuple[bool | int | str, ...]:
        under_main_name = any(author.proper == (ranked[0], email) for author in authors)
        return is_placeholder_address(email), not under_main_name, -emails[email], email != email.lower(), email

    identities = tuple(author.identity for author in authors)
    ranked = sorted(names, key=name_rank)
    addresses: dict[str, str] = {}
    for email in [*sorted(emails, key=address_rank), *(email for _, email in identities)]:
        addresses.setdefault(email.casefold(), email)
    main = Identity(ranked[0], next(iter(addresses.values())))
    signatures = [signed[identity] for identity in identities]
    own = [last[identity] for identity in identities if identity in last]
    return Person(
        name=main.name or main.email,
        email=main.email,
        names=tuple(dict.fromkeys([*ranked, *(name for name, _ in identities)])),
        emails=tuple(addresses.values()),
        identities=identities,
        commits=sum(signature.commits for signature in signatures),
        first=min(signature.first for signature in signatures),
        last=max(own or [signature.last for signature in signatures]),
        bot=is_bot(main),
        outsider=not own,
        links=tuple(link for link in Link if link in group.links),
        unmapped=tuple(author.identity for author in authors if author.proper != main),
    )
