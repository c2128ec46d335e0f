"""The agent, from a task to a reviewed diff."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit

from repotell.desktop.gui.agent.approval import ApprovalCard, visible
from repotell.engine.routing.route import Route
from support.agent import act, finish
from support.scripted import ScriptedModel

TASK = "add a LIMIT constant in new files shop/limits.py and shop/caps.py"


@pytest.fixture
def reviewing(open_window, project):
    writes = [act("write_file", path=f"shop/{name}.py", text="LIMIT = 3\n") for name in ("caps", "limits")]
    user = open_window(project.path, ScriptedModel(*writes, finish("Added the constant.")))
    user.chat.send(TASK, Route(kind="task"))
    assert user.answered().reply.kind == "run", user.turn.reply.markdown
    user.wait(lambda: user.side.review.run is not None)
    return user


def test_a_diff_is_applied_by_file_then_whole_then_undone(reviewing, project):
    user, review = reviewing, reviewing.side.review
    caps, limits = project.path / "shop/caps.py", project.path / "shop/limits.py"
    assert ("added", 0, 1, "LIMIT = 3") in review.code.rows
    assert not caps.exists()
    user.click("3 steps")
    assert "write_file shop/caps.py" in user.turn.steps.toPlainText()
    review.files.item(1).setCheckState(Qt.CheckState.Unchecked)
    user.click("Apply 1 file")
    user.sees("Some of the files are applied")
    assert (caps.exists(), limits.exists()) == (True, False)
    user.click("Apply 1 file")
    user.sees("Applied to your working tree")
    assert limits.read_text() == "LIMIT = 3\n"
    user.click("Undo")
    user.sees("Nothing in your repository has changed")
    assert project.git("status", "--porcelain") == ""


def test_a_conflict_is_refused_and_the_patch_can_be_saved_or_discarded(reviewing, project, tmp_path):
    user = reviewing
    project.write({"shop/caps.py": "mine = 1\n"})
    user.click("Apply all")
    user.sees("shop/caps.py", user.side.review)
    assert (project.path / "shop/caps.py").read_text() == "mine = 1\n"
    user.click("Save patch…")
    user.pick(patch := tmp_path / "limits.patch")
    user.wait(patch.exists)
    assert patch.read_text().count("+LIMIT = 3") == 2
    user.click("Discard")
    user.click("Discard", user.find(QDialog))
    user.wait(user.side.isHidden)
    user.click("Review the result")
    user.sees("There is nothing to review")


def test_a_dropped_file_reaches_the_agent_with_its_description(open_window, project, tmp_path):
    model = ScriptedModel(finish("Nothing to do.", success=False))
    user = open_window(project.path, model)
    (data := tmp_path / "sales.csv").write_text("a,b\n")
    user.drop(data)
    user.find(QLineEdit, user.chat.composer).setText("last year's sales")
    assert user.ask("run this library to convert the attached file to JSON").reply.intent == "task"
    assert "last year's sales" in model.prompts[-1]
    assert user.chat.composer.attachments.files == []


def test_project_tools_load_only_on_consent(user, project, tmp_path):
    loaded = tmp_path / "loaded"
    code = (
        f"from repotell import tool\nopen({str(loaded)!r}, 'w').close()\n\n@tool\ndef double(n: int):\n    'Twice.'\n"
    )
    project.write({".repotell/tools/maths.py": code})
    user.click("Project tools")
    user.click("Allow…")
    assert "def double" in user.find(ApprovalCard).detail.toPlainText()
    user.click("Refuse")
    user.settle()
    assert not loaded.exists()
    user.click("Allow…")
    user.click("Allow")
    user.sees("You have allowed these tools")
    assert loaded.exists()
    user.click("Stop allowing")
    user.sees("not loaded until you allow them")


def test_a_question_during_a_task_waits_for_the_user_and_stop_answers_it(open_window, project):
    project.write({".repotell/tools/maths.py": "# first\n"})
    user = open_window(project.path, ScriptedModel(finish()))
    user.command("tools")
    user.click("Allow…")
    user.click("Allow")
    user.sees("You have allowed these tools")
    project.write({".repotell/tools/maths.py": "# changed\n"})
    user.chat.send(TASK, Route(kind="task"))
    assert "# changed" in user.find(ApprovalCard, user.turn).detail.toPlainText()
    user.command("stop")
    user.wait(lambda: user.turn.reply is not None)
    assert user.turn.reply.kind == "stopped"


def test_an_approval_spells_out_what_would_be_invisible():
    assert visible("rm x\r\u202eé\n") == "rm x\\r\\u202eé\n"


def test_a_git_url_is_cloned_on_request(open_window, project, home):
    user = open_window()
    user.click("Clone from a URL…")
    user.find(QDialog).url.setText(project.path.as_uri())
    user.click("Clone")
    user.sees("What would you like from")
    assert user.session.root.is_relative_to(home)
