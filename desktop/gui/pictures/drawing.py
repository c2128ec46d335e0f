"""A diagram as shapes, which are painted anew at each size, on the screen and in files alike."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import quote

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QGuiApplication, QPainter, QPainterPath, QPen, QTextLayout

from repotell.desktop.gui.common.theme import Colours
from repotell.engine.text.markdown import printable

BOX_HEIGHT, LINE_HEIGHT, MARGIN, ARROW = 28, 14, 8, 6
_TEXT_PIXELS, _NARROWEST_BOX, _PADDING, _CORNER = 12, 56, 10, 7


class Part(NamedTuple):
    """A box, or the words on an arrow. `text` may be cut, and `name` is not. `target` is a link, if it has one."""

    box: QRectF
    text: str
    name: str
    target: str
    boxed: bool = True


class Stroke(NamedTuple):
    path: QPainterPath
    colour: str = "muted"
    dashed: bool = False


def link_to(path: str, line: int | None = None) -> str:
    return quote(path) + (f"#L{line}" if path and line else "")


def _font() -> QFont:
    font = QFont(QGuiApplication.font().family())
    font.setPixelSize(_TEXT_PIXELS)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # so that its widths hold at every scale
    return font


class Ruler:
    def __init__(self) -> None:
        self._metrics = QFontMetricsF(_font())

    def cut(self, text: str, width: float) -> str:
        return self._metrics.elidedText(" ".join(printable(text).split()), Qt.TextElideMode.ElideMiddle, width)

    def halved(self, text: str) -> str:
        """In two lines, broken where a word of the name starts, if one does."""
        starts = [found.start() for found in re.finditer(r"(?<=[a-z/_ ])[A-Z]|(?<=[/_ ])\w", text)]
        return min((f"{text[:at]}\n{text[at:]}" for at in starts), key=self.width, default=text)

    def width(self, text: str) -> float:
        return max(map(self._metrics.horizontalAdvance, text.split("\n")))

    def box_width(self, text: str) -> float:
        return max(_NARROWEST_BOX, self.width(text) + 2 * _PADDING)


@dataclass(frozen=True)
class Drawing:
    title: str
    size: QSizeF
    parts: list[Part] = field(default_factory=list)
    strokes: list[Stroke] = field(default_factory=list)
    heads: list[list[QPointF]] = field(default_factory=list)

    def add_head(self, tip: QPointF, direction: QPointF) -> None:
        """`direction` is one unit long."""
        base, side = tip - direction * ARROW, QPointF(direction.y(), -direction.x()) * (ARROW * 0.55)
        self.heads.append([tip, base + side, base - side])

    def part_at(self, point: QPointF) -> Part | None:
        return next((part for part in self.parts if part.box.contains(point)), None)

    def paint(self, painter: QPainter, place: QRectF, colours: Colours) -> None:
        """Scaled to the width of the place."""
        scale = place.width() / self.size.width()
        painter.save()
        painter.translate(place.topLeft())
        painter.scale(scale, scale)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for stroke in self.strokes:
            pen = QPen(QColor(getattr(colours, stroke.colour)), 1)
            if stroke.dashed:
                pen.setDashPattern([4, 4])
            painter.strokePath(stroke.path, pen)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.muted))
        for head in self.heads:
            painter.drawPolygon(head)
        for part in self.parts:
            _paint_part(painter, part, colours)
        painter.restore()


def _paint_part(painter: QPainter, part: Part, colours: Colours) -> None:
    if part.boxed:
        painter.setPen(QColor(colours.accent if part.target else colours.muted))
        painter.setBrush(QColor(colours.chosen if part.target else colours.panel))
        painter.drawRoundedRect(part.box, _CORNER, _CORNER)
    else:
        painter.fillRect(part.box, QColor(colours.page))
    painter.setPen(QColor(colours.link if part.target and not part.boxed else colours.text))
    lines = part.text.split("\n")
    for number, text in enumerate(lines):
        _write(
            painter, text, part.box.center() + QPointF(0, (number - (len(lines) - 1) / 2) * LINE_HEIGHT), part.target
        )


def _write(painter: QPainter, text: str, centre: QPointF, target: str) -> None:
    layout, whole = QTextLayout(text, _font()), QTextLayout.FormatRange()
    if target:  # a PDF makes a link of text in this format
        whole.start, whole.length = 0, 2 * len(text)
        whole.format.setAnchorHref(target)
        layout.setFormats([whole])
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    layout.draw(painter, centre - QPointF(line.naturalTextWidth(), line.height()) / 2)
