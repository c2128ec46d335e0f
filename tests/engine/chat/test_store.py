import random
import shutil
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from repotell import App, RepotellError, RequestError
from repotell.engine.home.storage import remove_tree
from repotell.engine.saved.merging import merged
from support.repos import GitRepo

WRITER = """
import itertools, sys
from repotell import App
from repotell.engine.chat.conversations import TurnOptions
app = App(None)
for number in itertools.islice(itertools.count(), int(sys.argv[2])):
    text = f"{sys.argv[1]}-{number}"
    app.conversations.begin_turn(None, None, text, TurnOptions())
    app.documents.edit(app.documents.add(None, text, "notes", "generated").id, text * 500)
    print(text, flush=True)
"""


def talk(path, prompt="handover for nobody"):
    with App(None) as app:
        app.chat(app.open(path)).send(prompt, intent="handover")


def titles(path):
    with App(None) as app:
        return [conversation.title for conversation in app.conversations.list(app.open(path))]


@pytest.mark.parametrize("across_disks", [False, True])
def test_conversations_follow_a_moved_folder(repo, tmp_path, across_disks):
    talk(repo.path, "first")
    moved = tmp_path / "elsewhere"
    if across_disks:
        shutil.copytree(repo.path, moved)
        remove_tree(repo.path)
    else:
        repo.path.rename(moved)
    assert titles(moved) == ["first"]
    other = GitRepo(repo.path)
    other.commit("Another project")
    assert titles(other.path) == []


def test_clones_and_copies_keep_their_own(repo, tmp_path):
    one, two, unopened = repo.clone("one").path, repo.clone("two").path, repo.clone("unopened").path
    talk(one, "one")
    talk(two, "two")
    assert titles(shutil.copytree(one, tmp_path / "copy")) == []
    one.rename(tmp_path / "aside")
    assert titles(unopened) == []
    two.rename(one)
    assert (titles(one), titles(tmp_path / "aside")) == (["two"], ["one"])


def test_a_fresh_clone_in_the_same_place_inherits_until_the_old_one_turns_up(repo, tmp_path):
    place = repo.clone("place").path
    talk(place, "old")
    place.rename(tmp_path / "aside")
    repo.clone("place")
    talk(place, "new")
    assert titles(place) == ["new", "old"]
    assert (titles(tmp_path / "aside"), titles(place)) == (["old"], ["new"])


def test_a_fork_or_another_project_in_the_same_place_inherits_nothing(repo):
    for owner in ("ours", "theirs"):
        clone = repo.clone("place")
        clone.git("remote", "set-url", "origin", f"https://example.com/{owner}/project.git")
        assert titles(clone.path) == []
        talk(clone.path)
        remove_tree(clone.path)
    GitRepo(clone.path).commit("Unrelated")
    assert titles(clone.path) == []


def test_a_conversation_resumes_only_in_its_own_repository_unless_adopted(repo, chat, app):
    chat.send("notes for 1.2")
    other = app.open(repo.clone("other").path)
    with pytest.raises(RequestError, match="project"):
        app.chat(other, chat.id)
    app.conversations.adopt(repo.path, other)
    assert app.chat(other, chat.id).send("and 1.3?").route.to == "v1.3.0"


def test_search_rename_and_delete(workspace, app, home):
    first, second = workspace.chat(), workspace.chat()
    first.send("notes for 1.2")
    second.send("handover for Quetzalcoatl 100%")

    def found(text):
        return [conversation.id for conversation in app.conversations.search(text, workspace)]

    assert (found("ZOE outbox"), found("quetzal"), found("%"), found("outbox quetzal")) == (
        [first.id],
        [second.id],
        [],
        [],
    )
    assert "Zoë" in app.conversations.search("zoe")[0].excerpt
    app.conversations.rename(first.id, " Spring\nlaunch ")
    assert found("spring outbox") == [first.id] and app.conversations.get(first.id).title == "Spring launch"
    app.conversations.delete(second.id)
    assert found("") == [first.id] and b"uetzalcoatl" not in (home / "user-data.db").read_bytes()
    second.send("notes for 1.1")  # in a window that still shows it
    assert len(found("")) == 2


def test_an_export_keeps_the_users_text_as_text(chat, app):
    chat.send("notes for 1.2 <img src=x> ![a](b) \udce9")
    chat.send("handover for Ada\n# no heading")
    html = MarkdownIt().render(app.conversations.markdown(chat.id))
    assert "<img" not in html and "<h1>no heading" not in html and "Add the outbox" in html


def test_autosaves_make_one_version_but_a_large_deletion_makes_another(app):
    text = "line\n" * 100
    key = app.documents.add(None, "Notes", "release_notes", text, extra=b"\0facts").id
    for edit in (text + "a", text + "ab", ""):
        saved = app.documents.edit(key, edit)
    assert [version.markdown for version in app.documents.versions(key)] == ["", text + "ab", text]
    assert saved.edited and saved.extra == b"\0facts"
    restored = app.documents.restore(key, app.documents.versions(key)[-1].id)
    assert (restored.markdown, restored.edited, len(app.documents.versions(key))) == (text, False, 4)


