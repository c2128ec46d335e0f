"""A question's own words: the cues that fill in a query, and the topic that is left between them."""

import re
import tomllib
from collections.abc import Container, Sequence
from dataclasses import replace
from functools import cache
from itertools import product

from repotell import resources
from repotell.engine.documents.answer.queries.query import Event, Operation
from repotell.engine.prompts.sentence import Sentence
from repotell.engine.prompts.vocabulary import lemma, vocabulary
from repotell.engine.prompts.words import Word
from repotell.engine.retrieval.query import STOP_WORDS
from repotell.engine.retrieval.terms import stem
from repotell.engine.retrieval.wordings import wordings

_COURTESIES = ("filler", "request", "want", "this_project", "pull_request")
_BEFORE_A_TOPIC = ("about", "on", "for", "of", "knows", "wrote", "owns", "maintains")
_AFTER_A_TOPIC = ("code", "logic", "module", "handling", "class", "package", "option", "flag", "method", "function")

Phrases = frozenset[tuple[str, ...]]


@cache
def _word_lists() -> dict[str, dict[str, Phrases]]:
    def phrases(listed: str) -> Phrases:
        choices = (product(*(word.split("/") for word in phrase.split())) for phrase in listed.split(","))
        return frozenset(tuple(map(lemma, phrase)) for group in choices for phrase in group)

    tables = tomllib.loads(resources.text("routing/queries.toml"))
    return {name: {group: phrases(listed) for group, listed in table.items()} for name, table in tables.items()}


def cues_in(sentence: Sentence, topic: Container[Word] = ()) -> tuple[str, ...]:
    """In the order of the question. The words of its `topic` are none."""
    said = [lemma(word.text) if _is_plain(sentence, word) and word not in topic else "" for word in sentence.words]
    found = []
    for at in range(len(said)):
        starts = {tuple(said[at : at + length]) for length in (1, 2, 3)}
        groups = [group for group, phrases in _word_lists()["cues"].items() if not starts.isdisjoint(phrases)]
        found += [group for group in groups if group != "whether" or at == 0]
    return tuple(dict.fromkeys(found))


def is_cue(word: Word) -> bool:
    return any((lemma(word.text),) in phrases for phrases in _word_lists()["cues"].values())


def _is_plain(sentence: Sentence, word: Word) -> bool:
    """As against `last` in backticks, in last-modified or in --last, and as against CORS."""
    is_acronym = word.written.isupper() and len(word.written) > 2 and not sentence.prompt.isupper()
    is_joined = re.search(r"-\w|\w-", sentence.prompt[max(word.start - 1, 0) : word.end + 1])
    return not (word.code_like or is_acronym or is_joined)


def topic_of(sentence: Sentence, operation: Operation, project: str, taken: Container[Word]) -> list[Word]:
    """From the first word that does more than frame the question to the last. Stop words and `taken` ones go."""
    words = [word for word in _free_words(sentence, project) if word not in taken]
    words = [word for word in words if word.text not in STOP_WORDS or not _is_plain(sentence, word)]
    frames = _word_lists()["frame"]
    frame = frames["any"] | frames.get(operation, frozenset())

    def tells(word: Word) -> bool:
        is_framing = (lemma(word.text),) in frame or word.text.isdigit()
        return word.text != "go-to" and not (is_framing and _is_plain(sentence, word))

    telling = [word for word in words if tells(word)]
    # Words with which anything is asked are a topic only where there is no other.
    things = [word for word in telling if stem(word.text) not in wordings().asking or not _is_plain(sentence, word)]
    telling = things if things or operation is Operation.WORK else telling
    telling += [w for w in words if (lemma(w.text),) not in frames["never"] and _is_noun(sentence, w, telling)]
    if not telling:
        return []
    first, last = min(map(words.index, telling)), max(map(words.index, telling))
    # A number after a word is its version, as in "Node 18".
    topic = words[first : last + 1 + any(word.text.isdigit() for word in words[last + 1 : last + 2])]
    return _without_verb(sentence, topic) if operation is Operation.EVENT else topic


def _without_verb(sentence: Sentence, topic: list[Word]) -> list[Word]:
    """In "when did the pool gain a limit?", what befell the subject stands in the middle of it."""
    if set(cues_in(sentence, topic)).isdisjoint(Event):
        for verb in topic[1:-1]:
            rest = [word for word in topic if word != verb]
            if not set(cues_in(sentence, rest)).isdisjoint(Event):
                return rest
    return topic


def _is_noun(sentence: Sentence, word: Word, telling: Sequence[Word]) -> bool:
    """As "file" is in "the file upload", "the history code" and "who knows the context?"."""
    at = sentence.index(word) if word in sentence.words else 0
    if sentence.text_at(at - 1) != "the":
        return False
    following = sentence.words[at + 1 : at + 2]
    if following and (following[0] in telling or following[0].text in _AFTER_A_TOPIC):
        return True
    return not telling and sentence.text_at(at - 2) in _BEFORE_A_TOPIC


def _free_words(sentence: Sentence, project: str) -> list[Word]:
    """Those that name no person, path, release, day or commit, with what a hyphen joins as one."""
    found: list[Word] = []
    for concept, start, end in vocabulary().find([word.text for word in sentence.words]):
        for at, word in enumerate(sentence.words[start:end], start):
            if word.placeholder or word.spelled_out or sentence.reference_at(at) or not re.search(r"\w", word.written):
                continue
            if found and sentence.prompt[found[-1].end : word.start] == "-":
                written = sentence.prompt[found[-1].start : word.end]
                found[-1] = replace(word, written=written, text=written.lower(), start=found[-1].start)
            elif not _is_plain(sentence, word) or (concept not in _COURTESIES and word.text != project):
                found.append(word)
    return found
