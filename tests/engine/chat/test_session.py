from dataclasses import replace

import pytest

from repotell import App, Cancelled, Job, RequestError, Workspace
from repotell.engine.chat.completion import Completions
from repotell.engine.routing.route import Route
from repotell.errors import ModelError
from repotell.job import Text
from support.repos import GitRepo
from support.scripted import ScriptedModel


def test_replies_come_back_whole_after_a_restart(repo, chat):
    prompts = ("notes for 1.2", "where is renew_token defined?", "handover for Kim", "architecture overview")
    replies = [chat.send(prompt) for prompt in prompts]
    assert [reply.kind for reply in replies] == ["document", "answer", "refusal", "document"]
    with App(None) as app:
        turns = app.chat(app.open(repo.path), chat.id).turns()
        assert [turn.reply for turn in turns] == [replace(reply, result=None) for reply in replies]
        assert turns[1].reply.sources[0].path == "store/auth/tokens.py"
        assert app.documents.get(turns[0].reply.document_id).markdown == replies[0].markdown


def test_no_unreleased_work_is_said_plainly(repo, workspace):
    empty = workspace.ask("what is unreleased?")
    assert not empty.result.entries and "Add labels" not in empty.markdown and "v2.0.0" in empty.markdown
    repo.commit("Add gift cards")
    assert "gift cards" in workspace.ask("what is unreleased?").markdown


def test_a_period_selects_by_date(workspace):
    reply = workspace.ask("what changed between 2024-01-04 and 2024-01-04?")
    assert len(reply.result.entries) == 1


def test_rerouting_and_forms(chat):
    chat.send("Ada")
    seen = []
    reply = chat.reroute(chat.turns()[0].id, "handover", on_route=seen.append)
    assert (reply.route.person, reply.route.decided_by, seen) == ("Ada Quill", "user", [reply.route])
    assert chat.send("Owners", route=Route(kind="owners")).result.bus_factor == 4
    assert len(chat.turns()) == 3


def test_retrying_keeps_the_users_edits(repo, workspace, chat, app):
    repo.commit("Add gift cards")
    first = chat.send("what is unreleased?")
    app.documents.edit(first.document_id, f"My own line.\n{first.markdown}")
    repo.commit("Add wish lists")
    assert chat.retry(chat.turns()[0].id).document_id == first.document_id
    repo.commit("Add returns")
    saved, _ = app.regenerate(workspace, first.document_id)
    assert all(text in saved.markdown for text in ("My own line.", "wish lists", "returns"))


def test_a_stopped_reply_keeps_the_message_and_the_text_so_far():
    job = Job(lambda event: isinstance(event, Text) and job.cancel())
    with App(ScriptedModel("Start with a loop. Then go on and on. " + "More words. " * 50)) as app:
        chat = app.chat(None)
        with pytest.raises(Cancelled):
            chat.send("write a binary search", job=job)
    (turn,) = chat.turns()
    assert (turn.prompt, turn.reply.kind, turn.reply.markdown) == (
        "write a binary search",
        "stopped",
        "Start with a loop.",
    )


def test_assistant_mode_needs_no_repository():
    with App(ScriptedModel("Like this:\n\n```python\nprint(1)\n```\n", ModelError("It fell over."))) as app:
        chat = app.chat(None)
        reply = chat.send("how do I print in Python?")
        assert reply.generated and "```python\nprint(1)\n```" in reply.markdown and chat.mode == "assistant"
        assert chat.send("what's the weather in Lisbon?").kind == "refusal"
        assert chat.send("and in Rust?").kind == "failure"
        assert chat.send("notes", intent="release_notes").kind == "refusal"
        assert [conversation.messages for conversation in app.conversations.list(None)] == [4]


def test_the_assistant_runs_code_only_when_told_to():
    with App(ScriptedModel("Use the interpreter.")) as app:
        assert app.chat(None).send("how do I compile and run it in Java?").kind == "answer"
        reply = app.chat(None).send("write fizzbuzz in Python and run it")
    assert reply.kind == "run" and reply.result.root is None, reply.markdown


