"""Nothing leaves the machine, and nothing secret leaves the repository."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from repotell import Workspace
from repotell.engine.agent.commands.sandbox import sandbox_status
from repotell.engine.text.document import as_json
from support.scripted import ScriptedModel

EVERY_FEATURE = """
import os, sys
from PySide6.QtWidgets import QApplication
from repotell.desktop.cli.main import main
from support.scripted import ScriptedOllama
from support.window import Driver

folder, model = sys.argv[1:]
server = ScriptedOllama()
server.says({"thought": "Done.", "tool": "finish", "arguments": {"summary": "Nothing to do."}})
os.environ["OLLAMA_HOST"] = server.address
for command in (
    ["index"], ["notes"], ["notes", "--all"], ["handover", "Bruno"], ["owners"], ["overview"], ["search", "rebate"],
    ["search", "rounding", "--in", "commits"], ["classify", "hm, vouchers"], ["ask", "why is there a rebate?"],
    ["ask", "how do rebates work?", "--mode", "research"], ["ask", "reverse a list", "--mode", "assistant"], ["chat"],
    ["run", "tidy the cart"], ["tools"], ["eval", "read_file('README.md')"], ["doctor"], ["conversations"],
):
    sys.argv = ["repotell", *command, "--repo", folder, "--model", model if command == ["notes"] else "mistral"]
    status = main()
    assert status == 0 or command[0] == "run", command
application = QApplication([])
user = Driver(folder, "mistral")
user.ask("release notes for 1.1.0")
user.settle()
user.close()
print("prompts", len(server.chats))
"""


@pytest.mark.parametrize("models", ["absent", "present"])
def test_nothing_tries_to_reach_another_machine(shop, tmp_path, monkeypatch, request, models):
    if not (shutil.which("strace") and sandbox_status().ok):
        pytest.skip("needs strace and bubblewrap")
    model = "mistral"
    if models == "present":
        request.getfixturevalue("real_embeddings")
        model = request.getfixturevalue("real_gguf")
    shop.git("remote", "add", "origin", "https://forge.invalid/shop/web.git")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]))
    trace = tmp_path / "trace"
    only_loopback = ["bwrap", "--dev-bind", "/", "/", "--unshare-net"]
    traced = [
        "strace",
        "--seccomp-bpf",
        "-fqq",
        "-e",
        "signal=none",
        "-e",
        "trace=connect,sendto,sendmsg,sendmmsg",
        "-o",
        trace,
    ]
    command = [*only_loopback, *traced, sys.executable, "-Pc", EVERY_FEATURE, shop.path, model]
    done = subprocess.run(command, input="notes for 1.0\n", capture_output=True, text=True)
    assert done.returncode == 0 and int(done.stdout.split()[-1]) > 5, done.stderr[-2000:]
    addresses = set(re.findall(r'sin6?_port=htons\((\d+)\).*?"([^"]+)"', trace.read_text(errors="replace")))
    # One address, the scripted Ollama's: so not even a name was looked up.
    assert [host for _, host in addresses] == ["127.0.0.1"], addresses


def test_credentials_and_old_keys_reach_no_prompt_document_or_stored_file(shop, home):
    key, password = "AKIA" + "Z9" * 8, "tr0ub4dor-3"
    shop.git("remote", "add", "origin", f"https://ada:{password}@forge.invalid/shop/web.git")
    shop.commit("wip", {"shop/upload.py": f'def upload():\n    # TODO: rotate {key}\n    return connect("{key}")\n'})
    shop.commit(
        f"Fix upload with {key}\n\nBecause https://ada:{password}@forge.invalid was slow.",
        {"requirements.txt": f"lib @ git+https://ada:{password}@forge.invalid/lib\n"},
    )
    shop.commit("fix", {"shop/upload.py": f'def upload(password="{password}"):\n    """Sends with {key}."""\n'})
    model = ScriptedModel(f"It uses {key}.")
    with Workspace(shop.path, model) as workspace:
        asked = (
            "why does upload connect?",
            "research how upload works",
            "handover for Ada",
            "show me around",
            "what is unreleased?",
        )
        said = [workspace.notes(audience="developers"), workspace.search("upload"), *map(workspace.ask, asked)]
        workspace.chat().send("how does upload work?")
    stored = {file.name: file.read_bytes() for file in home.rglob("*") if file.is_file()}
    for secret in (key, password):
        assert secret not in "".join(model.prompts) and secret not in str(as_json(said))
        assert not [name for name, content in stored.items() if secret.encode() in content]
