"""What the graph says of a tag: whether it is another project's, and what it shipped of a branch that lacks it."""

import re
from collections.abc import Sequence

from repotell.engine.git.lines import first_to_hold, root_outside, trees_of
from repotell.engine.git.objects import tree_files
from repotell.engine.git.refs import Tag, read_refs, tags_containing
from repotell.engine.history.history import History
from repotell.engine.history.versions import parse_version
from repotell.engine.text.paths import Role, classify

_MAINTENANCE = re.compile(r"/(?:stable|maint\w*)$|[/-]v?(\d+(?:\.\d+)*)(?:\.x|-stable|-maintenance)$|/v?(\d+\.\d+)$")
_MOST_RIVALS = 12
_FEW_OF_ITS_OWN = 10


def merged_in_with(history: History, tag: Tag, start: str, tags: Sequence[Tag]) -> set[str]:
    """If `tag` came with another project's history, as a subtree's do, the names of all that project's tags."""
    own_root = None if history.shallow else root_outside(history.git, start, tag.commit)
    if own_root is None:
        return set()
    ours = tags_containing(history.git, own_root)
    join = first_to_hold(history.git, start, tag.commit)
    if join and not _has_own_past(history, join, tags, ours):
        return set()
    theirs = tags_containing(history.git, root_outside(history.git, tag.commit, own_root) or tag.commit)
    return theirs - ours | {tag.name}


def _has_own_past(history: History, join: str, tags: Sequence[Tag], ours: set[str]) -> bool:
    """False where a project's whole history was merged into a new, nearly empty repository."""
    later = tags_containing(history.git, join)
    if any(tag.name in ours and tag.name not in later and parse_version(tag.name) for tag in tags):
        return True
    after, brought = (
        {file.path for file in tree_files(history.git, commit) if classify(file.path) is Role.SOURCE}
        for commit in (join, f"{join}^2")
    )
    return len(after & brought) * 2 < len(after)


def holding(history: History, commit: str, tags: Sequence[Tag]) -> set[str]:
    """The names of the tags that have `commit`, if any of these does. To rule that out costs far less than to ask."""
    if not tags or history.rev_list([commit, *(f"^{tag.commit}" for tag in tags)], limit=1):
        return set()
    return tags_containing(history.git, commit)


def shipped_beside(history: History, start: str, nearest: Tag | None, higher: Sequence[Tag]) -> Tag | None:
    """The highest release on another branch that shipped some of `start`'s work, as in git-flow.

    `nearest` is the latest among its ancestors, and `higher` are the later versions, the highest first.
    Where a release squashed the work, it is given with the commit of `start`'s own that has the same files.
    """
    waiting = trees_of(history.git, [start, f"^{nearest.commit}"] if nearest else [start])
    if not waiting:
        return None
    holders = holding(history, start, higher)
    names = read_refs(history.git, f"--points-at={start}", "refs/heads", "refs/remotes")
    rivals = [tag for tag in higher if tag.name not in holders and not _is_kept_apart(list(names), tag)]
    by_tree = {tree: sha for sha, tree in reversed(waiting.items())}
    trees = trees_of(history.git, [tag.commit for tag in rivals[:_MOST_RIVALS]], walk=False)
    for tag in rivals[:_MOST_RIVALS]:
        left = len(history.rev_list([start, f"^{tag.commit}"], limit=len(waiting)))
        twin = by_tree.get(trees[tag.commit])
        if twin and history.rev_list([twin, f"^{tag.commit}"], merges=False, limit=1):
            tag = tag._replace(commit=twin)
            left = len(history.rev_list([start, f"^{twin}"]))
        if left < len(waiting) and _is_mostly(history, tag, start, len(waiting) - left):
            return tag
    return None


def _is_kept_apart(branches: Sequence[str], tag: Tag) -> bool:
    """A branch for an older line is merged forward, yet its own users have not had that work."""
    version = parse_version(tag.name)
    for branch in branches:
        if not (match := _MAINTENANCE.search(branch)):
            return False
        line = tuple(map(int, re.findall(r"\d+", match[1] or match[2] or "")))
        if version and line and version.numbers[: len(line)] <= line:
            return False
    return bool(branches)


def _is_mostly(history: History, tag: Tag, start: str, shared: int) -> bool:
    """Whether the release is made of this branch's work, and not of another's that it was merged into."""
    most = shared + _FEW_OF_ITS_OWN
    return len(history.rev_list([tag.commit, f"^{start}"], merges=False, limit=most + 1)) <= most
