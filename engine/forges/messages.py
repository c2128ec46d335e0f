"""What each forge, and its bots, write in the messages of merges, squashes, reverts and backports."""

import re
from dataclasses import dataclass
from textwrap import dedent

# How each forge words a merge or a squash. Without a `title` group, the title is the first paragraph of the body.
_FORMS = tuple(
    (forge, re.compile(form))
    for forge, form in (
        ("bitbucket", r"Merge pull request #(?P<number>\d+) in \S+ from (?P<branch>\S+)(?: to \S+)?"),
        ("bitbucket", r"Pull request(?: #?(?P<number>\d+))?(?:: (?P<title>.+))?"),
        ("bitbucket", r"Merged in (?P<branch>\S+) +\(pull request #(?P<number>\d+)\)"),
        ("github", r"Merge pull request #(?P<number>\d+) from (?:[^\s/]+/)?(?P<branch>\S+)(?: to \S+)?"),
        ("github", r"(?:Auto|Rollup) merge of #(?P<number>\d+) - (?P<branch>[^\s,]+).*"),
        ("github", r"Merge(?: PR #?| #)(?P<number>\d+)(?:: (?P<title>.+))?"),
        ("gitea", r"Merge pull request '(?P<title>.*)' \(#(?P<number>\d+)\) from (?P<branch>\S+) into \S+"),
        ("azure", r"Merged PR #?(?P<number>\d+)(?:: (?P<title>.+))?"),
        ("azure", r"Merge pull request (?P<number>\d+) from (?P<branch>\S+) into \S+"),
    )
)
# On Azure `#12` is a work item, and on Bitbucket an issue.
_MARKS = {"azure": "!", "bitbucket": "PR #"}
_OPENINGS = ("Merge", "Pull request", "Auto merge", "Rollup merge")
_SERVER_ROUTE = re.compile(r"^Merge in \S+ from (\S+) to \S+\n*", re.MULTILINE)
_NO_TITLE = re.compile(r"\* |Approved-by:|# Conflicts:|Related work items:|Squashed commit of")
_GIT_SQUASH = "Squashed commit of the following:"
_LOGGED_COMMIT = re.compile(r"^commit [0-9a-f]{7,64}\b.*\n(?:\w+: .*\n?)+", re.MULTILINE)
_LOGGED_AUTHOR = re.compile(r"^commit [0-9a-f]{7,64}\b.*\nAuthor: +([^<>\n]{1,200}?) *<([^<>\n]{0,200})>", re.M)
_WORK_ITEMS = re.compile(r"^Related work items: (.*)", re.MULTILINE)
_BRANCH_MERGE = re.compile(r"Merge branch '(?P<branch>[^']+)'")
_GITLAB = re.compile(r"^See merge request \S*?(!\d+)\s*$", re.MULTILINE)
_SQUASH_NUMBER = re.compile(r"\((?:(?:GH-|PR ?#|#)(\d{1,9})|(!\d{1,9}))\)")
_LISTED = re.compile(r"^[*-] +(?=\S)", re.MULTILINE)
_REVERTS = re.compile(r"^Reverts [\w./-]*([#!]\d+)", re.MULTILINE)
_BACKPORTS = re.compile(
    r"backport(?: of)?(?: pr| pull request)?(?: #|-(?=\d+-to-))(\d+)|backports/\S+/pr-(\d+)|^ ?\[pr #(\d+)/"
)


@dataclass(frozen=True, slots=True)
class PullRequest:
    """`reference` reads `#12`, `!12` or `PR #12`, as `Links.pull_request` takes it. It and `branch` may be empty."""

    reference: str
    branch: str
    title: str
    body: str

    @property
    def number(self) -> str:
        """`#12` or `!12`, as people write it."""
        return self.reference.removeprefix("PR ")


def merged_pull_request(subject: str, message: str) -> PullRequest | None:
    """The one that a commit with several parents merges."""
    if found := _in_a_forges_words(subject, message):
        return found
    gitlab = _GITLAB.search(message)
    if match := _BRANCH_MERGE.match(subject):
        first, _, rest = _GITLAB.sub("", message).strip().partition("\n\n")
        if gitlab:
            return PullRequest(gitlab[1], match["branch"], first, rest)
        # A topic branch, described by whoever merged it, above the list of its commits.
        if f"* {match['branch']}:" in rest:
            return PullRequest("", match["branch"], " ".join(first.split()), "")
    if subject.startswith(("Merge branch ", "Merge tag ", "Merge remote-tracking ")):
        return None
    return _after_its_title(subject, message)


