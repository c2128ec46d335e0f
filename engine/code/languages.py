"""The languages that are parsed, and their traits, from `resources/languages`."""

import re
import tomllib
from functools import cache
from typing import Any, Literal

import msgspec

from repotell import resources
from repotell.engine.text.paths import Role, classify, suffix

SHELL = "shell"
RECEIVER = "this"
"""The name of the first parameter of a function that extends a type, and is called as its method."""


class Language(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    suffixes: tuple[str, ...]
    grammar: str
    queries: tuple[str, ...]
    family: str
    reader: str = ""
    """Its module in `readers`, if that is not its family's."""
    traits: dict[str, Any] = {}
    """Where it differs from its family."""
    within_markup: bool = False
    """Whether its code is in script blocks."""
    stubs: tuple[str, ...] = ()
    """Endings of files that declare what others define."""
    other_dialects: dict[str, str] = {}
    """Languages that share a suffix with this one, each with a pattern that gives it away."""


class Family(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Languages that import each other. Code asks for a trait, never for a family's name."""

    resolver: Literal["python", "javascript", "go", "rust", "namespaces", "includes", "ruby", "lua", "elixir"]
    api: Literal["python", "javascript", "go", "rust", "declared", "none"]
    ecosystem: str = ""  # of the manifest that names a project
    front_files: tuple[str, ...] = ()  # whose comment describes their folder
    doc_mark: str = ""  # starts each line of a doc comment, which is otherwise /** */
    doc_in_xml: bool = False
    tests_stand_alone: bool = False  # a test can end any test file, with no class or package to get right
    macros: bool = False  # they leave syntax errors in sound files, and hide definitions

    # Imports
    headers: tuple[str, ...] = ()  # suffixes of the files that are included; they are the public API
    implied_suffix: str = ""  # which an import may leave out
    autoloads: bool = False  # a constant is loaded on first use, with no import
    go_betweens: str = ""  # a pattern for files that are imported for what others define, or only to be declared
    sees_outer_namespaces: bool = False
    relative_imports: bool = False  # an import can start from the file's own package, or from one that it opens
    module_folders: str = ""  # a pattern that takes a file's namespace from its path
    scripts: bool = False  # a file is run or loaded by its path, and only the README tells what is for users

    # Calls
    implicit_self: bool = False  # a bare name can be a method
    bare_calls: bool = False  # a name without brackets can be a call
    structural_interfaces: bool = False  # a type implements an interface by having its methods
    doors: tuple[str, ...] = ()  # methods that the language or its servers call on an object
    open_types: bool = False  # another file can add methods to a type
    extension_functions: bool = False  # a function outside a type can be called as its method
    capitals_are_types: bool = True
    variables_shadow_modules: bool = False

    # The public API
    split_types: bool = False  # a class can be spread over files, and live on when one of them goes
    module_descriptor: str = ""  # the file that lists the exported packages
    dynamic_attributes: bool = False  # `self.name =`, `__getattr__` and `super().name()`, as in Python
    unseen_definition: str = ""  # a pattern for a definition of {name} that an outline can miss

    # Signatures
    redefines: bool = False  # a later definition replaces an earlier one, so there are no overloads
    clauses: bool = False  # definitions with one name and as many parameters are one function
    overloads_are_inherited: bool = False  # or added by extensions, so that one name's can be in many places
    named_arguments: bool = False
    explicit_self: bool = False  # a method's first parameter is its object
    loose_arguments: bool = False  # any argument without a type can be left out
    async_changes_calls: bool = False
    typed: bool = False  # every parameter has a type
    inferred_types: bool = False  # a result's type can go unwritten
    unchecked_types: bool = False  # types are only hints
    raw_types: bool = False  # a generic type can be used without its arguments
    self_type: bool = False  # `Self` stands for the owner with its arguments
    type_spellings: tuple[tuple[str, str], ...] = ()  # patterns and replacements that make equal types read alike


@cache
def languages() -> dict[str, Language]:
    return msgspec.convert(tomllib.loads(resources.text("languages/languages.toml")), dict[str, Language])


@cache
def families() -> dict[str, Family]:
    return msgspec.convert(tomllib.loads(resources.text("languages/families.toml")), dict[str, Family])


@cache
def _by_suffix() -> dict[str, str]:
    return {ending: name for name, language in languages().items() for ending in language.suffixes}


def language_of(path: str) -> str | None:
    return _by_suffix().get(suffix(path))


def family_of(path: str) -> str | None:
    return languages()[name].family if (name := _language_if_parsed(path)) else None


def may_be_script(path: str) -> bool:
    """Whether its name says nothing, so that only its first line can tell."""
    return not suffix(path) and classify(path.rpartition("/")[2]) is Role.OTHER


def _language_if_parsed(path: str) -> str | None:
    return language_of(path) or (SHELL if may_be_script(path) else None)


def traits_of(path: str) -> Family:
    """Raises `LookupError` for a file in no parsed language."""
    if not (language := _language_if_parsed(path)):
        raise LookupError(f"{path} is in no language that is parsed.")
    return _traits(language)


@cache
def _traits(name: str) -> Family:
    language = languages()[name]
    return msgspec.convert(msgspec.to_builtins(families()[language.family]) | language.traits, Family)


def is_header(path: str) -> bool:
    return bool(language_of(path)) and suffix(path) in traits_of(path).headers


def is_go_between(path: str) -> bool:
    pattern = traits_of(path).go_betweens
    return bool(pattern and re.search(pattern, path))


def front_files() -> list[str]:
    return [name for family in families().values() for name in family.front_files]
