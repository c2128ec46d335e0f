"""Other names for types, which callers need not use."""

import re
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from repotell.engine.code.outline import Definition

# A named function type in Go is no alias, but takes any function of its shape.
_ALIAS = re.compile(r"(?:(?:pub|export) )?type (\w+) (?:= *|(?=func\())(.+?);?")
_DEEPEST = 3
_GO_ARGUMENT_NAME = re.compile(r"(?<=[(,]) ?\w+ (?=[\w*\[.])")


def aliases(definitions: Iterable[Definition]) -> dict[str, str]:
    written = (_ALIAS.fullmatch(found.signature) for found in definitions if found.kind == "type")
    return {alias[1]: alias[2] for alias in written if alias}


def without_aliases(definition: Definition, known: Mapping[str, str]) -> Definition:
    listed = definition.parameters
    parameters = listed and tuple(replace(given, type=_spelt_out(given.type, known)) for given in listed)
    return replace(definition, parameters=parameters, returns=_spelt_out(definition.returns, known))


def _spelt_out(kind: str, known: Mapping[str, str]) -> str:
    for _ in range(_DEEPEST):
        kind = re.sub(r"(?<![.:])\b\w+", lambda word: known.get(word[0], word[0]), kind)
    return _GO_ARGUMENT_NAME.sub("", kind) if "func(" in kind else kind
