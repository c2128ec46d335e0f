"""What the changelog and the commit messages say of a topic, and which event each of them tells of."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from repotell.engine.documents.answer.queries.query import Event
from repotell.engine.documents.answer.queries.scope import Scope
from repotell.engine.documents.notes.changelogs.outline import BULLET
from repotell.engine.documents.notes.changelogs.reader import Release, read_changelog
from repotell.engine.documents.notes.item_text import plain_words
from repotell.engine.git.objects import read_file
from repotell.engine.git.refs import Tag
from repotell.engine.history.pull_requests import title_of
from repotell.engine.retrieval.commits import commit_text
from repotell.engine.retrieval.query import Word, parse
from repotell.engine.retrieval.terms import parts, terms
from repotell.engine.retrieval.wordings import wordings
from repotell.engine.text.paths import Role, classify, is_news_fragment
from repotell.engine.text.sentences import split_sentences
from repotell.indexes.history import Commit

_MOST_LOGS = 4
_MOST_MESSAGES = 300
_LONG_ITEM = 200
_COMMON = 1000
_BODY_WORTH = 0.8
_ASKING_WORTH = 0.3
_NAME_APART = 0.6
_VERBS = {
    Event.REMOVED: r"remov(?:e[sd]?|al|als|ing)|delet(?:e[sd]?)|drop(?:s|ped)?|no longer (?:support|availab|accept)\w*"
    r"|get rid|renam(?:e[sd]?)|retire[sd]?",
    Event.DEPRECATED: r"deprecat\w+",
    Event.STABILISED: r"stabili[sz]\w+",
    Event.ADDED: r"add(?:s|ed|ing)?|introduc\w+|implement(?:s|ed)?|feat(?:ures?)?|initial|new|supports?|allows?|expose",
    Event.FIXED: r"(?:bug ?)?fix(?:e[sd])?|resolves?|correct(?:s|ed)?|prevents?|avoids?",
}
_VERB = re.compile("|".join(rf"\b(?P<{event}>{verbs})\b" for event, verbs in _VERBS.items()), re.IGNORECASE)
_NOT_YET = re.compile(r"(?i)\b(?:will|to|may|would) be (?:\w+ )?(?:removed|dropped)|\bfor removal|`[^`]*`")
_VERSION = re.compile(r"\d+(?:\.\d+)+|(?<= )\d+\b")
_NAMED_LOG = re.compile(r"(?i)(?:^|/)(?:change|history|news|release)[^/]*$")


def event_in(words: str) -> Event | None:
    """By its first verb. In "the deprecated X is removed" that is an adjective."""
    events = [Event(match.lastgroup or "") for match in _VERB.finditer(_NOT_YET.sub(" ", words))]
    if events[:1] == [Event.DEPRECATED] and Event.REMOVED in events:
        return Event.REMOVED
    return events[0] if events else None


@dataclass(frozen=True)
class LogLine:
    """An item of a changelog. `version` is empty and `tag` None while it is unreleased."""

    text: str
    above: Event | None
    """What its heading, or the item that it is nested in, tells of."""
    path: str
    line: int
    version: str
    tag: Tag | None

    @property
    def words(self) -> str:
        return plain_words(self.text) or self.text

    def centred_on(self, sentence: str) -> "LogLine":
        """A long item is cut to the sentence that matters."""
        return replace(self, text=sentence) if len(self.text) > _LONG_ITEM else self


@dataclass(frozen=True)
class Record:
    """An item of the changelog or a commit, with the share of the topic that it holds."""

    fit: float
    event: Event | None
    logged: LogLine | None = None
    commit: Commit | None = None


def _weighed(word: Word) -> Word:
    return word._replace(weight=min(word.weight, _ASKING_WORTH)) if word.stem in wordings().asking else word


class Records:
    def __init__(self, scope: Scope, topic: str) -> None:
        self._scope = scope
        self._numbers = _VERSION.findall(topic)
        self._words = [_weighed(word) for word in parse(f"{topic} .").words if not word.text.isdigit()]
        self._name = re.compile(r"[\W_]*".join(parts(scope.query.subject.name)), re.IGNORECASE)

    @cached_property
    def changelog(self) -> list[LogLine]:
        lines: list[LogLine] = []
        for path in _changelogs(self._scope):
            releases = read_changelog(read_file(self._scope.git, self._scope.head, path) or "", path).newest_first
            for release in releases:
                version = "" if release.unreleased else release.name
                tag = self._scope.releases.lookup(release.name) if release.name else None
                lines += [LogLine(words, above, path, at + 1, version, tag) for at, words, above in _items(release)]
        return lines

    def naming(self, name: str) -> list[Record]:
        """The changelog's items that have a name as a whole, oldest first."""
        whole = re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])")
        found = []
        for item in (item for item in reversed(self.changelog) if name in item.text):
            if sentence := next(filter(whole.search, split_sentences(item.text)), None):
                found.append(Record(1, event_in(sentence) or item.above, item.centred_on(sentence)))
        return found

    def logged(self) -> list[Record]:
        """Oldest first."""
        found = []
        for item in reversed(self.changelog):
            if fit := self.fit(item.text):
                sentence = max(split_sentences(item.text), key=self.fit, default="")
                found.append(Record(fit, event_in(sentence) or item.above, item))
        return found

    def committed(self) -> list[Record]:
        """Oldest first. Words that stand only in a message's body count for less."""
        scope, stems = self._scope, [*(word.stem for word in self._words), *map(terms, self._numbers)]
        commits = scope.load(sha for sha, _ in commit_text(scope.repository, scope.job).matches(stems, _MOST_MESSAGES))
        found = []
        for commit in sorted(commits, key=lambda commit: commit.authored):
            title = title_of(commit) or commit.subject
            fit = max(self.fit(title), _BODY_WORTH * self.fit(commit.message[:2000]))
            found.append(Record(fit, event_in(title), commit=commit))
        return found

    @cached_property
    def _weights(self) -> Mapping[str, float]:
        """The rarer a word is in messages, the more it tells."""
        index = commit_text(self._scope.repository, self._scope.job)
        counts = {word: len(index.matches([word.stem], _COMMON)) for word in self._words}
        return {word.stem: word.weight * math.log(2 * _COMMON / max(count, 3)) for word, count in counts.items()}

    def fit(self, words: str) -> float:
        """From 0 to 1. A version such as 3.8 has to be there as it is, and the parts of a name belong together."""
        if not all(re.search(rf"(?<![\d.]){re.escape(number)}(?!\d)", words) for number in self._numbers):
            return 0
        present = set(terms(words).split())
        held = sum(weight for stem, weight in self._weights.items() if stem in present)
        share = held / (sum(self._weights.values()) or 1)
        return share if self._name.search(words) else share * _NAME_APART

    def lacking(self, words: str) -> list[str]:
        present = set(terms(words).split())
        return [word.text for word in self._words if word.weight == 1 and word.stem not in present]


