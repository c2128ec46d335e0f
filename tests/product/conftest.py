import pytest

from support.shop import build_shop


@pytest.fixture
def shop(repo):
    return build_shop(repo)
