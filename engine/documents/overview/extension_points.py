"""Where a project is made to be extended: the abstract types that it has itself filled in several ways."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from repotell.engine.code.outline import CALLABLE, Definition
from repotell.engine.documents.overview.central_types import summary_of
from repotell.engine.documents.overview.type_map import Type, TypeMap
from repotell.engine.text.paths import Role

_MOST, _FEWEST_EXAMPLES, _MOST_METHODS = 4, 2, 8
_LESSER, _FAR_BEHIND = 0.5, 0.15
_SHARED = 0.6
"""A method is part of the contract if this many of the implementations define it."""

_ABSTRACT = re.compile(
    r"(?i:\babstract|\bbas(?:e|ic) (?:class|interface))|\bABC|\bProtocol\b|\bBase(?![a-z])|[a-z]Base\b"
)
_ROUTINE = re.compile(r"__(?!call__|invoke|a?iter__)\w+|to_?s(?:tring)?|toString|inspect|equals|hashCode|fmt")


@dataclass(frozen=True)
class Implementation:
    name: str
    path: str
    line: int


@dataclass(frozen=True)
class ExtensionPoint:
    """`methods` are those of its own that most of `implementations` define, of which the plainest come first."""

    name: str
    path: str
    line: int
    summary: str
    methods: tuple[str, ...]
    implementations: tuple[Implementation, ...]


@dataclass(frozen=True)
class _Candidate:
    base: Type
    methods: list[str]
    filled: list[Type]
    weight: float


def extension_points(types: TypeMap) -> list[ExtensionPoint]:
    tried = _extended_outside(types)
    candidates = (_candidate(types, base, below, tried.get(base, [])) for base, below in types.below.items())
    found = sorted(filter(None, candidates), key=lambda one: (-one.weight, one.base.path, one.base.name))
    chosen: list[_Candidate] = []
    for one in found:
        if one.weight >= _FAR_BEHIND * found[0].weight and not any(_repeats(one, other) for other in chosen):
            chosen.append(one)
    return [_point(types, one) for one in chosen[:_MOST]]


def _extended_outside(types: TypeMap) -> dict[Type, list[set[str]]]:
    """For a type, the methods of each class in the tests and examples that extends it, as a user's would."""
    graph, found = types.graph, defaultdict(list)
    names = {base.name for base in types.below}
    for path, outline in graph.outlines.items():
        for own in outline.definitions if graph.snapshot.files[path].role in (Role.TEST, Role.EXAMPLE) else ():
            for written in (base.partition("<")[0] for base in own.bases):
                if written.rpartition(".")[2] in names and (base := types.named(path, written)):
                    inner = (d for d in outline.definitions if own.line <= d.line <= own.end_line)
                    found[base].append({d.name for d in inner if d.kind in CALLABLE})
    return found


def _candidate(types: TypeMap, base: Type, below: Sequence[Type], tried: Sequence[set[str]]) -> _Candidate | None:
    own = base.definition
    is_abstract = own.kind == "interface" or bool(_ABSTRACT.search(" ".join((own.signature, own.name, own.doc[:80]))))
    if not own.public or base.is_error or not (is_abstract or len(tried) >= _FEWEST_EXAMPLES):
        return None
    if base.name.endswith("Option"):  # each of these only sets one field
        return None
    if base.path.endswith(".go") and base.name not in types.accepted:  # any type may have its methods by chance
        return None
    direct = [kind for kind in below if base in kind.bases and kind.methods] or below
    methods = _contract(base, [*(set(kind.methods) for kind in direct), *filter(None, tried)])
    filled = [kind for kind in below if _is_concrete(kind) and not kind.methods.keys().isdisjoint(methods)]
    if not filled or max(len(filled), len(tried)) < _FEWEST_EXAMPLES or _is_closed(base, filled):
        return None
    # Implementations in files of their own are a place to add to; those in one file are often only its cases.
    users = types.graph.used_names.get(base.path, {}).get(own.qualified, 0)
    spread = len({kind.path for kind in filled}) + len(tried)
    weight = math.log(1 + len(filled) + len(tried)) * math.log(2 + spread) * math.log(3 + users)
    is_lesser = "/internal/" in f"/{base.path}" or base.name.startswith("Async")
    return _Candidate(base, methods, filled, weight * _LESSER if is_lesser else weight)


def _contract(base: Type, implementations: Sequence[set[str]]) -> list[str]:
    """What it leaves open, or else what most implementations define. None if that is private, or too much to list."""
    defined = Counter(name for methods in implementations for name in methods)
    own = [name for name in base.methods if not _ROUTINE.fullmatch(name)]
    all_open = base.definition.kind == "interface" and base.path.endswith(".go")
    usual = max(_FEWEST_EXAMPLES, _SHARED * len(implementations))
    required = [name for name in own if all_open or _is_open(base.methods[name])]
    required = required or [name for name in own if defined[name] >= usual]
    is_private = any(name.startswith("_") and not name.startswith("__") for name in required)
    is_private |= all_open and any(name[0].islower() for name in required)
    return [] if is_private or len(required) > _MOST_METHODS else required


def _is_open(method: Definition) -> bool:
    marks = " ".join((method.signature.partition("(")[0], *method.decorators))
    return method.declaration or bool(re.search(r"\babstract(?:method)?\b", marks))


def _is_concrete(kind: Type) -> bool:
    own = kind.definition
    return own.kind not in ("interface", "module") and not re.search(r"\babstract\b", own.signature)


def _is_closed(base: Type, filled: Sequence[Type]) -> bool:
    """A type that is sealed, or whose own methods name its cases, has no room for another."""
    named = {word for method in base.methods.values() for word in re.findall(r"\w+", method.returns)}
    return "sealed" in base.definition.signature.lower() or 2 * sum(kind.name in named for kind in filled) > len(filled)


def _repeats(one: _Candidate, other: _Candidate) -> bool:
    is_twin = one.base.name.removeprefix("Async") == other.base.name.removeprefix("Async")
    return is_twin or 2 * len(set(one.filled).intersection(other.filled)) > len(one.filled)


def _point(types: TypeMap, one: _Candidate) -> ExtensionPoint:
    def awkwardness(kind: Type) -> tuple[int, bool, bool, str, str]:
        missing = len(set(one.methods) - kind.methods.keys())
        return missing, not kind.definition.public, not kind.definition.doc, kind.path, kind.name

    plainest = sorted(one.filled, key=awkwardness)
    examples = tuple(Implementation(kind.name, kind.path, kind.definition.line) for kind in plainest)
    own = one.base.definition
    return ExtensionPoint(types.label(one.base), one.base.path, own.line, summary_of(own), tuple(one.methods), examples)
