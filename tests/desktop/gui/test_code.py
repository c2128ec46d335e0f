"""Commits, a review's findings in the code, and the menu of a line or a name."""

import difflib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from repotell.desktop.gui.code.diff_rows import folded
from repotell.engine.changes.diff_lines import read_patch

LINES = [f"value_{number} = {number}\n" for number in range(1, 41)]


def open_commit(user, sha):
    user.session.link_followed.emit(f"commit:{sha}")
    user.sees(f"{sha[:7]} · ")
    user.wait(lambda: user.side.source.commit.diff.rows)
    return user.side.source.commit


def choose_file(user, view, path):
    files = view.files
    (index,) = files.model().match(files.model().index(0), Qt.ItemDataRole.DisplayRole, path)
    files.scrollTo(index)
    QTest.mouseClick(files.viewport(), Qt.MouseButton.LeftButton, pos=files.visualRect(index).center())
    user.wait(lambda: view.file.path == path and view.diff.rows)
    return view.diff.toPlainText()


def right_click(user, view, text):
    user.wait(lambda: view.isVisible() and text in view.toPlainText())
    cursor = view.document().find(text)
    cursor.setPosition(cursor.selectionStart() + 1)
    point = view.cursorRect(cursor).center()
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, view.viewport().mapToGlobal(point))
    QApplication.sendEvent(view.viewport(), event)
    return user.find(QMenu)


def items(menu):
    return [action.text() for action in menu.actions() if action.text()]


def ask_from(user, menu, item):
    before = len(user.chat.current.views) if user.chat.current else 0
    user.select(menu, item)
    menu.close()
    user.wait(lambda: user.chat.current and len(user.chat.current.views) > before)
    return user.answered().reply.markdown


def open_file(user, path):
    user.session.link_followed.emit(path)
    user.wait(lambda: user.side.source.outline)
    return user.side.source.code


def test_a_commit_shows_its_message_files_and_numbered_lines(user, project):
    project.commit("Add values", {"values.py": "".join(LINES)})
    project.git("mv", "shop/vouchers.py", "shop/gifts.py")
    changed = "".join([*LINES[:19], "value_20 = 'twenty'\n", "extra = '<b>'\n", *LINES[20:]])
    project.commit("Spell <i>twenty</i>\n\nA <b>body</b>.", {"values.py": changed, "logo.png": b"\x89PNG\0\1"})
    view = open_commit(user, project.head)
    user.sees("Spell <i>twenty</i>")
    assert view.message.toPlainText() == "A <b>body</b>."
    assert view.files.model().rowCount() == 3
    assert "A binary file: 6 bytes" in view.diff.toPlainText()
    assert "renamed" in choose_file(user, view, "shop/gifts.py")
    assert view.name.text() == "shop/vouchers.py → shop/gifts.py"
    assert "value_16 " not in choose_file(user, view, "values.py")
    assert view.counts.text() == "+2 −1"
    assert list(view.diff.rows[3:8]) == [
        ("kept", 19, 19, "value_19 = 19"),
        ("removed", 20, 0, "value_20 = 20"),
        ("added", 0, 20, "value_20 = 'twenty'"),
        ("added", 0, 21, "extra = '<b>'"),
        ("kept", 21, 22, "value_21 = 21"),
    ]
    user.wait(lambda: view.diff.colour_at(view.diff.document().find("'twen")) == "string")
    user.follow(view.diff, "Show 16 unchanged lines")
    assert view.diff.rows[0] == ("kept", 1, 1, "value_1 = 1")
    assert view.diff.rows[-1].text == "Show 17 unchanged lines"
    assert view.diff.toPlainText().split("\n") == [row.text for row in view.diff.rows]


def test_a_merge_shows_what_it_brought_in_and_a_long_diff_comes_in_steps(user, project):
    trunk = project.git("branch", "--show-current")
    project.branch("table")
    project.commit("Add a table", {"table.txt": "".join(f"row {number}\n" for number in range(1, 6001))})
    project.switch(trunk)
    project.commit("Meanwhile", {"other.txt": "other\n"})
    project.merge("table")
    view = open_commit(user, project.head)
    user.sees("1 file that this merge brought in")
    assert view.counts.text() == "+6,000 −0"
    assert "row 6000" not in view.diff.toPlainText()
    QTest.keyClick(view.diff, Qt.Key.Key_End, Qt.KeyboardModifier.ControlModifier)
    QTest.keyClick(view.diff, Qt.Key.Key_Return)
    assert view.diff.rows[-1] == ("added", 0, 6000, "row 6000")


