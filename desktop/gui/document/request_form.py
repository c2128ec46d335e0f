"""The form of a kind of document, made from its parameters. It ends in a message, like any other request."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QCompleter, QLineEdit, QWidget

from repotell.desktop.gui.common.day_edit import DayEdit
from repotell.desktop.gui.common.forms import Form
from repotell.engine.documents.days import seconds_of
from repotell.engine.documents.kind import Holds, Kind, Option
from repotell.engine.routing.route import UNRELEASED, written_range

if TYPE_CHECKING:
    from repotell.engine.chat.completion import Completions
    from repotell.engine.home.settings import Settings

Control = QComboBox | QCheckBox | QLineEdit


class RequestForm(Form):
    """`controls` has one for each labelled parameter, or two for a range. A setting of its name gives its default."""

    def __init__(
        self,
        parent: QWidget,
        kind: Kind,
        names: "Completions",
        settings: "Settings",
        submit: Callable[[dict[str, object]], object],
    ) -> None:
        super().__init__(parent, kind.label, kind.summary, "Write")
        self._options = {name: option for name, option in kind.options.items() if option.label}
        self.controls = {
            name: self._add(option, names, getattr(settings, name, "")) for name, option in self._options.items()
        }
        self.accepted.connect(lambda: submit(self._values()))
        self._enable()

    def _add(self, option: Option, names: "Completions", default: str) -> list[Control]:
        control: Control
        match option.holds:
            case Holds.RANGE:
                end = _picker(names.tags, "Unreleased work", next(iter(names.tags), ""))
                start = _picker(names.tags, "The release before it")
                self.add(option.label, end)
                self.add("&Since", start)
                return [start, end]
            case Holds.FLAG:
                control = QCheckBox(option.label)
                control.toggled.connect(self._enable)
                self.fields.addRow("", control)
                return [control]
            case Holds.CHOICE:
                control = QComboBox()
                control.addItems([choice.capitalize().replace("-", " ") for choice in option.choices])
                control.setCurrentText(default.capitalize())
            case Holds.PERSON:
                control = _picker([*option.suggested, *names.people], option.blank or "A name or an address")
            case Holds.PATH:
                control = _picker([path for path in names.paths if path.endswith("/")], "The whole repository")
            case Holds.FIRST_DAY | Holds.LAST_DAY:
                control = DayEdit(option.blank, last=option.holds is Holds.LAST_DAY)
            case Holds.TEXT | Holds.VERSION | Holds.BRANCH | Holds.THING:
                control = QLineEdit(placeholderText=option.blank)
            case _:
                raise NotImplementedError(f"The form has no control for {option.holds}.")
        (control.textChanged if isinstance(control, QLineEdit) else control.currentTextChanged).connect(self._enable)
        self.add(option.label, control)
        return [control]

    def _value(self, name: str) -> object:
        control = self.controls[name][0]
        if isinstance(control, QCheckBox):
            return control.isChecked()
        if isinstance(control, DayEdit):
            return control.day and seconds_of(control.day, last=self._options[name].holds is Holds.LAST_DAY)
        texts = [
            (one.currentText() if isinstance(one, QComboBox) else one.text()).strip() for one in self.controls[name]
        ]
        if self._options[name].holds is Holds.RANGE:
            return written_range(*texts) or UNRELEASED
        return texts[0].lower().replace(" ", "-") if self._options[name].holds is Holds.CHOICE else texts[0]

    def _names_coming_release(self) -> bool:
        return any(self._value(name) for name, option in self._options.items() if option.holds is Holds.VERSION)

    def _values(self) -> dict[str, object]:
        values = {name: self._value(name) for name in self.controls}
        excluded = {other for name, value in values.items() if value for other in self._options[name].excludes}
        excluded |= {name for name, option in self._options.items() if option.needs and not values[option.needs]}
        return {name: value for name, value in values.items() if name not in excluded}

    def _enable(self) -> None:
        values = self._values()
        for name, controls in self.controls.items():
            for control in controls:
                control.setEnabled(name in values)
            if self._options[name].holds is Holds.RANGE and self._names_coming_release():
                controls[-1].setEnabled(False)
                cast("QComboBox", controls[-1]).setEditText("")
        is_whole = all(values.get(name) for name, option in self._options.items() if option.required)
        days = [control for name in values for control in self.controls[name] if isinstance(control, DayEdit)]
        self.submit.setEnabled(is_whole and all(day.is_valid for day in days))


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
