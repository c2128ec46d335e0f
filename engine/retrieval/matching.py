"""How well each chunk and file matches a query's words: BM25 over the postings of the full-text index."""

import math
from dataclasses import dataclass

import numpy as np

from repotell.engine.retrieval.corpus import Corpus, Numbers
from repotell.engine.retrieval.query import STOP_WORDS, Query, Word
from repotell.engine.retrieval.terms import fold, stem, terms
from repotell.engine.retrieval.wordings import wordings
from repotell.indexes.code import IN_DOC, IN_NAME

_SATURATION, _LENGTH_EFFECT = 1.2, 0.35
_NAME_WEIGHT, _DOC_WEIGHT = 3.0, 1.5
_OTHER_SPELLING = 0.4
_PHRASE_WORDS = range(3, 40)


@dataclass(frozen=True)
class Match:
    """Each runs from 0 to about 1."""

    chunks: Numbers
    coverage: Numbers
    """For each file, the share of the query that occurs in it, with rare words counting most."""
    file_names: Numbers
    """For each file, how much of its name the query spells."""
    paths: Numbers
    """For each file, how much of the query its path spells."""


def spellings(corpus: Corpus, word: Word) -> dict[str, float]:
    """Code shortens words (`auth`) or has others (`limit` for cap), and stemming parts `config` from `configure`."""
    others = [word.text[:length] for length in range(4, min(len(word.text) - 1, 12))]
    others = [stem(start) for start in others if start not in STOP_WORDS]
    if len(word.stem) > 3:
        known, longest = len(corpus.posting(word.stem).chunks), len(word.stem) + (2 if len(word.stem) > 4 else 0)
        others += [term for term in corpus.completions(word.stem) if not known or len(term) <= longest]
    others += sorted(word.alike | wordings().alike.get(word.stem, frozenset()))
    return dict.fromkeys(others, _OTHER_SPELLING) | {word.stem: 1.0}


def rarity(holders: float, among: int) -> float:
    return math.log(1 + (among - holders + 0.5) / (holders + 0.5))


def match(corpus: Corpus, query: Query) -> Match:
    lengths = corpus.chunk_lengths
    damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * lengths / lengths.mean())
    in_name, in_path, name_parts = corpus.path_index
    chunks, (coverage, file_names, paths) = np.zeros(len(lengths)), np.zeros((3, len(corpus.paths)))
    slots = [(spellings(corpus, word), word.weight, False) for word in query.words]
    compounds = [term for term in query.compounds if term in in_path or len(corpus.posting(term).chunks)]
    slots += [({term: 1.0}, 1.5 if query.is_name else 0.5, True) for term in compounds]
    # Initials spell something by chance too often, unless a file or folder is named so.
    slots += [({term: 1.0}, 1.0, True) for term in query.acronyms if term in in_path]
    total = 0.0
    for forms, weight, compound in slots:
        body, extra = np.zeros((2, len(lengths)))
        named, placed = np.zeros((2, len(corpus.paths)))
        for term, share in sorted(forms.items(), key=lambda form: form[1]):
            named[in_name.get(term, [])] = placed[in_path.get(term, [])] = min(1, 2 * share)
            if len((posting := corpus.posting(term)).chunks):
                body[posting.chunks] += share * posting.counts
                for mark, factor in ((IN_NAME, _NAME_WEIGHT), (IN_DOC, _DOC_WEIGHT)):
                    posting = corpus.posting(mark + term)
                    extra[posting.chunks] += share * factor * posting.counts
        held = np.flatnonzero(body)
        if not (len(held) or placed.any()):
            continue
        worth, counts = weight * rarity(float(body[held].clip(max=1).sum()), len(lengths)), body[held] + extra[held]
        chunks[held] += worth * counts / (counts + damping[held])
        file_names += named if compound else weight * named / name_parts
        paths += worth * placed
        if query.is_name or not compound:
            in_content = np.bincount(corpus.chunk_content[held], body[held], len(corpus.content_ids))
            coverage += worth * np.maximum(in_content[corpus.file_content], placed).clip(max=1)
            total += worth
    total = total or 1
    return Match(chunks / total, coverage / total, file_names.clip(max=1), paths / total)


def defining(corpus: Corpus, query: Query) -> Numbers:
    """For each chunk, from 0 to 1, how surely it defines a name that the query spells."""
    found = np.zeros(len(corpus.chunk_lengths))
    for written in query.names[:8]:
        if not (rows := corpus.definitions(fold(written))):
            continue
        # In a sentence, a name that many files define, such as `run`, points at none of them.
        share = 1 if query.is_name else len({int(corpus.chunk_content[row[0]]) for row in rows}) ** -0.5
        for chunk, name, strength in rows:
            found[chunk] = max(found[chunk], share * strength / 10 * (1 if name == written else 0.7))
    return found


def quoting(corpus: Corpus, query: Query) -> Numbers:
    """For each chunk, 1 if it holds the whole query word for word, as for a pasted error message."""
    found = np.zeros(len(corpus.chunk_lengths))
    if len(query.text.split()) in _PHRASE_WORDS and len(query.words) > 1:
        places = corpus.place(np.array(corpus.index.with_phrase(terms(query.text)), np.int64))
        found[places[places >= 0]] = 1
    return found
