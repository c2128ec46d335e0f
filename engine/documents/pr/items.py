"""What a branch does, in its commits' own words: each piece with its purpose and its reasons."""

import re
import textwrap
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace

from repotell.engine.changes.change_set import ChangeSet
from repotell.engine.changes.reading import commit_change
from repotell.engine.documents.commit_message.statement import Rank
from repotell.engine.documents.commit_message.summary import MOST_FILES_READ, Summary
from repotell.engine.documents.notes.footprint import footprint
from repotell.engine.documents.notes.sections import stated_section
from repotell.engine.documents.pr.net_work import Piece
from repotell.engine.history.convention import opens_as_a_fix, sort_named
from repotell.engine.history.reasons import reason
from repotell.engine.history.subject_forms import form_of
from repotell.engine.history.subjects import declared_subject
from repotell.engine.history.trailers import is_trailer
from repotell.engine.history.vocabulary import says
from repotell.engine.text import markdown
from repotell.engine.text.markdown import Markdown
from repotell.engine.text.paths import Role

PURPOSES = {
    "breaking": "Breaking",
    "security": "Security",
    "added": "Added",
    "changed": "Changed",
    "fixed": "Fixed",
    "performance": "Performance",
    "deprecated": "Deprecated",
    "removed": "Removed",
    "docs": "Documentation",
    "tests": "Tests",
    "dependencies": "Dependencies",
    "internal": "Upkeep",
}
_PURPOSE_OF_SORT = {
    None: "changed",
    "feature": "added",
    "removal": "removed",
    "docs": "docs",
    "test": "tests",
    "dependencies": "dependencies",
}
FEWEST_TO_GROUP = 4
_ROOM = 5000
_LONGEST_REASON = 360
_MOST_IN_FULL = 3
_MOST_UNTOLD = 4
_ITEM = re.compile(r" {0,3}(?:[-*+•]|\d{1,2}[.)]) +")
_ADDS_TESTS = re.compile(r"Add\w* (?:an? |more |some |missing |unit |regression |integration )*tests?\b(?! \w+ing)")
_OF_DOCS = re.compile(r"(?i)doc|comment|typo|spelling|example")
_FENCED = re.compile(r"(?ms)^```([^\n`]*)\n(.*?)\n```[ \t]*$")


@dataclass(frozen=True)
class Item:
    """One with no `piece` is told from the diff, since no commit speaks of it."""

    text: str
    purpose: str
    reasons: Markdown
    piece: Piece | None = None

    @property
    def alone(self) -> str:
        """Under no heading, "fix: crash on exit" needs its type, or it says the opposite."""
        own = form_of(self.piece.commit.subject) if self.piece else None
        if own and sort_named(own.label) == "fix" and not opens_as_a_fix(own.text):
            return f"Fix: {self.text}"
        return self.text

    @property
    def reason_lines(self) -> list[Markdown]:
        return [Markdown(line) for line in self.reasons.split("\n")]


