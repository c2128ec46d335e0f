"""Replies about the last reply: the same in other words, or who made the changes in it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from repotell.engine.chat.reply import Reply
from repotell.engine.prose.evidence import Evidence, fit
from repotell.engine.prose.prompt import prompt_named
from repotell.engine.prose.writer import Writer
from repotell.engine.saved.documents import Documents
from repotell.engine.saved.revising.outline import outline_of
from repotell.engine.saved.revising.shortening import shortened
from repotell.engine.text import markdown
from repotell.engine.text.sentences import split_sentences
from repotell.engine.text.templates import render
from repotell.engine.text.tokens import clip
from repotell.errors import Action, RequestError
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.engine.chat.reply import Request
    from repotell.engine.host import Host

_REQUEST_TOKENS = 80
_LINK = re.compile(r"\[((?:[^\]\\]|\\.)*)\]\([^)\s]*\)")
_BLOCK = re.compile(
    r"^(`{3,}).*?^\1$|^(?:- |\d+\. ).*?(?=\n\S|\n*\Z)|^[#|][^\n]*|^\S.*?(?=\n\n|\n[-#|`]|\n*\Z)", re.M | re.S
)
_ASKS_FOR_LIST = re.compile(r"(?i)\b(?:bullet\w*|list|points)\b")


def reworded(host: Host, request: Request, job: Job) -> Reply:
    """An answer, which leaves a document as it is. The model's version is checked, so it can add nothing."""
    if request.document is None:
        replies = [turn.reply for turn in request.earlier if turn.reply and turn.reply.kind in ("document", "answer")]
        if not replies:
            raise RequestError("There is no reply to reword yet.", "Open a document, and ask again.")
        last = replies[-1]
        title, text, sources = last.title, last.markdown, last.sources
    else:
        saved = Documents().get(request.document)
        title, text, sources = saved.title, saved.markdown, ()
    shorter = request.route.about_last == "shorten"

    def write(_: object, writer: Writer, job: Job) -> str:
        if writer.available:
            facts = list(_statements(text))
            if fit(facts, prompt_named("reword").fact_tokens) != facts:
                job.warn("The model had room for only the start of the text.")
            if said := writer.word("reword", facts, clip(request.text, _REQUEST_TOKENS), on_page=()).text:
                return f"{_laid_out(said, request.text)}\n"
        if not shorter:
            raise RequestError(
                "Rewording needs a model that works.", "You can still ask for it shorter.", Action("diagnose")
            )
        if (short := shortened(outline_of(text))[0]).strip() == text.strip():
            raise RequestError("It cannot be cut further without a model.", action=Action("set_up"))
        return short

    written = host.perform(write, job, fresh=request.fresh)
    return Reply(
        title=title, markdown=written, route=request.route, kind="answer", request=request.text, sources=sources
    )


def _laid_out(said: str, request: str) -> str:
    if _ASKS_FOR_LIST.search(request):
        return "\n".join(f"- {markdown.text(sentence)}" for sentence in split_sentences(said))
    return markdown.text(said)


def _statements(text: str) -> Iterator[Evidence]:
    """Its paragraphs and items as plain text. An item keeps its heading, which may say what happened to it."""
    heading = ""
    for match in _BLOCK.finditer(text):
        block = " ".join(re.sub(r"\\(\W)", r"\1", _LINK.sub(r"\1", match[0])).replace("**", "").split())
        if block.startswith("#"):
            heading = block.lstrip("# ")
        elif block.startswith("- ") and heading:
            yield Evidence(f"{heading}: {block[2:]}")
        elif not match[1]:
            yield Evidence(block)


def authors(request: Request, notes: Reply) -> Reply:
    releases = getattr(notes.result, "releases", [notes.result])
    people = {person.email: person.name for release in releases for person in release.contributors}
    text = render("authors", people=list(people.values()))
    return Reply(title="Contributors", markdown=text, route=request.route, kind="answer", request=request.text)
