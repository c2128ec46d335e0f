"""What the scorer sees of a prompt: the rules that it meets, its kinds of words, and their order."""

from collections.abc import Container, Iterator, Sequence
from itertools import combinations, pairwise

from repotell.engine.prompts.vocabulary import vocabulary
from repotell.engine.retrieval.terms import stem
from repotell.engine.routing.outline import clauses, rules_met
from repotell.engine.routing.rules import kinds_of
from repotell.engine.routing.terms import Term


def features(found: Sequence[Term]) -> Iterator[str]:
    """Plain words that the repository does not know count for little, so that rambling does not drown the request.

    A name starts with its family: k kind, i inflection, w word, p pair, o opener, r request, b neighbours,
    n weighty neighbours, q opener and kind, s shape, u kind with nothing to anchor it.
    """
    yield "bias"
    spoken = [term for term in found if term.kind not in kinds_of("silent")]
    for term in spoken:
        if not _is_plain(term) and term.kind not in kinds_of("light"):
            yield f"k {term.slot}"
            yield f"k {term.kind} {term.standing}" if term.standing else f"i {term.kind}-{term.ending}"
        if term.kind not in kinds_of("light") and term.kind in ("word", *vocabulary().phrases):
            yield f"w {' '.join(map(stem, term.text.split()))}"
    present = {term.slot for term in spoken if _is_weighty(term)}
    yield from (f"p {first} {second}" for first, second in combinations(sorted(present), 2))
    for clause in clauses(found):
        yield from _of_clause(clause)
    yield from (rule.name for rule in rules_met(found))
    yield from _shape(spoken, present)


def _of_clause(clause: list[Term]) -> Iterator[str]:
    """How a clause starts tells an order from a question."""
    if clause[0].kind == "request":
        if len(clause) == 1:
            return
        yield f"r {clause[1].slot}"
        clause = clause[1:]
    first = clause[0]
    opener = first.slot if first.standing else f"{first.kind}-{first.ending}"
    yield f"o {opener}"
    for length in (2, 3):
        if len(clause) >= length and not all(map(_is_plain, clause[:length])):
            yield f"o {' '.join([opener, *(term.slot for term in clause[1:length])])}"
    for one, other in pairwise(clause):
        if _is_weighty(one) or _is_weighty(other) or one.kind in ("the", "a"):
            yield f"b {one.slot} {other.slot}"
    weighty = [term for term in clause if _is_weighty(term)]
    for one, other in pairwise(weighty):
        yield f"n {one.slot} {other.slot}"
    yield from (f"q {opener} {term.slot}" for term in weighty if term is not first)


def _is_plain(term: Term) -> bool:
    return term.kind in ("word", "rare") and term.standing != "own"


def _is_weighty(term: Term) -> bool:
    return not _is_plain(term) and term.kind not in kinds_of("light")


def _shape(spoken: Sequence[Term], present: Container[str]) -> Iterator[str]:
    standings = [term.standing for term in spoken if term.standing]
    if standings:
        yield f"s unseen {round(2 * standings.count('unseen') / len(standings))}"
    else:
        yield "s no open words"
    anchored, technical = (any(kind in present for kind in kinds_of(name)) for name in ("anchor", "craft"))
    yield f"s anchored {anchored} technical {technical} open {bool(standings)}"
    if not anchored:
        yield from (f"u {term.slot} {technical}" for term in spoken if _is_weighty(term) and standings)
    if any(term.kind == "rare" and term.standing == "unseen" for term in spoken):
        yield f"s rare {anchored} {technical}"
    if sum(term.kind == "<tag>" for term in spoken) > 1:
        yield "s two tags"
