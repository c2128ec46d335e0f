"""Releases and branches."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from repotell.engine.documents.answer.queries.result import Result, bold, some, table
from repotell.engine.documents.answer.queries.scope import Scope, is_stable, release_words
from repotell.engine.forges.citations import Source
from repotell.engine.git.head import default_branches, read_head
from repotell.engine.git.refs import Tag, read_refs
from repotell.engine.history.landed import trunk_tips
from repotell.engine.history.unmerged import names_of_branch
from repotell.engine.ownership.team import DAY
from repotell.engine.text.markdown import code, text
from repotell.engine.text.templates import counted, day

_SHOWN = 10
_RECENT_RELEASES = 20
_STALE = 90 * DAY


def releases(scope: Scope) -> Result:
    query, wanted = scope.query, scope.query.filter
    tags = scope.releases.tags
    if not tags:
        return Result("There is no release yet: this clone has no tag for one.", "the releases, by their tags")
    if query.says("cadence"):
        return _cadence([tag for tag in tags if is_stable(tag)] or tags)
    asked = scope.names.releases.lookup(wanted.end or wanted.start or "")
    if asked and query.says("before", "after") and not query.says("count"):
        later = (tag for tag in reversed(tags) if is_stable(tag) and tag.time > asked.time)
        side, other = (
            ("before", scope.releases.previous(asked)) if query.says("before") else ("after", next(later, None))
        )
        if not other:
            return Result(f"No release came {side} {bold(asked.name)}.", f"the release {side} {text(asked.name)}")
        return _one(scope, other, f"the release {side} {text(asked.name)}")
    if asked and asked == scope.names.latest and not wanted.start and not re.search(r"\d", query.text):
        asked = scope.unfiltered().releases.latest() or asked
        if not query.says("count"):
            return _one(scope.unfiltered(), asked, "the latest release")
    if asked and not query.says("count") and not (wanted.start and wanted.end) and "since" not in query.text.lower():
        return _one(scope, asked, "")
    is_one = query.says("first", "last", "here", "whether") or not re.search(
        r"(?i)(release|version|tag)s\b", query.text
    )
    if wanted.is_bounded or query.says("count") or query.limit or not is_one:
        return _listed(scope, tags)
    if query.says("first"):
        return _one(scope, tags[-1], "the first release")
    return _one(scope, scope.releases.latest() or tags[0], "the latest release")


def _one(scope: Scope, tag: Tag, role: str) -> Result:
    name = f"{bold(tag.name)}, {role}," if role else bold(tag.name)
    lead = f"{name} was tagged on {bold(tag.day)}, at {scope.links.commit(tag.commit)}."
    blocks = []
    if role == "the latest release":
        since = len(scope.history.rev_list([scope.head, f"^{tag.commit}"], merges=False))
        newest_day = f" Its newest is from {day(scope.team.tip.authored)}." if since else ""
        blocks.append(f"This branch has {counted(since, 'commit')} since, merges aside.{newest_day}")
        if (newest := scope.releases.tags[0]).time > tag.time:
            blocks.append(f"The newest tag on any branch is {release_words(newest)}.")
    return Result(lead, role or f"the day of the tag {text(tag.name)}", blocks, [Source(commit=tag.commit)])


def _listed(scope: Scope, tags: Sequence[Tag]) -> Result:
    wanted = scope.query.filter
    start, end = (scope.names.releases.lookup(name) if name else None for name in (wanted.start, wanted.end))
    first, last = (
        day(wanted.since + DAY // 2) if wanted.since else "",
        day(wanted.until - DAY // 2) if wanted.until else "9",
    )
    tags = [
        tag
        for tag in tags
        if first <= tag.day <= last and (not start or tag.time > start.time) and (not end or tag.time <= end.time)
    ]
    lead = f"There {'is' if len(tags) == 1 else 'are'} {bold(counted(len(tags), 'release'))}{scope.span}"
    if early := sum(not is_stable(tag) for tag in tags):
        lead += f", or {len(tags) - early:,} without pre-releases"
    if tags[1:]:
        lead += f", from {text(tags[-1].name)} ({tags[-1].day}) to {text(tags[0].name)} ({tags[0].day})"
    blocks = [table(("Release", "Tagged"), [(tag.name, tag.day) for tag in tags[: scope.query.limit or _SHOWN]])]
    if not wanted.is_bounded and len(every := scope.names.releases.every) > len(tags):
        blocks.insert(0, f"With those that are no release of this project, there are {counted(len(every), 'tag')}.")
    return Result(f"{lead}.", f"the releases{scope.span}, by their tags", blocks)


def _cadence(tags: Sequence[Tag]) -> Result:
    recent, read_as = tags[:_RECENT_RELEASES], "the time between stable releases"
    if len(recent) < 2:
        return Result(f"There is only one release, {release_words(tags[0])}.", read_as)
    gap = round(median(newer.time - older.time for newer, older in pairwise(recent)) / DAY)
    lead = f"A release comes about every {bold(counted(gap, 'day'))}: the median gap between the last {len(recent)}."
    return Result(lead, read_as, [table(("Release", "Tagged"), [(tag.name, tag.day) for tag in recent[:_SHOWN]])])


def branches(scope: Scope) -> Result:
    query, read_as = scope.query, "the local and remote branches that this clone knows, each name once"
    refs = read_refs(scope.git, "refs/heads", "refs/remotes")
    tips = {name: sha for ref, sha in reversed(refs.items()) if (name := names_of_branch(ref)[1]) != "HEAD"}
    current = read_head(scope.repository.checkout).branch
    if query.says("here"):
        on = f"the branch {bold(current)}" if current else f"no branch, at {scope.links.commit(scope.head)}"
        return Result(f"The working tree is on {on}.", "the branch that is checked out")
    trunk = trunk_tips(scope.history, refs)
    if query.says("default") and not query.says("unmerged", "merged"):
        names = [*default_branches(scope.git).values()] or [name for name, sha in tips.items() if sha in trunk]
        if names:
            return Result(f"The default branch is {bold(names[0])}.", "the remote's default branch, or else the trunk")
    commits = {commit.sha: commit for commit in scope.load(tips.values())}
    names = sorted(tips, key=lambda name: -commits[tips[name]].committed)
    outside = set(scope.history.rev_list([*tips.values(), *(f"^{sha}" for sha in trunk)])) if tips else set()
    which = ""
    if named := [name for name in names if name in query.text.rstrip("?").split() and tips[name] not in trunk]:
        names, which = named, " of that name"
    elif query.says("unmerged"):
        names, which = [name for name in names if tips[name] in outside], " with commits that the trunk lacks"
    elif query.says("stale"):
        names = [name for name in reversed(names) if commits[tips[name]].committed < scope.team.newest - _STALE]
        which = f" with no commit in the {_STALE // DAY} days before the newest"
    elif query.says("merged"):
        names = [name for name in names if tips[name] not in outside and tips[name] not in trunk]
        which = " that the trunk has merged"
    rows = []
    for name in names[:_SHOWN]:
        tip = commits[tips[name]]
        ahead = len(scope.history.rev_list([tip.sha, *(f"^{sha}" for sha in trunk)], merges=False))
        rows.append((code(name), ahead, day(tip.committed), scope.person(tip.author).name))
    lead = f"There {'is' if len(names) == 1 else 'are'} {bold(counted(len(names), 'branch', 'branches'))}{which}"
    lead += f": {some(list(map(code, names)), _SHOWN // 2)}." if names else "."
    caveat = "Commits are compared by hash, so a branch that was squashed or rebased in still looks ahead."
    blocks = [table(("Branch", "Commits ahead", "Last commit", "By"), rows), caveat if outside and rows else ""]
    return Result(lead, read_as, blocks)
