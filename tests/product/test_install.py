"""The manual's commands for a machine with no network, and what each kind of install is told."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import click
import pytest

from repotell import RepotellError
from repotell.models import llamacpp
from support.agent import needs_sandbox
from support.commands import PROGRAM

ROOT = Path(__file__).parents[2]
SECTION = re.search(r"(?s)\n## With no network\n.*?\n## ", (ROOT / "docs/install.md").read_text("utf-8"))[0]
BLOCKS = re.findall(r"(?s)```sh\n(.*?)```", SECTION)
HUB = ".cache/huggingface/hub"
GGUF = "models--bartowski--Mistral-7B-Instruct-v0.3-GGUF/snapshots/1/Mistral-7B-Instruct-v0.3-Q4_K_M.gguf"
# Mistral is a stand-in, so nothing ever loads it.
PULL = 'ollama() { mkdir -p ~/.ollama/models/blobs; echo "$2" > ~/.ollama/models/blobs/sha256-1; }'


def run_offline(script, home, **variables):
    """As a user with that home. The dependencies are lent by this environment, since fetching them takes minutes."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("HF_", "XDG_", "REPOTELL_"))}
    lent = {"PIP_NO_DEPS": "1", "PIP_NO_BUILD_ISOLATION": "false", "PIP_IGNORE_INSTALLED": "1"}
    done = subprocess.run(
        ["bwrap", "--dev-bind", "/", "/", "--unshare-net", "bash", "-ec", script],
        cwd=home,
        env=kept | lent | {"HOME": str(home)} | variables,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-1000:] + done.stderr[-2000:]
    return done.stdout


@needs_sandbox
def test_installing_with_no_network(shop, tmp_path, real_embeddings):
    connected, cut_off, clone = (tmp_path / name for name in ("connected", "cut-off", "clone"))
    shutil.copytree(ROOT, clone, symlinks=True, ignore=shutil.ignore_patterns(".*", "__pycache__", "tests", "build"))
    embeddings = "models--Xenova--all-MiniLM-L6-v2"
    shutil.copytree(Path(os.environ["HF_HUB_CACHE"], embeddings), connected / HUB / embeddings, symlinks=True)
    (gguf := connected / HUB / GGUF).parent.mkdir(parents=True)
    gguf.write_bytes(b"GGUF")
    (tmp_path / "extra/llama_cpp").mkdir(parents=True)

    script = "\n".join([PULL, *BLOCKS[0::2]]).replace("/path/to/the/clone", str(clone))
    path = os.pathsep.join([str(Path(PROGRAM).parent), os.environ["PATH"]])
    run_offline(script, connected, PATH=path, PYTHONPATH=str(tmp_path / "extra"))
    shutil.copytree(connected / "kit", cut_off / "kit", symlinks=True)
    for gone in (connected, clone):
        shutil.rmtree(gone)

    uses = [f"repotell {command} --no-model --repo {shop.path}" for command in ("notes v1.1.0", "index")]
    script = "\n".join([*BLOCKS[1::2], "rm -r kit", *uses, "repotell config model"])
    path = os.pathsep.join([str(Path(sys.base_prefix, "bin")), os.defpath])
    printed = run_offline(script, cut_off, PATH=path, PYTHONPATH=str(Path(click.__file__).parents[1]))
    assert "Search: ready" in printed and "1.1.0" in printed and list(cut_off.rglob("chroma.sqlite3"))
    assert Path(printed.split()[-1].strip('"')).read_bytes() == b"GGUF"
    assert (cut_off / ".ollama/models/blobs/sha256-1").read_text() == "mistral\n"


@pytest.mark.parametrize(
    ("marker", "said"),
    [("pyvenv.cfg", "-m pip install"), ("pipx_metadata.json", "pipx inject"), ("uv-receipt.toml", "uv tool install")],
)
def test_the_remedy_for_a_missing_extra_fits_the_installer(tmp_path, monkeypatch, marker, said):
    (tmp_path / marker).touch()
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(llamacpp, "is_installed", lambda: False)
    with pytest.raises(RepotellError, match=said) as raised:
        llamacpp.check_installed()
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert project["optional-dependencies"]["llamacpp"][0] in str(raised.value)
