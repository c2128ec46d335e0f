"""Which section a change belongs in. When unsure, `changed`: a reader must not miss what affects them."""

import re
from collections.abc import Mapping

from repotell.engine.documents.notes.footprint import Footprint
from repotell.engine.documents.notes.scorer import features, likelihoods
from repotell.engine.history.declarations import breaking_notes
from repotell.engine.history.subjects import Subject
from repotell.engine.history.vocabulary import prefixes, says
from repotell.engine.text.paths import Role, classify, suffix

_ADVISORY = re.compile(
    r"(?:^(?:[\w -]{0,20}: ?)?|\b(?:this is|fix(?:e[sd])?(?: for)?|address(?:es)?|resolves|mitigates|assigned|"
    r"(?:reported|tracked) as) )(?:CVE-\d{4}-\d{4,}|GHSA-\w{4}-)",
    re.I | re.M,
)
_WORKSHOP = frozenset({Role.TEST, Role.CI, Role.BENCHMARK, Role.LOCK})
_READING = frozenset({Role.DOCS, Role.EXAMPLE})
_SITE_CODE = frozenset({".js", ".jsx", ".ts", ".tsx", ".vue", ".css", ".scss", ".json", ".yml", ".yaml", ".toml"})
# How sure the scorer must be.
_SURE_HIDDEN, _SURE_DOCS, _SURE_DESPITE_WORDING = 0.5, 0.68, 0.9
_SURE_ADDED, _SURE_FIXED, _SURE_NEUTRAL, _SURE_LOGGED = 0.5, 0.36, 0.45, 0.6


def stated_section(subject: Subject, body: str, files: Footprint, noted: str | None, *, bot: bool) -> str | None:
    """The section that prefixes, the changelog (`noted`), plain wording or paths settle. None if they leave it open."""
    text, declared = subject.text, subject.declared
    only_reading = bool(files.roles) and files.roles <= _READING
    if "breaking" in (declared, noted) or breaking_notes(body):
        return "breaking"
    scoped = prefixes().get(subject.component.lower())
    if "security" in (declared, noted) or (scoped == "security" and declared != "docs"):
        return "security" if files.ships or not only_reading else "docs"
    if not only_reading and declared != "docs" and not (files.roles and files.roles <= _WORKSHOP - {Role.LOCK}):
        if says("security", text) or (not bot and files.ships and _cites_advisory(body)):
            return "security"
        for name, section in (("breaking", "breaking"), ("platform_dropped", "removed"), ("platform_added", "added")):
            if says(name, text):
                return section
    updates = says("dependencies", text)
    if declared:
        if scoped == "dependencies" or (declared == "internal" and updates and files.roles & {Role.BUILD, Role.LOCK}):
            return "dependencies"
        if declared in ("added", "changed", "internal") and files.ships and says("deprecated", text):
            return "deprecated"
        return scoped if scoped in ("docs", "internal") and not files.ships else declared
    if noted and noted not in ("changed", "internal"):
        return noted
    if (
        updates
        and (bot or (files.roles & {Role.BUILD, Role.LOCK, Role.CI} and Role.SOURCE not in files.roles))
        and not noted
    ):
        return "dependencies"
    if only_reading and not any(suffix(change.path) in _SITE_CODE for change in files.changes):
        return "docs"
    if files.roles and files.roles <= _WORKSHOP:
        return "internal"
    return _by_wording(subject, files) if files.ships or not files.roles else None


def _cites_advisory(body: str) -> bool:
    return ("CVE-" in body or "GHSA-" in body) and _ADVISORY.search(body) is not None


def _by_wording(subject: Subject, files: Footprint) -> str | None:
    text = subject.text
    if says("deprecated", text):
        return "deprecated"
    if says("tidying", text):
        return "changed" if says("running", text) else "internal"
    if says("proofreading", text) or not subject.informative:
        return None
    if says("removed", text):
        # Under a component, as in "url: remove variable", most removals are housekeeping.
        return "removed" if not subject.component or says("removed_for_users", text) else None
    if says("added", text):
        return None if re.search(r"\b(?:tests?|lint\w*|types|typing|hints?|annotations?)\b", text) else "added"
    return next((name for name in ("performance", "fixed") if says(name, text)), None)


def inferred_section(
    subject: Subject, files: Footprint, noted: str | None, sizes: Mapping[str, int], *, reported: bool, logged: bool
) -> str:
    """A change that answers a report, or that its author `logged` in the changelog, is one for users."""
    chances = likelihoods(features(subject.text, files, sizes))
    background = max(("docs", "internal"), key=chances.__getitem__)
    if noted == "internal" or (not files.ships and files.roles <= _READING | _WORKSHOP):
        return background
    if files.ships and not subject.informative:
        return "fixed" if says("fixed", subject.text) else "changed"
    if not files.ships:
        hidden = not (reported or logged) or chances["docs"] >= _SURE_DOCS
        needed = _SURE_HIDDEN
    else:  # the scorer alone never hides shipped code: the words must point that way too
        hidden = says("proofreading", subject.text) or (not reported and says("housekeeping", subject.text))
        needed = _SURE_DESPITE_WORDING if logged or says("visible", subject.text) else _SURE_HIDDEN
    if hidden and chances["docs"] + chances["internal"] >= needed:
        return background
    # A weak sign of a feature is more often a plain change, and a false feature misleads the reader most.
    if chances["added"] >= _SURE_ADDED:
        return "added"
    needed = _SURE_NEUTRAL if says("neutral", subject.text) else _SURE_FIXED
    if logged:
        needed = _SURE_LOGGED
    new_modules = sum(change.status == "A" and classify(change.path) is Role.SOURCE for change in files.changes)
    return "fixed" if chances["fixed"] >= needed and not noted and new_modules < 2 else "changed"
