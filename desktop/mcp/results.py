"""A result as it leaves for an editor: redacted, and small enough for a model to read."""

import json
from typing import Any

from repotell.engine.text.document import as_json
from repotell.engine.text.markdown import printable
from repotell.engine.text.redaction import redact

MOST_MARKDOWN = 40_000
MOST_FACTS = 30_000
"""Both in characters."""

_LONGEST_VALUE = 2_000
_LIST_LENGTHS = (200, 50, 20, 5, 1, 0)
_NARROWER = "Ask for less, such as one folder or one release."


def safe(text: str) -> str:
    return printable(redact(text))


def bounded(result: Any) -> dict[str, Any]:
    """The keys that `--json` prints. Whatever is cut is told in `warnings`."""
    facts = as_json(result)
    markdown, warnings = safe(facts.pop("markdown")), list(map(safe, facts.pop("warnings")))
    if len(markdown) > MOST_MARKDOWN:
        warnings.append(f"Only the first {MOST_MARKDOWN:,} of {len(markdown):,} characters are given. {_NARROWER}")
        markdown = markdown[:MOST_MARKDOWN].rsplit("\n", 1)[0]
    for length in _LIST_LENGTHS:
        kept = {key: _shortened(value, length) for key, value in facts.items()}
        if len(json.dumps(kept, ensure_ascii=False)) <= MOST_FACTS:
            break
    if cut := [key for key in facts if kept[key] != facts[key]]:
        warnings.append(f"The data under {', '.join(cut)} is cut short, to {length} items a list. {_NARROWER}")
    return {"markdown": markdown, "warnings": warnings, **_redacted(kept)}


def _shortened(value: Any, length: int) -> Any:
    """A record keeps all its keys, and a pair both its members."""
    if isinstance(value, list):
        return [_shortened(item, max(length, 2)) for item in value[:length]]
    if isinstance(value, dict):
        return {key: _shortened(item, length) for key, item in value.items()}
    if isinstance(value, str) and len(value) > _LONGEST_VALUE:
        return f"{redact(value)[:_LONGEST_VALUE]}…"  # a secret that was cut in two would not be known
    return value


def _redacted(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_redacted, value))
    if isinstance(value, dict):
        return {safe(key): _redacted(item) for key, item in value.items()}
    return safe(value) if isinstance(value, str) else value
