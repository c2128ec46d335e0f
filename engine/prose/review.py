"""Which sentences of a reply are worth showing: whole, true to the facts, and new to the page."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from repotell.engine.prose.checker import CITATION, Checker
from repotell.engine.prose.clauses import lexicon, terms_of
from repotell.engine.prose.evidence import Evidence
from repotell.engine.prose.meaning import Meaning
from repotell.engine.prose.prompt import Prompt
from repotell.engine.prose.reasoning import CLOSING_TAG, is_reasoning
from repotell.engine.retrieval.terms import stem, words
from repotell.engine.text.markdown import CODE_SPAN
from repotell.engine.text.sentences import is_prose, pieces

ECHO, UNWANTED = "echo", "unwanted"

_CONNECTIVE = re.compile(r"(?:Additionally|Also|Furthermore|Moreover|In addition|However|Finally|Lastly|Meanwhile), +")
_POINTS_BACK = re.compile(r"(?:Its?|They|Their|These|Those|That|Otherwise|Then|This(?! (?:release|version|update)))\b")
_TOPIC = re.compile(r"This (?:release|version|update|change|branch)\b|They\b")
_ABOUT_THE_PROMPT = re.compile(r"(?i)\b(?:the|these|those) (?:given |provided |above )?(?:facts|evidence|excerpts?)\b")
# A tail that a sentence is whole without.
_AFTERTHOUGHT = re.compile(r", (?:which|making|allowing|ensuring|providing|improving|enabling|enhancing|resulting)\b.*")
_PLAIN_SPAN = re.compile(r"`([A-Za-z]+)`(?: (method|function|class)\b)?")
_LABEL = re.compile(r"^[A-Z][a-z]+(?: changes)?: ")
_FEWEST_WORDS = 2
_FEWEST_TERMS_LEFT = 3
_NEW_TERMS = 2


@dataclass(frozen=True)
class Sentence:
    """`facts` are the places, from 0, of those that it words. One with a `fault` is not shown."""

    text: str
    facts: tuple[int, ...] = ()
    fault: str = ""


def uncited(sentence: str) -> str:
    """In code, `[1]` is a list."""
    spans = [span.span() for span in CODE_SPAN.finditer(sentence)]

    def unless_code(cited: re.Match[str]) -> str:
        return cited[0] if any(start < cited.end() < end for start, end in spans) else ""

    return re.sub(r"\s+(?=[.,;:!?](?:\s|$))|\s+$", "", CITATION.sub(unless_code, sentence))


def says_more(new: str, old: str) -> bool:
    """Whether `new` keeps all the content of `old`, and adds to it."""
    new_terms, old_terms = terms_of(new), terms_of(old)
    return new_terms >= old_terms and len(new_terms - old_terms) >= _NEW_TERMS


class Review:
    """`on_page` are the lines that the reader sees anyway, and `accept` is a last test of a sentence."""

    def __init__(
        self,
        prompt: Prompt,
        facts: Sequence[Evidence],
        subject: str,
        on_page: Iterable[str],
        accept: Callable[[str], bool] = lambda _: True,
    ) -> None:
        self._accept = accept
        self._names = Checker([*facts, Evidence(subject)])
        self._meaning = Meaning(facts, subject)
        self._given = " ".join([subject, *(fact.text for fact in facts)])
        self._shown = [_wording(line) for line in (*on_page, subject, *(turn.content for turn in prompt.prefix()))]
        examples = "\n".join(line for example in prompt.examples for line in (*example.facts, example.subject))
        self._examples_only = terms_of(examples) - terms_of(" ".join([subject, *(fact.text for fact in facts)]))

    def sentences(self, chunks: Iterable[str]) -> Iterator[Sentence]:
        """Each sentence of a reply as soon as it is whole, kept or not."""
        kept: list[Sentence] = []
        last: Sentence | None = None
        thinking = False
        for piece in pieces(chunks):
            *thought, text = CLOSING_TAG.split(piece.text)
            thinking = is_reasoning(text) or (thinking and not thought)
            if piece.kind == "code" or not (text := uncited(text).strip()) or text.endswith(":"):
                continue
            last = Sentence(text, fault="reasoning") if thinking else self._following(last, text)
            if not last.fault and any(terms_of(last.text) <= terms_of(other.text) for other in kept):
                last = Sentence(text, fault=ECHO)
            if not last.fault:
                kept.append(last)
            yield last

    def _following(self, last: Sentence | None, text: str) -> Sentence:
        """A sentence cannot lean on one that is not shown."""
        if last and not last.fault:
            return self.judge(text)
        text = _without_connective(text)
        if last and (pronoun := _POINTS_BACK.match(text)):
            topic = _TOPIC.match(last.text)
            if not topic or pronoun[0] not in ("It", "They"):
                return Sentence(text, fault="it speaks of a sentence that was dropped")
            text = topic[0] + text[pronoun.end() :]
        return self.judge(text)

    def judge(self, text: str) -> Sentence:
        if not is_prose(text):
            return Sentence(text, fault="not prose")
        if not _is_finished(text):
            return Sentence(text, fault="unfinished")
        whole = self._judged(text if text.rstrip("\"'”)")[-1] in ".!。" else f"{text}.")
        if whole.fault and (tail := _AFTERTHOUGHT.search(text)) and not text[: tail.start()].count("`") % 2:
            start = self._judged(f"{text[: tail.start()]}.")
            # A tail that a second comma closes stands inside the sentence, which is not whole without its end.
            if not start.fault and ", " not in tail[0][1:] and len(terms_of(start.text)) >= _FEWEST_TERMS_LEFT:
                return start
        return whole

    def _made_into_code(self, text: str) -> str:
        """An ordinary word of the facts, dressed up as a name: with another case, or as a kind of thing."""
        for word, kind in _PLAIN_SPAN.findall(text):
            is_new_kind = kind and f"`{word}" not in self._given and kind not in self._given
            if word not in self._given or is_new_kind:
                return str(word)
        return ""

    def _judged(self, text: str) -> Sentence:
        wording = _wording(text)
        if any(wording in line for line in self._shown):
            return Sentence(text, fault=ECHO)
        if (aside := _ABOUT_THE_PROMPT.search(text)) and aside[0].lower() not in self._given.lower():
            return Sentence(text, fault="reasoning")
        if name := self._names.invention(text) or self._made_into_code(text):
            return Sentence(text, fault=f"invented name: {name}")
        verdict = self._meaning.judge(text)
        if not verdict.fault and (copied := terms_of(text) & self._examples_only):
            return Sentence(text, fault=f"from an example: {min(copied)}")
        if not verdict.fault and not self._accept(text):
            return Sentence(text, fault=UNWANTED)
        return Sentence(text, verdict.facts, verdict.fault)


def _wording(line: str) -> str:
    """Its words in order, so that a copy is known whatever its label, case, endings or articles."""
    found = (word.lower() for word in words(_LABEL.sub("", line)))
    return f" {' '.join(stem(word) for word in found if word not in ('a', 'an', 'the'))} "


def _is_finished(text: str) -> bool:
    if len(words(text)) < _FEWEST_WORDS or text.endswith(("...", "…", ",", ";", "?")):
        return False
    is_closed = text.count("`") % 2 == 0 and text.count("(") == text.count(")")
    return is_closed and text.rstrip(".! ").rpartition(" ")[2] not in lexicon().dangling


def _without_connective(text: str) -> str:
    if not (opening := _CONNECTIVE.match(text)):
        return re.sub(r"^(This \w+|It|They) also\b", r"\1", text)
    return re.sub(r"^[a-z](?=[a-z]*\s)", lambda first: first[0].upper(), text[opening.end() :])
