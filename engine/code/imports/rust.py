"""Rust: `mod` and `use`, within a crate and across a workspace."""

from collections.abc import Iterator
from functools import cached_property

from repotell.engine.code.imports.base import Resolver, Target
from repotell.engine.code.manifests import Manifest, strings, table
from repotell.engine.code.outline import Import
from repotell.engine.code.sources import folder_of, folders_above, join

_STANDARD = ("std", "core", "alloc")
_ROOT_FOLDERS = ("bin", "tests", "examples", "benches")


class RustResolver(Resolver):
    def bind(self, path: str, imported: Import) -> Iterator[tuple[str, Target | None]]:
        defined = self.defined(path)
        inline = imported.scope if any(d.kind == "module" for d in defined.get(imported.scope, ())) else ""
        if not imported.names:
            moved = join(folder_of(path), imported.module)
            child = (
                moved
                if moved in self.sources.files
                else self._child(path, join(inline.replace(".", "/"), imported.alias))
            )
            yield imported.alias, Target(child) if child else None
            return
        (name, local), module = imported.names[0], self._module(path, inline, imported.module)
        outer, _, last = imported.module.rpartition("::")
        if not local and module and outer and last != "super":  # a call such as `crate::a::f()` is known as `a::f`
            yield last, module
        elif not local and outer.partition("::")[0] in _STANDARD:  # `std::net::Socket::new()` is no `Socket` of ours
            yield last, None
        if not imported.module:
            yield local, self._start(path, inline, name)
        elif module is None or name == "*":
            yield local, module
        elif not module.name and (child := self._child(module.path, name)):
            yield local, Target(child)
            # A module and an item can share a name, as `serve::serve` does.
            if name in self.defined(child) and module.path != path and self._rebinds(module.path, name):
                yield local, Target(child, name)
        else:
            yield local, Target(module.path, f"{module.name}.{name}".lstrip("."))

    def _rebinds(self, path: str, name: str) -> bool:
        return any((name, name) in item.names for item in self.sources.outline(path).imports)

    def exported(self, path: str, name: str) -> Target | None:
        if "." in name and name not in self.defined(path):  # passed on by an inline module
            return self.lookup(path, name.rpartition(".")[2])
        return self.lookup(path, name)

    def ambient(self, path: str, name: str) -> Target | None:
        return self._start(path, "", name) if name in ("crate", "super") or name in self.crates else None

    def _module(self, path: str, inline: str, module: str) -> Target | None:
        first, *rest = module.split("::")
        found = self._start(path, inline, first)
        for part in rest:
            if found is None:
                break
            if part == "super":
                found = self._parent(found)
            elif not found.name and (child := self._child(found.path, part)):
                found = Target(child)
            else:
                found = self.member(found, part)
        return found

    def _start(self, path: str, inline: str, word: str) -> Target | None:
        if word in ("self", "super"):
            return Target(path, inline) if word == "self" else self._parent(Target(path, inline))
        if word == "crate":
            return Target(self._root(path))
        if child := self._child(path, word):
            return Target(child)
        if word in self.defined(path):
            return Target(path, word)
        if bound := self.bindings(path).get(word):
            return bound[0].target
        return Target(self.crates[word][1]) if word in self.crates else None

    def _is_root(self, path: str) -> bool:
        *folders, name = path.split("/")
        if name in ("lib.rs", "main.rs", "build.rs") or path in self._declared_roots:
            return True
        return (
            name != "mod.rs"
            and bool(folders)
            and folders[-1] in _ROOT_FOLDERS
            and (folders[-1] == "bin" or "src" not in folders)
        )

    def _child(self, path: str, name: str) -> str | None:
        folder = folder_of(path) if path.endswith("/mod.rs") or self._is_root(path) else path.removesuffix(".rs")
        forms = (join(folder, name) + form for form in (".rs", "/mod.rs"))
        return next((form for form in forms if form in self.sources.files and form != path), None)

    def _parent(self, module: Target) -> Target | None:
        if module.name:
            return Target(module.path, module.name.rpartition(".")[0])
        if self._is_root(module.path):
            return None
        for folder in folders_above(module.path.removesuffix("/mod.rs")):
            for form in (f"{folder}.rs", *(join(folder, name) for name in ("mod.rs", "lib.rs", "main.rs"))):
                if form in self.sources.files:
                    return Target(form)
            if root := next((root for root in self._declared_roots if folder_of(root) == folder), None):
                return Target(root)
        return None

    def _root(self, path: str) -> str:
        while parent := self._parent(Target(path)):
            path = parent.path
        return path

    @cached_property
    def _declared_roots(self) -> dict[str, None]:
        """The root files of libraries and programs, which a manifest may put anywhere."""
        programs = (join(m.folder, path) for m in self.sources.manifests("cargo") for path in m.programs.values())
        roots = [*(root for _, root in self.crates.values()), *programs]
        return dict.fromkeys(root for root in roots if root in self.sources.files)

    @cached_property
    def crates(self) -> dict[str, tuple[Manifest, str]]:
        """Each library by the name that code uses for it, with its manifest and root file."""
        found = {}
        for manifest in reversed(self.sources.manifests("cargo")):
            library = table(manifest.data, "lib")
            root = join(manifest.folder, [*strings(library.get("path")), "src/lib.rs"][0])
            if manifest.name and root in self.sources.files:
                found[[*strings(library.get("name")), manifest.name][0].replace("-", "_")] = manifest, root
        return found
