"""Renders Markdown from Jinja templates. Every value is escaped unless it is already `Markdown`."""

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cache
from typing import TYPE_CHECKING, Any

from repotell import resources
from repotell.engine.text import markdown

if TYPE_CHECKING:
    from jinja2 import Environment


def day(seconds: int) -> str:
    return datetime.fromtimestamp(seconds, UTC).date().isoformat()


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listing(parts: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def percent(share: float) -> str:
    """Never rounds some up to all, or down to none."""
    return "under 1%" if 0 < share < 0.005 else "over 99%" if 0.995 <= share < 1 else f"{share:.0%}"


FILTERS = {
    "cell": markdown.cell,
    "code": markdown.code,
    "code_block": markdown.code_block,
    "counted": counted,
    "day": day,
    "join": markdown.join,
    "link": markdown.link,
    "percent": percent,
    "quotation": markdown.quotation,
}
OPTIONS: dict[str, Any] = {
    "finalize": lambda value: "" if value is None else markdown.text(value),
    "trim_blocks": True,
    "lstrip_blocks": True,
}


@cache
def _environment() -> "Environment":
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(resources.path("templates")),
        # Compiling takes longer than rendering. Jinja keeps the code in a private temporary folder.
        bytecode_cache=jinja2.FileSystemBytecodeCache(pattern="repotell-%s.cache"),
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
        **OPTIONS,
    )
    environment.filters.update(FILTERS)
    return environment


def render(name: str, /, **facts: object) -> markdown.Markdown:
    """`resources/templates/NAME.md.j2`, filled with `facts`."""
    return tidy(_environment().get_template(f"{name}.md.j2").render(facts))


def tidy(document: str) -> markdown.Markdown:
    """One blank line between blocks, so that templates can be spaced for reading. Fenced code is left as it is."""
    lines: list[str] = []
    fence = ""
    for line in document.split("\n"):
        if fence:
            fence = "" if line == fence else fence
        elif line.startswith("```"):
            fence = line[: len(line) - len(line.lstrip("`"))]
        elif not (line := line.rstrip()) and not (lines and lines[-1]):
            continue
        lines.append(line)
    return markdown.Markdown("\n".join(lines).rstrip("\n") + "\n")
