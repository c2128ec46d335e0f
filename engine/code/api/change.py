"""One change of a public symbol."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class ApiChange:
    """`removed` and `signature` break callers. `path` and `line` are of the old version if it was removed."""

    symbol: str
    path: str
    change: Literal["added", "removed", "signature"]
    detail: str = ""
    before: str = ""
    after: str = ""
    kind: str = ""
    line: int = 0
