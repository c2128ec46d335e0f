"""Where Windows differs. Elsewhere each difference is staged, so that these run on every system."""

import errno
import os
import sqlite3
import stat
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from repotell import Job, RepotellError, RequestError, Workspace
from repotell.child import Child
from repotell.desktop.cli.streams import WindowsPipe
from repotell.engine.agent import review
from repotell.engine.agent.commands.shell import Finished, Shell, command_line
from repotell.engine.agent.copy import files
from repotell.engine.home.catalog import delete_indexes
from repotell.engine.home.storage import export, storage_errors, write_atomically
from repotell.indexes.database import Database
from support.agent import act, finish, run_script, runs_commands

WINDOWS = sys.platform == "win32"


@pytest.fixture
def only_utf8_names(monkeypatch):
    decode, lstat = os.fsdecode, os.lstat

    def strict(name):
        return name.decode() if isinstance(name, bytes) else decode(name)

    monkeypatch.setattr(os, "fsdecode", strict)
    monkeypatch.setattr(os, "lstat", lambda name, **options: lstat(strict(name), **options))


def test_a_tracked_name_that_is_not_utf8_costs_only_that_file(repo, workspace, only_utf8_names):
    repo.commit("Add totals", {"total.py": "def total():\n    return 1\n"})
    blob = repo.git("hash-object", "-w", "--stdin", stdin=b"def price():\n    return 2\n").encode()
    names = (b"caf\xe9.py", b"\xe9t\xe9/\x85.py")
    repo.git("update-index", "--index-info", stdin=b"".join(b"100644 %b\t%b\n" % (blob, name) for name in names))
    repo.git("commit", "--message", "Add prices")
    owners = workspace.owners(job=(job := Job()))
    assert "Ada" in owners.markdown and any("caf\\xe9.py are not counted" in warning for warning in job.warnings)
    assert "Ada" in workspace.handover("Ada").markdown and "total.py" in workspace.overview().markdown
    assert workspace.search("total")[0].path == "total.py" and "Add prices" in workspace.notes().markdown
    assert "2 changed files" in workspace.write("review").markdown
    assert workspace.eval("read_file('total.py')").value.startswith("def total")


def test_a_backslash_in_an_argument_reaches_git(repo, workspace, only_utf8_names):
    assert workspace.repository.git.text("-c", r"a.b=C:\Users\xabier", "config", "a.b") == r"C:\Users\xabier"


def test_a_git_that_cannot_start_is_a_clear_error(workspace, monkeypatch):
    import git

    def refuse(*_, **__):
        raise git.GitCommandNotFound("git", "") from OSError(errno.ENOMEM, "Not enough memory")

    monkeypatch.setattr(git.Git, "execute", refuse)
    with pytest.raises(RepotellError, match="git could not be started: Not enough memory"):
        workspace.notes()


@pytest.fixture
def hold_open(monkeypatch):
    """Gives a function that opens a file, which until it is closed can be neither replaced nor removed."""
    held = []

    def guarded(call):
        def checked(*places, **options):
            if any(not file.closed and Path(file.name) == Path(places[-1]) for file in held):
                raise PermissionError(errno.EACCES, "Access is denied", str(places[0]))
            return call(*places, **options)

        return checked

    if not WINDOWS:
        for name in ("replace", "unlink"):
            monkeypatch.setattr(os, name, guarded(getattr(os, name)))
    return lambda place: held.append(place.open("rb")) or held[-1]


def tree(repo):
    places = (place for place in repo.path.rglob("*") if ".git" not in place.parts)
    return {place: place.is_dir() or (place.read_bytes(), place.stat().st_mode) for place in places}


@runs_commands
@pytest.mark.parametrize(("verb", "name"), [("apply", "z.txt"), ("apply", "old/y.txt"), ("undo", "z.txt")])
def test_a_file_that_is_open_elsewhere_is_named_and_nothing_changes(repo, workspace, hold_open, verb, name):
    repo.commit("Start", dict.fromkeys(["a.txt", "gone/x.txt", "old/y.txt", "z.txt"], "old\n"))
    (repo.path / "gone/x.txt").chmod(0o600)
    steps = [act("write_file", path=path, text="new\n") for path in ("a.txt", "new/deep/b.txt", "z.txt")]
    remove = act("run", command="python -c \"import os; os.remove('gone/x.txt'); os.remove('old/y.txt')\"")
    run, _ = run_script(repo, *steps, remove, finish())
    assert len(run.changes) == 5
    if verb == "undo":
        workspace.apply(run.id)
    before, state = tree(repo), review.load_run(run.id).state
    with hold_open(repo.path / name), pytest.raises(RepotellError, match=f"^{name} could not .* Nothing was changed"):
        getattr(workspace, verb)(run.id)
    assert (tree(repo), review.load_run(run.id).state) == (before, state)
    assert len(getattr(workspace, verb)(run.id)) == 5


def test_no_error_names_a_draft(tmp_path, hold_open):
    (file := tmp_path / "kept" / "notes.md").parent.mkdir()
    file.write_text("old")
    with hold_open(file):
        with pytest.raises(RepotellError, match=r"notes\.md\)"), storage_errors():
            write_atomically(file, b"new")
        with pytest.raises(RequestError, match=r"notes\.md could not"):
            export(file, "new", force=True)
    assert [place.read_text() for place in file.parent.iterdir()] == ["old"]


