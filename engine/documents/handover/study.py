"""What every section of a handover is worked out from."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from repotell.engine.code.snapshot import commit_snapshot
from repotell.engine.code.sources import Sources
from repotell.engine.documents.handover.feature import Feature
from repotell.engine.documents.handover.sketch import sketch
from repotell.engine.history.change_kinds import is_cosmetic, is_reshuffle, is_upkeep
from repotell.engine.history.people import Person
from repotell.engine.history.person_lookup import find_person
from repotell.engine.ownership.areas import areas_of
from repotell.engine.ownership.blame import blamer_at
from repotell.engine.ownership.inventory import AuthoredFile, inventory
from repotell.engine.ownership.knowledge import Knowledge, read_knowledge
from repotell.engine.ownership.ledger import blame_files, count_traced
from repotell.engine.ownership.sketch import WORTH_A_SKETCH
from repotell.engine.ownership.team import Team
from repotell.engine.ownership.trails import reachable_paths, resolved_in, trails_of
from repotell.engine.repository import Repository
from repotell.engine.text.paths import Role, within
from repotell.indexes.cache import digest
from repotell.indexes.history import Commit, Identity
from repotell.indexes.ownership import Stake
from repotell.job import Job

SWEEP = 25
"""A commit that changes more files is a rename or a clean-up, and says little about any one of them."""

WORKING_CODE = 0.4
"""The least `weight` of a file that runs: source, build and CI."""
PAPERWORK = 0.01
"""The `weight` of changelogs, licences, issue forms, test data and tools' scaffolding, which nobody needs to learn."""

_WEIGHTS = {
    Role.SOURCE: 1.0,
    Role.BUILD: 0.4,
    Role.CI: 0.4,
    Role.CONFIG: 0.2,
    Role.TEST: 0.15,
    Role.CHANGELOG: PAPERWORK,
}
_OTHER_WEIGHT = 0.1
_CODE = (Role.SOURCE, Role.TEST)
_TIDYING = re.compile(
    r"(?i)^(?:\S+: )?(?:(?:\w+ )?(?:clean[ -]?ups?|format|fmt|nits?)\W*$|bump .*\bversions?\b)|\bclippy\b"
    r"|^(?:\S+: )?(?:fix|handle|silence|address)\w* (?:\w+check|compiler|vet|mypy) warnings\b"
)
_FORMS = re.compile(
    r"^\.git(?:hub|lab)/.*(?i:_template|funding|codeowners|\.(?:md|txt|words)$)|^(?:AUTHORS|LICEN[CS]E)"
    r"|(?:^|/)docs?/(?:\w+/)?(?:Makefile|make\.bat)$|(?:^|/)(?:millw?|gradlew|mvnw|gradle-wrapper)(?:\.(?:bat|cmd|properties))?$"
)
_TEST_DATA = re.compile(r"(?:^|/)(?:fixtures|testdata|__snapshots__)/")


