"""Small edits that read as a sentence: a new guard, an error that is now caught, a condition that gains a part."""

import re
from collections.abc import Sequence

from repotell.engine.changes.hunks import Hunk, lines_of
from repotell.engine.documents.commit_message.edits import code_lines
from repotell.engine.documents.commit_message.statement import named

ANY_CONDITION = "Change a condition in {}"
_LONGEST_QUOTE = 60
_IF = re.compile(r"(?m)^(?:\} *)?(?:else |el|els)?if\b *")
_GUARD = re.compile(
    r"if\b *(?P<condition>[^;\n]+?) *[:{]?\s+"
    r"(?:(?:raise|throw new) (?P<error>[A-Z]\w+)\b|(?P<exit>return|continue)\b)(?P<rest>[^\n]*)(?:\n\})?"
)
_RETURNS_ERROR = re.compile(r"\b(?:Errorf|errors\.New|Err)\(|\berr$")
_HANDLER = re.compile(r"except ([A-Z][\w.]*)(?: as \w+)?:|(?:\} *)?catch \(([A-Z][\w.]*) \w+\) *\{")
_EVERYDAY_CHECK = re.compile(r"(?:!|not )?\w{1,6}|.*\berr [!=]= nil")
_GO_SETUP = re.compile(r"^[\w, ]+ := [^;(]+; ")
_JOINED = re.compile(r" (?:and|or|&&|\|\|) ")


def flow_patterns(old: str, new: str, hunks: Sequence[Hunk]) -> tuple[str, ...]:
    """The fullest first, with `{}` for the function. Empty unless one of them tells the whole edit."""
    removed = code_lines([line for hunk in hunks for line in hunk.removed])
    added = code_lines([line for hunk in hunks for line in hunk.added])
    if not removed and (guard := _guard(added)):
        return guard
    (before, old_rest), (after, new_rest) = conditions(old), conditions(new)
    return _of_conditions(before, after) if old_rest == new_rest else _handler(removed, added)


def new_check(old: str, new: str) -> tuple[str, ...]:
    """For an edit that does more, if it tests one thing that was not tested before."""
    before, after = conditions(old)[0], conditions(new)[0]
    gained = {part for part in after if part not in " ".join(old.split()) and not _EVERYDAY_CHECK.fullmatch(part)}
    is_all = len(gained) == 1 and set(before) <= set(after)
    return (f"Check {part} in {{}}",) if is_all and (part := _quoted(min(gained))) else ()


def conditions(text: str) -> tuple[list[str], str]:
    """The parts of each condition, and the code without them."""
    code = "\n".join(code_lines(lines_of(text)))
    parts, rest, at = list[str](), "", 0
    for opening in _IF.finditer(code):
        if opening.start() >= at:
            rest, at = rest + code[at : opening.end()], _condition_end(code, opening.end())
            condition = _GO_SETUP.sub("", " ".join(code[opening.end() : at].split()))
            parts += _JOINED.split(_unwrapped(condition.rstrip(":{ ")).strip())
    return parts, "".join((rest + code[at:]).split())


def _condition_end(code: str, start: int) -> int:
    """The end of the first line at which its brackets are closed and no operator joins more."""
    depth = 0
    for mark in re.finditer(r"[()]|(?<!&&)(?<!\|\|)$(?!\n(?:&&|\|\|))", code[start:], re.MULTILINE):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if not mark[0] and depth <= 0:
            return start + mark.end()
    return len(code)


def _guard(added: Sequence[str]) -> tuple[str, ...]:
    guard = _GUARD.fullmatch("\n".join(added))
    if not guard or not (condition := _quoted(guard["condition"])):
        return ()
    if guard["error"]:
        action = f"{'Raise' if 'raise ' in guard[0] else 'Throw'} {named(guard['error'])} in {{}}"
    elif guard["exit"] == "continue":
        action = "Skip an item in {}"
    elif _RETURNS_ERROR.search(guard["rest"]):
        action = "Return an error from {}"
    else:
        action = "Return early from {}"
    return f"{action} if {condition}", action


def _of_conditions(before: Sequence[str], after: Sequence[str]) -> tuple[str, ...]:
    gained = list(dict.fromkeys(part for part in after if part not in before))
    lost = list(dict.fromkeys(part for part in before if part not in after))
    general = ANY_CONDITION
    new, old = (_quoted(parts[0]) if len(parts) == 1 else "" for parts in (gained, lost))
    if new and old:
        return f"Check {new} instead of {old} in {{}}", general
    if new and not lost:
        return f"Also check {new} in {{}}", general
    if old and not gained:
        return f"Stop checking {old} in {{}}", general
    return (general,) if gained or lost else ()


def _handler(removed: Sequence[str], added: Sequence[str]) -> tuple[str, ...]:
    """The old lines must all stay, if deeper."""
    caught = [match[1] or match[2] for line in added if line not in removed and (match := _HANDLER.fullmatch(line))]
    return (f"Catch {named(caught[0])} in {{}}",) if len(caught) == 1 and set(removed) <= set(added) else ()


def _unwrapped(condition: str) -> str:
    inner = condition[1:-1]
    return inner if condition.startswith("(") and condition.endswith(")") and _is_balanced(inner) else condition


def _is_balanced(text: str) -> bool:
    depth = 0
    for character in text:
        depth += (character == "(") - (character == ")")
        if depth < 0:
            return False
    return depth == 0


def _quoted(condition: str) -> str:
    """Empty if it would not read as it does in the code."""
    condition = _unwrapped(condition)
    is_plain = (
        len(condition) <= _LONGEST_QUOTE
        and _is_balanced(condition)
        and not re.search(r"[`{};]|  |\b(?:return|throw)\b", condition)
    )
    return named(condition) if is_plain else ""
