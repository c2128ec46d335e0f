"""What the files and lines of a change show of it, whatever its message says."""

import re
from collections.abc import Mapping, Set

from repotell.engine.code.sameness import Difference
from repotell.engine.documents.notes.entries import Draft
from repotell.engine.documents.notes.facts import BACKGROUND
from repotell.engine.history.bots import is_bot
from repotell.engine.history.vocabulary import says
from repotell.engine.text.paths import Role, classify

_CLEARING = re.compile(r"(?:Remov|Delet|Drop)\w* (?:the )?`?\w+`? module\b")
_TOOL_SETTINGS = re.compile(r"\.(?!npmignore|gitattributes|gitmodules|goreleaser|env)")
"""Hidden files at the root, but for those that decide what is packaged or show how to set it up."""
_NO_NEWS = frozenset({Role.TEST, Role.CI, Role.BENCHMARK, Role.LOCK, Role.DOCS, Role.EXAMPLE})
_MOST_GROWTH_OF_A_REWRITE = 60
_MOST_GROWTH_OF_OLD_TESTS = 150
_BODY_READ = 1000


def only_changes(draft: Draft) -> bool:
    """Nothing in it could be a fix or an addition."""
    text = draft.subject.text
    if draft.files.roles <= _NO_NEWS or says("renaming", text):
        return True
    return Role.TEST not in draft.files.roles and says("neutral", text)


def unnoticed(draft: Draft) -> str | None:
    """The section of a change that users cannot notice in the program, whatever its message says."""
    files, patch, text = draft.files, draft.patch, draft.subject.text
    if draft.entry.section in BACKGROUND:
        return None
    if files.roles and files.roles <= _NO_NEWS - {Role.LOCK} and not says("platform_added", text):
        return "internal" if files.roles.isdisjoint({Role.DOCS, Role.EXAMPLE}) else "docs"
    if files.changes and not files.ships and all(_TOOL_SETTINGS.match(change.path) for change in files.changes):
        return "internal"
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


def is_rewrite(draft: Draft, sizes: Mapping[str, int]) -> bool:
    """Its author says so. Or it speaks of the code, and no report, test, page or growth shows a new behaviour."""
    text = draft.subject.text
    if draft.reported or says("mending", text):
        return False
    if says("unchanged", _message(draft)) or (_is_quiet(draft) and says("rewriting", text)):
        return True
    # Tests follow code that moves, but a new behaviour makes them longer.
    if Role.DOCS in draft.files.roles or not draft.files.ships_only_source or says("mending", _message(draft)):
        return False
    return says("renaming", text) and sum(draft.files.growth(Role.TEST, sizes)) <= _MOST_GROWTH_OF_OLD_TESTS


def _is_quiet(draft: Draft) -> bool:
    """It edits source alone, and no report, test, page, growth or word shows a new behaviour."""
    files, patch = draft.files, draft.patch
    if draft.reported or not patch or not files.ships_only_source or files.roles & {Role.TEST, Role.DOCS}:
        return False
    if says("visible", draft.subject.text) or says("mending", _message(draft)):
        return False
    return patch.growth <= _MOST_GROWTH_OF_A_REWRITE


def _message(draft: Draft) -> str:
    return f"{draft.subject.text} {draft.work.body[:_BODY_READ]}"


def may_bring_more(draft: Draft) -> bool:
    """It has a new definition or file, or its lines were not read."""
    is_new = any(change.status == "A" for change in draft.files.shipped)
    return is_new or not draft.patch or bool(draft.patch.defined)


def only_moves_a_bound(draft: Draft) -> bool:
    """It names a version, and edits nothing but a manifest: no code or test supports anything new."""
    text, files = draft.subject.text, draft.files
    if files.ships or files.roles - {Role.LOCK} != {Role.BUILD} or says("platform_added", text):
        return False
    return re.search(r"\d\.\d", text) is not None


def only_adds_api(draft: Draft, offered: Set[str]) -> bool:
    """Of a change whose kind nobody stated."""
    if draft.entry.section or draft.reported or not draft.patch or draft.patch.undefined:
        return False
    return bool(draft.patch.defined & offered) and not says("replacing", draft.subject.text)


def takes_away(draft: Draft) -> bool:
    """Unlike "Remove the race in start-up", which only edits what stays."""
    text, patch = draft.subject.text, draft.patch
    if draft.subject.declared or says("removed_for_users", text) or says("platform_dropped", text) or not patch:
        return True
    return bool(patch.undefined) or any(change.status != "M" for change in draft.files.shipped)


def may_be_noticed(draft: Draft, section: str) -> bool:
    if draft.patch and draft.files.ships_only_source and draft.patch.difference is Difference.COMMENTS:
        return False
    if section == "docs" or says("tools", draft.subject.text) or is_bot(draft.work.commits[0].author):
        return False
    return draft.files.ships or (section == "dependencies" and Role.BUILD in draft.files.roles)


def removes_api(draft: Draft, names: Set[str], paths: Set[str]) -> bool:
    touched = [change for change in draft.files.changes if change.path in paths or change.old_path in paths]
    if any(change.new_blob is None or change.old_path for change in touched):
        return True
    return bool(touched and draft.patch and draft.patch.undefined & names)


def is_about_a_helper(draft: Draft, section: str, public: Set[str]) -> bool:
    """As in "Remove canConvert" or "Add toPath", of a function that no caller can reach."""
    if draft.note or draft.subject.declared or not draft.patch:
        return False
    if section == "removed":
        names = draft.patch.undefined
    elif section == "added" and _is_quiet(draft):
        names = draft.patch.defined
    else:
        return False
    named = re.match(r"\w+ (?:the )?`?(?:\w+[.:]+)*(\w*[a-z\d][A-Z_]\w*)", draft.subject.text)
    return bool(named and named[1] in names and not names & public)


def clears_away(draft: Draft, section: str, lost_api: Set[str]) -> bool:
    """It deletes a module, and no public name, test or page goes with it."""
    text, files = draft.subject.text, draft.files
    if draft.note or draft.subject.declared or draft.reported or section not in ("removed", "changed"):
        return False
    if not _CLEARING.match(text) or says("removed_for_users", text) or says("visible", text):
        return False
    only_code = files.roles <= {Role.SOURCE, Role.BUILD, Role.CI} and draft.patch is not None
    return only_code and lost_api.isdisjoint(change.path for change in files.changes)
