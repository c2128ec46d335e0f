"""A review's findings, read from its Markdown, so that they follow the user's edits and outlive a restart."""

import re
from collections.abc import Iterator

from repotell.engine.forges.citations import Source, cited_source
from repotell.engine.saved.revising.outline import plain

_PLACE = re.compile(r"\s*[-*] \[`.+?`\]\(([^)\s]+)\):? ?(.*)")
_CAUSE = re.compile(r"[-*] In [\d,]+ places: (.*)")


def findings_in(markdown: str, path: str) -> list[tuple[int, str]]:
    """Each with its line, which is 0 for one about the whole file."""
    return [(place.start_line or 0, text) for place, text in _findings(markdown) if place.path == path]


def _findings(markdown: str) -> Iterator[tuple[Source, str]]:
    heading = cause = ""
    for line in markdown.split("\n"):
        if line.startswith("#"):
            heading, cause = plain(line.lstrip("# ")), ""
        elif shared := _CAUSE.fullmatch(line):
            cause = shared[1]
        elif (found := _PLACE.fullmatch(line)) and (place := cited_source(found[1])):
            cause = cause if line[0].isspace() else ""
            if text := found[2] or cause:
                yield place, f"{heading}: {plain(text)}"
