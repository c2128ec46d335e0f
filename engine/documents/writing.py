"""How every document is written: its facts at once, then again as the model words them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any, Protocol, Self

from repotell.engine.documents.kind import ROOT, Holds, Option
from repotell.engine.documents.registry import FOLDERS, kind_named
from repotell.engine.text.document import Document
from repotell.job import Draft, Job

if TYPE_CHECKING:
    from repotell.engine.host import Host
    from repotell.engine.prose.writer import Writer
    from repotell.engine.repository import Repository


class Manuscript(Protocol):
    """A kind's facts, and the prose that they have been given so far."""

    def worded(self, writer: Writer, show: Callable[[Self], None]) -> Self:
        """With the model's part. `show` is given each step on the way."""

    def document(self) -> Document: ...


def write(host: Host, name: str, values: Mapping[str, Any], job: Job | None = None, *, fresh: bool = False) -> Document:
    """`document.gather` in the kind's folder gives a manuscript, or a document if no model has a part in it."""
    kind = kind_named(name)
    gather = _gatherer(name).gather
    paths = [key for key, option in kind.options.items() if option.holds is Holds.PATH and key in values]

    def work(repository: Repository, job: Job) -> Document:
        parameters = kind.checked(
            {**values, **{key: _relative(repository, values[key], kind.options[key]) for key in paths}}
        )
        gathered: Manuscript | Document = gather(repository, job, parameters)
        if not isinstance(gathered, Document):
            gathered = _worded(gathered, host.writer(job, fresh=fresh), job) if host.model else gathered.document()
        return replace(gathered, warnings=tuple(job.warnings))

    return host.call(work, job)


def _relative(repository: Repository, path: Any, option: Option) -> str | None:
    is_given = option.tells_root and bool(str(path or "").strip())
    return repository.relative(path) or (ROOT if is_given else None)


def document_types(name: str) -> tuple[type[Document], ...]:
    """What `write` may return for a kind."""
    classes = (value for value in vars(_gatherer(name)).values() if isinstance(value, type))
    return tuple(found for found in classes if issubclass(found, Document))


def _gatherer(name: str) -> ModuleType:
    return import_module(f"{__package__}.{FOLDERS[name]}.document")


def _worded(manuscript: Manuscript, writer: Writer, job: Job) -> Document:
    def show(so_far: Manuscript) -> None:
        if job.wants_drafts:
            document = so_far.document()
            job.emit(Draft(document.markdown, document))

    show(manuscript)
    return manuscript.worded(writer, show).document()
