"""What a right-click on code offers: to explain it, to say who knows it, and to find its callers."""

import re
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QMenu

from repotell.desktop.gui.code.code_view import CodeView
from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.widgets import literal, menu_item, shortened
from repotell.engine.forges.citations import Source

if TYPE_CHECKING:
    from repotell.engine.code.graph import Symbol
    from repotell.engine.code.outline import Outline

_NAME = re.compile(r"[^\W\d]\w*")
_NOT_NAMES = ("keyword", "string", "muted")
_LONGEST_NAME = 40


def name_at(view: CodeView, cursor: QTextCursor, outline: "Outline | None") -> str:
    """Empty for a keyword, a comment, a string or, where the file is parsed, a name that only its function has."""
    word, row = QTextCursor(cursor), view.row_of(cursor.block())
    word.select(QTextCursor.SelectionType.WordUnderCursor)
    name = word.selectedText()
    word.setPosition(word.selectionStart())
    if not (row and (row.old or row.new) and _NAME.fullmatch(name)) or view.colour_at(word) in _NOT_NAMES:
        return ""
    if outline is None or outline.references_to(name):
        return name
    imported = (local for each in outline.imports for pair in each.names for local in pair)
    return name if name in imported or any(found.name == name for found in outline.definitions) else ""


class Asker(QObject):
    """Each item sends a message with its route, so that it is answered the same way in any mode."""

    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self._session = session

    def offer_name(self, menu: QMenu, name: str, path: str, line: int) -> None:
        shown = literal(shortened(name, _LONGEST_NAME))
        menu_item(menu, f"Explain {shown}", partial(self._about_name, "explain", name, path, line))
        menu_item(menu, f"Who knows {shown}?", partial(self._about_name, "who", name, path, line))
        self.offer_callers(menu, name, path, line)
        menu.addSeparator()

    def offer_callers(self, menu: QMenu, name: str, path: str, line: int) -> None:
        shown = literal(shortened(name, _LONGEST_NAME))
        menu_item(menu, f"Find callers of {shown}", partial(self._about_name, "callers", name, path, line))

    def offer_lines(self, menu: QMenu, path: str, first: int, last: int) -> None:
        lines, place = f"line {first}" if first == last else f"lines {first}–{last}", Source(path, first, last).label
        menu_item(menu, f"Explain {lines}", partial(self.explain, place))
        menu_item(menu, f"Who knows {lines}?", partial(self._question, f"Who knows `{place}`?"))

    def explain(self, thing: str) -> None:
        self._session.asked.emit(f"Explain `{thing}`", "explain", {"thing": thing})

    def _question(self, question: str) -> None:
        self._session.asked.emit(question, "question", {"question": question})

    def _about_name(self, wanted: str, name: str, path: str, line: int) -> None:
        from repotell.engine.code.pointing import meant_by

        if workspace := self._session.workspace:
            self._session.said.emit(f"Looking for {name}…")
            self._session.start(
                self,
                lambda job: workspace.call(lambda repository, job: meant_by(repository, job, name, path, line), job),
                partial(self._ask, wanted, name),
                slot="name",
            )

    def _ask(self, wanted: str, name: str, meant: "list[Symbol]") -> None:
        """Where several definitions may be meant, the bare name is sent, and the reply says which it took."""
        self._session.said.emit("" if meant else f"No definition of {name} was found in this repository.")
        if not meant:
            return
        one = meant[0] if len(meant) == 1 else None
        if wanted == "explain":
            self.explain(f"{one.path}::{one.definition.qualified}" if one else name)
            return
        thing = f"`{one.definition.qualified}` in `{one.path}`" if one else f"`{name}`"
        self._question(f"Who knows {thing}?" if wanted == "who" else f"What calls {thing}?")
