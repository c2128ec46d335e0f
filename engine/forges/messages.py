"""What each forge, and its bots, write in the messages of merges, squashes, reverts and backports."""

import re
from dataclasses import dataclass
from functools import lru_cache

# How each forge words a merge. Without a `title` group, the title is the first paragraph of the body.
_MERGES = tuple(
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
_SQUASH_NUMBER = re.compile(r"\((?:(?:GH-|PR ?#|#)(\d{1,9})|(!\d{1,9}))\)")
_LISTED = re.compile(r"^[*-] +(\S.*)", re.MULTILINE)
_REVERTS = re.compile(r"^Reverts [\w./-]*([#!]\d+)", re.MULTILINE)
_BACKPORTS = re.compile(
    r"backport(?: of)?(?: pr| pull request)?(?: #|-(?=\d+-to-))(\d+)|backports/\S+/pr-(\d+)|^ ?\[pr #(\d+)/"
)


@dataclass(frozen=True, slots=True)
class PullRequest:
    """`number` reads `#12` or `!12`. It and `branch` are empty where the message does not give them."""

    number: str
    branch: str
    title: str
    body: str


@lru_cache(maxsize=1 << 12)
def merged_pull_request(subject: str, message: str) -> PullRequest | None:
    first, _, rest = _GITLAB.sub("", message).strip().partition("\n\n")
    for form in _MERGES:
        if match := form.fullmatch(subject):
            parts = match.groupdict()
            number = parts["number"] if parts["number"][0] in "#!" else f"#{parts['number']}"
            branch = parts.get("branch") or ""
            # GitHub puts the fork's owner first.
            if " from " in subject and "title" not in parts and " in " not in subject:
                branch = branch.partition("/")[2] or branch
            title, body = (parts["title"], message) if parts.get("title") else (first.partition("\n")[0], rest)
            return PullRequest(number, branch.rpartition(":")[2], title, body)
    if match := _BRANCH_MERGE.match(subject):
        if gitlab := _GITLAB.search(message):
            return PullRequest(gitlab[1], match["branch"], first, rest)
        # A topic branch, described by whoever merged it, above the list of its commits.
        if f"* {match['branch']}:" in rest:
            return PullRequest("", match["branch"], " ".join(first.split()), "")
    return None


def split_numbers(subject: str) -> tuple[str, list[str]]:
    """A squash's title, and the numbers after it. The last comes first: it is the squash's own."""
    numbers = []
    while subject.endswith(")") and (match := _SQUASH_NUMBER.fullmatch(subject, subject.rfind("("))):
        numbers.append(match[2] or f"#{match[1]}")
        subject = subject[: match.start()].rstrip()
    return subject, numbers


def squashed_subjects(body: str) -> list[str]:
    """The items of a list, which is how a squash names the commits that it replaced."""
    return _LISTED.findall(body)


def reverted_numbers(body: str) -> list[str]:
    return _REVERTS.findall(body)


def backported_number(branch: str, title: str) -> str | None:
    """The pull request that a bot says it backports."""
    said = f"{branch} {title}".lower()
    match = _BACKPORTS.search(said) if "backport" in said or "[pr #" in said else None  # most are neither
    return f"#{match[1] or match[2] or match[3]}" if match else None
