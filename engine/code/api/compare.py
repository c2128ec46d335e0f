"""The differences between two surfaces that matter to their users."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from msgspec.structs import replace

from repotell.engine.code.api import declared, go, javascript, python, rust
from repotell.engine.code.api.aliases import aliases, without_aliases
from repotell.engine.code.api.change import ApiChange
from repotell.engine.code.api.shapes import reshaping
from repotell.engine.code.api.signatures import breakage
from repotell.engine.code.api.surface import Exposed, Name, Surface, is_hidden
from repotell.engine.code.grouping import grouped
from repotell.engine.code.imports.base import Target
from repotell.engine.code.languages import Family, families, family_of, language_of, traits_of
from repotell.engine.code.outline import Definition, Outline
from repotell.engine.code.sources import Sources
from repotell.engine.text.redaction import redact

# Methods that every object has, so that dropping one's own takes nothing away.
_UNIVERSAL = re.compile(
    r"__(?!(?:call|a?iter|a?enter|a?exit|getitem|setitem|contains|len|await)__)\w+|constructor|initialize|~.*"
    r"|to_?[sS](?:tring)?|ToString|[eE]quals|hashCode|GetHashCode|inspect"
)
_DISCLAIMED = re.compile(
    r"(?i)(?:^|[.:] )(?:internal(?: use)?(?: only)?[.:]|(?:this \w+ is )?(?:only )?for internal use)"
    r"|@internal\b|:meta private:|not (?:considered )?(?:a )?part of the (?:public|stable) (?:api|interface)"
    r"|\bthis (?:module|class|function|method|api) is (?:considered )?(?:private|internal|provisional)\b"
    r"|should not (?:need to )?(?:use|call) this (?:\w+ )?directly"
)
_RULES = {"python": python, "javascript": javascript, "go": go, "rust": rust, "declared": declared}
_SMALL_INTERFACE = 6  # members; larger ones are there to be called, and gain methods in any release
_MARKER_BASES = frozenset({"object", "Generic", "Protocol", "ABC"})


def family_changes(family: str, changed: list[str], old: Sources, new: Sources) -> list[ApiChange]:
    if not (rules := _RULES.get(families()[family].api)):
        return []
    before, after = Surface(old), Surface(new)
    roots = {*rules.scope(before, changed), *rules.scope(after, changed)}
    rules.expose(before, roots, ())
    rules.expose(after, roots, before.names)
    comparison = _Comparison(families()[family], before, after)
    found = [
        *comparison.signatures(),
        *comparison.first_constructors(),
        *comparison.new_duties(),
        *comparison.removals(),
        *comparison.additions(),
    ]
    if any(family_of(path) in (family, None) for path in old.unread | new.unread):
        # A name that seems gone or new may only have moved to or from a file that could not be read.
        return [change for change in found if change.change == "signature"]
    return found


def _broken(traits: Family, old: Sequence[Definition], new: Sequence[Definition]) -> tuple[Definition, str] | None:
    return breakage(traits, old, new) or reshaping(traits, old, new)


def _parent(name: Name) -> Name:
    return Name(name.unit, name.dotted.rpartition(".")[0])


def _goes_with_parent(name: Name, has: dict[Name, Exposed], lacks: dict[Name, Exposed]) -> bool:
    """A class that comes or goes is one change. A module is none, since Ruby reopens them in many files."""
    parent = has.get(_parent(name))
    return parent is not None and _parent(name) not in lacks and all(d.kind != "module" for d in parent.definitions)


def _by_origin(surface: Surface) -> dict[Target, list[Name]]:
    """Each definition's advertised names, the one that users know best first."""
    found = grouped((exposed.origin, name) for name, exposed in surface.names.items() if exposed.advertised)
    return {
        origin: sorted(names, key=lambda name: (surface.names[name].inherited, _depth(name), name))
        for origin, names in found.items()
    }


def _depth(name: Name) -> int:
    return name.dotted.count(".") + name.unit.count("/") + bool(name.unit)


def _change(
    name: Name, exposed: Exposed, change: Literal["added", "removed", "signature"], detail: str = "", before: str = ""
) -> ApiChange:
    found = exposed.definitions[-1] if exposed.definitions else None
    symbol = re.sub(r"^default\b", exposed.origin.name.partition(".")[0], name.dotted)
    signature = redact(found.signature) if found else ""
    old, new = (signature, "") if change == "removed" else (redact(before), signature)
    return ApiChange(
        symbol, exposed.origin.path, change, detail, old, new, found.kind if found else "", found.line if found else 0
    )


