"""Branches that hold someone's work which is neither merged nor squashed in."""

from dataclasses import dataclass

from repotell.engine.documents.handover.study import Study
from repotell.engine.git.refs import read_refs
from repotell.engine.history.copies import bare_title
from repotell.engine.history.landed import Landed, is_maintenance, trunk_tips
from repotell.engine.history.unmerged import Unmerged, names_of_branch
from repotell.indexes.history import Commit


@dataclass(frozen=True)
class Branch:
    """Of their `commits` on it, `commit` is the first, which best says what it is for; `unpushed` are on no remote."""

    name: str
    commits: tuple[str, ...]
    unpushed: int
    commit: str
    subject: str
    last: int


def unmerged_branches(study: Study) -> list[Branch]:
    """The newest first."""
    history, job = study.repository.history, study.job
    refs = read_refs(study.repository.git, "refs/heads", "refs/remotes")
    # Work that was merged into a shared maintenance branch has landed too.
    maintained = (tip for ref, tip in refs.items() if ref.startswith("refs/remotes/origin/") and is_maintenance(ref))
    trunk = sorted({*trunk_tips(history, refs), *maintained})
    own = set(history.own_tips(job)).difference(trunk)
    tips = {ref: tip for ref, tip in refs.items() if not ref.endswith("/HEAD") and tip in own}
    unmerged = Unmerged(history, tips, trunk, Landed(history, trunk, job, study.history), job)
    remote_tips = [tip for ref, tip in refs.items() if ref.startswith("refs/remotes/")]
    pushed = unmerged.below(remote_tips) if remote_tips else unmerged.commits
    merged = {bare_title(commit): commit for commit in reversed(study.commits) if commit.sha not in unmerged.commits}
    found, listed = [], set[tuple[str, str]]()
    for done, ref in enumerate(tips):  # local branches sort first
        job.progress("Looking through branches", done, len(tips))
        theirs = unmerged.uncopied(ref, lambda commit: commit.author in study.identities and study.concerns(commit))
        name, local_name = names_of_branch(ref)
        if all((local_name, commit.sha) in listed for commit in theirs) or unmerged.is_squashed(ref, theirs):
            continue
        listed.update((local_name, commit.sha) for commit in theirs)
        if not (theirs := [commit for commit in theirs if not _went_in_as(commit, merged.get(bare_title(commit)))]):
            continue
        first, shas = theirs[0], tuple(commit.sha for commit in theirs)
        unpushed = sum(sha not in pushed for sha in shas)
        found.append(Branch(name, shas, unpushed, first.sha, first.subject, theirs[-1].authored))
    return sorted(found, key=lambda branch: (-branch.last, branch.name))


def _went_in_as(commit: Commit, namesake: Commit | None) -> bool:
    """A branch can start with work that was since merged by itself, in a pull request of the same title."""
    if not namesake or namesake.authored < commit.authored or namesake.subject == commit.subject:
        return False
    return {change.path for change in commit.changes} <= {change.path for change in namesake.changes}
