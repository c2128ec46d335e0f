import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QMenu, QPlainTextEdit, QPushButton

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def notes(user, project):
    project.commit("chore: need click", {"requirements.txt": "click==8.1\n"})
    for subject in ("wish lists", "returns", "gift wrap", "store credit", "price alerts"):
        project.commit(f"feat: add {subject}")
    project.commit("fix: refuse expired vouchers")
    user.ask("what's unreleased?")
    return user.document()


def shows(user, pane, text, *, wanted=True):
    user.wait(lambda: (text in pane.view.toPlainText()) == wanted and pane.view.settled and pane.view.places)


def box_of(pane, text):
    return pane.view.box_of(pane.view.document().find(text).block())


def point_at(user, pane, text):
    shows(user, pane, text)
    QTest.mouseMove(pane.view.viewport(), QPoint(2, 2))
    QTest.mouseMove(pane.view.viewport(), box_of(pane, text).center())
    user.wait(pane.view.grip.isVisible)


def from_grip(user, pane, text, *path):
    point_at(user, pane, text)
    QTest.mouseClick(pane.view.grip, LEFT)
    menu = top = user.find(QMenu, pane.view)
    for name in path[:-1]:
        menu = next(inner for inner in menu.findChildren(QMenu) if inner.title() == name)
    top.close()
    user.select(menu, path[-1])


def drag(user, pane, text, onto):
    point_at(user, pane, text)
    grip, box = pane.view.grip, box_of(pane, onto)
    place = grip.mapFromParent(QPoint(box.center().x(), box.top() + 4))
    QTest.mousePress(grip, LEFT)
    QTest.mouseMove(grip, place)
    QTest.mouseRelease(grip, LEFT, pos=place)


