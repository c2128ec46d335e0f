"""Scores the Python import graph against grimp's: python benchmarks/import_edges.py CLONE..."""

import json
import subprocess
import sys
from pathlib import Path

from harness import empty_home

from repotell import Workspace

# In a process of its own, so that grimp finds the clone's packages and not installed ones of the same name.
GRIMP = """
import json, sys
import grimp
sys.path.insert(0, sys.argv[1])
graph = grimp.build_graph(*sys.argv[2:], cache_dir=None)
edges = [[module, other] for module in graph.modules for other in graph.find_modules_directly_imported_by(module)]
print(json.dumps({"modules": list(graph.modules), "edges": edges}))
"""


def score(clone: Path) -> str:
    root = clone / "src" if (clone / "src").is_dir() else clone
    packages = [file.parent.name for file in root.glob("*/__init__.py")]
    done = subprocess.run([sys.executable, "-I", "-B", "-c", GRIMP, root, *packages], capture_output=True, check=True)
    answer = json.loads(done.stdout)
    theirs = {(module, other) for module, other in answer["edges"] if module != other}
    with empty_home(), Workspace(clone, model=None) as workspace:
        imports = workspace.overview().imports

    def module(path: str) -> str:
        parts = (clone / path).with_suffix("").parts[len(root.parts) :] if (clone / path).is_relative_to(root) else ()
        return ".".join(parts).removesuffix(".__init__")

    # grimp passes over folders without an __init__.py, so only the modules that it saw can be compared.
    known, named = set(answer["modules"]), {(module(path), module(other)) for path, other in imports}
    ours = {edge for edge in named if known.issuperset(edge)}
    unseen = sum(all(name.partition(".")[0] in packages for name in edge) for edge in named - ours)
    agreed = len(ours & theirs)
    differences = [
        f"\n  only {who}: {a} -> {b}"
        for who, only in (("ours", ours - theirs), ("grimp", theirs - ours))
        for a, b in sorted(only)
    ]
    return (
        f"{clone.name}: precision {agreed}/{len(ours)} = {agreed / len(ours):.1%}, "
        f"recall {agreed}/{len(theirs)} = {agreed / len(theirs):.1%}, "
        f"{unseen} more edges in modules that grimp does not see{''.join(differences)}"
    )


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        print(score(Path(argument).resolve()))
