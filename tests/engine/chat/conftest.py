import pytest

from repotell import App
from support import chat as store


@pytest.fixture
def repo(tmp_path):
    return store.build(tmp_path / "project")


@pytest.fixture
def app():
    with App(None) as opened:
        yield opened


@pytest.fixture
def chat(workspace):
    return workspace.chat()
