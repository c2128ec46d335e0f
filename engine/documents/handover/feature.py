"""Narrows a handover to the files that have to do with a few words."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

from repotell.engine.history.spellings import fold
from repotell.engine.ownership.inventory import AuthoredFile, contents
from repotell.engine.repository import Repository
from repotell.errors import RequestError
from repotell.indexes.history import Commit
from repotell.job import Job

_FILLER = frozenset(
    {"a", "an", "and", "code", "feature", "for", "in", "logic", "module", "of", "on", "the", "to", "with", "work"}
    | {"handling", "support", "system", "subsystem", "layer", "stuff", "their", "his", "her", "our"}
)
_MOST_TERMS = 12
_FEWEST_MENTIONS, _LINES_PER_MENTION = 3, 25
_SHARE_OF_COMMITS = 0.25
_SWEEP = 15


def _words(text: str) -> list[str]:
    return fold(re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|(?<=[A-Za-z])(?=\d)", " ", text)).split()


def _stem(word: str) -> str:
    return re.sub(r"(?<=\w{3})(?:ing|ies|ed|es|e|y|(?<!s)s)$", "", word) if len(word) > 4 else word


@dataclass(frozen=True)
class Feature:
    text: str
    terms: tuple[str, ...]

    @classmethod
    def of(cls, text: str) -> Self:
        text = " ".join(text.split())[:200]
        words = _words(text)
        terms = [word for word in words if word not in _FILLER] or words
        return cls(text, tuple(dict.fromkeys(map(_stem, terms)))[:_MOST_TERMS])

    def is_in(self, text: str) -> bool:
        """Whether each term is there: whole, with an ending, or cut short as code cuts words (`auth`)."""
        words = _words(text)
        return bool(self.terms) and all(any(_is_form(term, word) for word in words) for term in self.terms)

    def _names(self, path: str) -> bool:
        """File names also run words together, as `assertrewrite.py` does."""
        joined = len(self.terms) > 1 and all(len(term) > 3 and term[:6] in path.lower() for term in self.terms)
        return joined or self.is_in(path)

    def files(
        self,
        repository: Repository,
        files: Mapping[str, AuthoredFile],
        trails: Mapping[str, Sequence[Commit]],
        job: Job,
    ) -> dict[str, AuthoredFile]:
        """Those named after the feature, often changed for it, or full of its words."""
        job.progress("Finding the feature's files")
        mentions = cache(self.is_in)

        def is_changed_for_it(path: str) -> bool:
            focused = [commit for commit in trails[path] if len(commit.changes) <= _SWEEP]
            about = sum(mentions(commit.subject) for commit in focused)
            return about > 0 and about >= len(focused) * (_SHARE_OF_COMMITS if about > 1 else 1 / 3)

        chosen = {path for path in files if self._names(path) or is_changed_for_it(path)}
        phrase = re.compile(r"[a-z]{0,3}[\W_]{0,2}".join(map(re.escape, self.terms)).encode())
        for path, content in contents(repository, files.values() if self.terms else (), job):
            lower = content.lower()
            found = sum(
                not lower[(at := match.start()) - 1 : at].isalpha() or content[at : at + 1].isupper()
                for match in phrase.finditer(lower)
            )
            if found >= max(_FEWEST_MENTIONS, files[path].lines / _LINES_PER_MENTION):
                chosen.add(path)
        if not chosen:
            remedy = "Try fewer words, or those that the code or its commits use, or give a path."
            raise RequestError(f'No file has to do with "{self.text}".', remedy)
        return {path: file for path, file in files.items() if path in chosen}


def _is_form(term: str, word: str) -> bool:
    if len(term) < 4:
        return word.startswith(term) and word[len(term) :] in ("", "s", "e", "es", "ed", "ing", "y", "ies")
    return word.startswith(term) or (len(word) >= 4 and len(term) >= len(word) + 4 and term.startswith(word))
