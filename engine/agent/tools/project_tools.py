"""A repository's own tools, in `.repotell/tools/*.py`. They are its code, so they run only with consent."""

import hashlib
import os
import sys
import threading
import traceback
from dataclasses import dataclass, replace
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Literal

from repotell.engine.agent.copy.files import obstacle
from repotell.engine.agent.stored.store import FORMAT, read_record, write_record
from repotell.engine.agent.tools.registry import ToolRegistry
from repotell.engine.home.storage import data_folder, storage_errors, write_atomically
from repotell.errors import RequestError
from repotell.job import Job

FOLDER = ".repotell/tools"
MAX_TOOL_FILE_BYTES = 1_000_000


@dataclass(frozen=True)
class ToolFile:
    name: str
    source: str
    tools: tuple[str, ...] = ()
    error: str | None = None


@dataclass(frozen=True)
class _Consent:
    digest: str
    format: int = FORMAT


class ProjectTools:
    def __init__(self, root: Path, registry: ToolRegistry) -> None:
        self._root = root
        self._registry = registry
        self._lock = threading.RLock()
        self._loaded: dict[str, ToolFile] = {}

    def files(self) -> list[ToolFile]:
        """In sorted order, with the tools or the error of each one's last load. Runs nothing."""
        with self._lock:
            return [self._as_loaded(file) for file in self._read()]

    def consent(self) -> Literal["none", "needed", "changed", "given"]:
        return self._consent_to(self._read())

    def ask(self, job: Job) -> bool:
        """Show the files to the user. If they agree, remember it, and load exactly what they saw."""
        files = self._read()
        shown = "\n\n".join(f"# {FOLDER}/{file.name}\n{file.source}" for file in files)
        question = "Load this repository's tools? They run outside the sandbox, with all your rights."
        if not (files and job.approve(question, shown)):
            return False
        write_record(self._consent_file(), _Consent(_digest(files)))
        self._load(files)
        return True

    def revoke(self) -> None:
        with storage_errors():
            self._consent_file().unlink(missing_ok=True)
        self._load([])

    def load(self) -> list[ToolFile]:
        """Run the files, replacing what they registered before. The caller vouches for them."""
        return self._load(self._read())

    def refresh(self, job: Job, *, trusted: bool) -> None:
        """Before a use: load what has consent and has changed, and drop what has lost it."""
        files = self._read()
        consent = "given" if trusted else self._consent_to(files)
        if consent == "given":
            if _digest(files) != _digest(list(self._loaded.values())):
                self._load(files)
        elif consent == "changed" and not self.ask(job):
            self._load([])
            job.warn(f"The tools in {FOLDER} changed since you agreed to them, so they were not loaded.")
        elif consent != "changed" and _digest(files) != _digest(list(self._loaded.values())):
            self._load([])
        for file in list(self._loaded.values()):
            if file.error:
                job.warn(f"{FOLDER}/{file.name} could not be loaded: {file.error}")

    def write(self, name: str, source: str) -> Path:
        """Write a tool file whole or not at all. It is not loaded."""
        folder = self._root / FOLDER
        given = Path(name.replace("\\", "/").removeprefix("./").removeprefix(f"{FOLDER}/"))
        file = folder / (given if given.suffix else f"{given}.py")
        if file.parent != folder or file.suffix != ".py" or file.name.startswith(".") or "\0" in name:
            raise RequestError(f"{name} is not a Python file directly in {FOLDER}.", "Give a name such as maths.py.")
        if obstacle(self._root, f"{FOLDER}/{file.name}") or file.is_symlink():
            raise RequestError(
                f"{FOLDER}/{file.name} is behind a link.", "Replace the link with a real folder or file."
            )
        with storage_errors():
            folder.mkdir(parents=True, exist_ok=True)
            write_atomically(file, source.encode())
        return file

    def _read(self) -> list[ToolFile]:
        found = []
        for file in sorted((self._root / FOLDER).glob("[!.]*.py")):
            if file.is_symlink() or obstacle(self._root, f"{FOLDER}/{file.name}") or not file.is_file():
                found.append(ToolFile(file.name, "", error="it is a link, or not a file."))
            elif file.stat().st_size > MAX_TOOL_FILE_BYTES:
                found.append(ToolFile(file.name, "", error=f"it is over {MAX_TOOL_FILE_BYTES // 10**6} MB."))
            else:
                try:
                    found.append(ToolFile(file.name, decode_source(file.read_bytes())))
                except (OSError, SyntaxError, UnicodeDecodeError) as error:
                    found.append(ToolFile(file.name, "", error=f"it cannot be read as Python text: {error}."))
        return found

    def _as_loaded(self, file: ToolFile) -> ToolFile:
        loaded = self._loaded.get(file.name)
        return loaded if loaded and loaded.source == file.source else file

    def _consent_file(self) -> Path:
        return data_folder("consents") / f"{hashlib.sha256(os.fsencode(self._root)).hexdigest()[:20]}.json"

    def _consent_to(self, files: list[ToolFile]) -> Literal["none", "needed", "changed", "given"]:
        if not files:
            return "none"
        if not (stored := read_record(self._consent_file(), _Consent)):
            return "needed"
        return "given" if stored.digest == _digest(files) else "changed"

    def _load(self, files: list[ToolFile]) -> list[ToolFile]:
        with self._lock:
            for info in self._registry.list():
                if info.origin.startswith(FOLDER):
                    self._registry.unregister(info.name)
            self._loaded = {file.name: file if file.error else self._run(file) for file in files}
            return list(self._loaded.values())

    def _run(self, file: ToolFile) -> ToolFile:
        module = ModuleType(f"repotell_project_tools_{Path(file.name).stem}")
        module.__file__ = str(self._root / FOLDER / file.name)
        sys.modules[module.__name__] = module  # dataclasses look their module up
        try:
            # From the text that was read, not the file: it cannot change in between, and no .pyc is written or read.
            exec(compile(file.source, module.__file__, "exec", dont_inherit=True), vars(module))
            added = self._registry.register_object(module, origin=f"{FOLDER}/{file.name}")
        except (Exception, SystemExit) as error:
            frames = traceback.walk_tb(error.__traceback__)
            lines = [line for frame, line in frames if frame.f_code.co_filename == module.__file__]
            return replace(file, error=f"{type(error).__name__}: {error}" + (f" (line {lines[-1]})" if lines else ""))
        return replace(file, tools=tuple(info.name for info in added))


def _digest(files: list[ToolFile]) -> str:
    return hashlib.sha256(ascii([(file.name, file.source) for file in files]).encode()).hexdigest()
