"""Markdown as a terminal shows it to a person."""

from typing import ClassVar

from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import Heading, Markdown, MarkdownElement, TableElement
from rich.table import Table
from rich.theme import Theme

_WIDEST = 120
# Rich's own sets code on black, which is hard to read on a light terminal.
_THEME = Theme({"markdown.code": "cyan", "markdown.code_block": "none"})


class _Title(Heading):
    LEVEL_ALIGN: ClassVar = {}


class _WholeTable(TableElement):
    """Rich ends a word that is too long for its column in an ellipsis, which would lose the end of a path."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for table in super().__rich_console__(console, options):
            if isinstance(table, Table):
                for column in table.columns:
                    column.overflow = "fold"
            yield table


class _Page(Markdown):
    elements: ClassVar[dict[str, type[MarkdownElement]]] = Markdown.elements | {
        "heading_open": _Title,
        "table_open": _WholeTable,
    }


def print_rendered(markdown: str) -> None:
    console = Console(theme=_THEME)
    console.print(_Page(markdown, code_theme="ansi_light"), width=min(console.width, _WIDEST))
