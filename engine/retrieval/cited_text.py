"""The text behind a citation: a file, or a folder's listing."""

from dataclasses import dataclass, replace
from typing import Literal

from repotell.engine.code.worktree import snapshot
from repotell.engine.forges.citations import Source
from repotell.engine.repository import Repository
from repotell.engine.text.paths import within
from repotell.engine.text.templates import counted
from repotell.errors import RequestError
from repotell.job import Job


@dataclass(frozen=True)
class SourceText:
    """`text` is a file's content, or a folder's paths one to a line."""

    kind: Literal["file", "folder"]
    title: str
    detail: str
    text: str


def open_source(repository: Repository, job: Job, source: Source) -> SourceText:
    path, tree = repository.relative(source.path or ""), snapshot(repository, job)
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
