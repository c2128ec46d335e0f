"""A reply as the chat shows it: the answer, then its evidence as one line for each citation. For a worker."""

import re
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from repotell.engine.text import markdown

if TYPE_CHECKING:
    from markdown_it.token import Token

    from repotell.desktop.gui.document.rendering import Page
    from repotell.engine.chat.reply import Reply
    from repotell.engine.text.diagram import Diagram
    from repotell.engine.text.sequence_diagram import SequenceDiagram

    Diagrams = tuple[Diagram | SequenceDiagram, ...]

_EVIDENCE = "### Evidence"
_NUMBER = re.compile(r"\*\*\d+\.\*\* ")
_COMMENT = re.compile(r"(?ms)^<!--.*?(?:-->\s*|\Z)")
_LONGEST_BODY, _LONGEST_LEAD = 24_000, 900


class Citation(NamedTuple):
    line: str
    excerpt: str


class Shown(NamedTuple):
    """The texts are HTML. `diagrams` are those of the lead: quoted evidence stays code."""

    lead: str = ""
    citations: tuple[Citation, ...] = ()
    rest: str = ""
    diagrams: "Diagrams" = ()


def shown_reply(reply: "Reply | None") -> Shown:
    """A document or a run has a pane of its own, so the chat shows only how it opens."""
    if reply is None:
        return Shown()
    if reply.said:
        return Shown(_html(reply.said))
    if reply.kind in ("document", "run") or (reply.kind == "stopped" and reply.route.writes_document):
        blocks = _COMMENT.sub("", reply.markdown[:4000]).split("\n\n")
        prose = [block for block in blocks[:4] if not re.match(r"[#|>]|```|\*\*\d", block)][:2]
        return Shown(_html("\n\n".join(block for block in prose if len(block) < _LONGEST_LEAD)))
    if action := reply.error_action:
        return Shown(_html(reply.markdown.strip().removesuffix(markdown.text(action.command))))
    return shown_text(markdown.code_block(reply.markdown) if reply.is_plain else reply.markdown, drawn=True)


def shown_text(text: str, *, drawn: bool = False) -> Shown:
    """Diagrams are not `drawn` while a reply streams, since each would be laid out again with every word."""
    lines = re.split(r"\r\n?|\n", text)
    blocks = _blocks(text) if _EVIDENCE in text else {}
    start = next((at for at, block in blocks.items() if block.tag == "h3" and lines[at] == _EVIDENCE), len(lines))
    end = next((at for at, block in blocks.items() if at > start and block.tag in ("h1", "h2", "h3")), len(lines))
    firsts = [at for at, block in blocks.items() if start < at < end and block.tag == "p" and _NUMBER.match(lines[at])]
    if not firsts:
        page = _page(text, drawn=drawn)
        return Shown(page.html, diagrams=page.diagrams)
    citations = []
    for first, following in pairwise([*firsts, end]):
        line = _html(_NUMBER.sub("", lines[first], count=1)).strip().removeprefix("<p>").removesuffix("</p>")
        citations.append(Citation(line, _html("\n".join(lines[first + 1 : following]))))
    lead = "\n".join([*lines[:start], *lines[start + 1 : firsts[0]]])
    page = _page(lead, drawn=drawn)
    return Shown(page.html, tuple(citations), _html("\n".join(lines[end:])), page.diagrams)


def _blocks(text: str) -> "dict[int, Token]":
    """The outermost blocks, by their first line. A heading within quoted code is none."""
    from markdown_it import MarkdownIt

    tokens = MarkdownIt("commonmark", {"html": False}).disable("inline").parse(text)
    return {token.map[0]: token for token in tokens if token.map and not token.level}


def _html(text: str) -> str:
    return _page(text, drawn=False).html


def _page(text: str, *, drawn: bool) -> "Page":
    from repotell.desktop.gui.document.rendering import render

    if len(text) > _LONGEST_BODY:
        text = text[:_LONGEST_BODY].rpartition("\n")[0] + "\n\n*It goes on. Copy it to have all of it.*"
    return render(text, diagrams=drawn)
