"""The facts with which an answer about the code opens, and the sentences that state them."""

from dataclasses import dataclass

from repotell.engine.forges.citations import Links, Source
from repotell.engine.text import markdown
from repotell.engine.text.markdown import Markdown, code
from repotell.engine.text.templates import listing


@dataclass(frozen=True)
class Named:
    """A definition, or lines that have no name. `doc` is how its documentation opens."""

    name: str
    source: Source
    doc: str = ""
    does: str = ""
    """The same as a model has worded it, in Markdown that goes on from the name."""


@dataclass(frozen=True)
class Logic:
    """The code that does it. `calls` are in source order, and `step` is the one of them that bears most on it."""

    definition: Named
    sure: bool
    is_named: bool = False
    """Whether the question names it, so that it is no guess at all."""
    calls: tuple[Named, ...] = ()
    more_calls: bool = False
    step: Named | None = None
    callers: tuple[Named, ...] = ()


@dataclass(frozen=True)
class Value:
    """`name` is given `value` at `source`. If that is by way of a `constant`, it is spelled out there."""

    name: str
    value: str
    source: Source
    sure: bool
    owner: str = ""
    verb: str = "is set to"
    constant: Named | None = None
    doc: str = ""


@dataclass(frozen=True)
class Quoted:
    """A reason, or a default, in its author's words. `speaker` is "A comment in `send`", "The changelog" and so on."""

    text: str
    speaker: str
    source: Source
    sure: bool
    subject: str = ""
    """Of the commit whose body is quoted."""


Lead = Logic | Value | Quoted


def sentences(lead: Lead, links: Links) -> Markdown:
    """Where the match is not `sure`, they say that it is only the closest."""
    if isinstance(lead, Logic):
        return _logic(lead, links)
    if isinstance(lead, Value):
        return _value(lead, links)
    said = f"{_speaker(lead, links)} says: {_quoted(lead.text)}"
    return Markdown(said if lead.sure else f"This comes closest. {said}")


def also_said(quoted: Quoted, links: Links) -> Markdown:
    return Markdown(f"{_speaker(quoted, links)} may bear on it too: {_quoted(quoted.text)}")


def _speaker(quoted: Quoted, links: Links) -> str:
    subject = f", “{markdown.text(quoted.subject)}”" if quoted.subject else ""
    return f"{markdown.text(quoted.speaker)} ({links.source(quoted.source)}{subject})"


def _logic(lead: Logic, links: Links) -> Markdown:
    own = lead.definition
    link = links.source(own.source)
    place = f"{code(own.name)} ({link})" if own.name else link
    if own.does:
        said = [f"{place} {own.does}"]
    elif lead.is_named and own.name:
        said = [f"{code(own.name)} is defined at {link}."]
    else:
        said = [f"The code for this is {place}." if lead.sure else f"The closest match is {place}."]
    if own.doc and not own.does:
        said.append(f"Its documentation says: {_quoted(own.doc)}")
    if lead.calls:
        said.append(f"It calls {_names(lead.calls)}{', among others' if lead.more_calls else ''}.")
    if lead.callers:
        said.append(f"It is called by {_names(lead.callers)}.")
    if lead.step and lead.step.does:
        said.append(f"{code(lead.step.name)} {lead.step.does}")
    elif lead.step and lead.step.doc:
        said.append(f"The documentation of {code(lead.step.name)} says: {_quoted(lead.step.doc)}")
    return Markdown(" ".join(said))


def _value(lead: Value, links: Links) -> Markdown:
    said = _setting(lead, links)
    if lead.constant:
        said += f", the value of {code(lead.constant.name)} ({links.source(lead.constant.source)})"
    said = f"{said}." if lead.sure else f"The closest match: {said}."
    return Markdown(f"{said} Its comment says: {_quoted(lead.doc)}" if lead.doc else said)


def _setting(value: Value, links: Links) -> str:
    subject = f"{code(value.name)} in {code(value.owner)}" if value.owner else code(value.name)
    return f"{subject} {value.verb} {code(value.value)} ({links.source(value.source)})"


def other_values(values: list[Value], links: Links) -> Markdown:
    return Markdown(f"You may also mean this: {'; '.join(_setting(value, links) for value in values)}.")


def see_also(others: list[Named], links: Links) -> Markdown:
    linked = [f"{code(other.name)} ({links.source(other.source)})" for other in others]
    return Markdown(f"See also {listing(linked)}.")


def _names(definitions: tuple[Named, ...]) -> str:
    return listing([code(definition.name) for definition in definitions])


def _quoted(text: str) -> str:
    text = text.rstrip(":") + "…" if text.endswith(":") else text
    return f"“{markdown.text(text)}”" + ("" if text.endswith((".", "!", "?", "…")) else ".")
