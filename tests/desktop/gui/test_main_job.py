"""From a folder to an exported file."""

import os
import shutil
import subprocess
import sys

import psutil
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from support.commands import PROGRAM
from support.repos import GitRepo


def test_from_folder_to_exported_file_through_a_real_model(open_window, project, real_ollama, tmp_path):
    user = open_window(model=real_ollama)
    user.sees("words the summaries")
    user.click("Open a repository…")
    user.pick(project.path)
    user.sees("What would you like from project?")
    user.send("release notes for 1.1.0")
    user.wait(lambda: bool(user.side.shown_document) and "ift vouchers" in user.side.documents.view.toPlainText())
    user.wait(lambda: not user.chat.busy, 500)
    assert not any("Ollama" in warning for warning in user.turn.reply.warnings)
    document = user.document()
    user.click("Export")
    user.pick(tmp_path / "notes")
    user.wait((tmp_path / "notes.md").exists)
    assert (tmp_path / "notes.md").read_text("utf-8") == document.markdown
    assert "ound the totals" in document.markdown


def test_facts_come_before_the_model_and_stop_keeps_them(open_window, project, scripted_ollama):
    scripted_ollama.silent = True
    user = open_window(project.path, "mistral")
    user.send("release notes for 1.1.0")
    user.wait(scripted_ollama.asked.is_set)
    user.wait(lambda: bool(user.side.shown_document) and "ift vouchers" in user.side.documents.view.toPlainText())
    user.click("Stop")
    assert not user.chat.busy
    user.wait(lambda: user.turn.reply is not None)
    assert user.turn.reply.kind == "stopped"
    user.command("copy")
    assert "ift vouchers" in QApplication.clipboard().text()


def test_a_request_before_any_repository_offers_to_open_one(open_window, project):
    user = open_window()
    user.click("Open a repository…", user.ask("release notes for 1.1.0"))
    user.pick(project.path)
    user.sees("What would you like from project?")


def test_with_no_server_the_document_is_whole_and_says_what_to_do(open_window, project):
    user = open_window(project.path, "mistral")
    user.ask("release notes for 1.1.0")
    assert "ift vouchers" in user.document().markdown
    user.sees("Ollama is not", user.chat.notice)
    user.click("Set up…", user.chat.notice)
    user.sees("Documents are complete without one")


@pytest.mark.parametrize("ending", ["stop", "close"])
@pytest.mark.skipif(os.name == "nt", reason="needs a shell script")
def test_stop_and_close_leave_no_child_process(user, tmp_path, monkeypatch, ending):
    user.indexed()
    slow = tmp_path / "bin" / "git"
    slow.parent.mkdir()
    slow.write_text(f'#!/bin/sh\ncase "$*" in *" blame "*) exec sleep 600;; esac\nexec {shutil.which("git")} "$@"\n')
    slow.chmod(0o755)
    monkeypatch.setenv("PATH", f"{slow.parent}{os.pathsep}{os.environ['PATH']}")

    def sleepers():
        children = psutil.Process().children(recursive=True)
        return [child for child in psutil.process_iter(["name"]) if child in children and child.info["name"] == "sleep"]

    user.command("owners")
    user.wait(sleepers)
    user.click("Stop") if ending == "stop" else user.close()
    user.wait(lambda: not sleepers(), 5)


def test_closing_ends_the_embedded_model(open_window, project, real_gguf):
    before = set(psutil.Process().children(recursive=True))
    user = open_window(project.path, real_gguf)
    user.send("write a python function that sorts a list")
    user.wait(lambda: bool(user.session.readiness and user.session.readiness.writes))
    assert set(psutil.Process().children(recursive=True)) - before
    user.close()
    user.wait(lambda: not set(psutil.Process().children(recursive=True)) - before, 5)


def test_a_dropped_folder_opens_and_is_reopened_next_time(open_window, project):
    user = open_window()
    user.drop(project.path / "shop")
    user.sees("What would you like from project?")
    user.close()
    again = open_window()
    again.sees("What would you like from project?")
    again.command("leave")
    again.click("project")
    again.sees("What would you like from project?")


def test_bad_folders_get_a_remedy_and_are_not_listed(open_window, tmp_path):
    user = open_window()
    (tmp_path / "plain").mkdir()
    user.drop(tmp_path / "plain")
    user.sees("is not a git repository")
    user.drop(GitRepo(tmp_path / "empty").path)
    user.sees("has no commits yet")
    assert user.session.workspace is None
    assert user.session.app.repositories() == []


def test_an_export_replaces_a_file_only_when_asked(user, tmp_path):
    target = tmp_path / "notes.md"
    target.write_text("mine")
    user.ask("release notes for 1.1.0")
    user.document()

    user.click("Export")
    for answer, replaced in ((QMessageBox.StandardButton.No, False), (QMessageBox.StandardButton.Yes, True)):
        # Qt's own question blocks until it is answered.
        QTimer.singleShot(0, lambda answer=answer: user.find(QMessageBox).button(answer).click())
        user.pick(target)
        user.settle()
        assert (target.read_text("utf-8") != "mine") == replaced


def test_damaged_settings_are_reported_and_left_alone(open_window, project, home):
    home.mkdir()
    (home / "settings.toml").write_text("model = ")
    user = open_window(project.path)
    user.sees("is damaged")
    user.ask("release notes for 1.1.0")
    assert "ift vouchers" in user.document().markdown
    assert (home / "settings.toml").read_text() == "model = "


@pytest.mark.skipif(not psutil.LINUX, reason="other systems always have a display")
@pytest.mark.parametrize("display", [{}, {"QT_QPA_PLATFORM": "absent"}])
def test_no_display_is_an_error_not_an_abort(display):
    env = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    done = subprocess.run([PROGRAM], env=env | display, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.startswith("error: ")
    assert done.stderr.count("\n") == 1


def test_the_first_frame_needs_no_engine():
    code = (
        "import sys; from repotell.desktop.gui.shell.launch import start_qt; app = start_qt()\n"
        "from repotell.desktop.gui.shell.window import Window; Window().show(); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-P", "-c", code], capture_output=True, text=True, check=True).stdout
    assert "repotell.desktop.gui.shell.window" in loaded
    assert not {"git", "httpx", "jinja2", "markdown_it", "msgspec", "numpy", "pygments"} & set(loaded.split())
