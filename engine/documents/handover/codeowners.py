"""The CODEOWNERS lines that name someone, and what to put there instead."""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import NamedTuple

from repotell.engine.documents.handover.study import Study
from repotell.engine.documents.handover.successors import successors_for
from repotell.engine.git.objects import read_file
from repotell.engine.history.person_lookup import directory

_PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")
_SECTION = r"\^?\[[^\]]+\](?:\[\d+\])?"
_RULE = re.compile(rf"\s*({_SECTION}(?!\S)|(?:\\.|[^\s#\\])+)([^#]*)")


class _Line(NamedTuple):
    number: int
    head: str
    owners: list[str]
    patterns: list[str]


@dataclass(frozen=True)
class OwnerRule:
    """`replacement` is None if nobody would be left on the line."""

    path: str
    line: int
    text: str
    replacement: str | None


def owner_rules(study: Study) -> list[OwnerRule]:
    for place in _PLACES:
        if (text := read_file(study.repository.git, study.head, place)) is not None:
            return [rule for line in _lines(text) if (rule := _rule(study, place, line))]
    return []


def _lines(text: str) -> list[_Line]:
    """The owners of a GitLab `[Section]` stand for those of its lines that name none."""
    lines, section = [], None
    for number, written in enumerate(text.split("\n"), 1):
        if parts := _RULE.match(written):
            line = _Line(number, parts[1], parts[2].replace(",", " ").split(), [])
            lines.append(line)
            if re.fullmatch(_SECTION, line.head):
                section = line
            else:
                (section if section and not line.owners else line).patterns.append(line.head)
    return lines


def _rule(study: Study, place: str, line: _Line) -> OwnerRule | None:
    number, head, owners, patterns = line
    staying = [owner for owner in owners if not _is_leaver(study, owner)]
    if staying == owners:
        return None
    paths = [path for path in study.files if any(covers(pattern, path) for pattern in patterns)]
    if not paths and (study.folder or study.feature):
        return None
    known = directory(study.team.people)
    present = {person.name for owner in staying for person in known.matches(owner)}
    if (heirs := successors_for(study, paths)) and heirs[0].name not in present:
        staying.append(heirs[0].handle)
    return OwnerRule(place, number, " ".join([head, *owners]), " ".join([head, *staying]) if staying else None)


def _is_leaver(study: Study, owner: str) -> bool:
    if "@" not in owner or "/" in owner:  # a team
        return False
    named = [study.team.of(person.identities[0]) for person in directory(study.team.people).matches(owner)]
    return bool(named) and all(person is study.person or person in study.aliases for person in named)


def covers(pattern: str, path: str) -> bool:
    """Whether a CODEOWNERS pattern, which is written like those in .gitignore, takes in a file."""
    pattern = re.sub(r"\\(.)", r"\1", pattern)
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
