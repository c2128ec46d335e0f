import json
import os
import subprocess

import pytest

from support.commands import PROGRAM, Commands


def test_classify(cli):
    route = cli.json("classify", "what changed since 1.2?")
    assert {
        "intent": "release_notes",
        "from": "v1.2.0",
        "to": None,
        "person": None,
        "problem": None,
    }.items() <= route.items()
    assert "Kim Rose, Kim Stone" in cli.run("classify", "handover", "for", "Kim").stdout


def test_ask_has_the_keys_of_its_document(cli):
    notes = cli.json("ask", "notes for 1.2")
    assert (notes["intent"], notes["to"], notes["sources"], len(notes["entries"])) == ("release_notes", "v1.2.0", [], 1)
    assert notes["markdown"] == cli.run("notes", "v1.2.0").stdout
    answer = cli.json("ask", "renew_token", "--as", "question")
    assert answer["sources"][0] == {"path": "store/auth/tokens.py", "start_line": 1, "end_line": 2}


@pytest.mark.parametrize(
    ("prompt", "said"),
    [
        ("notes for 1.4", "v1.3.0"),
        ("handover for Kim", "Kim Stone"),
        ("order me a pizza", "release notes for v2.0.0"),
        ("write a binary search in C", "repotell setup"),
        ("", "empty"),
    ],
)
def test_refusals_are_one_line(cli, prompt, said):
    (line,) = [line for line in cli.refusal("ask", prompt).splitlines() if not line.startswith("→")]
    assert said in line


def test_a_megabyte_from_a_pipe(cli):
    assert "limit" in cli.run("ask", "-", stdin="word " * 200_000, status=2).stderr


def test_a_conversation_from_a_pipe(cli, tmp_path):
    talk = "\ufefforder me a pizza\r\n\r\nnotes \\\r\nfor 1.1\r\n/nonsense\nand 1.2?\nH\nc\nhistory\nq\nnotes for 1.3\n"
    done = cli.run("chat", "-o", tmp_path / "talk.md", stdin=talk)
    assert all(text in done.stdout for text in ("token renewal", "outbox", "3. and 1.2?", "No messages yet."))
    assert "job locks" not in done.stdout and "/nonsense" in done.stderr
    assert "outbox" in (tmp_path / "talk.md").read_text("utf-8")
    lines = cli.run("chat", "--continue", "--json", stdin="and 1.3?\n/as question\n").stdout.splitlines()
    assert [json.loads(line)["intent"] for line in lines] == ["release_notes", "question"]


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_lines_can_be_edited_in_a_terminal(cli, app):
    import pty

    ours, theirs = pty.openpty()
    with subprocess.Popen(cli.line("chat"), stdin=theirs, stdout=theirs, stderr=theirs) as process:
        for keys in (b"for 1.1\x01notes \r", b"\x1b[A\x7f2\r", b"\x04"):  # Ctrl-A; up and backspace; Ctrl-D
            shown = b""
            while not shown.endswith(b"> "):
                shown += os.read(ours, 4096)
            os.write(ours, keys)
    os.close(ours), os.close(theirs)
    assert process.returncode == 0
    assert [turn.prompt for turn in app.conversations.turns(1)] == ["notes for 1.1", "notes for 1.2"]


def test_assistant_mode_outside_a_repository(scripted_ollama, tmp_path):
    scripted_ollama.says("Use a slice.")
    for args in (["ask", "reverse a list in Python"], ["chat"]):
        command = [PROGRAM, *args, "--mode", "assistant"]
        done = subprocess.run(command, cwd=tmp_path, input="reverse a list in Python\n", capture_output=True, text=True)
        assert done.returncode == 0 and "Use a slice." in done.stdout, done.stderr


def test_conversations(cli, chat):
    chat.send("notes for 1.2")
    cli.run("conversations", "rename", chat.id, "Spring", "launch")
    assert [item["title"] for item in cli.json("conversations", "search", "outbox")["conversations"]] == [
        "Spring launch"
    ]
    assert cli.run("conversations", "export", chat.id).stdout.startswith("# Spring launch")
    assert "rename ID TITLE" in cli.refusal("conversations", "rename", "x")
    cli.run("conversations", "delete", chat.id)
    assert "no conversation 1" in cli.refusal("chat", "--resume", chat.id)


def test_the_last_document_is_edited_from_a_pipe(cli):
    ran = cli.run("chat", "--json", stdin="notes for 1.2\ndrop the contributors section\n/undo\n")
    first, dropped, undone = (json.loads(line)["markdown"] for line in ran.stdout.splitlines())
    assert "Contributors" in first and "Contributors" not in dropped and undone == first
    assert "Dropped “Contributors”" in ran.stderr


def test_prompts(cli):
    cli.run("prompts", "save", "Mine", "notes for {previous}")
    assert "Add coupons" in cli.run("chat", stdin="/prompts 1\n").stdout
    cli.run("prompts", "delete", "Mine")
    assert "Mine" not in cli.run("prompts").stdout


def test_a_dash_for_the_output_is_standard_output(cli):
    assert "Add the outbox" in cli.run("ask", "notes for 1.2", "-o", "-").stdout


def test_assistant_mode_starts_in_a_folder_that_is_no_repository(tmp_path):
    assert "No messages" in Commands(tmp_path).run("chat", "--mode", "assistant", stdin="history\n").stdout


def test_odd_arguments_are_refused_plainly(cli):
    assert "no conversation" in cli.refusal("conversations", "show", "9" * 30)
    assert "UTF-8" in cli.refusal("config", "model", "caf\udce9")
