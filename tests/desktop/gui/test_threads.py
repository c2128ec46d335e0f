"""When the window's workers begin."""

import threading

from PySide6.QtCore import QObject

from repotell.desktop.gui.common import threads


def test_work_begins_once_the_handler_that_started_it_has_ended(qtbot, monkeypatch):
    monkeypatch.setattr(threads, "_HEAD_START_SECONDS", 600)
    owner, begun = QObject(), threading.Event()
    tasks = threads.Tasks(owner)
    tasks.start(owner, lambda _: begun.set())
    assert not begun.wait(0.1)
    qtbot.waitUntil(lambda: tasks.idle)
    assert begun.is_set()


def test_a_save_is_made_even_if_the_window_closes_in_the_same_handler(qapp):
    owner, saved = QObject(), threading.Event()
    tasks = threads.Tasks(owner)
    tasks.start(owner, lambda _: saved.set(), essential=True)
    assert tasks.close()
    assert saved.is_set()
