import pytest

from repotell import Workspace
from support import chat as store


@pytest.fixture(scope="module")
def store_path(tmp_path_factory):
    return store.build(tmp_path_factory.mktemp("routing") / "project").path


@pytest.fixture(scope="module")
def shared(store_path):
    """For tests that only read. The home is pinned, since each test gets another."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REPOTELL_HOME", str(store_path.with_name("home")))
        with Workspace(store_path, model=None) as opened:
            opened.index(vectors=False)
            patch.undo()
            yield opened
