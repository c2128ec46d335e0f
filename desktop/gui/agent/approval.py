"""A question from the engine, with what it concerns shown word for word."""

from PySide6.QtWidgets import QFrame, QPlainTextEdit

from repotell.desktop.gui.common.theme import code_font
from repotell.desktop.gui.common.threads import Answer
from repotell.desktop.gui.common.widgets import button, column, label, row
from repotell.job import Approval


def visible(text: str) -> str:
    """Characters that could hide or reorder part of a command are spelled out."""
    return "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text.replace("\r\n", "\n"))


class ApprovalCard(QFrame):
    """It takes no focus, so that typing cannot answer it."""

    def __init__(self, approval: Approval, answer: Answer) -> None:
        super().__init__()
        self._answer = answer
        self.setProperty("look", "caution")
        self.detail = QPlainTextEdit(visible(approval.detail), readOnly=True, tabChangesFocus=True)
        self.detail.setFont(code_font())
        self.detail.setAccessibleName("What is asked for")
        lines = sum(1 + len(line) // 40 for line in approval.detail.split("\n"))
        self.detail.setFixedHeight(min(12, lines) * self.detail.fontMetrics().lineSpacing() + 14)
        refuse, allow = button("Refuse", lambda: self._end(False)), button("Allow", lambda: self._end(True), "primary")
        question = label(approval.question, "strong", wrap=True)
        self.setLayout(column(question, self.detail, row(None, refuse, allow), margins=(12, 10), spacing=8))
        if not approval.detail:
            self.detail.hide()

    def _end(self, agreed: bool) -> None:
        self._answer(agreed)
        self.hide()
        self.deleteLater()
