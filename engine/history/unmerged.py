"""The work on branches that the trunk lacks, under any hash."""

from collections.abc import Callable, Iterable, Mapping

from repotell.engine.history.history import History
from repotell.engine.history.landed import Landed
from repotell.engine.history.versions import parse_version
from repotell.indexes.history import Commit
from repotell.job import Job


class Unmerged:
    """`tips` are the branches to look at, by full name, and `trunk` the commits that work is merged to."""

    def __init__(
        self, history: History, tips: Mapping[str, str], trunk: Iterable[str], landed: Landed, job: Job
    ) -> None:
        self._tips, self._landed = tips, landed
        # Work on a maintenance branch is done once it has been released.
        released = [tag.commit for tag in history.tags() if parse_version(tag.name)] if tips else []
        done = [f"^{sha}" for sha in (*trunk, *released)]
        outside = history.rev_list([*tips.values(), *done], job=job) if tips else []
        self.commits = {commit.sha: commit for commit in history.commits(outside, job)}

    def below(self, tips: Iterable[str]) -> dict[str, Commit]:
        """What these commits have that the trunk lacks. A tip comes before its ancestors."""
        found, pending = {}, list(tips)
        while pending:
            if (sha := pending.pop()) in self.commits and sha not in found:
                found[sha] = self.commits[sha]
                pending += self.commits[sha].parents
        return found

    def uncopied(self, ref: str, wanted: Callable[[Commit], bool]) -> list[Commit]:
        """A branch's `wanted` commits that were neither rebased nor picked into the trunk, oldest first."""
        ahead = reversed(self.below([self._tips[ref]]).values())
        work = [c for c in ahead if not c.is_merge and wanted(c) and not self._landed.has_copy(c, ref)]
        return sorted(work, key=lambda commit: commit.authored)

    def is_squashed(self, ref: str, work: list[Commit]) -> bool:
        """Others may have carried on with the branch after this `work` was squashed in."""
        parts = (self.below([end]) for end in dict.fromkeys([self._tips[ref], work[-1].sha]))
        whole = (part for part in parts if all(commit.sha in part for commit in work))
        return any(self._landed.has_squashed(list(part.values())) for part in whole)


def names_of_branch(ref: str) -> tuple[str, str]:
    """As git takes it, and without its remote."""
    name = ref.split("/", 2)[-1]
    return name, name.partition("/")[2] if ref.startswith("refs/remotes/") else name
