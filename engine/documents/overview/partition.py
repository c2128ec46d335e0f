"""Cuts a project into parts that its maintainers would name: folders, or in a flat folder its main modules."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from repotell.engine.code.graph import CodeGraph
from repotell.engine.code.grouping import grouped
from repotell.engine.code.languages import front_files, is_header, traits_of
from repotell.engine.code.outline import CALLABLE
from repotell.engine.code.sources import folder_of
from repotell.engine.documents.overview.modules import PLUMBING, logic_lines
from repotell.engine.text.paths import Role, suffix, within

_MOST_PARTS = ((15_000, 8), (50_000, 10))
"""How many a project of up to so many lines has."""

MAX_COMPONENTS = 12
_TOO_LARGE, _MOST_OF_IT, _CRUMB = 0.4, 0.5, 0.012
_FEWEST_PARTS, _FLAT_MODULES = 4, 90
_OWN_USE = 0.7
"""A small module belongs to the part that makes this much of all the use of it."""

_PLUMBING_SHARE, _FRONT_SHARE, _MIDDLING_RANK, _LITTLE_LOGIC = 0.3, 0.05, 0.3, 0.15
_MANY_PEERS, _FEW_USERS, _NEARLY_ALL = 6, 0.25, 0.85
_LONGEST_LABEL = 2
_WRAPPERS = frozenset({"src", "lib", "main", "java", "kotlin"})


@dataclass(frozen=True)
class Part:
    """`path` is a folder, or the main file of a module, whose `files` include the helpers that only it needs."""

    path: str
    files: tuple[str, ...]
    direct: bool = False
    """Whether it is what a folder holds itself, with its sub-folders counted apart."""

    @property
    def is_module(self) -> bool:
        return self.path in self.files


def partition(graph: CodeGraph, lines: Mapping[str, int], *, by_size: bool = False) -> tuple[list[Part], list[Part]]:
    """The main parts, the heaviest first, and those too small to name. `by_size` leaves the parsed code's rank out."""
    if not lines:
        return [], []
    weights = {path: (count + 1) ** 0.8 * (1 if by_size else _standing(graph, path)) for path, count in lines.items()}
    total = sum(weights.values())

    def share(part: Part) -> float:
        return sum(map(weights.__getitem__, part.files)) / total

    def is_nearly_all(part: Part) -> bool:
        inside = {*part.files, *(path for path in lines if within(path, part.path))}
        return share(Part(part.path, tuple(inside))) > _NEARLY_ALL

    parts = [Part("", tuple(sorted(lines)))]
    while True:
        named = [part for part in parts if share(part) >= _CRUMB]
        few = len(named) < _FEWEST_PARTS
        wholes = (part for part in named if _can_open(graph, part, share(part), few=few))
        wholes = (part for part in wholes if is_nearly_all(part) or not _holds_peers(graph, part))
        if not (largest := max(wholes, key=share, default=None)):
            break
        parts.remove(largest)
        parts += _modules(largest, weights) if largest.direct else _folders(largest, weights)
    parts = [_as_package(graph, _led_by_module(part, weights)) for part in parts]
    parts.sort(key=lambda part: (-share(part), part.path))
    most = next((count for size, count in _MOST_PARTS if sum(lines.values()) <= size), MAX_COMPONENTS)
    working = [part for part in parts if not all(_only_opens(graph, path) for path in part.files)]
    main = [part for part in working[:most] if share(part) >= _CRUMB] or parts[:most]
    return _with_helpers(graph, main, [part for part in parts if part not in main])


def _standing(graph: CodeGraph, path: str) -> float:
    if path not in graph.rank:
        return _MIDDLING_RANK
    standing = float((_MIDDLING_RANK + graph.rank[path]) * (2 + len(graph.uses[path])) ** 0.3)
    if _is_mere_front(graph, path):
        return standing * _FRONT_SHARE
    return standing * _PLUMBING_SHARE if PLUMBING.search(path.rpartition("/")[2]) else standing


def _is_mere_front(graph: CodeGraph, path: str) -> bool:
    """Whether it opens a package to its users, and does little itself."""
    is_front = path.rpartition("/")[2] in front_files() or bool(re.fullmatch(r"lib/\w+\.rb", path))
    return is_front and logic_lines(graph, path) < _LITTLE_LOGIC * graph.outlines[path].lines


def _only_opens(graph: CodeGraph, path: str) -> bool:
    """Whether it is only a package's front, states its version, or is a chapter of a crate's manual."""
    if path.endswith(".rs") and path in graph.rank and not graph.outlines[path].definitions:
        return True
    if path not in graph.rank or not (
        _is_mere_front(graph, path) or _stem(path, folder_of(path)).strip("_") == "version"
    ):
        return False
    return all(found.kind not in CALLABLE or found.name.startswith("__") for found in graph.outlines[path].definitions)


def _stem(path: str, folder: str) -> str:
    """Its first step from the folder, without a suffix, to keep `x.c` with `x.h` and `x.rs` with `x/`."""
    name, slash, _ = path[len(folder) :].lstrip("/").partition("/")
    return name if slash else name.partition(".")[0] or name


def _can_open(graph: CodeGraph, part: Part, share: float, *, few: bool) -> bool:
    """A folder's name says more than those of hundreds of modules, or of classes that have a file each."""
    if part.is_module or not (few or share > _TOO_LARGE):
        return False
    if few or not part.direct:
        return True
    has_modules = all(traits_of(path).resolver != "namespaces" for path in part.files if path in graph.rank)
    return share > _MOST_OF_IT and len(part.files) <= _FLAT_MODULES and has_modules


