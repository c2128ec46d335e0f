"""The walls around a command: bubblewrap, with the system's programs readable and one folder writable."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from repotell.engine.agent.commands import borrowing
from repotell.engine.agent.commands.toolchain import Toolchain
from repotell.engine.agent.copy.scratch import Scratch
from repotell.programs import find_program

PACKAGES = "/run/repotell/packages"
PROGRAMS = "/run/repotell/bin"
EMPTY_FOLDER = Path("/workspace")

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store")
_SETTINGS = ("alternatives", "ld.so.cache", "localtime", "mime.types", "protocols", "services", "fonts")
_JAVA = ("java*", "maven")
_TRUST = ("ssl/certs", "ssl/openssl.cnf", "pki/tls/certs", "pki/ca-trust", "ca-certificates", "crypto-policies")
_NETWORK = ("resolv.conf", "hosts", "nsswitch.conf")
# As process 1, the shell takes every other process with it, so none can touch the copy after the command.
_ISOLATION = ("--unshare-all", "--die-with-parent", "--new-session", "--as-pid-1", "--cap-drop", "ALL")
_NO_NAMESPACES = ("--unshare-user", "--disable-userns")
_TEMPORARY_BYTES = 1 << 30
_APPROVAL = "Until then, each command needs your approval."


@dataclass(frozen=True)
class SandboxStatus:
    ok: bool
    detail: str
    remedy: str = ""
    program: str = ""
    recent: bool = False
    """Whether it has the options that came with bubblewrap 0.8."""


def sandbox_status() -> SandboxStatus:
    """Whether a sandbox really starts on this machine."""
    if not sys.platform.startswith("linux"):
        return SandboxStatus(False, "There is no sandbox on this system.", "Each command needs your approval.")
    if not (program := find_program("bwrap")):
        return SandboxStatus(False, "bubblewrap is not installed.", f"Install the bubblewrap package. {_APPROVAL}")
    return _probe(program)


@cache
def _probe(program: str) -> SandboxStatus:
    complaint = ""
    for recent in (True, False):
        try:
            command = [program, *_walls(recent), "/bin/sh", "-c", ":"]
            done = subprocess.run(command, env={}, stdin=subprocess.DEVNULL, capture_output=True, timeout=20)
        except (OSError, subprocess.TimeoutExpired) as error:
            complaint = type(error).__name__
            break
        if not done.returncode:
            return SandboxStatus(True, "Commands run in bubblewrap.", program=program, recent=recent)
        complaint = " ".join(done.stderr.decode(errors="replace").split()).rstrip(".")
    remedy = f"Allow it unprivileged user namespaces (on Ubuntu, with an AppArmor profile). {_APPROVAL}"
    return SandboxStatus(False, f"bubblewrap cannot start: {complaint}.", remedy)


@lru_cache(maxsize=8)
def _has_overlays(status: SandboxStatus, home: Path) -> bool:
    """They need a recent bubblewrap and kernel, and a file system under `home` that can hold one."""
    with tempfile.TemporaryDirectory(dir=home, ignore_cleanup_errors=True) as folder:
        lower, upper, work = (tempfile.mkdtemp(dir=folder) for _ in range(3))
        overlay = ["--overlay-src", lower, "--overlay", upper, work, "/tmp/home"]
        command = [status.program, *_walls(status.recent), *overlay, "/bin/sh", "-c", ": > /tmp/home/written"]
        return not subprocess.run(command, env={}, stdin=subprocess.DEVNULL, capture_output=True).returncode


def mount_point(scratch: Scratch) -> Path:
    """The copy stands where the original does, so that an editable install runs the edited code."""
    return scratch.checkout.root if scratch.checkout else EMPTY_FOLDER


def is_system(place: Path) -> bool:
    return any(place.is_relative_to(folder) for folder in _SYSTEM)


def wrapper(status: SandboxStatus, scratch: Scratch, toolchain: Toolchain, *, network: bool) -> list[str]:
    """The start of a command line that runs the rest in the sandbox."""
    root = mount_point(scratch)

    def needed(place: Path) -> bool:
        return not is_system(place) and not place.is_relative_to(root)

    line = [status.program, *_walls(status.recent), *_readable(filter(needed, toolchain.readable))]
    for link, target in dict(toolchain.links).items():
        if needed(link) and not any(link.is_relative_to(folder) for folder in toolchain.readable):
            line += ["--symlink", str(target), str(link)]
    line += ["--symlink", str(toolchain.python), f"{PROGRAMS}/python"]  # a system may have only python3
    for name, folder in () if network else toolchain.downloads.items():
        line += ["--ro-bind-try", str(folder), f"/tmp/home/{name}"]
    if network:
        line += ["--share-net", *_readable(_in_etc(_NETWORK))]
    for name, text in _accounts(network).items():
        (scratch.folder / name).write_text(text)
        line += ["--ro-bind", str(scratch.folder / name), f"/etc/{name}"]
    line += ["--bind", str(scratch.folder / "packages"), PACKAGES, "--bind", str(scratch.tree), str(root)]
    if scratch.borrowed:
        line += borrowing.mounts(scratch, root, overlays=_has_overlays(status, scratch.folder))
    for name, writable in scratch.extras.items():
        if not writable and not (scratch.tree / name).is_symlink():
            line += ["--ro-bind-try", str(scratch.tree / name), str(root / name)]
    return [*line, "--remount-ro", "/", "--chdir", str(root)]


def _walls(recent: bool) -> list[str]:
    line = [*_ISOLATION, *(_NO_NAMESPACES if recent else ()), "--hostname", "localhost"]
    for folder in map(Path, _SYSTEM):
        line += ["--symlink", str(folder.readlink()), str(folder)] if folder.is_symlink() else _readable([folder])
    line += [*_readable(_in_etc(_SETTINGS + _JAVA + _TRUST)), "--proc", "/proc", "--dev", "/dev"]
    for temporary in ("/dev/shm", "/tmp"):
        line += [*(("--size", str(_TEMPORARY_BYTES)) if recent else ()), "--tmpfs", temporary]
    return [*line, "--remount-ro", "/dev", "--dir", "/tmp/home"]


def _in_etc(patterns: Iterable[str]) -> Iterator[Path]:
    return (place for pattern in patterns for place in Path("/etc").glob(pattern))


def _readable(places: Iterable[Path]) -> list[str]:
    return [part for place in places for part in ("--ro-bind-try", str(place), str(place))]


def _accounts(network: bool) -> dict[str, str]:
    """Stand-ins for files that many programs read, and that would name the machine's people and neighbours."""
    files = {"passwd": f"user:x:{os.getuid()}:{os.getgid()}::/tmp/home:/bin/sh\n", "group": f"user:x:{os.getgid()}:\n"}
    return files if network else files | {"hosts": "127.0.0.1 localhost\n::1 localhost\n"}
