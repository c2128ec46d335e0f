"""A prompt as words that remember where they came from."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from repotell.engine.text.redaction import redact
from repotell.errors import RequestError

LONGEST_PROMPT = 32_000
SNIPPET = "<snippet>"

_OPENING_WORDS, _CLOSING_WORDS = 150, 60
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"(?:(?![{_UNSPACED}])[\w\u0300-\u036f])"
_TOKEN = re.compile(
    rf"""
    tl;\ ?dr | \bHEAD[~^]\d* |
    (?P<snippet> ```[\s\S]*?(?:```|\Z) | (?:(?<=\n)(?:(?:\ \ |\t)[^\n]*|[^\n]*[;{{}}]\ *)(?:\n|\Z))+ )
    | `(?P<quoted>[^`\n]{{1,200}})`
    | \w+://\S+
    | [\w.+-]{{1,80}}@[a-z][\w-]*(?:\.[\w-]+)+
    | \.\.\.?(?![/\\]) | -+> | => | → | [{_UNSPACED}]+
    | (?:\.{{1,2}}[/\\]|(?<![\w.])[.@/])?{_LETTER}+(?:(?:[-./\\@+'’]|::|:(?=\d)){_LETTER}+|(?<=\w)[/\\]\.{_LETTER}+)*
      (?:\(\)|/|\+\+|\#(?!\w)|\[bot\])?
    | [,.;:?!+\n—–]|(?<=\ )-(?=\ )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ENDING = re.compile(r"(?:n['’]t|['’](?:s|m|re|ve|ll|d))$", re.IGNORECASE)
_SPELLED_OUT = {"n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would", "'s": "'s"}
_BEFORE_IS = frozenset(("what", "who", "where", "how", "when", "why", "it", "that", "there", "here", "he", "she"))
_RUN_TOGETHER = frozenset(("whats", "wats", "wheres", "whos", "hows", "whens", "theres", "thats"))
_NO_APOSTROPHE = re.compile(r"(?i)(?<!\S)(?:(?:do|does|did|is|are|was|has|have|ca|wo)nt|(?:what|where|how)s)(?= )")
_SHORTHAND = {"ppl": "people", "yr": "year", "yrs": "years", "wk": "week", "wks": "weeks", "w/o": "without"}
_MARKS = {"\n": ".", "—": ",", "–": "-", "=>": "->", "→": "->", "-->": "->", "...": "..", "ca": "can", "wo": "will"}
_CODE = re.compile(r"\w_|_\w|[a-z][A-Z]|\w\(\)|::|[A-Za-z]{2}\.[A-Za-z]{2}|[A-Z]{2}[a-z]{2}")
_VERSIONS = re.compile(r"(v?\d+(?:\.\d+)+)(-)(v?\d+(?:\.\d+)+)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Word:
    """`written` is as typed. `text` is in lower case with typos mended, or a placeholder such as `<tag>`."""

    written: str
    text: str
    start: int
    end: int
    quoted: bool = False
    spelled_out: bool = False
    """Part of a contraction, such as the `not` of `don't`."""

    @property
    def code_like(self) -> bool:
        return self.quoted or bool(_CODE.search(self.written))

    @property
    def placeholder(self) -> bool:
        return self.text.startswith("<")


def checked_prompt(prompt: str) -> str:
    if len(prompt) > LONGEST_PROMPT:
        cause = f"The message has {len(prompt):,} characters, and the limit is {LONGEST_PROMPT:,}."
        raise RequestError(cause, "Shorten it, or attach the text to a task as a file.")
    prompt = re.sub("[\ufeff\u200b\0]", "", re.sub("[\ud800-\udfff]", "\ufffd", prompt))
    if not (prompt := prompt.replace("\r\n", "\n").strip()):
        raise RequestError("The message is empty.", 'Say what you want, such as "write the release notes".')
    return redact(prompt)  # before it is routed, stored or made a title


def with_apostrophes(prompt: str) -> str:
    """Puts back those that were left out of "dont" and "whats"."""
    return _NO_APOSTROPHE.sub(lambda word: f"{word[0][:-1]}'{word[0][-1]}", prompt)


def split(prompt: str) -> list[Word]:
    """Of a long text only the start and the end, where people say what they want."""
    words = list(_words(prompt))
    if len(words) > _OPENING_WORDS + _CLOSING_WORDS:
        del words[_OPENING_WORDS:-_CLOSING_WORDS]
    return words


def _words(prompt: str) -> Iterator[Word]:
    for match in _TOKEN.finditer(prompt):
        written, (start, end) = match[0], match.span()
        if match["snippet"]:
            yield Word(written, SNIPPET, start, end)
        elif match["quoted"]:
            yield Word(match["quoted"], match["quoted"].lower().lstrip("<"), *match.span("quoted"), quoted=True)
        elif both := _VERSIONS.fullmatch(written):
            yield from (Word(both[n], both[n].lower(), start + both.start(n), start + both.end(n)) for n in (1, 2, 3))
        elif written.lower() in _RUN_TOGETHER:
            yield from (Word(written[:-1], written[:-1].lower(), start, end - 1), Word(written[-1], "is", end - 1, end))
        elif (ending := _ENDING.search(written)) and ending.start():
            stem, cut = _plain(written[: ending.start()]), start + ending.start()
            rest = _SPELLED_OUT[ending[0].lower().replace("’", "'")]
            if rest == "'s":
                rest = "is" if stem in _BEFORE_IS else "us" if stem == "let" else rest
            yield Word(written[: ending.start()], _MARKS.get(stem, stem), start, cut, spelled_out=rest == "not")
            yield Word(ending[0], rest, cut, end, spelled_out=True)
        else:
            yield Word(
                written, _plain(written) if written[0].isalnum() else _MARKS.get(written, _plain(written)), start, end
            )


def _plain(written: str) -> str:
    if written[:3].lower() == "tl;":
        return "tldr"
    if written in _SHORTHAND:
        return _SHORTHAND[written]
    return written.lower() if written.isascii() else unicodedata.normalize("NFKC", written).lower()
