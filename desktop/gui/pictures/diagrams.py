"""Either kind of diagram as a drawing, and a drawing as SVG or PNG. Files are light, whatever the theme."""

import re
from html import escape

from PySide6.QtCore import QBuffer, QIODevice, QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from repotell.desktop.gui.common.theme import LIGHT
from repotell.desktop.gui.pictures.drawing import Drawing, Part
from repotell.desktop.gui.pictures.flowchart_drawing import draw_flowchart
from repotell.desktop.gui.pictures.sequence_drawing import draw_sequence
from repotell.engine.text.diagram import Diagram
from repotell.engine.text.sequence_diagram import SequenceDiagram

_SHARPNESS, _MOST_PIXELS = 3, 8000


def draw(diagram: Diagram | SequenceDiagram) -> Drawing:
    return draw_flowchart(diagram) if isinstance(diagram, Diagram) else draw_sequence(diagram)


def as_png(drawing: Drawing) -> bytes:
    size = drawing.size * min(_SHARPNESS, _MOST_PIXELS / max(drawing.size.width(), drawing.size.height()))
    image, buffer = QImage(size.toSize(), QImage.Format.Format_RGB32), QBuffer()
    image.fill(QColor(LIGHT.page))
    with QPainter(image) as painter:
        drawing.paint(painter, QRectF(QPointF(), size), LIGHT)
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def as_svg(drawing: Drawing) -> str:
    """One element, for a file or a web page. Its words stay text, and its parts are links."""
    from PySide6.QtSvg import QSvgGenerator

    whole, buffer, generator = QRectF(QPointF(), drawing.size), QBuffer(), QSvgGenerator()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    generator.setOutputDevice(buffer)
    generator.setViewBox(whole)
    generator.setTitle(drawing.title)
    with QPainter(generator) as painter:
        painter.fillRect(whole, QColor(LIGHT.page))
        drawing.paint(painter, whole, LIGHT)
    body = bytes(buffer.data().data()).decode().partition("<svg")[2].rpartition("</svg>")[0]
    body = re.sub(r'(<text [^>]*font-family="[^"]*)', r"\1, sans-serif", body)  # its reader may lack our font
    links = "".join(_link(part) for part in drawing.parts if part.target)
    return f'<svg width="{whole.width():.0f}" height="{whole.height():.0f}"{body}{links}</svg>\n'


def _link(part: Part) -> str:
    box = part.box
    place = f'x="{box.x():.1f}" y="{box.y():.1f}" width="{box.width():.1f}" height="{box.height():.1f}"'
    return f'<a href="{escape(part.target)}"><rect {place} fill-opacity="0"/></a>\n'
