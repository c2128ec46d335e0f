"""Draws a diagram."""

from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QGuiApplication, QImage, QPainter, QPainterPath, QPen

from repotell.desktop.gui.common.theme import Colours
from repotell.desktop.gui.pictures.flowchart import Placement, Stop, place
from repotell.engine.text.diagram import Diagram

_HEIGHT, _PITCH, _MARGIN, _WIDEST, _ARROW = 28, 62, 6, 200, 6
_SHARPNESS = 2
_HALF_LEAN = 110  # an edge from this far aside meets a node halfway to its corner
_UPWARD_OFFSET = 8  # keeps the two arrows between a pair of nodes apart


def draw_diagram(diagram: Diagram, colours: Colours) -> QImage:
    font = QGuiApplication.font()
    font.setPixelSize(12)
    metrics = QFontMetricsF(font)
    labels = {node.id: metrics.elidedText(node.label, Qt.TextElideMode.ElideLeft, _WIDEST) for node in diagram.nodes}
    widths = {node: max(64, metrics.horizontalAdvance(text) + 22) for node, text in labels.items()}
    placement = place(diagram, widths)
    height = (placement.rows - 1) * _PITCH + _HEIGHT + 2 * _MARGIN
    image = QImage(int(placement.width * _SHARPNESS), height * _SHARPNESS, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_SHARPNESS)
    image.fill(QColor(colours.page))
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(font)
        for route in placement.routes.values():
            _draw_arrow(painter, route, placement, widths, QColor(colours.muted))
        for node, text in labels.items():
            centre, row = placement.places[node]
            box = QRectF(centre - widths[node] / 2, _MARGIN + row * _PITCH, widths[node], _HEIGHT)
            painter.setPen(QColor(colours.accent))
            painter.setBrush(QColor(colours.chosen))
            painter.drawRoundedRect(box, 7, 7)
            painter.setPen(QColor(colours.text))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
    return image


def _draw_arrow(
    painter: QPainter, route: list[Stop], placement: Placement, widths: dict[str, float], colour: QColor
) -> None:
    way = 1 if placement.places[route[-1]][1] > placement.places[route[0]][1] else -1

    def port(stop: Stop, towards: Stop, side: int) -> QPointF:
        """Edges meet a node on the side that they come from, so that their heads stay apart."""
        centre, row = placement.places[stop]
        lean = placement.places[towards][0] - centre
        shift = 0.0
        if isinstance(stop, str):
            shift = lean / (abs(lean) + _HALF_LEAN) * widths[stop] / 2 + (_UPWARD_OFFSET if way < 0 else 0)
        return QPointF(centre + shift, _MARGIN + row * _PITCH + _HEIGHT / 2 * (1 + side))

    path = QPainterPath(port(route[0], route[1], way))
    for one, other in pairwise(route):
        start, tip = port(one, other, way), port(other, one, -way)
        end = tip - QPointF(0, way * _ARROW) if other == route[-1] else tip
        middle = (start.y() + end.y()) / 2
        path.lineTo(start)
        path.cubicTo(QPointF(start.x(), middle), QPointF(end.x(), middle), end)
    colour.setAlphaF(0.75)
    painter.strokePath(path, QPen(colour, 1))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawPolygon([tip, end + QPointF(3.2, 0), end - QPointF(3.2, 0)])
