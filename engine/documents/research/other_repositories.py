"""Work in repositories other than the open one, and cite what is found there."""

import os
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from repotell.engine.documents.answer.findings import Finding
from repotell.engine.documents.answer.reader import Reader
from repotell.engine.home.settings import Settings
from repotell.engine.host import Host
from repotell.engine.repository import Repository
from repotell.engine.text.markdown import Markdown, code, link, text
from repotell.errors import Cancelled, RepotellError
from repotell.job import Job

T = TypeVar("T")


def distinct_roots(roots: Iterable[Path]) -> list[Path]:
    return list(dict.fromkeys(Path(os.path.realpath(root.expanduser())) for root in roots))


def visit(root: Path, settings: Settings, job: Job, work: Callable[[Reader], T]) -> T | None:
    """None, with a warning, for a repository that has gone or cannot be read: the others still count."""
    try:
        with closing(Repository(root, settings)) as other:
            return Host(other, None, settings).call(lambda repository, job: work(Reader(repository, job)), job)
    except Cancelled:
        raise
    except RepotellError as error:
        job.warn(f"{root.name} was left out. {error}", error.action)
        return None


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
        evidence=replace(finding.evidence, source=labelled),
    )
