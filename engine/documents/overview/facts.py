"""Everything that the overview states, computed with no model."""

from collections import Counter
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from repotell.engine.code import purpose
from repotell.engine.code.commands import Command, find_commands
from repotell.engine.code.graph import CodeGraph, code_graph
from repotell.engine.code.languages import families, family_of, languages, traits_of
from repotell.engine.code.snapshot import Skip
from repotell.engine.documents.overview import components, modules
from repotell.engine.documents.overview.activity import Activity, recent_activity
from repotell.engine.documents.overview.entry_points import EntryPoint, find_entry_points
from repotell.engine.documents.overview.flow import Flow
from repotell.engine.documents.overview.modules import KeyModule, Module, PublicSymbol
from repotell.engine.documents.overview.reading import Reading, reading_order
from repotell.engine.documents.overview.tracing.flows import main_flows
from repotell.engine.repository import Repository
from repotell.engine.text.descriptions import first_sentence
from repotell.engine.text.diagram import Diagram
from repotell.engine.text.paths import Role, is_tooling, suffix, within
from repotell.engine.text.templates import counted
from repotell.errors import RequestError
from repotell.job import Job

_KEY_MODULES, _HOT_SPOTS = 12, 8
_MARKUP = frozenset({".html", ".css", ".scss", ".less", ".j2", ".jinja", ".erb"})


@dataclass(frozen=True)
class Component:
    """`path` is a folder, or a module's main file. `files` are by importance; `uses` and `used_by` hold names."""

    name: str
    path: str
    files: tuple[str, ...]
    lines: int
    summary: str
    uses: tuple[str, ...]
    used_by: tuple[str, ...]
    ask: tuple[str, ...]
    symbols: tuple[PublicSymbol, ...]
    """The leading ones, for a module that stands alone."""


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
    languages: list[tuple[str, int, int]]
    """Each with its files and lines."""
    unparsed: list[tuple[str, int]]
    """Suffixes of source files in other languages, with their numbers."""
    other_files: dict[str, int]
    libraries: list[str]
    commands: list[Command]
    entry_points: list[EntryPoint]
    components: list[Component]
    diagram: Diagram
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
    files = _subject(graph, path)
    repository.history.warn_if_incomplete(job)
    _warn_of_gaps(graph, files, path, job)
    job.progress("Tracing the structure")
    name = path or _project_name(graph, repository.name)
    own = [file for file, found in graph.snapshot.files.items() if found.role is Role.SOURCE]
    used_by, important = modules.users(graph, {*own, *files}), modules.by_importance(graph, files, activity)
    key_files = important[:_KEY_MODULES]
    entries = find_entry_points(graph, files, "" if path else name)
    parts, diagram = _components(graph, files, important, activity, repository.name)
    flows = main_flows(graph, files, entries, key_files, job)
    introduction, introduction_path = purpose.introduction(graph.sources, path or "", name.rpartition("/")[2])
    roles = Counter(
        found.role for file, found in graph.snapshot.files.items() if within(file, path) and file not in files
    )
    busiest = sorted((file for file in files if activity.changes(file) > 1), key=lambda file: -activity.changes(file))
    return OverviewFacts(
        graph=graph,
        name=name,
        path=path,
        head=head,
        introduction=introduction,
        introduction_path=introduction_path,
        languages=_languages(graph, important),
        unparsed=Counter(suffix(file) for file in files if file not in graph.outlines).most_common(5),
        other_files={str(role): roles[role] for role in (Role.TEST, Role.EXAMPLE, Role.DOCS) if roles[role]},
        libraries=_libraries(graph, path, name),
        commands=find_commands(graph, path),
        entry_points=entries,
        components=parts,
        diagram=diagram,
        outside=_outside(graph, files, own) if path else {},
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
    parts = components.partition(graph, _subject(graph, None))
    return components.draw(parts, components.labels(parts, repository.name), components.dependencies(graph, parts))


def _subject(graph: CodeGraph, path: str | None) -> dict[str, None]:
    """The project's own source; where there is none, whatever code there is, such as a folder of tests."""
    inside = {file: found.role for file, found in graph.snapshot.files.items() if within(file, path)}
    if path and not inside and not any(within(file, path) for file in graph.snapshot.skipped):
        raise RequestError(f"There are no files at {path}.", "Give a folder or a file, from the repository's root.")
    own = [file for file, role in inside.items() if role is Role.SOURCE and suffix(file) not in _MARKUP]
    return dict.fromkeys(own or [file for file in inside if file in graph.outlines])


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


def _languages(graph: CodeGraph, files: Sequence[str]) -> list[tuple[str, int, int]]:
    counts, lines = Counter[str](), Counter[str]()
    for file in files:
        title = languages()[graph.outlines[file].language].title
        counts[title] += 1
        lines[title] += graph.outlines[file].lines
    return [(title, counts[title], total) for title, total in lines.most_common()]


def _libraries(graph: CodeGraph, path: str | None, project: str) -> list[str]:
    """What it needs to run, by the manifest that bears its name or else those nearest to its top."""
    manifests = [m for m in graph.sources.manifests() if graph.snapshot.files[m.path].role is Role.BUILD]
    own = {manifest.name for manifest in manifests}
    needs = [
        (manifest.path.count("/"), item.name)
        for manifest in [m for m in manifests if m.name == project] or manifests
        for item in manifest.dependencies
        if within(manifest.path, path) and not (item.development or item.optional or item.indirect or item.name in own)
    ]
    counts = Counter(name for depth, name in needs if depth == needs[0][0])
    return [name for name, _ in counts.most_common()]


def _components(
    graph: CodeGraph, files: Collection[str], important: Sequence[str], activity: Activity, project: str
) -> tuple[list[Component], Diagram]:
    parts = components.partition(graph, files)
    names, links = components.labels(parts, project), components.dependencies(graph, parts)
    strongest = sorted(links, key=lambda pair: (-links[pair], pair))
    order = {file: place for place, file in enumerate(important)}
    found = [
        Component(
            names[place],
            part.path,
            tuple(sorted(part.files, key=lambda file: order.get(file, len(order)))),
            sum(graph.outlines[file].lines for file in part.files if file in graph.outlines),
            modules.module_summary(graph, part.path) if part.path in order else _said(graph, part.path),
            tuple(names[target] for source, target in strongest if source == place),
            tuple(names[source] for source, target in strongest if target == place),
            activity.who_to_ask(part.files),
            modules.key_module(graph, part.path, 0, limit=4).symbols if part.path in order else (),
        )
        for place, part in enumerate(parts)
    ]
    return found, components.draw(parts, names, links)


def _said(graph: CodeGraph, folder: str) -> str:
    """The top folder's description is the project's, which has been given already."""
    return first_sentence(purpose.folder_purpose(graph.sources, folder).text) if folder else ""


def _outside(graph: CodeGraph, files: Collection[str], own: Sequence[str]) -> dict[str, list[str]]:
    uses = Counter(other for file in files for other in graph.uses.get(file, ()) if other not in files)
    used_by = Counter(file for file in own if file not in files for other in graph.uses.get(file, ()) if other in files)
    return {"uses": [file for file, _ in uses.most_common()], "used_by": [file for file, _ in used_by.most_common()]}
