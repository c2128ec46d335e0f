import configparser
import subprocess
import sys
from pathlib import Path

import pytest

from repotell import Job, RepotellError, Settings
from repotell.desktop.cli.setup_steps import prepare_writing_model
from repotell.engine.setup.actions import pull_model
from repotell.models.hub import cached_folder, download_files


def test_doctor_gives_a_remedy_for_each_lack(cli, scripted_ollama):
    checks = {check["name"]: check for check in cli.json("doctor", "--model", "llama3")["checks"]}
    assert checks["git"]["ok"] and checks["Ollama"]["ok"]
    assert "ollama pull llama3" in checks["Writing model"]["remedy"]
    assert "repotell setup" in checks["Embedding model"]["remedy"]


def test_doctor_times_the_model_only_when_asked(cli, scripted_ollama):
    scripted_ollama.says("A reply that is long enough to come in several pieces.")
    assert cli.json("doctor", "--model", "mistral")["timing"] is None and not scripted_ollama.chats
    timing = cli.json("doctor", "--model", "mistral", "--time")["timing"]
    assert timing["reads"] > 0 and len(timing["estimates"]) == 4
    assert {chat["options"]["num_ctx"] for chat in scripted_ollama.chats} == {Settings().context_window}
    scripted_ollama.says("")
    assert "too little" in cli.json("doctor", "--model", "mistral", "--time")["checks"][-1]["detail"]


@pytest.mark.parametrize(("agrees", "chosen"), [(True, "llama3.2"), (False, "mistral")])
def test_setup_offers_the_model_that_is_there(scripted_ollama, agrees, chosen):
    scripted_ollama.entries = [{"name": "llama3.2:latest"}]
    said = prepare_writing_model(Settings(), "mistral", Job(on_approval=lambda _: agrees), asked=False)
    assert Settings.load().model == chosen and "llama3.2" in said


def test_setup_fetches_no_writing_model_unasked(cli, real_ollama, real_embeddings):
    line = [argument for argument in cli.line("setup") if argument != "--no-model"]
    assert b"repotell setup --yes" in subprocess.check_output(line, stdin=subprocess.DEVNULL)


def test_a_pull_reports_progress(scripted_ollama):
    events = []
    pull_model(Settings(), "mistral", Job(events.append))
    assert [(event.done, event.total) for event in events] == [(5, 10), (10, 10)]


def test_a_failed_download_names_the_cause_and_leaves_no_model(monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(RepotellError, match="could not be downloaded"):
        download_files("some/model", ["model.onnx"], Job())
    assert cached_folder("some/model", ["model.onnx"]) is None


@pytest.mark.skipif(sys.platform != "linux", reason="writes a freedesktop entry")
def test_a_launcher(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    entry = configparser.RawConfigParser()
    entry.read(cli.json("setup", "--launcher")["launcher"])
    assert (
        entry["Desktop Entry"]["Exec"].endswith("-m repotell gui %f") and Path(entry["Desktop Entry"]["Icon"]).exists()
    )
