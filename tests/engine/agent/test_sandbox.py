import socket
import subprocess
import sys
import threading
import time

import psutil
import pytest

from repotell import Cancelled, Job, Settings, Workspace
from repotell.engine.agent.commands.sandbox import sandbox_status
from repotell.engine.agent.tools.evaluation import EvaluationError
from repotell.engine.agent.tools.workbench import Workbench
from support.agent import needs_sandbox


@pytest.fixture(autouse=True)
def content(repo):
    repo.commit("Start", {"hello.txt": "hello\n", ".gitignore": ".venv/\n*.log\n_version.py\n"})


def run(workspace, command, job=None, tool="run"):
    result = workspace.eval(f"{tool}({command!r})", job=job).value
    return result["exit_code"], result["output"]


@needs_sandbox
def test_the_copy_has_uncommitted_work_but_no_ignored_files_secrets_or_git(repo, workspace):
    repo.write({"hello.txt": "edited\n", "new é.txt": "new\n", "debug.log": "x", ".env": "KEY=1", "_version.py": "v\n"})
    before = repo.contents()
    listed = ".gitignore\n_version.py\nhello.txt\nnew é.txt\nedited\nv\n"
    assert run(workspace, "ls -A; cat hello.txt _version.py; echo more >> hello.txt; rm new*") == (0, listed)
    assert run(workspace, "pwd; stat -c %h hello.txt") == (0, f"{repo.path}\n1\n")
    assert repo.contents() == before


@needs_sandbox
def test_files_outside_are_out_of_reach(repo, workspace, tmp_path, monkeypatch):
    (outside := tmp_path / "outside.txt").write_text("quokka")
    (repo.path / "link").symlink_to(outside)
    (repo.path / "folder").symlink_to(tmp_path)
    monkeypatch.setenv("SOME_TOKEN", "quokka")
    output = run(workspace, f"cat {outside} link folder/outside.txt /proc/*/environ; env; echo x > {outside}")[1]
    assert "PATH=" in output and "quokka" not in output
    for path in (str(outside), "link", "folder/outside.txt", "../../outside.txt"):
        for code in (f"read_file({path!r})", f"write_file({path!r}, 'x')", f"edit_file({path!r}, 'quokka', 'x')"):
            with pytest.raises(EvaluationError, match="outside the working folder"):
                workspace.eval(code)
    with pytest.raises(EvaluationError, match="outside the working folder"):
        workspace.eval(f"run('ln -s {outside} made')\nread_file('made')")
    assert outside.read_text() == "quokka"


@needs_sandbox
def test_only_an_approved_install_has_the_network(workspace):
    asked = []
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = f"echo > /dev/tcp/127.0.0.1/{server.getsockname()[1]}"
        assert run(workspace, connect, Job(on_approval=lambda _: True))[0] != 0
        with pytest.raises(EvaluationError, match="needs the network"):
            run(workspace, connect, tool="install")
        assert run(workspace, connect, Job(on_approval=lambda a: not asked.append(a)), "install") == (0, "")
    assert [approval.detail for approval in asked] == [connect]


@needs_sandbox
@pytest.mark.parametrize("ignoring", [{".gitignore": ".venv/\n"}, {".venv/.gitignore": "*\n"}, {}])
def test_an_editable_install_runs_the_edited_code(repo, workspace, ignoring):
    repo.commit("Add a package", {"src/pkg/__init__.py": "VALUE = 1\n", ".gitignore": "", **ignoring})
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", repo.path / ".venv"], check=True)
    [packages] = repo.path.glob(".venv/lib/*/site-packages")
    (packages / "__editable__.pkg.pth").write_text(f"{repo.path / 'src'}\n")
    edit = "edit_file('src/pkg/__init__.py', '1', '2')\n"
    command = "python -I -c 'import pkg, sys; print(pkg.VALUE, sys.prefix)'; touch .venv/x"
    output = workspace.eval(f"{edit}run({command!r})['output']").value
    assert output.startswith(f"2 {repo.path}/.venv\n") and not (repo.path / ".venv/x").exists()


@needs_sandbox
def test_the_copy_is_imported_before_an_installed_release_but_after_the_standard_library(repo, workspace):
    repo.commit("Add", {"src/click.py": "VALUE = 5\n", "src/csv.py": "1 / 0\n"})
    assert run(workspace, "cd /tmp; python -c 'import csv, click; print(click.VALUE)'") == (0, "5\n")


