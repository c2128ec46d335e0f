"""The labelled prompts in resources/requests and routing_prompts, and the invented repositories that they speak of."""

import hashlib
import os
import random
import re
import subprocess
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import empty_home

from repotell import Workspace, resources
from repotell.engine.prompts.vocabulary import vocabulary
from repotell.engine.routing.route import Route

FOLDER = Path(__file__).with_name("routing_prompts")

_DRAWS = 8
_SOURCES = {
    ".py": ("class {}:\n    pass\n", "def {}():\n    pass\n"),
    ".ts": ("export class {} {{}}\n", "export function {}() {{}}\n"),
    ".go": ("type {} struct{{}}\n", "func {}() {{}}\n"),
    ".rs": ("pub struct {};\n", "pub fn {}() {{}}\n"),
}


@dataclass(frozen=True)
class Example:
    name: str
    """Of its class."""
    repository: str
    voice: str
    prompt: str
    label: str

    def is_met_by(self, route: Route) -> bool:
        """Whether the route is wholly right: its intent, its tags, person or thing, and its problem."""
        problem = self.label[1:] if re.match("![a-z]", self.label) else None
        if self.name not in (route.intent, route.kind) or route.problem != problem:
            return False
        if route.problem:
            return True
        if self.name == "release_notes":
            return f"{route.from_ or ''}..{route.to or ''}" == (self.label or "..")
        if self.name == "question" and route.kind == "explain":  # the earlier batches are labelled by intent alone
            return self.voice != "unseen-work"
        named = next(filter(None, map(route.parameters.get, ("person", "author", "thing"))), "")
        return bool(named.partition(" <")[0] == self.label)


def examples() -> Iterator[Example]:
    """A file is named after its class. A heading gives the repository and the voice of the lines below it."""
    for file in _request_files():
        for (repository, voice), prompt, label in _read(file):
            yield Example(file.stem, repository, voice, prompt, label)


def unseen_examples() -> Iterator[Example]:
    """These are never trained on. A heading gives the repository and the class."""
    for file in sorted(FOLDER.glob("unseen*.txt")):
        for (repository, name), prompt, label in _read(file):
            yield Example(name, repository, file.stem, prompt, label)


def digest() -> str:
    """Of all the data that training reads."""
    word_lists = [resources.path(f"routing/{name}.toml") for name in ("concepts", "topics")]
    files = [*_request_files(), *word_lists, FOLDER / "asides.list", FOLDER / "repositories.toml"]
    return hashlib.sha256("".join(file.name + file.read_text("utf-8") for file in files).encode()).hexdigest()


def _request_files() -> list[Path]:
    return sorted(resources.path("requests").glob("*.txt"))


def _read(file: Path) -> Iterator[tuple[list[str], str, str]]:
    heading = ["orbit", "plain"]
    for line in file.read_text("utf-8").splitlines():
        if re.fullmatch(r"\[\w+ \w+\]", line):
            heading = line.strip("[]").split()
        elif line and not line.startswith("# "):
            prompt, _, label = line.partition(" | ")
            for wording in _wordings(prompt.replace("\\n", "\n")):
                yield heading, wording, label


def _wordings(prompt: str) -> list[str]:
    """A few of the ways to choose from each [[one/other]]."""
    chance = random.Random(prompt)
    drawn = (re.sub(r"\[\[(.*?)\]\]", lambda group: chance.choice(group[1].split("/")), prompt) for _ in range(_DRAWS))
    return list(dict.fromkeys(wording.replace("  ", " ").strip() for wording in drawn))


@contextmanager
def repositories() -> Iterator[dict[str, Workspace]]:
    with tempfile.TemporaryDirectory() as parent, empty_home(), ExitStack() as opened:
        described = tomllib.loads((FOLDER / "repositories.toml").read_text("utf-8"))
        yield {
            name: opened.enter_context(Workspace(_build(Path(parent, name), description), model=None))
            for name, description in described.items()
        }


def _build(folder: Path, description: dict[str, Any]) -> Path:
    files = {path: _source(path, symbols.split()) for path, symbols in description["files"].items()}
    words = vocabulary().topic_words
    prose = (
        [*words["technology"][::2], *words["computing"], *words["everyday"][::5]] if description.get("wordy") else []
    )
    files["README.md"] = "\n".join([f"# {folder.name}", *prose]) + "\n"
    people, tags = description["people"], description["tags"]
    stream = []
    for number in range(max(len(people), len(tags) + 1)):
        who = f"{people[number % len(people)]} {1_700_000_000 + number * 86_400} +0000"
        stream.append(f"commit refs/heads/main\nmark :{number + 1}\ncommitter {who}\ndata 4\nWork\n")
        if number == 0:
            stream += [f"M 644 inline {path}\ndata {len(text.encode())}\n{text}\n" for path, text in files.items()]
        if number < len(tags):
            stream.append(f"reset refs/tags/{tags[number]}\nfrom :{number + 1}\n\n")
    folder.mkdir()
    env = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull}
    for command, feed in (("init -qb main", ""), ("fast-import --quiet", "".join(stream)), ("reset -q --hard", "")):
        subprocess.run(["git", *command.split()], cwd=folder, input=feed.encode(), env=env, check=True)
    return folder


def _source(path: str, symbols: list[str]) -> str:
    kind, function = _SOURCES[Path(path).suffix]
    return "\n".join((kind if symbol.istitle() else function).format(symbol) for symbol in symbols)
