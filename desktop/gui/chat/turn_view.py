"""One turn: the user's message, its route, and the reply as it grows."""

import re
from functools import partial
from html import escape
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from repotell.desktop.gui.agent.approval import ApprovalCard
from repotell.desktop.gui.chat.rich_text import RichText
from repotell.desktop.gui.common.remedies import remedy_notice
from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.threads import Answer
from repotell.desktop.gui.common.widgets import (
    Busy,
    Line,
    button,
    clear,
    column,
    label,
    menu_item,
    row,
    shortened,
)
from repotell.desktop.gui.document.exporting import copy_markdown, export_markdown
from repotell.engine.routing.route import DESTINATIONS, Route, label_of
from repotell.engine.text import markdown
from repotell.engine.text.templates import counted
from repotell.errors import Action, RepotellError
from repotell.job import Approval, Step

if TYPE_CHECKING:
    from repotell.engine.chat.reply import Reply

_LONGEST_PROMPT, _LONGEST_BODY, _LONGEST_LEAD = 1500, 24_000, 900
_LIVE_STEPS = 6
_ROW_CHARACTERS = 46


def reply_html(text: str) -> str:
    """For a worker."""
    from repotell.desktop.gui.document.rendering import render

    if len(text) > _LONGEST_BODY:
        text = text[:_LONGEST_BODY].rpartition("\n")[0] + "\n\n*It goes on. Copy it to have all of it.*"
    return render(text, diagrams=False).html


def shown_part(reply: "Reply") -> str:
    """A document or a run has a pane of its own, so the chat shows only how it opens."""
    if reply.kind in ("document", "run") or (reply.kind == "stopped" and reply.route.writes_document):
        blocks = reply.markdown[:4000].split("\n\n")
        prose = [block for block in blocks[:4] if not re.match(r"[#|>]|```|\*\*\d", block)][:2]
        return "\n\n".join(block for block in prose if len(block) < _LONGEST_LEAD)
    if action := reply.error_action:
        return reply.markdown.strip().removesuffix(markdown.text(action.command))
    return markdown.code_block(reply.markdown) if reply.is_plain else reply.markdown


class TurnView(QWidget):
    rerouted = Signal(str)
    retried = Signal()
    suggested = Signal(str)

    def __init__(self, session: Session, prompt: str, attached: list[str]) -> None:
        super().__init__()
        self._session = session
        self.reply: Reply | None = None
        self.turn_id: int | None = None
        self._steps: list[Step] = []
        self._all_steps = False
        self.body, self.steps, self.busy = RichText(session, "Reply"), RichText(session, "Steps"), Busy()
        self._route, self._notes, self._ending = column(spacing=3), column(), column()
        text = prompt if len(prompt) <= _LONGEST_PROMPT else f"{prompt[:_LONGEST_PROMPT]}…"
        text += "".join(f"\n+ {name}" for name in attached)
        bubble = label(text, "bubble", wrap=True)
        bubble.setMaximumWidth(max(map(bubble.fontMetrics().horizontalAdvance, text.split("\n"))) + 32)
        asked = row(None, bubble)
        asked.setContentsMargins(40, 0, 0, 4)
        asked.setStretch(1, 1000)
        self.setLayout(
            column(asked, self._route, self.steps, self.body, self._notes, self.busy, self._ending, spacing=8)
        )

    def show_route(self, route: Route) -> None:
        clear(self._route)
        sureness = "" if route.decided_by == "user" else f" · {route.confidence:.0%}"
        chip = button(f"{route.label}{sureness}", look="route")
        chip.setToolTip("Do this message another way")
        chip.setMenu(menu := QMenu(chip))
        for kind in DESTINATIONS:
            if kind != "invalid":
                menu_item(menu, label_of(kind), partial(self.rerouted.emit, kind))
        found = " · ".join(f"{name} {value}" for name, value in route.details if name != "problem")
        self._route.addLayout(row(chip, Line(found, "muted"), spacing=8))
        if route.rationale:
            self._route.addWidget(label(route.rationale, "small", wrap=True))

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

    def warn(self, message: str, action: Action | None, look: str = "caution") -> None:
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

    def finish(self, turn_id: int | None, reply: "Reply | None", html: str) -> None:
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
            self.show_route(reply.route)
        self._steps = self._steps or [Step(title) for title in reply.steps]
        self._show_steps([])
        if reply.kind == "failure" or reply.error_action:
            self.warn(_plain(html), reply.error_action, "error" if reply.kind == "failure" else "caution")
            html = ""
        self.body.show_html(html)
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
        elif other and not reply.route.problem:
            parts.append(button(f"Redo as {label_of(other).lower()}", partial(self.rerouted.emit, other), "quiet"))
        self._ending.addLayout(row(*parts, spacing=2))


def _plain(html: str) -> str:
    return QTextDocumentFragment.fromHtml(html).toPlainText().strip()
