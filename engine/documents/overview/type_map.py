"""A project's types with their members, what each extends, and what extends it."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from repotell.engine.code.graph import CodeGraph
from repotell.engine.code.imports.base import Target
from repotell.engine.code.imports.resolvers import Resolvers
from repotell.engine.code.languages import RECEIVER, family_of, traits_of
from repotell.engine.code.outline import CALLABLE, TYPES, VALUES, Definition
from repotell.engine.code.repo_map import stands_alone
from repotell.engine.code.sources import folder_of
from repotell.engine.documents.overview.uses import is_only_opened

ERROR_NAME = re.compile(r"(?:Error|Exception|Warning|Err|Throwable|Rejection)$")
ROUTINE = re.compile(
    r"__(?!call__|invoke|a?iter__)\w+|to_?s(?:tring)?|[tT]oString|inspect|[eE]quals|(?:h|GetH)ashCode|GetType|fmt"
)
"""Methods that any object may have."""

_MANY, _FAMILY = 6, 3
_DEPRECATED = ("@deprecated", "Deprecated:")
_CONSTRUCTORS = frozenset({"__init__", "constructor", "__construct", "initialize", "init"})


@dataclass(eq=False)
class Type:
    path: str
    definition: Definition
    members: list[tuple[str, Definition]] = field(default_factory=list)
    """Each with its file, which in some languages is not the type's."""
    bases: list["Type"] = field(default_factory=list)
    is_error: bool = False
    is_nested: bool = False

    @property
    def name(self) -> str:
        return self.definition.name

    @cached_property
    def methods(self) -> dict[str, Definition]:
        """Constructors aside."""
        return {d.name: d for _, d in self.members if d.kind in CALLABLE and not self.is_constructor(d)}

    @property
    def fields(self) -> list[Definition]:
        return [found for _, found in self.members if found.kind == "field"]

    def is_constructor(self, member: Definition) -> bool:
        is_namesake = member.name == self.name and family_of(self.path) != "go"
        return member.kind in CALLABLE and (member.name in _CONSTRUCTORS or is_namesake)


