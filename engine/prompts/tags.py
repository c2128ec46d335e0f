"""The releases that a prompt names, and which of them it starts from."""

import re
from dataclasses import dataclass
from functools import reduce

from repotell.engine.git.refs import Tag
from repotell.engine.history.releases import Releases
from repotell.engine.history.versions import parse_version
from repotell.engine.prompts.dates import NUMERIC_DAY
from repotell.engine.prompts.names import Names
from repotell.engine.prompts.sentence import Sentence, Slots
from repotell.engine.prompts.vocabulary import vocabulary
from repotell.engine.prompts.words import Word
from repotell.errors import UnknownName

_VERSION = re.compile(r"(?:[\w@/.-]*[a-z][-_/@])?(?:v\.?\d+|r?\d+[._](?:\d+|x))[\w.+-]*")
_STAGE = re.compile(r"(?:rc|alpha|beta|pre|preview|dev)[-.]?\d*")
_HASH = re.compile(r"(?=.*\d)[0-9a-f]{7,64}|head[~^]\d*")
_LEADS = frozenset(("since", "from", "to", "between", "and", "for", "after", "until", "tag", "..", "vs", "->"))
_NOUN = r"(?:OURS )?(?:(?:stable|tagged|published|official|public|major|minor|patch) )?(?:release|version|tag|update)"
_NEWEST = "(?:latest|last|newest|most recent|current|recent)"
_SEVERAL = {"two": 2, "couple": 2, "couple of": 2, "three": 3, "few": 3, "four": 4, "five": 5, "six": 6}
# OURS stands for the name of the project or of a package.
_RELATIVE = {
    "several": rf"\b(?:{_NEWEST}|past) (\d\d?|{'|'.join(_SEVERAL)}) {_NOUN}s\b",
    "previous": rf"\b(?:(?:previous|prior|preceding|penultimate|second (?:to )?(?:last|latest)) (?:{_NOUN}|one)"
    rf"|(?:{_NOUN}|one) before(?: (?:the )?(?:last|latest|that|it)(?: one)?| (?=<tag>))?)\b",
    "latest": rf"\b(?:{_NEWEST} (?:{_NOUN}|stable)(?: of OURS)?"
    rf"|(?:{_NOUN}|what) (?:that )?we just (?:shipped|cut|tagged|released)"
    r"|we last (?:released|shipped|tagged)|last time we (?:released|shipped|tagged)"
    r"|(?:latest|newest)(?: one)?(?= (?:$|[,.?!]|please|and|vs|to)\b| $)"
    r"|(?:latest|newest|last)(?= (?:changelog|notes)\b))\b",
    "early": r"\bthe (?:latest |last )?(?:release candidate|rc|beta|pre release|prerelease)\b(?! (?:of |for )?<tag>)",
    "first": rf"\b(?:very )?(?:first|initial|oldest|earliest) {_NOUN}\b",
}


_Found = tuple[int, int, str | None, Tag | None]
"""The first word and the one after the last, then the name and the tag as in `TagMention`."""


@dataclass(frozen=True)
class TagMention:
    """`name` is None for an unknown one, and `tag` also for a branch or a hash."""

    word: Word
    name: str | None
    tag: Tag | None = None
    relative: str = ""


def find_tags(sentence: Sentence, names: Names) -> list[TagMention]:
    """Marks each of them `<tag>`."""
    mentions = []
    # In a monorepo the package may be named anywhere in the sentence, and holds until another is.
    named = [word for word in sentence.words if word.written.casefold() in names.packages]
    package = named[0].written.casefold() if named else None
    at = 0
    while at < len(sentence.words):
        if sentence.words[at] in named:
            package = sentence.words[at].written.casefold()
        if found := _tag_at(sentence, names, at, package):
            at, end, name, tag = found
            mentions.append(TagMention(sentence.mark(at, end, "tag"), name, tag))
        at += 1
    ours = "|".join(map(re.escape, [names.project, *filter(None, [package])]))
    for relative, pattern in _RELATIVE.items():
        if match := sentence.search(pattern.replace("OURS", f"(?:{ours})")):
            word = sentence.mark(*sentence.span(match), "release")
            releases = names.releases.of_package(package)
            if latest := releases.latest(names.head) if package else names.latest:
                mentions += _relative(relative, match, word, releases, latest, mentions)
    return sorted(mentions, key=lambda mention: mention.word.start)


