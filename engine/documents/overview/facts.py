"""Everything that the overview states, computed with no model."""

from collections import Counter
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from repotell.engine.code import purpose
from repotell.engine.code.commands import Command, find_commands
from repotell.engine.code.graph import CodeGraph, code_graph
from repotell.engine.code.languages import families, family_of, traits_of
from repotell.engine.code.snapshot import Skip
from repotell.engine.documents.overview import layers, modules, product
from repotell.engine.documents.overview.activity import Activity, recent_activity
from repotell.engine.documents.overview.central_types import CentralType, central_types
from repotell.engine.documents.overview.components import Component, components_of
from repotell.engine.documents.overview.entry_points import EntryPoint, find_entry_points
from repotell.engine.documents.overview.extension_points import ExtensionPoint, extension_points
from repotell.engine.documents.overview.flow import Flow
from repotell.engine.documents.overview.libraries import needed_libraries
from repotell.engine.documents.overview.modules import KeyModule, Module
from repotell.engine.documents.overview.own_notes import Note, own_notes
from repotell.engine.documents.overview.partition import Part, labels, partition
from repotell.engine.documents.overview.product import Language
from repotell.engine.documents.overview.reading import Reading, reading_order
from repotell.engine.documents.overview.settings import Setting, find_settings
from repotell.engine.documents.overview.starting_points import StartingPoint, starting_points
from repotell.engine.documents.overview.tracing.flows import main_flows
from repotell.engine.documents.overview.type_map import TypeMap
from repotell.engine.repository import Repository
from repotell.engine.text.diagram import Diagram
from repotell.engine.text.paths import Role, is_tooling, within
from repotell.engine.text.templates import counted
from repotell.job import Job

_KEY_MODULES, _HOT_SPOTS = 12, 8
_MOSTLY = 0.5


@dataclass(frozen=True)
class HotSpot:
    path: str
    commits: int
    ask: tuple[str, ...]


@dataclass(frozen=True)
class OverviewFacts:
    graph: CodeGraph
    name: str
    path: str | None
    head: str
    introduction: str
    introduction_path: str | None
    shown: frozenset[str]
    """The names in the README's code."""
    notes: list[Note]
    languages: list[Language]
    unparsed_share: float
    """Of the lines, if most are in languages that are not parsed. Then nothing is ranked by the remainder."""
    other_files: dict[str, int]
    libraries: list[str]
    commands: list[Command]
    entry_points: list[EntryPoint]
    components: list[Component]
    smaller_parts: list[Part]
    diagram: Diagram
    types: list[CentralType]
    extension_points: list[ExtensionPoint]
    settings: list[Setting]
    starting_points: list[StartingPoint]
    outside: dict[str, list[str]]
    """With a path: the files elsewhere that it `uses` and is `used_by`."""
    modules: list[Module]
    key_modules: list[KeyModule]
    flows: list[Flow]
    activity: Activity
    hot_spots: list[HotSpot]
    reading: list[Reading]


def facts_of(repository: Repository, job: Job, path: str | None) -> OverviewFacts:
    head = repository.history.head()
    with ThreadPoolExecutor(1) as pool:  # git reads the history while the code is parsed
        reading_history = pool.submit(recent_activity, repository, head, path, job)
        graph = code_graph(repository, job)
        activity = reading_history.result()
    repository.history.warn_if_incomplete(job)
    job.progress("Tracing the structure")
    project = _project_name(graph, repository.name)
    name = path or project
    shape = _shape(graph, path, project)
    _warn_of_gaps(graph, shape.files, path, job)
    readable = {} if shape.unparsed_share else shape.files
    own = [file for file, found in graph.snapshot.files.items() if found.role is Role.SOURCE]
    used_by, important = modules.users(graph, {*own, *shape.lines}), modules.by_importance(graph, readable, activity)
    key_files = important[:_KEY_MODULES]
    entries = find_entry_points(graph, readable, "" if path else name)
    shown = frozenset(purpose.shown_names(graph.sources))
    flows = main_flows(repository, graph, readable, entries, path or "", job) if readable else []
    notes, noted = own_notes(graph, {part.path for part in shape.parts})
    components = components_of(
        graph,
        shape.parts,
        shape.links,
        project=repository.name,
        lines=shape.lines,
        important=important,
        activity=activity,
        noted=noted,
    )
    types = TypeMap(graph, readable)
    introduction, introduction_path = purpose.introduction(graph.sources, path or "", name.rpartition("/")[2])
    roles = Counter(found.role for file, found in graph.snapshot.files.items() if within(file, path))
    changed = (file for file in shape.files if activity.changes(file) > 1)
    busiest = sorted(changed, key=lambda file: -activity.changes(file))
    return OverviewFacts(
        graph=graph,
        name=name,
        path=path,
        head=head,
        introduction=introduction,
        introduction_path=introduction_path,
        shown=shown,
        notes=[] if path else notes,
        languages=shape.languages,
        unparsed_share=shape.unparsed_share,
        other_files={str(role): roles[role] for role in (Role.TEST, Role.EXAMPLE, Role.DOCS) if roles[role]},
        libraries=needed_libraries(graph, shape.files, path, name),
        commands=find_commands(graph, path),
        entry_points=entries,
        components=components,
        smaller_parts=shape.smaller_parts,
        diagram=layers.draw(shape.parts, labels(shape.parts, repository.name), shape.links),
        types=central_types(types, flows, shown),
        extension_points=extension_points(types, shown),
        settings=find_settings(types, readable, path, project),
        starting_points=starting_points(graph, shape.files, activity, project),
        outside=_outside(graph, shape.lines, own) if path else {},
        modules=modules.ranked_modules(graph, [file for file in graph.rank if within(file, path)], activity, used_by),
        key_modules=[modules.key_module(graph, file, used_by[file]) for file in key_files],
        flows=flows,
        activity=activity,
        hot_spots=[HotSpot(f, activity.changes(f), activity.who_to_ask([f])) for f in busiest[:_HOT_SPOTS]],
        reading=reading_order(graph, path, entries, flows[0].steps if flows else (), key_files, used_by),
    )


