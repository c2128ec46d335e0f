"""A flowchart's boxes, and the curves between them."""

from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainterPath

from repotell.desktop.gui.pictures.drawing import ARROW, BOX_HEIGHT, MARGIN, Drawing, Part, Ruler, Stroke, link_to
from repotell.desktop.gui.pictures.flowchart import Placement, Stop, place
from repotell.engine.text.diagram import Diagram

_PITCH, _WIDEST = 62, 200
_HALF_LEAN = 110  # an edge from this far aside meets a node halfway to its corner
_UPWARD_OFFSET = 8  # keeps the two arrows between a pair of nodes apart


def draw_flowchart(diagram: Diagram) -> Drawing:
    ruler = Ruler()
    labels = {node.id: ruler.cut(node.label, _WIDEST) for node in diagram.nodes}
    widths = {node: ruler.box_width(text) for node, text in labels.items()}
    placement = place(diagram, widths)
    drawing = Drawing("Flowchart", QSizeF(placement.width, (placement.rows - 1) * _PITCH + BOX_HEIGHT + 2 * MARGIN))
    for route in placement.routes.values():
        _add_arrow(drawing, route, placement, widths)
    for node in sorted(diagram.nodes, key=lambda node: placement.places[node.id][::-1]):
        centre, row = placement.places[node.id]
        box = QRectF(centre - widths[node.id] / 2, MARGIN + row * _PITCH, widths[node.id], BOX_HEIGHT)
        path = node.path or ("." if node.files else "")
        drawing.parts.append(Part(box, labels[node.id], node.label, link_to(path)))
    return drawing


def _add_arrow(drawing: Drawing, route: list[Stop], placement: Placement, widths: dict[str, float]) -> None:
    way = 1 if placement.places[route[-1]][1] > placement.places[route[0]][1] else -1

    def port(stop: Stop, towards: Stop, side: int) -> QPointF:
        """Edges meet a node on the side that they come from, so that their heads stay apart."""
        centre, row = placement.places[stop]
        lean = placement.places[towards][0] - centre
        shift = 0.0
        if isinstance(stop, str):
            shift = lean / (abs(lean) + _HALF_LEAN) * widths[stop] / 2 + (_UPWARD_OFFSET if way < 0 else 0)
        return QPointF(centre + shift, MARGIN + row * _PITCH + BOX_HEIGHT / 2 * (1 + side))

    path = QPainterPath(port(route[0], route[1], way))
    for one, other in pairwise(route):
        start, tip = port(one, other, way), port(other, one, -way)
        end = tip - QPointF(0, way * ARROW) if other == route[-1] else tip
        middle = (start.y() + end.y()) / 2
        path.lineTo(start)
        path.cubicTo(QPointF(start.x(), middle), QPointF(end.x(), middle), end)
    drawing.strokes.append(Stroke(path))
    drawing.add_head(tip, QPointF(0, way))
