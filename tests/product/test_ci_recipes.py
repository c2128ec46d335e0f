"""The manual's jobs, run in a checkout like the one that each service makes."""

import os
import re
import subprocess
from pathlib import Path

import pytest
import yaml

from support.commands import PROGRAM
from support.repos import GitRepo

PAGE = (Path(__file__).parents[2] / "docs/ci.md").read_text("utf-8")
RELEASE, PULL_REQUEST, GITLAB = map(yaml.safe_load, re.findall(r"(?s)```yaml\n(.*?)```", PAGE))
# Installing and publishing need the network.
STAND_INS = 'pipx() { :; }; gh() { echo "gh $1 $2 $3"; cat "${@: -1}"; }'
TAX = "def tax(total):\n    return total / 5\n"


def on_github(workflow):
    (job,) = workflow["jobs"].values()
    return job["steps"][0]["with"]["fetch-depth"], [step["run"] for step in job["steps"][1:]]


def on_gitlab(name):
    return int(GITLAB["variables"]["GIT_DEPTH"]), GITLAB[name]["script"]


@pytest.fixture
def project(repo):
    files = {"tax.py": TAX, "basket.py": "from tax import tax\n\n\ndef pay(total):\n    return tax(total)\n"}
    repo.commit("Add baskets", files, tag="v1.0.0")
    repo.commit("Add CSV export", tag="v1.1.0")
    repo.branch("work")
    return repo


def run_job(project, job, ref, tmp_path):
    """Both services fetch into a new repository, and leave its head detached."""
    depth, commands = job
    checkout = GitRepo(tmp_path / "checkout")
    checkout.git("remote", "add", "origin", project.path.as_uri())
    checkout.git("fetch", "origin", *([f"--depth={depth}", ref] if depth else ["--tags"]))
    checkout.git("checkout", "--detach", project.git("rev-parse", ref))
    summary = tmp_path / "summary.md"
    summary.touch()
    variables = {
        "PATH": os.pathsep.join([str(Path(PROGRAM).parent), os.environ["PATH"]]),
        "RUNNER_TEMP": str(tmp_path),
        "GITHUB_REF_NAME": ref,
        "GITHUB_BASE_REF": "main",
        "GITHUB_STEP_SUMMARY": str(summary),
        "CI_COMMIT_TAG": ref,
        "CI_MERGE_REQUEST_DIFF_BASE_SHA": project.git("rev-parse", "main"),
    }
    script = "\n".join([STAND_INS, *commands])
    done = subprocess.run(
        ["bash", "-ec", script], cwd=checkout.path, env=os.environ | variables, capture_output=True, text=True
    )
    written = "".join(file.read_text("utf-8") for file in (summary, checkout.path / "notes.md") if file.exists())
    return done.returncode, done.stdout + written, done.stderr


@pytest.mark.parametrize("job", [on_github(RELEASE), on_gitlab("notes")], ids=["github", "gitlab"])
@pytest.mark.posix("bash")
def test_a_release_job_publishes_only_that_release(project, job, tmp_path):
    status, published, errors = run_job(project, job, "v1.1.0", tmp_path)
    assert (status, errors) == (0, "")
    assert "CSV export" in published and "baskets" not in published


REVIEWS = pytest.mark.parametrize("job", [on_github(PULL_REQUEST), on_gitlab("review")], ids=["github", "gitlab"])


@REVIEWS
@pytest.mark.posix("bash")
def test_a_review_job_fails_on_a_broken_caller_and_shows_it(project, job, tmp_path):
    project.commit("Rename tax", {"tax.py": TAX.replace("def tax", "def vat")})
    status, shown, errors = run_job(project, job, "work", tmp_path)
    assert status == 1 and "basket.py" in shown and "Failed on: broken-caller." in errors


@REVIEWS
@pytest.mark.posix("bash")
def test_a_review_job_passes_a_sound_change(project, job, tmp_path):
    project.commit("Lower the tax", {"tax.py": TAX.replace("5", "6")})
    assert run_job(project, job, "work", tmp_path)[0] == 0


@pytest.mark.parametrize(
    "commands",
    [on_github(PULL_REQUEST)[1], on_gitlab("review")[1], ["repotell review --fail-on any --no-model"]],
    ids=["github", "gitlab", "no base"],
)
@pytest.mark.posix("bash")
def test_a_shallow_checkout_fails_with_its_remedy(project, commands, tmp_path):
    project.commit("Rename tax", {"tax.py": TAX.replace("def tax", "def vat")})
    status, _, errors = run_job(project, (1, commands), "work", tmp_path)
    assert status == 2 and re.search("unshallow|whole history", errors), errors


def test_an_unknown_kind_of_finding_is_refused(project, cli):
    assert "broken-caller" in cli.refusal("review", "--fail-on", "secret,typo")
