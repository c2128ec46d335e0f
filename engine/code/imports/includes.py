"""C, C++, Ruby and shell: an import loads a file from a search path, and names are global."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from repotell.engine.code.grouping import grouped
from repotell.engine.code.imports.base import Resolver, Target
from repotell.engine.code.languages import families, is_header
from repotell.engine.code.outline import Import
from repotell.engine.code.sources import Sources, folder_of, join
from repotell.engine.text.paths import Role

_SEARCH_FOLDERS = ("include", "inc", "src", "lib")
_FEW_DEFINERS = 4


class IncludeResolver(Resolver):
    def __init__(self, sources: Sources, family: str) -> None:
        super().__init__(sources)
        self._family, self._traits = family, families()[family]

    def bind(self, path: str, imported: Import) -> Iterator[tuple[str, Target | None]]:
        ending = self._traits.implied_suffix
        wanted = imported.module.strip("<>").removesuffix(ending) + ending
        searched = imported.module.startswith("<") if self._traits.headers else not wanted.startswith(".")
        searched = searched and not self._traits.scripts
        if not searched and (beside := join(folder_of(path), wanted)) in self.sources.files:
            yield "", Target(beside)
            return
        if self._traits.scripts:  # its start is in a variable
            wanted = wanted.rpartition("./")[2]
        files = [file for file in self._by_name.get(wanted.rpartition("/")[2], ()) if f"/{file}".endswith(f"/{wanted}")]
        if searched and "/" not in wanted:  # <string.h> is not the project's compat/string.h
            files = [file for file in files if folder_of(file).rpartition("/")[2] in _SEARCH_FOLDERS]
        file = self.sources.nearest(path, files)
        yield "", Target(file) if file else None

    def ambient(self, path: str, name: str) -> Target | None:
        files, role = self.definers(path, name), self.sources.files[path].role
        usable = [file for file in files if self.sources.files[file].role in (Role.SOURCE, role)]
        if "compat/" not in path:  # stand-ins for the system's own functions
            usable = [file for file in usable if "compat/" not in file]
        if self._traits.scripts:  # a program's functions are its own
            usable = [file for file in usable if file in self._loaded or not self.sources.outline(file).program]
        if len(usable) > 1:
            included = {binding.target.path.rpartition(".")[0] for binding in self.all_bindings(path) if binding.target}
            usable = [file for file in usable if file.rpartition(".")[0] in included] or usable
        file = self.home_among(path, name, usable)
        return Target(file, files[file]) if file else None

    def definers(self, path: str, name: str) -> dict[str, str]:
        """The files whose definition the name can mean in `path`, each with its qualified name there."""
        return self._globals.get(name, {})

    def home_among(self, path: str, name: str, files: Sequence[str]) -> str | None:
        """Many files that define one name, as Ruby's reopened modules do, leave only the one named after it."""
        named = [file for file in files if file.rpartition("/")[2].replace("_", "").startswith(f"{name.lower()}.")]
        return self.sources.nearest(path, named or (files if len(files) < _FEW_DEFINERS else ()))

    def imported_files(self, path: str) -> Iterator[str]:
        yield from super().imported_files(path)
        if self._traits.autoloads:
            names = {name for name, _, _ in self.sources.outline(path).uses if name[0].isupper()}
            yield from (found.path for name in names if (found := self.lookup(path, name)))

    @cached_property
    def _loaded(self) -> set[str]:
        """The files that some other file loads."""
        files = self.sources.of_family(self._family)
        return {binding.target.path for file in files for binding in self.all_bindings(file) if binding.target}

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return grouped((path.rpartition("/")[2], path) for path in self.sources.of_family(self._family))

    @cached_property
    def _globals(self) -> dict[str, dict[str, str]]:
        """For each name that other files can use, the files that define it and its qualified name there."""
        self.sources.load(files := self.sources.of_family(self._family))
        found: dict[str, dict[str, str]] = defaultdict(dict)
        for file in files:
            definitions = self.sources.outline(file).definitions
            shared = not self._traits.headers or is_header(file)
            for definition in definitions:
                outermost = definition.parent < 0 or definitions[definition.parent].kind == "module"
                linked = shared or (definition.visible and definition.kind == "function")
                if outermost and linked and not definition.declaration and definition.kind != "method":
                    found[definition.name].setdefault(file, definition.qualified)
        return found
