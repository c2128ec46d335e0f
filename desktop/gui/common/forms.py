"""Small forms for those who would rather click. Each ends in a message, like any other."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QCompleter, QDialog, QFormLayout, QLineEdit, QWidget

from repotell.desktop.gui.common.widgets import button, column, label, row

if TYPE_CHECKING:
    from repotell.engine.chat.completion import Completions
    from repotell.engine.routing.route import Route

Submit = Callable[[str, "Route"], object]


class Form(QDialog):
    def __init__(self, parent: QWidget, title: str, about: str, verb: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(460)
        self.fields = QFormLayout(horizontalSpacing=14, verticalSpacing=8)
        self.fields.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.submit = button(verb, self.accept, "primary")
        self.submit.setDefault(True)
        self._cancel = button("Cancel", self.reject)
        buttons = row(None, self._cancel, self.submit)
        heading = column(label(title, "heading"), label(about, "muted", wrap=True), spacing=2)
        self.setLayout(column(heading, self.fields, None, buttons, margins=(20, 16), spacing=12))

    def add(self, name: str, field: QWidget) -> None:
        field.setAccessibleName(name.replace("&", ""))
        self.fields.addRow(name, field)

    def open(self) -> None:
        items = (self.fields.itemAt(at, QFormLayout.ItemRole.FieldRole) for at in range(self.fields.rowCount()))
        fields = [field for item in items if item and (field := item.widget())]
        for earlier, later in pairwise([*fields, self._cancel, self.submit]):
            self.setTabOrder(earlier, later)
        fields[0].setFocus()
        super().open()


def _picker(choices: Sequence[str], placeholder: str, chosen: str = "") -> QComboBox:
    picker = QComboBox(editable=True, minimumContentsLength=20, maxVisibleItems=14)
    picker.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    picker.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
    picker.setModel(QStringListModel(list(choices), picker))
    if (completer := picker.completer()) and (field := picker.lineEdit()):
        completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        field.setPlaceholderText(placeholder)
    picker.setCurrentIndex(picker.findText(chosen))
    return picker


def _folder_picker(names: "Completions") -> QComboBox:
    return _picker([path for path in names.paths if path.endswith("/")], "The whole repository")


def chosen_route(intent: str, **values: Any) -> "Route":
    from repotell.engine.routing.route import Route

    return Route(intent=intent, **{name: value for name, value in values.items() if value})


class NotesForm(Form):
    def __init__(self, parent: QWidget, names: "Completions", audience: str, submit: Submit) -> None:
        super().__init__(parent, "Release notes", "Choose a release, or a range of tags, branches or commits.", "Write")
        self._send = submit
        self.end = _picker(names.tags, "Unreleased work", next(iter(names.tags), ""))
        self.start = _picker(names.tags, "The release before it")
        self.folder, self.audience = _folder_picker(names), QComboBox()
        self.audience.addItems(["Users", "Developers"])
        self.audience.setCurrentText(audience.capitalize())
        self.whole = QCheckBox("The whole changelog: every release")
        for name, field in (
            ("&Release", self.end),
            ("&Since", self.start),
            ("&Folder", self.folder),
            ("&Audience", self.audience),
        ):
            self.add(name, field)
        self.fields.addRow("", self.whole)
        self.whole.toggled.connect(self.end.setDisabled)
        self.whole.toggled.connect(self.start.setDisabled)

    def accept(self) -> None:
        whole, folder = self.whole.isChecked(), self.folder.currentText().strip()
        start, end = ("" if whole else picker.currentText().strip() for picker in (self.start, self.end))
        span = f"from {start} to {end or 'now'}" if start else f"for {end or 'unreleased work'}"
        prompt = ("The whole changelog" if whole else f"Release notes {span}") + f", in {folder}" * bool(folder)
        scope = {"whole_changelog": whole, "unreleased": not (whole or start or end)}
        audience = self.audience.currentText().lower()
        self._send(prompt, chosen_route("release_notes", from_=start, to=end, path=folder, audience=audience, **scope))
        super().accept()


class HandoverForm(Form):
    def __init__(self, parent: QWidget, names: "Completions", submit: Submit) -> None:
        super().__init__(parent, "Handover", "What someone holds, what is at risk, and who could take it on.", "Write")
        self._send = submit
        self.person, self.folder = _picker(names.people, "A name or an address"), _folder_picker(names)
        self.feature = QLineEdit(placeholderText="All of their work")
        for name, field in (("&Person", self.person), ("&Folder", self.folder), ("F&eature", self.feature)):
            self.add(name, field)
        self.submit.setEnabled(False)
        self.person.currentTextChanged.connect(lambda text: self.submit.setEnabled(bool(text.strip())))

    def accept(self) -> None:
        person, folder, feature = (
            t.strip() for t in (self.person.currentText(), self.folder.currentText(), self.feature.text())
        )
        prompt = f"Handover for {person}" + f", in {folder}" * bool(folder) + f", about {feature}" * bool(feature)
        self._send(prompt, chosen_route("handover", person=person, path=folder, feature=feature))
        super().accept()


class CloneForm(Form):
    def __init__(self, parent: QWidget, submit: Callable[[str], object], url: str = "") -> None:
        about = "This uses the network once. The clone is kept in repotell's data folder."
        super().__init__(parent, "Clone a repository", about, "Clone")
        self.url = QLineEdit(url, placeholderText="https://example.com/team/project.git")
        self.add("&URL", self.url)
        self.submit.setEnabled(bool(url))
        self.url.textChanged.connect(lambda text: self.submit.setEnabled(bool(text.strip())))
        self.accepted.connect(lambda: submit(self.url.text().strip()))
