"""The text behind a citation: a file, a folder's listing, or a commit with its diff."""

from dataclasses import dataclass, replace
from typing import Literal

from repotell.engine.code.worktree import snapshot
from repotell.engine.forges.citations import SHORT_HASH, Links, Source
from repotell.engine.git.diffs import commit_patch
from repotell.engine.repository import Repository
from repotell.engine.text.paths import within
from repotell.engine.text.redaction import redact
from repotell.engine.text.templates import counted, day
from repotell.errors import RequestError
from repotell.job import Job

MAX_PATCH_BYTES = 400_000


@dataclass(frozen=True)
class SourceText:
    """`text` is a file's content, a folder's paths one to a line, or a commit's diff."""

    kind: Literal["file", "folder", "commit"]
    title: str
    detail: str
    text: str
    message: str = ""
    web_link: str = ""


def open_source(repository: Repository, job: Job, source: Source) -> SourceText:
    if source.path is None:
        return _commit(repository, job, source.commit or "")
    path, tree = repository.relative(source.path), snapshot(repository, job)
    if path and (text := tree.read(path)) is not None:
        return SourceText(
            "file", replace(source, path=path).label, "As it is now" if tree.on_disk else "As it is at HEAD", text
        )
    if path in tree.skipped:
        remedy = "Open it in your editor."
        raise RequestError(f"{path} is not shown here, because it was skipped ({tree.skipped[path]}).", remedy)
    if inside := sorted(name for name in tree.files if within(name, path)):
        return SourceText("folder", f"{path or repository.name}/", counted(len(inside), "file"), "\n".join(inside))
    raise RequestError(f"{path} is not in {repository.name} now.", "It may have been moved or deleted since.")


def _commit(repository: Repository, job: Job, revision: str) -> SourceText:
    if not (sha := repository.history.resolve(revision)):
        remedy = "Its history may have been rewritten, or it may belong to another repository."
        raise RequestError(f"{repository.name} has no commit {revision[:12]}.", remedy)
    (commit,) = repository.history.commits([sha], job)
    patch = commit_patch(repository.git, sha, limit=MAX_PATCH_BYTES, job=job)
    if len(patch.encode()) >= MAX_PATCH_BYTES:
        patch = patch.rpartition("\n")[0] + f"\n\nThe diff goes on. `git show {sha[:12]}` prints all of it."
    link = Links.of(repository.git).commit(sha).partition("](")[2].removesuffix(")")
    detail = f"{sha[:SHORT_HASH]} · {commit.author.name} · {day(commit.authored)}"
    return SourceText("commit", commit.subject, detail, redact(patch), commit.body, link)
