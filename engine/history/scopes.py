"""The name by which a project's subjects call the part of it that some files belong to."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from repotell.engine.text.paths import NOT_AUTHORED, Role, classify

_AGREED = 0.5
"""The share of the commits to some files that must use a scope that their paths do not spell."""
_FEWEST_USES = 2
_SAYS_NOTHING = frozenset({"src", "lib", "pkg", "internal", "index", "mod", "main", "init", "packages", "crates"})
_RULES = ("folder", "file", "folders", "top")


@dataclass(frozen=True, slots=True)
class Scoped:
    """A past commit's scope, and its `main_paths`."""

    scope: str
    paths: tuple[str, ...]


def main_paths(paths: Iterable[str]) -> tuple[str, ...]:
    """Those that a change is named after: its source, or else what else people wrote, the changelog aside."""
    roles = {path: classify(path) for path in paths}
    source = [path for path, role in roles.items() if role is Role.SOURCE]
    written = [path for path, role in roles.items() if role not in NOT_AUTHORED and role is not Role.CHANGELOG]
    return tuple(source or written or roles)


def known_scope(past: Sequence[Scoped], weights: Mapping[str, float], coverage: float) -> str:
    """The log's scope for at least that share of the change. `weights` gives the size of each file's part in it."""
    total = sum(weights.values())
    scores, covered = Counter[str](), Counter[str]()
    used = {_plain(item.scope): item.scope for item in reversed(past)}
    for path, weight in weights.items():
        for scope, score in _scopes_of(path, past, used).items():
            scores[scope] += weight * score  # type: ignore[assignment]
            covered[scope] += weight  # type: ignore[assignment]
    return next((scope for scope, _ in scores.most_common() if covered[scope] >= coverage * total), "")


def _scopes_of(path: str, past: Sequence[Scoped], used: Mapping[str, str]) -> dict[str, float]:
    """Those that its path spells, and one that most commits to it, or else to its folder, agree on."""
    folder = posixpath.dirname(path)
    near = [item for item in past if path in item.paths]
    if len(near) < _FEWEST_USES and folder:
        # One file's scope says nothing of its neighbours, however often it is used.
        beside = (item for item in past if all(posixpath.dirname(other) == folder for other in item.paths))
        near = list(dict.fromkeys(beside))
    votes: dict[str, float] = {}
    for item in near:  # a sweeping commit says little about any one of its files
        votes[item.scope] = votes.get(item.scope, 0) + 1 / len(item.paths)
    shares = {scope: vote / sum(votes.values()) for scope, vote in votes.items()}
    uses = Counter(item.scope for item in near)
    found = {scope: share for scope, share in shares.items() if share > _AGREED and uses[scope] >= _FEWEST_USES}
    for depth, name in enumerate(_spelled(path), 1):
        scope = used.get(_plain(name))
        if scope and (scope in found or not _is_everywhere(name, past)):
            found[scope] = shares.get(scope, 0) + _AGREED / depth
    return found


def _is_everywhere(name: str, past: Sequence[Scoped]) -> bool:
    """Whether it is a folder, such as the main package, whose files mostly go by other scopes."""
    inside = [item.scope for item in past if f"/{name}/" in f"/{item.paths[0]}"]
    return len(inside) > _AGREED * len(past) and sum(_plain(s) == _plain(name) for s in inside) < _AGREED * len(inside)


def _spelled(path: str) -> list[str]:
    """Each run of a path's parts, the narrowest first."""
    parts = [*path.split("/")[:-1], _stem(path)]
    runs = ("/".join(parts[start:end]) for end in range(len(parts), 0, -1) for start in range(end))
    return [run for run in runs if _plain(run) not in _SAYS_NOTHING]


def new_scope(past: Sequence[Scoped], weights: Mapping[str, float]) -> str:
    """Where the log has none: the part of a path that the project's scopes usually are, or the folder that has all."""
    path = max(weights, key=weights.__getitem__)
    folder = posixpath.commonpath([posixpath.dirname(other) for other in weights])
    if folder and weights[path] < _AGREED * sum(weights.values()):
        return _as_label(posixpath.basename(folder))
    fits = Counter(
        rule
        for item in past
        for rule in _RULES
        if any(_plain(_part(other, rule)) == _plain(item.scope) for other in item.paths)
    )
    names = (_part(path, rule) for rule in sorted(_RULES, key=lambda rule: -fits[rule]))
    usable = (name for name in names if name and _plain(name) not in _SAYS_NOTHING)
    return _as_label(next(usable, _stem(path)))


def _as_label(name: str) -> str:
    return re.sub(r"[^\w./+-]+", "-", name).strip(".-")


def _part(path: str, rule: str) -> str:
    folders = posixpath.dirname(path)
    parts = {"folder": posixpath.basename(folders), "file": _stem(path), "top": folders.partition("/")[0]}
    return parts.get(rule, folders)


def _stem(path: str) -> str:
    return posixpath.basename(path).lstrip(".").partition(".")[0].removesuffix("_test")


def _plain(name: str) -> str:
    return re.sub(r"[-_. ]", "", name.lower())
