"""Which entry of one text is which of another, though it has been moved or reworded."""

import re
from collections import defaultdict
from collections.abc import Sequence

from rapidfuzz import fuzz, process

from repotell.engine.saved.revising.outline import Part, plain

_ALIKE = 80
_REFERENCE = r"PR #\d+|[\w./-]*[#!]\d+|[0-9a-f]{7,64}|[A-Z][A-Z\d]+-[\w-]+"
_LINKED = rf"`?(?:{_REFERENCE})`?|\[`?(?:{_REFERENCE})`?\]\([^)\s]*\)"
_CITATION = re.compile(rf" \(((?:{_LINKED})(?:, (?:{_LINKED}))*)\)(, by .*| \*\(needs review.*)?$")
_SUBJECT = re.compile(r"[|*\[ ]*`([^`]+)`")
_SHORT_HASH = 7


def without_citation(words: str) -> tuple[str, str]:
    """What an entry says, and the pull requests, commits and authors that close it."""
    found = _CITATION.search(words)
    return (words[: found.start()], found[0]) if found else (words, "")


def cited(words: str) -> list[str]:
    found = _CITATION.search(words)
    names = plain(found[1]).split(", ") if found else []
    return [name[:_SHORT_HASH] if name.isalnum() else name for name in names]


def paired(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """Places in `old`, to places in `new`: by the same words, then by what both cite, then by likeness."""
    places = defaultdict(list)
    for at in reversed(range(len(new))):
        places[new[at]].append(at)
    pairs = {at: places[words].pop() for at, words in enumerate(old) if places[words]}
    for candidates in (_citing_the_same, _alike):
        taken = set(pairs.values())
        left = {at: words for at, words in enumerate(old) if at not in pairs}
        right = {at: words for at, words in enumerate(new) if at not in taken}
        for _, ours, theirs in sorted(candidates(left, right), key=lambda found: -found[0]) if left and right else ():
            if ours not in pairs and theirs not in taken:
                pairs[ours] = theirs
                taken.add(theirs)
    return pairs


def paired_parts(old: Sequence[Part], new: Sequence[Part]) -> dict[Part, Part]:
    pairs = paired([part.words for part in old], [part.words for part in new])
    return {old[ours]: new[theirs] for ours, theirs in pairs.items()}


def _said(words: str) -> str:
    return plain(without_citation(words)[0])


def _citing_the_same(left: dict[int, str], right: dict[int, str]) -> list[tuple[float, int, int]]:
    citing = defaultdict(list)
    for at, words in right.items():
        for name in cited(words):
            citing[name].append((at, _said(words)))
    found = []
    for ours, words in left.items():
        said = _said(words)
        found += [(fuzz.ratio(said, other), ours, theirs) for name in cited(words) for theirs, other in citing[name]]
    return found


def _alike(left: dict[int, str], right: dict[int, str]) -> list[tuple[float, int, int]]:
    """Two entries that cite different work, or open with different names, are never one."""
    every = {at: _said(words) for at, words in right.items()}
    uncited = {at: said for at, said in every.items() if not cited(right[at])}
    found = []
    for ours, words in left.items():
        choices = uncited if cited(words) else every
        for _, score, theirs in process.extract(_said(words), choices, scorer=fuzz.ratio, score_cutoff=_ALIKE):
            one, other = _SUBJECT.match(words), _SUBJECT.match(right[theirs])
            if not (one and other) or one[1] == other[1]:
                found.append((score, ours, theirs))
    return found
