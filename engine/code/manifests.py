"""What a project's manifests say: its name, its programs and its dependencies."""

import configparser
import json
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from repotell.engine.code import build_scripts
from repotell.engine.code.requirements import Dependency, is_development, requirement_lines, setup_arguments

_REQUIREMENTS = re.compile(r"(?:.*/)?(?:(?:[^/]*[-_])?requirements(?:[-_.][^/]*)?|requirements/[^/]+)\.(?:txt|in)")
_GO_TEST_TOOLS = re.compile(r"testify|mock|ginkgo|gomega|go-cmp|goleak|gotest")  # go.mod does not set them apart
_JSON_EXTRAS = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
GRADLE_CATALOG_FILE = "/libs.versions.toml"
CARGO_WORKSPACE = "workspace"


@dataclass(frozen=True)
class Manifest:
    path: str
    ecosystem: str
    name: str = ""
    description: str = ""
    dependencies: tuple[Dependency, ...] = ()
    programs: dict[str, str] = field(default_factory=dict)
    """Each command that it installs, with the file or `module:function` behind it."""
    data: dict[str, Any] = field(default_factory=dict)
    shared: tuple[Dependency, ...] = ()
    """Those whose versions its workspace states. In place of a version, each has the name of the catalog."""
    in_part: bool = False
    """Whether it has further dependencies, which only running it would tell."""

    @property
    def folder(self) -> str:
        return folder_served(self.path)


def folder_served(path: str) -> str:
    """A manifest's own, but Gradle keeps a project's catalog one folder down."""
    return path.removesuffix(GRADLE_CATALOG_FILE).rpartition("/")[0]


def table(data: object, *keys: str) -> dict[str, Any]:
    """The table at these keys, or an empty one where the file holds anything else."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, dict) else {}


def strings(value: object) -> list[str]:
    """The strings in a value, however it nests."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return [text for item in value for text in strings(item)]
    return [value] if isinstance(value, str) else []


def read_json(text: str) -> dict[str, Any]:
    """JSON with the comments and trailing commas that `tsconfig.json` allows. Raises `ValueError`."""
    return table(json.loads(re.sub(r",(\s*[}\]])", r"\1", _JSON_EXTRAS.sub(lambda match: match[1] or "", text))))


def _kind(path: str) -> str:
    return ".gemspec" if path.endswith(".gemspec") else path.rpartition("/")[2]


def is_manifest(path: str) -> bool:
    return _kind(path) in _READERS or _REQUIREMENTS.fullmatch(path) is not None


def read_manifest(path: str, text: str) -> Manifest | None:
    """None if the file does not parse."""
    try:
        return _READERS.get(_kind(path), _requirements)(path, text)
    except (ValueError, SyntaxError, RecursionError, configparser.Error):
        return None


def _word(data: dict[str, Any], key: str) -> str:
    return value if isinstance(value := data.get(key), str) else ""


def _programs(data: dict[str, Any]) -> dict[str, str]:
    return {name: target for name, target in data.items() if isinstance(target, str)}


def _assignments(lines: Iterable[str]) -> dict[str, str]:
    return {name.strip(): target.strip() for name, _, target in (line.partition("=") for line in lines) if target}


def versioned(listed: dict[str, Any], development: bool) -> Iterator[Dependency]:
    """A table of names, each with a version or with a table that holds one."""
    for name, value in listed.items():
        facts = table(value[0] if isinstance(value, list) and value else value)
        if name != "python" and not facts.get("workspace") and "path" not in facts:
            pinned = (_word(facts, key) for key in ("version", "tag", "rev", "branch", "git"))
            version = value if isinstance(value, str) else next(filter(None, pinned), "*")
            if not version.startswith(("workspace:", "link:", "file:", "catalog:")):
                yield Dependency(_word(facts, "package") or name, version, development)


def _shared(listed: dict[str, Any], development: bool) -> Iterator[Dependency]:
    for name, value in listed.items():
        if isinstance(value, str) and value.startswith("catalog:"):
            yield Dependency(name, value.removeprefix("catalog:").strip() or "default", development)
        elif table(value).get("workspace"):
            yield Dependency(name, CARGO_WORKSPACE, development)


def _extras(extras: dict[str, Any]) -> Iterator[Dependency]:
    for extra, listed in extras.items():
        yield from requirement_lines(strings(listed), is_development(extra), optional=True)


def _pyproject(path: str, text: str) -> Manifest:
    data = tomllib.loads(text)
    project, poetry = table(data, "project"), table(data, "tool", "poetry")
    groups = [item for group in table(data, "dependency-groups").values() if isinstance(group, list) for item in group]
    tools = [table(data, "tool", "uv").get("dev-dependencies"), table(data, "tool", "pdm", "dev-dependencies")]
    found = [
        *requirement_lines(strings(project.get("dependencies")), False),
        *_extras(table(project, "optional-dependencies")),
        *requirement_lines([item for item in groups if isinstance(item, str)] + strings(tools), True),
        *versioned(table(poetry, "dependencies"), False),
        *versioned(table(poetry, "dev-dependencies"), True),
    ]
    for name, group in table(poetry, "group").items():
        found += versioned(table(group, "dependencies"), name != "main")
    programs = _programs(table(poetry, "scripts") | table(project, "gui-scripts") | table(project, "scripts"))
    about = poetry | project
    return Manifest(path, "python", _word(about, "name"), _word(about, "description"), tuple(found), programs, data)


def _pipfile(path: str, text: str) -> Manifest:
    data = tomllib.loads(text)
    found = (*versioned(table(data, "packages"), False), *versioned(table(data, "dev-packages"), True))
    return Manifest(path, "python", dependencies=found)


