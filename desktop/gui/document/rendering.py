"""Markdown as HTML that names no image, file or script. Slow enough to belong in a worker."""

import re
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from html import escape
from itertools import pairwise
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from repotell.desktop.gui.code.highlighting import coloured
from repotell.desktop.gui.pictures.linking import linked
from repotell.engine.text.diagram import Diagram, read_mermaid
from repotell.engine.text.sequence_diagram import SequenceDiagram, read_sequence_mermaid

# Qt takes a piece in one call, during which the window stands still; and its tables are slow past a few hundred rows.
_PIECE_LINES = 60
_HASH = re.compile(r"(?=.*[a-f])(?=.*\d)[0-9a-f]{7,64}|[0-9a-f]{7}")
_SAFE_LINK = re.compile(r"(?:https?://|mailto:|file:///|[^:/\\][^:]*$)", re.IGNORECASE)
_ALIGNED_CELL = re.compile(r'(<t[dh]) style="text-align:(\w+)"')
_DIAGRAM = '<p class="diagram" align="center"><img src="diagram:{}" alt="Diagram" style="max-width: 100%"></p>'
_first_use = threading.Lock()
_TASK_BOX = re.compile(r"<li[^>]*>(\n<p>|<span[^>]*>)?\[([ xX])\] ")


@dataclass(frozen=True)
class Heading:
    level: int
    title: str
    anchor: str


@dataclass(frozen=True)
class Page:
    pieces: tuple[str, ...] = ()
    headings: tuple[Heading, ...] = ()
    diagrams: tuple[Diagram | SequenceDiagram, ...] = ()
    """`<img src="diagram:0">` stands for the first."""

    @property
    def html(self) -> str:
        return "".join(self.pieces)


