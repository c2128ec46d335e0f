"""The main window: sidebar, chat and side pane, joined up."""

from collections.abc import Mapping
from pathlib import Path
from types import EllipsisType
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QEvent, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QPlainTextEdit, QSplitter, QWidget

from repotell.desktop.gui.chat.chat_pane import ChatPane
from repotell.desktop.gui.chat.prompt_edit import local_paths
from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.theme import code_font, icon
from repotell.desktop.gui.common.widgets import button, clear, column, shortened
from repotell.desktop.gui.setup.indexing import Indexer
from repotell.desktop.gui.shell.commands import Commands
from repotell.desktop.gui.shell.desks import Desks
from repotell.desktop.gui.shell.shelf import Row
from repotell.desktop.gui.shell.side_pane import SidePane
from repotell.desktop.gui.shell.sidebar import Sidebar
from repotell.desktop.gui.shell.status_bar import StatusBar
from repotell.desktop.gui.shell.whereabouts import Whereabouts
from repotell.errors import Cancelled, RepotellError

if TYPE_CHECKING:
    from repotell.desktop.gui.shell.branch_bar import BranchBar
    from repotell.engine.documents.offers import Offer

_SIDEBAR_WIDTH, _CHAT_SHARE, _HANDLES = 232, 0.4, 2
_FIRST_FRAME_MILLISECONDS = 500
_TITLE_LENGTH = 60


def _memory(window: QWidget) -> QSettings:
    """Geometry and such. Losing it costs nothing, so a data folder that cannot be written is reported elsewhere."""
    from repotell.engine.home.storage import data_folder

    try:
        file = str(data_folder() / "window.ini")
    except RepotellError:
        file = ""
    return QSettings(file, QSettings.Format.IniFormat, window)  # with no parent, a worker's collector could delete it


