"""Ties each clause of a sentence to the fact that it words, and passes it only if it says what that fact says."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from repotell.engine.prose.clauses import Clause, actors, clauses, gist, lexicon, terms_of
from repotell.engine.prose.evidence import Evidence
from repotell.engine.retrieval.terms import stem

_LABEL = re.compile(r"(Added|Removed|Deprecated|Fixed|Security|Performance): ")
_CAUSE = re.compile(r"(?i)\b(?:because|so that|due to|in order to|as a result)\b")
_PART_OF_A_WHOLE = re.compile(r"(?i)(?:add|remove|drop|deprecate)\w* (.+?) (?:to|from|in|on|of) ")
_CONDITION_OR_MEANS = re.compile(r"\b(?:if|unless|by \w+ing)\b([^,;]*)")
_MIXED_CASE = re.compile(r"\b[A-Za-z]+[A-Z][a-z]+\b")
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
_OPPOSITES = ({"from", "to"}, {"before", "after"})
_TERMS_FOR_EACH_FREE_WORD = 3
_SHORTEST_SHARED_START = 4


@dataclass(frozen=True)
class Verdict:
    """`facts` are the places, from 0, of those that the sentence words. `fault` is empty if it agrees with them."""

    facts: tuple[int, ...] = ()
    fault: str = ""


@dataclass(frozen=True)
class _Fact:
    """`label` is what its opening, such as "Fixed: ", says happened. In "add X to Y", `changed_part` is X."""

    label: str
    text: str
    statements: Sequence[Clause]
    terms: frozenset[str]
    actors: frozenset[str]
    changed_part: frozenset[str]


class Meaning:
    """The words of `subject` may be used, but prove nothing."""

    def __init__(self, facts: Sequence[Evidence], subject: str = "") -> None:
        self._facts = list(map(_fact, facts))
        self._terms = frozenset(term for fact in self._facts for term in fact.terms)
        self._gists = [gist(fact.text) for fact in facts]
        self._lower_case_words = {word for fact in facts for word in re.findall(r"\b[a-z]+\b", fact.text)}
        self._subject = terms_of(subject)
        self._subject_names = {name for clause in clauses(subject) for name in clause.names}

    def judge(self, sentence: str) -> Verdict:
        """One that is a fact in other grammar needs no taking apart."""
        sentence = _MIXED_CASE.sub(self._as_spelled, sentence)
        if (said := gist(sentence)) and said in self._gists:
            return Verdict((self._gists.index(said),))
        return self._by_clauses(sentence)

    def _by_clauses(self, sentence: str) -> Verdict:
        tied: list[int] = []
        founded: set[str] = set()
        free: set[str] = set()
        adds_to_subject = False
        parts = list(map(self._in_the_facts_words, clauses(sentence)))
        said = frozenset(term for clause in parts for term in clause.terms)
        for clause in parts:
            unknown = clause.terms - self._terms - self._subject
            if padding := unknown & lexicon().padding:
                return Verdict(fault=f"padding: {min(padding)}")
            if clause.terms.isdisjoint(self._terms):
                if unknown or (clause.change and not self._has_change(clause.change)):
                    return Verdict(fault=f"no fact for: {' '.join(sorted(unknown)) or clause.change}")
                continue
            at = self._nearest(clause, tied)
            fact = self._facts[at]
            if fault := _disagreement(self._in_context(clause, at, parts), fact) or self._borrowed(clause, fact):
                return Verdict(fault=fault)
            if fault := self._distortion(clause, fact, said):
                return Verdict(fault=fault)
            tied.append(at)
            founded |= clause.terms & fact.terms
            adds_to_subject |= bool(clause.terms & fact.terms - self._subject or clause.names - self._subject_names)
            free |= clause.terms - fact.terms - self._subject
        if (
            len(set(tied)) > 1
            and _CAUSE.search(sentence)
            and not any(_CAUSE.search(self._facts[at].text) for at in tied)
        ):
            return Verdict(fault="a cause that no fact gives")
        if not adds_to_subject:
            return Verdict(fault="padding: it words no fact")
        # One wrong word in a condition or a means changes the whole claim.
        if exact := free & terms_of(" ".join(_CONDITION_OR_MEANS.findall(sentence))):
            return Verdict(fault=f"no fact for: {' '.join(sorted(exact))}")
        if len(free) > max(1, len(founded) // _TERMS_FOR_EACH_FREE_WORD):
            return Verdict(fault=f"no fact for: {' '.join(sorted(free))}")
        return Verdict(tuple(dict.fromkeys(tied)))

    def _as_spelled(self, word: re.Match[str]) -> str:
        """A model writes "WeChat" for "wechat", which would be read as two words."""
        return word[0].lower() if word[0].lower() in self._lower_case_words else word[0]

    def _in_the_facts_words(self, clause: Clause) -> Clause:
        """Stemming leaves some forms of one word apart, such as "compress" and "compressor"."""

        def known(term: str) -> str:
            if term in self._terms or len(term) < _SHORTEST_SHARED_START or not term.isalpha():
                return term
            long_enough = (other for other in self._terms if len(other) >= _SHORTEST_SHARED_START)
            return min(
                (other for other in long_enough if other.startswith(term) or term.startswith(other)), default=term
            )

        return replace(
            clause,
            terms=frozenset(map(known, clause.terms)),
            denied=frozenset(map(known, clause.denied)),
            roles=tuple((known(term), role) for term, role in clause.roles),
        )

    def _has_change(self, change: str) -> bool:
        return any(change == statement.change for fact in self._facts for statement in fact.statements)

    def _nearest(self, clause: Clause, tied: Sequence[int]) -> int:
        """Among equals, one that it agrees with, and then one that the sentence is already about."""

        def fit(at: int) -> tuple[int, bool, bool]:
            fact = self._facts[at]
            named = sum(_mentions(fact.text, name) for name in clause.names)
            return len(clause.terms & fact.terms) + named, not _disagreement(clause, fact), at in tied

        return max(range(len(self._facts)), key=fit)

    def _in_context(self, clause: Clause, at: int, sentence: Sequence[Clause]) -> Clause:
        """It is enough for one of the clauses about a fact to say what happened."""
        if clause.change:
            return clause
        said = {other.change for other in sentence if other.terms & self._terms and self._nearest(other, ()) == at}
        return replace(clause, changes=clause.changes | said)

    def _distortion(self, clause: Clause, fact: _Fact, said: frozenset[str]) -> str:
        """A word may be added to a fact, or left out. But one put for another may mean anything, and a limit stays."""
        of_the_same_thing = (other.terms for other in self._facts if other.terms & fact.terms & clause.terms)
        added = clause.terms.difference(self._subject, *of_the_same_thing)
        lost = min(
            (statement.terms - said for statement in _nearest_statements(clause, fact)),
            key=len,
            default=frozenset[str](),
        )
        if limits := lost & lexicon().limits:
            return f"the fact's limit is missing: {min(limits)}"
        if borrowed := added & self._terms:
            return f"another fact's word: {min(borrowed)}"
        # The first word is most often the verb: "you can pick themes" words an addition, and "they plan to" nothing.
        if clause.roles[0][0] in added - lexicon().preventions and not clause.offers:
            return f"no fact for: {clause.roles[0][0]}"
        new_roles = {role for _, role in clause.roles} - {role for part in fact.statements for _, role in part.roles}
        is_directed = "instead" in new_roles or ("with" in new_roles and stem("replace") in clause.terms)
        if is_directed or ("from" in new_roles and clause.change != "removed"):
            return "a direction that the fact lacks"
        return f"{min(added)} in place of {min(lost)}" if added and lost else ""

    def _borrowed(self, clause: Clause, own: _Fact) -> str:
        """A name that only another fact has, so that what is said of it was said of something else."""
        for name in sorted(clause.names):
            if not _mentions(own.text, name) and any(_mentions(fact.text, name) for fact in self._facts):
                return f"another fact's name: {name}"
        return ""


def _mentions(text: str, name: str) -> bool:
    return bool(re.search(rf"(?<![^\W_])v?{re.escape(name.removeprefix('v'))}(?![^\W_]|\.\d)", text))


def _fact(evidence: Evidence) -> _Fact:
    text, label = evidence.text, ""
    if opening := _LABEL.match(text):
        text, label = text[opening.end() :], _LABELLED.get(opening[1], opening[1].lower())
    statements = [replace(clause, change=clause.change or label) for clause in clauses(text)]
    part = _PART_OF_A_WHOLE.match(text)
    changed_part = terms_of(part[1]) if part else frozenset()
    if evidence.source:
        text += f"\n{evidence.source.path or evidence.source.commit}"
    return _Fact(label, text.lower(), statements, terms_of(text), actors(text), changed_part)


def _disagreement(clause: Clause, fact: _Fact) -> str:
    """With the statements of the fact that are nearest to the clause. Agreeing with one of them is enough."""
    if clause.change == "added" and clause.patient in fact.actors:
        return f"added, where the fact only says what {clause.patient} does"
    is_of_the_whole = fact.changed_part and clause.terms.isdisjoint(fact.changed_part)
    if is_of_the_whole and clause.has_verb and clause.change == fact.statements[0].change:
        return f"{clause.change}, where the fact says that of a part of it"
    faults = [
        _other_change(clause, found, fact.label) or _other_polarity(clause, found) or _other_direction(clause, found)
        for found in _nearest_statements(clause, fact)
    ]
    return faults[0] if faults and all(faults) else ""


def _nearest_statements(clause: Clause, fact: _Fact) -> list[Clause]:
    overlaps = [len(clause.terms & statement.terms) for statement in fact.statements]
    most = max(overlaps, default=0)
    return [statement for statement, overlap in zip(fact.statements, overlaps, strict=True) if overlap == most]


def _other_change(clause: Clause, statement: Clause, label: str) -> str:
    stated, is_negative = statement.change, clause.negated or clause.prevents
    if mentioned := (clause.changes & _ENDED) - {clause.change, stated} - statement.changes:
        return f"{min(mentioned)}, which the fact does not mention"
    if clause.change in _ENDED and statement.condition in ("if", "unless") and not clause.condition:
        return "the fact's condition is missing"
    if clause.change:
        agrees = _supports(statement, clause) or (clause.change == label and stated not in _ENDED)
        return "" if agrees else f"{clause.change}, where the fact says {stated or 'nothing of the kind'}"
    if stated == "added" and "added" in statement.changes and not (clause.offers or "added" in clause.changes):
        return "not said to be added"  # "add a retry limit" does not mean that retries are limited
    if "disabled" in statement.changes - clause.changes and not is_negative:
        return "not said to be disabled"
    has_ended = stated in _ENDED or (
        "fixed" in statement.changes and clause.terms & statement.terms & lexicon().troubles
    )
    return f"not said to be {stated}" if has_ended and not is_negative and stated not in clause.changes else ""


def _supports(statement: Clause, clause: Clause) -> bool:
    claimed, stated = clause.change, statement.change
    if claimed == stated or stated == "deprecated":
        return claimed == stated
    if claimed in _NEGATIVE:
        return statement.negated or statement.prevents or {claimed, stated} == {"removed", "disabled"}
    if claimed in ("added", "enabled"):
        if stated in _ENDED:
            return clause.negated
        if not stated and (statement.negated or statement.prevents):
            return clause.negated or clause.prevents
    return (claimed in statement.changes and claimed not in _ENDED) or stated in _ALSO_SUPPORTS.get(claimed, ())


def _other_direction(clause: Clause, statement: Clause) -> str:
    """As in "from 30" for "to 30", "use B instead of A" for "use A instead of B", or "B wraps A" for "A wraps B"."""
    if any(act[::-1] in statement.acts for act in clause.acts - statement.acts):
        return "the other way round"
    stated, claimed = _sole_roles(statement), _sole_roles(clause)
    moves = {(stated[term], claimed[term]) for term in stated.keys() & claimed.keys() if stated[term] != claimed[term]}
    if any({old, new} in _OPPOSITES or (new, old) in moves for old, new in moves):
        return "the other way round"
    return ""


def _sole_roles(clause: Clause) -> dict[str, str]:
    counts = Counter(term for term, _ in clause.roles)
    return {term: role for term, role in clause.roles if counts[term] == 1}


def _other_polarity(clause: Clause, statement: Clause) -> str:
    if clause.negated and not statement.negated:
        denies_the_change = clause.change and clause.change == statement.change
        if denies_the_change or not (statement.prevents or statement.change in _NEGATIVE):
            return "a negation that the fact lacks"
    if clause.prevents and not (statement.prevents or statement.negated or statement.change in _NEGATIVE):
        return "it prevents what the fact states"
    is_negative = clause.negated or clause.prevents or clause.change in _NEGATIVE
    if statement.denied & clause.terms and not is_negative:
        return "the fact's negation is missing"
    return ""
