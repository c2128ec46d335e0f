"""The handful of types that a project turns on, and how they relate."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from repotell.engine.code.languages import family_of
from repotell.engine.code.outline import CALLABLE, Definition
from repotell.engine.documents.overview.flow import Flow
from repotell.engine.documents.overview.modules import PLUMBING, whole_sentence
from repotell.engine.documents.overview.type_map import Type, TypeMap
from repotell.engine.retrieval.terms import parts, spoken

_MOST, _FAR_BEHIND, _METHODS, _TELLING_FIELDS = 6, 0.17, 3, 25
_CANDIDATES, _UNRELATED, _EACH_TIE, _TELLING_TIES = 18, 0.55, 0.15, 3
_MINOR_LANGUAGE = 0.2
_IN_FLOW, _IN_README, _PRIVATE, _PLUMBING = 1.6, 2.0, 0.5, 0.4
_VERBS = ("extends", "implements", "includes", "embeds", "holds", "creates", "returns", "takes")
"""From the closest tie. Only the first that is true of two types is told."""

_TYPE_NAME = re.compile(r"[A-Za-z_]\w*(?:\.\w+)*")
_FUNCTION_TYPE = re.compile(r"\bfunc\b|=>|->|Callable|\bFn\w*\(|\(\*|\b[tT]ype\[|\bClass<|typeof|PhantomData")
_MADE = re.compile(r"= *(?:new +)?([A-Z]\w*)(?:\.new\b|\()")
_OWN_NAME = r"(?:(?:An?|The) )?`?(?:\w+::)*{}`? (?:is (?=an? |the )|(?=[a-z]+[^s ]s ))"
_FILLER = frozenset(
    {
        "a",
        "an",
        "the",
        "of",
        "for",
        "new",
        "create",
        "creates",
        "instance",
        "class",
        "interface",
        "type",
        "object",
        "represents",
        "representing",
        "this",
        "is",
    }
)


@dataclass(frozen=True)
class Relation:
    verb: str
    types: tuple[str, ...]


@dataclass(frozen=True)
class CentralType:
    name: str
    kind: str
    path: str
    line: int
    summary: str
    methods: tuple[str, ...]
    """Its most used public ones."""
    relations: tuple[Relation, ...]


def central_types(types: TypeMap, flows: Sequence[Flow], shown: Collection[str]) -> list[CentralType]:
    """By how widely each is used and how much it does; more if a flow runs through it or the README names it."""
    in_flows = {(step.path, step.symbol.rpartition(".")[0]) for flow in flows for step in flow.steps}
    languages = Counter(family_of(kind.path) for kind in types.all)
    main = (kind for kind in types.all if languages[family_of(kind.path)] >= _MINOR_LANGUAGE * languages.total())
    scores = {kind: _score(types, kind, in_flows, shown) for kind in main if _can_be_central(kind)}
    candidates = sorted(scores, key=lambda kind: (-scores[kind], kind.path, kind.name))[:_CANDIDATES]
    ties = {kind: set(_ties(types, kind, candidates)) for kind in candidates}
    chosen = _chosen({kind: scores[kind] for kind in candidates}, ties)
    found: list[CentralType] = []
    for kind in chosen:
        summary, own = summary_of(kind.definition), kind.definition
        summary = "" if any(summary == other.summary for other in found) else summary
        methods, relations = _leading_methods(types, kind, shown), _relations(types, kind, chosen)
        found.append(CentralType(types.label(kind), own.kind, kind.path, own.line, summary, methods, relations))
    return found


def _chosen(scores: Mapping[Type, float], ties: Mapping[Type, set[tuple[str, Type | None]]]) -> list[Type]:
    """The best, and then again and again the best of the rest, where a tie to those already chosen counts for much."""
    tied = {kind: {other for _, other in ties[kind]} for kind in scores}
    chosen: list[Type] = []

    def merit(kind: Type) -> float:
        count = sum(other in tied[kind] or kind in tied[other] for other in chosen)
        return scores[kind] * (_UNRELATED if chosen and not count else 1 + _EACH_TIE * min(count, _TELLING_TIES))

    while len(chosen) < _MOST:
        best = max((kind for kind in scores if not _is_twin(kind, chosen)), key=merit, default=None)
        if not best or merit(best) < _FAR_BEHIND * sorted(scores.values())[-2:][0]:
            break
        chosen.append(best)
    return chosen


def summary_of(definition: Definition) -> str:
    """Without its own name in front, which the page has just given."""
    sentence = whole_sentence(definition.doc)
    subject = re.match(r"The ['`](\w+)['`] (?:struct|class|type)", sentence)
    if subject and subject[1] != definition.name:  # the comment of another
        return ""
    if re.search(r"\w:: ", sentence):  # a list of labels in RDoc, which is no sentence
        return ""
    if set(spoken(sentence).split()) <= _FILLER | set(parts(definition.name)):
        return ""
    opening = re.match(_OWN_NAME.format(re.escape(definition.name)), sentence)
    rest = sentence[opening.end() :] if opening else sentence
    return rest[:1].upper() + rest[1:] if opening else rest


def _leading_methods(types: TypeMap, kind: Type, shown: Collection[str]) -> tuple[str, ...]:
    def weight(path: str, method: Definition) -> float:
        users = types.graph.used_names.get(path, {}).get(method.qualified, 0)
        return (1 + users) * math.log(2 + method.end_line - method.line) * (_IN_README if method.name in shown else 1)

    own = _offered(types, kind)
    return tuple(method.name for _, method in sorted(own, key=lambda item: -weight(*item))[:_METHODS])


def _offered(types: TypeMap, kind: Type) -> list[tuple[str, Definition]]:
    """Its own public methods, and not those of a trait. In a program, none need be public."""
    own = []
    for path, method in kind.members:
        outer = types.graph.outlines[path].definitions[method.parent] if method.parent >= 0 else None
        is_traits = outer is not None and outer.kind == "impl" and bool(outer.bases)
        if kind.methods.get(method.name) is method and method.name[0].isalpha() and not is_traits:
            own.append((path, method))
    return [(path, method) for path, method in own if method.visible or not kind.definition.public]


def _can_be_central(kind: Type) -> bool:
    has_substance = len(kind.methods) + len(kind.fields) > 2 or (
        kind.definition.kind == "interface" and bool(kind.methods)
    )
    return (
        has_substance
        and not (kind.is_error or kind.is_nested)
        and (kind.definition.kind != "module" or len(kind.methods) > 5)
    )


def _score(types: TypeMap, kind: Type, in_flows: Collection[tuple[str, str]], shown: Collection[str]) -> float:
    graph, own = types.graph, kind.definition
    users = graph.used_names.get(kind.path, {}).get(own.qualified, 0) + len(types.below.get(kind, ()))
    logic = sum(d.end_line - d.line + 1 for _, d in kind.members if d.kind in CALLABLE)
    logic += 3 * min(len(kind.fields), _TELLING_FIELDS)
    score = math.log(2 + users) * float((10 + logic) ** 0.35) * (0.5 + graph.rank[kind.path])
    if any((path, own.qualified) in in_flows for path in {kind.path, *(path for path, _ in kind.members)}):
        score *= _IN_FLOW
    if kind.name in shown:
        score *= _IN_README
    if not own.public or own.kind == "module" or (own.kind in ("interface", "type") and not kind.methods):
        score *= _PRIVATE
    return score * _PLUMBING if PLUMBING.search("/".join([*kind.path.split("/")[-2:-1], kind.name])) else score


def _is_twin(kind: Type, chosen: Collection[Type]) -> bool:
    """Such as the asynchronous form of a type: it would repeat all that was said of the first."""
    return any(kind.name.removeprefix("Async") == other.name.removeprefix("Async") for other in chosen)


def _relations(types: TypeMap, kind: Type, others: Collection[Type]) -> tuple[Relation, ...]:
    ties = set(_ties(types, kind, others))
    # What a type does with its own kin follows from their kinship.
    ties -= {(verb, base) for base in types.above(kind) for verb in ("returns", "takes")}
    verbs = {
        other: next((verb for verb in _VERBS if (verb, other) in ties), "") for other in others if other is not kind
    }
    found = (Relation(verb, tuple(types.label(other) for other in verbs if verbs[other] == verb)) for verb in _VERBS)
    return tuple(relation for relation in found if relation.types)


def _ties(types: TypeMap, kind: Type, others: Collection[Type]) -> Iterator[tuple[str, Type | None]]:
    names = {other.name for other in others}

    def mentioned(verb: str, path: str, text: str) -> Iterator[tuple[str, Type | None]]:
        for name in () if _FUNCTION_TYPE.search(text) else _TYPE_NAME.findall(text.replace("::", ".")):
            if name.rpartition(".")[2] in names:
                yield verb, types.named(path, name, kind.definition.qualified)

    for other in others:
        is_below = other in kind.bases or kind in types.below.get(other, ())
        if is_below and not any(other in types.above(base) for base in types.above(kind) if base in others):
            yield _inheritance(kind, other), other
    inherited = [member for base in types.above(kind) if base not in others for member in base.members]
    for path, member in (*kind.members, *inherited):
        if member.kind == "field":
            yield from mentioned("holds", path, _field_type(member))
    for path, member in kind.members:
        is_offered = member.visible and not re.search(r"\bprotected\b", member.signature)
        if member.kind in CALLABLE and (is_offered or kind.is_constructor(member) or not kind.definition.public):
            yield from mentioned("returns", path, member.returns)
            for parameter in member.parameters or ():
                yield from mentioned("takes", path, parameter.type)
    for other in others:
        if _creates(types, kind, other):
            yield "creates", other


def _inheritance(kind: Type, base: Type) -> str:
    if family_of(kind.path) == "go" and base in kind.bases:
        return "embeds"
    if base.definition.kind == "module":
        return "includes"
    return "implements" if base.definition.kind == "interface" != kind.definition.kind else "extends"


def _field_type(field: Definition) -> str:
    """As it is declared, or else that of the new object that it is given."""
    declared = field.returns or field.signature.partition("=")[0].partition(":")[2]
    if re.search(r"\bstatic\b", field.signature):
        return ""
    return declared or " ".join(_MADE.findall(field.signature))


def _creates(types: TypeMap, kind: Type, other: Type) -> bool:
    if family_of(kind.path) in ("go", "c"):  # there, a call of a type is a conversion
        return False
    makers = ("new", "default") if family_of(kind.path) == "rust" else ("new",)
    for path in {path for path, _ in kind.members}:
        outline = types.graph.outlines[path]
        lines = [use.line for use in outline.references_to(other.name) if use.call and not use.receiver]
        lines += [use.line for maker in makers for use in outline.references_to(maker) if use.receiver == other.name]
        bodies = [member for home, member in kind.members if home == path and member.kind in CALLABLE]
        inside = any(body.line <= line <= body.end_line for line in lines for body in bodies)
        if inside and types.named(path, other.name, kind.definition.qualified) is other:
            return True
    return False
