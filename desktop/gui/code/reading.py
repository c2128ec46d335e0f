"""What a link stands for, and reading it in a worker."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QUrl

from repotell.engine.forges.citations import Source, cited_source
from repotell.errors import RepotellError, RequestError
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.engine.app import App
    from repotell.engine.changes.commit_diff import CommitDiff
    from repotell.engine.code.outline import Outline
    from repotell.engine.repository import Repository
    from repotell.engine.retrieval.cited_text import SourceText
    from repotell.engine.workspace import Workspace

    _Found = tuple[Workspace, SourceText | CommitDiff]


def citation(target: str) -> Source | None:
    """None for a link to the web. A file of another repository has an absolute path."""
    if target.startswith("commit:"):
        return Source(commit=target.removeprefix("commit:"))
    if target.startswith("file:"):
        url = QUrl(target)
        lines = cited_source(f"file#{url.fragment()}") or Source()
        return Source(url.toLocalFile(), lines.start_line, lines.end_line)
    return cited_source(target) or (None if ":" in target else cited_source(target.partition("#")[0]))


def _content(source: Source, repository: "Repository", job: Job) -> "SourceText | CommitDiff":
    from repotell.engine.changes.commit_diff import commit_diff
    from repotell.engine.retrieval.cited_text import open_source

    if source.path is None:
        return commit_diff(repository, job, source.commit or "")
    return open_source(repository, job, source)


def read_outline(path: str, repository: "Repository", job: Job) -> "Outline | None":
    from repotell.engine.code.outlines import outlines
    from repotell.engine.code.worktree import snapshot

    return outlines(repository, snapshot(repository, job), job, [path]).get(path)


def changed_since(file: Path, moment: float) -> bool:
    try:
        return file.stat().st_mtime > moment
    except OSError:
        return False


def read_source(app: "App", workspace: "Workspace | None", source: Source, job: Job) -> "_Found":
    def read(where: "Workspace") -> "_Found":
        return where, where.call(partial(_content, source), job)

    known = sorted(app.repositories(), key=lambda root: -len(root.parts))
    if source.path and Path(source.path).is_absolute():
        if root := next((root for root in known if Path(source.path).is_relative_to(root)), None):
            return read(app.open(root))
        raise RequestError("That link leads outside your repositories.", "It is not opened.")
    if workspace is None:
        raise RequestError("That link leads into a repository, and none is open.", "Open the one that it is about.")
    try:
        return read(workspace)
    except RequestError:
        for root in known if source.commit else ():  # research cites commits of other repositories too
            with suppress(RepotellError):
                return read(app.open(root))
        raise