def test_regenerating_carries_edits_over(app):
    key = app.documents.add(None, "Notes", "release_notes", "a\nb\nc\nd").id
    app.documents.edit(key, "a\nmine\nc\nd")
    assert app.documents.regenerated(key, "a\nb\nd\ne").markdown == "a\nmine\nd\ne"
    assert app.documents.regenerated(key, "A\nB\nd\ne").markdown == "A\nmine\nd\ne"
    assert "A\nB\nd\ne" in [version.markdown for version in app.documents.versions(key)]


def test_two_windows_on_one_document_lose_nothing(app):
    key = app.documents.add(None, "Notes", "release_notes", "a\nb").id
    app.documents.edit(key, "one\nb", base="a\nb")
    assert app.documents.edit(key, "a\ntwo", base="a\nb").markdown == "one\ntwo"


LINES = st.lists(st.sampled_from("abcdef"), max_size=8)


@given(LINES, st.lists(st.sampled_from("abcXYZ"), max_size=8), LINES)
def test_a_merge_keeps_every_line_that_the_user_wrote(base, ours, theirs):
    result = merged(*map("\n".join, (base, ours, theirs))).split("\n")
    assert [line for line in result if line.isupper()] == [line for line in ours if line.isupper()]


def test_format_1_opens(home, app):
    home.mkdir(exist_ok=True)
    root = Path("/projects/store").absolute()  # Windows spells it otherwise
    with closing(sqlite3.connect(home / "user-data.db")) as connection, connection:
        connection.executescript(Path(__file__).with_name("format-1.sql").read_text("utf-8"))
        connection.execute("UPDATE repositories SET root = ?", (bytes(root),))
    (conversation,) = app.conversations.list(root)
    notes, refusal = app.conversations.turns(conversation.id)
    assert (notes.reply.route.to, refusal.reply.suggestions[0].label) == ("v1.2.0", "Kim Rose")
    saved = app.documents.get(notes.reply.document_id)
    assert saved.markdown.endswith("Edited.\n") and (saved.extra, saved.route.to) == (b"\0extra", "v1.2.0")
    assert app.prompts.list(None)[0].text == "notes for {latest}"


@pytest.mark.parametrize("recipe", Path(__file__).with_name("format-1-recipes.jsonl").read_text("utf-8").splitlines())
def test_a_document_of_format_1_is_written_again_as_it_was_asked_for(home, app, workspace, recipe):
    home.mkdir(exist_ok=True)
    with closing(sqlite3.connect(home / "user-data.db")) as connection, connection:
        connection.executescript(Path(__file__).with_name("format-1.sql").read_text("utf-8"))
        connection.execute("UPDATE documents SET recipe = ?, extra = X''", (recipe.encode(),))
    saved, reply = app.regenerate(workspace, 1)
    assert "\nEdited.\n" in saved.markdown and reply.markdown == workspace.ask(saved.request).markdown


@pytest.mark.parametrize("fault", ["newer", "damaged"])
def test_newer_or_damaged_data_is_refused_unharmed(workspace, app, home, fault):
    app.prompts.save("Mine", "text")
    file = home / "user-data.db"
    if fault == "newer":
        with closing(sqlite3.connect(file)) as connection:
            connection.execute("PRAGMA user_version = 99")
    else:
        file.write_bytes(b"junk" * 40 + file.read_bytes()[160:])
    before = file.read_bytes()
    for use in (app.conversations.all, lambda: workspace.chat().send("notes"), lambda: app.prompts.save("a", "b")):
        with pytest.raises(RepotellError, match=fault):
            use()
    assert file.read_bytes() == before and workspace.ask("notes for 1.2").kind == "document"


@pytest.mark.posix("POSIX permissions")
def test_the_store_is_private(app, home):
    app.prompts.save("Mine", "text")
    assert [file.stat().st_mode & 0o077 for file in (home, home / "user-data.db")] == [0, 0]


def writer(name, count):
    return subprocess.Popen([sys.executable, "-P", "-c", WRITER, name, str(count)], stdout=subprocess.PIPE, text=True)


def test_processes_and_threads_share_a_new_store(app):
    writers = [writer(name, 10) for name in "abc"]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: app.documents.add(None, f"thread {number}", "notes", "text"), range(20)))
    assert [len(process.communicate()[0].split()) for process in writers] == [10, 10, 10]
    assert (len(app.conversations.all()), len(app.documents.list(None))) == (30, 50)


def test_nothing_acknowledged_is_lost_to_kill_9(app):
    chance, acknowledged = random.Random(1), set()
    for number in range(10):
        with writer(str(number), 10_000) as process:
            acknowledged.add(process.stdout.readline().strip())
            time.sleep(chance.uniform(0, 0.03))
            process.kill()
            acknowledged.update(process.stdout.read().split())
    assert acknowledged <= {conversation.title for conversation in app.conversations.all() if conversation.messages}
    kept = {saved.title: app.documents.get(saved.id).markdown for saved in app.documents.list(None)}
    assert all(kept[title] == title * 500 for title in acknowledged)
