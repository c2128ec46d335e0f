"""The one place in the chat that says that the model is not ready. It goes when that is mended, or dismissed."""

from PySide6.QtWidgets import QWidget

from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.widgets import button, clear, column, notice


class ModelNotice(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._problem = self._dismissed = ""
        self._wanted = False
        self._layout = column()
        self.setLayout(self._layout)
        session.readiness_changed.connect(self._show)
        self.hide()

    def want(self, wanted: bool) -> None:
        self._wanted = wanted
        self.setVisible(wanted and self._problem not in ("", self._dismissed))

    def _show(self) -> None:
        ready = self._session.readiness
        if ready and ready.problem != self._problem:
            self._problem, self._dismissed = ready.problem, ""
            clear(self._layout)
            text, command = ready.mended_by
            mend = button(text, lambda: self._session.command.emit(command))
            dismiss = button("Dismiss", self._dismiss, "glyph", "close")
            self._layout.addWidget(notice(f"{ready.problem} Replies have facts only.", "caution", mend, dismiss))
        self.want(self._wanted)

    def _dismiss(self) -> None:
        self._dismissed = self._problem
        self.hide()
