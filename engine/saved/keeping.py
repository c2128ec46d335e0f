"""Keeps what was written: as a new document, or as a new version of the one that it repeats."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import msgspec

from repotell.engine.documents.notes.layout import title_of
from repotell.engine.history.releases import Releases
from repotell.engine.routing.route import Route
from repotell.engine.saved.documents import Documents, SavedDocument
from repotell.engine.saved.notes_entries import Kept, facts_to_keep, kept_in
from repotell.engine.text.document import Document

if TYPE_CHECKING:
    from repotell.engine.host import Host

# Days and ranges are told by the title, however the request put them.
_TELLING = ("path", "person", "feature", "author", "audience", "format", "template", "base", "others", "everywhere")


def keep(host: Host, written: Document, route: Route, request: str, document: int | None = None) -> SavedDocument:
    """`document` is the one that was written again, if that is known. The user's edits are carried over."""
    documents, extra, markdown = Documents(), facts_to_keep(written), written.markdown
    subject = _subject(route, written.title, extra, written)
    if document is None or not documents.exists(document):
        document = _repeated(documents, host, route.kind, subject)
    if document is None:
        return documents.add(
            host, written.title, route.kind, markdown, extra=extra, route=route, request=request, subject=subject
        )
    before, kept = kept_in(documents.get(document).extra), kept_in(extra)
    if before and before.choices and kept:
        from repotell.engine.documents.notes.revision import revise

        markdown = host.call(lambda repository, _: revise(repository, kept.facts, before.choices)).markdown
        extra = msgspec.json.encode(Kept(kept.facts, before.choices))
    documents.reissued(document, written.title, route, request, subject)
    return documents.regenerated(document, markdown, extra=extra or None)


def _subject(route: Route, title: str, extra: bytes, written: Document | None = None) -> str:
    """The same for two requests that ask for the same document. A branch's outlasts the titles of its commits."""
    if kept := kept_in(extra):
        facts = kept.facts
        told = [
            facts.from_,
            title_of(facts),
            facts.path,
            facts.audience,
            facts.format,
            route.parameters.get("template"),
        ]
    else:
        named = getattr(written, "branch", None) or title
        told = [named, getattr(written, "since", None), *(route.parameters.get(name) for name in _TELLING)]
    return " | ".join(str(each or "") for each in told)


def _repeated(documents: Documents, host: Host, kind: str, subject: str) -> int | None:
    """The latest. A document that release 0.1 stored has no subject yet."""
    for saved in documents.list(host):
        if saved.kind != kind or saved.route is None:
            continue
        if subject == (saved.subject or _subject(saved.route, saved.title, documents.get(saved.id).extra)):
            return saved.id
    return None


def route_today(host: Host, saved: SavedDocument, route: Route) -> Route:
    """Notes for a coming release are, once it is tagged, the notes of that tag."""
    kept = kept_in(saved.extra)
    if not (kept and kept.facts.next and "next" in route.parameters):
        return route
    facts = kept.facts
    if not (tag := host.call(lambda repository, _: Releases(repository.history).lookup(facts.next))):
        return route
    span = f"{facts.from_}..{tag.name}" if route.from_ and facts.from_ else tag.name
    return replace(route.filled({"next": None, "date": None, "range": span}), rationale=f"{tag.name} is now tagged.")
