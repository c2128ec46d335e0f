"""An entry in the system's list of applications, made on request."""

import os
import plistlib
import re
import shlex
import sys
from pathlib import Path

from repotell import resources
from repotell.engine.home.storage import storage_errors, write_atomically

_ARGUMENTS = ("-P", "-m", "repotell")


def install_launcher() -> Path:
    install = {"darwin": _macos, "win32": _windows}.get(sys.platform, _freedesktop)
    with storage_errors():
        return install()


def _write(file: Path, content: str | bytes, mode: int = 0o644) -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(file, content.encode() if isinstance(content, str) else content, mode=mode)
    return file


def _freedesktop() -> Path:
    # The specification escapes twice: once within quotes, and once as a value.
    program = re.sub(r'(["`$\\])', r"\\\1", sys.executable).replace("\\", "\\\\").replace("%", "%%")
    entry = {
        "Type": "Application",
        "Name": "repotell",
        "Comment": "Release notes, handovers and answers from a git repository",
        "Exec": f'"{program}" {" ".join(_ARGUMENTS)} gui %f',
        "Icon": resources.path("icons/repotell.svg"),
        "Categories": "Development;",
    }
    folder = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share", "applications")
    return _write(folder / "repotell.desktop", "[Desktop Entry]\n" + "".join(f"{k}={v}\n" for k, v in entry.items()))


def _macos() -> Path:
    bundle = Path.home() / "Applications/repotell.app"
    facts = {"CFBundleName": "repotell", "CFBundleExecutable": "repotell", "CFBundlePackageType": "APPL"}
    _write(bundle / "Contents/Info.plist", plistlib.dumps(facts))
    _write(bundle / "Contents/MacOS/repotell", f"#!/bin/sh\nexec {shlex.join([sys.executable, *_ARGUMENTS])}\n", 0o755)
    return bundle


def _windows() -> Path:
    menu = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs")
    windowless = Path(sys.executable).with_name("pythonw.exe")
    utf8 = r'@"%SystemRoot%\System32\chcp.com" 65001 >nul'
    return _write(menu / "repotell.cmd", f'{utf8}\r\n@start "" "{windowless}" {" ".join(_ARGUMENTS)}\r\n')
