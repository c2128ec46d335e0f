"""One conversation on screen. It sends messages and shows what comes back; older turns load as the user scrolls up."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QApplication

from repotell.desktop.gui.chat.citations import Shown, shown_reply, shown_text
from repotell.desktop.gui.chat.transcript import Transcript
from repotell.desktop.gui.chat.turn_view import TurnView
from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.threads import Answer, Task
from repotell.errors import Cancelled, RepotellError
from repotell.job import Approval, Draft, Event, Job, Notice, Progress, Step, Text

if TYPE_CHECKING:
    from repotell.engine.chat.reply import Reply, Turn
    from repotell.engine.chat.session import Chat
    from repotell.engine.routing.route import Route

_PAGE = 4
Send = Callable[["Chat", Job, Callable[["Route"], None]], "Reply"]


@dataclass
class _Running:
    view: TurnView
    task: Task | None = None
    route: "Route | None" = None
    text: str = ""
    announced: bool = False
    drafted: bool = False
    rendering: bool = False
    stopped: bool = False


class Conversation(Transcript):
    changed = Signal()
    """It has started or ended a reply."""
    loaded = Signal()
    missing = Signal(object)
    """The error that kept it from being read."""

    def __init__(self, session: Session, conversation: int | None = None) -> None:
        super().__init__()
        self._session, self.workspace = session, session.workspace
        self._stored = conversation
        self._chat: Chat | None = None
        self._workers = 0
        self.mode = "unified"
        self.views: list[TurnView] = []
        self._earlier: list[Turn] = []
        self._paging = False
        self._running: _Running | None = None
        self._last: Task | None = None
        self.earlier_wanted.connect(self._page_in)
        if conversation is not None:
            self._last = session.start(self, lambda _: self._read(conversation), self._loaded, failed=self.missing.emit)

    @property
    def id(self) -> int | None:
        """Known as soon as its first message is stored."""
        return self._chat.id if self._chat else self._stored

    @property
    def busy(self) -> bool:
        return self._running is not None

    @property
    def settled(self) -> bool:
        """A reply that was stopped is still being stored for a moment."""
        return not self._workers

    @property
    def prompts(self) -> list[str]:
        return [*(turn.prompt for turn in self._earlier), *(view.prompt for view in self.views)]

    def _read(self, conversation: int) -> "tuple[str, list[Turn]]":
        chat = self._session.app.chat(self.workspace, conversation)
        return chat.mode, chat.turns()

    def _loaded(self, found: "tuple[str, list[Turn]]") -> None:
        self.mode, self._earlier = found
        self.loaded.emit()
        self._page_in()

    def _page_in(self) -> None:
        if self._paging or not self._earlier or not self.wants_earlier:
            return
        self._paging, turns = True, self._earlier[-_PAGE:]
        del self._earlier[-_PAGE:]

        def show(bodies: list[Shown]) -> None:
            views = [self._view(turn.prompt, [item.name for item in turn.inputs], turn.others) for turn in turns]
            for view, turn, shown in zip(views, turns, bodies, strict=True):
                view.finish(turn.id, turn.reply, shown)
            self.views[:0] = views
            self.prepend([*views])
            QTimer.singleShot(20, self, paged)

        def paged() -> None:
            self._paging = False
            self._page_in()

        self._session.start(self, lambda _: [shown_reply(turn.reply) for turn in turns], show)

    def _view(self, prompt: str, files: list[str], others: Sequence[str | Path] = ()) -> TurnView:
        view = TurnView(self._session, prompt, [*files, *(Path(other).name for other in others)])
        view.body.folding.connect(self.stay)
        view.suggested.connect(self.send)
        view.rerouted.connect(lambda intent: self._again(view, prompt, intent))
        view.retried.connect(lambda: self._again(view, prompt, None))
        return view

    def _again(self, view: TurnView, prompt: str, intent: str | None) -> None:
        if self._running and self._running.view is view:
            self.stop()
        if (turn := view.turn_id) is None:
            self.send(prompt, intent=intent)
        elif intent:
            self._begin(
                self._view(prompt, []), lambda chat, job, routed: chat.reroute(turn, intent, job=job, on_route=routed)
            )
        else:
            self._begin(self._view(prompt, []), lambda chat, job, routed: chat.retry(turn, job=job, on_route=routed))

    def send(
        self,
        prompt: str,
        files: list[tuple[Path, str]] | None = None,
        others: list[Path] | None = None,
        *,
        intent: str | None = None,
        route: "Route | None" = None,
    ) -> None:
        in_view = self._session.in_view()

        def send(chat: "Chat", job: Job, routed: "Callable[[Route], None]") -> "Reply":
            from repotell.engine.chat.reply import Attachment

            inputs = [Attachment(str(path), description) for path, description in files or ()]
            return chat.send(
                prompt,
                intent=intent,
                route=route,
                inputs=inputs,
                others=others or (),
                in_view=in_view,
                job=job,
                on_route=routed,
            )

        self._begin(self._view(prompt, [path.name for path, _ in files or ()], others or ()), send)

    def stop(self) -> None:
        """The window is free at once; the worker still stores what it had."""
        if (running := self._running) and running.task:
            running.stopped = True
            running.task.job.cancel()
            running.view.end_without_reply()
            self._end(running, None)

    def _begin(self, view: TurnView, send: Send) -> None:
        if self.busy:
            view.deleteLater()
            self._session.said.emit("A reply is being written. Wait for it, or stop it.")
            return
        self._running = running = _Running(view)
        self.views.append(view)
        self.append(view)
        view.busy.report(Progress("Reading the request"))
        mode = self.mode
        self._workers += 1
        self._last = running.task = self._session.start(
            self,
            lambda job: self._work(running, mode, send, job),
            lambda result: self._done(running, *result),
            failed=lambda error: self._failed(running, error),
            events=lambda event: self._hear(running, event),
            approvals=partial(self._ask, view),
            after=self._last,
        )
        self.changed.emit()

    def _work(self, running: _Running, mode: str, send: Send, job: Job) -> "tuple[int | None, Reply | None, Shown]":
        app = self._session.app
        self._chat = chat = app.chat(self.workspace, self.id, mode=mode)

        def routed(route: "Route") -> None:
            running.route = route
            job.progress("Working")

        def last_turn() -> "Turn | None":
            return None if chat.id is None else next(reversed(app.conversations.turns(chat.id, 1)), None)

        before, reply = last_turn(), None
        with suppress(Cancelled):
            reply = send(chat, job, routed)
        stored = turn if (turn := last_turn()) != before else None  # a message that is too long is not stored
        reply = reply or (stored.reply if stored else None)
        return stored.id if stored else None, reply, shown_reply(reply)

    def _hear(self, running: _Running, event: Event) -> None:
        if running.stopped:
            return
        view, route = running.view, running.route
        if route and not running.announced:
            running.announced = True
            view.show_route(route)
            self._session.stored_changed.emit()
            self.changed.emit()
        match event:
            case Progress():
                view.busy.report(event)
            case Step():
                view.add_step(event)
            case Notice(message, action):
                view.warn(message, action)
            case Draft(markdown) if route and route.writes_document:
                if self.isVisible():
                    self._session.drafted.emit(running.task, route.label, markdown)
            case Draft(markdown):
                running.drafted, self.pinned = True, view
                self._stream(running, markdown)
            case Text(markdown) if not running.drafted:
                self._stream(running, running.text + markdown)

    def _ask(self, view: TurnView, approval: Approval, answer: Answer) -> None:
        self.follow_end()
        view.ask(approval, answer)
        QApplication.alert(self.window())
        if not self.isVisible():
            self._session.said.emit("A task in another conversation is waiting for your answer.")

    def _stream(self, running: _Running, text: str) -> None:
        running.text = text

        def show(shown: Shown) -> None:
            running.rendering = False
            if running is self._running:
                running.view.body.show_reply(shown)
                if running.text != text:
                    self._stream(running, running.text)

        if not running.rendering:
            running.rendering = True
            self._session.start(self, lambda _: shown_text(text), show)

    def _done(self, running: _Running, turn: int | None, reply: "Reply | None", shown: Shown) -> None:
        if not running.text and running is self._running:
            self.pinned = running.view
        running.view.finish(turn, reply, shown)
        self._session.stored_changed.emit()
        if reply and (reply.warnings or reply.kind == "failure"):
            self._session.check_readiness()
        if running.stopped and reply and reply.document_id:  # its draft has now been saved
            self._session.draft_ended.emit(running.task, reply.document_id, False)
        self._end(running, reply)
        self._settle()

    def _failed(self, running: _Running, error: RepotellError) -> None:
        running.view.end_without_reply(error)
        self._end(running, None)
        self._settle()

    def _settle(self) -> None:
        self._workers -= 1
        self.changed.emit()

    def _end(self, running: _Running, reply: "Reply | None") -> None:
        if running is not self._running:
            return
        self._running, session = None, self._session
        session.draft_ended.emit(running.task, reply and reply.document_id, self.isVisible())
        if reply and reply.run_id and self.isVisible():
            session.run_wanted.emit(reply.run_id)
        self.changed.emit()
