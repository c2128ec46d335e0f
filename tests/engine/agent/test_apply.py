import json
import random
import shutil
import signal
import subprocess
import sys

import pytest
from click.testing import CliRunner

from repotell import RepotellError, RequestError, Workspace
from repotell.desktop.cli.commands import apply, undo
from repotell.engine.agent import review
from repotell.engine.home.catalog import delete_indexes
from support.agent import act, finish, run_script, runs_commands

pytestmark = runs_commands

FILES = {
    "a.txt": "one\r\ntwo",
    "gone/deep/b.txt": "b\n",
    "tool.sh": "true\n",
    "image.bin": b"\0\1",
    "was_file": "f\n",
    "was_folder/c.txt": "c\n",
    "to_link": "l\n",
    "latin.txt": b"caf\xe9\n",
    ".gitignore": "*.log\n",
}
CHANGE = r"""printf '\r\nthree' >> a.txt; rm -r gone was_file was_folder; chmod +x tool.sh; printf '\0\2' > image.bin
mkdir -p new/deep was_file; echo n > 'new/deep/é "n".txt'; echo i > was_file/inner; echo f > was_folder; touch empty
ln -sf a.txt to_link; echo more >> latin.txt; echo '-- x' > 'two words'"""


def state(root):
    def facts(file):
        return file.readlink() if file.is_symlink() else file.is_dir() or (file.read_bytes(), file.stat().st_mode)

    return {str(file.relative_to(root)): facts(file) for file in root.rglob("*") if ".git" not in file.parts}


def changed_by(repo, command):
    return run_script(repo, act("run", command=command), finish())[0]


@pytest.fixture
def run(repo):
    repo.commit("Start", FILES)
    repo.write({"a.txt": "one\r\nuncommitted"})
    return changed_by(repo, CHANGE)


@pytest.fixture
def plain_run(repo):
    """It needs no shell."""
    repo.commit("Start", FILES)
    writes = [act("write_file", path=path, text="new\n") for path in ("a.txt", "gone/deep/b.txt", "tool.sh")]
    return run_script(repo, *writes, finish())[0]


@pytest.mark.posix("a POSIX shell")
def test_apply_equals_the_command_and_the_patch_and_undo_restores(repo, workspace, run, tmp_path):
    for name in ("direct", "patched"):
        shutil.copytree(repo.path, tmp_path / name)
    subprocess.run(["bash", "-c", CHANGE], cwd=tmp_path / "direct", check=True)
    review.save_patch(run.id, tmp_path / "run.patch")
    subprocess.run(["git", "apply", tmp_path / "run.patch"], cwd=tmp_path / "patched", check=True)
    before, index = state(repo.path), (repo.path / ".git/index").read_bytes()
    assert workspace.apply(run.id) == [change.path for change in run.changes]
    assert state(repo.path) == state(tmp_path / "direct") == state(tmp_path / "patched")
    assert review.load_run(run.id).state == "applied"
    with pytest.raises(RequestError, match="could no longer be undone"):
        review.discard_run(run.id)
    with pytest.raises(RequestError, match="already"):
        workspace.apply(run.id)
    delete_indexes(repo.path)
    workspace.undo(run.id)
    assert state(repo.path) == before and (repo.path / ".git/index").read_bytes() == index
    with pytest.raises(RequestError, match="nothing to undo"):
        workspace.undo(run.id)


@pytest.mark.posix("a POSIX shell")
def test_files_that_changed_meanwhile_are_refused_and_the_rest_can_go_by_file(repo, workspace, run):
    repo.write({"a.txt": "mine", "empty": "mine", "was_folder/mine.log": "mine"})
    before = state(repo.path)
    with pytest.raises(RequestError, match=r"a\.txt, empty, was_folder changed since"):
        workspace.apply(run.id)
    assert state(repo.path) == before
    assert workspace.apply(run.id, ["./new/", "latin.txt"]) == ["latin.txt", 'new/deep/é "n".txt']
    assert review.load_run(run.id).state == "partly-applied"
    repo.write({"latin.txt": "later"})
    with pytest.raises(RequestError, match=r"latin\.txt changed since"):
        workspace.undo(run.id)
    workspace.undo(run.id, ["new"])
    assert not (repo.path / "new").exists() and review.load_run(run.id).applied == ("latin.txt",)


def test_an_edit_during_the_run_is_not_lost(repo, workspace):
    repo.commit("Start", FILES)
    edit = act("write_file", path="tool.sh", text="false\n")
    run, _ = run_script(repo, edit, lambda _: repo.write({"tool.sh": "mine\n"}) or finish())
    assert "-true\n+false\n" in run.diff
    with pytest.raises(RequestError, match="changed since"):
        workspace.apply(run.id)


