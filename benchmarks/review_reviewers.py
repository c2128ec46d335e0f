"""How often a commit's `Reviewed-by` is among the first three suggested reviewers, and among the three most active.

usage: python benchmarks/review_reviewers.py CLONE SINCE UNTIL

Each commit is replayed in a clone that holds only what came before it. The most active people are those with the most
commits in the year before, bots and the author aside. A review by the commit's own author is not counted.
"""

import sys
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

from harness import empty_home, git

from repotell import Job, Workspace
from repotell.engine.changes.reading import commit_change
from repotell.engine.changes.reviewers import find_reviewers
from repotell.engine.history.people import Person
from repotell.engine.history.person_lookup import directory
from repotell.engine.history.trailers import credited_reviewers
from repotell.engine.ownership.team import YEAR, Team
from repotell.engine.repository import Repository
from repotell.indexes.history import Commit, Identity


def hits(repository: Repository, commit: Commit) -> Counter[str]:
    git(repository.root, "update-ref", "HEAD", commit.parents[0])
    team = Team.of_repository(repository, commit.parents[0], Job())

    def person(name: str, email: str) -> Person | None:
        found = directory(team.people).matches(email) or directory(team.people).matches(name)
        return found[0] if found else None

    author, credited = person(*commit.author), credited_reviewers(commit.body)
    if all(author and person(*identity) is author for identity in credited):
        return Counter()
    true = {person(*identity) for identity in credited} - {None, author}
    change = commit_change(repository, Job(), commit)
    ours = [person(found.name, found.email) for found in find_reviewers(change, [replace(commit, body="")])[:3]]
    log = git(repository.root, "log", "--no-merges", f"--since={commit.committed - YEAR}", "--format=%an%x00%ae")
    active = Counter(team.of(Identity(*row.split("\0"))) for row in log.splitlines())
    busiest = [one for one, _ in active.most_common() if one is not author and not one.bot][:3]
    return Counter(commits=1, ours=not true.isdisjoint(ours), most_active=not true.isdisjoint(busiest))


def main() -> None:
    clone, since, until = Path(sys.argv[1]).resolve(), *sys.argv[2:]
    options = ("--no-merges", "--reverse", "-i", "--grep=^reviewed-by:", f"--since={since}", f"--until={until}")
    shas, total = git(clone, "rev-list", *options, "HEAD").split(), Counter[str]()
    with empty_home(), tempfile.TemporaryDirectory() as folder:
        git(folder, "init", "--quiet", "--bare")
        objects = git(clone, "rev-parse", "--path-format=absolute", "--git-path", "objects")
        Path(folder, "objects/info/alternates").write_text(objects)
        with Workspace(folder, model=None) as workspace:
            for commit in workspace.repository.history.commits(shas, Job()):
                total += hits(workspace.repository, commit)
    for name in ("ours", "most_active"):
        print(f"{name}: {total[name]} of {total['commits']} ({total[name] / total['commits']:.1%})")


if __name__ == "__main__":
    main()
