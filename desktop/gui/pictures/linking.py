"""Mermaid in a document names no files, so a diagram's parts lead where the links below it, of the same name, do."""

from collections.abc import Sequence
from dataclasses import replace

from repotell.engine.forges.citations import Source, cited_source
from repotell.engine.text.diagram import Diagram
from repotell.engine.text.sequence_diagram import SequenceDiagram

Named = list[tuple[str, Source]]


def linked(diagram: Diagram | SequenceDiagram, links: Sequence[tuple[str, str]]) -> Diagram | SequenceDiagram:
    """`links` are texts with their targets, in order. Only those to this repository's files count."""
    sources = ((text, cited_source(target)) for text, target in links)
    named = [(text, source) for text, source in sources if source and source.path and source.path[0] != "/"]
    if isinstance(diagram, Diagram):
        return replace(diagram, nodes=tuple(replace(node, path=_path(node.label, named)) for node in diagram.nodes))
    return _linked_calls(diagram, named)


def _path(label: str, named: Named) -> str:
    exact = (source.path for text, source in named if text == label)
    by_end = {source.path for _, source in named if f"/{source.path}".endswith(f"/{label.rstrip('/')}")}
    return next(exact, by_end.pop() if len(by_end) == 1 else "") or ""


def _linked_calls(diagram: SequenceDiagram, named: Named) -> SequenceDiagram:
    """Each message takes the next link of its name, and a participant the file of the first message to it."""
    messages, homes, start = [], dict[str, str](), 0
    for message in diagram.messages:
        fitting = (at for at in range(start, len(named)) if f".{named[at][0]}".endswith(f".{message.label}"))
        if (at := next(fitting, None)) is None:
            messages.append(message)
            continue
        start, source = at + 1, named[at][1]
        messages.append(replace(message, path=source.path or "", line=source.start_line))
        homes.setdefault(message.target, source.path or "")
    participants = (replace(one, path=homes.get(one.id) or _path(one.label, named)) for one in diagram.participants)
    return SequenceDiagram(tuple(participants), tuple(messages))
