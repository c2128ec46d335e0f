"""The languages in which a declaration itself says whether it is public."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from repotell.engine.code.api.surface import Name, Surface
from repotell.engine.code.imports.base import Target
from repotell.engine.code.languages import families, family_of, is_header, traits_of
from repotell.engine.code.outline import TYPES, Definition
from repotell.engine.code.sources import folders_above, join

_PRIVATE_PATH = re.compile(r"(?i)(^|[/._-])(internals?|private|impl|details?|priv|migrate|migrations)([/._-]|$)|_p\.h")
_FEW_HEADERS = 12


def scope(surface: Surface, changed: Collection[str]) -> Iterator[str]:
    """The changed files that users can reach. For C and C++, all public headers: names move between them."""
    family = next(map(family_of, changed), None)
    if family and families()[family].headers:
        headers = _public_headers(surface, family)
        yield from headers if not set(headers).isdisjoint(changed) else ()
    else:
        yield from (path for path in changed if not _PRIVATE_PATH.search(path))


def _public_headers(surface: Surface, family: str) -> list[str]:
    """Those under `include`. Without that folder: those named after their project, or all of a small library."""
    files = list(filter(surface.is_library_code, surface.sources.of_family(family)))
    headers = list(filter(is_header, files))
    if not headers:  # whatever is not static can be linked to, unless this is a program
        small = len(files) <= _FEW_HEADERS
        return files if small and not any(re.search(r"\bmain ?\(", surface.text(path)) for path in files) else []
    open_headers = [path for path in headers if not _PRIVATE_PATH.search(path)]
    if included := [path for path in open_headers if not {"include", "public"}.isdisjoint(path.split("/")[:3])]:
        return included
    project = surface.sources.snapshot.git.folder.name.lower().removesuffix(".git").removeprefix("lib")
    named = [path for path in open_headers if path.rpartition("/")[2].lower().partition(".")[0] == project]
    return open_headers if len(headers) <= _FEW_HEADERS else named


def expose(surface: Surface, paths: Collection[str], wanted: Collection[Name]) -> None:
    files = [path for path in sorted(paths) if surface.is_library_code(path)]
    if not (family := next(map(family_of, paths), None)):
        return
    surface.sources.load(files)
    types, traits = _Types(surface, family), families()[family]
    name_of = _c_name if traits.headers else _outer_name
    if traits.split_types:
        files += sorted({path for name in wanted for path in types.named(name.dotted.rpartition(".")[2])} - set(files))
    readme = _readme(surface) if traits.scripts else ""
    for path in files:
        outline = surface.sources.outline(path)
        if traits.module_descriptor and not _module_exports(surface, path, outline.package):
            continue
        for found in outline.definitions:
            around = outline.definitions[found.parent] if found.parent >= 0 else None
            if traits.scripts and not _is_told_of(found, readme, wanted):
                continue
            if found.public and (dotted := name_of(found, around)):
                name, origin = Name(outline.package, dotted), Target(path, found.qualified)
                surface.add(name, origin, advertised=path in paths, members=types.members, base=types.base)


def _outer_name(found: Definition, around: Definition | None) -> str | None:
    """An extension is no name of its own, but its members are."""
    outermost = around is None or around.kind == "module" or (around.kind == "impl" and around.parent < 0)
    return found.qualified if outermost and found.kind != "impl" else None


def _readme(surface: Surface) -> str:
    return "\n".join(surface.text(path) for path in surface.sources.files if path.lower().startswith("readme"))


def _is_told_of(found: Definition, readme: str, wanted: Collection[Name]) -> bool:
    """A function that the README drops is still there for those who used it. A plain word may be there by chance."""
    if Name("", found.qualified) in wanted:
        return True
    name = re.escape(found.name)
    pattern = f"`{name}[` ]" if found.name.isalpha() else rf"(?<![\w-]){name}(?![\w-])"
    return found.kind == "function" and re.search(pattern, readme) is not None


def _c_name(found: Definition, around: Definition | None) -> str | None:
    if around and _is_open_enum(around):
        return f"{around.owner}.{found.name}".lstrip(".")
    guard = found.kind == "macro" and found.name.rstrip("_").endswith(("_H", "_HPP"))
    return None if guard or found.kind in ("module", "method") else _outer_name(found, around)


def _is_open_enum(found: Definition) -> bool:
    """Whether its constants are used without its name."""
    return found.kind == "enum" and found.parent < 0 and not found.signature.startswith(("enum class", "enum struct"))


def _module_exports(surface: Surface, path: str, package: str) -> bool:
    files = (join(folder, traits_of(path).module_descriptor) for folder in folders_above(path))
    descriptor = next((file for file in files if file in surface.sources.files), None)
    text = surface.text(descriptor) if descriptor else ""
    return not text or re.search(rf"exports\s+{re.escape(package)}\s*;", text) is not None


class _Types:
    """Finds a type among the files already read, or in the file named after it, so that the rest is never parsed."""

    def __init__(self, surface: Surface, family: str) -> None:
        self._surface = surface
        self._files = defaultdict(list)
        self._declared: dict[str, list[Target]] = defaultdict(list)
        self._read: set[str] = set()
        for path in filter(surface.is_library_code, surface.sources.of_family(family)):
            self._files[path.rpartition("/")[2].partition(".")[0].replace("_", "").lower()].append(path)
            if path in surface.sources.loaded:
                self._note(path)

    def _note(self, path: str) -> None:
        if path not in self._read:
            self._read.add(path)
            for found in self._surface.sources.outline(path).definitions:
                if found.kind in TYPES or found.kind == "module":
                    self._declared[found.name].append(Target(path, found.qualified))

    def named(self, name: str) -> list[str]:
        return self._files.get(name.replace("_", "").lower(), []) if name[:1].isupper() else []

    def base(self, path: str, name: str) -> Target | None:
        for file in self.named(name):
            self._note(file)
        declared = {target.path: target for target in self._declared.get(name, ())}
        outline = self._surface.sources.outline
        twins = {(outline(file).package, target.name) for file, target in declared.items()}
        if len(declared) > 1 and len(twins) == 1 and outline(path).package and not traits_of(path).split_types:
            return None  # one for each platform, so its members are unknown
        nearest = self._surface.sources.nearest(path, [file for file in declared if file != path] or declared)
        return declared[nearest] if nearest else None

    def members(self, owner: Target) -> list[Target]:
        traits = traits_of(owner.path)
        if traits.headers and any(map(_is_open_enum, self._surface.definitions(owner))):
            return []
        if not traits.split_types:
            return self._surface.children(owner)
        package = self._surface.sources.outline(owner.path).package
        parts = [
            part
            for part in self._declared.get(owner.name.rpartition(".")[2], ())
            if part.name == owner.name and self._surface.sources.outline(part.path).package == package
        ]
        return [member for part in dict.fromkeys([owner, *parts]) for member in self._surface.children(part)]
