"""Scripted runs of the agent."""

import pytest

from repotell import Settings, Workspace
from repotell.engine.agent.commands.sandbox import sandbox_status
from support.scripted import ScriptedModel

needs_sandbox = pytest.mark.skipif(not sandbox_status().ok, reason="needs a working bubblewrap")
runs_commands = pytest.mark.usefixtures("approved_commands")


def act(tool, **arguments):
    return {"thought": "", "tool": tool, "arguments": arguments}


def finish(summary="", success=True):
    return act("finish", summary=summary, success=success)


def run_script(repo, *replies, task="change it", settings=None, **options):
    """The run, and the model that played `replies`."""
    model = ScriptedModel(*replies)
    with Workspace(repo.path, model, settings=Settings(**settings or {})) as workspace:
        return workspace.run(task, **options), model
