"""How a long call reports, asks and is stopped."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from repotell.errors import Action, Cancelled


@dataclass(frozen=True)
class Progress:
    label: str
    done: int = 0
    total: int | None = None


@dataclass(frozen=True)
class Draft:
    """The whole document so far: first its facts, then again as prose arrives."""

    markdown: str
    document: object = field(default=None, compare=False, repr=False)
    """What has that text, to keep if the work is stopped."""
    provisional: bool = False
    """Whether it is a short sketch from quicker evidence, which the facts will replace."""


@dataclass(frozen=True)
class Text:
    """The next piece of the model's prose, checked, as Markdown."""

    markdown: str


@dataclass(frozen=True)
class Step:
    """One step of research or of the agent, as plain text."""

    title: str
    detail: str = ""


@dataclass(frozen=True)
class Notice:
    """A warning: the result is usable, but lacks something."""

    message: str
    action: Action | None = None


@dataclass(frozen=True)
class Usage:
    """What one model call cost."""

    prompt_tokens: int
    written_tokens: int


Event = Progress | Draft | Text | Step | Notice | Usage


@dataclass(frozen=True)
class Approval:
    """Something that happens only if the user agrees; `detail` is shown verbatim."""

    question: str
    detail: str = ""


class Job:
    """One call's channel to its caller. Events can come from any thread, and so can `cancel`."""

    def __init__(
        self,
        on_event: Callable[[Event], None] | None = None,
        on_approval: Callable[[Approval], bool] | None = None,
        *,
        drafts: bool = True,
    ) -> None:
        """Without `drafts`, no time is spent on any `Draft`."""
        self.wants_drafts = drafts and on_event is not None
        self._on_event = on_event
        self._on_approval = on_approval
        self._cancelled = threading.Event()
        self._lock = threading.RLock()
        self._wakers: list[Callable[[], object]] = []
        self._listeners: tuple[Callable[[Event], None], ...] = ()
        self.warnings: list[str] = []
        self.actions: dict[str, Action] = {}
        """For those warnings that have one."""

    @property
    def watched(self) -> bool:
        """Whether anyone receives events."""
        return self._on_event is not None

    def emit(self, event: Event) -> None:
        for hear in self._listeners:
            hear(event)
        if self._on_event:
            self._on_event(event)

    @contextmanager
    def listening(self, hear: Callable[[Event], None]) -> Iterator[None]:
        """While the block runs, `hear` gets the events too."""
        before, self._listeners = self._listeners, (*self._listeners, hear)
        try:
            yield
        finally:
            self._listeners = before

    def progress(self, label: str, done: int = 0, total: int | None = None) -> None:
        """Report progress, which is also a place to stop."""
        self.check()
        self.emit(Progress(label, done, total))

    def warn(self, message: str, action: Action | None = None) -> None:
        """The action's command is added, unless the message quotes an error that already ends in it."""
        if action:
            message = f"{message.removesuffix(action.command).rstrip()} {action.command}"
            self.actions[message] = action
        if message not in self.warnings:
            self.warnings.append(message)
            self.emit(Notice(message, action))

    def approve(self, question: str, detail: str = "") -> bool:
        """Ask the user. With nobody to ask, the answer is no."""
        agreed = self._on_approval is not None and self._on_approval(Approval(question, detail))
        self.check()
        return agreed

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    def cancel(self) -> None:
        with self._lock:
            self._cancelled.set()
            for wake in self._wakers:
                wake()

    def check(self) -> None:
        if self.cancelled:
            raise Cancelled

    def sleep(self, seconds: float) -> None:
        self._cancelled.wait(seconds)
        self.check()

    @contextmanager
    def on_cancel(self, wake: Callable[[], object]) -> Iterator[None]:
        """While the block runs, cancelling calls `wake`; whatever the woken block raises becomes `Cancelled`."""
        with self._lock:
            self.check()
            self._wakers.append(wake)
        try:
            yield
        except Exception:
            self.check()
            raise
        finally:
            with self._lock:
                self._wakers.remove(wake)
        self.check()
