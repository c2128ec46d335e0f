"""Finds commits by what they changed, or by who wrote them."""

from collections.abc import Container, Iterable
from dataclasses import dataclass

from repotell.engine.git.runner import PATCH_OPTIONS, Git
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

    def changing_path(self, path: str, *, is_file: bool) -> list[str]:
        """A file is followed through renames."""
        follow = ["--follow"] if is_file and not self.partial else []
        return self._log("--no-merges", "--topo-order", *follow, "HEAD", "--", path)

    def changing_count(self, text: str, limit: int, depth: int) -> list[str]:
        """Those among the last `depth` that changed how often a text occurs."""
        cut_off = self._log("-1", "--first-parent", f"--skip={depth}", "HEAD", "--")
        return self._log(f"-{limit}", f"-S{text}", "HEAD", *(f"^{sha}" for sha in cut_off), "--")

    def changing_pattern(self, pattern: str, start: str, path: str) -> list[str]:
        """Those that added or removed a line that matches a POSIX expression."""
        return self._log("--topo-order", f"-G{pattern}", start, "--", path)

    def written_by(self, emails: Iterable[str], limit: int) -> list[str]:
        authors = (f"--author=<{email}>" for email in emails)
        return self._log(f"-{limit}", "--no-merges", "-F", "-i", *authors, "HEAD", "--")

    def _log(self, *args: str) -> list[str]:
        try:
            listed = self.git.text("log", "--no-patch", "--format=%H", *PATCH_OPTIONS, *args, job=self.job)
        except GitError:
            if self.partial:  # it lacks what git would have to read
                return []
            raise
        return [sha for sha in listed.split() if sha not in self.cut_at]
