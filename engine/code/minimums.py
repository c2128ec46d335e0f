"""The oldest version of its language or platform that a project accepts, and where that was raised."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatch, translate
from functools import cache

from repotell.engine.code.changed_files import changed_files
from repotell.engine.code.snapshot import Snapshot
from repotell.engine.git.objects import read_blobs, source_text, tree_files
from repotell.engine.git.runner import Git
from repotell.engine.repository import Repository
from repotell.engine.text.paths import Role, classify, is_tooling, within
from repotell.job import Job

_QUOTED = r"""["']([^"'\n]*)"""
_DECLARATIONS = (
    ("Python", "pyproject.toml", rf"(?m)^(?:requires-)?python *= *{_QUOTED}"),
    ("Python", "setup.py", rf"python_requires *= *{_QUOTED}"),
    ("Python", "setup.cfg", r"(?m)^python_requires *= *(.*)"),
    ("Node.js", "package.json", rf'"engines"\s*:\s*\{{[^}}]*"node"\s*:\s*{_QUOTED}'),
    ("Rust", "Cargo.toml", rf"(?m)^rust-version *= *{_QUOTED}"),
    ("Go", "go.mod", r"(?m)^go +(\S+)"),
    ("Ruby", "*.gemspec", rf"required_ruby_version *=[^\"'\n]*{_QUOTED}"),
    ("PHP", "composer.json", rf'"require"\s*:\s*\{{[^}}]*"php"\s*:\s*{_QUOTED}'),
    ("Java", "pom.xml", r"<(?:maven\.compiler\.(?:release|target)|java\.version)>(?:1\.)?(\d+)<"),
    ("Java", "build.gradle*", r"(?:targetCompatibility\W+(?:JavaVersion\.VERSION_)?)(?:1[._])?(\d+)"),
    ("Android API", "build.gradle*", r"minSdk(?:Version)?[ =(]+(\d+)"),
    ("Dart", "pubspec.yaml", r"(?m)^environment:\s+sdk: *(.*)"),
    ("Elixir", "mix.exs", rf"\belixir: *{_QUOTED}"),
    ("Swift", "Package.swift", r"swift-tools-version: *(\S+)"),
)
_LOWER_BOUND = re.compile(r"(?:^|[|,]|>=|~[=>]?|\^|==)[ \"'v]*(\d+(?:\.\d+)*)")
_ASIDE = (Role.TEST, Role.EXAMPLE, Role.DOCS, Role.BENCHMARK, Role.CI, Role.VENDORED)


@dataclass(frozen=True)
class RaisedMinimum:
    platform: str
    old: str
    new: str
    path: str


@dataclass(frozen=True)
class Minimum:
    """`written` is the declaration's last line."""

    platform: str
    version: str
    path: str
    line: int
    written: str

    def excludes(self, version: str) -> bool:
        """Whether every release of a version, such as 18 or 3.9, is too old."""
        depth = version.count(".") + 1
        return _order(version)[:depth] < _order(self.version)[:depth]


def declared_minimums(snapshot: Snapshot) -> list[Minimum]:
    """Those nearest to the root first."""
    contents = snapshot.contents(path for path in snapshot.files if _declarations(path))
    return sorted(_declared(contents), key=lambda minimum: (minimum.path.count("/"), minimum.path))


def minimums_at(git: Git, commit: str, job: Job) -> list[Minimum]:
    """Those that the manifests at the top of a commit declare."""
    files = [file for file in tree_files(git, commit, job) if "/" not in file.path and _declarations(file.path)]
    blobs = dict(read_blobs(git, [file.blob for file in files], job))
    return list(_declared((file.path, blobs.get(file.blob, b"")) for file in files))


def raised_minimums(
    repository: Repository, old_commit: str, new_commit: str, job: Job, path: str | None = None
) -> list[RaisedMinimum]:
    """For each platform, by the manifest nearest to the root. It may have moved to another beside it."""
    files = [
        file
        for file in changed_files(repository, old_commit, new_commit, job)
        if within(file.path, path) and _declarations(file.path)
    ]
    files.sort(key=lambda file: file.path.count("/"))
    blobs = dict(read_blobs(repository.git, [blob for file in files for blob in (file.old, file.new) if blob], job))
    before = dict(_minimums((file.path, blobs.get(file.old or "", b"")) for file in files))
    raised: dict[str, RaisedMinimum] = {}
    for key, (new, file) in _minimums((file.path, blobs.get(file.new or "", b"")) for file in files):
        if key in before and _order(new) > _order(old := before[key][0]):
            raised.setdefault(key[0], RaisedMinimum(key[0], _short(old), _short(new), file))
    return list(raised.values())


@cache
def _any_manifest() -> re.Pattern[str]:
    return re.compile("|".join(translate(file) for _, file, _ in _DECLARATIONS), re.IGNORECASE)


def _declarations(path: str) -> list[tuple[str, str]]:
    name = path.rpartition("/")[2]
    if not _any_manifest().match(name):
        return []
    found = [(platform, pattern) for platform, file, pattern in _DECLARATIONS if fnmatch(name, file)]
    return found if found and classify(path) not in _ASIDE and not is_tooling(path) else []


def _minimums(manifests: Iterable[tuple[str, bytes]]) -> Iterator[tuple[tuple[str, str], tuple[str, str]]]:
    """By platform and folder: the version and the file."""
    for found in _declared(manifests):
        yield (found.platform, found.path.rpartition("/")[0]), (found.version, found.path)


def _declared(manifests: Iterable[tuple[str, bytes]]) -> Iterator[Minimum]:
    for path, content in manifests:
        for platform, pattern in _declarations(path):
            declared = re.search(pattern, text := source_text(content))
            if declared and (bounds := _LOWER_BOUND.findall(declared[1])):
                above = text.count("\n", 0, declared.end())
                yield Minimum(platform, min(bounds, key=_order), path, above + 1, text.split("\n")[above].strip()[:200])


def _short(version: str) -> str:
    return version.removesuffix(".0") if version.count(".") > 1 else version


def _order(version: str) -> tuple[int, ...]:
    numbers = [int(part[:9]) for part in version.split(".")]
    return (*numbers, *[0] * (4 - len(numbers)))
