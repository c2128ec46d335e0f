import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from repotell import Cancelled, InView, Job, Source, Workspace
from repotell.indexes.user_data_migrations import _with_parameters
from repotell.job import Draft
from support.scripted import ScriptedModel


@pytest.fixture
def notes(chat):
    return chat.send("notes from 1.0 to 2.0")


def test_edits_keep_the_document_its_counts_and_what_was_typed(chat, notes, app):
    key = notes.document_id
    hidden = chat.send("hide the coupons entry, and move the outbox entry to Fixed")
    assert (hidden.document_id, hidden.route.label) == (key, "Edit the document")
    assert "has 4 additions and 1 fix." in hidden.markdown and "Hid “Add coupons”" in hidden.said
    app.documents.edit(key, hidden.markdown.replace("Add labels", "Labels, at last"))
    assert chat.send("undo").markdown == notes.markdown.replace("Add labels", "Labels, at last")
    assert "has 4 additions and 1 fix." in chat.send("redo").markdown
    assert chat.send("and for 1.2?").route.to == "v1.2.0"


def test_shorter_is_the_same_document_and_adds_up(chat, notes, app, workspace):
    app.documents.edit(notes.document_id, notes.markdown.replace("Add labels", "Labels, at last"))
    short = chat.send("make it shorter")
    assert [saved.id for saved in app.documents.list(workspace)] == [short.document_id]
    assert "6 additions" in short.markdown and "Labels, at last" in short.markdown
    assert (short.markdown.count("\n- "), "*And 3 more.*" in short.markdown) == (3, True)


def test_a_new_title_renames_and_undo_takes_it_back(notes, app):
    assert app.documents.revise(notes.document_id, "call it Spring").title == "Spring"
    assert app.documents.undo(notes.document_id).title == notes.title


def test_the_document_in_view_comes_before_the_last_one(chat, notes, workspace):
    chat.send("notes for 1.2")
    in_view = InView(document=notes.document_id)
    for conversation, message in ((chat, "drop the contributors"), (workspace.chat(), "too long")):
        assert conversation.send(message, in_view=in_view).document_id == notes.document_id
    assert chat.send("remove the coupons module", in_view=in_view).intent == "task"


def test_asking_again_makes_a_version_with_the_new_work_and_the_edits(chat, repo, app, workspace):
    repo.commit("Add wish lists")
    repo.commit("Add gift wrap")
    first = chat.send("what's unreleased?")
    chat.send("hide the gift wrap entry")
    repo.commit("Add returns")
    again = workspace.chat().send("write the release notes")
    assert again.document_id == first.document_id and "edits are carried over" in again.said
    assert "2 additions" in again.markdown and "returns" in again.markdown and "gift wrap" not in again.markdown
    assert "gift wrap" in app.documents.versions(first.document_id)[1].markdown
    repo.git("tag", "v2.1.0")
    repo.commit("Add refunds")
    assert chat.send("what's unreleased?").document_id != first.document_id


@pytest.mark.parametrize("coming", ["2.1.0", "the next minor release"])
def test_notes_for_a_coming_release_are_written_again_once_it_is_tagged(chat, repo, app, workspace, coming):
    repo.commit("Add wish lists")
    first = chat.send(f"I'm shipping {coming}, write the notes")
    assert "next" in first.route.parameters
    repo.commit("Add returns", tag="v2.1.0")
    repo.commit("Add refunds")
    assert chat.retry(chat.turns()[0].id).document_id == first.document_id
    saved, _ = app.regenerate(workspace, first.document_id)
    assert "returns" in saved.markdown and "refunds" not in saved.markdown


def test_a_stopped_draft_is_saved_with_its_facts(repo, app):
    job = Job(lambda event: isinstance(event, Draft) and job.cancel())
    with Workspace(repo.path, model=ScriptedModel("This release adds the outbox.")) as workspace:
        chat = workspace.chat()
        with pytest.raises(Cancelled):
            chat.send("notes from 1.0 to 2.0", job=job)
        assert "5 additions" in chat.send("hide the outbox entry").markdown


