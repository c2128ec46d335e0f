"""Whether a repository knows the words of a text."""

from dataclasses import dataclass

from repotell.engine.repository import Repository
from repotell.engine.retrieval.corpus import Corpus, corpus
from repotell.engine.retrieval.query import STOP_WORDS, Query, parse
from repotell.engine.retrieval.terms import fold, words
from repotell.job import Job


@dataclass(frozen=True)
class Familiarity:
    symbols: tuple[str, ...] = ()
    """The names that are defined here, as the code spells them."""
    unknown: tuple[str, ...] = ()
    """The words that occur in no file and no path."""


def familiarity(repository: Repository, job: Job, text: str) -> Familiarity:
    return familiarity_in(corpus(repository, job), parse(text[:4000])) if words(text[:4000]) else Familiarity()


def familiarity_in(files: Corpus, query: Query) -> Familiarity:
    symbols = []
    for written in dict.fromkeys(word for word in words(query.text)[:100] if word.lower() not in STOP_WORDS):
        if defined := [(name == written, strength, name) for _, name, strength in files.definitions(fold(written))]:
            symbols.append(max(defined)[2])
    unknown = (w for w in query.words if not len(files.posting(w.stem).chunks) and w.stem not in files.path_index[1])
    return Familiarity(tuple(symbols), tuple(word.text for word in unknown))
