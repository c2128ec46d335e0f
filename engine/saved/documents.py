"""Saved documents: the user's edits are autosaved, keep their versions, and outlive regenerating."""

from __future__ import annotations

import builtins
import re
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from repotell.engine.routing.route import Route
from repotell.engine.saved.store import Where, checked_title, decoded, encoded, repository_key, storable, user_data
from repotell.engine.text.markdown import printable
from repotell.errors import RequestError
from repotell.indexes.documents import DocumentRows, OpenDocument, Origin, SavedText
from repotell.indexes.user_data_repositories import root_path

if TYPE_CHECKING:
    from repotell.engine.saved.revising.edits import Edit
    from repotell.engine.saved.revisions import Text

__all__ = ["Documents", "SavedDocument", "SavedText"]

_UNDID, _REDID = "Undid this: ", "Did this again: "
_TITLE = re.compile(r"\s*# +(\S.*)")


@dataclass(frozen=True)
class SavedDocument:
    """`extra` belongs to the caller. `route` says how to write the document again, and `request` about what.

    Two documents of a kind with one `subject` are the same document. `change` says what the latest revision did.
    """

    id: int
    title: str
    kind: str
    root: Path | None
    created: float
    updated: float
    edited: bool
    route: Route | None
    request: str
    subject: str = ""
    markdown: str = ""
    extra: bytes = b""
    change: str = ""
    can_undo: bool = False
    can_redo: bool = False


@dataclass(frozen=True)
class _Recipe:
    """`title` is the one that it was written with."""

    route: Route | None
    request: str
    subject: str = ""
    title: str = ""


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
        subject: str = "",
    ) -> SavedDocument:
        recipe = encoded(_Recipe(route, request, subject, checked_title(title)))
        return self.get(
            self._rows.add(repository_key(where), checked_title(title), kind, storable(markdown), recipe, extra)
        )

    def get(self, document: int) -> SavedDocument:
        saved, (done, undone) = _document(*self._rows.whole(document)), _steps(self._rows.origins(document))
        return replace(saved, can_undo=bool(done), can_redo=bool(undone))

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
            _follow_title(opened, current)
        return self.get(document)

    def revise(self, document: int, *edits: str | Edit, base: str | None = None) -> SavedDocument:
        """Make edits, as one version that `undo` takes back. One in words is as chat takes it: "drop Dependencies".

        The lines that an `Edit` names are those of `base`, if it is given.
        """
        from repotell.engine.saved.instructions import edit_asked
        from repotell.engine.saved.revising.carrying import carried_over

        with self._rows.open(document) as opened:
            text, notes = _text(opened), []
            current = text.markdown
            text = replace(text, markdown=current if base is None else storable(base))
            start = text.markdown
            for edit in edits:
                markdown, said = text.revised(edit_asked(edit, text) if isinstance(edit, str) else edit)
                text = replace(text, markdown=storable(markdown))
                notes.append(said)
            _append(opened, "revised", carried_over(start, text.markdown, current), storable(" ".join(notes)))
        return self.get(document)

    def text(self, document: int) -> Text:
        with self._rows.open(document) as opened:
            return _text(opened)

    def undo(self, document: int) -> SavedDocument:
        """Take back the latest revision or restoring. What was typed or generated since then stays."""
        return self._step(document, "undone")

    def redo(self, document: int) -> SavedDocument:
        return self._step(document, "redone")

    def _step(self, document: int, origin: Origin) -> SavedDocument:
        from repotell.engine.saved.notes_entries import recounted
        from repotell.engine.saved.revising.carrying import carried_over

        with self._rows.open(document) as opened:
            done, undone = _steps(opened.origins())
            if not (steps := done if origin == "undone" else undone):
                verb = "undo" if origin == "undone" else "redo"
                raise RequestError(f"There is no change to {verb}.", "The document's earlier versions are all kept.")
            step, before, current = opened.version(steps[-1]), opened.before(steps[-1]), opened.current().markdown
            markdown = before.markdown
            if current != step.markdown:
                markdown = recounted(carried_over(step.markdown, current, markdown), opened.get("extra"))
            note = step.note.removeprefix(_UNDID).removeprefix(_REDID)
            _append(opened, origin, markdown, f"{_UNDID if origin == 'undone' else _REDID}{note}")
        return self.get(document)

    def regenerated(self, document: int, markdown: str, *, extra: bytes | None = None) -> SavedDocument:
        """Take new generated text. The user's edits are carried over to it, and win where both changed a line."""
        from repotell.engine.saved.notes_entries import recounted
        from repotell.engine.saved.revising.carrying import carried_over

        markdown = storable(markdown)
        with self._rows.open(document) as opened:
            if extra is not None:
                opened.set("extra", extra)
            before, current = opened.generated().markdown, opened.current().markdown
            if markdown != before:
                opened.append("generated", markdown)
                if (combined := carried_over(before, current, markdown)) != markdown:
                    opened.append("merged", recounted(combined, opened.get("extra")))
            opened.set("updated", time.time())
        return self.get(document)

    def reissued(self, document: int, title: str, route: Route, request: str, subject: str) -> None:
        """Take how it was now asked for, and its new title unless the user has given it one."""
        with self._rows.open(document) as opened:
            written = decoded(opened.get("recipe"), _Recipe).title
            if opened.get("title") == written:
                opened.set("title", checked_title(title))
            opened.set("recipe", encoded(_Recipe(route, request, subject, checked_title(title))))

    def versions(self, document: int) -> builtins.list[SavedText]:
        """The newest first."""
        return self._rows.versions(document)

    def restore(self, document: int, version: int) -> SavedDocument:
        """Make an earlier text the current one. What it replaces stays as a version."""
        with self._rows.open(document) as opened:
            if (markdown := opened.version(version).markdown) != opened.current().markdown:
                _append(opened, "restored", markdown, "Restored an earlier version.")
        return self.get(document)

    def rename(self, document: int, title: str) -> None:
        with self._rows.open(document) as opened:
            opened.set("title", checked_title(title))

    def delete(self, document: int) -> None:
        self._rows.delete(document)