def test_questions_are_answered_from_the_open_handover(chat, app, workspace):
    chat.send("handover for Bruno Vale")
    for question, heading in (("who should take over?", "Successors"), ("what does Bruno own?", "Areas")):
        reply = chat.send(question)
        assert (reply.kind, reply.markdown.split("\n")[0]) == ("answer", f"**{heading}**")
    assert "does not say" in chat.send("does the handover mention zebras?").markdown
    assert chat.send("where is flush_outbox defined?").route.about_last is None
    assert chat.send("what would we lose if Ada Quill left?").route.about_last is None


def test_this_is_the_open_file_or_its_selection(chat):
    selected = InView(source=Source("store/mail/outbox.py", 1, 2), source_in_front=True)
    assert chat.send("explain this file", in_view=selected).route.parameters == {"thing": "store/mail/outbox.py"}
    assert "flush_outbox" in chat.send("what does this do?", in_view=selected).markdown
    assert chat.send("who wrote this?", in_view=selected).request == "who wrote store/mail/outbox.py:1-2?"
    assert chat.send("add a docstring to this function", in_view=selected).intent == "task"
    assert chat.send("give me an overview of this project", in_view=selected).intent == "overview"


def test_this_is_what_a_selected_entry_cites(chat, notes, repo):
    reply = chat.send("explain this", in_view=InView(document=notes.document_id, selection="job locks"))
    assert reply.route.parameters == {"thing": repo.git("rev-parse", "--short=7", "v1.3.0")}


def test_entries_that_release_0_1_hid_stay_hidden(notes, app, workspace):
    kept = json.loads(app.documents.get(notes.document_id).extra)
    entry = kept["facts"]["entries"][0]
    kept["choices"] = {f"{entry['commits'][0]} {entry['text']}": "hidden"}
    app.documents.regenerated(notes.document_id, notes.markdown, extra=json.dumps(kept).encode())
    assert entry["text"] not in app.regenerate(workspace, notes.document_id)[0].markdown


@pytest.mark.parametrize("format", [1, 2])
def test_a_document_of_an_earlier_format_is_edited(home, app, format):
    home.mkdir(exist_ok=True)
    with closing(sqlite3.connect(home / "user-data.db")) as connection, connection:
        connection.executescript(Path(__file__).with_name("format-1.sql").read_text("utf-8"))
        if format == 2:
            connection.create_function("migrated", 1, _with_parameters)
            connection.executescript(
                "UPDATE documents SET recipe = migrated(recipe); UPDATE turns SET reply = migrated(reply);"
                "INSERT INTO _sqlite_migrations (migration_set, name, applied_at) VALUES ('user-data', 'format_2', '');"
                "PRAGMA user_version = 2"
            )
    before = app.documents.get(1)
    assert app.documents.revise(1, "retitle it Spring").title == "Spring"
    undone = app.documents.undo(1)
    assert (undone.markdown, undone.title, undone.route) == (before.markdown, before.title, before.route)


@pytest.mark.parametrize(
    "message",
    ["Tone down the intro", "tone the intro down a bit", "make the opening punchier", "the summary is too dry"],
)
def test_a_change_of_tone_is_for_the_document_and_not_the_code(chat, notes, message):
    reply = chat.send(message)
    assert reply.route.label == "Edit the document"
    assert 'reword the intro to "the new words"' in reply.markdown
    assert "\n\nA calm release.\n" in chat.send('reword the intro to "A calm release."').markdown


def test_shorter_keeps_the_largest_change(chat, repo):
    for name in ("sort", "limit", "page", "filter", "group", "cursor"):
        repo.commit(f"feat: add the `{name}` option", {f"shop/{name}.py": f"{name} = 1\n"})
    repo.commit("feat: warehouses", {f"shop/warehouse/part{n}.py": f"part = {n}\n" for n in range(12)})
    chat.send("what's unreleased?")
    short = chat.send("make it shorter").markdown
    assert "Warehouses" in short and "*And 3 more.*" in short
