"""Secrets that the change adds. Only their kind and place leave this module."""

from collections.abc import Container, Iterator, Sequence

from repotell.engine.changes.change_set import ChangeSet, FileChange, Status
from repotell.engine.documents.review.findings import Fault, Finding
from repotell.engine.git.log import read_unredacted_messages
from repotell.engine.text.paths import Role, classify
from repotell.engine.text.redaction import find_secrets
from repotell.engine.text.secrets.names import Meaning
from repotell.engine.text.secrets.values import Look, look_of
from repotell.indexes.history import Commit

_CONTEXT_LINES = 110  # as many as the longest private key has
_SAMPLES = (Role.TEST, Role.DOCS, Role.EXAMPLE, Role.BENCHMARK, Role.CHANGELOG)
_UNSCANNED = (Role.VENDORED, Role.LOCK, Role.BINARY)
_MOST_COMMITS = 100
_GUESSED_KINDS = frozenset(Meaning)
_MADE_FOR_TESTS = ("private key", "JSON web token", "password hash")


def added_secrets(change: ChangeSet, commits: Sequence[Commit]) -> Iterator[Finding]:
    """Those in the files as they are now, and those that are left only in the branch's `commits` or their messages."""
    seen = set[str]()
    for file, line, kind, value in _scan(change):
        seen.add(value)
        advice = "Keep it out of git." if file.uncommitted else "It is committed, so revoke it if it is real."
        yield Finding(Fault.SECRET, file.path, line, f"{_described(kind)} is added here. {advice}")
    final = {file.new_blob for file in change.files}
    for commit in commits[-_MOST_COMMITS:]:
        for file, line, kind, value in _scan(_superseded(change, commit, final)):
            if value not in seen:
                seen.add(value)
                text = f"{_described(kind)} was added here in commit {commit.sha[:7]}. It is gone from the file, "
                yield Finding(Fault.SECRET, file.path, line, f"{text}but whoever gets this branch gets it too.")
    shas = [commit.sha for commit in commits]
    for sha, message in read_unredacted_messages(change.repository.git, shas, change.job).items():
        yield from _in_message(sha, message)


def _in_message(sha: str, message: str) -> Iterator[Finding]:
    for secret in find_secrets(message):
        if _is_likely_real(Role.DOCS, secret.kind, message[secret.start : secret.end]):
            text = f"{_described(secret.kind)} is in the message of commit {sha[:7]}. "
            advice = "Reword the commit, and revoke it if it is real."
            yield Finding(Fault.SECRET, "", message.count("\n", 0, secret.start) + 1, text + advice, sha)


def _superseded(change: ChangeSet, commit: Commit, final: Container[str | None]) -> ChangeSet:
    """What one commit changed, in the files that were changed again since."""
    files = [
        FileChange(path, Status.MODIFIED if old_blob else Status.ADDED, classify(path), path, old_blob, new_blob)
        for _, path, _, old_blob, new_blob in commit.changes
        if new_blob and new_blob not in final and classify(path) not in _UNSCANNED
    ]
    earlier = ChangeSet(change.repository, change.job, None, files)
    earlier.load(files)
    return earlier


def _scan(change: ChangeSet) -> Iterator[tuple[FileChange, int, str, str]]:
    for file in change.files:
        if file.role in _UNSCANNED or file.status is Status.DELETED:
            continue
        change.job.check()
        hunks = [hunk for hunk in change.hunks(file) if hunk.added]
        lines, old = (change.new_text(file) or "").split("\n"), change.old_text(file) or ""
        for first, last in _windows([hunk.new_lines for hunk in hunks]):
            text = "\n".join(lines[first - 1 : last])
            for secret in find_secrets(text, file.path):
                value = text[secret.start : secret.end]
                if value not in old and _is_likely_real(file.role, secret.kind, value):
                    yield file, first + text.count("\n", 0, secret.start), secret.kind, value


def _windows(added: list[range]) -> list[tuple[int, int]]:
    """The added lines with those around them, which may be what shows a secret."""
    windows: list[tuple[int, int]] = []
    for lines in added:
        first, last = max(lines.start - _CONTEXT_LINES, 1), lines.stop + _CONTEXT_LINES
        if windows and first <= windows[-1][1]:
            first = windows.pop()[0]
        windows.append((first, last))
    return windows


def _is_likely_real(role: Role, kind: str, value: str) -> bool:
    """What is hidden to be safe is not all worth an alarm: tests and manuals are full of invented secrets."""
    if role in _SAMPLES and (kind in _GUESSED_KINDS or kind in _MADE_FOR_TESTS):
        return False
    if kind in _GUESSED_KINDS:
        return look_of(value) >= Look.MIXED
    return "EXAMPLE" not in value.upper()


def _described(kind: str) -> str:
    if kind in _GUESSED_KINDS:
        return "What looks like a secret"
    return f"{'An' if kind[0].lower() in 'aeio' else 'A'} {kind}"
