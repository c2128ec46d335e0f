"""Starts Qt and shows the window."""

import gc
import os
import signal
import sys
from types import EllipsisType

from PySide6.QtCore import QMessageLogContext, Qt, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from repotell.errors import RepotellError

_NO_WINDOW = "Run it on a desktop, or use the commands that `repotell --help` lists."
_INTERRUPTED = 130


def launch(folder: str | None, model: str | EllipsisType | None) -> int:
    application = start_qt()
    from repotell.desktop.gui.shell.window import Window

    window = Window(model)
    window.show_then_begin(folder)

    def interrupt(*_: object) -> None:
        if window.close():
            application.exit(_INTERRUPTED)

    for kind in (signal.SIGINT, signal.SIGTERM):
        signal.signal(kind, lambda *_: QTimer.singleShot(0, window, interrupt))
    heartbeat = QTimer(window, interval=200)  # Python sees a signal only while it runs
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start()
    return application.exec()


def start_qt() -> QApplication:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise RepotellError("There is no display to open the window on.", _NO_WINDOW)
    heard: list[str] = []

    def hear(kind: QtMsgType, _: QMessageLogContext, text: str) -> None:
        """Qt aborts the process if it cannot reach a display, so the error has to be given from here."""
        heard.append(text)
        if kind == QtMsgType.QtFatalMsg:
            unreachable = next((line for line in heard if "connect to display" in line or "wl_display" in line), "")
            remedy = _NO_WINDOW if unreachable else "Install the system libraries that docs/install.md lists."
            reason = (unreachable or heard[0]).strip().splitlines()[0].rstrip(".")
            print(f"error: The window could not be opened: {reason}. {remedy}", file=sys.stderr, flush=True)
            os._exit(1)

    qInstallMessageHandler(hear)
    application = QApplication(["repotell", "-style", "fusion"])
    qInstallMessageHandler(None)
    application.setApplicationName("repotell")
    application.setDesktopFileName("repotell")
    font = application.font()
    font.setPointSizeF(max(10, font.pointSizeF()))
    application.setFont(font)
    _keep_python_responsive(application)
    return application


def _keep_python_responsive(application: QApplication) -> None:
    # The GUI thread waits this long for a busy worker each time that Qt calls into Python.
    sys.setswitchinterval(0.0005)
    # A full collection stops every thread, for 100 ms once a large index is loaded, so it waits for the user to leave.
    gc.set_threshold(5000, 10, 5000)
    application.applicationStateChanged.connect(
        lambda state: gc.collect() if state == Qt.ApplicationState.ApplicationInactive else None
    )
