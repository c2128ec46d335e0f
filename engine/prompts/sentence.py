"""A prompt whose recognised parts are replaced by placeholders, one kind after another."""

import re
from collections.abc import Container, Iterable
from functools import cache, lru_cache
from typing import Any, Protocol

from repotell.engine.prompts.vocabulary import vocabulary
from repotell.engine.prompts.words import Word, split

_NEARBY = 12
_REVISION = re.compile(
    r"(?=.*\d)(?=.*[a-f])[0-9a-f]{7,64}|HEAD(?:[~^]\d*)?|[#!]\d+"
    r"|https?://\S+/(?:commits?|pulls?|pull-requests|merge_requests)/[0-9a-f]+\S*"
)
_SHORT_HASH = re.compile(r"(?=.*\d)[0-9a-f]{4,64}")
_NUMBERED = re.compile(r"(?:^| )(?:pr|pull request|issue|(mr|merge request))$")
_NAMED_CONCEPTS = ("leaving", "handover", "notes")

Slots = dict[str, Any]
"""What was read from a prompt: parameters by name, and any `problem`, with its `written` name and `candidates`."""


class OwnNames(Protocol):
    """What a repository calls things, which is never taken for a typo."""

    @property
    def tag_names(self) -> Container[str]: ...

    @property
    def path_words(self) -> Container[str]: ...

    def paths_like(self, written: str) -> list[str]: ...


class Sentence:
    def __init__(self, prompt: str, names: OwnNames | None = None) -> None:
        def is_name(text: str) -> bool:
            return names is not None and (text in names.tag_names or bool(names.paths_like(text)))

        self.prompt = prompt
        self.words = vocabulary().mended(split(prompt), names.path_words if names else (), is_name)

    def text_at(self, index: int) -> str:
        return self.words[index].text if 0 <= index < len(self.words) else ""

    def written(self, start: int, end: int) -> str:
        return self.prompt[self.words[start].start : self.words[end - 1].end]

    def reference_at(self, index: int) -> str | None:
        """The commit or the pull request that a word names, going by its looks: `abc1234`, `HEAD~2`, `#12` or `!12`."""
        word = self.words[index]
        before = " ".join(self.text_at(at) for at in (index - 2, index - 1))
        if _REVISION.fullmatch(word.written) or (before.endswith(" commit") and _SHORT_HASH.fullmatch(word.written)):
            return word.written
        if not word.written.isdecimal() or word.placeholder:
            return None
        if (mark := self.prompt[: word.start][-1:]) in ("#", "!"):
            return mark + word.written
        if named := _NUMBERED.search(before):
            return f"{'!' if named[1] else '#'}{word.written}"
        return None

    def mark(self, start: int, end: int, kind: str) -> Word:
        """Make the words from `start` up to `end` one placeholder."""
        word = Word(self.written(start, end), f"<{kind}>", self.words[start].start, self.words[end - 1].end)
        self.words[start:end] = [word]
        return word

    @property
    def line(self) -> str:
        """With a space on each side of each word."""
        return f" {' '.join(word.text.replace(' ', '_') for word in self.words)} "

    def span(self, match: re.Match[str], group: int = 0) -> tuple[int, int]:
        """The words that a match in `line` covers."""
        found = match[group]
        start = match.string.count(" ", 0, match.start(group) + len(found) - len(found.lstrip())) - 1
        return start, start + len(found.split())

    def search(self, pattern: str) -> re.Match[str] | None:
        return _compiled(pattern).search(self.line)

    def says(self, pattern: str) -> bool:
        """As `search`, for a pattern that names concepts."""
        return bool(_compiled(pattern).search(_with_concepts(self.line)))

    def fits(self, patterns: str | Iterable[str], start: int, end: int | None = None) -> bool:
        """Whether any pattern matches, with X standing for the words from `start` up to `end`."""
        end = end or start + 1
        near = [*self.words[max(0, start - _NEARBY) : start], None, *self.words[end : end + _NEARBY]]
        line = _with_concepts(f" {' '.join(word.text if word else 'X' for word in near)} ")
        return any(_compiled(p).search(line) for p in ([patterns] if isinstance(patterns, str) else patterns))

    def index(self, word: Word) -> int:
        return self.words.index(word)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    # Words end at spaces, since they may hold brackets and dots.
    return re.compile(re.sub(r"\n\s*", "", pattern).replace(r"\b", r"(?:(?<= )|(?= ))"))


@lru_cache(maxsize=64)
def _with_concepts(line: str) -> str:
    """With the phrases that patterns name by their concept, such as `<leaving>`, replaced by that name."""
    known, words = vocabulary(), line.split()
    parts = []
    for concept, start, end in known.find(words):
        if concept in _NAMED_CONCEPTS:
            parts.append(f"<{concept}>")
        elif not concept and known.topic(words[start]) == "technology":
            parts.append("<technology>")
        else:
            parts += words[start:end]
    return f" {' '.join(parts)} "
