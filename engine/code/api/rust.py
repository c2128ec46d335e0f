"""Rust's public names: what can be reached from a library's root through `pub mod` and `pub use`."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from repotell.engine.code.api.surface import Name, Surface, is_hidden
from repotell.engine.code.imports.base import Target
from repotell.engine.code.manifests import table
from repotell.engine.code.sources import folder_of, folders_above, join
from repotell.engine.text.paths import within


def scope(surface: Surface, changed: Collection[str]) -> Iterator[str]:
    """The root files of libraries. A file that belongs to no crate speaks for itself."""
    roots = {folder_of(root): root for _, root in surface.resolvers.rust.crates.values()}
    for path in changed:
        above = (roots.get(folder) or join(folder, "lib.rs") for folder in folders_above(path))
        if root := next((file for file in above if file in surface.sources.files), None):
            yield root
        elif not any(file.endswith(("Cargo.toml", "main.rs", "lib.rs")) for file in surface.sources.files):
            yield path


def expose(surface: Surface, roots: Collection[str], wanted: Collection[Name]) -> None:
    crates = {root: (name, manifest) for name, (manifest, root) in surface.resolvers.rust.crates.items()}
    for root in sorted(filter(surface.is_library_code, roots)):
        name, manifest = crates.get(root, ("crate", None))
        if table(manifest and manifest.data, "package").get("publish") is not False:
            _Crate(surface, root).expose(name)


class _Crate:
    def __init__(self, surface: Surface, root: str) -> None:
        self._surface, self._root, self._resolver = surface, root, surface.resolvers.rust
        files = [
            p for p in surface.sources.of_family("rust") if within(p, folder_of(root)) and surface.is_library_code(p)
        ]
        surface.sources.load(files)
        self._added: dict[Target | None, list[Target]] = defaultdict(list)
        self._macros: list[Target] = []
        for path in files:
            definitions = surface.sources.outline(path).definitions
            for found in definitions:
                block = definitions[found.parent] if found.parent >= 0 else None
                if found.kind == "macro" and found.visible:
                    self._macros.append(Target(path, found.qualified))
                elif block and block.kind == "impl" and not block.bases and not is_hidden(block):
                    self._added[self._resolver.lookup(path, block.qualified)].append(Target(path, found.qualified))

    def expose(self, name: str) -> None:
        self._walk(name, Target(self._root), {Target(self._root)})
        for macro in self._macros:
            self._surface.add(Name(self._root, f"{name}.{macro.name.rpartition('.')[2]}"), macro)

    def _walk(self, prefix: str, module: Target, seen: set[Target]) -> None:
        for name, target in self._items(module):
            if name.startswith("_"):
                continue
            if target and self._is_module(target):
                if target not in seen:
                    self._walk(prefix if name == "*" else f"{prefix}.{name}", target, seen | {target})
            elif name != "*":
                origin = target or Target(module.path, name)
                self._surface.add(Name(self._root, f"{prefix}.{name}"), origin, members=self._members)

    def _is_module(self, target: Target) -> bool:
        return not target.name or any(found.kind == "module" for found in self._surface.definitions(target))

    def _items(self, module: Target) -> Iterator[tuple[str, Target | None]]:
        bindings = [
            binding for binding in self._resolver.all_bindings(module.path) if binding.source.scope == module.name
        ]
        for target in self._surface.children(module):
            for found in self._surface.definitions(target):
                if found.visible and found.kind != "macro" and not (found.kind == "module" and is_hidden(found)):
                    files = (b.target for b in bindings if b.local == found.name and not b.source.names)
                    yield found.name, next(files, target) if found.kind == "module" else target
        for binding in bindings:
            if binding.source.public:
                yield binding.local, self._item(binding.target) if binding.local != "*" else binding.target

    def _item(self, target: Target | None) -> Target | None:
        """Modules and items have a namespace each, so an item wins over the module of its name."""
        if target and any(found.kind != "module" for found in self._surface.definitions(target)):
            return target
        return self._resolver.follow(target)

    def _members(self, owner: Target) -> list[Target]:
        definitions = self._surface.sources.outline(owner.path).definitions
        own = [
            member
            for member in self._surface.children(owner)
            if any(d.parent >= 0 and definitions[d.parent].kind != "impl" for d in self._surface.definitions(member))
        ]
        return own + self._added[owner]
