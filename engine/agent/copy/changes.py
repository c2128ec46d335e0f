"""How the scratch copy differs from its start: what can be carried to the repository, and what cannot."""

import os
import stat
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from repotell.engine.agent.copy.copying import MAX_COPIED_BYTES, STAND_IN, stamp_of
from repotell.engine.agent.copy.files import Change, Content, in_git_folder, is_taken, read_content, same
from repotell.engine.agent.copy.scratch import CACHES, Scratch
from repotell.engine.agent.copy.secrets import Secrets
from repotell.engine.agent.copy.stranded import stranded
from repotell.engine.agent.runs import Uncarried
from repotell.engine.code.sources import folders_above
from repotell.engine.git.runner import Git, native
from repotell.engine.git.working_files import would_ignore
from repotell.engine.text.paths import within
from repotell.engine.text.redaction import REDACTED
from repotell.errors import GitError

UNSEEN = "the repository has something there that the copy lacks, such as an ignored file"
_STRANDED = "its folder was moved, but the copy lacks it, so you have to move it yourself"
_TOO_LARGE = f"it is over {MAX_COPIED_BYTES // 10**6} MB"


@dataclass(frozen=True)
class Difference:
    """With nothing `uncarried`, the start and the `changes` make the copy, less caches and `by_products`."""

    changes: tuple[Change, ...] = ()
    uncarried: tuple[Uncarried, ...] = ()
    by_products: tuple[str, ...] = ()
    """Ignored files that a program made by the way, as a build does."""


def difference(scratch: Scratch, secrets: Secrets) -> Difference:
    root, listing = scratch.real_tree, scratch.listing()
    touched = scratch.touched(listing)
    originals = scratch.copy.contents(touched)
    removed = {path: content for path, content in originals.items() if path not in listing.files}
    new = [path for path in (*touched, *listing.empty_folders) if path not in originals]
    folders = scratch.destinations.intersection(folder for path in new for folder in folders_above(path))
    ignored = _ignored(scratch, [*new, *(f"{folder}/any" for folder in folders)])
    # All that is in a cache or ignored folder was meant, if the agent moved things there.
    filled = [f for f in scratch.destinations if f"{f}/any" in ignored or f.rpartition("/")[2] in CACHES]

    def is_meant(path: str, depth: int | None = None) -> bool:
        return path in scratch.written or scratch.was_named(path, depth) or any(within(path, f) for f in filled)

    present = listing.files | _rescued(scratch, listing.caches, removed.values(), is_meant)
    # What was removed may live on in any ignored file, packed or split, so then none counts as a by-product.
    by_products = [] if removed else [path for path in touched if path in ignored and not is_meant(path, 2)]
    changes, reasons = list[Change](), dict[str, str]()
    for path in sorted({*touched, *(present.keys() - listing.files.keys())}.difference(by_products)):
        if path in present and (reason := _unfit(scratch, path, present[path])):
            reasons[path] = reason
            continue
        before = originals.get(path)
        after = read_content(scratch.tree / native(path)) if path in present else None
        if after and after.data == STAND_IN:
            continue  # its folder was moved
        if same(before, after):
            if after and after.mode != scratch.copy.originals[path].copied_mode:
                reasons[path] = "of a file's permissions, git keeps only whether it can be run"
        elif not before and root and is_taken(root, path, removed):
            reasons[path] = UNSEEN
        else:
            changes.append(Change(path, before, after))

    reasons |= dict.fromkeys(_with_marks(changes, secrets), f"it holds {REDACTED}, which stands for a secret")
    for path in scratch.copy.large:
        if path not in listing.caches or stamp_of(listing.caches[path]) != scratch.copy.stand_ins[path]:
            reasons[path] = f"{_TOO_LARGE}, so it cannot be moved or changed"
    for path in listing.empty_folders:
        is_new = root and not (root / native(path)).is_dir()
        if is_new and path not in ignored and scratch.was_named(path):
            reasons[path] = "it is an empty folder, which git does not keep"
    found = _without(changes, reasons, by_products)
    left = (Uncarried(path, _STRANDED) for path in stranded(scratch, removed, present) if path not in reasons)
    return replace(found, uncarried=(*found.uncarried, *left))


