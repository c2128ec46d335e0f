"""The build, release and deployment files that someone looks after, and their work that is not yet released."""

import math
import re
from dataclasses import dataclass

from repotell.engine.documents.handover.study import WORKING_CODE, Study
from repotell.engine.history.copies import bare_title
from repotell.engine.history.releases import Releases
from repotell.engine.history.versions import parse_version
from repotell.engine.text.paths import Role
from repotell.indexes.history import Commit

YEARS = 2

_SHIPPING = re.compile(
    r"(?i)(?:^|[/_.-])(?:releas(?:e|ing)|deploy(?:ment)?s?|publish|maketgz|helm|k8s|kubernetes|terraform|ansible|"
    r"procfile|infra|runbooks?)(?:$|[/_.-])|\.tf$"
)
_TOOLING = re.compile(
    r"(?i)^(?:[^/]+$|(?:scripts?|tools?|bin|ops|deploy\w*|infra\w*|helm|k8s|terraform|ansible)/)|\.tf$"
)
_THEIR_SHARE, _FEWEST_LINES = 0.3, 20
_FEWEST_CHANGES = 3


@dataclass(frozen=True)
class Duty:
    """They made `changes` of the file's `all_changes` in the last `YEARS` years; `commit` is their latest."""

    path: str
    share: float
    changes: int
    all_changes: int
    commit: str


@dataclass(frozen=True)
class Unreleased:
    since: str
    commits: tuple[Commit, ...]


def duties(study: Study) -> list[Duty]:
    """Those about releasing and deploying first."""
    scored = []
    for path, file in study.files.items():
        ships = bool(_SHIPPING.search(path))
        if not _is_operational(study, path, ships=ships):
            continue
        lines, changes = study.held.get(path, 0), study.changes(path, YEARS)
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
    """Their commits that no release holds, the largest first. None if there are none, or no releases."""
    history, job = study.repository.history, study.job
    tags = Releases(history).of_package(study.folder).tags
    versions = {tag: version for tag in tags if (version := parse_version(tag.name))}
    releases = [tag for tag in versions if versions[tag].stable] or list(versions) or tags
    if not releases:
        return None
    # Releases are often tagged on branches of their own, so the latest need not be behind HEAD.
    latest = releases[0]
    since = set(history.rev_list([study.head, *(f"^{tag.commit}" for tag in releases)], job=job))
    on_branch = history.commits(history.rev_list([latest.commit, f"^{study.head}"], job=job), job)
    backported = {bare_title(commit) for commit in on_branch}

    def size(commit: Commit) -> float:
        lines = sum(count * study.weight(path) for path, count in study.surviving.get(commit.sha, {}).items())
        return lines / (1 if study.is_focused(commit) else 10)

    waiting = (commit for commit in study.commits if commit.sha in since and bare_title(commit) not in backported)
    commits = sorted(waiting, key=size, reverse=True)
    return Unreleased(latest.name, tuple(commits)) if commits else None