@dataclass(frozen=True)
class Study:
    """`files` are all that the handover is about; `knowledge` covers those that can hold the person's lines."""

    repository: Repository
    job: Job
    head: str
    team: Team
    person: Person
    folder: str | None
    feature: Feature | None
    files: Mapping[str, AuthoredFile]
    history: Sequence[Commit]
    trails: Mapping[str, Sequence[Commit]]
    knowledge: Knowledge
    ignored: frozenset[str]

    @cached_property
    def sources(self) -> Sources:
        """The files at `head`."""
        return Sources(
            self.repository, commit_snapshot(self.repository, self.head, self.job, attributes=False), self.job
        )

    @cached_property
    def identities(self) -> frozenset[Identity]:
        return frozenset(self.person.identities)

    @cached_property
    def held(self) -> dict[str, int]:
        """Their lines in each file that has any, most first."""
        lines = {path: holdings.held[self.person] for path, holdings in self.knowledge.files.items()}
        return {path: lines[path] for path in sorted(lines, key=lambda path: (-lines[path], path)) if lines[path]}

    @cached_property
    def total_lines(self) -> int:
        return sum(file.lines for file in self.files.values())

    @cached_property
    def main_files(self) -> list[str]:
        """The files of `held`, those that matter most to a successor first."""
        return sorted(self.held, key=lambda path: (-self._importance(path), path))

    @cached_property
    def area_of(self) -> dict[str, str]:
        return areas_of({path: file.lines for path, file in self.files.items()}, self.folder, self.held)

    @cached_property
    def commits(self) -> list[Commit]:
        """Theirs, merges aside, newest first."""
        theirs = [commit for commit in self.history if commit.author in self.identities and not commit.is_merge]
        if self.folder or self.feature:
            in_trails = {commit.sha for trail in self.trails.values() for commit in trail}
            theirs = [commit for commit in theirs if commit.sha in in_trails or self.concerns(commit)]
        return sorted(theirs, key=lambda commit: -commit.authored)

    @cached_property
    def surviving(self) -> dict[str, Counter[str]]:
        """For each commit of theirs, its lines in each file."""
        lines: dict[str, Counter[str]] = {}
        for path in self.held:
            for stake in self.stakes(path):
                lines.setdefault(stake.commit, Counter())[path] = stake.lines
        return lines

    @property
    def incomplete(self) -> bool:
        return bool(self.repository.history.shallow) or self.repository.history.partial

    def stakes(self, path: str) -> list[Stake]:
        return [stake for stake in self.knowledge.stakes[path] if stake.author in self.identities]

    def concerns(self, commit: Commit) -> bool:
        """Whether a commit falls within the path or the feature that was asked for."""
        paths = [change.path for change in commit.changes if within(change.path, self.folder)]
        if self.feature:
            return any(path in self.files for path in paths) or (bool(paths) and self.feature.is_in(commit.subject))
        return bool(paths) or not self.folder

    def can_take_over(self, other: Person) -> bool:
        return other is not self.person and self.team.is_working(other)

    def is_focused(self, commit: Commit) -> bool:
        return len(commit.changes) <= SWEEP and commit.sha not in self.ignored

    def changes(self, path: str, years: int = 1) -> list[Commit]:
        """Recent work on a file by people, without sweeps."""
        recent = (commit for commit in self.trails[path] if self.team.is_recent(commit.committed, years))
        return [commit for commit in recent if self.is_focused(commit) and not self.team.of(commit.author).bot]

    def work_on(self, path: str) -> list[Commit]:
        """The commits that show knowledge of a file: no bots', imports, sweeps, version bumps or tidying."""
        return [commit for commit in self.trails[path] if self.shows_knowledge(commit, path)]

    def shows_knowledge(self, commit: Commit, path: str) -> bool:
        if commit.sha in self.ignored or commit.sha in self.knowledge.imports or self.team.of(commit.author).bot:
            return False
        if commit.sha not in self._chores:
            self._chores[commit.sha] = is_upkeep(commit), is_cosmetic(commit) or bool(_TIDYING.search(commit.subject))
        upkeep, cosmetic = self._chores[commit.sha]
        if upkeep or (cosmetic and self.files[path].role in _CODE):
            return False
        if commit is self.trails[path][-1]:  # whoever splits a module gets its lines, but not its knowledge
            return not is_reshuffle(commit)
        return self.is_focused(commit)

    @cached_property
    def _chores(self) -> dict[str, tuple[bool, bool]]:
        return {}

    def weight(self, path: str) -> float:
        """How much a line of this file matters to whoever takes over, beside a line of source."""
        if _FORMS.search(path) or (self.files[path].role is not Role.SOURCE and _TEST_DATA.search(path)):
            return PAPERWORK
        return _WEIGHTS.get(self.files[path].role, _OTHER_WEIGHT)

    def _importance(self, path: str) -> float:
        lines = self.held[path] * math.sqrt(self.held[path] / self.files[path].lines)
        return lines * self.weight(path) * math.log2(2 + len(self.changes(path)))


def make_study(repository: Repository, job: Job, written: str, folder: str | None, words: str | None) -> Study:
    head = repository.history.head()
    person = find_person(repository.history.people(job), written)
    repository.history.warn_if_incomplete(job)
    files, blamer = inventory(repository, head, folder, job), blamer_at(repository, head)
    # Their files are not known yet, so only an earlier handover can tell that those have been traced.
    written_before, key = repository.cache("handovers-written", bool), digest(person.email, folder)
    is_slow = not written_before.get(key) and len(files) - count_traced(repository, blamer, files) >= WORTH_A_SKETCH
    if job.wants_drafts and is_slow and not words:
        sketch(repository, files, person, folder, job)
    history = repository.history.commits(repository.history.rev_list([head], children_first=True, job=job), job)
    trails = trails_of(history, files)
    feature = Feature.of(words) if words and words.strip() else None
    if feature:
        files = feature.files(repository, files, trails, job)
        trails = {path: trails[path] for path in files}
    identities = set(person.identities)
    theirs = [commit for commit in history if commit.author in identities]
    touched = {change.path for commit in theirs for change in commit.changes if change.new_blob != change.old_blob}
    touched.update(resolved_in(repository, [commit.sha for commit in theirs if commit.is_merge], job))
    possible = reachable_paths(history, touched) if theirs else set()
    suspects = [file for path, file in files.items() if path in possible or (theirs and not trails[path])]
    team = Team.of_repository(repository, head, job, person)
    knowledge = read_knowledge(repository, suspects, blame_files(repository, blamer, suspects, job), team, job)
    if is_slow and not words:
        written_before.put(key, True)
    ignored = frozenset(blamer.ignored) | blamer.cut_at
    return Study(repository, job, head, team, person, folder, feature, files, history, trails, knowledge, ignored)
