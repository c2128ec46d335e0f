"""Settles each entry's section from the evidence: the diff first, then what the project's maintainers usually list."""

import math
import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field, replace

from repotell.engine.code.api_diff import ApiChange
from repotell.engine.code.sameness import Difference
from repotell.engine.documents.notes.entries import WEIGHT, Draft
from repotell.engine.documents.notes.facts import BACKGROUND
from repotell.engine.documents.notes.precedent import Precedent
from repotell.engine.documents.notes.scorer import features, likelihoods
from repotell.engine.documents.notes.sections import inferred_section, kind_of
from repotell.engine.history.bots import is_bot
from repotell.engine.history.vocabulary import says
from repotell.engine.text.paths import Role, classify

_NEVER_HIDDEN = ("breaking", "security", "deprecated")
_CLEARING = re.compile(r"(?:Remov|Delet|Drop)\w* (?:the )?`?\w+`? module\b")
_NO_NEWS = frozenset({Role.TEST, Role.CI, Role.BENCHMARK, Role.LOCK, Role.DOCS, Role.EXAMPLE})

# Log-odds that the maintainers list a change, before anything is known of the project.
_WORDED, _INFERRED, _TIDYING, _UNSHIPPED = 1.2, 0.3, -1.0, -2.2
_REPORTED, _TRUST_IN_SCORER = 0.4, 0.6
_HIDDEN_BELOW, _SHOWN_ABOVE = -1.3, -0.8
# A change is less likely to be news if the changelog has most of the others, and not it.
_NOT_YET_WRITTEN, _PASSED_OVER = -1.2, -3.0
_FEWEST_WRITTEN = 3
_LIKE_TIDYING = 0.4
_OF_THE_CODE = ("housekeeping", "rewriting", "proofreading")
_MOST_GROWTH_OF_A_REWRITE = 30


@dataclass(frozen=True)
class Evidence:
    """`sizes` are those of `unsized_blobs`, and `api` is None if it was not compared.

    `finished` says that the changelog has the release under its number.
    """

    sizes: Mapping[str, int]
    precedent: Precedent = field(default_factory=Precedent)
    api: Sequence[ApiChange] | None = None
    finished: bool = False


@dataclass(frozen=True, slots=True)
class Verdict:
    """`odds` are log-odds that it is news."""

    section: str
    odds: float


def unsized_blobs(drafts: Sequence[Draft]) -> set[str]:
    return {blob for draft in drafts if draft.entry.section in ("", "removed") for blob in draft.files.blobs()}


def settled(drafts: Sequence[Draft], evidence: Evidence) -> list[Draft]:
    """The works that share an item of the changelog become one."""
    verdicts = [first_verdict(draft, evidence.sizes) for draft in drafts]
    unwritten = _odds_if_unwritten(drafts, verdicts, evidence.finished)
    removed = {change.symbol.rpartition(".")[2] for change in evidence.api or () if change.change == "removed"}
    gone = {change.path for change in evidence.api or () if change.change == "removed"}
    offered = {change.symbol.rpartition(".")[2] for change in evidence.api or () if change.change == "added"}
    found: dict[object, Draft] = {}
    for at, (draft, verdict) in enumerate(zip(drafts, verdicts, strict=True)):
        odds = verdict.odds + unwritten + (0.0 if draft.note else evidence.precedent.odds(draft))
        section = verdict.section if draft.note else _heeded(draft, verdict.section, odds, evidence, unwritten)
        if section in BACKGROUND and _removes_api(draft, removed, gone):
            section = "changed"
        elif evidence.api is not None and (
            (section == "removed" and _removes_a_helper(draft, removed)) or _clears_away(draft, section, gone)
        ):
            section = "internal"
        elif section in ("changed", "fixed") and _only_adds_api(draft, offered):
            section = "added"
        entry = replace(
            draft.entry,
            section=section,
            needs_review=draft.entry.needs_review and section not in BACKGROUND,
            guessed=section != draft.entry.section and section not in BACKGROUND,
            minor=section == "docs" and _is_minor(draft, odds),
        )
        draft = replace(draft, entry=entry)
        key = draft.note.origin if draft.note and draft.note.text else at
        found[key] = _as_one(found[key], draft) if key in found else draft
    return list(found.values())