@pytest.mark.posix("a POSIX shell")
def test_nothing_is_written_through_a_link(repo, workspace, run, tmp_path):
    (tmp_path / "outside").mkdir()
    (repo.path / "new").symlink_to(tmp_path / "outside")
    with pytest.raises(RequestError, match="behind the link"):
        workspace.apply(run.id)
    (repo.path / "a.txt").rename(tmp_path / "outside/a.txt")
    (repo.path / "a.txt").symlink_to(tmp_path / "outside/a.txt")
    with pytest.raises(RequestError, match="changed since"):
        workspace.apply(run.id, ["a.txt"])
    assert [file.read_bytes() for file in (tmp_path / "outside").iterdir()] == [b"one\r\nuncommitted"]


def test_paths_start_from_the_current_folder(repo, plain_run, monkeypatch):
    (repo.path / "gone/here").mkdir()
    monkeypatch.chdir(repo.path / "gone/here")
    for command in (apply.command, undo.command):
        result = CliRunner().invoke(command, [plain_run.id, "../deep", "../../a.txt", "--json"])
        assert json.loads(result.stdout)["paths"] == ["a.txt", "gone/deep/b.txt"], result.output


def test_a_run_belongs_to_its_repository_even_after_a_move(repo, plain_run):
    with Workspace(repo.clone("other").path, None) as other, pytest.raises(RequestError, match="belongs to"):
        other.apply(plain_run.id)
    with Workspace(repo.path.rename(repo.path.with_name("moved")), None) as moved:
        assert moved.apply(plain_run.id)


@pytest.mark.parametrize("name", ["run.json", "applied.json"])
def test_newer_data_is_refused_unharmed(repo, workspace, plain_run, home, name):
    (file := home / "runs" / plain_run.id / name).write_text(newer := json.dumps({"format": 2}))
    for call in (workspace.apply, workspace.undo, review.load_run, lambda id: review.discard_run(id, force=True)):
        with pytest.raises(RepotellError, match="newer repotell"):
            call(plain_run.id)
    assert file.read_text() == newer and review.list_runs() == []


def test_a_run_of_format_1_still_opens(repo, workspace, home, request):
    shutil.copytree(request.path.with_name("format_1"), home / "runs")
    repo.commit("Start", {"a.txt": "new\n"})
    run = review.load_run("0000abcd")
    assert (run.state, run.steps, run.changes[0].added, run.headline) == ("applied", 2, 1, "Done")
    assert workspace.undo(run.id) == ["a.txt"] and (repo.path / "a.txt").read_text() == "old\n"
    assert workspace.apply(run.id) == ["a.txt"] and (repo.path / "a.txt").read_text() == "new\n"


# Forks once for each request. The child is killed just before its nth operation on the disk.
KILLER = """
import os, signal, sys
from repotell import Job, Workspace
from repotell.engine.agent import review, service
repository = Workspace(sys.argv[1], None).repository
for line in sys.stdin:
    verb, left = line.split()
    if not (child := os.fork()):
        def count(event, _, left=[int(left)]):
            if event == "open" or event.startswith(("os.", "shutil.")) and event != "os.kill":
                left[0] -= 1
                if not left[0]:
                    os.kill(os.getpid(), signal.SIGKILL)
        sys.addaudithook(count)
        review.discard_run(sys.argv[2]) if verb == "discard" else getattr(service, verb)(repository, Job(), sys.argv[2])
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
"""


@pytest.mark.posix("a POSIX shell")
def test_a_kill_at_any_point_is_finished_or_taken_back(repo, workspace, run):
    before = state(repo.path)
    workspace.apply(run.id)
    after = state(repo.path)
    workspace.undo(run.id)
    chance, interrupted, survived = random.Random(8), 0, set()
    command = [sys.executable, "-P", "-c", KILLER, repo.path, run.id]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as killer:

        def killed(verb, point):
            print(verb, point, file=killer.stdin)
            status = int(killer.stdout.readline())
            assert status in (0, -signal.SIGKILL)
            return bool(status)

        for point in sorted(chance.sample(range(1, 220), 110)):
            verb = "undo_run" if review.load_run(run.id).applied else "apply_run"
            survived |= set() if killed(verb, point) else {verb}
            now, stage = state(repo.path), review.load_run(run.id).state
            assert all(facts in (before.get(path), after.get(path)) for path, facts in now.items() if "-" not in path)
            if stage == "interrupted":
                interrupted += 1
                (workspace.apply if chance.random() < 0.5 else workspace.undo)(run.id)
            assert state(repo.path) == {"applied": after, "ready": before}[review.load_run(run.id).state]
        if review.load_run(run.id).applied:
            workspace.undo(run.id)
        for point in range(1, 100):
            if not review.list_runs() or not killed("discard", point):
                break
            assert [stored.diff for stored in review.list_runs()] in ([], [run.diff])
        killer.stdin.close()
    assert survived == {"apply_run", "undo_run"}, "the points must reach past the end"
    assert interrupted > 20 and not review.list_runs()
