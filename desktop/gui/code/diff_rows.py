"""Which lines of a diff are on screen, and which part of a changed line is the change."""

from collections.abc import Container, Iterator, Sequence
from itertools import groupby

from repotell.desktop.gui.code.code_view import Line, Row, as_shown
from repotell.engine.changes.diff_lines import DiffLine
from repotell.engine.text.templates import counted

_CONTEXT = 3
_MOST_PAIRED = 50


def folded(lines: Sequence[DiffLine], opened: Container[int]) -> Iterator[tuple[Line, int]]:
    """Each row with the place of its first line. Unchanged lines far from a change are folded, unless `opened`."""
    at = last_new = 0
    for is_kept, group in groupby(lines, lambda line: line.kind == "kept"):
        run = list(group)
        end = at + len(run)
        hidden = range(at + _CONTEXT if at else 0, end - _CONTEXT if end < len(lines) else end)
        is_whole = run[-1].new - run[0].new == len(run) - 1
        if not (is_kept and is_whole) or len(hidden) < 2 or hidden.start in opened:
            hidden = range(0)
        for place, line in enumerate(run, at):
            if line.new > last_new + 1:
                yield Row("remark", 0, 0, f"⋯ {counted(line.new - last_new - 1, 'unchanged line')}"), place
            last_new = line.new or last_new
            if place not in hidden:
                yield line, place
            elif place == hidden.start:
                yield Row("fold", 0, 0, f"Show {counted(len(hidden), 'unchanged line')}"), place
        at = end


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