def _rescued(
    scratch: Scratch,
    caches: Mapping[str, os.stat_result],
    removed: Collection[Content],
    is_meant: Callable[[str], bool],
) -> dict[str, os.stat_result]:
    """The files among caches and installed packages that the agent itself wrote or moved there."""
    contents = {content.data for content in removed if content.data}
    sizes, meant = set(map(len, contents)), {}
    for path, facts in caches.items():
        if path in scratch.copy.stand_ins or _shows_the_real_one(scratch, path, facts):
            continue
        is_readable = stat.S_ISREG(facts.st_mode) and facts.st_mode & stat.S_IRUSR
        moved = is_readable and facts.st_size in sizes and (scratch.tree / native(path)).read_bytes() in contents
        if moved or is_meant(path):
            meant[path] = facts
    return meant


def _shows_the_real_one(scratch: Scratch, path: str, facts: os.stat_result) -> bool:
    """Whether it is only a mount point or a link, made to show commands an installed file."""
    if not scratch.real_tree or (facts.st_size and not stat.S_ISLNK(facts.st_mode)):
        return False
    return scratch.is_borrowed(path) and os.path.lexists(scratch.real_tree / native(path))


def _unfit(scratch: Scratch, path: str, facts: os.stat_result) -> str | None:
    """Why a file may not leave the scratch copy."""
    if in_git_folder(path):
        return "it is in a .git folder"
    if scratch.is_borrowed(path):
        return "it is among the installed packages"
    if stat.S_ISLNK(facts.st_mode):
        place = scratch.tree / native(path)
        target = Path(os.path.realpath(place))
        inside = target.is_relative_to(scratch.tree) and not in_git_folder(str(target.relative_to(scratch.tree)))
        return None if inside and not place.readlink().is_absolute() else "it is a link that leads outside"
    if not stat.S_ISREG(facts.st_mode):
        return "it is not a plain file"
    if not facts.st_mode & stat.S_IRUSR:
        return "it cannot be read"
    return _TOO_LARGE if facts.st_size > MAX_COPIED_BYTES else None


def _with_marks(changes: Collection[Change], secrets: Secrets) -> list[str]:
    """The files that gained the mark which the model is shown in a secret's place."""
    mark = REDACTED.encode()
    earlier = {change.before.data for change in changes if change.before}
    marked = []
    for change in changes:
        before = change.before.data if change.before else b""
        after = change.after.data if change.after else b""
        gained = after.count(mark) > before.count(mark) and after not in earlier
        if gained and (secrets.any_hidden or secrets.found_in(before)):
            marked.append(change.path)
    return marked


def _without(changes: list[Change], reasons: dict[str, str], by_products: list[str]) -> Difference:
    """A removed file may have become one that cannot be carried. It stays, so that a move never applies as a loss."""
    kept = [change for change in changes if change.path not in reasons]
    if reasons:
        arrived = {change.after.data for change in kept if change.after}
        staying = {c.path for c in kept if c.before and not c.after and c.before.data not in arrived}
        reasons |= dict.fromkeys(staying, "its removal may be part of a move that cannot be carried")
        holders = {folder for path in reasons for folder in folders_above(path)}
        for path in [change.path for change in kept if not change.before]:
            if path in holders or not staying.isdisjoint(folders_above(path)):
                reasons[path] = "a file that has to stay is in its way"
        kept = [change for change in kept if change.path not in reasons]
    uncarried = tuple(Uncarried(path, reason) for path, reason in reasons.items())
    return Difference(tuple(kept), uncarried, tuple(by_products))


def _ignored(scratch: Scratch, paths: list[str]) -> set[str]:
    """By the real tree's rules, which the agent cannot have changed."""
    if paths and scratch.real_tree:
        with suppress(GitError):  # git refuses a path behind a link; carrying too much is the safe side
            return would_ignore(Git(scratch.real_tree), paths)
    return set()
