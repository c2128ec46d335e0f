"""Branches that hold someone's work which is neither merged nor squashed in."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from repotell.engine.documents.handover.messages import bare_subject
from repotell.engine.documents.handover.study import Study
from repotell.engine.git.refs import read_refs
from repotell.engine.git.runner import PATCH_OPTIONS, decode_path
from repotell.engine.versions import parse_version
from repotell.errors import GitError
from repotell.indexes.cache import digest
from repotell.indexes.history import Commit

_TRUNK = re.compile(r"refs/(?:heads|remotes/[^/]+)/(?:main|master|trunk|develop)")
_MAINTENANCE = re.compile(r"/(?:(?:release|stable|maint\w*)[-/]?)?v?\d+(?:\.(?:\d+|x))+$|/(?:stable|maint\w*)$")
_MOST_PATCH_BYTES = 5_000_000
_MOST_PATHS = 100
_MOST_CANDIDATES = 40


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
    trunk = _trunk_tips(study, refs)
    tips = {ref: tip for ref, tip in refs.items() if not ref.endswith("/HEAD") and tip not in trunk}
    # Work on a maintenance branch is done once it has been released.
    released = [tag.commit for tag in history.tags() if parse_version(tag.name)] if tips else []
    outside = history.rev_list([*tips.values(), *(f"^{sha}" for sha in (*trunk, *released))], job=job) if tips else []
    graph = {commit.sha: commit for commit in history.commits(outside, job)}
    if not any(commit.author in study.identities for commit in graph.values()):
        return []
    remote_tips = [tip for ref, tip in refs.items() if ref.startswith("refs/remotes/")]
    pushed = _ancestry(graph, remote_tips) if remote_tips else graph
    landed, found, listed = _Landed(study, trunk), [], set[tuple[str, str]]()
    for done, (ref, tip) in enumerate(tips.items()):  # local branches sort first
        job.progress("Looking through branches", done, len(tips))
        ahead = _ancestry(graph, [tip])
        theirs = [c for c in ahead.values() if c.author in study.identities and not c.is_merge and study.concerns(c)]
        theirs = [commit for commit in theirs if not landed.has_copy(commit, ref)]
        name = ref.split("/", 2)[2]
        local_name = name.partition("/")[2] if ref.startswith("refs/remotes/") else name
        if all((local_name, commit.sha) in listed for commit in theirs):
            continue
        base = study.repository.git.text("merge-base", tip, *trunk, ok=(0, 1)) or None
        if base and landed.has_squashed(base, tip, min(commit.authored for commit in ahead.values())):
            continue
        listed.update((local_name, commit.sha) for commit in theirs)
        theirs.sort(key=lambda commit: commit.authored)
        first, shas = theirs[0], tuple(commit.sha for commit in theirs)
        unpushed = sum(sha not in pushed for sha in shas)
        found.append(Branch(name, shas, unpushed, first.sha, first.subject, theirs[-1].authored))
    return sorted(found, key=lambda branch: (-branch.last, branch.name))


def _trunk_tips(study: Study, refs: Mapping[str, str]) -> list[str]:
    """Where work is merged to. That is HEAD only if nothing says otherwise, since HEAD may be unfinished work."""
    named = {tip for ref, tip in refs.items() if _TRUNK.fullmatch(ref)}
    if default := study.repository.git.text("symbolic-ref", "--quiet", "refs/remotes/origin/HEAD", ok=(0, 1, 128)):
        local = default.replace("refs/remotes/origin/", "refs/heads/", 1)
        named.update(refs[ref] for ref in (default, local) if ref in refs)
    return sorted(named) or [study.head]


def _ancestry(graph: Mapping[str, Commit], tips: Iterable[str]) -> dict[str, Commit]:
    found, pending = {}, list(tips)
    while pending:
        if (sha := pending.pop()) in graph and sha not in found:
            found[sha] = graph[sha]
            pending += graph[sha].parents
    return found


def changed_lines(study: Study, *command: str) -> list[bytes]:
    """A patch's lines, with no context. Empty if this clone lacks the contents."""
    options = ("--unified=0", "--no-renames", *PATCH_OPTIONS)
    try:
        with study.repository.git.stream(command[0], *options, *command[1:], job=study.job) as output:
            return output.read(_MOST_PATCH_BYTES).split(b"\n")
    except GitError:
        return []


