import os

import pytest
from hypothesis import HealthCheck, settings

from repotell import Job, Workspace
from support.commands import Commands
from support.repos import GitRepo
from support.scripted import ScriptedOllama

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "posix(what): needs something that Windows lacks, so it skips there")


def pytest_runtest_setup(item):
    if os.name != "posix" and (mark := item.get_closest_marker("posix")):
        pytest.skip(f"needs {mark.args[0]}")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs everything, so a skip there hides a fault."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"A skip fails in CI: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keeps each test from the user's data, git settings and Ollama."""
    monkeypatch.setenv("REPOTELL_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("REPOTELL_DEBUG", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("OLLAMA_HOST", "127.0.0.1:0")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "no-models"))
    return tmp_path / "home"


@pytest.fixture
def repo(tmp_path):
    return GitRepo(tmp_path / "project")


@pytest.fixture
def workspace(repo):
    with Workspace(repo.path, model=None) as opened:
        yield opened


@pytest.fixture
def cli(repo):
    return Commands(repo.path)


@pytest.fixture
def approved_commands(monkeypatch):
    """For a test whose commands are harmless: on a machine with no sandbox, the user agrees to each."""
    from repotell.engine.agent.commands.sandbox import sandbox_status

    if not sandbox_status().ok:
        ask = Job.approve
        monkeypatch.setattr(Job, "approve", lambda job, *asked: "without a sandbox" in asked[0] or ask(job, *asked))


@pytest.fixture
def scripted_ollama(monkeypatch):
    server = ScriptedOllama()
    monkeypatch.setenv("OLLAMA_HOST", server.address)
    yield server
    server.stop()


def _provided(variable, what):
    return os.environ.get(variable) or pytest.skip(f"needs {what}: set {variable}, as .ci/run does")


@pytest.fixture
def real_ollama(monkeypatch):
    """The name of the tiny model, on a real server."""
    monkeypatch.setenv("OLLAMA_HOST", _provided("REPOTELL_TEST_OLLAMA", "Ollama with the tiny model"))
    return "smollm2-test"


@pytest.fixture
def real_gguf():
    """The path of the tiny model's file."""
    pytest.importorskip("llama_cpp", reason="needs the llamacpp extra")
    return _provided("REPOTELL_TEST_GGUF", "the tiny model as a GGUF file")


@pytest.fixture
def real_embeddings(monkeypatch):
    """Makes the real embedding model present."""
    monkeypatch.setenv("HF_HUB_CACHE", _provided("REPOTELL_TEST_HUB_CACHE", "a hub cache with the embedding model"))
