"""The quiet label above a reply. Its menu says why the message was taken that way, and offers the other ways."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QMenu, QWidget, QWidgetAction

from repotell.desktop.gui.common.widgets import Line, button, column, label, menu_item, row, tip
from repotell.engine.routing.route import DESTINATIONS, Route, label_of

_MENU_CHARACTERS = 40
_SELF_EVIDENT = ("scope", "person", "thing")


def route_label(route: Route, reroute: Callable[[str], object], lacks: Sequence[str] = ()) -> QHBoxLayout:
    """`lacks` says what the reply was written without."""
    opener = button(route.label, look="route")
    opener.setToolTip(tip(" ".join(_reasons(route))))
    opener.setMenu(menu := QMenu(opener))
    menu.aboutToShow.connect(partial(_fill, menu, route, reroute, lacks))
    found = [
        value if name in _SELF_EVIDENT else f"{name} {value}" for name, value in route.details if name != "problem"
    ]
    return row(opener, Line(" · ".join(found), "small"), spacing=4)


def _reasons(route: Route) -> list[str]:
    if route.decided_by == "user":
        return ["You chose this."]
    sureness = f"{route.confidence:.0%} sure that this is what you asked for. That is no measure of the reply."
    return [sureness, route.rationale] if route.rationale else [sureness]


def _fill(menu: QMenu, route: Route, reroute: Callable[[str], object], lacks: Sequence[str]) -> None:
    if not menu.isEmpty():
        return
    why, holder = QWidget(), QWidgetAction(menu)
    lines = [label(line, "muted", wrap=True) for line in (*_reasons(route), *lacks)]
    why.setLayout(layout := column(*lines, margins=(12, 6), spacing=4))
    width = _MENU_CHARACTERS * menu.fontMetrics().averageCharWidth()
    why.setFixedSize(width, layout.totalHeightForWidth(width))
    holder.setDefaultWidget(why)
    menu.addAction(holder)
    menu.addSeparator()
    menu.addAction("Do it instead as:").setEnabled(False)
    for kind in dict.fromkeys([*route.alternatives, *DESTINATIONS]):
        if kind in DESTINATIONS and kind not in ("invalid", route.kind):
            menu_item(menu, label_of(kind), partial(reroute, kind))
