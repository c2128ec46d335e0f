import os
import shutil
import time

import pytest

from repotell import Workspace
from repotell.engine.code.worktree import snapshot
from repotell.job import Job
from support.repos import GitRepo


def fresh(path):
    with Workspace(path, model=None) as workspace:
        return snapshot(workspace.repository, Job())


@pytest.mark.parametrize("hashes", ["sha1", "sha256"])
def test_files_have_gits_own_hashes(tmp_path, hashes):
    repo = GitRepo(tmp_path / "hashed", f"--object-format={hashes}")
    repo.commit("Start", {"a.py": "a = 1\n", "gone.py": "", ".gitignore": "local.py\n"})
    repo.write({"new/é.py": "b = 2\n", "local.py": "", "gone.py": None})
    found = fresh(repo.path)
    assert list(found.files) == [".gitignore", "a.py", "new/é.py"]
    assert all(file.blob == repo.git("hash-object", path) for path, file in found.files.items())


@pytest.mark.posix("symbolic links")
def test_what_is_skipped_has_a_reason_and_cannot_be_read(repo, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/a.py").write_text("private = 1\n")
    files = {"a.py": "", "swapped/a.py": "", "pipe": "", ".env": "", "a.dat": b"\0", "big.py": "#\n" * 1_000_001}
    repo.commit("Start", files | {"uv.lock": "", "a.min.js": ""})
    shutil.rmtree(repo.path / "swapped")
    (repo.path / "swapped").symlink_to(tmp_path / "outside")
    (repo.path / "out.py").symlink_to(tmp_path / "outside/a.py")
    (repo.path / "in.py").symlink_to(".env")
    (repo.path / "pipe").unlink()
    os.mkfifo(repo.path / "pipe")
    found = fresh(repo.path)
    assert list(found.files) == ["a.py"]
    assert found.skipped == {
        ".env": "secret",
        "a.dat": "binary",
        "a.min.js": "minified",
        "big.py": "oversized",
        "in.py": "link to another file",
        "out.py": "link out of the repository",
        "pipe": "unreadable",
        "swapped": "link out of the repository",
        "uv.lock": "generated",
    }
    assert {found.read(path) for path in (*found.skipped, "swapped/a.py", "../outside/a.py")} == {None}


@pytest.mark.posix("symbolic links")
def test_a_file_that_becomes_a_link_is_not_followed(repo, tmp_path):
    repo.commit("Start", {"a.py": ""})
    found = fresh(repo.path)
    (tmp_path / "private").write_text("private")
    (repo.path / "a.py").unlink()
    (repo.path / "a.py").symlink_to(tmp_path / "private")
    assert found.read("a.py") is None


@pytest.mark.parametrize("pause", [0, 0.06])
def test_every_kind_of_change_shows_at_once(repo, workspace, pause):
    repo.commit("Start", {"src/a.py": "a = 1\n", "logs/x.log": "", ".gitignore": "*.log\n"})
    (repo.path / "empty/deeper").mkdir(parents=True)
    (repo.path / "src/hollow").mkdir()
    edits = [
        {"src/a.py": "a = 2\n"},
        {"src/b.py": ""},
        {"empty/deeper/c.py": ""},
        {"src/hollow/e.py": ""},
        {"logs/d.py": ""},
        {".git/info/exclude": "d.py\n"},
        {".gitattributes": "b.py linguist-generated\n"},
        {".gitignore": "*.log\nc.py\n"},
        {"src/a.py": None},
    ]
    for edit in edits:
        time.sleep(pause)
        before = snapshot(workspace.repository, Job())
        assert snapshot(workspace.repository, Job()) is before
        repo.write(edit)
        after = snapshot(workspace.repository, Job())
        assert after.key != before.key, edit
        assert after.files == fresh(repo.path).files


def test_no_filter_runs_and_nothing_is_written(repo, tmp_path):
    repo.commit("Start", {"a.py": "a = 1\n"})
    repo.write({".git/info/attributes": "* filter=mine\n", "a.py": "a = 2\n"})
    repo.git("config", "filter.mine.clean", f"touch {tmp_path / 'ran'}")
    before = repo.contents()
    assert fresh(repo.path).read("a.py") == "a = 2\n"
    assert repo.contents() == before and not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("options", "files", "skipped"),
    [
        (["--bare"], ["a.py", "src/b.py"], {"a.dat": "binary"}),
        (["--no-checkout"], ["a.py", "src/b.py"], {"a.dat": "binary"}),
        (["--sparse"], ["a.py"], {"a.dat": "binary"}),
        (["--bare", "--filter=blob:none"], [], dict.fromkeys(["a.dat", "a.py", "src/b.py"], "not in this clone")),
    ],
)
def test_forms_of_a_clone(repo, options, files, skipped):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.commit("Start", {"a.py": "a = 1\n", "src/b.py": "b = 1\n", "a.dat": b"\0"})
    found = fresh(repo.clone("copy", *options).path)
    assert (list(found.files), found.skipped) == (files, skipped)
    assert found.read("a.py") == ("a = 1\n" if files else None)
