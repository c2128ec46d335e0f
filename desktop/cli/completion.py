"""What the shell offers for a parameter: the repository's own tags, branches, people and paths."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import click
from click.shell_completion import CompletionItem

from repotell.engine.documents.kind import Holds
from repotell.errors import RepotellError

if TYPE_CHECKING:
    from repotell.engine.workspace import Workspace

Completer = Callable[[click.Context, click.Parameter, str], list[CompletionItem]]


def completer(holds: Holds) -> Completer | None:
    if holds in (Holds.FILE, Holds.REPOSITORIES):
        return lambda _, __, typed: [CompletionItem(typed, "file" if holds is Holds.FILE else "dir")]
    if holds in (Holds.RANGE, Holds.BRANCH, Holds.PERSON, Holds.PATH, Holds.THING):
        return partial(_from_repository, holds)
    return None


def _from_repository(holds: Holds, context: click.Context, asked: click.Parameter, typed: str) -> list[CompletionItem]:
    from repotell.engine.workspace import Workspace

    try:
        with Workspace(context.params.get("repo") or ".", model=None) as workspace:
            names = _names(workspace, holds, typed)
    except RepotellError:  # an error would be printed into the line that is being typed
        return []
    # Bash puts an offer into the line unquoted, so a space would split it and `$(…)` would run.
    marks = "/._-+@ " if asked.nargs == -1 else "/._-+@"
    plain = (name for name in names if all(character.isalnum() or character in marks for character in name))
    fitting = [name for name in plain if name.lower().startswith(typed.lower())]
    # Zsh replaces the word with what all offers start with, so they must start alike.
    starts = [name[: len(typed)] for name in fitting]
    start = typed if typed in starts or not starts else starts[0]
    return [CompletionItem(name) for name in fitting if name.startswith(start)]


def _names(workspace: Workspace, holds: Holds, typed: str) -> list[str]:
    from repotell.engine.chat.completion import Completions
    from repotell.engine.git.refs import read_refs

    if holds in (Holds.RANGE, Holds.BRANCH):
        places = ["refs/tags"] if holds is Holds.RANGE else ["refs/heads", "refs/remotes"]
        start = "".join(typed.rpartition("..")[:2])
        return [start + ref.split("/", 2)[2] for ref in read_refs(workspace.repository.git, *places)]
    known = Completions.load(workspace)
    if holds is Holds.PERSON:
        return [*known.people, *known.addresses]
    return [path for path in known.paths if path.rstrip("/").count("/") == typed.count("/")]
