"""Small edits that read as a sentence: a new guard, an error that is now caught, a condition that gains a part."""

import re
from collections.abc import Sequence

from repotell.engine.changes.hunks import Hunk
from repotell.engine.documents.commit_message.statement import named

_LONGEST_QUOTE = 60
_CONDITION = re.compile(r"(?:\} *)?(?:else |el)?if\b *(.+?) *[:{]")
_GUARD = re.compile(
    r"if\b *(?P<condition>[^;\n]+?) *[:{]?\s+"
    r"(?:(?:raise|throw new) (?P<error>[A-Z]\w+)\b|(?P<exit>return|continue)\b)(?P<rest>[^\n]*)(?:\n\})?"
)
_RETURNS_ERROR = re.compile(r"\b(?:Errorf|errors\.New|Err)\(|\berr$")
_HANDLER = re.compile(r"except ([A-Z][\w.]*)(?: as \w+)?:|(?:\} *)?catch \(([A-Z][\w.]*) \w+\) *\{")
_JOINED = re.compile(r" (?:and|or|&&|\|\|) ")


def flow_patterns(hunks: Sequence[Hunk]) -> tuple[str, ...]:
    """The fullest first, with `{}` for the function. Empty unless one of them tells the whole edit."""
    removed = _code([line for hunk in hunks for line in hunk.removed])
    added = _code([line for hunk in hunks for line in hunk.added])
    if len(hunks) == 1 and not removed:
        return _guard(added)
    if len(hunks) == len(removed) == len(added) == 1:
        return _condition(removed[0], added[0])
    return _handler(removed, added)


def _code(lines: Sequence[str]) -> list[str]:
    return [text for text in map(str.strip, lines) if text and not text.startswith(("# ", "//"))]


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


def _condition(old_line: str, new_line: str) -> tuple[str, ...]:
    old, new = _CONDITION.fullmatch(old_line), _CONDITION.fullmatch(new_line)
    if not old or not new or old[1] == new[1]:
        return ()
    before, after = (_JOINED.split(_unwrapped(match[1])) for match in (old, new))
    gained, lost = [part for part in after if part not in before], [part for part in before if part not in after]
    general = "Change a condition in {}"
    if len(gained) == 1 and not lost and (part := _quoted(gained[0])):
        return f"Also check {part} in {{}}", general
    if len(lost) == 1 and not gained and (part := _quoted(lost[0])):
        return f"Stop checking {part} in {{}}", general
    return (general,)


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
    is_plain = len(condition) <= _LONGEST_QUOTE and _is_balanced(condition) and not re.search(r"[`{}]|  ", condition)
    return named(condition) if is_plain else ""
