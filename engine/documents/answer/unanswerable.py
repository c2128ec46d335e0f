"""Tells when a repository does not hold the answer. A search always has a best hit, even for what is not there."""

from collections.abc import Sequence
from dataclasses import dataclass

from repotell.engine.documents.answer.reader import Place, Reader, share
from repotell.engine.prose.checker import is_english
from repotell.engine.retrieval.matching import spellings
from repotell.engine.retrieval.query import Query
from repotell.engine.retrieval.scoring import Found, named_files
from repotell.engine.retrieval.terms import parts
from repotell.engine.retrieval.vocabulary import familiarity_in

_ENOUGH_WORDS = 0.4
_NEARLY_ALL_WORDS = 0.7
_CLOSE_IN_MEANING = 0.45
_MAIN_WORD = 0.5


@dataclass(frozen=True)
class Coverage:
    absent: tuple[str, ...]
    """The names, technical terms and main words of the question that occur in no file."""
    unanswerable: bool


def coverage_of(reader: Reader, query: Query, hits: Sequence[Found], pointed: Place | None = None) -> Coverage:
    files = reader.files
    unknown = familiarity_in(files, query).unknown
    # A capitalised word, or one written as code, has to be there as a whole.
    names = [name for name in query.names if not reader.mentions(name)]
    names = [name for name in names if name[2:] and (len(parts(name)) > 1 or not is_english(name.lower()))]
    spelled = {part for name in names for part in parts(name)}
    technical = [
        word for word in unknown if word not in spelled and word[1:] and not word.isdigit() and not is_english(word)
    ]
    absent = (*names, *technical)
    if (pointed and not names) or named_files(files, query.text):
        return Coverage(absent, False)
    weights = reader.weights(query)
    covered = max((share(weights, f"{hit.path} {reader.passage(Place.of_hit(hit))}") for hit in hits), default=0)
    if absent:
        return Coverage(absent, not pointed and (bool(names) or covered < _NEARLY_ALL_WORDS))
    # An everyday word may be put otherwise in the code, so its absence is told but decides nothing.
    main = [word for word in query.words if weights.get(word.stem, 0) >= _MAIN_WORD * sum(weights.values())]
    weighty = tuple(w.text for w in main if w.text in unknown and not any(map(reader.mentions, spellings(files, w))))
    return Coverage(weighty, covered < _ENOUGH_WORDS and not any(hit.similarity >= _CLOSE_IN_MEANING for hit in hits))
