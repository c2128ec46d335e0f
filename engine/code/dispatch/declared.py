"""What a value can be, and what a declared type says of that."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from repotell.engine.code.dispatch.hierarchy import Hierarchy
from repotell.engine.code.dispatch.syntax import syntax
from repotell.engine.code.graph import Symbol
from repotell.engine.code.imports.base import Target
from repotell.engine.code.outline import TYPES, VALUES

_WORD = re.compile(r"[A-Za-z_]\w*(?:(?:\.|::)\w+)*")
_MARKS = re.compile(r"\b(?:const|struct|mut|impl|dyn|final|readonly|Optional|None|null|undefined)\b|'\w+ |\w*\\")
_ANYTHING = frozenset({"Any", "t.Any", "typing.Any", "any", "unknown", "object", "Object", "mixed", "var", "auto"})
_MAX_ALIASES = 3


@dataclass(frozen=True, slots=True)
class Value:
    """A module, function or type of the project, or with no target something from outside it."""

    target: Target | None
    instance: bool = False
    exact: bool = False
    """Whether it is known to be of this very type, and of none below it."""
    wrapped: bool = False
    """Whether it may be inside a collection or a wrapper."""


FOREIGN = Value(None)


def declared_values(types: Hierarchy, text: str, where: Symbol, aliases: int = 0) -> Iterator[Value]:
    """`list[Route]` and `Option<Box<dyn Route>>` both give a route, marked as wrapped."""
    if aliases > _MAX_ALIASES or re.search(syntax().patterns.callable_type, text):
        return
    text = _MARKS.sub("", text)
    is_class = bool(re.search(r"\b(?:[tT]ype\[|typeof )", text))
    for match in _WORD.finditer(text):
        wrapped = bool(re.search(r"[<\[]", text[: match.start()])) or text.startswith("[]", match.end())
        for value in _meaning(types, match[0].replace("::", "."), where, aliases):
            yield replace(value, instance=not is_class, wrapped=wrapped or value.wrapped) if value.target else value


def _meaning(types: Hierarchy, word: str, where: Symbol, aliases: int) -> Iterator[Value]:
    if word in ("Self", "self", "this", "static", "t.Self", "typing.Self"):
        yield Value(types.owner(where))
        return
    first, *rest = word.split(".")
    target = types.calls.plain(where.path, first, where.definition)
    if (inner := types.symbol(target)) and inner.definition.kind in VALUES:  # as a variant is named after its type
        target = types.resolvers.of(where.path).lookup(where.path, first) or target
    for part in rest:
        target = types.member(target, part)
    found = types.symbol(target)
    if found and found.definition.kind == "method":  # a constructor that bears its type's name
        found = types.symbol(target := types.owner(found))
    if found and (found.definition.kind in TYPES or found.definition.kind in VALUES):
        if found.definition.kind in TYPES:
            yield Value(target)
        if found.definition.kind == "type" or found.definition.kind in VALUES:
            meant = found.definition.signature.partition(
                "=" if "=" in found.definition.signature else f"{found.definition.name} "
            )[2]
            yield from declared_values(types, meant.rpartition("bound=")[2], found, aliases + 1)
    elif bound := re.search(rf"\b{re.escape(word)}(?::| extends) ([^,<>{{()]+)", where.definition.signature):
        yield from declared_values(types, bound[1], where, aliases + 1)
    elif word not in _ANYTHING and len(word) > 1:
        yield FOREIGN
