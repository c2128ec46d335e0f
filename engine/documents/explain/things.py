"""Finds the one thing that a user means. An unclear name is never guessed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property

from repotell.engine.code import worktree
from repotell.engine.code.outline import Definition
from repotell.engine.code.outlines import outlines
from repotell.engine.code.snapshot import Snapshot
from repotell.engine.code.sources import folders_above
from repotell.engine.documents.explain.numbered import commits_numbered
from repotell.engine.git.refs import commits_starting_with
from repotell.engine.repository import Repository
from repotell.engine.text.markdown import printable
from repotell.engine.text.paths import Role
from repotell.errors import RequestError, UnknownName
from repotell.job import Job

_LONGEST = 1000
_CANDIDATES = 8
_NUMBER = re.compile(r"(?:(?:(pr|pull request|issue)|(mr|merge request)) ?)?([#!])?(\d{1,9})", re.IGNORECASE)
_PAGE = re.compile(
    r"https?://\S+/(?:commits?/([0-9a-f]{7,64})|(?:pulls?|pull-?requests?|issues|(merge_requests))/(\d+))\S*"
)
_LINES = re.compile(r"(.+?)(?::|#L)(\d{1,9})(?:[-–]L?(\d{1,9})|:\d+)?:?")
_IN_FILE = re.compile(r"(.+?)(?:::?|#)([^\W\d][\w.:$]*)")
_FROM_HEAD = re.compile(r"(?:HEAD|head|@)(?:[~^]\d*)*")
_HASH = re.compile(r"[0-9a-fA-F]{4,64}")


@dataclass(frozen=True)
class Commits:
    """One commit, or those in a row that a `number` names, oldest first."""

    shas: tuple[str, ...]
    number: str = ""


@dataclass(frozen=True)
class Code:
    """A whole file, unless it has `lines`. Those may be one whole `definition`."""

    path: str
    lines: tuple[int, int] | None = None
    definition: Definition | None = None


@dataclass(frozen=True)
class Folder:
    """The root's path is empty."""

    path: str


Thing = Commits | Code | Folder


def find_thing(repository: Repository, job: Job, written: str) -> Thing:
    written = printable(written[:_LONGEST]).strip().strip("`'\"“”").strip()
    if not written:
        raise RequestError("Nothing was named.", "Name a commit, #number, a file, a folder, a symbol or path:line.")
    return _Finder(repository, job, written).find()


