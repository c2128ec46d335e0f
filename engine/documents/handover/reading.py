"""An order in which to read someone's work."""

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass

from repotell.engine.documents.handover.areas import Area, FileAtRisk
from repotell.engine.documents.handover.purposes import Purpose
from repotell.engine.documents.handover.study import Study
from repotell.engine.ownership.areas import TOP
from repotell.engine.text.paths import Role
from repotell.engine.text.templates import counted

_MOST = 7
_AREAS = 3
_TEST_WORDS = ("test", "tests", "spec")


@dataclass(frozen=True)
class Reading:
    path: str
    why: str


def reading_order(
    study: Study, areas: Sequence[Area], purposes: Sequence[Purpose], risks: Sequence[FileAtRisk]
) -> list[Reading]:
    """For each main area, what introduces it, its main file and that file's tests; then the files most at risk."""
    steps: dict[str, str] = {}
    for place, (area, purpose) in enumerate(zip(areas[:_AREAS], purposes, strict=False)):
        main, name = area.entry_files[0], "the top folder" if area.path == TOP else f"`{area.path}`"
        if place and study.weight(main) < study.weight(areas[0].entry_files[0]):
            continue
        if purpose.source and purpose.source != main:
            steps.setdefault(purpose.source, f"its description of {name}")
        if guide := _companion(study, main, Role.DOCS):
            steps.setdefault(guide, f"a document named like `{main}`")
        steps.setdefault(main, _holding(study, main))
        if not place and (test := _companion(study, main, Role.TEST)):
            steps.setdefault(test, f"tests named after `{main}`")
    for risk in risks:
        steps.setdefault(risk.path, _holding(study, risk.path))
    return [Reading(path, why) for path, why in steps.items()][:_MOST]


def _holding(study: Study, path: str) -> str:
    return f"they hold {study.held[path]:,} of its {counted(study.files[path].lines, 'line')}"


def _companion(study: Study, path: str, role: Role) -> str | None:
    """The test or document that is named after a source file."""
    if study.files[path].role is not Role.SOURCE:
        return None
    name = _bare_name(path)
    names = {name, f"test_{name}", *(f"{name}{joint}{word}" for joint in ("", "_", ".") for word in _TEST_WORDS)}
    named = [other for other, file in study.files.items() if file.role is role and _bare_name(other) in names]
    if role is Role.TEST and _has_a_folder_of_tests(study, path):
        return None
    if role is Role.DOCS:
        named = [other for other in named if name not in ("index", "main") and "/test" not in other]
    together = {commit.sha for commit in study.trails[path]}
    shared = {other: sum(commit.sha in together for commit in study.trails[other]) for other in named}
    return max((other for other in named if shared[other] or role is Role.TEST), key=shared.__getitem__, default=None)


def _has_a_folder_of_tests(study: Study, path: str) -> bool:
    """Then a single file of its name elsewhere is about something else."""
    name = _bare_name(path)
    folders = {posixpath.dirname(other) for other, file in study.files.items() if file.role is Role.TEST}
    return name not in path.lower().split("/") and any(posixpath.basename(one).lower() == name for one in folders)


def _bare_name(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0].lower()
