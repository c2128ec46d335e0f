"""One set of tests for both real back ends, with the tiny model. They prove the plumbing, not the prose."""

import json
import threading
import time
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from repotell import Cancelled, Job, Settings, Workspace
from repotell.engine.home.backends import open_model
from repotell.errors import ModelError, Overflow, ReplyCut
from repotell.job import Usage
from repotell.models.chat import ChatRequest, Message


@pytest.fixture(params=["real_ollama", "real_gguf"])
def model(request):
    opened = open_model(request.getfixturevalue(request.param), Settings())
    yield opened
    opened.close()


def asking(prompt, max_tokens=60, schema=None):
    return ChatRequest((Message("system", "Be brief."), Message("user", prompt)), 2048, max_tokens, 0, schema)


def test_a_reply_streams_and_is_counted(model):
    events = []
    assert model.card(Job()).context_length == 8192
    pieces = list(model.stream(asking("Say hello."), Job(events.append)))
    (usage,) = (event for event in events if isinstance(event, Usage))
    assert len(pieces) > 1 and usage.prompt_tokens > 5 and usage.written_tokens > 1


def test_a_schema_holds(model):
    schema = {"type": "object", "properties": {"colour": {"enum": ["red", "blue"]}}, "required": ["colour"]}
    assert json.loads("".join(model.stream(asking("Pick a colour.", schema=schema), Job())))["colour"] in (
        "red",
        "blue",
    )


def test_a_reply_cut_at_its_budget_says_so(model):
    with pytest.raises(ReplyCut):
        list(model.stream(asking("Tell a long story.", 3), Job()))


def test_an_overflow_is_an_error_not_a_silent_loss(model):
    with pytest.raises(Overflow):
        list(model.stream(asking("one two three " * 1000), Job()))
    assert "".join(model.stream(asking("Say hello."), Job()))


def test_cancelling_wakes_the_reader_and_the_model_works_again(model):
    job = Job()
    threading.Timer(0.3, job.cancel).start()
    with pytest.raises(Cancelled):
        list(model.stream(asking(f"{time.time()} Count on: " + "1 2 3 " * 50, 1500), job))
    assert "".join(model.stream(asking("Say hello."), Job()))


def test_notes_are_whole_whatever_the_model_says(repo, model):
    repo.commit("Add a CSV export for invoices")
    events = []
    with Workspace(repo.path, model) as workspace:
        notes = workspace.notes(job=Job(events.append))
    assert "- Add a CSV export for invoices" in notes.markdown and "Writing with" in str(events)
    assert "without the model" not in str(notes.warnings)


def test_a_reader_that_has_enough_leaves_the_file_loaded(real_gguf):
    def workers():
        return {child.pid for child in psutil.Process().children() if "llamacpp_worker" in child.cmdline()[-1]}

    with closing(open_model(real_gguf, Settings())) as model:
        reply = model.stream(asking("Count to ten.", max_tokens=12), Job())
        next(reply)
        loaded = workers()
        reply.close()
        assert loaded and workers() == loaded and next(model.stream(asking("Say hello."), Job()))


def test_a_damaged_file_costs_only_the_prose(repo, real_gguf, tmp_path):
    damaged = tmp_path / "damaged.gguf"
    with Path(real_gguf).open("rb") as whole:
        damaged.write_bytes(whole.read(3_000_000))
    repo.commit("Add themes")
    before = set(psutil.Process().children())
    with Workspace(repo.path, str(damaged)) as workspace:
        notes = workspace.notes()
    assert "Add themes" in notes.markdown and "damaged" in notes.warnings[0]
    assert set(psutil.Process().children()) <= before


def test_a_file_larger_than_memory_is_refused_unread(real_gguf, tmp_path):
    with (tmp_path / "huge.gguf").open("wb") as sparse:
        sparse.truncate(psutil.virtual_memory().total + 1)
    with pytest.raises(ModelError, match="memory"):
        open_model(str(tmp_path / "huge.gguf"), Settings()).card(Job())
