"""The share of a project's central path that its main flow shows: python benchmarks/flow_paths.py FOLDER_OF_CLONES

`flow_paths.jsonl` names three to six functions for each project, each with its accepted alternatives. The labels are
a model's, made before the overview was run on that project. Projects with no clone in the folder are passed over.
"""

import json
import statistics
import subprocess
import sys
from pathlib import Path

from harness import empty_home

from repotell import Workspace


def shown_names(clone: Path, commit: str) -> set[str]:
    with empty_home() as home:
        copy = home / clone.name
        subprocess.run(["git", "clone", "--quiet", "--shared", "--no-checkout", clone, copy], check=True)
        subprocess.run(["git", "checkout", "--quiet", commit], cwd=copy, check=True)
        with Workspace(copy, model=None) as workspace:
            return {step.symbol.rpartition(".")[2] for step in workspace.overview().flow}


if __name__ == "__main__":
    shares = []
    for case in map(json.loads, Path(__file__).with_suffix(".jsonl").read_text("utf-8").splitlines()):
        if (clone := Path(sys.argv[1], case["repo"].partition("/")[2]).resolve()).is_dir():
            names = shown_names(clone, case["commit"])
            missing = [options[0] for options in case["path"] if names.isdisjoint(options)]
            shares.append(1 - len(missing) / len(case["path"]))
            print(f"{case['repo']}: {shares[-1]:.2f}", *missing)
    print(f"{len(shares)} projects: {statistics.mean(shares):.3f}")
