"""What every document and answer has, and how results become JSON."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any

from repotell.engine.home.storage import export

NOT_IN_JSON = {"json": False}
"""Metadata for a dataclass field that only Python callers see."""


@dataclass(frozen=True, kw_only=True)
class Document:
    title: str
    markdown: str
    warnings: tuple[str, ...] = ()

    def export(self, file: str | os.PathLike[str], *, force: bool = False) -> None:
        """Save the Markdown whole or not at all. An existing file is replaced only with `force`."""
        export(Path(file), self.markdown, force=force)


@cache
def json_keys(record: type) -> dict[str, str]:
    """Each key of a dataclass in JSON, with its field. One such as `from_` loses its underscore."""
    return {field.name.removesuffix("_"): field.name for field in fields(record) if field.metadata.get("json", True)}


def as_json(value: Any) -> Any:
    """Plain data for `json.dumps`. A `json()` method takes over."""
    if value is None or isinstance(value, str | int | float):
        return value
    if hasattr(value, "json"):
        return as_json(value.json())
    if is_dataclass(value):
        record: type = type(value)
        return {key: as_json(getattr(value, name)) for key, name in json_keys(record).items()}
    if isinstance(value, Mapping):
        return {str(key): as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_json(item) for item in value]
    return str(value)
