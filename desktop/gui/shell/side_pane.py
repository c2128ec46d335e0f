"""The tabs beside the chat. Each document has its own; any other pane is built when first wanted, and then kept."""

from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.widgets import literal, shortened, tip
from repotell.desktop.gui.document.document_tabs import DocumentTabs
from repotell.desktop.gui.setup.indexing import Indexer
from repotell.desktop.gui.shell.tab_overflow import TabOverflow

if TYPE_CHECKING:
    from repotell.desktop.gui.agent.review_pane import ReviewPane
    from repotell.desktop.gui.agent.tools_pane import ToolsPane
    from repotell.desktop.gui.code.source_pane import SourcePane
    from repotell.desktop.gui.document.document_pane import DocumentPane
    from repotell.desktop.gui.pictures.pictures_pane import PicturesPane
    from repotell.desktop.gui.setup.index_pane import IndexPane
    from repotell.desktop.gui.setup.setup_pane import SetupPane
    from repotell.engine.chat.in_view import InView

Pane = TypeVar("Pane", bound=QWidget)
_PLAIN_TABS = ("pictures", "tools", "index", "setup")


class SidePane(QTabWidget):
    appearing = Signal()
    tabs_changed = Signal()
    notes_wanted = Signal(str)

    def __init__(self, session: Session, indexer: Indexer) -> None:
        super().__init__(tabsClosable=True, elideMode=Qt.TextElideMode.ElideNone, usesScrollButtons=True)
        self._session, self._indexer = session, indexer
        self._target = self._run = ""
        self.document_tabs = DocumentTabs(self, session)
        self.tabBar().setAccessibleName("Side panes")
        self.tabBar().setSelectionBehaviorOnRemove(self.tabBar().SelectionBehavior.SelectPreviousTab)
        self.setMinimumWidth(440)
        self._overflow = TabOverflow(self)
        self.tabs_changed.connect(self._overflow.fit)
        session.theme.changed.connect(self._overflow.fit)
        self.tabCloseRequested.connect(lambda index: self.dismiss(self.widget(index)))
        self.currentChanged.connect(self.tabs_changed)
        session.in_view = self.in_view
        session.run_wanted.connect(self._review)
        session.link_followed.connect(self._follow)
        session.repository_changed.connect(self._repository_changed)
        self.hide()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._overflow.fit()

    def built(self, name: str) -> bool:
        return name in vars(self)

    @property
    def shown_document(self) -> "DocumentPane | None":
        """The document in front, or else the one that was there last."""
        return next(reversed(self.document_tabs.panes), None)

    @property
    def documents(self) -> "DocumentPane":
        """For commands that are enabled only while a document is shown."""
        return self.document_tabs.panes[-1]

    @property
    def shown_document_id(self) -> int | None:
        pane = self.shown_document
        return pane.document.id if pane and pane.document else None

    def in_view(self) -> "InView":
        from repotell.engine.chat.in_view import InView

        pane, has_source = self.shown_document, self._has_tab("source")
        return InView(
            document=self.shown_document_id,
            selection=pane.selection if pane else "",
            source=self.source.selected() if has_source else None,
            source_in_front=has_source and (pane is None or self.currentWidget() is self.source),
        )

    def _has_tab(self, name: str) -> bool:
        return self.built(name) and self.indexOf(getattr(self, name)) >= 0

    def open_tabs(self) -> list[dict[str, str | bool]]:
        """In their order, as values that JSON holds. A document that is still being written is not among them."""
        subjects = {"source": self._target, "review": self._run, **dict.fromkeys(_PLAIN_TABS, "")}
        tabs: list[tuple[QWidget, str, str]] = [
            (getattr(self, name), name, subject) for name, subject in subjects.items() if self._has_tab(name)
        ]
        tabs += [(pane, "document", str(pane.document.id)) for pane in self.document_tabs.panes if pane.document]
        return [
            {"pane": name, "subject": subject, "front": pane is self.currentWidget()}
            for pane, name, subject in sorted(tabs, key=lambda tab: self.indexOf(tab[0]))
        ]

    def restore_tabs(self, values: object) -> None:
        """Takes what `open_tabs` gave for the open repository. Anything else is passed over."""
        front = None
        for tab in values if isinstance(values, list) else ():
            if isinstance(tab, dict):
                self._restore(str(tab.get("pane")), str(tab.get("subject")))
                front = self.currentWidget() if tab.get("front") else front
        if front:
            self.setCurrentWidget(front)

    def _restore(self, name: str, subject: str) -> None:
        match name:
            case "document" if subject.isdecimal():
                self.document_tabs.reopen(int(subject))
            case "source":
                self._show_source(subject)
            case "review":
                self._review(subject)
            case "pictures":
                self.present(self.pictures, "Pictures").choose()
            case "tools":
                self.present(self.tools, "Project tools").refresh()
            case "index":
                self.present(self.index, "Index")
            case "setup":
                self.present(self.setup, "Models")

    def present(self, pane: Pane, title: str) -> Pane:
        if self.indexOf(pane) < 0:
            self.addTab(pane, literal(title))
        self.setCurrentWidget(pane)
        if self.isHidden():
            self.show()
            self.appearing.emit()
        self.tabs_changed.emit()
        return pane

    def dismiss(self, pane: QWidget | None) -> None:
        if pane is not None and (index := self.indexOf(pane)) >= 0:
            for document in [each for each in self.document_tabs.panes if each is pane]:
                self.document_tabs.closed(document)
            self._overflow.show_all()  # any of them may take its place
            self.removeTab(index)
            self.setVisible(self.count() > 0)
            self.tabs_changed.emit()

    def retitle(self, pane: QWidget, title: str) -> None:
        self.setTabText(self.indexOf(pane), literal(shortened(title, 32)))
        self.setTabToolTip(self.indexOf(pane), tip(title))
        self.tabs_changed.emit()

    def _repository_changed(self) -> None:
        for index in reversed(range(self.count())):
            if not (self.built("setup") and self.widget(index) is self.setup):
                self.dismiss(self.widget(index))
        if self.built("pictures"):
            self.pictures.forget()

    def _review(self, run: str) -> None:
        self._run = run
        self.present(self.review, "Review").open(run)

    def _follow(self, target: str) -> None:
        if not self._show_source(target):
            self._session.open_on_web(target)

    def _show_source(self, target: str) -> bool:
        from repotell.desktop.gui.code.reading import citation

        if source := citation(target):
            self._target = target
            pane = self.shown_document
            saved = pane.document.saved if pane and pane.document else None
            review = saved if saved and saved.kind == "review" else None
            self.present(self.source, "Source").open(source, target, review)
        return source is not None

    @cached_property
    def source(self) -> "SourcePane":
        from repotell.desktop.gui.code.source_pane import SourcePane

        pane = SourcePane(self._session)
        pane.titled.connect(lambda title: self.retitle(pane, title))
        return pane

    @cached_property
    def review(self) -> "ReviewPane":
        from repotell.desktop.gui.agent.review_pane import ReviewPane

        pane = ReviewPane(self._session)
        pane.discarded.connect(lambda: self.dismiss(pane))
        return pane

    @cached_property
    def pictures(self) -> "PicturesPane":
        from repotell.desktop.gui.pictures.pictures_pane import PicturesPane

        pane = PicturesPane(self._session)
        pane.notes_wanted.connect(self.notes_wanted)
        self._indexer.refreshed.connect(pane.forget)
        return pane

    @cached_property
    def setup(self) -> "SetupPane":
        from repotell.desktop.gui.setup.setup_pane import SetupPane

        return SetupPane(self._session)

    @cached_property
    def index(self) -> "IndexPane":
        from repotell.desktop.gui.setup.index_pane import IndexPane

        return IndexPane(self._session, self._indexer)

    @cached_property
    def tools(self) -> "ToolsPane":
        from repotell.desktop.gui.agent.tools_pane import ToolsPane

        return ToolsPane(self._session)