def first_verdict(draft: Draft, sizes: Mapping[str, int]) -> Verdict:
    """From the change alone."""
    section, files = draft.entry.section, draft.files
    if not draft.note and section not in ("breaking", "security") and (aside := _unnoticed(draft)):
        return Verdict(aside, _UNSHIPPED)
    if section == "removed" and not draft.note and not _takes_away(draft):
        section = ""
    odds = _WORDED
    if not section:
        chances = _chances(draft, sizes)
        if draft.note:
            section = kind_of(draft.subject, files, chances, logged=True)
        else:
            section = inferred_section(draft.subject, files, chances, reported=draft.reported)
            if section not in BACKGROUND and _is_rewrite(draft):
                section = "internal" if chances["internal"] >= _LIKE_TIDYING else "changed"
        news = min(max(chances["added"] + chances["fixed"], 0.01), 0.99)
        odds = _INFERRED + _TRUST_IN_SCORER * math.log(news / (1 - news))
    if section in BACKGROUND:
        odds = _TIDYING if files.ships and section == "internal" else _UNSHIPPED
    return Verdict(section, odds + _REPORTED if draft.reported else odds)


def _chances(draft: Draft, sizes: Mapping[str, int]) -> dict[str, float]:
    return likelihoods(features(draft.subject.text, draft.files, sizes))


def _unnoticed(draft: Draft) -> str | None:
    """The section of a change that users cannot notice in the program, whatever its message says."""
    files, patch, text = draft.files, draft.patch, draft.subject.text
    if draft.entry.section in BACKGROUND:
        return None
    if files.roles and files.roles <= _NO_NEWS - {Role.LOCK} and not says("platform_added", text):
        return "internal" if files.roles.isdisjoint({Role.DOCS, Role.EXAMPLE}) else "docs"
    if files.ships and all(classify(change.path) is Role.VENDORED for change in files.shipped):
        return None if draft.entry.section else "dependencies"
    if not patch or not files.ships_only_source or patch.difference is Difference.CODE:
        return None
    if says("platform_added", text) or says("platform_dropped", text):
        return None
    if patch.difference is Difference.COMMENTS:
        return "docs" if says("proofreading", text) or Role.DOCS in files.roles else "internal"
    # Users of a typed library do meet its annotations, if it is they that were wrong.
    return None if draft.entry.section == "fixed" and not says("tools", text) else "internal"


def _is_rewrite(draft: Draft) -> bool:
    """It speaks of the code, and nothing shows a new behaviour: no report, no test, no more code than before."""
    text, files, patch = draft.subject.text, draft.files, draft.patch
    if draft.reported or says("mending", f"{text} {draft.work.body}") or says("visible", text):
        return False
    if Role.CI in files.roles and says("tools", text):
        return True
    if not patch or not files.ships_only_source or not files.roles.isdisjoint({Role.TEST, Role.DOCS}):
        return False
    return patch.growth <= _MOST_GROWTH_OF_A_REWRITE and any(says(kind, text) for kind in _OF_THE_CODE)


def _only_adds_api(draft: Draft, offered: Set[str]) -> bool:
    """Of a change whose kind nobody stated."""
    if draft.entry.section or draft.reported or not draft.patch or draft.patch.undefined:
        return False
    return bool(draft.patch.defined & offered) and not says("replacing", draft.subject.text)


def _takes_away(draft: Draft) -> bool:
    """Unlike "Remove the race in start-up", which only edits what stays."""
    text, patch = draft.subject.text, draft.patch
    if draft.subject.declared or says("removed_for_users", text) or says("platform_dropped", text) or not patch:
        return True
    return bool(patch.undefined) or any(change.status != "M" for change in draft.files.shipped)


