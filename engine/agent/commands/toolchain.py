"""The interpreters that a project's commands need, and the least that must be readable for them to start."""

import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from repotell.programs import find_program

_PARTS = ("bin", "lib", "lib64", "include", "pyvenv.cfg")
_MOST_LINKS = 10


@dataclass(frozen=True)
class Toolchain:
    python: Path
    folders: tuple[Path, ...]
    """For the start of PATH."""
    readable: tuple[Path, ...]
    links: tuple[tuple[Path, Path], ...]
    """Each link on the way to the interpreter that lies outside `readable`, with its target."""
    variables: dict[str, str]
    downloads: dict[str, Path]
    """Cargo's and Maven's, by where they must appear in a home folder that can be written to."""


def find_toolchain(project: Path, installed: Sequence[Path]) -> Toolchain:
    """The project's own environment, among its `installed` folders, else the active one, else the user's Python."""
    named_first = sorted(installed, key=lambda folder: (folder.name not in (".venv", "venv"), len(folder.parts)))
    activated = (Path(os.environ.get(name, "")) for name in ("VIRTUAL_ENV", "CONDA_PREFIX"))
    active = [folder for folder in activated if folder.is_absolute()]
    candidates = [folder / name for folder in (*named_first, *active) for name in ("bin/python", "Scripts/python.exe")]
    if (usual := find_program("python3")) and _is_installation(Path(usual).resolve().parent.parent):
        candidates.append(Path(usual))
    python = next((candidate for candidate in candidates if candidate.is_file()), Path(sys.executable))

    prefixes, links = [], []
    for hop in _hops(python):
        if _is_installation(prefix := hop.parent.parent):
            prefixes += [prefix, prefix.resolve()]
        elif hop.is_symlink():
            links.append((hop, hop.resolve()))
    folders = [python.parent]
    if (node := find_program("node")) and ((prefix := Path(node).resolve().parent.parent) / "include/node").is_dir():
        prefixes.append(prefix)
        folders.append(prefix / "bin")
    parts = (prefix / part for prefix in dict.fromkeys(prefixes) for part in _PARTS)
    readable, variables, downloads = [part for part in parts if part.exists()], {}, {}
    if (project / "Cargo.toml").exists():  # not all of Cargo's home, which holds credentials
        cargo, rustup = _home("CARGO_HOME", ".cargo"), _home("RUSTUP_HOME", ".rustup")
        folders.append(cargo / "bin")
        readable += [cargo / "bin", rustup]
        variables["RUSTUP_HOME"] = str(rustup)
        downloads[".cargo/registry"] = cargo / "registry"
    if (project / "pom.xml").exists():  # not Maven's settings, which hold credentials
        downloads[".m2/repository"] = Path.home() / ".m2/repository"
    if (project / "go.mod").exists():
        readable.append(modules := _home("GOMODCACHE", "go/pkg/mod"))
        variables["GOMODCACHE"] = str(modules)
        if (go := find_program("go")) and ((go_root := Path(go).resolve().parent.parent) / "src/runtime").is_dir():
            folders.append(go_root / "bin")
            readable.append(go_root)
    return Toolchain(python, tuple(folders), tuple(readable), tuple(links), variables, downloads)


def _home(variable: str, usual: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / usual).absolute()


def _is_installation(prefix: Path) -> bool:
    return (prefix / "pyvenv.cfg").is_file() or any(prefix.glob("lib*/py*/os.py"))


def _hops(program: Path) -> Iterator[Path]:
    """A program and each link from it to the real file, then the base of an environment that was made by copying."""
    settings = program.parent.parent / "pyvenv.cfg"
    for _ in range(_MOST_LINKS):
        yield program
        if not program.is_symlink():
            break
        program = Path(os.path.normpath(program.parent / program.readlink()))
    if settings.is_file():
        for key, _, value in (line.partition("=") for line in settings.read_text("utf-8", "replace").splitlines()):
            if key.strip() == "home":
                yield Path(value.strip()) / "python3"
