"""A project's past releases as test cases: each one's pull requests, and what its maintainers then said of them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path

from harness import git

from repotell.engine.documents.notes.changelogs.reader import Release, read_changelog

RELEASES = 10
FEWEST_LISTED = 5
PLACES = ("{}/CHANGELOG.md", "docs/release-notes.md", "docs/*/release-notes.md", "CHANGELOG.md", "CHANGES.md")
OTHER_PLACES = ("Changelog.md", "History.md", "HISTORY.md")
# Kept apart from the product's words for headings, so that changing those moves no label.
LABELS = (
    ("aside", r"doc|refactor|\bci\b|test|depend|internal|core|chore"),
    ("fixed", "fix"),
    ("added", "add|feature|new"),
)
SQUASHED = re.compile(r"\(#\d+\)$")
MERGED = re.compile(r"Merge pull request #\d+")
CLOSED = re.compile(r"(?i)(?:fix|close|resolve)\w*:? (#\d+)")


@dataclass(frozen=True)
class Request:
    """`label` is `added`, `fixed` or `other`, or None if the maintainers left it out."""

    title: str
    commits: frozenset[str]
    label: str | None


@dataclass(frozen=True)
class Case:
    """`range` ends just before the changelog first cited the release's work."""

    range: str
    folder: str | None
    requests: tuple[Request, ...]


def cases(clone: Path) -> list[Case]:
    """The latest stable releases in which the maintainers listed enough pull requests."""
    files = git(clone, "ls-tree", "-r", "--name-only", "HEAD").splitlines()
    patterns = (re.escape(place.format(clone.name)).replace(r"\*", r"\w+") for place in PLACES + OTHER_PLACES)
    path = next(file for pattern in patterns for file in files if re.fullmatch(pattern, file))
    return list(islice(_cases(clone, path), RELEASES))


def _cases(clone: Path, path: str) -> Iterator[Case]:
    tags = set(git(clone, "tag").split())
    tagged = []
    for release in read_changelog(git(clone, "show", f"HEAD:{path}"), path).releases:
        names = tags & {
            release.name,
            f"v{release.name}",
            f"{clone.name}-{release.name}",
            f"{clone.name}-v{release.name}",
        }
        if names and re.fullmatch(r"\d+\.\d+\.\d+", release.name):
            tagged.append(([int(part) for part in release.name.split(".")], min(names), release))
    tagged.sort(key=lambda found: found[0], reverse=True)
    folder = clone.name if path.startswith(f"{clone.name}/") else None
    for (_, tag, release), (_, base, _) in pairwise(tagged):
        labels = _labels(release)
        end = _eve(clone, path, base, tag, set(labels))
        requests = tuple(request for request in _requests(clone, f"{base}..{end}", labels) if request.label != "aside")
        if sum(request.label is not None for request in requests) >= FEWEST_LISTED:
            yield Case(f"{base}..{end}", folder if git(clone, "ls-tree", end, path) else None, requests)


def _labels(release: Release) -> dict[str, str]:
    labels: dict[str, str] = {}
    for section in release.sections:
        for item in section.items:
            boxed = re.match(r"\[[A-Z]+\]", item.text)
            title = (boxed[0] if boxed else section.title).lower()
            label = next((label for label, words in LABELS if re.search(words, title)), "other")
            for number in item.numbers:
                labels.setdefault(number, label)
    return labels


def _eve(clone: Path, path: str, base: str, tag: str, cited: set[str]) -> str:
    places = list({path, *(place for place in PLACES + OTHER_PLACES if place[0] != "{" and "*" not in place)})

    def cited_at(commit: str) -> set[str]:
        """Under any name, since the file may have moved."""
        listed = git(clone, "ls-tree", "--name-only", commit, "--", *places).split()
        text = git(clone, "show", *(f"{commit}:{place}" for place in listed)) if listed else ""
        return {f"#{number}" for number in re.findall(r"(?:#|/pull/)(\d+)", text)}

    fresh = cited - cited_at(base)
    edits = git(clone, "rev-list", "--first-parent", "--reverse", f"{base}..{tag}", "--", *places).split()
    end = next((f"{edit}^" for edit in edits if fresh & cited_at(edit)), tag)
    return git(clone, "rev-parse", f"{end}^{{commit}}").strip()


def _requests(clone: Path, revisions: str, labels: dict[str, str]) -> Iterator[Request]:
    for record in git(clone, "log", "-z", "--format=%H%n%s%n%b", revisions).split("\0"):
        sha, title, body = f"{record}\n\n".split("\n", 2)
        numbers = re.findall(r"#\d+", title) + CLOSED.findall(body)
        commits = {sha}
        if MERGED.match(title):
            brought = git(clone, "log", "--format=%H %s", f"{sha}^1..{sha}^2", check=False).splitlines()
            if any(SQUASHED.search(line) or MERGED.search(line) for line in brought):
                continue  # it joins long-lived branches
            commits.update(line.split()[0] for line in brought)
            title = body.partition("\n")[0]
        elif not SQUASHED.search(title):
            continue
        yield Request(title, frozenset(commits), next((labels[n] for n in numbers if n in labels), None))