class _Finder:
    def __init__(self, repository: Repository, job: Job, written: str) -> None:
        self._repository, self._job, self._written = repository, job, written

    @cached_property
    def _snapshot(self) -> Snapshot:
        return worktree.snapshot(self._repository, self._job)

    @cached_property
    def _files(self) -> set[str]:
        return {*self._snapshot.files, *self._snapshot.skipped}

    @cached_property
    def _paths(self) -> set[str]:
        return self._files | {folder for path in self._files for folder in folders_above(path)}

    def find(self) -> Thing:
        """A whole path comes before a revision of that name, and a definition before the end of a path."""
        written = self._written
        if page := _PAGE.fullmatch(written):
            written = page[1] or f"{'!' if page[2] else '#'}{page[3]}"
        if (path := self._repository.relative(written) or "") in self._paths:
            return Code(path) if path in self._files else Folder(path)
        found = self._history(written) or self._in_file(written) or self._symbol(written) or self._path(written)
        if not found:
            raise self._unknown(written)
        return found

    def _history(self, written: str) -> Commits | None:
        history, number = self._repository.history, _NUMBER.fullmatch(written)
        revision = re.sub(r"(?i)^commit +", "", written)
        if ".." in revision and all(history.resolve(end or "HEAD") for end in re.split(r"\.\.\.?", revision)):
            raise RequestError(f"{revision} is a range, not one commit.", "Ask for its release notes.")
        is_marked = number and any(number.group(1, 2, 3))
        if not is_marked and (commit := history.resolve(re.sub("^head(?![\\w/-])", "HEAD", revision))):
            return Commits((commit,))
        if _FROM_HEAD.fullmatch(revision):
            history.head()  # says so if there is no commit yet
        if number:
            reference = f"{number[3] or ('!' if number[2] else '#')}{int(number[4])}"
            return Commits(commits_numbered(self._repository, self._job, reference), reference)
        if _HASH.fullmatch(revision) and (several := commits_starting_with(self._repository.git, revision)):
            raise _ambiguous(revision, [sha[:12] for sha in several])
        return None

    def _in_file(self, written: str) -> Code | None:
        if (lines := _LINES.fullmatch(written)) and (path := self._file(lines[1])):
            return self._lines(path, *sorted((int(lines[2]), int(lines[3] or lines[2]))))
        if (named := _IN_FILE.fullmatch(written)) and (path := self._file(named[1])):
            outline = outlines(self._repository, self._snapshot, self._job, [path]).get(path)
            definitions = [(path, found) for found in outline.definitions] if outline else []
            if not (found := self._one_of(named[2], definitions)):
                names = get_close_matches(named[2], [definition.qualified for _, definition in definitions], 3)
                raise _unknown(f"{path} defines no {named[2]}.", [f"{path}::{name}" for name in names] or [path])
            return found
        return None

    def _lines(self, path: str, first: int, last: int) -> Code:
        if (text := self._snapshot.read(path)) is None:
            reason = self._snapshot.skipped.get(path, "unreadable")
            raise RequestError(f"The lines of {path} are not read ({reason}).", "Name the file alone, for its history.")
        count = text.removesuffix("\n").count("\n") + 1
        if not 1 <= first <= count:
            raise RequestError(f"{path} has no line {first}.", f"Give a line from 1 to {count}.")
        return Code(path, (first, min(last, count)))

    def _symbol(self, written: str) -> Code | None:
        name = written.removesuffix("()")
        if not re.fullmatch(r"[\w$.:#?!]+", name) or ("." in name and self._ending_in(name)):
            return None
        return self._one_of(name, self._definitions)

    @cached_property
    def _definitions(self) -> list[tuple[str, Definition]]:
        from repotell.engine.code.graph import code_graph

        graph = code_graph(self._repository, self._job)
        return [(path, found) for path in graph.rank for found in graph.outlines[path].definitions]

    def _one_of(self, written: str, definitions: Sequence[tuple[str, Definition]]) -> Code | None:
        """Bodies come before prototypes and fields, and the product's code before its tests."""
        wanted = "." + re.sub("::|#", ".", written)
        name = wanted.rpartition(".")[2]
        named = [(path, found) for path, found in definitions if found.name == name and found.kind != "impl"]
        # A module can stand before the name, as in `tax.compute`.
        fitting = [pair for pair in named if any(spelling.endswith(wanted) for spelling in _spellings(*pair))]

        def weakness(path: str, found: Definition) -> tuple[bool, bool, bool]:
            is_aside = self._snapshot.files[path].role is not Role.SOURCE
            return found.kind == "field", is_aside, found.declaration

        least = min((weakness(*pair) for pair in fitting), default=None)
        # Of overloads, and of a name that is defined under several conditions, the longest stands for all.
        by_length = sorted(fitting, key=lambda pair: pair[1].end_line - pair[1].line)
        best = {(path, found.qualified): found for path, found in by_length if weakness(path, found) == least}
        exact = {key: found for key, found in best.items() if f".{found.qualified}" == wanted}
        if len(exact) == 1 and len({path for path, _ in best}) == 1:
            best = exact
        if len(best) > 1:
            keys = dict.fromkeys((path, found.qualified) for path, found in fitting)
            raise _ambiguous(written, [f"{path}::{qualified}" for path, qualified in keys if (path, qualified) in best])
        return next((Code(path, (d.start_line, d.end_line), d) for (path, _), d in best.items()), None)

    def _ending_in(self, written: str) -> list[str]:
        if (path := self._repository.relative(written) or "") in self._paths:
            return [path]
        found = [other for other in self._paths if f"/{other}".casefold().endswith(f"/{path}".casefold())]
        return sorted(found, key=lambda other: (other.count("/"), other))

    def _path(self, written: str) -> Code | Folder | None:
        if len(found := self._ending_in(written)) > 1:
            raise _ambiguous(written, [self._shown(path) for path in found])
        return next((Code(path) if path in self._files else Folder(path) for path in found), None)

    def _shown(self, path: str) -> str:
        """With its slash, a folder is not taken for a word when it is sent as a message."""
        return path if path in self._files else f"{path}/"

    def _file(self, written: str) -> str | None:
        if len(found := [path for path in self._ending_in(written) if path in self._files]) > 1:
            raise _ambiguous(written, [path + self._written.removeprefix(written) for path in found])
        return found[0] if found else None

    def _unknown(self, written: str) -> RequestError:
        from repotell.engine.documents.explain.gone import removal_of

        name = lines[1] if (lines := _LINES.fullmatch(written)) else written.removesuffix("()")
        if _HASH.fullmatch(hash_ := name.removeprefix("commit ")) and len(hash_) > 6:
            return _unknown(f"This clone has no commit {hash_}.", [], "Check the hash, or run `git fetch`.")
        if commit := removal_of(self._repository, self._job, name):
            short = commit.sha[:12]
            cause = f'{name} is gone: commit {short}, "{commit.subject[:100]}", removed or renamed it.'
            return UnknownName("unknown-thing", cause, f"Explain {short} to see why.", [short])
        by_name = {found.name: f"{path}::{found.qualified}" for path, found in reversed(self._definitions)}
        by_name |= {path.rpartition("/")[2]: self._shown(path) for path in sorted(self._paths, key=len, reverse=True)}
        near = [by_name[close] for close in get_close_matches(name.rstrip("/").rpartition("/")[2], by_name, 5, 0.75)]
        return _unknown(f"No commit, file, folder or definition here is called {name[:80]}.", near)


def _spellings(path: str, found: Definition) -> tuple[str, str]:
    folder, _, file = f"/{path}".rpartition("/")
    package = folder.replace("/", ".")
    return f"{package}.{file.partition('.')[0]}.{found.qualified}", f"{package}.{found.qualified}"


def _unknown(cause: str, near: Sequence[str], remedy: str = "Check the spelling, or search for it.") -> UnknownName:
    return UnknownName("unknown-thing", cause, f"Did you mean {' or '.join(near)}?" if near else remedy, near)


def _ambiguous(written: str, found: Sequence[str]) -> UnknownName:
    listed = found[:_CANDIDATES]
    rest = f" and {len(found) - len(listed):,} more" if len(found) > len(listed) else ""
    return UnknownName("ambiguous-thing", f"{written} could be {', '.join(listed)}{rest}.", "Name one of them.", listed)
