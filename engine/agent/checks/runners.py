"""Which commands run a project's tests, and what their output says. The runners themselves are data."""

import re
import shlex
import tomllib
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import msgspec

from repotell import resources
from repotell.engine.agent.commands.shell import Finished, command_line
from repotell.engine.code.commands import find_commands
from repotell.engine.code.graph import CodeGraph
from repotell.engine.code.sources import folder_of, folders_above
from repotell.engine.text.paths import Role, classify, within

_COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]|\r")
_TROUBLE = re.compile(r"error|fail|exception|panic|assert|not ok|not found|no module|fault", re.IGNORECASE)
_ERROR = re.compile(r"(?:E )?[\w.]*Error: |\[ERROR\] \w|error: ")
_VARYING = re.compile(r"\d+\.\d+|\d+ ?m?s\b|(?:line |:|\(|0x)\d\w*|/tmp/\S+")


@dataclass(frozen=True)
class _Runner:
    family: str
    command: str = ""
    files: str = ""
    run: str = ""
    some: str = ""


@dataclass(frozen=True)
class _Format:
    family: str
    ran: str
    failed: str
    skipped: str = ""
    none: str = ""


@dataclass(frozen=True)
class _Rules:
    variables: dict[str, str]
    runner: list[_Runner]
    format: dict[str, _Format]


@cache
def _rules() -> _Rules:
    return msgspec.convert(tomllib.loads(resources.text("languages/test_runners.toml")), _Rules)


def variables() -> dict[str, str]:
    return _rules().variables


@dataclass(frozen=True)
class Suite:
    folder: str
    family: str
    whole: str
    some: str
    declared: bool
    """Whether the project names this command. If not, its files only suggest it."""

    def command(self, files: Sequence[str] = ()) -> str:
        """For all the tests, or for those in some files."""
        inner = [file.removeprefix(f"{self.folder}/") for file in files]
        part = self.some.format(
            files=command_line(f"./{file}" if file.startswith("-") else file for file in inner),
            folders=command_line(sorted({f"./{folder_of(file)}" for file in inner})),
            modules=command_line(file.removesuffix(".py").replace("/", ".") for file in inner),
        )
        start = f"cd {command_line([self.folder])} && " if self.folder else ""
        return start + (part if files else self.whole)


def find_suites(graph: CodeGraph | None, files: Collection[str], changed: Collection[str]) -> Iterator[Suite]:
    """Of the repository, and of each project inside it that holds a change. `files` are all those of the final tree."""
    projects = {manifest.folder for manifest in graph.sources.manifests() if manifest.name} if graph else set()
    touched = {next((folder for folder in folders_above(path) if folder in projects), "") for path in changed}
    declared: dict[str, set[str]] = {"": set()}
    for project in sorted({"", *touched}):
        for found in find_commands(graph, project) if graph else ():
            if found.purpose in ("Test", "In CI") or found.command.endswith("make check"):
                start, _, command = found.command.rpartition(" && ")
                folder = shlex.split(start)[1] if start else ""
                if not changed or any(within(path, folder) for path in changed):
                    declared.setdefault(folder, set()).add(command)
    for folder in sorted({*declared, *touched}):
        # A project inside this one has a runner of its own.
        own = [path for path in files if next((f for f in folders_above(path) if f in projects), "") == folder]
        inner = [path.removeprefix(f"{folder}/") for path in own if classify(path) is not Role.VENDORED]
        for runner in _rules().runner:
            commands = sorted(command for command in declared.get(folder, ()) if re.fullmatch(runner.command, command))
            if commands:
                yield Suite(folder, runner.family, runner.run or commands[0], runner.some, declared=True)
            elif runner.files and any(re.fullmatch(runner.files, path) for path in inner):
                yield Suite(folder, runner.family, runner.run, runner.some, declared=False)


def affected_tests(graph: CodeGraph, changed: Collection[str]) -> list[str]:
    """The test files that changed, and for each other file those that import it by the shortest way."""
    found = set[str]()
    for path in changed:
        seen, level = set[str](), {path}
        while level and not (tests := set(filter(_is_test_file, level))):
            seen |= level
            level = {importer for file in level for importer in graph.importers.get(file, ())} - seen
        namesake = re.compile(rf"(?:test_)?{re.escape(_stem(path))}(?:_test)?")
        found |= tests | {file for file in graph.imports if _is_test_file(file) and namesake.fullmatch(_stem(file))}
    return sorted(found)


def _stem(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]


def _is_test_file(path: str) -> bool:
    """Helpers and fixtures among the tests are not."""
    return classify(path) is Role.TEST and bool(re.search(r"(?i)(?<!conf)test|spec", path.rpartition("/")[2]))


@dataclass(frozen=True)
class Report:
    finished: Finished
    passed: int
    failed: Counter[str]
    """The tests that the runner named."""
    complaints: Counter[str]
    """If it failed and named none: the lines that tell of trouble, without their times and line numbers."""
    families: frozenset[str]
    """Of the runners that were seen to run tests."""
    found_none: bool


def read_report(finished: Finished) -> Report:
    output = _COLOUR.sub("", finished.output)
    passed, failed, families, found_none = 0, Counter[str](), set[str](), False
    for form in _rules().format.values():
        ran = _total(form.ran, output) - _total(form.skipped, output)
        names = [" ".join(name.split()) for name in re.findall(form.failed, output, re.MULTILINE)]
        if not finished.exit_code and not ran:
            names = []  # a test only printed something that looks like a failure
        failed.update(names)
        found_none |= bool(form.none and re.search(form.none, output, re.MULTILINE))
        if ran > len(names):
            passed += ran - len(names)
            families.add(form.family)
    complaints = Counter[str]()
    if finished.exit_code and not failed and not (found_none and not passed):
        lines = (_VARYING.sub("", line).strip() for line in output.split("\n") if _TROUBLE.search(line))
        complaints.update([f"exit code {finished.exit_code}", *lines])
    return Report(finished, passed, failed, complaints, frozenset(families), found_none)


def complaint(output: str) -> str:
    """The first line that names an error, or else the last that tells of trouble."""
    lines = [" ".join(line.split()) for line in _COLOUR.sub("", output).split("\n") if _TROUBLE.search(line)]
    return next(filter(_ERROR.match, lines), lines[-1] if lines else "")


def _total(pattern: str, output: str) -> int:
    matches = re.finditer(pattern, output, re.MULTILINE) if pattern else ()
    return sum(sum(map(int, match.groups("0"))) if match.re.groups else 1 for match in matches)
