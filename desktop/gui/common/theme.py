"""Colours and icons, light or dark."""

from functools import cache
from string import Template
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from repotell import resources


class Colours(NamedTuple):
    page: str
    panel: str
    hover: str
    line: str
    text: str
    muted: str
    accent: str
    link: str
    chosen: str
    good: str
    bad: str
    caution: str
    added: str
    removed: str
    marked: str
    keyword: str
    string: str
    name: str


LIGHT = Colours(
    page="#ffffff",
    panel="#f5f6f8",
    hover="#eaecf0",
    line="#dcdfe5",
    text="#1d2230",
    muted="#5f6878",
    accent="#2f62d8",
    link="#2558c9",
    chosen="#e2eafc",
    good="#1a7a48",
    bad="#c0342f",
    caution="#8f5b00",
    added="#e2f6e9",
    removed="#fde8e7",
    marked="#fff5d4",
    keyword="#8a3ab9",
    string="#1a7a48",
    name="#1c5bb8",
)
DARK = Colours(
    page="#191b20",
    panel="#21242b",
    hover="#2c3039",
    line="#363b46",
    text="#e3e6ec",
    muted="#9aa3b2",
    accent="#3b6fe0",
    link="#86adff",
    chosen="#283654",
    good="#63cf98",
    bad="#ff8c85",
    caution="#e8b85c",
    added="#1a3326",
    removed="#40222a",
    marked="#3a331c",
    keyword="#d0a0f5",
    string="#8fd6a4",
    name="#86b8ff",
)
ZOOMS = (80, 90, 100, 110, 125, 150, 175, 200)
_SIZES = {"small": 0.9, "heading": 1.2, "title": 1.7}
_ROLES = {
    "page": ("Window", "Base", "Button"),
    "panel": ("AlternateBase", "ToolTipBase"),
    "text": ("WindowText", "Text", "ButtonText", "ToolTipText", "HighlightedText"),
    "muted": ("PlaceholderText",),
    "line": ("Mid", "Dark", "Light"),
    "link": ("Link", "LinkVisited"),
    "chosen": ("Highlight",),
    "accent": ("Accent",),
}


class Theme(QObject):
    """`choice` is "light", "dark" or "system", which follows the desktop as it changes. `zoom` is one of `ZOOMS`."""

    changed = Signal()
    """The colours have changed, or the size of text: `QApplication.font`, `code_font` and `text_style` give the new."""

    def __init__(self, parent: QObject, choice: str, zoom: int) -> None:
        super().__init__(parent)
        self.choice = choice
        self.zoom = zoom if zoom in ZOOMS else 100
        self.colours = self._wanted()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow)

    def choose(self, choice: str) -> None:
        self.choice = choice
        self._follow()

    def zoom_to(self, zoom: int) -> None:
        if zoom != self.zoom:
            self.zoom = zoom
            self.apply()
            self.changed.emit()

    def _wanted(self) -> Colours:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        return DARK if self.choice == "dark" or (self.choice == "system" and system_is_dark) else LIGHT

    def _follow(self) -> None:
        if (wanted := self._wanted()) is not self.colours:
            self.colours = wanted
            self.apply()
            self.changed.emit()

    def apply(self) -> None:
        palette, colours = QPalette(), self.colours._asdict()
        for colour, roles in _ROLES.items():
            for role in roles:
                palette.setColor(QPalette.ColorRole[role], QColor(colours[colour]))
        for role in _ROLES["text"]:
            palette.setColor(QPalette.ColorGroup.Disabled, QPalette.ColorRole[role], QColor(self.colours.muted))
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.setPalette(palette)
        font, points = application.font(), usual_points() * self.zoom / 100
        if font.pointSizeF() != points:
            font.setPointSizeF(points)
            application.setFont(font)
        sizes = {name: round(points * share) for name, share in _SIZES.items()}
        style = Template(resources.text("styles/window.qss"))
        application.setStyleSheet(style.substitute(colours | sizes, icons=resources.path("icons").as_posix()))


@cache
def icon(name: str) -> QIcon:
    return QIcon(str(resources.path(f"icons/{name}.svg")))


@cache
def usual_points() -> float:
    """The size of text at 100%. It is first asked for before any zoom."""
    return QApplication.font().pointSizeF()


def code_font() -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setPointSizeF(QApplication.font().pointSizeF() * _SIZES["small"])
    return font


def text_style(colours: Colours, points: float | None = None) -> str:
    """CSS for rendered Markdown, whose text has that size or else the window's."""
    return _text_style(colours, round((points or QApplication.font().pointSizeF()) * _SIZES["small"], 1))


@cache
def _text_style(colours: Colours, small: float) -> str:
    style = Template(resources.text("styles/text.css"))
    return style.substitute(
        colours._asdict(), mono=code_font().family(), sans=QApplication.font().family(), small=small
    )
