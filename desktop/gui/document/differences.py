"""What one version of a document changes, as its reader would see it: by entry, and within an entry by word."""

from collections.abc import Iterator
from html import escape

from rapidfuzz.distance import Indel

from repotell.desktop.gui.common.theme import Colours
from repotell.engine.saved.revising.outline import plain
from repotell.engine.saved.revising.pairing import paired

_MOST_LINES = 300


def differences(old: str, new: str, colours: Colours) -> str:
    """As HTML, each change under its heading."""
    rows, last = list[str](), ""
    for heading, is_heading, row in _rows(old, new, colours):
        if len(rows) >= _MOST_LINES:
            rows.append(f'<p style="color: {colours.muted}">There are more changes. Text shows the whole version.</p>')
            break
        if is_heading:
            rows.append(f'<p style="margin-top: 14px"><b>{row}</b></p>')
        else:
            if heading and heading != last:
                rows.append(f'<p style="color: {colours.muted}; margin-top: 14px"><b>{escape(heading)}</b></p>')
            rows.append(f'<p style="margin: 5px 0">{row}</p>')
        last = heading
    return "".join(rows) or f'<p style="color: {colours.muted}">Only spacing differs.</p>'


def _lines(markdown: str) -> tuple[list[str], list[str]]:
    """Those that have text, and the heading that each is under."""
    lines, headings, heading = [], [], ""
    for line in filter(str.strip, markdown.split("\n")):
        if line.startswith("#"):
            heading = plain(line.lstrip("# ")) if line.startswith("##") else ""
        lines.append(line)
        headings.append(heading)
    return lines, headings


def _rows(old: str, new: str, colours: Colours) -> Iterator[tuple[str, bool, str]]:
    """Each changed line: the heading that it is under, whether it is that heading, and its HTML."""
    (before, under_before), (after, under_after) = _lines(old), _lines(new)
    start = new_start = 0
    for same in Indel.opcodes(before, after).as_matching_blocks():
        removed, added = before[start : same.a], after[new_start : same.b]
        pairs = {0: 0} if len(removed) == len(added) == 1 else paired(added, removed)
        if removed and added and removed[0].startswith("#") and added[0].startswith("#") and 0 not in pairs.values():
            pairs.setdefault(0, 0)  # a section that was renamed
        reworded = set(pairs.values())
        for at, line in enumerate(removed):
            if at not in reworded:
                yield under_before[start + at], line.startswith("#"), _removed(_shown(line), colours)
        for at, line in enumerate(added):
            row = _by_word(removed[pairs[at]], line, colours) if at in pairs else _added(_shown(line), colours)
            yield under_after[new_start + at], line.startswith("#"), row
        start, new_start = same.a + same.size, same.b + same.size


def _shown(line: str) -> str:
    text = plain(line.lstrip("#"))
    return f"•{text[1:]}" if text.startswith("- ") else text


def _by_word(old: str, new: str, colours: Colours) -> str:
    if _shown(old) != _shown(new):  # or else only the markup differs, which is then shown
        old, new = _shown(old), _shown(new)
    before, after, pieces = old.split(), new.split(), []
    start = new_start = 0
    for same in Indel.opcodes(before, after).as_matching_blocks():
        pieces += [
            _removed(" ".join(before[start : same.a]), colours),
            _added(" ".join(after[new_start : same.b]), colours),
        ]
        start, new_start = same.a + same.size, same.b + same.size
        pieces.append(escape(" ".join(after[same.b : new_start])))
    return " ".join(filter(None, pieces))


def _removed(text: str, colours: Colours) -> str:
    return text and f'<s style="background-color: {colours.removed}; color: {colours.bad}">{escape(text)}</s>'


def _added(text: str, colours: Colours) -> str:
    return text and f'<span style="background-color: {colours.added}; color: {colours.good}">{escape(text)}</span>'
