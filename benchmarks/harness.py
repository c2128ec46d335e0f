"""Times repotell beside a peer, in the same run."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

# A child's peak memory starts at its parent's, so a small process of its own takes the measure.
_STOPWATCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
sys.exit(status)
"""


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float | None = None


@dataclass(frozen=True)
class Comparison:
    """The target is met if our time is at most `at_most` times the peer's: 0.25 means four times as fast."""

    job: str
    ours: Timing
    peer: str
    theirs: Timing
    at_most: float | None = None

    @property
    def ratio(self) -> float:
        return self.ours.seconds / self.theirs.seconds


def git(folder: Path | str, *args: str | Path, stdin: str | None = None, check: bool = True) -> str:
    """What it prints. Without `check`, a failure is no error."""
    command = ["git", "-C", folder, *args]
    done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", errors="replace", check=check)
    return done.stdout


@contextmanager
def empty_home() -> Iterator[Path]:
    """An empty index, for commands and for the API alike."""
    before = os.environ.get("REPOTELL_HOME")
    with tempfile.TemporaryDirectory() as home:
        os.environ["REPOTELL_HOME"] = home
        try:
            yield Path(home)
        finally:
            os.environ.pop("REPOTELL_HOME")
            os.environ.update({"REPOTELL_HOME": before} if before else {})


def time_command(command: Sequence[str | Path], folder: Path, env: Mapping[str, str] | None = None) -> Timing:
    """Wall time, and the peak memory of its largest process."""
    environment = os.environ | dict(env or {})
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    line = [sys.executable, "-ISc", _STOPWATCH, *command]
    done = subprocess.run(line, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        raise RuntimeError(f"{command} failed: {done.stderr.decode(errors='replace')[-500:]}")
    return Timing(*map(float, done.stdout.split()))


def time_repotell(folder: Path, *args: str) -> Timing:
    return time_command(["repotell", *args, "--no-model"], folder)


def from_empty(folder: Path, *args: str) -> Timing:
    with empty_home():
        return time_repotell(folder, *args)


def time_call(call: Callable[[], object]) -> Timing:
    start = time.perf_counter()
    call()
    return Timing(time.perf_counter() - start)


def median(measure: Callable[[], Timing], runs: int = 3) -> Timing:
    return sorted((measure() for _ in range(runs)), key=lambda timing: timing.seconds)[runs // 2]


def seconds(timing: Timing) -> str:
    return f"{timing.seconds:.2f} s" if timing.seconds >= 0.1 else f"{timing.seconds * 1000:.3g} ms"
