"""Which commit last changed each line, as `git blame -w` and the repository's ignore-revs file have it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from repotell.engine.git.blame import Blamer
from repotell.engine.git.objects import MAX_FILE_BYTES, read_blobs, read_file, source_text
from repotell.engine.git.refs import resolve_each
from repotell.engine.home.storage import write_atomically
from repotell.engine.repository import Repository
from repotell.indexes.cache import digest
from repotell.job import Job

IGNORE_REVS = ".git-blame-ignore-revs"

_UNCOMMITTED = "uncommitted"


@dataclass(frozen=True)
class BlameSpan:
    """`commit` is None for lines that are `uncommitted`, or older than what an incomplete clone holds."""

    start_line: int
    end_line: int
    commit: str | None
    uncommitted: bool = False


def blamer_at(repository: Repository, commit: str) -> Blamer:
    ignored, file = _ignored_commits(repository, commit), None
    if ignored:
        # git refuses the whole file over a byte order mark or a short hash, so it is given a clean copy.
        file = repository.folder / f"ignore-revs-{digest(ignored)[:16]}"
        if not file.exists():
            write_atomically(file, "\n".join(ignored).encode())
    return Blamer(repository.git, commit, ignored, file, repository.history.shallow, repository.history.partial)


def _ignored_commits(repository: Repository, commit: str) -> tuple[str, ...]:
    file = repository.root / IGNORE_REVS
    if file.is_file() and file.stat().st_size <= MAX_FILE_BYTES:
        listed = source_text(file.read_bytes())
    else:
        listed = read_file(repository.git, commit, IGNORE_REVS) or ""
    written = re.findall(r"^[ \t]*([0-9a-fA-F]{4,64})\b", listed, re.MULTILINE)
    if not written:
        return ()
    whole = {name.lower() for name in written if len(name) == len(commit)}
    return tuple(sorted(whole.union(resolve_each(repository.git, written).values())))


def blame_lines(
    repository: Repository,
    path: str,
    job: Job,
    start: int = 1,
    end: int | None = None,
    text: str | None = None,
    blamer: Blamer | None = None,
) -> list[BlameSpan]:
    """The commits behind lines `start` to `end`, in line order.

    `text` is the file as it is now, edits and all, and lines are counted in it. Without it, they are those at HEAD.
    """
    head = repository.history.resolve("HEAD")
    stored = read_blobs(repository.git, [f"{head}:{path}"] if head and "\n" not in path else [], job)
    committed = next((_lines(source_text(content)) for _, content in stored), [])
    origins = _origins(committed, committed if text is None else _lines(text))
    start = max(start, 1)
    wanted = origins[start - 1 : None if end is None else max(end, 0)]
    commits: dict[int | None, str] = {None: _UNCOMMITTED}
    if head and (known := [line for line in wanted if line]):
        for hunk in (blamer or blamer_at(repository, head)).hunks(path, job, (known[0], known[-1])):
            commits.update(dict.fromkeys(range(hunk.start_line, hunk.start_line + hunk.lines), hunk.commit))
    return list(_spans([commits.get(line) for line in wanted], start))


def _lines(text: str) -> list[str]:
    """Without white space, which blame ignores."""
    return ["".join(line.split()) for line in text.removesuffix("\n").split("\n")] if text else []


def _origins(committed: list[str], current: list[str]) -> list[int | None]:
    """For each current line, its number at HEAD."""
    if committed == current:
        return list(range(1, len(current) + 1))
    from rapidfuzz.distance import Indel

    numbers: dict[str, int] = {}
    old, new = ([numbers.setdefault(line, len(numbers)) for line in lines] for lines in (committed, current))
    origins: list[int | None] = [None] * len(current)
    for block in Indel.opcodes(old, new).as_matching_blocks():
        origins[block.b : block.b + block.size] = range(block.a + 1, block.a + block.size + 1)
    return origins


def _spans(commits: Sequence[str | None], start: int) -> Iterator[BlameSpan]:
    for commit, run in groupby(commits):
        end = start + len(list(run)) - 1
        yield BlameSpan(start, end, None, True) if commit == _UNCOMMITTED else BlameSpan(start, end, commit)
        start = end + 1
