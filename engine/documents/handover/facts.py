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
from repotell.engine.documents.handover.recent import RecentWork, recent_work
from repotell.engine.documents.handover.study import WORKING_CODE, Study
from repotell.engine.documents.handover.todos import Todo, todos
from repotell.engine.ownership.team import YEAR
from repotell.engine.text.paths import Role

_SHOWN_BRANCHES = 6
_SHOWN_AREAS = 7
_TOP_RISKS = 3
_SMALL_AREA = 0.04
_SLIGHT_LINES, _SLIGHT_SHARE, _SLIGHT_RISK = 120, 0.02, 25


@dataclass(frozen=True)
class HandoverFacts:
    """`main_areas`, each with one of the `purposes`, and `live_branches` are the starts of the whole lists."""

    areas: Sequence[Area]
    main_areas: Sequence[Area]
    to_pass_on: Sequence[Area]
    """The first main areas in which they know something that their successor may not."""
    purposes: Sequence[Purpose]
    risks: Sequence[FileAtRisk]
    top_risks: Sequence[FileAtRisk]
    branches: Sequence[Branch]
    live_branches: Sequence[Branch]
    todos: Sequence[Todo]
    unreleased: Unreleased | None
    owner_rules: Sequence[OwnerRule]
    decisions: Sequence[Decision]
    fragility: Fragility
    duties: Sequence[Duty]
    questions: Sequence[Question]
    reading: Sequence[Reading]
    recent: RecentWork
    """Their part in the last year's work on the source code."""
    slight: bool
    """They hold so little, and so little alone, that nobody need be sent to learn it."""


def facts_of(study: Study) -> HandoverFacts:
    study.job.progress("Working out the handover")
    areas, risks, branches = held_areas(study), files_at_risk(study), unmerged_branches(study)
    least = sum(lines * study.weight(path) for path, lines in study.held.items()) * _SMALL_AREA
    main = [area for area in areas[:_SHOWN_AREAS] if area.weight >= least] or areas[:_SHOWN_AREAS]
    live = [branch for branch in branches[:_SHOWN_BRANCHES] if branch.last > study.person.last - YEAR]
    recent = recent_work(study, (path for path, file in study.files.items() if file.role is Role.SOURCE))
    slight = (
        not recent.is_led_by_them
        and sum(area.weight for area in areas) < _SLIGHT_LINES
        and sum(study.held.values()) < study.total_lines * _SLIGHT_SHARE
        and not any(study.weight(risk.path) * risk.lines >= _SLIGHT_RISK for risk in risks)
    )
    top_risks = ([risk for risk in risks if study.weight(risk.path) >= WORKING_CODE] or risks)[:_TOP_RISKS]
    at_risk = {study.area_of[risk.path] for risk in risks}
    purposes = [purpose_of(study, area) for area in main]
    return HandoverFacts(
        areas=areas,
        main_areas=main,
        to_pass_on=[area for area in main if area.path in at_risk or _is_ahead(area)][:_TOP_RISKS],
        purposes=purposes,
        risks=risks,
        top_risks=top_risks,
        branches=branches,
        live_branches=live,
        todos=todos(study, live),
        unreleased=unreleased(study),
        owner_rules=owner_rules(study),
        decisions=decisions(study),
        fragility=fragility(study),
        duties=duties(study),
        questions=questions(study),
        reading=[] if slight else reading_order(study, main, purposes, top_risks),
        recent=recent,
        slight=slight,
    )


def _is_ahead(area: Area) -> bool:
    return not area.successors or area.successors[0].lines < area.lines or area.recent.is_led_by_them
