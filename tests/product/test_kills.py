"""kill -9 at 50 seeded points. Applying a diff has its own, in tests/agent."""

import random
import signal
import subprocess
import sys

import pytest

from repotell import App, Workspace
from support.shop import fresh_results, results_of

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")

# Dies on the Nth call into, or return from, anything that writes; with N = 0, says how many there are.
VICTIM = """
import os, sys, threading
from repotell import App
app = App(None)
workspace = app.open(sys.argv[1])
left = int(sys.argv[2])

def count(frame, event, function):
    global left
    if event[:2] == "c_" and function.__name__ in WRITES and (left := left - 1) == 0:
        os.kill(os.getpid(), 9)

WRITES = {{"execute", "executemany", "executescript", "commit", "write", "fsync", "mkdir", "unlink", "chmod"}}
{prepare}
threading.setprofile(count)
sys.setprofile(count)
{work}
sys.setprofile(None)
print("points", -left)
app.close()
"""


def killed_runs(repo, times, work, prepare="", before_each=lambda run: None):
    """What each killed run had printed."""

    def run(point):
        before_each(point)
        script = VICTIM.format(work=work, prepare=prepare)
        return subprocess.run([sys.executable, "-uPc", script, repo.path, str(point)], capture_output=True, text=True)

    whole = run(0)
    assert whole.returncode == 0, whole.stderr
    points = int(whole.stdout.split()[-1])
    endings = []
    for point in random.Random(work).sample(range(1, points), times):
        done = run(point)
        endings.append(done.returncode)
        assert done.returncode in (-signal.SIGKILL, 0), done.stderr
        yield done.stdout
    # Threads make the count vary a little, so a late point may not be reached.
    assert endings.count(-signal.SIGKILL) >= 0.7 * times


@pytest.mark.parametrize(("times", "embedding"), [(18, False), (8, True)])
def test_indexing_and_embedding(shop, monkeypatch, tmp_path, request, times, embedding):
    if embedding:
        request.getfixturevalue("real_embeddings")

    def new_home(point):
        monkeypatch.setenv("REPOTELL_HOME", str(tmp_path / f"home{point}"))

    def indexed_results():
        with Workspace(shop.path, model=None) as workspace:
            workspace.index()
        return results_of(shop.path)

    expected = indexed_results()
    prepare, work = (
        ("workspace.index(vectors=False)", "workspace.index()")
        if embedding
        else ("", "workspace.index(); workspace.owners()")
    )
    for _ in killed_runs(shop, times, work, prepare, new_home):
        assert indexed_results() == expected


def test_saving_a_conversation(shop, monkeypatch, tmp_path):
    work = """
chat = app.chat(workspace)
for tag in ("1.0", "1.1"):
    chat.send("notes for " + tag)
    print("saved", chat.id, tag)
"""
    acknowledged = []
    for printed in killed_runs(shop, 18, work, "workspace.notes('1.0'); workspace.notes('1.1')"):
        acknowledged += [line.split()[1:] for line in printed.splitlines() if line.startswith("saved")]
        with App(None) as app:
            turns = {found.id: app.conversations.turns(found.id) for found in app.conversations.all()}
            for conversation, tag in acknowledged:
                (turn,) = (turn for turn in turns[int(conversation)] if turn.prompt.endswith(tag))
                assert app.documents.get(turn.reply.document_id).markdown.startswith(f"# v{tag}.0")
    assert acknowledged
    assert results_of(shop.path) == fresh_results(shop.path, monkeypatch, tmp_path / "clean")


def test_exporting(shop, workspace, tmp_path):
    file = tmp_path / "notes.md"
    work = f"notes.export({str(file)!r}, force=True); print('saved')"
    for printed in killed_runs(shop, 6, work, "notes = workspace.notes()", lambda _: file.write_text("mine")):
        assert file.read_text("utf-8") in (workspace.notes().markdown, *([] if "saved" in printed else ["mine"]))
