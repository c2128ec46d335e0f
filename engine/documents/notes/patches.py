"""What the lines of a commit's diff show of it. Kept once read, since diffs cost far more than the rest of a commit."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from zlib import crc32

from repotell.engine.code.sameness import Difference, difference
from repotell.engine.git.diffs import bare_patches
from repotell.engine.git.objects import read_blobs, source_text
from repotell.engine.history.change_kinds import is_cosmetic
from repotell.engine.repository import Repository
from repotell.engine.text.paths import ROLE_RULES, Role, classify
from repotell.indexes.fingerprint import fingerprint
from repotell.indexes.history import Change, Commit
from repotell.job import Job

_MOST_COMMITS = 600
_MOST_FILES = 40
_PATHS_A_CALL = 200
_LONGEST_LINE = 400
_MOST_REFLOWED = 3
_SHORTEST_TELLING_LINE = 12

_FILE = re.compile(r"\ndiff --git ")
_COMMENT = re.compile(r"(?://|/\*|\*(?:\s|/|$)|#(?:\s|$)|\"\"\")")
_DEFINITION = re.compile(
    r"(?:(?:pub(?:\(\w+\))?|export|default|public|protected|static|abstract|final|async|unsafe|const) +)*"
    r"(?:def|class|fn|func(?: \([^)]*\))?|function\*?|struct|enum|trait|interface|type|module) +(?:self\.)?(\w+)"
)
_VERSION = re.compile(r"(?i)(?:\w+ )*_*version_*\b[^=]{0,20}= *\S{0,3}\d+\.\d[^ ]* *;?")
_CODE = re.compile(r"[;{}]$|^(?:return|raise|if|for|while|else|elif|from|import)\b|^[\w.\[\]]+ [-+|:]?= |^[\w.]+\(")
_NO_NEWS = re.compile(r"\s+(?:#|//|/\*).*|(?:\) *->|(?<=\w):) [^=]*|[\s,()'\"]")


@dataclass(frozen=True, slots=True)
class Patch:
    """Of source files only. `added` and `removed` are checksums of lines of code, less those that only moved.

    `defined` and `undefined` are the names whose definitions came and went, and `growth` is in characters.
    """

    added: frozenset[int] = frozenset()
    removed: frozenset[int] = frozenset()
    defined: frozenset[str] = frozenset()
    undefined: frozenset[str] = frozenset()
    growth: int = 0
    difference: Difference = Difference.COMMENTS
    sets_version: bool = False
    """Whether it does nothing else."""

    def then(self, later: "Patch") -> "Patch":
        """The two as one."""
        return Patch(
            (self.added - later.removed) | (later.added - self.removed),
            (self.removed - later.added) | (later.removed - self.added),
            (self.defined - later.undefined) | (later.defined - self.undefined),
            (self.undefined - later.defined) | (later.undefined - self.defined),
            self.growth + later.growth,
            max(self.difference, later.difference),
            all(patch.sets_version for patch in (self, later) if patch.difference is Difference.CODE)
            and (self.sets_version or later.sets_version),
        )


def patch_of(commits: Sequence[Commit], patches: Mapping[str, Patch]) -> Patch | None:
    """The net effect of commits, given oldest first. None if one was not read, or if none changes source."""
    net = None
    for commit in commits:
        if patch := patches.get(commit.sha):
            net = net.then(patch) if net else patch
        elif _sources(commit):
            return None
    return net


def defined_by(line: str) -> str | None:
    definition = _DEFINITION.match(line.strip())
    return definition[1] if definition else None


def _worth_reading(newest_first: Iterable[Commit], most: int) -> dict[str, Commit]:
    """Of a longer range, only the `most` newest that change source are read."""
    wanted = {}
    for commit in newest_first:
        if 0 < len(_sources(commit)) <= _MOST_FILES and commit.parents:
            wanted[commit.sha] = commit
            if len(wanted) == most:
                break
    return wanted


def read_patches(
    repository: Repository, newest_first: Iterable[Commit], job: Job, most: int = _MOST_COMMITS
) -> dict[str, Patch]:
    wanted = _worth_reading(newest_first, most)
    rules = fingerprint(__name__, "repotell.engine.code.sameness", "notes/vocabulary.toml", *ROLE_RULES)
    cache = repository.cache("patches", Patch, rules + repository.history.shape())
    patches = cache.get_many(wanted)
    for batch, paths in _batches(commit for sha, commit in wanted.items() if sha not in patches):
        found, doubtful = {}, []
        for sha, diff in bare_patches(repository.git, batch, paths, job).items():
            added, removed = _lines(diff)
            found[sha] = _summary(added, removed)
            if _may_be_cosmetic(wanted[sha], added, removed):
                doubtful.append(wanted[sha])
        for sha, least in _differences(repository, doubtful, job):
            found[sha] = replace(found[sha], difference=least)
        cache.put_many(found)
        patches |= found
    return patches


def _sources(commit: Commit) -> list[Change]:
    return [change for change in commit.changes if classify(change.path) is Role.SOURCE]


def _batches(commits: Iterable[Commit]) -> Iterator[tuple[list[str], list[str]]]:
    """As many commits as their paths allow, which must fit a command line."""
    batch, paths = list[str](), set[str]()
    for commit in commits:
        batch.append(commit.sha)
        paths.update(path for change in _sources(commit) for path in (change.path, change.old_path) if path)
        if len(paths) > _PATHS_A_CALL:
            yield batch, sorted(paths)
            batch, paths = [], set()
    if batch:
        yield batch, sorted(paths)


def _lines(diff: str) -> tuple[list[str], list[str]]:
    """Those added and those removed, without indentation, blank lines and comments."""
    added, removed = list[str](), list[str]()
    for file in _FILE.split(diff):
        for line in file.partition("\n@@")[2].split("\n"):
            if line[:1] in "+-" and (text := line[1:_LONGEST_LINE].strip()) and not _COMMENT.match(text):
                (added if line[0] == "+" else removed).append(text)
    return added, removed


def _summary(added: Sequence[str], removed: Sequence[str]) -> Patch:
    new, old = (
        {crc32(text.encode()) for text in side if len(text) >= _SHORTEST_TELLING_LINE} for side in (added, removed)
    )
    came, went = ({found[1] for found in map(_DEFINITION.match, side) if found} for side in (added, removed))
    return Patch(
        frozenset(new - old),
        frozenset(old - new),
        frozenset(came - went),
        frozenset(went - came),
        sum(map(len, added)) - sum(map(len, removed)),
        Difference.CODE,
        bool(added and removed) and all(map(_VERSION.fullmatch, (*added, *removed))),
    )


def _may_be_cosmetic(commit: Commit, added: Sequence[str], removed: Sequence[str]) -> bool:
    """A quick look at the changed lines. Only the whole files can tell, and they cost more to read."""
    if any(change.status != "M" for change in _sources(commit)):
        return False
    if (added or removed) and any(classify(change.path) is Role.CHANGELOG for change in commit.changes):
        return False  # its author thought it news
    if is_cosmetic(commit) and all(change.path.endswith(".py") for change in _sources(commit)):
        return True  # a docstring may hold code, and an annotation may look like anything
    new, old = ([line for line in side if _CODE.search(line) and "typing" not in line] for side in (added, removed))
    if abs(len(new) - len(old)) > _MOST_REFLOWED and not is_cosmetic(commit):
        return False
    return _bare(new) == _bare(old) or (is_cosmetic(commit) and _bare(added) == _bare(removed))


def _bare(lines: Sequence[str]) -> str:
    return "".join(_NO_NEWS.sub("", line) for line in lines)


def _differences(repository: Repository, commits: Sequence[Commit], job: Job) -> Iterator[tuple[str, Difference]]:
    blobs = (blob for c in commits for change in _sources(c) for blob in (change.old_blob, change.new_blob) if blob)
    contents = dict(read_blobs(repository.git, blobs, job))
    for commit in commits:
        job.check()
        greatest = Difference.COMMENTS
        for change in _sources(commit):
            old, new = contents.get(change.old_blob or ""), contents.get(change.new_blob or "")
            if old is None or new is None or old == new:  # as when only its mode changed
                greatest = Difference.CODE
            else:
                greatest = max(greatest, difference(change.path, source_text(old), source_text(new)))
            if greatest is Difference.CODE:
                break
        yield commit.sha, greatest
