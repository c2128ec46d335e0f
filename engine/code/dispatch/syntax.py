"""What is kept of a function's body, and the table by which it is read."""

import tomllib
from dataclasses import dataclass, field
from enum import Flag, auto
from functools import cache

import msgspec

from repotell import resources
from repotell.engine.code.outline import Definition

SELF = frozenset({"self", "this", "cls", "Self", "static"})
SUPER = frozenset({"super", "parent", "base"})


class Setting(Flag):
    """What surrounds a call."""

    PLAIN = 0
    BRANCH = auto()
    INNER_BRANCH = auto()
    KEPT = auto()
    """Its result is assigned."""
    LOOP = auto()
    CLOSURE = auto()
    LATER = auto()
    """In a closure that is returned or put in a table, and so is not run there and then."""
    TEST = auto()
    CLEANUP = auto()
    FAILURE = auto()


@dataclass(frozen=True, eq=False, slots=True)
class Name:
    """`receiver` is None for a bare name, and empty after something that cannot be read."""

    text: str
    receiver: "Terms | None" = None


@dataclass(frozen=True, eq=False, slots=True)
class Call:
    callee: "Terms"
    arguments: "tuple[tuple[str, Terms], ...]"
    """Each with its label, if it has one."""
    line: int
    setting: Setting


@dataclass(frozen=True, eq=False, slots=True)
class Closure:
    """`definition` is None where it has no name; its calls then count as those of what encloses it."""

    definition: Definition | None


@dataclass(frozen=True, eq=False, slots=True)
class Collection:
    items: "Terms"


Term = Name | Call | Closure | Collection
Terms = tuple[Term, ...]
"""All that an expression may stand for."""


@dataclass(frozen=True, slots=True)
class Store:
    """A value or a declared type that a name is given."""

    values: Terms = ()
    type: str = ""
    line: int = 0
    holder: Terms = ()
    """For a field, the object that has it."""


@dataclass(slots=True)
class Body:
    calls: list[Call] = field(default_factory=list)
    """In the order in which they run."""
    variables: dict[str, list[Store]] = field(default_factory=dict)
    fields: dict[str, list[Store]] = field(default_factory=dict)
    results: list[Term] = field(default_factory=list)


class Patterns(msgspec.Struct, frozen=True):
    fails: str
    failed: str
    callable_type: str


class Methods(msgspec.Struct, frozen=True):
    constructors: tuple[str, ...]
    called: tuple[str, ...]
    calling: frozenset[str]
    keeping: frozenset[str]
    iterating: frozenset[str]
    mapping: frozenset[str]
    same: frozenset[str]
    built_in: frozenset[str]


class Syntax(msgspec.Struct, frozen=True):
    roles: dict[str, list[str]]
    patterns: Patterns
    methods: Methods


@cache
def syntax() -> Syntax:
    return msgspec.convert(tomllib.loads(resources.text("languages/bodies.toml")), Syntax)


def is_constructor(definition: Definition) -> bool:
    is_named_so = definition.name in (*syntax().methods.constructors, definition.owner.rpartition(".")[2])
    return definition.kind == "method" and is_named_so


def written(call: Call) -> str:
    """What a call names, with the word before the dot."""
    name = next((term for term in call.callee if isinstance(term, Name)), Name(""))
    before = [term.text for term in name.receiver or () if isinstance(term, Name) and term.text not in SELF]
    return ".".join([*before[:1], name.text])


def is_on(call: Call, words: frozenset[str]) -> bool:
    before = (term for name in call.callee if isinstance(name, Name) for term in name.receiver or ())
    return any(
        (term.text if isinstance(term, Name) else isinstance(term, Call) and written(term)) in words for term in before
    )


def is_on_self(call: Call) -> bool:
    return is_on(call, SELF | SUPER) or any(isinstance(term, Name) and term.receiver is None for term in call.callee)
