"""run.py, on a Python or a platform that lacks a wheel."""

import runpy
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "run.py"
NO_GLIBC = ("", "")


@pytest.mark.parametrize(
    ("python", "target", "libc", "words"),
    [
        ((3, 15), "linux-x86_64", ("glibc", "2.36"), ["onnxruntime", "3.15", "python3.14 run.py"]),
        ((3, 15), "win-amd64", NO_GLIBC, ["onnxruntime", "py -3.14 run.py"]),
        ((3, 14), "macosx-10.15-universal2", NO_GLIBC, ["onnxruntime", "Intel", "python3.13 run.py"]),
        ((3, 12), "win-arm64", NO_GLIBC, ["chromadb", "x64 Python"]),
        ((3, 11), "linux-aarch64", ("glibc", "2.36"), ["PySide6", "this is 2.36", "Debian 13"]),
        ((3, 11), "linux-x86_64", ("glibc", "2.17"), ["glibc 2.28"]),
        ((3, 12), "linux-x86_64", ("musl", "1.2.5"), ["Alpine"]),
        ((3, 14), "linux-aarch64", ("glibc", "2.41"), []),
        ((3, 14), "win-amd64", NO_GLIBC, []),
        ((3, 13), "macosx-13.0-x86_64", NO_GLIBC, []),
    ],
)
def test_a_gap_has_a_cause_and_a_remedy(python, target, libc, words):
    said = runpy.run_path(str(SCRIPT))["known_gap"](python, target, libc)
    assert bool(said) == bool(words) and all(word in said for word in words)


@pytest.mark.parametrize("was_there", [False, True])
def test_nothing_large_is_compiled_and_only_its_own_environment_is_cleared_away(tmp_path, monkeypatch, was_there):
    script, asked = runpy.run_path(str(shutil.copy(SCRIPT, tmp_path))), []
    (tmp_path / "pyproject.toml").touch()
    if was_there:
        (tmp_path / ".venv").mkdir()
    monkeypatch.setattr(venv, "create", lambda folder, **_: folder.mkdir(exist_ok=True))
    monkeypatch.setattr(subprocess, "call", lambda line, **_: asked.append(line) or 1)
    with monkeypatch.context() as staged, pytest.raises(SystemExit, match=r"onnxruntime has no wheel for Python 3\.15"):
        staged.setattr(sys, "version_info", (3, 15, 0))
        script["main"](["notes"])
    (line,) = asked
    assert "chromadb" in line[line.index("--only-binary") + 1] and (tmp_path / ".venv").exists() == was_there
