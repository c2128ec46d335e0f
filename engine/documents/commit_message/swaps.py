"""Edits that are told whole by the few words in which their lines differ. Each pattern has `{}` for the place."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from repotell.engine.changes.hunks import Hunk
from repotell.engine.documents.commit_message.edits import code_lines, size_of, substitution, word_pairs
from repotell.engine.documents.commit_message.statement import MOST_NAMES, named, names

STRING = re.compile(r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""")
_TOKEN = re.compile(r"""\w+(?:[.'’-]\w+)*|[-+*/&|<>=!]+|\S""")
_MEMBER = re.compile(r"""["']([\w./*@:+-]{2,40})["']|([\w.*-]{2,40})""")
_LISTED = re.compile(r"""(?:[-|] +)?(["'])(?P<text>[\w./*@:-]{2,40})\1,?|- +(?P<item>[\w./*@-]{2,40})""")
_ASSIGNMENT = re.compile(
    r"(?:(?:export|const|let|var|local|pub) )*(?P<name>[A-Za-z_][\w.]*)(?:: [\w.]+)? ?:?[=:] ?"
    r"""(?P<value>-?\d[\w.]*|[Tt]rue|[Ff]alse|None|null|nil|"[^"]*"|'[^']*')[,;]?"""
)
_ONE_THING = re.compile(r"""--?\w[\w =-]*|(?:defer |await )?[\w@$.:=]+(?:\(.*\))?|"[^"]*"|'[^']*'""")
_STATEMENT = re.compile(r";| = |\b(?:if|else|for|in|as|return|and|or)\b")
_MARK = re.compile(r"@[\w.]{3,40}|#\[[\w:(), ]{3,40}\]")
_ENDING = re.compile(r"e?[sdr]|ly|ing|al")
_MOST_LINES = 400
_LONGEST_QUOTE = 40
_SHORTEST_RUN = 3
_FEWEST_REPEATS = 3
_MOSTLY = 0.6


class _Swap(NamedTuple):
    """What differs, and the whole of both sides."""

    old: str
    new: str
    old_line: str
    new_line: str
    opening: str
    closing: str


def swap_patterns(hunks: Sequence[Hunk], *, is_prose: bool) -> tuple[str, ...]:
    """The fullest first. Unless the text is prose, comments that come along are passed over."""
    if size_of(hunks) > _MOST_LINES:
        return ()
    if typos := _typos(hunks, is_prose=is_prose):
        return (f"Fix {'a typo' if typos == 1 else 'typos'} in {{}}",)
    swaps = list(_swaps(hunks, is_prose=is_prose))
    if not swaps:
        return ()
    marks = {swap.new_line if not swap.old_line else "" for swap in swaps}
    if not is_prose and len(marks) == 1 and _MARK.fullmatch(min(marks)):
        return (f"Add {named(min(marks))} to {{}}",)
    if not is_prose and (patterns := _of_lists(hunks, swaps) or _of_values(swaps) or _of_messages(swaps)):
        return patterns
    if pair := substitution(hunks):
        return _replacing(*pair, is_prose=is_prose)
    (old, new), count = Counter(map(_readable, swaps)).most_common(1)[0]
    is_sweep = count >= max(_FEWEST_REPEATS, _MOSTLY * len(swaps))
    if not (count == len(swaps) or is_sweep) or not all(_reads_alone(run) for run in (old, new) if run):
        return ()
    if old and new:
        is_fragment = not is_prose and _STATEMENT.search(STRING.sub("", f"{old} {new}"))
        return () if is_fragment else _replacing(old, new, is_prose=is_prose)
    if is_prose or len(old + new) < _SHORTEST_RUN or not _ONE_THING.fullmatch(old + new):  # alone, these say nothing
        return ()
    if new == "async":
        return ("Make {} async",)
    return (f"Add {named(new)} in {{}}",) if new else (f"Remove {named(old)} from {{}}",)


def _replacing(old: str, new: str, *, is_prose: bool) -> tuple[str, ...]:
    before, after = (
        f'"{run}"' if is_prose and re.fullmatch(r"[A-Za-z\d ,'’]+", run) else named(run) for run in (old, new)
    )
    return (f"Replace {before} with {after} in {{}}",)


def _typos(hunks: Sequence[Hunk], *, is_prose: bool) -> int:
    """How many words are mended, if nothing else changes. In code, they must stand in the sentences of strings."""
    pairs = word_pairs(hunks)
    if not pairs or not all(_is_misspelling(old.lower(), new.lower()) for old, new in pairs):
        return 0
    text = "\n".join(line for hunk in hunks for line in hunk.removed)
    prose = re.sub(r"`[^`]*`", "", text) if is_prose else " ".join(STRING.findall(text))
    counts = [len(re.findall(rf"\b{old}\b", text)) for old, _ in pairs]
    in_sentences = all(re.search(rf"\w {old}\b|\b{old} \w", prose) for old, _ in pairs)
    return min(sum(counts), size_of(hunks)) if in_sentences else 0


def _is_misspelling(old: str, new: str) -> bool:
    from rapidfuzz.distance import OSA

    from repotell.engine.prose.checker import is_english

    if {old, new} == {"a", "an"}:
        return True
    is_inflected = old.startswith(new) and _ENDING.fullmatch(old[len(new) :])
    is_near = old[0] == new[0] and OSA.distance(old, new) <= (1 if len(new) < 8 else 2)
    return old.isalpha() and len(old) > 2 and is_near and not is_inflected and is_english(new) and not is_english(old)


def _swaps(hunks: Sequence[Hunk], *, is_prose: bool) -> Iterator[_Swap]:
    for hunk in hunks:
        old, new = (list(map(str.strip, side)) if is_prose else code_lines(side) for side in (hunk.removed, hunk.added))
        for was, now in zip(old, new, strict=True) if len(old) == len(new) else [(" ".join(old), " ".join(new))]:
            if (swap := _swap(was, now)).old or swap.new:
                yield swap


