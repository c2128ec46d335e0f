"""Reads a message as an edit to a document, if its words and the document's own bear that out."""

import re
from collections.abc import Iterator
from dataclasses import replace
from enum import IntEnum

from repotell.engine.saved.naming import Named, Namer, phrases, says, telling
from repotell.engine.saved.notes_entries import HEADINGS
from repotell.engine.saved.revising.edits import Edit, Place, name_of
from repotell.engine.saved.revising.outline import Part, outline_of
from repotell.engine.saved.revising.pairing import paired_parts
from repotell.engine.saved.revisions import Text
from repotell.engine.text import markdown
from repotell.engine.text.templates import listing
from repotell.errors import RequestError

_LONGEST = 600
_MOST_LISTED = 12
_PLACES: dict[str, Place] = dict.fromkeys(("before", "above", "of"), "before")  # as in "ahead of"
_PLACES |= dict.fromkeys(("after", "below"), "after")
_WHOLE = re.compile(r"(?i)it|this|that|them|everything|the whole thing")


class Evidence(IntEnum):
    """How plainly a message is about the document."""

    WORDS = 1  # an entry has them, as the code may
    HEADING = 2  # they are a heading, or the verb is an editor's
    SAID = 3  # it speaks of a section or an entry as such, or of the document


def bare(message: str) -> str:
    return re.sub(phrases()["politeness"], "", " ".join(message.split()), flags=re.IGNORECASE)


def document_nouns(kind: str | None = None) -> str:
    """A pattern for "the notes" and "this handover": for one kind, or for any."""
    nouns = phrases()["nouns"]
    names = "|".join(nouns.values() if kind is None else [nouns["any"], nouns.get(kind, nouns["any"])])
    return rf"(?:the|this|these|those|that|my|our) (?:open |whole )?(?:{names})\b"


def clauses(message: str) -> list[str]:
    """As in "drop Internal, and call it Spring". Quoted words are never cut."""
    joint = rf"""["“][^"”]*["”]|([,;.]? (?:and then|and|then) |[,;.] )(?=(?:{phrases()["verbs"]})\b)"""
    pieces, start = [], 0
    for found in re.finditer(joint, message := " ".join(message.split()), re.IGNORECASE):
        if found[1] and ":" not in message[start : found.start()]:
            pieces.append(message[start : found.start()])
            start = found.end()
    return [*pieces, message[start:]]


def edit_asked(message: str, text: Text, selection: str = "") -> Edit:
    """For words that are known to be about the document."""
    if edit := Instruction(message, text, selection, Evidence.WORDS).edit():
        return edit
    raise RequestError(
        f"“{message[:80]}” names no change to a section or an entry of this document.",
        'Say, for example: "drop the Dependencies section", "hide the entry about caching" or "make it shorter".',
    )


