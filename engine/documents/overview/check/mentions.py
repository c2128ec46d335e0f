"""What a Markdown file names: its links, its code spans and the paths in its code blocks, each with its line."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.common.utils import normalizeReference
from markdown_it.token import Token

_DEEPEST = 100
"""The parser drops what is nested deeper, and its usual 20 is a list of only ten levels."""

_HTML_TARGET = re.compile(r"""(?i)<(?:a|img|source)\b[^<>]*?\b(?:href|src)=["']([^"']+)["']""")
_PATH_IN_CODE = re.compile(r"(?<![\w./:@$~}-])(?:\./)?[\w.-]+(?:/[\w.-]+)+")
_RUNS = re.compile(
    r"\s*(?:[$%>] )?(?:(?=\./\S+(?: |$))|(?:(?:ba|z)?sh|python3?|node|ruby|php|perl|source|cd|pytest) )"
    r"|\s*(?:[$%] )?(?:go run|pip install -r) |\s*(?:[$%] (?=\S+/)|(?=(?:scripts?|bin|tools)/))"
)
_COMMANDS = frozenset({"", "sh", "bash", "zsh", "shell", "console", "shell-session", "text", "txt", "powershell"})
_PAST = re.compile(
    r"(?i)\b(?:removed|deleted|dropped|renamed|replaced|deprecated|formerly|previously|used to|no longer|the old"
    r"|obsolete|migrat(?:e|ing|ion)|upgrad(?:e|ing)|breaking changes?|(?:prior to|before) (?:version )?v?\d)\b"
)
_RELEASE_HEADING = re.compile(r"(?i)\W*(?:version |release )?v?\d+\.\d+|.*\b(?:change ?log|release notes|what's new)")


@dataclass(frozen=True)
class Mention:
    line: int
    form: Literal["link", "span", "command"]
    text: str
    label: str = ""
    """Of a link, if it is all code."""
    of_the_past: bool = False
    """Whether its paragraph, or a heading above it, tells of what once was."""


def mentions_in(markdown: str) -> Iterator[Mention]:
    definitions: dict[str, dict[str, dict[str, list[int]]]] = {}
    tokens = (
        MarkdownIt("commonmark", {"store_labels": True, "maxNesting": _DEEPEST})
        .enable("table")
        .parse(markdown, definitions)
    )
    defined_at = {label: found["map"][0] + 1 for label, found in definitions.get("references", {}).items()}
    headings: dict[str, bool] = {}
    line = 1
    for at, token in enumerate(tokens):
        line = token.map[0] + 1 if token.map else line
        if token.type == "heading_open":
            title = tokens[at + 1].content
            headings = {tag: past for tag, past in headings.items() if tag < token.tag}
            headings[token.tag] = bool(_PAST.search(title) or _RELEASE_HEADING.match(title))
        past = any(headings.values())
        if token.type == "inline":
            yield from _inline(token, line, defined_at, past or bool(_PAST.search(token.content)))
        elif token.type == "html_block":
            html = re.sub(r"(?s)<!--.*?-->", lambda comment: "\n" * comment[0].count("\n"), token.content)
            for found in _HTML_TARGET.finditer(html):
                yield Mention(line + html.count("\n", 0, found.start(1)), "link", found[1], of_the_past=past)
        elif token.type == "fence" and token.info.strip().partition(" ")[0].lower() in _COMMANDS:
            for number, row in enumerate(token.content.split("\n"), line + 1):
                yield from (Mention(number, "command", path, of_the_past=past) for path in _paths_run(row))


def _inline(block: Token, first_line: int, defined_at: dict[str, int], past: bool) -> Iterator[Mention]:
    children, line, in_link = block.children or [], first_line, False
    for at, token in enumerate(children):
        if token.type in ("softbreak", "hardbreak"):
            line += 1
        elif token.type in ("link_open", "image"):
            in_link = token.type == "link_open"
            target = str(token.attrs["href" if in_link else "src"])
            place = defined_at.get(normalizeReference(token.meta.get("label", "")), line)
            yield Mention(place, "link", target, _code_label(children[at + 1 : at + 3]), past)
        elif token.type == "link_close":
            in_link = False
        elif token.type == "html_inline":
            yield from (Mention(line, "link", found, of_the_past=past) for found in _HTML_TARGET.findall(token.content))
            line += token.content.count("\n")
        elif token.type == "code_inline" and not in_link:
            if " " in (text := token.content.strip()):
                yield from (Mention(line, "command", path, of_the_past=past) for path in _paths_run(text))
            yield Mention(line, "span", text, of_the_past=past)


def _paths_run(row: str) -> list[str]:
    """In a command, the script and the paths that it is given. A block also holds output, which names anything."""
    match = _RUNS.match(row)
    return _PATH_IN_CODE.findall(row[match.end() :].partition(" #")[0]) if match else []


def _code_label(following: Sequence[Token]) -> str:
    is_code = [token.type for token in following] == ["code_inline", "link_close"]
    return following[0].content.strip() if is_code else ""
