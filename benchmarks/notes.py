"""Release notes beside git-cliff."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import Comparison, Timing, empty_home, from_empty, git, median, time_call, time_command, time_repotell
from peers import commit_count

from repotell import Workspace
from repotell.engine.history.releases import Releases
from repotell.engine.history.versions import parse_version

_MOST_COMMITS_FOR_PEER = 50_000
"""git-cliff takes many minutes over a longer history."""


def latest_feature_release(clone: Path) -> tuple[str, str]:
    """The newest x.y.0 and the release before it: a full cycle of work, where a patch release would flatter."""
    with empty_home(), Workspace(clone, model=None) as workspace:
        releases = Releases(workspace.repository.history)
        for tag in releases.tags:
            version = parse_version(tag.name)
            if version and version.stable and not any(version.numbers[2:]) and (previous := releases.previous(tag)):
                return previous.name, tag.name
    raise LookupError(f"{clone} has no two releases to compare")


def kept_changelog(clone: Path) -> Iterator[tuple[str, Timing]]:
    """In a copy, since it commits."""
    with tempfile.TemporaryDirectory() as folder, empty_home():
        copy = Path(folder, clone.name)
        git(clone, "clone", "--quiet", "--shared", ".", copy)

        def after_a_commit() -> Timing:
            with (copy / "extra.py").open("a") as file:
                file.write("print()\n")
            author = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com")
            git(copy, "add", "extra.py")
            git(copy, *author, "commit", "--quiet", "--message", "Print one more line")
            return time_repotell(copy, "notes", "--all")

        time_repotell(copy, "notes", "--all")
        yield "again", median(lambda: time_repotell(copy, "notes", "--all"))
        yield "one more commit", median(after_a_commit)


def comparisons(clone: Path) -> Iterator[Comparison]:
    if not shutil.which("git-cliff"):
        return
    targeted = clone.name == "pytest"
    if commit_count(clone) <= _MOST_COMMITS_FOR_PEER:
        cliff = median(lambda: time_command(["git-cliff"], clone))
        whole = median(lambda: from_empty(clone, "notes", "--all"))
        yield Comparison("notes --all, from empty", whole, "git-cliff", cliff, 1 / 4 if targeted else None)
        for job, timing in kept_changelog(clone):
            yield Comparison(f"notes --all, {job}", timing, "git-cliff", cliff, 1 / 12 if targeted else None)

    previous, release = latest_feature_release(clone)
    cliff = median(lambda: time_command(["git-cliff", f"{previous}..{release}"], clone), 7)
    cold = median(lambda: from_empty(clone, "notes", release), 7)
    yield Comparison(f"notes {release}, from empty", cold, "git-cliff", cliff, 5 if targeted else None)
    with empty_home():
        warm = median(lambda: time_repotell(clone, "notes", release), 5)
        yield Comparison(f"notes {release}, warm command", warm, "git-cliff", cliff)
        with Workspace(clone, model=None) as workspace:
            again = median(lambda: time_call(lambda: workspace.notes(release)), 7)
        yield Comparison(f"notes {release}, again in the API", again, "git-cliff", cliff, 1 / 2 if targeted else None)
