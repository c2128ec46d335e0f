"""Finds what came and went within a release, by checking entries against the tree at its end."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from repotell.engine.documents.notes.entries import Draft
from repotell.engine.documents.notes.facts import BACKGROUND
from repotell.engine.documents.notes.patches import Patch, defined_by
from repotell.engine.history.vocabulary import says
from repotell.engine.text.paths import Role, classify

Search = Callable[[str, Collection[str], Sequence[str]], list[tuple[str, str]] | None]
"""The paths and lines of a commit that have any of some words: in the paths given, or else anywhere."""

_MOST_OWN_FILES = 40

_NAME = re.compile(r"`[^`]+`|--[a-z][\w-]+|\w+(?:\.\w+)+|\w*_\w+|(?<= )[A-Z]\w+|\b[a-z]+[A-Z]\w*|\w+(?=\()")
_WORD = re.compile(r"--[a-z][\w-]+|[A-Za-z_]\w+")


def withdrawn(drafts: Sequence[Draft], end: str, search: Search) -> set[int]:
    """The places of those that the release does not hold. `drafts` come oldest first. The changelog is believed."""
    came, went = _fleeting(drafts)
    gone = {*_by_names(drafts, came, went, end, search), *_unspoken(drafts, end, search)}
    for at in (*_by_files(drafts), *_by_lines(drafts)):
        patch = drafts[at].patch
        if not patch or patch.defined <= came | went:  # or else it came back in other work
            gone.add(at)
    return {at for at in gone if not drafts[at].note and drafts[at].entry.section not in BACKGROUND}


def _by_files(drafts: Sequence[Draft]) -> Iterator[int]:
    """Work that only added files, all since deleted outright, and the work that only deleted them."""
    makers: dict[str, int] = {}
    deleters: dict[str, int] = {}
    for at, draft in enumerate(drafts):
        for change in draft.files.shipped:
            if change.old_blob is None and change.new_blob:
                makers[change.path] = at
                deleters.pop(change.path, None)
            elif change.new_blob is None and change.path in makers and not _keeps(draft, drafts[makers[change.path]]):
                deleters[change.path] = at
    for at in {*deleters.values(), *(makers[path] for path in deleters)}:
        if all(change.path in deleters for change in drafts[at].files.shipped):
            yield at


def _keeps(later: Draft, earlier: Draft) -> bool:
    """Whether the code of a deleted file may live on in another."""
    if later.patch and earlier.patch and earlier.patch.defined:
        return not earlier.patch.defined <= later.patch.undefined or bool(later.patch.defined)
    return any(change.new_blob for change in later.files.shipped) and not says("removed", later.subject.text)


def _by_lines(drafts: Sequence[Draft]) -> Iterator[int]:
    """Pairs of which the second does just the opposite of the first, without calling itself a revert."""
    waiting: dict[tuple[frozenset[int], frozenset[int]], int] = {}
    for at, draft in enumerate(drafts):
        patch = draft.patch
        if patch and (patch.added or patch.removed) and draft.files.ships_only_source:
            first = waiting.pop((patch.removed, patch.added), None)
            if first is not None and _undoes(draft, drafts[first]):
                yield from (first, at)
            else:
                waiting[patch.added, patch.removed] = at


def _undoes(later: Draft, earlier: Draft) -> bool:
    """Short lines are not compared, so the sizes of the patches must agree too."""
    same_files = {change.path for change in later.files.shipped} == {change.path for change in earlier.files.shipped}
    return same_files and bool(later.patch and earlier.patch and later.patch.growth == -earlier.patch.growth)


def _by_names(drafts: Sequence[Draft], came: set[str], went: set[str], end: str, search: Search) -> Iterator[int]:
    """Entries that announce a name which is not there, or the removal of one which is."""
    patches = [(at, draft, draft.patch) for at, draft in enumerate(drafts) if draft.patch and not draft.note]
    claims = {}
    for at, draft, patch in patches:
        if names := _names(draft.subject.text) & (patch.defined | patch.undefined) & (came | went):
            claims[at] = names
    found = search(end, {name for names in claims.values() for name in names}, ())
    if found is not None:
        standing = {defined_by(line) for path, line in found if classify(path) is Role.SOURCE}
        for at, draft, patch in patches:
            named = _names(draft.subject.text) & (patch.defined | patch.undefined) if at in claims else set()
            if named and named <= (came - standing) | (went & standing) and not _renames(patch, named):
                yield at


def _renames(patch: Patch, named: set[str]) -> bool:
    """Work that puts something else in the place of a fleeting name is what now tells of it."""
    return bool(named & patch.undefined and patch.defined - named)


def _fleeting(drafts: Iterable[Draft]) -> tuple[set[str], set[str]]:
    """The names that were defined and then undefined, and those that were undefined and then defined again."""
    first, last = dict[str, bool](), dict[str, bool]()
    for patch in (draft.patch for draft in drafts if draft.patch):
        for name in patch.defined | patch.undefined:
            last[name] = name in patch.defined
            first.setdefault(name, last[name])
    changed = {name for name in first if first[name] != last[name]}
    return {name for name in changed if first[name]}, {name for name in changed if last[name]}


def _unspoken(drafts: Sequence[Draft], end: str, search: Search) -> Iterator[int]:
    """An option or a setting has no definition. It is gone if it was in the code and now is nowhere."""
    for at, draft in enumerate(drafts):
        if draft.note or draft.entry.section != "added" or not draft.patch:
            continue
        if not (names := _names(draft.subject.text, quoted_only=True)):
            continue
        later = [(place, other) for place, other in enumerate(drafts) if place > at and other.patch]
        takers = [place for place, other in later if other.patch and other.patch.removed & draft.patch.added]
        if not takers or _still_in_its_files(draft, names, end, search):
            continue
        if (left := search(end, names, ())) is not None:
            missing = names - _words_in(left)
            if missing == names and missing & _words_in(search(draft.work.commits[-1].sha, names, ()) or ()):
                yield at
                for place in takers:
                    if says("removed", text := drafts[place].subject.text) and _names(text) & missing:
                        yield place


def _still_in_its_files(draft: Draft, names: set[str], end: str, search: Search) -> bool:
    """As most are, which spares searching the whole tree."""
    own = [change.path for change in draft.files.changes if classify(change.path) is Role.SOURCE]
    return not names.isdisjoint(_words_in(search(end, names, own[:_MOST_OWN_FILES]) or ()))


def _words_in(lines: Iterable[tuple[str, str]]) -> set[str]:
    return {word for path, line in lines if classify(path) is Role.SOURCE for word in _WORD.findall(line)}


def _names(text: str, *, quoted_only: bool = False) -> set[str]:
    """The words that are spelled as code."""
    spans = [span for span in _NAME.findall(text) if not quoted_only or span.startswith(("`", "--")) or "_" in span]
    return {word for span in spans for word in _WORD.findall(span)}
