"""The overview as one page."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

from repotell.engine.code.commands import Command
from repotell.engine.documents.overview.central_types import CentralType
from repotell.engine.documents.overview.components import Component
from repotell.engine.documents.overview.entry_points import EntryPoint
from repotell.engine.documents.overview.extension_points import ExtensionPoint
from repotell.engine.documents.overview.facts import HotSpot, OverviewFacts, facts_of
from repotell.engine.documents.overview.flow import Flow, FlowStep
from repotell.engine.documents.overview.kind import OverviewParameters
from repotell.engine.documents.overview.layout import SHORT_PAGE, lay_out
from repotell.engine.documents.overview.links import FileLinks
from repotell.engine.documents.overview.modules import KeyModule, Module
from repotell.engine.documents.overview.own_notes import SIGNATURE, Note
from repotell.engine.documents.overview.prose import Wording, describe
from repotell.engine.documents.overview.reading import Reading
from repotell.engine.documents.overview.settings import Setting
from repotell.engine.documents.overview.starting_points import StartingPoint
from repotell.engine.forges.citations import SHORT_HASH
from repotell.engine.prose.writer import Writer
from repotell.engine.repository import Repository
from repotell.engine.text.diagram import Diagram
from repotell.engine.text.document import Document
from repotell.engine.text.markdown import Markdown
from repotell.engine.text.paths import within
from repotell.engine.text.templates import render
from repotell.job import Job


@dataclass(frozen=True, kw_only=True)
class Overview(Document):
    """`modules` and `imports` cover every parsed file, tests too; the rest is about the project's own source."""

    path: str | None
    modules: tuple[Module, ...]
    imports: tuple[tuple[str, str], ...]
    entry_points: tuple[EntryPoint, ...]
    commands: tuple[Command, ...]
    components: tuple[Component, ...]
    diagram: Diagram
    notes: tuple[Note, ...]
    types: tuple[CentralType, ...]
    extension_points: tuple[ExtensionPoint, ...]
    settings: tuple[Setting, ...]
    starting_points: tuple[StartingPoint, ...]
    key_modules: tuple[KeyModule, ...]
    flow: tuple[FlowStep, ...]
    """The steps of the first of `flows`."""
    flows: tuple[Flow, ...]
    hot_spots: tuple[HotSpot, ...]
    reading_order: tuple[Reading, ...]


@dataclass(frozen=True)
class OverviewManuscript:
    path: str | None
    facts: OverviewFacts
    wording: Wording = field(default_factory=Wording)

    def worded(self, writer: Writer, show: Callable[[Self], None]) -> Self:
        return replace(self, wording=describe(self.facts, writer, lambda so_far: show(replace(self, wording=so_far))))

    def document(self) -> Overview:
        facts = self.facts
        importers = ((file, others) for file, others in facts.graph.imports.items() if within(file, self.path))
        return Overview(
            title=f"Overview of {facts.name}",
            markdown=render_overview(facts, self.wording, FileLinks()),
            path=self.path,
            modules=tuple(facts.modules),
            imports=tuple((file, other) for file, others in importers for other in others),
            entry_points=tuple(facts.entry_points),
            commands=tuple(facts.commands),
            components=tuple(facts.components),
            diagram=facts.diagram,
            notes=tuple(facts.notes),
            types=tuple(facts.types),
            extension_points=tuple(facts.extension_points),
            settings=tuple(facts.settings),
            starting_points=tuple(facts.starting_points),
            key_modules=tuple(facts.key_modules),
            flow=facts.flows[0].steps if facts.flows else (),
            flows=tuple(facts.flows),
            hot_spots=tuple(facts.hot_spots),
            reading_order=tuple(facts.reading),
        )


def gather(repository: Repository, job: Job, asked: OverviewParameters) -> OverviewManuscript:
    return OverviewManuscript(asked.path, facts_of(repository, job, asked.path))


def render_overview(
    facts: OverviewFacts, wording: Wording, links: FileLinks, pages: Mapping[str, str] | None = None
) -> Markdown:
    """`pages` gives the file of each component's own page, if there are such."""
    described = {name: Markdown(" ".join(text.split())) for name, text in wording.components.items() if text}
    page = lay_out(facts, links)
    render_page = partial(
        render,
        "overview",
        facts=facts,
        wording=replace(wording, components=dict(described)),
        links=links,
        pages=pages or {},
        commit=facts.head[:SHORT_HASH],
        signature=SIGNATURE,
    )
    markdown = render_page(page=page)
    is_long = page.is_small and page.draws_flows and markdown.count("\n") > SHORT_PAGE
    return render_page(page=replace(page, draws_flows=False)) if is_long else markdown
