"""One turn: the user's message, its route, and the reply as it grows."""

from collections.abc import Sequence
from functools import partial
from html import escape
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFontMetrics, QTextDocumentFragment
from PySide6.QtWidgets import QApplication, QLabel, QSizePolicy, QWidget

from repotell.desktop.gui.agent.approval import ApprovalCard
from repotell.desktop.gui.chat.citations import Shown
from repotell.desktop.gui.chat.reply_text import ReplyText
from repotell.desktop.gui.chat.rich_text import RichText
from repotell.desktop.gui.chat.route_label import route_label
from repotell.desktop.gui.common.remedies import remedy_notice
from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.threads import Answer
from repotell.desktop.gui.common.widgets import Busy, button, clear, column, label, row, shortened
from repotell.desktop.gui.document.exporting import copy_markdown, export_markdown
from repotell.engine.routing.route import THRESHOLD, Route, label_of
from repotell.engine.text.templates import counted
from repotell.errors import Action, RepotellError
from repotell.job import Approval, Step

if TYPE_CHECKING:
    from repotell.engine.chat.reply import Reply

_LONGEST_PROMPT = 1500
_LIVE_STEPS = 6
_ROW_CHARACTERS = 46
_LACKS_MODEL = ("start_ollama", "pull_model", "allow_host")
# Replies of format 1 were stored without their warnings' actions.
_STORED_LACKS = ("There is no embedding model", "Ollama is not running at", "Ollama has no model named")


class _Bubble(QLabel):
    """No wider than its text."""

    def __init__(self, text: str) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setText(text)
        self.setProperty("look", "bubble")
        self.setMinimumWidth(1)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.fit()

    def fit(self) -> None:
        metrics = QFontMetrics(QApplication.font())
        self.setMaximumWidth(max(map(metrics.horizontalAdvance, self.text().split("\n"))) + 36)


