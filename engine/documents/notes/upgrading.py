"""What breaks callers, by cause: an argument that ten functions lost is one line."""

from collections import defaultdict
from collections.abc import Iterable

from repotell.engine.code.api_diff import ApiChange
from repotell.engine.text import markdown
from repotell.engine.text.markdown import Markdown

_CONSTRUCTORS = (".__init__", ".constructor", ".__construct")


def causes(changes: Iterable[ApiChange]) -> list[Markdown]:
    """Of changed signatures. The cause with the most names comes first."""
    names = defaultdict(list)
    for change in changes:
        if change.change == "signature":
            names[change.detail].append(markdown.code(_as_called(change.symbol)))
    by_reach = sorted(names.items(), key=lambda item: -len(item[1]))
    return [Markdown(f"{markdown.join(symbols)}: {markdown.text(cause or 'changed')}") for cause, symbols in by_reach]


def _as_called(symbol: str) -> str:
    return f"{symbol.rpartition('.')[0]}()" if symbol.endswith(_CONSTRUCTORS) else symbol
