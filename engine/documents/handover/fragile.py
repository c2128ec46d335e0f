"""Their files' repeated fixes and reverts, and the files that keep changing with them."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import PurePosixPath

from repotell.engine.code.languages import is_header
from repotell.engine.documents.handover.study import Study
from repotell.engine.history.change_kinds import is_cosmetic, is_fix
from repotell.engine.history.copies import bare_title
from repotell.engine.ownership.team import DAY
from repotell.engine.text.paths import Role, classify
from repotell.indexes.history import Commit

_FIX = re.compile(r"(?i)^(?:\S+: |\[[^]]*\] )?(?:bug ?)?fix(?:e[sd])?\b(?! #\d+)")
"""People write "Fix #12" of a wish too."""
_REVERT = re.compile(r"(?i)^revert\W+(?!\W|revert|merge (?!pull)|(?:PR |commit )?#?[a-f]*\d\w*\W*$)")
"""Undoing a revert, a merge between long-lived branches or a mere number says nothing of the code."""
_OF_TOOLING = re.compile(
    r"(?i)\b(?:ci|tests?|mypy|clippy|lint\w*|typ(?:ing|e hints?)|warnings?|"
    r"docs?|documentation|docstrings?|comments?|spell\w*)\b"
)
_SHOWN = 3
_REPEATED = 3
_MOST_SOURCES = 2
"""A commit to more source files may have its fault in any of them."""
_SMALL_COMMIT = 10
_OCCASIONS, _APART, _USUALLY = 5, 14 * DAY, 2 / 3
"""One migration makes many commits to the same files, but within days of each other."""
_THEIR_SHARE, _THEIR_LINES, _FEWEST_LINES = 0.2, 500, 20


@dataclass(frozen=True)
class Fix:
    commit: str
    subject: str


@dataclass(frozen=True)
class Repairs:
    """Of the file's `changes`, at least `fixes` call themselves fixes. `commit` is the first of the `latest`."""

    path: str
    fixes: int
    changes: int
    commit: str
    subject: str
    latest: tuple[Fix, ...]


@dataclass(frozen=True)
class Revert:
    path: str
    commit: str
    time: int
    subject: str


@dataclass(frozen=True)
class Coupling:
    """Of the `changes` to `path`, `together` changed `partner` as well."""

    path: str
    partner: str
    together: int
    changes: int
    commit: str


@dataclass(frozen=True)
class Fragility:
    repairs: tuple[Repairs, ...]
    reverts: tuple[Revert, ...]
    couplings: tuple[Coupling, ...]

    def __bool__(self) -> bool:
        return bool(self.repairs or self.reverts or self.couplings)


def fragility(study: Study) -> Fragility:
    """In the code of which they hold a good part, as far back as the files' logs go."""
    paths = [
        path
        for path, lines in study.held.items()
        if study.files[path].role is Role.SOURCE
        and lines >= max(_FEWEST_LINES, min(study.files[path].lines * _THEIR_SHARE, _THEIR_LINES))
    ]
    return Fragility(_repairs(study, paths), _reverts(study, paths), _couplings(study, paths))


def _about(study: Study, path: str) -> list[Commit]:
    """The commits to what this file does, and little else. One that was applied again counts once."""
    found = {
        (bare_title(commit), commit.author): commit
        for commit in study.file_logs[path]
        if sum(classify(change.path) is Role.SOURCE for change in commit.changes) <= _MOST_SOURCES
        and not (is_cosmetic(commit) or _OF_TOOLING.search(commit.subject))
    }
    return list(found.values())


def _repairs(study: Study, paths: list[str]) -> tuple[Repairs, ...]:
    found = []
    for path in paths:
        fixes = [commit for commit in _about(study, path) if _FIX.search(commit.subject) and is_fix(commit)]
        if len(fixes) >= _REPEATED:
            latest = tuple(Fix(fix.sha, fix.subject) for fix in fixes[:_REPEATED])
            found.append(Repairs(path, len(fixes), len(study.file_logs[path]), fixes[0].sha, fixes[0].subject, latest))
    found.sort(key=lambda repairs: -repairs.fixes * study.share(repairs.path) ** 0.5)
    return tuple(found[:_SHOWN])


def _reverts(study: Study, paths: list[str]) -> tuple[Revert, ...]:
    found: dict[str, Revert] = {}
    for path in paths:
        if any(_REVERT.search(commit.subject) for commit in study.file_logs[path]):
            for commit in (commit for commit in _about(study, path) if _REVERT.search(commit.subject)):
                found.setdefault(commit.sha, Revert(path, commit.sha, commit.authored, commit.subject))
    return tuple(sorted(found.values(), key=lambda revert: -revert.time)[:_SHOWN])


def _couplings(study: Study, paths: list[str]) -> tuple[Coupling, ...]:
    changed = defaultdict[str, list[str]](list)
    for path, log in study.file_logs.items():
        for commit in log if study.files[path].role is Role.SOURCE else ():
            changed[commit.sha].append(path)
    pairs: dict[frozenset[str], Coupling] = {}
    for path in paths:
        log, shared = study.file_logs[path], defaultdict[str, list[Commit]](list)
        for commit in log if len(log) >= _OCCASIONS else ():
            for other in changed[commit.sha]:
                shared[other].append(commit)
        for other, both in shared.items():
            # The busiest file of a project is in most commits to any other, so the tie must hold both ways.
            is_usual = len(both) >= max(len(log) * _USUALLY, len(study.file_logs[other]) / 2)
            if is_usual and not _is_obvious(path, other) and _occasions(both) >= _OCCASIONS:
                pairs.setdefault(frozenset((path, other)), Coupling(path, other, len(both), len(log), both[0].sha))
    return tuple(sorted(pairs.values(), key=lambda pair: -(pair.together**2) / pair.changes)[:_SHOWN])


def _occasions(commits: list[Commit]) -> int:
    count, last = 0, -_APART
    for moment in sorted(commit.authored for commit in commits if len(commit.changes) <= _SMALL_COMMIT):
        if moment - last >= _APART:
            count, last = count + 1, moment
    return count


def _is_obvious(path: str, other: str) -> bool:
    """Nobody needs telling that a file changes with its own header."""
    header, body = sorted(map(PurePosixPath, (path, other)), key=lambda file: not is_header(file.name))
    return path == other or (is_header(header.name) and header.stem.startswith(body.stem))
