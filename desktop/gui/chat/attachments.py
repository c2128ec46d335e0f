"""Files for a task, each with a description, and other repositories to read."""

import os
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.widgets import button, column, label, literal, menu_item, picture, row, shortened, tip
from repotell.job import Job


class Attachments(QWidget):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._rows: dict[Path, tuple[QWidget, QLineEdit | None]] = {}
        self.repositories: dict[Path, str] = {}
        self._layout = column(spacing=2)
        self.setLayout(self._layout)
        self.hide()

    @property
    def files(self) -> list[tuple[Path, str]]:
        return [(path, field.text().strip()) for path, (_, field) in self._rows.items() if field]

    @property
    def others(self) -> list[Path]:
        return [path for path, (_, field) in self._rows.items() if not field]

    def add(self, paths: list[Path]) -> None:
        """A folder is opened as a repository; files are checked, then attached."""
        files = [path for path in paths if not path.is_dir()]
        if folders := [path for path in paths if path not in files]:
            self._session.open(str(folders[0]))

        def check(_: Job) -> None:
            from repotell.engine.agent.inputs import checked
            from repotell.engine.agent.runs import Input

            checked([Input(path) for path in files])

        def add(_: None) -> None:
            for path in files:
                self._add_row(path, is_file=True)

        if files:
            self._session.start(self, check, add)

    def restore(self, files: list[tuple[Path, str]], others: list[Path]) -> None:
        """What has gone from the disk is passed over."""
        for path, description in files:
            if os.path.isfile(path):  # noqa: PTH113 (that raises for a folder that may not be entered)
                self._add_row(path, is_file=True, description=description)
        for root in filter(os.path.isdir, others):
            self._add_row(root, is_file=False)

    def fill_menu(self, menu: QMenu) -> None:
        menu.clear()
        menu.addAction("Attach files…", self.choose)
        if others := [root for root in self.repositories if root != self._session.root]:
            menu.addSeparator()
            menu.addAction("Also read these repositories:").setEnabled(False)
            for root in others:
                action = menu_item(menu, literal(self.repositories[root]), partial(self.toggle, root))
                action.setCheckable(True)
                action.setChecked(root in self._rows)

    def choose(self) -> None:
        from repotell.desktop.gui.document.exporting import choose_files

        choose_files(self, "Attach files", self.add, several=True)

    def toggle(self, root: Path) -> None:
        if root in self._rows:
            self.remove(root)
        else:
            self._add_row(root, is_file=False)

    def _add_row(self, path: Path, *, is_file: bool, description: str = "") -> None:
        if path in self._rows:
            return
        line, name, field = QWidget(), label(shortened(path.name, 24)), None
        name.setToolTip(tip(str(path)))
        if is_file:
            field = QLineEdit(description, placeholderText="What is it? (optional)")
            field.textChanged.connect(self.changed)
            field.setAccessibleName(f"Description of {path.name}")
        remove = button("Remove", lambda: self.remove(path), "glyph", "close")
        line.setLayout(row(picture("document" if is_file else "folder"), name, field, remove, margins=(4, 0)))
        self._rows[path] = line, field
        self._layout.addWidget(line)
        self.show()
        self.changed.emit()

    def remove(self, *paths: Path) -> None:
        for path in paths:
            line, _ = self._rows.pop(path)
            line.hide()
            line.deleteLater()
        self.setVisible(bool(self._rows))
        self.changed.emit()
