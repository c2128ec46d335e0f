"""The labelled prompts in routing_prompts/, and the invented repositories that they speak of."""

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

from repotell import Workspace
from repotell.engine.prompts.vocabulary import vocabulary
from repotell.engine.routing.route import Route

FOLDER = Path(__file__).with_name("routing_prompts")
UNSEEN = "unseen"
"""Batches whose names start so are never trained on."""

_DRAWS = 8
_SOURCES = {
    ".py": ("class {}:\n    pass\n", "def {}():\n    pass\n"),
    ".ts": ("export class {} {{}}\n", "export function {}() {{}}\n"),
    ".go": ("type {} struct{{}}\n", "func {}() {{}}\n"),
    ".rs": ("pub struct {};\n", "pub fn {}() {{}}\n"),
}


@dataclass(frozen=True)
class Example:
    batch: str
    repository: str
    intent: str
    prompt: str
    label: str

    def is_met_by(self, route: Route) -> bool:
        """Whether the route is wholly right: its intent, its tags or person, and its problem."""
        if route.intent != self.intent or route.problem != (self.label[1:] if self.label[:1] == "!" else None):
            return False
        if route.problem:
            return True
        if self.intent == "release_notes":
            return f"{route.from_ or ''}..{route.to or ''}" == (self.label or "..")
        return (route.person or "") == self.label


def examples() -> Iterator[Example]:
    for file in sorted(FOLDER.glob("*.txt")):
        repository = intent = ""
        for line in file.read_text("utf-8").splitlines():
            if re.match(r"\[\w", line):
                repository, intent = line.strip("[]").split()
            elif line and not line.startswith("#"):
                prompt, _, label = line.partition(" | ")
                for wording in _wordings(prompt.replace("\\n", "\n")):
                    yield Example(file.stem, repository, intent, wording, label)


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
