"""Sets repotell up in .venv beside this file, then runs it.

python run.py            opens the window; any other arguments go to the `repotell` command
python run.py test       runs the tests; further arguments go to pytest
"""

import hashlib
import platform
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
# With no wheel, pip would compile these for many minutes and then most likely fail.
WHEELS_ONLY = "chromadb,numpy,onnxruntime,pydantic-monty-runtime,PySide6-Essentials,PyStemmer,rustworkx,tokenizers"


def known_gap(python: "tuple[int, int]", target: str, libc: "tuple[str, str]") -> str:
    """The cause and the remedy, if a wheel is known to be lacking. `target` is as `sysconfig` names it."""
    library, release = libc
    glibc = tuple(map(int, release.split(".")[:2])) if library == "glibc" else None
    if target in ("win-arm64", "win32"):
        return (
            "chromadb has no wheel for ARM64 or 32-bit Windows. Use the x64 Python, which Windows 11 on ARM runs too."
        )
    if target.startswith("linux") and not glibc:
        return "chromadb has no wheel for Linux without glibc, such as Alpine. Use a system or container with glibc."
    if target == "linux-aarch64" and glibc and glibc < (2, 39):
        return f"On ARM, PySide6's wheels need glibc 2.39, and this is {release}. Use Ubuntu 24.04, Debian 13 or later."
    if glibc and glibc < (2, 28):
        return f"The wheels need glibc 2.28, and this is {release}. Use a newer system, or a container of one."
    if target.startswith("macosx") and python >= (3, 14):
        return (
            "onnxruntime has no wheel for Python 3.15, or for 3.14 on Intel or before macOS 14. Run: python3.13 run.py"
        )
    if python >= (3, 15):
        start = "py -3.14" if target.startswith("win") else "python3.14"
        return (
            f"onnxruntime has no wheel for Python {python[0]}.{python[1]}. Install Python 3.14, and run: {start} run.py"
        )
    return ""


def install(extras: str) -> None:
    """Again only when the dependencies have changed."""
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = ENVIRONMENT / f"installed{extras}"
    if stamp.exists() and stamp.read_text() == digest:
        return
    print("Installing repotell into .venv. The first time takes a few minutes.", file=sys.stderr)
    is_new = not ENVIRONMENT.exists()
    if not PYTHON.exists() or not list(ENVIRONMENT.glob("*/pip*")):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=sys.platform != "win32")
    # pip is asked even where a gap is known, since the wheel may have come out since.
    options = ["--quiet", "--only-binary", WHEELS_ONLY, "--editable", f".{extras}"]
    if subprocess.call([PYTHON, "-m", "pip", "install", *options], cwd=ROOT):
        gap = known_gap(sys.version_info[:2], sysconfig.get_platform(), platform.libc_ver())
        if is_new:  # else another Python would go on using this one
            shutil.rmtree(ENVIRONMENT, ignore_errors=True)
        elif gap:
            gap += f"\nDelete {ENVIRONMENT} first."
        sys.exit("The installation failed. " + (gap or "pip's message above says why."))
    stamp.write_text(digest)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("repotell needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        install("[test]")
        return subprocess.call([PYTHON, "-P", "-m", "pytest", "--numprocesses=auto", *arguments[1:]], cwd=ROOT)
    install("")
    return subprocess.call([PYTHON, "-P", "-m", "repotell", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
