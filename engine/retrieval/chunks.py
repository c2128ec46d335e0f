"""Cuts a file into the pieces that a search returns: definitions, sections, cells or plain windows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from repotell.engine.code.outline import CALLABLE, TYPES, Definition, Outline
from repotell.engine.code.outlines import outlines_fingerprint
from repotell.engine.retrieval.notebooks import cells, is_notebook
from repotell.engine.retrieval.terms import TERM_RULES, fold, spoken, terms, words
from repotell.engine.text.paths import suffix
from repotell.engine.text.redaction import redact, redact_lines
from repotell.indexes.code import Chunk, Entry, Name

_STRENGTHS = dict.fromkeys(TYPES, 8) | {"method": 5}
_OTHER_KIND, _INNER_VARIABLE, _PUBLIC = 7, 4, 2
_WINDOW = 60
_SUMMARY = 220
_KEYWORDS = frozenset(
    """and any async await bool boolean break case char class const continue def elif else endif export false final for
    from func function ifdef import int let mut new nil none not null override private pub public return self static
    str string struct the this true undefined unsigned var void while""".split()  # noqa: SIM905
)
_CONTAINERS = TYPES | {"impl", "module"}
_HASH_HEADINGS = frozenset({".md", ".mdx", ".markdown"})
_UNDERLINED_HEADINGS = _HASH_HEADINGS | {".rst", ".txt", ".adoc"}
_HEADING = re.compile(r"(?:#{1,6}|={1,6}) +(\S.*)")
_UNDERLINE = re.compile(r"([=~^*`#+-])\1{2,}\s*")
_TEST_ATTRIBUTE = re.compile(r"#\[(?:(?:\w+::)?test|cfg\(test\))\]")
_LICENCE = re.compile(r"copyright|licen[cs]e|\(c\)", re.IGNORECASE)
_MARKUP = re.compile(r"https?://\S+|<[^<>\n]{1,80}>|:\w+:|\{?@\w+|[`*#=~\[\]{}|_-]+")


@dataclass
class _Span:
    start: int
    end: int
    title: str = ""
    name: str = ""
    doc: str = ""
    summary: str = ""
    inline_test: bool = False
    undocumented: bool = False
    defined: list[Definition] = field(default_factory=list)


def method(path: str) -> str:
    """With the content, this decides how a file is cut."""
    return _rules() + suffix(path)


@cache
def _rules() -> str:
    return outlines_fingerprint(__name__, "repotell.engine.retrieval.notebooks", *TERM_RULES)


def cut(path: str, text: str, outline: Outline | None) -> list[Entry]:
    """Nothing secret is in what this returns."""
    if is_notebook(path) and (found := list(_notebook(text))):
        return found
    lines = redact(text, path).removesuffix("\n").split("\n")
    spans = _definitions(outline, len(lines)) if outline else _sections(lines, suffix(path))
    entries = [entry for span in spans for entry in _windows(span, lines)]
    return entries or [Entry(Chunk(1, 1), "", "", "", ())]  # an empty file can still be found by its name


def passage(path: str, text: str, start_line: int, end_line: int) -> str:
    """Those lines as a reader wants them, redacted."""
    if is_notebook(path) and (found := cells(text)):
        return redact("\n".join(c.text for c in found if c.start_line <= end_line and c.end_line >= start_line))
    return redact_lines(text, start_line, end_line, path)


def _gist(prose: str) -> str:
    return " ".join(_MARKUP.sub(" ", redact(prose)[: 3 * _SUMMARY]).split())[:_SUMMARY]


def _key_words(lines: Sequence[str], known: str) -> str:
    """Stands in for documentation that code lacks."""
    found, said = dict.fromkeys(spoken(" ".join(dict.fromkeys(words(" ".join(lines))))).split()), set(known.split())
    return " ".join(word for word in found if len(word) > 2 and word not in _KEYWORDS and word not in said)


def _windows(span: _Span, lines: Sequence[str]) -> Iterator[Entry]:
    """A long span is cut evenly. Its name and summary go with the piece that holds its definition."""
    start, end = span.start, min(span.end, len(lines))
    while start <= end and not lines[start - 1].strip():
        start += 1
    while start <= end and not lines[end - 1].strip():
        end -= 1
    if start > end:
        return
    size = -((start - end - 1) // ((end - start) // _WINDOW + 1))
    for first in range(start, end + 1, size):
        last = min(first + size - 1, end)
        if not (body := terms("\n".join(lines[first - 1 : last]))):
            continue
        names = tuple(Name(fold(d.name), d.name, _strength(d)) for d in span.defined if first <= d.line <= last)
        summary = span.summary if first == start else ""
        if summary and span.undocumented:
            summary = f"{summary} {_key_words(lines[first - 1 : min(last, first + 25)], summary)}"[:_SUMMARY]
        chunk = Chunk(first, last, span.title, summary, span.inline_test)
        yield Entry(chunk, terms(span.name), terms(span.doc) if first == start else "", body, names)


def _strength(definition: Definition) -> int:
    """From 1 to 10: how surely someone who types the name means this definition of it."""
    if definition.declaration or definition.kind in ("field", "impl", "module"):
        return 2 if definition.kind in CALLABLE else 1
    inner_variable = definition.kind == "variable" and definition.parent >= 0
    strength = _INNER_VARIABLE if inner_variable else _STRENGTHS.get(definition.kind, _OTHER_KIND)
    return strength + _PUBLIC if definition.public else strength


def _definitions(outline: Outline, count: int) -> list[_Span]:
    """Each line goes to the innermost definition that is worth a piece of its own."""
    definitions = outline.definitions
    owners, in_tests = [-1] * (count + 1), set[int]()
    for index, definition in enumerate(definitions):
        if definition.parent in in_tests or _is_inline_test(definition):
            in_tests.add(index)
        if _stands_alone(definition, definitions[definition.parent] if definition.parent >= 0 else None):
            end = min(definition.end_line, count)
            owners[definition.start_line : end + 1] = [index] * (end + 1 - definition.start_line)
    spans: list[_Span] = []
    span_at = [0] * (count + 1)
    for line in range(1, count + 1):
        if line == 1 or owners[line] != owners[line - 1]:
            owner = definitions[owners[line]] if owners[line] >= 0 else None
            spans.append(_span(owner, line, owners[line] in in_tests))
        spans[-1].end, span_at[line] = line, len(spans) - 1
    for index, definition in enumerate(definitions):
        if index not in in_tests and definition.line <= count and redact(definition.name) == definition.name:
            spans[span_at[definition.line]].defined.append(definition)
    if outline.doc and not spans[0].title and not _LICENCE.search(outline.doc[:200]):
        spans[0].doc, spans[0].summary = redact(outline.doc), _gist(outline.doc)
    return spans


def _is_inline_test(definition: Definition) -> bool:
    is_marked = any(_TEST_ATTRIBUTE.fullmatch(decorator) for decorator in definition.decorators)
    return is_marked or (definition.kind == "module" and definition.name in ("test", "tests"))


def _stands_alone(definition: Definition, parent: Definition | None) -> bool:
    if parent and parent.kind not in _CONTAINERS and parent.end_line - parent.line < _WINDOW:
        return False
    if definition.kind in CALLABLE or definition.kind in _CONTAINERS:
        return not definition.declaration or bool(definition.doc)
    return definition.end_line - definition.start_line >= 5 and definition.kind != "field"


def _span(owner: Definition | None, line: int, inline_test: bool) -> _Span:
    if not owner:
        return _Span(line, line)
    title = redact(owner.qualified)[:_SUMMARY]
    if line > owner.line:  # the rest of a class, after one of its methods
        return _Span(line, line, title, inline_test=inline_test)
    doc = "" if _LICENCE.search(owner.doc[:80]) else redact(owner.doc)
    return _Span(
        line, line, title, redact(owner.name), doc, f"{spoken(title)}: {_gist(doc)}", inline_test, len(doc) < 60
    )


def _sections(lines: Sequence[str], kind: str) -> list[_Span]:
    spans = [_Span(1, len(lines))]
    fenced = False
    for number, line in enumerate(lines if kind in _UNDERLINED_HEADINGS else (), 1):
        fenced ^= kind in _HASH_HEADINGS and line.lstrip().startswith("```")
        marked = None if kind in (".rst", ".txt") else _HEADING.fullmatch(line)
        underlined = number < len(lines) and line[:1].isalnum() and ": " not in line and _is_underline(lines[number])
        if (marked or underlined) and not fenced:
            title = (marked[1] if marked else line).strip("# ")[:_SUMMARY]
            # A heading with next to nothing under it belongs with the next.
            if spans[-1].title and number - spans[-1].start < 5:
                spans[-1].name += f" {title}"
                continue
            spans[-1].end = number - 1
            spans.append(_Span(number, len(lines), title, title))
    for span in spans:
        if span.title or len(spans) == 1:
            span.summary = _gist("\n".join(lines[span.start - 1 : min(span.end, span.start + 15)]))
    return spans


def _is_underline(line: str) -> bool:
    return bool(_UNDERLINE.fullmatch(line)) and line.strip() != "```"


def _notebook(text: str) -> Iterator[Entry]:
    from repotell.engine.code.extract import extract

    for number, cell in enumerate(cells(text), 1):
        source = redact(cell.text)
        if body := terms(source):
            defined = extract("python", source.encode()).definitions if cell.is_code else ()
            names = tuple(Name(fold(d.name), d.name, _strength(d)) for d in defined)
            callables = " ".join(d.name for d in defined if d.kind in CALLABLE | TYPES)
            chunk = Chunk(cell.start_line, cell.end_line, f"cell {number}", _gist(source))
            yield Entry(chunk, terms(callables), "", body, names)
