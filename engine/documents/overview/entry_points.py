"""Where execution starts, and where users' code enters a library."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from repotell.engine.code.graph import CodeGraph
from repotell.engine.code.imports.base import Target
from repotell.engine.code.imports.resolvers import Resolvers
from repotell.engine.code.manifests import Manifest, strings, table
from repotell.engine.code.sources import folder_of, join
from repotell.engine.text.paths import Role, is_tooling, suffix

_SERVERS = frozenset({"wsgi.py", "asgi.py", "index.php"})
_AIDS = re.compile(r"^build\.rs$|(?:^|[-_])(?:fixture|test|bench|mock)s?[-_.]")
_STARTED_FILE = re.compile(r"[\w./-]+\.[cm]?[jt]s\b|(?<=\bnode )[\w./]+$")
_USUAL_STARTS = re.compile(r"(src/)?(main|app|server|index|cli)\.(py|[jt]sx?)")


@dataclass(frozen=True)
class EntryPoint:
    """`kind` is `command`, `program`, `library` or `script`; `name` is what users type or import."""

    path: str
    kind: str
    name: str = ""
    symbol: str = ""
    line: int | None = None


def find_entry_points(graph: CodeGraph, files: Collection[str], project: str) -> list[EntryPoint]:
    """Those among `files`: installed commands, the main program, libraries, and then other programs and scripts.

    `project` is empty if the files are only a part of one.
    """
    manifests = [m for m in graph.sources.manifests() if graph.snapshot.files[m.path].role is Role.BUILD]
    resolvers = Resolvers(graph.sources)  # the graph's own may be in use by another thread
    commands, libraries = (
        sorted(entries, key=lambda entry: entry.name.lower() != project.lower())
        for entries in (
            (e for m in manifests for e in _commands(graph, resolvers, m)),
            _libraries(graph, resolvers, manifests, files),
        )
    )
    programs = list(_programs(graph, files, any(entry.path.endswith(".py") for entry in commands)))
    main = [entry for entry in programs if entry.kind == "program"][:1]
    namesakes = (path for path in files if project and f"/{project.lower()}." in f"/{path.lower()}")
    libraries = libraries or [EntryPoint(path, "library", project) for path in namesakes if path in graph.rank][:1]
    headers = {path for path in files if path.startswith("include/")}
    libraries = libraries or _most_exercised(graph, headers or (() if commands or programs else files), project)
    found: dict[str, EntryPoint] = {}
    for entry in (*commands, *main, *libraries, *programs):
        # An installed command is often a script with no suffix, which is not counted as source.
        if entry.path in files or (project and entry.path in graph.snapshot.files and not suffix(entry.path)):
            found.setdefault(entry.path, entry)
    guessed = (EntryPoint(path, "program") for path in files if _USUAL_STARTS.fullmatch(path))
    return list(found.values()) or list(guessed)


def _most_exercised(graph: CodeGraph, files: Collection[str], project: str) -> list[EntryPoint]:
    """Where a language has no front file, users enter where the tests and examples do."""
    users = (path for path in graph.uses if graph.snapshot.files[path].role in (Role.TEST, Role.EXAMPLE))
    counts = Counter(other for path in users for other in graph.uses[path] if other in files)
    return [EntryPoint(path, "library", project) for path, count in counts.most_common(1) if count > 2 and project]


def _at(graph: CodeGraph, target: Target, kind: str, name: str = "") -> EntryPoint:
    symbol = graph.symbol(target)
    return EntryPoint(
        target.path, kind, name, target.name if symbol else "", symbol.definition.line if symbol else None
    )


def _main(graph: CodeGraph, path: str) -> Target:
    definitions = graph.outlines[path].definitions if path in graph.outlines else ()
    return Target(path, next((found.qualified for found in definitions if found.name.lower() == "main"), ""))


def _commands(graph: CodeGraph, resolvers: Resolvers, manifest: Manifest) -> Iterator[EntryPoint]:
    python, javascript = resolvers.python, resolvers.javascript
    for name, target in manifest.programs.items():
        if manifest.ecosystem == "python":
            module, _, function = target.partition("[")[0].strip().partition(":")
            if path := python.module_file(manifest.path, module):
                yield _at(graph, python.dotted(path, function) or Target(path), "command", name)
        else:
            path = javascript.source(manifest, target) if manifest.ecosystem == "npm" else None
            yield _at(graph, _main(graph, path or join(manifest.folder, target)), "command", name)
    start = _STARTED_FILE.search(str(table(manifest.data, "scripts").get("start", "")))
    # A private package is not published, so its `main` is where an application starts.
    main = strings(manifest.data.get("main")) if manifest.data.get("private") and not manifest.folder else []
    if (target := start[0] if start else next(iter(main), "")) and (path := javascript.source(manifest, target)):
        yield _at(graph, _main(graph, path), "program")


def _programs(graph: CodeGraph, files: Collection[str], has_commands: bool) -> Iterator[EntryPoint]:
    """Those that draw on the most code first."""
    for path in sorted(files, key=lambda path: (-len(graph.uses.get(path, ())), path)):
        name = path.rpartition("/")[2]
        if path in graph.outlines and (graph.outlines[path].program or name == "__main__.py" or name in _SERVERS):
            helper = has_commands and name.endswith(".py") and name not in ("__main__.py", *_SERVERS)
            kind = "script" if helper or is_tooling(path) or _AIDS.search(name) else "program"
            yield _at(graph, _main(graph, path), kind)


def _libraries(
    graph: CodeGraph, resolvers: Resolvers, manifests: list[Manifest], files: Collection[str]
) -> Iterator[EntryPoint]:
    found = {root: name for name, (_, root) in resolvers.rust.crates.items()}
    for manifest in manifests:
        if manifest.ecosystem == "npm" and not manifest.data.get("private"):
            # Beside the real front file there may be shims for other module systems, which import next to nothing.
            imported = resolvers.javascript.module_file(manifest.path, manifest.name)
            if fronts := [*resolvers.javascript.entries(manifest), *filter(None, [imported])]:
                found[max(fronts, key=lambda path: len(graph.uses.get(path, ())))] = manifest.name
        elif manifest.ecosystem == "go":
            own = [p for p in files if p.endswith(".go") and folder_of(p) == manifest.folder and p in graph.rank]
            if own and (package := graph.outlines[own[0]].package) != "main":
                found[max(own, key=lambda p: (p.endswith(f"{package}.go"), graph.rank[p]))] = manifest.name
    for path in files:
        if path.endswith("/__init__.py") and "." not in (name := resolvers.python.module_name(path)):
            if path in graph.outlines and (graph.outlines[path].imports or graph.outlines[path].definitions):
                found[path] = name
        elif match := re.fullmatch(r"(?:[^/]+/)?include/((\w+)/\2\.h\w*|\w+\.h\w*)|lib/(\w+)\.rb", path):
            found[path] = match[1] or match[3]
    for path in sorted(found, key=lambda path: (path.count("/"), len(path), path)):
        if not is_tooling(path) and not found[path].startswith("_"):
            yield EntryPoint(path, "library", found[path])
