"""A commit: its message, its files, and the diff of the one that is chosen."""

import math
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QResizeEvent
from PySide6.QtWidgets import QListView, QPlainTextEdit, QSplitter, QStyle, QStyledItemDelegate, QWidget

from repotell.desktop.gui.code.diff_view import DiffView
from repotell.desktop.gui.common.rows import Index
from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.theme import Theme
from repotell.desktop.gui.common.widgets import Line, column, frame, label, row, tip
from repotell.engine.changes.diff_lines import FileDiff
from repotell.engine.text.templates import counted

if TYPE_CHECKING:
    from PySide6.QtWidgets import QStyleOptionViewItem

    from repotell.engine.changes.change_set import FileChange
    from repotell.engine.changes.commit_diff import CommitDiff
    from repotell.engine.workspace import Workspace

_STATUS = Qt.ItemDataRole.UserRole
_COLOURS = {"added": "good", "deleted": "bad", "modified": "caution", "renamed": "link"}
_MESSAGE_LINES, _STACKED_FILES = 5, 5
_LONGEST_MESSAGE = 20_000
_SIDE_BY_SIDE, _LIST_WIDTH = 48, 15  # in heights of a line, so that they follow the text's size
_PADDING = 8


def _named(file: "FileChange") -> str:
    return f"{file.old_path} → {file.path}" if file.status == "renamed" else file.path


class _Files(QAbstractListModel):
    """Rows are made as they come into view, so a commit of any size opens at once."""

    files: "tuple[FileChange, ...]" = ()

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008 - Qt's own default
        return 0 if parent.isValid() else len(self.files)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        file = self.files[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return file.path
        if role in (Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.AccessibleTextRole):
            said = f"{_named(file)}, {file.status}"
            return tip(said) if role == Qt.ItemDataRole.ToolTipRole else said
        return str(file.status) if role == _STATUS else None


class _FileRow(QStyledItemDelegate):
    """The status as a coloured letter, then the path, whose folder is quiet and gives way first."""

    def __init__(self, parent: QWidget, theme: Theme) -> None:
        super().__init__(parent)
        self._theme = theme

    def sizeHint(self, option: "QStyleOptionViewItem", index: Index) -> QSize:
        return QSize(1, option.fontMetrics.height() + _PADDING)

    def paint(self, painter: QPainter, option: "QStyleOptionViewItem", index: Index) -> None:
        option.widget.style().drawPrimitive(
            QStyle.PrimitiveElement.PE_PanelItemViewItem, option, painter, option.widget
        )
        colours, metrics, status = self._theme.colours, option.fontMetrics, index.data(_STATUS)
        room = QRect(option.rect).adjusted(_PADDING, 0, -_PADDING, 0)
        painter.setPen(QColor(getattr(colours, _COLOURS[status])))
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, status[0].upper())
        room.setLeft(room.left() + metrics.height() + 2)
        folder, slash, name = " ".join(index.data().split()).rpartition("/")
        name = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, room.width())
        spare = room.width() - metrics.horizontalAdvance(name)
        folder = metrics.elidedText(folder + slash, Qt.TextElideMode.ElideLeft, spare)
        for text, colour in ((folder, colours.muted), (name, colours.text)):
            painter.setPen(QColor(colour))
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, text)
            room.setLeft(room.left() + metrics.horizontalAdvance(text))


class CommitView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._sha = session, ""
        self._workspace: Workspace | None = None
        self.file: FileChange | None = None
        self.message = QPlainTextEdit(readOnly=True)
        self.message.document().setDocumentMargin(0)
        self.message.setAccessibleName("Commit message")
        self.message.document().documentLayout().documentSizeChanged.connect(self._fit_message)
        self._model, self.files = _Files(self), QListView(uniformItemSizes=True)
        self.files.setAccessibleName("Changed files")
        self.files.setLayoutMode(QListView.LayoutMode.Batched)
        self.files.setModel(self._model)
        self.files.setItemDelegate(_FileRow(self, session.theme))
        self.files.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.files.setMinimumHeight(1)
        self.files.selectionModel().currentChanged.connect(self._choose)
        self.diff, self.name, self.counts = DiffView(session.tasks, session.theme), Line(), label(look="muted")
        self._count = Line(look="muted")
        self._said = frame(row(self.message, margins=(14, 8)), "bar")
        self._list = frame(column(row(self._count, margins=(8, 2)), self.files, margins=(6, 4), spacing=2))
        heading = frame(row(self.name, self.counts, margins=(14, 6)), "bar")
        self._split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        self._split.addWidget(self._list)
        self._split.addWidget(frame(column(heading, self.diff, spacing=0)))
        self._split.setStretchFactor(1, 1)
        self.setLayout(layout := column(self._said, self._split, spacing=0))
        layout.setStretch(1, 1)
        session.theme.changed.connect(self._arrange)

    def show_commit(self, workspace: "Workspace", found: "CommitDiff") -> None:
        self._workspace, self._sha, self.file = workspace, found.commit.sha, None
        self._session.tasks.abandon(self, "diff")
        self.message.setPlainText(found.commit.body[:_LONGEST_MESSAGE])
        self._said.setVisible(bool(found.commit.body))
        self._model.beginResetModel()
        self._model.files = found.files
        self._model.endResetModel()
        merged = " that this merge brought in" if found.commit.is_merge else ""
        self._count.setText(counted(len(found.files), "file" if merged else "changed file") + merged)
        self._list.setVisible(bool(found.files))
        self.name.setText("No files")
        self._show(FileDiff("", note="" if found.files else "This commit changes no file."))
        self._arrange()
        self.files.setCurrentIndex(self._model.index(0))

    def _choose(self, index: QModelIndex) -> None:
        from repotell.engine.changes.commit_diff import file_diff

        if not (index.isValid() and (workspace := self._workspace)):
            return
        file = self.file = self._model.files[index.row()]
        sha = self._sha
        self.name.setText(_named(file))
        self.name.setToolTip(tip(_named(file)))
        self._show(FileDiff(""))
        self._session.start(
            self,
            lambda job: workspace.call(lambda repository, job: file_diff(repository, job, sha, file), job),
            self._show,
            failed=lambda error: self._show(FileDiff("", note=" ".join(str(error).split()))),
            slot="diff",
        )

    def _show(self, diff: FileDiff) -> None:
        self.counts.setText(f"+{diff.added:,} −{diff.removed:,}" if diff.added or diff.removed else "")
        self.diff.show_diff(diff)

    def _fit_message(self) -> None:
        lines = min(_MESSAGE_LINES, max(1, self.message.document().lineCount()))
        self.message.setFixedHeight(lines * math.ceil(QFontMetricsF(self.message.font()).height()) + 2)

    def _orientation(self) -> Qt.Orientation:
        is_wide = self.width() >= _SIDE_BY_SIDE * self.fontMetrics().height()
        return Qt.Orientation.Horizontal if is_wide else Qt.Orientation.Vertical

    def _arrange(self) -> None:
        """The files stand beside the diff where there is room, and else above it."""
        line = self.fontMetrics().height()
        self._fit_message()
        self._split.setOrientation(self._orientation())
        if self._orientation() == Qt.Orientation.Horizontal:
            size, room = _LIST_WIDTH * line, self.width()
        else:
            size, room = (min(len(self._model.files), _STACKED_FILES) + 1) * (line + _PADDING) + _PADDING, self.height()
        self._split.setSizes([size, max(size, room - size)])

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._orientation() != self._split.orientation() or not event.oldSize().isValid():
            self._arrange()
