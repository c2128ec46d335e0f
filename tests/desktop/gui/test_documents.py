import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QPushButton

from repotell.desktop.gui.document.check_dialog import CheckDialog
from repotell.desktop.gui.document.open_document import OpenDocument
from repotell.desktop.gui.document.rendering import render


@pytest.fixture
def notes(user):
    user.ask("release notes for 1.1.0")
    return user.document()


def append(user, text):
    user.click("Edit")
    user.side.documents.editor.moveCursor(QTextCursor.MoveOperation.End)
    QTest.keyClicks(user.side.documents.editor, text)


def stored(user):
    return user.session.app.documents.get(user.side.documents.document.id).markdown


def more(user, text):
    user.select(user.find(QPushButton, matches=lambda b: b.accessibleName().startswith("More ways")).menu(), text)


def test_edits_are_previewed_autosaved_and_outlive_regenerating(user, notes, project):
    append(user, "Thanks, *everyone*.")
    user.wait(lambda: "Thanks, everyone." in notes.view.toPlainText() and "Thanks" in stored(user))
    project.commit("fix: refuse expired vouchers")
    project.git("tag", "--force", "v1.1.0")
    user.click("Regenerate")
    user.wait(lambda: "expired vouchers" in notes.markdown)
    assert "Thanks, *everyone*." in notes.markdown
    assert notes.editor.toPlainText() == notes.markdown


def test_the_last_keystroke_survives_closing(user, notes, open_window, project):
    append(user, "Last words")
    user.close()
    again = open_window(project.path)
    again.choose(again.sidebar.documents, "v1.1.0")
    assert again.document().markdown.endswith("Last words")


def test_a_document_that_is_opened_twice_at_once_never_shows_empty(user, notes):
    document, shown = OpenDocument(user.window, user.session, notes.document.id), []
    document.changed.connect(lambda: shown.append(document.text))
    document.change()
    document.change()
    user.settle()
    assert shown == [notes.markdown]


@pytest.mark.parametrize(("columns", "scrolls"), [(5, False), (60, True)])
def test_only_a_table_that_is_really_too_wide_scrolls_sideways(user, columns, scrolls):
    rows = ["Area"] * columns, ["---"] * columns, ["Some words to wrap. " * (1 + at % 4) for at in range(columns)]
    table = "\n".join(f"|{'|'.join(row)}|" for row in rows)
    user.session.document_wanted.emit(user.session.app.documents.add(user.session.workspace, "T", "x", table).id)
    view = user.document().view
    for width in range(1270, 1300):
        user.window.resize(width, 720)
        for _ in range(5):  # each pass lays out one more level
            QApplication.processEvents()
        view.document().size()
        assert view.horizontalScrollBar().isVisible() is scrolls


def test_edits_that_cannot_be_saved_keep_the_window_open(user, notes):
    user.session.app.documents.delete(notes.document.id)
    append(user, "Precious")
    assert not user.window.close()
    user.sees("could not be saved")
    assert notes.markdown.endswith("Precious")


def test_an_earlier_version_is_restored(user, notes):
    original = notes.markdown
    append(user, "A mistake")
    user.click("Versions")
    dialog = user.find(QDialog)
    user.choose(dialog.choices, "Written")
    user.click("Restore")
    user.wait(lambda: notes.markdown == original)
    assert any("A mistake" in v.markdown for v in user.session.app.documents.versions(notes.document.id))


@pytest.fixture
def select(user, notes):
    def select(text):
        flags = Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive
        user.settle()
        user.wait(lambda: notes.entries.tree.findItems(text, flags))
        notes.entries.tree.setCurrentItem(item := notes.entries.tree.findItems(text, flags)[0])
        return item

    return select


def test_an_entry_that_the_user_reworded_moves_in_their_words(user, notes, select):
    user.click("Edit")
    notes.editor.find("the totals")
    QTest.keyClicks(notes.editor, "the sums")
    user.click("Entries")
    select("the sums")
    user.select(notes.entries.move_to.menu(), "Security")
    user.wait(lambda: "## Security" in notes.markdown)
    moved = notes.markdown
    assert (moved.count("the sums"), "the totals" in moved, "## Fixed" in moved) == (1, False, False)
    user.click("Regenerate")
    select("the sums")
    assert notes.markdown == moved
    user.click("Try again")
    user.answered()
    assert stored(user) == moved
    select("the sums")
    user.click("Hide")
    user.wait(lambda: "the sums" not in notes.markdown)


def test_regenerating_notes_of_a_deleted_tag_keeps_them(user, notes, project):
    before = notes.markdown
    project.git("tag", "--delete", "v1.1.0")
    user.click("Regenerate")
    user.click("Dismiss")
    assert stored(user) == notes.markdown == before


def test_the_sidebar_marks_the_document_that_is_shown(user, notes):
    user.choose(user.sidebar.documents, "v1.1.0")
    user.ask("release notes for 1.0.0")
    user.wait(lambda: (item := user.sidebar.documents.currentItem()) and "v1.0.0" in item.text())
    user.command("close_tab")
    assert "v1.1.0" in user.sidebar.documents.currentItem().text()
    user.command("close_tab")
    assert user.sidebar.documents.currentItem() is None


