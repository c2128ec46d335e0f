"""Explains a commit or a pull request."""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from repotell.engine.changes.change_set import ChangeSet, FileChange
from repotell.engine.changes.reading import change_between
from repotell.engine.changes.reviewers import find_reviewers
from repotell.engine.changes.symbols import SymbolChange, symbol_changes
from repotell.engine.code.graph import code_graph
from repotell.engine.code.grouping import grouped
from repotell.engine.code.outline import CALLABLE, TYPES
from repotell.engine.documents.explain.fate import fate_of
from repotell.engine.documents.explain.things import Commits
from repotell.engine.documents.explain.told import Explanation, Teller
from repotell.engine.documents.explain.uses import Uses, uses_of_definition
from repotell.engine.documents.notes.news import added_notes
from repotell.engine.forges.citations import Links, Source
from repotell.engine.git.diffs import commit_patch
from repotell.engine.git.refs import resolve_each
from repotell.engine.history.bots import is_bot
from repotell.engine.history.people import People
from repotell.engine.history.pull_requests import pull_request_of, tickets_of
from repotell.engine.history.reverts import cited_reverts
from repotell.engine.history.trailers import co_authors
from repotell.engine.repository import Repository
from repotell.engine.text.paths import NOT_AUTHORED, Role, is_secret
from repotell.engine.text.templates import render
from repotell.errors import GitError
from repotell.indexes.cache import digest
from repotell.indexes.fingerprint import fingerprint
from repotell.indexes.history import Commit
from repotell.job import Job

_PREAMBLE = re.compile(r"^(?:diff --git|index) .*\n", re.MULTILINE)
_MOST_FILES = 15
_SHOWN_MEMBERS = 10
_SYMBOLS_FOLLOWED = 4
_SHORT_DIFF_LINES, _SHORT_DIFF_BYTES = 24, 4000
_MESSAGE_CHARACTERS, _MEMBER_CHARACTERS = 1500, 500


@dataclass(frozen=True)
class Touched:
    """`lines` are those added and removed, or None if it has none to count. `symbols` are by what befell them."""

    file: FileChange
    lines: tuple[int, int] | None
    symbols: dict[str, list[str]]


def explain_change(repository: Repository, job: Job, thing: Commits) -> Explanation:
    teller = Teller(repository, job)
    named = teller.load(thing.shas)
    tip = named[-1]
    members = _brought_by(repository, job, tip) if tip.is_merge else named
    with ThreadPoolExecutor(1) as pool:  # git follows it while its code is read
        following = pool.submit(fate_of, repository, job, tip, members)
        known = _change(repository, job, named)
        change = known or ChangeSet(repository, job, None, ())
        shown = sorted(change.files, key=lambda file: (file.role is not Role.SOURCE, file.role is not Role.TEST))
        shown = shown[:_MOST_FILES]
        symbols = sorted(_outermost(symbol_changes(change, shown)), key=_unimportance)
        touched, uses = _touched(change, shown, symbols), _uses(repository, job, symbols)
    fate = following.result()
    request = teller.load([fate.merge])[0] if fate.merge else tip
    writers = [person for commit in members for person in (commit.author, *co_authors(commit.body))] or [tip.author]
    authors = list(dict.fromkeys(map(teller.name, [one for one in writers if not is_bot(one)] or writers)))
    first = teller.told(named[0], _MESSAGE_CHARACTERS)
    parts = [teller.told(commit, _MEMBER_CHARACTERS) for commit in members[:_SHOWN_MEMBERS] if [commit] != named]
    others = [name for name in _knowers(change, tip, members) if name not in authors]
    sequels = [(sequel, teller.told(teller.load([sequel.commit])[0])) for sequel in fate.sequels]
    undone = teller.load(resolve_each(repository.git, cited_reverts(tip)).values()) if cited_reverts(tip) else []
    markdown = render(
        "explain-change",
        told=first,
        tip=tip,
        authors=authors,
        request=teller.told(request, _MESSAGE_CHARACTERS) if pull_request_of(request) else None,
        tickets=list(dict.fromkeys(ticket for commit in (*named, *members) for ticket in tickets_of(commit))),
        fate=fate,
        sequels=sequels,
        undone=list(map(teller.told, undone)),
        parts=parts,
        part_count=len(members),
        logged=[note.text for notes in added_notes(repository, members, job).values() for note in notes if note.text],
        is_known=known is not None,
        files=len(change.files),
        touched=touched,
        patch=_short_patch(change, tip, touched) if len(named) == 1 else "",
        uses=uses,
        gone=[name for name in authors if not _is_active(teller, members, name)],
        others=others,
        links=Links.of(repository.git),
    )
    cited = dict.fromkeys(commit.sha for commit in (*named, request, *members[:_SHOWN_MEMBERS]))
    return Explanation(
        title=first.title,
        markdown=markdown,
        form="pull-request" if thing.number or (tip.is_merge and pull_request_of(tip)) else "commit",
        sources=tuple(Source(commit=sha) for sha in cited),
        release=fate.first_release.name if fate.first_release else None,
        people=(*authors, *others),
    )


