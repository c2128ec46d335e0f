"""Small dialogs with a few fields."""

from collections.abc import Callable
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QWidget

from repotell.desktop.gui.common.widgets import button, column, label, row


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


class CloneForm(Form):
    def __init__(self, parent: QWidget, submit: Callable[[str], object], url: str = "") -> None:
        about = "This uses the network once. The clone is kept in repotell's data folder."
        super().__init__(parent, "Clone a repository", about, "Clone")
        self.url = QLineEdit(url, placeholderText="https://example.com/team/project.git")
        self.add("&URL", self.url)
        self.submit.setEnabled(bool(url))
        self.url.textChanged.connect(lambda text: self.submit.setEnabled(bool(text.strip())))
        self.accepted.connect(lambda: submit(self.url.text().strip()))
