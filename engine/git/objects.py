"""Trees and file contents, read on demand."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import IO

from repotell.engine.git.runner import Git, as_lines, decode_path, decode_text
from repotell.engine.text.paths import UTF16_MARKS
from repotell.errors import GitError
from repotell.job import Job

MAX_FILE_BYTES = 2_000_000
"""Larger files are data, not source, and are never read."""


@dataclass(frozen=True, slots=True)
class TreeFile:
    path: str
    blob: str


def records(stream: IO[bytes], separator: bytes = b"\0") -> Iterator[bytes]:
    """The pieces between one-byte separators, as they arrive."""
    unfinished: list[bytes] = []
    for block in iter(partial(stream.read, 1 << 16), b""):
        *whole, rest = block.split(separator)
        if whole:
            whole[0] = b"".join([*unfinished, whole[0]])
            unfinished.clear()
            yield from whole
        unfinished.append(rest)
    if last := b"".join(unfinished):
        yield last


def tree_files(git: Git, commit: str, job: Job | None = None) -> list[TreeFile]:
    """The regular files of a commit: no links, no submodules."""
    files = []
    for entry in git.run("ls-tree", "-r", "-z", "--full-tree", commit, job=job).split(b"\0"):
        if entry.startswith(b"100"):
            facts, _, path = entry.partition(b"\t")
            files.append(TreeFile(decode_path(path), facts.split()[2].decode()))
    return files


def has_path(git: Git, commit: str, path: str) -> bool:
    return bool(git.run("ls-tree", "--full-tree", commit, "--", path))


def existing(git: Git, names: Sequence[str]) -> set[str]:
    """Those of many `commit:path` that name a file or folder."""
    rows = git.run("cat-file", "--batch-check=found", "--buffer", stdin=as_lines(names), ok=(0, 128)).splitlines()
    return {name for name, row in zip(names, rows, strict=False) if row == b"found"}


def empty_blob(git: Git) -> str:
    """Its length tells which hash the repository uses."""
    return git.text("hash-object", "--no-filters", "--stdin")


def read_blobs(git: Git, blobs: Iterable[str], job: Job | None = None) -> Iterator[tuple[str, bytes]]:
    """Each blob with its content, one at a time. Those over `MAX_FILE_BYTES` or absent from this clone are left out."""
    wanted = list(dict.fromkeys(blobs))
    for attempt in ("all", "present"):
        answered = 0
        try:
            for answered, (blob, content) in enumerate(_cat_files(git, wanted, job), 1):  # noqa: B007
                if content is not None:
                    yield blob, content
            return
        except GitError:
            if attempt == "present":
                raise
            # In a partial clone, git gives up at the first blob that it may not fetch.
            present = set(
                git.text("cat-file", "--batch-all-objects", "--unordered", "--batch-check=%(objectname)").split()
            )
            wanted = [blob for blob in wanted[answered:] if blob in present]


def _cat_files(git: Git, blobs: Sequence[str], job: Job | None) -> Iterator[tuple[str, bytes | None]]:
    if not blobs:
        return
    with git.stream("cat-file", "--batch", "--buffer", stdin=as_lines(blobs), job=job) as output:
        for blob, header in zip(blobs, output, strict=False):
            *_, kind, size = header.split()
            if not size.isdigit():
                yield blob, None
            elif int(size) <= MAX_FILE_BYTES and kind == b"blob":
                yield blob, output.read(int(size) + 1)[:-1]
            else:
                for left in range(int(size) + 1, 0, -MAX_FILE_BYTES):
                    output.read(min(left, MAX_FILE_BYTES))
                yield blob, None


def read_file(git: Git, commit: str, path: str) -> str | None:
    """A file's text at a commit, or None if it is not there."""
    return next((decode_text(content) for _, content in read_blobs(git, [f"{commit}:{path}"])), None)


def blob_sizes(git: Git, blobs: Iterable[str], job: Job | None = None) -> dict[str, int]:
    """Sizes in bytes, of those blobs that this clone has."""
    if not (asked := as_lines(set(blobs))):
        return {}
    # A partial clone ends the command at the first blob that it lacks.
    rows = git.run(
        "cat-file", "--batch-check=%(objectname) %(objectsize)", "--buffer", stdin=asked, job=job, ok=(0, 128)
    )
    return {blob: int(size) for blob, size in map(str.split, rows.decode().splitlines()) if size.isdigit()}


def source_text(content: bytes) -> str:
    """A file as text, without a BOM or carriage returns. Its lines end at "\\n" alone, as they do for git."""
    text = content.decode("utf-16", errors="replace") if content.startswith(UTF16_MARKS) else decode_text(content)
    return text.replace("\r\n", "\n")