def squashed_pull_request(subject: str, message: str) -> PullRequest | None:
    """The one that a commit with one parent is the squash of."""
    on_gitlab = "See merge request" in message
    if not (on_gitlab or subject.endswith(")") or subject.startswith(_OPENINGS)):  # as with most commits
        return None
    if on_gitlab and subject.startswith("Merge branch "):
        return merged_pull_request(subject, message)
    return _in_a_forges_words(subject, message) or _after_its_title(subject, message)


def _in_a_forges_words(subject: str, message: str) -> PullRequest | None:
    if not subject.startswith(_OPENINGS):
        return None
    for forge, form in _FORMS:
        if match := form.fullmatch(subject):
            parts = match.groupdict()
            route = _SERVER_ROUTE.search(message) if "Merge in " in message else None
            branch = parts.get("branch") or (route[1] if route else "")
            title, body = parts.get("title") or "", _SERVER_ROUTE.sub("", message) if route else message
            if not title and not _NO_TITLE.match(body):
                title, _, body = body.partition("\n")
            reference = _MARKS.get(forge, "#") + parts["number"] if parts["number"] else ""
            return PullRequest(reference, branch.rpartition(":")[2], title, body.strip())
    return None


def _after_its_title(subject: str, message: str) -> PullRequest | None:
    """The title is the subject, and the number follows it or closes the message."""
    if "See merge request" in message and (gitlab := _GITLAB.search(message)):
        return PullRequest(gitlab[1], "", subject, _GITLAB.sub("", message).strip())
    numbers = split_numbers(subject)[1]
    return PullRequest(numbers[0], "", subject, message) if numbers else None


def split_numbers(subject: str) -> tuple[str, list[str]]:
    """A squash's title, and the numbers that a forge put around it. The squash's own comes first."""
    numbers = []
    if subject.startswith(_OPENINGS) and (merged := _in_a_forges_words(subject, "")) and merged.title:
        subject, numbers = merged.title, [merged.reference]
    while subject.endswith(")") and (match := _SQUASH_NUMBER.fullmatch(subject, subject.rfind("("))):
        numbers.append(match[2] or f"#{match[1]}")
        subject = subject[: match.start()].rstrip()
    return subject, numbers


def is_advisory_merge(subject: str) -> bool:
    """GitHub gives these titles to the fix that was made in a security advisory's private fork."""
    return subject.startswith(("Merge commit from fork", "Merge pull request from GHSA-"))


def is_git_squash(subject: str) -> bool:
    """Whether it is the subject that `git merge --squash` proposes, which says nothing."""
    return subject.startswith(_GIT_SQUASH.removesuffix(":"))


def squashed_messages(body: str) -> list[str]:
    """The messages of the commits that a squash replaced, oldest first: git's log of them, or the items of a list."""
    if "commit " in body and len(logged := _LOGGED_COMMIT.split(body)) > 1:
        return [dedent(message).strip() for message in reversed(logged[1:])]
    if "* " not in body and "- " not in body:
        return []
    messages = []
    for item in _LISTED.split(body.partition("\n---------")[0])[1:]:
        title, _, rest = item.partition("\n")
        # A forge wraps a long subject, and sets a commit's body off with an empty line.
        wrapped, _, after = rest.partition("\n\n")
        if wrapped.lstrip(" ")[:1].islower() and ":" not in wrapped:
            title, rest = " ".join([title, *wrapped.split()]), after
        messages.append(f"{title}\n{rest}".strip())
    return messages


def before_squashed(body: str) -> str:
    """What is said of the squash as a whole, without the messages of its commits."""
    if "commit " in body and (logged := _LOGGED_COMMIT.search(body)):
        return body[: logged.start()].replace(_GIT_SQUASH, "").strip()
    if body.startswith("* ") and "\n\n* " in body:
        return body.partition("\n---------")[2].strip("-\n")
    return body


def squashed_authors(body: str) -> list[tuple[str, str]]:
    """The name and address of each author in git's log of a squash."""
    return _LOGGED_AUTHOR.findall(body) if "\nAuthor: " in body else []


def work_items(body: str) -> list[str]:
    """Those that Azure lists under a pull request."""
    lines = _WORK_ITEMS.findall(body) if "Related work items: " in body else []
    return [item for line in lines for item in re.findall(r"#\d{1,9}", line)]


def reverted_numbers(body: str) -> list[str]:
    return _REVERTS.findall(body)


def backported_number(branch: str, title: str) -> str | None:
    """The pull request that a bot says it backports."""
    said = f"{branch} {title}".lower()
    match = _BACKPORTS.search(said) if "backport" in said or "[pr #" in said else None  # most are neither
    return f"#{match[1] or match[2] or match[3]}" if match else None
