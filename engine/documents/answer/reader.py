"""One request's view of a working tree: where things are, and what stands there."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import pairwise
from operator import attrgetter

import numpy as np

from repotell.engine.code.languages import language_of
from repotell.engine.code.outline import VALUES, Definition
from repotell.engine.code.outlines import outlines
from repotell.engine.documents.answer.places import FileReader, Place, is_pointer, share
from repotell.engine.documents.answer.questions import Question, Sort
from repotell.engine.documents.answer.remarks import Remark, remarks, split_comments
from repotell.engine.forges.citations import Links
from repotell.engine.prompts.names import project_name
from repotell.engine.repository import Repository
from repotell.engine.retrieval.chunks import passage
from repotell.engine.retrieval.corpus import ROLES, corpus
from repotell.engine.retrieval.matching import rarity
from repotell.engine.retrieval.notebooks import is_notebook
from repotell.engine.retrieval.query import Query, parse
from repotell.engine.retrieval.scoring import Found, named_files
from repotell.engine.retrieval.search import find
from repotell.engine.retrieval.terms import fold, stem, words
from repotell.engine.text.paths import Role
from repotell.engine.text.redaction import redact
from repotell.errors import RequestError
from repotell.job import Job

__all__ = ["Place", "Reader", "share"]

_CONSTANT = re.compile(r"\b_?[A-Z][A-Z0-9_]{2,}\b(?!\()")
_LITERAL = re.compile(r"""=\s*(?:-?\d|["']|[Tt]rue\b|[Ff]alse\b)""")
_COMMON_CONSTANT = 15


class Reader(FileReader):
    def __init__(self, repository: Repository, job: Job) -> None:
        self.files = corpus(repository, job)
        super().__init__(repository, job, self.files.snapshot)
        self._lines: dict[str, list[str]] = {}
        self._remarks: dict[str, list[Remark]] = {}
        self._splits: dict[str, list[tuple[str, str]]] = {}

    @cached_property
    def links(self) -> Links:
        return Links.of(self.repository.git)

    @cached_property
    def has_history(self) -> bool:
        return self.repository.history.resolve("HEAD") is not None

    def role(self, path: str) -> Role:
        return self.files.snapshot.files[path].role if path in self.files.snapshot.files else Role.OTHER

    def has_role(self, role: Role) -> bool:
        return ROLES.index(role) in self.files.roles

    def is_source(self, path: str, line: int) -> bool:
        """As against a test, even one that stands in a source file."""
        if self.role(path) is not Role.SOURCE:
            return False
        chunks = self.files.layouts([path]).get(path, ()) if path in self.files.numbers else ()
        return not any(chunk.inline_test and chunk.start_line <= line <= chunk.end_line for chunk in chunks)

    def lines(self, path: str) -> list[str]:
        """Redacted. Line 1 is the first of the list."""
        if path not in self._lines:
            self._lines[path] = redact(self.text(path), path).split("\n")
        return self._lines[path]

    def is_prose(self, path: str) -> bool:
        return self.role(path) in (Role.DOCS, Role.CHANGELOG) and not language_of(path)

    def is_header(self, path: str) -> bool:
        return bool(self.files.headers[self.files.numbers[path]])

    def _split(self, path: str) -> list[tuple[str, str]]:
        """Each line's code and prose. A notebook's lines are neither."""
        if path not in self._splits:
            lines = [] if is_notebook(path) else self.lines(path)
            self._splits[path] = [("", line) for line in lines] if self.is_prose(path) else list(split_comments(lines))
        return self._splits[path]

    def code(self, place: Place) -> list[str]:
        """Those lines, redacted and without their comments."""
        return [code for code, _ in self._split(place.path)[place.start_line - 1 : place.end_line]]

    def remarks(self, place: Place) -> list[Remark]:
        """The comments, or the paragraphs of prose, that touch these lines."""
        if place.path not in self._remarks:
            self._remarks[place.path] = remarks([prose for _, prose in self._split(place.path)])
        found = self._remarks[place.path]
        first = bisect_left(found, place.start_line, key=attrgetter("end_line"))
        return found[first : bisect_right(found, place.end_line, key=attrgetter("start_line"))]

    def passage(self, place: Place) -> str:
        return passage(place.path, self.text(place.path), place.start_line, place.end_line)

    def find(self, query: Query, limit: int, path: str | None = None) -> list[Found]:
        return find(self.repository, self.job, self.files, query, limit, path)

    def mentions(self, name: str) -> bool:
        """Whether any file or path holds the name as a whole."""
        return self.has_term(stem(fold(name)))

    def has_term(self, term: str) -> bool:
        return bool(len(self.files.posting(term).chunks)) or term in self.files.path_index[1]

    def in_source(self, term: str) -> bool:
        """Whether a source file has it, outside its tests."""
        files, chunks = self.files, self.files.posting(term).chunks
        holders = files.chunk_content[chunks[~files.inline_tests[chunks]]]
        return bool(np.isin(holders, files.file_content[files.roles == ROLES.index(Role.SOURCE)]).any())

    def weights(self, query: Query) -> dict[str, float]:
        """For each stem, how much it tells: the rarer here, the more."""
        among = len(self.files.chunk_lengths) + 2
        telling = [word for word in query.words if word.weight == 1] or query.words
        return {word.stem: rarity(max(len(self.files.posting(word.stem).chunks), 1), among) for word in telling}

    def defined(self, name: str, text: str = "") -> list[Place]:
        """The definitions of a name, the likeliest first. `text` may qualify it, or name its file."""
        holders = {int(self.files.chunk_content[chunk]) for chunk, _, _ in self.files.definitions(fold(name))}
        contents = zip(self.files.paths, self.files.file_content.tolist(), strict=True)
        paths = [path for path, content in contents if content in holders]
        paths.sort(key=lambda path: self.role(path) is not Role.SOURCE)
        named = named_files(self.files, text)
        found = [
            (path, definition)
            for path, outline in outlines(self.repository, self.files.snapshot, self.job, named + paths[:30]).items()
            for definition in outline.definitions
            if definition.kind != "impl"
            and not is_pointer(definition)
            and len(definition.name) >= len(fold(name))
            and fold(definition.name) == fold(name)
        ]

        def likelihood(pair: tuple[str, Definition]) -> tuple[object, ...]:
            path, d = pair
            qualified = bool(d.owner) and d.qualified in text.replace("::", ".")
            minor = d.declaration or d.kind == "field" or self.role(path) is not Role.SOURCE
            return path in named, qualified, not minor, d.name == name, d.end_line - d.line

        return [Place.of_definition(*pair) for pair in sorted(found, key=likelihood, reverse=True)]

    def constants(self, place: Place) -> list[Place]:
        """Where the constants that these lines use get their values, if that is clear."""
        text = self.passage(place)
        definitions = self.outline(place.path).definitions
        # In its own file a value needs no capitals, but one that is computed, as a logger is, settles nothing.
        own = {d.name: d for d in definitions if d.parent < 0 and d.kind in VALUES and _LITERAL.search(d.signature)}
        found = [Place.of_definition(place.path, own[word]) for word in dict.fromkeys(words(text)) if word in own]
        for name in [name for name in dict.fromkeys(_CONSTANT.findall(text)) if name not in own][:12]:
            is_everywhere = len(self.files.posting(stem(fold(name))).chunks) > _COMMON_CONSTANT
            if not is_everywhere and self._spells(name):
                homes = [home for home in self.defined(name) if home.name == name]
                homes = [home for home in homes if home.path == place.path] or homes
                found += homes if len(homes) == 1 else ()
        return [home for home in found if not home.overlaps(place)]

    def _spells(self, name: str) -> bool:
        """Whether something is defined under exactly this name."""
        return any(spelling == name for _, spelling, _ in self.files.definitions(fold(name)))

    def pointed_at(self, question: Question) -> Place | None:
        """The lines, or the definition, that the question names outright."""
        if question.location and (paths := named_files(self.files, question.location[0])):
            _, first, last = question.location
            if first > (lines := self.whole(paths[0]).end_line) or not last:
                raise RequestError(f"{paths[0]} has no line {first}.", f"Give a line from 1 to {lines}.")
            return Place(paths[0], max(first, 1), min(last, lines))
        subject = question.subject
        if files := named_files(self.files, subject.text):  # the parts of a path are not names of definitions
            rest = " ".join(word for word in subject.text.split() if not named_files(self.files, word))
            names = sorted(parse(f"{rest} .").names, key=lambda name: f"{name}." in rest)  # a method before its class
            places = (place for name in names for place in self.defined(name, subject.text))
            return next((place for place in places if place.path in files), None)
        own_name = fold(self.repository.part(project_name)) if len(subject.words) > 1 else ""
        homes = (self.defined(name, subject.text) for name in self._names_in(question)[:4] if fold(name) != own_name)
        return next((found[0] for found in homes if found), None)

    def _names_in(self, question: Question) -> list[str]:
        """What may be the name of a definition, the likeliest first."""
        subject = question.subject
        names = list(subject.names)
        if question.sort not in (Sort.HOW, Sort.VALUE):  # there, a word in capitals is more often a topic, as JSON is
            names += [word for word in words(subject.text)[:100] if word.isupper() and word[2:] and self._spells(word)]
        plain = [word for word in subject.words if word.weight == 1]
        # A single plain word may be a name too, unless it is a topic with a file of its own.
        if (
            not names
            and len(plain) == 1
            and (question.sort.from_graph or plain[0].stem not in self.files.path_index[0])
        ):
            return [plain[0].text]
        if not names and len(subject.words) <= 3:  # "the backoff delay"
            names = [one.text + other.text for one, other in pairwise(subject.words)]
        qualifiers = re.findall(r"(\w+)(?:\.|::|#|->)(?=\w)", subject.text[:2000])
        return sorted(names, key=lambda name: (name in qualifiers, -len(name)))
