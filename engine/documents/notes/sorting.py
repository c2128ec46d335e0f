"""Settles each entry's section from the evidence: the diff first, then what the project's maintainers usually list."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from msgspec import Struct

from repotell.engine.code.api_diff import ApiChange
from repotell.engine.documents.notes import signs
from repotell.engine.documents.notes.entries import WEIGHT, Draft
from repotell.engine.documents.notes.facts import BACKGROUND
from repotell.engine.documents.notes.listing import Leaning, leaning
from repotell.engine.documents.notes.precedent import Precedent
from repotell.engine.documents.notes.scorer import is_understood
from repotell.engine.history.vocabulary import says
from repotell.engine.text.paths import Role, classify

_NEVER_HIDDEN = ("breaking", "security", "deprecated")

# Log-odds that the maintainers list a change whose wording or paths settle it.
_WORDED, _UNSHIPPED, _REPORTED = 1.2, -2.2, 0.4
# It takes more to overrule a change's wording than to decide where that is silent.
_NEWS_ABOVE, _HIDDEN_BELOW, _SHOWN_ABOVE = -1.0, -1.3, -0.3
# Rewrites are news only where that is likely, or else where the project lists them.
_REWRITE_NEWS_ABOVE, _LISTED_REWRITE_ABOVE = 1.0, 0.0
# A change is less likely to be news if the changelog has most of the others, and not it.
_NOT_YET_WRITTEN, _PASSED_OVER = -1.2, -3.0
_FEWEST_WRITTEN = 3
_CLEARLY = 0.7
"""`changed` tells a reader least, so it must be twice as likely as either of the others."""
_OFFERED = 1.0
"""Words such as "Allow" count this much for an addition. Without them or new code, the model must lead by `_SURELY`."""
_SURELY = 1.5


@dataclass(frozen=True)
class Evidence:
    """`sizes` are those of `unsized_blobs`, and `api` is None if it was not compared.

    `finished` says that the changelog has the release under its number.
    """

    sizes: Mapping[str, int]
    precedent: Precedent = field(default_factory=Precedent)
    api: Sequence[ApiChange] | None = None
    finished: bool = False


class Verdict(Struct, frozen=True):
    """`section` is empty if only the `leaning` can choose one. `odds` are log-odds that it is news."""

    section: str
    odds: float
    leaning: Leaning | None = None
    rewrite: bool = False

    @property
    def addition(self) -> float:
        """Log-odds that it is one, rather than a fix."""
        if self.leaning:
            return self.leaning.added - self.leaning.fixed
        return {"added": 2 * _WORDED, "fixed": -2 * _WORDED}.get(self.section, 0.0)


def unsized_blobs(drafts: Sequence[Draft]) -> set[str]:
    return {blob for draft in drafts if _is_open(draft, _section_by_diff(draft)) for blob in draft.files.blobs()}


def settled(drafts: Sequence[Draft], evidence: Evidence) -> list[Draft]:
    """The works that share an item of the changelog become one."""
    verdicts = [first_verdict(draft, evidence.sizes) for draft in drafts]
    unwritten = _odds_if_unwritten(drafts, verdicts, evidence.finished)
    removed = {change.symbol.rpartition(".")[2] for change in evidence.api or () if change.change == "removed"}
    gone = {change.path for change in evidence.api or () if change.change == "removed"}
    offered = {change.symbol.rpartition(".")[2] for change in evidence.api or () if change.change == "added"}
    found: dict[object, Draft] = {}
    for at, (draft, verdict) in enumerate(zip(drafts, verdicts, strict=True)):
        odds = verdict.odds + unwritten + (0.0 if draft.note else evidence.precedent.news(draft))
        section = _section(draft, verdict, odds, evidence.precedent, unwritten)
        if section in BACKGROUND and signs.removes_api(draft, removed, gone):
            section = "changed"
        elif evidence.api is not None and (
            signs.is_about_a_helper(draft, section, removed | offered) or signs.clears_away(draft, section, gone)
        ):
            section = "internal"
        elif section == "added" and signs.only_moves_a_bound(draft):
            section = "changed"
        elif section in ("changed", "fixed") and signs.only_adds_api(draft, offered):
            section = "added"
        draft = draft.with_entry(
            section=section,
            needs_review=draft.entry.needs_review and section not in BACKGROUND,
            guessed=section != draft.entry.section and section not in BACKGROUND,
            minor=section == "docs" and _is_minor(draft, odds),
        )
        key = draft.note.origin if draft.note and draft.note.text else at
        found[key] = _as_one(found[key], draft) if key in found else draft
    return list(found.values())


def first_verdict(draft: Draft, sizes: Mapping[str, int]) -> Verdict:
    """From the change alone."""
    section = _section_by_diff(draft)
    if _is_open(draft, section):
        found = leaning(draft, sizes)
        return Verdict(section, found.news, found, signs.is_rewrite(draft, sizes))
    odds = _UNSHIPPED if section in BACKGROUND else _WORDED
    return Verdict(section, odds + _REPORTED if draft.reported else odds)


def _section_by_diff(draft: Draft) -> str:
    """The stated one, unless the diff says otherwise."""
    section = draft.entry.section
    if draft.note or section in ("breaking", "security"):
        return section
    return signs.unnoticed(draft) or ("" if section == "removed" and not signs.takes_away(draft) else section)


def _is_open(draft: Draft, section: str) -> bool:
    """Nothing is stated, or it is stated to be no news and yet changes what ships."""
    if section not in BACKGROUND:
        return not section
    return not draft.note and section == draft.entry.section and signs.may_be_noticed(draft, section)


def _section(draft: Draft, verdict: Verdict, odds: float, precedent: Precedent, unwritten: float) -> str:
    """A stated section is overruled only by the project's own choices, and declared news never is."""
    section, text = verdict.section, draft.subject.text
    informed = bool(precedent.listing or unwritten)
    if not (found := verdict.leaning):
        stands = draft.note or draft.subject.declared or section in (*_NEVER_HIDDEN, *BACKGROUND)
        if informed and not stands and odds < _HIDDEN_BELOW and not says("platform_dropped", text):
            return "internal"
        return section
    if section:
        if not informed or odds <= _SHOWN_ABOVE:
            return section
        # The project lists such work, but tidying is neither a fix nor a feature.
        return "changed" if section == "internal" and not draft.reported else _kind(draft, found, precedent)
    if draft.note or _is_news(draft, odds, informed=informed, rewrite=verdict.rewrite):
        return _kind(draft, found, precedent)
    return "docs" if found.is_documentation else "internal"


