"""The window: start-up, stalls of the event loop, Stop and close, long content, and the main requests.

It runs in a child process for each measure, offscreen unless QT_QPA_PLATFORM says otherwise.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness import Comparison, Timing, empty_home, from_empty

STALL, REACTION, FRAME = Timing(0.1), Timing(0.5), Timing(1 / 60)

# Each program ends at its window's first frame.
_FIRST_FRAME = """
import os, sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMainWindow
def end(*_): QTimer.singleShot(0, lambda: os._exit(0))
"""
_EMPTY = f"""{_FIRST_FRAME}
class Empty(QMainWindow): paintEvent = end
app = QApplication([]); window = Empty(); window.resize(800, 800); window.show(); app.exec()
"""
_OURS = f"""{_FIRST_FRAME}
from repotell.desktop.cli.main import main
from repotell.desktop.gui.shell.window import Window
Window.paintEvent = end
main()
"""


def _python(*arguments: str) -> str:
    env = {"QT_QPA_PLATFORM": "offscreen"} | dict(os.environ)
    env.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode, as PySide6 does
    done = subprocess.run([sys.executable, *arguments], env=env, capture_output=True, text=True, timeout=1800)
    if done.returncode:
        raise RuntimeError(f"The window failed: {done.stderr[-2000:]}")
    return done.stdout


def _start_up(program: str) -> Timing:
    start = time.perf_counter()
    _python("-P", "-c", program)
    return Timing(time.perf_counter() - start)


def scene(name: str, clone: Path, *arguments: str) -> Any:
    return json.loads(_python(str(Path(__file__).with_name("window_scenes.py")), name, str(clone), *arguments))


def _scene(name: str, clone: Path, *arguments: str) -> dict[str, Timing]:
    with empty_home():
        return {measure: Timing(seconds) for measure, seconds in scene(name, clone, *arguments).items()}


def comparisons(clone: Path) -> Iterator[Comparison]:
    with empty_home():
        pairs = [(_start_up(_OURS), _start_up(_EMPTY)) for _ in range(11)]
    ours, empty = sorted(pairs, key=lambda pair: pair[0].seconds / pair[1].seconds)[len(pairs) // 2]
    yield Comparison("window: start-up", ours, "an empty PySide6 window", empty, 2)
    for measure, timing in (_scene("stalls", clone) | _scene("long_content", clone)).items():
        peer, limit = ("a frame at 60 Hz", FRAME) if measure.startswith("frame") else ("100 ms", STALL)
        yield Comparison(f"window: {measure}", timing, peer, limit, 1)
    for measure, timing in _scene("reactions", clone).items():
        yield Comparison(f"window: {measure}", timing, "half a second", REACTION, 1)
    for command in ("notes", "owners", "overview"):
        theirs = from_empty(clone, command)
        for measure, timing in _scene("request", clone, command).items():
            yield Comparison(f"window: {command}, {measure}", timing, "the command, from empty", theirs)


if __name__ == "__main__":
    for comparison in comparisons(Path(sys.argv[1])):
        print(f"{comparison.job}: {comparison.ours.seconds:.3f} s, {comparison.ratio:.2f} of {comparison.peer}")
