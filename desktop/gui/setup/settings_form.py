"""The settings that the Models pane does not hold, in groups."""

import os
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QStackedWidget,
    QWidget,
)

from repotell.desktop.gui.common.remedies import explained
from repotell.desktop.gui.common.rows import RowDelegate
from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.theme import ZOOMS
from repotell.desktop.gui.common.widgets import button, column, label, row
from repotell.desktop.gui.document.exporting import choose_files, choose_folder
from repotell.errors import RepotellError

Control = QComboBox | QLineEdit | QDoubleSpinBox
_CHARACTERS_WIDE = 100


class Field(NamedTuple):
    setting: str
    caption: str
    control: Control
    help: str = ""
    browse: Callable[[QLineEdit], object] | None = None


def _choice(*values: str) -> QComboBox:
    box = QComboBox()
    for value in values:
        box.addItem(value.capitalize(), value)
    return box


def _number(least: float, most: float, step: float, unit: str = "") -> QDoubleSpinBox:
    box = QDoubleSpinBox(decimals=0 if step >= 1 else 2, suffix=unit and f" {unit}", singleStep=step)
    box.setRange(least, most)
    return box


def _text(blank: str) -> QLineEdit:
    return QLineEdit(placeholderText=blank, clearButtonEnabled=True)


def _pick_template(field: QLineEdit) -> None:
    kinds = "Jinja templates (*.j2 *.jinja *.md)"
    choose_files(field, "Choose a template", lambda files: field.setText(str(files[0])), kinds)


def _pick_model(field: QLineEdit) -> None:
    choose_folder(field, "Choose an ONNX model's folder", lambda folder: field.setText(str(folder)))


def _groups() -> dict[str, list[Field]]:
    elsewhere = "Other machines that may be sent your code, such as your team's own GPU server."
    embedding = "A folder that holds an ONNX model, or ollama:NAME."
    return {
        "Appearance": [
            Field("theme", "&Theme", _choice("system", "light", "dark")),
            Field("zoom", "Text si&ze", _choice(*(f"{zoom}%" for zoom in ZOOMS))),
        ],
        "Release notes": [
            Field("audience", "&Audience", _choice("users", "developers"), "Developers also get internal work."),
            Field("notes_template", "T&emplate", _text("The standard one"), "A Jinja file.", _pick_template),
        ],
        "Model": [
            Field("temperature", "Tem&perature", _number(0, 2, 0.1), "Lower keeps closer to the facts."),
            Field("context_window", "&Context window", _number(2048, 1_000_000, 1024, "tokens")),
            Field("model_timeout", "&Longest silence", _number(1, 86_400, 60, "seconds")),
            Field(
                "ollama_host",
                "&Ollama's address",
                _text("127.0.0.1:11434"),
                "OLLAMA_HOST, if it is set, is used instead.",
            ),
            Field("allowed_hosts", "Allowed &hosts", _text("None: prompts stay on this device"), elsewhere),
        ],
        "Search": [Field("embedding_model", "E&mbedding model", _text("The standard one"), embedding, _pick_model)],
        "Tasks": [
            Field("agent_steps", "Most &steps", _number(1, 1000, 5)),
            Field("agent_minutes", "Longest tas&k", _number(1, 10_000, 10, "minutes")),
            Field("agent_tokens", "Most toke&ns", _number(1000, 1_000_000_000, 50_000)),
            Field("command_seconds", "Longest comman&d", _number(1, 86_400, 60, "seconds")),
            Field("command_megabytes", "Memo&ry for a command", _number(64, 10_000_000, 512, "MB")),
        ],
    }


