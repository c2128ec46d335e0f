"""Python in which the tools are plain functions: in a restricted runtime, or in full Python in the sandbox."""

import builtins
import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from repotell.engine.agent.tools.registry import ToolRegistry
from repotell.engine.agent.tools.workbench import Workbench
from repotell.errors import RepotellError, RequestError

MAX_CODE_CHARACTERS = 1_000_000
MAX_PRINTED_BYTES = 10_000_000

_MOST_CALLS = 1_000_000
_RESTRICTED_MEGABYTES = 512
_LONGEST_MESSAGE = 200_000_000
_WATCHDOG = "import os, signal, sys; sys.stdin.read(); os.kill(int(sys.argv[1]), signal.SIGTERM)"
_FULL_PYTHON = "This runtime is restricted; --full-python has all of Python."


@dataclass(frozen=True)
class Evaluation:
    value: Any
    """Of the last expression."""
    stdout: str

    def json(self) -> Any:
        try:
            value = json.loads(msgspec.json.encode(self.value, enc_hook=repr))
        except (TypeError, ValueError, RecursionError):  # keys or cycles that JSON cannot hold
            value = repr(self.value)
        return {"value": value, "stdout": self.stdout}


class EvaluationError(RepotellError):
    """The code raised. `stdout` is what it had printed."""

    def __init__(self, cause: str, stdout: str, remedy: str = "") -> None:
        cause = " ".join(cause.split()).rstrip(":")
        super().__init__(cause if cause.endswith((".", "?", "!")) else f"{cause}.", remedy)
        self.stdout = stdout


def evaluate_on(bench: Workbench, registry: ToolRegistry, code: str, *, full_python: bool) -> Evaluation:
    if len(code) > MAX_CODE_CHARACTERS:
        raise RequestError(f"The code is over {MAX_CODE_CHARACTERS:,} characters.", "Put it in a file, and run that.")
    code = code.removeprefix("\ufeff").replace("\r\n", "\n")
    return (_full if full_python else _restricted)(bench, registry, code)


def plain(value: Any) -> Any:
    """As data that can cross to another process."""
    return msgspec.to_builtins(value, enc_hook=str, builtin_types=(bytes,))


def _restricted(bench: Workbench, registry: ToolRegistry, code: str) -> Evaluation:
    import pydantic_monty as monty

    def call(name: str, /, *args: Any, **kwargs: Any) -> Any:
        bench.job.check()
        return plain(registry.invoke(bench, name, args, kwargs))

    seconds = bench.settings.command_seconds
    limits = monty.ResourceLimits(
        max_feed_duration_secs=seconds,
        max_total_sleep_secs=seconds,
        max_memory=min(bench.settings.command_megabytes, _RESTRICTED_MEGABYTES) << 20,
        max_suspensions=_MOST_CALLS,
    )
    printed = monty.CollectString(MAX_PRINTED_BYTES)
    functions = {info.name: partial(call, info.name) for info in registry.list()}
    # The runtime looks a name up only if it has no built-in of that name, so such a tool is bound beforehand.
    hidden = [name for name in functions if hasattr(builtins, name)]
    functions |= {f"{name}__tool": functions[name] for name in hidden}
    # In a thread, because Ctrl-C is not noticed while the runtime holds the main one.
    with monty.Monty() as pool, pool.checkout(limits=limits) as session, ThreadPoolExecutor(1) as thread:
        try:
            session.feed_run("\n".join(f"{name} = {name}__tool" for name in hidden), external_lookup=functions)
            with _watchdog(session.worker_pid) as end_worker, bench.job.on_cancel(end_worker):
                value = thread.submit(
                    session.feed_run, code, external_lookup=functions, print_callback=printed
                ).result()
        except monty.MontyError as error:
            raised = error.exception()
            lacking = isinstance(raised, ImportError | NotImplementedError | PermissionError)
            cause = f"{type(raised).__name__}: {raised}".removeprefix("Exception: ")  # a tool's error loses its class
            raise EvaluationError(cause, printed.output, _FULL_PYTHON if lacking else "") from None
    return Evaluation(value, printed.output)


@contextmanager
def _watchdog(worker: int | None) -> Iterator[Callable[[], None]]:
    """A busy worker would not notice our death. The watchdog ends it when our pipe closes, even by a kill."""
    command = [sys.executable, "-I", "-S", "-c", _WATCHDOG, str(worker)]
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as process:
        assert process.stdin
        try:
            yield process.stdin.close
        except KeyboardInterrupt:
            process.communicate()
            raise
        finally:
            process.kill()


def _full(bench: Workbench, registry: ToolRegistry, code: str) -> Evaluation:
    program = Path(__file__).with_name("evaluation_child.py").read_text("utf-8")
    printed, size = list[str](), 0
    with bench.shell.started([str(bench.shell.toolchain.python), "-c", program], code) as running:
        requests, replies = running.process.stdout, running.process.stdin
        assert requests and replies

        def send(**message: Any) -> None:
            with suppress(OSError):  # it has ended
                replies.write(json.dumps(message, default=repr).encode() + b"\n")
                replies.flush()

        send(code=code, tools=[info.name for info in registry.list()])
        while size <= MAX_PRINTED_BYTES and (line := requests.readline(_LONGEST_MESSAGE)):
            text, marked, rest = line.partition(b"\0repotell")
            printed.append(text.decode(errors="replace"))
            size += len(text)
            match json.loads(rest) if marked else None:
                case {"value": value}:
                    return Evaluation(value, "".join(printed))
                case {"error": str(error)}:
                    raise EvaluationError(error, "".join(printed))
                case {"tool": str(name), "args": list(args), "kwargs": dict(kwargs)}:
                    try:
                        send(value=plain(registry.invoke(bench, name, args, kwargs)))
                    except Exception as error:
                        bench.job.check()
                        send(error=str(error))
    reason = running.reason or ("it printed too much" if size > MAX_PRINTED_BYTES else "Python ended early")
    raise EvaluationError(f"The code was stopped: {reason}.", "".join(printed))
