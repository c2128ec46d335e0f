"""A job's progress, warnings and questions, on standard error."""

import sys
import threading
from typing import TYPE_CHECKING, Any

import click

from repotell.job import Approval, Draft, Event, Notice, Progress, Step, Text

if TYPE_CHECKING:
    from tqdm import tqdm

_QUIET_SECONDS = 0.3


class Terminal:
    """Bars, sketches and the model's words as they come are for people, so they appear only on a real terminal."""

    def __init__(self) -> None:
        self.live = sys.stderr.isatty()
        self._lock = threading.RLock()
        self._bar: tqdm[Any] | None = None
        self._mid_line = False

    def show(self, event: Event) -> None:
        with self._lock:
            match event:
                case Progress() if self.live:
                    self._advance(event)
                case Text(markdown) if self.live:
                    self._close_bar()
                    click.secho(_printable(markdown), nl=False, dim=True, err=True)
                    self._mid_line = True
                case Draft(markdown, provisional=True) if self.live:
                    self.close()
                    click.secho(_printable(markdown), dim=True, err=True)
                case Notice(message):
                    self._say(f"warning: {message}")
                case Step(title):
                    self._say(f"- {title}")

    def approve(self, approval: Approval) -> bool:
        if not (self.live and sys.stdin.isatty()):
            return False
        with self._lock:
            # Shown escaped, so that a command cannot hide part of itself behind control characters.
            self._say("".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in approval.detail))
            return click.confirm(_printable(approval.question), default=False, err=True)

    def close(self) -> None:
        with self._lock:
            self._close_bar()
            if self._mid_line:
                click.echo("\n", err=True)
                self._mid_line = False

    def _say(self, line: str) -> None:
        self.close()
        click.echo(_printable(line), err=True)

    def _advance(self, progress: Progress) -> None:
        from tqdm import tqdm

        label = _printable(progress.label)
        if self._bar is None or self._bar.desc != label:
            self.close()
            layout, delay = ("{l_bar}{bar}| {remaining}", _QUIET_SECONDS) if progress.total else ("{desc}…", 0)
            self._bar = tqdm(desc=label, total=progress.total, leave=False, delay=delay, bar_format=layout)
        self._bar.total = progress.total
        self._bar.update(progress.done - self._bar.n)

    def _close_bar(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None


def _printable(text: str) -> str:
    from repotell.engine.text.markdown import printable

    return printable(text)
