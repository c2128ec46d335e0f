"""What a JavaScript or TypeScript package exports from its entry points; without any, what each file exports."""

import re
from collections.abc import Collection, Iterator

from repotell.engine.code.api.surface import Name, Surface
from repotell.engine.code.imports.base import Target
from repotell.engine.code.manifests import Manifest, is_unpublished, table
from repotell.engine.code.sources import folders_above, join


def scope(surface: Surface, changed: Collection[str]) -> Iterator[str]:
    """Manifests, and the files that no manifest speaks for."""
    resolver = surface.resolvers.javascript
    for path in changed:
        package = resolver.package_of(path)
        if package and is_unpublished(package):
            continue
        if package and _entries(surface, package):
            yield package.path
        elif not (package and package.programs):
            yield path
            yield from filter(None, (resolver.file(join(folder, "index")) for folder in folders_above(path)))


def _entries(surface: Surface, package: Manifest) -> list[tuple[str, str]]:
    subpaths = [key for key in table(package.data, "exports") if key.startswith("./") and "*" not in key]
    found = (
        (subpath, path)
        for subpath in (".", *subpaths)
        if "internal" not in subpath
        for path in surface.resolvers.javascript.entries(package, subpath)
    )
    return [(subpath, path) for subpath, path in found if surface.is_library_code(path)]


def expose(surface: Surface, paths: Collection[str], wanted: Collection[Name]) -> None:
    resolver = surface.resolvers.javascript
    surface.sources.load(paths)
    for path in sorted(paths):
        if not path.endswith("package.json"):
            if surface.is_library_code(path):
                _expose_module(surface, re.sub(r"(/index)?(\.d)?\.\w+$", "", path), "", path, set())
        elif (package := resolver.package_of(path)) and package.path == path:
            for subpath, entry in _entries(surface, package):
                _expose_module(surface, join(package.folder, subpath), "", entry, set())


def _expose_module(surface: Surface, unit: str, prefix: str, path: str, seen: set[str]) -> None:
    for name, (holder, origin) in _exports(surface, path, set()).items():
        if origin and not origin.name:
            if origin.path not in seen:
                inner = prefix if name == "default" else f"{prefix}{name}."
                _expose_module(surface, unit, inner, origin.path, seen | {path})
        elif name == "default":
            # Callers choose their own name for it, so it is known by its place and shown by its name here.
            surface.add(Name(unit, f"{prefix}default"), origin or Target(holder, name))
        elif not name.startswith("_"):
            surface.add(Name(unit, prefix + name), origin or Target(holder, name))


def _exports(surface: Surface, path: str, seen: set[str]) -> dict[str, tuple[str, Target | None]]:
    resolver, found = surface.resolvers.javascript, dict[str, tuple[str, Target | None]]()
    seen.add(path)
    passed_on = [binding for binding in resolver.all_bindings(path) if binding.source.public]
    surface.sources.load(binding.target.path for binding in passed_on if binding.target)
    for binding in passed_on:
        if binding.local != "*":
            found[binding.local] = path, resolver.follow(binding.target)
        elif binding.target and binding.target.path not in seen:
            inner = _exports(surface, binding.target.path, seen)
            found = {name: place for name, place in inner.items() if name != "default"} | found
    return found | {
        name: (path, resolver.exported(path, name)) for name, _ in surface.sources.outline(path).exports or ()
    }
