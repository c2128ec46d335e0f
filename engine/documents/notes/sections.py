"""Which section a change belongs in. When unsure, `changed`: a reader must not miss what affects them."""

import re
from collections.abc import Mapping

from repotell.engine.code.paths import Role
from repotell.engine.documents.notes.footprint import Footprint
from repotell.engine.documents.notes.scorer import features, likelihoods
from repotell.engine.documents.notes.subjects import Subject
from repotell.engine.documents.notes.vocabulary import prefixes, wording

BREAKING_NOTE = re.compile(r"^[*# ]*BREAKING[ -]CHANGES?\b[*: ]*\s*((?:.+\n?)*)", re.MULTILINE)

_ADVISORY = re.compile(
    r"^(?:[\w -]{0,20}: ?|(?:this )?(?:is|fixe?s?|addresses) )?(?:CVE-\d{4}-\d{4,}|GHSA-\w{4}-)", re.I | re.M
)
_WORKSHOP = frozenset({Role.TEST, Role.CI, Role.BENCHMARK, Role.LOCK})
_READING = frozenset({Role.DOCS, Role.EXAMPLE})
# How sure the scorer must be: to hide a change to shipped files, and to call one a feature or a fix.
_SURE_HIDDEN, _SURE_SHOWN, _SURE_NEUTRAL = 0.62, 0.36, 0.5


def stated_section(subject: Subject, body: str, files: Footprint, noted: str | None, *, bot: bool) -> str | None:
    """The section that prefixes, the changelog (`noted`), plain wording or paths settle. None if they leave it open."""
    text, declared = subject.text, subject.declared
    only_reading = bool(files.roles) and files.roles <= _READING
    if "breaking" in (declared, noted) or ("BREAKING" in body and BREAKING_NOTE.search(body)):
        return "breaking"
    if "security" in (declared, noted) or subject.component.lower() == "security" != declared != "docs":
        return "security" if files.ships or not only_reading else "docs"
    if not only_reading and declared != "docs" and not (files.roles and files.roles <= _WORKSHOP - {Role.LOCK}):
        if wording("security").search(text) or (not bot and files.ships and _ADVISORY.search(body)):
            return "security"
        for name, section in (("breaking", "breaking"), ("platform_dropped", "removed"), ("platform_added", "added")):
            if wording(name).search(text):
                return section
    updates = wording("dependencies").search(text)
    if declared:
        scoped = prefixes().get(subject.component.lower())
        if scoped == "dependencies" or (declared == "internal" and updates and files.roles & {Role.BUILD, Role.LOCK}):
            return "dependencies"
        if declared in ("added", "changed", "internal") and files.ships and wording("deprecated").search(text):
            return "deprecated"
        return scoped if scoped in ("docs", "internal") and not files.ships else declared
    if noted and noted not in ("changed", "internal"):
        return noted
    if updates and (bot or files.roles & {Role.BUILD, Role.LOCK, Role.CI}) and not noted:
        return "dependencies"
    if only_reading:
        return "docs"
    if files.roles and files.roles <= _WORKSHOP:
        return "internal"
    return _by_wording(subject, files) if files.ships or not files.roles else None


def _by_wording(subject: Subject, files: Footprint) -> str | None:
    text = subject.text
    if wording("deprecated").search(text):
        return "deprecated"
    if wording("tidying").search(text):
        return "internal"
    if wording("proofreading").search(text) or not subject.informative:
        return None
    if wording("removed").search(text):
        # Under a component, as in "url: remove variable", most removals are housekeeping.
        return "removed" if not subject.component or wording("removed_for_users").search(text) else None
    if wording("added").search(text):
        return None if re.search(r"\b(?:tests?|lint\w*|types|typing|hints?|annotations?)\b", text) else "added"
    return next((name for name in ("performance", "fixed") if wording(name).search(text)), None)


def inferred_section(
    subject: Subject, files: Footprint, noted: str | None, sizes: Mapping[str, int], *, announced: bool
) -> str:
    """`announced` says that the author put the change in the changelog, so that it is not hidden."""
    chances = likelihoods(features(subject.text, files, sizes))
    hidden = max(("docs", "internal"), key=chances.__getitem__)
    shown = max(("added", "fixed"), key=chances.__getitem__)
    if noted == "internal" or (announced and not files.ships and Role.DOCS in files.roles and hidden == "docs"):
        return hidden
    if files.ships and not subject.informative:
        return "fixed" if wording("fixed").search(subject.text) else "changed"
    if not announced and chances["docs"] + chances["internal"] >= (_SURE_HIDDEN if files.ships else 0.3):
        return hidden
    needed = _SURE_NEUTRAL if noted or wording("neutral").search(subject.text) else _SURE_SHOWN
    return shown if chances[shown] >= needed and not (noted and shown == "fixed") else "changed"
