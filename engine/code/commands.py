"""How to build, run and test a project, from its manifests and its CI. Nothing is run."""

import re
import shlex
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from repotell import resources
from repotell.engine.code.graph import CodeGraph
from repotell.engine.code.languages import family_of
from repotell.engine.code.manifests import Manifest, table
from repotell.engine.code.sources import folder_of, folders_above, join
from repotell.engine.code.tasks import PURPOSES, documented_scripts, make_targets
from repotell.engine.git.objects import source_text
from repotell.engine.text.paths import Role, is_tooling
from repotell.engine.text.redaction import redact

_ORDER = ("Set up", "Build", "Run", "Test", "Check", "In CI")
_FAMILIES = {
    "javascript": r"package\.json",
    "python": r"pyproject\.toml|setup\.(py|cfg)|requirements.*|tox\.ini|noxfile\.py",
    "ruby": r"Gemfile|Rakefile|\.rspec",
    "go": r"go\.mod",
    "rust": r"Cargo\.toml",
    "php": r"composer\.json|phpunit.*",
}
"""The build files that serve only one language."""

_MINOR_LANGUAGE = 0.15
_LOCKS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
_CI_COMMAND = re.compile(
    r"(?m)^[ \t]*(?:- )?(?:(?:run|script): )?((?:pytest|tox|nox|ctest|rspec|(?:uv|poetry|hatch|python3?"
    r"|npm|pnpm|yarn|bun|cargo|go|make|just|mvn|\./mvnw|gradle|\./gradlew|dotnet|bundle|composer|cmake) [^\n]*\b"
    r"(?:test|pytest|tox|build|verify|check|lint|clippy|vet|rspec))(?![\w:-])[^\n]*)$"
)
_ANY_PROJECT = {"make", "just", "python", "python3", "pytest", "tox", "nox", "uv", "ctest"}
_MAX_FROM_CI = 3


@dataclass(frozen=True)
class Command:
    purpose: str
    command: str
    path: str
    """The file that shows it."""
    line: int | None = None


def find_commands(graph: CodeGraph, path: str | None) -> list[Command]:
    """Those of the nearest folder that has any, at or above `path`; else those of the projects just below the root."""
    found: list[Command] = []
    # A build file further down is usually a piece of the one at the top, and cannot be used alone.
    projects = {"", *(manifest.folder for manifest in graph.sources.manifests() if manifest.name)}
    for folder in folders_above(f"{path or ''}/"):
        if folder in projects and (found := list(_in_folder(graph, folder))):
            break
    if not found:
        builds = (
            folder_of(p) for p, file in graph.snapshot.files.items() if file.role is Role.BUILD and p.count("/") == 1
        )
        found = [command for folder in list(dict.fromkeys(builds))[:4] for command in _in_folder(graph, folder)]
    found = [*(Command(*script) for script in documented_scripts(graph.snapshot)), *found]
    distinct: dict[str, Command] = {}
    for command in (*found, *_from_ci(graph, {command.command.split()[0] for command in found})):
        distinct.setdefault(command.command, command)
    return sorted(distinct.values(), key=lambda command: _ORDER.index(command.purpose))


def usual_commands(graph: CodeGraph, commands: Sequence[Command]) -> list[Command]:
    """One for each purpose, the project's own first. A tool of a language that it hardly has serves only its chores."""
    counts = Counter(family_of(path) for path in graph.rank if graph.snapshot.files[path].role is Role.SOURCE)
    minor = [files for family, files in _FAMILIES.items() if counts[family] < _MINOR_LANGUAGE * counts.total()]
    found: dict[str, Command] = {}
    # Where a language has its own tools, `make all` is as often a round of checks as a build.
    has_tools = any(family in _FAMILIES for family, _ in counts.most_common(1))
    commands = [one for one in commands if not (has_tools and one.command == "make all")]
    for command in commands:
        if not any(re.fullmatch(files, command.path.rpartition("/")[2]) for files in minor):
            found.setdefault(command.purpose, command)
    if "Test" in found:
        found.pop("In CI", None)
        # Of two build systems, the tests of one do not run after a build by the other.
        builds = (one for one in commands if one.purpose == "Build" and one.path == found["Test"].path)
        if build := next(builds, None):
            found["Build"] = build
    return list(found.values())


