"""Which files spell a name, so that only those need be parsed."""

import re
from functools import cached_property
from typing import TYPE_CHECKING

from repotell.engine.code.languages import SHELL, languages
from repotell.engine.code.snapshot import SourceFile
from repotell.engine.code.sources import Sources
from repotell.engine.text.paths import NOT_AUTHORED, UTF16_MARKS, Role

if TYPE_CHECKING:
    from repotell.engine.code.occurrences import Occurrence, ParsedFile

_WORD = re.compile(rb"[\w$]+")
_MAY_CALL = (Role.SOURCE, Role.CONFIG, Role.BUILD)
_SCANS_WORTH_AN_INDEX = 60


class Mentions:
    """The project's own files in one family of languages. They are read at the first question."""

    def __init__(self, sources: Sources, family: str) -> None:
        self._sources, self._family = sources, family
        self._files: dict[str, list[str]] = {}
        self._parsed: dict[str, ParsedFile] = {}

    @cached_property
    def contents(self) -> dict[str, bytes]:
        sources = self._sources
        paths = [path for path in sources.of_family(self._family) if sources.files[path].role not in NOT_AUTHORED]
        return {
            path: content.decode("utf-16", errors="replace").encode() if content.startswith(UTF16_MARKS) else content
            for path, content in sorted(sources.snapshot.contents(paths, sources.job))
        }

    @cached_property
    def _index(self) -> dict[bytes, list[str]]:
        index: dict[bytes, list[str]] = {}
        for path, content in self.contents.items():
            self._sources.job.check()
            for word in set(_WORD.findall(content)):
                index.setdefault(word, []).append(path)
        return index

    def files(self, name: str) -> list[str]:
        """Those that have it as a whole word, be it only in a comment."""
        if name not in self._files:
            self._sources.job.check()
            word = name.encode()
            if len(self._files) > _SCANS_WORTH_AN_INDEX and _WORD.fullmatch(word):
                self._files[name] = self._index.get(word, [])
            else:
                whole = _whole_word(word)
                self._files[name] = [
                    path for path, text in self.contents.items() if word in text and whole.search(text)
                ]
        return self._files[name]

    def outside_code(self, name: str) -> bool:
        """Whether a template, a component or a setting spells it, as one does that has it called."""
        return any(map(_whole_word(name.encode()).search, self._unparsed))

    @cached_property
    def _unparsed(self) -> list[bytes]:
        files = self._sources.files
        paths = [path for path, file in files.items() if file.role in _MAY_CALL and _is_read_in_part(file)]
        return [content for _, content in self._sources.snapshot.contents(paths, self._sources.job)]

    def lines(self, path: str, name: str) -> list[int]:
        content, lines, line, counted = self.contents[path], [], 1, 0
        for match in _whole_word(name.encode()).finditer(content):
            line += content.count(b"\n", counted, counted := match.start())
            lines.append(line)
        return lines

    def parsed(self, path: str) -> "ParsedFile":
        from repotell.engine.code.occurrences import ParsedFile

        if path not in self._parsed:
            self._sources.job.check()
            self._parsed[path] = ParsedFile(self._sources.files[path].language or "", self.contents.get(path, b""))
        return self._parsed[path]

    def occurrences(self, path: str, name: str) -> "list[Occurrence]":
        return self.parsed(path).occurrences(name) if path in self.files(name) else []


def _is_read_in_part(file: SourceFile) -> bool:
    """Markup names things in ways of its own, and a script can call code in any language."""
    language = file.language
    return not language or languages()[language].within_markup or (language == SHELL and file.role is Role.BUILD)


def _whole_word(word: bytes) -> re.Pattern[bytes]:
    """The word comes first, which lets the search skip ahead to it."""
    escaped = re.escape(word)
    return re.compile(rb"%b(?<![\w$]%b)(?![\w$])" % (escaped, escaped))
