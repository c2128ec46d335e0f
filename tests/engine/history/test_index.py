import os
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from repotell import Cancelled, Job, Workspace
from repotell.engine.git.runner import decode_path, encode_path
from repotell.engine.history import history as history_module
from repotell.indexes.history import Identity
from repotell.job import Progress
from support.repos import ADA, BRUNO, GitRepo, source


@pytest.mark.posix("file names of any bytes")
def test_a_commit_is_stored_whole(repo, workspace):
    first = repo.commit("Begin", {"old name.py": source("a", 20)})
    files = {"old name.py": None, "new\nname.py": source("a", 21), os.fsdecode(b"\xff.txt"): "x"}
    second = repo.commit("Move it\r\n\r\nBecause:\r\n:100644 looks like a change", files, BRUNO)
    for _ in ("from git", "from the index"):
        (commit,) = workspace.repository.history.commits([second], Job())
        assert (commit.parents, commit.author.name, commit.authored) == ((first,), "Bruno Vale", repo.clock)
        assert (commit.subject, commit.body) == ("Move it", "Because:\n:100644 looks like a change")
        changes = [(change.status, change.path, change.old_path) for change in commit.changes]
        assert changes == [("R", "new\nname.py", "old name.py"), ("A", "\\xff.txt", None)]


@given(st.binary(max_size=30).filter(lambda raw: b"\\" not in raw))
def test_any_path_survives_as_text(raw):
    assert encode_path(decode_path(raw).encode().decode()) == raw


def test_an_interrupted_index_resumes(repo, workspace, monkeypatch):
    monkeypatch.setattr(history_module, "_BATCH", 2)
    for number in range(7):
        repo.commit(f"Step {number}")
    job = Job(lambda event: event.done and job.cancel())
    with pytest.raises(Cancelled):
        workspace.repository.history.sync(job)
    events = []
    assert workspace.repository.history.sync(Job(events.append)) == 7
    assert 0 < max(event.total for event in events if isinstance(event, Progress)) <= 5


def test_deepening_a_clone_mends_its_first_commit(repo):
    repo.commit("Begin", {"a.py": "a = 1\n"})
    last = repo.commit("Go on", {"b.py": "b = 1\n"})
    shallow = repo.clone("shallow", "--depth=1")
    with Workspace(shallow.path, model=None) as workspace:
        assert len(workspace.repository.history.commits([last], Job())[0].changes) == 2
        assert "shallow" in workspace.notes().warnings[0]
        shallow.git("fetch", "--unshallow")
        assert len(workspace.repository.history.commits([last], Job())[0].changes) == 1


def test_a_hooks_environment_does_not_choose_the_repository(repo, cli, tmp_path, monkeypatch):
    mine = repo.commit("Add the right thing")
    other = GitRepo(tmp_path / "other")
    other.commit("Add the wrong thing")
    monkeypatch.setenv("GIT_DIR", str(other.path / ".git"))
    assert cli.json("notes")["entries"][0]["commits"] == [mine]


def test_processes_share_an_empty_index(repo, cli):
    repo.commit("Add exports")
    runs = [subprocess.Popen(cli.line("notes"), stdout=subprocess.PIPE) for _ in range(4)]
    outputs = {run.communicate()[0] for run in runs}
    assert [run.returncode for run in runs] == [0] * 4 and len(outputs) == 1


@pytest.mark.parametrize("bom", ["", "\ufeff"])
def test_people_follow_the_mailmap_and_ignore_the_case_of_addresses(repo, workspace, bom):
    for author in (
        ADA,
        "ada <ADA@example.com>",
        "aq <aq@old.example>",
        "A. Q. <work@example.com>",
        "Ada Quill <x@y.example>",
    ):
        repo.commit("Work", author=author)
    history = workspace.repository.history
    assert len(history.people(Job()).all) == 3
    repo.write({".mailmap": f"{bom}{ADA} <aq@old.example>\r\nAda Quill <work@example.com>\r\n"})
    (ada,) = history.people(Job()).all
    assert (ada.name, ada.commits) == ("Ada Quill", 5)
    assert history.people(Job()).of(Identity("aq", "aq@old.example")) is ada


@pytest.mark.parametrize(
    ("author", "bot"),
    [
        ("dependabot[bot] <1+dependabot[bot]@users.noreply.github.com>", True),
        ("Renovate Bot <bot@renovateapp.com>", True),
        ("GitHub Action <action@github.com>", True),
        ("pytest bot <pytestbot@example.com>", True),
        ("Cursor Agent <1+cursoragent@users.noreply.github.com>", True),
        ("Claude Opus 4.5 <claude@anthropic.com>", True),
        ("ChatGPT <noreply@openai.com>", True),
        ("Claude <claude@shop.example>", False),
        ("Devin Ai-Lee <devin@shop.example>", False),
        ("Ann Opus <ann@openai.com>", False),
        ("Abbot Talbot <talbot@robot.example>", False),
        ("Travis Jenkins <travis@example.com>", False),
        ("Eve Bors <7+eve@users.noreply.github.com>", False),
    ],
)
def test_bots(repo, workspace, author, bot):
    repo.commit("Work", author=author)
    assert workspace.repository.history.people(Job()).all[0].bot is bot
