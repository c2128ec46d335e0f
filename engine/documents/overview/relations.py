"""How one type stands to others, as its declarations say."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from repotell.engine.code.languages import family_of
from repotell.engine.code.outline import CALLABLE, Definition
from repotell.engine.documents.overview.type_map import Type, TypeMap

_VERBS = ("extends", "derives from", "implements", "mixes in", "embeds", "holds", "returns", "creates", "takes")
"""From the closest tie. Only the first that is true of two types is told."""

_MOST_RELATIONS = 3
_TOKEN = re.compile(r"[A-Za-z_]\w*(?:\.\w+)*|[<>\[\]]")
_FUNCTION_TYPE = re.compile(r"\bfunc\b|=>|->|\b(?:Fn\w*|fn)\(|\(\*|typeof|keyof|\{\s*\w|\w\[['\"]")
_CONTAINER = re.compile(
    r"(?i)\w*(?:list|map|set|dict|dictionary|array|vec|deque|queue|stack|collection|sequence|mapping|tuple|enumerable"
    r"|iterable|iterator)|option|optional|union|nullable|result|promise|task|valuetask|future|box|arc|rc|weak|mutex"
    r"|rwlock|refcell|cell|cow|lazy|readonly|record|final|chan|\w+_ptr|vector|"
)
"""Inside any other generic type, a name may only say what a callback takes, or what is to be made."""

_MADE = re.compile(r"= *(?:new +)?([A-Z]\w*)(?:\.new\b|\()")


@dataclass(frozen=True)
class Relation:
    """`method` is the one that `returns` or `takes` them."""

    verb: str
    types: tuple[str, ...]
    method: str = ""


class Tie(NamedTuple):
    verb: str
    other: Type | None
    method: str = ""


def relations(types: TypeMap, kind: Type, own: Collection[Tie], others: Sequence[Type]) -> tuple[Relation, ...]:
    """`own` are its ties, those of its leading methods first."""
    above = [base for base in types.above(kind) if base in others]
    grouped: dict[tuple[str, str], list[str]] = {}
    for other in others:
        found = [tie for tie in own if tie.other is other and other is not kind]
        # What a type does with its own kin follows from their kinship, and a base's base from the base.
        is_implied = any(other in types.above(base) for base in above)
        if found and not is_implied:
            closest = min(found, key=lambda tie: _VERBS.index(tie.verb))
            grouped.setdefault((closest.verb, closest.method), []).append(types.label(other))
    told = [Relation(verb, tuple(names), method) for (verb, method), names in grouped.items()]
    told.sort(key=lambda relation: _VERBS.index(relation.verb))
    return tuple([relation for relation in told if relation.verb != "takes"][:_MOST_RELATIONS] or told[:1])


def ties(types: TypeMap, kind: Type, others: Collection[Type]) -> Iterator[Tie]:
    names = {other.name for other in others} - {kind.name}

    def mentioned(verb: str, path: str, text: str, method: str = "") -> Iterator[Tie]:
        for name in contained(text) if any(name in text for name in names) else ():
            if name.rpartition(".")[2] in names:
                yield Tie(verb, types.named(path, name, kind.definition.qualified), method)

    fields = ((path, member) for path, member in kind.members if member.kind == "field")
    held = [tie for path, member in fields for tie in mentioned("holds", path, _field_type(member))]
    for other in others:
        # In Go, a type that only hands its calls on to an interface has all of that interface's methods.
        is_wrapper = family_of(kind.path) == "go" and Tie("holds", other) in held
        if other in kind.bases or (kind in types.below.get(other, ()) and not is_wrapper):
            yield Tie(_inheritance(kind, other), other)
    yield from held
    for path, member in kind.members:
        if member.kind in CALLABLE and is_offered(kind, member) and not kind.is_constructor(member):
            yield from mentioned("returns", path, member.returns, member.name)
            for parameter in member.parameters or ():
                yield from mentioned("takes", path, parameter.type, member.name)
    yield from (Tie("creates", other) for other in _created(types, kind, others))


def is_offered(kind: Type, member: Definition) -> bool:
    """In a type that is itself private, as a program's may all be, no member need be public."""
    is_open = member.visible and not re.search(r"\bprotected\b", member.signature)
    return member.name[0].isalpha() and (is_open or not kind.definition.public)


def contained(declared: str) -> Iterator[str]:
    """The types of which a value of the declared type is one, or a collection."""
    around, last = list[str](), ""
    for token in () if _FUNCTION_TYPE.search(declared) else _TOKEN.findall(declared.replace("::", ".")):
        if token in "<[":
            around.append(last.rpartition(".")[2])
        elif token in ">]":
            around = around[:-1]
        elif all(map(_CONTAINER.fullmatch, around)):
            yield token
        last = "" if token in "<>[]" else token


def _inheritance(kind: Type, base: Type) -> str:
    if family_of(kind.path) == "go" and base in kind.bases:
        return "embeds"
    if base.definition.kind == "module":
        return "mixes in"
    if base.definition.kind in ("interface", "type") and kind.definition.kind != "interface":
        return "implements"
    return "extends" if base in kind.bases else "derives from"


def _field_type(field: Definition) -> str:
    """As it is declared, or else that of the new object that it is given."""
    declared = field.returns or field.signature.partition("=")[0].partition(":")[2]
    if re.search(r"\bstatic\b", field.signature) or (not field.returns and "=>" in field.signature):
        return ""
    return declared or " ".join(_MADE.findall(field.signature))


def _created(types: TypeMap, kind: Type, others: Collection[Type]) -> Iterator[Type]:
    if family_of(kind.path) in ("go", "c"):  # there, a call of a type is a conversion
        return
    makers = ("new", "default") if family_of(kind.path) == "rust" else ("new",)
    for path in {path for path, _ in kind.members}:
        outline = types.graph.outlines[path]
        made = [use for maker in makers for use in outline.references_to(maker)]
        bodies = [member for home, member in kind.members if home == path and member.kind in CALLABLE]
        for other in others:
            lines = [use.line for use in outline.references_to(other.name) if use.call and not use.receiver]
            lines += [use.line for use in made if use.receiver == other.name]
            inside = any(body.line <= line <= body.end_line for line in lines for body in bodies)
            if inside and types.named(path, other.name, kind.definition.qualified) is other:
                yield other
