"""What a commit reverts, and the changes that were made and undone within one range."""

import re
from collections import defaultdict
from collections.abc import Container

from repotell.engine.forges.messages import reverted_numbers, split_numbers
from repotell.engine.history.graph import Graph
from repotell.engine.history.pull_requests import pull_request_of, title_of
from repotell.engine.text.paths import Role, classify
from repotell.indexes.history import Commit

_CITED = re.compile(
    r"(?:^|\bthis )(?:reverts|backs? out) (?:commits? )?((?:[0-9a-f]{7,64}\b(?:,? and |, )?)+)", re.I | re.M
)
_FOOTER = re.compile(r"^(reverts|reverted|refs?):[ \t]*((?:[0-9a-f]{7,64}\b[ ,]*)+)$", re.MULTILINE)
_QUOTED = re.compile(r"""revert(?:\([^)]*\))?:? +(?:["'“](.+)["'”]|(.+))""", re.IGNORECASE)
_UNDOING = re.compile(r"\b(?:revert(?:s|ed|ing)?|undo|reappl\w+|back(?:s|ed)? out|roll(?:ed)? ?back)\b")
_SAYS_REVERT = re.compile(
    r"^(?:[\w/.()-]+: )?(?:revert(?:s|ed|ing)?|undo|backed out)\b|\bby reverting\b|\(revert\)", re.I
)
_LISTED = re.compile(r"(?im)^\* revert\b")
_PARTLY = re.compile(
    r"\bpart(?:ial(?:ly)?|ly)\b.{0,20}revert|revert.{0,70}\b(?:partially|in part)\b|reverts? parts? of", re.I
)


def cited_reverts(commit: Commit) -> list[str]:
    """The hashes, perhaps short, that a commit says it reverts."""
    body = commit.body.lower()
    lists = _CITED.findall(body) if "reverts " in body or " out " in body else []
    if "revert" in body or "refs:" in body or "ref:" in body:
        # `Refs:` names what is reverted only under a subject that says so, as Conventional Commits has it.
        says_so = _SAYS_REVERT.search(title_of(commit))
        lists += [cited for word, cited in _FOOTER.findall(body) if says_so or word.startswith("revert")]
    return [sha for cited in lists for sha in re.findall("[0-9a-f]{7,}", cited)]


def is_revert(commit: Commit) -> bool:
    """Whether it says that it undoes earlier work, or a part of it."""
    if _LISTED.search(commit.body) and "revert" not in commit.subject.lower():
        return False  # a squashed branch lists the steps that it took back, which never landed
    return _mentions_revert(commit)


def _mentions_revert(commit: Commit) -> bool:
    return bool(_SAYS_REVERT.search(title_of(commit)) or cited_reverts(commit) or reverted_numbers(commit.body))


def reverted(graph: Graph, left_out: Container[str]) -> set[str]:
    """Newest first, each revert that still stands cancels what it reverts, so any chain of them nets out."""
    suspects = [
        (at, commit)
        for at, commit in enumerate(graph.commits)
        if not commit.is_merge and commit.sha not in left_out and _is_suspect(commit)
    ]
    cancelled: set[str] = set()
    finder = _Finder(graph, cancelled, left_out) if suspects else None
    for at, revert in reversed(suspects):
        if finder and revert.sha not in cancelled and (targets := finder.targets(revert, at)):
            undone = [c for target in targets for c in (target, *graph.brought_by(target))]
            if _paths(undone) <= _paths([revert]) or (len(undone) > len(targets) and cited_reverts(revert)):
                cancelled.update(commit.sha for commit in (revert, *undone) if commit.sha not in left_out)
    return cancelled


def _is_suspect(commit: Commit) -> bool:
    """A passing word of undoing is enough here, since what it undid must still be found."""
    mentioned = _UNDOING.search(commit.subject.lower()) or ("evert" in commit.body and _mentions_revert(commit))
    return bool(mentioned) and not _PARTLY.search(commit.message)


def _paths(commits: list[Commit]) -> set[str]:
    """File names, which survive a move. Reverts often leave the tests and the changelog as they are."""
    paths = (path for commit in commits for change in commit.changes for path in (change.path, change.old_path) if path)
    return {path.rpartition("/")[2] for path in paths if classify(path) not in (Role.CHANGELOG, Role.TEST)}


class _Finder:
    def __init__(self, graph: Graph, cancelled: Container[str], left_out: Container[str]) -> None:
        self._commits = graph.commits
        self._gone = (cancelled, left_out)
        self._by_name: dict[object, list[int]] = defaultdict(list)
        for at, commit in enumerate(graph.commits):
            merged = pull_request_of(commit)
            effect = frozenset([(change.old_blob, change.new_blob) for change in commit.changes])
            for name in filter(None, (commit.sha[:7], ("title", title_of(commit)), merged and merged.number, effect)):
                self._by_name[name].append(at)

    def targets(self, revert: Commit, at: int) -> list[Commit]:
        """Empty unless all that it reverts is in the range: reverting shipped work is news."""
        if cited := cited_reverts(revert):
            found = [self._by_hash(sha, at) for sha in cited]
            if all(found):
                return list(filter(None, found))
        inverse = frozenset((change.new_blob, change.old_blob) for change in revert.changes)
        names: list[object] = [inverse, *reverted_numbers(revert.body)]
        # A rebase changes the hash that a revert cites, but not the subject that it quotes.
        if len(cited) < 2 and (quoted := _QUOTED.fullmatch(title_of(revert))):
            names.append(("title", split_numbers(quoted[1] or quoted[2])[0]))
        return next(([target] for name in names if (target := self._standing(name, at))), [])

    def _by_hash(self, sha: str, before: int) -> Commit | None:
        named = (self._commits[at] for at in self._by_name.get(sha[:7], ()))
        target = next((commit for commit in named if commit.sha.startswith(sha)), None)
        if target is None:
            return None
        # If it was picked again after an earlier revert, that copy is the one undone now.
        copy = self._standing(("title", title_of(target)), before)
        if copy and (copy.author, copy.authored) == (target.author, target.authored):
            return copy
        return None if any(target.sha in gone for gone in self._gone) else target

    def _standing(self, name: object, before: int) -> Commit | None:
        earlier = (self._commits[at] for at in reversed(self._by_name.get(name, ())) if at < before)
        return next((commit for commit in earlier if not any(commit.sha in gone for gone in self._gone)), None)