@given(st.lists(st.integers(0, 39)), st.sampled_from([0, 3, 99]))
def test_folding_loses_no_line_and_counts_those_that_the_patch_lacks(edited, context):
    new = [f"new {line}" if at in edited else line for at, line in enumerate(LINES)]
    lines = list(read_patch("".join(difflib.unified_diff(LINES, new, n=context))))
    rows = [line for row in folded(lines) for line in (row.hidden if row.kind == "fold" else [row])]
    assert [row for row in rows if row.kind != "remark"] == lines
    lacking = sum(int(row.text.split()[1]) for row in rows if row.kind == "remark")
    assert lacking + sum(1 for line in lines if line.new) == max((line.new for line in lines), default=0)


def test_a_commit_shows_no_secret(user, project):
    view = open_commit(user, project.git("rev-parse", "v1.0.0^{commit}"))
    assert view.diff.toPlainText() == "This file holds secrets, so its lines are not shown."


def test_a_reviews_findings_sit_below_their_lines(user, project):
    project.branch("debugging")
    code = "def total(items):\n    breakpoint()\n    amount = sum(items)\n    breakpoint()\n    return amount\n"
    project.commit("Look at the totals", {"shop/cart.py": code})
    user.ask("review my branch")
    user.follow(user.document().view, "shop/cart.py:4")
    view = user.side.source.code
    user.wait(lambda: view.rows)
    left_in = [view.rows[at - 1].new for at, row in enumerate(view.rows) if "Left in by mistake: " in row.text]
    assert left_in == [2, 4]
    assert list(view.marked) == [4]
    view.find("return amount")
    assert user.side.in_view().source.label == "shop/cart.py:5"
    user.side.dismiss(user.side.documents)
    user.session.link_followed.emit("shop/cart.py")
    user.wait(lambda: view.toPlainText() == code.rstrip())


@pytest.mark.parametrize(
    ("item", "said"),
    [
        ("Explain discount", "loyalty rebate"),
        ("Who knows discount?", "shop/prices.py:1-3"),
        ("Find callers of discount", "shop/cart.py:5"),
        ("Explain line 5", "add the cart"),
        ("Who knows line 5?", "shop/cart.py:5"),
        ("Find callers of total", "No call of `total`"),
    ],
)
def test_a_right_click_asks_about_a_name_or_a_line(user, project, item, said):
    project.commit("Add a namesake", {"staff.py": "def discount(wage):\n    return wage\n\n\ndiscount(1)\n"})
    menu = right_click(user, open_file(user, "shop/cart.py"), "discount(sum")
    reply = ask_from(user, menu, item)
    assert said.lower() in reply.lower()
    assert "staff.py" not in reply


def test_callers_are_those_of_the_namesake_that_was_clicked(user, project):
    project.commit("Add a namesake", {"staff.py": "def discount(wage):\n    return wage\n\n\ndiscount(1)\n"})
    reply = ask_from(user, right_click(user, open_file(user, "staff.py"), "discount(wage"), "Find callers")
    assert "staff.py:5" in reply
    assert "cart.py" not in reply


def test_callers_are_those_of_a_method_and_not_of_its_class(user, project):
    till = "class Till:\n    def ring(self):\n        pass\n\n    def close(self):\n        self.ring()\n\n\nTill()\n"
    project.commit("Add a till", {"till.py": till})
    reply = ask_from(user, right_click(user, open_file(user, "till.py"), "ring(self"), "Find callers")
    assert reply.startswith("`Till.ring` is used in 1 place")


def test_the_menu_offers_only_what_can_be_answered(user):
    view = open_file(user, "shop/cart.py")
    view.selectAll()
    menu = right_click(user, view, "items))")
    assert items(menu) == ["Explain lines 1–5", "Who knows lines 1–5?", "Find callers of total", "Copy", "Select all"]
    menu.close()
    user.select(right_click(user, view, "sum("), "Explain sum")
    user.wait(lambda: "No definition of sum" in user.window.statusBar().currentMessage())
    assert user.chat.current is None


def test_a_diff_has_a_menu_too(user, project):
    view = open_commit(user, project.git("rev-parse", "HEAD~2"))
    assert "gift vouchers" in ask_from(user, right_click(user, view.diff, "voucher_0"), "Explain this commit")
    user.select(right_click(user, view.diff, "voucher_0"), "Open the file")
    user.wait(lambda: "voucher_0" in user.side.source.code.toPlainText())