def _changelogs(scope: Scope) -> list[str]:
    """The project's own, and not those of its other packages. Archives of older releases come after the main one."""
    named = [path for path in scope.names.files if _NAMED_LOG.search(path) and classify(path) is Role.CHANGELOG]
    own = [
        path
        for path in named
        if not is_news_fragment(path)
        if "/" not in path or path.startswith("doc") or path.split("/")[-2].lower() == scope.names.project
    ]
    return sorted(own, key=lambda path: (path.count("/"), len(path)))[:_MOST_LOGS]


def _items(release: Release) -> Iterator[tuple[int, str, Event | None]]:
    """Each item or paragraph at any depth, with its first line and the event that it is listed under."""
    above: list[tuple[int, Event | None]] = []
    for start, lines in _blocks(release):
        words = " ".join(line.strip() for line in (BULLET.sub("", lines[0], count=1), *lines[1:]))
        is_item = bool(BULLET.match(lines[0]))
        is_heading = start in release.outline.headings or (not is_item and len(words.split()) <= 3)
        depth = -1 if is_heading else len(lines[0]) - len(lines[0].lstrip())
        above = [(outer, event) for outer, event in above if outer < depth]
        inherited = above[-1][1] if above else None
        if not is_heading:
            yield start, words, inherited
        above.append((depth, event_in(words) or inherited))


def _blocks(release: Release) -> Sequence[tuple[int, list[str]]]:
    blocks: list[tuple[int, list[str]]] = []
    is_open = False
    for at, line in enumerate(release.lines, release.body):
        is_heading = at in release.outline.headings
        if not line.strip(" -=~^") or at in release.outline.inert:
            is_open = False
        elif is_open and not is_heading and not BULLET.match(line):
            blocks[-1][1].append(line)
        else:
            blocks.append((at, [line]))
            is_open = not is_heading
    return blocks
