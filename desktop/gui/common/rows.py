"""How a row of a list is drawn: an icon, a title, a quiet word at its right, and a quiet second line."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPalette
from PySide6.QtWidgets import QApplication, QStyledItemDelegate

if TYPE_CHECKING:
    from PySide6.QtWidgets import QStyleOptionViewItem

ASIDE, DETAIL, RESERVED = (Qt.ItemDataRole.UserRole + number for number in (1, 2, 3))
"""The word at the right; the second line, if it is not in the text; and the pixels kept for a button."""

_ICON, _GAP, _PADDING = 16, 7, 4
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
Index = QModelIndex | QPersistentModelIndex


def _lines(index: Index) -> tuple[str, str]:
    title, _, detail = str(index.data() or "").partition("\n")
    return title, index.data(DETAIL) or detail


class RowDelegate(QStyledItemDelegate):
    def sizeHint(self, option: "QStyleOptionViewItem", index: Index) -> QSize:
        title, detail = _lines(index)
        metrics = option.fontMetrics
        width = max(map(metrics.horizontalAdvance, (title, detail))) + _ICON + 3 * _GAP
        return QSize(width, metrics.height() * (2 if detail else 1) + 2 * _PADDING + 2)

    def paint(self, painter: QPainter, option: "QStyleOptionViewItem", index: Index) -> None:
        from PySide6.QtWidgets import QStyle  # too slow to load for the first frame

        style = option.widget.style() if option.widget else QApplication.style()
        style.drawPrimitive(QStyle.PrimitiveElement.PE_PanelItemViewItem, option, painter, option.widget)
        title, detail = _lines(index)
        metrics = option.fontMetrics
        room = option.rect.adjusted(_GAP, _PADDING + 1, -_GAP - (index.data(RESERVED) or 0), 0)
        line = QRect(room.left(), room.top(), room.width(), metrics.height())
        if glyph := index.data(Qt.ItemDataRole.DecorationRole):
            QIcon(glyph).paint(painter, QRect(line.left(), line.top(), _ICON, line.height()))
            line.setLeft(line.left() + _ICON + _GAP)
        painter.save()
        painter.setFont(option.font)
        painter.setPen(QApplication.palette().color(QPalette.ColorRole.PlaceholderText))
        below = line.translated(0, line.height())
        painter.drawText(below, _LEFT, metrics.elidedText(detail, Qt.TextElideMode.ElideRight, line.width()))
        if aside := index.data(ASIDE):
            spare = max(line.width() // 3, line.width() - metrics.horizontalAdvance(title) - 2 * _GAP)
            aside = metrics.elidedText(aside, Qt.TextElideMode.ElideRight, spare)
            painter.drawText(line, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, aside)
            line.setRight(line.right() - metrics.horizontalAdvance(aside) - _GAP)
        painter.setPen(QApplication.palette().color(QPalette.ColorRole.Text))
        painter.drawText(line, _LEFT, metrics.elidedText(title, Qt.TextElideMode.ElideRight, line.width()))
        painter.restore()
