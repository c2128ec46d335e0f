"""Calls that fitted a function's parameters before the change, and no longer do."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from repotell.engine.code.imports.base import Target
from repotell.engine.code.languages import Family
from repotell.engine.code.outline import Definition, Parameter
from repotell.engine.documents.review.code_change import CodeChange
from repotell.engine.documents.review.findings import Fault, Finding
from repotell.engine.documents.review.receivers import Member
from repotell.engine.text.templates import counted

if TYPE_CHECKING:
    from repotell.engine.code.occurrences import Arguments

_CONSTRUCTORS = ("__init__", "constructor", "__construct")
_PLAIN_DECORATORS = ("@staticmethod", "@classmethod", "@abstractmethod", "@abc.abstractmethod", "@override", "#[")


def unfit_calls(code: CodeChange) -> Iterator[Finding]:
    for symbol in code.symbols:
        old, new = symbol.old, symbol.new
        if old and new and _shape(old) != _shape(new) and _is_called_as_written(code.traits, new):
            yield from _unfit_calls_of(code, Target(symbol.path, new.qualified), old, new)


def _shape(definition: Definition) -> list[tuple[str, bool, str]]:
    return [(parameter.name, parameter.optional, parameter.kind) for parameter in definition.parameters or ()]


def _is_called_as_written(traits: Family, definition: Definition) -> bool:
    """In Python, a decorator can supply arguments of its own."""
    is_wrapped = traits.explicit_self and not all(mark.startswith(_PLAIN_DECORATORS) for mark in definition.decorators)
    return definition.parameters is not None and not is_wrapped


def _unfit_calls_of(code: CodeChange, target: Target, old: Definition, new: Definition) -> Iterator[Finding]:
    constructs = new.name in _CONSTRUCTORS and bool(new.owner)
    called = Target(target.path, new.owner) if constructs else target
    name = called.name.rpartition(".")[2]
    _, side = code.sides_for(name)
    member = Member(code, side, called.name, anywhere=True)
    overloads = side.definitions(target) or (new,)
    for path, spelling in code.spellings(name):
        uses = code.mentions.occurrences(path, spelling)
        for use in uses:
            if not use.arguments or (use.arguments.lone_call and code.traits.resolver == "go"):
                continue
            on_type = use.receiver[:1].isupper() and not constructs
            reasons = [_misfit(code.traits, overload, use.arguments, on_type) for overload in overloads]
            if not all(reasons) or _misfit(code.traits, old, use.arguments, on_type):
                continue
            around = code.around(path, use.line, use.receiver)
            meant = side.meaning(path, spelling, use.receiver, around)
            is_shadowed = not use.receiver and around and any(p.name == spelling for p in around.parameters or ())
            if not meant and use.receiver and member.is_meant(path, use.receiver):
                meant = called if _has_one_shape(code, name, new) else None
            if meant == called and not is_shadowed:
                text = f"Calls `{called.name}` of `{target.path}` {reasons[-1]}."
                yield Finding(Fault.BROKEN_CALLER, path, use.line, text)


def _has_one_shape(code: CodeChange, name: str, method: Definition) -> bool:
    """Whether every definition of the name takes as many arguments, so that the receiver's type does not matter."""
    outlines = map(code.change.after.outline, code.mentions.files(name))
    counts = {
        len(found.parameters or ()) for outline in outlines for found in outline.definitions if found.name == name
    }
    return method.kind == "method" and len(counts) == 1


def _misfit(traits: Family, definition: Definition, given: Arguments, on_type: bool) -> str:
    """Why the arguments do not fit, or nothing if they do."""
    parameters = _supplied(traits, definition, on_type)
    if traits.loose_arguments and not any(parameter.type for parameter in parameters):
        return ""  # plain JavaScript takes any number
    kinds = {parameter.kind for parameter in parameters}
    ordered = [parameter for parameter in parameters if parameter.kind in ("positional", "either")]
    if given.positional > len(ordered) and "rest" not in kinds:
        return f"with {counted(given.positional - len(ordered), 'argument')} more than it now takes"
    names = {parameter.name.lstrip("$") for parameter in parameters}
    if "keywords" not in kinds and (unknown := given.keywords - names):
        return f"with `{min(unknown)}`, which it no longer takes"
    unfilled = [*ordered[given.positional :], *(parameter for parameter in parameters if parameter.kind == "keyword")]
    missing = [p for p in unfilled if not p.optional and p.name.lstrip("$") not in given.keywords]
    return f"without `{missing[0].name or missing[0].type}`, which it now needs" if missing else ""


def _supplied(traits: Family, definition: Definition, on_type: bool) -> Sequence[Parameter]:
    """The parameters that the caller fills. A method that is called on its type is given its object too."""
    parameters = definition.parameters or ()
    if traits.explicit_self:
        is_bound = definition.kind == "method" and "@staticmethod" not in definition.decorators
        is_bound = is_bound and (not on_type or "@classmethod" in definition.decorators)
    else:
        is_bound = bool(parameters) and parameters[0].name == "self" and traits.self_type and not on_type
    return parameters[1:] if is_bound and parameters and parameters[0].kind != "rest" else parameters
