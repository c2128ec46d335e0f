"""Release notes, handovers, overviews and cited answers from a git repository, written on your own device."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from repotell.engine.agent.tools.registry import ToolRegistry, tool
    from repotell.engine.app import App
    from repotell.engine.chat.in_view import InView
    from repotell.engine.forges.citations import Source
    from repotell.engine.home.settings import Settings
    from repotell.engine.workspace import Workspace
    from repotell.errors import Cancelled, RepotellError, RequestError
    from repotell.job import Job

__all__ = [
    "App",
    "Cancelled",
    "InView",
    "Job",
    "RepotellError",
    "RequestError",
    "Settings",
    "Source",
    "ToolRegistry",
    "Workspace",
    "tool",
]

# Loaded on first use, so that a command pays only for what it touches.
_HOMES = {
    "App": "engine.app",
    "Cancelled": "errors",
    "InView": "engine.chat.in_view",
    "Job": "job",
    "RepotellError": "errors",
    "RequestError": "errors",
    "Settings": "engine.home.settings",
    "Source": "engine.forges.citations",
    "ToolRegistry": "engine.agent.tools.registry",
    "Workspace": "engine.workspace",
    "tool": "engine.agent.tools.registry",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'repotell' has no attribute {name!r}")
    return getattr(import_module(f"repotell.{_HOMES[name]}"), name)