def test_entries_are_moved_hidden_and_brought_back(user, notes, select):
    user.click("Entries")
    assert select("1.1.0").text(1) == "A release chore"
    select("the totals")
    user.select(notes.entries.move_to.menu(), "Security")
    user.wait(lambda: "## Security" in notes.markdown)
    select("gift vouchers")
    user.click("Hide")
    user.wait(lambda: "## Added" not in notes.markdown)
    user.click("Regenerate")
    user.wait(notes.busy.isHidden)
    assert select("gift vouchers").text(1) == "Hidden by you"
    assert "## Security" in notes.markdown
    user.click("Bring back")
    user.wait(lambda: "## Added" in notes.markdown)


def test_edited_notes_go_into_the_changelog_once_its_diff_is_shown(user, notes, project):
    changelog = project.path / "CHANGELOG.md"
    changelog.write_text("# Changelog\n\n## 1.0.0\n\n- The cart\n")
    user.click("Edit")
    notes.editor.find("the totals")
    QTest.keyClicks(notes.editor, "the sums")
    more(user, "changelog")
    dialog = user.find(QDialog)
    user.wait(lambda: any(row.kind == "added" and "## 1.1.0" in row.text for row in dialog.diff.rows))
    assert "1.1.0" not in changelog.read_text("utf-8")
    user.click("Add")
    user.wait(lambda: "the sums" in changelog.read_text("utf-8"))
    assert changelog.read_text("utf-8").endswith("## 1.0.0\n\n- The cart\n")


def test_a_changelog_that_has_the_release_is_refused_and_another_chosen(user, notes, project):
    (project.path / "CHANGELOG.md").write_text("## 1.1.0\n\n- Done\n")
    more(user, "changelog")
    user.sees("already has a section")
    user.click("Another file…")
    user.pick(project.path / "NEWS.rst")
    user.wait(lambda: ("added", 0, 1, "Changelog") in user.find(QDialog).diff.rows)


def test_notes_are_copied_as_an_announcement(user, notes):
    more(user, "announcement")
    user.wait(lambda: "1.1.0 is out" in QGuiApplication.clipboard().text())


def test_a_hash_opens_its_commit(user, notes, project):
    user.follow(notes.view, project.git("rev-parse", "--short=7", "HEAD~2"))
    user.sees("feat: add gift vouchers")
    user.wait(lambda: "voucher_0" in user.side.source.commit.diff.toPlainText())


def test_the_outline_and_find_go_to_their_place(user, notes):
    user.select(notes.outline.menu(), "Fixed")
    user.command("find")
    QTest.keyClicks(notes.finder.words, "TOTALS")
    assert notes.view.textCursor().selectedText() == "totals"


def test_a_long_document_shows_its_opening_first_and_then_all_of_it(user):
    markdown = "# Long\n\n" + "".join(f"- Entry number {number} of the long list\n" for number in range(5000))
    pages = []
    user.session.document_wanted.emit(user.session.app.documents.add(user.session.workspace, "T", "x", markdown).id)
    user.side.documents.view.shown.connect(pages.append)
    view = user.document().view
    assert len(pages[0].html) < len(pages[-1].html) / 10
    assert view.toPlainText().count("Entry number") == 5000


def test_a_markdown_file_is_checked_against_the_code(user, tmp_path):
    (file := tmp_path / "notes.md").write_text("# Notes\n\nSee [the cart](shop/nowhere.py).\n")
    user.command("check")
    user.pick(file)
    view = user.find(CheckDialog).view
    user.wait(lambda: "Line 3: shop/nowhere.py leads nowhere" in view.toPlainText())


def test_a_box_to_tick_has_no_bullet_beside_it():
    html = render("- [ ] Test it\n- [x] Write it\n- Neither\n", split=False).html
    bare = '<li style="list-style-type: none">'
    assert f"{bare}☐ Test it" in html and f"{bare}☑ Write it" in html and "<li>Neither" in html


def test_what_follows_a_deep_list_is_shown():
    assert "The end" in render("".join(f"{'  ' * depth}- step\n" for depth in range(12)) + "\nThe end").html


def test_the_overview_is_drawn_and_exported_in_every_form(user, tmp_path):
    user.click("Architecture overview")
    user.answered()
    overview = user.document()
    assert "flowchart TD" in overview.markdown
    assert "flowchart" not in overview.view.toPlainText()
    for suffix, opening, holds in (("html", b"<!DOCTYPE html>", b"<svg"), ("pdf", b"%PDF", b"/URI (shop/prices.py)")):
        user.command(f"export_{suffix}")
        user.pick(file := tmp_path / f"overview.{suffix}")
        user.wait(file.exists)
        assert file.read_bytes().startswith(opening)
        assert holds in file.read_bytes()
    (pages := tmp_path / "pages").mkdir()
    more(user, "linked pages")
    user.pick(pages)
    user.wait(lambda: len(list(pages.glob("*.md"))) > 1)
    user.command("copy_rich")
    user.wait(lambda: QApplication.clipboard().text() == overview.markdown)
    assert "<h1" in QApplication.clipboard().mimeData().html()
    assert "data:image/png" in QApplication.clipboard().mimeData().html()
    QApplication.clipboard().clear()
