"""What every section of a handover is worked out from."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from repotell.engine.code.snapshot import commit_snapshot
from repotell.engine.code.sources import Sources
from repotell.engine.documents.handover.copied import copied_files
from repotell.engine.documents.handover.feature import Feature
from repotell.engine.documents.handover.novelty import Novelty
from repotell.engine.documents.handover.sketch import sketch
from repotell.engine.git.objects import tree_files
from repotell.engine.history.change_kinds import is_cosmetic, is_reshuffle, is_upkeep
from repotell.engine.history.people import Person
from repotell.engine.history.person_lookup import find_person, may_be_one
from repotell.engine.ownership.areas import TOP, areas_of
from repotell.engine.ownership.blame import blamer_at
from repotell.engine.ownership.inventory import AuthoredFile, inventory
from repotell.engine.ownership.knowledge import Knowledge, read_knowledge
from repotell.engine.ownership.ledger import blame_files, count_traced
from repotell.engine.ownership.sketch import WORTH_A_SKETCH
from repotell.engine.ownership.team import Team
from repotell.engine.ownership.trails import reachable_paths, resolved_in, trails_of
from repotell.engine.repository import Repository
from repotell.engine.text.paths import NOT_AUTHORED, Role, classify, within
from repotell.indexes.cache import digest
from repotell.indexes.history import Commit, Identity
from repotell.indexes.ownership import Stake
from repotell.job import Job

SWEEP = 25
"""A commit that changes more files is a rename or a clean-up, and says little about any one of them."""

YEARS = 2
"""How far back a file's log goes."""

WORKING_CODE = 0.4
"""The least `weight` of a file that runs: source, build and CI."""
PAPERWORK = 0.01
"""The `weight` of changelogs, licences, issue forms, test data, scaffolding and copied files."""

_WEIGHTS = {
    Role.SOURCE: 1.0,
    Role.BUILD: 0.4,
    Role.CI: 0.4,
    Role.CONFIG: 0.2,
    Role.TEST: 0.15,
    Role.CHANGELOG: PAPERWORK,
}
_OTHER_WEIGHT = 0.1
_TRACED_FILES, _LARGE_STAKE, _LARGE_SHARE = 60, 20, 0.1
_TELLING_GAP = 0.05
_CODE = (Role.SOURCE, Role.TEST)
_TIDYING = re.compile(
    r"(?i)^(?:\S+: )?(?:(?:\w+ )?(?:clean[ -]?ups?|format|fmt|nits?)\W*$|bump .*\bversions?\b)|\bclippy\b"
    r"|^(?:\S+: )?(?:fix|handle|silence|address)\w* (?:\w+check|compiler|vet|mypy) warnings\b"
)
_FORMS = re.compile(
    r"^\.git(?:hub|lab)/.*(?i:_template|funding|codeowners|\.(?:md|txt|words)$)|^(?:AUTHORS|LICEN[CS]E)"
    r"|(?:^|/)docs?/(?:\w+/)?(?:Makefile|make\.bat|conf\.py)$|(?:^|/)(?:millw?|gradlew|mvnw|gradle-wrapper)(?:\.(?:bat|cmd|properties))?$"
    r"|\.svg$|(?:^|/)\.\w+ignore$"
)
_TEST_DATA = re.compile(
    r"(?:^|/)(?:fixtures|testdata|__snapshots__)/|(?:^|/)(?:tests?|spec)/.*\.(?:json|xml|txt|csv|snap|golden|html)$"
)


def is_tidying(commit: Commit) -> bool:
    return is_cosmetic(commit) or bool(_TIDYING.search(commit.subject))


