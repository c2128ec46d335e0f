"""Imports of a file or a name that the change takes away."""

from collections.abc import Iterator

from repotell.engine.changes.change_set import FileChange, Status
from repotell.engine.code.imports.base import Target
from repotell.engine.code.outline import Import
from repotell.engine.documents.review.code_change import CodeChange, Side, fate_of, is_stub
from repotell.engine.documents.review.findings import Fault, Finding
from repotell.engine.text.paths import Role, classify

_FRONT_STEMS = ("__init__", "index", "mod")


def lost_imports(code: CodeChange) -> Iterator[Finding]:
    moved = {file.old_path: file for file in code.files if file.old_path and file.status is not Status.MODIFIED}
    dropped = _dropped_names(code)
    words = dropped.union(*(_module_words(code, path) for path in moved))
    importers = {path for word in words for path in code.mentions.files(word)}
    importers.update(file.path for file in code.files if file.status is Status.RENAMED)
    code.change.after.load(importers)
    for path in sorted(importers):
        for imported in code.change.after.outline(path).imports:
            for line, text in _faults(code, path, imported, moved, dropped):
                if not code.mentions.parsed(path).is_attempted(imported.line):
                    yield Finding(Fault.BROKEN_CALLER, path, line, text)


def _faults(
    code: CodeChange, path: str, imported: Import, moved: dict[str, FileChange], dropped: set[str]
) -> Iterator[tuple[int, str]]:
    now = dict(code.after.resolvers.of(path).bind(path, imported))
    broken = {local: target for local, target in now.items() if not _exists(code.after, target)}
    earlier = dict(code.before.resolvers.of(path).bind(code.old_path(path), imported)) if broken else {}
    for local, target in broken.items():
        was = earlier.get(local) if _exists(code.before, earlier.get(local)) else None
        if any(end and is_stub(end.path) for end in (was, target)) or (target and not _is_gone(code, target)):
            continue
        # A module that is gone leaves a name that its package lacks.
        if was and was.path in moved and not (target and was.name):
            if not _has_stand_in(code, file := moved[was.path]):
                fate = "deletes" if file.status is Status.DELETED else f"moves to `{file.path}`"
                yield imported.line, f"Imports `{was.path}`, which this change {fate}."
        elif target and (was or target.name.rpartition(".")[2] in dropped):
            name = target.name.rpartition(".")[2]
            lines = [line for line in code.mentions.lines(path, name) if line >= imported.line and name != "default"]
            yield min(lines, default=imported.line), f"Imports `{name}`, which {_fate(code, path, was, name)}."
        elif was and code.old_path(path) != path and imported.module.startswith("."):
            yield imported.line, f"`{imported.module}` no longer leads to `{was.path}`, now that this file has moved."


def _fate(code: CodeChange, path: str, was: Target | None, name: str) -> str:
    origin = code.before.resolvers.of(path).follow(was)
    named = (symbol for target, symbol in code.lost.items() if target.name == name and not was)
    symbol = code.lost.get(origin) if origin else next(named, None)
    return fate_of(symbol) if symbol else "that module no longer exports"


def _module_words(code: CodeChange, path: str) -> list[str]:
    """What an import of the file must spell: its own name, or its folder's."""
    *folders, name = path.split("/")
    stem = name.partition(".")[0]
    return folders[-1:] if stem in _FRONT_STEMS or code.traits.resolver == "go" else [stem]


def _dropped_names(code: CodeChange) -> set[str]:
    """Those that a file defined, exported or passed on, and no longer does."""
    dropped = {target.name.rpartition(".")[2] for target in code.lost}
    for file in code.files:
        if file.status is Status.MODIFIED:
            names = _offered(code.before, file.path) - _offered(code.after, file.path)
            dropped.update(names, _module_words(code, file.path) if "default" in names else ())
    return dropped - {"", "*", "default"}


def _offered(side: Side, path: str) -> set[str]:
    outline = side.sources.outline(path)
    return {*dict(outline.exports or ()), *(local for item in outline.imports for _, local in item.names)}


def _exists(side: Side, target: Target | None) -> bool:
    return bool(target and side.resolvers.of(target.path).follow(target) and not _is_unexported(side, target))


def _is_unexported(side: Side, target: Target) -> bool:
    """In JavaScript, a module that lists its exports keeps its other definitions to itself."""
    exports, resolver = side.sources.outline(target.path).exports, side.resolvers.of(target.path)
    is_closed = resolver is side.resolvers.javascript and not is_stub(target.path)
    return is_closed and target.name in resolver.defined(target.path) and target.name not in dict(exports or ())


def _is_gone(code: CodeChange, target: Target) -> bool:
    """Whether the file surely lacks the name, and does not get it in some way that cannot be followed."""
    name, resolver = target.name.rpartition(".")[2], code.after.resolvers.of(target.path)
    if _is_unexported(code.after, target):
        return True
    bindings = resolver.bindings(target.path)
    if target.path not in code.mentions.contents or name in bindings or code.may_make_up(target.path, "", name):
        return False
    if any(binding.target is None for binding in bindings.get("*", ())):
        return False
    if name in dict(code.change.after.outline(target.path).exports or ()) and not code.traits.dynamic_attributes:
        return False
    return not any(found.binds for found in code.mentions.occurrences(target.path, name))


def _has_stand_in(code: CodeChange, file: FileChange) -> bool:
    """Whether something else may take a module's place: one that is generated, ignored or in another language."""
    path, after = file.old_path or file.path, code.change.after.snapshot
    stem = path.rpartition(".")[0]
    namesakes = (other for other in (*after.files, *after.skipped) if other.rpartition(".")[0] in (stem, path))
    if not code.traits.headers and any(classify(other) in (Role.SOURCE, Role.GENERATED) for other in namesakes):
        return True
    is_on_disk = not code.change.repository.checkout.bare and (code.change.repository.root / path).exists()
    return is_on_disk or f"{path}.in" in after.files
