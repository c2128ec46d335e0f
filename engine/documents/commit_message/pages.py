"""What a change does to a page of prose: its sections, its links, or the one thing that it now says."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from repotell.engine.changes.change_set import ChangeSet, FileChange, Status
from repotell.engine.changes.hunks import lines_of
from repotell.engine.documents.answer.remarks import remarks
from repotell.engine.documents.commit_message import orders
from repotell.engine.documents.commit_message.edits import size_of
from repotell.engine.documents.commit_message.files import about, may_quote
from repotell.engine.documents.commit_message.statement import TELLING, Statement, listed, names, placed, places
from repotell.engine.documents.commit_message.swaps import swap_patterns
from repotell.engine.text.paths import suffix
from repotell.engine.text.sentences import split_sentences

_HEADING = re.compile(
    r"(?m)^(?P<depth>#{1,6}) +(?P<title>.+?)[ #]*$|^(?P<underlined>[^\s.].*)\n(?P<mark>[=~^-])(?P=mark){2,}$"
    r"|^(?P<fence>```|~~~)(?s:.*?)^(?P=fence)|\A---\n(?s:.*?)\n---$"
)
_MARKUP = r'!\[[^\]]*\](?:[(\[][^)\]]*[)\]])?|\]\([^)]*\)|<\w+ [^>]*>|</\w+>|\{[^}]*\}|:\w+:(?=`)|[\[\]`*"]'
_PROSE = (".md", ".markdown", ".mdx", ".rst")
_LINK = re.compile(r"https?://[^\s)>\"']+|(?<=\]\()[^\s)]+")
_CODE_SPAN = re.compile(r"(?<!`)``?([\w.:-]{3,40}(?:\(\))?)``?(?!`)")
_LISTED_LINK = re.compile(r"\s*[-*|] +\**\[([^\]\[{}]{2,40})\]\(.*")
_MOST_NEW_SENTENCES = 4
_SMALL_EDIT = 12


class Heading(NamedTuple):
    title: str
    depth: int


def page_statement(change: ChangeSet, file: FileChange) -> Statement | None:
    hunks = change.hunks(file)
    if suffix(file.path) not in _PROSE or not hunks or file.status not in (Status.ADDED, Status.MODIFIED):
        return None
    ways = places([file.path])[:-1]
    if file.status is Status.ADDED:
        title = next(iter(headings(change.new_text(file) or "").values()), None)
        wordings = [f'Add the page "{title.title}"'] if title and title.depth == 1 and " " in title.title else []
        return about([file], [*wordings, *(f"Add {way}" for way in ways)], TELLING * size_of(hunks))
    sections = list(_of_sections(change, file))
    patterns = sections or list(_of_lines(change, file))
    words = set(re.findall(r"\w{4,}", " ".join(patterns)))
    wordings = placed(patterns if may_quote(change, file, *words) else (), ways)
    wordings += _edited_sections(change, file, ways)
    statement = about([file], [*wordings, *(f"Update {way}" for way in ways)], size_of(hunks))
    return replace(statement, quiet=not sections) if wordings else None


def _of_sections(change: ChangeSet, file: FileChange) -> Iterator[str]:
    """Those that come or go, without the sections within them."""
    old, new = (list(headings(text or "").values()) for text in (change.old_text(file), change.new_text(file)))
    fresh, gone = _only_in(new, old), _only_in(old, new)
    if bool(fresh) != bool(gone) and [h for h in old[:1] if h.depth == 1] != [h for h in new[:1] if h.depth == 1]:
        return  # the page's title is no section of it
    if len(fresh) == len(gone) == 1 and size_of(change.hunks(file)) <= 2:
        yield f'Retitle "{gone[0]}" as "{fresh[0]}" in {{}}'
    elif bool(fresh) != bool(gone) and old and new:
        quoted = listed([f'"{title}"' for title in fresh or gone], 3)
        noun = "section" if len(fresh or gone) == 1 else "sections"
        yield f"Add {quoted} to {{}}" if fresh else f"Remove {quoted} from {{}}"
        yield f"{'Add' if fresh else 'Remove'} the {noun} {quoted}"
        amount = "a section" if noun == "section" else f"{len(fresh or gone)} sections"
        yield f"Add {amount} to {{}}" if fresh else f"Remove {amount} from {{}}"


def _only_in(side: list[Heading], other: list[Heading]) -> list[str]:
    known, found, within = {heading.title for heading in other}, [], None
    for title, depth in side:
        within = within if within and depth > within else None
        if title not in known and not within:
            found.append(title)
            within = depth
    return found


def _of_lines(change: ChangeSet, file: FileChange) -> Iterator[str]:
    hunks, page = change.hunks(file), change.old_text(file) or ""
    old, new = "\n".join(x for h in hunks for x in h.removed), "\n".join(x for h in hunks for x in h.added)
    if old and _LINK.sub("", old) == _LINK.sub("", new):
        count = len(set(_LINK.findall(new)) - set(_LINK.findall(old)))
        yield f"Change {'a link' if count == 1 else 'links'} in {{}}"
        return
    entries = [_LISTED_LINK.fullmatch(line) for line in (old + new).split("\n") if line.strip()]
    if entries and all(entries) and not (old and new):
        titles = listed([entry[1] for entry in entries if entry], 3)
        yield f"Add {titles} to {{}}" if new else f"Remove {titles} from {{}}"
    yield from swap_patterns(hunks, is_prose=True)
    if size_of(hunks) <= _SMALL_EDIT:
        yield from documenting(lines_of(page), lines_of(change.new_text(file) or ""))
    spans = [name for name in dict.fromkeys(_CODE_SPAN.findall(new)) if name not in page]
    if 0 < len(spans) <= 2 and (not old or size_of(hunks) <= _MOST_NEW_SENTENCES):
        yield f"Mention {names(spans)} in {{}}"


def documenting(old: list[str], new: list[str]) -> list[str]:
    return [
        f"Document that {claim}" for sentence in gained_sentences(old, new)[:1] for claim in orders.claims(sentence)
    ]


def gained_sentences(old: list[str], new: list[str]) -> list[str]:
    """If prose gains a few and loses none."""
    before, after = (dict.fromkeys(s for r in remarks(side) for s in split_sentences(r.text)) for side in (old, new))
    gained = [sentence for sentence in after if sentence not in before]
    return gained if len(gained) <= _MOST_NEW_SENTENCES and before.keys() <= after.keys() else []


def _edited_sections(change: ChangeSet, file: FileChange, ways: list[str]) -> list[str]:
    old, new = headings(change.old_text(file) or ""), headings(change.new_text(file) or "")
    hunks = change.hunks(file)
    lines = [n for h in hunks for n, line in zip(h.new_lines, h.added, strict=True) if line.strip()]
    lines += [hunk.new_start - 1 for hunk in hunks if not hunk.added]
    titles = list(dict.fromkeys(heading_above(new, line) for line in lines))
    # A page's own title says no more than its name.
    if len(titles) not in (1, 2) or {"", *[h.title for h in new.values()][:1]} & set(titles) or len(old) != len(new):
        return []
    quoted = listed([f'"{title}"' for title in titles])
    return [*(f"Update {quoted} in {way}" for way in ways), f"Update the section{'s' if titles[1:] else ''} {quoted}"]


def headings(text: str) -> dict[int, Heading]:
    """By line. An underlined heading is as deep as its mark is late to appear."""
    found, marks, line, counted_to = {}, list[str](), 1, 0
    for match in _HEADING.finditer(text):
        line, counted_to = line + text.count("\n", counted_to, match.start()), match.start()
        if match["mark"] and match["mark"] not in marks:
            marks.append(match["mark"])
        if title := match["title"] or match["underlined"]:
            depth = len(match["depth"]) if match["depth"] else marks.index(match["mark"]) + 1
            found[line] = Heading(re.sub(_MARKUP, "", title).strip(), depth)
    return found


def heading_above(found: dict[int, Heading], line: int) -> str:
    return next((heading.title for at, heading in reversed(found.items()) if at <= line), "")