def _tag_at(sentence: Sentence, names: Names, at: int, package: str | None) -> _Found | None:
    word, before = sentence.words[at], sentence.text_at(at - 1)
    text = word.written.casefold()
    ranged = ".." in (before, sentence.text_at(at + 1))
    slots = vocabulary().slots["tag"]
    numbered = text.isdecimal() and (
        sentence.fits(slots["whole_number"], at)
        or (before in (package, names.project) and not sentence.fits(slots["number"], at))
    )
    if word.placeholder or not any(map(str.isalnum, text)) or (numbered and sentence.reference_at(at)):
        return None
    if (
        _VERSION.fullmatch(text)
        or (numbered and (len(text) < 4 or text in names.tag_names))
        or (text.isdecimal() and ranged)
    ):
        return _version_at(sentence, names, at, package)
    plain = vocabulary().is_ordinary(text) or text.isdigit()
    if text in names.tag_names and (not plain or ranged or (before in _LEADS and _ends_phrase(sentence, at))):
        tag = names.releases.lookup(word.written)
        return at, at + 1, tag and tag.name, tag
    if _STAGE.fullmatch(text) and not plain:  # "rc1" alone is the newest that ends so
        tag = next((tag for tag in names.releases.every if tag.name.casefold().endswith(text)), None)
        return (at, at + 1, tag.name, tag) if tag else None
    led = before in _LEADS and before != "for"
    if ranged or (led and (_HASH.fullmatch(text) or (word.written in names.branches and _ends_phrase(sentence, at)))):
        commit = names.repository.history.resolve("HEAD" if text == "head" else word.written)
        if commit and (commit != names.head or sentence.text_at(at + 1) == ".."):
            return at, at + 1, word.written, None
        joined = ranged and ".." in sentence.prompt[max(0, word.start - 2) : word.end + 2] and not plain
        if not commit and joined and "..." not in sentence.prompt:
            return at, at + 1, None, None
    return None


def _ends_phrase(sentence: Sentence, at: int) -> bool:
    following = sentence.text_at(at + 1)
    return not following.isalpha() or following in _LEADS or following in ("branch", "please")


def _version_at(sentence: Sentence, names: Names, at: int, package: str | None) -> _Found | None:
    end, before = at + 1, sentence.words[at - 1].written.casefold() if at else ""
    written = sentence.words[at].written
    if names.paths_like(written) and written.casefold() not in names.tag_names:
        return None
    stage = " ".join(sentence.text_at(at + n) for n in (1, 2, 3)).replace("release candidate", "rc")
    if early := re.match(rf"({_STAGE.pattern})(?: (\d+))?(?= |$)", stage):
        end += len(early[0].split()) + (sentence.text_at(at + 1) == "release")
        written += f"-{early[1]}{early[2] or ''}"
    slots, ours = vocabulary().slots["tag"], before in (package, names.project)
    if not ours and sentence.fits(slots["foreign"], at):
        return None
    bare = re.match(r"[vV]?\d", written)
    owner = before if ours else package
    tag = _lookup(names, f"{owner}-{written}") if owner and bare else None
    if not tag and not (bare and before == package):  # "api 1.1" is never another package's 1.1
        tag = _lookup(names, written)
    if not tag and written[0].isdigit() and (sentence.fits(slots["number"], at) or NUMERIC_DAY.fullmatch(written)):
        return None
    return at - (ours or before == "v"), end, tag and tag.name, tag


def _lookup(names: Names, written: str) -> Tag | None:
    written = re.sub(r"\.x$", "", written, flags=re.IGNORECASE)
    if tag := names.releases.lookup(written):
        return tag
    wanted = parse_version(written)
    if wanted is None or wanted.stable or len(wanted.suffix) > 1:
        return None
    # "2.0 beta" is the last beta of 2.0.
    versions = ((parse_version(tag.name), tag) for tag in names.releases.tags)
    alike = (t for v, t in versions if v and v.order[:2] == wanted.order[:2] and v.suffix[:1] == wanted.suffix)
    return next(alike, None)