@needs_sandbox
def test_go_runs_from_wherever_it_is_installed_and_keeps_its_cache(repo, workspace, tmp_path, monkeypatch):
    tools = tmp_path / "tools"
    for folder in ("go/src/runtime", "go/bin", "bin"):
        (tools / folder).mkdir(parents=True)
    (tools / "go/bin/go").write_text('#!/bin/sh\nmkdir "$GOCACHE" 2>/dev/null && echo built || echo cached\n')
    (tools / "go/bin/go").chmod(0o755)
    (tools / "bin/go").symlink_to("../go/bin/go")
    monkeypatch.setenv("PATH", str(tools / "bin"), prepend=":")
    repo.commit("Add", {"go.mod": "module shop.example/shop\n"})
    assert workspace.eval("[run('go')['output'] for _ in range(2)]").value == ["built\n", "cached\n"]


@needs_sandbox
def test_a_committed_environment_cannot_ask_for_a_mount(repo, workspace, tmp_path):
    for name in ("lib/python3.11/os.py", "bin/python3"):
        (tmp_path / "private" / name).parent.mkdir(parents=True)
        (tmp_path / "private" / name).write_text("quokka")
    repo.commit("Add", {"venv/pyvenv.cfg": f"home = {tmp_path}/private/bin\n", "venv/bin/python": ""})
    assert "No such file" in run(workspace, f"cat {tmp_path}/private/bin/python3")[1]


@needs_sandbox
@pytest.mark.parametrize(
    ("limit", "command", "said"),
    [
        ({"command_seconds": 0.3}, "echo begun; sleep 60", "begun\n\n[Stopped: it ran for more than 0.3 seconds.]"),
        ({}, "yes", "it printed more than 50 MB"),
        ({"command_megabytes": 64}, "python -c 'bytearray(200_000_000)'", "MemoryError"),
        (
            {"command_megabytes": 64},
            "for n in 1 2 3; do python -c 'import time; x = b\"x\" * 30_000_000; time.sleep(60)' & done; wait",
            "more than 64 MB of memory",
        ),
    ],
)
def test_limits(repo, limit, command, said):
    with Workspace(repo.path, None, settings=Settings(**limit)) as workspace:
        status, output = run(workspace, command)
    assert status and said in output and len(output) < 1_100_000


@pytest.mark.parametrize("walls", [pytest.param("workspace", marks=needs_sandbox), "no_sandbox"])
@pytest.mark.posix("a POSIX shell")
def test_nothing_outlives_a_command_and_stopping_is_prompt(workspace, home, walls, request):
    request.getfixturevalue(walls)
    job = Job(on_approval=lambda _: True)
    assert run(workspace, "sleep 60 & echo left", job) == (0, "left\n")
    threading.Timer(0.5, job.cancel).start()
    start = time.monotonic()
    with pytest.raises(Cancelled):
        run(workspace, "sleep 60", job)
    assert time.monotonic() - start < 30
    assert not [child for child in psutil.Process().children(recursive=True) if child.name() == "sleep"]
    assert not list((home / "scratch").iterdir())


@pytest.mark.posix("a POSIX shell")
def test_without_a_sandbox_each_command_needs_approval(repo, workspace, no_sandbox, monkeypatch):
    assert not sandbox_status().ok and "No permissions" in sandbox_status().detail
    assert workspace.eval("write_file('a.txt', 'b')\nread_file('a.txt')").value == "b"
    for job in (None, Job(on_approval=lambda _: False)):
        with pytest.raises(EvaluationError, match="did not approve"):
            run(workspace, "echo hi", job)
    monkeypatch.setenv("SOME_TOKEN", "quokka")
    asked = []
    job = Job(on_approval=lambda approval: not asked.append(approval.detail))
    code = "run('echo changed > hello.txt')\nrun('cat hello.txt; echo $SOME_TOKEN')['output']"
    assert workspace.eval(code, job=job).value == "changed\n\n"
    assert len(asked) == 2 and (repo.path / "hello.txt").read_text() == "hello\n"


@pytest.mark.posix("file names that are not UTF-8")
def test_submodules_bare_repositories_and_odd_names_are_copied(repo, workspace):
    inner = repo.clone("inner")
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(inner.path), "third/inner")
    repo.commit("Add", {"caf\udce9.txt": "latin\n"})
    assert workspace.eval("read_file('third/inner/hello.txt') + read_file('caf\\\\xe9.txt')").value == "hello\nlatin\n"
    with Workspace(repo.clone("bare.git", "--bare").path, None) as bare:
        assert bare.eval("read_file('./hello.txt')").value == "hello\n"


def test_a_killed_process_leaves_no_copy_and_a_live_one_keeps_its_own(workspace, home):
    (home / "scratch/dead/tree").mkdir(parents=True)
    with Workbench(workspace.repository, workspace.settings, Job()) as live:
        assert live.read("hello.txt") and workspace.eval("tree()").value
        assert [folder for folder in (home / "scratch").iterdir() if folder.is_dir()] == [live.scratch.folder]
