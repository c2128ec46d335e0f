"""The settings that the Models pane does not hold."""

from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QLineEdit, QSpinBox, QWidget

from repotell.desktop.gui.common.forms import Form
from repotell.desktop.gui.common.session import Session


def _choice(values: tuple[str, ...], chosen: str) -> QComboBox:
    box = QComboBox()
    box.addItems([value.capitalize() for value in values])
    box.setCurrentText(chosen.capitalize())
    return box


class SettingsForm(Form):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Settings", "The command line uses these too.", "Save")
        self._session, now = session, session.app.settings
        self.theme = _choice(("system", "light", "dark"), now.theme)
        self.audience = _choice(("users", "developers"), now.audience)
        self.template = QLineEdit(now.notes_template, placeholderText="The path of your own template")
        self.temperature = QDoubleSpinBox(maximum=2, singleStep=0.1, value=now.temperature)
        self.context = QSpinBox(minimum=2048, maximum=1_000_000, singleStep=1024, suffix=" tokens")
        self.context.setValue(now.context_window)
        self.patience = QSpinBox(minimum=1, maximum=86_400, singleStep=60, suffix=" seconds")
        self.patience.setValue(round(now.model_timeout))
        self.host = QLineEdit(now.ollama_host, placeholderText="127.0.0.1:11434")
        self.allowed = QLineEdit(", ".join(now.allowed_hosts), placeholderText="None: prompts stay on this device")
        self.allowed.setToolTip("Other machines that may be sent your code, such as your team's own GPU server.")
        self.embedding = QLineEdit(now.embedding_model, placeholderText="Standard; or a folder, or ollama:NAME")
        self.setMinimumWidth(520)
        for name, field in {
            "&Theme": self.theme,
            "&Audience of notes": self.audience,
            "Template for &notes": self.template,
            "Tem&perature": self.temperature,
            "&Context window": self.context,
            "&Wait for the model": self.patience,
            "&Ollama's address": self.host,
            "Allowed &hosts": self.allowed,
            "&Embedding model": self.embedding,
        }.items():
            self.add(name, field)
        self._opened_with = self._values()

    def accept(self) -> None:
        """Saves only what was changed here, since a command may have changed the rest."""
        changed = {name: value for name, value in self._values().items() if value != self._opened_with[name]}
        self._session.configure(**changed)
        super().accept()

    def _values(self) -> dict[str, object]:
        return {
            "theme": self.theme.currentText().lower(),
            "audience": self.audience.currentText().lower(),
            "notes_template": self.template.text().strip(),
            "temperature": self.temperature.value(),
            "context_window": self.context.value(),
            "model_timeout": self.patience.value(),
            "ollama_host": self.host.text().strip(),
            "allowed_hosts": tuple(self.allowed.text().replace(",", " ").split()),
            "embedding_model": self.embedding.text().strip(),
        }
