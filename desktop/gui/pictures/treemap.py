"""Ownership as a picture: each file is a tile as large as its lines, within its area."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from repotell.desktop.gui.pictures.chart import Chart, Mark

if TYPE_CHECKING:
    from repotell.engine.documents.owners.document import Holding, Owners

_RISKS = {"orphaned": "#e2796f", "single": "#edbf5e", "shared": "#74b6c9", "unknown": "#b3b9c4"}
_PEOPLE = ("#7ea6f0", "#edbf5e", "#7cc9a0", "#e2796f", "#bd9ae6", "#74c3cf", "#e79cc4")
_OTHERS, _INK = "#b3b9c4", "#14171d"
_SMALLEST, _CAPTION = 90, 17


def squarify(sizes: Sequence[float], box: QRectF) -> Iterator[QRectF]:
    """Tiles that fill the box in proportion to the sizes, which come largest first, each as square as it can be."""
    left, top, width, height = box.x(), box.y(), box.width(), box.height()
    scale, start = width * height / (sum(sizes) or 1), 0
    areas = [size * scale for size in sizes]
    while start < len(areas):
        side, end, total, best = min(width, height), start, 0.0, float("inf")
        if side <= 0 or areas[start] <= 0:
            yield from (QRectF(left, top, 0, 0) for _ in areas[start:])
            return
        while end < len(areas) and areas[end] > 0:
            grown = total + areas[end]
            worst = max(side**2 * areas[start] / grown**2, grown**2 / (side**2 * areas[end]))
            if worst > best:
                break
            best, total, end = worst, grown, end + 1
        depth, along = total / side, 0.0
        for area in areas[start:end]:
            length = area / depth
            if width >= height:
                yield QRectF(left, top + along, depth, length)
            else:
                yield QRectF(left + along, top, length, depth)
            along += length
        if width >= height:
            left, width = left + depth, width - depth
        else:
            top, height = top + depth, height - depth
        start = end


class Treemap(Chart):
    by_person = False
    owners: "Owners | None" = None

    def show_owners(self, owners: "Owners") -> None:
        self.owners = owners
        self._files: dict[str, list[Holding]] = defaultdict(list)
        for file in owners.files:
            if file.lines:
                self._files[file.area].append(file)
        self._people = {person.email: colour for person, colour in zip(owners.people, _PEOPLE, strict=False)}
        self.redraw()

    def legend(self) -> list[tuple[str, str]]:
        from repotell.engine.ownership.risk import Risk

        if self.by_person and self.owners:
            return [
                *((p.name, colour) for p, colour in zip(self.owners.people, _PEOPLE, strict=False)),
                ("Others", _OTHERS),
            ]
        present = {file.risk for file in self.owners.files} if self.owners else set()
        return [(risk.label, _RISKS[risk]) for risk in Risk if risk in present]

    def draw(self, painter: QPainter, room: QRectF) -> Iterator[Mark]:
        areas = [area for area in self.owners.areas if area.lines] if self.owners else []
        for area, box in zip(areas, squarify([area.lines for area in areas], room), strict=True):
            box = box.adjusted(1.5, 1.5, -1.5, -1.5)
            if box.width() > 50 and box.height() > 2.5 * _CAPTION:
                caption = QRectF(box.x(), box.y(), box.width(), _CAPTION)
                painter.setPen(QColor(self.colours.text))
                self.write(
                    painter, caption, "(top folder)" if area.path == "." else area.path, Qt.AlignmentFlag.AlignVCenter
                )
                yield _mark(caption, area)
                box.setTop(caption.bottom())
            if box.isValid():
                yield from self._draw_files(painter, area, box)

    def _draw_files(self, painter: QPainter, area: "Holding", box: QRectF) -> Iterator[Mark]:
        """Files too small to see share one tile, which stands for their area."""
        least = _SMALLEST * area.lines / (box.width() * box.height())
        tiles = [(file.lines, file) for file in self._files[area.path] if file.lines >= least]
        if rest := area.lines - sum(lines for lines, _ in tiles):
            tiles = sorted([*tiles, (rest, area)], key=lambda tile: -tile[0])
        for (_, holding), tile in zip(tiles, squarify([lines for lines, _ in tiles], box), strict=True):
            holder = holding.holders[0].email if holding.holders else ""
            colour = self._people.get(holder, _OTHERS) if self.by_person else _RISKS[holding.risk]
            corners = tile.topLeft().toPoint(), tile.bottomRight().toPoint()  # whole pixels, so that every gap shows
            painter.fillRect(QRect(*corners).adjusted(0, 0, -2, -2), QColor(colour))
            if tile.width() > 44 and tile.height() > 18:
                painter.setPen(QColor(_INK))
                name = "small files" if holding is area else holding.path.rpartition("/")[2]
                self.write(painter, tile.adjusted(3, 2, -3, 0), name, Qt.AlignmentFlag.AlignTop)
            yield _mark(tile, holding)


def _mark(box: QRectF, holding: "Holding") -> Mark:
    holders = ", ".join(f"{holder.name} {holder.share:.0%}" for holder in holding.holders)
    return Mark(box, f"{holding.path} · {holding.lines:,} lines · {holding.risk.label}\n{holders}", holding.path)
