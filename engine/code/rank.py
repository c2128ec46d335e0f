"""How much the rest of the code depends on each file."""

import math
from collections.abc import Mapping

from repotell.engine.code.snapshot import SourceFile
from repotell.engine.text.paths import Role

_ASIDE = 0.15
"""What a test's or an example's use counts for, and what such a file's own rank is scaled by."""


def rank_files(uses: Mapping[str, Mapping[str, float]], files: Mapping[str, SourceFile]) -> dict[str, float]:
    """From 0 to 1, highest first: half PageRank, half the number of files that use it."""
    import rustworkx

    if not uses:
        return {}
    graph: rustworkx.PyDiGraph[str, float] = rustworkx.PyDiGraph()
    nodes = dict(zip(uses, graph.add_nodes_from(list(uses)), strict=True))
    say = {path: 1.0 if files[path].role is Role.SOURCE else _ASIDE for path in uses}
    users = dict.fromkeys(uses, 0.0)
    for path, used in uses.items():
        for other, weight in used.items():
            graph.add_edge(nodes[path], nodes[other], math.sqrt(weight))
            users[other] += say[path] * min(weight, 1)
    # Damped more than usual, so that a helper of one central file does not inherit all of its rank.
    flow = rustworkx.pagerank(
        graph, 0.6, weight_fn=float, personalization={nodes[path]: say[path] for path in uses}, tol=1e-9, max_iter=200
    )
    most_flow, most_users = max(flow.values()), max(users.values()) or 1
    scores = {
        path: say[path] * (math.sqrt(flow[node] / most_flow) + math.sqrt(users[path] / most_users))
        for path, node in nodes.items()
    }
    top = max(scores.values())
    return dict(sorted(((path, round(score / top, 5)) for path, score in scores.items()), key=lambda item: -item[1]))
