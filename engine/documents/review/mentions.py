"""Which files spell a name, and where, so that only those need be parsed."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from repotell.engine.changes.change_set import ChangeSet
from repotell.engine.code.languages import SHELL, languages
from repotell.engine.code.occurrences import Occurrence, ParsedFile
from repotell.engine.code.outlines import outlines_fingerprint
from repotell.engine.code.snapshot import SourceFile
from repotell.engine.code.sources import Sources
from repotell.engine.text.paths import NOT_AUTHORED, ROLE_RULES, UTF16_MARKS, Role

_WORD = re.compile(rb"[\w$]+")
_ONLY_WORDS = bytes(byte if _WORD.match(bytes([byte])) else ord(" ") for byte in range(256))
"""For `translate`, which with `split` finds all words faster than the pattern does."""
_MAY_CALL = (Role.SOURCE, Role.CONFIG, Role.BUILD)
_SCANS_WORTH_AN_INDEX = 12
_MAKERS = (__name__, "repotell.engine.code.occurrences", "repotell.engine.code.scripts", *ROLE_RULES)


@dataclass
class _Known:
    """What was found in the tree that a change starts from, which no edit and no further commit outdates."""

    in_code: dict[str, list[str]] = field(default_factory=dict)
    outside_code: dict[str, list[str]] = field(default_factory=dict)
    lines: dict[tuple[str, str], list[int]] = field(default_factory=dict)
    occurrences: dict[tuple[str, str], list[Occurrence]] = field(default_factory=dict)

    @property
    def size(self) -> int:
        return len(self.in_code) + len(self.outside_code) + len(self.lines) + len(self.occurrences)


class _Texts:
    """Some files of a tree, which are read at the first name that is not among those `found`."""

    def __init__(self, sources: Sources, wanted: Callable[[SourceFile], bool], found: dict[str, list[str]]) -> None:
        self._sources, self._wanted, self._found = sources, wanted, found
        self._scans = 0

    @cached_property
    def contents(self) -> dict[str, bytes]:
        paths = [path for path, file in self._sources.files.items() if self._wanted(file)]
        return {
            path: content.decode("utf-16", errors="replace").encode() if content.startswith(UTF16_MARKS) else content
            for path, content in self._sources.snapshot.contents(paths, self._sources.job)
        }

    @cached_property
    def _index(self) -> dict[bytes, list[str]]:
        index: dict[bytes, list[str]] = defaultdict(list)
        for path, content in self.contents.items():
            self._sources.job.check()
            for word in set(content.translate(_ONLY_WORDS).split()):
                index[word].append(path)
        return index

    def spelling(self, name: str) -> list[str]:
        if name not in self._found:
            self._sources.job.check()
            self._scans += 1
            self._found[name] = self._scan(name.encode())
        return self._found[name]

    def _scan(self, word: bytes) -> list[str]:
        if self._scans > _SCANS_WORTH_AN_INDEX and _WORD.fullmatch(word):
            return self._index.get(word, [])
        whole = _whole_word(word)
        return [path for path, text in self.contents.items() if word in text and whole.search(text)]


class Mentions:
    """The project's own files in one family of languages, with the change made.

    Only the change's own files are searched each time. What is found in the others is kept while it has one start.
    """

    def __init__(self, change: ChangeSet, family: str) -> None:
        self._change, self._family = change, family
        self._changed = {path for file in change.files for path in (file.path, file.old_path)}
        made_by = f"{outlines_fingerprint(*_MAKERS)}{change.start}"
        self._stored = change.repository.cache("mentions", _Known, made_by)
        self._known = self._stored.get(family) or _Known()
        self._stored_size = self._known.size
        self._code = _Texts(change.before, self._is_code, self._known.in_code)
        self._outside = _Texts(change.before, _may_call, self._known.outside_code)
        self._new_code, self._new_outside = _Texts(change.new, self._is_code, {}), _Texts(change.new, _may_call, {})
        self._files: dict[str, list[str]] = {}
        self._parsed: dict[str, ParsedFile] = {}

    def _is_code(self, file: SourceFile) -> bool:
        language = file.language
        return language is not None and languages()[language].family == self._family and file.role not in NOT_AUTHORED

    def keep(self) -> None:
        """A partial clone may yet get the files that it lacks."""
        if self._known.size > self._stored_size and self._change.start and not self._change.repository.history.partial:
            self._stored.put(self._family, self._known)

    @cached_property
    def contents(self) -> dict[str, bytes]:
        """Of every file. `content` is quicker for one of the change's own."""
        unchanged = {path: content for path, content in self._code.contents.items() if path not in self._changed}
        return unchanged | self._new_code.contents

    def content(self, path: str) -> bytes:
        return (self._new_code if path in self._changed else self._code).contents.get(path, b"")

    def files(self, name: str) -> list[str]:
        """Those that have it as a whole word, be it only in a comment."""
        if name not in self._files:
            self._files[name] = sorted({*self._code.spelling(name)} - self._changed | {*self._new_code.spelling(name)})
        return self._files[name]

    def outside_code(self, name: str) -> bool:
        """Whether a template, a component or a setting spells it, as one does that has it called."""
        return bool(self._new_outside.spelling(name)) or not self._changed.issuperset(self._outside.spelling(name))

    def lines(self, path: str, name: str) -> list[int]:
        known = {} if path in self._changed else self._known.lines
        if (path, name) not in known:
            content, lines, line, counted = self.content(path), [], 1, 0
            for match in _whole_word(name.encode()).finditer(content):
                line += content.count(b"\n", counted, counted := match.start())
                lines.append(line)
            known[path, name] = lines
        return known[path, name]

    def parsed(self, path: str) -> ParsedFile:
        if path not in self._parsed:
            self._change.job.check()
            self._parsed[path] = ParsedFile(self._change.after.files[path].language or "", self.content(path))
        return self._parsed[path]

    def occurrences(self, path: str, name: str) -> list[Occurrence]:
        if path not in self.files(name):
            return []
        known = {} if path in self._changed else self._known.occurrences
        if (path, name) not in known:
            known[path, name] = self.parsed(path).occurrences(name)
        return known[path, name]


def _may_call(file: SourceFile) -> bool:
    """Markup names things in ways of its own, and a script can call code in any language."""
    if file.role not in _MAY_CALL:
        return False
    language = file.language
    return not language or languages()[language].within_markup or (language == SHELL and file.role is Role.BUILD)


def _whole_word(word: bytes) -> re.Pattern[bytes]:
    """The word comes first, which lets the search skip ahead to it."""
    escaped = re.escape(word)
    return re.compile(rb"%b(?<![\w$]%b)(?![\w$])" % (escaped, escaped))
