"""The user's settings, in a TOML file."""

import sqlite3
import tomllib
from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import msgspec
from msgspec import Meta

from repotell.engine.home.storage import data_folder, storage_errors, write_atomically
from repotell.errors import Action, RepotellError, RequestError

FORMAT = 1
_LOCK_SECONDS = 60


@dataclass(frozen=True)
class Settings:
    model: str = "mistral"
    """An Ollama model, the path of a .gguf file, or empty for no text generation."""
    ollama_host: str = ""
    """Where Ollama listens, unless OLLAMA_HOST says so."""
    allowed_hosts: tuple[str, ...] = ()
    """Other machines that may be sent prompts, such as a team's own GPU server."""
    temperature: Annotated[float, Meta(ge=0, le=2)] = 0.2
    context_window: Annotated[int, Meta(ge=2048, le=1_000_000)] = 8192
    """In tokens. A model's own limit applies if it is lower."""
    model_timeout: Annotated[float, Meta(gt=0, le=86_400)] = 900.0
    """Seconds for which the model may be silent, or a download stuck."""
    embedding_model: str = ""
    """Empty for the standard model, a folder that holds an ONNX model, or `ollama:NAME`."""
    audience: Literal["users", "developers"] = "users"
    notes_template: str = ""
    """The path of the user's own template for release notes."""
    agent_steps: Annotated[int, Meta(ge=1, le=1000)] = 30
    agent_minutes: Annotated[float, Meta(gt=0, le=10_000)] = 60.0
    agent_tokens: Annotated[int, Meta(ge=1000)] = 300_000
    command_seconds: Annotated[float, Meta(gt=0, le=86_400)] = 300.0
    """For each command that the agent runs."""
    command_megabytes: Annotated[int, Meta(ge=64)] = 4096
    theme: Literal["system", "light", "dark"] = "system"

    @staticmethod
    def file() -> Path:
        return data_folder() / "settings.toml"

    @classmethod
    def load(cls) -> Self:
        file = cls.file()
        try:
            with storage_errors():
                values = tomllib.loads(file.read_text("utf-8-sig")) if file.exists() else {}
            if (version := msgspec.convert(values.pop("format", FORMAT), int, strict=False)) > FORMAT:
                raise RepotellError(f"{file} has format {version}, from a newer repotell.", "Upgrade repotell.")
            return cls._checked(values)
        except (ValueError, msgspec.ValidationError) as error:
            raise RepotellError(f"{file} is damaged: {error}.", "Mend it, or delete it to get the defaults.") from error

    def changed(self, **values: Any) -> Self:
        """A copy with other values, which may be given as text."""
        try:
            return self._checked(asdict(self) | values)
        except (ValueError, msgspec.ValidationError) as error:
            hint = Action("terminal_only", "See `repotell config`.")
            raise RequestError(f"That setting is not valid: {error}.", action=hint) from error

    @classmethod
    def update(cls, **values: Any) -> Self:
        """Change the saved settings. Writers take turns, so that none undoes another's change."""
        # An exclusive transaction is a lock that dies with its holder, and needs no slow import.
        with storage_errors(), closing(sqlite3.connect(cls.file().with_suffix(".lock"), timeout=_LOCK_SECONDS)) as lock:
            lock.execute("BEGIN EXCLUSIVE")
            (settings := cls.load().changed(**values)).save()
        return settings

    def save(self) -> None:
        """Replaces all that is saved."""
        import tomli_w

        defaults = asdict(Settings())
        chosen = {name: value for name, value in asdict(self).items() if value != defaults[name]}
        with storage_errors():
            write_atomically(self.file(), tomli_w.dumps({"format": FORMAT} | chosen).encode(), mode=0o600)

    @classmethod
    def _checked(cls, values: dict[str, Any]) -> Self:
        if unknown := sorted(values.keys() - cls.__dataclass_fields__.keys()):
            raise ValueError(f"there is no setting named {unknown[0]}")
        return msgspec.convert(values, cls, strict=False)
