"""Finds the person whom a user means. An unclear name is never guessed."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from repotell.engine.history.people import People, Person
from repotell.engine.history.spellings import fold, foldings, forge_account
from repotell.errors import UnknownName

_LISTED = 8
_LONGEST = 1000
_ADDRESS = re.compile(r"[^\s<>,;\"']+@[^\s<>,;\"']+")


class Directory:
    """People by everything that they can be called."""

    def __init__(self, people: Sequence[Person]) -> None:
        self._order = {person: place for place, person in enumerate(people)}
        self._addresses: dict[str, set[Person]] = defaultdict(set)
        self._names: dict[str, set[Person]] = defaultdict(set)
        self._words: dict[str, set[Person]] = defaultdict(set)
        self._logins: dict[str, set[Person]] = defaultdict(set)
        self._mailboxes: dict[str, set[Person]] = defaultdict(set)
        self._run_together: dict[str, set[Person]] = defaultdict(set)
        for person in people:
            for email in map(str.casefold, person.emails):
                self._addresses[email].add(person)
                if account := forge_account(email):
                    self._logins[fold(account.login)].add(person)
                else:
                    self._mailboxes[fold(re.split("[@+]", email)[0])].add(person)
            for name in set[str]().union(*map(foldings, person.names)):
                self._names[name].add(person)
                self._run_together[name.replace(" ", "")].add(person)
                for word in name.split():
                    self._words[word].add(person)

    def matches(self, written: str) -> list[Person]:
        """Everyone whom the text names exactly: by address, handle, full name, or whole words of a name."""
        found = self._exactly(written.strip()[:_LONGEST])
        return self._ranked([person for person in found if not person.bot] or found)

    def _exactly(self, written: str) -> set[Person]:
        nobody, name = set[Person](), fold(written)
        if addresses := _ADDRESS.findall(written.casefold()):
            address = addresses[0].removeprefix("mailto:")
            found = self._addresses.get(address) or self._addresses.get(address.rstrip("."))
            if found and len(found) > 1:  # the mailmap can tell apart people who share an address
                named = self._names.get(fold(written.partition("<")[0]), nobody)
                return found & named or found
            return found or self._names.get(name, nobody)
        if written and written.casefold() in self._addresses and not name.isalpha():
            return self._addresses[written.casefold()]  # old imports have addresses with no domain
        if not name:
            return nobody
        logins, mailboxes, named = (table.get(name, nobody) for table in (self._logins, self._mailboxes, self._names))
        with_words = set.intersection(*(self._words.get(word, nobody) for word in name.split()))
        if written.startswith("@"):
            return logins or mailboxes | named or with_words or self._run_together.get(name, nobody)
        if " " in name:
            return named or logins or with_words or mailboxes
        return with_words | logins or mailboxes

    def nearest(self, written: str, limit: int = 5) -> list[Person]:
        """People with a similar name or address, the closest first."""
        from rapidfuzz import fuzz, process

        name = fold(written[:_LONGEST].strip().lstrip("@").partition("@")[0])
        scores = Counter[Person]()
        for table in (self._names, self._words, self._logins, self._mailboxes):
            for key, score, _ in process.extract(name, list(table), scorer=fuzz.ratio, score_cutoff=70, limit=20):
                scores |= Counter(dict.fromkeys(table[key], round(score)))
        for word in name.split():
            for key in (key for key in self._words if len(word) > 1 and key.startswith(word)):
                scores |= Counter(dict.fromkeys(self._words[key], 75 if word == name else 60))
        return sorted(scores, key=lambda person: (-scores[person], self._order[person]))[:limit]

    def label(self, person: Person) -> str:
        """The person's name, with their address if the name alone would not find them."""
        return person.name if self.matches(person.name) == [person] else f"{person.name} <{person.email}>"

    def busiest(self, limit: int = 5) -> list[Person]:
        return [person for person in self._order if not person.bot][:limit]

    def _ranked(self, people: Iterable[Person]) -> list[Person]:
        return sorted(people, key=self._order.__getitem__)


@lru_cache(maxsize=4)
def directory(people: People) -> Directory:
    return Directory(people.all)


def find_person(people: People, written: str) -> Person:
    """The one person meant. Several addresses with commas between them are taken together as one person."""
    known, written = directory(people), " ".join(written[:_LONGEST].split())
    if not written:
        busiest = [known.label(person) for person in known.busiest()]
        raise UnknownName("missing-person", "No person was named.", f"Name one, such as {', '.join(busiest)}.", busiest)
    if len(addresses := _ADDRESS.findall(written)) > 1 and "," in written:
        return _as_one([find_person(people, address) for address in addresses])
    found = known.matches(written)
    if len(found) > 1:
        raise _ambiguity(known, written, found)
    if not found:
        near = known.nearest(written)
        labels = [known.label(person) for person in near or known.busiest()]
        remedy = f"Did you mean {' or '.join(labels)}?" if near else f"Its authors include {', '.join(labels)}."
        raise UnknownName("unknown-person", f'No author of this repository is called "{written[:80]}".', remedy, labels)
    return found[0]


def may_be_one(person: Person, other: Person) -> bool:
    """Whether they share a full name, or one has only single words for names, and the other goes by such a word."""
    if any(" " in name for name in set(map(fold, person.names)).intersection(map(fold, other.names))):
        return True
    return any(
        fold(name).replace(" ", "") in _nicknames(one)
        for one, signer in ((person, other), (other, person))
        if " " not in signer.name
        for name in signer.names
    )


@lru_cache(maxsize=8)
def _nicknames(person: Person) -> set[str]:
    logins = (account.login if (account := forge_account(email)) else email.split("@")[0] for email in person.emails)
    found = {fold(text).replace(" ", "") for text in (*person.names, *logins)}
    return found.union(fold(name).partition(" ")[0] for name in person.names) - {""}


def _ambiguity(known: Directory, written: str, found: Sequence[Person]) -> UnknownName:
    listed = found[:_LISTED]
    labels = [known.label(person) for person in listed]
    described = ", ".join(
        f"{label} ({person.commits:,} commit{'s' * (person.commits != 1)})"
        for label, person in zip(labels, listed, strict=True)
    )
    rest = f" and {len(found) - len(listed)} more" if len(found) > len(listed) else ""
    remedy = "Give the full name or the address of one."
    names = {fold(name) for name in listed[0].names}
    namesakes = [person for person in listed if person.email and not names.isdisjoint(map(fold, person.names))]
    if len(namesakes) > 1:
        together = ", ".join(person.email for person in namesakes)
        remedy = f'Give one address. If they are one person, give "{together}", or join them under People.'
        labels.append(together)
    return UnknownName("ambiguous-person", f'"{written[:80]}" could be {described}{rest}.', remedy, labels)


def _as_one(parts: Sequence[Person]) -> Person:
    main, *others = parts = sorted(dict.fromkeys(parts), key=lambda person: -person.commits)
    if not others:
        return main
    return replace(
        main,
        names=tuple(dict.fromkeys(name for part in parts for name in part.names)),
        emails=tuple(dict.fromkeys(email for part in parts for email in part.emails)),
        identities=tuple(identity for part in parts for identity in part.identities),
        commits=sum(part.commits for part in parts),
        first=min(part.first for part in parts),
        last=max(part.last for part in parts),
        outsider=all(part.outsider for part in parts),
        unmapped=(*main.unmapped, *(identity for part in others for identity in part.identities)),
    )
