"""A Jupyter notebook's cells, each with the lines of the file that hold it. Outputs are left out."""

import json
import re
from dataclasses import dataclass

_SOURCE_KEY = re.compile(r'"source"\s*:\s*(?=[\["])')


@dataclass(frozen=True)
class Cell:
    start_line: int
    end_line: int
    text: str
    is_code: bool


def is_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


def cells(text: str) -> list[Cell]:
    """Empty for a file that is not a notebook after all."""
    decoder, found = json.JSONDecoder(), []
    keys, line, counted = _SOURCE_KEY.finditer(text), 1, 0
    try:
        for cell in json.loads(text)["cells"]:
            # The parser gives no positions, so find the key again whose value this is.
            for key in keys if "source" in cell else ():
                value, end = decoder.raw_decode(text, key.end())
                if value == cell["source"]:
                    line, counted = line + text.count("\n", counted, key.end()), key.end()
                    last = line + text.count("\n", counted, end)
                    brackets = int(last > line + 1)
                    source = "".join(value).encode(errors="replace").decode()
                    found.append(Cell(line + brackets, last - brackets, source, cell.get("cell_type") == "code"))
                    break
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return []
    return found
