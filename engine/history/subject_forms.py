"""How one subject is laid out, whatever it says: its emoji, ticket and label, and where each stands."""

import re
from dataclasses import dataclass
from typing import Literal

from repotell.engine.forges.messages import split_numbers
from repotell.engine.forges.tickets import KEY

Place = Literal["first", "scope", "after-label", "last"]

_TICKET = rf"(?P<ticket>{KEY}|(?:AB)?#\d{{1,9}}|gh-\d{{1,9}})"
_EMOJI = re.compile(r"(:[a-z_]{2,30}:|[\u2190-\u2bff\U0001f000-\U0001faff]\ufe0f?) *")
_TICKET_BEFORE = re.compile(rf"[\[(]?{_TICKET}[\])]?(?::| -| \|)? +")
_TICKET_AFTER = re.compile(rf" [\[(]?{_TICKET}[\])]?$")
_LABEL = re.compile(
    r"(?P<label>[\w./+@*-]{1,60}(?:, ?[\w./+-]{1,30}){0,3})(?:\((?P<scope>[^()]{1,60})\))?(?P<bang>!)?: +"
    r"|\[(?P<bracketed>[\w ./+-]{1,30})\]:? +"
)
_CLOSING = re.compile(r"(?i)\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|for|of|in|to|from|see):?$")


@dataclass(frozen=True, slots=True)
class Layout:
    """Where a ticket stands, and what is written around it, with `{}` for the ticket."""

    place: Place
    pattern: str


@dataclass(frozen=True, slots=True)
class Form:
    """`label` is a type such as `feat` or a component such as `parser`, and `frame` is what is written around it."""

    text: str
    emoji: str = ""
    label: str = ""
    scope: str = ""
    frame: str = ""
    breaking: bool = False
    ticket: str = ""
    layout: Layout | None = None


def form_of(subject: str) -> Form:
    """The number that a forge adds to a squash is not its author's, and is left out."""
    text = split_numbers(" ".join(subject.split()))[0]
    ticket, layout = "", None
    emoji = ""
    if match := _EMOJI.match(text):
        emoji, text = match[1], text[match.end() :]
    if match := _TICKET_BEFORE.match(text):
        ticket, layout, text = match["ticket"], _layout("first", match), text[match.end() :]
    label = scope = frame = ""
    breaking = False
    if match := _LABEL.match(text):
        label, scope, breaking = match["label"] or match["bracketed"], match["scope"] or "", bool(match["bang"])
        frame = "{}: " if match["label"] else match[0].replace(label, "{}")
        text = text[match.end() :]
    if not ticket and re.fullmatch(_TICKET, scope):
        ticket, layout, scope = scope, Layout("scope", "{}"), ""
    if not ticket and (match := _TICKET_BEFORE.match(text)):
        ticket, layout, text = match["ticket"], _layout("after-label", match), text[match.end() :]
    if not ticket and (match := _TICKET_AFTER.search(text)) and not _CLOSING.search(text[: match.start()]):
        ticket, layout, text = match["ticket"], _layout("last", match), text[: match.start()]
    return Form(text, emoji, label, scope, frame, breaking, ticket, layout)


def _layout(place: Place, match: re.Match[str]) -> Layout:
    return Layout(place, match[0].replace(match["ticket"], "{}"))


def written(form: Form) -> str:
    """The subject that has this form."""
    ticket = {form.layout.place: form.layout.pattern.format(form.ticket)} if form.ticket and form.layout else {}
    label = form.label
    if label:
        scope = ticket.get("scope", form.scope)
        label += f"({scope})" if scope else ""
        label = form.frame.format(f"{label}!" if form.breaking else label)
    emoji = f"{form.emoji} " if form.emoji else ""
    parts = emoji, ticket.get("first", ""), label, ticket.get("after-label", ""), form.text, ticket.get("last", "")
    return "".join(parts)
