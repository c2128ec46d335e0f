import subprocess
import sys
from pathlib import Path

import pytest

from support.agent import needs_sandbox


@needs_sandbox
@pytest.mark.parametrize(("solutions", "passed"), [("right", 20), ("wrong", 2)])
def test_each_check_can_pass_and_fail(solutions, passed):
    """The rename and the deletion ask no model, so they pass with either."""
    script = Path(__file__).parents[3] / "benchmarks/agent_score.py"
    done = subprocess.run([sys.executable, script, "--scripted", solutions], capture_output=True, text=True)
    assert f"Passed {passed} of 20." in done.stdout, done.stdout + done.stderr
