from typing import get_args

import pytest

from repotell import App, RepotellError
from repotell.desktop.gui.common.remedies import explained
from repotell.errors import Action, ActionKind


@pytest.mark.parametrize("kind", get_args(ActionKind))
def test_each_action_is_a_command_for_a_terminal_and_none_for_the_window(kind):
    error = RepotellError("It broke.", "Mind that.", Action(kind, "pass --force"))
    assert any(word in error.remedy for word in ("repotell ", "ollama ", "--"))
    assert explained(error).startswith("It broke. Mind that.")
    assert not any(word in explained(error) for word in ("repotell ", "ollama ", "--"))


def test_a_name_that_looks_like_a_command_is_left_alone():
    error = RepotellError("There is no tag `repotell setup`.")
    assert explained(error) == error.cause


def test_a_stored_reply_keeps_its_actions(project):
    with App("mistral") as app:
        chat = app.chat(app.open(project.path))
        chat.send("release notes for 1.1.0")
    with App(None) as app:
        reply = app.conversations.turns(chat.id)[-1].reply
    assert [reply.warning_actions[warning] for warning in reply.warnings] == [Action("start_ollama")]


def test_a_missing_model_is_offered_by_name(open_window, project, scripted_ollama):
    user = open_window(project.path, "llama3")
    user.ask("release notes for 1.1.0")
    user.sees("no model named llama3, but it has mistral.", user.chat.notice)
    user.click("Set up…", user.chat.notice)
    user.click("Download llama3")
    user.sees("Ollama has no model named llama3. Download it", user.window.side.setup.ollama)  # it has only Mistral
    assert not scripted_ollama.chats
    user.click("Use mistral")
    user.sees("mistral is ready.", user.window.side.setup.writing)
    scripted_ollama.says("A reply that is long enough to come in several pieces.")
    user.click("Time it")
    user.sees("Release notes: ", user.window.side.setup.writing)


def test_a_refusal_has_a_button_and_no_command(open_window, project):
    user = open_window(project.path)
    user.ask("write a python function that sorts a list")
    user.sees("This needs a model. Set one up under View → Models.", user.turn)
    user.click("Set up…", user.turn)
    user.sees("Documents are complete without one")


def test_a_setting_is_opened_from_its_warning(open_window, project, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", "gpu.invalid")
    user = open_window(project.path, "mistral")
    user.ask("release notes for 1.1.0")
    user.click("Settings…", user.chat.notice)
    user.sees("The command line uses these too.")
