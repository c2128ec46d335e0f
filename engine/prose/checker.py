"""Passes a sentence only if each name in it occurs in the evidence. Its meaning is for `meaning.py`."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from repotell import resources
from repotell.engine.code.languages import language_of
from repotell.engine.prose.evidence import Evidence
from repotell.engine.text.folding import folded
from repotell.engine.text.markdown import CODE_SPAN
from repotell.engine.text.months import MONTHS

CITATION = re.compile(r"(?<![\w`])\[(\d{1,4}(?:\s*[,-]\s*\d{1,4})*)\]")

_URL = re.compile(r"(?:\b[a-z]+://|\bwww\.)[^\s)>\]]*[^\s)>\].,;:!?]", re.IGNORECASE)
_LOCATION = re.compile(r"(?<![\w./-])((?=[\w./-]*[A-Za-z])[\w./-]+)(?::|#L)(\d{1,9})(?:[-–]L?(\d{1,9}))?")
_LINES = re.compile(r"\blines? (\d{1,9})(?:\s?(?:-|–|to|through|and)\s?(\d{1,9}))?", re.IGNORECASE)
_NAME = re.compile(r"(?:(?<![\w-])--?(?=[A-Za-z])|(?<!\w)[#@!.])?\w+(?:(?:[./@-]|::|,(?=\d{3}\b))\w+)*(?:\(\))?")
_PIECE = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_]+")
_HASH = re.compile(r"(?=.*\d)[0-9a-f]{7,64}|[a-f]{8,64}")
_CAPITALISED_PAIR = re.compile(r"(?=\b([^\W\d_a-z][^\W\d_A-Z]+) ([^\W\d_a-z][^\W\d_A-Z]+)\b)")
# An ordinary word in this place is someone's name.
_CREDITS = re.compile(
    r"(?!(?:We|They|He|She|You|Who|Some\w+|Nobody|\w+s)\b)\w+ (?:wrote|authored|contributed|committed|maintains)\b"
)
_NUMBER_WORDS = dict(
    zip(
        "three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen "  # noqa: SIM905
        "nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand".split(),
        map(str, [*range(3, 20), *range(20, 101, 10), 1000]),
        strict=True,
    )
)
_ENDINGS = "s es d ed ing ly er ers ies ied ally ment ments ion ions ness ation ization isation ity able".split()  # noqa: SIM905
_MONTHS = [month.lower() for month in MONTHS]
_NEGATION = re.compile(r"\b[A-Z][a-z]*n['’]t\b")


@cache
def _words(name: str) -> frozenset[str]:
    return frozenset(
        word for line in resources.text(f"words/{name}.txt").splitlines() if line[:1] != "#" for word in line.split()
    )


def _stems(word: str) -> Iterator[str]:
    yield word
    for ending in _ENDINGS:
        if word.endswith(ending) and len(stem := word.removesuffix(ending)) > 2:
            yield from (stem, f"{stem}e", f"{stem}y")
            if stem[-1] == stem[-2]:
                yield stem[:-1]


def is_english(word: str) -> bool:
    stems = {*_stems(word), *_stems(re.sub("^(?:re|un|pre|non|de)(?=.{4})", "", word))}
    english = _words("english")
    compounds = (stem[:cut] in english and stem[cut:] in english for stem in stems for cut in range(4, len(stem) - 3))
    return word not in _words("names") and (not stems.isdisjoint(english) or (len(word) < 30 and any(compounds)))


class Checker:
    def __init__(self, evidence: Sequence[Evidence]) -> None:
        self._count = len(evidence)
        self._sources = [item.source for item in evidence if item.source]
        labels = (f"{source.path or ''} {source.commit or ''}" for source in self._sources)
        self._exact = "\n".join([*(item.text for item in evidence), *labels])
        self._text = folded(self._exact)
        self._words = {*re.findall(r"\w+", self._text), *map(folded, _PIECE.findall(self._exact))}
        self._numbers = {
            number.replace(",", "") for number in re.findall(r"(?<![\w.])v?(\d+(?:,\d{3})*(?:\.\d+)*)", self._text)
        }
        for month, day in re.findall(r"\b\d{4}-(0[1-9]|1[0-2])-(\d\d)", self._text):
            self._words.add(_MONTHS[int(month) - 1])
            self._numbers.add(day.lstrip("0"))
        self._words.update(language_of(source.path) or "" for source in self._sources if source.path)
        self._hashes = [word for word in self._words if len(word) >= 7 and re.fullmatch("[0-9a-f]+", word)]

    def invention(self, sentence: str) -> str | None:
        """The first hash, path, line, number, version, person or identifier that the evidence lacks."""
        if wrong := self.false_citation(sentence):
            return wrong
        for url in _URL.findall(sentence):
            if folded(url) not in self._text:
                return str(url)
        rest = _LINES.sub(self._without_true_lines, _LOCATION.sub(r"\1", CITATION.sub(" ", _URL.sub(" ", sentence))))
        for _, span in CODE_SPAN.findall(rest):
            if not self._occurs(folded(span)) and not all(map(self._has_name, _NAME.findall(span))):
                return str(span)
        rest = _NEGATION.sub("not", CODE_SPAN.sub("it", rest.replace("`/`", "` or `")))
        for match in _NAME.finditer(rest):
            before = rest[: match.start()].rstrip(" \"'“(*_")
            opens = before[-1:] in ("", *":.?!") and not _CREDITS.match(rest, match.start())
            if not self._has_word(match[0], opens):
                return match[0]
        return self._false_person(rest)

    def false_citation(self, text: str) -> str | None:
        """The first `[n]` or `path:line` that points outside the evidence."""
        for match in CITATION.finditer(CODE_SPAN.sub("", text)):
            if not all(1 <= int(number) <= self._count for number in re.findall(r"\d+", match[1])):
                return match[0]
        for match in _LOCATION.finditer(_URL.sub("", text)):
            is_path = re.search(r"/|\.[A-Za-z]", match[1])
            if is_path and not self._occurs(folded(match[0])) and not self._has_lines(*match.groups()):
                return match[0]
        return None

    def _has_lines(self, path: str, *lines: str | None) -> bool:
        spans = [
            range(source.start_line, (source.end_line or source.start_line) + 1)
            for source in self._sources
            if source.start_line and (not path or f"/{source.path}".endswith(f"/{path.removeprefix('./')}"))
        ]
        return all(any(int(line) in span for span in spans) for line in lines if line)

    def _without_true_lines(self, match: re.Match[str]) -> str:
        return "lines" if self._has_lines("", *match.groups()) else match[0]

    def _occurs(self, name: str) -> bool:
        return name in self._text and bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w|\.\d)", self._text))

    def _has_name(self, written: str) -> bool:
        """For anything that cannot be an ordinary word."""
        name = folded(written).removesuffix("()")
        if number := re.fullmatch(r"v?(\d[\d,.]*)(?:st|nd|rd|th|x|k|[kmgt]i?b|b|[mn]?s|min|h|px)?", name):
            value = number[1].replace(",", "")
            # "3.1" is a true way to speak of 3.1.0.
            short_version = "." in value and any(known.startswith(f"{value}.") for known in self._numbers)
            if value in self._numbers or short_version or not _HASH.fullmatch(name):
                return value in self._numbers or short_version
        if _HASH.fullmatch(name):
            return any(known.startswith(name) for known in self._hashes)
        if self._occurs(name) or (name[0] == "." and name in self._text):
            return True
        if re.fullmatch(r"[a-z_]\w*(?:(?:\.|::)\w+)+", name) and name.rpartition(".")[2] not in _words("suffixes"):
            # A method, qualified by its class or by a variable named after it.
            *owners, member = re.split(r"\.|::", written.removesuffix("()"))
            return member in self._exact and all(self._occurs(folded(part)) for part in (*owners, member))
        return name.endswith("s") and written[:-1] != name[:-1] and self._occurs(name[:-1])

    def _has_word(self, word: str, opens_sentence: bool) -> bool:
        plain = folded(word)
        if plain in _words("general") or plain.removesuffix("s") in _words("general"):
            return True
        if plain in _NUMBER_WORDS:
            return plain in self._words or _NUMBER_WORDS[plain] in self._numbers
        if word.isalpha() and word == word.lower():
            return not _HASH.fullmatch(word) or self._has_name(word)
        if word.isalpha() and word.istitle():
            if plain in self._words or (opens_sentence and is_english(plain)):
                return True
            return is_english(plain) and not self._words.isdisjoint([*_stems(plain), f"{plain}s"])
        if self._has_name(word) or (word.isalpha() and plain in self._words):
            return True
        if re.fullmatch(r"[a-z]+-\d+", plain) and plain.replace("-", "") in self._words:  # "SHA-1" for sha1
            return True
        if re.fullmatch(r"\w[\w.]*(?:-[\w.]+)+", word):  # "CSV-based"
            first, *others = word.split("-")
            return self._has_word(first, opens_sentence) and all(self._has_word(part, False) for part in others)
        if re.fullmatch(r"[^\W\d_]+/[^\W\d_]+", word):  # "import/export", but not a folder
            parts = plain.split("/")
            return (
                f"{parts[0]}/" not in self._text and parts[0] not in _words("folders") and self._words.issuperset(parts)
            )
        return False

    def _false_person(self, sentence: str) -> str | None:
        """A first name and a surname that are both real, but not one person's."""
        for first, last in _CAPITALISED_PAIR.findall(sentence):
            named = not any(is_english(word) or word in _words("general") for word in (folded(first), folded(last)))
            pair = rf"{re.escape(folded(first))}\W?(?:\S+ )?{re.escape(folded(last))}"
            if named and re.search(rf"\b{first} [^\W\d_a-z]", self._exact) and not re.search(pair, self._text):
                return f"{first} {last}"
        return None
