"""The branch that the current one left."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from repotell.engine.git.head import Head, declared_base, default_branches, is_on_first_parent_line, refs_containing
from repotell.engine.git.refs import read_refs
from repotell.engine.repository import Repository
from repotell.errors import RequestError

_MAIN = ("main", "master", "trunk")
_INTEGRATION = ("develop", "development", "dev", "devel", "next")
_SERIES = re.compile(r"(?:(?:release|stable|support|maint\w*)s?[-/]?)?v?\d+(?:[.-](?:\d+|x))+|stable|maint(?:enance)?")
_LOCAL = ""


@dataclass(frozen=True)
class Base:
    name: str
    """As git would take it: `main`, `upstream/main`, or what the user wrote."""
    commit: str
    fork: str
    """The newest commit that HEAD shares with it."""


class _Ref(NamedTuple):
    full_name: str
    remote: str
    branch: str
    commit: str

    @property
    def name(self) -> str:
        return f"{self.remote}/{self.branch}" if self.remote else self.branch


def find_base(repository: Repository, head: Head, written: str | None = None) -> Base | None:
    """What the user wrote, or else the long-lived branch that HEAD left last. None if there is no such branch.

    On a long-lived branch itself, the base is its copy on a remote, so that the work is what has not been pushed.
    """
    if written and written.strip():
        return _named(repository, head, written.strip())
    if not head.commit:
        return None
    history, git = repository.history, repository.git
    defaults = default_branches(git)
    main_names = list(dict.fromkeys([*filter(None, map(defaults.get, ("upstream", "origin"))), *_MAIN]))
    refs = _candidates(repository, head, main_names)
    fork = history.merge_base(head.commit, *{ref.commit for ref in refs}) if refs else None
    if not fork:
        return None
    holding = refs_containing(git, fork, [ref.full_name for ref in refs])
    usual = [*main_names, *_INTEGRATION]

    def preference(ref: _Ref) -> tuple[int, int, str]:
        remotes = ("upstream", _LOCAL, "origin")
        by_branch = usual.index(ref.branch) if ref.branch in usual else len(usual)
        return by_branch, remotes.index(ref.remote) if ref.remote in remotes else len(remotes), ref.name

    tied = sorted((ref for ref in refs if ref.full_name in holding), key=preference)
    # Once develop is merged into main, both hold the fork, but it was made on only one of them.
    made_on = (ref for ref in tied if len(tied) == 1 or is_on_first_parent_line(git, fork, ref.commit))
    chosen = next(made_on, tied[0])
    return Base(chosen.name, chosen.commit, fork)


def _candidates(repository: Repository, head: Head, main_names: list[str]) -> list[_Ref]:
    refs = _branches(repository)
    declared = declared_base(repository.git, head.branch) if head.branch else ""
    if chosen := [ref for ref in refs if declared in (ref.branch, ref.name)]:
        return chosen
    lasting = [ref for ref in refs if ref.branch in (*main_names, *_INTEGRATION) or _SERIES.fullmatch(ref.branch)]
    own = [ref for ref in lasting if ref.branch == head.branch]
    if copies := [ref for ref in own if ref.remote]:
        return [ref for ref in copies if ref.remote == "upstream"] or copies
    if head.branch in main_names:
        return own
    return [ref for ref in lasting if ref not in own]


def _branches(repository: Repository) -> list[_Ref]:
    """Where there is an `origin` or an `upstream`, other remotes are people's forks, and are left out."""
    refs = []
    for full_name, commit in read_refs(repository.git, "refs/heads", "refs/remotes").items():
        _, place, name = full_name.split("/", 2)
        remote, _, branch = name.partition("/") if place == "remotes" else (_LOCAL, "", name)
        if branch != "HEAD":
            refs.append(_Ref(full_name, remote, branch, commit))
    official = [ref for ref in refs if ref.remote in (_LOCAL, "origin", "upstream")]
    return official if any(ref.remote for ref in official) else refs


def _named(repository: Repository, head: Head, written: str) -> Base:
    history = repository.history
    tip = head.commit or history.head()
    branches = _branches(repository)
    # The local `main` is often stale, or missing, and what the remote's has gained since is not the branch's work.
    tips = {ref.name: ref.commit for ref in branches if ref.branch == written}
    if commit := history.resolve(written):
        tips = {written: commit} | tips
    if not tips:
        from difflib import get_close_matches

        near = get_close_matches(written, [ref.name for ref in branches], 3)
        remedy = f"Did you mean {' or '.join(near)}?" if near else "Name a branch, a tag or a commit."
        if history.shallow:
            remedy += " This clone is shallow, and may lack it: fetch that branch, with `git fetch --unshallow`."
        raise RequestError(f"There is no branch, tag or commit named {written[:200]}.", remedy)
    if not (fork := history.merge_base(tip, *tips.values())):
        remedy = "Run `git fetch --unshallow`." if history.shallow else "Name the branch that this one left."
        raise RequestError(f"{written} shares no history with this branch.", remedy)
    name = next(name for name, commit in tips.items() if len(tips) == 1 or history.is_ancestor(fork, commit))
    return Base(name, tips[name], fork)
