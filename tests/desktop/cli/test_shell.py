"""Completion, and Markdown on a terminal."""

import os
import shlex
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from support.commands import PROGRAM


def offers(repo, line):
    """What bash is given for Tab at the end of the line."""
    words = [*line.split(), *([""] if line.endswith(" ") else [])]
    script = f"""eval "$(repotell completion bash)"
        COMP_WORDS=({shlex.join(words)}); COMP_CWORD={len(words) - 1}
        _repotell_completion repotell; printf '%s\\n' "${{COMPREPLY[@]}}" """
    path = os.pathsep.join([str(Path(PROGRAM).parent), os.environ["PATH"]])
    done = subprocess.run(
        ["bash", "-c", script], cwd=repo.path, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert done.stderr == ""
    return [offer for offer in done.stdout.splitlines() if offer]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("repotell han", ["handover"]),
        ("repotell notes --prep", ["--prepend"]),
        ("repotell notes v1.0.0..v", ["v1.0.0..v1.0.0", "v1.0.0..v1.1.0"]),
        ("repotell review ma", ["main"]),
        ("repotell handover Ada", ["Ada Quill"]),
        ("repotell handover AD", ["Ada Quill"]),
        ("repotell digest --author ad", ["ada@example.com"]),
        ("repotell owners sh", ["shop/"]),
        ("repotell explain shop/", ["shop/tax.py"]),
        ("repotell notes --repo /nowhere v", []),
    ],
)
@pytest.mark.posix("bash")
def test_bash_completes(repo, line, expected):
    repo.commit("Add tax", {"shop/tax.py": "", "shop/$(reboot).py": ""}, tag="v1.0.0")
    repo.commit("Add baskets", tag="v1.1.0")
    assert offers(repo, line) == expected


def on_a_terminal(cli, *args, columns=100):
    pty = pytest.importorskip("pty")
    reader, terminal = pty.openpty()
    variables = os.environ | {"TERM": "xterm-256color", "COLUMNS": str(columns)}
    with subprocess.Popen(cli.line(*args), stdout=terminal, stderr=subprocess.DEVNULL, env=variables):
        os.close(terminal)
        shown = b""
        with os.fdopen(reader, "rb", buffering=0) as screen, suppress(OSError):  # raised at the end of the output
            while block := screen.read(4096):
                shown += block
    return shown.decode()


def test_markdown_is_drawn_on_a_terminal_unless_raw(repo, cli):
    repo.commit("Add `*args` to [red]export[/red] &#27;[2J", tag="v1.0.0")
    drawn = on_a_terminal(cli, "notes")
    assert "\x1b[" in drawn and "## " not in drawn and "`" not in drawn
    assert "[red]export[/red] &#27;[2J" in drawn and "\x1b[2J" not in drawn
    assert on_a_terminal(cli, "notes", "--raw").replace("\r\n", "\n") == cli.run("notes").stdout


def test_a_narrow_table_loses_nothing(repo, cli):
    repo.commit("Add tax", {f"{'folder' * 9}zq/tax.py": "rate = 1\n", "shop/till.py": "open = 1\n"})
    assert "…" not in (drawn := on_a_terminal(cli, "owners", columns=50)) and "zq" in drawn


def test_a_commit_message_is_never_drawn(repo, cli):
    repo.commit("Start")
    repo.write({"shop/__init__.py": "def _total_():\n    pass\n"})
    repo.git("add", ".")
    assert on_a_terminal(cli, "commit-message").replace("\r\n", "\n") == cli.run("commit-message").stdout
