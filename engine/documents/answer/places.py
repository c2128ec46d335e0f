"""Lines of the working tree, with their text and their commits. Nothing here needs the search index."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from repotell.engine.code.outline import Definition, Outline
from repotell.engine.code.outlines import outlines
from repotell.engine.code.snapshot import Snapshot
from repotell.engine.git.blame import Blamer
from repotell.engine.git.search import LogSearch
from repotell.engine.ownership.blame import BlameSpan, blame_lines
from repotell.engine.repository import Repository
from repotell.engine.retrieval.terms import terms
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.engine.retrieval.scoring import Found


@dataclass(frozen=True)
class Place:
    """Lines of a file. `name` is set if they are one whole definition."""

    path: str
    start_line: int
    end_line: int
    title: str = ""
    name: str = ""

    @classmethod
    def of_hit(cls, found: "Found") -> "Place":
        return cls(found.path, found.chunk.start_line, found.chunk.end_line, found.chunk.title)

    @classmethod
    def of_definition(cls, path: str, found: Definition) -> "Place":
        return cls(path, found.start_line, found.end_line, found.qualified, found.name)

    def overlaps(self, other: "Place") -> bool:
        return self.path == other.path and self.start_line <= other.end_line and other.start_line <= self.end_line


class FileReader:
    """A `blamer` for HEAD takes the place of the usual one, and its git reads the history."""

    def __init__(self, repository: Repository, job: Job, snapshot: Snapshot, blamer: Blamer | None = None) -> None:
        self.repository = repository
        self.job = job
        self.snapshot = snapshot
        self._blamer = blamer
        self._texts: dict[str, str] = {}
        self._outlines: dict[str, Outline] = {}
        self._blamed: dict[Place, list[BlameSpan]] = {}

    @cached_property
    def log(self) -> LogSearch:
        search = self.repository.history.search(self.job)
        return replace(search, git=self._blamer.git) if self._blamer else search

    def text(self, path: str) -> str:
        """Not redacted."""
        if path not in self._texts:
            self._texts[path] = self.snapshot.read(path) or ""
        return self._texts[path]

    def outline(self, path: str) -> Outline:
        """Empty for a file in no parsed language."""
        if path not in self._outlines:
            found = outlines(self.repository, self.snapshot, self.job, [path])
            self._outlines[path] = found.get(path) or Outline("")
        return self._outlines[path]

    def blame(self, place: Place) -> list[BlameSpan]:
        if place not in self._blamed:
            lines, text = (place.start_line, place.end_line), self.text(place.path)
            self._blamed[place] = blame_lines(self.repository, place.path, self.job, *lines, text, self._blamer)
        return self._blamed[place]

    def whole(self, path: str) -> Place:
        return Place(path, 1, self.text(path).removesuffix("\n").count("\n") + 1)


def is_pointer(definition: Definition | None) -> bool:
    """Whether it only says that a module is in another file, as `mod timer;` does."""
    return bool(definition and definition.kind == "module" and definition.end_line == definition.line)


def share(weights: Mapping[str, float], text: str) -> float:
    """How much of a query's weight occurs in a text. A shortened word, as `redir` for redirect, counts for half."""
    present = set(terms(text).split())

    def presence(stem: str) -> float:
        return 1 if stem in present else 0.5 * any(stem[:length] in present for length in range(5, len(stem)))

    return sum(weight * presence(stem) for stem, weight in weights.items()) / (sum(weights.values()) or 1)
