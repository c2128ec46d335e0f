"""What a commit wrote, apart from what it moved or reformatted. Blame gives its author both."""

from collections.abc import Iterable
from pathlib import PurePosixPath

from repotell.engine.git.objects import read_blobs
from repotell.engine.repository import Repository
from repotell.indexes.history import Commit
from repotell.job import Job

_LAYOUT = b" \t\r'\",;(){}[]"
_SHORTEST = 6
"""A shorter line, such as `else`, is in every file."""
_MOST_ORIGINS = 40
_MOVED = 0.6


def gist(line: bytes) -> bytes:
    """What a formatter leaves alone."""
    return line.translate(None, _LAYOUT)


class Novelty:
    """Each question is about a commit and one of its files, which is given by its blob in that commit."""

    def __init__(self, repository: Repository, job: Job) -> None:
        self._git, self._job = repository.git, job
        self._gists: dict[str, frozenset[bytes]] = {}

    def load(self, edits: Iterable[tuple[Commit, str]], others: Iterable[str] = ()) -> None:
        """Reads in one go all that will be asked about, and the `others` blobs."""
        blobs = [one for commit, blob in edits for one in (blob, *_before(commit, blob), *_origins(commit, blob))]
        unread = [blob for blob in (*blobs, *others) if blob not in self._gists]
        for blob, content in read_blobs(self._git, unread, self._job):
            self._gists[blob] = frozenset(line for line in gist(content).split(b"\n") if len(line) >= _SHORTEST)

    def added(self, commit: Commit, blob: str) -> frozenset[bytes]:
        return self._lines([blob]) - self._lines(_before(commit, blob))

    def removed(self, commit: Commit, blob: str) -> frozenset[bytes]:
        return self._lines(_before(commit, blob)) - self._lines([blob])

    def written(self, commit: Commit, blob: str) -> frozenset[bytes]:
        """The added lines that none of the commit's files had before."""
        return self.added(commit, blob) - self._lines(_origins(commit, blob))

    def is_moved(self, commit: Commit, blob: str) -> bool:
        """Whether most of what it added came from its other files."""
        return len(self.written(commit, blob)) < len(self.added(commit, blob)) * (1 - _MOVED)

    def standing(self, commit: Commit, blob: str, today: str) -> float:
        """The share of the lines that it wrote which the blob `today` still has."""
        written = self.written(commit, blob)
        return len(written & self._lines([today])) / len(written) if written else 0

    def has_lost(self, blob: str, today: str, name: str) -> bool:
        """Whether a name that `blob` has is nowhere in the blob `today`."""
        had, has = (any(name.encode() in line for line in self._lines([one])) for one in (blob, today))
        return had and not has

    def had_before(self, commit: Commit, blob: str, line: str) -> bool:
        return gist(line.encode()) in self._lines([*_before(commit, blob), *_origins(commit, blob)])

    def _lines(self, blobs: Iterable[str]) -> frozenset[bytes]:
        return frozenset[bytes]().union(*(self._gists.get(blob, ()) for blob in blobs))


def _before(commit: Commit, blob: str) -> list[str]:
    return [change.old_blob for change in commit.changes if change.new_blob == blob and change.old_blob]


def _origins(commit: Commit, blob: str) -> list[str]:
    """Earlier texts of the commit's other files of that language, those that it deleted first."""
    suffix = next((PurePosixPath(change.path).suffix for change in commit.changes if change.new_blob == blob), "")
    others = (change for change in commit.changes if change.new_blob not in (blob, change.old_blob))
    alike = sorted((one for one in others if one.path.endswith(suffix)), key=lambda one: one.status != "D")
    return [change.old_blob for change in alike if change.old_blob][:_MOST_ORIGINS]
