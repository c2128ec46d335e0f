"""Saved documents: the user's edits are autosaved, keep their versions, and outlive regenerating."""

from __future__ import annotations

import builtins
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from repotell.engine.routing.route import Route
from repotell.engine.saved.store import Where, checked_title, decoded, encoded, repository_key, storable, user_data
from repotell.indexes.documents import DocumentRows, SavedText
from repotell.indexes.user_data_repositories import root_path

__all__ = ["Documents", "SavedDocument", "SavedText"]


@dataclass(frozen=True)
class SavedDocument:
    """`extra` belongs to the caller. `route` says how to write the document again, and `request` about what."""

    id: int
    title: str
    kind: str
    root: Path | None
    created: float
    updated: float
    edited: bool
    route: Route | None
    request: str
    markdown: str = ""
    extra: bytes = b""


@dataclass(frozen=True)
class _Recipe:
    route: Route | None
    request: str


class Documents:
    @property
    def _rows(self) -> DocumentRows:
        return DocumentRows(user_data())

    def add(
        self,
        where: Where,
        title: str,
        kind: str,
        markdown: str,
        *,
        extra: bytes = b"",
        route: Route | None = None,
        request: str = "",
    ) -> SavedDocument:
        recipe = encoded(_Recipe(route, request))
        return self.get(
            self._rows.add(repository_key(where), checked_title(title), kind, storable(markdown), recipe, extra)
        )

    def get(self, document: int) -> SavedDocument:
        return _document(*self._rows.whole(document))

    def exists(self, document: int) -> bool:
        return self._rows.exists(document)

    def list(self, where: Where) -> builtins.list[SavedDocument]:
        """The most recent first, without their `markdown` and `extra`."""
        return [_document(*row) for row in self._rows.summaries(repository_key(where))]

    def edit(self, document: int, markdown: str, *, base: str | None = None) -> SavedDocument:
        """Autosave. `base` is what the editor last loaded or saved: changes made elsewhere since then are merged in."""
        from repotell.engine.saved.merging import merged

        markdown = storable(markdown)
        with self._rows.open(document) as opened:
            current = opened.current().markdown
            if base is not None and current not in (storable(base), markdown):
                opened.append("merged", merged(base, markdown, current))
            elif markdown != current:
                opened.autosave(markdown)
        return self.get(document)

    def regenerated(self, document: int, markdown: str, *, extra: bytes | None = None) -> SavedDocument:
        """Take new generated text. The user's edits are carried over to it, and win where both changed a line."""
        from repotell.engine.saved.merging import merged

        markdown = storable(markdown)
        with self._rows.open(document) as opened:
            before, current = opened.generated().markdown, opened.current().markdown
            if markdown != before:
                opened.append("generated", markdown)
                if (combined := merged(before, current, markdown)) != markdown:
                    opened.append("merged", combined)
            if extra is not None:
                opened.set("extra", extra)
        return self.get(document)

    def versions(self, document: int) -> builtins.list[SavedText]:
        """The newest first."""
        return self._rows.versions(document)

    def restore(self, document: int, version: int) -> SavedDocument:
        """Make an earlier text the current one. What it replaces stays as a version."""
        with self._rows.open(document) as opened:
            if (markdown := opened.version(version).markdown) != opened.current().markdown:
                opened.append("restored", markdown)
        return self.get(document)

    def rename(self, document: int, title: str) -> None:
        with self._rows.open(document) as opened:
            opened.set("title", checked_title(title))

    def delete(self, document: int) -> None:
        self._rows.delete(document)


def _document(
    key: int, title: str, kind: str, root: bytes | None, created: float, updated: float, edited: int, *rest: Any
) -> SavedDocument:
    recipe = decoded(rest[0], _Recipe)
    return SavedDocument(
        key, title, kind, root_path(root), created, updated, bool(edited), recipe.route, recipe.request, *rest[1:]
    )
