import os
import subprocess
import sys
from pathlib import Path

import pytest

from repotell import RepotellError, Settings
from support.commands import Commands


def test_folders_that_are_no_repository(repo, cli, tmp_path):
    assert "no commits" in cli.refusal("notes")
    assert "does not exist" in Commands(tmp_path / "gone").refusal("notes")
    assert "not a git repository" in Commands(tmp_path).refusal("notes")


def test_a_folder_that_git_calls_unsafe(repo, cli, monkeypatch):
    repo.commit("Begin")
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    named = cli.refusal("notes").partition("safe.directory ")[2].strip().strip('"')
    assert Path(named).resolve() == repo.path  # spelt as git spells it


def test_no_git(repo, cli, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert cli.run("notes", status=1).stderr == "error: git was not found. Install git and put it on your PATH.\n"


def test_a_git_folder_or_a_file_opens_its_repository(repo):
    repo.commit("Add themes", {"a.py": "_a = 1\n"})
    for place in (".git", "a.py"):
        assert "Add themes" in Commands(repo.path / place).run("notes").stdout


@pytest.mark.parametrize(
    "args", [("--path", "nowhere"), ("--path", "../x"), ("--all", "v1"), ("--since", "soon"), ("--wat",)]
)
def test_requests_that_cannot_be_met_take_one_line(repo, cli, args):
    repo.commit("Begin")
    assert len(cli.refusal("notes", *args).splitlines()) == 1


@pytest.mark.posix("symbolic links and POSIX permissions")
def test_exports(repo, cli, tmp_path):
    repo.commit("Add themes")
    mine, link = tmp_path / "out" / "notes.md", tmp_path / "link.md"
    assert "does not exist" in cli.refusal("notes", "-o", mine)
    mine.parent.mkdir()
    assert "is a folder" in cli.refusal("notes", "-o", mine.parent, "--force")
    mine.write_text("mine")
    mine.chmod(0o640)
    link.symlink_to(mine)
    assert "--force" in cli.refusal("notes", "-o", link) and mine.read_text() == "mine"
    cli.run("notes", "-o", link, "--force")
    assert "Add themes" in mine.read_text() and link.is_symlink() and mine.stat().st_mode & 0o777 == 0o640
    assert list(mine.parent.iterdir()) == [mine]


def test_settings_round_trip_and_tolerate_windows_editors(cli):
    cli.run("config", "allowed_hosts", "gpu.example, lab.example")
    cli.run("config", "temperature", "0.5")
    Settings.file().write_bytes(b"\xef\xbb\xbf" + Settings.file().read_bytes().replace(b"\n", b"\r\n"))
    assert Settings.load() == Settings(allowed_hosts=("gpu.example", "lab.example"), temperature=0.5)
    assert "temperature" in cli.refusal("config", "temperature", "hot")


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"model = ", "damaged"), (b"\xff\xfe", "damaged"), (b"modle = 'x'", "modle"), (b"format = 2\nnew = 1", "newer")],
)
def test_settings_that_cannot_be_read_are_left_alone(cli, content, cause):
    Settings.file().write_bytes(content)
    with pytest.raises(RepotellError, match=cause):
        Settings.load()
    cli.run("config", "theme", "dark", status=1)
    assert Settings.file().read_bytes() == content


def test_settings_of_format_1_open():
    Settings.file().write_bytes((Path(__file__).parent / "settings-format-1.toml").read_bytes())
    assert Settings.load() == Settings(
        model="llama3", allowed_hosts=("gpu.example",), temperature=0.4, audience="developers"
    )


@pytest.mark.parametrize("args", [["--help"], ["notes", "--no-model"]])
def test_a_command_loads_only_what_it_uses(repo, args):
    repo.commit("Add themes")
    repo.write({"models.py": "raise SystemExit('shadowed')"})
    command = [sys.executable, "-P", "-X", "importtime", "-m", "repotell", *args]
    done = subprocess.run(command, cwd=repo.path, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert "click" in loaded and not loaded & {"PySide6", "chromadb", "ollama", "httpx", "onnxruntime", "numpy"}


@pytest.mark.skipif(os.name != "posix", reason="checks POSIX permissions")
def test_stored_data_is_private(repo, cli, home):
    repo.commit("Begin")
    cli.run("index")
    assert {folder.stat().st_mode & 0o077 for folder in (home, *home.iterdir())} == {0}
