"""The overview as a folder of linked pages, one for each component."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from repotell.engine.documents.overview.components import Component
from repotell.engine.documents.overview.document import render_overview
from repotell.engine.documents.overview.facts import OverviewFacts, facts_of
from repotell.engine.documents.overview.links import FileLinks
from repotell.engine.documents.overview.modules import module_summary, public_symbols
from repotell.engine.documents.overview.prose import describe
from repotell.engine.home.storage import check_export, export
from repotell.engine.prose.writer import Writer
from repotell.engine.repository import Repository
from repotell.engine.text.templates import render
from repotell.errors import RequestError
from repotell.job import Job

INDEX = "index.md"
_BACK_LINK = f"]({INDEX})"


def write_overview_pages(
    repository: Repository, writer: Writer, job: Job, folder: Path, *, path: str | None = None, force: bool = False
) -> list[Path]:
    """The index comes first. Without `force`, nothing is written if any page is in the way."""
    facts = facts_of(repository, job, path)
    folder, names = folder.expanduser(), _file_names(facts.components)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise RequestError(f"{folder} cannot be used as a folder: {error.strerror}.", "Choose another.") from error
    for name in (INDEX, *names.values()):
        check_export(folder / name, force=force)
    wording = describe(facts, writer, lambda _: None)
    links = FileLinks(_way_to(repository.root, folder))
    pages = {INDEX: str(render_overview(facts, wording, links, names))}
    for component in facts.components:
        job.check()
        pages[names[component.name]] = _page(facts, component, wording.components.get(component.name), links, names)
    for name, text in reversed(pages.items()):  # the index last, so that its links always lead somewhere
        export(folder / name, text, force=force)
    earlier = (file for file in sorted(folder.glob("*.md")) if file.name not in pages and file.is_file())
    if stale := [file.name for file in earlier if _BACK_LINK.encode() in file.read_bytes()[:500]]:
        job.warn(f"These pages are of components that no longer exist, and can be deleted: {', '.join(stale)}.")
    return [folder / name for name in pages]


def _file_names(components: Sequence[Component]) -> dict[str, str]:
    names: dict[str, str] = {}
    for component in sorted(components, key=lambda component: component.path):
        stem = re.sub(r"\W+", "-", component.path.lower()).strip("-")[-80:] or "top"
        numbered = (f"{stem}-{number}.md" if number > 1 else f"{stem}.md" for number in range(1, len(components) + 2))
        names[component.name] = next(name for name in numbered if name != INDEX and name not in names.values())
    return names


def _way_to(root: Path, folder: Path) -> str:
    try:
        way = Path(os.path.relpath(root, folder.resolve())).as_posix()
    except ValueError:  # another drive
        way = f"/{root.as_posix()}"
    return "" if way == "." else f"{way}/"


def _page(
    facts: OverviewFacts, component: Component, description: str | None, links: FileLinks, names: dict[str, str]
) -> str:
    graph = facts.graph
    parsed = [file for file in component.files if file in graph.outlines]
    return render(
        "overview_component",
        facts=facts,
        component=component,
        description=description,
        links=links,
        pages=names,
        index=INDEX,
        entries=[entry for entry in facts.entry_points if entry.path in component.files and not entry.guessed],
        modules=[
            (file, module_summary(graph, file), public_symbols(graph.outlines[file].definitions)) for file in parsed
        ],
        others=[file for file in component.files if file not in graph.outlines],
    )