def _relative(
    kind: str, match: re.Match[str], word: Word, releases: Releases, latest: Tag, others: list[TagMention]
) -> list[TagMention]:
    tag: Tag | None = latest
    if kind == "several":
        between = bool(re.search(r"(between|compare) (the |our )?$", match.string[: match.start()]))
        for _ in range((_SEVERAL.get(match[1]) or int(match[1])) - between):
            tag = tag and releases.previous(tag)
        both = [TagMention(word, t.name, t, kind) for t in (tag, latest) if t]
        return both if tag else [TagMention(word, latest.name, latest, "all")]
    if kind == "previous":
        anchor = next((other for other in others if other.tag), None)
        if anchor and anchor.tag and match[0].rstrip().endswith("before") and anchor.word.start > word.start:
            others.remove(anchor)
        elif anchor:  # a release is compared with the one before it anyway
            return []
        elif re.search(r"since (the |our )?$", match.string[: match.start()]):
            return [TagMention(word, latest.name, latest, kind)]
        tag = releases.previous(anchor.tag if anchor and anchor.tag else latest)
    elif kind == "early":
        tag = next((t for t in releases.tags if (version := parse_version(t.name)) and not version.stable), None)
    elif kind == "first":
        tag = next((t for t in reversed(releases.tags) if parse_version(t.name)), releases.tags[-1])
    return [TagMention(word, tag.name, tag, kind)] if tag else []


def tag_slots(sentence: Sentence, names: Names, mentions: list[TagMention], *, upcoming: bool) -> Slots:
    """The range that is meant. An `upcoming` release has no tag yet, whatever it is called."""
    patterns = vocabulary().slots["tag"]
    mentions = [m for m in mentions if not sentence.fits(patterns["aside"], _place(sentence, m))] or mentions
    if not mentions and (match := sentence.search(patterns["unknown"])):
        mentions = [TagMention(sentence.words[sentence.span(match, 1 if match[1] else 2)[0]], None)]
    mentions = [m for m in mentions if m.name or not upcoming]
    slots = _range(sentence, names, [m for m in mentions if m.name], upcoming=upcoming)
    if unknown := next((mention for mention in mentions if mention.name is None), None):
        slots |= {"problem": "unknown-tag", "written": unknown.word.written, "candidates": _near(names, unknown)}
    return slots


def _range(sentence: Sentence, names: Names, mentions: list[TagMention], *, upcoming: bool) -> Slots:
    if any(mention.relative == "all" for mention in mentions):
        return {"all": True}
    if len({mention.name for mention in mentions}) > 1:
        tags = [mention.tag for mention in mentions if mention.tag]
        if len(tags) < len(mentions):
            return {"range": f"{mentions[0].name}..{mentions[-1].name}"}
        ordered = names.releases.in_order
        oldest = reduce(lambda one, other: ordered(one, other)[0], tags)
        newest = reduce(lambda one, other: ordered(one, other)[1], [tag for tag in tags if tag != oldest])
        return {"range": f"{oldest.name}..{newest.name}"}
    if not mentions:
        return {}
    only = mentions[0]
    whole_line = only.word.written.lower().endswith(".x") and not sentence.search("(since|after) <tag>")
    if whole_line and only.tag and parse_version(only.tag.name):
        return _whole_line(names, only.tag, only.word.written.split()[-1].count("."))
    at = _place(sentence, only)
    starts = sentence.fits(vocabulary().slots["tag"]["start"], at)
    if only.relative and "from" in (sentence.text_at(at - 1), sentence.text_at(at - 2)):
        starts = sentence.text_at(at + 1) in ("to", "onwards", "onward", "until")  # "notes from the last release"
    return {"range": f"{only.name}.." if starts or upcoming else only.name}


def _place(sentence: Sentence, mention: TagMention) -> int:
    return next(at for at, word in enumerate(sentence.words) if word.start <= mention.word.start < word.end)


def _whole_line(names: Names, first: Tag, depth: int) -> Slots:
    """For "1.x": from the release before 1.0 to the last that starts so."""
    start = parse_version(first.name)
    assert start
    line = [tag for v, tag in names.releases.series[start.series] if v.numbers[:depth] == start.numbers[:depth]]
    before = names.releases.previous(first)
    return {"range": first.name if line[0] == first else f"{(before or first).name}..{line[0].name}"}


def _near(names: Names, mention: TagMention) -> tuple[str, ...]:
    try:
        return (names.releases.find(mention.word.written).name,)
    except UnknownName as error:
        return error.candidates
