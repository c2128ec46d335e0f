"""Repositories, pictures, models, settings and the keyboard."""

import gc

import shiboken6
from PySide6.QtCore import QObject, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractScrollArea, QComboBox, QDialog, QHeaderView, QLabel, QLineEdit

from repotell import Settings
from repotell.desktop.gui.common.theme import DARK
from repotell.engine.home.storage import remove_tree
from support.repos import GitRepo


def test_the_index_follows_the_disk_and_lists_what_it_skipped(user, project):
    assert user.indexed().commits == 4
    project.commit("feat: add wish lists", tag="v1.2.0")
    user.choose(user.sidebar.repositories, "5 commits")
    user.wait(lambda: (names := user.chat.composer.text.completions) and "v1.2.0" in names.tags)
    user.command("index")
    assert user.side.index.skipped.stringList() == [".env   ·  secret"]


def test_indexing_waits_for_a_reply_and_then_goes_on(open_window, project, scripted_ollama):
    scripted_ollama.silent = True
    user = open_window(project.path, "mistral")
    user.send("release notes for 1.1.0")
    user.wait(lambda: scripted_ollama.asked.is_set() and user.window.indexer.current.task is None)
    project.commit("feat: add wish lists")
    user.window.indexer.refresh()
    assert user.window.indexer.current.task is None
    user.click("Stop")
    user.choose(user.sidebar.repositories, "5 commits")


def test_the_button_above_the_documents_asks_for_release_notes(user):
    user.indexed()
    user.click("New release notes")
    assert user.find(QDialog).windowTitle() == "Release notes"


def test_vectors_fill_in_behind_the_index(real_embeddings, user):
    from repotell.engine.retrieval.semantic import Semantic

    user.indexed()
    user.wait(lambda: user.window.indexer.current.filling is None)
    done, total = user.session.workspace.repository.part(Semantic).store.progress()
    assert done == total > 0


def test_a_forgotten_repository_keeps_its_conversations_and_documents(user, project, tmp_path):
    user.ask("release notes for 1.1.0")
    indexes = user.session.workspace.repository.folder
    other = GitRepo(tmp_path / "other")
    other.commit("feat: begin")
    user.drop(other.path)
    user.wait(lambda: user.sidebar.repositories.count() == 2 and user.sidebar.documents.count() == 0)
    user.choose(user.sidebar.repositories, "project")
    user.sees("release notes for 1.1.0")
    user.command("forget")
    user.click("Forget")
    user.wait(lambda: user.sidebar.repositories.count() == 1)
    assert not indexes.exists()
    user.drop(project.path)
    user.wait(lambda: user.sidebar.documents.count() == user.sidebar.conversations.count() == 1)


def test_a_repository_deleted_while_open_gives_an_error(user, project):
    user.indexed()
    remove_tree(project.path)
    user.send("release notes for 1.1.0")
    user.wait(lambda: user.window.indexer.current.error is not None)
    turn = user.answered()
    assert "does not exist" in turn.body.toPlainText() + "".join(label.text() for label in turn.findChildren(QLabel))


def test_pictures_are_drawn_and_their_parts_open(user):
    user.indexed()
    user.command("pictures")
    pictures = user.side.pictures
    user.wait(lambda: pictures.treemap.marks)
    largest = next(mark for mark in pictures.treemap.marks if mark.target == "shop/vouchers.py")
    assert "Bruno Vale 100%" in largest.description
    QTest.mouseClick(pictures.treemap, Qt.MouseButton.LeftButton, pos=largest.box.center().toPoint())
    user.wait(lambda: "voucher_0" in user.side.source.code.toPlainText())
    user.command("pictures")
    user.click("Components")
    user.wait(lambda: pictures.diagram.canvas.marks)
    user.click("Activity")
    user.wait(lambda: [mark.target for mark in pictures.activity.marks] == ["v1.0.0", "v1.1.0"])
    QTest.keyClick(pictures.activity, Qt.Key.Key_Right)
    QTest.keyClick(pictures.activity, Qt.Key.Key_Return)
    assert user.answered().reply.route.to == "v1.0.0"


def test_a_local_model_is_chosen_from_the_list(open_window, scripted_ollama):
    user = open_window()
    user.click("Set up…")
    user.sees("Running, with 1 local model for writing.")
    user.sees("The model is about")
    models = user.side.setup.models
    models.setCurrentIndex(models.findText("mistral"))
    models.activated.emit(models.currentIndex())
    user.sees("mistral is ready.")
    assert user.session.app.model_name == Settings.load().model == "mistral"


def test_a_download_shows_progress_and_can_be_cancelled(open_window):
    user = open_window()
    user.command("models")
    card, jobs = user.side.setup.ollama, []
    user.wait(card.isEnabled)
    card.run("Downloading", lambda job: (jobs.append(job), job.progress("Downloading", 1, 4), job.sleep(60)))
    user.sees("Downloading · 25%")
    user.click("Cancel", card)
    assert jobs[0].cancelled


def test_a_folder_without_a_model_is_refused(open_window, tmp_path):
    user = open_window()
    user.command("models")
    user.click("Use a folder…")
    user.pick(tmp_path)
    user.wait(user.side.setup.embeddings.error.isVisible)
    assert Settings.load().embedding_model == ""


def test_settings_are_saved_and_the_theme_follows(open_window):
    user = open_window()
    user.command("settings")
    user.find(QDialog).controls["theme"].setCurrentText("Dark")
    user.click("Save")
    user.wait(lambda: user.session.theme.colours is DARK)
    assert Settings.load() == Settings(theme="dark")


def test_geometry_is_remembered(qtbot):
    from repotell.desktop.gui.shell.window import Window

    first = Window(None)
    first.resize(700, 500)
    first.show()
    first.close()
    qtbot.addWidget(first)
    qtbot.addWidget(second := Window(None))
    assert second.size().toTuple() == (700, 500)


def test_every_control_has_a_name_and_no_shortcut_is_taken_twice(user):
    user.ask("release notes for 1.1.0")
    user.document()
    for name in ("pictures", "index", "tools", "models"):
        user.command(name)
    kinds = (QAbstractButton, QAbstractScrollArea, QComboBox, QLineEdit)
    controls = [control for kind in kinds for control in user.window.findChildren(kind)]
    reachable = [c for c in controls if c.focusPolicy() & Qt.FocusPolicy.TabFocus and c.window() is user.window]
    assert not [c for c in reachable if not c.accessibleName() and not isinstance(c, QHeaderView)]
    keys = [key for action in user.window.commands.actions.values() if (key := action.shortcut().toString())]
    assert len(keys) == len(set(keys)) > 15


def test_no_live_qt_object_is_left_to_the_cyclic_collector(open_window, project):
    """The collector runs on any thread, and deleting an object there while Qt serves it crashes the process."""
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        user = open_window(project.path)
        user.ask("where is discount defined?")
        user.ask("release notes for 1.1.0")
        user.document()
        for name in ("pictures", "index", "tools", "models", "settings", "palette", "new", "close_tab"):
            user.command(name)
        user.settle()
        user.close()
        assert not shiboken6.isValid(user.session.memory)
        gc.collect()
        live = [each for each in gc.garbage if isinstance(each, QObject) and shiboken6.isValid(each)]
        assert not [each for each in live if shiboken6.ownedByPython(each)]
    finally:
        gc.set_debug(0)
        gc.garbage.clear()