def _readable(swap: _Swap) -> tuple[str, str]:
    """An operator or a pair of brackets is quoted with the words beside it."""
    tries = (_swap(swap.old_line, swap.new_line, margins) for margins in ((0, 0), (1, 0), (1, 1)))
    is_word = bool(re.match(r"\w", swap.old + swap.new)) and not (swap.old and swap.new)
    found = (t for t in ([] if is_word else tries) if all(_reads_alone(run) for run in (t.old, t.new) if run))
    return next(found, swap)[:2]


def _swap(old: str, new: str, margins: tuple[int, int] = (0, 0)) -> _Swap:
    """Each text, less the tokens with which both open and close, of which `margins` are kept on either side."""
    sides = [list(_TOKEN.finditer(text)) for text in (old, new)]
    tokens = [[match[0] for match in side] for side in sides]
    start = _shared_start(*tokens)
    end = _shared_start(*(side[start:][::-1] for side in tokens))
    start, end = max(start - margins[0], 0), max(end - margins[1], 0)
    runs = [side[start : len(side) - end] for side in sides]
    was, now = (run[0].string[run[0].start() : run[-1].end()] if run else "" for run in runs)
    opening = new[: sides[1][start - 1].end()] if start else ""
    closing = new[sides[1][-end].start() :] if end else ""
    return _Swap(was.strip(",; "), now.strip(",; "), old, new, opening, closing)


def _shared_start(one: Sequence[str], other: Sequence[str]) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))))


def _of_lists(hunks: Sequence[Hunk], swaps: Sequence[_Swap]) -> tuple[str, ...]:
    """If lists or alternatives only gain members, or only lose them."""
    sides = [code_lines([line for h in hunks for line in h.removed]), code_lines([x for h in hunks for x in h.added])]
    listed = [[_LISTED.fullmatch(line) for line in side] for side in sides]
    if all(map(all, listed)):
        was, now = ([member["text"] or member["item"] for member in side if member] for side in listed)
        gained, lost = [name for name in now if name not in was], [name for name in was if name not in now]
    elif all(map(_is_in_list, swaps)):
        gained, lost = _members([swap.new for swap in swaps]), _members([swap.old for swap in swaps])
    else:
        return ()
    if bool(gained) == bool(lost):
        return ()
    ways = dict.fromkeys(names(gained or lost, most) for most in (MOST_NAMES, 2))
    return tuple(f"Add {way} to {{}}" if gained else f"Remove {way} from {{}}" for way in ways)


def _is_in_list(swap: _Swap) -> bool:
    """Between brackets that no name opens, so that it is no argument or index."""
    parts = re.split(r" *[,|] *", (swap.old + swap.new).strip("| "))
    is_bracketed = re.search(r"(?<![\w\])])[\[({][^()\[\]{}]*$", swap.opening) and re.match(
        r"[^(\[{]*[\])}]", swap.closing
    )
    is_parted = sum(map(swap.old_line.count, ",|")) != sum(map(swap.new_line.count, ",|"))
    return bool(is_bracketed) and is_parted and not (swap.old and swap.new) and all(map(_MEMBER.fullmatch, parts))


def _members(runs: Sequence[str]) -> list[str]:
    return [quoted or bare for run in runs for quoted, bare in _MEMBER.findall(run)]


def _of_values(swaps: Sequence[_Swap]) -> tuple[str, ...]:
    """If names that had one plain value get another, and all get the same."""
    pairs = [(_ASSIGNMENT.fullmatch(swap.old_line), _ASSIGNMENT.fullmatch(swap.new_line)) for swap in swaps]
    found = [
        (new["name"], old["value"], new["value"])
        for old, new in pairs
        if old and new and old["name"] == new["name"] and old["value"] != new["value"]
    ]
    if len(found) < len(swaps) or len({new for _, _, new in found}) > 1:
        return ()
    which, (_, old, new) = names(name for name, _, _ in found), found[0]
    if not _reads_alone(new.removeprefix("-")) or " " in new:
        return ()
    before = [f"Change {which} from {old} to {new} in {{}}"] if len(found) == 1 and _reads_alone(old) else []
    return *before, f"Set {which} to {new} in {{}}"


def _of_messages(swaps: Sequence[_Swap]) -> tuple[str, ...]:
    old, new = " ".join(swap.old_line for swap in swaps), " ".join(swap.new_line for swap in swaps)
    differing = set(STRING.findall(old)) ^ set(STRING.findall(new))
    are_sentences = differing and all(re.search(r"[a-z]+ [a-z]+ [a-z]+", text) for text in differing)
    are_words = not any(re.search(r"\w[._]\w", swap.old + " " + swap.new) for swap in swaps)
    if are_sentences and are_words and STRING.sub("", old).split() == STRING.sub("", new).split():
        return (f"Reword {'a message' if len(differing) <= 2 else 'messages'} in {{}}",)
    return ()


def _reads_alone(run: str) -> bool:
    """Whether it has a word, opens with no operator, and closes each bracket and quote that it opens."""
    if len(run) > _LONGEST_QUOTE or re.search(r"[`{}]", run):
        return False
    bare = STRING.sub("x", run)
    while (flatter := re.sub(r"\([^()\[\]]*\)|\[[^()\[\]]*\]", "x", bare)) != bare:
        bare = flatter
    is_whole = not re.search(r"""[()\[\]"\n]|(?<!\w)'|'(?!\w)""", bare)
    return is_whole and bool(re.fullmatch(r"""(?:--?)?[\w"'@$](?:.*[\w"')\]])?""", run))
