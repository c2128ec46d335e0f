"""What a piece of code is and holds today, in its authors' words, and what uses it."""

import textwrap
from dataclasses import dataclass

from repotell.engine.code.graph import CodeGraph
from repotell.engine.code.languages import language_of
from repotell.engine.code.outline import CALLABLE, TYPES, Definition, Outline
from repotell.engine.code.purpose import folder_purpose
from repotell.engine.documents.explain.things import Code, Folder
from repotell.engine.documents.explain.uses import Uses, importers_of, uses_of_definition
from repotell.engine.forges.citations import Source
from repotell.engine.text.descriptions import first_sentence, opening, paragraphs
from repotell.engine.text.paths import Role, within
from repotell.engine.text.redaction import redact_lines

_MOST_PARTS = 8
_NAMES_OF_A_FILE = 3
_SHOWN_LINES = 30
_SHOWN_WIDTH = 240


@dataclass(frozen=True)
class Part:
    """A definition of a file or a class, or a file of a folder."""

    name: str
    source: Source
    description: str


@dataclass(frozen=True, kw_only=True)
class Contents:
    """`uses` is None where they cannot be known. `inside` is the definition around some lines, whose uses they are."""

    form: str
    title: str
    sources: tuple[Source, ...]
    kind: str = ""
    description: str = ""
    lines: int = 0
    files: int = 0
    code: str = ""
    language: str = ""
    inside: str = ""
    parts: tuple[Part, ...] = ()
    more_parts: int = 0
    uses: Uses | None = None
    outline: Outline | None = None
    """What a model may word its purpose from."""


def contents_of(graph: CodeGraph, thing: Code | Folder, project: str) -> Contents:
    if isinstance(thing, Folder):
        return _of_folder(graph, thing.path, project)
    if thing.path not in graph.snapshot.files:
        kind = str(graph.snapshot.skipped[thing.path])
        return Contents(form="file", title=thing.path, sources=(Source(thing.path),), kind=kind)
    text = graph.snapshot.read(thing.path) or ""
    if not thing.lines:
        return _of_file(graph, thing.path, text)
    if thing.definition:
        return _of_definition(graph, thing.path, text, thing.definition)
    return _of_lines(graph, thing.path, text, *thing.lines)


def _of_folder(graph: CodeGraph, folder: str, project: str) -> Contents:
    files = [path for path in (*graph.snapshot.files, *graph.snapshot.skipped) if within(path, folder)]
    parsed = [path for path in graph.rank if within(path, folder)]
    main = [path for path in parsed if graph.snapshot.files[path].role is Role.SOURCE] or parsed or sorted(files)
    described = folder_purpose(graph.sources, folder)
    listed = [path for path in main if path != described.path][:_MOST_PARTS]
    parts = [Part(path, Source(path), _in_brief(graph, path)) for path in listed]
    return Contents(
        form="folder",
        title=f"{folder}/" if folder else project,
        sources=tuple(Source(path) for path in (described.path, *listed) if path),
        description=described.text,
        files=len(files),
        parts=tuple(parts),
        uses=importers_of(graph, folder) if folder and parsed else None,
    )


def _in_brief(graph: CodeGraph, path: str) -> str:
    """What the file says of itself, or else its main names."""
    outline = graph.sources.outline(path)
    tops = [found for found in outline.definitions if _is_top(outline, found)]
    parts = _parts(graph, path, [found for found in tops if found.public]) or _parts(graph, path, tops)
    names = [f"`{part.name}`" for part in parts]
    return first_sentence(outline.doc) or ", ".join(names[:_NAMES_OF_A_FILE])


def _of_file(graph: CodeGraph, path: str, text: str) -> Contents:
    outline, lines = graph.outlines.get(path), len(text.removesuffix("\n").split("\n")) if text else 0
    description = opening(outline.doc) if outline and first_sentence(outline.doc) else ""
    if not outline and graph.snapshot.files[path].role is Role.DOCS:
        description = next(paragraphs(text), "")
    parts = _parts(graph, path, [found for found in outline.definitions if _is_top(outline, found)] if outline else [])
    return Contents(
        form="file",
        title=path,
        sources=(Source(path, 1, max(lines, 1)),),
        description=description,
        lines=lines,
        code="" if parts or description else _shown(path, text, 1, lines),
        language=language_of(path) or "",
        parts=tuple(parts[:_MOST_PARTS]),
        more_parts=len(parts[_MOST_PARTS:]),
        uses=importers_of(graph, path) if outline else None,
        outline=outline,
    )


def _is_top(outline: Outline, found: Definition) -> bool:
    """At the top of the file, or of a namespace or an `impl` there."""
    return found.parent < 0 or outline.definitions[found.parent].kind not in CALLABLE | TYPES


def _of_definition(graph: CodeGraph, path: str, text: str, found: Definition) -> Contents:
    own = graph.outlines[path].definitions if found.kind in TYPES else ()
    parts = _parts(graph, path, [member for member in own if member.owner == found.qualified])
    lines = found.end_line - found.start_line + 1
    description = opening(found.doc) if first_sentence(found.doc) else ""
    is_shown = found.end_line - found.line < _SHOWN_LINES or not (parts or description)
    return Contents(
        form="symbol",
        title=found.qualified,
        sources=(Source(path, found.start_line, found.end_line),),
        kind=found.kind,
        description=description,
        lines=lines,
        code=_shown(path, text, found.line, found.end_line) if is_shown else found.signature,
        language=language_of(path) or "",
        parts=tuple(parts[:_MOST_PARTS]),
        more_parts=len(parts[_MOST_PARTS:]),
        uses=uses_of_definition(graph, path, found),
    )


def _of_lines(graph: CodeGraph, path: str, text: str, first: int, last: int) -> Contents:
    around = symbol.definition if (symbol := graph.symbol_at(path, first)) else None
    if around and around.end_line < last:
        around = None
    source = Source(path, first, last)
    return Contents(
        form="lines",
        title=source.label,
        sources=(source,),
        description=first_sentence(around.doc) if around else "",
        lines=last - first + 1,
        code=_shown(path, text, first, last),
        language=language_of(path) or "",
        inside=around.qualified if around else "",
        uses=uses_of_definition(graph, path, around) if around else None,
    )


def _parts(graph: CodeGraph, path: str, definitions: list[Definition]) -> list[Part]:
    """Methods come last. Of the rest, those that most files use come first, and then the public and the large."""
    users = graph.used_names.get(path, {})
    chosen = [found for found in definitions if found.kind in CALLABLE | TYPES]
    chosen.sort(key=lambda d: (bool(d.owner), -users.get(d.qualified, 0), not d.public, d.line - d.end_line))
    parts: dict[str, Part] = {}
    for found in chosen:
        source = Source(path, found.line, found.end_line)
        parts.setdefault(found.qualified, Part(found.qualified, source, first_sentence(found.doc)))
    return list(parts.values())


def _shown(path: str, text: str, first: int, last: int) -> str:
    end = min(last, first + _SHOWN_LINES - 1)
    lines = redact_lines(text, first, end, path).split("\n") if text else []
    shown = textwrap.dedent("\n".join(line[:_SHOWN_WIDTH] for line in lines)).strip("\n")
    return f"{shown}\n…" if end < last else shown