def _is_news(draft: Draft, odds: float, *, informed: bool, rewrite: bool) -> bool:
    """Of a change whose kind nobody stated. `informed` says that the odds rest on the project's own choices."""
    text = draft.subject.text
    if not draft.files.ships:
        return odds > _SHOWN_ABOVE and (informed or draft.reported) and not says("tools", text)
    if _is_obscure(draft):
        return not informed or odds > _HIDDEN_BELOW
    if draft.reported or says("visible", text):
        return not informed or odds > _UNSHIPPED
    if rewrite:
        return odds > (_LISTED_REWRITE_ABOVE if informed else _REWRITE_NEWS_ABOVE)
    return odds > _NEWS_ABOVE


def _kind(draft: Draft, found: Leaning, precedent: Precedent) -> str:
    """Of a change that users notice."""
    text, habit = draft.subject.text, precedent.addition(draft) / 2
    if _is_obscure(draft):
        return "fixed" if says("fixed", text) else "changed"
    if not (draft.reported or says("fixed", text) or says("added", text)) and signs.only_changes(draft):
        return "changed"
    scores = {"added": found.added + habit, "fixed": found.fixed - habit, "changed": found.changed - _CLEARLY}
    if offers := says("offering", text):
        scores["added"] += _OFFERED
    best = max(scores, key=scores.__getitem__)
    if best != "added":
        return best
    if says("replacing", text):
        return "changed"
    if offers or signs.may_bring_more(draft) or found.added - max(found.fixed, found.changed) > _SURELY:
        return "added"
    return "fixed" if draft.reported or found.fixed > found.added else "changed"


def _is_obscure(draft: Draft) -> bool:
    """The model would have only the files to go by."""
    return not draft.subject.informative or not is_understood(draft.subject.text)


def _odds_if_unwritten(drafts: Sequence[Draft], verdicts: Sequence[Verdict], finished: bool) -> float:
    written = sum(draft.note is not None for draft in drafts)
    plain_news = sum(
        not draft.note and verdict.section not in ("", *BACKGROUND)
        for draft, verdict in zip(drafts, verdicts, strict=True)
    )
    if written < max(_FEWEST_WRITTEN, plain_news):
        return 0.0
    return _PASSED_OVER if finished else _NOT_YET_WRITTEN


def _is_minor(draft: Draft, odds: float) -> bool:
    """Documentation is news if the changelog has it or usually would, or if it is a new page."""
    if draft.note:
        return False
    if says("upkeep", f"{draft.subject.component} {draft.subject.text}") or says(
        "only_documentation", draft.subject.text
    ):
        return True
    if all("readme" in change.path.lower() for change in draft.files.changes):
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
