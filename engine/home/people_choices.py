"""Whom the user has joined or parted in a repository, in the form of the team's `[people]` table."""

import tomllib
from collections.abc import Mapping
from pathlib import Path

import msgspec

from repotell.engine.home.catalog import folder_name
from repotell.engine.home.storage import data_folder, storage_errors, write_atomically
from repotell.errors import RepotellError

FORMAT = 1

Listing = Mapping[str, tuple[str, ...]]


def choices_file(root: Path) -> Path:
    return data_folder() / "people" / f"{folder_name(root)}.toml"


def read_choices(root: Path) -> Listing:
    file = choices_file(root)
    try:
        with storage_errors():
            values = tomllib.loads(file.read_text("utf-8-sig")) if file.exists() else {}
        if (version := msgspec.convert(values.get("format", FORMAT), int)) > FORMAT:
            raise RepotellError(f"{file} has format {version}, from a newer repotell.", "Upgrade repotell.")
        return msgspec.convert(values.get("people", {}), dict[str, tuple[str, ...]])
    except (ValueError, msgspec.ValidationError) as error:
        raise RepotellError(f"{file} is damaged: {error}.", "Mend it, or delete it to undo your joins.") from error


def save_choices(root: Path, listing: Listing) -> None:
    import tomli_w

    data_folder("people")
    with storage_errors():
        if listing:
            written = tomli_w.dumps({"format": FORMAT, "people": dict(listing)})
            write_atomically(choices_file(root), written.encode(), mode=0o600)
        else:
            choices_file(root).unlink(missing_ok=True)
