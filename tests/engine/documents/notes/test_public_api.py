"""A long release's API is compared in a process of its own, with the same result."""

import os

import pytest

from repotell.engine.documents.notes import public_api
from repotell.engine.git.objects import MAX_FILE_BYTES
from repotell.engine.text.document import as_json


@pytest.fixture
def alone(repo, workspace, monkeypatch):
    """The notes as one process finds them. After this, every release counts as long."""
    large = "_data = 1\n" * (MAX_FILE_BYTES // 9)
    repo.commit("Start", {"shop/__init__.py": "", "shop/api.py": "def get(url, proxy): pass\n"}, tag="v1.1.0")
    repo.commit("Move on", {"shop/api.py": "def get(url): pass\n", "shop/table.py": large})
    found = as_json(workspace.notes())
    assert [change["symbol"] for change in found["api_changes"]] == ["shop.api.get"]
    assert any("too large" in warning for warning in found["warnings"])
    workspace.repository.discard_indexes()
    monkeypatch.setattr(public_api, "_COMMITS_FOR_A_PROCESS", 1)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    return found


def test_another_process_finds_the_same_changes_and_warnings(workspace, alone, monkeypatch):
    monkeypatch.delattr(public_api, "_find")
    assert as_json(workspace.notes()) == alone


def test_what_that_process_fails_at_is_done_without_it(workspace, alone, monkeypatch):
    monkeypatch.setattr(public_api, "__name__", "repotell.no_such_module")
    assert as_json(workspace.notes()) == alone


def test_no_process_starts_once_code_has_been_read(repo, workspace, alone, monkeypatch):
    workspace.notes()
    repo.commit("Take more", {"shop/api.py": "def get(): pass\n"})
    monkeypatch.delattr(public_api, "_in_a_process")
    assert "`url`" in workspace.notes().markdown
