"""The command palette, text zoom and the sidebar's names."""

from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from repotell.desktop.gui.common.theme import DARK
from repotell.desktop.gui.document.exporting import as_pdf
from repotell.desktop.gui.shell.palette import Palette
from repotell.engine.home.catalog import distinct_names
from support.repos import GitRepo


def titles(palette):
    return [palette.list.item(at).text() for at in range(palette.list.count())]


def look_up(user, words):
    user.command("palette")
    palette = user.find(Palette)
    QTest.keyClicks(palette.typed, words)
    return palette


def run(user, words):
    QTest.keyClick(look_up(user, words).typed, Qt.Key.Key_Return)


def test_ctrl_k_lists_every_command_that_can_run(user):
    user.window.activateWindow()
    user.wait(user.window.isActiveWindow)
    QTest.keyClick(user.chat.composer.text, Qt.Key.Key_K, Qt.KeyboardModifier.ControlModifier)
    palette = user.find(Palette)
    actions = {name: action.text().replace("&", "") for name, action in user.window.commands.actions.items()}
    enabled = {actions[name] for name, action in user.window.commands.actions.items() if action.isEnabled()}
    assert enabled - set(titles(palette)) == {actions["palette"]}
    assert actions["export"] not in titles(palette)
    QTest.keyClick(palette.typed, Qt.Key.Key_Escape)
    assert not palette.isVisible()


def test_the_palette_runs_commands_and_opens_what_is_stored(user):
    user.ask("release notes for 1.1.0")
    user.document()
    user.command("close_tab")
    run(user, "new conv")
    assert user.chat.current is None
    run(user, "dark")
    user.wait(lambda: user.session.theme.colours is DARK)
    user.wait(lambda: user.sidebar.documents.count() == user.sidebar.conversations.count() == 1)
    run(user, "notes 1.1 documents")
    assert "ift vouchers" in user.document().markdown
    palette = look_up(user, "notes 1.1")
    QTest.keyClick(palette.typed, Qt.Key.Key_Down)
    QTest.keyClick(palette.typed, Qt.Key.Key_Return)
    user.sees("release notes for 1.1.0")


def test_words_that_find_nothing_run_nothing(user):
    palette = look_up(user, "xyzzy")
    QTest.keyClick(palette.typed, Qt.Key.Key_Return)
    user.sees("Nothing has those words.", palette)
    palette.close()


def test_every_pane_follows_the_zoom_which_is_kept_and_leaves_exports_alone(open_window, project):
    user = open_window(project.path)
    user.ask("release notes for 1.1.0")
    document = user.document()
    turn = user.ask("where is the loyalty rebate taken off?")
    user.follow(turn.body, "shop/prices.py")

    def sizes():
        user.wait(lambda: document.view.settled)
        texts = (document.view, turn.body, user.chat.composer.text, user.side.source.code)
        return [user.sidebar.documents.font().pointSizeF(), *(t.document().defaultFont().pointSizeF() for t in texts)]

    def pages():
        return as_pdf("Long", "A line with `code`.\n\n" * 200).count(b"/Type /Page\n")

    usual, printed = sizes(), pages()
    for _ in range(3):
        user.command("zoom_in")
    assert [round(size / before, 1) for size, before in zip(sizes(), usual, strict=True)] == [1.5] * 5
    assert pages() == printed > 1
    user.close()
    again = open_window(project.path)
    assert QApplication.font().pointSizeF() == 1.5 * usual[0]
    again.command("zoom_reset")
    assert QApplication.font().pointSizeF() == usual[0]


def test_repositories_of_one_name_are_told_apart(user, tmp_path):
    for place in ("work", "fork"):
        (other := GitRepo(tmp_path / place / "src" / "shop")).commit("feat: begin")
        user.drop(other.path)
        user.wait(lambda other=other: user.session.root == other.path)
    user.choose(user.sidebar.repositories, "shop (work)")
    user.wait(lambda: user.session.root == tmp_path / "work/src/shop")
    assert [shown.text for shown in user.sidebar.repositories.rows] == ["project", "shop (fork)", "shop (work)"]


@given(st.sets(st.lists(st.sampled_from(["a", "b", "shop", "shop.git"]), min_size=1, max_size=4).map(tuple)))
def test_no_two_repositories_get_one_name(places):
    names = distinct_names([Path("/", *parts) for parts in places])
    assert len(set(names.values())) == len(places)