class SettingsForm(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self._session = session
        self.controls: dict[str, Control] = {}
        self.groups, self._pages, self.problem = QListWidget(), QStackedWidget(), label(look="bad", wrap=True)
        for title, fields in _groups().items():
            self.groups.addItem(title)
            self._pages.addWidget(self._page(title, fields))
        self.groups.setAccessibleName("Groups of settings")
        self.groups.setItemDelegate(RowDelegate(self.groups))
        self.groups.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.groups.setFixedWidth(self.fontMetrics().horizontalAdvance("Release notes") + 48)
        self.groups.currentRowChanged.connect(self._pages.setCurrentIndex)
        self.groups.setCurrentRow(0)
        self.problem.hide()
        save = button("Save", self._save, "primary")
        save.setDefault(True)
        foot = row(label("The command line uses these too.", "muted"), None, button("Cancel", self.reject), save)
        self.setLayout(column(row(self.groups, self._pages, spacing=20), self.problem, foot, margins=(16, 16)))
        self.setWindowTitle("Settings")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(min(parent.width(), _CHARACTERS_WIDE * self.fontMetrics().averageCharWidth()))
        self._fill(asdict(session.app.settings) | {"zoom": f"{session.theme.zoom}%"})
        self._opened_with = self._values()

    def _page(self, title: str, fields: list[Field]) -> QWidget:
        form = QFormLayout(horizontalSpacing=14, verticalSpacing=10)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for setting, caption, control, help, browse in fields:
            self.controls[setting] = control
            control.setAccessibleName(caption.replace("&", ""))
            line = row(control)
            if browse and isinstance(control, QLineEdit):
                line.addWidget(button("Browse…", partial(browse, control)))
            form.addRow(
                name := label(caption), column(line, *([label(help, "small", wrap=True)] if help else []), spacing=2)
            )
            name.setBuddy(control)
            name.setContentsMargins(0, 5, 0, 0)
            name.setAlignment(Qt.AlignmentFlag.AlignTop)
        page = QWidget()
        page.setLayout(column(label(title, "heading"), form, None, spacing=12))
        return page

    def _fill(self, values: dict[str, object]) -> None:
        for setting, control in self.controls.items():
            value = values[setting]
            if isinstance(control, QComboBox):
                control.setCurrentIndex(control.findData(value))
            elif isinstance(control, QDoubleSpinBox):
                control.setValue(float(str(value)))
            else:
                control.setText(", ".join(value) if isinstance(value, tuple) else str(value))

    def _values(self) -> dict[str, object]:
        values: dict[str, object] = {}
        for setting, control in self.controls.items():
            if isinstance(control, QComboBox):
                values[setting] = control.currentData()
            elif isinstance(control, QDoubleSpinBox):
                values[setting] = control.value() if control.decimals() else round(control.value())
            else:
                values[setting] = control.text().strip()
        return values | {"allowed_hosts": tuple(str(values["allowed_hosts"]).replace(",", " ").split())}

    def _save(self) -> None:
        """Saves only what was changed here, since a command may have changed the rest."""
        changed = {name: value for name, value in self._values().items() if value != self._opened_with[name]}
        zoom = changed.pop("zoom", None)
        try:
            self._session.app.settings.changed(**changed)
            changed |= _checked_paths(changed)
        except RepotellError as error:
            self.problem.setText(explained(error))
            self.problem.show()
            return
        if zoom:
            self._session.zoom_to(int(str(zoom).removesuffix("%")))
        self._session.configure(**changed)
        self.accept()


def _checked_paths(changed: dict[str, object]) -> dict[str, object]:
    """Absolute, since a command may be run from any folder."""
    paths: dict[str, object] = {}
    for setting, noun, exists in (("notes_template", "file", Path.is_file), ("embedding_model", "folder", Path.is_dir)):
        written = str(changed.get(setting, ""))
        if written and not (noun == "folder" and written.startswith("ollama:")):
            if not exists(path := Path(os.path.expanduser(written)).absolute()):  # noqa: PTH111 (that raises for ~nobody)
                raise RepotellError(f"There is no {noun} {written}.", "Choose one with Browse, or leave it empty.")
            paths[setting] = str(path)
    return paths
