"""Makes the standard streams behave alike on every system."""

import errno
import io
import os
import stat
import sys
from typing import Any


class WindowsPipe(io.FileIO):
    """Once its reader has gone, Windows calls a write an invalid argument."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno != errno.EINVAL:
                raise
            raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from error


def prepare_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # under pythonw, or closed by the caller
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: PTH123, SIM115
    if sys.platform == "win32" and sys.stdout is sys.__stdout__ and _is_pipe(sys.stdout.fileno()):
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(WindowsPipe(sys.stdout.fileno(), "w", closefd=False)), "utf-8")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")  # the same bytes as -o writes


def _is_pipe(descriptor: int) -> bool:
    return stat.S_ISFIFO(os.fstat(descriptor).st_mode)
