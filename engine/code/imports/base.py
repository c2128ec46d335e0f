"""What the resolvers of all languages share: following a name through imports to its definition."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from repotell.engine.code.grouping import grouped
from repotell.engine.code.outline import Definition, Import
from repotell.engine.code.sources import Sources


class Target(Struct, frozen=True, order=True, gc=False):
    """A definition by its file and qualified name, or with no name the file as a module."""

    path: str
    name: str = ""


class Binding(Struct, frozen=True, gc=False):
    """A name that an import brings in: `*` for all of the target's, or empty for none."""

    local: str
    target: Target | None
    """None if it is outside the repository."""
    source: Import


def imported_from(module: str | None, name: str) -> Target | None:
    return Target(module, name.removeprefix("*")) if module else None


class Resolver:
    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self._bindings: dict[str, dict[str, tuple[Binding, ...]]] = {}
        self._defined: dict[str, dict[str, tuple[Definition, ...]]] = {}
        self._found: dict[Target, Target | None] = {}
        self._following: set[Target] = set()

    def bind(self, path: str, imported: Import) -> Iterable[tuple[str, Target | None]]:
        """Each local name of one import, with what it stands for."""
        raise NotImplementedError

    def ambient(self, path: str, name: str) -> Target | None:
        """What a name means without an import, as in the other files of a package."""
        return None

    def extension(self, path: str, name: str) -> Target | None:
        """The function outside any type that the file can call as a method of this name."""
        return None

    def exported(self, path: str, name: str) -> Target | None:
        """What others get when they take this name from the file."""
        return self.lookup(path, name)

    def imported_files(self, path: str) -> Iterator[str]:
        return (binding.target.path for binding in self.all_bindings(path) if binding.target)

    def bindings(self, path: str) -> dict[str, tuple[Binding, ...]]:
        if path not in self._bindings:
            found = self._bindings.setdefault(path, {})  # filled in place: one import can start from an earlier one
            for imported in self.sources.outline(path).imports:
                for local, target in self.bind(path, imported):
                    found[local] = (*found.get(local, ()), Binding(local, target, imported))
        return self._bindings[path]

    def all_bindings(self, path: str) -> list[Binding]:
        return [binding for bound in self.bindings(path).values() for binding in bound]

    def defined(self, path: str) -> dict[str, tuple[Definition, ...]]:
        """A file's definitions by qualified name; overloads share one."""
        if path not in self._defined:
            found = grouped((d.qualified, d) for d in self.sources.outline(path).definitions if d.kind != "impl")
            self._defined[path] = {name: tuple(overloads) for name, overloads in found.items()}
        return self._defined[path]

    def lookup(self, path: str, name: str) -> Target | None:
        """Where a name that the file uses at its top level is defined."""
        key = Target(path, name)
        if key in self._found:
            return self._found[key]
        if key in self._following or len(self._following) > 100:  # modules that import from each other
            return None
        self._following.add(key)
        try:
            found = self._lookup(path, name)
        finally:
            self._following.discard(key)
        if found or not self._following:  # within a cycle, a miss is not yet the last word
            self._found[key] = found
        return found

    def _lookup(self, path: str, name: str) -> Target | None:
        own, bindings = self.defined(path).get(name), self.bindings(path)
        if own and not (own[-1].kind == "module" and name in bindings) and not all(d.declaration for d in own):
            return Target(path, name)
        if name in bindings:
            return next(filter(None, (self.follow(binding.target) for binding in bindings[name])), None)
        for binding in bindings.get("*", ()):
            if binding.target and (found := self.member(self.follow(binding.target), name)):
                return found
        return self.ambient(path, name) or (Target(path, name) if own else None)

    def follow(self, target: Target | None) -> Target | None:
        return self.exported(target.path, target.name) if target and target.name else target

    def member(self, owner: Target | None, name: str) -> Target | None:
        """A name inside a module, or inside a definition of the same file."""
        if owner is None or not owner.name:
            return owner and self.exported(owner.path, name)
        inner = f"{owner.name}.{name}"
        return Target(owner.path, inner) if inner in self.defined(owner.path) else None

    def dotted(self, path: str, name: str) -> Target | None:
        first, *rest = name.split(".")
        found = self.lookup(path, first)
        for part in rest:
            found = self.member(found, part)
        return found
