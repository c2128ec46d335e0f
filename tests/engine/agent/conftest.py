import shutil
import sys

import pytest


@pytest.fixture
def no_sandbox(tmp_path, monkeypatch):
    """A bubblewrap that cannot start, as where user namespaces are blocked."""
    if sys.platform != "linux":
        return
    program = tmp_path / "blocked" / "bwrap"
    program.parent.mkdir()
    program.write_text("#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2\nexit 1\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(program.parent), prepend=":")
    assert shutil.which("bwrap") == str(program)