class TypeMap:
    def __init__(self, graph: CodeGraph, files: Collection[str]) -> None:
        self.graph = graph
        self._resolvers = Resolvers(graph.sources)
        self._types: dict[Target, Type] = {}
        self._parsed = parsed = [
            path for path in files if path in graph.outlines and not path.endswith((".d.ts", ".pyi"))
        ]
        for path in parsed:
            definitions = graph.outlines[path].definitions
            for found in definitions:
                is_type = found.kind in TYPES or (found.kind == "module" and traits_of(path).autoloads)
                if is_type and not found.declaration and stands_alone(definitions, found):
                    is_nested = found.parent >= 0 and definitions[found.parent].kind in TYPES
                    if is_nested and (traits_of(path).autoloads or traits_of(path).split_types):
                        is_nested = not is_only_opened(definitions, definitions[found.parent])
                    known = self._types.get(Target(path, found.qualified))
                    if not known or (family_of(path) == "csharp" and _length(found) > _length(known.definition)):
                        self._types[Target(path, found.qualified)] = Type(path, found, is_nested=is_nested)
        self._join_partial_types()
        for path in parsed:
            self._attach(path)
        for kind in self.all:
            line = (kind, *self.above(kind))
            names = (name for one in line for name in (one.name, *one.definition.bases))
            kind.is_error = any(map(ERROR_NAME.search, names))

    def _join_partial_types(self) -> None:
        """Each stands where its comment is, or else in the file with the plainest name."""
        partial = [(target, kind) for target, kind in self._types.items() if "partial " in kind.definition.signature]
        whole: dict[tuple[str, str], Type] = {}
        for target, kind in sorted(partial, key=lambda item: (not item[1].definition.doc, len(item[0].path))):
            self._types[target] = whole.setdefault((self.graph.outlines[kind.path].package, target.name), kind)

    @cached_property
    def all(self) -> Collection[Type]:
        return list(dict.fromkeys(self._types.values()))

    def named(self, path: str, name: str, inside: str = "") -> Type | None:
        """What a name, which may have dots, means in a file, or `inside` one of its definitions."""
        while inside:
            if found := self._types.get(Target(path, f"{inside}.{name}")) or self._loaded.get(f"{inside}.{name}"):
                return found
            inside = inside.rpartition(".")[0]
        target = self._resolvers.of(path).dotted(path, name)
        return self._types.get(Target(path, name)) or (self._types.get(target) if target else None)

    @cached_property
    def _loaded(self) -> dict[str, Type]:
        """By full name, the types that any file of their namespace can use with no import."""
        return {kind.definition.qualified: kind for kind in self.all if traits_of(kind.path).autoloads}

    @cached_property
    def accepted(self) -> set[str]:
        """The names of the types that some parameter, field or variable is declared to have."""
        found = (one for path in self._parsed for one in self.graph.outlines[path].definitions)
        texts = (
            " ".join(p.type for p in one.parameters if p.name != RECEIVER) if one.parameters else one.signature
            for one in found
            if one.parameters or one.kind in VALUES
        )
        return set(re.findall(r"\w+", " ".join(text for text in texts if not text.startswith(("_ ", "var _ ")))))

    def is_twin(self, kind: Type, other: Type) -> bool:
        """Such as the asynchronous form of a type, of which all the same would be said."""
        return len({re.sub(r"^(?:As|S)ync|(?:As|S)ync$", "", self.label(one)) for one in (kind, other)}) == 1

    def label(self, kind: Type) -> str:
        """Its name, after that of what encloses it if it is nested or has a namesake."""
        package = self.graph.outlines[kind.path].package
        # Of namesakes in a package and in those below it, the outer one goes by the plain name.
        if any(not f"{home}.".startswith(f"{package}.") for home in self._homes[kind.definition.qualified]):
            return f"{package.rpartition('.')[2]}.{kind.definition.qualified}".lstrip(".")
        is_clear = self._names[kind.name] == 1 and not kind.is_nested and kind.name != "Base"
        return kind.name if is_clear else ".".join(kind.definition.qualified.split(".")[-2:])

    @cached_property
    def _names(self) -> Counter[str]:
        return Counter(name for name, _ in {(kind.name, kind.definition.qualified) for kind in self.all})

    @cached_property
    def _homes(self) -> dict[str, set[str]]:
        """The packages that define each name."""
        found = defaultdict(set)
        for kind in self.all:
            found[kind.definition.qualified].add(self.graph.outlines[kind.path].package)
        return found

    def _attach(self, path: str) -> None:
        definitions = self.graph.outlines[path].definitions
        for found in definitions:
            if family_of(path) == "csharp" and self._is_namesake(path, found, definitions):
                continue
            own = self._types.get(Target(path, found.qualified))
            if found.kind == "impl":
                own = own or self.named(path, found.name)
            elif found.owner and not own and (owner := self._owner(path, found.owner)):
                owner.members.append((path, found))
            if own:
                written = (re.split(r"[<(\[]", base)[0].lstrip("*\\") for base in found.bases)
                bases = (self.named(path, name, found.owner) for name in written)
                own.bases += [base for base in bases if base and base is not own and base not in own.bases]

    def _is_namesake(self, path: str, found: Definition, definitions: Sequence[Definition]) -> bool:
        """Whether it is, or is in, the lesser of two types of one name, as `Result<T>` is beside `Result`."""
        kind = found if found.kind in TYPES or found.parent < 0 else definitions[found.parent]
        known = self._types.get(Target(path, kind.qualified))
        return known is not None and known.definition is not kind and "partial " not in kind.signature

    def _owner(self, path: str, name: str) -> Type | None:
        found = self._types.get(Target(path, name))
        return found or (self.named(path, name) if traits_of(path).open_types else None)

    def above(self, kind: Type) -> list[Type]:
        """All that it extends, the nearest first."""
        found = list(kind.bases)
        for base in found:
            found += [other for other in base.bases if other not in found and other is not kind]
        return found

    @cached_property
    def below(self) -> dict[Type, list[Type]]:
        """For a type, all that extend or implement it."""
        found = defaultdict(list)
        for kind in self.all:
            for base in self.above(kind):
                if family_of(kind.path) != "go":  # there, a base is embedded
                    found[base].append(kind)
        for interface, kind in self._matches_by_methods():
            found[interface].append(kind)
        return dict(found)

    @cached_property
    def families(self) -> dict[Type, set[Type]]:
        """For a type, the bases of which it is only one case among many."""
        found = defaultdict(set)
        for base, cases in self.below.items():
            sizes = sorted(len(kind.members) for kind in cases)
            for kind in cases if base.methods and cases[1:] else ():
                stands_out = len(kind.members) >= 2 * sizes[-2] > 0 or len(kind.bases) >= _FAMILY
                if len(cases) >= _FAMILY * (1 + len(self.below.get(kind, ()))) and not stands_out:
                    found[kind].add(base)
        return found

    def _matches_by_methods(self) -> Iterator[tuple[Type, Type]]:
        """In Go, a type implements each interface whose methods it has."""
        own = [kind for kind in self.all if family_of(kind.path) == "go"]
        shapes = {kind: self._shapes(kind) for kind in own}
        havers = defaultdict(list)
        for kind in own:
            for shape in shapes[kind] if kind.definition.kind != "interface" else ():
                havers[shape].append(kind)
        for interface in own:
            # What it embeds from elsewhere is unseen, but no type has so many of its methods by chance.
            is_known = len(interface.bases) == len(interface.definition.bases) or len(shapes[interface]) >= _MANY
            if interface.definition.kind == "interface" and shapes[interface] and is_known:
                for kind in havers[min(shapes[interface])]:
                    # One common method, such as `Close`, is shared by chance.
                    is_near = folder_of(kind.path) == folder_of(interface.path) or len(shapes[interface]) > 1
                    is_near |= interface.path in self.graph.uses[kind.path]
                    is_bare = len(shapes[interface]) == 1 and min(shapes[interface])[1:] in (("",), ("error",))
                    is_meant = not is_bare or interface.name in f"{kind.name} {kind.definition.doc}"
                    if shapes[interface] <= shapes[kind] and is_near and is_meant:
                        yield interface, kind

    def _shapes(self, kind: Type) -> set[tuple[str, ...]]:
        return {_shape(method) for one in (kind, *self.above(kind)) for method in one.methods.values()}


def is_deprecated(definition: Definition) -> bool:
    marks = " ".join(definition.decorators).lower()
    return "deprecated" in marks or "obsolete" in marks or any(map(definition.doc.__contains__, _DEPRECATED))


def _length(found: Definition) -> int:
    return found.end_line - found.line


def _shape(method: Definition) -> tuple[str, ...]:
    """Its name and its types, without their packages."""
    types = (*(parameter.type for parameter in method.parameters or ()), method.returns)
    return method.name, *(re.sub(r"\w+\.", "", text) for text in types)
