import pytest

from repotell.engine.home.settings import Settings
from repotell.engine.repository import Repository


@pytest.fixture
def opened():
    """Opens a test's repository, and closes it afterwards."""
    repositories = []

    def open_one(repo):
        repositories.append(Repository(repo.path, Settings()))
        return repositories[-1]

    yield open_one
    for repository in repositories:
        repository.close()
