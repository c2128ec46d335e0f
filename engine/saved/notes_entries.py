"""Keeps the facts of saved release notes with them, so that their counts stay true and nothing left out is lost."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from math import log2

import msgspec

from repotell.engine.documents.notes.facts import BACKGROUND, SECTIONS, Entry, NotesFacts
from repotell.engine.documents.notes.layout import NOUNS, REASONS, concerns_users
from repotell.engine.history.subjects import parse_subject
from repotell.engine.saved.revising.outline import Outline, Part, outline_of
from repotell.engine.saved.revising.pairing import paired
from repotell.engine.saved.revising.splicing import Splice, more
from repotell.engine.text import markdown
from repotell.engine.text.document import Document
from repotell.engine.text.templates import counted, listing
from repotell.errors import RequestError

HEADINGS = {**SECTIONS, "breaking": "Before you upgrade"}
"""As the notes print them."""

_SECTION_NAMED = {heading.casefold(): name for names in (SECTIONS, HEADINGS) for name, heading in names.items()}
_COUNT = r"\d[\d,]* [a-zA-Z -]+?"
_OPENING = re.compile(
    rf"(This release has|This range has|In all, it has) ((?:{_COUNT}(?:, | and ))*{_COUNT}|only maintenance work)\.$"
)
_OF_THE_API = re.compile(r"\d[\d,]* incompatible changes? to the public API")
_NOT_LISTED = "*Not listed above: "
_HIDDEN = "hidden"


@dataclass(frozen=True)
class Kept:
    """`choices` are the entries that were moved or hidden with release 0.1, which did not edit the text itself."""

    facts: NotesFacts
    choices: dict[str, str] = field(default_factory=dict)


def kept_in(extra: bytes) -> Kept | None:
    try:
        return msgspec.json.decode(extra, type=Kept)
    except msgspec.DecodeError:
        return None


def kept_facts(extra: bytes) -> NotesFacts:
    if kept := kept_in(extra):
        return kept.facts
    raise RequestError("The entries of these notes cannot be read.", "Regenerate the document.")


def facts_to_keep(written: Document) -> bytes:
    """The `extra` of a saved document."""
    facts = getattr(written, "facts", None)
    return msgspec.json.encode(Kept(facts)) if isinstance(facts, NotesFacts) else b""


class Listed:
    """Which of a release's facts a text lists, as the user has left it."""

    def __init__(self, facts: NotesFacts, outline: Outline) -> None:
        self._facts, self._outline = facts, outline
        self._known = [(entry, "") for entry in facts.entries]
        for omission in facts.omitted:
            subject = parse_subject(omission.subject)
            entry = Entry("changed", subject.text, (omission.commit,), component=subject.component)
            self._known.append((entry, omission.reason))
        self._items = [part for part in outline.entries if part.kind == "item" and not more(part)]
        self._pairs = paired([item.words for item in self._items], [_as_printed(entry) for entry, _ in self._known])
        self.entries = {self._items[item]: self._known[fact][0] for item, fact in self._pairs.items()}

    def unlisted(self) -> Iterator[tuple[Entry, str]]:
        """Each with the reason for which its commit was omitted, if it was."""
        listed = set(self._pairs.values())
        return (known for at, known in enumerate(self._known) if at not in listed)

    def worth(self) -> Callable[[Part], float]:
        """Signs that users will meet an entry: it is large, names code, answers a report or took many commits."""

        def worth(part: Part) -> float:
            if not (entry := self.entries.get(part)):
                return 0
            signs = ("`" in entry.text, entry.references, entry.details, len(entry.commits) > 1, entry.bump == "minor")
            doubts = (entry.guessed, entry.minor, entry.needs_review)
            size = log2(entry.files) if entry.traced and entry.files else 0
            return size + sum(map(bool, signs)) - 2 * sum(doubts)

        return worth

    def recounted(self) -> str:
        """The text, with the counts in its opening and its closing made to agree with its lists."""
        splice, counts = Splice(self._outline), self._counts()
        for part in self._outline.directly_in(None):
            if part.kind != "paragraph":
                continue
            words = part.words
            if words.startswith(_NOT_LISTED) and words.endswith(".*"):
                left_out = self._left_out(counts)
                words = left_out and f"{_NOT_LISTED}{left_out}.*"
            elif found := _OPENING.search(words):
                news = [
                    counted(counts[name], *NOUNS[name]) for name in SECTIONS if name not in BACKGROUND and counts[name]
                ]
                if news := [*news, *_OF_THE_API.findall(found[2])]:
                    words = f"{words[: found.start()]}{found[1]} {listing(news)}."
                elif found[2][0].isdigit():
                    words = words[: found.start()].rstrip()
            if words != part.words:
                splice.replace(part.lines, words.split("\n") if words else [])
        return splice.text()

    def _counts(self) -> Counter[str]:
        """An entry counts for the section that it is under or, if the user named that, for its own."""
        counts, last = Counter[str](), ""
        for part in self._outline.parts:
            heading = part.headings[-1].text.casefold() if part.section else ""
            under = _SECTION_NAMED.get(heading, "")
            if more(part):
                counts[under or last] += more(part)
            elif entry := self.entries.get(part):
                counts[last := under or entry.section] += 1
            elif part.is_entry and under not in ("breaking", "dependencies"):  # those list more than entries
                counts[under] += 1
        return counts

    def _left_out(self, counts: Counter[str]) -> str:
        unlisted = list(self.unlisted())
        quiet = Counter(entry.section for entry, why in unlisted if not (why or concerns_users(entry, self._facts)))
        if self._facts.audience == "developers":  # they were listed, and a shortened list may still count them
            quiet = Counter({name: count for name, count in quiet.items() if not counts[name]})
        reasons = Counter(why for _, why in unlisted if why and why != _HIDDEN)
        return listing(
            [counted(count, *NOUNS[name]) for name, count in quiet.items()]
            + [counted(reasons[reason], *nouns) for reason, nouns in REASONS.items() if reasons[reason]]
        )


def _as_printed(entry: Entry) -> str:
    cited = [*entry.requests, *entry.references, *(entry.commits[:3] if entry.traced else ())]
    words = f"**{markdown.text(entry.component)}:** " if entry.component else ""
    return f"{words}{markdown.text(entry.text)}" + (f" ({', '.join(cited)})" if cited else "")


def recounted(text: str, extra: bytes) -> str:
    kept = kept_in(extra)
    return Listed(kept.facts, outline_of(text)).recounted() if kept and kept.facts.format == "full" else text
