"""What one source file defines, imports and uses. These are structs because a repository has millions of them."""

from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct

CALLABLE = frozenset({"function", "method"})
TYPES = frozenset({"class", "interface", "struct", "enum", "type"})
VALUES = frozenset({"constant", "variable", "field"})


class Parameter(Struct, frozen=True, array_like=True, gc=False):
    name: str
    type: str = ""
    optional: bool = False
    kind: str = "positional"
    """`positional`, `keyword`, `either`, or the catch-alls `rest` and `keywords`."""


class Definition(Struct, frozen=True, array_like=True, gc=False):
    name: str
    qualified: str
    """Within its file, with dots: `Class.method`."""
    kind: str
    start_line: int
    """Where its decorators and leading comment start."""
    line: int
    end_line: int
    signature: str
    doc: str = ""
    visible: bool = True
    """Whether its own name and modifiers let others use it."""
    public: bool = True
    """Whether it and all that encloses it are visible."""
    parent: int = -1
    """The index of the enclosing definition."""
    parameters: tuple[Parameter, ...] | None = None
    returns: str = ""
    bases: tuple[str, ...] = ()
    decorators: tuple[str, ...] = ()
    declaration: bool = False
    """Whether its body is elsewhere, as for a prototype."""

    @property
    def owner(self) -> str:
        return self.qualified[: -len(self.name) - 1]


class Import(Struct, frozen=True, array_like=True, gc=False):
    module: str
    line: int
    names: tuple[tuple[str, str], ...] = ()
    """Each name taken from the module, with its name here. `*` stands for all."""
    alias: str = ""
    """The name here of the module itself."""
    public: bool = False
    """Whether it passes the names on, as `pub use` and `export from` do."""
    scope: str = ""
    """The definition that holds it."""


class Reference(Struct, frozen=True, array_like=True, gc=False):
    name: str
    line: int
    receiver: str = ""
    """The word before the dot, or `?` after any other expression."""
    call: bool = True


class Outline(Struct, frozen=True, array_like=True, gc=False):
    language: str
    lines: int = 0
    definitions: tuple[Definition, ...] = ()
    imports: tuple[Import, ...] = ()
    packed_references: str = ""
    """A row for each use: name, receiver, `c` for a call, and lines. Objects would take ten times the memory."""
    doc: str = ""
    package: str = ""
    exports: tuple[tuple[str, str], ...] | None = None
    """Each exported name with its name here, if the file lists them."""
    program: bool = False
    broken: bool = False

    @property
    def uses(self) -> Iterator[list[str]]:
        """Each distinct reference as its name, its receiver and the rest of its row."""
        return (row.split("\t", 2) for row in self.packed_references.split("\n")[1:])

    @property
    def references(self) -> tuple[Reference, ...]:
        return _unpack(self.packed_references.split("\n")[1:])

    def references_to(self, name: str) -> tuple[Reference, ...]:
        return _unpack(
            f"{name}\t{rest.partition(chr(10))[0]}" for rest in self.packed_references.split(f"\n{name}\t")[1:]
        )

    def enclosing(self, line: int) -> Definition | None:
        """The innermost definition around a line, fields aside."""
        around = (d for d in reversed(self.definitions) if d.start_line <= line <= d.end_line and d.kind != "field")
        return next(around, None)


def pack(lines: Mapping[tuple[str, str, bool], Iterable[int]]) -> str:
    """`lines` gives, for a name, its receiver and whether it is called, where that happens."""
    return "".join(
        f"\n{name}\t{receiver}\t{'c' if call else ''}\t{','.join(map(str, sorted(found)))}"
        for (name, receiver, call), found in sorted(lines.items())
    )


def _unpack(rows: Iterable[str]) -> tuple[Reference, ...]:
    found = [
        Reference(name, int(line), receiver, bool(call))
        for name, receiver, call, lines in (row.split("\t") for row in rows)
        for line in lines.split(",")
    ]
    return tuple(sorted(found, key=lambda reference: reference.line))
