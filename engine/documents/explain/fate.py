"""What became of a commit: the pull request that brought it, its release, and what was later said of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from repotell.engine.documents.folders import main_folder
from repotell.engine.forges.messages import reverted_numbers
from repotell.engine.git.head import refs_containing
from repotell.engine.git.refs import Tag, read_refs
from repotell.engine.history.copies import Copies, bare_title
from repotell.engine.history.graph import ordered
from repotell.engine.history.history import History
from repotell.engine.history.landed import trunk_tips
from repotell.engine.history.pull_requests import pieces_of_work, pull_request_of
from repotell.engine.history.releases import Releases
from repotell.engine.history.reverts import cited_reverts
from repotell.engine.history.unmerged import names_of_branch
from repotell.engine.ownership.walking import with_commit_graph
from repotell.engine.repository import Repository
from repotell.indexes.cache import digest
from repotell.indexes.fingerprint import fingerprint
from repotell.indexes.history import Commit
from repotell.job import Job

_SHORT = 7
_MOST_SEQUELS = 6
_MOST_READ = 100
_MERGES_TRIED = 6
_SHORTEST_TITLE = 12


@dataclass(frozen=True)
class Sequel:
    relation: Literal["revert", "copy", "mention"]
    commit: str
    release: Tag | None = None


@dataclass(frozen=True)
class Fate:
    """`branches` are those that hold it, if neither a release nor the trunk does."""

    release: Tag | None
    landed: bool
    branches: tuple[str, ...]
    merge: str | None
    """The merge of the pull request that it is a part of."""
    sequels: tuple[Sequel, ...]

    @property
    def first_release(self) -> Tag | None:
        """Of its change: a copy may have shipped first."""
        releases = filter(None, (self.release, *(sequel.release for sequel in self.sequels)))
        return min(releases, key=lambda tag: tag.time, default=None)


def fate_of(repository: Repository, job: Job, commit: Commit, members: Sequence[Commit]) -> Fate:
    """`members` are the commits that it stands for."""
    history = repository.history
    refs = read_refs(repository.git, "refs/heads", "refs/remotes")
    key = digest(
        commit.sha, [c.sha for c in members], history.head(), refs, history.tags(), history.shape(), repr(history.team)
    )

    def find(history: History) -> Fate:
        job.progress("Following the commit")
        releases = Releases(history).of_package(main_folder(members))
        trunk, release = trunk_tips(history, refs), releases.first_containing(commit.sha)
        landed = not history.rev_list([commit.sha, *(f"^{tip}" for tip in trunk)], limit=1)
        holders = [] if landed or release else sorted(refs_containing(history.git, commit.sha, refs))
        branches = {local: name for name, local in map(names_of_branch, reversed(holders)) if local != "HEAD"}
        merge = _bringing(history, job, commit, trunk) if landed and not pull_request_of(commit) else None
        sequels = _sequels(history, job, releases, commit, members)
        return Fate(release, landed, tuple(sorted(branches.values())), merge, sequels)

    stored = repository.cache("fates", Fate, fingerprint(__name__, "repotell.engine.history"))
    return stored.fetch(key, lambda: with_commit_graph(repository, find))


def _bringing(history: History, job: Job, commit: Commit, trunk: Sequence[str]) -> str | None:
    for merge in history.commits(history.search(job).merges_above(commit.sha, trunk)[::-1][:_MERGES_TRIED], job):
        if pull_request_of(merge) and not history.is_ancestor(commit.sha, merge.parents[0]):
            brought = history.rev_list([merge.sha, f"^{merge.parents[0]}"], children_first=True, limit=_MOST_READ)
            works = pieces_of_work(ordered({member.sha: member for member in history.commits(brought, job)}))
            # A merge between long-lived branches is not this commit's pull request.
            return merge.sha if any(work.merge == merge for work in works) else None
    return None


def _sequels(
    history: History, job: Job, releases: Releases, commit: Commit, members: Sequence[Commit]
) -> tuple[Sequel, ...]:
    """Among the commits that name it or share its title, on any branch. Reverts come first."""
    own = {member.sha for member in (commit, *members[:_MOST_READ])}
    request, title = pull_request_of(commit), bare_title(commit)
    number = request.number if request else ""
    texts = [*(sha[:_SHORT] for sha in sorted(own)), *([title] if len(title) >= _SHORTEST_TITLE else [])]
    shas = history.search(job).saying([*texts, *filter(None, [number])], after=commit.sha, literal=True)
    others = [other for other in history.commits(shas[::-1][:_MOST_READ], job) if other.sha not in own]
    copies = Copies(other for other in others if not other.is_merge).of(commit)
    reverts, same, mentions = [], [], []
    for other in others:
        if other.is_merge:
            continue
        cited = any(sha.startswith(start) for start in cited_reverts(other) for sha in own)
        if cited or number in reverted_numbers(other.body):
            reverts.append(Sequel("revert", other.sha))
        elif other.sha in copies:
            same.append(other.sha)
        elif any(sha[:_SHORT] in other.message for sha in own):
            mentions.append(Sequel("mention", other.sha))
    shipped = [Sequel("copy", sha, releases.first_containing(sha)) for sha in same[:_MOST_SEQUELS]]
    return (*reverts, *shipped, *mentions)[:_MOST_SEQUELS]
