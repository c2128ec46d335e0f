"""A project's parts as a page tells of them."""

import posixpath
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from repotell.engine.code import purpose
from repotell.engine.code.graph import CodeGraph
from repotell.engine.code.sources import folder_of
from repotell.engine.documents.overview import layers, modules
from repotell.engine.documents.overview.activity import Activity
from repotell.engine.documents.overview.modules import PublicSymbol
from repotell.engine.documents.overview.partition import Part, labels
from repotell.engine.documents.overview.quotes import file_summary, whole_sentence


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
    """The leading ones, for a module."""
    layer: int | None = None
    """From 1 at the top, if the components are in layers."""
    minor: bool = False
    """Whether it only gathers the files that are in no other. The page does not show it."""


def components_of(
    graph: CodeGraph,
    parts: Sequence[Part],
    links: layers.Links,
    *,
    project: str,
    lines: Mapping[str, int],
    important: Sequence[str],
    activity: Activity,
    noted: Mapping[str, str],
) -> list[Component]:
    """From the top layer down. `lines` has every source file, and `noted` what the project's notes say of a path."""
    names, heights = labels(parts, project), layers.layers_of(graph, parts, links)
    strongest = sorted(links, key=lambda pair: (-links[pair], pair))
    order = {file: place for place, file in enumerate(important)}

    def ranked(files: Collection[str]) -> tuple[str, ...]:
        return tuple(sorted(files, key=lambda file: (order.get(file, len(order)), -lines[file], file)))

    found = [
        Component(
            names[place],
            part.path,
            ranked(part.files),
            sum(map(lines.__getitem__, part.files)),
            _summary(graph, part, project, noted),
            tuple(names[target] for source, target in strongest if source == place),
            tuple(names[source] for source, target in strongest if target == place),
            activity.who_to_ask(part.files),
            modules.key_module(graph, part.path, 0, limit=4).symbols if part.path in order else (),
            heights[place],
        )
        for place, part in enumerate(parts)
    ]
    found.sort(key=lambda component: component.layer or len(parts) + 1)
    if left := lines.keys() - {file for part in parts for file in part.files}:
        folder = posixpath.commonpath([folder_of(file) for file in left])
        name = f"{folder or project}/"
        name = name if name not in names else f"{project} support"
        size, ask = sum(map(lines.__getitem__, left)), activity.who_to_ask(left)
        found.append(Component(name, folder, ranked(left), size, "", (), (), ask, (), minor=True))
    return found


def _summary(graph: CodeGraph, part: Part, project: str, noted: Mapping[str, str]) -> str:
    """Only what is said of the part as a whole. What is said of the project has been given already."""
    if part.path in noted:
        return noted[part.path]
    if part.is_module:
        return modules.own_summary(graph, part.path)
    if not part.path or (part.direct and part.path.rpartition("/")[2] in ("src", "lib", project.lower())):
        return ""
    said, source = purpose.folder_purpose(graph.sources, part.path)
    if source in graph.outlines and not source.endswith(".go"):
        return file_summary(source, graph.outlines[source].doc)
    sentence = whole_sentence(said)
    # A README that opens with "Shop ships with…" is setting the scene.
    is_of_project = re.match(rf"(?i:{re.escape(project)}) [a-z]+s (?!for|of)", sentence)
    return "" if is_of_project and source == purpose.readme(graph.sources, part.path) else sentence
