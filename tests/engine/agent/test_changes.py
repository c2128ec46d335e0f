"""Applying a run gives the tree that the agent ended with, or the run says what cannot be carried and is not done."""

import os
import shutil
import subprocess
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from repotell import Job, Workspace
from repotell.engine.agent.commands import sandbox
from repotell.engine.agent.copy import copying
from support.agent import act, finish, needs_sandbox, run_script, runs_commands

pytestmark = runs_commands

LARGE = "1,2,3\n" * 200
TRACKED = {
    ".gitignore": "lib/\n*.log\nlocal.ini\nnode_modules/\n",
    "manage.py": "open('a.txt', 'w'), open('litter', 'w'), exit(1)\n",  # both trees are tested, and written to
    "a.txt": "a\n",
    "src/b.txt": "b\n",
    "data/big.csv": LARGE,
    "data/small.csv": "small\n",
}
UNSEEN = {"local.ini": "mine\n", "lib/own.txt": "own\n", "node_modules/pkg/index.js": "installed\n"}
FILES = ["a.txt", "src/b.txt", "new.txt", "data/big.csv", "local.ini", "out.log", "lib/c.txt", "lib/own.txt", "link"]
FILES += ["node_modules/d.txt", "__pycache__/e.txt", "datasets/small.csv"]
FOLDERS = ["src", "data", "datasets", "lib", "node_modules", "__pycache__"]


@pytest.fixture(autouse=True)
def content(repo, monkeypatch):
    monkeypatch.setattr(copying, "MAX_COPIED_BYTES", 1000)
    repo.commit("Start", TRACKED)
    repo.write(UNSEEN)


def play(repo, *commands, **options):
    return run_script(repo, *(act("run", command=f"{command}; true") for command in commands), finish(), **options)[0]


def listed(root):
    """Each file's sum, kind and right to be run, by the same command inside and outside the sandbox."""
    return set(subprocess.run(["bash", "-c", LIST], cwd=root, capture_output=True, text=True).stdout.splitlines())


LIST = r"""find . -name .git -prune -o -type l -printf '%p -> %l\n' -o -type f -exec cksum {} \; -executable -print"""
file, folder = st.sampled_from(FILES), st.sampled_from(FOLDERS)
command = st.one_of(
    st.builds("mkdir -p $(dirname {0}); echo {1} >> {0}".format, file, st.integers(0, 9)),
    st.builds("mkdir -p $(dirname {1}); {2} {0} {1}".format, file, file, st.sampled_from(["mv", "cp", "ln -sf"])),
    st.builds("mkdir -p {1}; mv {0} {1}".format, file, folder),
    st.builds("mv {} {}".format, st.sampled_from(FOLDERS[:3]), folder),
    st.builds("rm -r {}".format, file | st.sampled_from(FOLDERS[:4])),
    st.builds("chmod +x {}".format, file),
    st.builds("gzip -n {}".format, file),
)


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(command, min_size=1, max_size=4))
@example(["mv data datasets"])
@example(["mv data datasets", "mv datasets data", "rm a.txt"])
@example(["mkdir lib; mv a.txt lib", "echo more >> lib/a.txt"])
@example(["mv a.txt local.ini"])
@example(["mv a.txt node_modules"])
@example(["mkdir datasets; echo 1 > datasets/small.csv", "mv datasets lib"])
@example(["ln -s a.txt node_modules/d.txt"])
@example(["mkdir __pycache__; mv src __pycache__"])
@pytest.mark.posix("a POSIX shell")
def test_the_invariant(repo, tmp_path, commands):
    shutil.rmtree(root := tmp_path / "each", ignore_errors=True)
    shutil.copytree(repo.path, root)
    before, unseen = listed(root), {line for line in listed(root) if line.endswith(("local.ini", "lib/own.txt"))}
    run = play(SimpleNamespace(path=root), *(f"{command}; : {number}" for number, command in enumerate(commands)), LIST)
    ended_with = set(run.transcript[len(commands)].result.splitlines()[1:])
    with Workspace(root, None) as workspace:
        if run.changes:
            workspace.apply(run.id)
        if run.uncarried:
            assert run.status != "done" and "cannot be carried" in run.headline
            assert (root / "data/big.csv").read_text() == LARGE and unseen <= listed(root)
        else:
            assert listed(root) == ended_with | unseen
        if run.changes:
            workspace.undo(run.id)
    assert listed(root) == before


@pytest.mark.parametrize(
    ("command", "path", "reason"),
    [
        ("mv data datasets", "data/big.csv", "cannot be moved"),
        ("mv a.txt local.ini", "local.ini", "such as an ignored file"),
        ("mv a.txt node_modules/", "node_modules/a.txt", "installed packages"),
        ("mkdir .git; mv a.txt .git/", ".git/a.txt", ".git folder"),
        ("rm a.txt; ln -s /etc out", "out", "leads outside"),
        ("rm a.txt; mkfifo pipe", "pipe", "not a plain file"),
        ("rm a.txt; mkdir empty", "empty", "empty folder"),
        ("chmod 600 a.txt", "a.txt", "permissions"),
    ],
)
@pytest.mark.posix("a POSIX shell")
def test_what_cannot_be_carried_is_named_and_nothing_is_lost(repo, workspace, command, path, reason):
    run = play(repo, command, "echo new > new.txt")
    assert run.status == "gave-up" and run.uncarried[0].path == path and reason in run.uncarried[0].reason
    assert f"`{path}` cannot be carried" in run.markdown and reason in run.transcript[-1].result
    workspace.apply(run.id, job=(job := Job()))
    assert path in job.warnings[0]
    assert [file.read_text() for file in repo.path.glob("*/big.csv")] == [LARGE] and (repo.path / "a.txt").exists()


