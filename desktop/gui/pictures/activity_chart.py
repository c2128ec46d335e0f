"""Commits and people in each release, as two rows of bars."""

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from repotell.desktop.gui.pictures.chart import Chart, Mark

if TYPE_CHECKING:
    from repotell.engine.ownership.activity import ReleaseActivity

_AXIS, _LABELS, _TITLE, _WIDEST_BAR = 42, 22, 30, 56


def _step(most: int) -> int:
    """A round distance between lines, of which there are at most four."""
    power = 10 ** max(0, int(math.log10(max(1, most / 4))))
    return int(next(power * times for times in (1, 2, 5, 10) if power * times * 4 >= most))


class ActivityChart(Chart):
    releases: "Sequence[ReleaseActivity]" = ()

    def draw(self, painter: QPainter, room: QRectF) -> Iterator[Mark]:
        if not (releases := self.releases):
            return
        plot = room.adjusted(_AXIS, 0, -4, -_LABELS)
        pitch, upper = min(_WIDEST_BAR, plot.width() / len(releases)), plot.height() * 0.62
        self._bars(
            painter,
            QRectF(plot.x(), 0, plot.width(), upper),
            pitch,
            "Commits",
            [r.commits for r in releases],
            self.colours.accent,
        )
        self._bars(
            painter, plot.adjusted(0, upper + 8, 0, 0), pitch, "People", [r.people for r in releases], self.colours.good
        )
        widest = max(painter.fontMetrics().horizontalAdvance(release.tag) for release in releases) + 14
        painter.setPen(QColor(self.colours.muted))
        for index in range(len(releases) - 1, -1, -math.ceil(widest / pitch)):
            left = min(plot.x() + (index + 0.5) * pitch - widest / 2, room.right() - widest + 7)
            painter.drawText(
                QRectF(left, plot.bottom(), widest, _LABELS), Qt.AlignmentFlag.AlignCenter, releases[index].tag
            )
        for index, release in enumerate(releases):
            box = QRectF(plot.x() + index * pitch, _TITLE, pitch, plot.height() - _TITLE)
            yield Mark(
                box,
                f"{release.tag} · {release.day}\nCommits: {release.commits:,} · People: {release.people:,}",
                release.tag,
            )

    def _bars(self, painter: QPainter, box: QRectF, pitch: float, title: str, values: list[int], colour: str) -> None:
        painter.setPen(QColor(self.colours.text))
        painter.drawText(QRectF(box.x(), box.y(), box.width(), _TITLE - 6), Qt.AlignmentFlag.AlignVCenter, title)
        step = _step(max(values))
        top = max(1, math.ceil(max(values) / step)) * step
        scale = (box.height() - _TITLE) / top
        for value in range(0, top + 1, step):
            level = box.bottom() - value * scale
            painter.setPen(QColor(self.colours.line))
            painter.drawLine(QLineF(box.left(), level, box.right(), level))
            painter.setPen(QColor(self.colours.muted))
            painter.drawText(QRectF(0, level - 8, _AXIS - 6, 16), Qt.AlignmentFlag.AlignRight, f"{value:,}")
        for index, value in enumerate(values):
            bar = QRectF(
                box.x() + (index + 0.12) * pitch, box.bottom() - value * scale, max(1, pitch * 0.76), value * scale
            )
            painter.fillRect(bar, QColor(colour))
