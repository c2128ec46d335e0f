"""Where execution starts, and where users' code enters a library."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from repotell.engine.code.graph import CodeGraph
from repotell.engine.code.imports.base import Target
from repotell.engine.code.imports.resolvers import Resolvers
from repotell.engine.code.languages import family_of
from repotell.engine.code.manifests import Manifest, is_unpublished, strings, table
from repotell.engine.code.purpose import shown_names
from repotell.engine.code.sources import folder_of, join
from repotell.engine.documents.overview.modules import PLUMBING
from repotell.engine.documents.overview.product import main_folder
from repotell.engine.text.paths import Role, is_tooling, suffix, within

_SERVED = {"wsgi.py": ("application", "app"), "asgi.py": ("application", "app")}
"""Files that a server loads, if they give it one of these."""

_STARTED = frozenset({"__main__.py", "index.php"})
_AIDS = re.compile(r"(?:^|[-_])(?:fixture|test|bench|mock)s?[-_.]|^[gG]enerate")
_STARTED_FILE = re.compile(r"[\w./-]+\.[cm]?[jt]s\b|(?<=\bnode )[\w./]+$")
_USUAL_STARTS = re.compile(r"(src/)?(main|app|server|cli)\.(py|[jt]sx?)|(src/)?index\.[jt]sx?")
_PAGE_SCRIPT = re.compile(r"""<script\b(?=[^>]*type=["']module)[^>]*\bsrc=["']\.?/?([\w./-]+)""")
_CARGO_BINARY = re.compile(r"(?:^|/)(?:main|bin/[^/]+)\.rs$")
_MINOR_LANGUAGE, _LESSER_PROGRAM, _MAIN_PROGRAM = 0.1, 0.25, 0.15
_MOST_SHOWN = 4


@dataclass(frozen=True)
class EntryPoint:
    """`kind` is `command`, `program`, `library` or `script`; `name` is what users type or import."""

    path: str
    kind: str
    name: str = ""
    symbol: str = ""
    line: int | None = None
    guessed: bool = False
    """Whether it rests on names alone: no manifest declares it, and it has no `main`."""


def find_entry_points(graph: CodeGraph, files: Collection[str], project: str) -> list[EntryPoint]:
    """Those among `files`: installed commands, the main program, libraries, and then other programs and scripts.

    `project` is empty if the files are only a part of one.
    """
    manifests = [m for m in graph.sources.manifests() if graph.snapshot.files[m.path].role is Role.BUILD]
    resolvers = Resolvers(graph.sources)  # the graph's own may be in use by another thread
    declared = [*(entry for m in manifests for entry in _commands(graph, resolvers, m)), *_gem_commands(graph)]
    # An installed command is often a script with no suffix, which is not counted as source.
    commands = [e for e in declared if e.path in files or (project and _is_bare_script(graph, e.path))]
    commands.sort(key=lambda entry: not _is_namesake(entry, project))
    # A gem lists the programs that it has.
    is_gem = any(manifest.path.endswith(".gemspec") and not manifest.folder for manifest in manifests)
    programs = list(_programs(graph, files, is_gem or any(entry.path.endswith(".py") for entry in commands)))
    programs += _page_scripts(graph, files)
    main = [entry for entry in programs if entry.kind == "program"][:1]
    libraries = [entry for entry in _libraries(graph, resolvers, manifests, files, bool(main)) if entry.path in files]
    libraries.sort(key=lambda entry: not _is_namesake(entry, project))
    if project and not libraries:
        # A program in a module of its own is a tool that comes with the library.
        home, has_modules = main_folder(files), any(path.count("/") > 3 and "/src/" in path for path in files)
        own = [entry for entry in programs if entry.kind == "program" and (within(entry.path, home) or not has_modules)]
        libraries = _undeclared_library(graph, files, project, runs=bool(commands or own))
    found: dict[tuple[str, bool], EntryPoint] = {}
    for entry in (*commands, *main, *libraries, *programs):
        found.setdefault((entry.path, entry.kind == "library"), entry)
    guessed = (path for path in files if _USUAL_STARTS.fullmatch(path) and not graph.importers.get(path))
    return list(found.values()) or [EntryPoint(path, "program", guessed=True) for path in guessed]


def leading_entries(graph: CodeGraph, entries: Sequence[EntryPoint], project: str, size: int) -> list[EntryPoint]:
    """The few that a page names. A project's other libraries are among its components. `size` is in files."""
    commands, programs, libraries = (
        [e for e in entries if e.kind == kind and not (e.guessed and kind == "library")]
        for kind in ("command", "program", "library")
    )
    if commands:
        programs = [entry for entry in programs if not entry.path.endswith("__main__.py")]
    reach = {
        entry: len(_reached(graph, entry.path)) for entry in (*commands, *programs[: 2 * _MOST_SHOWN], *libraries[:1])
    }
    least = _LESSER_PROGRAM * max(reach.values(), default=0)
    programs = [entry for entry in programs if reach.get(entry, -1) >= least and _is_main(graph, entry, size)]
    libraries = [entry for entry in libraries if entry.path.endswith(".go") and "/" not in entry.path] or libraries
    namesakes = [entry for entry in libraries if _is_namesake(entry, project)]
    started = [*commands, *programs][:_MOST_SHOWN]
    return [*started, *(namesakes[:1] or libraries[: 0 if started and libraries[1:] else _MOST_SHOWN])]


def _is_main(graph: CodeGraph, program: EntryPoint, size: int) -> bool:
    """A program among the helpers, or one that draws on little of the code, only serves the project."""
    found, level = {program.path}, {program.path}
    while level := {other for path in level for other in graph.uses.get(path, ())} - found:
        found |= level
    is_helper = PLUMBING.search(folder_of(program.path).rpartition("/")[2])
    return not is_helper and (
        len(found) >= _MAIN_PROGRAM * size or program.path.count("/") < 1 or _is_named_main(program)
    )


def _is_named_main(program: EntryPoint) -> bool:
    return bool(_USUAL_STARTS.fullmatch(program.path) or re.search(r"(?:Application|App|Main)\.\w+$", program.path))


def _reached(graph: CodeGraph, path: str) -> set[str]:
    """The files that it uses, and those that they use."""
    near = set(graph.uses.get(path, ()))
    return near.union(*(graph.uses[other] for other in near))


def _is_namesake(entry: EntryPoint, project: str) -> bool:
    return re.sub(r"[-_]", "", entry.name.lower()) == re.sub(r"[-_]", "", project.lower())


def _is_bare_script(graph: CodeGraph, path: str) -> bool:
    return path in graph.snapshot.files and not suffix(path)


def _undeclared_library(graph: CodeGraph, files: Collection[str], project: str, *, runs: bool) -> list[EntryPoint]:
    """Where a language has no front file, users enter at the project's namesake, or the README's first type."""
    public = (path for path in files if path in graph.rank and (path.startswith("include/") or not runs))
    by_stem = {path.rpartition("/")[2].partition(".")[0]: path for path in sorted(public, key=graph.rank.__getitem__)}
    name = project.rpartition("/")[2].lower()
    shown = [stem for stem in shown_names(graph.sources) if stem in by_stem and not stem.islower()]
    namesakes = [stem for stem in shown if stem.lower().startswith(name)] + [s for s in by_stem if s.lower() == name]
    namesakes.sort(key=lambda stem: -graph.rank[by_stem[stem]])
    return [EntryPoint(by_stem[stem], "library", project, guessed=True) for stem in (namesakes or shown)[:1]]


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
                # What a module both imports and defines, it defines as a stand-in for when the import fails.
                imported = (python.follow(binding.target) for binding in python.bindings(path).get(function, ()))
                called = next(filter(None, imported), None) or python.dotted(path, function)
                yield _at(graph, called or Target(path), "command", name)
        else:
            path = javascript.source(manifest, target) if manifest.ecosystem == "npm" else None
            yield _at(graph, _main(graph, path or join(manifest.folder, target)), "command", name)
    if manifest.ecosystem == "cargo" and manifest.name and not manifest.programs:
        yield _at(graph, _main(graph, join(manifest.folder, "src/main.rs")), "command", manifest.name)
    start = _STARTED_FILE.search(str(table(manifest.data, "scripts").get("start", "")))
    # A private package is not published, so its `main` is where an application starts.
    main = strings(manifest.data.get("main")) if is_unpublished(manifest) and not manifest.folder else []
    if (target := start[0] if start else next(iter(main), "")) and (path := javascript.source(manifest, target)):
        yield _at(graph, _main(graph, path), "program")


def _gem_commands(graph: CodeGraph) -> Iterator[EntryPoint]:
    for spec in (path for path in graph.snapshot.files if path.endswith(".gemspec")):
        listed = " ".join(re.findall(r"\.executables?\b(.*)", graph.snapshot.read(spec) or ""))
        for folder in ("exe", "bin") if listed else ():
            for path in graph.snapshot.files:
                name = path.rpartition("/")[2]
                is_listed = folder == "exe" or name in re.findall(r"[\w-]+", listed)
                if is_listed and folder_of(path) == join(folder_of(spec), folder):
                    yield EntryPoint(path, "command", name)


def _programs(graph: CodeGraph, files: Collection[str], has_commands: bool) -> Iterator[EntryPoint]:
    """Those that draw on the most code first."""
    sizes = Counter[str | None]()
    for path in files:
        sizes[family_of(path)] += graph.outlines[path].lines if path in graph.outlines else 0
    is_packaged = any(manifest.name for manifest in graph.sources.manifests("python"))
    for path in sorted(files, key=lambda path: (-len(graph.uses.get(path, ())), path)):
        if path in graph.outlines and _starts(graph, path):
            name = path.rpartition("/")[2]
            entry = _at(graph, _main(graph, path), "program")
            # A module that others import may also run alone, to show or to try itself.
            is_module = name.endswith((".py", ".rb")) and name not in (*_STARTED, *_SERVED)
            is_side = is_module and (has_commands or any(user in files for user in graph.importers[path]))
            is_side |= is_module and is_packaged and _is_in_a_library(graph, path)
            is_minor = sizes[family_of(path)] < _MINOR_LANGUAGE * sizes.total()
            yield (
                replace(entry, kind="script")
                if is_side or is_minor or is_tooling(path) or _AIDS.search(name)
                else entry
            )


def _is_in_a_library(graph: CodeGraph, path: str) -> bool:
    """Whether it is an ordinary module of a Python package that offers names to import."""
    offers = graph.imports.get(join(folder_of(path), "__init__.py"))
    return bool(offers) and not _USUAL_STARTS.fullmatch(path.rpartition("/")[2])


def _page_scripts(graph: CodeGraph, files: Collection[str]) -> list[EntryPoint]:
    """A web application starts in the module that its page loads. A published package's page only shows it off."""
    if any(
        m.ecosystem == "npm" and m.name and not m.folder and not is_unpublished(m) for m in graph.sources.manifests()
    ):
        return []
    page = graph.snapshot.read("index.html") if "index.html" in graph.snapshot.files else ""
    return [EntryPoint(path, "program") for path in _PAGE_SCRIPT.findall(page or "") if path in files]


def _starts(graph: CodeGraph, path: str) -> bool:
    name, outline = path.rpartition("/")[2], graph.outlines[path]
    if name.endswith(".rs"):  # elsewhere, `main` is only a name, as that of a macro
        return outline.program and bool(_CARGO_BINARY.search(path))
    is_served = any(found.qualified in _SERVED.get(name, ()) for found in outline.definitions)
    return outline.program or is_served or name in _STARTED


def _libraries(
    graph: CodeGraph, resolvers: Resolvers, manifests: list[Manifest], files: Collection[str], runs: bool
) -> Iterator[EntryPoint]:
    """`runs` says that the project is a program, whose packages are libraries only if it publishes them."""
    unpublished = [m.folder for m in manifests if table(m.data, "package").get("publish") is False and m.folder]
    found = {root: name for name, (_, root) in resolvers.rust.crates.items()}
    found = {root: name for root, name in found.items() if not any(within(root, folder) for folder in unpublished)}
    for manifest in manifests:
        if manifest.ecosystem == "npm" and not is_unpublished(manifest):
            # Beside the real front file there may be shims for other module systems, which import next to nothing.
            imported = resolvers.javascript.module_file(manifest.path, manifest.name)
            if fronts := [*resolvers.javascript.entries(manifest), *filter(None, [imported])]:
                found[max(fronts, key=lambda path: len(graph.uses.get(path, ())))] = manifest.name
        elif manifest.ecosystem == "go":
            own = [p for p in files if p.endswith(".go") and folder_of(p) == manifest.folder and p in graph.rank]
            if own and (package := graph.outlines[own[0]].package) != "main":
                found[max(own, key=lambda p: (p.endswith(f"{package}.go"), graph.rank[p]))] = manifest.name
    packaged = not runs or any(m.ecosystem == "python" and (m.name or m.path.endswith("setup.py")) for m in manifests)
    is_gem = not runs or any(path.endswith(".gemspec") for path in graph.snapshot.files)
    for path in files:
        if packaged and path.endswith("/__init__.py") and "." not in (name := resolvers.python.module_name(path)):
            if path in graph.outlines and (graph.outlines[path].imports or graph.outlines[path].definitions):
                found[path] = name
        elif header := re.fullmatch(r"(?:[^/]+/)?include/((\w+)/\2\.h\w*|\w+\.h\w*)", path):
            found[path] = header[1]
        elif is_gem and (front := re.fullmatch(r"lib/(\w+)\.rb", path)):
            found[path] = front[1]
    for path in sorted(found, key=lambda path: (path.count("/"), len(path), path)):
        if not is_tooling(path) and not found[path].startswith("_"):
            yield EntryPoint(path, "library", found[path])
