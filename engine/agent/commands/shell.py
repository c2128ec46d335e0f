"""Runs commands on the scratch copy: in the sandbox, or else one by one with the user's approval."""

import os
import shlex
import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import psutil

from repotell.engine.agent.commands import borrowing, sandbox
from repotell.engine.agent.commands.toolchain import Toolchain, find_toolchain
from repotell.engine.agent.copy.scratch import Scratch
from repotell.engine.agent.tools.registry import ToolError
from repotell.engine.git.runner import native
from repotell.engine.home.settings import Settings
from repotell.job import Job
from repotell.programs import lookup_variables, search_path

KEPT_OUTPUT_BYTES = 1_000_000
MAX_OUTPUT_BYTES = 50_000_000
MAX_COMMAND_CHARACTERS = 30_000
STOPPED = 124

_MAX_PROCESSES = 512
_MAX_FILE_BLOCKS = 4 << 20  # of 512 or 1,024 bytes, as the shell counts
_PLAIN = {"LANG": "C.UTF-8", "TERM": "dumb", "NO_COLOR": "1"}
_PLAIN_PYTHON = {"PYTHONDONTWRITEBYTECODE": "1", "PYTHONUNBUFFERED": "1", "PYTHONIOENCODING": "utf-8"}
_WINDOWS = ("SYSTEMROOT", "SYSTEMDRIVE", "COMSPEC", "PATHEXT", "WINDIR", "PROGRAMFILES", "PROGRAMDATA")
_FOR_INSTALLING = ("http_proxy", "https_proxy", "no_proxy", "pip_index_url", "pip_trusted_host", "npm_config_registry")

# After the standard library but before installed packages, so that Python imports the edited code, installed or not.
_IMPORT_THE_COPY = """import sys
at = next((at for at, path in enumerate(sys.path) if path.endswith("-packages")), len(sys.path))
sys.path[at:at] = {}
"""


class Refused(ToolError):
    """The user did not approve, or nobody could be asked."""


@dataclass(frozen=True)
class Finished:
    command: str
    exit_code: int
    output: str
    seconds: float = 0


