"""What a change did to the files, whatever its message says."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import takewhile

from msgspec import Struct

from repotell.engine.text.paths import Role, classify
from repotell.indexes.history import Change, Commit

_MEASURED = 40
_MEASURED_ROLES = (Role.SOURCE, Role.TEST, Role.DOCS)
_SHIPPED = (Role.SOURCE, Role.VENDORED, Role.GENERATED, Role.MINIFIED)
_AROUND_THE_CODE = (Role.BUILD, Role.CONFIG, Role.CI, Role.OTHER)
_PACKAGING = re.compile(
    r"Dockerfile|action\.ya?ml|\.pre-commit-hooks\.yaml|(?:.*/)?CMakeLists\.txt|configure\.ac|.*\.(?:cmake|m4)"
)
_TOOLS = ("scripts", "script", "hack", "xtask", "sandbox", "gemfiles", "tutorial", "tutorials", "guide", "book")
_SHIPPED_IN_FOLDERS = (Role.CONFIG, Role.OTHER, Role.BINARY)


class Footprint(Struct, frozen=True):
    """`changes` and `roles` leave the changelog aside, since any kind of change may add to it."""

    changes: tuple[Change, ...]
    roles: frozenset[Role]
    shipped: tuple[Change, ...]
    """Those of the changes that may reach the project's users."""
    ships: bool

    @property
    def area(self) -> str:
        """The deepest folder or file that holds all the changed source."""
        sources = [change.path.split("/") for change in self.changes if classify(change.path) is Role.SOURCE]
        if len(sources) == 1:
            return "/".join(sources[0])
        shared = takewhile(lambda parts: len(set(parts)) == 1, zip(*sources, strict=False))
        return "/".join(parts[0] for parts in shared)

    @property
    def ships_only_source(self) -> bool:
        """If so, a diff of its source tells all that users could notice."""
        return self.ships and all(classify(change.path) is Role.SOURCE for change in self.shipped)

    def blobs(self) -> Iterable[str]:
        """Those whose sizes `growth` needs."""
        for change in self.changes[:_MEASURED]:
            if classify(change.path) in _MEASURED_ROLES:
                yield from filter(None, (change.old_blob, change.new_blob))

    def growth(self, role: Role, sizes: Mapping[str, int]) -> list[int]:
        """The bytes by which each file of a role grew. Sizes tell much of what a diff would, for far less."""
        return [
            sizes.get(change.new_blob or "", 0) - sizes.get(change.old_blob or "", 0)
            for change in self.changes[:_MEASURED]
            if classify(change.path) is role
        ]


@lru_cache(maxsize=1 << 16)
def _role(path: str) -> Role:
    """A picture or a lock file in the documentation is documentation."""
    role = classify(path)
    if role in (Role.BINARY, Role.LOCK, Role.GENERATED, Role.MINIFIED):
        place = classify(f"{path.rpartition('/')[0]}/file".lstrip("/"))
        return place if place in (Role.DOCS, Role.TEST, Role.EXAMPLE, Role.BENCHMARK, Role.CI) else role
    return role


@lru_cache(maxsize=1 << 16)
def _ships(path: str) -> bool:
    """Data in a folder may be a translation or a theme; at the root, or hidden, it sets up a tool."""
    role = _role(path)
    if path.partition("/")[0] in _TOOLS:
        return False
    if role in _AROUND_THE_CODE and _PACKAGING.fullmatch(path):
        return True
    return role in _SHIPPED or (role in _SHIPPED_IN_FOLDERS and "/" in path and "/." not in f"/{path}")


def footprint(commits: Sequence[Commit]) -> Footprint:
    """The net effect of commits, given oldest first."""
    net: dict[str, Change] = {}
    for commit in commits:
        for change in commit.changes:
            if classify(change.path) is not Role.CHANGELOG:
                first = net.get(change.path)
                net[change.path] = first._replace(new_blob=change.new_blob) if first else change
    only_the_log = not net and any(commit.changes for commit in commits)
    roles = frozenset([Role.DOCS] if only_the_log else map(_role, net))
    shipped = tuple([change for path, change in net.items() if _ships(path)])
    return Footprint(tuple(net.values()), roles, shipped, bool(shipped))
