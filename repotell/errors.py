"""Every failure that a user can meet, each with its cause and its remedy."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

ActionKind = Literal[
    "start_ollama",
    "restart_ollama",
    "pull_model",
    "set_up",
    "diagnose",
    "change_setting",
    "allow_host",
    "index",
    "replace_file",
    "terminal_only",
]
_COMMANDS: dict[ActionKind, str] = {
    "start_ollama": "Start it with `ollama serve`, or run `repotell setup`.",
    "restart_ollama": "Restart it with: ollama serve",
    "pull_model": "Run: ollama pull {}",
    "set_up": "Run `repotell setup`.",
    "diagnose": "Run `repotell doctor` to see why.",
    "change_setting": "Change it with `repotell config {}`.",
    "allow_host": "If it is your own server, run: repotell config allowed_hosts {}",
    "index": "`repotell index` completes it.",
    "replace_file": "Choose another name, or pass --force to replace it.",
    "terminal_only": "{}",
}


@dataclass(frozen=True)
class Action:
    """What would mend an error or a warning. `subject` is the model, setting or host, or a terminal's own hint."""

    kind: ActionKind
    subject: str = ""
    instead: str = ""
    """A model that is there already, and could be chosen in place of a missing one."""

    @property
    def command(self) -> str:
        """As a terminal words it. Every message that has an action ends in this."""
        if self.instead:
            return f"To use it, run `repotell config model {self.instead}`. Or run: ollama pull {self.subject}"
        return _COMMANDS[self.kind].format(self.subject)


class RepotellError(Exception):
    """The work failed."""

    def __init__(self, cause: str, remedy: str = "", action: Action | None = None) -> None:
        self.cause = cause
        self.remedy = f"{remedy} {action.command}".strip() if action else remedy
        self.action = action
        super().__init__(f"{cause} {self.remedy}".strip())


class RequestError(RepotellError):
    """The request cannot be met as written."""


class UnknownName(RequestError):
    """A tag or person that is missing, unknown or ambiguous; `problem` says which."""

    def __init__(self, problem: str, cause: str, remedy: str, candidates: Sequence[str] = ()) -> None:
        super().__init__(cause, remedy)
        self.problem = problem
        self.candidates = tuple(candidates)


class GitError(RepotellError):
    """A git command failed."""


class ModelError(RepotellError):
    """The model is absent, refused or failing."""


class ReplyCut(ModelError):
    """The model reached its token budget before it finished."""

    def __init__(self) -> None:
        super().__init__("The model ran past its budget of words.")


class ReplyLost(ModelError):
    """One reply failed, for a reason that says nothing of the next."""


class Overflow(ReplyLost):
    def __init__(self) -> None:
        cause = "The prompt and its reply are too long for the model's window."
        super().__init__(cause, action=Action("change_setting", "context_window"))


class Repetition(ReplyLost):
    def __init__(self) -> None:
        super().__init__("The model kept repeating itself, and was cut off.", "Try again, or another model.")


class Overthinking(ReplyLost):
    def __init__(self) -> None:
        super().__init__("The model reasoned at length, and never came to a reply.", "Try again, or another model.")


class Cancelled(RepotellError):
    def __init__(self) -> None:
        super().__init__("Stopped.")
