"""Work in repositories other than the open one, and cite what is found there."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from repotell.engine.documents.answer.findings import Finding
from repotell.engine.documents.answer.reader import Reader
from repotell.engine.documents.elsewhere import in_repository
from repotell.engine.home.settings import Settings
from repotell.engine.text.markdown import Markdown, code, link, text
from repotell.job import Job

T = TypeVar("T")


def visit(root: Path, settings: Settings, job: Job, work: Callable[[Reader], T]) -> T | None:
    return in_repository(root, settings, job, lambda repository, job: work(Reader(repository, job)))


def seen_from_outside(finding: Finding, reader: Reader) -> Finding:
    """Its citation names the repository, and leads to the file from anywhere."""
    name, source = reader.repository.name, finding.source
    if source.path is None:
        return replace(finding, link=Markdown(f"{text(name)} {finding.link}"))
    file, labelled = reader.repository.root / source.path, replace(source, path=f"{name}/{source.path}")
    return replace(
        finding,
        source=replace(source, path=file.as_posix()),
        link=link(code(labelled.label), f"{file.as_uri()}#L{source.start_line}-L{source.end_line}"),
    )
