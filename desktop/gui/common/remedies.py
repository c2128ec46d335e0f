"""How the window words each action that would mend something."""

from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.widgets import button, notice
from repotell.errors import Action, ActionKind, RepotellError


class Offer(NamedTuple):
    """A sentence, and the button that runs one of the window's commands."""

    words: str = ""
    button: str = ""
    command: str = ""


_MODELS, _SETTINGS = ("Set up…", "models"), ("Settings…", "settings")
_CHOOSE_OR_DOWNLOAD = "Choose that, or download the other, under View → Models."
OFFERS: dict[ActionKind, Offer] = {
    "start_ollama": Offer("Start it under View → Models.", *_MODELS),
    "restart_ollama": Offer("Restart it, and check it under View → Models.", *_MODELS),
    "pull_model": Offer("Download it under View → Models.", *_MODELS),
    "set_up": Offer("Set one up under View → Models.", *_MODELS),
    "diagnose": Offer("See what works under View → Models.", *_MODELS),
    "change_setting": Offer("Change it under File → Settings.", *_SETTINGS),
    "allow_host": Offer("If it is your own server, allow it under File → Settings.", *_SETTINGS),
    "index": Offer("It fills in by itself."),
    "replace_file": Offer("Choose another name."),
    "terminal_only": Offer(),
}


def worded(message: str, action: Action | None) -> str:
    """A message ends in its action's command, which gives way to the window's words."""
    if not action:
        return message
    words = _CHOOSE_OR_DOWNLOAD if action.instead else OFFERS[action.kind].words
    return f"{message.removesuffix(action.command).rstrip()} {words}".rstrip()


def explained(error: RepotellError) -> str:
    return worded(str(error), error.action)


def remedy_notice(session: Session, message: str, action: Action | None, look: str, *others: QWidget) -> QWidget:
    offer = OFFERS[action.kind] if action else Offer()
    mend = [button(offer.button, lambda: session.command.emit(offer.command))] if offer.command else []
    return notice(worded(message, action), look, *mend, *others)
