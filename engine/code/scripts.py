"""Whether shell scripts are what a project is made of, or only serve it."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING

from repotell.engine.code.languages import SHELL, language_of, may_be_script
from repotell.engine.text.paths import Role, in_source_root, is_tooling

if TYPE_CHECKING:
    from repotell.engine.code.snapshot import SourceFile

_FIRST_LINE = re.compile(rb"#![^\n]*?[/ ](?:ba|da|k|a)?sh\b")
_FUNCTION = re.compile(rb"\n[\w:-]+\(\)\s\{")


def is_shell_script(path: str, content: bytes) -> bool:
    """Whether a file with no suffix says so in its first line or, as one that others load, defines a function."""
    if not content.startswith(b"#") or not may_be_script(path):
        return False
    sign = _FIRST_LINE.match(content[:100]) if content.startswith(b"#!") else _FUNCTION.search(content)
    return sign is not None


def with_scripts_placed(files: "dict[str, SourceFile]", unnamed: Collection[str] = ()) -> "dict[str, SourceFile]":
    """Among more code of other kinds, a script outside the source folders is part of the build.

    Otherwise the `unnamed` scripts, those known by their content, are source like the rest.
    """
    scripts = [path for path, file in files.items() if file.role is Role.SOURCE and language_of(path) == SHELL]
    if not scripts and not unnamed:
        return files
    unplaced = [path for path in unnamed if files[path].role is Role.OTHER]
    own = sum(not is_tooling(path) for path in (*scripts, *unplaced))
    others = sum(
        file.role is Role.SOURCE and language_of(path) != SHELL and not is_tooling(path) for path, file in files.items()
    )
    if others >= own and others:
        return files | {path: replace(files[path], role=Role.BUILD) for path in scripts if not in_source_root(path)}
    known = {path: replace(files[path], script=True) for path in unnamed}
    return files | known | {path: replace(known[path], role=Role.SOURCE) for path in unplaced}
