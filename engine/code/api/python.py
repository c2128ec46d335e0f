"""Python's public names: no underscore on the way to them, `__all__`, and what a package passes on."""

import re
from collections.abc import Collection, Iterator

from msgspec.structs import replace

from repotell.engine.code.api.surface import Exposed, Name, Surface
from repotell.engine.code.grouping import grouped
from repotell.engine.code.imports.base import Binding, Target
from repotell.engine.code.outline import Definition, Parameter
from repotell.engine.code.sources import folder_of, folders_above, join
from repotell.engine.git.objects import source_text
from repotell.engine.text.paths import within

_PLUMBING = re.compile(r"= *(\w+\.)*(TypeVar|TypeVarTuple|ParamSpec|get_?[lL]ogger)\(")


def _is_public(surface: Surface, path: str) -> bool:
    parts = surface.resolvers.python.module_name(path).split(".")
    private = any(
        part.startswith("_") or part in ("migrations", "internal") or not part.isidentifier() for part in parts
    )
    return not private and surface.is_library_code(path)


def scope(surface: Surface, changed: Collection[str]) -> Iterator[str]:
    """The public modules that changed, the packages above them, and those that mention a changed private one."""
    files, private = surface.sources.files, set[str]()
    for path in changed:
        if path in files:
            above = (join(folder, "__init__.py") for folder in folders_above(path))
            yield from (file for file in (path, *above) if file in files and _is_public(surface, file))
            private.update(re.findall(r"\b_\w+|\binternal\b", surface.resolvers.python.module_name(path)))
    if private:
        mention = re.compile(rf"(?m)^\s*from [\w.]*\b({'|'.join(private)})\b")
        public = [path for path in surface.sources.of_family("python") if _is_public(surface, path)]
        for path, content in surface.sources.snapshot.contents(public, surface.sources.job):
            if (path.endswith("__init__.py") or b"__all__" in content) and mention.search(source_text(content)):
                yield path


def expose(surface: Surface, paths: Collection[str], wanted: Collection[Name]) -> None:
    """`wanted` are the earlier version's names, which are looked for even where they are no longer advertised."""
    resolver, sources = surface.resolvers.python, surface.sources
    sources.load(paths)
    modules = {path: _advertised(surface, path) for path in sorted(paths) if path in sources.loaded}
    passed_on = ((path, name) for path, names in modules.items() for name in names)
    sources.load({b.target.path for p, name in passed_on for b in resolver.bindings(p).get(name, ()) if b.target})
    split = (name.dotted.rpartition(".") for name in wanted)
    earlier = grouped((module, plain) for module, _, plain in split)
    for path, names in modules.items():
        module = resolver.module_name(path)
        for plain in (*names, *earlier.get(module, ())):
            origin = resolver.lookup(path, plain)
            if origin is None and (plain in names or plain in resolver.bindings(path)):
                origin = Target(path, plain)
            if origin and (origin.name or plain not in names):
                surface.add(Name("", f"{module}.{plain}"), origin, advertised=plain in names)
    for name, exposed in list(surface.names.items()):
        if exposed.definitions and (made := _made_constructor(surface, exposed)):
            constructor = Exposed(Target(exposed.origin.path, made.qualified), (made,), advertised=exposed.advertised)
            surface.names.setdefault(Name("", f"{name.dotted}.__init__"), constructor)


def _made_constructor(surface: Surface, exposed: Exposed) -> Definition | None:
    """The `__init__` that a dataclass or a named tuple gets from its fields, unless it inherits some."""
    kind = exposed.definitions[-1]
    marks, bases = " ".join(kind.decorators), [base.rpartition(".")[2] for base in kind.bases]
    if bases != ["NamedTuple"] and (bases or "dataclass" not in marks or "init=False" in marks):
        return None
    parameters, passing = [Parameter("self")], "keyword" if "kw_only=True" in marks else "either"
    for found in (surface.definitions(child)[0] for child in surface.children(exposed.origin)):
        line = found.signature
        if "KW_ONLY" in line:
            passing = "keyword"
        elif line.startswith(f"{found.name}:") and "ClassVar" not in line and "init=False" not in line:
            parameters.append(Parameter(found.name, "", "=" in line, "keyword" if "kw_only=True" in line else passing))
    listed = ", ".join(f"{p.name}=..." if p.optional else p.name for p in parameters[1:])
    signature = f"{kind.name}({listed})"
    made = replace(kind, name="__init__", qualified=f"{kind.qualified}.__init__", kind="method", signature=signature)
    return replace(made, parameters=tuple(parameters), decorators=())


def _is_own(surface: Surface, package: str, binding: Binding) -> bool:
    """Whether a package takes the name from below itself or from a private module, and so means to pass it on."""
    target = binding.target
    return target is not None and (within(target.path, folder_of(package)) or not _is_public(surface, target.path))


def _advertised(surface: Surface, path: str, seen: frozenset[str] = frozenset()) -> dict[str, None]:
    outline, resolver = surface.sources.outline(path), surface.resolvers.python
    package = path.rpartition("/")[2].startswith("__init__.")
    if outline.exports is not None:
        names = [name for name, _ in outline.exports]
    else:
        names = [d.name for d in outline.definitions if d.parent < 0 and d.public and not _PLUMBING.search(d.signature)]
        bindings = (
            binding for binding in resolver.all_bindings(path) if binding.source.names and not binding.source.scope
        )
        names += (
            b.local for b in bindings if b.local != "*" and (b.source.public or (package and _is_own(surface, path, b)))
        )
    for binding in resolver.bindings(path).get("*", ()) if package else ():
        if binding.target and binding.target.path not in seen:
            names += _advertised(surface, binding.target.path, seen | {path})
    return dict.fromkeys(name for name in names if not name.startswith("_"))
