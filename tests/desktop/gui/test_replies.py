"""Replies read as answers, and the message box helps to write the next."""

import threading
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QPushButton

from repotell import App, Settings
from repotell.desktop.gui.chat.citations import shown_text
from repotell.desktop.gui.common.rows import DETAIL
from support.scripted import ScriptedModel


def labels(within):
    return [label.text() for label in within.findChildren(QLabel) if label.isVisible()]


def pick(user, picker, title):
    user.wait(lambda: picker.isVisible() and picker.findText(title) >= 0)
    picker.showPopup()
    view = picker.view()
    view.setCurrentIndex(picker.model().index(picker.findText(title), 0))
    QTest.keyClick(view, Qt.Key.Key_Return)


def test_the_answer_comes_first_and_its_evidence_is_folded(open_window, project):
    user = open_window(project.path, ScriptedModel("`discount` takes off the loyalty rebate."))
    body = user.ask("where is the loyalty rebate taken off?").body
    assert body.toPlainText().startswith("discount (shop/prices.py:1) takes off the loyalty rebate.")
    assert "amount * 0.9" not in body.toPlainText()
    user.follow(body, "Show excerpts")
    assert "amount * 0.9" in body.toPlainText()
    user.follow(body, "▾")
    assert "amount * 0.9" not in body.toPlainText()
    user.follow(body, "shop/prices.py")
    user.wait(lambda: "amount * 0.9" in user.side.source.code.toPlainText())
    assert "amount * 0.9" in user.turn.reply.markdown


def test_quoted_code_is_not_taken_for_evidence():
    quoted = "```\n### Evidence\n\n**2.** not one\n```"
    shown = shown_text(f"So.\n\n{quoted}\n\n### Evidence\n\n**1.** `a`\n\n{quoted}\n\n**2.** `b`\n\n## After\n")
    assert [("not one" in citation.excerpt, "**" in citation.line) for citation in shown.citations] == [
        (True, False),
        (False, False),
    ]
    assert "not one" in shown.lead and "After" in shown.rest
    assert not shown_text(quoted).citations


def test_the_route_is_a_label_that_explains_itself_on_demand(user):
    turn = user.ask("release notes for 1.1")
    user.sees("to v1.1.0", turn)
    route = user.find(QPushButton, turn, lambda button: button.text() == "Release notes")
    assert not [text for text in labels(turn) if "%" in text or turn.reply.route.rationale in text]
    route.menu().popup(route.pos())
    user.sees(f"{turn.reply.route.confidence:.0%} sure that this is what you asked for", route.menu())
    user.sees(turn.reply.route.rationale, route.menu())
    route.menu().close()
    user.select(route.menu(), "Question")
    assert user.answered().reply.intent == "question"


def test_a_missing_model_is_said_once_until_it_is_dismissed_or_mended(open_window, project, scripted_ollama):
    user = open_window(project.path, "llama3")
    for prompt in ("release notes for 1.1.0", "release notes for 1.0.0", "where is the loyalty rebate taken off?"):
        assert user.ask(prompt).reply.warnings
    user.sees("no model named llama3")
    assert len([text for text in labels(user.window) if "model" in text]) == 1
    user.click("Dismiss", user.chat)
    user.ask("release notes for 1.1.0")
    assert not [text for text in labels(user.window) if "model" in text]
    user.session.configure(model="phi")
    user.sees("no model named phi")
    scripted_ollama.entries = [{"name": "phi:latest"}]
    user.wait(user.chat.notice.isHidden)


def test_replies_that_were_stored_without_actions_have_no_banner_either(open_window, project):
    with App("mistral") as app:
        chat = app.chat(app.open(project.path))
        reply = chat.send("release notes for 1.1.0")
        app.conversations.end_turn(chat.turns()[0].id, replace(reply, warning_actions={}))
    user = open_window(project.path)
    user.choose(user.sidebar.conversations, "release notes")
    user.sees("to v1.1.0")
    assert reply.warnings and not [text for text in labels(user.turn) if "model" in text]


def test_the_model_is_picked_below_the_message(open_window, project, scripted_ollama):
    user = open_window(project.path)
    picker = user.chat.composer.model
    pick(user, picker, "mistral")
    user.wait(lambda: user.session.readiness.writes)
    assert picker.currentText() == Settings.load().model == "mistral"
    scripted_ollama.says("Use the sorted function.")
    assert "sorted function" in user.ask("how do I sort a list in Python?").body.toPlainText()
    pick(user, picker, "Set up models…")
    user.sees("mistral is ready.")
    assert picker.currentText() == "mistral"
    pick(user, picker, "No model")
    user.wait(lambda: user.session.app.model is None)


def test_modes_explain_themselves(user):
    composer = user.chat.composer
    assert all(composer.mode.itemData(index, DETAIL) for index in range(4))
    pick(user, composer.mode, "Research")
    assert "cited report" in composer.mode.toolTip()
    assert composer.text.placeholderText() == "Ask for a deep, cited report on project"


def test_up_recalls_messages_and_never_replaces_what_is_typed(user):
    text = user.chat.composer.text
    user.ask("release notes for 1.0.0")
    user.ask("who is here?")
    recalled = []
    for key in (Qt.Key.Key_Up,) * 3 + (Qt.Key.Key_Down,) * 2:
        user.press(key)
        recalled.append(text.message)
    assert recalled == ["who is here?", *["release notes for 1.0.0"] * 2, "who is here?", ""]
    user.command("new")
    user.press(Qt.Key.Key_Up)
    user.type("!")
    user.press(Qt.Key.Key_Up)
    assert text.message == "who is here?!"


def test_a_waiting_conversation_has_its_row_at_once_and_is_stopped_there(open_window, project):
    asked = threading.Event()

    class Waiting(ScriptedModel):
        def stream(self, request, job):
            asked.set()
            job.sleep(60)
            yield ""

    user = open_window(project.path, Waiting(""))
    shelf = user.sidebar.conversations
    user.send("how do I sort a list in Python?")
    assert [(shown.text, shown.working) for shown in shelf.rows] == [("how do I sort a list in Python?", True)]
    user.command("new")
    user.wait(asked.is_set)
    user.click("Stop this reply", shelf)
    assert not user.chat.working
    user.settle()
    assert [shown.working for shown in shelf.rows] == [False]
    user.choose(shelf, "sort a list")
    user.sees("Stopped.")
