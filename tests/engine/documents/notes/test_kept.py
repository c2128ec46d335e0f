"""Kept notes are those that would be found anew."""

import ast
import json
import os
import threading
from importlib.util import find_spec
from pathlib import Path

import pytest

from repotell import Job, Workspace
from repotell.child import Child
from repotell.engine.documents.notes import batches, collection, every_release, sharing
from repotell.engine.documents.notes.kept import MAKERS
from repotell.engine.text.document import as_json
from repotell.errors import Cancelled
from support.repos import BRUNO, source

MAILMAP = "Bruno Renamed <bruno@example.com>\n"
CHANGELOG = "# Changelog\n\n## 1.1.0\n\n### Fixed\n\n- The cursor no longer jumps on save (#2)\n"


@pytest.fixture(autouse=True)
def releases(repo, base):
    repo.branch("export")
    repo.commit("Add an export to CSV", {"lib/export.py": source("export", 3)})
    repo.commit("Add an import from CSV", {"lib/load.py": source("load", 3)})
    repo.switch("main")
    repo.merge("export", "Merge pull request #1 from shop/export\n\nAdd CSV files")
    repo.commit("Fix the cursor (#2)", {"lib/core.py": "_state = 1\n"}, BRUNO, tag="v1.1.0")
    repo.commit("Fix the totals", {"lib/core.py": "_state = 2\n"})


def ask(workspace):
    return [as_json(workspace.notes("v1.0.0..v1.1.0")), as_json(workspace.changelog())]


def ask_anew(workspace):
    workspace.repository.discard_indexes()
    return ask(workspace)


def commit_a_mailmap_only(repo):
    repo.commit("Name Bruno", {".mailmap": MAILMAP})
    (repo.path / ".mailmap").unlink()


