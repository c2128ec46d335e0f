"""Adds a release to a changelog on disk: first as a change to look at, and then whole or not at all."""

import codecs
import difflib
import re
from dataclasses import dataclass, field
from pathlib import Path

from repotell.engine.documents.notes.changelogs.adding import Addition, add_release
from repotell.engine.documents.notes.changelogs.opening import BY_HAND
from repotell.engine.documents.notes.changelogs.outline import Markup, markup_of
from repotell.engine.documents.notes.changelogs.page import Page
from repotell.engine.documents.notes.changelogs.reader import ChangelogText, read_changelog
from repotell.engine.documents.notes.draft import read_draft
from repotell.engine.documents.notes.facts import NotesFacts
from repotell.engine.forges.citations import Links
from repotell.engine.git.objects import read_file
from repotell.engine.git.runner import Git
from repotell.engine.home.storage import check_export, export
from repotell.engine.team import read_team
from repotell.engine.text.document import NOT_IN_JSON
from repotell.engine.text.markdown import printable
from repotell.errors import RequestError

_SUFFIXES = ("", ".md", ".markdown", ".mdx", ".rst", ".rest", ".txt", ".rdoc")
_NAMES = ("changelog", "changes", "history", "news", "release-notes", "release_notes", "releases")
_FOLDERS = (".", "docs", "doc", "docs/source", "doc/en")
_LARGEST = 20_000_000
_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


@dataclass(frozen=True)
class ChangelogEdit:
    """`diff` is in the unified format. `remarks` say what was moved or left out."""

    file: Path
    diff: str
    remarks: tuple[str, ...]
    old: bytes = field(repr=False, metadata=NOT_IN_JSON)
    new: bytes = field(repr=False, metadata=NOT_IN_JSON)

    def write(self) -> None:
        if _read(self.file) != self.old:
            raise RequestError(f"{self.file} has changed meanwhile.", "Add the release again.")
        export(self.file, self.new, force=True)


def plan_edit(file: Path, markdown: str, facts: NotesFacts, git: Git) -> ChangelogEdit:
    """`markdown` is the notes that were written from `facts`, with any edits. Nothing is written yet."""
    if file.suffix.lower() not in _SUFFIXES and not file.suffix[1:].isdigit():
        raise RequestError(f"{file} is not Markdown, reStructuredText or plain text.", BY_HAND)
    check_export(file, force=True)
    old = _read(file)
    mark, encoding = _encoding_of(old)
    try:
        text = old[len(mark) :].decode(encoding, errors="surrogateescape")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise RequestError(f"{file} is not text.", "Save it as UTF-8.")
    markup = markup_of(file.name, text)
    before = Page.of(text, markup)
    page = before if text.strip() else before.replaced(0, len(before.raw), _title(markup))
    draft = read_draft(markdown, facts, Links.of(git), read_team(git).sections.named())
    at_tag = _as_tagged(file, facts, git) if facts.tagged else None
    try:
        page, remarks = add_release(page, Addition(draft, facts.from_, at_tag, facts.audience == "developers"))
        new = mark + page.text.encode(encoding, errors="surrogateescape")
    except RequestError as error:
        raise RequestError(f"{file.name} was left as it is. {error.cause}", error.remedy) from error
    except UnicodeEncodeError as error:
        character = error.object[error.start]
        raise RequestError(f"{file} is not UTF-8, and cannot hold “{character}”.", "Save it as UTF-8.") from error
    if new == old:
        raise RequestError(f"{file.name} lists all of these changes already.", "Nothing was written.")
    if re.search(r"(?i)towncrier|scriv-insert", text[:5000]):
        remarks.append("The file is built from news fragments: delete those of this release, or they are listed again.")
    lines = difflib.unified_diff(before.lines, page.lines, f"a/{file.name}", f"b/{file.name}", lineterm="")
    return ChangelogEdit(file, printable("".join(f"{line}\n" for line in lines)), tuple(remarks), old, new)


def usual_changelog(root: Path) -> Path:
    """The project's changelog, or where a new one would go. A short file may only point to the real one."""
    files = (file for folder in _FOLDERS if (root / folder).is_dir() for file in (root / folder).iterdir())
    named = [file for file in files if file.stem.lower() in _NAMES and file.suffix.lower() in _SUFFIXES]
    sizes = {file: file.stat().st_size for file in named if file.is_file() and not file.is_symlink()}
    return max(sizes, key=sizes.__getitem__, default=root / "CHANGELOG.md")


def _read(file: Path) -> bytes:
    try:
        if not file.exists():
            return b""
        if not file.is_file() or file.stat().st_size > _LARGEST:
            raise RequestError(f"{file} is not a file of at most {_LARGEST // 1_000_000} MB.", "Check its path.")
        return file.read_bytes()
    except OSError as error:
        raise RequestError(f"{file} cannot be read: {error.strerror}.", "Check its path.") from error


def _encoding_of(content: bytes) -> tuple[bytes, str]:
    """Its byte order mark, and the encoding to write in. To a file in an unknown one, only ASCII can be added."""
    for mark, encoding in _MARKS.items():
        if content.startswith(mark):
            return mark, encoding
    text = content.decode(errors="surrogateescape")
    strays = len(re.findall("[\udc80-\udcff]", text))
    if strays <= len(re.findall("[^\0-\x7f\udc80-\udcff]", text)):
        return b"", "utf-8"
    # Western accents come one or two at a time, and other scripts in runs.
    return b"", "ascii" if re.search(rb"[\x80-\xff]{3}", content) else "cp1252"


def _title(markup: Markup) -> list[str]:
    return ["# Changelog"] if markup is Markup.MARKDOWN else ["Changelog", "========="]


def _as_tagged(file: Path, facts: NotesFacts, git: Git) -> ChangelogText:
    real, root = file.resolve(), git.folder.resolve()
    text = read_file(git, facts.to, real.relative_to(root).as_posix()) if real.is_relative_to(root) else None
    return read_changelog(text or "", file.name)