def test_programming_help_on_a_real_model(real_ollama):
    with App(real_ollama) as app:
        reply = app.chat(None).send("In one sentence, what is a Python list?")
    assert (reply.kind, reply.generated) == ("answer", True), reply.markdown


def test_a_task_changes_nothing_until_it_is_applied(repo):
    before = repo.contents()
    with Workspace(repo.path, model=ScriptedModel({"docstring": "Compute the levy."})) as workspace:
        chat = workspace.chat()
        reply = chat.send("add docstrings to store/billing/tax.py")
        assert reply.kind == "run" and repo.contents() == before
        assert workspace.apply(chat.turns()[0].reply.run_id) == ["store/billing/tax.py"]


@pytest.mark.parametrize("prompt", ["", "x" * 1_000_000], ids=["empty", "megabyte"])
def test_empty_and_huge_messages_are_refused_and_not_stored(chat, prompt):
    assert chat.send(prompt).kind == "refusal" and chat.id is None


def test_ask_raises_a_refusal_and_stores_nothing(workspace, app):
    with pytest.raises(RequestError, match="Kim Rose"):
        workspace.ask("handover for Kim")
    assert app.conversations.all() == []


def test_settings_reach_open_workspaces(repo, app):
    workspace = app.open(repo.path / "store")
    assert app.open(repo.path) is workspace and workspace.model is None
    app.configure(temperature=0.7)
    assert workspace.model is None and workspace.repository.settings.temperature == 0.7
    app.configure(model="other")
    assert workspace.model is app.model is not None and App().model_name == "other"
    with pytest.raises(RequestError):
        app.configure(temperature=9)
    assert app.settings.temperature == 0.7


def test_forgetting_keeps_the_users_words(repo, app):
    workspace = app.open(repo.path)
    app.chat(workspace).send("notes for 1.2")
    app.forget(repo.path)
    assert not workspace.repository.folder.exists() and app.repositories() == app.workspaces == []
    assert len(app.conversations.list(repo.path)) == len(app.documents.list(app.open(repo.path))) == 1


def test_ready_prompts_take_the_routes_of_their_groups(workspace, app):
    intents = {
        "Release notes": {"release_notes"},
        "My work": {"digest", "pull_request", "review", "commit_message"},
        "People": {"handover", "question"},
        "Understanding": {"overview", "question", "research"},
        "Tasks": {"task"},
        "Programming help": {"coding"},
    }
    prompts = app.prompts.list(workspace)
    assert {prompt.group for prompt in prompts} == intents.keys()
    assert "I'm upgrading from v1.10.0 to v2.0.0, what breaks?" in [prompt.text for prompt in prompts]
    for prompt in prompts:
        route = workspace.classify(prompt.text)
        assert route.intent in intents[prompt.group] and not route.problem and route.confidence >= 0.85, prompt


def test_saved_prompts(workspace, app, tmp_path):
    first = app.prompts.save("Mine", "old")
    assert app.prompts.save(" Mine ", "notes for {latest} {as is}").id == first.id
    assert app.prompts.list(workspace)[0].text == "notes for v2.0.0 {as is}"
    app.prompts.delete(first.id)
    untagged = GitRepo(tmp_path / "untagged")
    untagged.commit("Begin")
    assert not [p for p in app.prompts.list(app.open(untagged.path)) + app.prompts.list(None) if p.id or "{" in p.text]


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("notes for 1.1", "v1.10.0"),
        ("notes v1.0.0..v2", "v2.0.0"),
        ("handover for mull", "Zoë Müller"),
        ("handover for @kst", "Kim Stone"),
        ("explain ./store/bi", "store/billing/"),
        ("explain outb", "store/mail/outbox.py"),
        ("explain ", None),
    ],
)
def test_completions(workspace, typed, first):
    found = Completions.load(workspace).at(f"{typed} later", len(typed))
    assert (found[0].text if found else None) == first
    assert all(item.end == len(typed) and typed[item.start - 1] in " ." for item in found)
