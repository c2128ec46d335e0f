"""The chat, the Models pane and `doctor` say the same of Ollama."""

import os
import shutil

import pytest
from PySide6.QtWidgets import QPushButton

from repotell import Job, Settings
from repotell.engine.setup.status import diagnose, outage

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs shell scripts")


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Makes a program that notes its arguments and prints `output`. There is no other but git."""
    folder = tmp_path / "bin"
    folder.mkdir()
    (folder / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setenv("OLLAMA_MODELS", str(tmp_path / "own-models"))

    def installed(name, output=""):
        script = f'#!/bin/sh\necho "$*" >> "{folder / name}.log"\necho "{output}"\n[ "$1" = show ]\n'
        (folder / name).write_text(script)
        (folder / name).chmod(0o755)
        return folder / f"{name}.log"

    return installed


def unit(address, state="inactive", enabled="enabled"):
    return f"LoadState=loaded\nActiveState={state}\nUnitFileState={enabled}\nEnvironment=A=b OLLAMA_HOST={address}"


def buttons(within):
    return [button.text() for button in within.findChildren(QPushButton) if button.isVisible()]


@pytest.mark.parametrize(
    ("programs", "said", "offered"),
    [
        ({}, "Ollama is not installed.", "Open ollama.com"),
        ({"ollama": ""}, "Ollama is not running at", "Start Ollama"),
        ({"ollama": "", "systemctl": unit("127.0.0.1:0")}, "Ollama's system service is stopped.", "Start Ollama"),
    ],
)
def test_every_place_agrees(install, open_window, project, programs, said, offered):
    for name, output in programs.items():
        install(name, output)
    user = open_window(project.path, "mistral")
    user.ask("write a python function that sorts a list")
    user.sees("This needs a model, and none was ready.", user.turn)
    user.click("Set up…", user.turn)
    for place in (user.chat.notice, user.side.setup.writing, user.side.setup.ollama):
        user.sees(said, place)
    assert buttons(user.side.setup.ollama) == [offered]
    assert any(check.detail.startswith(said) for check in diagnose(Settings(), "mistral", Job()))


def test_a_stopped_service_is_started_and_not_replaced(install, open_window):
    by_hand, asked = install("ollama"), install("systemctl", unit("127.0.0.1:0"))
    user = open_window(model="mistral")
    user.command("models")
    user.click("Start Ollama")
    user.sees("sudo systemctl start ollama")
    assert "start ollama" in asked.read_text()
    assert not by_hand.exists()


def test_a_server_in_the_place_of_the_service_is_not_taken_to_lack_the_model(install, open_window, scripted_ollama):
    install("systemctl", unit(scripted_ollama.address))
    user = open_window(model="llama3")
    user.command("models")
    user.sees("The service keeps its own models", user.side.setup.writing)
    assert buttons(user.side.setup.ollama) == ["Download llama3 anyway"]
    assert any("service is stopped" in check.detail for check in diagnose(Settings(), "llama3", Job()))


def test_a_service_that_is_not_this_users_server_is_left_out(install, tmp_path):
    install("ollama")
    (tmp_path / "own-models/manifests/registry/library/mistral/latest").mkdir(parents=True)
    for shown in (unit("127.0.0.1:9"), unit("127.0.0.1:0", "active"), unit("127.0.0.1:0", enabled="disabled"), ""):
        install("systemctl", shown)
        assert outage(Settings()).cause.startswith("Ollama is not running")
