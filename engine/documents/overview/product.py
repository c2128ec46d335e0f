"""Which source files are the thing that a project makes, and how much of it can be read."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from repotell.engine.code.graph import CodeGraph
from repotell.engine.code.grouping import grouped
from repotell.engine.code.languages import family_of, languages
from repotell.engine.code.manifests import is_unpublished, strings, table
from repotell.engine.code.sources import folder_of, join
from repotell.engine.text.paths import Role, is_tooling, suffix, within
from repotell.errors import RequestError

_MARKUP = frozenset({".html", ".css", ".scss", ".less", ".j2", ".jinja", ".erb"})
_BESIDE = re.compile(
    r"(?i)(?:^|[-_.])(tests?|testing|examples?|samples?|demos?|tutorials?|archetypes?|docs?|guides?|bench(?:es|marks?)?"
    r"|sandbox|playground|fixtures?|profiling|perf|performance|fuzz|e2e|buildsrc|build-logic)(?:$|[-_.])"
)
_HIDDEN_OR_TRIAL = re.compile(r"^\.|[a-z](?:Test|Sample|Example|Demo|Benchmark)s?$")
_NO_LOGIC = re.compile(r"^(?:module-info\.java|build\.rs|extconf\.rb|run_?tests?\.py)$|\.d\.[cm]?ts$|\.(?:pyi|rake)$")
_TRACE = 0.02
_SCRIPTS = frozenset({".sh", ".bash", ".zsh", ".fish", ".bat", ".ps1"})
_ONE_SOURCE_FOLDER = frozenset({"npm", "python", "cargo"})
_SHIPPED = ("main", "exports", "files", "workspaces", "workspace")
_PACKAGE_ROOTS = frozenset({"java", "kotlin", "scala"})
"""Below these, folders spell a package's name, as in `com/example/demo`."""


@dataclass(frozen=True)
class Language:
    """`title` is a suffix if the language is not parsed."""

    title: str
    files: int
    lines: int
    parsed: bool


def source_files(graph: CodeGraph, path: str | None) -> dict[str, None]:
    """The project's own source; where there is none, whatever code there is, such as a folder of tests."""
    inside = {file: found.role for file, found in graph.snapshot.files.items() if within(file, path)}
    if path and not inside and not any(within(file, path) for file in graph.snapshot.skipped):
        raise RequestError(f"There are no files at {path}.", "Give a folder or a file, from the repository's root.")
    is_gem = any(file.endswith(".gemspec") and "/" not in file for file in graph.snapshot.files)
    # A gem ships its `lib`, where "test" in a name is what the code is about.
    shipped = {file for file in inside if is_gem and file.startswith("lib/") and file.endswith(".rb")}
    own = [
        file
        for file, role in inside.items()
        if (role is Role.SOURCE and suffix(file) not in _MARKUP) or (role is Role.TEST and file in shipped)
    ]
    return dict.fromkeys(own or [file for file in inside if file in graph.outlines])


def product_files(graph: CodeGraph, files: Collection[str], path: str | None, project: str) -> dict[str, None]:
    """Less what serves the project: folders named for tools, trials or manuals, which its main code does not import."""
    loose = (
        []
        if path
        else sorted(
            _loose_folders(graph, files) | _trial_apps(graph) | _private_packages(graph, project) | _chores(graph)
        )
    )
    places = {file: _serving_folder(file, path, project) for file in files}
    places |= {file: file for file in (*_unshipped(graph, files), *_test_aids(graph, files, path))}
    for folder in loose:
        places |= {file: folder for file in files if within(file, folder)}
    aside = grouped((place, file) for file, place in places.items())
    own = set(aside.pop("", ()))
    main = main_folder(own)
    used = {other for file in own if _top(file) in (main, "", "src") for other in graph.imports.get(file, ())}
    for folder, inner in aside.items():
        if folder not in files and not re.search(r"(?i)^\.|test", folder) and not used.isdisjoint(inner):
            own.update(inner)
    return dict.fromkeys([file for file in files if file in own] or files)


def _unshipped(graph: CodeGraph, files: Collection[str]) -> Iterator[str]:
    """Rust modules that only tests compile, and TypeScript that only tries the declarations of plain JavaScript."""
    known = graph.snapshot.files
    for file in (file for file in files if file in graph.outlines):
        if file.endswith(".rs"):
            own = graph.outlines[file].definitions
            names = {d.name for d in own if d.kind == "module" and "#[cfg(test)]" in d.decorators}
            yield from (other for other in graph.imports[file] if other[:-3].rpartition("/")[2] in names)
        elif file.endswith(".ts") and not graph.importers[file]:
            fronts = (join(folder_of(file), front) for front in ("index.js", "index.d.ts"))
            if all(front in known for front in fronts):
                yield file


def _test_aids(graph: CodeGraph, files: Collection[str], path: str | None) -> Iterator[str]:
    """Go packages that only tests import, and that no other project can."""
    private = (file for file in files if file.endswith(".go") and "/internal/" in f"/{file}" and file in graph.outlines)
    for folder, own in grouped((folder_of(file), file) for file in private).items():
        users = [user for file in own for user in graph.importers[file] if folder_of(user) != folder]
        if users and not path and all(graph.snapshot.files[user].role is Role.TEST for user in users):
            yield from own


