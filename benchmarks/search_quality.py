"""NDCG@10 of search on the model-labelled queries of search_queries.jsonl, by kind of query.

usage: python search_quality.py CLONES

CLONES holds a clone of each repository under its bare name. Weights were chosen with the `tuned` queries in view,
and without the `unseen` ones.
"""

import json
import math
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from statistics import mean
from typing import Any

from harness import empty_home

from repotell import Workspace


def ndcg(workspace: Workspace, case: dict[str, Any]) -> float:
    hits = workspace.search(case["query"], limit=50, within="commits" if case["kind"] == "commits" else "code")
    ranked = list(dict.fromkeys(hit.path or hit.commit for hit in hits))[:10]
    gain = sum(1 / math.log2(place + 2) for place, found in enumerate(ranked) if found in case["relevant"])
    return gain / sum(1 / math.log2(place + 2) for place in range(len(case["relevant"])))


def indexed(clones: Path, file: Path) -> Iterator[tuple[Workspace, dict[str, Any]]]:
    """Each case of the file, with its repository at its revision."""
    cases = map(json.loads, file.read_text("utf-8").splitlines())
    for (repo, revision), group in groupby(cases, lambda case: (case["repo"], case["revision"])):
        with tempfile.TemporaryDirectory() as folder, empty_home():
            source = (clones / repo.split("/")[1]).resolve()
            subprocess.run(["git", "clone", "-q", "--shared", "--no-checkout", source, folder], check=True)
            subprocess.run(["git", "-C", folder, "checkout", "-q", revision], check=True)
            with Workspace(folder, model=None) as workspace:
                workspace.index()
                yield from ((workspace, case) for case in group)


if __name__ == "__main__":
    scores = defaultdict(list)
    for workspace, case in indexed(Path(sys.argv[1]), Path(__file__).with_name("search_queries.jsonl")):
        scores[case["split"], case["kind"]].append(ndcg(workspace, case))
    for (split, kind), values in sorted(scores.items()):
        print(f"{split:7} {kind:8} {len(values):3} queries  {mean(values):.3f}")
