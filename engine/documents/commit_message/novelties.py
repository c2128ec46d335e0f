"""What edited code does that it did not do before: what it raises, tidies up, checks, passes or takes from elsewhere.

Each tells a part of an edit, so it is for those that no pattern tells whole. Patterns have `{}` for the place.
"""

import re
from collections import Counter
from collections.abc import Container, Sequence

from repotell.engine.changes.change_set import ChangeSet, FileChange, Status
from repotell.engine.changes.hunks import lines_of
from repotell.engine.code.outline import Outline
from repotell.engine.documents.commit_message.edits import code_lines
from repotell.engine.documents.commit_message.flow import conditions
from repotell.engine.documents.commit_message.statement import named, names
from repotell.engine.documents.commit_message.swaps import STRING

_RAISED = re.compile(r"\b(raise|throw new) ([A-Z]\w+)")
_FINALLY = re.compile(r"\bfinally ?[:{]\n(?:await )?([\w.]+)\(")
_MEMBER = re.compile(r"(?<=\.)[A-Za-z_]\w{2,}\b(?!\()")
_KEYWORD_OR_BRACKET = re.compile(r"(?<=[(,])\s*(?P<keyword>[a-z_]\w*)=(?![=>])|(?P<called>\w*)\(|\)")
_FEWEST_ADOPTING = 3
_MOST_NAMES = 2


def of_failure(old: str, new: str) -> tuple[str, ...]:
    """One more error that it raises, or a call that it now makes whatever happens."""
    before, after = _code(old), _code(new)
    errors = [f"{verb} {named(error)} in {{}}" for error, verb in raised(after).items() if error not in before]
    if len(errors) == 1:
        return (errors[0],)
    tidied = _FINALLY.findall(after)
    if len(tidied) == 1 and "finally" not in before:
        return f"Call {named(tidied[0])} in a `finally` block in {{}}", f"Call {named(tidied[0])} in `finally` in {{}}"
    return ()


def raised(code: str) -> dict[str, str]:
    """Each error, with its language's verb."""
    return {error: verb.split()[0].capitalize() for verb, error in _RAISED.findall(code)}


def of_small_edit(old: str, new: str) -> tuple[str, ...]:
    """The fields that its conditions begin to read, or the one argument that it begins to pass by name."""
    before, after = _code(old), _code(new)
    known = set(re.findall(r"\w+", before))
    checked = {name: None for part in conditions(after)[0] for name in _MEMBER.findall(part) if name not in known}
    if 0 < len(checked) <= _MOST_NAMES:
        return (f"Check {names(checked)} in {{}}",)
    passed = {pair for pair in _passed(after) - _passed(before) if pair[1] in known}
    if len(passed) == 1:
        keyword, called = min(passed)
        return (f"Pass {named(keyword)} to {named(called)} in {{}}",)
    return ()


def _code(text: str) -> str:
    return STRING.sub('""', "\n".join(code_lines(lines_of(text))))


def _passed(code: str) -> set[tuple[str, str]]:
    """Each keyword argument, with the function that gets it. A signature's defaults are none."""
    found, calls = set[tuple[str, str]](), list[str]()
    for mark in _KEYWORD_OR_BRACKET.finditer(code):
        if mark["keyword"]:
            found.update((mark["keyword"], called) for called in calls[-1:] if called)
        elif mark[0] == ")":
            del calls[-1:]
        else:
            calls.append("" if code.endswith(("def ", "function "), 0, mark.start()) else mark["called"])
    return found


def imported(outline: Outline) -> set[str]:
    return {name for one in outline.imports for _, name in one.names if name.isidentifier()}


def of_imports(called: Sequence[str], fresh: Container[str]) -> tuple[str, ...]:
    """`called` is what a function begins to call, and `fresh` what its file begins to import."""
    taken = [name for name in called if name in fresh]
    return (f"Use {names(taken)} in {{}}",) if len(taken) == 1 else ()


def adopted(change: ChangeSet, files: Sequence[FileChange]) -> tuple[str, list[str]] | None:
    """A name that most of the files begin to import, and those files, if most of the edits are to use it."""
    edited = [file for file in files if file.status is Status.MODIFIED]
    if len(edited) < _FEWEST_ADOPTING:
        return None
    fresh = {f.path: imported(change.new.outline(f.path)) - imported(change.old.outline(f.path)) for f in edited}
    edits = [" ".join(hunk.added) for file in files for hunk in change.hunks(file) if code_lines(hunk.added)]
    for name, count in Counter(name for own in fresh.values() for name in sorted(own)).most_common(1):
        using = sum(name in re.findall(r"\w+", edit) for edit in edits)
        if 3 * count >= 2 * len(files) and 2 * using > len(edits):
            return name, [path for path, own in fresh.items() if name in own]
    return None
