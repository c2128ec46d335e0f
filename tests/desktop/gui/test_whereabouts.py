"""The window knows where the user is, and where they were."""

import pytest
from PySide6.QtCore import Qt

from repotell import App
from support.repos import BRUNO, GitRepo


@pytest.fixture
def other(tmp_path):
    made = GitRepo(tmp_path / "billing")
    made.commit("feat: add invoices")
    return made


def switch(user, repo):
    user.drop(repo.path)
    user.wait(lambda: user.session.root == repo.path)


def tabs(user):
    return [user.side.tabText(index) for index in range(user.side.count())]


def test_the_bar_follows_the_branch_and_its_changes(user, project):
    bar = user.window.bar
    user.wait(lambda: bar.changes.text() == "No uncommitted changes")
    assert bar.branch.text().strip() == "main"
    project.branch("gifts")
    project.commit("feat: wrap gifts")
    project.write({"shop/cart.py": "edited = 1\n", "new.py": "fresh = 1\n"})
    project.git("add", "new.py")
    user.wait(lambda: bar.changes.text() == "2 uncommitted files, 1 staged")
    assert (bar.branch.text().strip(), bar.distance.text()) == ("gifts", "1 ahead of main")
    user.select(bar.changes.menu(), "shop/cart.py")
    user.wait(lambda: "edited = 1" in user.side.source.code.toPlainText())
    user.wait(lambda: len(user.window.whereabouts.offers) == 4)
    user.select(bar.branch.menu(), "Review this branch")
    assert user.answered().reply.intent == "review"
    user.command("leave")
    assert bar.isHidden()


def test_each_timely_offer_takes_one_click(open_window, project):
    project.branch("gifts")
    project.commit("feat: wrap gifts", {"shop/gifts.py": "def wrap(gift):\n    return gift\n"})
    project.write({"shop/bows.py": "def tie(bow):\n    return bow\n"})
    project.git("add", "--all")
    user = open_window(project.path)
    for offer, written in {
        "Write a message for what is staged": "add tie",
        "Review this branch": "gifts",
        "Describe this branch": "rap gifts",
        "Write notes for what is unreleased": "rap gifts",
    }.items():
        user.click(offer)
        assert user.answered().reply.kind in ("document", "answer") and written in user.turn.reply.markdown
        user.command("new")


def test_what_is_new_waits_across_restarts_until_it_is_read_or_dismissed(open_window, project):
    def news(user):
        return [offer for offer in user.window.whereabouts.offers if offer.kind == "digest"]

    project.commit("feat: add coupons")
    first = open_window(project.path)
    first.sees("1 commit since v1.1.0")
    first.close()
    project.commit("feat: add wish lists", author=BRUNO)
    second = open_window()
    second.sees("1 commit since you last looked")
    second.close()
    user = open_window()
    user.click("Catch up on what is new")
    assert "ish lists" in user.answered().reply.markdown and "coupons" not in user.turn.reply.markdown
    user.wait(lambda: not news(user))
    user.command("new")
    project.commit("feat: add returns", author=BRUNO)
    user.click("Mark as seen")
    user.wait(lambda: not news(user))
    assert user.chat.current is None


@pytest.mark.parametrize("interruption", ["switch", "restart"])
def test_the_conversation_the_tabs_and_the_draft_come_back(open_window, project, other, tmp_path, interruption):
    user = open_window(project.path)
    user.ask("release notes for 1.1.0")
    user.document()
    user.follow(user.ask("where is the loyalty rebate taken off?").body, "shop/prices.py")
    user.wait(lambda: "prices.py" in tabs(user)[-1])
    user.type("and what about")
    (tmp_path / "data.csv").write_text("a,b\n")
    user.drop(tmp_path / "data.csv")
    user.wait(lambda: user.chat.composer.attachments.files)
    conversation, titles = user.chat.current.id, tabs(user)
    if interruption == "switch":
        switch(user, other)
        user.chat.composer.text.undo()
        assert (user.chat.current, tabs(user), user.chat.composer.text.message) == (None, [], "")
        assert not user.chat.composer.attachments.files
        user.type("for billing")
        switch(user, project)
    else:
        user.close()
        user = open_window()
    user.sees("where is the loyalty rebate taken off?")
    user.wait(lambda: tabs(user) == titles)
    assert (user.chat.current.id, user.side.currentIndex()) == (conversation, 1)
    assert user.chat.composer.text.message == "and what about"
    assert user.chat.composer.attachments.files == [(tmp_path / "data.csv", "")]
    switch(user, other)
    assert user.chat.composer.text.message == ("for billing" if interruption == "switch" else "")


def test_a_draft_is_kept_while_the_window_is_open_and_without_its_secrets(user, home):
    token = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"
    user.type(f"why does {token} fail")
    user.wait(lambda: any(b"why does" in file.read_bytes() for file in home.glob("visits/*.json")))
    assert not any(token.encode() in file.read_bytes() for file in home.glob("visits/*.json"))


def test_what_is_typed_before_a_repository_is_open_goes_with_it(open_window, project):
    user = open_window()
    user.type("release notes")
    user.settle()
    user.close()
    user = open_window()
    user.wait(lambda: user.chat.composer.text.message == "release notes")
    switch(user, project)
    assert user.chat.composer.text.message == "release notes"
    user.command("leave")
    assert not user.chat.composer.text.message


@pytest.mark.parametrize("fate", ["deleted", "damaged"])
def test_what_cannot_be_restored_gives_the_first_page(open_window, project, home, fate):
    first = open_window(project.path)
    reply = first.ask("release notes for 1.1.0").reply
    conversation = first.chat.current.id
    first.close()
    if fate == "deleted":
        with App(None) as app:
            app.conversations.delete(conversation)
            app.documents.delete(reply.document_id)
    else:
        for file in home.glob("visits/*"):
            file.write_bytes(b'{"format": 1, "value": {"draft": "\xff')
    user = open_window(project.path)
    user.sees("What would you like from project?")
    user.indexed()
    user.wait(lambda: not tabs(user))
    assert not user.window.errors.count()
    assert any(home.glob("visits/*.desk.unread")) == (fate == "damaged")


def test_up_recalls_the_last_message_after_a_restart(open_window, project):
    first = open_window(project.path)
    first.ask("release notes for 1.1.0")
    first.command("new")
    first.close()
    user = open_window(project.path)
    user.wait(lambda: user.press(Qt.Key.Key_Up) or user.chat.composer.text.message == "release notes for 1.1.0")
