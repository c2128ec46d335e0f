"""Python: relative imports, `src` layouts, namespace packages and folders that a manifest renames."""

import sys
from collections.abc import Callable, Iterator
from functools import cache, cached_property

from repotell.engine.code.grouping import grouped
from repotell.engine.code.imports.base import Resolver, Target, imported_from
from repotell.engine.code.manifests import read_manifest, table
from repotell.engine.code.outline import Import
from repotell.engine.code.sources import folder_of, folders_above, join

_FORMS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")
_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg", "manage.py")


class PythonResolver(Resolver):
    def bind(self, path: str, imported: Import) -> Iterator[tuple[str, Target | None]]:
        stem = self._stem(path, imported.module)
        module = self._file(stem) if stem is not None else None
        if not imported.names:
            yield imported.alias.rpartition(".")[2], Target(module) if module else None
        for name, local in imported.names:
            if stem is not None and name != "*" and (inner := self._file(self._moved(join(stem, name)))):
                # A package can hide its module behind a function of the same name.
                hidden = module and module != path and name in self.defined(inner) and self._rebinds(module, name)
                yield local, Target(inner, name if hidden else "")
            else:
                yield local, imported_from(module, name)

    def _rebinds(self, package: str, name: str) -> bool:
        imports = self.sources.outline(package).imports
        return any(item.module.endswith(f".{name}") and (name, name) in item.names for item in imports)

    def ambient(self, path: str, name: str) -> Target | None:
        """A package's own modules; and after `import a.b`, both `a` and the `c` of `a.c`."""
        if path.endswith("__init__.py") and (inner := self._file(join(folder_of(path), name))):
            return Target(inner)
        for binding in self.all_bindings(path):
            if binding.target and binding.source.alias == binding.source.module:
                top = binding.source.module.partition(".")[0]
                if found := self.module_file(path, top if name == top else f"{top}.{name}"):
                    return Target(found)
        return None

    def module_file(self, path: str, module: str) -> str | None:
        """The file that `import module` reaches from `path`."""
        return self._file(stem) if (stem := self._stem(path, module)) is not None else None

    def module_name(self, path: str) -> str:
        stem = path.rpartition(".")[0].removesuffix("/__init__")
        for package, folder in self._renamed.items():
            if f"{stem}/".startswith(f"{folder}/"):
                return package + stem[len(folder) :].replace("/", ".")
        root = next((root for root in self._project_roots(path) if path.startswith(f"{root}/") or not root), "")
        own = self._own_root(path)
        root = own if self._is_package(folder_of(path)) and root.rpartition("/")[2] != "src" else root
        return stem[len(root) :].strip("/").replace("/", ".")

    def _file(self, stem: str) -> str | None:
        return next((path for form in _FORMS if (path := (stem + form).lstrip("/")) in self.sources.files), None)

    def _moved(self, stem: str) -> str:
        return self._renamed.get(stem.replace("/", "."), stem)

    def _stem(self, path: str, module: str) -> str | None:
        """The module's place without a suffix; it may be a bare folder."""
        plain = module.lstrip(".")
        if dots := len(module) - len(plain):
            return join(folder_of(path), "../" * (dots - 1) + plain.replace(".", "/"))
        for package, folder in self._renamed.items():
            if f"{module}.".startswith(f"{package}."):
                return folder + module[len(package) :].replace(".", "/")
        top, relative = module.partition(".")[0], module.replace(".", "/")
        near, above = self._roots(f"{folder_of(path)}/_".lstrip("/"))  # the same for all files of a folder
        if top in sys.stdlib_module_names and not self._hides_standard(path, top, near[1:]):
            return None
        if near[0] == folder_of(path) and self._imports_relatively(path):  # in a namespace package, and no script
            near, above = near[1:], tuple(root for root in above if root != folder_of(path))

        def stems() -> Iterator[str]:
            yield from (f"{root}/{relative}".lstrip("/") for root in near)
            yield from (f"{root}/{relative}" for root in above if path.startswith(f"{root}/{top}/"))
            if (elsewhere := self.sources.nearest(path, self._packages.get(top, ()))) is not None:
                yield join(folder_of(folder_of(elsewhere)), relative)
            yield from (f"{root}/{relative}".lstrip("/") for root in above)

        itself = path.rpartition(".")[0]
        files = (stem for stem in stems() if stem != itself and self._file(stem))
        return next(files, None) or next((stem for stem in stems() if stem in self._folders), None)

    def _hides_standard(self, path: str, name: str, project_roots: tuple[str, ...]) -> bool:
        """A package of the project does; a plain module only for the scripts beside it at the project's top."""
        folder = folder_of(path)
        is_beside = folder in project_roots and join(folder, f"{name}.py") in self.sources.files
        return is_beside or any(self._is_package(join(root, name)) for root in project_roots)

    def _imports_relatively(self, path: str) -> bool:
        return path.endswith(".py") and any(item.module.startswith(".") for item in self.sources.outline(path).imports)

    @cached_property
    def _roots(self) -> Callable[[str], tuple[tuple[str, ...], tuple[str, ...]]]:
        """Where a file's absolute imports are looked for first, and where last."""
        return cache(
            lambda path: (
                (self._own_root(path), *self._project_roots(path)),
                tuple(root for root in folders_above(path) if not self._is_package(root)),
            )
        )

    def _is_package(self, folder: str) -> bool:
        return bool(folder) and f"{folder}/__init__.py" in self.sources.files

    def _own_root(self, path: str) -> str:
        """The folder above the outermost package that holds the file, or the file's own."""
        packages = [f for f in folders_above(path) if self._is_package(f) and f.rpartition("/")[2] != "src"]
        return folder_of(packages[-1] if packages else path)

    def _project_roots(self, path: str) -> Iterator[str]:
        for folder in folders_above(path):
            if folder in self._projects:
                yield from self._projects[folder]

    @cached_property
    def _projects(self) -> dict[str, list[str]]:
        folders = {"", *(folder_of(path) for path in self.sources.files if path.rpartition("/")[2] in _PROJECT_FILES)}
        return {
            folder: [
                *(root for name in ("src", "lib", "python") if (root := join(folder, name)) in self._folders),
                folder,
            ]
            for folder in folders
        }

    @cached_property
    def _folders(self) -> set[str]:
        return {folder for path in self.sources.of_family("python") for folder in folders_above(path)}

    @cached_property
    def _packages(self) -> dict[str, list[str]]:
        """The `__init__.py` of each outermost package, by its name."""
        fronts = (path for path in self.sources.of_family("python") if path.endswith("/__init__.py"))
        outermost = (path for path in fronts if self._own_root(path) == folder_of(folder_of(path)))
        return grouped((path.split("/")[-2], path) for path in outermost)

    @cached_property
    def _renamed(self) -> dict[str, str]:
        """The folders of packages that live under another name, longest name first."""
        text = self.sources.snapshot.read("pyproject.toml") or ""
        manifest = read_manifest("pyproject.toml", text) if "package-dir" in text else None
        listed = table(manifest and manifest.data, "tool", "setuptools", "package-dir")
        names = sorted((name for name in listed if name and isinstance(listed[name], str)), key=len, reverse=True)
        return {name: join("", listed[name]) for name in names}
