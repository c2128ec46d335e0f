"""Where a project is made to be extended: the abstract types that it has itself filled in several ways."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from repotell.engine.code.outline import CALLABLE, Definition
from repotell.engine.documents.overview.quotes import summary_of
from repotell.engine.documents.overview.type_map import ROUTINE, Type, TypeMap, is_deprecated
from repotell.engine.text.paths import Role

_MOST, _FEWEST_EXAMPLES, _MOST_METHODS = 3, 2, 16
_MANY_FILES = 4
_LESSER, _FAR_BEHIND = 0.5, 0.15
_SHARED = 0.6
"""A method is part of the contract if this many of the implementations define it."""

_ABSTRACT = re.compile(
    r"(?i:\babstract|\bbas(?:e|ic) (?:class|interface))|\bABC|\bProtocol\b|\bBase(?![a-z])|[a-z]Base\b"
)


@dataclass(frozen=True)
class Implementation:
    name: str
    path: str
    line: int


@dataclass(frozen=True)
class ExtensionPoint:
    """`methods` are defined by each of `implementations`, of which the plainest come first."""

    name: str
    path: str
    line: int
    summary: str
    methods: tuple[str, ...]
    implementations: tuple[Implementation, ...]
    kind: str = "interface"
    has_bases: bool = False
    """Whether it extends another type, which may ask for further methods."""


@dataclass(frozen=True)
class _Candidate:
    base: Type
    methods: list[str]
    filled: list[Type]
    weight: float


def extension_points(types: TypeMap, shown: Collection[str]) -> list[ExtensionPoint]:
    tried = _extended_outside(types)
    offered = (base for base in types.below if base in tried or base.name in shown or _is_offered(types, base))
    candidates = (_candidate(types, base, types.below[base], tried.get(base, [])) for base in offered)
    found = sorted(filter(None, candidates), key=lambda one: (-one.weight, one.base.path, one.base.name))
    chosen: list[_Candidate] = []
    for one in found:
        if one.weight >= _FAR_BEHIND * found[0].weight and not any(_repeats(types, one, other) for other in chosen):
            chosen.append(one)
    return [_point(types, one) for one in chosen[:_MOST]]


def _is_offered(types: TypeMap, base: Type) -> bool:
    """Whether the code has a place to put one, or many of its files each add one."""
    files = {kind.path for kind in types.below[base]}
    return len(files) >= _MANY_FILES or (base.name in types.accepted and files != {base.path})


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
    if is_deprecated(own):
        return None
    below = [kind for kind in below if not is_deprecated(kind.definition)]
    if base.name.endswith("Option"):  # each of these only sets one field
        return None
    if base.path.endswith(".go") and base.name not in types.accepted:  # any type may have its methods by chance
        return None
    direct = [kind for kind in below if base in kind.bases and kind.methods] or below
    methods = _contract(types, base, [*(set(kind.methods) for kind in direct), *filter(None, tried)])
    filled = [kind for kind in below if _is_concrete(kind) and not kind.methods.keys().isdisjoint(methods)]
    is_shown = any(kind.methods.keys() >= set(methods) for kind in filled)
    if not is_shown or max(len(filled), len(tried)) < _FEWEST_EXAMPLES or _is_closed(base, filled):
        return None
    # Implementations in files of their own are a place to add to; those in one file are often only its cases.
    users = types.graph.used_names.get(base.path, {}).get(own.qualified, 0)
    spread = len({kind.path for kind in filled}) + len(tried)
    weight = math.log(1 + len(filled) + len(tried)) * math.log(2 + spread) * math.log(3 + users)
    is_lesser = "/internal/" in f"/{base.path}" or base.name.startswith("Async")
    return _Candidate(base, methods, filled, weight * _LESSER if is_lesser else weight)


def _contract(types: TypeMap, base: Type, implementations: Sequence[set[str]]) -> list[str]:
    """What it leaves open, or else what most implementations define. None if that is private, or too much to list."""
    defined = Counter(name for methods in implementations for name in methods)
    own = [name for name in base.methods if not ROUTINE.fullmatch(name)]
    all_open = base.definition.kind == "interface" and base.path.endswith(".go")
    usual = max(_FEWEST_EXAMPLES, _SHARED * len(implementations))
    required = [name for name in own if all_open or _is_open(types, base, base.methods[name])]
    if not required and len(implementations) > _FEWEST_EXAMPLES:
        # Subclasses may also share what the base only calls, or inherits from outside the project.
        others = sorted(defined) if base.definition.kind != "interface" else []
        shared = (name for name in (*own, *others) if defined[name] >= usual and not ROUTINE.fullmatch(name))
        required = list(dict.fromkeys(shared)) if any(defined[name] >= usual for name in own) else []
    is_private = any(name.startswith("_") and not name.startswith("__") for name in required)
    is_private |= all_open and any(name[0].islower() for name in required)
    return [] if is_private or len(required) > _MOST_METHODS else required


def _is_open(types: TypeMap, base: Type, method: Definition) -> bool:
    marks = " ".join((method.signature.partition("(")[0], *method.decorators))
    if method.declaration or re.search(r"\babstract(?:method)?\b", marks):
        return True
    # A method that ends by refusing is as good as abstract.
    refusals = types.graph.outlines[base.path].references_to("NotImplementedError")
    return any(use.line == method.end_line for use in refusals) and "property" not in marks


def _is_concrete(kind: Type) -> bool:
    own = kind.definition
    return own.kind not in ("interface", "module") and not re.search(r"\babstract\b", own.signature)


def _is_closed(base: Type, filled: Sequence[Type]) -> bool:
    """A type that is sealed, or whose own methods name its cases, has no room for another."""
    named = {word for method in base.methods.values() for word in re.findall(r"\w+", method.returns)}
    return "sealed" in base.definition.signature.lower() or 2 * sum(kind.name in named for kind in filled) > len(filled)


def _repeats(types: TypeMap, one: _Candidate, other: _Candidate) -> bool:
    is_twin = types.is_twin(one.base, other.base)
    return is_twin or 2 * len(set(one.filled).intersection(other.filled)) > len(one.filled)


def _point(types: TypeMap, one: _Candidate) -> ExtensionPoint:
    def awkwardness(kind: Type) -> tuple[bool, bool, bool, str, str]:
        return one.base not in kind.bases, not kind.definition.public, not kind.definition.doc, kind.path, kind.name

    plainest = sorted((kind for kind in one.filled if kind.methods.keys() >= set(one.methods)), key=awkwardness)
    examples = tuple(
        Implementation(types.label(kind) if kind.name == one.base.name else kind.name, kind.path, kind.definition.line)
        for kind in plainest
    )
    own = one.base.definition
    label, methods = types.label(one.base), tuple(one.methods)
    return ExtensionPoint(label, one.base.path, own.line, summary_of(own), methods, examples, own.kind, bool(own.bases))
