"""Time every command from an empty index, again as a command, and again in an open workspace.

usage: python benchmarks/commands.py CLONE...
"""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from harness import empty_home, seconds, time_call, time_repotell

from repotell import Workspace

QUERY = "how are errors reported to the caller?"


def jobs(clone: Path) -> dict[str, tuple[tuple[str, ...], Callable[[Workspace], object]]]:
    """The handover is for the author with the tenth most commits."""
    authors = subprocess.check_output(["git", "shortlog", "-sne", "--no-merges", "HEAD"], cwd=clone, text=True)
    person = authors.splitlines()[:10][-1].rpartition("<")[2].rstrip(">")
    return {
        "notes": (("notes",), lambda workspace: workspace.notes()),
        "notes --all": (("notes", "--all"), lambda workspace: workspace.changelog()),
        "handover": (("handover", person), lambda workspace: workspace.handover(person)),
        "owners": (("owners",), lambda workspace: workspace.owners()),
        "overview": (("overview",), lambda workspace: workspace.overview()),
        "index --no-vectors": (("index", "--no-vectors"), lambda workspace: workspace.index(vectors=False)),
        "search": (("search", QUERY), lambda workspace: workspace.search(QUERY)),
        "classify": (("classify", "what is new?"), lambda workspace: workspace.classify("what is new?")),
        "ask": (("ask", QUERY), lambda workspace: workspace.ask(QUERY)),
        "eval": (("eval", "run('true')"), lambda workspace: workspace.eval("run('true')")),
    }


def main(clones: list[Path]) -> None:
    print("| Repository | Command | From empty | Peak memory | Again | Again in the API |\n|---|---|--:|--:|--:|--:|")
    for clone in clones:
        for name, (arguments, call) in jobs(clone).items():
            with empty_home(), Workspace(clone, model=None) as workspace:
                cold, warm = time_repotell(clone, *arguments), time_repotell(clone, *arguments)
                call(workspace)
                again = time_call(lambda call=call, workspace=workspace: call(workspace))
            cells = (clone.name, f"`{name}`", seconds(cold), f"{cold.megabytes:.0f} MB", seconds(warm), seconds(again))
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main([Path(clone).resolve() for clone in sys.argv[1:]])
