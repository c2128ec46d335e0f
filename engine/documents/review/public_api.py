"""Public symbols that the change removes, or changes so that their users' code breaks."""

import re
from collections.abc import Iterator

from repotell.engine.changes.change_set import ChangeSet
from repotell.engine.code.api_diff import ApiChange, api_changes_between
from repotell.engine.code.applications import offered
from repotell.engine.code.imports.base import Target
from repotell.engine.code.snapshot import commit_snapshot
from repotell.engine.code.sources import Sources
from repotell.engine.documents.review.code_change import CodeChange
from repotell.engine.documents.review.findings import Fault, Finding
from repotell.engine.history.releases import Releases
from repotell.engine.text.paths import Role


def api_breaks(code: CodeChange) -> Iterator[Finding]:
    change = code.change
    files = [file for file in code.files if file.role is Role.SOURCE]
    paths = sorted({path for file in files for path in (file.path, file.old_path) if path})
    if not change.start or not any(file.old_path for file in files):
        return
    breaks = [found for found in api_changes_between(change.before, change.after, paths) if found.change != "added"]
    aliases = {s.definition.name for s in code.symbols if s.change == "added" and s.definition.kind == "type"}
    breaks = [found for found in breaks if not _names_an_alias(found, aliases)]
    breaks = offered(change.repository, change.start, breaks, change.job)
    for found in _released(change, paths, breaks) if breaks else ():
        if found.change == "signature":
            yield Finding(Fault.API_BREAK, found.path, found.line or 1, f"Public `{found.symbol}`: {found.detail}.")
        else:
            yield _removal(code, found)


def _names_an_alias(found: ApiChange, aliases: set[str]) -> bool:
    """A type that was only given a name reads differently, and still fits."""
    return ", not `" in found.detail and not aliases.isdisjoint(re.findall(r"\w+", found.detail))


def _released(change: ChangeSet, paths: list[str], breaks: list[ApiChange]) -> list[ApiChange]:
    """What was added since the last release has no users yet. With no release, any commit may have them."""
    release = Releases(change.repository.history).latest(change.start)
    if not release or release.commit == change.start:
        return breaks
    tree = commit_snapshot(change.repository, release.commit, change.job, attributes=False)
    since = api_changes_between(Sources(change.repository, tree, change.job), change.before, paths)
    new = {found.symbol for found in since if found.change == "added"}
    return [found for found in breaks if new.isdisjoint((found.symbol, found.symbol.rpartition(".")[0]))]


def _removal(code: CodeChange, found: ApiChange) -> Finding:
    """It points at the new name if there is one, and else at the place where the definition was."""
    outline = code.change.before.outline(found.path)
    names = (definition.qualified for definition in outline.definitions if definition.line == found.line)
    symbol = code.lost.get(Target(found.path, next(names, "")))
    if symbol and symbol.new and symbol.change == "renamed":
        text = f"Public `{found.symbol}` is renamed to `{symbol.new.qualified}`."
        return Finding(Fault.API_BREAK, symbol.path, symbol.new.line, text)
    path, line = found.path, found.line or 1
    file = code.by_old_path.get(found.path)
    if file and (text := code.change.new_text(file) or ""):
        earlier = [hunk for hunk in code.change.hunks(file) if hunk.old_start <= line]
        if earlier:
            line = earlier[-1].new_lines.stop + max(line - earlier[-1].old_lines.stop, 0)
        path, line = file.path, max(min(line, text.count("\n")), 1)
    return Finding(Fault.API_BREAK, path, line, f"Public `{found.symbol}` is {found.detail or 'removed'}.")
