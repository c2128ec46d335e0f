"""Times repotell beside a peer, in the same run."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path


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
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": errors}
        process = subprocess.Popen(command, cwd=folder, env=os.environ | dict(env or {}), **quiet)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            errors.seek(0)
            raise RuntimeError(f"{command} failed: {errors.read().decode(errors='replace')[-500:]}")
    return Timing(seconds, usage.ru_maxrss / 1024)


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
