"""Puts a release at the top of a CHANGELOG.md, and changes no other byte of it."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from repotell.engine.history.versions import Version, parse_version
from repotell.engine.home.storage import export
from repotell.engine.text.document import Document
from repotell.errors import RequestError

_MARKDOWN_SUFFIXES = ("", ".md", ".markdown", ".mdx", ".txt")


def prepend_release(file: Path, notes: Document) -> None:
    """Below the file's title, introduction and Unreleased section, at the heading level of its other releases."""
    old = _read(file)
    lines = re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", old)
    headings = list(_headings(old.lstrip("\ufeff")))
    _, own_level, title = next(_headings(notes.markdown), (0, 1, ""))
    if any(_is_same_release(title, other) for _, _, other in headings):
        raise RequestError(f"{file} already has a section for {title}.", "Remove that section first.")
    releases = ((line, level) for line, level, text in headings if _version(text))
    at, level = next(releases, (len(lines), 2))
    newline = "\r\n" if lines and lines[0].endswith("\r\n") else "\n"
    before, after = "".join(lines[:at]), "".join(lines[at:])
    if not before and after.startswith("\ufeff"):
        before, after = after[0], after[1:]
    section = re.sub(r"(?m)^#+(?= )", lambda marks: "#" * min(6, len(marks[0]) + level - own_level), notes.markdown)
    gap = "\n" if before.endswith("\n") else "\n\n"
    if not before.strip("\ufeff") or before.endswith(newline * 2):
        gap = ""
    added = f"{gap}{section.rstrip()}\n" + ("\n" if after else "")
    export(file, (before + added.replace("\n", newline) + after).encode(errors="surrogateescape"), force=True)


def _read(file: Path) -> str:
    if file.suffix.lower() not in _MARKDOWN_SUFFIXES:
        raise RequestError(f"{file} is not a Markdown file.", "Choose a changelog in Markdown.")
    try:
        content = file.read_bytes() if file.exists() else b""
    except OSError as error:
        raise RequestError(f"{file} cannot be read: {error.strerror}.", "Check its path.") from error
    if b"\0" in content:
        raise RequestError(f"{file} is not UTF-8 text.", "Save it as UTF-8.")
    return content.decode(errors="surrogateescape") or "# Changelog\n"


def _headings(text: str) -> Iterator[tuple[int, int, str]]:
    """The line, level and text of each."""
    from markdown_it import MarkdownIt

    tokens = MarkdownIt().disable("inline").parse(text)
    for token, content in pairwise(tokens):
        if token.type == "heading_open" and token.map and not token.level:
            yield token.map[0], int(token.tag[1]), content.content.replace("\\", "")


def _version(heading: str) -> Version | None:
    names = re.findall(r"[\w@/.+-]+", re.sub(r"\]\([^)]*\)", "", heading))
    return next(
        (
            version
            for name in names
            if (version := parse_version(name)) and (len(version.numbers) > 1 or name[0] == "v")
        ),
        None,
    )


def _is_same_release(title: str, heading: str) -> bool:
    ours, theirs = _version(title), _version(heading)
    if ours and theirs:
        return ours.order == theirs.order and theirs.series in ("", ours.series)
    return title.casefold() == heading.strip("[] ").casefold()