def _change(repository: Repository, job: Job, commits: Sequence[Commit]) -> ChangeSet | None:
    """None where an incomplete clone lacks what came before."""
    if commits[0].sha in repository.history.shallow:
        return None
    try:
        return change_between(repository, job, next(iter(commits[0].parents), None), commits[-1].sha)
    except GitError:
        if repository.history.partial:
            return None
        raise


def _brought_by(repository: Repository, job: Job, merge: Commit) -> list[Commit]:
    """Oldest first."""
    history = repository.history
    shas = history.rev_list([merge.sha, f"^{merge.parents[0]}"], merges=False, children_first=True, job=job)
    return history.commits(shas[::-1], job)


def _knowers(change: ChangeSet, tip: Commit, members: Sequence[Commit]) -> list[str]:
    """Those who could review it today. They are kept, since finding them takes a blame of its files."""
    if not any(file.old_blob for file in change.files):  # working beside a new file is not knowing it
        return []
    repository = change.repository
    history = repository.history
    key = digest(change.start, tip.sha, history.tips(), history.shape(), People.mailmap_state(repository.checkout))
    cache = repository.cache("knowers", list[str], fingerprint("repotell.engine.changes", "repotell.engine.history"))
    return cache.fetch(key, lambda: [reviewer.name for reviewer in find_reviewers(change, members)])


def _is_active(teller: Teller, commits: Sequence[Commit], name: str) -> bool:
    """Of a co-author it is not known."""
    people = (teller.person(commit.author) for commit in commits)
    own = [person for person in people if person and person.name == name and not person.bot]
    return not own or any(map(teller.team.is_active, own))


def _outermost(symbols: Sequence[SymbolChange]) -> list[SymbolChange]:
    """Without fields, what a changed function holds, and the members of what came, went or moved whole."""
    wholes = (symbol for symbol in symbols if symbol.change != "changed" or symbol.definition.kind in CALLABLE)
    whole = {(symbol.path, symbol.definition.qualified) for symbol in wholes}
    return [
        symbol
        for symbol in symbols
        if symbol.definition.kind not in ("field", "impl") and (symbol.path, symbol.definition.owner) not in whole
    ]


def _unimportance(symbol: SymbolChange) -> tuple[bool, bool, int]:
    found = symbol.definition
    return not found.public, found.kind not in CALLABLE | TYPES, found.line - found.end_line


def _touched(change: ChangeSet, files: Sequence[FileChange], symbols: Sequence[SymbolChange]) -> list[Touched]:
    by_path, touched = grouped((symbol.path, symbol) for symbol in symbols), []
    change.load(files)
    for file in files:
        hunks = change.hunks(file)
        lines = sum(len(hunk.added) for hunk in hunks), sum(len(hunk.removed) for hunk in hunks)
        names = grouped((symbol.change, _name(symbol)) for symbol in by_path.get(file.path, ()))
        distinct = {str(what): list(dict.fromkeys(found)) for what, found in names.items()}
        touched.append(Touched(file, lines if hunks else None, distinct))
    return touched


def _name(symbol: SymbolChange) -> str:
    if symbol.change == "renamed" and symbol.old:
        return f"{symbol.old.qualified} → {symbol.definition.qualified}"
    return symbol.definition.qualified


def _short_patch(change: ChangeSet, commit: Commit, touched: Sequence[Touched]) -> str:
    """Files of secrets are left out by name, since not every secret can be told by its looks."""
    readable = [
        one
        for one in touched
        if one.lines and change.role(one.file) not in (*NOT_AUTHORED, Role.SECRET, Role.CHANGELOG)
        if not is_secret(one.file.path) and not is_secret(one.file.old_path or "")
    ]
    lines = sum(sum(one.lines) for one in readable if one.lines)
    if not 0 < lines <= _SHORT_DIFF_LINES or len(touched) < len(change.files):
        return ""
    paths = [path for one in readable for path in (one.file.path, one.file.old_path) if path]
    patch = commit_patch(change.repository.git, commit.sha, paths, limit=_SHORT_DIFF_BYTES, job=change.job)
    return _PREAMBLE.sub("", patch) if len(patch.encode()) < _SHORT_DIFF_BYTES else ""


def _uses(repository: Repository, job: Job, symbols: Sequence[SymbolChange]) -> list[tuple[str, Uses]]:
    """Today's, for the main definitions that it wrote and that still stand where it left them."""
    written = [symbol for symbol in symbols if symbol.new and symbol.definition.kind in CALLABLE | TYPES]
    if not written:
        return []
    graph, found = code_graph(repository, job), dict[str, Uses]()
    for symbol in written:
        name = symbol.definition.qualified
        standing = graph.outlines[symbol.path].definitions if symbol.path in graph.outlines else ()
        now = max((d for d in standing if d.qualified == name), key=lambda d: d.end_line - d.line, default=None)
        if now and len(found) < _SYMBOLS_FOLLOWED and graph.snapshot.files[symbol.path].role is Role.SOURCE:
            found[name] = uses_of_definition(graph, symbol.path, now)
    return [(name, uses) for name, uses in found.items() if uses.code or uses.tests]
