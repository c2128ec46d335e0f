"""The definition that a name in the code stands for."""

from repotell.engine.code.graph import Symbol, code_graph
from repotell.engine.repository import Repository
from repotell.job import Job


def meant_by(repository: Repository, job: Job, name: str, path: str, line: int) -> list[Symbol]:
    """One, if the code at that line settles it; else all of that name. None if the repository defines no such thing."""
    graph = code_graph(repository, job)
    named = graph.definitions(name)
    if here := [symbol for symbol in named if (symbol.path, symbol.definition.line) == (path, line)]:
        return here[:1]
    for link in graph.uses_at(name, path, line):
        if link.target:
            return [link.target]
    return named
