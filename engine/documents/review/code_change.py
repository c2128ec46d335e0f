"""The part of a change that is in one family of languages, with what is needed to follow its names."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from repotell.engine.changes.change_set import ChangeSet, FileChange
from repotell.engine.changes.symbols import SymbolChange, symbol_changes
from repotell.engine.code.calls import Calls
from repotell.engine.code.grouping import grouped
from repotell.engine.code.imports.base import Target
from repotell.engine.code.imports.resolvers import Resolvers
from repotell.engine.code.languages import families, family_of
from repotell.engine.code.outline import Definition, Reference
from repotell.engine.code.sources import Sources
from repotell.engine.documents.review.mentions import Mentions
from repotell.engine.text.paths import NOT_AUTHORED


class Side:
    """The tree before or after the change, in which names are followed to their definitions."""

    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self.resolvers = Resolvers(sources)
        self._calls = Calls(sources, self.resolvers)

    def meaning(self, path: str, name: str, receiver: str, around: Definition | None) -> Target | None:
        """Only where imports and declared types leave no doubt."""
        return self._calls.target(path, Reference(name, 0, receiver, call=False), around)

    def definitions(self, target: Target) -> tuple[Definition, ...]:
        return self.resolvers.of(target.path).defined(target.path).get(target.name, ())

    def has_outside_base(self, owner: Target) -> bool:
        """Whether a type may get members from code that cannot be read."""
        return any(
            not self.resolvers.of(kind.path).dotted(kind.path, base)
            for kind in self._calls.lineage(owner)
            for definition in self.definitions(kind)
            for base in definition.bases
        )


class CodeChange:
    def __init__(self, change: ChangeSet, family: str, files: Sequence[FileChange]) -> None:
        self.change, self.family, self.files = change, family, files
        self.traits = families()[family]
        self.mentions = Mentions(change, family)
        self.by_path = {file.path: file for file in files}
        self.by_old_path = {file.old_path: file for file in files if file.old_path}

    @cached_property
    def symbols(self) -> list[SymbolChange]:
        return symbol_changes(self.change, self.files)

    @cached_property
    def lost(self) -> dict[Target, SymbolChange]:
        """What is removed, renamed or moved, by where it was."""
        left = (s for s in self.symbols if s.change != "changed" and s.definition.kind not in ("impl", "module"))
        return {
            Target(s.old_path, s.old.qualified): s for s in left if s.old and s.old_path and not is_stub(s.old_path)
        }

    @cached_property
    def before(self) -> Side:
        return Side(self.change.before)

    @cached_property
    def after(self) -> Side:
        return Side(self.change.after)

    def old_path(self, path: str) -> str:
        return (path in self.by_path and self.by_path[path].old_path) or path

    def around(self, path: str, line: int, receiver: str) -> Definition | None:
        """The function whose declarations tell what a receiver is: none, if it gives that name a second meaning."""
        function = self.change.after.outline(path).enclosing(line)
        if function and any(parameter.name == receiver and parameter.type for parameter in function.parameters or ()):
            uses = self.mentions.parsed(path).occurrences(receiver)
            if sum(use.binds and not use.receiver and function.line <= use.line <= line for use in uses) > 1:
                return None
        return function

    def may_make_up(self, path: str, owner: str, name: str) -> bool:
        """Whether a Python module or class has a `__getattr__` that knows the name, or that passes any name on."""
        hooks = self.after.definitions(Target(path, f"{owner}.__getattr__".lstrip(".")))
        if not hooks or owner:
            return bool(hooks)
        content = self.mentions.content(path)
        body = b"\n".join(content.split(b"\n")[hooks[-1].line : hooks[-1].end_line])
        return (
            b"getattr(" in body or b"import_module(" in body or any(f"{q}{name}{q}".encode() in content for q in "'\"")
        )

    def sides_for(self, name: str) -> tuple[Side, Side]:
        """Where names are global, finding one reads every file, so only the files that spell it are kept."""
        if self.traits.resolver not in ("includes", "ruby"):
            return self.before, self.after
        paths = {*self.mentions.files(name), *self.by_old_path, *self.by_path}
        return self._narrowed(self.change.before, paths), self._narrowed(self.change.after, paths)

    def _narrowed(self, whole: Sources, paths: set[str]) -> Side:
        files = {path: whole.files[path] for path in sorted(paths) if path in whole.files}
        whole.load(files)
        part = Sources(self.change.repository, replace(whole.snapshot, files=files), whole.job)
        part.loaded |= {path: whole.loaded[path] for path in files if path in whole.loaded}
        return Side(part)

    def spellings(self, name: str) -> Iterator[tuple[str, str]]:
        """Each file that spells a name, with the name itself and then each alias under which the file imports it."""
        self.change.after.load(paths := self.mentions.files(name))
        for path in paths:
            imports = self.change.after.outline(path).imports
            aliases = (local for item in imports for taken, local in item.names if taken == name and local)
            yield from ((path, spelling) for spelling in dict.fromkeys([name, *aliases]))


def fate_of(symbol: SymbolChange) -> str:
    """What the change did with a definition, to follow "which"."""
    if not symbol.new:
        return f"this change removes from `{symbol.old_path}`"
    if symbol.change == "moved":
        return f"this change moves to `{symbol.new_path}`"
    return f"this change renames to `{symbol.new.qualified}` in `{symbol.new_path}`"


def is_stub(path: str) -> bool:
    """Whether it only declares what other files define, so that its names prove nothing about what runs."""
    return path.endswith((".pyi", ".d.ts", ".d.cts", ".d.mts"))


def code_changes(change: ChangeSet) -> list[CodeChange]:
    written = (file for file in change.files if file.role not in NOT_AUTHORED)
    by_family = grouped((family, file) for file in written if (family := family_of(file.path)))
    return [CodeChange(change, family, files) for family, files in by_family.items()]
