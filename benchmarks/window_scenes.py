"""Drives the real window for window.py, and prints the seconds that each measure took, as JSON."""

import json
import statistics
import sys
import time
from collections.abc import Callable

import psutil
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QAbstractScrollArea

from repotell.desktop.gui.shell.launch import start_qt
from repotell.desktop.gui.shell.window import Window
from repotell.job import Job
from repotell.models.chat import ModelCard

_SCROLL_STEP = 120


class FastModel:
    """Writes a long reply at about 100 words a second, far faster than a local model."""

    def card(self, job: Job) -> ModelCard:
        return ModelCard("fast", "fast", 8192)

    def stream(self, request: object, job: Job):
        paragraph = (
            "Sort the list first. Then walk it once, and merge what overlaps.\n\n```python\nitems.sort()\n```\n\n"
        )
        for word in (paragraph * 40).split(" "):
            job.sleep(0.01)
            yield f"{word} "

    def close(self) -> None:
        pass


def wait(condition: Callable[[], object]) -> float:
    """Runs the event loop until the condition holds, and gives its longest stall."""
    loop, timer = QEventLoop(), QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    last, longest = time.perf_counter(), 0.0

    def tick() -> None:
        nonlocal last, longest
        longest, last = max(longest, time.perf_counter() - last), time.perf_counter()
        if condition():
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    timer.stop()
    return longest


def pause(seconds: float) -> float:
    end = time.perf_counter() + seconds
    return wait(lambda: time.perf_counter() > end)


def timed(action: Callable[[], object], condition: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    wait(condition)
    return time.perf_counter() - start


def opened(clone: str, model: object = None) -> Window:
    window = Window(model)
    window.resize(1280, 720)
    window.show()
    pause(0.05)
    window.begin(clone)
    return window


def indexed(window: Window) -> bool:
    return bool((watched := window.indexer.current) and (watched.state or watched.error))


def stalls(clone: str) -> dict[str, float]:
    window = opened(clone, FastModel())
    indexing = max(wait(lambda: indexed(window)), pause(3))
    window.chat.send("Write a Python function that merges overlapping intervals")
    streaming = wait(lambda: not window.chat.busy)
    window.close()
    return {"longest stall while indexing": indexing, "longest stall while a reply streams": streaming}


def reactions(clone: str) -> dict[str, float]:
    """Each lasts until the work has really ended, and a close until no child process is left."""
    window = opened(clone, FastModel())
    wait(lambda: window.session.workspace)
    window.chat.send("Write a Python function that merges overlapping intervals")
    view = window.chat.current.views[-1]
    wait(view.body.toPlainText)
    reply = timed(window.chat.stop, lambda: view.reply)
    window.commands.run("owners")
    view = window.chat.current.views[-1]
    pause(0.5)
    owners = timed(window.chat.stop, lambda: view.reply)
    window.commands.run("owners")
    pause(0.5)
    closing = timed(window.close, lambda: not psutil.Process().children(recursive=True))
    return {"Stop during a reply": reply, "Stop during blame": owners, "closing while busy": closing}


def _with_long_content(clone: str) -> tuple[Window, int, int]:
    window = opened(clone)
    wait(lambda: indexed(window) and not window.indexer.current.task)
    for task in window.indexer.drop(window.indexer.current):
        task.ended.wait()
    app, workspace = window.session.app, window.session.workspace
    chat = app.chat(workspace)
    for prompt in ("release notes for 999.1.0", "where is the version defined?") * 125:
        chat.send(prompt)
    entries = [f"- Mend `part_{n}` so that it keeps its [order](src/file.py#L{n}) (`a1b2c3d`)" for n in range(10_000)]
    entries[::40] = [f"## Release {n}" for n in range(250)]
    return window, chat.id, app.documents.add(workspace, "Long", "notes", "\n".join(entries)).id


def _open_document(window: Window, document: int) -> float:
    window.session.document_wanted.emit(document)
    view = window.side.documents.view
    return max(wait(lambda: view.document().blockCount() >= 10_000), pause(3))


def _load_conversation(window: Window, conversation: int) -> float:
    window.chat.resume(conversation)
    shown = window.chat.current
    return max(wait(lambda: shown.verticalScrollBar().setValue(0) or len(shown.views) == 250), pause(0.5))


def _frame(view: QAbstractScrollArea) -> float:
    """The 95th percentile of scrolling a step and painting it, at 20 places along the way."""
    bar, frames = view.verticalScrollBar(), []
    for place in range(20):
        for step in range(10):
            start = time.perf_counter()
            bar.setValue(bar.maximum() * place // 20 + step * _SCROLL_STEP)
            view.viewport().repaint()
            frames.append(time.perf_counter() - start)
    return statistics.quantiles(frames, n=20)[-1]


def long_content(clone: str) -> dict[str, float]:
    window, conversation, document = _with_long_content(clone)
    measures = {
        "longest stall opening a 10,000-line document": _open_document(window, document),
        "longest stall scrolling back through 500 messages": _load_conversation(window, conversation),
        "frame, scrolling a 10,000-line document": _frame(window.side.documents.view),
        "frame, scrolling 500 messages": _frame(window.chat.current),
    }
    window.close()
    return measures


def request(clone: str, command: str) -> dict[str, float]:
    """From the message to the document on screen: first while the index is being built, then once it is."""
    prompt = {"notes": "write the release notes", "owners": "what is the bus factor?", "overview": "show me around"}
    window, measures = opened(clone), {}
    wait(lambda: window.session.workspace)

    def shown() -> bool:
        pane = window.side.shown_document
        return not window.chat.busy and bool(pane and pane.document and pane.document.saved and pane.view.settled)

    for measure in ("from empty", "again"):
        window.chat.new()
        measures[measure] = timed(lambda: window.chat.send(prompt[command]), shown)
        wait(lambda: indexed(window))
    window.close()
    return measures


def messages(clone: str, listed: str) -> dict[str, list[float]]:
    """From each message of a JSON object to its whole reply, twice over."""
    window = opened(clone)
    wait(lambda: indexed(window))

    def reply_time(message: str) -> float:
        window.chat.new()
        return timed(lambda: window.chat.send(message), lambda: not window.chat.busy)

    measures = {name: [reply_time(message) for _ in range(2)] for name, message in json.loads(listed).items()}
    window.close()
    return measures


if __name__ == "__main__":
    application = start_qt()
    scenes = {scene.__name__: scene for scene in (stalls, reactions, long_content, request, messages)}
    print(json.dumps(scenes[sys.argv[1]](*sys.argv[2:])))
