"""Ruby: a constant needs no import, and means what the modules around its use say."""

from functools import cache, cached_property

from repotell.engine.code.grouping import grouped
from repotell.engine.code.imports.base import Target
from repotell.engine.code.imports.includes import IncludeResolver
from repotell.engine.code.outline import CALLABLE
from repotell.engine.code.sources import Sources
from repotell.engine.text.paths import Role


class RubyResolver(IncludeResolver):
    def __init__(self, sources: Sources, family: str) -> None:
        super().__init__(sources, family)
        self._sight = cache(lambda path: _Sight(sources, path))

    def definers(self, path: str, name: str) -> dict[str, str]:
        found = super().definers(path, name)
        return {file: full for file, full in found.items() if self._sight(path).can_mean(full)}

    def member(self, owner: Target | None, name: str) -> Target | None:
        """Any file can open a module and add a constant to it."""
        if (found := super().member(owner, name)) or not (owner and owner.name and name[:1].isupper()):
            return found
        files = self._constants.get(full := f"{owner.name}.{name}", [])
        file = self.home_among(owner.path, name, files)
        return Target(file, full) if file else None

    @cached_property
    def _constants(self) -> dict[str, list[str]]:
        """The source files that define each, by its full name."""
        self.sources.load(files := self.sources.of_family(self._family))
        own = (file for file in files if self.sources.files[file].role is Role.SOURCE)
        defined = ((found, file) for file in own for found in self.sources.outline(file).definitions)
        return grouped((found.qualified, file) for found, file in defined if found.name[:1].isupper())


class _Sight:
    """The namespaces in which a file's constants and modules' functions are looked for."""

    def __init__(self, sources: Sources, path: str) -> None:
        outline = sources.outline(path)
        scopes = [found for found in outline.definitions if found.kind not in CALLABLE]
        self._open = {"", *(found.qualified for found in scopes), *(found.owner for found in scopes)}
        self._inherited = {base for found in scopes for base in found.bases}
        self._with_methods = {"", *(found.owner for found in outline.definitions if found.kind in CALLABLE)}
        self._written = grouped((name, receiver) for name, receiver, _ in outline.uses)

    def can_mean(self, full_name: str) -> bool:
        namespace, _, name = full_name.rpartition(".")
        innermost, before = namespace.rpartition(".")[2], self._written.get(name, [""])
        # Only a constant is looked for in the modules around.
        visible = self._open if name[:1].isupper() else self._with_methods
        if "" in before and (namespace in visible or innermost in self._inherited):
            return True
        return (innermost or "?") in before  # as in `Shop::Cart`, or `::Cart`
