"""Answers a question with the parts of a document that bear on it."""

import re
from dataclasses import dataclass

from repotell.engine.saved.instructions import bare, document_nouns
from repotell.engine.saved.naming import other_words, telling, terms_in
from repotell.engine.saved.revising.outline import Outline, Part
from repotell.engine.saved.revising.splicing import more, more_line
from repotell.engine.text import markdown
from repotell.engine.text.templates import counted

_QUESTION = re.compile(
    r"(?i)(?:(?:according to|in|from) .{3,40}, )?"
    r"(?:who|whom|whose|what|which|when|where|why|how|is|are|was|were|does|do(?= (?:i|we|they|you|the|these)\b)|did|has"
    r"|have|should|any|anything|tell me|remind me)\b"
)
_CELL = re.compile(r"(?<!\\)\|")
_MOST_BLOCKS = 8


def is_question(message: str) -> bool:
    return bool(_QUESTION.match(bare(message)))


@dataclass(frozen=True)
class Passages:
    """`by_heading` says that the question names the section that they are in, and that they have all else it names.

    `unmatched` are its words that they lack. With neither, the question names nothing but the document's subject.
    """

    parts: tuple[Part, ...] = ()
    by_heading: bool = False
    unmatched: frozenset[str] = frozenset()


def passages(outline: Outline, question: str, title: str) -> Passages:
    said = re.sub(document_nouns(), " ", bare(question), flags=re.IGNORECASE)
    subject = telling(title)
    best = Passages()
    for section in outline.sections:
        if (rest := _beyond_heading(section, said)) is not None:
            found = _within([p for p in outline.inside(section) if p.kind != "section"], rest - subject)
            if found.parts and (not best.parts or len(found.unmatched) < len(best.unmatched)):
                best = Passages(found.parts, not found.unmatched, found.unmatched)
    if best.by_heading or not (wanted := telling(said, "asking") - subject):
        return best
    anywhere = _within(
        [part for part in outline.parts if part.kind != "section" and part.start < outline.closing], wanted
    )
    if anywhere.unmatched == wanted:
        return best if best.parts else Passages(unmatched=anywhere.unmatched)
    return best if best.parts and len(best.unmatched) <= len(anywhere.unmatched) else anywhere


def _beyond_heading(section: Part, said: str) -> set[str] | None:
    """What else the question names, if it names this section."""
    for pattern in other_words(section):
        rest, count = re.subn(rf"\b(?:{pattern})\b", " ", said, flags=re.IGNORECASE)
        if count:
            return telling(rest, "asking") - telling(section.text)
    heading, asked = telling(section.text, "asking"), telling(said, "asking")
    return asked - heading if heading and heading <= asked and section.text[0].isupper() else None


def _within(blocks: list[Part], wanted: set[str]) -> Passages:
    """Those that have the most of the words; all of them, if none has any."""
    blocks = [block for block in blocks if block.kind not in ("code", "rule")]
    if not wanted:
        return Passages(tuple(block for block in blocks if not block.level))
    shared = {block: wanted & terms_in(block) for block in blocks}
    most = max(shared.values(), key=len, default=set())
    found = [block for block in blocks if shared[block] == most and (most or not block.level)]
    return Passages(tuple(found), unmatched=frozenset(wanted - most))


def opening(outline: Outline) -> tuple[Part, ...]:
    """What the document says of itself: its first section, if that sums it up, or else what stands before that."""
    first = outline.sections[0] if outline.sections else None
    summing_up = first if first and any("summary" in pattern for pattern in other_words(first)) else None
    held = outline.inside(summing_up) if summing_up else outline.directly_in(None)
    return tuple(part for part in held if part.kind in ("paragraph", "item") and part.start < outline.closing)


def _as_item(outline: Outline, row: Part) -> str:
    """The chat is too narrow for a table."""
    titles, cells = (_CELL.split(line.strip().strip("|")) for line in (outline.lines[row.group], row.words))
    told = [
        f"{title.strip()}: {cell.strip()}" for title, cell in zip(titles[1:], cells[1:], strict=False) if cell.strip()
    ]
    return f"- {' · '.join([cells[0].strip(), *told])}"


def quoted(outline: Outline, parts: tuple[Part, ...], title: str, *, count: bool = False) -> str:
    """Under their headings."""
    lines: list[str] = []
    if count and (entries := sum(more(part) or part.is_entry for part in parts)):
        lines += [f"It lists {counted(entries, 'entry', 'entries')} on that."]
    previous = None
    for part in parts[:_MOST_BLOCKS]:
        if previous and previous.holds(part):
            continue
        if part.section and (previous is None or part.section is not previous.section):
            lines += ["", f"**{markdown.text(part.section.text)}**"]
        if previous is None or part.group < 0 or part.group != previous.group:
            lines.append("")
        indent = len(outline.lines[part.start]) - len(outline.lines[part.start].lstrip())
        source = [_as_item(outline, part)] if part.kind == "row" else outline.source(part)
        lines += [line.removeprefix(" " * indent) for line in source]
        previous = part
    if parts[_MOST_BLOCKS:]:
        lines += ["", more_line(len(parts) - _MOST_BLOCKS)]
    return "\n".join([*lines, "", f"*From “{markdown.text(title)}”.*"]).strip() + "\n"