@pytest.mark.posix("a POSIX shell")
def test_ignored_files_are_carried_unless_a_program_made_them_by_the_way(repo):
    build = "mkdir lib __pycache__; for n in 1 2; do echo > lib/$n.o; echo > __pycache__/$n.pyc; done"
    run = play(repo, build, "cat lib/1.o; ./lib/2.o", "echo \x1b[8m > kept.log")
    assert (run.status, [change.path for change in run.changes]) == ("done", ["kept.log"])
    assert "git ignores: `lib/1.o` and 1 more" in run.markdown and "+\\x1b[8m" in run.markdown
    run = play(repo, "mkdir lib; cd lib; split ../a.txt; rm ../a.txt")
    assert (run.status, [change.path for change in run.changes]) == ("done", ["a.txt", "lib/xaa"])


@pytest.mark.posix("a POSIX shell")
def test_a_copy_into_a_folder_does_not_bring_its_caches_along(repo):
    run = play(repo, "cp a.txt src/", "cd s?c; mkdir lib node_modules; touch {lib,node_modules}/$$")
    assert (run.status, [change.path for change in run.changes]) == ("done", ["src/a.txt"])


def test_the_tools_refuse_a_file_that_the_copy_lacks(repo):
    run, _ = run_script(repo, act("write_file", path="local.ini", text="debug = 1\n"), finish())
    assert run.status == "gave-up" and "such as an ignored file" in run.transcript[0].result and not run.diff


@pytest.mark.parametrize(
    "walls", [*(pytest.param(walls, marks=needs_sandbox) for walls in ("overlay", "mounts")), "none"]
)
@pytest.mark.posix("a POSIX shell")
def test_caches_can_be_written_and_the_users_files_stay_as_they_are(repo, walls, request, monkeypatch):
    if walls == "mounts":
        monkeypatch.setattr(sandbox, "_has_overlays", lambda *_: False)
    elif walls == "none":
        request.getfixturevalue("no_sandbox")
    (repo.path / "node_modules/own").symlink_to("../src")
    before = repo.contents()
    steps = ["mkdir node_modules/.vite-temp && echo cached > node_modules/.vite-temp/x$$", "echo edited > src/b.txt"]
    steps += ["cat node_modules/.vite-temp/* node_modules/pkg/index.js node_modules/own/b.txt; wc -l < data/big.csv"]
    run = play(repo, *steps, job=Job(on_approval=lambda _: True))
    assert run.transcript[2].result == "exit code 0\ncached\ninstalled\nedited\n200" and run.status == "done"
    play(repo, "echo more >> data/big.csv", job=Job(on_approval=lambda _: True))
    assert repo.contents() == before and sorted(os.listdir(repo.path / "node_modules")) == ["own", "pkg"]  # noqa: PTH208


@pytest.mark.parametrize(
    ("before", "written"),
    [
        (b"# coding: latin-1\nA = '\xe9'\nB = 1\n", b"B = '\xfc'"),
        (b"# -*- coding: cp1252 -*-\nB = 1\n", b"B = '\xfc'"),
        (b"A = open(f, encoding='latin-1')\nB = 1\n", "B = 'ü'".encode()),
        (b"A = '\xe9'\nB = 1\n", None),
        (b"# coding: ascii\nB = 1\n", None),
    ],
)
def test_an_edit_keeps_the_encoding_or_is_refused(repo, workspace, before, written):
    repo.commit("Add", {"names.py": before})
    run, _ = run_script(repo, act("edit_file", path="names.py", old="B = 1", new="B = 'ü'"), finish())
    if written:
        workspace.apply(run.id)
        assert (repo.path / "names.py").read_bytes() == before.replace(b"B = 1", written)
    else:
        assert "cannot be written in it" in run.transcript[0].result and not run.diff


@pytest.mark.posix("a POSIX shell")
def test_a_command_may_convert_a_file_but_not_mix_encodings(repo):
    repo.commit("Add", {"names.txt": b"caf\xe9\n"})
    assert "is not UTF-8, but was given" in play(repo, "echo ü >> names.txt").summary
    assert play(repo, "echo café ü > names.txt").status == "done"


@pytest.mark.parametrize(
    ("command", "left"),
    [
        ("mv maps atlas", ["maps/.env", "maps/raw", "maps/small/all.csv"]),
        ("mkdir lib; mv maps/small lib/few; echo more >> lib/few/a.txt", ["maps/small/all.csv"]),
        ("mv code src", []),
        ("mv maps/small/a.txt .", []),
        ("rm -r maps", []),
    ],
)
@pytest.mark.posix("a POSIX shell")
def test_a_moved_folder_names_the_files_that_the_copy_lacks(repo, command, left):
    tracked = {"maps/README": "data\n", "maps/small/a.txt": "a\n", "code/main.txt": "main\n"}
    repo.commit("Start", tracked | {".gitignore": "*.csv\n*.o\n__pycache__/\n"})
    unseen = ("maps/.env", "maps/raw/1.csv", "maps/small/all.csv", "code/main.o", "code/old/__pycache__/a.pyc")
    repo.write(dict.fromkeys(unseen, "mine\n"))
    run, _ = run_script(repo, act("run", command=command), finish())
    assert ([item.path for item in run.uncarried], run.status == "done") == (left, not left)
    assert any(change.kind == "deleted" for change in run.changes)
