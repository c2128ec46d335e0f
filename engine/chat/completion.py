"""Completes tags, people and paths in a message that is being typed."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Literal

from repotell.engine.history.spellings import fold
from repotell.engine.prompts.names import names_of
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.engine.host import Host
    from repotell.engine.repository import Repository

Kind = Literal["tag", "person", "path"]

_WORD = re.compile(r"[^\s,;:()\"`]*\Z")
_LONGEST_WORD = 300
_SHORTEST_WORD = 3


@dataclass(frozen=True)
class Completion:
    """`text` replaces the characters from `start` to `end`."""

    text: str
    kind: Kind
    start: int
    end: int
    detail: str = ""


class Completions:
    """Tags come newest first, people busiest first, and paths shallowest first; folders end in a slash."""

    def __init__(self, tags: dict[str, str], people: dict[str, str], paths: Sequence[str]) -> None:
        self.tags, self.people = list(tags), list(people)
        self.addresses = list(people.values())
        self.paths = sorted(paths, key=lambda path: (path.rstrip("/").count("/"), path))
        self._details = {"tag": tags, "person": people, "path": {}}
        # Each key holds a marker before every place at which a match may start.
        self._keys: dict[Kind, list[tuple[str, str]]] = {
            "tag": [(f" {tag.lower()} {re.sub('^[^0-9]+', '', tag.lower()).replace('_', '.')}", tag) for tag in tags],
            "person": [(f" {fold(name)} {fold(email.partition('@')[0])}", name) for name, email in people.items()],
            "path": [(f"/{path.lower()}", path) for path in self.paths],
        }

    @classmethod
    def load(cls, host: Host, job: Job | None = None) -> Completions:
        def read(repository: Repository, job: Job) -> Completions:
            names = names_of(repository)
            known = names.directory(job)
            return cls(
                {tag.name: tag.day for tag in names.releases.tags},
                {known.label(person): person.email for person in names.people(job).all if not person.bot},
                [*(f"{folder}/" for folder in names.folders), *names.files],
            )

        return host.call(read, job)

    def at(self, text: str, cursor: int, limit: int = 12) -> list[Completion]:
        """For the word that ends at `cursor`."""
        word = _WORD.findall(text[max(0, cursor - _LONGEST_WORD) : cursor])[0]
        word = word.rpartition("..")[2] if not word.startswith("..") else word
        typed = word.lower().removeprefix("./")
        wanted: dict[Kind, str] = {}
        if word.startswith("@"):
            wanted["person"] = f" {fold(word)}"
        elif "/" in word:
            wanted = {"path": f"/{typed}", "tag": f" {typed}"}
        elif len(word) >= _SHORTEST_WORD or re.match(r"[vV]?\d|[vV]$", word):
            wanted = {"tag": f" {typed}"}
            if len(word) >= _SHORTEST_WORD:
                wanted |= {"person": f" {fold(word) or word}", "path": f"/{typed}"}
        found = (
            Completion(name, kind, cursor - len(word), cursor, self._details[kind].get(name, ""))
            for kind, start in wanted.items()
            for key, name in self._keys[kind]
            if start in key and name != word
        )
        return list(islice(found, limit))
