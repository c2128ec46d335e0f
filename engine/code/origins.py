"""Whether the value before a dot was made by a library from outside the repository."""

import re
from collections.abc import Callable, Sequence

_MAKER = r"(?:new |await |&)?(?P<maker>\w+)(?:(?:\.|::)\w+)*[({]"


def is_made_outside(lines: Sequence[str], receiver: str, name: str, is_outside: Callable[[str], bool]) -> bool:
    """`lines` run from the start of a function to the call. `is_outside` tells it of an imported name."""
    if receiver == "?":  # as in `template.New("top").Execute()`
        made = re.search(rf"(?<![\w.]){_MAKER}[^()]*\)\.{re.escape(name)}\b", lines[-1]) if lines else None
        return made is not None and is_outside(made["maker"])
    variable = re.escape(receiver)
    assignment = re.compile(rf"(?<![\w.]){variable}(?:, *\w+)* *:?=(?!=) *(?:{_MAKER})?")
    entered = re.compile(rf"\bwith {_MAKER}.*\) as {variable}\b")
    for line in reversed(lines):
        if made := entered.search(line) or assignment.search(line):
            # `copy.copy(self)` and `Arc::new(Parser::new())` hand back what they were given.
            is_wrapper = re.match(r" *(?:self\b|this\b|[A-Z][a-z]\w*(?:::|[({,]))", line[made.end() :])
            return bool(made["maker"]) and not is_wrapper and is_outside(made["maker"])
    return False
