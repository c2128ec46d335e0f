"""The JVM's languages, C#, PHP and Swift: a name is found in a namespace, whichever file declares it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from repotell.engine.code.imports.base import Resolver, Target
from repotell.engine.code.languages import RECEIVER, traits_of
from repotell.engine.code.outline import Definition, Import, Outline
from repotell.engine.code.sources import Sources, folder_of, join
from repotell.engine.text.paths import Role


class NamespaceResolver(Resolver):
    def __init__(self, sources: Sources, family: str) -> None:
        super().__init__(sources)
        self._family = family

    def bind(self, path: str, imported: Import) -> Iterator[tuple[str, Target | None]]:
        if not imported.names:  # PHP's `require`
            files = (join(folder, imported.module) for folder in (folder_of(path), ""))
            yield "", next((Target(file) for file in files if file in self.sources.files), None)
        for name, local in imported.names:
            written = imported.module if name == "*" else f"{imported.module}.{name}"
            if not (traits_of(path).module_folders and name == "*"):  # a module often bears its main type's name
                yield (
                    local,
                    next(filter(None, (self._find(path, full) for full in self._readings(path, written))), None),
                )

    def _readings(self, path: str, written: str) -> list[str]:
        """The full names that an imported name can stand for."""
        outline = self.sources.outline(path)
        if not traits_of(path).relative_imports:
            parts = outline.package.split(".") if traits_of(path).sees_outer_namespaces else []
            return [written, *(".".join([*parts[:depth], written]) for depth in range(len(parts), 0, -1))]
        return [written, *(f"{package}.{written}" for package in (outline.package, *_opened(outline)))]

    def _package(self, path: str) -> str:
        if pattern := traits_of(path).module_folders:
            folders = re.findall(pattern, path)
            own = self.sources.files[path].role is Role.SOURCE
            outside_modules = "" if own else path.partition("/")[0]
            return folders[-1] if folders else outside_modules
        return self.sources.outline(path).package

    def _find(self, path: str, full_name: str) -> Target | None:
        """The name may go on past its type, to a nested type or a static member."""
        package, inner = full_name, ""
        while package:
            package, _, name = package.rpartition(".")
            if file := self.sources.nearest(path, self._types.get(name, {}).get(package, ())):
                return Target(file, name + inner if name + inner in self.defined(file) else name)
            inner = f".{name}{inner}"
        return None

    def ambient(self, path: str, name: str) -> Target | None:
        if not (declared := self._types.get(name)):
            return None
        outline = self.sources.outline(path)
        parts = outline.package.split(".")
        outer = [""]
        if traits_of(path).sees_outer_namespaces:
            outer = [".".join(parts[:depth]) for depth in reversed(range(len(parts)))]
        opened = [full for package in _opened(outline) for full in self._readings(path, package)]
        package = next((p for p in (self._package(path), *opened, *outer, *self._everywhere) if p in declared), None)
        file = self.sources.nearest(path, declared[package]) if package is not None else None
        return Target(file, name) if file else None

    def imported_files(self, path: str) -> Iterator[str]:
        yield from super().imported_files(path)
        outline = self.sources.outline(path)
        import_lines = {str(imported.line) for imported in outline.imports}
        for name, receiver, rest in outline.uses:
            if receiver and import_lines.issuperset(rest.partition("\t")[2].split(",")):
                continue  # a step of a package's name
            word = receiver or name
            if found := (word in self._types and self.lookup(path, word)) or self._qualified(path, name, receiver):
                yield found.path
            if receiver and name in self._types and (found := self.extension(path, name)):
                yield found.path

    def extension(self, path: str, name: str) -> Target | None:
        found = self.lookup(path, name) if traits_of(path).extension_functions else None
        return found if found and any(map(_is_extension, self.defined(found.path).get(found.name, ()))) else None

    def _qualified(self, path: str, name: str, receiver: str) -> Target | None:
        """A type that is written with its namespace. Only PHP's are kept whole, and the others by their last part."""
        if "\\" in name:
            own = "" if name.startswith("\\") else self.sources.outline(path).package
            return self._find(path, f"{own}.{name}".replace("\\", ".").strip("."))
        declared = self._types.get(name, {}) if receiver else {}
        files = [file for package in declared if package.rpartition(".")[2] == receiver for file in declared[package]]
        return Target(file, name) if (file := self.sources.nearest(path, files)) else None

    @cached_property
    def _types(self) -> dict[str, dict[str, list[str]]]:
        """For each outermost name, the files that declare it, by namespace."""
        self.sources.load(files := self.sources.of_family(self._family))
        found: dict[str, dict[str, list[str]]] = defaultdict(dict)
        for file in files:
            outline = self.sources.outline(file)
            if self.sources.files[file].role is Role.BUILD and not outline.package:
                continue  # a script's names are its own
            package = self._package(file)
            for definition in outline.definitions:
                private = definition.signature.startswith(("private ", "fileprivate "))
                if definition.parent < 0 and definition.kind != "impl" and not private:
                    found[definition.name].setdefault(package, []).append(file)
        return found

    @cached_property
    def _everywhere(self) -> list[str]:
        """The namespaces of C#'s `global using`."""
        outlines = map(self.sources.outline, self.sources.of_family(self._family))
        return sorted({item.module for outline in outlines for item in outline.imports if item.public})


def _opened(outline: Outline) -> list[str]:
    return [item.module for item in outline.imports if item.names == (("*", "*"),)]


def _is_extension(definition: Definition) -> bool:
    return any(parameter.name == RECEIVER for parameter in definition.parameters or ())