class _Comparison:
    def __init__(self, family: Family, old: Surface, new: Surface) -> None:
        self._family, self._old, self._new = family, old, new
        self._before, self._after = _by_origin(old), _by_origin(new)
        self._aliases: dict[Surface, dict[str, str]] = {}
        self._departed, self._arrived = self._only_in(self._before, new), self._only_in(self._after, old)

    @staticmethod
    def _only_in(origins: Iterable[Target], other: Surface) -> dict[str, list[str]]:
        """By qualified name, the files that define it in one version and not in the other."""
        return grouped((origin.name, origin.path) for origin in origins if not other.definitions(origin))

    def signatures(self) -> Iterator[ApiChange]:
        reported = set[Target]()
        for names in self._before.values():
            name = next((name for name in names if name in self._new.names), None)
            if name and (now := self._new.names[name]).origin not in reported:
                was = self._old.names[name]
                if self._is_disclaimed(was) or self._only_tells_checkers(now):
                    continue
                traits = traits_of(now.origin.path)
                if traits != traits_of(was.origin.path):
                    continue  # rewritten in another language, whose types are spelt otherwise
                broken = _broken(traits, was.definitions, now.definitions)
                if broken and _broken(traits, self._spelt_out(was, self._old), self._spelt_out(now, self._new)):
                    reported.add(now.origin)
                    yield _change(name, now, "signature", broken[1], broken[0].signature)

    def _is_disclaimed(self, exposed: Exposed) -> bool:
        """Whether its own documentation, or its Python module's, told callers not to rely on it."""
        docs = [found.doc for found in exposed.definitions]
        if exposed.origin.path.endswith(".py") and not exposed.origin.path.rpartition("/")[2].startswith("_"):
            docs.append(self._old.sources.outline(exposed.origin.path).doc)
        return any(_DISCLAIMED.search(" ".join(doc.split())) for doc in docs)

    def _only_tells_checkers(self, exposed: Exposed) -> bool:
        """Overloads in a stub beside Python code may be made more exact while every call runs as before."""
        path = exposed.origin.path
        return path.endswith(".pyi") and len(exposed.definitions) > 1 and path[:-1] in self._new.sources.files

    def _spelt_out(self, exposed: Exposed, surface: Surface) -> list[Definition]:
        """With what each alias stands for, since a new name for a type breaks no caller."""
        if surface not in self._aliases:
            self._aliases[surface] = aliases(found for one in surface.names.values() for found in one.definitions)
        return [without_aliases(found, self._aliases[surface]) for found in exposed.definitions]

    def first_constructors(self) -> Iterator[ApiChange]:
        """A class that had no constructor, and no base to give it one, was made without arguments."""
        if self._family.typed:  # there, none of these names is a constructor's
            return
        for names in self._after.values():
            name, now = names[0], self._new.names[names[0]]
            owner = None if name in self._old.names else self._old.names.get(_parent(name))
            if owner and _is_constructor(name) and _is_plain_class(owner) and not self._old.definitions(now.origin):
                implicit = [replace(found, parameters=(), returns="") for found in now.definitions[:1]]
                if broken := breakage(self._family, implicit, now.definitions):
                    yield _change(name, now, "signature", broken[1])

    def new_duties(self) -> Iterator[ApiChange]:
        """Methods that those who implement an interface must now write."""
        if not self._family.typed:
            return
        old, new = self._old.names, self._new.names
        sizes = Counter(map(_parent, old))
        abstract = grouped((_parent(name), name) for name, exposed in new.items() if _is_abstract(exposed))
        for name in (names[0] for names in self._after.values()):
            added = [member for member in abstract.get(name, ()) if member not in old or _has_bodies(old[member])]
            if added and name in old and sizes[name] <= _SMALL_INTERFACE and self._is_open(old[name], self._old):
                listed = ", ".join(f"`{member.dotted.rpartition('.')[2]}`" for member in added)
                yield _change(name, new[name], "signature", f"implementations now need {listed}")

    def _is_open(self, exposed: Exposed, surface: Surface) -> bool:
        """Whether it is an interface that others can implement."""
        members = (found for member in surface.children(exposed.origin) for found in surface.definitions(member))
        is_open = [
            found.kind == "interface" and "sealed" not in found.signature.lower() for found in exposed.definitions
        ]
        return any(is_open) and all(found.visible and not is_hidden(found) for found in members)

    def removals(self) -> Iterator[ApiChange]:
        old, new = self._old.names, self._new.names
        for origin, names in self._before.items():
            gone = [name for name in names if name not in new and not _goes_with_parent(name, old, new)]
            if not gone:
                continue
            # A move stays exported if the name that users know best still works.
            moved = not self._new.definitions(origin) and names[0] in new
            if not (moved or self._is_disclaimed(old[gone[0]]) or self._lives_on(gone[0], old[gone[0]])):
                homes = self._arrived.get(origin.name, []) if _parent(gone[0]) not in old else []
                homes = [home for home in homes if home.split("/")[-1] == origin.path.split("/")[-1]] or homes
                detail = f"moved to `{homes[0]}`" if len(homes) == 1 else ""
                yield _change(gone[0], old[gone[0]], "removed", detail)

    def additions(self) -> Iterator[ApiChange]:
        old, new = self._old.names, self._new.names
        for origin, names in self._after.items():
            name, plain = names[0], names[0].dotted.rpartition(".")[2]
            known = origin in self._before or any(other in old and old[other].advertised for other in names)
            with_parent = _goes_with_parent(name, new, old)
            moved = origin.name in self._departed and origin.path in self._arrived.get(origin.name, ())
            module = any(found.kind == "module" for found in new[name].definitions)
            if not (known or with_parent or moved or module or self._overrides(new[name], self._new, plain)):
                yield _change(name, new[name], "added")

    def _overrides(self, exposed: Exposed, surface: Surface, plain: str) -> bool:
        """Whether a base class from elsewhere has the member too."""
        if _UNIVERSAL.fullmatch(plain) and (plain.startswith("__") or "." in exposed.origin.name):
            return True
        for found in exposed.definitions:
            if re.search(r"\b[oO]verride\b|@impl\b", " ".join((*found.decorators, found.signature.replace(plain, "")))):
                return True
            if self._family.dynamic_attributes and found.kind == "method":
                body = surface.text(exposed.origin.path).split("\n")[found.line - 1 : found.end_line]
                if any(f"super().{plain}(" in line for line in body):
                    return True
        return False

    def _is_implied(self, name: Name, exposed: Exposed) -> bool:
        """Whether a compiler now writes it: a constructor without arguments, or the accessor of a Kotlin property."""
        owner, _, plain = name.dotted.rpartition(".")
        home = self._new.names[_parent(name)].origin
        if plain == owner.rpartition(".")[2]:
            has_one = self._new.definitions(Target(home.path, f"{home.name}.{plain}"))
            return not has_one and not any(found.parameters for found in exposed.definitions)
        accessor = re.fullmatch(r"[gs]et([A-Z])(\w*)", plain)
        if not accessor or language_of(home.path) == language_of(exposed.origin.path):
            return False
        fields = (accessor[1].lower() + accessor[2], f"is{accessor[1]}{accessor[2]}")
        return any(Name(name.unit, f"{owner}.{field}") in self._new.names for field in fields)

    def _lives_on(self, name: Name, exposed: Exposed) -> bool:
        """Whether it may still be there in a form that outlines do not show. A false alarm costs more than a miss."""
        plain, owner = name.dotted.rpartition(".")[2], _parent(name)
        parent = self._new.names.get(owner)
        if self._overrides(exposed, self._old, plain) or any(found.kind == "module" for found in exposed.definitions):
            return True
        if parent:
            gained = self._new.outside_bases.get(owner, set()) - self._old.outside_bases.get(owner, set())
            if gained - _MARKER_BASES or not parent.definitions or _became_alias(self._old.names[owner], parent):
                return True
            if self._is_implied(name, exposed):
                return True
        path = parent.origin.path if parent else exposed.origin.path
        outline, word = self._new.sources.outline(path), re.escape(plain)
        if self._family.dynamic_attributes:
            signs = _attribute_signs(outline, word, is_member=parent is not None)
        elif any(found.name == plain for found in outline.definitions):
            signs = []
        elif self._family.unseen_definition:
            signs = [self._family.unseen_definition.replace("{name}", word)]
        elif outline.broken or self._family.macros:
            signs = [rf"(?m)^(?!\s*(//|/?\*)).*\b{word}\b"]
        else:
            signs = [rf"""(?m)^\s*(delegate|def_delegators?|define\w+)\b.*[:'"]{word}\b"""]
        return any(re.search(sign, self._new.text(path)) for sign in signs)


