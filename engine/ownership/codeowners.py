"""Reads CODEOWNERS, as GitHub and GitLab do."""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import NamedTuple

from repotell.engine.git.objects import read_blobs
from repotell.engine.git.runner import Git, decode_text

_PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")
_SECTION = r"\^?\[[^\]]+\](?:\[\d+\])?"
_RULE = re.compile(rf"\s*({_SECTION}(?!\S)|(?:\\.|[^\s#\\])+)([^#]*)")


class OwnerLine(NamedTuple):
    """`head` is a pattern or a GitLab `[Section]`, whose owners stand for those of its lines that name none."""

    number: int
    head: str
    owners: list[str]
    patterns: list[str]
    section: str


@dataclass(frozen=True)
class CodeOwners:
    path: str
    lines: list[OwnerLine]

    def of(self, path: str) -> list[str]:
        """A file's owners, as written. In each section, the last pattern that takes it in decides."""
        deciding = {line.section: line for line in self.lines if any(covers(p, path) for p in line.patterns)}
        return list(dict.fromkeys(owner for line in deciding.values() for owner in line.owners))


def read_codeowners(git: Git, commit: str) -> CodeOwners | None:
    for name, content in read_blobs(git, [f"{commit}:{place}" for place in _PLACES]):
        return CodeOwners(name.partition(":")[2], _lines(decode_text(content)))
    return None


def _lines(text: str) -> list[OwnerLine]:
    lines, section = [], None
    for number, written in enumerate(text.split("\n"), 1):
        if parts := _RULE.match(written):
            head, owners = parts[1], parts[2].replace(",", " ").split()
            if re.fullmatch(_SECTION, head):
                section = line = OwnerLine(number, head, owners, [], head)
            else:
                line = OwnerLine(number, head, owners, [], section.head if section else "")
                (section if section and not owners else line).patterns.append(head)
            lines.append(line)
    return lines


def covers(pattern: str, path: str) -> bool:
    """Whether a CODEOWNERS pattern, which is written like those in .gitignore, takes in a file."""
    # Brackets are part of names such as app/[id], not a set of letters.
    pattern = re.sub(r"\\(.)", r"\1", pattern).replace("[", "[[]")
    wanted, parts = pattern.strip("/").split("/"), path.split("/")
    if pattern == "/":
        return True
    if "/" not in pattern.rstrip("/"):
        wanted.insert(0, "**")
    places = {0}
    for part in wanted:
        if part == "**":
            places = set(range(min(places, default=len(parts) + 1), len(parts) + 1))
        else:
            places = {at + 1 for at in places if at < len(parts) and fnmatchcase(parts[at], part)}
    # `docs/*` stops at the folder's own files, and `docs/` cannot be a file.
    if pattern.endswith("/*"):
        return len(parts) in places
    return bool(places - {len(parts)} if pattern.endswith("/") else places)
