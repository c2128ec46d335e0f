"""Go's public names: those with a capital, in packages that are neither `main` nor `internal`."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from repotell.engine.code.api.surface import Name, Surface
from repotell.engine.code.imports.base import Target
from repotell.engine.code.sources import folder_of


def scope(surface: Surface, changed: Collection[str]) -> Iterator[str]:
    """Folders."""
    return (folder_of(path) for path in changed if "internal" not in path.split("/"))


def expose(surface: Surface, folders: Collection[str], wanted: Collection[Name]) -> None:
    resolver = surface.resolvers.go
    packages = {folder: list(filter(surface.is_library_code, resolver.packages.get(folder, ()))) for folder in folders}
    surface.sources.load(path for files in packages.values() for path in files)
    by_folder: dict[str, dict[str, list[Target]]] = {}

    def members(owner: Target) -> list[Target]:
        if (folder := folder_of(owner.path)) not in by_folder:
            found = by_folder.setdefault(folder, defaultdict(list))
            for name, files in resolver.package_names(folder).items():
                found[name.rpartition(".")[0]].append(Target(files[0], name))
        return by_folder[folder][owner.name]

    for folder, files in sorted(packages.items()):
        for path in files:
            if (package := surface.sources.outline(path).package) != "main":
                for origin in surface.children(Target(path)):
                    if origin.name[0].isupper():
                        surface.add(Name(folder, f"{package}.{origin.name}"), origin, members=members)
