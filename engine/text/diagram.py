"""Boxes and arrows as data, and as the Mermaid that stands for them in Markdown."""

import re
from dataclasses import dataclass
from html import unescape

LONGEST_LINE = 1000
_MAX_NODES, _MAX_EDGES = 60, 200
_NODE = r'(\w+)(?:\["([^"]*)"\]|\[([^\]"]*)\])?'
_STATEMENT = rf"{_NODE}(?:\s*(?:-->|-\.->|==>)\s*(?:\|[^|]*\|\s*)?{_NODE})?;?"


@dataclass(frozen=True)
class DiagramNode:
    id: str
    label: str
    path: str = ""
    files: int = 0


@dataclass(frozen=True)
class DiagramEdge:
    """`source` uses `target`; `weight` is about how many names it takes."""

    source: str
    target: str
    weight: int = 1


@dataclass(frozen=True)
class Diagram:
    nodes: tuple[DiagramNode, ...] = ()
    edges: tuple[DiagramEdge, ...] = ()

    @property
    def mermaid(self) -> str:
        """A box is labelled in the first arrow that touches it, which saves a line."""
        unseen = {node.id: f'{node.id}["{escaped(node.label)}"]' for node in self.nodes}
        arrows = [f"  {unseen.pop(e.source, e.source)} --> {unseen.pop(e.target, e.target)}" for e in self.edges]
        return "\n".join(["flowchart TD", *arrows, *(f"  {box}" for box in unseen.values())])


def read_mermaid(source: str) -> Diagram | None:
    """For a saved or edited document, which is only Markdown. None unless it is plain boxes and arrows."""
    lines = statements(source)
    if not lines or not re.fullmatch(r"(?:flowchart|graph)(?: \w\w)?;?", lines[0]):
        return None
    labels: dict[str, str] = {}
    edges: dict[DiagramEdge, None] = {}
    for line in lines[1:]:
        if len(line) > LONGEST_LINE or not (match := re.fullmatch(_STATEMENT, line)):
            return None
        start, end = match.groups()[:3], match.groups()[3:]
        for name, quoted, bare in (start, end):
            if quoted or bare:
                labels[name] = unescaped(quoted or bare)
            elif name:
                labels.setdefault(name, name)
        if end[0] and end[0] != start[0]:
            edges[DiagramEdge(start[0], end[0])] = None
    if not 0 < len(labels) <= _MAX_NODES or len(edges) > _MAX_EDGES:
        return None
    return Diagram(tuple(DiagramNode(name, label) for name, label in labels.items()), tuple(edges))


def statements(source: str) -> list[str]:
    return [line for line in map(str.strip, source.splitlines()) if line and not line.startswith("%%")]


def escaped(label: str) -> str:
    return "".join(c if c.isalnum() or c in " /._-()" else f"#{ord(c)};" for c in label)


def unescaped(label: str) -> str:
    def character(entity: re.Match[str]) -> str:
        return unescape(f"&#{entity[1]};" if entity[1].isdigit() else f"&{entity[1]};")

    return re.sub(r"#(\w{1,8});", character, re.sub(r"<br\s*/?>", " ", label))
