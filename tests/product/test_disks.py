"""Full and read-only disks, damaged indexes, and repositories that go away."""

import random
import shlex
import shutil
import subprocess

import pytest

from repotell import RepotellError, Workspace
from repotell.engine.home.storage import remove_tree
from support.agent import needs_sandbox
from support.shop import results, results_of

COMMANDS = [("notes",), ("index",), ("owners",), ("search", "rebate"), ("overview",), ("chat",)]


def with_mounts(mounts, script):
    command = ["bwrap", "--dev-bind", "/", "/", *map(str, mounts), "sh", "-c", script]
    return subprocess.run(command, input="notes for 1.1\n", capture_output=True, text=True)


@needs_sandbox
@pytest.mark.parametrize("args", COMMANDS)
@pytest.mark.parametrize("disk", ["full", "filling", "read-only"])
def test_a_data_folder_that_cannot_be_written(shop, cli, home, args, disk):
    expected = results_of(shop.path)
    mounts = (
        ("--ro-bind", home, home)
        if disk == "read-only"
        else ("--size", 4096 if disk == "full" else 65536, "--tmpfs", home)
    )
    done = with_mounts(mounts, shlex.join(cli.line(*args)))
    assert done.returncode == 1 and "REPOTELL_HOME" in done.stderr and "Traceback" not in done.stderr, done.stderr
    assert results_of(shop.path) == expected


@needs_sandbox
def test_an_export_to_a_full_disk_keeps_the_old_file(shop, cli, tmp_path):
    (folder := tmp_path / "small").mkdir()
    export = shlex.join(cli.line("notes", "-o", folder / "notes.md", "--force"))
    done = with_mounts(
        ("--size", 4096, "--tmpfs", folder), f"cd {folder}; echo mine >notes.md; {export}; cat notes.md; ls -A"
    )
    assert "No space left" in done.stderr and done.stdout == "mine\nnotes.md\n"


@pytest.mark.parametrize("damage", ["overwritten", "truncated", "emptied", "pages", "deleted"])
def test_damaged_indexes_are_rebuilt(shop, home, damage):
    expected = results_of(shop.path)
    for file in (file for file in (home / "indexes").rglob("*") if file.is_file()):
        content, noise = file.read_bytes(), random.Random(file.name).randbytes(file.stat().st_size)
        file.unlink()
        if damage != "deleted":
            spoilt = {
                "overwritten": noise,
                "truncated": content[: len(content) // 2],
                "pages": content[:4096] + noise[4096:],
            }
            file.write_bytes(spoilt.get(damage, b""))
    assert results_of(shop.path) == expected


@pytest.mark.parametrize("fate", ["moved", "deleted", "no longer a repository"])
def test_a_repository_that_goes_while_it_is_open(shop, tmp_path, fate):
    with Workspace(shop.path, model=None) as workspace:
        expected = results(workspace)
        shutil.copytree(shop.path, tmp_path / "kept")
        if fate == "moved":
            shop.path.rename(tmp_path / "elsewhere")
        else:
            remove_tree(shop.path if fate == "deleted" else shop.path / ".git")
        for call in (workspace.notes, workspace.owners, workspace.overview, lambda: workspace.search("rebate")):
            with pytest.raises(RepotellError, match=r"does not exist|not a git repository"):
                call()
        shutil.copytree(tmp_path / "kept", shop.path, dirs_exist_ok=True)
        assert results(workspace) == expected
