"""What is known of a branch, for its description."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from repotell.engine.changes.branch import Branch, current_branch
from repotell.engine.changes.change_set import ChangeSet, Status
from repotell.engine.changes.reading import branch_change
from repotell.engine.changes.reviewers import Reviewer, find_reviewers
from repotell.engine.changes.symbols import SymbolChange
from repotell.engine.code.api_diff import ApiChange, api_changes
from repotell.engine.code.applications import offered_at
from repotell.engine.code.dependencies import DependencyChange, dependency_changes
from repotell.engine.code.outline import VALUES
from repotell.engine.documents.commit_message.code import outermost
from repotell.engine.documents.commit_message.summary import Summary, summarise
from repotell.engine.documents.commit_message.symbol_names import full_name
from repotell.engine.documents.pr.items import FEWEST_TO_GROUP, Item, items_of
from repotell.engine.documents.pr.net_work import Piece, net_work
from repotell.engine.documents.pr.tickets import Tickets, tickets_of
from repotell.engine.documents.pr.title import leading, other_work, sort_of, title_of
from repotell.engine.history.convention import read_convention, sort_named
from repotell.engine.history.subject_forms import form_of
from repotell.engine.repository import Repository
from repotell.engine.text.paths import Role
from repotell.errors import RequestError
from repotell.job import Job

_FEWEST_FILES_TO_GUIDE = 4
_FEWEST_LINES_TO_GUIDE = 40
_MOST_STOPS = 3
_MOST_FILES_COMPARED = 1000


@dataclass(frozen=True)
class Stop:
    """A file to read, with the symbols in it that tell most."""

    path: str
    symbols: tuple[str, ...]


@dataclass(frozen=True)
class Facts:
    branch: Branch
    base: str
    change: ChangeSet
    summary: Summary
    title: str
    sort: str | None
    items: list[Item]
    api: list[ApiChange]
    renames: dict[ApiChange, ApiChange]
    """Each removal in `api` that only gives way to a new name, with that addition."""
    dependencies: list[DependencyChange]
    tickets: Tickets
    reading: list[Stop]
    reviewers: list[Reviewer]


def collect(repository: Repository, job: Job, base: str | None) -> Facts:
    tip = repository.history.head()
    branch = current_branch(repository, job, base)
    if not (branch.base and branch.start):
        raise RequestError("No branch was found that this one left.", "Name the base, or start a branch for the work.")
    start, name = branch.start, branch.head.branch
    change = branch_change(repository, job, branch)
    if branch.head.operation == "rebase" and not branch.steps:
        raise RequestError("The rebase has not yet replayed any of the branch's commits.", "Finish it, or abort it.")
    if not (change.files and branch.steps):
        remedy = "Commit your work on a branch of its own, or name another base."
        raise RequestError(f"{name or 'HEAD'} changes nothing that {branch.base.name} lacks.", remedy)
    if branch.stacked_on and not base:
        job.warn(f"This branch continues {branch.stacked_on}. To leave that work out, name it as the base.")
    with ThreadPoolExecutor(1) as pool:
        api = pool.submit(_api_changes, change, start, tip)
        summary = summarise(change)
        convention = read_convention(repository.history, branch.base.commit, job, titles=True)
        work = net_work(change, branch.steps)
        reviewers = find_reviewers(change, branch.commits)
    items = items_of(change, work.pieces, summary, _only_comments(repository, job, work.pieces))
    tickets = tickets_of(branch.commits, work.undone, name, convention.keys, summary.notes)
    lead = leading(items, summary, name)
    sort = sort_of(lead, summary, name)
    breaks = any(item.purpose == "breaking" for item in items)
    cited, others = [*tickets.related, *tickets.closed], other_work(lead, items, name)
    title = title_of(lead, summary, convention, sort, cited, breaks=breaks, others=others)
    if not sort and sort_named(guess := convention.sort_mark(form_of(title))):
        job.warn(f"The title's `{guess}` is a guess: no commit says what sort of change it is.")
    dependencies = dependency_changes(repository, start, tip, job)
    reading = _reading(change, summary, api.result())
    return Facts(
        branch,
        branch.base.name,
        change,
        summary,
        title,
        sort,
        items,
        api.result(),
        _renames(api.result(), summary),
        dependencies,
        tickets,
        reading,
        reviewers,
    )


def _only_comments(repository: Repository, job: Job, pieces: Sequence[Piece]) -> set[str]:
    """The commits that change source and no code. A list that is too short for headings need not know."""
    if len(pieces) < FEWEST_TO_GROUP:
        return set()
    from repotell.engine.code.sameness import Difference
    from repotell.engine.documents.notes.patches import read_patches

    patches = read_patches(repository, [piece.commit for piece in reversed(pieces)], job)
    return {sha for sha, patch in patches.items() if patch.difference is Difference.COMMENTS}


def _api_changes(change: ChangeSet, start: str, tip: str) -> list[ApiChange]:
    if sum(file.role is Role.SOURCE for file in change.files) > _MOST_FILES_COMPARED:
        change.job.warn(f"Over {_MOST_FILES_COMPARED:,} source files change, so the public API was not compared.")
        return []
    repository, job = change.repository, change.job
    found = api_changes(repository, start, tip, job)
    breaks, added = [item for item in found if item.change != "added"], [i for i in found if i.change == "added"]
    return [*offered_at(repository, start, breaks, job), *offered_at(repository, tip, added, job)]


def _renames(api: Sequence[ApiChange], summary: Summary) -> dict[ApiChange, ApiChange]:
    by_place = {(item.change, item.path, item.line): item for item in api}
    pairs = (
        (by_place.get(("removed", s.old_path or "", s.old.line)), by_place.get(("added", s.path, s.new.line)))
        for s in summary.symbols
        if s.change in ("renamed", "moved") and s.old and s.new
    )
    return {old: new for old, new in pairs if old and new}


def _reading(change: ChangeSet, summary: Summary, api: Sequence[ApiChange]) -> list[Stop]:
    """Where most of the code changes, and sooner where the API does. A small change needs no guide."""
    paths = [file.path for file in change.files if file.role is Role.SOURCE and file.status is not Status.DELETED]
    symbols = [symbol for symbol in outermost(summary.symbols) if symbol.change != "removed"]
    if len(paths) < _FEWEST_FILES_TO_GUIDE or sum(summary.weights[path] for path in paths) < _FEWEST_LINES_TO_GUIDE:
        return []
    public = {item.path for item in api}
    with_symbols = dict.fromkeys(symbol.path for symbol in symbols)
    ranked = sorted(with_symbols, key=lambda path: -summary.weights[path] * (2 if path in public else 1))
    stops = []
    for path in ranked[:_MOST_STOPS]:
        own = sorted((symbol for symbol in symbols if symbol.path == path), key=_reading_order)
        stops.append(Stop(path, tuple(dict.fromkeys(full_name(path, symbol.definition) for symbol in own))[:2]))
    return stops


def _reading_order(symbol: SymbolChange) -> tuple[bool, ...]:
    """What others use comes before its helpers, and code before constants."""
    return symbol.definition.kind in VALUES, not symbol.definition.public, symbol.change != "added"
