from PySide6.QtGui import QGuiApplication


def test_a_commit_message_is_shown_and_copied_as_it_stands(user, project):
    project.write(
        {"shop/gifts.py": "def __wrap__(gift):\n    return gift\n", "tests/test_gifts.py": "def test_a(): ...\n"}
    )
    project.git("add", "--all")
    user.command("commit_message")
    user.wait(lambda: bool(user.chat.current and user.chat.current.views and user.turn.reply))
    text = "feat: add __wrap__\n\nAdd test_a."
    assert text in user.turn.body.toPlainText()
    user.click("Copy the reply")
    assert QGuiApplication.clipboard().text() == f"{text}\n"


def test_a_pull_request_is_a_document_whose_comments_are_kept_and_not_shown(user, project):
    project.commit("docs: add a template", {".github/pull_request_template.md": "<!-- Be\n\nkind -->\n## Summary\n"})
    project.branch("gifts")
    project.commit("feat: wrap gifts", {"shop/gifts.py": "def wrap(gift):\n    return gift\n"})
    user.command("pull_request")
    user.click("Write")
    pane = user.document()
    assert "Wrap gifts" in pane.view.toPlainText() and "kind" not in pane.view.toPlainText()
    assert "<!-- Be\n\nkind -->" in pane.markdown
    assert "<!--" not in user.turn.body.toPlainText()