def _setup_cfg(path: str, text: str) -> Manifest:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    parser.read_string(text)
    data = {section: dict(parser[section]) for section in parser.sections()}
    nested = {key: table(data, f"options.{key}") for key in ("extras_require", "entry_points")}
    return _setuptools(path, table(data, "metadata") | table(data, "options") | nested)


def _setuptools(path: str, options: dict[str, Any]) -> Manifest:
    found = (
        *requirement_lines(strings(options.get("install_requires")), False),
        *requirement_lines(strings(options.get("tests_require")), True),
        *_extras(table(options, "extras_require")),
    )
    scripts = "\n".join(strings(table(options, "entry_points").get("console_scripts"))).split("\n")
    return Manifest(path, "python", _word(options, "name"), _word(options, "description"), found, _assignments(scripts))


def _requirements(path: str, text: str) -> Manifest:
    return Manifest(path, "python", dependencies=tuple(requirement_lines([text], is_development(path))))


def _package_json(path: str, text: str) -> Manifest:
    data = table(json.loads(text))
    kinds = ("dependencies", "optionalDependencies", "peerDependencies", "devDependencies")
    found = tuple(item for kind in kinds for item in versioned(table(data, kind), kind == "devDependencies"))
    shared = tuple(item for kind in kinds for item in _shared(table(data, kind), kind == "devDependencies"))
    name = _word(data, "name")
    programs = {name.rpartition("/")[2]: only} if (only := _word(data, "bin")) else _programs(table(data, "bin"))
    return Manifest(path, "npm", name, _word(data, "description"), found, programs, data, shared)


def _cargo(path: str, text: str) -> Manifest:
    data = tomllib.loads(text)
    tables = [
        (table(holder, kind), kind == "dev-dependencies")
        for holder in (data, table(data, "workspace"), *table(data, "target").values())
        for kind in ("dependencies", "build-dependencies", "dev-dependencies")
    ]
    found = tuple(item for listed, development in tables for item in versioned(listed, development))
    shared = tuple(item for listed, development in tables for item in _shared(listed, development))
    package, binaries = table(data, "package"), data.get("bin")
    listed = [table(binary) for binary in binaries] if isinstance(binaries, list) else []
    programs = {_word(binary, "name"): _word(binary, "path") or "src/main.rs" for binary in listed}
    return Manifest(path, "cargo", _word(package, "name"), _word(package, "description"), found, programs, data, shared)


def _go_mod(path: str, text: str) -> Manifest:
    required = "\n".join(map("".join, re.findall(r"(?ms)^require\s*\((.*?)^\)|^require ([^(\n]*)$", text)))
    found = tuple(
        Dependency(name, version, bool(_GO_TEST_TOOLS.search(name)), indirect="indirect" in rest)
        for name, version, rest in re.findall(r'(?m)^\s*"?([\w.~/-]+)"?[ \t]+(v\S+)(.*)', required)
    )
    module = re.search(r'(?m)^module\s+"?([^\s"]+)', text)
    return Manifest(path, "go", module[1] if module else "", dependencies=found)


def _composer(path: str, text: str) -> Manifest:
    data = table(json.loads(text))
    found = (*versioned(table(data, "require"), False), *versioned(table(data, "require-dev"), True))
    programs = {target.rpartition("/")[2]: target for target in strings(data.get("bin"))}
    return Manifest(path, "composer", _word(data, "name"), _word(data, "description"), found, programs, data)


def _pubspec(path: str, text: str) -> Manifest:
    import yaml

    try:
        data = table(yaml.load(text, yaml.BaseLoader))
    except yaml.YAMLError as error:
        raise ValueError(path) from error
    found = tuple(
        item
        for kind in ("dependencies", "dev_dependencies")
        for name, value in table(data, kind).items()
        if "sdk" not in table(value)
        for item in versioned({name: value or "*"}, kind == "dev_dependencies")
    )
    return Manifest(path, "pub", _word(data, "name"), _word(data, "description").strip(), found)


def _script(ecosystem: str, read: Callable[[str], build_scripts.Stated], path: str, text: str) -> Manifest:
    said = read(text)
    data = {"license": said.licence} if said.licence else {}
    return Manifest(
        path, ecosystem, said.name, said.description, said.dependencies, {}, data, said.shared, said.in_part
    )


_READERS: dict[str, Callable[[str, str], Manifest]] = {
    "pyproject.toml": _pyproject,
    "Pipfile": _pipfile,
    "setup.cfg": _setup_cfg,
    "setup.py": lambda path, text: _setuptools(path, setup_arguments(text)),
    "package.json": _package_json,
    "Cargo.toml": _cargo,
    "go.mod": _go_mod,
    "composer.json": _composer,
    "pubspec.yaml": _pubspec,
    "build.gradle": partial(_script, "maven", build_scripts.gradle),
    "build.gradle.kts": partial(_script, "maven", build_scripts.gradle),
    "settings.gradle": partial(_script, "maven", build_scripts.gradle_settings),
    "settings.gradle.kts": partial(_script, "maven", build_scripts.gradle_settings),
    "pom.xml": partial(_script, "maven", build_scripts.maven),
    "build.sbt": partial(_script, "maven", build_scripts.sbt),
    "Package.swift": partial(_script, "swift", build_scripts.swift_package),
    "mix.exs": partial(_script, "hex", build_scripts.mix),
    ".gemspec": partial(_script, "ruby", build_scripts.gems),
    "Gemfile": partial(_script, "ruby", build_scripts.gems),
}


def is_unpublished(manifest: Manifest) -> bool:
    """A library that is published from its build folder is private too, but lists its `files` and `exports`."""
    return manifest.data.get("private") is True and not {"files", "exports"} <= manifest.data.keys()
