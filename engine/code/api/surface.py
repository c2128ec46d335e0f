"""The public names of one version of the code."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from repotell.engine.code.imports.base import Target
from repotell.engine.code.imports.resolvers import Resolvers
from repotell.engine.code.languages import traits_of
from repotell.engine.code.outline import CALLABLE, TYPES, Definition
from repotell.engine.code.sources import Sources
from repotell.engine.text.paths import Role, is_tooling

_NOT_FOR_USE = re.compile(
    r"@internal\b|@private\b|@api private|@hide\b|:meta private:|doc\(hidden\)|cfg\((all\()?test\b"
    r"|@VisibleForTesting|__private"
)
_MAX_NESTING = 4


class Name(NamedTuple):
    unit: str
    """What the name is unique in, such as a package. It is not shown."""
    dotted: str


@dataclass(frozen=True, slots=True)
class Exposed:
    origin: Target
    definitions: tuple[Definition, ...]
    """Overloads. None at all for a name that is passed on from code that cannot be read."""
    inherited: bool = False
    advertised: bool = True
    """False if the name works but is not meant for users, as one that a module merely imports."""


Members = Callable[[Target], Iterable[Target]]
Base = Callable[[str, str], Target | None]


class Surface:
    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self.resolvers = Resolvers(sources)
        self.names: dict[Name, Exposed] = {}
        self.outside_bases: dict[Name, set[str]] = {}
        self._children: dict[str, dict[str, list[Target]]] = {}
        self._texts: dict[str, str] = {}

    def text(self, path: str) -> str:
        if path not in self._texts:
            self._texts[path] = self.sources.snapshot.read(path) or ""
        return self._texts[path]

    def is_library_code(self, path: str) -> bool:
        top, file = path.partition("/")[0], self.sources.files.get(path)
        tool = (top == "bin" or is_tooling(path)) and f"{top}/__init__.py" not in self.sources.files
        return file is not None and file.role is Role.SOURCE and not tool and ".stories." not in path

    def definitions(self, target: Target) -> tuple[Definition, ...]:
        return self.resolvers.of(target.path).defined(target.path).get(target.name, ())

    def children(self, owner: Target) -> list[Target]:
        """The members that a definition has in its own file."""
        if owner.path not in self._children:
            found = self._children.setdefault(owner.path, {})
            listed = self.sources.outline(owner.path).definitions
            for name, (first, *_) in self.resolvers.of(owner.path).defined(owner.path).items():
                around = listed[first.parent].kind if first.parent >= 0 else ""
                anonymous = around in TYPES and first.visible and not first.public and listed[first.parent].public
                if around not in CALLABLE and not anonymous and (around, first.kind) != ("enum", "field"):
                    found.setdefault(first.owner, []).append(Target(owner.path, name))
        return self._children[owner.path].get(owner.name, [])

    def add(
        self,
        name: Name,
        origin: Target,
        *,
        advertised: bool = True,
        members: Members | None = None,
        base: Base | None = None,
    ) -> None:
        """Expose a definition with its visible members, the inherited ones too."""
        waiting = [(name, origin, False, advertised, 0)]
        for name, origin, inherited, advertised, depth in waiting:
            found = self.definitions(origin)
            if depth and not (found := tuple(definition for definition in found if definition.visible)):
                continue
            known = self.names.get(name)
            if (
                known
                and known.origin != origin
                and (inherited or known.origin.name == origin.name)
                and _are_overloads(origin, found)
            ):
                self.names[name] = replace(known, definitions=tuple(dict.fromkeys((*found, *known.definitions))))
            if known and (known.advertised or not advertised):
                continue
            advertised = advertised and not (found and all(map(is_hidden, found)))
            self.names[name] = Exposed(origin, found, inherited, advertised)
            if depth < _MAX_NESTING and found:
                for kind in self._lineage(name, origin, base or self._imported_base):
                    for member in (members or self.children)(kind):
                        if kind == origin or self._is_inherited(member):
                            inner = Name(name.unit, f"{name.dotted}.{member.name.rpartition('.')[2]}")
                            waiting.append((inner, member, inherited or kind != origin, advertised, depth + 1))

    def _is_inherited(self, member: Target) -> bool:
        """A constructor that bears its class's name is not, and neither is a nested type."""
        *_, owner, name = member.name.split(".")
        return name != owner and not any(found.kind in TYPES for found in self.definitions(member))

    def _imported_base(self, path: str, name: str) -> Target | None:
        return self.resolvers.of(path).dotted(path, name)

    def _lineage(self, name: Name, origin: Target, base: Base) -> list[Target]:
        lineage = [origin]
        for kind in lineage:
            for written in (written for found in self.definitions(kind) for written in found.bases):
                found_base = base(kind.path, written)
                if not found_base or all(d.kind in ("type", "variable") for d in self.definitions(found_base)):
                    self.outside_bases.setdefault(name, set()).add(written.rpartition(".")[2])
                if found_base and found_base.name and found_base not in lineage:
                    lineage.append(found_base)
        return lineage


def _are_overloads(origin: Target, found: tuple[Definition, ...]) -> bool:
    """Whether these add to the functions of their name elsewhere, as those of a base or an extension do."""
    are_functions = any(definition.kind in CALLABLE for definition in found)
    return are_functions and traits_of(origin.path).overloads_are_inherited


def is_hidden(definition: Definition) -> bool:
    """Whether its comment or attributes say that it is not for users."""
    return _NOT_FOR_USE.search(" ".join((definition.doc, *definition.decorators))) is not None