CHANGES = {
    "commit": lambda repo: repo.commit("Add a report", {"lib/report.py": source("report", 2)}),
    "amended commit": lambda repo: repo.git("commit", "--amend", "--message", "Fix the sums"),
    "commit taken back": lambda repo: repo.git("reset", "--hard", "HEAD~"),
    "remote": lambda repo: repo.git("remote", "add", "upstream", "https://github.com/shop/other.git"),
    "tag": lambda repo: repo.git("tag", "v1.2.0"),
    "tag within a branch": lambda repo: repo.git("tag", "nightly", "export~1"),
    "moved tag": lambda repo: repo.git("tag", "--force", "v1.1.0"),
    "mailmap": lambda repo: repo.write({".mailmap": MAILMAP}),
    "committed mailmap": commit_a_mailmap_only,
    "skip": lambda repo: repo.write({".repotell/config.toml": '[skip]\npaths = ["core.py"]\n'}),
    "people": lambda repo: repo.write({".repotell/config.toml": f'[people]\n"B. Vale" = ["{BRUNO}"]\n'}),
    "changelog": lambda repo: repo.commit("Write up 1.1.0", {"CHANGELOG.md": CHANGELOG}),
    "replaced commit": lambda repo: repo.git("replace", "--graft", "v1.1.0", "v1.0.0"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_nothing_is_stale_after_a_change(repo, workspace, change):
    before = ask(workspace)
    CHANGES[change](repo)
    after = ask(workspace)
    assert after != before
    assert after == ask_anew(workspace)


@pytest.fixture
def workers(monkeypatch):
    """Every release is a batch, and this process is too slow to take more than one."""
    monkeypatch.setattr(sharing, "_COMMITS_A_WORKER", 1)
    monkeypatch.setattr(sharing, "_FEWEST_COMMITS", 0)
    monkeypatch.setattr(sharing, "_MOST_COMMITS", 1)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    stopped, own, stop, sort = threading.Event(), [], Child.stop, sharing.sort_batch
    monkeypatch.setattr(Child, "stop", lambda child: (stop(child), stopped.set()))
    monkeypatch.setattr(sharing, "sort_batch", lambda *given: own.append(stopped.wait(120)) or sort(*given))
    return own


def test_workers_find_what_one_process_does(workspace, request):
    alone = as_json(workspace.changelog())
    workspace.repository.discard_indexes()
    own = request.getfixturevalue("workers")
    assert as_json(workspace.changelog()) == alone
    assert len(own) <= 1 < len(alone["releases"])


def test_what_a_worker_fails_at_is_done_without_it(workspace, workers, monkeypatch):
    packed = sharing._packed
    monkeypatch.setattr(sharing, "_packed", lambda value: "nonsense" if isinstance(value, list) else packed(value))
    assert [notes.to for notes in workspace.changelog().releases] == ["HEAD", "v1.1.0", "v1.0.0"]
    assert workers == [True] * 3


def test_cancelling_ends_the_workers(workspace, workers, monkeypatch):
    job, started, start = Job(), [], Child._start

    def start_and_cancel(child):
        started.append(start(child))
        job.cancel()
        return started[-1]

    monkeypatch.setattr(Child, "_start", start_and_cancel)
    with pytest.raises(Cancelled):
        workspace.changelog(job=job)
    assert [process.poll() is None for process, _ in started] == [False]


def test_asking_again_finds_nothing_again(repo, workspace, monkeypatch):
    before = ask(workspace)
    monkeypatch.delattr(collection, "collect")
    monkeypatch.delattr(every_release, "collect_all")
    with Workspace(repo.path, model=None) as other:
        assert ask(other) == before


def test_one_more_commit_sorts_only_what_is_unreleased(repo, workspace, monkeypatch):
    repo.commit("Write up 1.1.0", {"CHANGELOG.md": CHANGELOG + "".join(f"- Mend part {n}\n" for n in "abcd")})
    workspace.changelog()
    CHANGES["commit"](repo)
    settled, settle = [], batches.settle
    monkeypatch.setattr(batches, "settle", lambda *given: settled.append(given[1].to) or settle(*given))
    workspace.changelog()
    assert "HEAD" in settled
    assert "v1.1.0" not in settled


def test_new_facts_take_the_place_of_the_old(repo, workspace):
    def rows():
        results = workspace.repository.history.results
        return set(results.query("SELECT rowid, key FROM entries WHERE kind LIKE 'facts@%' OR kind LIKE 'pages@%'"))

    workspace.changelog()
    before = rows()
    CHANGES["commit"](repo)
    workspace.changelog()
    assert len(rows()) == len(before) == 6
    assert len(rows() & before) == 4


def test_facts_that_were_damaged_are_found_again(workspace, monkeypatch):
    before = ask(workspace)
    with workspace.repository.history.results.transaction() as connection:
        connection.execute("UPDATE entries SET value = x'c1' WHERE kind LIKE 'facts@%'")
    assert ask(workspace) == before
    monkeypatch.delattr(every_release, "collect_all")
    assert ask(workspace) == before


def test_warnings_are_kept_though_the_first_asker_had_heard_them(repo, workspace):
    repo.commit("Add a manifest", {"package.json": "{"})
    warning = "package.json does not parse, so its changes of dependencies are missing."
    job = Job()
    job.warn(warning)
    workspace.notes(job=job)
    assert warning in workspace.notes().warnings


def test_no_secret_is_kept(repo, workspace):
    token = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hL3nR6"
    manifest = json.dumps({"dependencies": {"cart": f"git+https://{token}@git.test/cart.git"}})
    repo.commit(f"Fix the login with {token}", {"CHANGELOG.md": f"{CHANGELOG}- Log in with {token}\n"})
    repo.commit("Add the cart", {"package.json": manifest})
    assert "[redacted]" in str(as_json(workspace.notes()))
    workspace.changelog()
    stored = b"".join(file.read_bytes() for file in workspace.repository.folder.glob("*.db*"))
    assert b"Add the cart" in stored
    assert token.encode() not in stored


def test_the_makers_cover_what_the_notes_import():
    plumbing = (
        "repotell.engine.repository",
        "repotell.engine.home",
        "repotell.engine.prose",
        "repotell.engine.documents.kind",
    )
    folder = Path(find_spec(collection.__package__).origin).parent
    nodes = (node for file in folder.rglob("*.py") for node in ast.walk(ast.parse(file.read_text("utf-8"))))
    imported = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    ours = {name for name in imported if name.startswith("repotell.engine.") and not name.startswith(plumbing)}
    assert {name for name in ours if name not in MAKERS and name.rpartition(".")[0] not in MAKERS} == set()
