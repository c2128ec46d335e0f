"""The CODEOWNERS lines that name someone, and what to put there instead."""

from dataclasses import dataclass

from repotell.engine.documents.handover.study import Study
from repotell.engine.documents.handover.successors import successors_for
from repotell.engine.history.person_lookup import directory
from repotell.engine.ownership.codeowners import OwnerLine, covers, read_codeowners


@dataclass(frozen=True)
class OwnerRule:
    """`replacement` is None if nobody would be left on the line."""

    path: str
    line: int
    text: str
    replacement: str | None


def owner_rules(study: Study) -> list[OwnerRule]:
    if not (found := read_codeowners(study.repository.git, study.head)):
        return []
    return [rule for line in found.lines if (rule := _rule(study, found.path, line))]


def _rule(study: Study, place: str, line: OwnerLine) -> OwnerRule | None:
    number, head, owners, patterns, _ = line
    staying = [owner for owner in owners if not _is_leaver(study, owner)]
    if staying == owners:
        return None
    paths = [path for path in study.files if any(covers(pattern, path) for pattern in patterns)]
    if not paths and (study.folder or study.feature):
        return None
    known = directory(study.team.people)
    present = {person.name for owner in staying for person in known.matches(owner)}
    if (heirs := successors_for(study, paths)) and not heirs[0].thin and heirs[0].name not in present:
        staying.append(heirs[0].handle)
    return OwnerRule(place, number, " ".join([head, *owners]), " ".join([head, *staying]) if staying else None)


def _is_leaver(study: Study, owner: str) -> bool:
    if "@" not in owner or "/" in owner:  # a team
        return False
    named = [study.team.of(person.identities[0]) for person in directory(study.team.people).matches(owner)]
    return bool(named) and all(person is study.person for person in named)
