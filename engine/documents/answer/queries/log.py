"""What changed in some code, by the release that shipped it."""

from collections.abc import Sequence
from dataclasses import replace

from repotell.engine.code.grouping import grouped
from repotell.engine.documents.answer.queries import events
from repotell.engine.documents.answer.queries.query import Event
from repotell.engine.documents.answer.queries.result import Result, bold, bullets, some
from repotell.engine.documents.answer.queries.scope import Scope, release_words, sources_of
from repotell.engine.documents.answer.queries.targets import Target, find_target
from repotell.engine.git.log import Entry
from repotell.engine.history.change_kinds import is_cosmetic, is_upkeep
from repotell.engine.text.markdown import code, text
from repotell.engine.text.templates import counted
from repotell.indexes.history import Commit

_SHOWN = 20
_RECENT = 10
_MOST_READ = 300


def answer(scope: Scope) -> Result | None:
    query = scope.query
    target = find_target(scope, search=not query.subject.name)
    if query.subject and (not target or _is_gone(scope, target)):
        return events.answer(Scope(scope.names, scope.job, replace(query, cues=(*query.cues, Event.REMOVED))))
    label = target.label if target else code(scope.repository.name)
    read_as = f"the commits{scope.by} to {label}{scope.span}, by the release that first had each"
    entries = _entries(scope, target)
    if not entries:
        return _nothing(scope, target, label, read_as)
    commits = scope.load(entry.sha for entry in entries[: query.limit or _MOST_READ])
    shipped = scope.shipped_in(entry.sha for entry in entries)
    most = query.limit or (_SHOWN if query.filter.is_bounded else _RECENT)
    shown = _worth_showing(commits, most) if query.filter.is_bounded else commits[:most]
    by_release = grouped((shipped[commit.sha], commit) for commit in shown)
    blocks = []
    for tag in sorted(by_release, key=lambda tag: (tag is not None, -tag.time if tag else 0)):
        blocks += [release_words(tag) if tag else bold("Not released yet"), bullets(map(scope.line, by_release[tag]))]
    if len(entries) > len(shown):
        blocks.append(f"Not shown: {counted(len(entries) - len(shown), 'older or lesser commit')}.")
    lead = f"{label} changed in {bold(counted(len(entries), 'commit'))}{scope.by}{scope.span}"
    if query.filter.is_bounded:
        tags = sorted({tag for tag in shipped.values() if tag}, key=lambda tag: tag.time)
        waiting = sum(tag is None for tag in shipped.values())
        if waiting or [tag.name for tag in tags] != [query.filter.end] or query.filter.start:  # or it is said already
            lead += _shipping([text(tag.name) for tag in tags], waiting)
    else:
        lead += f", most recently {scope.cited(commits[0])}"
    return Result(f"{'Yes. ' if query.says('whether') else ''}{lead}.", read_as, blocks, sources_of(shown))


def _is_gone(scope: Scope, target: Target) -> bool:
    return not scope.query.filter.is_bounded and not scope.names.paths_like(target.paths[0])


def _entries(scope: Scope, target: Target | None) -> list[Entry]:
    entries = [entry for entry in scope.entries(target.paths if target else ()) if not entry.is_merge]
    if target and target.lines and "\n" not in target.paths[0]:
        if target.text is None:
            within = set(scope.history.search(scope.job).changing_lines(target.paths[0], *target.lines, _MOST_READ))
        else:
            within = {span.commit for span in target.blame(scope) if span.commit}
        return [entry for entry in entries if entry.sha in within]
    return entries


def _nothing(scope: Scope, target: Target | None, label: str, read_as: str) -> Result:
    last = scope.load(entry.sha for entry in _entries(scope.unfiltered(), target)[:1])
    if not last:
        return Result(f"This clone has no commit that changed {label}.", read_as, found=False)
    lead = f"Nothing changed in {label}{scope.by}{scope.span}. Its last change was {scope.line(last[0])}."
    return Result(lead, read_as, sources=sources_of(last))


def _worth_showing(commits: Sequence[Commit], most: int) -> list[Commit]:
    """Typos, formatting and version bumps come last, and are the first to be left out."""
    return sorted(commits, key=lambda commit: is_cosmetic(commit) or is_upkeep(commit))[:most]


def _shipping(releases: Sequence[str], waiting: int) -> str:
    if not releases:
        return ", not released yet"
    shipped = some(releases, 3) if len(releases) <= 3 else f"{len(releases)} releases, {releases[0]} to {releases[-1]}"
    return f", shipped in {shipped}" + (f", with {waiting:,} not released yet" if waiting else "")