def _heeded(draft: Draft, section: str, odds: float, evidence: Evidence, unwritten: float) -> str:
    """Overrules a verdict only on the project's own evidence, and never what an author declared to be news."""
    precedent = evidence.precedent
    if not (precedent.weights or unwritten) or section in _NEVER_HIDDEN:
        return section
    if section not in BACKGROUND:
        if draft.subject.declared or says("platform_dropped", draft.subject.text):
            return section
        if odds < _HIDDEN_BELOW:
            return "internal"
        return section if draft.entry.section else precedent.section(draft) or section
    if odds > _SHOWN_ABOVE and _may_be_noticed(draft, section):
        return precedent.section(draft) or kind_of(draft.subject, draft.files, _chances(draft, evidence.sizes))
    return section


def _may_be_noticed(draft: Draft, section: str) -> bool:
    if draft.patch and draft.files.ships_only_source and draft.patch.difference is Difference.COMMENTS:
        return False
    if section == "docs" or says("tools", draft.subject.text) or is_bot(draft.work.commits[0].author):
        return False
    return draft.files.ships or (section == "dependencies" and Role.BUILD in draft.files.roles)


def _odds_if_unwritten(drafts: Sequence[Draft], verdicts: Sequence[Verdict], finished: bool) -> float:
    written = sum(draft.note is not None for draft in drafts)
    plain_news = sum(
        not draft.note and verdict.odds >= _WORDED for draft, verdict in zip(drafts, verdicts, strict=True)
    )
    if written < max(_FEWEST_WRITTEN, plain_news):
        return 0.0
    return _PASSED_OVER if finished else _NOT_YET_WRITTEN


def _removes_api(draft: Draft, names: Set[str], paths: Set[str]) -> bool:
    touched = [change for change in draft.files.changes if change.path in paths or change.old_path in paths]
    if any(change.new_blob is None or change.old_path for change in touched):
        return True
    return bool(touched and draft.patch and draft.patch.undefined & names)


def _removes_a_helper(draft: Draft, public: Set[str]) -> bool:
    """As in "Remove canConvert", of a function that no caller could reach."""
    if draft.note or draft.subject.declared or not draft.patch or draft.patch.undefined & public:
        return False
    named = re.match(r"\w+ (?:the )?`?(?:\w+[.:]+)*(\w*[a-z\d][A-Z_]\w*)", draft.subject.text)
    return bool(named and named[1] in draft.patch.undefined)


def _clears_away(draft: Draft, section: str, lost_api: Set[str]) -> bool:
    """It deletes a module, and no public name, test or page goes with it."""
    text, files = draft.subject.text, draft.files
    if draft.note or draft.subject.declared or draft.reported or section not in ("removed", "changed"):
        return False
    if not _CLEARING.match(text) or says("removed_for_users", text) or says("visible", text):
        return False
    only_code = files.roles <= {Role.SOURCE, Role.BUILD, Role.CI} and draft.patch is not None
    return only_code and lost_api.isdisjoint(change.path for change in files.changes)


def _is_minor(draft: Draft, odds: float) -> bool:
    """Documentation is news if the changelog has it or usually would, or if it is a new page."""
    if draft.note:
        return False
    if says("upkeep", f"{draft.subject.component} {draft.subject.text}") or says(
        "only_documentation", draft.subject.text
    ):
        return True
    pages = (change for change in draft.files.changes if classify(change.path) is Role.DOCS and "/" in change.path)
    is_new = any(change.status == "A" and not change.path.startswith(".") for change in pages)
    return odds <= (_UNSHIPPED - _REPORTED if is_new else 0.0)


def _as_one(first: Draft, second: Draft) -> Draft:
    """Under the first's section, unless the second's must be seen and it would not be."""
    sections = first.entry.section, second.entry.section
    graver = sections[1] in _NEVER_HIDDEN and WEIGHT.index(sections[1]) < WEIGHT.index(sections[0])
    if graver or (sections[0] in BACKGROUND and sections[1] not in BACKGROUND):
        return second.joined(first)
    return first.joined(second)
