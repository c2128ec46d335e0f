"""A repository's own `git`, `ollama` and the like never run, wherever repotell is started."""

import os
import subprocess
import sys

import pytest

from repotell import programs
from repotell.engine.agent.commands.sandbox import sandbox_status
from repotell.engine.agent.commands.toolchain import find_toolchain
from repotell.engine.setup.actions import ollama_installed

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs shell scripts")


@pytest.fixture(params=["", ".", "bin"])
def ran(request, repo, tmp_path, monkeypatch):
    """The file that any of the repository's programs writes. PATH leads to them."""
    mark = tmp_path / "ran"
    names = [f"{folder}/{name}" for folder in (".", "bin") for name in ("git", "ollama", "bwrap", "python3", "node")]
    repo.commit("Add themes", {"pyvenv.cfg": "", "include/node/node.h": "", "bin/python": ""})
    repo.write(dict.fromkeys(names, f"#!/bin/sh\n: > '{mark}'\nexit 1\n"))
    for name in names:
        (repo.path / name).chmod(0o755)
    monkeypatch.chdir(repo.path)
    monkeypatch.setenv("PATH", f"{request.param}:{os.environ['PATH']}")
    return mark


def test_a_script_runs_the_real_git(ran):
    script = "import repotell; print(repotell.Workspace('.', None).notes().markdown)"
    assert b"Add themes" in subprocess.check_output([sys.executable, "-P", "-c", script])
    assert not ran.exists()


def test_the_agent_and_setup_find_none_of_them(ran, repo, monkeypatch):
    monkeypatch.setenv("VIRTUAL_ENV", ".")
    toolchain = find_toolchain(repo.path, [])
    assert not any(folder.absolute().is_relative_to(repo.path) for folder in toolchain.folders)
    sandbox_status()
    assert not ran.exists()
    monkeypatch.setenv("PATH", os.environ["PATH"].split(":")[0])
    monkeypatch.setattr("repotell.engine.setup.actions._UNLISTED_FOLDERS", ())
    assert not ollama_installed()


@pytest.mark.parametrize("only", [True, False])
def test_nor_do_the_programs_that_repotell_starts(ran, monkeypatch, only):
    if only:
        monkeypatch.setenv("PATH", os.environ["PATH"].split(":")[0])
    subprocess.run(["/bin/sh", "-c", "git version"], env=programs.lookup_variables(), capture_output=True)
    assert not ran.exists()


def test_windows_takes_only_an_exe_from_the_path(tmp_path, monkeypatch):
    for name in ("ollama.exe", "ollama.bat", "tools/ollama.bat", "real/ollama.exe"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch(0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f'{tmp_path}/tools:"{tmp_path}/real"')
    monkeypatch.setattr(programs.sys, "platform", "win32")
    assert programs.find_program("ollama") == str(tmp_path / "real/ollama.exe")
