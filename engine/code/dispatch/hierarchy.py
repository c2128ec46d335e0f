"""Which types extend or implement which, and which definitions share a name."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache

from repotell.engine.code.calls import Calls
from repotell.engine.code.dispatch.syntax import Call, Name
from repotell.engine.code.graph import CodeGraph, Symbol
from repotell.engine.code.imports.base import Target
from repotell.engine.code.imports.resolvers import Resolvers
from repotell.engine.code.languages import family_of, traits_of
from repotell.engine.code.outline import CALLABLE, TYPES, VALUES, Definition


def target_of(symbol: Symbol) -> Target:
    return Target(symbol.path, symbol.definition.qualified)


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]


def _is_protocol(kind: Symbol) -> bool:
    """Python's `typing.Protocol`, which a class fills in just by having its methods."""
    is_marked = any(base.rpartition(".")[2] == "Protocol" for base in kind.definition.bases)
    return is_marked and "asyncio" not in kind.definition.signature


class Hierarchy:
    """Of `files` alone, so that a test's stand-in is never taken for an implementation."""

    def __init__(self, graph: CodeGraph, files: Collection[str]) -> None:
        self.resolvers = Resolvers(graph.sources)  # the graph's own may be in use by another thread
        self.calls = Calls(graph.sources, self.resolvers)
        self._graph = graph
        self._named: dict[tuple[str | None, str], list[Symbol]] = defaultdict(list)
        self._extending: dict[str, list[Symbol]] = defaultdict(list)
        self._callers: dict[str, list[str]] = defaultdict(list)
        self._subtypes: dict[Target, list[Target]] = {}
        self._family = cache(family_of)
        for path in files:
            family = self._family(path)
            for definition in graph.outlines[path].definitions:
                if definition.kind in CALLABLE and not definition.declaration:
                    self._named[family, definition.name].append(Symbol(path, definition))
                for base in definition.bases:
                    self._extending[base.rpartition(".")[2]].append(Symbol(path, definition))
            for name in {name for name, _, _ in graph.outlines[path].uses}:
                self._callers[name].append(path)

    def symbol(self, target: Target | None) -> Symbol | None:
        return next(iter(self.overloads(target)), None)

    def overloads(self, target: Target | None) -> list[Symbol]:
        """The last first, but functions before fields of the same name, and bodies before prototypes."""
        if not target or target.path not in self._graph.outlines:
            return []
        found = self.resolvers.of(target.path).defined(target.path).get(target.name, ())
        ordered = sorted(found, key=lambda one: (one.kind in VALUES, one.declaration, -one.line))
        return [Symbol(target.path, one) for one in ordered]

    def named(self, name: str, like: str) -> list[Symbol]:
        """Functions and methods with a body, in the same family of languages as the file `like`."""
        return self._named.get((self._family(like), name), [])

    def namesake_method(self, name: Name, like: str) -> Symbol | None:
        """`Client.send_event` for `current_client.send_event`. A single word, like `read`, may well be a library's."""
        methods = [found for found in self.named(name.text, like) if found.definition.kind == "method"]
        if not methods or len(_words(name.text)) < 2:
            return None
        before = (one for term in name.receiver or () for one in (term.callee if isinstance(term, Call) else [term]))
        holder = next((_words(one.text) for one in before if isinstance(one, Name)), [])
        owners = ((_words(method.definition.owner.rpartition(".")[2]), method) for method in methods)
        found = {target_of(method): method for owner, method in owners if owner and holder[-len(owner) :] == owner}
        return found.popitem()[1] if len(found) == 1 else None

    def files_using(self, name: str) -> list[str]:
        return self._callers.get(name, [])

    def owner(self, symbol: Symbol) -> Target | None:
        return self.calls.own_type(symbol.path, symbol.definition)

    def enclosing(self, symbol: Symbol) -> Definition | None:
        parent = symbol.definition.parent
        return self._graph.outlines[symbol.path].definitions[parent] if parent >= 0 else None

    def has_prototype(self, function: Symbol) -> bool:
        """Whether it is a function that serves as a class, as in JavaScript."""
        own = function.definition
        if own.kind != "function" or not own.name[:1].isupper() or not traits_of(function.path).loose_arguments:
            return False
        definitions = self._graph.outlines[function.path].definitions
        return any(found.kind == "method" and found.owner == own.qualified for found in definitions)

    def member(self, owner: Target | None, name: str) -> Target | None:
        """A variable has only the members that are written inside it, whatever type shares its name."""
        if owner and (holder := self.symbol(owner)) and holder.definition.kind in VALUES | CALLABLE:
            return self.resolvers.of(owner.path).member(owner, name)
        return self.calls.member(owner, name)

    def overrides(self, kind: Target, name: str) -> list[Symbol]:
        """The methods of that name which the types below `kind` have."""
        if not self.named(name, kind.path):
            return []
        members = (self.symbol(self.calls.member(subtype, name)) for subtype in self.subtypes(kind))
        return list(dict.fromkeys(m for m in members if m and m.definition.kind in CALLABLE))

    def subtypes(self, kind: Target) -> list[Target]:
        if kind not in self._subtypes:
            queue, seen = [kind], {kind}
            for base in queue:
                fresh = [found for found in dict.fromkeys(self._direct_subtypes(base)) if found not in seen]
                seen.update(fresh)
                queue += fresh
            self._subtypes[kind] = queue[1:]
        return self._subtypes[kind]

    def _direct_subtypes(self, kind: Target) -> Iterator[Target]:
        if traits_of(kind.path).structural_interfaces:
            yield from self._fitting(kind)
            return
        if (declared_as := self.symbol(kind)) and _is_protocol(declared_as):
            yield from self._fitting(kind)
        outer, _, name = kind.name.rpartition(".")
        if name == "ClassMethods" and outer:  # by Ruby's custom, a class that includes a module is extended by these
            yield from self._direct_subtypes(Target(kind.path, outer))
        for symbol in self._extending.get(name, ()):
            resolver, own = self.resolvers.of(symbol.path), symbol.definition
            written = next(base for base in own.bases if base.rpartition(".")[2] == name)
            base = resolver.dotted(symbol.path, written) or self.calls.plain(symbol.path, written, own)
            is_nested = base is None and "." in kind.name  # bases are kept without the type around them
            if base == kind or is_nested:
                declared = resolver.lookup(symbol.path, own.name) if own.kind not in (*TYPES, "module") else None
                yield declared or target_of(symbol)

    def _fitting(self, kind: Target) -> Iterator[Target]:
        """The types that have every method of an interface, with as many parameters."""
        if not (interface := self.symbol(kind)):
            return
        wanted = [found for found in self._graph.outlines[kind.path].definitions if found.owner == kind.name]
        if _is_protocol(interface):
            wanted = [found for found in wanted if found.kind == "method" and not found.name.startswith("_")]
        elif interface.definition.kind != "interface":
            return
        for candidate in self.named(wanted[0].name, kind.path) if wanted else ():
            owner = self.owner(candidate)
            members = [self.symbol(self.calls.member(owner, method.name)) for method in wanted]
            if owner and all(
                member and len(member.definition.parameters or ()) == len(method.parameters or ())
                for member, method in zip(members, wanted, strict=True)
            ):
                yield owner
