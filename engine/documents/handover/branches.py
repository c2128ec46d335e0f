"""Branches that hold someone's work which is neither merged nor squashed in."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from repotell.engine.documents.handover.study import Study
from repotell.engine.git.refs import read_refs
from repotell.engine.history.landed import Landed, trunk_tips
from repotell.engine.history.versions import parse_version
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
    trunk = trunk_tips(history, refs)
    tips = {ref: tip for ref, tip in refs.items() if not ref.endswith("/HEAD") and tip not in trunk}
    # Work on a maintenance branch is done once it has been released.
    released = [tag.commit for tag in history.tags() if parse_version(tag.name)] if tips else []
    outside = history.rev_list([*tips.values(), *(f"^{sha}" for sha in (*trunk, *released))], job=job) if tips else []
    graph = {commit.sha: commit for commit in history.commits(outside, job)}
    if not any(commit.author in study.identities for commit in graph.values()):
        return []
    remote_tips = [tip for ref, tip in refs.items() if ref.startswith("refs/remotes/")]
    pushed = _ancestry(graph, remote_tips) if remote_tips else graph
    landed, found, listed = Landed(history, trunk, job, study.history), [], set[tuple[str, str]]()
    for done, (ref, tip) in enumerate(tips.items()):  # local branches sort first
        job.progress("Looking through branches", done, len(tips))
        ahead = _ancestry(graph, [tip]).values()
        theirs = [c for c in ahead if c.author in study.identities and not c.is_merge and study.concerns(c)]
        theirs = [commit for commit in theirs if not landed.has_copy(commit, ref)]
        name = ref.split("/", 2)[2]
        local_name = name.partition("/")[2] if ref.startswith("refs/remotes/") else name
        if all((local_name, commit.sha) in listed for commit in theirs):
            continue
        theirs.sort(key=lambda commit: commit.authored)
        # Others may have carried on with the branch after this person's part was squashed in.
        parts = (_ancestry(graph, [end]) for end in dict.fromkeys([tip, theirs[-1].sha]))
        if any(all(c.sha in part for c in theirs) and landed.has_squashed(list(part.values())) for part in parts):
            continue
        listed.update((local_name, commit.sha) for commit in theirs)
        first, shas = theirs[0], tuple(commit.sha for commit in theirs)
        unpushed = sum(sha not in pushed for sha in shas)
        found.append(Branch(name, shas, unpushed, first.sha, first.subject, theirs[-1].authored))
    return sorted(found, key=lambda branch: (-branch.last, branch.name))


def _ancestry(graph: Mapping[str, Commit], tips: Iterable[str]) -> dict[str, Commit]:
    """A tip comes before its ancestors."""
    found, pending = {}, list(tips)
    while pending:
        if (sha := pending.pop()) in graph and sha not in found:
            found[sha] = graph[sha]
            pending += graph[sha].parents
    return found
