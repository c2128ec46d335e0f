"""Each file's lines by person: exact, and with bulk imports discounted."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from repotell.engine.history.people import Person
from repotell.engine.ownership.inventory import AuthoredFile
from repotell.engine.ownership.team import Team
from repotell.engine.repository import Repository
from repotell.indexes.history import Commit
from repotell.indexes.ownership import Stakes
from repotell.job import Job

IMPORT_WEIGHT = 0.02
"""What an imported line says about its committer's knowledge, beside a line that they wrote."""

_NAMED_IMPORT_LINES = 200
_MANY_FILES, _MANY_FILES_LINES = 40, 1_000
_HUGE_LINES = 5_000
_IMPORT_WORDS = re.compile(
    r"^(?:\S+: )?(?:import(?:ed|ing)?|vendor(?:ed|ing|ize)?|bundled?|pasted?)\b"
    r"(?![:(]| (?:the )?(?:errors?|order|hooks?)\b)"
    r"|\binitial (?:import|revision|check-?in)\b|\b(?:copy|snapshot) of\b|\b(?:vendored|third.party|amalgamation)\b"
    r"|\b(?:from|of) (?:the )?(?:old )?(?:svn|subversion|cvs|mercurial|hg|perforce|tfs|bazaar|upstream)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Holdings:
    """`held` is exact. `known` discounts imports."""

    lines: int
    held: Counter[Person]
    known: Mapping[Person, float]

    @staticmethod
    def sum(parts: Iterable["Holdings"]) -> "Holdings":
        lines, held, known = 0, Counter[Person](), defaultdict[Person, float](float)
        for part in parts:
            lines += part.lines
            held.update(part.held)
            for person, weight in part.known.items():
                known[person] += weight
        return Holdings(lines, held, dict(known))

    @property
    def to_know(self) -> float:
        """What `known` is measured against. Imported and untraced lines weigh in it, since someone must learn them."""
        return max(sum(self.known.values()), self.lines / 2)

    @property
    def traced(self) -> bool:
        """Whether this clone has the history of enough lines to judge by."""
        return self.held.total() * 2 > self.lines

    def ranked(self) -> list[tuple[Person, int]]:
        return sorted(self.held.items(), key=lambda pair: (-pair[1], pair[0].name, pair[0].email))


@dataclass(frozen=True)
class Knowledge:
    stakes: Mapping[str, Stakes]
    files: Mapping[str, Holdings]
    imports: frozenset[str]


def read_knowledge(
    repository: Repository, files: Iterable[AuthoredFile], stakes: Mapping[str, Stakes], team: Team, job: Job
) -> Knowledge:
    imports = _bulk_imports(repository, stakes, job)
    holdings = {}
    for file in files:
        held, known = Counter[Person](), defaultdict[Person, float](float)
        for stake in stakes[file.path]:
            person = team.of(stake.author)
            held[person] += stake.lines
            known[person] += stake.lines * (IMPORT_WEIGHT if stake.commit in imports else 1)
        holdings[file.path] = Holdings(file.lines, held, dict(known))
    return Knowledge(stakes, holdings, imports)


def _bulk_imports(repository: Repository, blames: Mapping[str, Stakes], job: Job) -> frozenset[str]:
    surviving = Counter[str]()
    for stakes in blames.values():
        for stake in stakes:
            surviving[stake.commit] += stake.lines
    large = [commit for commit, lines in surviving.items() if lines >= _NAMED_IMPORT_LINES]
    commits = repository.history.commits(large, job)
    return frozenset(commit.sha for commit in commits if is_bulk_import(commit, surviving[commit.sha]))


def is_bulk_import(commit: Commit, lines: int) -> bool:
    """Whether a commit, of which `lines` survive, brought in code that was written elsewhere."""
    added = sum(change.status == "A" for change in commit.changes)
    if not added:
        return False
    if "git-subtree-dir:" in commit.body or _IMPORT_WORDS.search(commit.subject):
        return lines >= _NAMED_IMPORT_LINES
    return lines >= (_MANY_FILES_LINES if added >= _MANY_FILES else _HUGE_LINES)
