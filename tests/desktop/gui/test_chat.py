import threading

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QInputDialog, QPushButton

from repotell import App
from support.repos import GitRepo
from support.scripted import ScriptedModel


def test_a_citation_opens_the_code_at_its_lines(user):
    turn = user.ask("where is the loyalty rebate taken off?")
    user.follow(turn.body, "shop/prices.py")
    code = user.side.source.code
    user.wait(lambda: "amount * 0.9" in code.toPlainText())
    assert f"shop/prices.py#L{code.marked[0]}-L{code.marked[-1]})" in turn.reply.markdown


def test_opening_a_repository_leaves_assistant_mode_at_once(open_window, project):
    user = open_window()
    user.wait(lambda: user.session.readiness and user.chat.composer.mode.currentData() == "assistant")
    user.session.switch_to(user.session.app.open(project.path))
    assert user.ask("release notes for 1.1.0").reply.kind == "document"


def test_a_reply_streams(open_window):
    halfway = threading.Event()

    class Pausing(ScriptedModel):
        def stream(self, request, job):
            yield "Use the sorted function. It returns a new list. "
            yield "Next "
            halfway.wait(30)
            yield "comes the end."

    user = open_window(model=Pausing(""))
    user.settle()
    turn = user.send("how do I sort a list in Python?")
    user.wait(lambda: "sorted function" in turn.body.toPlainText())
    assert user.chat.busy
    halfway.set()
    assert "the end." in user.answered().body.toPlainText()


def test_a_candidate_answers_an_unknown_tag(user):
    assert user.ask("release notes for 1.7.0").reply.kind == "refusal"
    user.click("v1.1.0", user.turn)
    assert user.answered().reply.route.to == "v1.1.0"


def test_completion_of_tags_people_and_paths(user):
    text = user.chat.composer.text
    user.wait(lambda: text.completions is not None)
    for typed in ("notes 1.1", "@bru", "shop/vou"):
        user.type(typed)
        user.press(Qt.Key.Key_Tab)
    assert text.message == "notes v1.1.0 Bruno Vale shop/vouchers.py"


def test_forms_write_notes_a_changelog_and_a_handover(user):
    user.click("Release notes")
    user.find(QDialog).controls["audience"][0].setCurrentText("Developers")
    user.click("Write")
    assert (user.answered().reply.route.to, user.turn.reply.route.parameters["audience"]) == ("v1.1.0", "developers")
    user.command("release_notes")
    user.find(QDialog).controls["all"][0].click()
    user.click("Write")
    assert "dd the cart" in user.answered().reply.markdown
    user.command("handover")
    user.find(QDialog).controls["person"][0].setCurrentText("Bruno Vale")
    user.click("Write")
    assert "shop/vouchers.py" in user.answered().reply.markdown


def test_the_form_names_a_coming_release(user, project):
    project.commit("feat: add wish lists")
    user.click("Release notes")
    controls = user.find(QDialog).controls
    assert not controls["date"][0].isEnabled()
    controls["next"][0].setText("auto")
    controls["date"][0].setText("2030-01-02")
    assert not controls["range"][1].isEnabled()
    user.click("Write")
    assert user.answered().reply.markdown.startswith("# v1.2.0 (2030-01-02)")


def test_the_status_bar_stops_saying_that_names_are_read_once_the_form_opens(user):
    user.indexed()
    user.chat.composer.text.completions = None
    user.command("handover")
    assert "Reading" in user.window.statusBar().currentMessage()
    user.find(QDialog)
    assert not user.window.statusBar().currentMessage()


def test_research_mode_shows_its_steps_and_reads_other_repositories(user, tmp_path):
    other = GitRepo(tmp_path / "billing")
    other.commit("feat: add invoices", {"invoices.py": 'def invoice_rebate():\n    """The loyalty rebate."""\n'})
    user.session.app.open(other.path)
    user.sidebar.reload()
    composer = user.chat.composer
    user.wait(lambda: other.path in composer.attachments.repositories and composer.mode.count() > 1)
    user.select(user.find(QPushButton, composer, lambda b: "Attach" in b.accessibleName()).menu(), "billing")
    composer.set_mode("research")
    turn = user.ask("how is the loyalty rebate computed?")
    assert turn.reply.intent == "research"
    user.find(QPushButton, turn, lambda button: button.text().endswith("steps")).click()
    assert turn.reply.steps[0][:20] in turn.steps.toPlainText()
    user.follow(user.document().view, "invoices.py")
    user.wait(lambda: "invoice_rebate" in user.side.source.code.toPlainText())


def test_conversations_are_resumed_searched_renamed_exported_and_deleted(open_window, project, tmp_path):
    first = open_window(project.path)
    first.ask("release notes for 1.1.0")
    first.command("new")
    first.ask("where is the loyalty rebate?")
    first.close()
    user = open_window(project.path)
    shelf = user.sidebar.conversations
    user.wait(lambda: shelf.count() == 2)
    user.sidebar.search.setText("vouchers")
    user.wait(lambda: shelf.count() == 1)
    user.choose(shelf, "release notes")
    user.click("Release notes: v1.1.0")
    assert "ift vouchers" in user.document().markdown
    user.select_action(shelf, "Rename")
    user.find(QInputDialog).setTextValue("Spring")
    user.click("OK")
    user.choose(shelf, "Spring")
    user.select_action(shelf, "Export")
    user.pick(tmp_path / "talk.md")
    user.wait((tmp_path / "talk.md").exists)
    user.select_action(shelf, "Delete")
    user.click("Delete")
    user.wait(lambda: shelf.count() == 0)
    assert user.chat.current is None


def test_a_reply_goes_on_behind_another_conversation(open_window, project, scripted_ollama):
    scripted_ollama.silent = True
    user = open_window(project.path, "mistral")
    user.send("release notes for 1.1.0")
    user.wait(scripted_ollama.asked.is_set)
    user.command("new")
    assert not user.chat.busy
    user.choose(user.sidebar.conversations, "release notes")
    assert user.chat.busy
    scripted_ollama.released.set()
    assert user.answered().reply.kind == "document"


def test_a_long_conversation_loads_as_it_is_scrolled(open_window, project):
    with App(None) as app:
        chat = app.chat(app.open(project.path))
        for number in range(16):
            chat.send(f"release notes for 7.{number}.0")
    user = open_window(project.path)
    user.choose(user.sidebar.conversations, "7.0.0")
    conversation = user.chat.current
    user.sees("for 7.15.0")
    assert len(conversation.views) < 16
    user.wait(lambda: conversation.verticalScrollBar().setValue(0) or len(conversation.views) == 16)
    assert [view.turn_id for view in conversation.views] == sorted(view.turn_id for view in conversation.views)


def test_the_prompt_library_fills_and_saves(user):
    composer = user.chat.composer
    user.wait(lambda: any("v1.1.0" in prompt.text for prompt in composer.prompts))
    user.select(composer.library.menu(), "Notes for v1.1.0")
    assert "v1.1.0" in composer.text.message
    composer.text.write("what changed in shop?")
    user.select(composer.library.menu(), "Save this message")
    user.click("OK")
    user.wait(lambda: composer.prompts[0].text == "what changed in shop?")
