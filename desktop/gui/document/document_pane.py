"""A document beside the chat: read it, edit it, go back to a version, write it again and export it."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QComboBox, QMenu, QPlainTextEdit, QSplitter, QStackedWidget, QWidget

from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.theme import code_font
from repotell.desktop.gui.common.widgets import Busy, button, choice_buttons, column, frame, label, row
from repotell.desktop.gui.document.document_actions import DocumentActions
from repotell.desktop.gui.document.entries_pane import EntriesPane
from repotell.desktop.gui.document.finder import Finder
from repotell.desktop.gui.document.markdown_view import MarkdownView
from repotell.desktop.gui.document.open_document import OpenDocument

if TYPE_CHECKING:
    from repotell.desktop.gui.document.rendering import Page

_SIDE_BY_SIDE = 820


class DocumentPane(QWidget):
    titled = Signal(str)
    missing = Signal()
    """The document could not be read."""

    def __init__(self, session: Session, title: str) -> None:
        super().__init__()
        self._session = session
        self.document: OpenDocument | None = None
        self.title, self._draft = title, ""
        self.view, self.editor = MarkdownView(session.tasks, session.theme), QPlainTextEdit(tabChangesFocus=True)
        self.entries = EntriesPane(session)
        self.busy, self.problem = Busy(), label(look="bad", wrap=True)
        self.finder = Finder(lambda: self.view if self.editor.isHidden() else self.editor)
        self.commands = DocumentActions(self, session)
        self.editor.setFont(code_font())
        self.editor.setAccessibleName("Markdown editor")
        self.editor.document().setDocumentMargin(14)
        self._split, self._stack = QSplitter(childrenCollapsible=False, handleWidth=1), QStackedWidget()
        self._split.addWidget(self.editor)
        self._split.addWidget(self.view)
        self._stack.addWidget(self._split)
        self._stack.addWidget(self.entries)
        for strip in (self.busy, self.problem):
            strip.setContentsMargins(14, 6, 14, 6)
            strip.hide()
        self.setLayout(column(self._bar(), self.finder, self.busy, self.problem, self._stack, spacing=0))
        self._preview = QTimer(self, singleShot=True, interval=250)
        self._preview.timeout.connect(lambda: self.view.show_markdown(self.markdown))
        self.editor.textChanged.connect(self._typed)
        self.editor.verticalScrollBar().valueChanged.connect(self._follow_editor)
        self.view.followed.connect(session.link_followed)
        self.view.highlighted.connect(lambda url: session.link_hovered.emit(url.toString()))
        session.stored_changed.connect(self._reload)
        self.view.shown.connect(self._show_outline)
        self._set_mode("Read")
        self._show_state()

    def _bar(self) -> QWidget:
        self.modes = choice_buttons(self, ("Read", "Edit", "Entries"), self._set_mode)
        self.outline = QComboBox(placeholderText="Outline", maxVisibleItems=20, minimumContentsLength=6)
        self.outline.setProperty("look", "flat")
        self.outline.setAccessibleName("Outline")
        self.outline.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.outline.view().setMinimumWidth(320)
        self.outline.activated.connect(self._jump)
        self._state = label(look="muted")
        self._versions = button("Earlier versions", self.commands.show_versions, "glyph", "history")
        self._again = button("Regenerate", self.commands.regenerate, "glyph", "again")
        more = button("More ways to export and copy", look="glyph", glyph="down")
        more.setMenu(menu := QMenu(self))
        menu.aboutToShow.connect(lambda: self.commands.fill_menu(menu))
        copy = button("Copy as Markdown", self.commands.copy, "glyph", "copy")
        export = button("Export", self.commands.export, "primary")
        export.setToolTip("Export as Markdown")
        parts = *self.modes.values(), self.outline, None, self._state, self._versions, self._again, copy, export, more
        return frame(row(*parts, margins=(10, 6), spacing=3), "bar")

    @property
    def markdown(self) -> str:
        return self.document.text if self.document and self.document.saved else self._draft

    @property
    def selection(self) -> str:
        shown = self.view if self.editor.isHidden() else self.editor
        return shown.textCursor().selection().toPlainText()

    def show_draft(self, markdown: str) -> None:
        self._draft = markdown
        self.view.show_markdown(markdown)

    def attach(self, document: OpenDocument) -> None:
        self.document = document
        document.changed.connect(self._stored)
        document.change()

    def _reload(self) -> None:
        if self.document:
            self.document.change()

    def _stored(self) -> None:
        if self.document is None:
            return
        if self.document.saved:
            self.title = self.document.saved.title
        elif self.document.error:
            self.missing.emit()
        if not self.editor.isHidden():
            self._load_editor()
        if self._stack.currentWidget() is self.entries:
            self.entries.show_document(self.document)
        self.view.show_markdown(self.markdown)
        self._show_state()

    def _show_state(self) -> None:
        document = self.document
        saved, error = (document.saved, document.error) if document else (None, None)
        self.modes["Edit"].setEnabled(saved is not None)
        self.modes["Entries"].setVisible(bool(saved and saved.extra))
        self._versions.setEnabled(saved is not None)
        self._again.setEnabled(bool(saved and saved.route))
        if document is None:
            self._state.setText("Draft")
        elif document.unsaved:
            self._state.setText("Unsaved")
        else:
            self._state.setText("Saved" if saved and saved.edited else "")
        self.problem.setText(
            f"{error} Your text is still here: export it to be safe." if error and saved else str(error or "")
        )
        self.problem.setVisible(error is not None)
        self.titled.emit(self.title)

    def _set_mode(self, mode: str) -> None:
        self.modes[mode].setChecked(True)
        self._stack.setCurrentWidget(self.entries if mode == "Entries" else self._split)
        self.editor.setVisible(mode == "Edit")
        if mode == "Edit":
            self._load_editor(fresh=True)
            self._split.setSizes([1000, 1000])
            self.editor.setFocus()
        elif mode == "Entries" and self.document:
            self.entries.show_document(self.document)

    def _load_editor(self, *, fresh: bool = False) -> None:
        if self._edited_text() != self.markdown:
            position, scrolled = self.editor.textCursor().position(), self.editor.verticalScrollBar().value()
            self.editor.blockSignals(True)
            self.editor.setPlainText(self.markdown)
            self.editor.blockSignals(False)
            if not fresh:
                cursor = self.editor.textCursor()
                cursor.setPosition(min(position, self.editor.document().characterCount() - 1))
                self.editor.setTextCursor(cursor)
                self.editor.verticalScrollBar().setValue(scrolled)

    def _edited_text(self) -> str:
        """`toPlainText` would turn each no-break space into a plain one."""
        return self.editor.document().toRawText().replace("\u2029", "\n").replace("\u2028", "\n")

    def _typed(self) -> None:
        if self.document:
            self.document.edit(self._edited_text())
            self._state.setText("Saving…")
            self._preview.start()

    def _follow_editor(self, value: int) -> None:
        bar = self.view.verticalScrollBar()
        if not self.editor.isHidden():
            bar.setValue(value * bar.maximum() // max(1, self.editor.verticalScrollBar().maximum()))

    def _show_outline(self, page: "Page") -> None:
        self._headings = [heading for heading in page.headings if heading.level <= 3]
        self.outline.clear()
        self.outline.addItems(["    " * max(0, heading.level - 2) + heading.title for heading in self._headings])
        self.outline.setEnabled(bool(self._headings))

    def _jump(self, index: int) -> None:
        if self._stack.currentWidget() is self.entries:
            self._set_mode("Read")
        self.view.scrollToAnchor(self._headings[index].anchor)
        self.outline.setCurrentIndex(-1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        wide = self.width() >= _SIDE_BY_SIDE
        self._split.setOrientation(Qt.Orientation.Horizontal if wide else Qt.Orientation.Vertical)
