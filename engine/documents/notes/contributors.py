"""Who wrote a release."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence, Set

from repotell.engine.documents.notes.facts import Contributor
from repotell.engine.git.log import Signature
from repotell.engine.history.bots import is_bot
from repotell.engine.history.people import People, Person
from repotell.engine.history.trailers import co_authors
from repotell.engine.repository import Repository
from repotell.indexes.history import Commit, Identity


def people_of(repository: Repository, commits: Iterable[Commit], earlier: Iterable[Signature] = ()) -> People:
    """Authors and co-authors, together with those who came before."""
    times, written = defaultdict[Identity, list[int]](list), Counter[Identity]()
    for commit in commits:
        for identity in (commit.author, *co_authors(commit.body)):
            times[identity].append(commit.authored)
            written[identity] += identity == commit.author
    signatures = (Signature(identity, written[identity], min(at), max(at)) for identity, at in times.items())
    return People.of_signatures(repository.checkout, [*earlier, *signatures])


def spellings(person: Person) -> set[str]:
    """A known name at a new address is seldom a newcomer, and to be welcomed wrongly is worse than not at all."""
    return {name.casefold() for name in person.names}


def contributors(commits: Sequence[Commit], people: People, veterans: Set[str]) -> tuple[Contributor, ...]:
    """Without `veterans`, as in a first release or a shallow clone, nobody is called new."""
    authors = {people.of(commit.author) for commit in commits if not is_bot(commit.author)}
    helpers = {people.of(helper) for commit in commits for helper in co_authors(commit.body) if not is_bot(helper)}
    named: dict[str, Contributor] = {}
    for person in sorted(authors | helpers, key=lambda person: (person not in authors, -person.commits, person.email)):
        # Earlier co-authors are not known, so only an author can be called new.
        new = bool(veterans) and person in authors and veterans.isdisjoint(spellings(person))
        if not person.bot and person.name:
            named.setdefault(person.name.casefold(), Contributor(person.name, person.email, new))
    return tuple(named[name] for name in sorted(named))
