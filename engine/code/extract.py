"""From a file's bytes to its outline."""

import re
import threading
from functools import cache
from importlib import import_module

import tree_sitter
from msgspec.structs import replace

from repotell import resources
from repotell.engine.code.languages import languages
from repotell.engine.code.outline import Outline
from repotell.engine.code.readers.base import Reader
from repotell.engine.code.readers.components import scripts_only
from repotell.engine.git.objects import source_text
from repotell.engine.text.redaction import redact

_loading = threading.Lock()


@cache
def _tools(name: str) -> tuple[tree_sitter.Language, tree_sitter.Query, type[Reader]]:
    language = languages()[name]
    module, function = language.grammar.split(":")
    grammar = tree_sitter.Language(getattr(import_module(module), function)())
    query = tree_sitter.Query(grammar, "".join(resources.text(f"languages/{file}.scm") for file in language.queries))
    return grammar, query, reader_of(name)


def reader_of(name: str) -> type[Reader]:
    language = languages()[name]
    reader: type[Reader] = import_module(f"repotell.engine.code.readers.{language.reader or language.family}").READER
    return reader


def extract(language: str, content: bytes) -> Outline:
    """Whatever can be read: a file with syntax errors still gives its sound parts."""
    source = source_text(content).encode()
    source += b"" if not source or source.endswith(b"\n") else b"\n"  # some grammars need it, as Go's and C's do
    for dialect, sign in languages()[language].other_dialects.items():
        if re.search(sign.encode(), b"\n" + source):
            language = dialect
    with _loading:
        grammar, query, reader = _tools(language)
    source = scripts_only(source) if languages()[language].within_markup else source
    root = tree_sitter.Parser(grammar).parse(source := reader.prepare(source)).root_node
    try:
        outline = reader(language, source, root).read(tree_sitter.QueryCursor(query).captures(root))
    except RecursionError:
        return Outline(language, source.count(b"\n"), broken=True)
    pieces = [piece for found in outline.definitions for piece in (found.signature, found.doc, *found.decorators)]
    kept = "\n".join([outline.doc, *pieces, *(found.module for found in outline.imports)])
    return outline if redact(kept) == kept else _redacted(outline)


def prepared(language: str, source: bytes) -> bytes:
    """With what the grammar cannot read blanked out, as it is for an outline."""
    with _loading:
        reader = _tools(language)[2]
    return reader.prepare(source + b"\n")


def syntax_tree(language: str, source: bytes) -> tree_sitter.Node:
    """The root of the tree of exactly these bytes."""
    with _loading:
        grammar = _tools(language)[0]
    return (
        tree_sitter.Parser(grammar)
        .parse(scripts_only(source) if languages()[language].within_markup else source)
        .root_node
    )


def _redacted(outline: Outline) -> Outline:
    """Outlines are stored, and keys turn up in comments, constants, default values and addresses."""
    definitions = tuple(
        replace(
            found,
            signature=redact(found.signature),
            doc=redact(found.doc),
            decorators=tuple(map(redact, found.decorators)),
            parameters=found.parameters
            and tuple(replace(p, name=redact(p.name), type=redact(p.type)) for p in found.parameters),
        )
        for found in outline.definitions
    )
    imports = tuple(replace(found, module=redact(found.module)) for found in outline.imports)
    return replace(outline, definitions=definitions, imports=imports, doc=redact(outline.doc))
