"""The top of the window: the branch, how far it is from its base, and what is not committed."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import quote

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QFrame, QMenu

from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.theme import icon
from repotell.desktop.gui.common.widgets import Line, button, label, literal, menu_item, row, shortened, tip
from repotell.desktop.gui.shell.whereabouts import Whereabouts
from repotell.engine.documents.registry import kind_named

if TYPE_CHECKING:
    from repotell.engine.documents.offers import Offer

_LONGEST_BRANCH, _LONGEST_PATH, _MOST_FILES = 36, 70, 20


class BranchBar(QFrame):
    def __init__(self, session: Session, whereabouts: Whereabouts, take: "Callable[[Offer], object]") -> None:
        super().__init__()
        self._session, self._whereabouts, self._take = session, whereabouts, take
        self.branch, self.changes = button("Branch", None, "place", "branch"), button("Changes", None, "place")
        self.distance, self.operation = Line(look="muted"), label(look="bad")
        for opener, fill in ((self.branch, self._list_offers), (self.changes, self._list_files)):
            opener.setMenu(menu := QMenu(opener))
            menu.aboutToShow.connect(partial(fill, menu))
        self.branch.setObjectName("branch")
        palette = button("Command palette", lambda: session.command.emit("palette"), "quiet", "search")
        palette.setText(f" {QKeySequence('Ctrl+K').toString(QKeySequence.SequenceFormat.NativeText)}")
        palette.setToolTip("Find a command, conversation, document or repository")
        self.setObjectName("top")
        self.setLayout(row(self.branch, self.operation, self.distance, self.changes, palette, margins=(6, 3)))
        whereabouts.moved.connect(self._show)
        self._show()

    def _show(self) -> None:
        status = self._whereabouts.status
        self.branch.setText(f" {literal(shortened(status.place, _LONGEST_BRANCH))}" if status else " …")
        self.branch.setToolTip(tip(status.place if status else ""))
        self.distance.setText(status.distance if status else "")
        self.operation.setText(f"A {status.operation} is in progress" if status else "")
        self.operation.setVisible(bool(status and status.operation))
        self.changes.setText(status.changes if status else "")
        self.changes.setVisible(bool(status and self._session.workspace))
        self.changes.setEnabled(bool(status and status.files))

    def _list_offers(self, menu: QMenu) -> None:
        menu.clear()
        for offer in self._whereabouts.offers:
            action = menu_item(menu, literal(f"{offer.title}  ·  {offer.detail}"), partial(self._take, offer))
            action.setIcon(icon(kind_named(offer.kind).icon))
        if menu.isEmpty():
            menu.addAction("Nothing is waiting to be reviewed, read or released").setEnabled(False)

    def _list_files(self, menu: QMenu) -> None:
        menu.clear()
        files = self._whereabouts.status.files if self._whereabouts.status else ()
        for file in files[:_MOST_FILES]:
            path = file.path if len(file.path) <= _LONGEST_PATH else f"…{file.path[-_LONGEST_PATH:]}"
            state = f"{file.state}, staged" if file.staged else file.state
            text = f"{literal(shortened(path, _LONGEST_PATH + 1))}\t{state}"
            action = menu_item(menu, text, partial(self._session.link_followed.emit, quote(file.path)))
            action.setEnabled(file.state != "deleted")
        if len(files) > _MOST_FILES:
            menu.addAction(f"and {len(files) - _MOST_FILES:,} more").setEnabled(False)
