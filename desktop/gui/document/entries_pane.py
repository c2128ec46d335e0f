"""Every entry of a document and everything left out of it, to move, hide or bring back several at once."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QMenu, QTreeWidget, QTreeWidgetItem, QWidget

from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.widgets import button, column, literal, menu_item, row, tip
from repotell.desktop.gui.document.open_document import OpenDocument
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.engine.saved.left_out import LeftOut
    from repotell.engine.saved.revising.outline import Part

_INDEX = Qt.ItemDataRole.UserRole
_SLICE_SECONDS = 0.015
_REASONS = {
    "merge": "A merge",
    "reverted": "Reverted",
    "already-released": "Already released",
    "release": "A release chore",
    "outside-path": "Outside the folder",
    "hidden": "Hidden by you",
    "docs": "A small docs edit",
}


@dataclass(frozen=True)
class _Row:
    """A section or an entry of the text, or something that is `left_out` of it."""

    text: str
    commit: str = ""
    part: "Part | None" = None
    left_out: "LeftOut | None" = None


_Groups = list[tuple[_Row, list[_Row]]]


class EntriesPane(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._document: OpenDocument | None = None
        self._wanted = self._markdown = ""
        self._rows: list[_Row] = []
        self._filling: Iterator[None] = iter(())
        self._timer = QTimer(self, interval=0)
        self._timer.timeout.connect(self._fill_some)
        self.tree = QTreeWidget(columnCount=2)
        self.tree.setHeaderHidden(True)
        self.tree.setUniformRowHeights(True)
        self.tree.setIndentation(14)
        self.tree.setAccessibleName("Entries")
        self.tree.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.tree.header().setStretchLastSection(False)
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.tree.setColumnWidth(1, self.fontMetrics().horizontalAdvance("Outside the folder") + 20)
        self.move_to = button("Move to", look="menu")
        self.move_to.setMenu(QMenu(self))
        self.leave_out = button("Hide", self._hide)
        self.bring_back = button("Bring back", self._bring_back)
        self._commit = button("Show the commit", self._show_commit)
        buttons = row(self.move_to, self.leave_out, self.bring_back, None, self._commit)
        self.setLayout(column(buttons, self.tree, margins=(10, 8)))
        QShortcut(QKeySequence("Delete"), self.tree, self.leave_out.click, context=Qt.ShortcutContext.WidgetShortcut)
        self.tree.itemSelectionChanged.connect(self._enable)
        self.tree.itemActivated.connect(self._show_commit)
        self._enable()

    def show_document(self, document: OpenDocument) -> None:
        markdown = document.text
        if (document, markdown) != (self._document, self._wanted):
            self._document, self._wanted = document, markdown
            work = partial(self._read, document.id, markdown)
            self._session.start(self, work, lambda groups: self._begin(markdown, groups), slot="entries")

    def _read(self, key: int, markdown: str, job: Job) -> _Groups:
        from repotell.engine.forges.citations import Links
        from repotell.engine.saved.left_out import left_out
        from repotell.engine.saved.notes_entries import Listed, kept_in
        from repotell.engine.saved.revising.outline import outline_of

        text, workspace, outline = self._session.app.documents.text(key), self._session.workspace, outline_of(markdown)
        links = workspace.call(lambda repository, _: Links.of(repository.git), job) if workspace else Links()
        facts = Listed(kept.facts, outline).entries if (kept := kept_in(text.extra)) else {}
        commits = {part: entry.commits[0] for part, entry in facts.items()}
        groups: _Groups = []
        for section in outline.directly_in(None):
            if entries := [
                _row(part.words, commits.get(part, ""), part) for part in outline.inside(section) if part.is_entry
            ]:
                groups.append((_Row(section.text, part=section), entries))
        missing = [
            _row(entry.words, entry.commit, left_out=entry)
            for entry in left_out(markdown, text.generated, text.extra, links)
        ]
        return [*groups, (_Row("Left out"), missing)] if missing else groups

    def _begin(self, markdown: str, groups: _Groups) -> None:
        self._filling = self._fill(markdown, groups)
        self._fill_some()
        self.move_to.menu().clear()
        headings = [head.part.words for head, _ in groups if head.part]
        for heading in dict.fromkeys([*headings, *(self._document.headings if self._document else ())]):
            menu_item(self.move_to.menu(), literal(heading), partial(self._move, heading))

    def _fill_some(self) -> None:
        deadline = time.monotonic() + _SLICE_SECONDS
        if any(time.monotonic() > deadline for _ in self._filling):
            self._timer.start()
        else:
            self._timer.stop()

    def _fill(self, markdown: str, groups: _Groups) -> Iterator[None]:
        """The old rows stay until the new ones are all made."""
        bold, rows, made = self.font(), list[_Row](), []
        bold.setBold(True)
        for head, members in groups:
            made.append(group := self._item(head, rows))
            group.setText(0, f"{head.text} ({len(members):,})")
            group.setFont(0, bold)
            for member in members:
                group.addChild(self._item(member, rows))
                yield
        scrolled = self.tree.verticalScrollBar().value()
        self.tree.clear()
        self._rows, self._markdown = rows, markdown
        self.tree.addTopLevelItems(made)
        self.tree.expandAll()
        self.tree.doItemsLayout()
        self.tree.verticalScrollBar().setValue(scrolled)
        for group, (head, _) in zip(made, groups, strict=True):
            for at in range(group.childCount() if head.part else 0):  # they have no reason beside them
                self.tree.setFirstColumnSpanned(at, self.tree.indexFromItem(group), True)
                yield

    def _item(self, shown: _Row, rows: list[_Row]) -> QTreeWidgetItem:
        why = shown.left_out.why if shown.left_out else ""
        item = QTreeWidgetItem([shown.text, _REASONS.get(why, why.capitalize())])
        item.setData(0, _INDEX, len(rows))
        item.setToolTip(0, tip(shown.text))
        item.setForeground(1, self.palette().placeholderText())
        rows.append(shown)
        return item

    def _selected(self) -> list[_Row]:
        return [self._rows[item.data(0, _INDEX)] for item in self.tree.selectedItems()]

    def _enable(self) -> None:
        chosen = self._selected()
        self.move_to.setEnabled(any(each.left_out or (each.part and each.part.kind == "item") for each in chosen))
        self._commit.setEnabled(any(each.commit for each in chosen))
        self.leave_out.setEnabled(any(each.part for each in chosen))
        self.bring_back.setEnabled(any(each.left_out for each in chosen))

    def _hide(self) -> None:
        from repotell.engine.saved.revising.edits import Edit

        if self._document and (lines := tuple(each.part.start for each in self._selected() if each.part)):
            self._document.revise(Edit("drop", lines), base=self._markdown)

    def _bring_back(self) -> None:
        from repotell.engine.saved.left_out import bringing_back

        if self._document and (missing := [each.left_out for each in self._selected() if each.left_out]):
            self._document.revise(bringing_back(missing), base=self._markdown)

    def _move(self, heading: str) -> None:
        from repotell.engine.saved.left_out import bringing_back
        from repotell.engine.saved.revising.edits import Edit

        edits, chosen = [], self._selected()
        if lines := tuple(each.part.start for each in chosen if each.part and each.part.kind == "item"):
            edits.append(Edit("move", lines, heading))
        if missing := [each.left_out for each in chosen if each.left_out]:
            edits.append(bringing_back(missing, heading))
        if self._document and edits:
            self._document.revise(*edits, base=self._markdown)

    def _show_commit(self) -> None:
        for commit in [each.commit for each in self._selected() if each.commit][:1]:
            self._session.link_followed.emit(f"commit:{commit}")


def _row(words: str, commit: str, part: "Part | None" = None, left_out: "LeftOut | None" = None) -> _Row:
    from repotell.engine.saved.revising.outline import plain
    from repotell.engine.saved.revising.pairing import cited, without_citation

    commit = commit or next((name for name in cited(words) if name.isalnum()), "")
    return _Row(plain(without_citation(words)[0]).strip("| ").replace(" | ", " · "), commit, part, left_out)
