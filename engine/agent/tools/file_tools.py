"""The tools that read, write and run. The first line of each docstring is what the model is told."""

from collections import Counter
from typing import Any

from repotell.engine.agent.tools.editing import in_style_of, replace_once
from repotell.engine.agent.tools.encodings import decoded, encoded, encoding_of
from repotell.engine.agent.tools.registry import ToolError, tool
from repotell.engine.agent.tools.workbench import Workbench
from repotell.engine.git.objects import source_text

_TREE_LINES = 80


@tool(bench=True)
def tree(bench: Workbench, path: str = ".") -> str:
    """List the files in a folder."""
    folder, place = bench.scratch.locate(path)
    if not place.is_dir():
        raise ToolError(f"{folder} is not a folder.", "Call tree with no path to see the top.")
    prefix = "" if folder == "." else f"{folder}/"
    files = sorted(bench.scratch.listing(prefix.rstrip("/")).files)
    if len(files) <= _TREE_LINES:
        return "\n".join(files) or "(no files)"
    entries = Counter("".join(file.removeprefix(prefix).partition("/")[:2]) for file in files)
    folders = [f"{prefix}{name} ({count} files)" for name, count in entries.items() if name.endswith("/")]
    return "\n".join(folders + [prefix + name for name in entries if not name.endswith("/")])


@tool(bench=True)
def read_file(bench: Workbench, path: str, start_line: int = 1, end_line: int | None = None) -> str:
    """Read a file's text, or some of its lines."""
    content = bench.read(path)
    text = source_text(content.decode(encoding_of(content), errors="replace").encode())
    if start_line <= 1 and end_line is None:
        return text
    lines = text.removesuffix("\n").split("\n")
    if not (chosen := lines[max(start_line, 1) - 1 : end_line]):
        raise ToolError(f"{path} has no such lines.", f"It has lines 1 to {len(lines)}.")
    return "\n".join(chosen) + "\n"


@tool(bench=True)
def write_file(bench: Workbench, path: str, text: str) -> str:
    """Create a file, or replace all of its text."""
    place = bench.scratch.locate(path, writing=True)[1]
    existing = place.read_bytes() if place.is_file() else b""
    styled = in_style_of(decoded(existing), text)
    return f"Wrote {bench.write(path, encoded(path, styled, existing))}."


@tool(bench=True)
def edit_file(bench: Workbench, path: str, old: str, new: str) -> str:
    """Replace the text `old`, which must occur once in the file, with `new`."""
    before = decoded(existing := bench.read(path))
    if (after := replace_once(before, old, new)) == before:
        raise ToolError("That edit changes nothing.", "Make `new` differ from `old`.")
    return f"Edited {bench.write(path, encoded(path, after, existing))}."


@tool(bench=True)
def run(bench: Workbench, command: str) -> dict[str, Any]:
    """Run a shell command in the working folder, with no network.

    Returns its `exit_code` and `output`.
    """
    finished = bench.shell.run(command)
    return {"exit_code": finished.exit_code, "output": finished.output}


@tool(bench=True)
def install(bench: Workbench, command: str) -> dict[str, Any]:
    """Run a command that installs a missing package, such as `pip install NAME`, if the user approves.

    It has the network. What it installs lasts as long as the scratch copy.
    """
    finished = bench.shell.run(command, network=True)
    return {"exit_code": finished.exit_code, "output": finished.output}
