"""Checks the overview's main flow against a trace of the README's first example.

usage: python benchmarks/flow_traces.py CLONE...

The example is run, so give only clones that you trust, and have their dependencies on PYTHONPATH. Every address in it
is replaced by that of a server on this machine. An example that only builds a web application is sent one request.
"""

import doctest
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from harness import empty_home

from repotell import Workspace
from repotell.engine.documents.overview.flow import FlowStep
from repotell.engine.documents.overview.tracing.usage import examples_in

# Writes each function that ran, as its file and name, with those that were on the stack above it, the nearest first.
TRACER = """
import asyncio, inspect, json, sys, wsgiref.util
root, example, out = sys.argv[1:]
sys.path.insert(0, root)
sys.argv, stacks = ["example"], set()

def record(frame, event, _):
    if event == "call" and frame.f_code.co_filename.startswith(root):
        stack = []
        while frame:
            if frame.f_code.co_filename.startswith(root) and not frame.f_code.co_name.startswith("<"):
                stack.append((frame.f_code.co_filename, frame.f_code.co_qualname.replace(".<locals>", "")))
            frame = frame.f_back
        stacks.add(tuple(stack))

async def nothing(*_):
    return {"type": "http.request"}

names = {"__name__": "__main__"}
sys.setprofile(record)
try:
    exec(example, names)
    if (app := names.get("app")) and inspect.iscoroutinefunction(app.__call__):
        asyncio.run(app({"type": "http", "method": "GET", "path": "/", "headers": []}, nothing, nothing))
    elif app:
        wsgiref.util.setup_testing_defaults(environ := {})
        app(environ, lambda *_: None)
except SystemExit:
    pass
sys.setprofile(None)
json.dump(list(stacks), open(out, "w"))
"""

Function = tuple[str, str]


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def first_example(clone: Path, address: str) -> str:
    code = next(examples_in(next(clone.glob("README*")).read_text("utf-8")))
    if ">>>" in code:
        code = "".join(part.source for part in doctest.DocTestParser().get_examples(code))
    return re.sub(r"https?://[^\s'\"]+", address, code)


def stacks_of(clone: Path) -> list[list[Function]]:
    root = clone / "src" if (clone / "src").is_dir() else clone
    direct = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    with (
        tempfile.TemporaryDirectory() as folder,
        ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as server,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        example, out = first_example(clone, f"http://127.0.0.1:{server.server_port}/"), Path(folder, "trace.json")
        command = [sys.executable, "-B", "-c", TRACER, str(root), example, str(out)]
        subprocess.run(
            command, cwd=folder, env=direct, input=b"a\n", stdout=subprocess.DEVNULL, check=True, timeout=120
        )
        server.shutdown()
        stacks = json.loads(out.read_text())
    return [[(Path(file).relative_to(clone).as_posix(), name) for file, name in stack] for stack in stacks if stack]


def is_seen(step: FlowStep, caller: FlowStep | None, stacks: list[list[Function]]) -> bool:
    """A direct step must have run right below its caller, and any other somewhere below it."""
    above = (stack[1:] for stack in stacks if stack[0] == (step.path, step.symbol))
    if caller is None:
        return any(True for _ in above)
    return any((caller.path, caller.symbol) in (stack[:1] if step.way == "direct" else stack) for stack in above)


def check(clone: Path) -> tuple[int, int]:
    with empty_home(), Workspace(clone, model=None) as workspace:
        flow = workspace.overview().flow
    stacks, callers, unseen = stacks_of(clone), list[FlowStep](), []
    for step in flow:
        del callers[step.depth :]
        if not is_seen(step, callers[-1] if callers else None, stacks):
            unseen.append(step.symbol)
        callers.append(step)
    print(f"{clone.name}: {len(flow) - len(unseen)} of {len(flow)} steps ran as shown; not: {', '.join(unseen)}")
    return len(flow) - len(unseen), len(flow)


if __name__ == "__main__":
    seen, shown = map(sum, zip(*(check(Path(argument).resolve()) for argument in sys.argv[1:]), strict=True))
    print(f"in all: {seen} of {shown} = {seen / shown:.0%}")
