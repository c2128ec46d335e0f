"""Native code in a child process, where a crash or Stop cannot take the app down. Both ends speak lines of JSON."""

import json
import os
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from repotell.job import Job
from repotell.programs import lookup_variables

Record = dict[str, Any]


class ChildFailed(Exception):
    """The child raised, died or fell silent."""


class Child:
    """Runs `module`, which calls `serve`. It starts when first asked, and again after it was stopped."""

    def __init__(self, module: str, env: Mapping[str, str] = os.environ, folder: Path | None = None) -> None:
        self._module = module
        self._env = env
        self._folder = folder
        self._turn = threading.Lock()
        self._running: tuple[subprocess.Popen[bytes], queue.SimpleQueue[bytes]] | None = None

    def ask(self, request: Record, job: Job, silence: float) -> Iterator[Record]:
        while not self._turn.acquire(timeout=0.1):
            job.check()
        finished = False
        try:
            process, lines = self._running or self._start()
            with job.on_cancel(process.kill):
                assert process.stdin
                with suppress(OSError):  # its death shows as the end of its output
                    process.stdin.write(json.dumps(request).encode() + b"\n")
                    process.stdin.flush()
                while (record := _next_record(lines, silence)) is not None:
                    yield record
            finished = True
        finally:
            if not finished:
                self.stop()
            self._turn.release()

    def _start(self) -> tuple[subprocess.Popen[bytes], queue.SimpleQueue[bytes]]:
        # -P keeps modules in the user's folder from shadowing ours.
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", self._module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=self._folder,
            env={**self._env, **lookup_variables()},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        lines = queue.SimpleQueue[bytes]()

        def relay() -> None:
            assert process.stdout
            with process.stdout as output:
                for line in output:
                    lines.put(line)
            lines.put(b"")

        threading.Thread(target=relay, daemon=True).start()
        self._running = process, lines
        return self._running

    def stop(self) -> None:
        running, self._running = self._running, None
        if running:
            process, _ = running
            process.kill()
            process.wait()
            with suppress(OSError):
                assert process.stdin
                process.stdin.close()


def _next_record(lines: queue.SimpleQueue[bytes], silence: float) -> Record | None:
    try:
        line = lines.get(timeout=silence)
    except queue.Empty:
        raise ChildFailed(f"it was silent for {silence:g} seconds") from None
    if not line.endswith(b"\n"):
        raise ChildFailed("its process ended unexpectedly")
    record: Record | None = json.loads(line)
    if record and "error" in record:
        raise ChildFailed(record["error"])
    return record


def serve(answer: Callable[[Record, Callable[[Record], None]], None]) -> None:
    """The child's side: `answer(request, send)` for each request, until the parent goes."""
    channel = os.fdopen(os.dup(sys.stdout.fileno()), "wb", buffering=0)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # libraries print
    # On Windows, loading a native library hangs while another thread waits on standard input.
    incoming = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    requests = queue.SimpleQueue[bytes]()

    def send(record: Record | None) -> None:
        channel.write(json.dumps(record).encode() + b"\n")

    def listen(lines: Iterable[bytes]) -> None:
        for line in lines:
            requests.put(line)
        os._exit(0)

    threading.Thread(target=listen, args=(incoming,), daemon=True).start()
    while True:
        try:
            answer(json.loads(requests.get()), send)
            send(None)
        except Exception as error:
            send({"error": (str(error).strip().splitlines() or [type(error).__name__])[0][:300].rstrip(".")})
