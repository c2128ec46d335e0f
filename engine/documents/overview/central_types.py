"""The handful of types that a project turns on."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from repotell.engine.code.languages import family_of
from repotell.engine.code.outline import CALLABLE
from repotell.engine.documents.overview.flow import Flow
from repotell.engine.documents.overview.modules import PLUMBING
from repotell.engine.documents.overview.quotes import summary_of
from repotell.engine.documents.overview.relations import Relation, is_offered, relations, ties
from repotell.engine.documents.overview.type_map import ROUTINE, Type, TypeMap, is_deprecated

_MOST, _FAR_BEHIND, _METHODS, _TELLING_FIELDS = 5, 0.2, 3, 25
_CANDIDATES, _UNRELATED, _EACH_TIE, _TELLING_TIES = 18, 0.7, 0.15, 3
_MINOR_LANGUAGE = 0.2
_IN_FLOW, _IN_README, _PRIVATE, _PLUMBING = 1.6, 2.0, 0.5, 0.4
_ONE_OF_MANY = 0.4


@dataclass(frozen=True)
class CentralType:
    name: str
    kind: str
    path: str
    line: int
    summary: str
    methods: tuple[str, ...]
    """Its most used public ones, or its first fields if it has none."""
    relations: tuple[Relation, ...]


def central_types(types: TypeMap, flows: Sequence[Flow], shown: Collection[str]) -> list[CentralType]:
    """By how widely each is used and how much it does; more if a flow runs through it or the README names it."""
    steps = {(step.path, step.symbol.rpartition(".")[0]) for flow in flows for step in flow.steps}
    languages = Counter(family_of(kind.path) for kind in types.all)
    main = (kind for kind in types.all if languages[family_of(kind.path)] >= _MINOR_LANGUAGE * languages.total())
    patched = _patched(types)
    able = [kind for kind in main if _can_be_central(kind) and kind not in patched]
    in_flows = {kind for kind in able if any((path, kind.definition.qualified) in steps for path, _ in kind.members)}
    if 2 * sum(kind.definition.public for kind in able) > len(able):
        able = [kind for kind in able if kind.definition.public or kind in in_flows]
    scores = {kind: _score(types, kind, shown, in_flow=kind in in_flows) for kind in able}
    candidates = sorted(scores, key=lambda kind: (-scores[kind], kind.path, kind.name))[:_CANDIDATES]
    tied = {kind: list(ties(types, kind, candidates)) for kind in candidates}
    others = {kind: {tie.other for tie in tied[kind]} - types.families[kind] for kind in candidates}
    # Users meet first the type in which the main flow starts.
    opening = [step.symbol.rpartition(".")[0] for flow in flows[:1] for step in flow.steps if not step.depth]
    first = [kind for kind in candidates if kind in in_flows and kind.definition.qualified in opening]
    first = [kind for kind in first if not types.families[kind]][:1]
    chosen = _chosen(types, {kind: scores[kind] for kind in candidates}, others, first)
    if len(chosen) == 1 and chosen[0].definition.kind != "interface" and not chosen[0].methods:
        return []  # a project of functions, with one record or enumeration
    found: list[CentralType] = []
    for kind in chosen:
        summary, own = summary_of(kind.definition), kind.definition
        summary = "" if any(summary == other.summary for other in found) else summary
        methods = _by_use(types, kind, shown)
        leading = [tie for tie in tied[kind] if not tie.method]
        leading += [tie for name in methods for tie in tied[kind] if tie.method == name]
        members = methods or [field.name for field in kind.fields if is_offered(kind, field)]
        told = relations(types, kind, leading, chosen)
        if summary or members or told:
            label, named = types.label(kind), tuple(dict.fromkeys(members))[:_METHODS]
            found.append(CentralType(label, own.kind, kind.path, own.line, summary, named, told))
    return found


def _chosen(
    types: TypeMap, scores: Mapping[Type, float], tied: Mapping[Type, set[Type | None]], first: Sequence[Type]
) -> list[Type]:
    """The best, and then again and again the best of the rest, where a tie to those already chosen counts for much."""
    chosen = list(first)

    def merit(kind: Type) -> float:
        count = sum(other in tied[kind] or kind in tied[other] for other in chosen)
        return scores[kind] * (_UNRELATED if chosen and not count else 1 + _EACH_TIE * min(count, _TELLING_TIES))

    while len(chosen) < _MOST:
        best = max((kind for kind in scores if not _is_twin(types, kind, chosen)), key=merit, default=None)
        if not best or merit(best) < _FAR_BEHIND * sorted(scores.values())[-2:][0]:
            break
        chosen.append(best)
    return chosen


def _by_use(types: TypeMap, kind: Type, shown: Collection[str]) -> list[str]:
    """Its own public methods, and not those of a trait, nor those that any object has."""
    weights = {}
    for path, method in kind.members:
        outer = types.graph.outlines[path].definitions[method.parent] if method.parent >= 0 else None
        is_traits = outer is not None and outer.kind == "impl" and bool(outer.bases)
        is_own = kind.methods.get(method.name) is method and not is_traits and not ROUTINE.fullmatch(method.name)
        if is_own and is_offered(kind, method) and not is_deprecated(method):
            users = types.graph.used_names.get(path, {}).get(method.qualified, 0)
            size = math.log(2 + method.end_line - method.line)
            weights[method.name] = (1 + users) * size * (_IN_README if method.name in shown else 1)
    return sorted(weights, key=lambda name: (name == "new", -weights[name]))


def _patched(types: TypeMap) -> set[Type]:
    """A Ruby library keeps to its namespace, and opens classes outside it only to add to those of others."""
    own = (kind for kind in types.all if family_of(kind.path) == "ruby" and kind.path.startswith("lib/"))
    roots = {kind: kind.definition.qualified.partition(".")[0] for kind in own}
    homes = {root for root, count in Counter(roots.values()).items() if 2 * count > len(roots)}
    return {kind for kind, root in roots.items() if homes and root not in homes}


def _can_be_central(kind: Type) -> bool:
    has_substance = len(kind.methods) + len(kind.fields) > 2 or (
        kind.definition.kind == "interface" and bool(kind.methods)
    )
    return (
        has_substance
        and not (kind.is_error or kind.is_nested or is_deprecated(kind.definition))
        and not (kind.path.endswith(".php") and kind.definition.signature.startswith("trait"))
        and {"type", "ABCMeta"}.isdisjoint(kind.definition.bases)
        and (kind.definition.kind != "module" or len(kind.methods) > 5)
    )


def _score(types: TypeMap, kind: Type, shown: Collection[str], *, in_flow: bool) -> float:
    graph, own = types.graph, kind.definition
    users = graph.used_names.get(kind.path, {}).get(own.qualified, 0) + len(types.below.get(kind, ()))
    logic = sum(d.end_line - d.line + 1 for _, d in kind.members if d.kind in CALLABLE)
    logic += 3 * min(len(kind.fields), _TELLING_FIELDS)
    score = math.log(2 + users) * float((10 + logic) ** 0.35) * (0.5 + graph.rank[kind.path])
    if kind.name in shown:
        score *= _IN_README
    if not own.public or own.kind == "module" or (own.kind in ("interface", "type") and not kind.methods):
        score *= _PRIVATE
    if in_flow:
        score *= _IN_FLOW
    if types.families[kind]:
        score *= _ONE_OF_MANY
    return score * _PLUMBING if PLUMBING.search("/".join([*kind.path.split("/")[-2:], kind.name])) else score


def _is_twin(types: TypeMap, kind: Type, chosen: Collection[Type]) -> bool:
    """Or a second case of one base: it would repeat what was said."""
    return any(types.is_twin(kind, other) or types.families[kind] & types.families[other] for other in chosen)