def items_of(change: ChangeSet, pieces: Sequence[Piece], summary: Summary, only_comments: Container[str]) -> list[Item]:
    """In the order of the commits. Those that say the same are one. `only_comments` are commits that change no code."""
    found: dict[str, Item] = {}
    for piece in pieces:
        item = _item(change, piece, _ROOM // len(pieces) if len(pieces) <= _MOST_IN_FULL else 0)
        if piece.commit.sha in only_comments and item.purpose in ("added", "changed", "fixed", "removed"):
            item = replace(item, purpose="docs" if _OF_DOCS.search(item.text) else "internal")
        if item.text.lower() not in found or item.reasons:
            found[item.text.lower()] = item
    # Tests have a line of their own.
    found = {key: item for key, item in found.items() if item.purpose != "tests"} or found
    told = {path for piece in pieces for path in piece.paths}
    untold = [
        s
        for s in summary.statements
        if told.isdisjoint(s.paths) and s.rank < Rank.FOLLOWING and s.sort != "test" and not s.minor
    ]
    statements = untold if untold or found else list(summary.statements)
    from_diff = (Item(s.text, _PURPOSE_OF_SORT.get(s.sort, "internal"), Markdown()) for s in statements[:_MOST_UNTOLD])
    has_lead = any(piece.paths.intersection(summary.statements[0].paths) for piece in pieces)
    return [*found.values(), *from_diff] if has_lead else [*from_diff, *found.values()]


def _item(change: ChangeSet, piece: Piece, room: int) -> Item:
    """A body that is longer than `room` gives only its opening and its reason."""
    commit = piece.commit
    subject, files = declared_subject(commit.subject, commit.body), footprint([commit])
    purpose = stated_section(subject, commit.body, files, bot=False) or ("changed" if files.ships else "internal")
    if files.roles == {Role.TEST} or _ADDS_TESTS.match(subject.text):
        purpose = "tests"
    is_plain = subject.declared or says("removed_for_users", subject.text)
    if purpose == "removed" and not is_plain and _grows(commit_change(change.repository, change.job, commit)):
        purpose = "changed"  # "Drop blank rows" is what the new code does
    label = form_of(commit.subject).label
    part = label if names_a_part(label) and purpose in ("docs", "internal") else subject.component
    text = f"{part}: {subject.text}" if part else subject.text
    reasons = body_as_markdown(commit.body) if len(commit.body) <= room else _prose(reason(commit, _LONGEST_REASON))
    return Item(text, purpose, reasons, piece)


def _grows(change: ChangeSet) -> bool:
    files = [file for file in change.files if file.role is Role.SOURCE][:MOST_FILES_READ]
    change.load(files)
    return sum(len(hunk.added) - len(hunk.removed) for file in files for hunk in change.hunks(file)) > 0


def names_a_part(label: str) -> bool:
    """A subject is not understood without such a type, as it is without `feat`."""
    return sort_named(label) in ("docs", "ci", "build", "test")


def body_as_markdown(body: str) -> Markdown:
    """A commit's body without its trailers. Its paragraphs, lists and code keep their shape, and all else is text."""
    parts = _FENCED.split(body)
    blocks = list(_blocks(parts[0]))
    for at in range(1, len(parts), 3):
        blocks += [markdown.code_block(parts[at + 1], parts[at]), *_blocks(parts[at + 2])]
    return Markdown("\n\n".join(blocks))


def _blocks(text: str) -> Iterator[str]:
    for block in re.split(r"\n\s*\n", text):
        lines = [line for line in block.split("\n") if line.strip()]
        while lines and is_trailer(lines[-1]):
            lines.pop()
        if not lines or is_trailer(lines[0]):
            continue
        if _is_code(lines):
            yield markdown.code_block(textwrap.dedent("\n".join(lines)))
            continue
        opening, *items = re.split(rf"(?m)^(?={_ITEM.pattern})", "\n".join(lines))
        if opening:
            yield _prose(opening)
        if items:
            yield "\n".join(map(_list_item, items))


def _is_code(lines: Sequence[str]) -> bool:
    """People indent prose too, but less, and end it with a full stop."""
    if _ITEM.match(lines[0]):
        return False
    marks = ("    ", "\t", "$ ") if lines[-1].endswith(".") else ("  ", "\t", "$ ")
    return lines[0].startswith("$ ") or all(line.startswith(marks) for line in lines)


def _list_item(item: str) -> str:
    mark = _ITEM.match(item)
    assert mark
    bullet = mark[0].strip() if mark[0].strip()[0].isdigit() else "-"
    return f"{bullet} {_prose(item[mark.end() :])}"


def _prose(text: str) -> Markdown:
    """GitLab would run a line that opens with a slash, as in `/close`."""
    escaped = markdown.text(text)
    return Markdown(f"\\{escaped}") if escaped.startswith("/") else escaped
