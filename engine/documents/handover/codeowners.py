"""The CODEOWNERS lines that name someone, and what to put there instead."""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase

from repotell.engine.documents.handover.study import Study
from repotell.engine.documents.handover.successors import successors_for
from repotell.engine.git.objects import read_file
from repotell.engine.person_lookup import directory

_PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")
_RULE = re.compile(r"\s*(\^?\[[^\]]+\](?:\[\d+\])?(?=\s)|(?:\\.|[^\s#\\])+)\s+([^#]*)")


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
            lines = enumerate(text.replace("\r\n", "\n").split("\n"), 1)
            return [rule for number, line in lines if (rule := _rule(study, place, number, line))]
    return []


def _rule(study: Study, place: str, number: int, line: str) -> OwnerRule | None:
    if not (parts := _RULE.match(line)):
        return None
    pattern, owners = parts[1], parts[2].split()
    staying = [owner for owner in owners if not _is_leaver(study, owner)]
    if staying == owners:
        return None
    paths = [path for path in study.files if covers(pattern, path)]
    if not paths and (study.folder or study.feature):
        return None
    known = directory(study.team.people)
    present = {person.name for owner in staying for person in known.matches(owner)}
    if (heirs := successors_for(study, paths)) and heirs[0].name not in present:
        staying.append(heirs[0].handle)
    return OwnerRule(
        place, number, f"{pattern} {' '.join(owners)}", f"{pattern} {' '.join(staying)}" if staying else None
    )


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
