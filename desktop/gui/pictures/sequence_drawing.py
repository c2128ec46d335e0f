"""A sequence diagram's participants side by side, and their messages from the top down."""

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainterPath

from repotell.desktop.gui.pictures.drawing import (
    ARROW,
    BOX_HEIGHT,
    LINE_HEIGHT,
    MARGIN,
    Drawing,
    Part,
    Ruler,
    Stroke,
    link_to,
)
from repotell.engine.text.sequence_diagram import Message, SequenceDiagram

_WIDEST_LINE, _WIDEST_NAME, _WIDEST_MESSAGE = 90, 260, 300
_GAP, _PITCH, _TEXT_HEIGHT = 8, 30, 17
_LOOP_WIDTH, _LOOP_HEIGHT = 20, 11


def draw_sequence(diagram: SequenceDiagram) -> Drawing:
    ruler = Ruler()
    names = {one.id: ruler.cut(one.label, _WIDEST_NAME) for one in diagram.participants}
    names |= {one: ruler.halved(name) for one, name in names.items() if ruler.width(name) > _WIDEST_LINE}
    height = BOX_HEIGHT + (LINE_HEIGHT if any("\n" in name for name in names.values()) else 0)
    widths = {one: ruler.box_width(name) for one, name in names.items()}
    texts = {message: ruler.cut(message.label, _WIDEST_MESSAGE) for message in diagram.messages}
    lengths = {message: ruler.width(text) + _GAP / 2 for message, text in texts.items()}
    centres = _centres(widths, lengths)
    top = MARGIN + height
    bottom = top + len(diagram.messages) * _PITCH + _GAP * 2
    drawing = Drawing("Sequence diagram", QSizeF(0, bottom + MARGIN))
    for one in diagram.participants:
        box = QRectF(centres[one.id] - widths[one.id] / 2, MARGIN, widths[one.id], height)
        drawing.parts.append(Part(box, names[one.id], one.label, link_to(one.path)))
        drawing.strokes.append(Stroke(_through((centres[one.id], top), (centres[one.id], bottom)), "line"))
    for number, message in enumerate(diagram.messages, 1):
        start, end, level = centres[message.source], centres[message.target], top + number * _PITCH
        corner = _add_arrow(drawing, start, end, level, lengths[message], dashed=message.indirect)
        box = QRectF(corner, QSizeF(lengths[message], _TEXT_HEIGHT))
        drawing.parts.append(Part(box, texts[message], message.label, link_to(message.path, message.line), boxed=False))
    drawing.size.setWidth(max(part.box.right() for part in drawing.parts) + MARGIN)
    return drawing


def _centres(widths: dict[str, float], lengths: dict[Message, float]) -> dict[str, float]:
    """Each participant stands as far left as its box, and the words of its messages to those before it, allow."""
    centres: dict[str, float] = {}
    edge = float(MARGIN)
    for one, width in widths.items():
        least = [edge + width / 2]
        for message, length in lengths.items():
            other = message.target if message.source == one else message.source
            if one in (message.source, message.target) and other in centres:
                least.append(centres[other] + length + 2 * _GAP)
        centres[one] = max(least)
        edge = centres[one] + width / 2 + _GAP
    return centres


def _add_arrow(drawing: Drawing, start: float, end: float, level: float, length: float, *, dashed: bool) -> QPointF:
    """Gives the corner at which its words, of that length, go."""
    way = 1 if end > start else -1
    if start == end:
        reach, right = _LOOP_WIDTH + _GAP / 2 + length, max(part.box.right() for part in drawing.parts)
        way = 1 if start + reach > right and start - reach > MARGIN else -1  # leftwards, if that saves width
        turn, above = start - way * _LOOP_WIDTH, level - _LOOP_HEIGHT
        path = _through((start, above), (turn, above), (turn, level), (end - way * ARROW, level))
        corner = QPointF(start - reach if way > 0 else turn + _GAP / 2, level - (_LOOP_HEIGHT + _TEXT_HEIGHT) / 2)
    else:
        path = _through((start, level), (end - way * ARROW, level))
        corner = QPointF(start + _GAP if way > 0 else start - _GAP - length, level - _TEXT_HEIGHT - 2)
    drawing.strokes.append(Stroke(path, dashed=dashed))
    drawing.add_head(QPointF(end, level), QPointF(way, 0))
    return corner


def _through(*points: tuple[float, float]) -> QPainterPath:
    path = QPainterPath(QPointF(*points[0]))
    for point in points[1:]:
        path.lineTo(*point)
    return path