def _text(opened: OpenDocument) -> Text:
    from repotell.engine.saved.revisions import Text

    return Text(opened.current().markdown, opened.generated().markdown, opened.get("extra"))


def _append(opened: OpenDocument, origin: Origin, markdown: str, note: str) -> None:
    before = opened.current().markdown
    opened.append(origin, markdown, note)
    _follow_title(opened, before)


def _follow_title(opened: OpenDocument, before: str) -> None:
    """A new first heading renames the document, and the one that it was written with brings its first name back."""
    old, new = _heading(before), _heading(opened.current().markdown)
    if not new or new == old:
        return
    recipe = decoded(opened.get("recipe"), _Recipe)
    if not recipe.title:  # release 0.1 did not keep it
        recipe = replace(recipe, title=opened.get("title"))
        opened.set("recipe", encoded(recipe))
    opened.set("title", recipe.title if new == _heading(opened.generated().markdown) else checked_title(new))


def _heading(markdown: str) -> str:
    from repotell.engine.saved.revising.outline import plain

    found = _TITLE.match(markdown)
    return printable(plain(found[1])).strip() if found else ""


def _steps(origins: builtins.list[tuple[int, Origin]]) -> tuple[builtins.list[int], builtins.list[int]]:
    """The versions that undo would take back, and those that redo would, each with the next one last."""
    done: builtins.list[int] = []
    undone: builtins.list[int] = []
    for version, origin in origins:
        if origin in ("revised", "restored"):
            done, undone = [*done, version], []
        elif origin == "undone":
            done, undone = done[:-1], [*undone, version]
        elif origin == "redone":
            done, undone = [*done, version], undone[:-1]
    return done, undone


def _document(
    key: int, title: str, kind: str, root: bytes | None, created: float, updated: float, edited: int, *rest: Any
) -> SavedDocument:
    recipe = decoded(rest[0], _Recipe)
    return SavedDocument(
        key,
        title,
        kind,
        root_path(root),
        created,
        updated,
        bool(edited),
        recipe.route,
        recipe.request,
        recipe.subject,
        *rest[1:],
    )
