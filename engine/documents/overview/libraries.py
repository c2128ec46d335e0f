"""The libraries that a project needs to run."""

import re
from collections import Counter
from collections.abc import Collection

from repotell.engine.code.graph import CodeGraph
from repotell.engine.code.manifests import Manifest, table
from repotell.engine.text.paths import Role, within

_PLATFORM = re.compile(r"php|ext-\w+|composer-\w+-api|@types/.*")


def needed_libraries(graph: CodeGraph, files: Collection[str], path: str | None, project: str) -> list[str]:
    """By the manifest that bears its name, or else those nearest to its top."""
    manifests = [m for m in graph.sources.manifests() if graph.snapshot.files[m.path].role is Role.BUILD]
    own = {manifest.name for manifest in manifests}
    needs = [
        (manifest.path.count("/"), name)
        for manifest in [m for m in manifests if m.name == project] or manifests
        if within(manifest.path, path)
        for name in _needs(graph, files, manifest)
        if name not in own and not _PLATFORM.fullmatch(name)
    ]
    return [name for name, _ in Counter(name for depth, name in needs if depth == needs[0][0]).most_common()]


def _needs(graph: CodeGraph, files: Collection[str], manifest: Manifest) -> list[str]:
    if manifest.ecosystem == "cargo":  # its workspace's table lists versions for all, tests included
        return [
            name for name, facts in table(manifest.data, "dependencies").items() if not table(facts).get("optional")
        ]
    listed = (*manifest.dependencies, *manifest.shared)
    names = [item.name for item in listed if not (item.development or item.optional or item.indirect)]
    if manifest.ecosystem != "go":
        return names
    # go.mod does not set apart what only tests need.
    imported = {one.module for file in files if file in graph.outlines for one in graph.outlines[file].imports}
    return [name for name in names if any(within(module, name) for module in imported)]
