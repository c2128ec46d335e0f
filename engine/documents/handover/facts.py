"""Everything that a handover says, before any of it is worded."""

from collections.abc import Sequence
from dataclasses import dataclass

from repotell.engine.documents.handover.areas import Area, FileAtRisk, files_at_risk, held_areas
from repotell.engine.documents.handover.branches import Branch, unmerged_branches
from repotell.engine.documents.handover.codeowners import OwnerRule, owner_rules
from repotell.engine.documents.handover.duties import Duty, Unreleased, duties, unreleased
from repotell.engine.documents.handover.fragile import Fragility, fragility
from repotell.engine.documents.handover.purposes import Purpose, purpose_of
from repotell.engine.documents.handover.reading import Reading, reading_order
from repotell.engine.documents.handover.reasons import Decision, Question, decisions, questions
from repotell.engine.documents.handover.study import Study
from repotell.engine.documents.handover.todos import Todo, todos

SHOWN_BRANCHES = 6

_SHOWN_AREAS = 7
_SMALL_AREA = 0.01
_SLIGHT_LINES = 100


@dataclass(frozen=True)
class Facts:
    """`main_areas` are the first of `areas`, and each has one of the `purposes`."""

    areas: Sequence[Area]
    main_areas: Sequence[Area]
    purposes: Sequence[Purpose]
    risks: Sequence[FileAtRisk]
    branches: Sequence[Branch]
    todos: Sequence[Todo]
    unreleased: Unreleased | None
    owner_rules: Sequence[OwnerRule]
    decisions: Sequence[Decision]
    fragility: Fragility
    duties: Sequence[Duty]
    questions: Sequence[Question]
    reading: Sequence[Reading]

    @property
    def slight(self) -> bool:
        """Whether others already know all that they hold, so that nobody need be sent to learn it."""
        lines, widest = sum(area.lines for area in self.areas), max((area.share for area in self.areas), default=0)
        return not self.risks and lines < _SLIGHT_LINES and widest < 0.1


def gather(study: Study) -> Facts:
    study.job.progress("Working out the handover")
    areas, risks, branches = held_areas(study), files_at_risk(study), unmerged_branches(study)
    least = sum(study.held.values()) * _SMALL_AREA
    main = [area for area in areas if area.lines >= least][:_SHOWN_AREAS] or areas[:_SHOWN_AREAS]
    purposes = [purpose_of(study, area) for area in main]
    return Facts(
        areas=[*main, *(area for area in areas if area not in main)],
        main_areas=main,
        purposes=purposes,
        risks=risks,
        branches=branches,
        todos=todos(study, branches[:SHOWN_BRANCHES]),
        unreleased=unreleased(study),
        owner_rules=owner_rules(study),
        decisions=decisions(study),
        fragility=fragility(study),
        duties=duties(study),
        questions=questions(study),
        reading=reading_order(study, main, purposes, risks),
    )
