"""The tabs beside the chat. Each pane is built when it is first wanted, and kept when its tab is closed."""

from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QTabWidget, QWidget

from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.widgets import literal, shortened
from repotell.desktop.gui.setup.indexing import Indexer

if TYPE_CHECKING:
    from repotell.desktop.gui.agent.review_pane import ReviewPane
    from repotell.desktop.gui.agent.tools_pane import ToolsPane
    from repotell.desktop.gui.code.source_pane import SourcePane
    from repotell.desktop.gui.document.document_pane import DocumentPane
    from repotell.desktop.gui.pictures.pictures_pane import PicturesPane
    from repotell.desktop.gui.setup.index_pane import IndexPane
    from repotell.desktop.gui.setup.setup_pane import SetupPane

Pane = TypeVar("Pane", bound=QWidget)


class SidePane(QTabWidget):
    appearing = Signal()
    tabs_changed = Signal()
    notes_wanted = Signal(str)

    def __init__(self, session: Session, indexer: Indexer) -> None:
        super().__init__(tabsClosable=True, elideMode=Qt.TextElideMode.ElideRight)
        self._session, self._indexer = session, indexer
        self._drafting: object = None
        self._drafted: set[object] = set()
        self.tabBar().setAccessibleName("Side panes")
        self.tabBar().setSelectionBehaviorOnRemove(self.tabBar().SelectionBehavior.SelectPreviousTab)
        self.setMinimumWidth(440)
        self.tabCloseRequested.connect(lambda index: self.dismiss(self.widget(index)))
        session.document_wanted.connect(self.open_document)
        session.drafted.connect(self._show_draft)
        session.draft_ended.connect(self._end_draft)
        session.run_wanted.connect(lambda run: self.present(self.review, "Review").open(run))
        session.link_followed.connect(self._follow)
        session.repository_changed.connect(self._repository_changed)
        self.hide()

    def built(self, name: str) -> bool:
        return name in vars(self)

    @property
    def shown_document(self) -> "DocumentPane | None":
        return self.documents if self.built("documents") and self.indexOf(self.documents) >= 0 else None

    @property
    def shown_document_id(self) -> int | None:
        pane = self.shown_document
        return pane.document.id if pane and pane.document else None

    def present(self, pane: Pane, title: str) -> Pane:
        if self.indexOf(pane) < 0:
            self.addTab(pane, title)
        self.setCurrentWidget(pane)
        if self.isHidden():
            self.show()
            self.appearing.emit()
        self.tabs_changed.emit()
        return pane

    def dismiss(self, pane: QWidget | None) -> None:
        if pane is not None and (index := self.indexOf(pane)) >= 0:
            self.removeTab(index)
            self.setVisible(self.count() > 0)
            self.tabs_changed.emit()

    def _retitle(self, pane: QWidget, title: str) -> None:
        self.setTabText(self.indexOf(pane), literal(shortened(title, 32)))

    def _repository_changed(self) -> None:
        self._drafting = None
        for index in reversed(range(self.count())):
            if not (self.built("setup") and self.widget(index) is self.setup):
                self.dismiss(self.widget(index))
        if self.built("pictures"):
            self.pictures.forget()

    def open_document(self, key: int, *, from_top: bool = True) -> None:
        self._drafting = None
        self.present(self.documents, "Document").open(key, from_top=from_top)

    def _show_draft(self, task: object, title: str, markdown: str) -> None:
        """Only its first draft takes the pane; if the user then opens something else, that stays."""
        if first := task not in self._drafted:
            self._drafted.add(task)
            self._drafting = task
            self.present(self.documents, title)
        if task is self._drafting:
            self.documents.show_draft(title, markdown, first=first)

    def _end_draft(self, task: object, key: int | None, watched: bool) -> None:
        if key is not None and task is self._drafting:
            self.documents.open(key, from_top=False)
        elif key is not None and watched and task not in self._drafted:
            self.open_document(key)
        self._drafted.discard(task)

    def _follow(self, target: str) -> None:
        from repotell.desktop.gui.code.source_pane import citation

        if source := citation(target):
            self.present(self.source, "Source").open(source, target)
        else:
            self._session.open_on_web(target)

    @cached_property
    def documents(self) -> "DocumentPane":
        from repotell.desktop.gui.document.document_pane import DocumentPane

        pane = DocumentPane(self._session)
        pane.titled.connect(self.tabs_changed)
        pane.titled.connect(lambda title: self._retitle(pane, title))
        return pane

    @cached_property
    def source(self) -> "SourcePane":
        from repotell.desktop.gui.code.source_pane import SourcePane

        pane = SourcePane(self._session)
        pane.titled.connect(lambda title: self._retitle(pane, title))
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
