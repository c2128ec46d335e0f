"""The model is not shown the tree's secrets, however it reads them. Every credential here is invented."""

import base64
import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from repotell.engine.agent.copy.secrets import Secrets
from support.agent import act, finish, run_script, runs_commands

BODY = base64.encodebytes(random.Random(5).randbytes(600)).decode()
PEM = f"-----BEGIN PRIVATE KEY-----\n{BODY}-----END PRIVATE KEY-----\n"
HOOK, WORD, PASSWORD = "9f8e7d6c5b4a39281706f5e4d3c2b1a0", "correcthorsebattery", "Xk9mP2vLq8w"
FILES = {
    ".env": f"# Local settings\nHOOK={HOOK}\nexport PHRASE='{WORD}'\nPIN=4821\nHOST=localhost\nDEBUG=true\n",
    "tests/server.key": PEM,
    "keys.py": f'X = 1\nK = """{PEM}"""\n',
    "conf.py": f'password = "{PASSWORD}"\nhost = "localhost"  # true at home\n',
}


def leaks(text):
    squeezed = re.sub(r"\s", "", text)
    secrets = (BODY.replace("\n", ""), HOOK, WORD, PASSWORD)
    return [
        secret[at : at + 8] for secret in secrets for at in range(len(secret) - 7) if secret[at : at + 8] in squeezed
    ]


@pytest.fixture(scope="module")
def secrets():
    secrets = Secrets()
    for path, text in FILES.items():
        secrets.learn(path, text.encode())
    return secrets


@given(st.sampled_from(list(FILES.values())), st.data())
def test_no_cut_of_a_file_shows_a_piece_of_a_secret(secrets, text, data):
    start = data.draw(st.integers(0, len(text)))
    cut = text[start : data.draw(st.integers(start, len(text)))]
    hidden = secrets.hide(cut)
    assert not leaks(hidden) and hidden.count("\n") == cut.count("\n")


def test_names_and_everyday_words_stay(secrets):
    assert secrets.hide(FILES["conf.py"]) == FILES["conf.py"].replace(PASSWORD, "[redacted]")
    assert secrets.hide(".env:5:HOST=localhost\n4821 14821") == ".env:5:HOST=[redacted]\n[redacted] 14821"


@runs_commands
@pytest.mark.posix("a POSIX shell")
def test_no_ordinary_command_or_tool_shows_them(repo, home):
    repo.commit("Start", FILES)
    commands = ["grep -rn . .env", "cut -d= -f2 .env", "tail -n 5 tests/server.key", "head -c 90 tests/server.key"]
    commands += ["sed -n 4,6p keys.py | fold -w 5", "source .env; echo $PHRASE", "mv .env x.txt", "cut -c13-22 conf.py"]
    steps = [act("run", command=command) for command in [*commands, "base64 x.txt", "od -An -tx1 x.txt"]]
    steps += [act("read_file", path="keys.py", start_line=4, end_line=8), act("read_file", path="x.txt")]
    steps += [act("references", name="HOOK"), act("edit_file", path="keys.py", old=BODY[80:140].lower(), new="x")]
    run, model = run_script(repo, *steps, finish(success=False))
    shown = "".join(turn.result for turn in run.transcript)
    assert not leaks("".join(model.prompts[:-1]) + shown + run.markdown) and "4821" not in shown
    assert (
        HOOK.encode()[:8].hex(" ") not in shown
        and base64.b64encode(FILES[".env"].encode())[32:52].decode() not in shown
    )
    assert "HOOK=[redacted]" in shown and HOOK in run.diff


@runs_commands
@pytest.mark.posix("a POSIX shell")
def test_a_secret_cut_from_a_large_file_is_not_shown(repo):
    repo.commit("Start", {"dump.sql": "-- a row\n" * 300_000 + f"SET password = '{HOOK}';\n"})
    run, model = run_script(repo, act("run", command='tail -n 1 dump.sql | cut -d"\'" -f2'), finish(success=False))
    assert "[redacted]" in run.transcript[0].result and not leaks(model.prompts[-1])


@runs_commands
def test_tests_that_need_a_tracked_key_run(repo):
    case = "import unittest\nclass T(unittest.TestCase):\n    def test(self):\n        assert len({}) == {}\n"
    repo.commit("Start", FILES | {"test_key.py": case.format("open('tests/server.key').read()", len(PEM))})
    run, _ = run_script(repo, act("write_file", path="a.txt", text="a"), finish())
    assert run.headline == "Done: 1 test passes"


@runs_commands
@pytest.mark.posix("a POSIX shell")
def test_the_mark_is_never_carried_over_a_value(repo):
    repo.commit("Start", FILES)
    run, _ = run_script(repo, act("run", command="""echo 'password = "[redacted]"' > conf.py"""), finish())
    assert run.status == "gave-up" and run.uncarried[0].path == "conf.py" and not run.diff


def test_a_tree_with_no_secrets_may_use_the_mark(repo):
    repo.commit("Start", {"a.txt": "a\n"})
    assert (
        run_script(repo, act("write_file", path="logs.py", text='MASK = "[redacted]"\n'), finish())[0].status == "done"
    )
