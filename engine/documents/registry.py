"""Every kind of document. Nothing of a kind is loaded until it is wanted."""

from importlib import import_module

from repotell.engine.documents.kind import Kind
from repotell.errors import RequestError

FOLDERS = {
    "release_notes": "notes",
    "handover": "handover",
    "overview": "overview",
    "owners": "owners",
    "pull_request": "pr",
    "commit_message": "commit_message",
    "review": "review",
    "digest": "digest",
    "explain": "explain",
    "question": "answer",
    "research": "research",
}
"""A kind's name, and its folder, after which its command and its method of `Workspace` are called."""


def kind_named(name: str) -> Kind:
    if name not in FOLDERS:
        raise RequestError(f"There is no kind of document named {name}.", f"Choose one of: {', '.join(FOLDERS)}.")
    kind: Kind = import_module(f"{__package__}.{FOLDERS[name]}.kind").KIND
    return kind


def kinds() -> dict[str, Kind]:
    return {name: kind_named(name) for name in FOLDERS}
