"""What a kind of document declares. Its command, form, menu item and route are all made from this."""

from collections.abc import Mapping
from dataclasses import MISSING, field, fields
from enum import Enum, auto
from typing import Any, NamedTuple

from repotell.engine.documents.days import seconds_of
from repotell.errors import RequestError

ROOT = "."


class Holds(Enum):
    """What a parameter's value is, and so how it is typed, picked and checked."""

    TEXT = auto()
    NUMBER = auto()
    FLAG = auto()
    CHOICE = auto()
    RANGE = auto()
    VERSION = auto()  # of a release with no tag yet, which ends the range
    BRANCH = auto()
    PERSON = auto()
    PATH = auto()  # within the repository
    THING = auto()  # a path, or a commit, a request or a name
    FILE = auto()  # anywhere on this machine
    REPOSITORIES = auto()
    FIRST_DAY = auto()  # as the Unix time at which it starts
    LAST_DAY = auto()  # as the Unix time of its last second


class Option(NamedTuple):
    """How a parameter is offered: in the terminal with `help` or as `positional`, in the form with a `label`."""

    holds: Holds
    help: str = ""
    metavar: str = ""
    positional: bool = False
    label: str = ""
    blank: str = ""
    """What leaving it out means."""
    choices: tuple[str, ...] = ()
    suggested: tuple[str, ...] = ()
    """What the form offers before the repository's own names."""
    excludes: tuple[str, ...] = ()
    needs: str = ""
    """The parameter without which it means nothing."""
    required: bool = False
    everywhere: bool = False
    """Whether it brings in the user's other repositories."""
    tells_root: bool = False
    """Whether a path to the repository's root comes as `ROOT`, and not as if it had been left out."""

    @property
    def is_offered(self) -> bool:
        """To a person or an editor. The others are set only by a conversation."""
        return self.positional or bool(self.help)

    @property
    def reaches_outside(self) -> bool:
        """Whether it has anything read that lies outside the repository."""
        return self.everywhere or self.holds in (Holds.FILE, Holds.REPOSITORIES)


def parameter(option: Option, default: Any = None) -> Any:
    """A field of a kind's parameters."""
    return field(default=MISSING if option.required else default, metadata={"option": option})


class Kind(NamedTuple):
    """`summary` is one sentence, which `details` follow in the command's help. With an `icon`, it is on the menu."""

    label: str
    summary: str
    parameters: type[Any]
    asked_for: str
    """What a request for it asks, for a model that has to choose among kinds."""
    details: str = ""
    icon: str = ""
    intent: str = ""
    """What `classify` calls it, if that is not its name."""
    saved: bool = True
    """Whether it is kept as a document, beside the chat, or is only a reply."""
    plain: bool = False
    """Whether its text is to be shown as it stands, not read as Markdown."""

    @property
    def options(self) -> dict[str, Option]:
        return {item.name: item.metadata["option"] for item in fields(self.parameters)}

    @property
    def has_form(self) -> bool:
        return any(option.label for option in self.options.values())

    def checked(self, values: Mapping[str, Any]) -> Any:
        """The typed parameters."""
        options = self.options
        if unknown := values.keys() - options.keys():
            raise RequestError(f"{self.label} takes no {min(unknown)}.", f"It takes: {', '.join(options)}.")
        given = {name: value for name, value in values.items() if value is not None and value is not False}
        for name, option in options.items():
            if name not in given:
                if option.required:
                    raise RequestError(f"{self.label} needs a {name}.", "Give one.")
            elif option.choices and given[name] not in option.choices:
                raise RequestError(f"There is no {name} named {given[name]}.", f"Choose {' or '.join(option.choices)}.")
            elif clash := next((other for other in option.excludes if other in given), None):
                raise RequestError(f"{self.label} can take {name} or {clash}, not both.", "Leave one of them out.")
            elif option.needs and option.needs not in given:
                raise RequestError(f"{self.label} can take {name} only with {option.needs}.", "Give both, or neither.")
            elif option.holds in (Holds.FIRST_DAY, Holds.LAST_DAY):
                given[name] = seconds_of(given[name], last=option.holds is Holds.LAST_DAY)
        return self.parameters(**given)
