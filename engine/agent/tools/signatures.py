"""From a function's signature to a JSON schema, and from a caller's values to its arguments."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import msgspec

_CATCH_ALL = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)


def signature_of(function: Callable[..., Any], *, skip_first: bool) -> inspect.Signature:
    """With annotations evaluated. One that cannot be, such as a name imported only for type checkers, means `Any`."""
    signature = inspect.signature(function)
    namespace = getattr(inspect.unwrap(function), "__globals__", {})

    def evaluated(parameter: inspect.Parameter) -> inspect.Parameter:
        with suppress(Exception):
            written = parameter.annotation
            annotation = eval(written, namespace) if isinstance(written, str) else written
            msgspec.json.schema(annotation)
            return parameter.replace(annotation=annotation)
        return parameter.replace(annotation=Any)

    return signature.replace(parameters=list(map(evaluated, signature.parameters.values()))[skip_first:])


def parameter_schema(signature: inspect.Signature, doc: str) -> dict[str, Any]:
    """A parameter's description is its line in the docstring: `name: text` or `:param name: text`."""
    named = [parameter for parameter in signature.parameters.values() if parameter.kind not in _CATCH_ALL]
    schemas, definitions = msgspec.json.schema_components([parameter.annotation for parameter in named])
    properties = {}
    for parameter, schema in zip(named, schemas, strict=True):
        if line := re.search(rf"^\s*(?::param (?:\S+ )?)?{parameter.name}(?: \(.*?\))?: +(.+)", doc, re.MULTILINE):
            schema["description"] = line[1]
        if isinstance(parameter.default, str | int | float | None):
            schema["default"] = parameter.default
        properties[parameter.name] = schema
    required = [parameter.name for parameter in named if parameter.default is parameter.empty]
    return {"type": "object", "properties": properties, "required": required} | (
        {"$defs": definitions} if definitions else {}
    )


def bound_arguments(signature: inspect.Signature, args: Sequence[Any], kwargs: Mapping[str, Any]) -> dict[str, Any]:
    """The given arguments by name, converted to their annotations. Raises `TypeError`."""
    arguments = dict(signature.bind(*args, **kwargs).arguments)
    for name, value in arguments.items():
        parameter = signature.parameters[name]
        if parameter.kind not in _CATCH_ALL and value is not parameter.default:
            try:
                arguments[name] = msgspec.convert(value, parameter.annotation, strict=False)
            except msgspec.ValidationError as error:
                raise TypeError(f"{name}: {error}") from None
    return arguments