class TurnView(QWidget):
    rerouted = Signal(str)
    retried = Signal()
    suggested = Signal(str)

    def __init__(self, session: Session, prompt: str, attached: list[str]) -> None:
        super().__init__()
        self._session, self.prompt = session, prompt
        self.reply: Reply | None = None
        self.turn_id: int | None = None
        self._steps: list[Step] = []
        self._all_steps = False
        self.body, self.steps, self.busy = ReplyText(session), RichText(session, "Steps"), Busy()
        self._route, self._notes, self._ending = column(spacing=3), column(), column()
        text = prompt if len(prompt) <= _LONGEST_PROMPT else f"{prompt[:_LONGEST_PROMPT]}…"
        text += "".join(f"\n+ {name}" for name in attached)
        bubble = _Bubble(text)
        session.theme.changed.connect(bubble.fit)
        asked = row(None, bubble)
        asked.setContentsMargins(40, 0, 0, 4)
        asked.setStretch(1, 1000)
        self.setLayout(
            column(asked, self._route, self.steps, self.body, self._notes, self.busy, self._ending, spacing=8)
        )

    def show_route(self, route: Route, lacks: Sequence[str] = ()) -> None:
        clear(self._route)
        self._route.addLayout(route_label(route, self.rerouted.emit, lacks))

    def add_step(self, step: Step) -> None:
        self._steps.append(step)
        self._show_steps(self._steps[-_LIVE_STEPS:])

    def _show_steps(self, steps: list[Step]) -> None:
        lines = (
            f"{escape(shortened(s.title, 160))} <span class=muted>{escape(shortened(s.detail, 80))}</span>"
            for s in steps
        )
        first = len(self._steps) - len(steps) + 1
        self.steps.show_html(f"<ol start={first}><li>{'<li>'.join(lines)}</ol>" if steps else "")

    def _toggle_steps(self) -> None:
        self._all_steps = not self._all_steps
        self._show_steps(self._steps if self._all_steps else [])

    def warn(self, message: str, action: Action | None) -> None:
        if not self._is_said_elsewhere(message, action):
            self._notes.addWidget(remedy_notice(self._session, message, action, "caution"))

    def _is_said_elsewhere(self, warning: str, action: Action | None) -> bool:
        """What this machine lacks is true of every reply, so it is said once, and not under each."""
        ready = self._session.readiness
        if action and action.kind in (*_LACKS_MODEL, "set_up"):
            return True
        if not action and any(words in warning for words in _STORED_LACKS):
            return True
        return bool(ready and ready.cause and ready.cause in warning)

    def _refuse(self, reply: "Reply", message: str) -> None:
        action = reply.error_action
        if action and action.kind in _LACKS_MODEL:  # the reason is given above the message box, as it is now
            message, action = "This needs a model, and none was ready.", Action("diagnose")
        look = "error" if reply.kind == "failure" else "caution"
        self._notes.addWidget(remedy_notice(self._session, message, action, look))

    def ask(self, approval: Approval, answer: Answer) -> None:
        self._notes.addWidget(ApprovalCard(approval, answer))

    def end_without_reply(self, error: RepotellError | None = None) -> None:
        self.busy.hide()
        for card in self.findChildren(ApprovalCard):
            card.hide()
        clear(self._ending)
        if error:
            self._ending.addWidget(remedy_notice(self._session, str(error), error.action, "error"))
        else:
            self._ending.addWidget(label("Stopped.", "muted"))

    def finish(self, turn_id: int | None, reply: "Reply | None", shown: Shown) -> None:
        self.turn_id, self.reply = turn_id, reply
        self.busy.hide()
        clear(self._notes)
        clear(self._ending)
        if reply is None:
            self._ending.addLayout(
                row(label("No reply was written.", "muted"), button("Try again", self.retried.emit, "flat"), None)
            )
            return
        if reply.route.confidence:
            lacks = (w for w in reply.warnings if self._is_said_elsewhere(w, reply.warning_actions.get(w)))
            self.show_route(reply.route, [warning.partition(". ")[0] + "." for warning in lacks])
        self._steps = self._steps or [Step(title) for title in reply.steps]
        self._show_steps([])
        if reply.kind == "failure" or reply.error_action:
            self._refuse(reply, _plain(shown.lead))
            shown = Shown()
        self.body.show_reply(shown)
        self._add_openers(reply)
        for warning in reply.warnings:
            self.warn(warning, reply.warning_actions.get(warning))
        self._add_footer(reply)

    def _add_openers(self, reply: "Reply") -> None:
        session, document, run = self._session, reply.document_id, reply.run_id
        openers = []
        if document is not None:
            openers.append(
                button(shortened(reply.title, 60), lambda: session.document_wanted.emit(document), "tile", "document")
            )
        if run is not None:
            openers.append(button("Review the result", lambda: session.run_wanted.emit(run), "tile", "code"))
        for opener in openers:
            opener.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            self._notes.addWidget(opener)
        chips = [
            button(shortened(s.label, 70), partial(self.suggested.emit, s.prompt), "chip") for s in reply.suggestions
        ]
        for chip in chips:
            chip.setMinimumWidth(40)
        abreast = max(1, _ROW_CHARACTERS // max((len(chip.text()) + 4 for chip in chips), default=1))
        for start in range(0, len(chips), abreast):
            self._notes.addLayout(row(*chips[start : start + abreast], None))

    def _add_footer(self, reply: "Reply") -> None:
        def copy() -> None:
            copy_markdown(self._session, reply.markdown, "Copied" if reply.is_plain else "Copied as Markdown")

        def export() -> None:
            export_markdown(self, self._session, reply.title, lambda: reply.markdown)

        parts: list[QWidget | None] = [label("Stopped.", "muted")] if reply.kind == "stopped" else []
        if reply.kind in ("answer", "stopped") and reply.markdown:
            parts += [
                button("Copy the reply", copy, "glyph", "copy"),
                button("Export the reply", export, "glyph", "document"),
            ]
        if self.turn_id is not None:
            parts.append(button("Try again", self.retried.emit, "glyph", "again"))
        if self._steps:
            parts.append(button(counted(len(self._steps), "step"), self._toggle_steps, "quiet"))
        parts.append(None)
        other = next((intent for intent in reply.route.alternatives if intent != "invalid"), None)
        if self._session.workspace is None:  # every other route needs one
            parts.append(button("Open a repository…", lambda: self._session.command.emit("open"), "quiet"))
        elif other and not reply.route.problem and (reply.route.confidence < THRESHOLD or reply.kind == "refusal"):
            parts.append(button(f"Redo as {label_of(other).lower()}", partial(self.rerouted.emit, other), "quiet"))
        self._ending.addLayout(row(*parts, spacing=2))


def _plain(html: str) -> str:
    return QTextDocumentFragment.fromHtml(html).toPlainText().strip()
