"""A document beside the chat: read it, edit it, go back to a version, write it again and export it."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut, QShowEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QSplitter, QStackedWidget, QWidget

from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.widgets import (
    Busy,
    Line,
    button,
    choice_buttons,
    column,
    frame,
    label,
    literal,
    menu_item,
    row,
    shortened,
    tip,
)
from repotell.desktop.gui.document.document_actions import DocumentActions
from repotell.desktop.gui.document.document_view import DocumentView
from repotell.desktop.gui.document.editor import Editor
from repotell.desktop.gui.document.entries_pane import EntriesPane
from repotell.desktop.gui.document.entry_controls import WordingBox
from repotell.desktop.gui.document.finder import Finder
from repotell.desktop.gui.document.open_document import OpenDocument

if TYPE_CHECKING:
    from repotell.desktop.gui.document.rendering import Heading, Page
    from repotell.engine.saved.revising.edits import Edit

_SIDE_BY_SIDE = 600
_STATE_WIDTH = 30


class DocumentPane(QWidget):
    titled = Signal(str)
    missing = Signal()
    """The document could not be read."""

    def __init__(self, session: Session, title: str) -> None:
        super().__init__()
        self.document: OpenDocument | None = None
        self.title, self._draft, self._mode = title, "", "Read"
        self._headings: list[Heading] = []
        self.view, self.editor, self.entries = DocumentView(session), Editor(session.theme), EntriesPane(session)
        self.busy, self.problem = Busy(), label(look="bad", wrap=True)
        self.finder = Finder(lambda: self.view if self.editor.isHidden() else self.editor)
        self.commands = DocumentActions(self, session)
        self._split, self._stack = QSplitter(childrenCollapsible=False, handleWidth=1), QStackedWidget()
        self._split.addWidget(self.editor)
        self._split.addWidget(self.view)
        self._stack.addWidget(self._split)
        self._stack.addWidget(self.entries)
        for strip in (self.busy, self.problem):
            strip.setContentsMargins(14, 6, 14, 6)
            strip.hide()
        self._bar, self._change_bar = self._make_bar(), self._make_change_bar()
        self.setLayout(
            column(self._bar, self.finder, self.busy, self.problem, self._stack, self._change_bar, spacing=0)
        )
        self._preview = QTimer(self, singleShot=True, interval=250)
        self._following = QTimer(self, singleShot=True, interval=30)
        self._connect(session)
        self._set_mode("Read")
        self._show_state()

    def _make_bar(self) -> QWidget:
        self.modes = choice_buttons(self, ("Read", "Edit", "Entries"), self._set_mode)
        self.outline = button("Outline", look="glyph", glyph="outline")
        self.outline.setMenu(QMenu(self))
        self.outline.menu().aboutToShow.connect(self._fill_outline)
        self._state = Line(look="muted")
        self._state.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._versions = button("Versions", self.commands.show_versions, "glyph", "history")
        self._again = button("Regenerate", self.commands.regenerate, "glyph", "again")
        more = button("More ways to export and copy", look="glyph", glyph="down")
        more.setMenu(menu := QMenu(self))
        menu.aboutToShow.connect(lambda: self.commands.fill_menu(menu))
        self._copy = button("Copy as Markdown", self.commands.copy, "glyph", "copy")
        export = button("Export", self.commands.export, "primary")
        export.setToolTip("Export as Markdown")
        parts = *self.modes.values(), self._state, self.outline, self._versions, self._again, self._copy, export, more
        return frame(row(*parts, margins=(8, 6), spacing=2), "bar")

    def _make_change_bar(self) -> QWidget:
        """Below the text, so that nothing moves under the pointer when it appears."""
        self._change = Line(look="muted")
        self._undo = button("Undo", partial(self._change_document, OpenDocument.undo), "flat")
        self._redo = button("Redo", partial(self._change_document, OpenDocument.redo), "flat")
        within = Qt.ShortcutContext.WidgetWithChildrenShortcut
        for key, step in ((QKeySequence.StandardKey.Undo, self._undo), (QKeySequence.StandardKey.Redo, self._redo)):
            QShortcut(QKeySequence(key), self, step.click, context=within)
        bar = frame(row(self._change, self._undo, self._redo, margins=(14, 4), spacing=2))
        bar.setObjectName("change")
        bar.setStyleSheet("#change { background: palette(alternate-base); border-top: 1px solid palette(mid); }")
        bar.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        return bar

    def _connect(self, session: Session) -> None:
        self._preview.timeout.connect(self._render)
        self._following.timeout.connect(self._follow_editor)
        self.editor.textChanged.connect(self._typed)
        for moved in (
            self.editor.verticalScrollBar().valueChanged,
            self.editor.cursorPositionChanged,
            self.view.placed,
        ):
            moved.connect(self._follow_soon)
        self.view.followed.connect(session.link_followed)
        self.view.highlighted.connect(lambda url: session.link_hovered.emit(url.toString()))
        self.view.revised.connect(self._revise)
        self.view.shown.connect(self._take_outline)
        session.stored_changed.connect(self._reload)

    @property
    def markdown(self) -> str:
        return self.document.text if self.document and self.document.saved else self._draft

    @property
    def selection(self) -> str:
        shown = self.view if self.editor.isHidden() else self.editor
        return shown.textCursor().selection().toPlainText()

    def show_draft(self, markdown: str) -> None:
        self._draft = markdown
        self._render()

    def attach(self, document: OpenDocument) -> None:
        self.document = document
        document.changed.connect(self._stored)
        document.change()

    def save(self) -> None:
        for box in self.view.findChildren(WordingBox):
            box.end()
        if self.document:
            self.document.save()

    def _revise(self, edit: "Edit", base: str) -> None:
        self._change_document(lambda document: document.revise(edit, base=base))

    def _change_document(self, change: Callable[[OpenDocument], None]) -> None:
        if self.document:
            change(self.document)

    def _reload(self) -> None:
        if self.document:
            self.document.change()

    def _stored(self) -> None:
        if self.document is None:
            return
        if self.document.saved:
            self.title, self.view.headings = self.document.saved.title, self.document.headings
            self.view.allow_edits()
        elif self.document.error:
            self.missing.emit()
        self._show_text()
        self._show_state()

    def _show_text(self) -> None:
        if self._mode == "Edit":
            self.editor.load(self.markdown)
        elif self._mode == "Entries" and self.document:
            self.entries.show_document(self.document)
        self._render()

    def _render(self) -> None:
        """A tab that is behind another waits until it is looked at."""
        if self.isVisible():
            self.view.show_markdown(self.markdown)

    def showEvent(self, event: QShowEvent) -> None:
        self._render()

    def _show_state(self) -> None:
        document = self.document
        saved, error = (document.saved, document.error) if document else (None, None)
        for control in (self.modes["Edit"], self.modes["Entries"], self._versions):
            control.setEnabled(saved is not None)
        self._again.setEnabled(bool(saved and saved.route))
        if document is None:
            self._state.setText("Draft ")
        elif document.unsaved:
            self._state.setText("Unsaved ")
        else:
            self._state.setText("Saved " if saved and saved.edited else "")
        self.problem.setText(
            f"{error} Your text is still here: export it to be safe." if error and saved else str(error or "")
        )
        self.problem.setVisible(error is not None)
        self._change.setText(saved.change if saved else "")
        self._change.setToolTip(tip(self._change.text()))
        self._change_bar.setVisible(bool(self._change.text()))
        self._undo.setEnabled(bool(saved and saved.can_undo))
        self._redo.setEnabled(bool(saved and saved.can_redo))
        self.titled.emit(self.title)

    def _set_mode(self, mode: str) -> None:
        line = self.view.line_at_top() if (self._mode, mode) == ("Read", "Edit") else None
        if self._mode == "Edit":  # the page opens where the editor was, even if it had no room beside it
            self.view.show()
            self.view.place.reach()
            self._follow_editor()
        self._mode = mode
        self.modes[mode].setChecked(True)
        self._stack.setCurrentWidget(self.entries if mode == "Entries" else self._split)
        self.editor.setVisible(mode == "Edit")
        self._fit()
        self._show_text()
        if mode == "Edit":
            self._split.setSizes([1000, 1000])
            self.editor.setFocus()
        if line is not None:
            self.editor.go_to(line)

    def _typed(self) -> None:
        if self.document:
            self.document.edit(self.editor.markdown)
            self._state.setText("Saving… ")
            self._preview.start()

    def _follow_soon(self) -> None:
        if not self._following.isActive():
            self._following.start()

    def _follow_editor(self) -> None:
        """The entry that is being typed stands level with its preview."""
        if self._mode != "Edit" or not self.view.places:
            return
        if not self.view.place.is_reached:
            self._follow_soon()
            return
        line, top = self.editor.line_in_view()
        if block := self.view.places.block_at(line, self.view.document()):
            bar, box = self.view.verticalScrollBar(), self.view.box_of(block)
            top = max(0, min(top, self.view.viewport().height() - box.height()))
            bar.setValue(bar.value() + box.top() - top if line else 0)

    def _take_outline(self, page: "Page") -> None:
        self._headings = [heading for heading in page.headings if heading.level <= 3]
        self.outline.setEnabled(bool(self._headings))

    def _fill_outline(self) -> None:
        menu = self.outline.menu()
        menu.clear()
        for heading in self._headings:
            text = "    " * max(0, heading.level - 2) + literal(shortened(heading.title, 60))
            menu_item(menu, text, partial(self._jump, heading.anchor))

    def _jump(self, anchor: str) -> None:
        if not self.view.isVisible():
            self._set_mode("Read")
        self.view.scrollToAnchor(anchor)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """In a narrow pane the editor has all the room, and buttons give way before any word is cut."""
        self.view.setVisible(self._mode != "Edit" or self.width() >= _SIDE_BY_SIDE)
        for control in (self._copy, self.outline):
            control.show()
        for control in (self._copy, self.outline):
            if self._bar.minimumSizeHint().width() + _STATE_WIDTH > self.width():
                control.hide()
