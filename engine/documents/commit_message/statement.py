"""One thing that a change does, said at several lengths."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum

from repotell.engine.code.sources import folders_above
from repotell.engine.text.templates import counted, listing

MOST_NAMES = 4
# A rename, or a new name for callers, tells more of a change than the lines around it do.
TELLING = 4
NEWS = 40
_LONGEST_PATHS = 60
_TELLS_WITHOUT_PLACE = 28
_COUNTS_FILES = re.compile(r"(?:a|[\d,]+) files?")
_ONLY_A_PLACE = re.compile(
    r"(?:Add|Remove) code |Change a condition "
    r"|Update (?!.* to \S|the (?:versions|dependenc)|\d+ (?:pinned|locked|dependencies))"
)


class Rank(IntEnum):
    """A change is named after its code, before what goes with that."""

    CODE = 0
    BESIDE = 1
    FOLLOWING = 2
    """Lock files, generated files and the changelog."""


@dataclass(frozen=True)
class Statement:
    """`wordings` open with a verb and have names between backticks. The fullest comes first, and each is true."""

    wordings: tuple[str, ...]
    paths: tuple[str, ...]
    weight: float
    sort: str | None = None
    """Such as `feature` or `docs`. None for an edit of logic, since no diff tells a fix from any other."""
    rank: Rank = Rank.CODE
    only_paths: bool = False
    """Whether it says no more than git's own list of the files."""
    detail: str = ""
    """What its author's doc comment says of the one thing that it adds."""
    minor: bool = False
    """Whether it only serves another part of the change, as a helper does."""
    quiet: bool = False
    """Whether it is worth telling only if it is much of the change, as what is private is."""
    lines: int | None = None
    """How many it stands for, where its weight is more than that. None if it may lead whatever its size."""

    @property
    def text(self) -> str:
        return self.wordings[0]


def is_vague(wording: str) -> bool:
    """Whether it says where a change is, and not what."""
    return _ONLY_A_PLACE.match(re.sub(r'`[^`]*`|"[^"]*"', "name", wording)) is not None


def placed(patterns: Iterable[str], ways: Sequence[str]) -> list[str]:
    """Each pattern with each way to name its place for `{}`, and with none if it says enough by itself."""
    wordings = []
    for pattern in patterns:
        wordings += [pattern] if "{}" not in pattern else []
        wordings += [pattern.replace("{}", way) for way in ways if not _COUNTS_FILES.fullmatch(way)]
        if pattern.endswith(" in {}") and len(pattern) > _TELLS_WITHOUT_PLACE:
            wordings.append(pattern.removesuffix(" in {}"))
        wordings += [pattern.replace("{}", way) for way in ways if _COUNTS_FILES.fullmatch(way) and way[0] != "a"]
    return list(dict.fromkeys(wordings))


def named(name: str) -> str:
    return f"`{' '.join(name.replace('`', ' ').split())}`"


def listed(items: Sequence[str], most: int = MOST_NAMES) -> str:
    """As "a, b and c", or "a, b and 3 more"."""
    return listing(items if len(items) <= most else [*items[: most - 1], f"{len(items) - most + 1:,} more"])


def names(items: Iterable[str], most: int = MOST_NAMES) -> str:
    return listed([named(item) for item in dict.fromkeys(items)], most)


def common_folder(paths: Collection[str]) -> str:
    return posixpath.commonpath([posixpath.dirname(path) for path in paths])


def places(paths: Collection[str], noun: str = "file") -> list[str]:
    """Ways to name some files, from the fullest to the shortest."""
    found = []
    if len(paths) <= MOST_NAMES:
        short = dict.fromkeys(map(posixpath.basename, paths))
        if len(paths) == 1 or len(short) < len(paths) or sum(map(len, paths)) <= _LONGEST_PATHS:
            found.append(names(paths))
        if len(short) == len(paths):
            found.append(names(short))
    if len(paths) > 1 and (folder := common_folder(paths)):
        found += [f"{counted(len(paths), noun)} in {named(name)}" for name in (folder, posixpath.basename(folder))]
    return list(dict.fromkeys([*found, counted(len(paths), noun) if len(paths) > 1 else f"a {noun}"]))


def whereabouts(paths: Collection[str]) -> list[str]:
    """As `places`, for the end of a subject. A few strays do not hide the folder that has the rest."""
    ways = places(paths)
    counts = Counter(folder for path in paths for folder in folders_above(path))
    home = max((folder for folder, count in counts.items() if 3 * count >= 2 * len(paths)), key=len, default="")
    if len(paths) <= MOST_NAMES or home == common_folder(paths) or "/" not in home:
        return ways
    return [*(f"{ways[-1]}, most in {named(name)}" for name in dict.fromkeys((home, posixpath.basename(home)))), *ways]
