"""The tools that find things. The indexes say where to look; the text comes from the copy, edits and all."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from repotell.engine.agent.tools.registry import ToolError, tool
from repotell.engine.agent.tools.workbench import Workbench
from repotell.engine.code.languages import language_of
from repotell.engine.git.objects import source_text
from repotell.engine.repository import Repository
from repotell.engine.text.redaction import redact

if TYPE_CHECKING:
    from repotell.engine.code.graph import CodeGraph

_MOST_SYMBOLS = 3
_MOST_REFERENCES = 500
_LINE_CHARACTERS = 160


@tool(bench=True)
def search(bench: Workbench, query: str, limit: int = 8) -> list[dict[str, Any]]:
    """Find code by words or names.

    Returns hits with `path`, `start_line`, `end_line` and `text`, best first.
    """
    from repotell.engine.retrieval.search import search as search_index

    edited = dict.fromkeys(_edited(bench))
    words = set(re.findall(r"\w{3,}", query.casefold())) or {query.casefold().strip()}
    fresh = []
    for path, text in _texts(bench, edited):
        lines = text.split("\n")
        scores = [sum(word in line for word in words) for line in map(str.casefold, lines)]
        if max(scores) * 2 >= len(words):
            at = scores.index(max(scores))
            fresh.append(_hit(path, at + 1, at + 1, lines[at]))
    ranked = [(0, hit) for hit in fresh]
    for prefix, repository in _repositories(bench):
        for rank, hit in enumerate(search_index(repository, bench.job, query, limit=limit)):
            if (path := f"{prefix}{hit.path}") not in edited:
                ranked.append((rank, _hit(path, hit.start_line or 1, hit.end_line or 1, hit.excerpt)))
    return [hit for _, hit in sorted(ranked, key=lambda pair: pair[0])[:limit]]


@tool(bench=True)
def view_symbol(bench: Workbench, name: str, path: str = "") -> str:
    """Show the source of a function or class, such as `parse` or `Parser.parse`."""
    from repotell.engine.code.extract import extract

    name = name.strip().removesuffix("()").replace("::", ".")
    short = name.rpartition(".")[2]
    indexed = (prefix + s.path for prefix, graph in _graphs(bench) for s in graph.definitions(short))
    exact, loose = list[str](), list[str]()
    for file, text in _texts(bench, [path] if path else [*indexed, *_edited(bench)]):
        if short in text and (language := language_of(file)):
            lines = text.split("\n")
            for found in extract(language, text.encode()).definitions:
                if found.name == short:
                    source = "\n".join(lines[found.start_line - 1 : found.end_line])
                    is_exact = f".{found.qualified}".endswith(f".{name}") and not found.declaration
                    (exact if is_exact else loose).append(
                        f"{file}, lines {found.start_line}-{found.end_line}:\n{source}"
                    )
        if len(exact) >= _MOST_SYMBOLS:
            break
    if not (shown := exact or loose):
        raise ToolError(f"Nothing named {name} is defined {f'in {path}' if path else 'here'}.", "Find it with search.")
    return "\n\n".join(shown[:_MOST_SYMBOLS])


@tool(bench=True)
def references(bench: Workbench, name: str) -> list[str]:
    """List the lines that define or use a name."""
    short = re.split(r"\.|::", name.strip().removesuffix("()"))[-1]
    if not short:
        raise ToolError("The name is empty.", "Give the name of a function, class or variable.")
    from repotell.engine.code.worktree import snapshot

    # By text, not by the call graph: a rename must also reach imports, strings and documents.
    holders = []
    for prefix, repository in _repositories(bench):
        files = snapshot(repository, bench.job)
        holders += [prefix + path for path, data in files.contents(files.files, bench.job) if short.encode() in data]
    word = re.compile(rf"(?<!\w){re.escape(short)}(?!\w)")
    found = [
        f"{path}:{number}: {redact(line.strip())[:_LINE_CHARACTERS]}"
        for path, text in _texts(bench, sorted([*holders, *_edited(bench)], key=lambda p: (not language_of(p), p)))
        for number, line in enumerate(text.split("\n"), 1)
        if short in line and word.search(line)
    ]
    more = [f"and {len(found) - _MOST_REFERENCES:,} more"] if len(found) > _MOST_REFERENCES else []
    return found[:_MOST_REFERENCES] + more


@tool(bench=True)
def dependencies(bench: Workbench, path: str) -> dict[str, list[str]]:
    """List the files that a file imports, and those that import it."""
    from repotell.engine.code.graph import code_graph

    prefix, repository, inner = _owner(bench, path)
    bench.read(path)
    graph = code_graph(repository, bench.job)
    return {
        "imports": [prefix + file for file in graph.imports.get(inner, ())],
        "imported_by": [prefix + file for file in graph.importers.get(inner, ())],
    }


@tool(bench=True)
def log(bench: Workbench, path: str = ".", limit: int = 10) -> list[str]:
    """List the latest commits, of everything or of a path."""
    _, repository, inner = _owner(bench, path)
    history = repository.history
    commits = history.rev_list([history.head()], path=inner, limit=max(limit, 1), merges=False, job=bench.job)
    described = _described(repository, commits, bench)
    return [described[commit] for commit in commits]


@tool(bench=True)
def blame(bench: Workbench, path: str, start_line: int = 1, end_line: int | None = None) -> list[str]:
    """Tell which commit last changed each part of a file."""
    from repotell.engine.ownership.blame import blame_lines

    _, repository, inner = _owner(bench, path)
    spans = blame_lines(repository, inner, bench.job, max(start_line, 1), end_line, source_text(bench.read(path)))
    described = _described(repository, [span.commit for span in spans if span.commit], bench)
    lines = []
    for span in spans:
        unknown = "not committed" if span.uncommitted else "older than this clone"
        lines.append(f"lines {span.start_line}-{span.end_line}: {described[span.commit] if span.commit else unknown}")
    return lines


def _described(repository: Repository, shas: list[str], bench: Workbench) -> dict[str, str]:
    from repotell.engine.text.templates import day

    return {
        commit.sha: f"{commit.sha[:10]} {day(commit.authored)} {commit.author.name}: {commit.subject}"
        for commit in repository.history.commits(list(dict.fromkeys(shas)), bench.job)
    }


def _hit(path: str, start: int, end: int, text: str) -> dict[str, Any]:
    return {"path": path, "start_line": start, "end_line": end, "text": redact(text.strip())[:_LINE_CHARACTERS]}


def _repositories(bench: Workbench) -> list[tuple[str, Repository]]:
    """Each with what comes before its paths in the copy."""
    others = [(f"{folder}/", repository) for folder, repository in bench.attached.items()]
    return [("", bench.repository), *others] if bench.repository else others


def _graphs(bench: Workbench) -> Iterator[tuple[str, "CodeGraph"]]:
    from repotell.engine.code.graph import code_graph

    return ((prefix, code_graph(repository, bench.job)) for prefix, repository in _repositories(bench))


def _owner(bench: Workbench, written: str) -> tuple[str, Repository, str]:
    path = bench.scratch.locate(written)[0]
    for prefix, repository in reversed(_repositories(bench)):
        if f"{path}/".startswith(prefix):
            return prefix, repository, path[len(prefix) :] or "."
    raise ToolError("This folder is not a repository.", "Use read_file or run.")


def _edited(bench: Workbench) -> list[str]:
    return bench.scratch.touched() if bench.copied else []


def _texts(bench: Workbench, paths: Iterable[str]) -> Iterator[tuple[str, str]]:
    for path in dict.fromkeys(paths):
        bench.job.check()
        with suppress(ToolError):
            yield path, source_text(bench.read(path))
