"""Messages about the document that is open: edits to it, and questions that it answers."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from repotell.engine.chat import from_document
from repotell.engine.chat.in_view import InView
from repotell.engine.chat.reply import Reply, Request
from repotell.engine.documents.registry import FOLDERS
from repotell.engine.forges.citations import Source, cited_source
from repotell.engine.routing.route import ACTIONS, Route
from repotell.engine.saved.documents import Documents, SavedDocument
from repotell.engine.saved.instructions import Evidence, Instruction, bare, clauses, document_nouns, edit_asked
from repotell.engine.saved.naming import Namer, phrases, telling
from repotell.engine.saved.revising.outline import outline_of, plain
from repotell.engine.saved.revising.pairing import cited, without_citation
from repotell.engine.text import markdown
from repotell.errors import RequestError
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.engine.host import Host
    from repotell.engine.prose.writer import Writer

_CONFIDENCE = 0.95
_ABOUT_ITSELF = re.compile(r"(?i)(?:explain|what(?:'s| is)|what does) this(?: about| say| mean)?")
_SUMS_UP = re.compile(r"(?i)\b(?:sum|tl|sentence|tweet|bullet|paragraph)")
_SHORTER = "make it shorter"
_SUBJECTS = ("person", "range", "author", "base", "since", "until", "next")
_TARGET = re.compile(r"\]\(([^)\s]+)\)")


class OpenDocument:
    """The document in view or, failing that, the conversation's latest. A message can name another by its kind."""

    def __init__(self, saved: SavedDocument, prompt: str, view: InView, last: Reply | None) -> None:
        self.saved, self._prompt, self._view, self._last = saved, prompt, view, last
        self._is_named = bool(re.search(document_nouns(saved.kind), prompt, re.IGNORECASE))

    @classmethod
    def meant(cls, host: Host, prompt: str, view: InView, earlier: Sequence[Reply]) -> OpenDocument | None:
        documents = Documents()
        keys = dict.fromkeys([view.document, *(reply.document_id or reply.about for reply in reversed(earlier))])
        listed = {saved.id: saved for saved in documents.list(host)}
        candidates = [listed[key] for key in keys if key in listed]
        if re.search(document_nouns(), prompt, re.IGNORECASE):
            named = [each for each in candidates if re.search(document_nouns(each.kind), prompt, re.IGNORECASE)]
            # "Drop the summary from the handover" is not about the notes; "the review section" names no document.
            candidates = named or (
                [] if re.search(rf"(?i)(from|in|of|make) {document_nouns()}", prompt) else candidates
            )
        last = next((reply for reply in reversed(earlier) if reply.kind not in ("refusal", "failure")), None)
        return cls(documents.get(candidates[0].id), prompt, view, last) if candidates else None

    @property
    def is_the_topic(self) -> bool:
        """Whether "it" means this document, and not the code or a later reply."""
        last = self._last
        if self._view.source_in_front and self._view.source and self._view.source.start_line:
            return False
        return last is None or bool(last.document_id or last.about)

    def edit_route(self) -> Route | None:
        if self._step():
            return self._route("edit", "It takes back a change to the open document.")
        if from_document.is_question(self._prompt):
            return None
        first = clauses(self._prompt)[0]
        # With other things in play, a heading's words alone are too little, and "it" is not the document.
        has_attention = self.is_the_topic or (self._view.document == self.saved.id and not self._view.source_in_front)
        needed = Evidence.HEADING if has_attention and not self._view.source_in_front else Evidence.SAID
        if self._view.source_in_front and self.is_the_topic and re.search(r"(?i)\bit\b|^\W*shorter", first):
            needed = Evidence.HEADING
        try:
            edit = Instruction(first, Documents().text(self.saved.id), self._view.selection, needed).edit()
        except RequestError:
            return self._route("edit", "It speaks of a part of the open document.")
        if edit is None:
            return None
        is_of_the_whole = edit.action in ("shorten", "retitle") and not edit.parts
        if is_of_the_whole and not (self.is_the_topic or self._is_named or "title" in first.lower()):
            return None
        return self._route("edit", "It asks for a change to the open document, in that document's own terms.")

    def with_selection_as_source(self) -> InView:
        """What a selected entry cites is what "this" then means."""
        view = self._view
        if view.source_in_front or len(parts := Namer(outline_of(self.saved.markdown), view.selection).selected()) != 1:
            return view
        sources = [Source(commit=name) for name in cited(parts[0].words) if name.isalnum() or name[0] in "#!"]
        sources += filter(None, map(cited_source, _TARGET.findall(parts[0].words)))
        return replace(view, source=sources[0], source_in_front=True) if sources else view

    def _step(self) -> str | None:
        step = _step_asked(self._prompt)
        just_edited = self._last is not None and self._last.route.about_last == "edit"
        if step == "redo":  # it also means "write it again"
            return step if self.saved.can_redo else None
        is_of_code = (self._last and self._last.kind == "run") or re.search(r"(?i)revert|change$", bare(self._prompt))
        return step if just_edited or not is_of_code else None

    def instead_of(self, usual: Route) -> Route | None:
        """`usual` is where the message would go with no document open."""
        if from_document.is_question(self._prompt) or _ABOUT_ITSELF.fullmatch(bare(self._prompt)):
            return self._question_route(usual)
        if usual.about_last == "shorten" and self.is_the_topic and not _SUMS_UP.search(self._prompt):
            return replace(self._route("edit", "It asks for the open document shorter."), written=_SHORTER)
        # The agent cannot reach the document, so the user is told what can be done to it.
        if (
            usual.kind in ACTIONS
            and Instruction(self._prompt, Documents().text(self.saved.id), "", Evidence.SAID).speaks_of_it
        ):
            return self._route("edit", "It speaks of the open document.")
        return None

    def _question_route(self, usual: Route) -> Route | None:
        saved = self.saved
        if _ABOUT_ITSELF.fullmatch(bare(self._prompt)) and self._view.document == saved.id:
            return self._route("ask", "It asks about the open document.")
        if not from_document.is_question(self._prompt) or usual.about_last or self._prompt == saved.request:
            return None
        # "Where is the overview generated?" is about code.
        noun = document_nouns(saved.kind)
        as_a_text = (
            rf"\b(?:in|from|according to) {noun}|{noun} (?:says?|mentions?|lists?|covers?|includes?|tells?|about)\b"
        )
        if re.search(as_a_text, self._prompt, re.IGNORECASE) and self._is_its(usual):
            return self._route("ask", "It asks about the open document.")
        found = from_document.passages(outline_of(saved.markdown), self._prompt, saved.title)
        repeats = usual.kind == saved.kind and self._is_its(usual)
        if found.by_heading and (not usual.writes_document or self._is_its(usual)):
            return self._route("ask", "It asks about a section of the open document.")
        if repeats and (saved.kind == "handover" or (found.parts and not found.unmatched)):
            if found.parts or not found.unmatched:
                return self._route("ask", "It asks what the open document already tells.")
            return Route(
                kind="question",
                confidence=usual.confidence,
                rationale="The open handover does not tell.",
                decided_by="follow-up",
            )
        return None

    def _is_its(self, usual: Route) -> bool:
        """Whether the message names no person, release or period but the document's own."""
        own = self.saved.route.parameters if self.saved.route else {}
        given = [usual.parameters[name] for name in _SUBJECTS if name in usual.parameters]
        if usual.problem and not telling(usual.written or "") <= telling(self.saved.title):
            return False
        return all(value in own.values() or str(value) in self.saved.title for value in given)

    def _route(self, about: Literal["edit", "ask"], why: str) -> Route:
        own = self.as_reply().route
        return Route(
            kind=own.kind,
            parameters=own.parameters,
            confidence=_CONFIDENCE,
            rationale=why,
            decided_by="follow-up",
            about_last=about,
        )

    def as_reply(self) -> Reply:
        """For follow-ups, as if the conversation had just written it."""
        saved = self.saved
        route = saved.route or Route(kind=saved.kind if saved.kind in FOLDERS else "research")
        return Reply(
            title=saved.title,
            markdown=saved.markdown,
            route=route,
            kind="document",
            request=saved.request,
            document_id=saved.id,
        )


