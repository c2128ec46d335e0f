"""Nothing is cut off in a window of 1024 by 700."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QDialog, QLabel, QPushButton, QSizePolicy

from repotell.desktop.gui.common.widgets import Line
from repotell.engine.routing.route import Route
from support.agent import act, finish
from support.scripted import ScriptedModel


def clipped(top):
    """Texts that have less room than they need, or that reach past the side of what holds them."""
    found = []
    for _ in range(5):  # each pass lays out one more level
        QApplication.processEvents()
    for widget in (*top.findChildren(QPushButton), *top.findChildren(QLabel)):
        if not (widget.isVisible() and widget.text()) or isinstance(widget, Line):
            continue
        if isinstance(widget, QLabel) and widget.wordWrap():
            is_cut = widget.heightForWidth(widget.width()) > widget.height()
        else:
            may_shrink = widget.sizePolicy().horizontalPolicy() == QSizePolicy.Policy.Ignored
            is_cut = widget.sizeHint().width() > widget.width() and not may_shrink
        holder = widget
        while holder is not top and not isinstance(holder, QAbstractScrollArea):
            holder = holder.parentWidget()
            is_cut |= widget.mapTo(holder, QPoint(widget.width(), 0)).x() > holder.width()
        if is_cut:
            found.append(widget.text())
    return found


@pytest.fixture(params=[100, 125])
def small(request, open_window):
    def opened(*arguments):
        user = open_window(*arguments)
        user.window.resize(1024, 700)
        user.session.zoom_to(request.param)
        return user

    return opened


def test_a_days_work_fits(small, project, scripted_ollama):
    scripted_ollama.entries = [{"name": "another-model-with-a-long-name:14b-instruct-q4_K_M"}]
    project.branch("feature/a-very-long-name-for-a-branch-that-goes-on-and-on")
    project.commit("feat: wrap gifts")
    project.write({"new.py": "fresh = 1\n"})
    project.git("add", "--all")
    user = small(project.path, "a-model-with-a-long-name:14b-instruct-q4_K_M")
    user.wait(lambda: user.window.whereabouts.offers and user.chat.notice.isVisible())
    cut = set()
    for step in (
        lambda: user.ask("release notes for 1.1.0") and user.document(),
        lambda: user.follow(user.ask("where is the loyalty rebate taken off?").body, "shop/prices.py"),
        lambda: user.ask("write a python function that sorts a list"),
        *(lambda name=name: user.command(name) for name in ("new", "models", "index", "tools", "pictures")),
    ):
        step()
        user.settle()
        assert user.window.size().toTuple() == (1024, 700)
        cut.update(clipped(user.window))
    assert not cut
    user.command("settings")
    form = user.find(QDialog)
    for group in range(form.groups.count()):
        form.groups.setCurrentRow(group)
        user.settle()
        assert form.width() <= 1024 and form.height() <= 700 and not clipped(form)


def test_the_review_of_a_task_fits(small, project):
    writes = [act("write_file", path=f"shop/{name}.py", text="LIMIT = 3\n") for name in ("caps", "limits")]
    user = small(project.path, ScriptedModel(*writes, finish("Added the constant.")))
    user.chat.send("add a LIMIT constant in new files shop/limits.py and shop/caps.py", Route(kind="task"))
    user.answered()
    user.wait(lambda: user.side.review.run is not None)
    user.side.review.outputs.show()
    user.settle()
    assert not clipped(user.window)
    assert user.sidebar.isVisible() == (user.session.theme.zoom == 100)
    user.command("close_tab")
    assert user.sidebar.isVisible()
