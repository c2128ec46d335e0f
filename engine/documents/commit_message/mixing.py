"""Whether a change holds two things that have nothing to do with each other."""

import posixpath
import re
from collections.abc import Sequence
from itertools import combinations

from repotell.engine.changes.change_set import ChangeSet, FileChange
from repotell.engine.changes.past import recent_past
from repotell.engine.documents.commit_message.statement import Rank
from repotell.engine.documents.commit_message.summary import Summary
from repotell.engine.text.paths import Role

_MOST_FILES = 30
_TELLING_NAME = re.compile(r"\w*(?:[a-z][A-Z]|[A-Za-z]_[A-Za-z])\w*|\b[A-Z][a-z]{4,}\b(?=[.(:<{])|\w{5,}(?=\()")
_KEYWORDS = frozenset(
    "def return class self func function const let var pub else for from import export int void static the".split()  # noqa: SIM905
)
_FOCUSED_COMMIT = 8
"""A commit with more files than this does not show that any two of them belong together."""
_FEWEST_SHARED = 2
_ALIKE_LINES = 0.5


def unrelated_parts(change: ChangeSet, summary: Summary) -> list[list[str]]:
    """The paths of each part, the largest first, or nothing if it is one change.

    Source files belong together if their changed lines share a name, if one names the other, or if they often
    change together. Tests, docs and the like go with any change, so they part nothing.
    """
    of_code = {path for statement in summary.statements if statement.rank is Rank.CODE for path in statement.paths}
    sources = [f for f in change.files if f.path in of_code and f.role is Role.SOURCE]
    if not 1 < len(sources) <= _MOST_FILES or len(change.files) > 4 * _MOST_FILES:
        return []
    parts = [{file.path} for file in sources]
    changed = {file.path: _changed_text(change, file, summary) for file in sources}
    for one, other in combinations(sources, 2):
        if _are_related(change, one, other, changed):
            parts = _joined(parts, one.path, other.path)
    if len(parts) > 1:
        by_path = recent_past(change).by_path
        shas = {path: {c.sha for c in by_path.get(path, ()) if len(c.changes) <= _FOCUSED_COMMIT} for path in changed}
        for first, second in combinations(changed, 2):
            if len(shas[first] & shas[second]) >= _FEWEST_SHARED:
                parts = _joined(parts, first, second)
    parts.sort(key=lambda part: -sum(summary.weights[path] for path in part))
    # Many small parts are one sweep over the code.
    return [sorted(part) for part in parts] if len(parts) in (2, 3) else []


def _changed_text(change: ChangeSet, file: FileChange, summary: Summary) -> str:
    lines = [line for hunk in change.hunks(file) for line in (*hunk.removed, *hunk.added)]
    return "\n".join([*lines, *(f"{s.definition.name}()" for s in summary.symbols if s.path == file.path)])


def _are_related(change: ChangeSet, one: FileChange, other: FileChange, changed: dict[str, str]) -> bool:
    first, second = changed[one.path], changed[other.path]
    if not (change.hunks(one) and change.hunks(other)) or _stem(one.path) == _stem(other.path):
        return True
    if not set(_TELLING_NAME.findall(first)).isdisjoint(_TELLING_NAME.findall(second)):
        return True
    words = [set(re.findall(r"\w{3,}", text)) - _KEYWORDS for text in (first, second)]
    if len(words[0] & words[1]) > _ALIKE_LINES * min(map(len, words)):
        return True
    return _uses(change, one, other, second) or _uses(change, other, one, first)


def _uses(change: ChangeSet, user: FileChange, used: FileChange, changed: str) -> bool:
    """Whether a file imports the other, or names what changed in it."""
    outline = change.new.outline(user.path)
    imported = " ".join(f"{item.module} {' '.join(name for name, _ in item.names)}" for item in outline.imports)
    if _stem(used.path) in re.findall(r"[\w-]+", imported):
        return True
    defined = {definition.name for definition in change.new.outline(used.path).definitions}
    return any(name in defined and outline.references_to(name) for name in set(_TELLING_NAME.findall(changed)))


def _stem(path: str) -> str:
    stem = posixpath.basename(path).partition(".")[0]
    return posixpath.basename(posixpath.dirname(path)) if stem in ("index", "mod", "__init__") else stem


def _joined(parts: Sequence[set[str]], one: str, other: str) -> list[set[str]]:
    together = {path for part in parts if one in part or other in part for path in part}
    return [together, *(part for part in parts if part.isdisjoint(together))]
