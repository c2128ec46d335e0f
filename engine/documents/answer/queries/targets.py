"""The code that a query's subject stands for: some lines, a definition, files or a folder."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from repotell.engine.documents.answer.queries.result import some
from repotell.engine.documents.answer.queries.scope import Scope
from repotell.engine.documents.answer.queries.spellings import definitions
from repotell.engine.forges.citations import Source
from repotell.engine.ownership.blame import BlameSpan, blame_lines
from repotell.engine.retrieval.query import parse
from repotell.engine.retrieval.terms import stem, terms
from repotell.engine.text.markdown import code
from repotell.engine.text.paths import NOT_AUTHORED, Role, classify, within
from repotell.errors import RequestError
from repotell.indexes.history import Commit

_MOST_FILES = 4
_MOST_WORDS_OF_A_PATH = 4
_HITS = 6
_SCORE_GAP = 1.5


@dataclass(frozen=True)
class Target:
    """`lines` are in the first of the `paths`: as on disk if there is a `text`, and else as at HEAD."""

    label: str
    paths: Sequence[str]
    lines: tuple[int, int] | None = None
    text: str | None = None
    guessed: bool = False
    """Whether it was found from a topic."""

    def sources(self, scope: Scope) -> list[Source]:
        first, last = self.lines or (None, None)
        return [Source(path, first, last) for path in self.paths if path in scope.snapshot.files]

    def blame(self, scope: Scope) -> list[BlameSpan]:
        assert self.lines
        return blame_lines(scope.repository, self.paths[0], scope.job, *self.lines, self.text)


def find_target(scope: Scope, *, search: bool = True) -> Target | None:
    """Only a topic that names no definition and no path needs the code to be indexed, for a `search`."""
    subject = scope.query.subject
    if subject.path and subject.lines:
        return _lines(scope, subject.path, *subject.lines)
    if subject.name and (defined := _defined(scope, subject.name)):
        return defined
    if subject.path:
        return Target(scope.place(subject.path), [subject.path])
    if not subject.topic:
        return None
    found = named_after(scope, subject.topic) or _defined(scope, re.sub(r" \d+$", "", subject.topic))
    return found or (_searched(scope, subject.topic) if search else None)


def changes_to(scope: Scope, target: Target, most: int) -> list[Commit]:
    """Newest first. For some lines, those that blame gives."""
    if target.lines:
        blamed = scope.load(span.commit for span in target.blame(scope) if span.commit)
        return sorted(blamed, key=lambda commit: -commit.committed)[:most]
    return scope.load(entry.sha for entry in scope.entries(target.paths)[:most])


def _lines(scope: Scope, path: str, first: int, last: int) -> Target | None:
    if (text := scope.snapshot.read(path)) is None:
        return None
    if first > (length := text.removesuffix("\n").count("\n") + 1) or not last:
        raise RequestError(f"{path} has no line {first}.", f"Give a line from 1 to {length}.")
    first, last = max(first, 1), min(last, length)
    return Target(scope.links.file(path, first, last), [path], (first, last), text)


def _defined(scope: Scope, name: str) -> Target | None:
    for path, found in definitions(scope, scope.head, name, scope.query.subject.path)[:1]:
        link = scope.links.file(path, found.start_line, found.end_line)
        return Target(f"{code(found.qualified)} ({link})", [path], (found.start_line, found.end_line))
    return None


def named_after(scope: Scope, topic: str) -> Target | None:
    """The files or folders whose paths hold all of a topic's words, with as few others as can be."""
    for wanted in _spellings(topic):
        if target := _named_with(scope, wanted):
            return target
    return None


def _spellings(topic: str) -> list[set[str]]:
    """Its stems, and then those with two neighbours run together, as in `orgmode.rs`."""
    words = [word for word in parse(f"{topic} .").words if word.weight == 1]
    stems = {word.stem for word in words}
    neighbours = pairwise(words) if len(words) <= _MOST_WORDS_OF_A_PATH else ()
    return [stems, *(stems - {one.stem, other.stem} | {stem(one.text + other.text)} for one, other in neighbours)]


def _named_with(scope: Scope, wanted: set[str]) -> Target | None:
    fits: dict[str, tuple[bool, int]] = {}
    for path in (*scope.names.folders, *scope.names.files) if wanted else ():
        own = set(terms(re.sub(r"(?<=.)\.\w+$", "", path.rpartition("/")[2])).split())
        if own & wanted and wanted <= set(terms(path).split()):
            role = classify(f"{path}/x.py" if path in scope.names.folders else path)
            if role not in NOT_AUTHORED:
                fits[path] = role is not Role.SOURCE, len(own - wanted)
    if not fits:
        return None
    best = [path for path, fit in fits.items() if fit == min(fits.values())]
    if fits[best[0]][0] and fits[best[0]][1]:  # a test or a page that only has the words in its name
        return None
    named = [path for path in best if wanted <= set(terms(path.rpartition("/")[2]).split())]
    best = named or best
    best = [path for path in best if not any(within(path, other) for other in best if other != path)]
    return _guessed(scope, sorted(best, key=lambda path: path.count("/"))[:_MOST_FILES])


def _searched(scope: Scope, topic: str) -> Target | None:
    from repotell.engine.documents.answer.reader import Reader
    from repotell.engine.documents.answer.unanswerable import coverage_of

    reader, query = Reader(scope.repository, scope.job), parse(topic)
    hits = reader.find(query, _HITS)
    if not hits or coverage_of(reader, query, hits).unanswerable:
        return None
    hits = [hit for hit in hits if reader.role(hit.path) is Role.SOURCE] or hits
    paths = dict.fromkeys(hit.path for hit in hits if hit.score >= hits[0].score - _SCORE_GAP)
    return _guessed(scope, list(paths)[:2])


def _guessed(scope: Scope, paths: Sequence[str]) -> Target:
    return Target(some([scope.place(path) for path in paths], _MOST_FILES), paths, guessed=True)
