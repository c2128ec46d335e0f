"""Tells whether work reached the trunk under other hashes: rebased, cherry-picked or squashed."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from repotell.engine.git.diffs import diff_files, lines_changed_between, lines_changed_by
from repotell.engine.git.refs import default_branch
from repotell.engine.history.copies import Copies, bare_title, picked_from
from repotell.engine.history.history import History
from repotell.errors import GitError
from repotell.indexes.cache import Cache, digest
from repotell.indexes.fingerprint import fingerprint
from repotell.indexes.history import Commit
from repotell.job import Job

_MAKERS = ("repotell.engine.history", "repotell.engine.forges")
_TRUNK = re.compile(r"refs/(heads|remotes/[^/]+)/(?:main|master|trunk|develop)")
_OFFICIAL = ("remotes/origin", "remotes/upstream")
_MAINTENANCE = re.compile(
    r"/(?:(?:release|stable|maint\w*)[-/]?)?v?\d+(?:\.(?:\d+|x))+$|/(?:[\d.-]+-)?(?:stable|maint\w*)$"
)
_MOST_PATHS = 100
_MOST_CANDIDATES = 40
_MOST_SQUASHES = 5

_Edits = set[tuple[bytes, bytes]]


def trunk_tips(history: History, refs: Mapping[str, str]) -> list[str]:
    """Where work is merged to. That is HEAD only if nothing says otherwise, since HEAD may be unfinished work."""
    places = {ref: match[1] for ref in refs if (match := _TRUNK.fullmatch(ref))}
    if any(place in _OFFICIAL for place in places.values()):  # then other remotes are people's forks
        places = {ref: place for ref, place in places.items() if place in ("heads", *_OFFICIAL)}
    named = {refs[ref] for ref in places}
    if default := default_branch(history.git):
        local = default.replace("refs/remotes/origin/", "refs/heads/", 1)
        named.update(refs[ref] for ref in (default, local) if ref in refs)
    return sorted(named) or [history.head()]


def is_maintenance(ref: str) -> bool:
    """Whether a branch is named for a line of releases, such as `2.x` or `3-2-stable`."""
    return bool(_MAINTENANCE.search(ref))


class Landed:
    """`trunk` holds the tips of the branches that work is merged to. `loaded` saves reading those commits again.

    For work that was written `since` a time, the trunk's earlier commits are not read.
    """

    def __init__(
        self, history: History, trunk: Sequence[str], job: Job, loaded: Iterable[Commit] = (), since: int | None = None
    ) -> None:
        self._since = since
        self._history, self._trunk, self._job, self._loaded = history, trunk, job, loaded
        self._verdicts = Cache(history.results, "squashed", bool, fingerprint(*_MAKERS))
        self._shape = history.shape()

    @cached_property
    def _commits(self) -> dict[str, Commit]:
        shas = self._history.rev_list(self._trunk, since=self._since, job=self._job)
        known = {commit.sha: commit for commit in self._loaded}
        known |= {c.sha: c for c in self._history.commits([sha for sha in shas if sha not in known], self._job)}
        return {sha: known[sha] for sha in shas}

    @cached_property
    def _copies(self) -> Copies:
        return Copies(self._commits.values())

    @cached_property
    def _titles(self) -> set[str]:
        return set(map(bare_title, self._commits.values()))

    @cached_property
    def _touching(self) -> dict[str, list[tuple[Commit, str | None]]]:
        touching = defaultdict(list)
        for commit in self._commits.values():
            for change in commit.changes:
                touching[change.path].append((commit, change.new_blob))
                if change.old_path:
                    touching[change.old_path].append((commit, None))
        return touching

    def has_copy(self, commit: Commit, ref: str) -> bool:
        """Whether the trunk has a copy of this commit of the branch `ref`."""
        if is_maintenance(ref) and (picked_from(commit) or bare_title(commit) in self._titles):
            return True
        # The same change, made before this one was written, must have been undone since.
        return any(self._commits[sha].committed >= commit.authored for sha in self._copies.of(commit))

    def has_squashed(self, branch: Sequence[Commit]) -> bool:
        """`branch` holds the commits that the trunk lacks, its tip first."""
        key = digest(branch[0].sha, self._trunk, self._shape, self._since)
        return self._verdicts.fetch(key, lambda: self._judge(branch))

    def _judge(self, branch: Sequence[Commit]) -> bool:
        history, tip = self._history, branch[0].sha
        if not (base := history.merge_base(tip, *self._trunk)):
            return False
        try:
            blobs = {file.path: file.new for file in diff_files(history.git, base, tip, self._job)}
        except GitError:  # this clone lacks its trees
            return False
        since = min(commit.authored for commit in branch)
        later = {path: [pair for pair in self._touching.get(path, ()) if pair[0].committed >= since] for path in blobs}
        # Files that the trunk has had in just this state need no closer look.
        if not (unmatched := [path for path in blobs if all(blob != blobs[path] for _, blob in later[path])]):
            return True
        overlap = Counter(commit.sha for pairs in later.values() for commit, _ in pairs)
        candidates = sorted(
            (self._commits[sha] for sha in overlap), key=lambda commit: (-overlap[commit.sha], commit.committed)
        )
        if all(later.values()) and self._have_all(candidates[:_MOST_CANDIDATES], base, tip, unmatched):
            return True
        # A squash that was edited on its way in comes after all the work, and changes most of its files.
        work = sorted((commit for commit in branch if not commit.is_merge), key=lambda commit: commit.authored)
        squashes = [
            commit
            for commit in candidates
            if work and commit.committed >= work[-1].authored and overlap[commit.sha] * 2 >= len(blobs)
        ][:_MOST_SQUASHES]
        return any(_names(squash, work) for squash in squashes) or self._one_has_most(squashes, base, tip, work)

    def _have_all(self, commits: Sequence[Commit], base: str, tip: str, paths: Sequence[str]) -> bool:
        wanted = self._net_edits(base, tip, paths) if len(paths) <= _MOST_PATHS else set()
        return bool(wanted) and wanted <= self._edits_by(commits, paths)

    def _one_has_most(self, squashes: Sequence[Commit], base: str, tip: str, work: Sequence[Commit]) -> bool:
        """Most lines of the whole, and of the last commit, lest only the earlier ones were taken."""
        if not squashes or not (wanted := _new_lines(self._net_edits(base, tip))):
            return False
        for squash in squashes:
            if _has_most(taken := self._edits_by([squash]), wanted):
                latest = (wanted & self._edits_by([commit]) for commit in reversed(work))
                return _has_most(taken, next(filter(None, latest), wanted))
        return False

    def _net_edits(self, base: str, tip: str, paths: Sequence[str] = ()) -> _Edits:
        return _edits(lines_changed_between(self._history.git, base, tip, self._job, paths))

    def _edits_by(self, commits: Iterable[Commit], paths: Sequence[str] = ()) -> _Edits:
        return _edits(lines_changed_by(self._history.git, (commit.sha for commit in commits), self._job, paths))


def _edits(patch: Iterable[bytes]) -> _Edits:
    """Each added or removed line with its file, white space aside."""
    edits, file, in_hunk = _Edits(), b"", False
    for line in patch:
        if line.startswith(b"diff --git "):
            file, in_hunk = line, False
        elif line.startswith(b"@@"):
            in_hunk = True
        elif in_hunk and line[:1] in (b"+", b"-") and line[1:].strip():
            edits.add((file, b"".join(line.split())))
    return edits


def _names(squash: Commit, work: Iterable[Commit]) -> bool:
    """Forges list the subjects of what they squash, or number a lone one; `git merge --squash` lists the hashes."""
    listed = {line.lstrip("*- ").strip() for line in squash.body.splitlines()}
    if (title := bare_title(squash)) != squash.subject:
        listed.add(title)
    return all(commit.subject in listed or f"commit {commit.sha}" in listed for commit in work)


def _new_lines(edits: _Edits) -> _Edits:
    """Added lines with words in them. A rival change would share removed lines and lone brackets."""
    return {(file, line) for file, line in edits if re.match(rb"\+.*\w", line)}


def _has_most(taken: _Edits, wanted: _Edits) -> bool:
    return len(wanted & taken) * 2 > len(wanted)