def _holds_peers(graph: CodeGraph, part: Part) -> bool:
    """Many files that hardly use each other, as drivers or formats do, are one part however much they weigh."""
    own = {path for path in part.files if folder_of(path) == part.path and path in graph.rank}
    using = sum(any(graph.uses[path].get(other, 0) >= 1 for other in own) for path in own)
    return len(own) >= max(_MANY_PEERS, len(part.files) / 2) and using <= _FEW_USERS * len(own)


def _folders(whole: Part, weights: Mapping[str, float]) -> Iterator[Part]:
    own = []
    beside = [path for path in whole.files if not within(path, whole.path)]
    for stem, files in grouped((_stem(p, whole.path), p) for p in whole.files if p not in beside).items():
        folder = posixpath.join(whole.path, stem)
        if any(path.startswith(f"{folder}/") for path in files):
            apart = [path for path in files if path == f"{folder}.go"]  # a Go folder is a package of its own
            own += apart
            yield Part(folder, tuple(path for path in files if path not in apart))
        else:
            own += files
    if own := [*own, *beside]:
        part = Part(whole.path, tuple(own), direct=True)
        yield from _modules(part, weights) if len(own) == 1 else [part]


def _led_by_module(part: Part, weights: Mapping[str, float]) -> Part:
    """Where `x.rb` outweighs each file of `x/`, the folder only holds its helpers."""
    heaviest = max(part.files, key=weights.__getitem__)
    return part if part.is_module or part.direct or within(heaviest, part.path) else Part(heaviest, part.files)


def _as_package(graph: CodeGraph, part: Part) -> Part:
    """A folder such as `crates` that holds only one package is that package."""
    inner = (m.folder for m in graph.sources.manifests() if m.name and folder_of(m.folder) == part.path and m.folder)
    whole = (folder for folder in inner if all(within(path, folder) for path in part.files))
    return replace(part, path=next(whole, part.path)) if part.path else part


def _modules(whole: Part, weights: Mapping[str, float]) -> Iterator[Part]:
    for files in grouped((_stem(path, folder_of(path)), path) for path in whole.files).values():
        yield Part(max(files, key=lambda path: (not is_header(path), weights[path])), tuple(files))


def _with_helpers(graph: CodeGraph, main: list[Part], small: Sequence[Part]) -> tuple[list[Part], list[Part]]:
    """A small part joins the folder that holds it, or the module beside it that is nearly its only user."""
    users = grouped(
        (other, path) for part in (*main, *small) for path in part.files for other in graph.uses.get(path, ())
    )
    left = []
    for part in small:
        home = {path: place for place, other in enumerate(main) for path in other.files}
        use = Counter[int | None]()
        for path in part.files:
            for user in users.get(path, ()):
                if user not in part.files and graph.uses[user][path] >= 1 and graph.outlines[user].definitions:
                    use[home.get(user)] += 1
        holders = [
            at
            for at, other in enumerate(main)
            if other.direct and part.is_module and other.path == folder_of(part.path)
        ]
        owners = [
            at
            for at, count in use.items()
            if at is not None and count >= _OWN_USE * use.total()
            if _can_help(graph, part, main[at])
        ]
        if places := holders or owners:
            main[places[0]] = replace(main[places[0]], files=main[places[0]].files + part.files)
        else:
            left.append(part)
    return main, left


def _can_help(graph: CodeGraph, part: Part, owner: Part) -> bool:
    """A module that has tests of its own is a thing in its own right, unless it is private or named for its owner."""
    if not (part.is_module and owner.is_module and folder_of(part.path) == folder_of(owner.path)):
        return False
    name, owners_name = (_stem(one.path, folder_of(one.path)) for one in (part, owner))
    tests = (
        path for path, used in graph.uses.items() if part.path in used and graph.snapshot.files[path].role is Role.TEST
    )
    return name.startswith(("_", owners_name)) or not any(tests)


def labels(parts: Sequence[Part], project: str) -> list[str]:
    """Each part's path, less the folders that all share. A long one is cut to the end that tells it apart."""
    places = [folder_of(part.path) if part.is_module else part.path for part in parts]
    shared = posixpath.commonpath(places) if places else ""
    whole = [(part.path[len(shared) :].lstrip("/") or part.path.rpartition("/")[2]).split("/") for part in parts]
    found = []
    for part, steps in zip(parts, whole, strict=True):
        kept = min(len(steps), _LONGEST_LABEL) if len(steps) <= _LONGEST_LABEL or part.is_module else 1
        while kept < len(steps) and (steps[-kept] in _WRAPPERS or sum(o[-kept:] == steps[-kept:] for o in whole) > 1):
            kept += 1
        name = "/".join(steps[-kept:])
        # A folder's name would claim the other parts inside it too.
        is_shared = part.direct and any(o is not part and within(o.path, part.path) for o in parts)
        endings = set(map(suffix, part.files))
        if is_shared and (endings != {".go"} or not part.path):
            found.append(f"{name}/*{endings.pop() if len(endings) == 1 else ''}".lstrip("/"))
        else:
            found.append(name if part.is_module else f"{name or project}/")
    return [(part.path or ".") if found.count(name) > 1 else name for part, name in zip(parts, found, strict=True)]
