"""Which definition a call means, judged by names, imports and declared types. No types are inferred."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from repotell import resources
from repotell.engine.code.imports.base import Target
from repotell.engine.code.imports.resolvers import Resolvers
from repotell.engine.code.languages import families, family_of, traits_of
from repotell.engine.code.origins import is_made_outside
from repotell.engine.code.outline import TYPES, Definition, Reference
from repotell.engine.code.sources import Sources
from repotell.engine.text.paths import Role

_SELF = frozenset({"self", "this", "cls", "Self", "static"})
_FEW_DEFINERS = 5


class Calls:
    def __init__(self, sources: Sources, resolvers: Resolvers) -> None:
        self._sources = sources
        self._resolvers = resolvers
        self._near = lru_cache(256)(lambda path: {path, *resolvers.of(path).imported_files(path)})
        self._lines = lru_cache(32)(lambda path: (sources.snapshot.read(path) or "").split("\n"))
        self._common = frozenset(resources.text("languages/common_methods.txt").split())

    def target(self, path: str, reference: Reference, around: Definition | None) -> Target | None:
        resolver, name, receiver = self._resolvers.of(path), reference.name, reference.receiver
        if not receiver:
            return self.plain(path, name, around)
        if receiver in _SELF and around and (found := self.member(self.own_type(path, around), name)):
            return found
        if kind := around and self._declared_type(path, around, receiver):
            owner = resolver.dotted(path, kind)
            if found := self.member(owner, name):
                return found
            if not owner and kind.partition(".")[0] in resolver.bindings(path):
                return None
        owner = resolver.lookup(path, receiver)
        if found := self.member(owner, name):
            return found
        if found := resolver.extension(path, name):
            return found
        traits = traits_of(path)
        module = receiver in resolver.bindings(path) and not (owner and (owner.name or traits.variables_shadow_modules))
        if module or not reference.call:
            return None
        if not owner and receiver[0].isupper() and receiver not in _SELF and traits.capitals_are_types:
            return None  # a type from elsewhere
        guess = self._by_name(path, name, receiver, around)
        return None if guess and self._is_foreign(path, reference, around) else guess

    def _is_foreign(self, path: str, reference: Reference, around: Definition | None) -> bool:
        """What a library made has that library's methods, whatever they are called."""
        bindings = self._resolvers.of(path).bindings(path)
        outside = {local for local, bound in bindings.items() if all(binding.target is None for binding in bound)}
        if not outside or not around:
            return False
        lines = self._lines(path)[around.line - 1 : reference.line]
        return is_made_outside(lines, reference.receiver, reference.name, outside.__contains__)

    def plain(self, path: str, name: str, around: Definition | None) -> Target | None:
        resolver, implicit_self = self._resolvers.of(path), traits_of(path).implicit_self
        defined, scope = resolver.defined(path), around.qualified if around else ""
        while scope:
            inner = defined.get(f"{scope}.{name}")
            if inner and (implicit_self or inner[0].kind not in ("method", "field")):
                return Target(path, inner[0].qualified)
            scope = scope.rpartition(".")[0]
        found = resolver.lookup(path, name)
        if not found and around and implicit_self:
            return self.member(self.own_type(path, around), name)
        return found

    def own_type(self, path: str, around: Definition) -> Target | None:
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

    def member(self, owner: Target | None, name: str) -> Target | None:
        return next(filter(None, (self._own_member(kind, name) for kind in self.lineage(owner))), None)

    def _own_member(self, owner: Target, name: str) -> Target | None:
        found, family = self._resolvers.of(owner.path).member(owner, name), family_of(owner.path)
        if found or not (owner.name and family and families()[family].open_types):
            return found
        elsewhere = self._methods.by_owner.get((family, _loose(owner.name.rpartition(".")[2]), name))
        return elsewhere[0] if elsewhere else None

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
        family, files = family_of(path), self._sources.files

        def usable(targets: Iterable[Target]) -> list[Target]:
            own = around and Target(path, around.qualified)
            return [t for t in targets if t != own and (t.path == path or files[t.path].role is Role.SOURCE)]

        # A variable is often named after its type.
        if len(found := usable(self._methods.by_owner.get((family, _loose(receiver), name), ()))) == 1:
            return found[0]
        if name in self._common or name.startswith("__"):
            return None
        by_file = self._methods.by_name.get((family, name), {})
        found = usable(target for file in self._near(path) for target in by_file.get(file, ()))
        plain_word = name.isalpha() and name.islower()  # which is anyone's
        if not found and len(by_file) < _FEW_DEFINERS and not plain_word:
            found = usable(target for targets in by_file.values() for target in targets)
        return found[0] if len(found) == 1 else None

    def method_users(self) -> Iterator[tuple[Target, int]]:
        """About how many files call each method: those that call its name, shared among the files that define it."""
        callers = Counter(
            (family, name)
            for path, outline in self._sources.loaded.items()
            for family in [family_of(path)]
            for name in {name for name, receiver, _ in outline.uses if receiver and receiver not in _SELF}
        )
        for key, by_file in self._methods.by_name.items():
            if key[1] not in self._common and (count := callers[key] // len(by_file)):
                yield from ((target, count) for targets in by_file.values() for target in targets)

    @cached_property
    def _methods(self) -> "_Methods":
        return _Methods(self._sources)


class _Methods:
    """Every method with a body, by family and name, and by family, owner and name."""

    def __init__(self, sources: Sources) -> None:
        self.by_name: dict[tuple[str | None, str], dict[str, tuple[Target, ...]]] = defaultdict(dict)
        self.by_owner: dict[tuple[str | None, str, str], list[Target]] = defaultdict(list)
        for path in sorted(sources.loaded):
            family, definitions = family_of(path), sources.loaded[path].definitions
            for found in {d.qualified: d for d in definitions if d.kind == "method" and not d.declaration}.values():
                target, by_file = Target(path, found.qualified), self.by_name[family, found.name]
                by_file[path] = (*by_file.get(path, ()), target)
                self.by_owner[family, _loose(found.owner.rpartition(".")[2]), found.name].append(target)


def _loose(name: str) -> str:
    return name.replace("_", "").lower()
