"""Ties each clause of a sentence to the fact that it words, and passes it only if it says what that fact says."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from repotell.engine.prose.clauses import Clause, clauses, lexicon, terms_of
from repotell.engine.prose.evidence import Evidence

_LABEL = re.compile(r"(Added|Removed|Deprecated|Fixed|Security|Performance): ")
_LABELLED = {"Security": "fixed", "Performance": "faster"}
_ENDED = frozenset({"removed", "deprecated", "disabled"})
_NEGATIVE = frozenset({"removed", "disabled", "fixed"})
# Besides the same word, what a fact may say for a sentence to claim each of these.
_ALSO_SUPPORTS = {
    "added": {"", "enabled", "more"},
    "enabled": {"", "added", "fixed"},
    "more": {"added", "faster"},
    "less": {"faster"},
    "faster": {"less"},
}
_TERMS_FOR_EACH_FREE_WORD = 4
_SHORTEST_SHARED_START = 4


@dataclass(frozen=True)
class Verdict:
    """`facts` are the places, from 0, of those that the sentence words. `fault` is empty if it agrees with them."""

    facts: tuple[int, ...] = ()
    fault: str = ""


@dataclass(frozen=True)
class _Fact:
    """`label` is what its opening, such as "Fixed: ", says happened."""

    label: str
    statements: Sequence[Clause]
    terms: frozenset[str]


class Meaning:
    """The words of `subject` may be used, but prove nothing."""

    def __init__(self, facts: Sequence[Evidence], subject: str = "") -> None:
        self._facts = list(map(_fact, facts))
        self._terms = frozenset(term for fact in self._facts for term in fact.terms)
        self._subject = terms_of(subject)

    def judge(self, sentence: str) -> Verdict:
        tied: list[int] = []
        founded: set[str] = set()
        free: set[str] = set()
        for clause in map(self._in_the_facts_words, clauses(sentence)):
            unknown = clause.terms - self._terms - self._subject
            if padding := unknown & lexicon().padding:
                return Verdict(fault=f"padding: {min(padding)}")
            if clause.terms.isdisjoint(self._terms):
                if unknown or (clause.change and not self._has_change(clause.change)):
                    return Verdict(fault=f"no fact for: {' '.join(sorted(unknown)) or clause.change}")
                continue
            at = self._nearest(clause, tied)
            fact = self._facts[at]
            if fault := _disagreement(clause, fact) or self._borrowed(clause, fact):
                return Verdict(fault=fault)
            tied.append(at)
            founded |= clause.terms & fact.terms
            free |= clause.terms - fact.terms - self._subject
        if not founded - self._subject:
            return Verdict(fault="padding: it words no fact")
        if len(free) > max(1, len(founded) // _TERMS_FOR_EACH_FREE_WORD):
            return Verdict(fault=f"no fact for: {' '.join(sorted(free))}")
        return Verdict(tuple(dict.fromkeys(tied)))

    def _in_the_facts_words(self, clause: Clause) -> Clause:
        """Stemming leaves some forms of one word apart, such as "compress" and "compressor"."""

        def known(term: str) -> str:
            if term in self._terms or len(term) < _SHORTEST_SHARED_START or not term.isalpha():
                return term
            long_enough = (other for other in self._terms if len(other) >= _SHORTEST_SHARED_START)
            return min(
                (other for other in long_enough if other.startswith(term) or term.startswith(other)), default=term
            )

        return replace(clause, terms=frozenset(map(known, clause.terms)), denied=frozenset(map(known, clause.denied)))

    def _has_change(self, change: str) -> bool:
        return any(change == statement.change for fact in self._facts for statement in fact.statements)

    def _nearest(self, clause: Clause, tied: Sequence[int]) -> int:
        """Among equals, one that it agrees with, and then one that the sentence is already about."""

        def fit(at: int) -> tuple[int, bool, bool]:
            fact = self._facts[at]
            shared = clause.terms & fact.terms
            return len(shared) + len(shared & clause.names), not _disagreement(clause, fact), at in tied

        return max(range(len(self._facts)), key=fit)

    def _borrowed(self, clause: Clause, own: _Fact) -> str:
        """A name from another fact, to which something else happened."""
        for name in sorted(clause.names - own.terms - self._subject):
            about = replace(clause, terms=frozenset({name}))
            holders = [fact for fact in self._facts if name in fact.terms]
            if holders and all(_disagreement(about, fact) for fact in holders):
                return f"another fact's name: {name}"
        return ""


def _fact(evidence: Evidence) -> _Fact:
    text, label = evidence.text, ""
    if opening := _LABEL.match(text):
        text, label = text[opening.end() :], _LABELLED.get(opening[1], opening[1].lower())
    statements = [replace(clause, change=clause.change or label) for clause in clauses(text)]
    path = evidence.source.path if evidence.source else None
    return _Fact(label, statements, terms_of(f"{text}\n{path or ''}"))


def _disagreement(clause: Clause, fact: _Fact) -> str:
    """With the statements of the fact that are nearest to the clause. Agreeing with one of them is enough."""
    overlaps = [len(clause.terms & statement.terms) for statement in fact.statements]
    most = max(overlaps, default=0)
    nearest = [statement for statement, overlap in zip(fact.statements, overlaps, strict=True) if overlap == most]
    faults = [_other_change(clause, found, fact.label) or _other_polarity(clause, found) for found in nearest]
    return faults[0] if faults and all(faults) else ""


def _other_change(clause: Clause, statement: Clause, label: str) -> str:
    claimed, stated = clause.change, statement.change
    if not claimed:
        is_ending = stated in _ENDED and not (clause.negated or clause.prevents)
        return f"not said to be {stated}" if is_ending else ""
    if stated == "deprecated":
        agrees = claimed == stated
    elif claimed in ("removed", "disabled", "fixed") and (statement.negated or statement.prevents):
        agrees = True
    elif claimed == "added" and not stated and (statement.negated or statement.prevents):
        agrees = clause.negated or clause.prevents
    else:
        agrees = claimed in {stated, *statement.changes} or stated in _ALSO_SUPPORTS.get(claimed, ())
    if agrees or (claimed == label and stated not in _ENDED):
        return ""
    return f"{claimed}, where the fact says {stated or 'nothing of the kind'}"


def _other_polarity(clause: Clause, statement: Clause) -> str:
    if clause.negated and not statement.negated:
        denies_the_change = clause.change and clause.change == statement.change
        if denies_the_change or not (statement.prevents or statement.change in _NEGATIVE):
            return "a negation that the fact lacks"
    is_negative = clause.negated or clause.prevents or clause.change in _NEGATIVE
    if statement.denied & clause.terms and not is_negative:
        return "the fact's negation is missing"
    return ""
