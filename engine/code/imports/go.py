"""Go: an import names a folder, and the files of a package see each other."""

from collections.abc import Iterator
from functools import cached_property

from repotell.engine.code.grouping import grouped
from repotell.engine.code.imports.base import Resolver, Target
from repotell.engine.code.outline import Import
from repotell.engine.code.sources import Sources, folder_of, join


class GoResolver(Resolver):
    def __init__(self, sources: Sources) -> None:
        super().__init__(sources)
        self._names: dict[str, dict[str, list[str]]] = {}

    def bind(self, path: str, imported: Import) -> Iterator[tuple[str, Target | None]]:
        inside = (
            join(root, imported.module[len(name) + 1 :])
            for name, root in self._modules
            if f"{imported.module}/".startswith(f"{name}/")
        )
        folder = next((folder for folder in inside if folder in self.packages), None)
        files = [file for file in self.packages[folder] if not file.endswith("_test.go")] if folder is not None else []
        if not files:
            yield imported.alias, None
            return
        package = self.sources.outline(files[0]).package
        main = next((file for file in files if file.rpartition("/")[2] == f"{package}.go"), files[0])
        yield "*" if imported.alias == "." else imported.alias, Target(main)
        if package != imported.alias and imported.alias in imported.module:  # the folder has another name
            yield package, Target(main)

    def ambient(self, path: str, name: str) -> Target | None:
        files = self.package_names(folder_of(path)).get(name, ())
        found = next((file for file in files if path.endswith("_test.go") or not file.endswith("_test.go")), None)
        return Target(found, name) if found else None

    def exported(self, path: str, name: str) -> Target | None:
        return self.ambient(path, name)

    def member(self, owner: Target | None, name: str) -> Target | None:
        return owner and self.ambient(owner.path, f"{owner.name}.{name}".lstrip("."))

    def imported_files(self, path: str) -> Iterator[str]:
        """The files whose names it uses; a package of which it names nothing stands as its main file."""
        used = set()
        for name, receiver, _ in self.sources.outline(path).uses:
            module = self.bindings(path)[receiver][0].target if receiver in self.bindings(path) else None
            if found := self.member(module, name) if receiver else self.lookup(path, name):
                used.add(found.path)
        folders = set(map(folder_of, used))
        yield from used
        yield from (file for file in super().imported_files(path) if folder_of(file) not in folders)

    def package_names(self, folder: str) -> dict[str, list[str]]:
        if folder not in self._names:
            self.sources.load(files := self.packages.get(folder, []))
            self._names[folder] = grouped((name, file) for file in files for name in self.defined(file))
        return self._names[folder]

    @cached_property
    def packages(self) -> dict[str, list[str]]:
        return grouped((folder_of(path), path) for path in self.sources.of_family("go"))

    @cached_property
    def _modules(self) -> list[tuple[str, str]]:
        modules = [(manifest.name, manifest.folder) for manifest in self.sources.manifests("go")]
        return sorted(modules, key=lambda module: -len(module[0]))
