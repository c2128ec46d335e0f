"""Where their code keeps needing repair: repeated fixes, reverts, and files that change together."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import PurePosixPath

from repotell.engine.code.languages import is_header
from repotell.engine.documents.handover.study import Study
from repotell.engine.history.change_kinds import is_cosmetic, is_fix
from repotell.engine.history.copies import bare_title
from repotell.engine.history.reverts import is_revert
from repotell.engine.text.paths import Role

YEARS = 2

_NO_FAULT = re.compile(r"""(?i)^revert\W+(?:revert|merge (?!pull))""")
"""Undoing a revert, or a merge between long-lived branches, says nothing of the code."""
_FIX_OF_TOOLING = re.compile(
    r"(?i)\bfix\w*:? (?:the |some |flaky |failing |broken )*(?:ci|tests?|mypy|typ(?:ing|e hints?)|warnings?)\b"
)
_SHOWN = 4
_REPEATED, _MANY_FIXES, _SHARE_OF_CHANGES = 2, 5, 0.25
_TOGETHER = 3
_SMALL_COMMIT = 10
_THEIR_SHARE, _THEIR_LINES, _FEWEST_LINES = 0.2, 500, 20


@dataclass(frozen=True)
class Repairs:
    path: str
    fixes: int
    changes: int
    commit: str
    subject: str

    @property
    def are_many(self) -> bool:
        return self.fixes >= _MANY_FIXES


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
    """In the code of which they hold a good part, over the last `YEARS` years."""
    paths = [
        path
        for path, lines in study.held.items()
        if study.files[path].role is Role.SOURCE
        and lines >= max(_FEWEST_LINES, min(study.files[path].lines * _THEIR_SHARE, _THEIR_LINES))
    ]
    return Fragility(_repairs(study, paths), _reverts(study, paths), _couplings(study, paths))


def _repairs(study: Study, paths: list[str]) -> tuple[Repairs, ...]:
    found = []
    for path in paths:
        # A change that was applied again, on another branch or after a revert, counts once.
        changes = list({(bare_title(one), one.author): one for one in study.changes(path, YEARS)}.values())
        fixes = [commit for commit in changes if is_fix(commit) and not _FIX_OF_TOOLING.search(commit.subject)]
        if len(fixes) >= max(_REPEATED, min(_MANY_FIXES, len(changes) * _SHARE_OF_CHANGES)):
            example = min(fixes, key=lambda fix: (fix.author not in study.identities, len(fix.changes) > 4))
            found.append(Repairs(path, len(fixes), len(changes), example.sha, example.subject))
    found.sort(key=lambda repairs: -repairs.fixes * (study.held[repairs.path] / study.files[repairs.path].lines) ** 0.5)
    return tuple(found[:_SHOWN])


def _reverts(study: Study, paths: list[str]) -> tuple[Revert, ...]:
    found: dict[str, Revert] = {}
    for path in paths:
        for commit in study.changes(path, YEARS):
            if is_revert(commit) and not is_cosmetic(commit) and not _NO_FAULT.search(commit.subject):
                found.setdefault(commit.sha, Revert(path, commit.sha, commit.authored, commit.subject))
    return tuple(sorted(found.values(), key=lambda revert: -revert.time)[: _SHOWN - 1])


def _couplings(study: Study, paths: list[str]) -> tuple[Coupling, ...]:
    changed: dict[str, list[str]] = defaultdict(list)
    for path in study.files:
        for commit in study.changes(path, YEARS):
            if len(commit.changes) <= _SMALL_COMMIT and study.files[path].role is not Role.CHANGELOG:
                changed[commit.sha].append(path)
    found = []
    for path in paths:
        commits = [commit.sha for commit in study.changes(path, YEARS) if commit.sha in changed]
        partners = Counter(other for sha in commits for other in changed[sha] if not _is_obvious(study, path, other))
        for partner, together in partners.most_common(1):
            if together >= max(_TOGETHER, len(commits) / 2 + 1):
                latest = next(sha for sha in commits if partner in changed[sha])
                found.append(Coupling(path, partner, together, len(commits), latest))
    pairs: dict[frozenset[str], Coupling] = {}
    for coupling in sorted(found, key=lambda coupling: -(coupling.together**2) / coupling.changes):
        pairs.setdefault(frozenset((coupling.path, coupling.partner)), coupling)
    return tuple(pairs.values())[: _SHOWN - 1]


def _is_obvious(study: Study, path: str, other: str) -> bool:
    """Nobody needs telling that a file changes with its own header or with tests."""
    header, body = sorted(map(PurePosixPath, (path, other)), key=lambda file: not is_header(file.name))
    own_header = is_header(header.name) and header.stem.startswith(body.stem)
    return path == other or own_header or study.files[other].role is Role.TEST
