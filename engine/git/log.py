"""Commits and their authors, parsed from git's log."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from repotell.engine.git.objects import records
from repotell.engine.git.runner import Git, as_lines, decode_path
from repotell.engine.text.redaction import redact
from repotell.errors import GitError
from repotell.indexes.history import Change, Commit, Identity
from repotell.job import Job

MAX_MESSAGE_BYTES = 200_000
MAX_SUBJECT = 1000
MAX_LINE = 4000
MAX_NAME = 256

_FORMAT = "--format=%H%x00%P%x00%an%x00%ae%x00%at%x00%ct%x00%B"
_FIELDS = _FORMAT.count("%x00") + 1
# Similar renames need blobs, and paths need trees; an incomplete clone may lack either.
_DETAIL_LEVELS = (("--raw", "-M"), ("--raw", "-M100%"), ("--no-patch",))


class Signature(NamedTuple):
    """One spelling of an author, with how many commits (merges aside) they wrote, and when first and last."""

    identity: Identity
    commits: int
    first: int
    last: int


class Entry(NamedTuple):
    """A commit without its message and its changes. `time` is when it was written."""

    sha: str
    parents: int
    author: Identity
    time: int

    @property
    def is_merge(self) -> bool:
        return self.parents > 1


def read_commits(git: Git, shas: Sequence[str], job: Job, *, partial: bool) -> list[Commit]:
    *preferred, barest = _DETAIL_LEVELS[partial:]
    for detail in preferred:
        try:
            return _read(git, shas, detail, job)
        except GitError:
            continue
    return _read(git, shas, barest, job)


def _read(git: Git, shas: Sequence[str], detail: Sequence[str], job: Job) -> list[Commit]:
    command = ("log", "--stdin", "--no-walk=unsorted", "-z", "--no-abbrev", "--no-notes", _FORMAT, *detail, "--")
    return list(parse_log(git.run(*command, stdin=as_lines(shas), job=job).split(b"\0")))


def parse_log(tokens: Sequence[bytes]) -> Iterator[Commit]:
    at = 0
    while at + _FIELDS < len(tokens):
        sha, parents, name, email, authored, committed, message = tokens[at : at + _FIELDS]
        at += _FIELDS
        changes = []
        while tokens[at].startswith((b":", b"\n:")):
            old_mode, new_mode, old_blob, new_blob, status = tokens[at].decode().split()
            renamed = status[0] == "R"
            at += 3 if renamed else 2
            changes.append(
                Change(
                    status[0],
                    decode_path(tokens[at - 1]),
                    decode_path(tokens[at - 2]) if renamed else None,
                    old_blob if old_mode[1:3] == "10" else None,
                    new_blob if new_mode[:2] == "10" else None,
                )
            )
        subject, body = _split_message(message[:MAX_MESSAGE_BYTES].decode(errors="replace"))
        author = identity(name.decode(errors="replace"), email.decode(errors="replace"))
        times = _seconds(authored), _seconds(committed)
        yield Commit(sha.decode(), tuple(parents.decode().split()), author, *times, subject, body, tuple(changes))


def _split_message(message: str) -> tuple[str, str]:
    subject, _, body = redact(message).replace("\r\n", "\n").lstrip("\ufeff \t\n").partition("\n")
    # A line that runs on in lower case is the rest of a wrapped subject.
    rest, _, after = body.partition("\n\n")
    if rest[:1].islower() and rest.count("\n") < 2 and len(subject) > 50 and not subject.endswith("."):
        subject, body = " ".join([subject, *rest.split()]), after
    if len(body) > MAX_LINE:
        body = "\n".join(_cut(line, MAX_LINE) for line in body.split("\n"))
    return _cut(subject.strip(), MAX_SUBJECT), body.strip()


def identity(name: str, email: str) -> Identity:
    """git sets no limit on either, and documents repeat them."""
    return Identity(_cut(name, MAX_NAME), _cut(email, MAX_NAME))


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def _seconds(stamp: bytes) -> int:
    """Old imports hold empty and absurd dates."""
    return int(stamp) if stamp.isdigit() and len(stamp) <= 10 else 0


def read_authors(git: Git, commits: Collection[str], job: Job) -> dict[str, Identity]:
    """Who wrote each commit, as the commit spells it. Blame itself prints authors after the mailmap."""
    if not commits:
        return {}
    command = ("log", "--stdin", "--no-walk=unsorted", "-z", "--format=%H%n%an%n%ae", "--")
    output = git.run(*command, stdin=as_lines(commits), job=job).decode(errors="replace")
    rows = (record.split("\n", 2) for record in output.split("\0") if record)
    return {commit: identity(name, email) for commit, name, email in rows}


def read_unredacted_messages(git: Git, commits: Collection[str], job: Job) -> dict[str, str]:
    """Only to warn of the secrets in them: they must be neither shown nor stored."""
    if not commits:
        return {}
    command = ("log", "--stdin", "--no-walk=unsorted", "-z", "--no-notes", "--format=%H%n%B", "--")
    output = git.run(*command, stdin=as_lines(commits), job=job).decode(errors="replace")
    rows = (record.partition("\n") for record in output.split("\0") if record)
    return {commit: message[:MAX_MESSAGE_BYTES] for commit, _, message in rows}


def read_author_times(git: Git, revisions: Iterable[str], job: Job) -> dict[str, int]:
    """When each commit was written, merges aside. Children come first."""
    command = ("log", "--stdin", "--no-merges", "--date-order", "--format=%H %at", "--")
    rows = (row.partition(b" ") for row in git.run(*command, stdin=as_lines(revisions), job=job).splitlines())
    return {sha.decode(): _seconds(authored) for sha, _, authored in rows}


def read_entries(git: Git, revisions: Iterable[str], paths: Sequence[str], job: Job, *, follow: bool) -> list[Entry]:
    """Those that changed any of the paths, or all. Children come first. `follow` takes one file through its renames."""
    options = ("--stdin", "-z", "--date-order", "--no-patch", "--format=%H%n%P%n%at%n%an%n%ae")
    command = ("log", *options, *(["--follow"] if follow else []), "--", *paths)
    output = git.run(*command, stdin=as_lines(revisions), job=job).decode(errors="replace")
    rows = (record.split("\n", 4) for record in output.split("\0") if record)
    return [
        Entry(sha, len(parents.split()), identity(name, email), _seconds(time.encode()))
        for sha, parents, time, name, email in rows
    ]


def read_signatures(git: Git, revisions: Iterable[str], job: Job) -> list[Signature]:
    times: dict[bytes, list[int]] = defaultdict(list)
    merges: dict[bytes, int] = defaultdict(int)
    command = ("log", "--stdin", "-z", "--format=%at%n%P%n%an%n%ae", "--")
    with git.stream(*command, stdin=as_lines(revisions), job=job) as output:
        for record in records(output):
            authored, parents, author = record.split(b"\n", 2)
            times[author].append(_seconds(authored))
            merges[author] += b" " in parents
    return [
        Signature(identity(*author.decode(errors="replace").split("\n", 1)), len(at) - merges[author], min(at), max(at))
        for author, at in times.items()
    ]
