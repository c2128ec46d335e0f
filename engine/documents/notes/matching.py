"""Pairs each piece of work with what the changelog says of it in the end."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

from msgspec.structs import replace

from repotell.engine.documents.notes.footprint import Footprint
from repotell.engine.documents.notes.news import MOST_LINES, Note
from repotell.engine.documents.notes.written import Written
from repotell.engine.forges.messages import is_advisory_merge
from repotell.engine.history.pull_requests import Work
from repotell.engine.history.squashes import listed_parts
from repotell.engine.history.trailers import closed_issues
from repotell.engine.history.vocabulary import empty_words
from repotell.engine.text.paths import Role, classify
from repotell.indexes.history import Commit

_STEM = 5
_VERB = 3
_ADDED_NAME = re.compile(r"^Add\w* (?:an? |the |new )*`([\w-]{5,})`")
_WORD = re.compile(r"\w{3,}")
_ALIKE = 0.5
"""The share of their words that two wordings of one change have in common."""
_COMMON = frozenset(("when", "with", "now", "not", "for", "are", "was", "has", "been", "use", "support", "longer"))


@dataclass(frozen=True)
class Matched:
    """`notes` are in the order of the works. `loose` are the changelog's items that fit no work."""

    notes: list[list[Note]]
    loose: list[Note]


def match(
    pieces: Sequence[tuple[Work, Footprint]],
    added: Mapping[str, Sequence[Note]],
    written: Written,
    commits: Sequence[Commit],
) -> Matched:
    """`added` are the notes that each commit added, and `commits` all those of the range, oldest first."""
    works = [work for work, _ in pieces]
    latest = {note.name: note for commit in commits for note in added.get(commit.sha, ()) if note.is_fragment}
    withdrawn = _withdrawn_fragments(commits) if latest else set()
    own = [
        [latest.get(note.name, note) for note in _begun_by(work, added) if note.name not in withdrawn] for work in works
    ]
    if not written.files:
        return Matched(own, [])
    index = _Index(works, own)
    found: list[list[Note]] = [[] for _ in works]
    unplaced = []
    for item in written.notes:
        owners = index.owners(item)
        for at in owners:
            found[at].append(item)
        if not owners:
            unplaced.append(item)
    loose = []
    for item in unplaced:
        if (titled := index.titled_like(item, found)) is None:
            loose.append(item)
        else:
            found[titled].append(item)
    named = _additions_by_name(written.notes)
    wordings = _Wordings(enumerate(item.text for item in written.notes))
    for (work, files), notes, begun in zip(pieces, found, own, strict=True):
        if notes or begun or not files.ships:
            continue
        if goal := _step_towards(work, named) or _told_by(work, written.notes, wordings):
            notes.append(goal)
            loose = [item for item in loose if item is not goal]
    # A line that is no longer in its file was taken back. A fragment, or a line of another file, still stands.
    for notes, begun in zip(found, own, strict=True):
        kinds = {note.section for note in begun}
        if not notes:
            notes += [note for note in begun if note.file not in written.files]
        elif len(kinds) == 1:
            notes[:] = [replace(note, section=note.section or begun[0].section) for note in notes]
    return Matched(found, loose)


def _additions_by_name(items: Iterable[Note]) -> dict[str, list[Note]]:
    named = defaultdict(list)
    for item in items:
        for name in _ADDED_NAME.findall(item.text):
            named[name].append(item)
    return named


def _step_towards(work: Work, named: Mapping[str, Sequence[Note]]) -> Note | None:
    """The one item that adds the name which this work adds."""
    title = work.subject.text
    words = re.findall(r"[\w-]+", title) if title.startswith("Add") else []
    items = {item for word in words for item in named.get(word, ())}
    return items.pop() if len(items) == 1 else None


def _told_by(work: Work, items: Sequence[Note], wordings: "_Wordings") -> Note | None:
    """The one item that says all that its title does, though another commit wrote it."""
    telling = wordings.holding(work.subject.text)
    return items[telling[0]] if len(telling) == 1 else None


def _begun_by(work: Work, added: Mapping[str, Sequence[Note]]) -> list[Note]:
    own = {note.name: note for commit in work.commits for note in added.get(commit.sha, ()) if note.is_new}
    return list(own.values()) if len(own) <= MOST_LINES else []


