import pytest

from repotell import Job

SHOP = {
    "pyproject.toml": '[project]\nname = "shop"\n\n[tool.ruff]\nline-length = 99\n',
    "shop/__init__.py": "",
    "shop/retry.py": 'def backoff_delay(attempt):\n    """Seconds to wait before the next try."""\n'
    "    return min(2**attempt, 60)\n",
    "shop/client.py": "from .retry import backoff_delay\n\n\ndef fetch(address):\n    pause = backoff_delay(1)\n"
    '    raise OSError("the upstream host has gone away", address, pause)\n',
    "shop/garage.py": 'def park_vehicle(car):\n    """Put a car or truck in a free space."""\n    return car\n',
    "tests/test_retry.py": "from shop.retry import backoff_delay\n\n\ndef test_backoff_delay_grows():\n"
    "    assert backoff_delay(2) > backoff_delay(1)\n",
    "docs/retries.md": "# Retries\n\nThe client waits for a backoff delay between tries.\n",
    ".github/workflows/check.yml": "name: check\non: push\njobs:\n  unit:\n    runs-on: ubuntu\n",
}


@pytest.fixture
def shop(repo):
    repo.commit("Add the client", SHOP)
    return repo


@pytest.fixture
def paths(workspace):
    """The files that a search finds, best first."""
    return lambda query, limit=10: list(dict.fromkeys(hit.path for hit in workspace.search(query, limit)))


@pytest.fixture
def events():
    return []


@pytest.fixture
def watched(events):
    return Job(events.append)
