"""Ready prompts, filled from the repository, and the user's saved ones."""

from __future__ import annotations

import builtins
import re
import tomllib
from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING

from repotell import resources
from repotell.engine.prompts.names import names_of
from repotell.engine.prompts.words import checked_prompt
from repotell.engine.saved.store import checked_title, storable, user_data
from repotell.engine.text.paths import Role, classify
from repotell.errors import Action, RequestError
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.engine.host import Host
    from repotell.engine.repository import Repository

_FIELD = re.compile(r"\{(latest|previous|person|folder|file|project)\}")
_RECENT_COMMITS = 200


@dataclass(frozen=True)
class Prompt:
    """`id` is None for one that is built in."""

    title: str
    text: str
    group: str
    id: int | None = None


class PromptLibrary:
    def list(self, host: Host | None, job: Job | None = None) -> builtins.list[Prompt]:
        """The saved prompts, then the ready ones that suit this repository."""
        values: dict[str, str] = {}
        if host and host.repository:
            values = host.call(field_values, job)
        rows = user_data().query("SELECT id, title, text FROM prompts ORDER BY title COLLATE NOCASE")
        return [Prompt(title, _filled(text, values), "Saved", key) for key, title, text in rows] + ready_prompts(values)

    def save(self, title: str, text: str) -> Prompt:
        """One with the same title is replaced."""
        title, text = checked_title(title), checked_prompt(storable(text))
        with user_data().transaction() as connection:
            sql = "INSERT INTO prompts VALUES (NULL, ?, ?) ON CONFLICT (title) DO UPDATE SET text = excluded.text"
            connection.execute(sql, (title, text))
            (key,) = connection.execute("SELECT id FROM prompts WHERE title = ?", (title,)).fetchone()
        return Prompt(title, text, "Saved", key)

    def delete(self, prompt: int | str) -> None:
        """By its id or its title."""
        column, value = ("id", prompt) if isinstance(prompt, int) else ("title", checked_title(prompt))
        with user_data().transaction() as connection:
            if not connection.execute(f"DELETE FROM prompts WHERE {column} = ?", (value,)).rowcount:
                hint = Action("terminal_only", "`repotell prompts` lists them.")
                raise RequestError(f"There is no saved prompt {value}.", action=hint)


def ready_prompts(values: dict[str, str]) -> list[Prompt]:
    """Those whose fields all have values. With no values, only those that need no repository."""
    library = tomllib.loads(resources.text("routing/library.toml"))
    return [
        Prompt(_filled(title, values), _filled(text, values), group)
        for group, prompts in library.items()
        for title, text in prompts.items()
        if set(_FIELD.findall(text)) <= values.keys() and (values or group == "Programming help")
    ]


def field_values(repository: Repository, job: Job) -> dict[str, str]:
    """The newest releases, and who and what has been busiest of late."""

    names, history = names_of(repository), repository.history
    recent = history.commits(history.rev_list([names.head], limit=_RECENT_COMMITS, merges=False, job=job), job)
    people, present = names.people(job), set(names.files)
    authors = Counter(person for commit in recent if not (person := people.of(commit.author)).bot)
    changed = (change.path for commit in recent for change in commit.changes)
    files = Counter(path for path in changed if path in present and classify(path) is Role.SOURCE)
    file = files.most_common(1)[0][0] if files else ""
    previous = names.latest and names.releases.previous(names.latest)
    values = {
        "project": repository.name,
        "latest": names.latest.name if names.latest else "",
        "previous": previous.name if previous else "",
        "person": names.directory(job).label(authors.most_common(1)[0][0]) if authors else "",
        "file": file,
        "folder": file[: file.rfind("/") + 1],
    }
    return {name: value for name, value in values.items() if value}


def _filled(text: str, values: dict[str, str]) -> str:
    return _FIELD.sub(lambda field: values.get(field[1], field[0]), text)