class _Landed:
    """Tells whether work reached the trunk under other hashes."""

    def __init__(self, study: Study, trunk: Sequence[str]) -> None:
        self._study = study
        self._trunk = trunk
        self._verdicts = study.repository.cache("squashed-1", bool)
        self._shape = study.repository.history.shape()

    @cached_property
    def _commits(self) -> list[Commit]:
        history, job, head = self._study.repository.history, self._study.job, self._study.head
        behind = set(history.rev_list([head, *(f"^{tip}" for tip in self._trunk)], job=job))
        ahead = history.commits(history.rev_list([*self._trunk, f"^{head}"], job=job), job)
        return [*ahead, *(commit for commit in self._study.history if commit.sha not in behind)]

    @cached_property
    def _written(self) -> dict[str, set[int]]:
        dates = defaultdict(set)
        for commit in self._commits:
            if commit.author in self._study.identities:
                dates[bare_subject(commit)].add(commit.authored)
        return dates

    @cached_property
    def _touching(self) -> dict[str, list[tuple[Commit, str | None]]]:
        touching = defaultdict(list)
        for commit in self._commits:
            for change in commit.changes:
                touching[change.path].append((commit, change.new_blob))
                if change.old_path:
                    touching[change.old_path].append((commit, None))
        return touching

    def has_copy(self, commit: Commit, ref: str) -> bool:
        """Rebasing and cherry-picking keep a commit's date and subject. Backports keep the subject at least."""
        dates = self._written.get(bare_subject(commit), ())
        if _MAINTENANCE.search(ref) and (dates or "(cherry picked from commit" in commit.body):
            return True
        return commit.authored in dates

    def has_squashed(self, base: str, tip: str, since: int) -> bool:
        return self._verdicts.fetch(digest(tip, self._trunk, self._shape), lambda: self._judge(base, tip, since))

    def _judge(self, base: str, tip: str, since: int) -> bool:
        try:
            raw = self._study.repository.git.run("diff-tree", "-r", "-z", "--no-renames", base, tip).split(b"\0")
        except GitError:
            return False
        blobs = {decode_path(path): entry.split()[3].decode() for entry, path in zip(raw[::2], raw[1::2], strict=False)}
        later = {
            path: [(c, blob) for c, blob in self._touching.get(path, ()) if c.committed >= since] for path in blobs
        }
        if not all(later.values()):
            return False
        # Files that the trunk has had in just this state need no closer look.
        paths = [
            p for p in blobs if not any(blob == (blobs[p] if blobs[p].strip("0") else None) for _, blob in later[p])
        ]
        if not paths or len(paths) > _MOST_PATHS:
            return not paths
        overlap: dict[str, tuple[int, int]] = {}
        for commit, _ in (entry for entries in later.values() for entry in entries):
            overlap[commit.sha] = (overlap.get(commit.sha, (0, 0))[0] - 1, commit.committed)
        candidates = sorted(overlap, key=overlap.__getitem__)[:_MOST_CANDIDATES]
        wanted = _edits(changed_lines(self._study, "diff", base, tip, "--", *paths))
        merged = _edits(changed_lines(self._study, "show", "--format=", *candidates, "--", *paths))
        return bool(wanted) and wanted <= merged


def _edits(patch: Iterable[bytes]) -> set[tuple[bytes, bytes]]:
    """Each added or removed line with its file, white space aside."""
    edits, file, in_hunk = set(), b"", False
    for line in patch:
        if line.startswith(b"diff --git "):
            file, in_hunk = line, False
        elif line.startswith(b"@@"):
            in_hunk = True
        elif in_hunk and line[:1] in (b"+", b"-") and line[1:].strip():
            edits.add((file, b"".join(line.split())))
    return edits