def _attribute_signs(outline: Outline, word: str, *, is_member: bool) -> list[str]:
    signs = [rf"\b(def|class) {word}\b"] if outline.broken else []
    if any(found.name == "__getattr__" for found in outline.definitions):
        signs.append(rf"""["']{word}["']""")
    elif is_member:
        signs.append(rf"\bself\.{word} *(:[^=\n]+)?= ")
    return signs


def _is_constructor(name: Name) -> bool:
    return name.dotted.endswith((".__init__", ".constructor", ".initialize", ".__construct"))


def _is_abstract(exposed: Exposed) -> bool:
    methods = exposed.definitions
    if not methods or exposed.inherited or any(") default " in found.signature for found in methods):
        return False  # an annotation's element can have a default
    return all(found.kind == "method" and found.declaration for found in methods)


def _has_bodies(exposed: Exposed) -> bool:
    return bool(exposed.definitions) and not any(found.declaration for found in exposed.definitions)


def _is_plain_class(exposed: Exposed) -> bool:
    kinds = exposed.definitions
    return bool(kinds) and all(found.kind == "class" and not (found.bases or found.decorators) for found in kinds)


def _became_alias(was: Exposed, now: Exposed) -> bool:
    return (
        now.definitions[-1].kind in ("variable", "constant", "type")
        and was.definitions[-1].kind != now.definitions[-1].kind
    )
