"""Replies about the last reply: the same in other words, or who made the changes in it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING

from repotell.engine.chat.reply import Reply
from repotell.engine.prose.evidence import Evidence, fit
from repotell.engine.prose.prompt import prompt_named
from repotell.engine.prose.writer import Writer
from repotell.engine.saved.documents import Documents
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
_MOST_ITEMS = 5
_MOST_SECTIONS = 5
_TABLE_HEAD = 2  # the titles, and the rule under them


def reworded(host: Host, request: Request, job: Job) -> Reply:
    """The model's version is checked against the text that it rewords, so it can add nothing."""
    last = next(t.reply for t in reversed(request.earlier) if t.reply and t.reply.kind in ("document", "answer"))
    documents = Documents()
    saved = last.document_id is not None and documents.exists(last.document_id)
    text = documents.get(last.document_id).markdown if saved and last.document_id else last.markdown
    shorter = request.route.about_last == "shorten"

    def write(_: object, writer: Writer, job: Job) -> str:
        if writer.available:
            facts = list(_statements(text))
            if fit(facts, prompt_named("reword").fact_tokens) != facts:
                job.warn("The model had room for only the start of the text.")
            if said := writer.word("reword", facts, clip(request.text, _REQUEST_TOKENS), on_page=()).text:
                prose = _laid_out(said, request.text)
                return f"# {markdown.text(last.title)}\n\n{prose}\n" if last.kind == "document" else f"{prose}\n"
        if not shorter:
            raise RequestError(
                "Rewording needs a model that works.", "You can still ask for it shorter.", Action("diagnose")
            )
        if (short := shortened(text)).strip() == text.strip():
            raise RequestError("It cannot be cut further without a model.", action=Action("set_up"))
        return short

    written = host.perform(write, job, fresh=request.fresh)
    return replace(last, markdown=written, route=request.route, request=request.text, document_id=None, steps=())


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


def shortened(text: str) -> str:
    """The first half of each list, table and section, without code blocks. It says where items were left out."""
    blocks = [
        match[0].rstrip() for match in _BLOCK.finditer(text) if not match[1] and not match[0].startswith("*Shortened")
    ]
    sections: list[list[str]] = [[]]
    for block in blocks:
        if block.startswith("#") and sections[-1]:
            sections.append([])
        sections[-1].append(block)
    kept = sections[: max(min(len(sections), 3), min(_MOST_SECTIONS, (len(sections) + 1) // 2 + 1))]
    parts = [part for section in kept for part in _first_half(section)]
    while len(parts) > 1 and parts[-1].startswith("#"):
        parts.pop()
    short = "\n\n".join(parts)
    return (
        f"{short}\n\n*Shortened: some of it is left out.*\n"
        if short != "\n\n".join(_runs(blocks)) or "```" in text
        else text
    )


def _kind(block: str) -> str:
    if block.startswith("|"):
        return "row"
    return "item" if re.match(r"- |\d+\. ", block) else block


def _runs(blocks: list[str]) -> list[str]:
    return ["\n".join(run) for _, run in groupby(blocks, _kind)]


def _first_half(section: list[str]) -> list[str]:
    parts = []
    for kind, members in groupby(section, _kind):
        run, head = list(members), _TABLE_HEAD if kind == "row" else 0
        parts.append("\n".join(run[: head + min(_MOST_ITEMS, (len(run) - head + 1) // 2)]))
    return parts[: max(3, (len(parts) + 1) // 2)]


def authors(request: Request, notes: Reply) -> Reply:
    releases = getattr(notes.result, "releases", [notes.result])
    people = {person.email: person.name for release in releases for person in release.contributors}
    text = render("authors", people=list(people.values()))
    return Reply(title="Contributors", markdown=text, route=request.route, kind="answer", request=request.text)
