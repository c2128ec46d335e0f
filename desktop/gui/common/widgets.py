"""Small parts that the panes are built from. None of them reads markup in the text that it is given."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QFrame,
    QHBoxLayout,
    QInputDialog,
    QLabel,
    QLayout,
    QMenu,
    QMessageBox,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from repotell.desktop.gui.common.theme import icon
from repotell.job import Progress

Box = TypeVar("Box", bound=QBoxLayout)
Part = QWidget | QLayout | None
"""None is a stretch."""
_LOOKS_THAT_SHRINK = ("tile", "chip", "idea")


def _filled(box: Box, parts: tuple[Part, ...], margins: tuple[int, int], spacing: int) -> Box:
    box.setContentsMargins(*margins, *margins)
    box.setSpacing(spacing)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part)
    return box


def row(*parts: Part, margins: tuple[int, int] = (0, 0), spacing: int = 6) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, margins, spacing)


def column(*parts: Part, margins: tuple[int, int] = (0, 0), spacing: int = 6) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, margins, spacing)


def frame(layout: QLayout, look: str = "") -> QFrame:
    made = QFrame()
    made.setProperty("look", look)
    made.setLayout(layout)
    return made


def centred(widget: QWidget, width: int) -> QHBoxLayout:
    widget.setMaximumWidth(width)
    layout = row(None, widget, None, spacing=0)
    layout.setStretch(1, 1000)
    return layout


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)


def tip(text: str) -> str:
    """For a tooltip, which would otherwise read markup."""
    return text and f'<p style="white-space: pre-wrap">{text.replace("&", "&amp;").replace("<", "&lt;")}</p>'


def literal(text: str) -> str:
    """For a button, a tab or a menu, where `&` marks a shortcut."""
    return text.replace("&", "&&")


def quoted(text: str) -> str:
    """The engine marks commands as a terminal's user would expect."""
    return re.sub(r"`([^`\n]+)`", r"“\1”", text)


def shortened(text: str, length: int) -> str:
    line = " ".join(text[: length * 4].split())
    return line if len(line) <= length else f"{line[: length - 1].rstrip()}…"


def label(text: str = "", look: str = "", *, wrap: bool = False) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setProperty("look", look)
    if wrap:
        made.setWordWrap(True)
        made.setMinimumWidth(1)  # a long word must not widen the pane
        made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return made


def message() -> QLabel:
    """Stands in the middle of a pane that has nothing else to show."""
    made = label(look="muted", wrap=True)
    made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    made.setMargin(32)
    return made


class _Button(QPushButton):
    """Given less room than its text needs, it ends the text in an ellipsis."""

    def paintEvent(self, event: QPaintEvent) -> None:
        from PySide6.QtWidgets import QStyle, QStyleOptionButton, QStylePainter  # too slow to load for the first frame

        self.initStyleOption(option := QStyleOptionButton())
        metrics, lacking = self.fontMetrics(), self.sizeHint().width() - self.width()
        room = metrics.horizontalAdvance(option.text) - lacking
        option.text = metrics.elidedText(option.text, Qt.TextElideMode.ElideRight, room) if lacking > 0 else option.text
        painter = QStylePainter(self)
        with painter:
            painter.drawControl(QStyle.ControlElement.CE_PushButton, option)


def button(text: str, action: Callable[[], object] | None = None, look: str = "", glyph: str = "") -> QPushButton:
    """With the look "glyph", the text is only its tooltip and its accessible name."""
    shape = _Button if look in _LOOKS_THAT_SHRINK else QPushButton
    made = shape("" if look == "glyph" else (" " if glyph else "") + literal(text))
    made.setAccessibleName(text)
    made.setProperty("look", look)
    made.setAutoDefault(False)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if glyph:
        made.setIcon(icon(glyph))
    if look == "glyph":
        made.setToolTip(text)
    if action:
        made.clicked.connect(lambda: action())
    return made


def choice_buttons(parent: QWidget, names: Iterable[str], choose: Callable[[str], object]) -> dict[str, QPushButton]:
    """One of them stays pressed."""
    group, made = QButtonGroup(parent), {name: button(name, partial(choose, name), "flat") for name in names}
    for choice in made.values():
        choice.setCheckable(True)
        group.addButton(choice)
    return made


def menu_item(menu: QMenu, text: str, action: Callable[[], object]) -> QAction:
    return menu.addAction(text, lambda: action())


def picture(glyph: str, size: int = 16) -> QLabel:
    made = QLabel()
    made.setPixmap(icon(glyph).pixmap(size))
    made.setFixedSize(size, size + 2)
    return made


def notice(text: str, look: str = "caution", *actions: QWidget) -> QFrame:
    layout = row(picture("warning"), label(quoted(text), wrap=True), *actions, margins=(10, 7), spacing=8)
    layout.setStretch(1, 1)
    made = frame(layout, look)
    made.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
    return made


def confirm(parent: QWidget, question: str, detail: str, verb: str, action: Callable[[], object]) -> None:
    box = QMessageBox(QMessageBox.Icon.NoIcon, "repotell", "", QMessageBox.StandardButton.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"{question}\n\n{detail}")
    box.addButton(verb, QMessageBox.ButtonRole.AcceptRole).clicked.connect(lambda: action())
    box.setDefaultButton(QMessageBox.StandardButton.Cancel)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def ask_for_text(parent: QWidget, title: str, caption: str, text: str, take: Callable[[str], object]) -> None:
    dialog = QInputDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setLabelText(caption)
    dialog.setTextValue(text)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.textValueSelected.connect(take)
    dialog.open()


class Line(QLabel):
    """One line of text that is cut to the room it has."""

    def __init__(self, text: str = "", look: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setProperty("look", look)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def minimumSizeHint(self) -> QSize:
        return QSize(20, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), shown)


class Busy(QWidget):
    """What is being done, and how far it is. Hidden while nothing is."""

    def __init__(self) -> None:
        super().__init__()
        self.caption = Line(look="muted")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._bar.setFixedWidth(72)
        self._row = row(self._bar, self.caption, spacing=8)
        self.setLayout(self._row)
        self.hide()

    def add(self, control: QWidget) -> None:
        self._row.addWidget(control)

    def report(self, event: object) -> None:
        if isinstance(event, Progress):
            share = min(1.0, event.done / event.total) if event.total else None
            self.caption.setText(event.label + ("…" if share is None else f" · {share:.0%}"))
            self._bar.setRange(0, 0 if share is None else 1000)
            self._bar.setValue(int((share or 0) * 1000))
            self.show()
