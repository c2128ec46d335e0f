"""Shows who was joined with whom, and lets the user join or part them."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from repotell.desktop.gui.common.remedies import explained
from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.widgets import button, column, confirm, label, row
from repotell.engine.history.spellings import fold
from repotell.errors import RepotellError
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.engine.ownership.roster import Member, Roster
    from repotell.engine.workspace import Workspace

_SPELLING = Qt.ItemDataRole.UserRole
_HELP = (
    "Authors who share an address, a forge account or a full name count as one person in every document. "
    "Select several people to join them, or one spelling to part it. Nothing in the repository is changed."
)


class PeopleDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, workspace: "Workspace") -> None:
        super().__init__(parent)
        self._session, self._workspace = session, workspace
        self._roster: Roster | None = None
        self._rows: list[tuple[QTreeWidgetItem, str]] = []
        self.setWindowTitle(f"People of {workspace.repository.name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(860, 600)
        self.filter = QLineEdit(placeholderText="Find a name or an address", clearButtonEnabled=True)
        self.filter.setAccessibleName("Find a person")
        self.filter.textChanged.connect(self._narrow)
        self.tree = self._make_tree()
        self._status, self._problem = label("Reading the authors…", "muted"), label(look="bad", wrap=True)
        self._join, self._part = button("Join", self._join_selected), button("Part", self._part_selected)
        self._reset, self._copy = (
            button("Undo my changes…", self._ask_to_reset),
            button("Copy .mailmap lines", self._export),
        )
        close = button("Close", self.accept, "primary")
        close.setDefault(True)
        layout = column(
            label(_HELP, "muted", wrap=True),
            self.filter,
            self.tree,
            self._problem,
            self._status,
            row(self._join, self._part, self._reset, None, self._copy, close),
            margins=(20, 16),
            spacing=10,
        )
        self.setLayout(layout)
        self._run(lambda job: workspace.people(job=job), essential=False)

    def _make_tree(self) -> QTreeWidget:
        tree = QTreeWidget()
        tree.setUniformRowHeights(True)
        tree.setAccessibleName("People")
        tree.setHeaderLabels(["Person", "Commits", "Joined by"])
        tree.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        tree.header().setStretchLastSection(False)
        tree.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        tree.itemSelectionChanged.connect(self._enable)
        return tree

    def _run(self, work: Callable[[Job], "Roster"], *, essential: bool = True) -> None:
        self._problem.hide()
        self.tree.setEnabled(False)
        self._enable()
        self._session.start(self, work, self._show, failed=self._refused, essential=essential)

    def _show(self, roster: "Roster") -> None:
        self._roster = roster
        self.tree.clear()
        self._rows = [(_item(one), fold(" ".join(way.text for way in one.spellings))) for one in roster.people]
        self.tree.addTopLevelItems([item for item, _ in self._rows])
        self.tree.expandAll()
        self.tree.setEnabled(True)
        joined = sum(bool(member.joined_by) for member in roster.people)
        self._status.setText(f"People: {len(roster.people):,}. Under several spellings: {joined:,}.")
        self._narrow()
        self._enable()

    def _refused(self, error: RepotellError) -> None:
        self._problem.setText(explained(error))
        self._problem.show()
        self.tree.setEnabled(True)
        self._enable()

    def _narrow(self) -> None:
        """Selected people stay in view, so that two can be found one after the other."""
        words = fold(self.filter.text()).split()
        for item, text in self._rows:
            item.setHidden(not item.isSelected() and not all(word in text for word in words))

    def _selected_people(self) -> list[QTreeWidgetItem]:
        """The busiest first, whose name the others then take."""
        people = {item.parent() or item for item in self.tree.selectedItems()}
        return sorted(people, key=self.tree.indexOfTopLevelItem)

    def _enable(self) -> None:
        ready, selected = self.tree.isEnabled(), self.tree.selectedItems()
        self._join.setEnabled(ready and len(self._selected_people()) > 1)
        self._part.setEnabled(ready and len(selected) == 1 and selected[0].parent() is not None)
        self._reset.setEnabled(ready and bool(self._roster and self._roster.customised))
        self._copy.setEnabled(ready and bool(self._roster and self._roster.mailmap))

    def _join_selected(self) -> None:
        spellings = [item.data(0, _SPELLING) for item in self._selected_people()]
        self._run(lambda job: self._workspace.join_people(*spellings, job=job))

    def _part_selected(self) -> None:
        spelling = self.tree.selectedItems()[0].data(0, _SPELLING)
        self._run(lambda job: self._workspace.part_people(spelling, job=job))

    def _ask_to_reset(self) -> None:
        def reset() -> None:
            self._run(lambda job: self._workspace.reset_people(job=job))

        confirm(self, "Undo all your joins and partings?", "Those of .mailmap and the team stay.", "Undo", reset)

    def _export(self) -> None:
        if self._roster:
            QApplication.clipboard().setText("".join(f"{line}\n" for line in self._roster.mailmap))
            self._status.setText("Copied. Add the lines to .mailmap, and git will join the same people.")


def _item(member: "Member") -> QTreeWidgetItem:
    title = f"{member.name} (bot)" if member.bot and "[bot]" not in member.name else member.name
    if not member.joined_by:
        title += f" <{member.email}>"
    item = _row(title, member.commits, ", ".join(member.joined_by), member.spellings[0].text)
    for spelling in member.spellings if member.joined_by else ():
        item.addChild(_row(spelling.text, spelling.commits, "", spelling.text))
    return item


def _row(title: str, commits: int, reason: str, spelling: str) -> QTreeWidgetItem:
    item = QTreeWidgetItem([title, f"{commits:,}", reason])
    item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    item.setData(0, _SPELLING, spelling)
    return item
