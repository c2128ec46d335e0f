"""Which lines of a diff are on screen, and which part of a changed line is the change."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from repotell.desktop.gui.code.code_view import Line, Row, as_shown
from repotell.engine.changes.diff_lines import DiffLine
from repotell.engine.text.templates import counted

_CONTEXT = 3
_ROWS_AT_ONCE = 5000
_MOST_PAIRED = 50


@dataclass(frozen=True)
class Fold:
    """A row that stands for others."""

    text: str
    hidden: Iterator[Line]
    kind = "fold"
    old = new = 0


def folded(lines: Sequence[DiffLine]) -> Iterator[Line]:
    """Unchanged lines far from a change are folded, and those that the diff lacks are counted."""
    at = last_new = 0
    while at < len(lines):
        line = lines[at]
        if line.new > last_new + 1:
            yield Row("remark", 0, 0, f"⋯ {counted(line.new - last_new - 1, 'unchanged line')}")
        end = at + 1
        while line.kind == "kept" and end < len(lines) and lines[end][:2] == ("kept", line.old + end - at):
            end += 1
        first, last = at + _CONTEXT if at else 0, end - _CONTEXT if end < len(lines) else end
        if last - first > 1:
            yield from lines[at:first]
            yield Fold(f"Show {counted(last - first, 'unchanged line')}", iter(lines[first:last]))
            yield from lines[last:end]
        else:
            yield from lines[at:end]
        at, last_new = end, lines[end - 1].new or last_new


def first_step(rows: Iterator[Line]) -> list[Line]:
    """Qt takes text in one call, so very many rows come in steps."""
    step = list(islice(rows, _ROWS_AT_ONCE + 1))
    if len(step) > _ROWS_AT_ONCE:
        step.append(Fold("Show more lines", chain([step.pop()], rows)))
    return step


def changed_part(rows: Sequence[Line], at: int) -> tuple[int, int] | None:
    """Its start and length in UTF-16 units, where as many lines were added as removed, and the two are alike."""
    if not (other := _counterpart(rows, at)):
        return None
    text, before = as_shown(rows[at].text), as_shown(other.text)
    start = _shared(text, before)
    tail = _shared(text[start:][::-1], before[start:][::-1])
    end = len(text) - tail
    if start == end or not (text[:start] + text[end:]).strip():
        return None
    return _units(text[:start]), _units(text[start:end])


def _shared(one: str, other: str) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))


def _units(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2


def _counterpart(rows: Sequence[Line], at: int) -> Line | None:
    def run(start: int, step: int, kind: str) -> int:
        count = 0
        while count <= _MOST_PAIRED and 0 <= (place := start + count * step) < len(rows) and rows[place].kind == kind:
            count += 1
        return count

    if rows[at].kind not in ("added", "removed"):
        return None
    is_added = rows[at].kind == "added"
    first_added = at - run(at - 1, -1, "added") if is_added else at + run(at, 1, "removed")
    size = run(first_added, 1, "added")
    if size > _MOST_PAIRED or size != run(first_added - 1, -1, "removed"):
        return None
    return rows[at - size if is_added else at + size]
