"""Time repotell beside its peers on each repository given, and print the ratios as a Markdown table.

usage: python benchmarks/run.py [--only notes,search] CLONE...        (needs the `peers` extra)
"""

import argparse
import importlib
from pathlib import Path

from harness import Comparison, seconds

SUITES = ("notes", "digest", "ownership", "search", "overview", "branches", "review", "routing", "scratch", "window")


def row(clone: Path, result: Comparison) -> str:
    memory = f"{result.ours.megabytes:.0f} MB" if result.ours.megabytes else ""
    verdict = ""
    if result.at_most is not None:
        verdict = f"≤ {result.at_most:.3g}: {'met' if result.ratio <= result.at_most else '**missed**'}"
    peer = f"{result.peer}, {seconds(result.theirs)}"
    return (
        f"| {clone.name} | {result.job} | {seconds(result.ours)} | {memory} | {peer} | {result.ratio:.3g} | {verdict} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--only", default=",".join(SUITES))
    options = parser.parse_args()
    print("| Repository | Job | repotell | Peak memory | Peer | Ratio | Target |\n|---|---|--:|--:|---|--:|---|")
    for suite in options.only.split(","):
        for clone in options.clones:
            for result in importlib.import_module(suite).comparisons(clone.resolve()):
                print(row(clone, result), flush=True)


if __name__ == "__main__":
    main()
