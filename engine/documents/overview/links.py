"""Links from a page to the files and symbols that it names."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from repotell.engine.documents.overview.modules import PublicSymbol
from repotell.engine.text.markdown import Markdown, code, join, link

_SHORT_PATH = 48


@dataclass(frozen=True)
class FileLinks:
    """`root` leads from the page's folder to the repository's, and ends in a slash unless they are the same."""

    root: str = ""

    def file(self, path: str, line: int | None = None, label: str = "") -> Markdown:
        return link(code(label or path), (quote(self.root + path) or ".") + (f"#L{line}" if line else ""))

    @staticmethod
    def short(path: str) -> str:
        """A label for a narrow column."""
        return path if len(path) <= _SHORT_PATH else "/".join(["…", *path.split("/")[1:][-2:]])

    def section(self, path: str, heading: str, anchor: str) -> Markdown:
        return Markdown(f"{link(heading, f'{quote(self.root + path)}#{anchor}')} in {code(path)}")

    def files(self, paths: Sequence[str], limit: int, *, inside: str = "") -> Markdown:
        shown = [self.file(path, label=path.removeprefix(f"{inside}/")) for path in paths[:limit]]
        return Markdown(join(shown) + (f" and {len(paths) - limit:,} more" if len(paths) > limit else ""))

    def symbols(self, path: str, symbols: Iterable[PublicSymbol]) -> Markdown:
        return join(self.file(path, symbol.line, symbol.name) for symbol in symbols)
