import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import pytest

from repotell import Cancelled, Job, Settings, Workspace
from repotell.engine.agent.service import project_tools_of
from repotell.engine.agent.tools.evaluation import EvaluationError
from support.agent import needs_sandbox, runs_commands
from support.repos import BRUNO


@pytest.fixture(autouse=True)
def content(repo):
    repo.commit(
        "Add prices", {"shop/prices.py": "def with_tax(price):\n    return price * 1.2\n", "json.py": "1 / 0\n"}
    )
    cart = "from shop.prices import with_tax\n\n\nclass Cart:\n    def total(self):\n        return with_tax(5)\n"
    repo.commit("Add a cart", {"shop/cart.py": cart, "logo.png": b"\x89\0", ".env": "KEY=quokka"}, author=BRUNO)


def test_the_command_line(cli):
    assert cli.json("eval", "print('é')\n{'a': (1, {2})}") == {"value": {"a": [1, [2]]}, "stdout": "é\n"}
    assert cli.run("eval", "-", stdin="\ufeffx = 6\r\nx * 7\r\n").stdout == "42\n"
    failed = cli.run("eval", "print('so far')\n1 / 0", status=1)
    assert failed.stdout == "so far\n" and "ZeroDivisionError" in failed.stderr
    assert "end_line" in cli.run("tools", "read_file").stdout and "no tool named" in cli.refusal("tools", "nope")


def test_the_finding_tools(workspace):
    def value(code):
        return workspace.eval(code).value

    assert value("search('with_tax')")[0]["path"] == "shop/prices.py"
    assert value("tree('./shop/')") == "shop/cart.py\nshop/prices.py"
    assert value("read_file('shop\\\\prices.py', 2, 2)") == "    return price * 1.2\n"
    assert value("view_symbol('Cart.total')").startswith("shop/cart.py, lines 5-6:\n    def total")
    assert value("dependencies('shop/prices.py')") == {"imports": [], "imported_by": ["shop/cart.py"]}
    assert [line[11:] for line in value("log('shop/cart.py')")] == ["2024-01-03 Bruno Vale: Add a cart"]
    assert len(value("log()")) == 2 and len(value("references('with_tax')")) == 3


def test_the_finding_tools_see_edits(workspace):
    edit = "edit_file('shop/cart.py', 'with_tax(5)', 'shipping()')\nwrite_file('post.py', 'def shipping(): return 3')\n"
    code = "references('with_tax'), search('shipping'), view_symbol('shipping'), blame('shop/cart.py', 5)"
    uses, hits, symbol, blamed = workspace.eval(edit + code).value
    assert len(uses) == 2 and {hit["path"] for hit in hits} == {"post.py", "shop/cart.py"} and "return 3" in symbol
    assert "Bruno Vale" in blamed[0] and blamed[1] == "lines 6-6: not committed"


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("read_file('cart.py')", "Did you mean shop/cart.py"),
        ("read_file('shop')", "List it with tree"),
        ("read_file('logo.png')", "not text"),
        ("read_file('.env')", "may hold secrets"),
        ("read_file('shop/cart.py', 99)", "lines 1 to 6"),
        ("write_file('.GIT/config', '')", "out of reach"),
        ("write_file('shop/cart.py', 'def (')", "would not parse"),
        ("read_file()", r"read_file\(path, start_line=1"),
        ("view_symbol('nothing')", "Find it with search"),
        ("open('shop/cart.py').read()", "--full-python"),
        ("'x' * 10**10", "MemoryError"),
        ("x = (", "SyntaxError"),
    ],
)
def test_errors_say_how_to_recover(workspace, code, said):
    with pytest.raises(EvaluationError, match=said):
        workspace.eval(code)


@pytest.mark.parametrize("full", [False, True])
@runs_commands
def test_endless_code_is_stopped_by_time_or_by_the_user(repo, workspace, full):
    with Workspace(repo.path, None, settings=Settings(command_seconds=0.3)) as hasty, pytest.raises(EvaluationError):
        hasty.eval("while True: pass", full_python=full)
    threading.Timer(0.4, (job := Job()).cancel).start()
    with pytest.raises(Cancelled):
        workspace.eval("while True: pass", full_python=full, job=job)


@needs_sandbox
def test_full_python_has_the_tools_and_the_project_but_stays_in_the_sandbox(repo, workspace):
    before = repo.contents()
    code = """import enum
edit_file('shop/prices.py', '1.2', '2')
from shop.cart import Cart
open('made.txt', 'w').write('é')
try:
    read_file('absent')
except Exception as error:
    print(str(error)[:16], end='')
[Cart().total(), read_file('made.txt')]"""
    result = workspace.eval(code, full_python=True)
    assert (result.value, result.stdout) == ([10, "é"], "There is no file") and repo.contents() == before
    with pytest.raises(EvaluationError, match="KeyError"):
        workspace.eval("{}[1]", full_python=True)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("stop", ["SIGKILL", "SIGINT"])
def test_endless_code_does_not_outlive_us(repo, stop):
    program = """import signal, sys, repotell
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
workspace = repotell.Workspace(sys.argv[1], model=None)
workspace.registry.register(lambda: print(flush=True), 'started')
workspace.eval('started()\\nwhile True: pass')"""

    def running(pid):
        with suppress(OSError):
            return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"

    with subprocess.Popen([sys.executable, "-P", "-c", program, repo.path], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        lists = Path(f"/proc/{process.pid}/task").glob("*/children")
        children = [pid for listed in lists for pid in listed.read_text().split()]
        time.sleep(0.2)
        process.send_signal(getattr(signal, stop))
        process.wait(10)
    deadline = time.monotonic() + 10
    while any(map(running, children)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert children and not any(map(running, children))


def test_a_tool_may_have_the_name_of_a_built_in(workspace):
    workspace.registry.register(lambda a, b: a * b, "sum")
    assert workspace.eval("sum(2, 3)").value == 6


def test_a_project_tool_is_read_in_the_encoding_that_it_declares(repo, workspace):
    code = "from repotell import tool\r\n@tool\r\ndef accent(): return 'é'\r\n"
    repo.write({".repotell/tools/a.py": f"# coding: latin-1\r\n{code}".encode("latin-1")})
    repo.write({".repotell/tools/b.py": code.encode("utf-16")})
    project = project_tools_of(workspace.repository)
    assert "cannot be read" in project.load()[1].error
    assert workspace.registry.call("accent") == "é"
