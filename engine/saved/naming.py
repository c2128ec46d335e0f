"""Which sections or entries of a document some words name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from repotell import resources
from repotell.engine.retrieval.terms import stem, terms, words
from repotell.engine.saved.revising.outline import Outline, Part, plain
from repotell.engine.text.folding import folded

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_ORDINAL = re.compile(rf"(?i)(?:the )?({'|'.join(_ORDINALS)}|last|\d{{1,3}}(?=st|nd|rd|th))(?:st|nd|rd|th)?\b(.*)")
_WITHIN = re.compile(r"(?i)(.+) (?:in|from|under|of) (.+)")
_SELECTED = re.compile(r"(?i)(?:this|that|these|those|the (?:selected|highlighted))(?: \w+)?|the selection")
_AND = re.compile(r"(?i),? and |, | & ")
_DATED = re.compile(r" \(.*\)$")
_NUMBER = re.compile(r"\d+(?:\.\d+)+")


@cache
def phrases() -> dict[str, Any]:
    import tomllib

    return tomllib.loads(resources.text("routing/documents.toml"))


def says(cue: str, said: str) -> bool:
    return bool(re.search(phrases()["cues"][cue], said, re.IGNORECASE))


def telling(said: str, *ignored: str) -> set[str]:
    """The stems of the words that tell one part from another. A version is one word."""
    filler = {word for name in ("filler", *ignored) for word in phrases()[name].split()}
    others = [word for word in words(_NUMBER.sub(" ", said)) if folded(word) not in filler]
    return {*_NUMBER.findall(said), *(stem(folded(word).replace("_", "")) for word in others)}


def terms_in(part: Part) -> set[str]:
    return {*_NUMBER.findall(part.text), *terms(part.text).split(), *telling(part.text)}


def other_words(section: Part) -> list[str]:
    """Patterns for what else its heading is called."""
    heading = section.text.casefold()
    return [pattern for start, pattern in phrases()["headings"].items() if heading.startswith(start.casefold())]


@dataclass(frozen=True)
class Named:
    """`cued` says that the words speak of a section or an entry as such; `by_heading`, that they are a whole heading.

    With `rivals`, the words name one part, and fit all of these.
    """

    parts: tuple[Part, ...] = ()
    cued: bool = False
    by_heading: bool = False
    rivals: tuple[Part, ...] = ()


class Namer:
    """`selection` is the text that is selected in the document."""

    def __init__(self, outline: Outline, selection: str = "") -> None:
        self._outline, self._selection = outline, selection

    def named(self, said: str) -> Named:
        said = said.strip()
        whole = self._one(said)
        if whole.parts or len(pieces := _AND.split(said)) == 1:
            return whole
        each = [self._one(piece) for piece in pieces]
        if not all(found.parts for found in each):
            return Named(cued=whole.cued, rivals=next((found.rivals for found in each if found.rivals), ()))
        parts = tuple(part for found in each for part in found.parts)
        return Named(parts, any(found.cued for found in each), all(found.by_heading for found in each))

    def mentioned(self, said: str) -> tuple[list[Part], str]:
        """The sections whose headings stand anywhere in the words, and the words without them."""
        found: dict[str, list[Part]] = {}
        for section in sorted(self._outline.sections, key=lambda section: -len(section.text)):
            if section.text in found:
                found[section.text].append(section)
            elif section.text[:1].isupper():
                names = "|".join([re.escape(section.text), *other_words(section)])
                said, count = re.subn(rf"\b(?:{names})\b", " ", said, flags=re.IGNORECASE)
                found |= {section.text: [section]} if count else {}
        return [section for sections in found.values() for section in sections], said

    def selected(self) -> list[Part]:
        wanted = [_letters(plain(line)) for line in self._selection.splitlines() if _letters(line)]
        lines = set(wanted)
        blocks = [(part, _letters(part.text)) for part in self._outline.parts]
        if len(wanted) == 1:
            return [part for part, text in blocks if text == wanted[0]] or [
                p for p, text in blocks if wanted[0] in text
            ]
        return [
            p
            for p, text in blocks
            if wanted and (text in lines or text.endswith(wanted[0]) or text.startswith(wanted[-1]))
        ]

    def _one(self, said: str) -> Named:
        cued = any(says(cue, said) for cue in ("section", "entry", "entries"))
        if _SELECTED.fullmatch(said) and (parts := self.selected()):
            if says("section", said):
                return Named(tuple({part if part.kind == "section" else part.section or part for part in parts}), True)
            return (
                Named(tuple(parts), True)
                if len(parts) == 1 or "\n" in self._selection
                else Named((), True, False, tuple(parts))
            )
        bare = re.sub(r"(?i)^(?:all (?:of )?)?(?:the |its )?| (?:bit|part)$", "", self._without_cues(said)).strip(
            "\"'“”‘’` "
        )
        is_heading = any(folded(section.text) == folded(bare) for section in self._outline.sections)
        ordinal = None if is_heading else _ORDINAL.fullmatch(said)
        if ordinal and (part := self._counted(ordinal[1].lower(), ordinal[2])):
            return Named((part,), cued, by_heading=bool(telling(self._without_cues(ordinal[2]))))
        if not says("entry", said) and (found := self._sections(bare, cued=cued)).parts + found.rivals:
            return found
        if fixture := self._fixture(bare):
            return Named(tuple(fixture), cued, by_heading=True)
        if says("section", said) and not _WITHIN.match(said):
            return Named(cued=True)
        return self._entries(said, cued=cued)

    def _without_cues(self, said: str) -> str:
        for cue in ("section", "entries", "entry"):
            said = re.sub(phrases()["cues"][cue], " ", said, flags=re.IGNORECASE)
        return " ".join(said.split())

    def _sections(self, said: str, *, cued: bool) -> Named:
        """A whole heading or another word for it; with a cue, a part of one will do."""
        wanted, sections = telling(said), self._outline.sections
        exact = [section for section in sections if wanted and wanted == telling(_DATED.sub("", section.text))]
        exact = exact or [s for s in sections if any(re.fullmatch(p, said, re.IGNORECASE) for p in other_words(s))]
        found = exact or [section for section in sections if cued and wanted and wanted <= telling(section.text)]
        found = [section for section in found if section.level == min(each.level for each in found)]
        if len({section.text for section in found}) > 1:
            return Named(cued=cued, rivals=tuple(found))
        # A group's heading is the name of a component, which the code has too.
        return Named(tuple(found), cued, by_heading=bool(exact) and not found[0].text[:1].islower())

    def _fixture(self, said: str) -> list[Part]:
        """What has no heading: the opening, the closing and diagrams."""
        outline, cues = self._outline, phrases()["cues"]
        if re.fullmatch(cues["opening"], said, re.IGNORECASE):
            opening = [part for part in outline.directly_in(None) if part.kind == "paragraph"]
            return [part for part in opening if part.start < outline.closing and part.text.endswith(".")][-1:]
        if re.fullmatch(cues["closing"], said, re.IGNORECASE):
            return [part for part in outline.parts if part.start >= outline.closing]
        if re.fullmatch(cues["diagram"], said, re.IGNORECASE):
            return [part for part in outline.parts if part.kind == "code" and "```mermaid" in part.words]
        return []

    def _counted(self, ordinal: str, rest: str) -> Part | None:
        """As in "the second entry under Fixed", "the last fix" and "the first section"."""
        name = re.sub(r"(?i)^(?:one )?(?:in|from|under|of) (?:the )?", "", self._without_cues(rest))
        parts: Sequence[Part] = self._outline.entries
        if telling(name):
            within = self._sections(name, cued=True).parts
            parts = [part for section in within for part in self._outline.inside(section) if part.is_entry]
        elif says("section", rest):
            parts = [part for part in self._outline.directly_in(None) if part.kind == "section"]
        elif "paragraph" in rest:
            parts = [part for part in self._outline.parts if part.kind == "paragraph"]
        if ordinal == "last":
            return parts[-1] if parts else None
        number = int(ordinal) if ordinal.isdecimal() else _ORDINALS.index(ordinal) + 1
        return parts[number - 1] if 0 < number <= len(parts) else None

    def _entries(self, said: str, *, cued: bool) -> Named:
        blocks = [part for part in self._outline.parts if part.kind in ("item", "row", "paragraph")]
        within = _WITHIN.fullmatch(said)
        if within and (sections := [part for part in self._one(within[2]).parts if part.kind == "section"]):
            said, cued = within[1], True
            blocks = [block for block in blocks if any(section.holds(block) for section in sections)]
        wanted = telling(re.sub(r"(?i) (?:line|bit|part)$", "", self._without_cues(said)))
        found = [block for block in blocks if wanted and wanted <= terms_in(block)]
        if re.search(r"(?i)\brows?\b", said):
            found = [part for part in found if part.kind == "row"]
        elif "paragraph" not in said:
            found = [part for part in found if part.kind != "paragraph"] or (found if cued else [])
        if len(found) > 1 and not says("entries", said):
            verbatim = [part for part in found if _letters(self._without_cues(said)) in _letters(part.text)]
            return Named(tuple(verbatim), cued) if len(verbatim) == 1 else Named(cued=cued, rivals=tuple(found))
        return Named(tuple(found), cued)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, folded(text)))
