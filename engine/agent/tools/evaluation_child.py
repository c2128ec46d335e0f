"""Runs code in the project's own Python, which may be old and lack repotell. Tools are called over the pipes."""

import sys

if __name__ == "__main__":
    del sys.path[0]  # what -P does from Python 3.11 on: the project may have a json.py

import ast
import io
import json
import os
import threading


class ToolError(Exception):
    pass


def main() -> None:
    replies, requests = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n", line_buffering=True)
    lock = threading.Lock()

    def send(**message: object) -> None:
        line = json.dumps(message, default=lambda value: list(value) if isinstance(value, set) else repr(value))
        sys.stdout.flush()
        requests.write(b"\0repotell" + line.encode() + b"\n")
        requests.flush()

    def remote(name: str) -> object:
        def call(*args: object, **kwargs: object) -> object:
            with lock:
                send(tool=name, args=args, kwargs=kwargs)
                reply = json.loads(replies.readline())
            if "error" in reply:
                raise ToolError(reply["error"])
            return reply["value"]

        return call

    task = json.loads(replies.readline())
    names = {"__name__": "__main__", **{name: remote(name) for name in task["tools"]}}
    try:
        tree = ast.parse(task["code"], "<code>")
        last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
        exec(compile(tree, "<code>", "exec"), names)
        value = (
            eval(compile(ast.Expression(last.value), "<code>", "eval"), names) if isinstance(last, ast.Expr) else None
        )
    except BaseException as error:
        send(error=f"{type(error).__name__}: {error}")
        return
    try:
        send(value=value)
    except (TypeError, ValueError):  # keys or cycles that JSON cannot hold
        send(value=repr(value))


if __name__ == "__main__":
    main()
