"""What the tools work on during one run or evaluation: a scratch copy, a shell and the repository's indexes."""

import io
import shutil
import stat
from functools import cached_property
from pathlib import Path
from typing import Self

from repotell.engine.agent.commands.shell import Shell
from repotell.engine.agent.copy.changes import UNSEEN, Difference, difference
from repotell.engine.agent.copy.copying import MAX_COPIED_BYTES, TreeCopy
from repotell.engine.agent.copy.files import free_name, is_taken
from repotell.engine.agent.copy.scratch import Scratch
from repotell.engine.agent.copy.secrets import Secrets
from repotell.engine.agent.tools.editing import syntax_problem
from repotell.engine.agent.tools.registry import ToolError
from repotell.engine.git.objects import MAX_FILE_BYTES
from repotell.engine.git.runner import native
from repotell.engine.home.settings import Settings
from repotell.engine.repository import Repository
from repotell.engine.text.paths import Role, is_secret, sniff
from repotell.job import Job

_MOST_LARGE_TEXT_BYTES = 200_000_000


class Workbench:
    """Nothing is copied until a tool needs it. With no repository, the folder starts empty."""

    def __init__(self, repository: Repository | None, settings: Settings, job: Job) -> None:
        self.repository = repository
        self.settings = settings
        self.job = job
        self.attached: dict[str, Repository] = {}
        """Other repositories, by the read-only folder that holds each."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for other in self.attached.values():
            other.close()
        if self.copied:
            self.scratch.close()

    @property
    def copied(self) -> bool:
        return "scratch" in vars(self)

    @cached_property
    def scratch(self) -> Scratch:
        return Scratch(self.repository.checkout if self.repository else None, self.job)

    @cached_property
    def shell(self) -> Shell:
        return Shell(self.scratch, self.settings, self.job)

    @cached_property
    def secrets(self) -> Secrets:
        """Those in the copy when this is first used, which is before the model's first step."""
        secrets, files = Secrets(), self.scratch.listing("").files
        regular = sorted((facts.st_size, path) for path, facts in files.items() if stat.S_ISREG(facts.st_mode))
        room = _MOST_LARGE_TEXT_BYTES
        for count, (size, path) in enumerate(regular):
            if not count % 500 or size > MAX_FILE_BYTES:
                self.job.progress("Looking for secrets to hide", count, len(regular))
            file = self.scratch.tree / native(path)
            if size <= MAX_FILE_BYTES:
                secrets.learn(path, file.read_bytes())
            elif size <= room and not _is_binary(file):
                room -= size
                secrets.learn(path, file.read_bytes())
        return secrets

    @cached_property
    def inputs_folder(self) -> str:
        return self.scratch.add_folder("inputs", writable=False)

    @cached_property
    def outputs_folder(self) -> str:
        return self.scratch.add_folder("outputs", writable=True)

    @cached_property
    def _attached_folder(self) -> str:
        return self.scratch.add_folder("attached", writable=False)

    def add_input(self, file: Path) -> str:
        """Copy a file in, and return its path there."""
        target = free_name(self.scratch.tree / self.inputs_folder / file.name)
        shutil.copyfile(file, target)
        return f"{self.inputs_folder}/{target.name}"

    def attach(self, other: Repository) -> str:
        target = free_name(self.scratch.tree / self._attached_folder / other.name)
        self.attached[folder := f"{self._attached_folder}/{target.name}"] = other
        TreeCopy(target, self.scratch.folder / "originals").fill(other.checkout, self.job)
        return folder

    def difference(self) -> Difference:
        """To the repository's files."""
        return difference(self.scratch, self.secrets) if self.repository and self.copied else Difference()

    def output_files(self) -> dict[str, int]:
        """Each one's size. With no repository, every file that was made is an output."""
        found = self.scratch.listing(self.outputs_folder if self.repository else "").files.items()
        made = ((path, facts) for path, facts in found if self.scratch.extras.get(path.split("/")[0], True))
        return dict(sorted((path, facts.st_size) for path, facts in made if stat.S_ISREG(facts.st_mode)))

    def read(self, written: str) -> bytes:
        """A text file's bytes."""
        path, place = self.scratch.locate(written)
        if place.is_dir():
            raise ToolError(f"{path} is a folder.", "List it with tree.")
        if not place.is_file():
            raise ToolError(f"There is no file {path}.", self._suggestion(path))
        if is_secret(path) and path not in self.scratch.written and self._from_repository(path):
            raise ToolError(f"{path} may hold secrets, so it is not read.", "Go on without it.")
        if place.stat().st_size > MAX_FILE_BYTES:
            raise ToolError(f"{path} is over {MAX_FILE_BYTES // 10**6} MB.", "Look at it with run, with head or grep.")
        if b"\0" in (content := place.read_bytes())[:8000]:
            raise ToolError(f"{path} is not text.", "Read it with a program, through run.")
        return content

    def write(self, written: str, content: bytes) -> str:
        """Write a file, unless that would leave it unable to parse, and return its plain path."""
        path, place = self.scratch.locate(written, writing=True)
        if place.exists() and not place.is_file():
            raise ToolError(f"{path} is not a file.", "Give the path of a file.")
        if len(content) > MAX_COPIED_BYTES:
            raise ToolError(f"The text is over {MAX_COPIED_BYTES // 10**6} MB.", "Write less.")
        before = place.read_bytes() if place.exists() else None
        if before is None and self._is_unseen(path):
            raise ToolError(f"{path} was not written, because {UNSEEN}.", "Leave it alone.")
        if len(content) <= MAX_FILE_BYTES and (problem := syntax_problem(path, before, content)):
            raise ToolError(f"{path} was not changed, because it would not parse: {problem}.", "Mend that and retry.")
        place.parent.mkdir(parents=True, exist_ok=True)
        if before is not None:
            place.chmod(place.stat().st_mode | stat.S_IWUSR)
        place.write_bytes(content)
        self.scratch.written.add(path)
        return path

    def _is_unseen(self, path: str) -> bool:
        root, copied = self.scratch.real_tree, self.scratch.copy.originals
        return root is not None and path not in copied and is_taken(root, path, copied)

    def _from_repository(self, path: str) -> bool:
        top = path.split("/")[0]
        return top not in self.scratch.extras or any(path.startswith(f"{folder}/") for folder in self.attached)

    def _suggestion(self, path: str) -> str:
        from rapidfuzz import fuzz, process

        known, name = sorted(self.scratch.listing("").files), path.rpartition("/")[2].casefold()
        near = [found for found in known if found.rpartition("/")[2].casefold() == name][:3]
        near = near or [
            found for found, *_ in process.extract(path, known, scorer=fuzz.ratio, limit=3, score_cutoff=70)
        ]
        return f"Did you mean {' or '.join(near)}?" if near else "Find it with tree, or create it with write_file."


def _is_binary(file: Path) -> bool:
    with file.open("rb") as opened:
        return sniff(opened.read(io.DEFAULT_BUFFER_SIZE)) is Role.BINARY
