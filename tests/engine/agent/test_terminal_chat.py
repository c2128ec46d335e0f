"""A task, from the message to taking it back, in the terminal's chat."""

from support.agent import act, finish


def test_a_task_is_applied_and_undone_from_a_subfolder(repo, cli, scripted_ollama):
    repo.commit("Start", {"shop/prices.py": b"RATE = 9\r\n", "docs/prices.md": "# Prices\n"})
    prices, cli.folder = repo.path / "shop/prices.py", repo.path / "docs"
    scripted_ollama.says(act("edit_file", path="shop/prices.py", old="9", new="8"), finish())

    def chat(lines, *options):
        return cli.run("chat", "--model", "mistral", *options, stdin=lines)

    begun = chat("/apply\nrun the tests and fix any failures\n/undo\n")
    assert "has no task yet" in begun.stderr and "nothing to undo" in begun.stderr
    assert prices.read_bytes() == b"RATE = 9\r\n"

    applied = chat("/apply\n/apply\n", "--continue")
    assert "Applied the changes to shop/prices.py." in applied.stdout and "already" in applied.stderr
    assert prices.read_bytes() == b"RATE = 8\r\n"

    prices.write_bytes(b"RATE = 7\r\n")
    assert "shop/prices.py" in chat("/undo\n", "--continue").stderr
    assert prices.read_bytes() == b"RATE = 7\r\n"

    prices.write_bytes(b"RATE = 8\r\n")
    assert "Took back the changes to shop/prices.py." in chat("/undo\n", "--continue").stdout
    assert repo.git("status", "--porcelain") == ""
