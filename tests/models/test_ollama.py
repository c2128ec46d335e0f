import os
import signal
import socket
import subprocess
import sys
import threading

import psutil
import pytest

from repotell import Cancelled, Job, Settings, Workspace
from repotell.engine.prose.prompt import prompt_named
from repotell.engine.setup.actions import ollama_installed, start_ollama
from repotell.errors import ModelError
from repotell.models.ollama_server import OllamaServer


@pytest.fixture
def notes(repo):
    repo.commit("Add themes")

    def write(model="mistral", job=None, **settings):
        with Workspace(repo.path, model, settings=Settings(**settings)) as workspace:
            written = workspace.notes(job=job)
        assert "- Add themes" in written.markdown
        return written

    return write


@pytest.mark.parametrize(
    ("written", "url"),
    [
        ("", "http://127.0.0.1:11434"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        (":5000", "http://127.0.0.1:5000"),
        (' "localhost:5000/" ', "http://localhost:5000"),
        ("http://localhost", "http://localhost:80"),
        ("::1", "http://[::1]:11434"),
        ("https://GPU.example/ollama", "https://gpu.example:443/ollama"),
    ],
)
def test_addresses(monkeypatch, written, url):
    monkeypatch.setenv("OLLAMA_HOST", written)
    assert OllamaServer(allowed_hosts=["gpu.example"]).url == url


@pytest.mark.parametrize(
    "written", ["gpu.example", "localhost.example", "127.0.0.1@gpu.example", "127.0.0.1.example:80"]
)
def test_another_machine_has_no_address_until_it_is_allowed(monkeypatch, written):
    monkeypatch.setenv("OLLAMA_HOST", written)
    with pytest.raises(ModelError, match="allowed_hosts"):
        _ = OllamaServer().url


def test_the_request_states_its_limits_and_holds_no_secret(repo, scripted_ollama, notes):
    repo.commit("Add a default of password=hunter2024 for tests")
    repo.commit("Add themes for the editor")
    scripted_ollama.says("This release\u2028adds themes.")
    assert "This release adds themes." in notes(temperature=0.7).markdown
    (chat,) = scripted_ollama.chats
    assert (
        chat["options"]
        == {"num_ctx": 8192, "num_predict": prompt_named("notes-summary").reply_tokens, "temperature": 0.7}
        and chat["truncate"] is False
    )
    assert "hunter2024" not in str(chat)


def test_a_proxy_is_not_used(scripted_ollama, notes, monkeypatch):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{unused.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "")
        scripted_ollama.says("Themes are here.")
        assert not notes().warnings


def test_no_server_and_no_model_say_what_to_run(scripted_ollama, notes):
    assert notes("llama3").warnings[0].endswith("ollama pull llama3")
    scripted_ollama.stop()
    (warning,) = notes().warnings
    assert "ollama serve" in warning


@pytest.mark.parametrize("name", ["mistral", "big:cloud", "big:120b-cloud"])
def test_a_cloud_model_is_sent_nothing(scripted_ollama, notes, name):
    scripted_ollama.cloud = name == "mistral"
    assert "cloud model" in notes(name).warnings[0] and not scripted_ollama.chats


def test_half_a_reply_is_neither_used_nor_kept(scripted_ollama, notes):
    scripted_ollama.says("Themes are here. And")
    scripted_ollama.hangs_up = True
    assert "are here" not in notes().markdown
    scripted_ollama.hangs_up = False
    assert "are here" in notes().markdown


def test_a_silent_model_times_out_or_is_cancelled(scripted_ollama, notes):
    scripted_ollama.silent = True
    assert "silent" in notes(model_timeout=0.5).warnings[0]
    scripted_ollama.asked.clear()
    job = Job()
    threading.Thread(target=lambda: scripted_ollama.asked.wait(30) and job.cancel()).start()
    with pytest.raises(Cancelled):
        notes(job=job)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c(repo, cli, scripted_ollama):
    repo.commit("Add themes")
    scripted_ollama.silent = True
    run = subprocess.Popen(cli.line("notes", "--model", "mistral"), stderr=subprocess.PIPE)
    assert scripted_ollama.asked.wait(60)
    run.send_signal(signal.SIGINT)
    assert b"Traceback" not in run.communicate(timeout=30)[1] and run.returncode == 130


def test_a_stopped_ollama_is_started_and_its_death_mid_reply_costs_only_the_prose(notes, monkeypatch, real_ollama):
    if not ollama_installed() or not (models := os.environ.get("REPOTELL_TEST_OLLAMA_MODELS")):
        pytest.skip("needs the ollama program, and REPOTELL_TEST_OLLAMA_MODELS as .ci/run sets it")
    with socket.create_server(("127.0.0.1", 0)) as free:
        monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{free.getsockname()[1]}")
    monkeypatch.setenv("OLLAMA_MODELS", models)
    monkeypatch.setenv("OLLAMA_NOPRUNE", "1")
    server = psutil.Process(start_ollama(Settings(), Job()))

    def kill():
        for process in [server, *server.children(recursive=True)] if server.is_running() else []:
            process.kill()
        server.wait()

    whole_stream = OllamaServer.stream

    def killed_at_the_first_word(self, path, body, job):
        for reply in whole_stream(self, path, body, job):
            if path == "/api/chat":
                kill()
            yield reply

    monkeypatch.setattr(OllamaServer, "stream", killed_at_the_first_word)
    try:
        assert "in the middle of a reply" in notes(real_ollama).warnings[-1]
    finally:
        kill()