def test_chat_edits_the_open_document_and_undo_takes_it_back(user, notes):
    before = notes.markdown
    assert "Dropped “Dependencies”" in user.ask("Drop the dependencies section").body.toPlainText()
    shows(user, notes, "Dependencies", wanted=False)
    user.click("Undo", notes)
    user.wait(lambda: notes.markdown == before)
    user.ask("make it shorter")
    shows(user, notes, "And 2 more.")
    assert "5 additions" in notes.markdown and user.side.count() == user.sidebar.documents.count() == 1
    QTest.keyClick(notes.view, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    user.wait(lambda: notes.markdown == before)
    assert user.ask("remove the unused dependencies").reply.intent == "task"


def test_a_question_about_the_open_handover_is_answered(user):
    user.ask("handover for Bruno")
    assert "Successors" in user.ask("who should take over from him?").body.toPlainText()
    assert len(user.session.app.documents.versions(user.document().document.id)) == user.side.count() == 1


def test_this_is_the_open_file_or_selection(user):
    user.session.link_followed.emit("shop/prices.py")
    user.wait(lambda: "rebate" in user.side.source.code.toPlainText())
    assert user.ask("Explain this file").reply.route.parameters == {"thing": "shop/prices.py"}
    user.side.source.code.find("amount * 0.9")
    assert user.ask("explain this").reply.route.parameters == {"thing": "shop/prices.py:3"}


def test_entries_are_reworded_moved_and_hidden_in_the_document(user, notes):
    from_grip(user, notes, "gift wrap", "Reword")
    box = user.find(QPlainTextEdit, notes.view)
    assert user.window.focusWidget() is box
    QTest.keyClicks(box, " for all")
    QTest.keyClick(box, Qt.Key.Key_Return)
    from_grip(user, notes, "gift wrap for all (", "Move to", "Security")
    shows(user, notes, "Security\nAdd gift wrap for all (")
    from_grip(user, notes, "click added", "Hide")
    shows(user, notes, "Dependencies", wanted=False)
    assert "1 security fix, 4 additions and 1 fix" in notes.markdown
    user.click("Entries")
    user.wait(lambda: notes.entries.tree.findItems("Add gift wrap for all", Qt.MatchFlag.MatchRecursive))


def test_entries_and_sections_are_dragged(user, notes):
    drag(user, notes, "store credit", onto="expired vouchers")
    shows(user, notes, "Fixed\nAdd store credit")
    assert "4 additions and 2 fixes" in notes.markdown
    drag(user, notes, "Fixed", onto="gift wrap")
    user.wait(lambda: notes.markdown.index("## Fixed") < notes.markdown.index("## Added"))


def test_a_rewording_that_is_being_typed_survives_closing(user, notes, open_window, project):
    key = notes.document.id
    from_grip(user, notes, "gift wrap", "Reword")
    QTest.keyClicks(user.find(QPlainTextEdit, notes.view), " in gold")
    user.close()
    again = open_window(project.path)
    assert "gift wrap in gold" in again.session.app.documents.get(key).markdown


def test_stop_leaves_a_saved_document_to_edit(open_window, project, scripted_ollama):
    scripted_ollama.silent = True
    user = open_window(project.path, "mistral")
    user.send("release notes for 1.1.0")
    user.wait(lambda: scripted_ollama.asked.is_set() and user.side.shown_document)
    user.click("Stop")
    from_grip(user, pane := user.document(), "gift vouchers", "Hide")
    shows(user, pane, "gift vouchers", wanted=False)
    user.wait(lambda: user.sidebar.documents.count() == 1)


def test_asking_again_makes_a_version_whose_differences_show(user, notes, project):
    user.ask("hide the returns entry")
    project.commit("feat: add refunds")
    user.command("new")
    user.ask("what's unreleased?")
    shows(user, notes, "refunds")
    assert "returns" not in notes.markdown and user.side.count() == user.sidebar.documents.count() == 1
    user.click("Versions")
    dialog = user.find(QDialog)
    user.choose(dialog.choices, "Hid “Add returns”")
    user.wait(lambda: "has 5 4 additions" in dialog.changes.toPlainText())
    assert "Add returns" in dialog.changes.toPlainText() and "wish lists" not in dialog.changes.toPlainText()


def test_a_new_title_renames_and_the_list_marks_the_edit(user, notes):
    user.click("Edit")
    notes.editor.find("Unreleased")
    QTest.keyClicks(notes.editor, "Spring")
    user.wait(lambda: user.side.tabText(0) == "Spring")
    user.wait(lambda: (shown := user.sidebar.documents.rows[0]).text == "Spring" and "edited" in shown.detail)
    assert "Today" in user.sidebar.documents.rows[0].detail


def test_the_editor_is_tall_and_coloured_and_the_preview_follows(user):
    markdown = "# Long\n\n" + "".join(f"- Entry `{n}` [is linked](https://example.com/{'x' * n})\n" for n in range(200))
    user.session.document_wanted.emit(user.session.app.documents.add(user.session.workspace, "T", "x", markdown).id)
    pane = user.document()
    user.window.resize(1600, 720)
    user.click("Edit")
    user.wait(
        lambda: pane.view.isVisible() and len(pane.editor.document().findBlockByNumber(2).layout().formats()) == 4
    )
    assert pane.editor.height() == pane.view.height() > 0.8 * pane.height()
    pane.editor.find("`120`")
    user.wait(lambda: pane.view.viewport().rect().contains(box_of(pane, "Entry 120 ").center()))
    pane.editor.moveCursor(QTextCursor.MoveOperation.Start)
    user.wait(lambda: pane.view.verticalScrollBar().value() == 0)


def test_no_button_is_cut_in_a_small_window(user, notes):
    user.window.resize(1024, 700)
    user.ask("drop the contributors")
    user.click("Entries")
    user.settle()
    buttons = [each for each in notes.findChildren(QPushButton) if each.isVisible()]
    assert "Export" in [each.text() for each in buttons]
    assert [each.accessibleName() for each in buttons if each.width() < each.sizeHint().width()] == []


@pytest.mark.parametrize("entries", [300, 4000])
def test_the_place_in_a_document_is_kept_by_an_edit_and_by_the_editor(user, entries):
    user.window.resize(1680, 900)
    lines = "".join(f"- Entry {number} {'wraps in a narrow pane ' * 3}\n" for number in range(entries))
    documents = user.session.app.documents
    saved = documents.add(user.session.workspace, "Long", "x", f"# Long\n\n## Added\n\n{lines}\n## Internal\n\n- One\n")
    user.session.document_wanted.emit(saved.id)
    pane = user.document()
    view, bar = pane.view, pane.view.verticalScrollBar()

    def at_top():
        user.wait(lambda: view.settled and view.places)
        return view.cursorForPosition(QPoint(40, 8)).block().text().strip()

    at_top()
    bar.setValue(view.box_of(view.document().find(f"Entry {entries // 2} ").block()).top() + 4)
    reading = at_top()
    user.ask("drop the Internal section")
    user.wait(lambda: "Internal" not in view.toPlainText())
    assert at_top() == reading and reading.startswith(f"Entry {entries // 2} ")
    user.click("Edit")
    assert pane.editor.textCursor().block().text().strip() == f"- {reading}"
    user.wait(lambda: at_top() == reading)
    assert view.viewport().updatesEnabled()