def main_folder(files: Collection[str]) -> str:
    """The top folder that has most of them."""
    counts = Counter(map(_top, files))
    return max(sorted(counts), key=counts.__getitem__, default="")


def _top(file: str) -> str:
    return file.partition("/")[0] if "/" in file else ""


def _loose_folders(graph: CodeGraph, files: Collection[str]) -> set[str]:
    """Beside the source folder of a published package, those that are no package, and that it does not name."""
    manifests = graph.sources.manifests()
    own = [m for m in manifests if not m.folder and m.name and m.ecosystem in _ONE_SOURCE_FOLDER]
    tops = {_top(file) for file in files} - {""}
    homes = tops & {"src", "lib", "source", *(m.name.lower().replace("-", "_") for m in own)}
    if not own or not homes or any(map(is_unpublished, own)):
        return set()
    declared = [[m.programs, *(m.data.get(key) for key in _SHIPPED)] for m in own]
    named = {join("", re.split(r"[/:]", join("", text))[0]) for text in strings(declared)}
    packages = {_top(m.path) for m in manifests if m.name} | {_top(f) for f in files if f == f"{_top(f)}/__init__.py"}
    families = {family_of(file) for file in files if _top(file) in homes}
    foreign = {_top(file) for file in files if family_of(file) not in families and suffix(file) not in _SCRIPTS}
    return tops - homes - named - packages - foreign


def _chores(graph: CodeGraph) -> set[str]:
    """A PHP package lists the programs that it ships, so without any, its `bin` is for its makers."""
    own = (m for m in graph.sources.manifests("composer") if not m.folder and m.name)
    return {"bin" for manifest in own if not manifest.programs}


def _trial_apps(graph: CodeGraph) -> set[str]:
    """Beside a gem, the applications in which its makers try it."""
    files = graph.snapshot.files
    gems = {_top(file) for file in files if file.endswith(".gemspec")}
    apps = {_top(file) for file in files if file.count("/") == 1 and file.endswith(("/Gemfile", "/config.ru"))}
    return apps - gems - {"lib"} if "" in gems else set()


def _private_packages(graph: CodeGraph, project: str) -> set[str]:
    """In a workspace that publishes the project, the packages that it keeps to itself."""
    named = [manifest for manifest in graph.sources.manifests() if manifest.name]
    kept = [m for m in named if is_unpublished(m) or table(m.data, "package").get("publish") is False]
    is_published = any(manifest.name == project and manifest not in kept for manifest in named)
    return {manifest.folder for manifest in kept if manifest.folder and is_published}


def _serving_folder(file: str, path: str | None, project: str) -> str:
    folders = file.split("/")[:-1]
    is_cucumber = file.startswith("features/") and file.endswith(".rb")
    if not path and (is_tooling(file) or is_cucumber):
        return "/".join(folders)
    for depth in range(path.count("/") + 1 if path else 0, len(folders)):
        if folders[depth] in _PACKAGE_ROOTS:
            return "/".join(folders) if folders[-1] == "examples" else _without_logic(file)
        word = _BESIDE.search(folders[depth])
        if _HIDDEN_OR_TRIAL.search(folders[depth]) or (word and word[1].lower() not in project.lower()):
            return "/".join(folders[: depth + 1])
    return _without_logic(file)


def _without_logic(file: str) -> str:
    return file if _NO_LOGIC.search(file.rpartition("/")[2]) else ""


def without_traces(files: Collection[str], lines: Mapping[str, int]) -> dict[str, None]:
    """Less the odd file in another language, such as a shell's completions or a package manager's recipe."""
    totals = Counter[str]()
    for file in files:
        totals[family_of(file) or suffix(file)] += lines[file]
    least = _TRACE * totals.total()
    return {file: None for file in files if totals[family_of(file) or suffix(file)] >= least}


def line_counts(graph: CodeGraph, files: Collection[str]) -> dict[str, int]:
    unparsed = graph.snapshot.contents([file for file in files if file not in graph.outlines])
    counted = {file: len(content.splitlines()) for file, content in unparsed}
    return {file: graph.outlines[file].lines if file in graph.outlines else counted.get(file, 0) for file in files}


def languages_of(graph: CodeGraph, lines: dict[str, int]) -> list[Language]:
    """The largest first."""
    counts, totals = Counter[tuple[str, bool]](), Counter[tuple[str, bool]]()
    for file, count in lines.items():
        outline = graph.outlines.get(file)
        key = (languages()[outline.language].title, True) if outline else (suffix(file), False)
        counts[key] += 1
        totals[key] += count
    return [Language(title, counts[title, parsed], total, parsed) for (title, parsed), total in totals.most_common()]


def unparsed_share(found: Collection[Language]) -> float:
    total = sum(language.lines for language in found)
    return sum(language.lines for language in found if not language.parsed) / total if total else 0
