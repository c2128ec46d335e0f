"""A repository's people as the user sees them: who was joined and why, and joining or parting them."""

from collections.abc import Sequence
from dataclasses import dataclass

from repotell.engine.history.people import People, Person, spelled
from repotell.engine.history.person_lookup import find_person
from repotell.engine.home.people_choices import read_choices, save_choices
from repotell.engine.repository import Repository
from repotell.errors import RequestError
from repotell.indexes.history import Identity
from repotell.job import Job


@dataclass(frozen=True)
class Spelling:
    """`text` is `Name <address>`, as commits have it."""

    text: str
    commits: int


@dataclass(frozen=True)
class Member:
    """`joined_by` says why the `spellings` are one person, and `mailmap` would tell git so."""

    name: str
    email: str
    commits: int
    bot: bool
    spellings: tuple[Spelling, ...]
    joined_by: tuple[str, ...]
    mailmap: tuple[str, ...]


@dataclass(frozen=True)
class Roster:
    """The busiest first. `customised`: the user has joined or parted someone."""

    people: tuple[Member, ...]
    mailmap: tuple[str, ...]
    customised: bool


def member_of(people: People, person: Person) -> Member:
    spellings = [Spelling(spelled(identity), people.signatures[identity].commits) for identity in person.identities]
    spellings.sort(key=lambda spelling: -spelling.commits)
    links, lines = tuple(map(str, person.links)), tuple(people.mailmap_lines(person))
    return Member(person.name, person.email, person.commits, person.bot, tuple(spellings), links, lines)


def read_roster(repository: Repository, job: Job) -> Roster:
    people = repository.history.people(job)
    members = tuple(member_of(people, person) for person in people.all)
    lines = sorted((line for member in members for line in member.mailmap), key=str.casefold)
    return Roster(members, tuple(lines), bool(read_choices(repository.root)))


def join_people(repository: Repository, job: Job, written: Sequence[str]) -> Roster:
    """They take the name of the first."""
    people = repository.history.people(job)
    chosen = list(dict.fromkeys(_person(people, text) for text in written))
    if len(chosen) < 2:
        cause = f"These are all {chosen[0].name} already." if written[1:] else "It takes two people to join."
        raise RequestError(cause, "Name two or more different people.")
    _record(repository, [(chosen[0].name, [identity for person in chosen for identity in person.identities])])
    return read_roster(repository, job)


def part_people(repository: Repository, job: Job, written: str) -> Roster:
    """Makes an address, or one `Name <address>`, a person of its own."""
    people, wanted = repository.history.people(job), written.strip().casefold()
    person = _person(people, written)
    leaving = [one for one in person.identities if wanted in (spelled(one).casefold(), one.email.casefold())]
    staying = [identity for identity in person.identities if identity not in leaving]
    if not (leaving and staying):
        if not person.identities[1:]:
            raise RequestError(f"{person.name} is joined with nobody.", "There is nothing to part.")
        choices = ", ".join(f'"{spelled(identity)}"' for identity in person.identities[:8])
        raise RequestError(f"That does not say which part of {person.name} is someone else.", f"Give one of {choices}.")
    sides = []
    for side in (staying, leaving):
        busiest = max(side, key=lambda identity: (identity.name == person.name, people.signatures[identity].commits))
        sides.append((busiest.name, side))
    _record(repository, sides)
    return read_roster(repository, job)


def reset_people(repository: Repository, job: Job) -> Roster:
    save_choices(repository.root, {})
    return read_roster(repository, job)


def _person(people: People, written: str) -> Person:
    wanted = written.strip()
    exact = next((identity for identity in people.signatures if spelled(identity) == wanted), None)
    return people.of(exact) if exact else find_person(people, written)


def _record(repository: Repository, entries: Sequence[tuple[str, Sequence[Identity]]]) -> None:
    """Each entry replaces those that list any of its spellings."""
    affected = {spelled(identity) for _, identities in entries for identity in identities}
    listing = {key: others for key, others in read_choices(repository.root).items() if affected.isdisjoint(others)}
    for name, identities in entries:
        # A key is a spelling too, so it must be one that belongs to nobody else.
        key = next((one for one in identities if one.name == name), Identity(name, identities[0].email))
        listing[spelled(key)] = tuple(map(spelled, identities))
    save_choices(repository.root, listing)
