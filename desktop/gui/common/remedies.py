"""The engine words its remedies for a terminal. The window has places of its own for them."""

import re

MODELS = "View → Models"
_SETTINGS = "File → Settings"
_IN_THE_WINDOW = {
    r"`?repotell index`? completes it": "It fills in by itself",
    r"(?:Start|Restart) it with:? `?ollama serve`?(?:, or run `?repotell setup`?)?\.?": f"Start it under {MODELS}.",
    r"Run: ollama pull mistral$": f"Download it under {MODELS}.",
    r"Run `?repotell (?:setup|doctor)`?": f"Open {MODELS}",
    r"run `?repotell (?:setup|doctor)`?": f"open {MODELS}",
    r"`?repotell (?:setup|doctor)`?": MODELS,
    r"run: repotell config allowed_hosts \S+": f"allow it under {_SETTINGS}.",
    r"with `?repotell config(?: \w+)?`?": f"under {_SETTINGS}",
    r"See `?repotell config`?": f"See {_SETTINGS}",
}


def reworded(message: str) -> str:
    for command, place in _IN_THE_WINDOW.items():
        message = re.sub(command, place, message)
    return message
