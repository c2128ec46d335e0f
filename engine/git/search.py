"""Finds commits by what they changed, or by who wrote them."""

from collections.abc import Container, Iterable
from dataclasses import dataclass

from repotell.engine.git.runner import PATCH_OPTIONS, Git, decode_path
from repotell.errors import GitError
from repotell.job import Job


@dataclass(frozen=True)
class LogSearch:
    """Each search gives hashes, newest first. Commits at which a shallow clone is cut only seem to add everything."""

    git: Git
    job: Job
    partial: bool
    cut_at: Container[str]

    def changing_lines(self, path: str, first: int, last: int, limit: int) -> list[str]:
        return self._log(f"-{limit}", f"-L{first},{last}:{path}", "HEAD", "--")

    def changing_path(self, path: str, *, is_file: bool, start: str = "HEAD") -> list[str]:
        """A file is followed through renames."""
        follow = ["--follow"] if is_file and not self.partial else []
        return self._log("--no-merges", "--topo-order", *follow, start, "--", path)

    def changing_count(self, text: str, limit: int, depth: int) -> list[str]:
        """Those among the last `depth` that changed how often a text occurs."""
        cut_off = self._log("-1", "--first-parent", f"--skip={depth}", "HEAD", "--")
        return self._log(f"-{limit}", f"-S{text}", "HEAD", *(f"^{sha}" for sha in cut_off), "--")

    def changing_pattern(self, pattern: str, start: str, path: str) -> list[str]:
        """Those that added or removed a line that matches a POSIX expression."""
        return self._log("--topo-order", f"-G{pattern}", start, "--", path)

    def written_by(self, emails: Iterable[str], limit: int, *, since: int = 1, anywhere: bool = False) -> list[str]:
        """In HEAD's history, or `anywhere` on a branch."""
        starts = ["HEAD", "--branches", "--remotes"] if anywhere else ["HEAD"]
        authors = (f"--author=<{email}>" for email in emails)
        return self._log(f"-{limit}", "--no-merges", "-F", "-i", *authors, f"--max-age={since}", *starts, "--")

    def signed(self, name: str, limit: int) -> list[str]:
        """Those in HEAD's history whose author's name ends so."""
        return self._log(f"-{limit}", "--no-merges", "-F", "-i", f"--author={name} <", "HEAD", "--")

    def saying(self, patterns: Iterable[str], *, after: str | None = None, literal: bool = False) -> list[str]:
        """Those on any branch or tag whose message matches a POSIX expression, but for the history of `after`."""
        searches = (f"--grep={pattern}" for pattern in patterns)
        starts = ["HEAD", "--branches", "--remotes", "--tags", *([f"^{after}"] if after else [])]
        command = ("rev-list", "--date-order", "-F" if literal else "-E", *searches, *starts, "--")
        return self.git.text(*command, job=self.job).split()

    def merges_above(self, commit: str, tips: Iterable[str]) -> list[str]:
        """Those in the history of the tips that descend from the commit."""
        return self._log("--merges", "--ancestry-path", "--date-order", *tips, f"^{commit}", "--")

    def deletions(self) -> dict[str, str]:
        """Each path that was deleted or moved in HEAD's history, with the last commit that did so, newest first."""
        options = ("--format=/%H", "--name-only", "--no-renames", "--diff-filter=D", "-z")
        # A clone without trees gives up at the first that it lacks.
        listed = self.git.run("log", *options, "HEAD", "--", job=self.job, ok=(0, 128) if self.partial else (0,))
        found: dict[str, str] = {}
        commit = ""
        for field in listed.split(b"\0"):
            if (name := decode_path(field.removeprefix(b"\n"))).startswith("/"):
                commit = name[1:]
            elif name:
                found.setdefault(name, commit)
        return found

    def _log(self, *args: str) -> list[str]:
        try:
            listed = self.git.text("log", "--no-patch", "--format=%H", *PATCH_OPTIONS, *args, job=self.job)
        except GitError:
            if self.partial:  # it lacks what git would have to read
                return []
            raise
        return [sha for sha in listed.split() if sha not in self.cut_at]
