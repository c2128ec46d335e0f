"""Tells when a repository does not hold the answer. A search always has a best hit, even for what is not there."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from repotell.engine.documents.answer.reader import Place, Reader, share
from repotell.engine.documents.answer.topic import Topic
from repotell.engine.prose.checker import is_english
from repotell.engine.retrieval.query import Query, Word
from repotell.engine.retrieval.scoring import Found, named_files
from repotell.engine.retrieval.terms import parts, stem, words
from repotell.engine.retrieval.wordings import wordings
from repotell.engine.text.paths import Role

_ENOUGH_WORDS = 0.4
_MOST_WORDS = 0.55
_NEARLY_ALL_WORDS = 0.7
_CLOSE_IN_MEANING = 0.45
_SAME_IN_MEANING = 0.55
_MAIN_WORD = 0.3
_FAINT = 0.25
# What is only typed in or given as an instance, as in "a size like +10k" or `myOption`, need not be in the code.
_EXAMPLE = re.compile(r"""(?:\b(?:like|such as|e\.g\.,?) +(?!an? |the )|(?<!\S)(?=[+-]?\d))(\S+)""")
_MADE_UP = frozenset(("some", "my", "your", "foo", "baz", "xyz"))
_PASSAGES = 20
_PAGES = 8


@dataclass(frozen=True)
class Coverage:
    absent: tuple[str, ...]
    """The names, technical terms and main words of the question that occur in no file."""
    unanswerable: bool


@dataclass(frozen=True)
class _Lacking:
    names: Sequence[str]
    technical: Sequence[str]
    plain: Sequence[Word]


def coverage_of(reader: Reader, query: Query, hits: Sequence[Found], pointed: Place | None = None) -> Coverage:
    """Going by the hits of a plain search."""
    lacking, weights = _lacking(reader, query), reader.weights(query)
    absent = (*lacking.names, *lacking.technical)
    if (pointed and not lacking.names) or named_files(reader.files, query.text):
        return Coverage(absent, False)
    covered = max((share(weights, f"{hit.path} {reader.passage(Place.of_hit(hit))}") for hit in hits), default=0)
    if absent:
        return Coverage(absent, not pointed and (bool(lacking.names) or covered < _NEARLY_ALL_WORDS))
    main = tuple(word.text for word in lacking.plain if weights.get(word.stem, 0) >= _MAIN_WORD * sum(weights.values()))
    return Coverage(main, covered < _ENOUGH_WORDS and not any(hit.similarity >= _CLOSE_IN_MEANING for hit in hits))


def coverage_of_topic(topic: Topic, pointed: Place | None) -> Coverage:
    """The more of the question's things the code lacks, the more of its other words one passage has to hold."""
    reader, lacking = topic.reader, _lacking(topic.reader, topic.query)
    named = (*lacking.names, *lacking.technical)
    total = sum(topic.weights.values())
    main = [word.text for word in lacking.plain if topic.weights[word.stem] >= _MAIN_WORD * total]
    if (pointed and not lacking.names) or named_files(reader.files, topic.query.text):
        return Coverage((*named, *main), False)
    code, pages = topic.passages.best([Role.SOURCE], _PASSAGES), topic.passages.best(topic.page_roles, _PAGES)
    in_code, in_pages = _covered(topic, code), _covered(topic, pages)
    nearness = max((hit.similarity for hit in [*code, *pages]), default=0)
    things = [word for word in topic.query.words if _is_thing(word) and word not in lacking.plain]
    elsewhere = [word.text for word in things if reader.mentions(word.text) and not _in_source(reader, word)]
    if lacking.names:
        unanswerable = not pointed
    elif lacking.technical:
        unanswerable = max(in_code, in_pages) < _NEARLY_ALL_WORDS
    elif topic.query.roles or topic.wants_usage or not code:
        hits = topic.passages.best([*topic.query.roles, Role.EXAMPLE, Role.OTHER], _PAGES)
        unanswerable = max(in_code, in_pages, _covered(topic, hits)) < _ENOUGH_WORDS and nearness < _CLOSE_IN_MEANING
    elif lacking.plain or elsewhere:
        is_held = in_code >= _MOST_WORDS or in_pages >= _NEARLY_ALL_WORDS
        unanswerable = not is_held and nearness < (_CLOSE_IN_MEANING if in_code >= _ENOUGH_WORDS else _SAME_IN_MEANING)
    else:
        unanswerable = max(in_code, in_pages) < _ENOUGH_WORDS and nearness < _CLOSE_IN_MEANING
    if unanswerable:
        return Coverage((*named, *(word.text for word in lacking.plain)), True)
    return Coverage((*named, *main), False)


def _covered(topic: Topic, hits: Sequence[Found]) -> float:
    return max((topic.share(hit.path, topic.reader.passage(Place.of_hit(hit))) for hit in hits), default=0)


def _is_thing(word: Word) -> bool:
    """As against the words with which anything is asked or told, such as "decide" and "keep"."""
    known = wordings()
    is_telling = word.weight > _FAINT and len(word.text) > 1
    return is_telling and word.stem not in known.asking and word.stem not in known.everyday


def _in_source(reader: Reader, word: Word) -> bool:
    return any(map(reader.in_source, {word.stem, *wordings().alike.get(word.stem, ())}))


def _is_within_a_name(reader: Reader, query: Query, name: str) -> bool:
    """As camelCase is in `separateCamelCase`. A name that is marked as code is meant whole."""
    if "_" in name or f"{name}`" in query.text or f"{name}(" in query.text or len(parts(name)) < 2:
        return False
    return bool(reader.files.index.with_phrase(" ".join(map(stem, parts(name)))))


def _lacking(reader: Reader, query: Query) -> _Lacking:
    examples = {word for example in _EXAMPLE.findall(query.text[:2000]) for word in words(example)}
    examples |= {name for name in query.names if _MADE_UP.intersection(parts(name))}
    # A capitalised word, or one written as code, has to be there as a whole.
    names = [name for name in query.names if name[2:] and not reader.mentions(name) and name not in examples]
    names = [name for name in names if len(parts(name)) > 1 or not is_english(name.lower())]
    names = [name for name in names if not _is_within_a_name(reader, query, name)]
    spelled = {part for name in [*names, *examples] for part in parts(name)}
    unknown = [
        word
        for word in query.words
        if _is_thing(word) and word.text not in spelled and not word.text.isdigit() and not reader.mentions(word.text)
        if not any(map(reader.has_term, wordings().alike.get(word.stem, ())))
    ]
    technical = [word.text for word in unknown if not is_english(word.text)]
    return _Lacking(names, technical, [word for word in unknown if word.text not in technical])
