"""The graph of commits: what a revision names, and what is reachable from where."""

from collections.abc import Container, Iterable
from contextlib import suppress

from repotell.engine.git.refs import resolve
from repotell.engine.git.runner import Git, as_lines
from repotell.errors import GitError
from repotell.job import Job


class Revisions:
    """Asks git each time, and keeps nothing."""

    def __init__(self, git: Git) -> None:
        self.git = git

    def resolve(self, revision: str) -> str | None:
        """The commit that a revision names, if any."""
        return resolve(self.git, revision)

    def merge_base(self, one: str, *others: str) -> str | None:
        """The newest commit that `one` shares with any of the others."""
        return self.git.text("merge-base", one, *others, ok=(0, 1)) or None

    def is_ancestor(self, commit: str, of: str) -> bool:
        return self.merge_base(commit, of) == commit

    def distance(self, one: str, other: str, job: Job) -> tuple[int, int]:
        """How many commits each has that the other lacks."""
        ahead, behind = self._walk([f"{one}...{other}"], "--left-right", "--count", job=job)
        return int(ahead), int(behind)

    def first_among(self, start: str, commits: Container[str]) -> str | None:
        """The newest of `commits` in the history of `start`, found without walking past it."""
        with self.git.stream("rev-list", start, "--") as output:
            return next((sha for line in output if (sha := line.decode().strip()) in commits), None)

    def parents(self, start: str, job: Job) -> dict[str, list[str]]:
        """The whole graph below `start`: newest first, yet never a parent before its child."""
        rows = self.git.run("rev-list", "--date-order", "--parents", start, "--", job=job).decode().splitlines()
        return {sha: parents for sha, *parents in map(str.split, rows)}

    def parents_first(self, revisions: Iterable[str], job: Job) -> dict[str, list[str]]:
        """The commits that `rev_list` would give, each with its parents and after them."""
        command = ("rev-list", "--stdin", "--topo-order", "--reverse", "--parents")
        rows = self.git.run(*command, stdin=as_lines(revisions), job=job).decode().splitlines()
        return {sha: parents for sha, *parents in map(str.split, rows)}

    def rev_list(
        self,
        revisions: Iterable[str],
        *,
        path: str | None = None,
        limit: int | None = None,
        since: int | None = None,
        merges: bool = True,
        children_first: bool = False,
        first_parent: bool = False,
        job: Job | None = None,
    ) -> list[str]:
        """Hashes, newest first. `revisions` are hashes, with `^` before those whose history is excluded."""
        options = [] if limit is None else [f"-{limit}"]
        if since:
            options.append(f"--max-age={since}")
        if not merges:
            options.append("--no-merges")
        if children_first:
            options.append("--date-order")
        if first_parent:
            options.append("--first-parent")
        if path:
            options += ["--", path]
        return self._walk(revisions, *options, job=job)

    def first_parents(self, revisions: Iterable[str], job: Job) -> list[str]:
        """The main line alone, newest first."""
        return self._walk(revisions, "--first-parent", job=job)

    def roots(self, revisions: Iterable[str], job: Job) -> list[str]:
        return self._walk(revisions, "--max-parents=0", job=job)

    def oldest(self, commits: Iterable[str]) -> str:
        return self._walk(commits, "--no-walk")[-1]

    def last_before(self, start: str, time: int) -> str | None:
        """Where the first-parent line of `start` stood at a time."""
        return next(iter(self._walk([start], "--first-parent", "-1", f"--min-age={max(time, 1)}")), None)

    def same_patches(self, base: str, target: str, job: Job) -> set[str]:
        """The commits of `target` whose patch `base` has too, whatever became of their message and author."""
        with suppress(GitError):  # an incomplete clone may lack the contents
            marked = self._walk([f"{base}...{target}"], "--cherry-mark", "--right-only", job=job)
            return {sha[1:] for sha in marked if sha[0] == "="}
        return set()

    def _walk(self, revisions: Iterable[str], *options: str, job: Job | None = None) -> list[str]:
        return self.git.run("rev-list", "--stdin", *options, stdin=as_lines(revisions), job=job).decode().split()
