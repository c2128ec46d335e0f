"""The libraries that a project needs to run."""

import re
from collections import Counter
from collections.abc import Collection

from repotell.engine.code.graph import CodeGraph
from repotell.engine.code.languages import families, family_of
from repotell.engine.code.manifests import Manifest, table
from repotell.engine.text.paths import Role, within

_PLATFORM = re.compile(r"php(?:-64bit)?|(?:ext|lib)-\w+|composer-\w+-api|@types/.*|.*\$.*")


def needed_libraries(graph: CodeGraph, files: Collection[str], path: str | None, project: str) -> list[str]:
    """By the manifest that bears its name, or else the nearest above most of its code."""
    manifests = [m for m in graph.sources.manifests() if graph.snapshot.files[m.path].role is Role.BUILD]
    own = {manifest.name for manifest in manifests}
    usable = [m for m in manifests if within(m.path, path) and _is_for(m, files)]
    above = [m for m in usable if 2 * sum(within(file, m.folder) for file in files) > len(files)]
    nearest = [m for m in above if len(m.folder) == max(len(other.folder) for other in above)]
    # Beside a package's own manifest, a list of requirements is for those who work on it.
    chosen = [m for m in usable if m.name == project and (m.dependencies or m.shared or m.data)]
    chosen = chosen or [m for m in nearest if m.name and m.ecosystem != "maven"] or nearest
    needs = (name for manifest in chosen for name in _needs(graph, files, manifest))
    return [name for name in dict.fromkeys(needs) if name not in own and not _PLATFORM.fullmatch(name)]


def _is_for(manifest: Manifest, files: Collection[str]) -> bool:
    """A manifest of a language that the project hardly has serves only its chores."""
    served = {name for name, family in families().items() if family.ecosystem == manifest.ecosystem}
    counts = Counter(family_of(file) in served for file in files)
    return not served or 4 * counts[True] >= counts.total()


def _needs(graph: CodeGraph, files: Collection[str], manifest: Manifest) -> list[str]:
    data = manifest.data
    if manifest.ecosystem == "cargo":  # its workspace's table lists versions for all, tests included
        return [name for name, facts in table(data, "dependencies").items() if not table(facts).get("optional")]
    optional = {name for name, facts in table(data, "peerDependenciesMeta").items() if table(facts).get("optional")}
    optional |= table(data, "optionalDependencies").keys()
    optional |= {
        name for name, facts in table(data, "tool", "poetry", "dependencies").items() if table(facts).get("optional")
    }
    shared = () if manifest.ecosystem == "maven" else manifest.shared  # Gradle's are already under their real names
    listed = (item for item in (*manifest.dependencies, *shared) if item.name not in optional)
    names = [item.name for item in listed if not (item.development or item.optional or item.indirect)]
    if manifest.ecosystem != "go":
        return names
    # go.mod does not set apart what only tests need.
    imported = {one.module for file in files if file in graph.outlines for one in graph.outlines[file].imports}
    imported = {module for module in imported if not within(module, manifest.name)}
    return [name for name in names if any(within(module, name) for module in imported)]