class _Renderer(RendererHTML):
    def image(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        """A link in place of the image, which is never loaded."""
        return f'<a href="{escape(str(tokens[idx].attrs["src"]))}">[{escape(tokens[idx].content or "image")}]</a>'

    def code_inline(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        text = tokens[idx].content
        code = f"<code>{escape(text)}</code>"
        cites_commit = env["in_window"] and not tokens[idx].level and _HASH.fullmatch(text)
        return f'<a href="commit:{text}">{code}</a>' if cites_commit else code

    def fence(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        code, language = tokens[idx].content, "".join(tokens[idx].info.split()[:1])
        is_drawn = language == "mermaid" and env["diagrams"] is not None
        if is_drawn and (chart := read_mermaid(code) or read_sequence_mermaid(code)):
            env["diagrams"].append(linked(chart, env["links"][id(tokens[idx])]))
            return _DIAGRAM.format(len(env["diagrams"]) - 1)
        return _code_block(code, language)

    def code_block(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        return _code_block(tokens[idx].content, "")


@lru_cache(maxsize=256)
def _code_block(code: str, language: str) -> str:
    pieces = coloured(code.rstrip("\n"), language=language)
    html = "".join(
        f'<span class="{colour}">{escape(text)}</span>' if colour else escape(text) for text, colour in pieces
    )
    return f'<table width="100%"><tr><td class="code"><pre>{html}</pre></td></tr></table>'


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return bool(_SAFE_LINK.match(url))


def _skip_comment(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A forge does not show the comments in a project's template. No other HTML is read."""
    opening = state.bMarks[start] + state.tShift[start]
    if not state.src.startswith("<!--", opening) or (closing := state.src.find("-->", opening)) < 0:
        return False
    last = next((line for line in range(start, end) if state.eMarks[line] > closing), None)
    if last is None or state.src[closing + len("-->") : state.eMarks[last]].strip():
        return False
    if not silent:
        state.line = last + 1
    return True


@cache
def _parser() -> MarkdownIt:
    options = {"html": False, "maxNesting": 50}  # at the usual 20, all that follows a list of ten levels is dropped
    parser = _Parser("commonmark", options, renderer_cls=_Renderer).enable(["table", "strikethrough"])
    parser.block.ruler.before("paragraph", "comment", _skip_comment, {"alt": ["paragraph"]})
    # Its rules, and its tables for links, are built on first use, which two threads must not share.
    with _first_use:
        parser.render("<https://a/%20>", {"in_window": False})
    return parser


def render(markdown: str, *, in_window: bool = True, diagrams: bool = True, split: bool = True) -> Page:
    """Unless `split`, long lists and tables stay whole, as an HTML file wants them."""
    parser, charts = _parser(), list[Diagram | SequenceDiagram]()
    env: dict[str, Any] = {"in_window": in_window, "diagrams": charts if diagrams else None}
    tokens = parser.parse(markdown, env)
    env["links"] = _links_below_fences(tokens)
    headings = tuple(_anchor_headings(tokens))
    if split:
        _space_bullets(tokens)
    pieces = (parser.renderer.render(piece, parser.options, env) for piece in (_pieces(tokens) if split else [tokens]))
    return Page(tuple(map(_finished, pieces)), headings, tuple(charts))


def _links_below_fences(tokens: Sequence[Token]) -> dict[int, list[tuple[str, str]]]:
    """By a fence's identity, the text and target of each link from there to the next heading or fence."""
    found: dict[int, list[tuple[str, str]]] = {}
    links = None
    for token in tokens:
        if token.type == "fence":
            links = found[id(token)] = []
        elif token.type == "heading_open":
            links = None
        elif links is not None:
            pairs = pairwise(token.children or ())
            links += [(text.content, str(link.attrs["href"])) for link, text in pairs if link.type == "link_open"]
    return found


def _finished(html: str) -> str:
    html = _TASK_BOX.sub(_task_item, html)
    return _ALIGNED_CELL.sub(r'\1 class="\2"', html)  # a style of its own costs a cell its border in Qt


def _task_item(box: re.Match[str]) -> str:
    """The box takes the bullet's place."""
    return f'<li style="list-style-type: none">{box[1] or ""}{"☐" if box[2] == " " else "☑"} '


def _space_bullets(tokens: Sequence[Token]) -> None:
    """Qt sets a bullet one space from its text, in the item's font. So the item gets a wide one, and its words not."""
    for at, token in enumerate(tokens):
        if token.type == "list_item_open":
            token.attrs["class"] = "counted" if token.info else "spaced"
        elif token.type == "inline" and tokens[at - 1].hidden and token.children:
            opening, closing = Token("open", "span", 1, attrs={"class": "words"}), Token("close", "span", -1)
            token.children = [opening, *token.children, closing]


def _anchor_headings(tokens: Sequence[Token]) -> Iterator[Heading]:
    """Names each heading as forges do, so that links within the document work."""
    seen: dict[str, int] = {}
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            title = "".join(child.content for child in tokens[index + 1].children or ())
            slug = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
            seen[slug] = repeats = seen.get(slug, -1) + 1
            token.attrs["id"] = anchor = f"{slug}-{repeats}" if repeats else slug
            yield Heading(int(token.tag[1]), title, anchor)


def _pieces(tokens: list[Token]) -> Iterator[list[Token]]:
    """Cuts between blocks, and within a long list or table, which is closed and then opened again."""
    start = first_line = block = items = 0
    reopening: list[Token] = []
    for index, token in enumerate(tokens):
        if token.level == 0 and token.nesting >= 0:
            block, items = index, 0
        is_item = (token.type, token.level) in (("list_item_open", 1), ("tr_open", 2))
        items += is_item
        if not token.map or token.map[0] - first_line < _PIECE_LINES:
            continue
        if index == block:
            yield reopening + tokens[start:index]
            start, first_line, reopening = index, token.map[0], []
        elif is_item and items > _PIECE_LINES // 2 and token.map[0] - first_line >= 2 * _PIECE_LINES:
            opener = tokens[block]
            yield [*reopening, *tokens[start:index], Token("close", opener.tag, -1)]
            if opener.type == "table_open":
                reopening = tokens[block : next(at for at in range(block, index) if tokens[at].type == "tbody_open")]
            else:
                numbered = {"start": int(opener.attrs.get("start", 1)) + items - 1} if opener.tag == "ol" else {}
                reopening = [opener.copy(attrs=numbered)]
            start, first_line = index, token.map[0]
    yield reopening + tokens[start:]
