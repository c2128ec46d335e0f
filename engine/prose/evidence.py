"""The facts that the model is given, fitted to a budget of tokens."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from repotell.engine.forges.citations import Source
from repotell.engine.text.redaction import redact
from repotell.engine.text.tokens import clip, count_tokens

_ITEM_OVERHEAD = 3
_SMALLEST_EXCERPT = 60


@dataclass(frozen=True)
class Evidence:
    text: str
    source: Source | None = None


def fit(evidence: Iterable[Evidence], tokens: int) -> list[Evidence]:
    """As much as fits, redacted, in the order given: put the most important first. The last item may be cut short."""
    kept: list[Evidence] = []
    for item in evidence:
        tokens -= _ITEM_OVERHEAD
        whole = redact(item.text)
        text = clip(whole, tokens)
        if text != whole or tokens < 0:
            return [*kept, _shortened(item, text)] if tokens >= _SMALLEST_EXCERPT else kept
        kept.append(replace(item, text=text))
        tokens -= count_tokens(text)
    return kept


def _shortened(item: Evidence, text: str) -> Evidence:
    source = item.source
    if source and source.start_line and source.end_line:
        source = replace(source, end_line=min(source.end_line, source.start_line + text.count("\n")))
    return Evidence(text, source)
