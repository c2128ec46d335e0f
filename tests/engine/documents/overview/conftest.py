import pytest


@pytest.fixture
def overview_of(repo, workspace):
    def write(files):
        repo.commit("Start", files)
        return workspace.overview()

    return write
