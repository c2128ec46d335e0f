"""What reached a trunk or a release in a period, with each change counted once."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, field, replace

from repotell.engine.documents.digest.period import Period
from repotell.engine.documents.digest.whose import is_noise
from repotell.engine.documents.notes.accounting import Remainder, account
from repotell.engine.documents.notes.facts import Entry
from repotell.engine.documents.notes.footprint import footprint
from repotell.engine.documents.notes.patches import read_patches
from repotell.engine.documents.notes.sorting import Evidence, settled, unsized_blobs
from repotell.engine.documents.notes.written import Written
from repotell.engine.git.log import read_author_times
from repotell.engine.git.objects import blob_sizes
from repotell.engine.history.copies import Copies
from repotell.engine.history.graph import Graph, ordered
from repotell.engine.history.history import History
from repotell.engine.history.pull_requests import pieces_of_work
from repotell.engine.history.reverts import reverted
from repotell.engine.history.versions import parse_version
from repotell.engine.repository import Repository
from repotell.indexes.history import Commit
from repotell.job import Job


@dataclass(frozen=True)
class Landings:
    """`commits` are the wanted ones. `unlisted` gives the reason for each that is in no entry, bots' included."""

    entries: Sequence[Entry] = ()
    commits: Sequence[Commit] = ()
    unlisted: dict[str, str] = field(default_factory=dict)


def landed_in(history: History, job: Job, trunk: Sequence[str], period: Period) -> tuple[list[str], list[str]]:
    """What landed in the period, and what was written in it but landed later."""
    lines = [*trunk, *_releases_beside(history, job, trunk, period)]
    before = [f"^{sha}" for tip in lines if (sha := history.last_before(tip, period.since - 1))]
    if period.until is None:
        return history.rev_list([*lines, *before], children_first=True, job=job), []
    ends = [sha for tip in lines if (sha := history.last_before(tip, period.until))]
    later = read_author_times(history.git, [*lines, *before, *(f"^{sha}" for sha in ends)], job)
    during = history.rev_list([*ends, *before], children_first=True, job=job) if ends else []
    return during, [sha for sha, authored in later.items() if authored in period]


def _releases_beside(history: History, job: Job, trunk: Sequence[str], period: Period) -> list[str]:
    """Those cut from maintenance branches, whose work the trunk may never get."""
    tagged = {tag.commit for tag in history.tags() if tag.time >= period.since and parse_version(tag.name)}
    beside = history.rev_list([*tagged, *(f"^{tip}" for tip in trunk)], job=job) if tagged else []
    return [sha for sha in beside if sha in tagged]


def account_for(
    repository: Repository,
    job: Job,
    commits: Sequence[Commit],
    wanted: Callable[[Commit], bool],
    unpushed: Container[str],
) -> Landings:
    """`commits` come newest first. Each change is filed by the rules of release notes, from its message and diff."""
    history = repository.history
    graph = ordered({commit.sha: commit for commit in commits})
    reasons = {commit.sha: "bot" for commit in commits if not commit.is_merge and is_noise(commit)}
    reasons |= dict.fromkeys(reverted(graph, reasons), "reverted")
    reasons |= dict.fromkeys(_copies(graph, reasons, unpushed), "copy")
    works = pieces_of_work(graph, reasons, {tag.commit for tag in history.tags()})
    pieces = [(work, footprint(work.commits)) for work in works if any(map(wanted, work.commits))]
    patches = read_patches(repository, (commit for work, _ in pieces for commit in work.commits), job)
    # Colleagues know a change by its title, so the changelog's words for it are not asked for.
    accounted = account(Remainder(graph, pieces, reasons, {}), {}, Written(), patches)
    evidence = Evidence(blob_sizes(history.git, unsized_blobs(accounted.drafts), job))
    accounted = replace(accounted, drafts=settled(accounted.drafts, evidence))
    chosen = {commit.sha: commit for commit in commits if not commit.is_merge and wanted(commit)}
    unlisted = {omission.commit: omission.reason for omission in accounted.omitted() if omission.commit in chosen}
    return Landings(
        [replace(entry, details=()) for entry in accounted.entries()],
        [commit for sha, commit in chosen.items() if unlisted.get(sha) not in ("bot", "copy")],
        unlisted,
    )


def _copies(graph: Graph, left_out: Container[str], unpushed: Container[str]) -> set[str]:
    """All but one of the commits of each change: the first, or else the first that others can see."""
    standing = [commit for commit in graph.commits if commit.sha not in left_out]
    copies, kept, dropped = Copies(commit for commit in standing if not commit.is_merge), set[str](), set[str]()
    for commit in sorted(standing, key=lambda commit: (commit.sha in unpushed, commit.committed)):
        if commit.sha not in dropped:
            kept.add(commit.sha)
            dropped |= copies.of(commit) - kept
    return dropped
