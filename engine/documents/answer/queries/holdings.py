"""Whose lines some files hold today."""

from collections import Counter
from collections.abc import Sequence

from repotell.engine.documents.answer.queries.scope import Scope
from repotell.engine.history.people import Person
from repotell.engine.ownership.blame import blamer_at
from repotell.engine.ownership.inventory import AuthoredFile, inventory
from repotell.engine.ownership.knowledge import Holdings, read_knowledge
from repotell.engine.ownership.ledger import blame_files
from repotell.engine.text.paths import within, within_any


def authored_files(scope: Scope, paths: Sequence[str] = ()) -> list[AuthoredFile]:
    """Those at or under the paths, or all. The longest come first."""
    held = [path for path in paths if any(within(file, path) for file in scope.names.files)]
    if paths and not held:
        return []
    files = inventory(scope.repository, scope.head, held[0] if len(held) == 1 else None, scope.job).values()
    chosen = [file for file in files if within_any(file.path, held)]
    return sorted(chosen, key=lambda file: -file.lines)


def holdings_of(scope: Scope, files: Sequence[AuthoredFile]) -> dict[str, Holdings]:
    stakes = blame_files(scope.repository, blamer_at(scope.repository, scope.head), files, scope.job)
    return dict(read_knowledge(scope.repository, files, stakes, scope.team, scope.job).files)


def holdings_of_commits(scope: Scope, lines: Counter[str | None]) -> Holdings:
    """`lines` are counted by the commit that blame gives, or under None."""
    held = Counter[Person]()
    for commit in scope.load(filter(None, lines)):
        held[scope.person(commit.author)] += lines[commit.sha]
    return Holdings(lines.total(), held, dict(held))
