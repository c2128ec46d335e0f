"""A prompt as the rules see it: clauses, each a row of kinds."""

import re
from collections.abc import Sequence

from repotell.engine.routing.rules import Rule, kinds_of, rules
from repotell.engine.routing.terms import Term

_LEAD = re.compile(r"(?:request|(?:we |i )?want to|(?:we|i) should|you should)(?= |$)")


def rules_met(found: Sequence[Term]) -> list[Rule]:
    line = f" ; {' '.join(f'{_outline(clause)} ;' for clause in clauses(found))} "
    if found and found[-1].text == "?" and " ask " not in line and len(found) < 6:
        line = f"{line[:-2]}question ; "
    kinds = set(line.split()) | _familiarity(found)
    return [rule for rule in rules() if rule.holds(line, kinds)]


def _familiarity(found: Sequence[Term]) -> set[str]:
    """Judged by the words that not every project uses."""
    standings = {term.standing for term in found if term.kind in ("rare", "everyday")}
    if "unseen" in standings or any(term.kind == "<name>" for term in found):
        return {"foreign"}
    plain = {term.standing for term in found if term.kind == "word"}
    return {"familiar"} if standings else {"known"} if plain and "unseen" not in plain else set()


def _outline(clause: list[Term]) -> str:
    """The kinds of a clause's words, with its imperative or its question marked."""
    kinds = [term.kind if term.kind == "rare" and term.standing != "own" else term.slot for term in clause]
    lead = _LEAD.match(" ".join(kinds))
    at = len(lead[0].split()) if lead else 0
    if at == len(clause):
        return " ".join(kinds)
    first, following, requested = clause[at], "".join(kinds[at + 1 : at + 2]), kinds[0] == "request"
    # Any word can be a verb where only a verb can stand.
    unlisted = bool(first.standing) and (lead or following in ("the", "all", "a", "our"))
    unlisted = unlisted or (requested and first.kind in ("do", "has"))
    if (first.kind in kinds_of("verb") or unlisted) and (requested or not first.ending):
        kinds[at : at + 1] = ["order", "verb" if unlisted else kinds[at]]
        return " ".join(kinds[requested:])
    if first.kind in ("in", "with", "for", "from", "to") and following in ("which", "what", "where", "who"):
        kinds[at] = "ask"
    elif first.kind in kinds_of("asking"):
        kinds.insert(at, "ask")
    return " ".join(kinds)


def clauses(found: Sequence[Term]) -> list[list[Term]]:
    groups: list[list[Term]] = [[]]
    for term in found:
        if term.kind in ("stop", "and", "request"):
            groups.append([])
        if term.kind not in (*kinds_of("silent"), "and"):
            groups[-1].append(term)
    return [clause for clause in groups if clause]
