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
from repotell.engine.documents.handover.recent import RecentWork, recent_merges, recent_work
from repotell.engine.documents.handover.study import WORKING_CODE, YEARS, Study
from repotell.engine.documents.handover.todos import Todo, todos

_SHOWN_BRANCHES = 6
_SHOWN_AREAS = 6
_TOP_RISKS = 3
_SMALL_AREA = 0.04
_MUCH = 1 / 4
_LONG_SOURCE_FILE, _LONG_BUILD_FILE = 40, 100
_SLIGHT_LINES, _SLIGHT_SHARE, _SLIGHT_RISK = 120, 0.02, 25


@dataclass(frozen=True)
class HandoverFacts:
    """`main_areas`, each with one of the `purposes`, and `live_branches` are the starts of the whole lists."""

    areas: Sequence[Area]
    main_areas: Sequence[Area]
    to_pass_on: Sequence[Area]
    """The first main areas in which they know something that their successor may not."""
    led: Area | None
    """The first main area to which they made the most commits in the last year."""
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
    """Their part in the last year's commits."""
    merges: RecentWork | None
    """Their part in the last year's merges, if those rest on them."""
    slight: bool
    """They hold so little, and so little alone, that nobody need be sent to learn it."""


def facts_of(study: Study) -> HandoverFacts:
    study.job.progress("Working out the handover")
    areas, risks, branches = held_areas(study), files_at_risk(study), unmerged_branches(study)
    least = sum(lines * study.weight(path) for path, lines in study.held.items()) * _SMALL_AREA
    main = _main_areas(study, [area for area in areas if area.weight >= least] or areas)
    live = [branch for branch in branches[:_SHOWN_BRANCHES] if study.team.is_recent(branch.last)]
    narrowed = study.folder or study.feature
    recent = recent_work(study, (commit for commit in study.log if not narrowed or any(study.paths_of(commit))))
    leading = [area for area in main if study.weight(area.entry_files[0]) > WORKING_CODE] or main
    led = next((area for area in leading if area.recent.is_led_by_them), None)
    slight = (
        not led
        and sum(area.weight for area in areas) < _SLIGHT_LINES
        and sum(study.held.values()) < study.total_lines * _SLIGHT_SHARE
        and not any(study.weight(risk.path) * risk.lines >= _SLIGHT_RISK for risk in risks)
    )
    top_risks = [risk for risk in risks if _is_weighty(study, risk)][:_TOP_RISKS]
    is_long_gone = not study.team.is_recent(study.person.last, YEARS)
    at_risk = {study.area_of[risk.path] for risk in top_risks}
    purposes = [purpose_of(study, area) for area in main]
    merges = recent_merges(study)
    return HandoverFacts(
        areas=areas,
        main_areas=main,
        to_pass_on=[]
        if slight or is_long_gone
        else [area for area in leading if _is_ahead(study, area, at_risk)][:_TOP_RISKS],
        led=led,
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
        merges=merges if merges.rests_on_them and not narrowed else None,
        slight=slight,
    )


def _main_areas(study: Study, areas: Sequence[Area]) -> list[Area]:
    """Working code first. Of tests and documents, a folder within another that is shown adds nothing."""
    code = [area for area in areas if _is_code(study, area)]
    outer = (area for area in areas if not any(area.path.startswith(f"{other.path}/") for other in areas))
    return [*code, *(area for area in outer if area not in code)][:_SHOWN_AREAS]


def _is_weighty(study: Study, risk: FileAtRisk) -> bool:
    if risk.source:
        return risk.lines >= _LONG_SOURCE_FILE or risk.recent.rests_on_them
    return study.weight(risk.path) >= WORKING_CODE and risk.lines >= _LONG_BUILD_FILE


def _is_code(study: Study, area: Area) -> bool:
    return study.weight(area.entry_files[0]) >= WORKING_CODE


def _is_ahead(study: Study, area: Area, at_risk: set[str]) -> bool:
    if area.recent.is_led_by_them or (area.path in at_risk and area.candidates):
        return True
    if not study.team.is_active(study.person) and any(candidate.recent_commits for candidate in area.candidates):
        return False  # it has been taken over already
    return area.share >= _MUCH and all(candidate.lines < area.lines for candidate in area.candidates)