def component_diagram(repository: Repository, job: Job) -> Diagram:
    """The overview's diagram alone, which needs no history."""
    graph = code_graph(repository, job)
    shape = _shape(graph, None, _project_name(graph, repository.name))
    return layers.draw(shape.parts, labels(shape.parts, repository.name), shape.links)


def project_flows(repository: Repository, job: Job) -> list[Flow]:
    """The overview's flows alone."""
    graph = code_graph(repository, job)
    project = _project_name(graph, repository.name)
    shape = _shape(graph, None, project)
    if shape.unparsed_share or not shape.files:
        return []
    return main_flows(repository, graph, shape.files, find_entry_points(graph, shape.files, project), "", job)


@dataclass(frozen=True)
class _Shape:
    lines: dict[str, int]
    """Of every source file."""
    files: dict[str, None]
    """Those that are the product."""
    languages: list[Language]
    unparsed_share: float
    parts: list[Part]
    smaller_parts: list[Part]
    links: layers.Links


def _shape(graph: CodeGraph, path: str | None, project: str) -> _Shape:
    lines = product.line_counts(graph, product.source_files(graph, path))
    files = product.without_traces(product.product_files(graph, lines, path, project), lines)
    sizes = {file: lines[file] for file in files}
    languages = product.languages_of(graph, sizes)
    if (unparsed := product.unparsed_share(languages)) > _MOSTLY:
        return _Shape(lines, files, languages, unparsed, *partition(graph, sizes, by_size=True), layers.Links())
    parts, smaller = partition(graph, sizes)
    return _Shape(lines, files, languages, 0, parts, smaller, layers.dependencies(graph, parts))


def _warn_of_gaps(graph: CodeGraph, files: Collection[str], path: str | None, job: Job) -> None:
    parsed = [file for file in files if file in graph.outlines and not is_tooling(file)]
    broken = [file for file in parsed if graph.outlines[file].broken and not traits_of(file).macros]
    unread = [
        file
        for file, reason in graph.snapshot.skipped.items()
        if reason in (Skip.OVERSIZED, Skip.UNREADABLE, Skip.ABSENT) and within(file, path) and family_of(file)
    ]
    for listed, problem in ((broken, "parsed only in part"), (unread, "not read (too large, unreadable or absent)")):
        if listed:
            more = ", …" if len(listed) > 3 else "."
            verb = "was" if len(listed) == 1 else "were"
            job.warn(f"{counted(len(listed), 'source file')} {verb} {problem}: {', '.join(listed[:3])}{more}")


def _project_name(graph: CodeGraph, folder_name: str) -> str:
    """That of the manifest at the top, if it is for the language that most of the project is in."""
    counts = Counter(family_of(file) or "" for file in graph.rank if graph.snapshot.files[file].role is Role.SOURCE)
    ecosystem = families()[counts.most_common(1)[0][0]].ecosystem if counts else ""
    own = (m for m in graph.sources.manifests() if m.ecosystem == ecosystem and not (m.folder or m.data.get("private")))
    return next((manifest.name for manifest in own if manifest.name), folder_name)


def _outside(graph: CodeGraph, files: Collection[str], own: Sequence[str]) -> dict[str, list[str]]:
    uses = Counter(other for file in files for other in graph.uses.get(file, ()) if other not in files)
    used_by = Counter(file for file in own if file not in files for other in graph.uses.get(file, ()) if other in files)
    return {"uses": [file for file, _ in uses.most_common()], "used_by": [file for file, _ in used_by.most_common()]}