def _step_asked(prompt: str) -> str | None:
    patterns = phrases()["instructions"]
    return next((step for step in ("undo", "redo") if re.fullmatch(patterns[step], bare(prompt), re.IGNORECASE)), None)


def edited(host: Host, request: Request, job: Job) -> Reply:
    documents, key = Documents(), _key(request)
    if step := _step_asked(request.text):
        saved = documents.undo(key) if step == "undo" else documents.redo(key)
    else:
        first, *rest = clauses(request.route.written or request.text)
        text = documents.text(key)
        edit = edit_asked(first, text, request.selection)
        if edit.action == "reword" and not edit.text:
            words = outline_of(text.markdown).starting_at[edit.parts[0]].words
            edit = replace(edit, text=_reworded(host, words, request, job))
        saved = documents.revise(key, edit, *rest, base=text.markdown)
    said = f"{markdown.text(saved.change)}" + ("" if step else " Say “undo” to take it back.")
    return Reply(
        title=saved.title,
        markdown=saved.markdown,
        route=request.route,
        kind="document",
        request=request.text,
        document_id=key,
        said=said,
    )


def _reworded(host: Host, words: str, request: Request, job: Job) -> str:
    from repotell.engine.prose.evidence import Evidence as Fact

    def write(_: object, writer: Writer, job: Job) -> str:
        return writer.word("reword", [Fact(plain(without_citation(words)[0]))], request.text, on_page=()).markdown

    if said := host.perform(write, job, fresh=True):
        return said if words.endswith(".") else said.removesuffix(".")
    raise RequestError("No model has reworded it.", 'Give your own words, as in: reword the intro to "the new words".')


def answered(request: Request) -> Reply:
    saved = Documents().get(_key(request))
    outline = outline_of(saved.markdown)
    found = from_document.passages(outline, request.text, saved.title)
    if parts := found.parts or (() if found.unmatched else from_document.opening(outline)):
        text = from_document.quoted(outline, parts, saved.title, count="how many" in request.text.lower())
        if found.unmatched:
            text = f"It does not say so in those words. This comes nearest:\n\n{text}"
    else:
        text = f"“{markdown.text(saved.title)}” does not say.\n"
    route = replace(request.route, alternatives=("question",))
    return Reply(title=saved.title, markdown=text, route=route, kind="answer", request=request.text, about=saved.id)


def _key(request: Request) -> int:
    if request.document is None:
        raise RequestError("No document is open.", "Open one, or ask for one first.")
    return request.document