class Window(QMainWindow):
    def __init__(self, model: str | EllipsisType | None = ...) -> None:
        super().__init__()
        self.session = session = Session(self, model, _memory(self))
        self.indexer = Indexer(session)
        self.sidebar, self.chat = Sidebar(session, self.indexer), ChatPane(session)
        self.side = SidePane(session, self.indexer)
        self.whereabouts, self._desks = Whereabouts(session), Desks(session, self.chat, self.side)
        self.bar: BranchBar | None = None
        self._splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        for pane, stretch in ((self.sidebar, 0), (self.chat, 2), (self.side, 3)):
            self._splitter.addWidget(pane)
            self._splitter.setStretchFactor(self._splitter.count() - 1, stretch)
        self._top, self.errors, middle = column(), column(), QWidget()
        middle.setLayout(layout := column(self._top, self.errors, self._splitter, spacing=0))
        layout.setStretch(2, 1)
        self._warned_of_loss = self._is_crowded = self._sidebar_gave_way = False
        self._least_widths = [pane.minimumWidth() for pane in (self.sidebar, self.chat, self.side)]
        self._beginning = QTimer(self, singleShot=True)
        self.setCentralWidget(middle)
        self.setStatusBar(StatusBar(session, self.indexer))
        self.commands = Commands(self)
        self.setWindowTitle("repotell")
        self.setAcceptDrops(True)
        self._restore_geometry()
        self._connect()
        session.theme.apply()  # last, since styled widgets are styled again each time that they change parent

    def _restore_geometry(self) -> None:
        stored = self.session.memory.value("geometry")
        if not (isinstance(stored, QByteArray) and self.restoreGeometry(stored)):
            self.resize(self.screen().availableSize().boundedTo(QSize(1360, 860)))
        self._splitter.setSizes([self.session.remembered("sidebar", _SIDEBAR_WIDTH), self.width() - _SIDEBAR_WIDTH, 0])

    def _connect(self) -> None:
        self.session.asked.connect(self._ask)
        session, sidebar, chat = self.session, self.sidebar, self.chat
        session.tasks.failed.connect(self.show_error)
        session.repository_changed.connect(self._repository_changed)
        session.theme.changed.connect(self._resize_code)
        session.theme.changed.connect(self._fit_panes)
        self.side.tabs_changed.connect(self._fit_panes)
        self.side.tabs_changed.connect(lambda: sidebar.documents.select(self.side.shown_document_id))
        self.indexer.refreshed.connect(chat.composer.reload)
        self.whereabouts.offers_changed.connect(lambda: chat.welcome.offers.show_offers(self.whereabouts.offers))
        chat.welcome.offers.taken.connect(self.take)
        chat.welcome.offers.seen.connect(self.whereabouts.mark_seen)
        self.side.appearing.connect(self._make_room)
        self._splitter.splitterMoved.connect(self._remember_sizes)
        chat.changed.connect(lambda: self.indexer.give_way(chat.busy))
        chat.changed.connect(self._show_conversations)
        sidebar.reloaded.connect(self._show_conversations)
        sidebar.conversations.stopped.connect(chat.stop_one)
        sidebar.conversations.chosen.connect(chat.resume)
        sidebar.conversation_deleted.connect(lambda key: chat.drop(conversation=key))
        sidebar.document_deleted.connect(self.side.document_tabs.forget)
        sidebar.forgetting.connect(self._forget)
        sidebar.reloaded.connect(self._repositories_known)

    def show_then_begin(self, folder: str | None) -> None:
        """Workers would hold up the first frame, so they start after it, or after a while if none is painted."""
        self._beginning.timeout.connect(lambda: self.begin(folder))
        self._beginning.start(_FIRST_FRAME_MILLISECONDS)
        self.show()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._beginning.isActive():
            self._beginning.start(1)

    def begin(self, folder: str | None) -> None:
        """Everything slow starts here, once the window is on screen."""
        session = self.session
        self.setWindowIcon(icon("repotell"))
        self.commands.fill_menus()
        session.boot()
        if last := folder or str(session.memory.value("repository", "")):
            session.open(last, quietly=not folder)
        self.sidebar.reload()
        self.chat.composer.reload()
        self.chat.read_last_messages()
        self._desks.begin()
        self.chat.composer.setFocus()

    def show_error(self, error: RepotellError) -> None:
        from repotell.desktop.gui.common.remedies import remedy_notice

        if isinstance(error, Cancelled):
            return
        self.dismiss_error()
        self.errors.setContentsMargins(8, 8, 8, 8)
        dismiss = button("Dismiss", self.dismiss_error, "glyph", "close")
        self.errors.addWidget(remedy_notice(self.session, str(error), error.action, "error", dismiss))

    def dismiss_error(self) -> None:
        clear(self.errors)
        self.errors.setContentsMargins(0, 0, 0, 0)

    def _repository_changed(self) -> None:
        workspace = self.session.workspace
        self.setWindowTitle(f"{workspace.repository.name} – repotell" if workspace else "repotell")
        if self.bar is None:
            from repotell.desktop.gui.shell.branch_bar import BranchBar

            self._top.addWidget(bar := BranchBar(self.session, self.whereabouts, self.take))
            self.bar = bar
        self.bar.setVisible(workspace is not None)

    def take(self, offer: "Offer") -> None:
        from repotell.engine.documents.offers import NEWS

        self._ask(offer.title, offer.kind, offer.parameters)
        if offer.kind == NEWS:
            self.whereabouts.mark_seen()

    def _ask(self, message: str, kind: str, parameters: Mapping[str, object]) -> None:
        from repotell.engine.routing.route import Route

        if self.chat.busy:
            self.chat.new()
        self.chat.send(message, Route(kind=kind).filled(parameters))

    def _show_conversations(self) -> None:
        working, current = self.chat.working, self.chat.current
        rows = [Row(each.id or each, shortened(each.prompts[0], _TITLE_LENGTH), working=True) for each in working]
        self.sidebar.show_working(rows)
        self.sidebar.conversations.select(current.id or current if current else None)

    def _repositories_known(self) -> None:
        self.chat.welcome.show_recent(self.sidebar.known)
        self.chat.composer.attachments.repositories = self.sidebar.known

    def _resize_code(self) -> None:
        """A widget that was given a font of its own does not follow the application's."""
        font = code_font()
        for editor in self.findChildren(QPlainTextEdit):
            if editor.font().family() == font.family():
                editor.setFont(font)
                editor.setTabStopDistance(4 * editor.fontMetrics().horizontalAdvance(" "))

    def _fit_panes(self) -> None:
        """Larger text needs wider panes. If all three no longer fit, the sidebar gives way until they do."""
        sidebar, chat, side = self._least_widths
        scale = max(1, min(self.session.theme.zoom / 100, (self.width() - _HANDLES) / (chat + side)))
        is_crowded = (
            scale > 1 and not self.side.isHidden() and sum(self._least_widths) * scale + _HANDLES > self.width()
        )
        if is_crowded != self._is_crowded:
            was_shown = not self.sidebar.isHidden()
            if is_crowded or self._sidebar_gave_way:
                self.sidebar.setHidden(is_crowded)
            self._is_crowded, self._sidebar_gave_way = is_crowded, is_crowded and was_shown
        for pane, width in ((self.sidebar, sidebar), (self.chat, chat), (self.side, side)):
            pane.setMinimumWidth(int(width * scale))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_panes()

    def _make_room(self) -> None:
        self._fit_panes()
        sidebar = self._splitter.sizes()[0]
        room = self._splitter.width() - sidebar
        chat = min(self.session.remembered("chat", int(room * _CHAT_SHARE)), room - self.side.minimumWidth())
        self._splitter.setSizes([sidebar, chat, room - chat])

    def _remember_sizes(self) -> None:
        sidebar, chat, side = self._splitter.sizes()
        for name, size in (("sidebar", sidebar), ("chat", side and chat)):
            if size:
                self.session.memory.setValue(name, size)

    def _forget(self, root: Path) -> None:
        session = self.session
        if watched := self.indexer.watched.get(root):
            self.chat.drop(workspace=watched.workspace)
        if root == session.root:
            session.switch_to(None)
        ending = self.indexer.drop(watched) if watched else []

        def forget(_: object) -> None:
            for task in ending:
                task.ended.wait()
            session.app.forget(root)

        session.start(self, forget, lambda _: self.sidebar.reload())

    def changeEvent(self, event: QEvent) -> None:
        ready = self.session.readiness if event.type() == QEvent.Type.ActivationChange else None
        if ready and self.isActiveWindow():  # the user may have been in another window, or in a terminal
            self.session.stored_changed.emit()
            self.session.check_readiness()
            self.whereabouts.look()
        if ready:
            self.whereabouts.is_watched = self.isActiveWindow()
        super().changeEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls():
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        if paths := local_paths(event.mimeData()):
            self.chat.composer.attach(paths)
        elif urls := event.mimeData().urls():
            self.commands.clone(urls[0].toString())

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.side.document_tabs.save_all() and not self._warned_of_loss:
            self._warned_of_loss = True
            self.show_error(
                RepotellError("Your edits could not be saved.", "Export the document, or close again to lose them.")
            )
            event.ignore()
            return
        self._desks.save()
        self.session.memory.setValue("geometry", self.saveGeometry())
        self.session.memory.sync()
        self.hide()
        self.session.close()