class Instruction:
    """`edit` gives None with less than the `needed` evidence, and raises if it plainly asks for what is not there."""

    def __init__(self, message: str, text: Text, selection: str, needed: Evidence) -> None:
        self._text, self._outline, self._needed = text, outline_of(text.markdown), needed
        self._namer = Namer(self._outline, selection)
        mention = rf"^(?:in|from|for) {document_nouns()},? | (?:from|in|of|out of) {document_nouns()}(?=$| to | as )"
        self._said, mentions = re.subn(mention, "", bare(message), flags=re.IGNORECASE)
        if mentions:
            self._needed = Evidence.WORDS
            self._said = re.sub(r"(?i)^(leave|take) (?!out )(.+?)(?: out)?$", r"\1 out \2", self._said)

    def edit(self) -> Edit | None:
        if len(self._said) > _LONGEST:
            return None
        readers = (self._retitle, self._shorten, self._keep, self._bring_back, self._drop, self._add, self._replace)
        try:
            for read in (*readers, self._move_to_an_end, self._move, self._reword, self._restyle):
                if edit := read():
                    return edit
        except RequestError:
            if edit := self._loosely():
                return edit
            raise
        return self._loosely()

    def _match(self, name: str) -> dict[str, str] | None:
        patterns = phrases()["instructions"][name]
        for pattern in [patterns] if isinstance(patterns, str) else patterns:
            if found := re.fullmatch(pattern.replace("DOCUMENT", document_nouns()), self._said, re.IGNORECASE):
                return {"what": "", "editorial": "", **found.groupdict("")}
        return None

    def _parts(self, what: str, *, editorial: object = False, insist: bool = True) -> tuple[Part, ...]:
        """What the words name, given enough evidence."""
        if re.search(phrases()["in_code"], what, re.IGNORECASE) and self._needed > Evidence.WORDS:
            return ()
        named = self._namer.named(what)
        evidence = Evidence.HEADING if named.by_heading or editorial else Evidence.WORDS
        if (Evidence.SAID if named.cued else evidence) < self._needed:
            return ()
        is_plain = self._needed == Evidence.WORDS or (named.cued and bool(editorial or not says("weak", what)))
        if insist and not named.parts and (named.rivals or is_plain):
            raise self._not_found(what, named)
        return named.parts

    def _not_found(self, what: str, named: Named) -> RequestError:
        if named.rivals:
            names = [name_of(part) for part in named.rivals[:4]] + ["more"] * bool(named.rivals[4:])
            return RequestError(f"That fits {listing(names)}.", 'Say which, or say "all the entries about" it.')
        top = [name_of(part) for part in self._outline.directly_in(None) if part.kind == "section"][:_MOST_LISTED]
        remedy = f"Its sections are {listing(top)}." if top else "It has no sections."
        return RequestError(f"Nothing in the document fits “{what}”.", remedy)

    def _is_whole(self, what: str) -> bool:
        if re.fullmatch(document_nouns(), what, re.IGNORECASE):
            return True
        return self._needed < Evidence.SAID and (not what or bool(_WHOLE.fullmatch(what)))

    def _retitle(self) -> Edit | None:
        found = self._match("retitle")
        if not found or says("section", self._said) or says("entry", self._said):
            return None
        # "Rename it to parse_config" is about code, and "call it twice" is no title.
        is_title = re.search(rf"(?i)title|{document_nouns()}", self._said.removesuffix(found["new"]))
        looks_so = re.match(r"""["“']|[A-Z\d]\S*( |$)""", found["new"]) and not re.search(
            r"_|\(\)|[a-z][A-Z]", found["new"]
        )
        if is_title or self._needed == Evidence.WORDS or (looks_so and self._needed < Evidence.SAID):
            return Edit("retitle", text=_words(found["new"]))
        return None

    def _shorten(self) -> Edit | None:
        if not (found := self._match("shorten")):
            return None
        if self._is_whole(found["what"]):
            return Edit("shorten")
        parts = self._parts(found["what"])
        if parts and parts[0].kind != "section":
            return Edit("reword", _lines(parts[:1]))
        return Edit("shorten", _lines(parts)) if parts else None

    def _keep(self) -> Edit | None:
        parts = (found := self._match("keep")) and self._parts(found["what"])
        return Edit("keep", _lines(parts)) if parts else None

    def _drop(self) -> Edit | None:
        parts = (found := self._match("drop")) and self._parts(found["what"], editorial=found["editorial"])
        return Edit("drop", _lines(parts)) if parts else None

    def _bring_back(self) -> Edit | None:
        if not (found := self._match("bring_back")) or re.search(phrases()["in_code"], found["what"], re.IGNORECASE):
            return None
        written = outline_of(self._text.generated)
        named, shown = Namer(written).named(found["what"]), paired_parts(written.entries, self._outline.entries)
        present, blocks = {section.words for section in self._outline.sections}, []
        for part in named.parts or named.rivals:
            if part.kind == "section" and part.words not in present and not any(map(part.holds, shown)):
                blocks.append("\n".join(written.source(part)))
                continue
            for item in (part, *written.inside(part)):
                if item.kind == "item" and item.is_entry and item.section and item not in shown:
                    blocks.append("\n".join([f"## {item.headings[-1].words}", *written.source(item)]))
        is_enough = named.cued or self._needed < Evidence.SAID
        return Edit("bring_back", text="\n\n".join(blocks)) if blocks and is_enough else None

    def _add(self) -> Edit | None:
        if (found := self._match("add")) and (heading := self._heading(found["what"])):
            return Edit("add", text=f"## {heading}\n- {_words(found['new'])}")
        return None

    def _heading(self, what: str) -> str | None:
        """One that the document has or, for notes, could have."""
        parts = self._parts(what, insist=False)
        if parts and parts[0].kind == "section":
            return parts[0].words
        possible = outline_of("".join(f"## {heading}\n" for heading in HEADINGS.values() if self._text.extra))
        return next((part.words for part in Namer(possible).named(what).parts), None)

    def _replace(self) -> Edit | None:
        if not (found := self._match("replace")):
            return None
        within = self._parts(found["what"]) if found["what"] else ()
        # Words with a space between them are prose; one word alone could be the code's.
        is_there = re.search(rf"(?<![\w`]){re.escape(found['old'])}(?![\w`])", self._text.markdown)
        if within or (
            not found["what"] and (self._needed == Evidence.WORDS or (is_there and self._needed < Evidence.SAID))
        ):
            return Edit("replace", _lines(within), markdown.text(found["new"]), old=found["old"])
        return None

    def _move_to_an_end(self) -> Edit | None:
        if not ((found := self._match("move_to_an_end")) and (parts := self._parts(found["what"], insist=False))):
            return None
        return self._to_an_end(parts, found["end"].lower())

    def _to_an_end(self, parts: tuple[Part, ...], end: str) -> Edit:
        first = parts[0]
        peers = [
            part
            for part in self._outline.directly_in(first.section)
            if (part.kind, part.group) == (first.kind, first.group)
        ]
        upwards = end not in ("bottom", "end", "last", "down")
        beyond = [part for part in peers if part not in parts and (part.start < first.start) == upwards]
        if not beyond:
            raise RequestError(f"{name_of(first)} is already {'first' if upwards else 'last'}.")
        target = beyond[0 if upwards != (end in ("up", "down")) else -1]
        return Edit("move", _lines(parts), target=target.start, place="before" if upwards else "after")

    def _sides(self, name: str) -> Iterator[tuple[dict[str, str], str, str, str]]:
        if found := self._match(name):
            rest = found["rest"]
            for joint in re.finditer(phrases()["instructions"][f"{name}_joint"], rest, re.IGNORECASE):
                yield found, rest[: joint.start()], joint[0].strip().lower().rpartition(" ")[2], rest[joint.end() :]

    def _move(self) -> Edit | None:
        sides = list(self._sides("move"))
        for _, what, joint, where in sides:
            place, target = _PLACES.get(joint, "into"), self._namer.named(where)
            heading = self._heading(where) if place == "into" else None
            if not (heading or target.parts) or re.search(phrases()["in_code"], f"in {where}", re.IGNORECASE):
                continue
            if not (
                parts := self._parts(what, editorial=heading or target.cued or target.by_heading, insist=bool(heading))
            ):
                continue
            edit = Edit("move", _lines(parts), place=place)
            if place == "into" and heading and not (target.parts and target.parts[0].kind == "section"):
                return replace(edit, text=heading)
            return replace(edit, target=target.parts[0].start)
        for _, what, joint, where in sides:  # the place is new, or is not there
            if says("section", f"{what} {where}") and (parts := self._parts(what, editorial=True)):
                name = re.sub(r"(?i)^(?:an? |the )?(?:new )?(?:section (?:called |named )?)?| section$", "", where)
                if joint not in _PLACES and telling(name) and not re.search(r"\w\.\w|/", name):
                    return Edit("move", _lines(parts), _words(name[:1].upper() + name[1:]))
                self._parts(where, editorial=True)
        return None

    def _reword(self) -> Edit | None:
        sides = [side for side in self._sides("reword") if side[3] and not re.search(phrases()["in_code"], side[3])]
        # An entry's own words may hold a "to": the new ones start at a colon or a quote, if there is one.
        sides.sort(key=lambda side: not (side[2].endswith(":") or side[3][0] in "\"“'"))
        for insist in (False, True):
            for found, what, _, new in sides:
                if parts := self._parts(what, editorial=found["editorial"], insist=insist):
                    return Edit("reword", _lines(parts[:1]), _words(new))
        return None

    def _restyle(self) -> Edit | None:
        """With no new words, they are the model's to find."""
        found = self._match("restyle")
        if not found or self._is_whole(found["what"]):
            return None
        named = self._namer.named(found["what"])
        if not (named.cued or named.by_heading or found["editorial"]):
            return None
        parts = self._parts(found["what"], editorial=found["editorial"], insist=bool(found["editorial"]))
        if parts and parts[0].kind == "section" and found["editorial"]:
            raise RequestError("A section is reworded an entry at a time.", "Name the entry, or select it.")
        return Edit("reword", _lines(parts[:1])) if parts and parts[0].kind != "section" else None

    def _loosely(self) -> Edit | None:
        sections, rest = self._namer.mentioned(self._said)
        if not sections or (self._needed == Evidence.SAID and not says("section", rest)):
            return None
        actions = {name: telling(words) for name, words in phrases()["loosely"].items()}
        said, parts = telling(rest) - actions.pop("idle"), tuple(sorted(sections, key=lambda part: part.start))
        match next((name for name, words in actions.items() if said and said <= words), None):
            case "drop":
                return Edit("drop", _lines(parts))
            case "keep":
                return Edit("keep", _lines(parts))
            case "first" | "last" as end:
                return self._to_an_end(parts, end)
            case "swap" if len(parts) == 2:
                return Edit("swap", _lines(parts))
        return None

    @property
    def speaks_of_it(self) -> bool:
        """Whether it names the document, or one of its sections as such, and no place in the code."""
        names_section = says("section", self._said) and bool(self._namer.mentioned(self._said)[0])
        in_code = re.search(phrases()["in_code"], self._said, re.IGNORECASE)
        return (self._needed == Evidence.WORDS or names_section) and not in_code


def _lines(parts: tuple[Part, ...]) -> tuple[int, ...]:
    return tuple(part.start for part in parts)


def _words(given: str) -> str:
    quoted = re.fullmatch(r"""["“'‘](.*)["”'’]""", given.strip())
    return markdown.text(quoted[1] if quoted else given)
