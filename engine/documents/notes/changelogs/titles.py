"""Which of a changelog's headings and lines open a release."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from repotell.engine.documents.notes.changelogs.dates import find_date
from repotell.engine.documents.notes.changelogs.outline import UNMARKED, Heading, Markup

_LONGEST_UNMARKED = 100
_LINK_TARGET = re.compile(r"(?<=\])\([^)]*\)|(?<=\])\[[^\]]*\]|<[^>]*>|\{[#:][^}]*\}|\b[0-9a-f]{40}\b")
VERSION = re.compile(
    r"(?<!\d)(?<!\d\.)(?:\d+(?:\.\d+)+|(?<=\bv)\d+)"
    r"(?:[-._]?(?:alpha|beta|rc|dev|pre|preview|post|next|canary|snapshot|[abmp](?=\.?\d))(?:[-.]?\d+)*|-\d+\b|[a-z]\b)*"
    r"(?:\+[\w.]+)?(?!\.?[\dx])",
    re.IGNORECASE,
)
PENDING = re.compile(
    r"\b(?:un-?released|not (?:yet )?released(?: yet)?|(?:in|under) (?:development|progress)|upcoming|tb[ad]|"
    r"(?:yyyy|xxxx|20(?:\d\d|\dx|xx))-(?:mm|xx|\d\d)-(?:dd|xx))\b|[\d?]{4}-[\d?]{2}-\?\?|\(next\)",
    re.IGNORECASE,
)
_PENDING_ALONE = re.compile(r"(?i)\W*(?:(?:v?next|dev|development)(?: release| version)?|main|master|head|trunk)\W*")
_RELEASE_WORDS = re.compile(
    r"(?i)\b(?:v|ver|versions?|released?|notes|changes?|changelog|noteworthy|major|overview|news?|what'?s|in|of|for)\b"
)


@dataclass(frozen=True, slots=True)
class Title:
    """`name` is the version without a `v`, or "". `lead` and `tail` are the words around it that any title may lack."""

    heading: Heading
    name: str
    lead: str
    tail: str
    pending: bool


def release_titles(lines: Sequence[str], headings: Sequence[Heading], markup: Markup, inert: set[int]) -> list[Title]:
    titles = [_title(heading) for heading in headings]
    found = _marked(titles)
    if not found or markup is Markup.TEXT:
        taken = inert | {heading.line for heading in headings}
        unmarked = _unmarked(lines, taken)
        if sum(bool(title.name) for title in unmarked) > len(found):
            found = unmarked
    if not found:
        found = _highest([title for title in titles if find_date(title.heading.text) and not title.lead])
    deepest = max((title.heading.level for title in found), default=UNMARKED)
    amid = range(found[0].heading.line, found[-1].heading.line) if found else range(0)
    pending = [title for title in titles if title.pending and not title.name and title.heading.line not in amid]
    found += [title for title in pending if title.heading.level <= deepest][:1]
    return sorted(set(found), key=lambda title: title.heading.line)


def _title(heading: Heading) -> Title:
    text = _LINK_TARGET.sub("", heading.text).replace("\\", "")
    if dated := find_date(text):
        undated = text.replace(dated[0], " ", 1)
        if VERSION.search(undated) or not VERSION.fullmatch(dated[0]):  # 2024.1.15 may be the version itself
            text = undated
    pending = bool(PENDING.search(text) or _PENDING_ALONE.fullmatch(text)) or "?.?" in text
    text = PENDING.sub(" ", text)
    versions = list(VERSION.finditer(text))
    if not versions:
        words = _own_words(text)
        return Title(heading, "", words, "", pending and len(words.split()) <= 2)
    spans_two = re.search(r"(?i)\b(?:between|from)\b|\d (?:to|-+>) v?$", text[: versions[-1].start()])
    version = versions[-1] if spans_two else versions[0]
    lead, tail = _own_words(text[: versions[0].start()]), _own_words(text[version.end() :])
    return Title(heading, version[0], lead, tail, pending)


def _own_words(text: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+", _RELEASE_WORDS.sub(" ", text))).lower()


def _marked(titles: Sequence[Title]) -> list[Title]:
    """A version in a title or a subheading, as in "Python 3.12 support", is at another level than the releases."""
    versioned = [title for title in titles if title.name and not title.lead.startswith("since")]
    if not versioned:
        return []
    plain = [title for title in versioned if not title.lead and not title.tail]
    shapes = Counter((title.lead, title.heading.level) for title in versioned)
    lead, level = max(shapes, key=lambda shape: (shapes[shape], not shape[0], -shape[1]))
    levels = {title.heading.level for title in plain}
    if not plain or (shapes[lead, level] > len(plain) and level < min(levels)):
        levels.add(level)
    found = [title for title in versioned if title.heading.level in levels]
    if len(found) == 1 and _is_no_release(found[0], titles):
        return []
    return [title for title in found if title.heading.level == level or title.lead in ("", lead)]


def _is_no_release(only: Title, titles: Sequence[Title]) -> bool:
    if only is titles[0]:
        return re.search(r"(?i)change ?log|history", only.heading.text) is not None
    above = [title for title in titles if title.heading.line < only.heading.line]
    return bool(only.lead) and any(title.pending and title.heading.level < only.heading.level for title in above)


def _unmarked(lines: Sequence[str], taken: set[int]) -> list[Title]:
    """Lines that name a version in the way that most such lines do."""
    shaped = []
    for at, line in enumerate(lines):
        if at in taken or not 0 < len(line) <= _LONGEST_UNMARKED or re.match(r"\s\s|\t|\[.*\]:", line):
            continue
        title = _title(Heading(line.strip(), UNMARKED, at, at, at + 1))
        mark = line[: len(line) - len(line.lstrip(" -*+"))]
        apart = at == 0 or not lines[at - 1] or at - 1 in taken
        if title.name and len(title.lead.split()) <= 1 and title.lead != "since":
            if (apart and len(title.tail.split()) <= 4) or not (title.tail or (title.lead and mark)):
                shaped.append(((mark, title.lead), title))
        elif title.pending and apart and not title.lead:
            shaped.append(((mark, ""), title))
    counts = Counter(shape for shape, _ in shaped)
    if not counts:
        return []
    mark, lead = max(counts, key=lambda shape: (counts[shape], not shape[1]))
    if mark.strip() and lead and counts[mark, lead] < 3:  # items such as "- Support 3.12"
        return []
    found = [title for shape, title in shaped if shape in ((mark, lead), (mark, ""))]
    # "Unreleased" just below a version is its date.
    versions = {title.heading.line for title in found if title.name}
    return [title for title in found if title.name or not versions & {title.heading.line - 1, title.heading.line - 2}]


def _highest(titles: Sequence[Title]) -> list[Title]:
    level = min((title.heading.level for title in titles), default=0)
    return [title for title in titles if title.heading.level == level]
