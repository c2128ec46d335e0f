"""POSIX shell and Bash."""

import re

from tree_sitter import Node

from repotell.engine.code.outline import Definition
from repotell.engine.code.readers.base import Reader, Scope
from repotell.engine.code.readers.comments import file_comment

_FIXED_END = re.compile(r"""(?:^|/)((?:[\w.-]+/)*[\w.-]+)$""")  # of a path such as "$(dirname "$0")/lib/log.sh"
_LOADERS = (".", "\\.", "source")
_DIRECTIVE = re.compile(r"#!|#\s*(?:shellcheck|vim?:)")


class ShellReader(Reader):
    def __init__(self, language: str, source: bytes, root: Node) -> None:
        super().__init__(language, source, root)
        self._settings: set[str] = set()

    def on_command(self, node: Node) -> None:
        if self.field(node, "name") in _LOADERS:
            written = re.sub("[\"']", "", self.field(node, "argument"))
            if not written.startswith(("/", "~")) and (path := _FIXED_END.search(written)):
                self.add_import(node, path[1])

    def on_setting(self, node: Node) -> None:
        name = self.field(node, "name")
        if name.isupper() and name not in self._settings:
            self._settings.add(name)
            self.define(node, "constant", name)

    def on_statement(self, node: Node) -> None:
        """A file that only sets options and loads others is a library, whatever its first line."""
        if self.source.startswith(b"#!") and self.field(node, "name") not in (*_LOADERS, "set", "shopt"):
            self.program = True

    def is_visible(self, node: Node, name: str, scope: Scope | None) -> bool:
        return not name.startswith("_")

    def is_main(self, definition: Definition) -> bool:
        return False

    def above(self, node: Node, decorators: list[str]) -> tuple[int, str, tuple[str, ...]]:
        row, comment, _ = super().above(node, decorators)
        lines = [line for line in comment.split("\n") if not _DIRECTIVE.match(f"#{line}")]
        return row + (row == 0 and self.source.startswith(b"#!")), "\n".join(lines).strip(), ()

    def file_doc(self) -> str:
        comments = []
        for node in self.root.children[:200]:
            if node.type != "comment" or (
                self.definitions and node.start_point[0] + 1 >= self.definitions[0].start_line
            ):
                break
            if not _DIRECTIVE.match(self.text(node)):
                comments.append((node.start_point[0], self.text(node)))
        return file_comment(comments)


READER = ShellReader
