"""The build, release and deployment files that someone looks after, and their work that is not yet released."""

import math
import re
from dataclasses import dataclass

from repotell.engine.documents.handover.study import WORKING_CODE, YEARS, Study
from repotell.engine.git.objects import tree_files
from repotell.engine.git.refs import Tag
from repotell.engine.history.change_kinds import is_cosmetic
from repotell.engine.history.copies import bare_title
from repotell.engine.history.releases import Releases
from repotell.engine.history.versions import parse_version
from repotell.engine.ownership.team import YEAR
from repotell.engine.text.paths import Role
from repotell.indexes.history import Commit

_SHIPPING = re.compile(
    r"(?i)(?:^|[/_.-])(?:releas(?:e|ing)|deploy(?:ment)?s?|publish|maketgz|helm|k8s|kubernetes|terraform|ansible|"
    r"procfile|infra|runbooks?)(?:$|[/_.-])|\.tf$"
)
_TOOLING = re.compile(
    r"(?i)^(?:[^/]+$|(?:scripts?|tools?|bin|ops|deploy\w*|infra\w*|helm|k8s|terraform|ansible)/)|\.tf$"
)
_THEIR_SHARE, _FEWEST_LINES = 0.3, 20
_FEWEST_CHANGES = 3
_RECENT_RELEASES = 3


@dataclass(frozen=True)
class Duty:
    """They made `changes` of the file's `all_changes` in the last two years; `commit` is their latest."""

    path: str
    share: float
    changes: int
    all_changes: int
    commit: str

    @property
    def is_kept_by_them(self) -> bool:
        return self.changes >= max(_FEWEST_CHANGES, self.all_changes / 2)


@dataclass(frozen=True)
class Unreleased:
    """Unless the list `is_whole`, it leaves out commits that may have been released from another branch."""

    tag: Tag
    commits: tuple[Commit, ...]
    is_whole: bool


def duties(study: Study) -> list[Duty]:
    """Those about releasing and deploying first."""
    scored = []
    for path, file in study.files.items():
        ships = bool(_SHIPPING.search(path))
        if not _is_operational(study, path, ships=ships):
            continue
        lines, changes = study.held.get(path, 0), study.file_logs[path]
        share, theirs = lines / file.lines, sum(commit.author in study.identities for commit in changes)
        wrote = share >= _THEIR_SHARE and (lines >= _FEWEST_LINES or share > 0.5)
        tends = theirs >= max(_FEWEST_CHANGES, len(changes) * _THEIR_SHARE)
        latest = next((commit for commit in study.trails[path] if commit.author in study.identities), None)
        if latest and (wrote or tends):
            score = (
                (1 + theirs) ** 0.5 * (share + theirs / (len(changes) + 1)) * math.log2(2 + lines) * (3 if ships else 1)
            )
            scored.append((score, Duty(path, share, theirs, len(changes), latest.sha)))
    return [duty for _, duty in sorted(scored, key=lambda pair: (-pair[0], pair[1].path))]


def _is_operational(study: Study, path: str, *, ships: bool) -> bool:
    role = study.files[path].role
    if role in (Role.CI, Role.BUILD):
        return study.weight(path) >= WORKING_CODE
    if role is Role.SOURCE:  # a module of the product can be called publish.py too
        return ships and bool(_TOOLING.search(path))
    return ships and role in (Role.CONFIG, Role.DOCS, Role.OTHER) and not re.search(r"\d\.\d", path)


def unreleased(study: Study) -> Unreleased | None:
    """Their commits that no stable release holds, the largest first. None if there are none, or no such release."""
    history, job = study.repository.history, study.job
    tags = Releases(history).of_package(study.folder).tags
    releases = {tag: version for tag in tags if (version := parse_version(tag.name)) and version.stable}
    if not releases or next(iter(releases)).time < study.team.tip.committed - YEARS * YEAR:
        return None  # a project that has stopped tagging may well go on releasing
    # The newest tag may be a patch of an old version, and none need be behind HEAD.
    newest = next(iter(releases.values()))
    alike = (tag for tag, version in releases.items() if (version.line, version.scheme) == (newest.line, newest.scheme))
    latest = max(alike, key=lambda tag: releases[tag].order)
    since = set(history.rev_list([study.head, *(f"^{tag.commit}" for tag in releases)], job=job))
    lately = (tag.commit for tag in (latest, *list(releases)[:_RECENT_RELEASES]))
    on_branch = history.commits(history.rev_list([*lately, f"^{study.head}"], job=job), job)
    backported = {bare_title(commit) for commit in on_branch}

    def size(commit: Commit) -> float:
        lines = sum(count * study.weight(path) for path, count in study.surviving.get(commit.sha, {}).items())
        return lines / (1 if study.is_focused(commit) and not is_cosmetic(commit) else 10)

    # A release that was tagged on a branch, and then squashed in, has this very content under another hash.
    shipped = {(file.path, file.blob) for file in tree_files(history.git, latest.commit, job)} if on_branch else set()

    def is_copy(commit: Commit) -> bool:
        is_shipped = all((change.path, change.new_blob) in shipped for change in commit.changes)
        return bare_title(commit) in backported or (bool(commit.changes) and is_shipped)

    untagged = [commit for commit in study.commits if commit.sha in since]
    commits = sorted((commit for commit in untagged if not is_copy(commit)), key=size, reverse=True)
    return Unreleased(latest, tuple(commits), len(commits) == len(untagged)) if commits else None
