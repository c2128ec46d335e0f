"""Folds the commits of each merged pull request into one piece of work."""

import re
from collections.abc import Container, Mapping
from dataclasses import dataclass
from functools import lru_cache

from repotell.indexes.history import Commit

# How each forge words a merge. Without a `title` group, the title is the first paragraph of the body.
_FORMS = tuple(
    re.compile(form)
    for form in (
        r"Merge pull request (?P<number>#\d+) (?:in \S+ )?from (?P<branch>\S+)(?: to \S+)?",
        r"Merge pull request '(?P<title>.*)' \((?P<number>#\d+)\) from (?P<branch>\S+) into \S+",
        r"(?:Auto|Rollup) merge of (?P<number>#\d+) - (?P<branch>[^\s,]+).*",
        r"Merged in (?P<branch>\S+) \(pull request (?P<number>#\d+)\)",
        r"(?:Merged PR|Pull request|Merge(?: PR)?(?= #)) #?(?P<number>\d+)(?:: (?P<title>.+))?",
        r"(?P<title>(?!Merge (?:remote-tracking )?(?:branch|tag) ).+) \((?P<number>[#!]\d+)\)",
    )
)
_BRANCH_MERGE = re.compile(r"Merge branch '(?P<branch>[^']+)'")
_GITLAB = re.compile(r"^See merge request \S*?(!\d+)\s*$", re.MULTILINE)
_LONG_LIVED = re.compile(
    r"develop(?:ment)?|devel|dev|next|stable|staging|maint(?:enance)?|production|prod|features|beta|canary"
    r"|(?:releases?|stable|support|maint(?:enance)?)(?:[/_-]v?\d[\w.-]*)?|v?\d+(?:\.[\dx]+)*(?:[.-](?:x|stable|maintenance))?",
    re.IGNORECASE,
)
_TRUNKS = ("main", "master", "trunk")
_SYNC_TITLE = re.compile(
    r"(?:back.?)?merge\b.*\b(?:into|to|branch|back)\b|merge (?:main|master|stable)|sync\b.*\b(?:with|from)\b", re.I
)
_SQUASHED = re.compile(r"\([#!]\d+\)$")
_MOST_FROM_A_FORKS_TRUNK = 8


@dataclass(frozen=True, slots=True)
class Work:
    """One commit, or a pull request's commits (oldest first) and its `merge`."""

    title: str
    body: str
    commits: tuple[Commit, ...]
    merge: Commit | None = None
    request: str = ""


@dataclass(frozen=True, slots=True)
class Request:
    number: str
    branch: str
    title: str
    body: str


@dataclass(frozen=True)
class Graph:
    """A range's commits, parents first. The commits that a merge brought in stand just before it."""

    commits: list[Commit]
    _starts: Mapping[str, tuple[int, int]]

    def brought_by(self, merge: Commit) -> list[Commit]:
        return self.commits[slice(*self._starts.get(merge.sha, (0, 0)))]


def ordered(commits: Mapping[str, Commit]) -> Graph:
    """`commits` come newest first, so that the first is the tip."""
    done: list[Commit] = []
    starts: dict[str, int] = {}
    brought: dict[str, tuple[int, int]] = {}
    seen: set[str] = set()
    inner = {parent for commit in commits.values() for parent in commit.parents}
    stack = [(sha, "enter") for sha in commits if sha not in inner]
    while stack:
        sha, step = stack.pop()
        if step == "leave":
            if sha in starts:
                brought[sha] = starts[sha], len(done)
            done.append(commits[sha])
        elif step == "branch":
            starts[sha] = len(done)
        elif sha in commits and sha not in seen:
            seen.add(sha)
            parents = commits[sha].parents
            stack.append((sha, "leave"))
            if len(parents) > 1:
                stack += [*((parent, "enter") for parent in reversed(parents[1:])), (sha, "branch")]
            if parents:
                stack.append((parents[0], "enter"))
    return Graph(done, brought)


def parse_request(merge: Commit) -> Request | None:
    return _parse_request(merge.subject, merge.body)


@lru_cache(maxsize=1 << 12)
def _parse_request(subject: str, message: str) -> Request | None:
    first, _, rest = _GITLAB.sub("", message).strip().partition("\n\n")
    for form in _FORMS:
        if match := form.fullmatch(subject):
            parts = match.groupdict()
            number = parts["number"] if parts["number"][0] in "#!" else f"#{parts['number']}"
            branch = parts.get("branch") or ""
            # GitHub puts the fork's owner first.
            if " from " in subject and "title" not in parts and " in " not in subject:
                branch = branch.partition("/")[2] or branch
            title, body = (parts["title"], message) if parts.get("title") else (first.partition("\n")[0], rest)
            return Request(number, branch.rpartition(":")[2], title, body)
    if match := _BRANCH_MERGE.match(subject):
        if gitlab := _GITLAB.search(message):
            return Request(gitlab[1], match["branch"], first, rest)
        # A topic branch, described by whoever merged it, above the list of its commits.
        if f"* {match['branch']}:" in rest:
            return Request("", match["branch"], " ".join(first.split()), "")
    return None


def _is_one_change(request: Request, brought: list[Commit], tagged: Container[str]) -> bool:
    """False for a merge between long-lived branches, whose commits are separate changes."""
    if _LONG_LIVED.fullmatch(request.branch) or _SYNC_TITLE.match(request.title):
        return False
    requests = 0
    for commit in brought:
        requests += bool(parse_request(commit) if commit.is_merge else _SQUASHED.search(commit.subject))
        if commit.sha in tagged or requests > 1:
            return False
    if request.branch in _TRUNKS:  # a newcomer's fork, or the project's own trunk
        authors = {commit.author.email for commit in brought if not commit.is_merge}
        return len(authors) == 1 and len(brought) <= _MOST_FROM_A_FORKS_TRUNK and not requests
    return True


def pieces_of_work(graph: Graph, left_out: Container[str], tagged: Container[str]) -> list[Work]:
    """Oldest first. Merges that head no piece of work are in none."""
    works = []
    taken: set[str] = set()
    for commit in reversed(graph.commits):
        if commit.sha in taken or commit.sha in left_out:
            continue
        if not commit.is_merge:
            works.append(Work(commit.subject, commit.body, (commit,)))
        elif (request := parse_request(commit)) and _is_one_change(
            request, brought := graph.brought_by(commit), tagged
        ):
            taken.update(member.sha for member in brought)
            if members := tuple(c for c in brought if not c.is_merge and c.sha not in left_out):
                works.append(Work(request.title, request.body, members, commit, request.number))
    return works[::-1]
