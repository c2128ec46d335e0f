"""The daily kinds through the command line, the window and MCP: `python benchmarks/interfaces.py CLONE...`.

Each clone's last three commits become a branch, with one more edit staged. Every interface starts from a copy of the
same index, and is asked for each kind twice. The window's and the server's own start is left out.
"""

import asyncio
import json
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness import empty_home, git, time_repotell
from mcp import Client, StdioServerParameters
from window import scene

from repotell.engine.text.paths import Role, classify

Times = dict[str, list[float]]


@contextmanager
def at_work(clone: Path) -> Iterator[tuple[Path, str]]:
    """The copy, and the file that is edited."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, clone.name)
        git(clone, "clone", "--quiet", "--shared", ".", str(copy))
        git(copy, "remote", "remove", "origin")
        (trunk,) = git(copy, "branch", "--show-current").splitlines()
        git(copy, "switch", "--quiet", "--create", "topic")
        git(copy, "branch", "--force", trunk, "HEAD~3")
        recent = git(copy, "log", "-200", "--format=", "--name-only", "--diff-filter=M").splitlines()
        edited = next(path for path in recent if classify(path) is Role.SOURCE and (copy / path).is_file())
        with (copy / edited).open("a") as file:
            file.write("\n")
        git(copy, "add", edited)
        yield copy, edited


def requests(copy: Path, edited: str) -> dict[str, tuple[dict[str, str], str]]:
    """Each method's arguments, and the same as a message."""
    (day,) = git(copy, "log", "-1", "--format=%cs", "HEAD~10").splitlines()
    question = "how are errors reported to the caller?"
    return {
        "pr": ({}, "describe this branch as a pull request"),
        "review": ({}, "review this branch"),
        "commit_message": ({}, "write a commit message for what is staged"),
        "digest": ({"since": day}, f"what did the team do since {day}?"),
        "explain": ({"thing": edited}, f"explain {edited}"),
        "answer": ({"question": question}, question),
    }


def by_command(copy: Path, asked: dict[str, tuple[dict[str, str], str]]) -> Times:
    times = {}
    for name, (arguments, _) in asked.items():
        line = [name.replace("_", "-"), *(["--since"] if "since" in arguments else []), *arguments.values()]
        times[name] = [time_repotell(copy, *line).seconds for _ in range(2)]
    return times


def by_window(copy: Path, asked: dict[str, tuple[dict[str, str], str]]) -> Times:
    return scene("messages", copy, json.dumps({name: message for name, (_, message) in asked.items()}))


def by_mcp(copy: Path, asked: dict[str, tuple[dict[str, str], str]]) -> Times:
    async def conversation() -> Times:
        times: Times = {name: [] for name in asked}
        server = StdioServerParameters(command="repotell", args=["mcp", "--no-model"], env=dict(os.environ), cwd=copy)
        async with Client(server) as client:
            await client.list_tools()
            for name, (arguments, _) in asked.items():
                for _ in range(2):
                    start = time.perf_counter()
                    result = await client.call_tool(name, arguments)
                    times[name].append(time.perf_counter() - start)
                    assert not result.is_error, result.content
        return times

    return asyncio.run(conversation())


def main(clones: list[Path]) -> None:
    print("| Repository | Kind | Command | Window | MCP |\n|---|---|--:|--:|--:|")
    for clone in clones:
        with at_work(clone) as (copy, edited), empty_home() as indexed:
            time_repotell(copy, "index", "--no-vectors")
            asked, columns = requests(copy, edited), []
            for interface in (by_command, by_window, by_mcp):
                with empty_home() as home:
                    shutil.copytree(indexed, home, dirs_exist_ok=True)
                    columns.append(interface(copy, asked))
        for name in asked:
            cells = ("{:.2f}, then {:.2f}".format(*column[name]) for column in columns)
            print(f"| {clone.name} | `{name.replace('_', '-')}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main([Path(clone).absolute() for clone in sys.argv[1:]])
