"""The JSON Schemas of a tool's arguments and of its result."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import is_dataclass
from enum import Enum
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import msgspec

from repotell.engine.text.document import json_keys

Schema = dict[str, Any]

_SCALARS: dict[type, str] = {bool: "boolean", int: "integer", float: "number", str: "string", NoneType: "null"}
_DEEPEST = 3
"""Records within records, beyond which a schema would be long, or endless."""


def arguments_schema(arguments: type[msgspec.Struct]) -> Schema:
    schema = msgspec.json.schema(arguments)["$defs"][arguments.__name__]
    return {key: value for key, value in schema.items() if key != "title"}


def result_schema(results: Iterable[type]) -> Schema:
    """What `as_json` makes of any of these."""
    properties = {key: schema for result in results for key, schema in _properties(result, 1).items()}
    return {"type": "object", "properties": properties, "required": ["markdown", "warnings"]}


def _properties(record: type, depth: int) -> dict[str, Schema]:
    hints = get_type_hints(record)
    return {key: _schema(hints[name], depth) for key, name in json_keys(record).items()}


def _schema(hint: Any, depth: int) -> Schema:
    """Empty, which allows anything, where the type says too little."""
    origin, parts = get_origin(hint) or hint, get_args(hint)
    if origin in (Union, UnionType):
        return {"anyOf": [_schema(part, depth) for part in parts]}
    if origin is Literal:
        return {"enum": list(parts)}
    if not isinstance(origin, type) or hasattr(origin, "json"):
        return {}
    if issubclass(origin, Enum) and issubclass(origin, str):
        return {"enum": [member.value for member in origin]}
    if scalar := next((name for kind, name in _SCALARS.items() if issubclass(origin, kind)), None):
        return {"type": scalar}
    if is_dataclass(origin) and depth < _DEEPEST:
        return {"type": "object", "properties": _properties(origin, depth + 1)}
    if is_dataclass(origin) or issubclass(origin, Mapping):
        return {"type": "object"}
    if issubclass(origin, Sequence):
        members = set(parts) - {...}
        return {"type": "array", "items": _schema(members.pop(), depth) if len(members) == 1 else {}}
    return {}
