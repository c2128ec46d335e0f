"""Which definition a call means, judged by names, imports and declared types. No types are inferred."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache

from repotell import resources
from repotell.engine.code.imports.base import Target
from repotell.engine.code.imports.resolvers import Resolvers
from repotell.engine.code.languages import family_of
from repotell.engine.code.outline import TYPES, Definition, Reference
from repotell.engine.code.paths import Role
from repotell.engine.code.sources import Sources

_SELF = frozenset({"self", "this", "cls", "Self", "static"})
_IMPLICIT_SELF = frozenset({"java", "csharp", "ruby", "c"})


class Calls:
    def __init__(self, sources: Sources, resolvers: Resolvers) -> None:
        self._sources = sources
        self._resolvers = resolvers
        self._near = lru_cache(256)(lambda path: {path, *resolvers.of(path).imported_files(path)})
        self._common = frozenset(resources.text("languages/common_methods.txt").split())

    def target(self, path: str, reference: Reference, around: Definition | None) -> Target | None:
        resolver, name, receiver = self._resolvers.of(path), reference.name, reference.receiver
        if not receiver:
            return self._plain(path, name, around)
        if receiver in _SELF and around and (found := self._member(self._own_type(path, around), name)):
            return found
        if kind := around and self._declared_type(path, around, receiver):
            owner = resolver.dotted(path, kind)
            if found := self._member(owner, name):
                return found
            if not owner and kind.partition(".")[0] in resolver.bindings(path):
                return None
        owner = resolver.lookup(path, receiver)
        if found := self._member(owner, name):
            return found
        # In Rust a variable can bear the name of a module.
        module = receiver in resolver.bindings(path) and not (owner and (owner.name or family_of(path) == "rust"))
        if module or not reference.call:
            return None
        if not owner and receiver[0].isupper() and receiver not in _SELF and family_of(path) != "go":
            return None  # a type from elsewhere
        return self._by_name(path, name, receiver, around)

    def _plain(self, path: str, name: str, around: Definition | None) -> Target | None:
        resolver, family = self._resolvers.of(path), family_of(path)
        defined, scope = resolver.defined(path), around.qualified if around else ""
        while scope:
            inner = defined.get(f"{scope}.{name}")
            if inner and (family in _IMPLICIT_SELF or inner[0].kind not in ("method", "field")):
                return Target(path, inner[0].qualified)
            scope = scope.rpartition(".")[0]
        found = resolver.lookup(path, name)
        if not found and around and family in _IMPLICIT_SELF:
            return self._member(self._own_type(path, around), name)
        return found

    def _own_type(self, path: str, around: Definition) -> Target | None:
        resolver, owner = self._resolvers.of(path), around.qualified
        while owner:
            if not any(d.kind in ("function", "method") for d in resolver.defined(path).get(owner, ())):
                return resolver.lookup(path, owner) or Target(path, owner)
            owner = owner.rpartition(".")[0]
        return Target(path, around.owner) if around.owner else None

    def _declared_type(self, path: str, around: Definition, variable: str) -> str | None:
        if around.signature.startswith(f"func ({variable} "):
            return around.owner
        declared = next((p.type for p in around.parameters or () if p.name.lstrip("$") == variable), "")
        if not declared and (fields := self._resolvers.of(path).defined(path).get(f"{around.owner}.{variable}")):
            declared = fields[0].returns
        words = re.findall(r"[\w.]+", re.sub(r"\b(const|struct|mut|impl|dyn|Optional)\b|'\w+ ", "", declared))
        return words[0] if words else None

    def _member(self, owner: Target | None, name: str) -> Target | None:
        return next(filter(None, (self._own_member(kind, name) for kind in self.lineage(owner))), None)

    def _own_member(self, owner: Target, name: str) -> Target | None:
        if found := self._resolvers.of(owner.path).member(owner, name):
            return found
        # Rust, C++, C# and Ruby can add members to a type in another file.
        wanted = f".{owner.name.rpartition('.')[2]}.{name}"
        if family_of(owner.path) in ("rust", "c", "csharp", "ruby") and owner.name:
            return next(
                (t for t in self._methods.get((family_of(owner.path), name), ()) if f".{t.name}".endswith(wanted)), None
            )
        return None

    def lineage(self, owner: Target | None) -> Iterator[Target]:
        """A type and then its bases, as far as the repository defines them."""
        queue = [owner] if owner else []
        for kind in queue:
            yield kind
            resolver = self._resolvers.of(kind.path)
            for definition in resolver.defined(kind.path).get(kind.name, ()):
                bases = (resolver.dotted(kind.path, base) for base in definition.bases if definition.kind in TYPES)
                queue += [base for base in bases if base and base not in queue]

    def _by_name(self, path: str, name: str, receiver: str, around: Definition | None) -> Target | None:
        """The receiver's type is unknown, so only a name that leaves no real doubt is linked."""
        files = self._sources.files
        found = [
            target
            for target in self._methods.get((family_of(path), name), ())
            if (target.path == path or files[target.path].role is Role.SOURCE)
            and not (around and target == (path, around.qualified))
        ]
        # A variable is often named after its type.
        hint = receiver.replace("_", "").lower()
        if len(hinted := [t for t in found if t.name.lower().split(".")[-2:][0] == hint]) == 1:
            return hinted[0]
        if name in self._common or name.startswith("__"):
            return None
        if len(found) > 1 or (name.isalpha() and name.islower()):  # one plain word could be any library's
            found = [target for target in found if target.path in self._near(path)]
        return found[0] if len(found) == 1 else None

    def method_users(self) -> Iterator[tuple[Target, int]]:
        """About how many files call each method: those that call its name, shared among the methods that bear it."""
        callers = Counter(
            (family, name)
            for path, outline in self._sources.loaded.items()
            for family in [family_of(path)]
            for name in {name for name, receiver, _ in outline.uses if receiver and receiver not in _SELF}
        )
        for key, targets in self._methods.items():
            if key[1] not in self._common and (count := callers[key] // len(targets)):
                yield from ((target, count) for target in targets)

    @cached_property
    def _methods(self) -> dict[tuple[str | None, str], dict[Target, None]]:
        found: dict[tuple[str | None, str], dict[Target, None]] = defaultdict(dict)
        for path, outline in self._sources.loaded.items():
            family = family_of(path)
            for definition in outline.definitions:
                if definition.kind == "method" and not definition.declaration:
                    found[family, definition.name][Target(path, definition.qualified)] = None
        return found
