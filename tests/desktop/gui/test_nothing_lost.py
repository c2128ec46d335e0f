"""Other processes, kills, and folders that move while the window is open."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QDialog

from repotell import Settings
from support.commands import Commands

_SECOND_WINDOW = """
import sys
sys.path.insert(0, sys.argv[1])
from repotell.desktop.gui.shell.launch import start_qt
from support.window import Driver
application = start_qt()
user = Driver(sys.argv[2], sys.argv[3] or None)
"""


@pytest.fixture
def other_window(project):
    """A window in a process of its own, in which `user` does what the script says."""
    started = []

    def start(script, model=""):
        arguments = Path(__file__).parents[2], project.path, model
        started.append(subprocess.Popen([sys.executable, "-P", "-c", _SECOND_WINDOW + script, *arguments]))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


def come_back(user):
    user.window.activateWindow()
    user.wait(lambda: user.window.isActiveWindow() and user.session.readiness)
    user.window.changeEvent(QEvent(QEvent.Type.ActivationChange))


def test_two_windows_and_a_command_share_a_data_folder(open_window, other_window, project):
    script = """
user.command("new")
user.ask("where is the discount worked out?")
assert "shop/prices.py" in user.turn.reply.markdown
assert user.indexed().commits == 4
user.wait(lambda: user.sidebar.reload() or user.settle() or user.sidebar.documents.count())
user.choose(user.sidebar.documents, "v1.1.0")
pane = user.document()
user.click("Edit")
pane.editor.insertPlainText("From the second window\\n")
user.close()
"""
    second = other_window(script)
    with subprocess.Popen(Commands(project.path).line("notes", "--json"), stdout=subprocess.PIPE) as command:
        user = open_window(project.path)
        user.command("new")  # or else it would go on with the other window's conversation
        written = user.ask("release notes for 1.1.0").reply.markdown
        notes = user.document()
        user.click("Edit")
        notes.editor.moveCursor(QTextCursor.MoveOperation.End)
        user.wait(lambda: second.poll() is not None)
        assert json.load(command.stdout)["markdown"] == written
    assert (second.returncode, command.returncode, user.indexed().commits) == (0, 0, 4)
    notes.editor.insertPlainText("From the first")
    come_back(user)
    user.wait(lambda: user.sidebar.conversations.count() == 2 and "second" in notes.editor.toPlainText())
    assert notes.markdown == f"From the second window\n{written}From the first"


@pytest.mark.parametrize("ending", ["kill", "close"])
def test_a_message_outlives_a_window_that_ends_mid_reply(open_window, other_window, project, scripted_ollama, ending):
    scripted_ollama.silent = True
    if ending == "kill":
        other = other_window("user.ask('release notes for 1.1.0')", "mistral")
        assert scripted_ollama.asked.wait(60)
        other.kill()
        other.wait()
    else:
        first = open_window(project.path, "mistral")
        first.send("release notes for 1.1.0")
        first.wait(scripted_ollama.asked.is_set)
        first.close()
    user = open_window(project.path)
    user.choose(user.sidebar.conversations, "1.1.0")
    user.click("Try again")
    assert "ift vouchers" in user.document().markdown


def test_forgetting_a_repository_stops_its_work_quietly(open_window, project, scripted_ollama):
    user = open_window(project.path, "mistral")
    user.ask("release notes for 1.1.0")
    user.document()
    indexes, scripted_ollama.silent = user.session.workspace.repository.folder, True
    scripted_ollama.asked.clear()
    user.click("Regenerate")
    user.wait(scripted_ollama.asked.is_set)
    user.send("handover for Bruno")
    user.command("forget")
    user.click("Forget")
    user.wait(lambda: user.sidebar.repositories.count() == 0)
    user.settle()
    assert not indexes.exists()
    assert user.window.errors.isEmpty()
    user.drop(project.path)
    user.choose(user.sidebar.documents, "v1.1.0")
    assert "ift vouchers" in user.document().markdown


def test_a_folder_that_moves_while_open_keeps_its_documents(user, project, tmp_path):
    user.ask("release notes for 1.1.0")
    notes = user.document()
    user.indexed()
    moved = project.path.rename(tmp_path / "moved")
    user.click("Edit")
    notes.editor.insertPlainText("Written after the move\n")
    user.drop(moved)
    user.sees("from moved?")
    user.choose(user.sidebar.documents, "v1.1.0")
    assert user.document().markdown.startswith("Written after the move")


@pytest.mark.posix("symbolic links")
def test_an_export_that_fails_says_so(user, tmp_path):
    user.ask("release notes for 1.1.0")
    user.document()
    (link := tmp_path / "notes.md").symlink_to(tmp_path / "gone" / "notes.md")
    user.click("Export")
    user.find(QDialog).fileSelected.emit(str(link))
    user.sees("does not exist")


def test_the_settings_form_keeps_what_a_command_changed(open_window):
    user = open_window()
    user.command("settings")
    form = user.find(QDialog)
    Settings(temperature=0.7).save()
    form.controls["theme"].setCurrentText("Dark")
    user.click("Save")
    user.settle()
    assert Settings.load() == Settings(temperature=0.7, theme="dark")
