"""Lua and Elixir: an import gives a module's dotted name."""

from collections.abc import Iterator
from functools import cached_property

from repotell.engine.code.grouping import grouped
from repotell.engine.code.imports.base import Resolver, Target, imported_from
from repotell.engine.code.outline import TYPES, Import
from repotell.engine.code.sources import Sources


class LuaResolver(Resolver):
    """A module is the file whose path ends in its name."""

    def __init__(self, sources: Sources, family: str) -> None:
        super().__init__(sources)
        self._family = family

    def bind(self, path: str, imported: Import) -> Iterator[tuple[str, Target | None]]:
        wanted = "/" + imported.module.replace(".", "/").removesuffix("/init")
        named = self._by_name.get(wanted.rpartition("/")[2], ())
        file = self.sources.nearest(path, (f for f in named if f != path and _stem(f).endswith(wanted)))
        if not imported.names:
            yield imported.alias, Target(file) if file else None
        for name, local in imported.names:
            yield local, imported_from(file, name)

    def exported(self, path: str, name: str) -> Target | None:
        returned = dict(self.sources.outline(path).exports or ()).get("default")
        return self.member(Target(path, returned), name) if returned else self.lookup(path, name)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return grouped((_stem(path).rpartition("/")[2], path) for path in self.sources.of_family(self._family))


def _stem(path: str) -> str:
    return "/" + path.removesuffix(".lua").removesuffix("/init")


class ElixirResolver(Resolver):
    """A module is a definition under its full name, in whichever file."""

    def __init__(self, sources: Sources, family: str) -> None:
        super().__init__(sources)
        self._family = family

    def bind(self, path: str, imported: Import) -> Iterator[tuple[str, Target | None]]:
        file = self.sources.nearest(path, self._modules.get(imported.module, ()))
        yield imported.alias or "*", Target(file, imported.module) if file else None

    def exported(self, path: str, name: str) -> Target | None:
        return Target(path, name) if name in self.defined(path) else None

    @cached_property
    def _modules(self) -> dict[str, list[str]]:
        self.sources.load(files := self.sources.of_family(self._family))
        defined = ((found, file) for file in files for found in self.sources.outline(file).definitions)
        return grouped((found.qualified, file) for found, file in defined if found.kind in TYPES)