def test_a_save_waits_for_a_brief_reader(tmp_path, hold_open, monkeypatch):
    (file := tmp_path / "settings.toml").write_text("old")
    reading = hold_open(file)
    monkeypatch.setattr(time, "sleep", lambda _: reading.close())
    write_atomically(file, b"new")
    assert file.read_text() == "new"


def test_an_ending_does_not_make_a_file_executable(repo, monkeypatch):
    repo.commit("Start")
    run, _ = run_script(repo, act("write_file", path="build.bat", text="echo hi\n"), finish())
    assert "new file mode 100644" in run.diff
    with monkeypatch.context() as staged:
        staged.setattr(sys, "platform", "win32")
        assert files.Content(b"", stat.S_IFREG | 0o777).git_mode == "100644"


@runs_commands
def test_commands_have_a_home_and_print_any_letter(repo, workspace):
    script = "import ntpath, os\nprint(os.path.isdir(ntpath.expanduser('~')), ntpath.expanduser('~'), 'é → 日本')\n"
    repo.commit("Start", {"show.py": script})
    printed = workspace.eval("run('python show.py && echo é')['output']").value
    assert printed.startswith("True ") and printed.endswith("home é → 日本\né\n")


def test_names_are_quoted_for_cmd(monkeypatch):
    with monkeypatch.context() as staged:
        staged.setattr(sys, "platform", "win32")
        assert command_line(["tests/a.py", "my lib", "a&b"]) == 'tests/a.py "my lib" "a&b"'


def test_a_runner_that_cmd_does_not_know_is_not_said_to_fail(repo, monkeypatch):
    repo.commit("Start", {"calc.py": "SIZE = 1\n", "justfile": "test:\n\ttrue\n"})
    said = "'just' is not recognized as an internal or external command,\noperable program or batch file.\n"
    monkeypatch.setattr(Shell, "run", lambda _, command, **__: Finished(command, 1, said))
    run, _ = run_script(repo, act("edit_file", path="calc.py", old="1", new="2"), finish())
    assert [test.result for test in run.tests] == ["no-runner"]


def test_a_damaged_index_is_not_left_open(tmp_path):
    schema = "CREATE TABLE words (word TEXT)"
    (database := Database(tmp_path, "words", schema)).close()
    database.path.write_bytes(b"damaged" * 999)
    with pytest.raises(sqlite3.DatabaseError):
        Database(tmp_path, "words", schema)
    if not WINDOWS:
        assert str(database.path) not in [file.path for file in psutil.Process().open_files()]
    database.path.unlink()


def test_indexes_are_deleted_though_git_made_files_read_only(repo, home, monkeypatch):
    repo.commit("Add themes")
    with Workspace(repo.path, None) as workspace:
        workspace.notes()
    (folder,) = (home / "indexes").iterdir()
    (folder / "commit-graph").touch(0o444)
    unlink = os.unlink

    def unlink_if_writable(name, *, dir_fd=None):
        if not os.stat(name, dir_fd=dir_fd).st_mode & stat.S_IWUSR:
            raise PermissionError(errno.EACCES, "Access is denied")
        unlink(name, dir_fd=dir_fd)

    monkeypatch.setattr(os, "unlink", unlink_if_writable)
    delete_indexes(repo.path)
    assert not folder.exists()


def test_output_can_be_thrown_away(repo, cli):
    repo.commit("Add themes")
    assert cli.run("notes", "-o", os.devnull).stdout == ""


def test_a_reader_that_leaves_gets_no_complaint(repo, cli):
    repo.commit("Add themes")
    with subprocess.Popen(cli.line("notes"), stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.skipif(sys.platform not in ("linux", "win32"), reason="needs a write that is an invalid argument")
def test_the_windows_error_for_a_closed_pipe_is_translated():
    if WINDOWS:
        reader, descriptor = os.pipe()
        os.close(reader)
    else:
        descriptor = os.eventfd(0)  # it takes eight bytes or none
    with WindowsPipe(descriptor, "w") as pipe, pytest.raises(BrokenPipeError):
        pipe.write(b"x")


def test_it_runs_with_no_standard_streams_as_under_pythonw(repo, cli, tmp_path):
    repo.commit("Add themes")
    code = "import runpy, sys\nsys.stdin = sys.stdout = sys.stderr = None\n"
    code += "runpy.run_module('repotell', run_name='__main__')"
    for extra in ([], ["-o", tmp_path / "notes.md"]):
        assert subprocess.call([sys.executable, "-Pc", code, *cli.line("notes", *extra)[1:]]) == 0
    assert "Add themes" in (tmp_path / "notes.md").read_text()


def test_the_first_day_of_1970(repo, cli):
    repo.commit("Add themes")
    assert "Add themes" in cli.run("notes", "--since", "1970-01-01").stdout


def test_a_child_loads_native_code_while_it_listens(tmp_path):
    answer = "lambda _, send: send({'sum': int(__import__('numpy').arange(4).sum())})"
    (tmp_path / "adder.py").write_text(f"from repotell.child import serve\nserve({answer})\n")
    child = Child("adder", os.environ | {"PYTHONPATH": str(tmp_path)})
    assert list(child.ask({}, Job(), silence=120)) == [{"sum": 6}]
    child.stop()