@dataclass(frozen=True)
class SourceShare:
    lines: int
    total_lines: int

    @property
    def share(self) -> float:
        return self.lines / self.total_lines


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
    def area_files(self) -> dict[str, list[str]]:
        """An area's figures are of its whole folder, subfolders included, as git would give them."""
        found = defaultdict[str, list[str]](list)
        for path in self.files:
            for area in self._areas_around(path):
                found[area].append(path)
        return found

    @cached_property
    def _areas_around(self) -> Callable[[str], tuple[str, ...]]:
        areas = set(self.area_of.values())

        @cache
        def around(path: str) -> tuple[str, ...]:
            folders = [path[:at] for at, letter in enumerate(path) if letter == "/"] or [TOP]
            return tuple(folder for folder in folders if folder in areas)

        return around

    @cached_property
    def log(self) -> list[Commit]:
        """What every count of commits is taken from: those by people, merges aside, newest first."""
        cut_at = self.repository.history.shallow
        made = (commit for commit in self.history if not commit.is_merge and commit.sha not in cut_at)
        return [commit for commit in made if commit.author in self.identities or not self.team.of(commit.author).bot]

    @cached_property
    def file_logs(self) -> dict[str, list[Commit]]:
        """The last `YEARS` years, as `git log --follow` has them."""
        since = self.team.since(YEARS)
        return trails_of((commit for commit in self.log if commit.committed >= since), self.files, moves=True)

    @cached_property
    def area_logs(self) -> dict[str, list[Commit]]:
        """As `git log -- FOLDER` has them."""
        found = defaultdict[str, list[Commit]](list)
        for commit in self.log:
            for area in {area for path in self.paths_of(commit) for area in self._areas_around(path)}:
                found[area].append(commit)
        return found

    def paths_of(self, commit: Commit) -> Iterator[str]:
        """Those that it changed, of the path or the feature that was asked for."""
        for change in commit.changes:
            for path in (change.path, change.old_path):
                if path and (path in self.files if self.feature else within(path, self.folder)):
                    yield path

    @cached_property
    def commits(self) -> list[Commit]:
        """Theirs, merges aside, newest first."""
        theirs = [commit for commit in self.history if commit.author in self.identities and not commit.is_merge]
        if self.folder or self.feature:
            theirs = [commit for commit in theirs if any(self.paths_of(commit))]
        return sorted(theirs, key=lambda commit: -commit.authored)

    @cached_property
    def surviving(self) -> dict[str, Counter[str]]:
        """For each commit of theirs, its lines in each file."""
        lines: dict[str, Counter[str]] = {}
        for path in self.held:
            for stake in self.stakes(path):
                lines.setdefault(stake.commit, Counter())[path] = stake.lines
        return lines

    @cached_property
    def novelty(self) -> Novelty:
        return Novelty(self.repository, self.job)

    @cached_property
    def moved(self) -> frozenset[tuple[str, str]]:
        """Each commit and path, among the large parts of their main files, whose lines came from another file."""
        edits = {
            (stake.commit, path): edit
            for path in self.main_files[:_TRACED_FILES]
            for stake in self.knowledge.stakes[path]
            if stake.lines >= max(_LARGE_STAKE, self.files[path].lines * _LARGE_SHARE)
            and (edit := self.edit(stake.commit, path))
        }
        self.novelty.load(edits.values())
        return frozenset(key for key, edit in edits.items() if self.novelty.is_moved(*edit))

    def edit(self, sha: str, path: str) -> tuple[Commit, str] | None:
        """A commit to one of today's files, with the blob that it left there under the name of its day."""
        names = {path}
        for commit in self._renames.get(path, ()):
            names.update(one.old_path for one in commit.changes if one.old_path and one.path in names)
        found = next((commit for commit in self.trails[path] if commit.sha == sha), None)
        blob = next((one.new_blob for one in found.changes if one.path in names), None) if found else None
        return (found, blob) if found and blob else None

    @cached_property
    def _renames(self) -> dict[str, list[Commit]]:
        renaming = (commit for commit in self.history if any(change.old_path for change in commit.changes))
        return trails_of(renaming, self.held, moves=True)

    @cached_property
    def namesakes(self) -> list[Person]:
        """Those who may be the same person, though too little shows it to join them."""
        others = (other for other in self.team.people.all if self.identities.isdisjoint(other.identities))
        return [other for other in others if not other.bot and may_be_one(self.person, other)]

    def name_of(self, other: Person) -> str:
        return f"{other.name} at {other.email}, who may be the same person" if other in self.namesakes else other.name

    def share(self, path: str) -> float:
        return self.held.get(path, 0) / self.files[path].lines

    def source_share(self, paths: Collection[str]) -> SourceShare | None:
        """Their part of the source among some files, if tests, data or documents make that of the whole differ."""
        source = [path for path in paths if self.files[path].role is Role.SOURCE]
        if not source:
            return None
        of_source, of_all = self._share_of(source), self._share_of(paths)
        return of_source if of_source.lines and abs(of_source.share - of_all.share) >= _TELLING_GAP else None

    def _share_of(self, paths: Collection[str]) -> SourceShare:
        return SourceShare(sum(self.held.get(path, 0) for path in paths), sum(self.files[path].lines for path in paths))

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
        return other is not self.person and other not in self.namesakes and self.team.is_working(other)

    def is_focused(self, commit: Commit) -> bool:
        return len(commit.changes) <= SWEEP and commit.sha not in self.ignored

    def work_on(self, path: str) -> list[Commit]:
        """The commits that show knowledge of a file: no bots', imports, sweeps, version bumps or tidying."""
        return [commit for commit in self.trails[path] if self.shows_knowledge(commit, path)]

    def shows_knowledge(self, commit: Commit, path: str) -> bool:
        if commit.sha in self.ignored or commit.sha in self.knowledge.imports or self.team.of(commit.author).bot:
            return False
        if commit.sha not in self._chores:
            self._chores[commit.sha] = is_upkeep(commit), is_tidying(commit)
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
        if path in self.copied:
            return PAPERWORK
        if _FORMS.search(path) or (self.files[path].role is not Role.SOURCE and _TEST_DATA.search(path)):
            return PAPERWORK
        return _WEIGHTS.get(self.files[path].role, _OTHER_WEIGHT)

    @cached_property
    def copied(self) -> frozenset[str]:
        return copied_files(self.repository, self.files, self.knowledge, self.own_names, self.job)

    @property
    def own_names(self) -> tuple[str, ...]:
        """Those whose copyright is no sign of a copy."""
        return (*self.person.names, self.repository.name)

    def _importance(self, path: str) -> float:
        lines = self.held[path] * math.sqrt(self.share(path))
        changes = sum(self.team.is_recent(one.committed) and self.is_focused(one) for one in self.file_logs[path])
        return lines * self.weight(path) * math.log2(2 + changes)


def make_study(repository: Repository, job: Job, written: str, folder: str | None, words: str | None) -> Study:
    head = repository.history.head()
    blamer = blamer_at(repository, head)
    # Their files are not known yet, so only an earlier handover can tell that those have been traced.
    written_before, key = repository.cache("handovers-written", bool), digest(written, folder)
    is_first = not words and not written_before.get(key)
    if job.wants_drafts and is_first and not repository.history.partial:
        paths = [file.path for file in tree_files(repository.git, head, job) if within(file.path, folder)]
        paths = [path for path in paths if classify(path) not in NOT_AUTHORED]
        if len(paths) - count_traced(repository, blamer, paths) >= WORTH_A_SKETCH:
            sketch(repository, paths, written, folder, job)
    person = find_person(repository.history.people(job), written)
    repository.history.warn_if_incomplete(job)
    files = inventory(repository, head, folder, job)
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
    if is_first:
        written_before.put(key, True)
    ignored = frozenset(blamer.ignored) | blamer.cut_at
    return Study(repository, job, head, team, person, folder, feature, files, history, trails, knowledge, ignored)
