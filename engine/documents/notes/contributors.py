"""Who wrote a release."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass

from repotell.engine.documents.notes.facts import Contributor, Omission
from repotell.engine.git.log import Signature
from repotell.engine.history.bots import is_bot
from repotell.engine.history.people import People, Person
from repotell.engine.history.trailers import co_authors
from repotell.indexes.history import Commit, Identity

_CREDITED = ("release", "reverted")


@dataclass(frozen=True)
class Authorship:
    """The authors and co-authors of some commits. `authors` has, for each commit, its author's place among them."""

    signatures: list[Signature]
    authors: list[int]


@dataclass(frozen=True)
class Credits:
    """Those to thank, as their commits spell them."""

    authors: list[Identity]
    helpers: list[Identity]


def authorship(commits: Sequence[Commit]) -> Authorship:
    times, written = defaultdict[Identity, list[int]](list), Counter[Identity]()
    for commit in commits:
        for identity in (commit.author, *co_authors(commit.body)):
            times[identity].append(commit.authored)
            written[identity] += identity == commit.author
    places = {identity: place for place, identity in enumerate(times)}
    signatures = [Signature(identity, written[identity], min(at), max(at)) for identity, at in times.items()]
    return Authorship(signatures, [places[commit.author] for commit in commits])


def credits_of(commits: Iterable[Commit], omitted: Iterable[Omission]) -> Credits:
    uncredited = {omission.commit for omission in omitted if omission.reason not in _CREDITED}
    written = [commit for commit in commits if not commit.is_merge and commit.sha not in uncredited]
    authors = {commit.author for commit in written}
    helpers = {helper for commit in written for helper in co_authors(commit.body)}
    return Credits(*(sorted(one for one in group if not is_bot(one)) for group in (authors, helpers)))


def spellings(person: Person) -> set[str]:
    """A known name at a new address is seldom a newcomer, and to be welcomed wrongly is worse than not at all."""
    return {name.casefold() for name in person.names}


def contributors(credits: Credits, people: People, veterans: Set[str]) -> tuple[Contributor, ...]:
    """Without `veterans`, as in a first release or a shallow clone, nobody is called new."""
    authors, helpers = set(map(people.of, credits.authors)), set(map(people.of, credits.helpers))
    named: dict[str, Contributor] = {}
    for person in sorted(authors | helpers, key=lambda person: (person not in authors, -person.commits, person.email)):
        # Earlier co-authors are not known, so only an author can be called new.
        new = bool(veterans) and person in authors and veterans.isdisjoint(spellings(person))
        if not person.bot and person.name:
            named.setdefault(person.name.casefold(), Contributor(person.name, person.email, new))
    return tuple(named[name] for name in sorted(named))