def _withdrawn_fragments(commits: Iterable[Commit]) -> set[str]:
    """Those deleted singly, and not by writing up a release."""
    gone = set[str]()
    for commit in commits:
        logs = [change for change in commit.changes if classify(change.path) is Role.CHANGELOG]
        if len(logs) == 1 and logs[0].status == "D":
            gone.add(logs[0].path)
        else:
            gone.difference_update(change.path for change in logs if change.new_blob)
    return gone


def _titles_of(work: Work) -> list[str]:
    """The fix for an advisory has a stock title, so the lines that it lists stand in."""
    subjects = [part.subject for part in listed_parts(work)] if is_advisory_merge(work.title) else [work.subject]
    return [f"{subject.component} {subject.text}" for subject in subjects]


@cache
def _silent_words() -> frozenset[str]:
    return empty_words() | _COMMON


@lru_cache(maxsize=1 << 12)
def _words(text: str) -> frozenset[str]:
    words = set(_WORD.findall(text.lower())) - _silent_words()
    return frozenset([word if "_" in word else word[:_STEM] for word in words])


class _Wordings:
    """Finds the texts that share most of their words with another."""

    def __init__(self, texts: Iterable[tuple[int, str]]) -> None:
        self._texts = [(at, _words(text)) for at, text in texts]
        self._holders = defaultdict(list)
        for place, (_, words) in enumerate(self._texts):
            for word in words:
                self._holders[word].append(place)

    def like(self, text: str) -> list[int]:
        """The most alike first."""
        words = _words(text)
        shared = Counter([place for word in words for place in self._holders.get(word, ())])
        scores = {place: 2 * count / (len(words) + len(self._texts[place][1])) for place, count in shared.items()}
        alike = sorted((-score, place) for place, score in scores.items() if score >= _ALIKE)
        return [self._texts[place][0] for _, place in alike]

    def holding(self, text: str) -> list[int]:
        """Those that have every one of its words, of which it takes two to tell."""
        words = _words(text)
        if len(words) < 2 or not self._holders.keys() >= words:
            return []
        texts = (self._texts[place] for place in self._holders[min(words)])
        return [at for at, held in texts if words <= held]

    def alone_with(self, text: str) -> set[int]:
        """Those that are the only ones to have one of its longer words."""
        holders = (self._holders.get(word, ()) for word in _words(text) if len(word) >= _STEM)
        return {self._texts[places[0]][0] for places in holders if len(places) == 1}


class _Index:
    def __init__(self, works: Sequence[Work], own: Sequence[Sequence[Note]]) -> None:
        self._works, self._own = works, own
        self._requests, self._issues = defaultdict(list), defaultdict(list)
        for at, (work, notes) in enumerate(zip(works, own, strict=True)):
            subject = work.subject
            self._requests[work.pull_request or subject.pull_request].append(at)
            noted = (issue for note in notes for issue in note.issues)
            for issue in {subject.pull_request, *subject.issues, *closed_issues(work.body), *noted}:
                self._issues[issue].append(at)
        self._begun = _Wordings((at, note.text) for at, notes in enumerate(own) for note in notes)

    @cached_property
    def _titles(self) -> _Wordings:
        return _Wordings((at, title) for at, work in enumerate(self._works) for title in _titles_of(work))

    def owners(self, item: Note) -> list[int]:
        """The pull requests that it cites, or else the work that first wrote it, or else those on its issues."""
        if requests := [at for number in item.issues for at in self._requests.get(number, ())]:
            return list(dict.fromkeys(requests))
        on_issues = list(dict.fromkeys(at for number in item.issues for at in self._issues.get(number, ())))
        if not (writers := self._begun.like(item.text)[:1]):
            return on_issues
        if len(self._own[writers[0]]) > 1:  # its author may have caught up on the lines that others left out
            silent = [at for at in (*on_issues, *self._titles.like(item.text)) if not self._own[at] or at in writers]
            return silent[:1] or writers
        return writers

    def titled_like(self, item: Note, found: Sequence[Sequence[Note]]) -> int | None:
        """A work with no item yet. One word that no other title has will do, if both begin alike, as "Fix" does."""
        alike = [at for at in self._titles.like(item.text) if not found[at]]
        verb = item.text[:_VERB].lower()
        hinted = {at for at in self._titles.alone_with(item.text) if not found[at]}
        hinted = {at for at in hinted if self._works[at].subject.text[:_VERB].lower() == verb}
        if alike:
            return alike[0]
        return hinted.pop() if len(hinted) == 1 and not item.issues else None