class Running:
    """A command's process, which a watchdog stops at a limit. `reason` then says which."""

    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        self.process = process
        self.reason = ""
        self._leader: psutil.Process | None = None
        with suppress(psutil.NoSuchProcess):  # on Windows, one that has already ended
            self._leader = psutil.Process(process.pid)

    def stop(self, reason: str = "") -> None:
        self.reason = self.reason or reason
        for member in self._members():
            with suppress(psutil.Error):
                member.kill()
        if hasattr(os, "killpg"):  # reaches those whose parent has gone
            with suppress(OSError):
                os.killpg(self.process.pid, 9)

    def watch(self, seconds: float, megabytes: int, over: threading.Event) -> None:
        deadline = time.monotonic() + seconds
        while not over.wait(0.2):
            members = self._members()
            if time.monotonic() > deadline:
                self.stop(f"it ran for more than {seconds:g} seconds")
            elif len(members) > _MAX_PROCESSES:
                self.stop(f"it started more than {_MAX_PROCESSES} processes")
            elif sum(map(_private_bytes, members)) > megabytes << 20:
                self.stop(f"it used more than {megabytes:,} MB of memory")
            elif not members:  # what it left in the background would hold the output open
                self.stop()

    def _members(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            if self._leader and self._leader.status() != psutil.STATUS_ZOMBIE:
                return [*self._leader.children(recursive=True), self._leader]
        return []


class Shell:
    def __init__(self, scratch: Scratch, settings: Settings, job: Job) -> None:
        self._scratch = scratch
        self._settings = settings
        self._job = job
        self._packages = scratch.folder / "packages"
        self._packages.mkdir(exist_ok=True)
        root = sandbox.mount_point(scratch) if sandbox.sandbox_status().ok else scratch.tree
        folders = [str(root / name) for name in ("src", "") if (scratch.tree / name).is_dir()]
        (self._packages / "sitecustomize.py").write_text(_IMPORT_THE_COPY.format(ascii(folders)))

    @cached_property
    def toolchain(self) -> Toolchain:
        root = sandbox.mount_point(self._scratch)
        borrowed = (root / native(path) for path in self._scratch.borrowed)
        return find_toolchain(self._scratch.tree, [folder for folder in borrowed if (folder / "pyvenv.cfg").is_file()])

    def run(
        self,
        command: str,
        *,
        network: bool = False,
        variables: Mapping[str, str] | None = None,
        kept_bytes: int = KEPT_OUTPUT_BYTES,
    ) -> Finished:
        """Standard output and errors together; of a long output, its start and end."""
        if not command.strip() or "\0" in command or len(command) > MAX_COMMAND_CHARACTERS:
            raise ToolError("The command is empty, too long or not text.", "Write a script to a file, and run that.")
        program = "/bin/bash" if Path("/bin/bash").exists() else "/bin/sh"
        head, tail, total = bytearray(), bytearray(), 0
        line = command if os.name == "nt" else [program, "-c", command]
        with self.started(line, command, network=network, variables=variables) as running:
            begun = time.monotonic()
            self._scratch.note_command(command)
            assert running.process.stdin and running.process.stdout
            running.process.stdin.close()
            while block := os.read(running.process.stdout.fileno(), 1 << 16):
                (head if len(head) < kept_bytes // 2 else tail).extend(block)
                del tail[: -kept_bytes // 2]
                if (total := total + len(block)) > MAX_OUTPUT_BYTES:
                    running.stop(f"it printed more than {MAX_OUTPUT_BYTES // 10**6} MB")
                    break
            status = running.process.wait()
        gap = f"\n[{cut:,} bytes left out]\n".encode() if (cut := total - len(head) - len(tail)) else b""
        output = _printed(bytes(head + gap + tail))
        if running.reason:
            return Finished(command, STOPPED, f"{output}\n[Stopped: {running.reason}.]".lstrip("\n"))
        return Finished(command, status, output, time.monotonic() - begun)

    @contextmanager
    def started(
        self, line: list[str] | str, shown: str, *, network: bool = False, variables: Mapping[str, str] | None = None
    ) -> Iterator[Running]:
        """`shown` is what the user approves. Leaving the block stops all that the command started."""
        status = sandbox.sandbox_status()
        self._approve(status, shown, network)
        if os.name != "nt":
            limits = f"ulimit -c 0; ulimit -f {_MAX_FILE_BLOCKS}; ulimit -d {self._settings.command_megabytes << 10}"
            line = ["/bin/sh", "-c", f'{{ {limits}; }} 2>/dev/null; "$@"; exit $?', "sh", *line]
        if status.ok:
            line = [*sandbox.wrapper(status, self._scratch, self.toolchain, network=network), *line]
        else:
            borrowing.link(self._scratch, sandbox.mount_point(self._scratch))
        over = threading.Event()
        with subprocess.Popen(
            line,
            shell=isinstance(line, str),
            cwd=self._scratch.tree,
            env={**self._environment(status.ok, network), **(variables or {})},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ) as process:
            running = Running(process)
            bounds = (self._settings.command_seconds, self._settings.command_megabytes, over)
            threading.Thread(target=running.watch, args=bounds, daemon=True).start()
            try:
                with self._job.on_cancel(running.stop):
                    yield running
            finally:
                over.set()
                running.stop()

    def _approve(self, status: sandbox.SandboxStatus, shown: str, network: bool) -> None:
        if status.ok and not network:
            return
        if status.ok:
            question = "Run this command with access to the network? It can read the scratch copy."
        else:
            question = "Run this command without a sandbox? It can reach your files and the network."
        if not self._job.approve(question, shown):
            why = "It needs the network" if status.ok else status.detail.rstrip(".")
            raise Refused(f"The command was not run. {why}, and the user did not approve it.", "Go on without it.")

    def _environment(self, sandboxed: bool, network: bool) -> dict[str, str]:
        usual = search_path()
        if sandboxed:
            system = [folder for folder in usual if sandbox.is_system(Path(folder))]
            usual = [*system, "/usr/local/bin", "/usr/bin", "/bin", sandbox.PROGRAMS]
            home, temporary, packages = "/tmp/home", "/tmp", sandbox.PACKAGES
        else:
            (self._scratch.folder / "home").mkdir(exist_ok=True)
            home = temporary = str(self._scratch.folder / "home")
            packages = str(self._packages)
        first = (str(folder) for folder in self.toolchain.folders if not sandbox.is_system(folder))
        path = dict.fromkeys([*first, f"{packages}{os.sep}bin", *usual])
        passed = {
            name: value
            for name, value in os.environ.items()
            if name.upper() in _WINDOWS or (network and name.lower() in _FOR_INSTALLING and "@" not in value)
        }
        own = dict.fromkeys(("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"), home)
        own |= dict.fromkeys(("TMPDIR", "TEMP", "TMP"), temporary)
        own |= {"USER": "user", "USERNAME": "user", "PIP_TARGET": packages}
        own["GOCACHE"] = f"{packages}{os.sep}.go-cache"  # else each command compiles the standard library again
        places = lookup_variables() | {"PATH": os.pathsep.join(path), "PYTHONPATH": packages}
        ceiling = {} if sandboxed else {"GIT_CEILING_DIRECTORIES": str(self._scratch.folder)}
        return passed | _PLAIN | _PLAIN_PYTHON | self.toolchain.variables | own | places | ceiling


def command_line(words: Iterable[str]) -> str:
    """Quoted for the shell that runs commands here. To cmd, a single quote is a letter."""
    if sys.platform != "win32":
        return shlex.join(words)
    return " ".join(word if shlex.quote(word) == word else f'"{word}"' for word in words)


def _printed(output: bytes) -> str:
    """On Windows, cmd and older programs print in the console's code page, between the UTF-8 lines of others."""
    if os.name != "nt":
        return output.decode(errors="replace")
    lines = []
    for line in output.replace(b"\r\n", b"\n").split(b"\n"):
        try:
            lines.append(line.decode())
        except UnicodeDecodeError:
            lines.append(line.decode("oem", errors="replace"))
    return "\n".join(lines)


def _private_bytes(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        memory = process.memory_info()
        return int(memory.rss - getattr(memory, "shared", 0))
    return 0
