"""What breaks callers, by cause: an argument that ten functions lost is one line."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from repotell.engine.code.api_diff import ApiChange
from repotell.engine.code.grouping import grouped
from repotell.engine.code.minimums import RaisedMinimum
from repotell.engine.documents.notes.facts import Entry, NotesFacts
from repotell.engine.history.vocabulary import says
from repotell.engine.text import markdown
from repotell.engine.text.markdown import Markdown

_LOST = "no longer takes "
_CONSTRUCTORS = (".__init__", ".constructor", ".__construct")


def causes(changes: Iterable[ApiChange]) -> list[Markdown]:
    """Of changed signatures. The cause with the most names comes first."""
    names = defaultdict(list)
    for change in changes:
        if change.change == "signature":
            for cause in re.split(f"; (?={_LOST})", change.detail):
                names[cause].append(markdown.code(as_written(change)))
    shared = grouped((tuple(symbols), cause) for cause, symbols in names.items())
    by_reach = sorted(shared.items(), key=lambda item: -len(item[0]))
    return [Markdown(f"{markdown.join(symbols)}: {markdown.text(_together(said))}") for symbols, said in by_reach]


def _together(said: Sequence[str]) -> str:
    if all(cause.startswith(_LOST) for cause in said):
        return _LOST + ", ".join(cause.removeprefix(_LOST) for cause in said)
    return "; ".join(cause or "changed" for cause in said)


def as_written(change: ApiChange) -> str:
    """As its callers spell it."""
    symbol = change.symbol
    if symbol.endswith(_CONSTRUCTORS):
        return f"{symbol.rpartition('.')[0]}()"
    if change.path.endswith(".rb"):
        return re.sub(r"\.(?=[A-Z])", "::", symbol)
    return symbol.replace(".", "::") if change.path.endswith(".rs") else symbol


def place_of(entry: Entry, facts: NotesFacts) -> str:
    """Its section, unless all it says is that a minimum was raised: that is said once, before upgrading."""
    text = entry.text.lower()
    if entry.section == "removed" and says("platform_dropped", text) and not says("removed", text):
        return "breaking" if any(_tells_of(text, raised) for raised in facts.minimums) else entry.section
    return entry.section


def _tells_of(text: str, raised: RaisedMinimum) -> bool:
    return raised.platform.lower() in text and (raised.old in text or raised.new in text)


def unsaid_minimums(facts: NotesFacts) -> list[RaisedMinimum]:
    """Those that no entry, which would stand just beside it, tells of."""
    beside = [entry.text.lower() for entry in facts.entries if place_of(entry, facts) == "breaking"]
    return [raised for raised in facts.minimums if not any(_tells_of(text, raised) for text in beside)]
