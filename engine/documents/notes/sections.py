"""Which section a change belongs in. When unsure, `changed`: a reader must not miss what affects them."""

import re

from repotell.engine.documents.notes.facts import BACKGROUND
from repotell.engine.documents.notes.footprint import Footprint
from repotell.engine.history.declarations import breaking_notes
from repotell.engine.history.subjects import Subject
from repotell.engine.history.vocabulary import prefixes, says
from repotell.engine.text.paths import Role, suffix

_ADVISORY = re.compile(
    r"(?:^(?:[\w -]{0,20}: ?)?|\b(?:this is|fix(?:e[sd])?(?: for)?|address(?:es)?|resolves|mitigates|assigned|"
    r"(?:reported|tracked) as) )(?:CVE-\d{4}-\d{4,}|GHSA-\w{4}-)",
    re.I | re.M,
)
_WORKSHOP = frozenset({Role.TEST, Role.CI, Role.BENCHMARK, Role.LOCK})
_READING = frozenset({Role.DOCS, Role.EXAMPLE})
_SITE_CODE = frozenset({".js", ".jsx", ".ts", ".tsx", ".vue", ".css", ".scss", ".json", ".yml", ".yaml", ".toml"})
_SHOWCASES = ("demo", "example", "playground")


def stated_section(subject: Subject, body: str, files: Footprint, *, bot: bool) -> str | None:
    """The section that prefixes, plain wording or paths settle. None if they leave it open."""
    text, declared = subject.text, subject.declared
    only_reading = bool(files.roles) and files.roles <= _READING
    only_workshop = bool(files.roles) and files.roles <= _WORKSHOP - {Role.LOCK}
    if declared == "breaking" or breaking_notes(body):
        return "breaking"
    scoped = prefixes().get(subject.component.lower())
    if declared == "security" or (scoped == "security" and declared != "docs"):
        if only_workshop and not (says("security", text) or _cites_advisory(body)):
            return "internal"  # it hardens the project's own pipeline, and its users need do nothing
        return "security" if files.ships or not only_reading else "docs"
    if not only_reading and declared != "docs" and not only_workshop:
        if not bot and files.ships and _cites_advisory(body):
            return "security"
        section = _grave(text)
        if section and not (section in ("added", "removed") and says("for_the_workshop", text)):
            return section
    if _is_for_a_demo(subject, files):
        return "docs"
    if Role.BUILD in files.roles and not files.ships and says("routine_update", text):
        return "dependencies"
    updates = says("dependencies", text)
    if declared:
        if scoped == "dependencies" or (declared == "internal" and updates and files.roles & {Role.BUILD, Role.LOCK}):
            return "dependencies"
        if declared in ("added", "changed", "fixed", "internal") and files.ships and says("deprecated", text):
            return "deprecated"
        if declared == "added" and says("replacing", text):
            for_users = says("removed_for_users", text) or re.search(r"\d\.\d", text)
            return "removed" if for_users and says("removed", text) else "changed"
        if scoped in ("docs", "internal") and not files.ships:
            return scoped
        return declared
    if updates and (bot or (files.roles & {Role.BUILD, Role.LOCK, Role.CI} and Role.SOURCE not in files.roles)):
        return "dependencies"
    routine = says("routine_update", text) or (updates and text.startswith("Bump "))
    if routine and files.roles & {Role.BUILD, Role.LOCK, Role.VENDORED}:
        return "dependencies"
    if only_reading and not any(suffix(change.path) in _SITE_CODE for change in files.changes):
        return "docs"
    if files.roles and files.roles <= _WORKSHOP:
        return "internal"
    return _by_wording(subject) if files.ships or not files.roles else None


def noted_section(
    worded: Subject, heading: str | None, files: Footprint, title: Subject, stated: str | None
) -> str | None:
    """For a change that the changelog lists. Its heading and words outrank what the message `stated`."""
    declared, copied = title.declared, worded.text == title.text  # a generated changelog lists every title
    said = (heading, worded.declared, stated, None if heading in BACKGROUND else _grave(worded.text))
    if grave := next((section for section in ("breaking", "security") if section in said), None):
        return grave
    # Under a broad heading such as "Features", an item's own verb may say just the opposite.
    if heading == "added" and (verb := _by_wording(worded)) in ("removed", "internal"):
        return "removed" if verb == "removed" else "changed"
    if (
        heading in ("deprecated", "internal")
        and says("removed", worded.text)
        and says("removed_for_users", worded.text)
    ):
        return "removed"
    if heading in ("deprecated", "removed") and says("platform_added", worded.text):
        return "added"
    if section := heading or worded.declared or _grave(worded.text):
        return section
    if stated == "docs" or (declared and declared not in BACKGROUND):
        return stated
    if says("dependencies", worded.text) and stated == "dependencies":
        return stated
    if says("only_documentation", worded.text):
        return "docs"
    by_wording = "removed" if says("was_removed", worded.text) else _by_wording(worded)
    if by_wording not in (None, "internal"):
        return by_wording
    if stated in BACKGROUND:
        return "internal" if copied and files.roles and files.roles <= _WORKSHOP else None
    return stated


def _grave(text: str) -> str | None:
    names = {"security": "security", "breaking": "breaking", "platform_dropped": "removed", "platform_added": "added"}
    return next((section for name, section in names.items() if says(name, text)), None)


def _is_for_a_demo(subject: Subject, files: Footprint) -> bool:
    """Its author says so, and the paths agree, wherever the project keeps it."""
    if (word := subject.component.lower().removesuffix("s")) not in _SHOWCASES:
        return False
    named = [word in change.path.lower() for change in files.shipped]
    return any(named) and (all(named) or not subject.declared)


def _cites_advisory(body: str) -> bool:
    return ("CVE-" in body or "GHSA-" in body) and _ADVISORY.search(body) is not None


def _by_wording(subject: Subject) -> str | None:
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
        return (
            None if re.search(r"\b(?:tests?|lint\w*|types|typing|hints?|annotations?|examples?)\b", text) else "added"
        )
    return next((name for name in ("performance", "fixed") if says(name, text)), None)
