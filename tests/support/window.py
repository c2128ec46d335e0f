"""Drives the real window as a user would."""

import time

from PySide6.QtCore import QEvent, QEventLoop, QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent, QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLabel, QLineEdit, QListView

from repotell.desktop.gui.shell.window import Window


def run_until(condition, seconds=60):
    """Runs the real event loop, which lets workers run as they do in the app."""
    deadline, loop = time.monotonic() + seconds, QEventLoop()
    while not condition():
        assert time.monotonic() < deadline, "The window never got there"
        QTimer.singleShot(5, loop.quit)
        loop.exec()


class Driver:
    wait = staticmethod(run_until)

    def __init__(self, folder=None, model=None):
        self.closed = False
        self.window = window = Window(model)
        self.session, self.chat, self.side, self.sidebar = window.session, window.chat, window.side, window.sidebar
        window.resize(1280, 720)
        window.show_then_begin(folder and str(folder))
        self.wait(lambda: not window.windowIcon().isNull())
        if folder:
            self.wait(lambda: self.session.workspace is not None)

    def settle(self):
        self.wait(lambda: self.session.tasks.idle)

    def indexed(self):
        self.wait(lambda: bool(self.window.indexer.current and self.window.indexer.current.state))
        return self.window.indexer.current

    def command(self, name):
        action = self.window.commands.actions[name]
        assert action.isEnabled(), name
        action.trigger()

    def type(self, text):
        QTest.keyClicks(self.chat.composer.text, text)

    def press(self, key):
        QTest.keyClick(self.chat.composer.text, key)

    def send(self, prompt):
        self.type(prompt)
        self.press(Qt.Key.Key_Return)
        return self.turn

    def ask(self, prompt):
        self.send(prompt)
        return self.answered()

    @property
    def turn(self):
        return self.chat.current.views[-1]

    def answered(self):
        self.wait(lambda: not self.chat.busy)
        return self.turn

    def document(self):
        self.wait(lambda: bool((pane := self.side.shown_document) and pane.document and pane.document.saved))
        self.wait(lambda: self.side.documents.view.settled)
        return self.side.documents

    def find(self, kind, within=None, matches=lambda _: True):
        def found():
            return [each for each in (within or self.window).findChildren(kind) if each.isVisible() and matches(each)]

        self.wait(lambda: bool(found()))
        return found()[-1]

    def click(self, name, within=None):
        def named(button):
            return button.isEnabled() and name in (button.accessibleName(), button.text().replace("&", "").strip())

        QTest.mouseClick(self.find(QAbstractButton, within, named), Qt.MouseButton.LeftButton)

    def choose(self, shelf, text):
        def found():
            return shelf.findItems(text, Qt.MatchFlag.MatchContains)

        self.wait(lambda: bool(found()))
        QTest.mouseClick(shelf.viewport(), Qt.MouseButton.LeftButton, pos=shelf.visualItemRect(found()[0]).center())

    def pick(self, path):
        """Answers the open file dialog."""
        dialog = self.find(QFileDialog)
        dialog.findChild(QListView, "listView").clearSelection()  # as typing does
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    def drop(self, *places):
        data = QMimeData()
        data.setUrls([QUrl.fromUserInput(str(place)) for place in places])
        modifiers = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        self.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *modifiers))

    def follow(self, view, text):
        """Clicks the link that reads `text`."""
        self.wait(lambda: view.isVisible() and text in view.toPlainText())
        cursor = view.document().find(text)
        cursor.setPosition(cursor.selectionStart() + 2, QTextCursor.MoveMode.MoveAnchor)
        view.setTextCursor(cursor)
        QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=view.cursorRect(cursor).center())

    def select(self, menu, text):
        menu.aboutToShow.emit()
        next(action for action in menu.actions() if text in action.text()).trigger()

    def select_action(self, shelf, text):
        next(action for action in shelf.actions() if text in action.text()).trigger()

    def sees(self, text, within=None):
        return self.find(QLabel, within, lambda label: text in label.text())

    def close(self):
        if not self.closed:
            self.closed = True
            self.window.close()
            self.window.deleteLater()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
