"""What an author declares in a message: its kind, that it breaks callers, or that it is not to be published."""

import re
from dataclasses import dataclass

from repotell.engine.history.trailers import is_trailer
from repotell.engine.history.vocabulary import prefixes

_NOTES = r"(?:change[ _-]?logs?|release[ _-]?notes?)"
_SKIP_MARK = re.compile(
    rf"[\[(](?:(?:skip|no|ignore)[ _:-]*{_NOTES}|{_NOTES}[ _:-]*(?:skip|ignore)|skip release|release skip)[\])]"
    rf"|#(?:skip|no)-{_NOTES}\b",
    re.IGNORECASE,
)
# In a title a mark stands at either end, or after the prefix. Within a sentence it is only spoken of.
TITLE_SKIP_MARK = re.compile(
    rf"(?:^|(?<=[:\]] ))(?:{_SKIP_MARK.pattern})|(?:{_SKIP_MARK.pattern})(?=\.?$| ?[\[(])", re.IGNORECASE
)
_TRAILER = re.compile(rf"^{_NOTES}(?:-(?P<kind>\w+))?[ \t]*:[ \t]*(?P<value>.*)", re.IGNORECASE | re.MULTILINE)
_SKIP_WORDS = frozenset(("skip", "ignore", "none", "no", "false", "hidden", "hide", "n/a", "omit", "exclude"))
_SHORTEST_WORDING = 3
_ELSEWHERE = re.compile(r"(?i)://|^(?:see|n/a|none|no|not|updated|will)\b")

_QUOTED = re.compile(r"<details\b.*?(?:</details>|\Z)|<!--.*?-->|<blockquote>.*?(?:</blockquote>|\Z)", re.DOTALL)
_FENCED = re.compile(r"^ {0,3}(```+|~~~+).*?^ {0,3}\1|^ {0,3}>[^\n]*", re.DOTALL | re.MULTILINE)
_UPSTREAM_NOTES = re.compile(
    rf"^[#* ]*(?:(?:upstream(?:'s)? |from (?:the )?)?(?:{_NOTES}|changes)"
    r"(?: (?:from|for|of|in|since) [^\n]{1,60})?[:* ]*$"
    r"|_?sourced from )",
    re.IGNORECASE | re.MULTILINE,
)
_UPDATE = re.compile(r"(?i)\bdeps?\b|dependenc|\b(?:bump|upgrade|update|vendor|roll)\w* \S+ .*\d")
# Without a colon the words must stand alone or lead a sentence. A wrapped line may only happen to begin with them.
_BREAKING = re.compile(
    r"[*#_ -]*(?:BREAKING[ -]CHANGES?(?=[*_!]*(?: *[:(]|\s*$| +[-–—]| [A-Z`]))"
    r"|BREAKING:|(?i:breaking[ -]changes?):(?= +\w))"
    r"[*_:!–— -]*+(?!/|footers?\b)(.*)"
)
_NOTHING = re.compile(r"(?i)(?:none|no|n/?a|nothing|false|no breaking changes?)\W*|\[ \].*|\W*")
_ITEM = re.compile(r" ?[*-] +(.*)")
_NEXT_FOOTER = re.compile(r"[A-Z][a-z]+(?:-\w+)+: |Changelog:|#+ |-{3,}")


@dataclass(frozen=True, slots=True)
class Declaration:
    """`section` and `wording` are those of a `Changelog:` trailer."""

    skipped: bool = False
    section: str | None = None
    wording: str = ""


def own_words(title: str, body: str) -> str:
    """The body without what it quotes. Another project's release notes declare nothing about this one."""
    if not body:
        return body
    if "<" in body:
        body = _QUOTED.sub("", body)
    if "```" in body or "~~~" in body or ">" in body:
        body = _FENCED.sub("", body)
    if "\n" in body and _UPDATE.search(title) and (quoted := _UPSTREAM_NOTES.search(body)):
        trailers = [line for line in body.rpartition("\n\n")[2].split("\n") if is_trailer(line) or _TRAILER.match(line)]
        body = body[: quoted.start()] + "\n".join(trailers)
    return body.strip()


def speaks_of_notes(text: str) -> bool:
    """Every mark and trailer does, and few messages. This is far quicker than their patterns."""
    lowered = text.lower()
    return "release" in lowered or ("log" in lowered and "change" in lowered)


def declaration(title: str, body: str) -> Declaration:
    """`body` holds the author's own words only."""
    if not (speaks_of_notes(title) or speaks_of_notes(body)):
        return _NO_DECLARATION
    # In the body a mark stands by itself or ends a line.
    marks = [mark for mark in _SKIP_MARK.finditer(body) if not body[mark.end() :].partition("\n")[0].strip()]
    skipped = bool(marks or TITLE_SKIP_MARK.search(title))
    section, wording = None, ""
    for trailer in _TRAILER.finditer(body):
        value = trailer["value"].strip()
        word = (trailer["kind"] or value).lower().rstrip(".")
        skipped = skipped or word in _SKIP_WORDS
        section = section or ("changed" if word == "other" else prefixes().get(word))
        is_sentence = len(value.split()) >= _SHORTEST_WORDING and not _ELSEWHERE.search(value)
        if is_sentence and trailer.start() > body.rfind("\n\n") and not _UPDATE.search(title):
            wording = wording or " ".join([value, *_rest_of_trailer(body[trailer.end() :])])
    return Declaration(skipped, section, wording)


_NO_DECLARATION = Declaration()


def _rest_of_trailer(after: str) -> list[str]:
    lines = []
    for line in after.split("\n")[1:]:
        if not line.strip() or is_trailer(line) or re.match(r"[\w-]+: ", line):
            break
        lines.append(line.strip())
    return lines


def breaking_notes(body: str) -> list[str]:
    """The text of every breaking footer, and of each item of one that is a list. A bare footer gives ""."""
    if "breaking" not in body.lower():
        return []
    lines = body.split("\n")
    starts = [(at, match[1]) for at, line in enumerate(lines) if (match := _BREAKING.match(line))]
    notes = []
    for (at, opening), (end, _) in zip(starts, [*starts[1:], (len(lines), "")], strict=False):
        items = _items([opening, *lines[at + 1 : end]])
        # A template's "Breaking changes: none", or its empty heading, announces nothing.
        notes += [item for item in items if not _NOTHING.fullmatch(item)]
        if not items and not lines[at].startswith("#"):
            notes.append("")
    return list(dict.fromkeys(notes))


def _items(lines: list[str]) -> list[str]:
    """The first paragraph, or the items of the list that it is."""
    items: list[str] = []
    is_list = False
    for line in lines:
        item = _ITEM.fullmatch(line)
        if _NEXT_FOOTER.match(line) or is_trailer(line) or (items and not line.strip()):
            break
        if item and (is_list or not items):
            is_list = True
            items.append(item[1].strip())
        elif items:
            items[-1] += f" {line.strip()}"
        elif line.strip():
            items.append(line.strip())
    return items
