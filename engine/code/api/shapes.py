"""Whether code that used a type or a field, rather than called a function, is still right."""

import re
from collections.abc import Sequence

from repotell.engine.code.api.signatures import differs, plain_type
from repotell.engine.code.languages import Family
from repotell.engine.code.outline import TYPES, Definition

_CONCRETE = frozenset({"class", "struct", "enum"})


def reshaping(family: Family, old: Sequence[Definition], new: Sequence[Definition]) -> tuple[Definition, str] | None:
    """The first old definition that no new one can stand in for, with the reason."""
    for before in old:
        reasons = [_reason(family, before, after) for after in new]
        if reasons and all(reasons):
            return before, reasons[0]
    return None


def _reason(family: Family, old: Definition, new: Definition) -> str:
    if old.kind == new.kind == "field" and old.returns and new.returns:
        # A field is read and written, so a change that is safe in either direction is not reported.
        if all(differs(family, old.returns, new.returns, old, new, returned=read) for read in (True, False)):
            return f"is now `{new.returns}`, not `{old.returns}`"
    elif old.kind in TYPES and new.kind in TYPES and not (family.unchecked_types or family.macros):
        return _type_reason(family, old, new)
    return ""


def _type_reason(family: Family, old: Definition, new: Definition) -> str:
    if family.typed and old.kind == "interface" and new.kind in _CONCRETE:
        return "is no longer an interface"
    if family.typed and old.kind in _CONCRETE and new.kind == "interface":
        return "is now an interface"
    before, after = _type_parameters(old), _type_parameters(new)
    if before is not None and after is not None and (before or not family.raw_types):
        if len(after) < len(before):
            return "takes fewer type arguments"
        if _required(after) > _required(before):
            return "needs more type arguments"
    was, now = (found.signature.partition(f" {found.name} ")[2] for found in (old, new))
    is_function = was.startswith("func(") and now.startswith("func(") and was.count("(") == was.count(")")
    if (
        is_function
        and now.count("(") == now.count(")")
        and plain_type(family, was, old) != plain_type(family, now, new)
    ):
        return f"is now `{now}`, not `{was}`"
    return ""


def _type_parameters(definition: Definition) -> list[str] | None:
    """None if the signature was cut before their end."""
    opening = re.search(rf"\b{re.escape(definition.name)}\b([<\[]?)", definition.signature)
    if not opening or not opening[1]:
        return [] if opening else None
    found, depth = [""], 1
    for character in re.sub("[-=]>", "", definition.signature[opening.end() :]):
        depth += (character in "<[({") - (character in ">])}")
        if not depth:
            return [parameter for parameter in found if parameter.strip()]
        if character == "," and depth == 1:
            found.append("")
        elif depth == 1:
            found[-1] += character
    return None


def _required(parameters: list[str]) -> int:
    """A lifetime can be left out, and so can what has a default."""
    return sum("=" not in parameter and not parameter.strip().startswith("'") for parameter in parameters)
