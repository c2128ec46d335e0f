"""What uses a definition or a file, and what it uses: answered from the code graph, with no model."""

import re
from itertools import islice

from repotell.engine.code.graph import CodeGraph, code_graph
from repotell.engine.documents.answer.findings import AnswerFacts, Finding, distinct, from_file, from_place
from repotell.engine.documents.answer.questions import Question, Sort
from repotell.engine.documents.answer.reader import Place, Reader
from repotell.engine.retrieval.query import parse
from repotell.engine.retrieval.scoring import named_files
from repotell.engine.text.markdown import Markdown, code
from repotell.engine.text.paths import Role
from repotell.engine.text.templates import counted

_SHOWN = 20
_LONGEST_LINE = 200


def usage_facts(reader: Reader, asked: Question, pointed: Place | None) -> AnswerFacts | None:
    """None if the question names no definition and no parsed file."""
    paths = named_files(reader.files, asked.subject.text)
    if not (paths or pointed):
        return None
    graph = code_graph(reader.repository, reader.job)
    if pointed and pointed.name:
        return (_callers if asked.sort is Sort.CALLERS else _callees)(reader, graph, asked, pointed)
    return _imports(reader, graph, asked, paths[0]) if paths and paths[0] in graph.imports else None


def _rest(count: int) -> str:
    return f" The first {_SHOWN} follow." if count > _SHOWN else ""


def _imports(reader: Reader, graph: CodeGraph, asked: Question, path: str) -> AnswerFacts:
    edges, verb = (graph.importers, "is imported by") if asked.sort is Sort.CALLERS else (graph.imports, "imports")
    others = sorted(edges[path], key=lambda other: -graph.rank[other])
    sentence = (
        f"{reader.links.file(path)} {verb} {counted(len(others), 'file')} of this repository.{_rest(len(others))}"
    )
    return AnswerFacts([Markdown(sentence)], [from_file(reader, other) for other in others[:_SHOWN] or [path]])


def _callees(reader: Reader, graph: CodeGraph, asked: Question, place: Place) -> AnswerFacts:
    own = (s for s in graph.definitions(place.title) if Place.of_definition(s.path, s.definition) == place)
    targets = [link.target for symbol in own for link in graph.callees(symbol) if link.target]
    places = [place, *(Place.of_definition(target.path, target.definition) for target in targets[:_SHOWN])]
    sentence = (
        f"{code(place.title)} calls {counted(len(targets), 'definition')} of this repository.{_rest(len(targets))}"
    )
    return AnswerFacts([Markdown(sentence)], [from_place(reader, found, {}) for found in places])


def _mentions(reader: Reader, place: Place) -> list[Finding]:
    """Lines of source that hand the name to a call, as a callback is."""
    passed = re.compile(rf"\w\((?:.*[\s(,=])?(?:\w+(?:\.|::|->))*{re.escape(place.name)}\s*[,)]")
    paths = dict.fromkeys(hit.path for hit in reader.find(parse(place.name), _SHOWN))
    lines = (
        Place(path, number, number)
        for path in paths
        if reader.role(path) is Role.SOURCE
        for number, line in enumerate(reader.code(reader.whole(path)), 1)
        if place.name in line and passed.search(line[:_LONGEST_LINE])
    )
    others = islice((line for line in lines if not line.overlaps(place)), _SHOWN)
    return [from_place(reader, line, {}, "Matched by name only.") for line in others]


def _callers(reader: Reader, graph: CodeGraph, asked: Question, place: Place) -> AnswerFacts:
    links = graph.references(place.name)
    label = code(place.name)
    if place.title != place.name and place.title in asked.text.replace("::", "."):
        # Where the name could not be resolved, it may still be this definition that is meant.
        links = [link for link in links if not link.target or link.target.definition.qualified == place.title]
        label = code(place.title)
    if place.path in asked.text and not any(found.definition.declaration for found in graph.definitions(place.name)):
        links = [link for link in links if not link.target or link.target.path == place.path]  # not its namesakes
    links.sort(key=lambda link: (reader.role(link.path) is not Role.SOURCE, link.target is None))
    findings = [
        from_place(
            reader,
            Place(link.path, link.line, link.line, link.source.definition.qualified if link.source else ""),
            {},
            f"Uses {code(link.target.definition.qualified)}." if link.target else "Matched by name only.",
        )
        for link in links[:_SHOWN]
    ]
    if not links:
        definition = from_place(reader, place, {}, "Its definition.")
        mentions = _mentions(reader, place)
        more = " Its name is used below, so it may be passed on and called from there." if mentions else ""
        return AnswerFacts(
            [Markdown(f"No call of {label} was found in this repository.{more}")], [*mentions, definition]
        )
    count = f"{counted(len(links), 'place')} in {counted(len({link.path for link in links}), 'file')}"
    return AnswerFacts([Markdown(f"{label} is used in {count}.{_rest(len(links))}")], distinct(findings))
