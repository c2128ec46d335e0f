"""The options that every command takes, and what a command does with them."""

from __future__ import annotations

import functools
import json
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from pathlib import Path
from types import EllipsisType
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from repotell.engine.home.settings import Settings
    from repotell.engine.workspace import Workspace
    from repotell.job import Job

_OPTIONS = (
    click.option(
        "--repo",
        default=".",
        type=click.Path(readable=False),
        metavar="PATH",
        help="The repository; by default the current folder.",
    ),
    click.option("--json", "as_json", is_flag=True, help="Print JSON."),
    click.option("--raw", is_flag=True, help="Print Markdown as it is written, even on a terminal."),
    click.option("--model", "model_name", metavar="NAME", help="An Ollama model, or the path of a .gguf file."),
    click.option("--no-model", is_flag=True, help="Generate no text."),
    click.option("-o", "--output", type=click.Path(path_type=Path), metavar="FILE", help="Write the result to FILE."),
    click.option("--force", is_flag=True, help="Replace FILE if it exists."),
    click.option("--project-tools", is_flag=True, help="Load the repository's own tools, which runs its code."),
)


@dataclass(frozen=True)
class Invocation:
    repo: str
    as_json: bool
    raw: bool
    model_name: str | None
    no_model: bool
    output: Path | None
    force: bool
    project_tools: bool

    @property
    def model(self) -> str | EllipsisType | None:
        """As `Workspace` takes it."""
        return None if self.no_model else self.model_name or ...

    def model_in(self, settings: Settings) -> str | None:
        return None if self.no_model else self.model_name or settings.model

    @contextmanager
    def job(self) -> Iterator[Job]:
        """A job that reports to the terminal, and that Ctrl-C cancels in every thread."""
        from repotell.desktop.cli.terminal import Terminal
        from repotell.job import Job

        terminal = Terminal()
        job = Job(terminal.show, terminal.approve, drafts=terminal.live)

        def interrupt(*_: object) -> None:
            job.cancel()
            raise KeyboardInterrupt

        previous = signal.signal(signal.SIGINT, interrupt)
        try:
            yield job
        finally:
            signal.signal(signal.SIGINT, previous)
            terminal.close()

    def workspace(self) -> Workspace:
        from repotell.engine.workspace import Workspace

        with self.job() as job:
            return Workspace(self._folder(job), self.model, project_tools=self.project_tools)

    def _folder(self, job: Job) -> str | Path:
        if Path(self.repo).exists() or ":" not in self.repo:
            return self.repo
        from repotell.engine.git.clone import clone, is_git_url

        return clone(self.repo, job) if is_git_url(self.repo) else self.repo

    def show(self, result: Any, text: str | None = None) -> None:
        """Print or export a result: as JSON, or else as plain `text`, or without that as its Markdown."""
        from repotell.engine.home.storage import export
        from repotell.engine.text.document import as_json
        from repotell.engine.text.markdown import printable

        if self.as_json:
            content = json.dumps(as_json(result), indent=2 if sys.stdout.isatty() else None) + "\n"
        else:
            content = printable(result.markdown if text is None else text)
            content += "" if not content or content.endswith("\n") else "\n"
        if self.output:
            export(self.output, content, force=self.force)
        else:
            self.print(content, is_markdown=text is None and not self.as_json)

    def print(self, content: str, *, is_markdown: bool) -> None:
        if is_markdown and sys.stdout.isatty() and not self.raw:
            from repotell.desktop.cli.rendering import print_rendered

            print_rendered(content)
        else:
            sys.stdout.write(content)
        sys.stdout.flush()


def with_invocation(run: Callable[..., int | None]) -> Callable[..., int | None]:
    """Adds the common options, and passes them as the command's first argument."""

    @functools.wraps(run)
    def command(**options: Any) -> int | None:
        if options["output"] == Path("-"):
            options["output"] = None
        invocation = Invocation(**{field.name: options.pop(field.name) for field in fields(Invocation)})
        if invocation.output:
            from repotell.engine.home.storage import check_export

            check_export(invocation.output, force=invocation.force)
        return run(invocation, **options)

    for option in reversed(_OPTIONS):
        option(command)
    return command
