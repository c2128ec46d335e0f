"""The files that a user gives to a task."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import msgspec

from repotell.engine.agent.runs import Input
from repotell.errors import RequestError

MAX_INPUTS = 200
MAX_INPUT_BYTES = 2_000_000_000
MAX_DESCRIPTION_CHARACTERS = 2000

_MAX_LIST_BYTES = 1_000_000


@dataclass(frozen=True)
class _Listed:
    path: str
    description: str | None = None


def parse_input(written: str) -> Input:
    """`FILE` or `FILE=DESCRIPTION`. Either may hold `=`: the longest start that names a file wins."""
    cuts = [len(written), *reversed([at for at, letter in enumerate(written) if letter == "="])]
    cut = next((at for at in cuts if os.path.isfile(_path(written[:at]))), cuts[-1])  # noqa: PTH113 - quiet on long names
    return Input(_path(written[:cut]), written[cut + 1 :].strip())


def read_input_list(file: Path) -> list[Input]:
    """A JSON list of `path` and `description`. Paths start from the list's folder, or else from the current one."""
    remedy = 'Write it as [{"path": "report.pdf", "description": "annual report"}].'
    try:
        with _path(str(file)).open("rb") as stream:
            if len(content := stream.read(_MAX_LIST_BYTES + 1)) > _MAX_LIST_BYTES:
                raise RequestError(f"{file} is too large for a list of inputs.", remedy)
        listed = msgspec.json.decode(content.decode("utf-8-sig"), type=list[_Listed | str])
    except OSError as error:
        raise RequestError(f"{file} could not be read: {error.strerror}.", "Check its path.") from error
    except (UnicodeDecodeError, msgspec.DecodeError) as error:
        raise RequestError(f"{file} is not a list of inputs in UTF-8: {error}.", remedy) from error
    found = []
    for item in (_Listed(item) if isinstance(item, str) else item for item in listed):
        beside = _path(str(file)).parent / _path(item.path)
        found.append(Input(beside if beside.exists() else _path(item.path), item.description or ""))
    return found


def checked(inputs: Iterable[Input | str | os.PathLike[str]]) -> list[Input]:
    """Each one once, with its absolute path. Raises `RequestError` for one that cannot be used."""
    found: dict[Path, Input] = {}
    for given in inputs:
        item = given if isinstance(given, Input) else Input(Path(given))
        file = Path(os.path.expanduser(item.path)).absolute()  # noqa: PTH111 - leaves an unknown ~name alone
        if not os.path.exists(file):  # noqa: PTH110 - quiet on long names
            raise RequestError(f"The input {item.path} does not exist.", "Check its path.")
        if not file.is_file():
            raise RequestError(f"The input {item.path} is not a file.", "Give its files one by one, or as an archive.")
        if not os.access(file, os.R_OK):
            raise RequestError(f"You may not read the input {item.path}.", "Mend its permissions.")
        if file.stat().st_size > MAX_INPUT_BYTES:
            raise RequestError(f"The input {item.path} is over {MAX_INPUT_BYTES // 10**9} GB.", "Give a part of it.")
        if len(item.description) > MAX_DESCRIPTION_CHARACTERS:
            cause = f"The description of {item.path} is over {MAX_DESCRIPTION_CHARACTERS:,} characters."
            raise RequestError(cause, "Shorten it.")
        found.setdefault(file.resolve(), Input(file, " ".join(item.description.split())))
        if len(found) > MAX_INPUTS:
            raise RequestError(f"There are more than {MAX_INPUTS} inputs.", "Put them in an archive.")
    return list(found.values())


def _path(written: str) -> Path:
    return Path(os.path.expanduser(written.strip()))  # noqa: PTH111