def _in_folder(graph: CodeGraph, folder: str) -> Iterator[Command]:
    snapshot = graph.snapshot
    names = {p.rpartition("/")[2] for p in (*snapshot.files, *snapshot.skipped) if folder_of(p) == folder}
    names |= {lock for lock in (*_LOCKS, "uv.lock") if lock in snapshot.skipped}  # a workspace keeps one, at the top
    manifests = [manifest for manifest in graph.sources.manifests() if manifest.folder == folder]
    found = [*_tasks(graph, folder, names), *_python(graph, folder, names, manifests), *_node(names, manifests)]
    done = set()
    for rule in tomllib.loads(resources.text("languages/builds.toml"))["tool"]:
        name = next((name for name in sorted(sorted(names), key=len) if re.fullmatch(rule["file"], name)), None)
        fits = name and rule["name"] not in done and rule.get("beside", name) in names
        if name and fits and ("holds" not in rule or re.search(rule["holds"], snapshot.read(join(folder, name)) or "")):
            done.add(rule["name"])
            for purpose, line in rule["commands"].items():
                found.append(Command(purpose, line.replace("{file}", shlex.quote(name)), join(folder, name)))
    tasks = snapshot.read(join(folder, "Rakefile")) or "" if "Rakefile" in names else ""
    if re.search(r"(?m)^task\W+default\b.*\bspec\b", tasks):  # then `test`, if there is one, is not the whole suite
        found.append(Command("Test", "bundle exec rake", join(folder, "Rakefile")))
    elif re.search(r":test\b|TestTask", tasks):
        found.append(Command("Test", "bundle exec rake test", join(folder, "Rakefile")))
    if "Cargo.toml" in names and join(folder, "src/main.rs") in snapshot.files:
        found.append(Command("Run", "cargo run", join(folder, "src/main.rs")))
    if "go.mod" in names:
        mains = (p for p in graph.rank if p.endswith(".go") and graph.outlines[p].program and p.startswith(folder))
        own = (p for p in mains if snapshot.files[p].role is Role.SOURCE and not is_tooling(p))
        for main in sorted(own, key=lambda p: -len(graph.uses[p]))[:1]:
            package = f"./{folder_of(main)[len(folder) :].lstrip('/')}".removesuffix("/")
            found.append(Command("Run", f"go run {shlex.quote(package)}", main))
    start = f"cd {shlex.quote(folder)} && " if folder else ""
    return (Command(item.purpose, start + item.command, item.path, item.line) for item in found)


def _python(graph: CodeGraph, folder: str, names: set[str], manifests: list[Manifest]) -> Iterator[Command]:
    own = [manifest for manifest in manifests if manifest.ecosystem == "python"]
    project = next((m for m in own if m.name or m.path.endswith("setup.py")), None)
    if "uv.lock" in names:
        install, run = "uv sync", "uv run "
    elif any(table(manifest.data, "tool", "poetry") for manifest in own):
        install, run = "poetry install", "poetry run "
    else:
        install, run = "pip install -e .", ""
    if project:
        yield Command("Set up", install, project.path)
    elif "requirements.txt" in names:
        yield Command("Set up", "pip install -r requirements.txt", join(folder, "requirements.txt"))
    for manifest in own:
        if table(manifest.data, "tool", "pytest") or any(item.name == "pytest" for item in manifest.dependencies):
            yield Command("Test", f"{run}pytest", manifest.path)
        yield from (
            Command("Run", run + shlex.quote(name), manifest.path) for name in sorted(manifest.programs, key=len)[:2]
        )


def _node(names: set[str], manifests: list[Manifest]) -> Iterator[Command]:
    for manifest in manifests:
        if manifest.ecosystem == "npm":
            tool = next((tool for lock, tool in _LOCKS.items() if lock in names), "npm")
            yield Command("Set up", f"{tool} install", manifest.path)
            for name, script in table(manifest.data, "scripts").items():
                if name in PURPOSES and "no test specified" not in str(script):
                    short = name in ("test", "start") and tool != "bun"
                    yield Command(PURPOSES[name], f"{tool} {'' if short else 'run '}{name}", manifest.path)


def _tasks(graph: CodeGraph, folder: str, names: set[str]) -> Iterator[Command]:
    for name in sorted(names & {"Makefile", "GNUmakefile", "makefile", "justfile", "Justfile"}):
        path, tool = join(folder, name), "make" if "ake" in name else "just"
        for purpose, target, line in make_targets(graph.snapshot.read(path) or ""):
            yield Command(purpose, f"{tool} {target}", path, line)


def _from_ci(graph: CodeGraph, tools: set[str]) -> list[Command]:
    """The plainest commands of the main workflows: none that needs a variable of the CI system."""
    files = [p for p, file in graph.snapshot.files.items() if file.role is Role.CI and p.endswith((".yml", ".yaml"))]
    found: dict[str, Command] = {}
    for path, content in graph.snapshot.contents(files):
        text = source_text(content)
        for match in () if re.search("release|publish|deploy|doc|codeql|update", path) else _CI_COMMAND.finditer(text):
            if not re.search(r"[$\\]|install|[:=] |:$", line := redact(match[1].strip())) and len(line) < 80:
                found.setdefault(line, Command("In CI", line, path, text.count("\n", 0, match.start()) + 1))
    # Another ecosystem's tool is there to build a dependency.
    own = [item for item in found.values() if not tools or item.command.split()[0] in tools | _ANY_PROJECT]
    ranked = sorted(own, key=lambda item: (not re.search("test|tox|verify", item.command), len(item.command)))
    return list({" ".join(item.command.split()[:2]): item for item in reversed(ranked)}.values())[::-1][:_MAX_FROM_CI]
