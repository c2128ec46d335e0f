"""The values that a name is given, read loosely enough to serve any language or format."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from repotell.engine.text.secrets.rules import compiled

_REACH = 300
_MOST_STEPS = 30

# Quotes may be escaped, as in JSON inside a string, or be entities. A string may be cut short, or too long to read.
_STRING = r"""(?:(?:\b[A-Za-z]{1,2}|@|<<)?(?P<quote>\"{3}|'{3}|["'`]|\\{1,3}["']|&quot;)
    (?P<string>(?:(?!(?P=quote))(?:\\.|[^\\\n])){0,600}+)(?:(?P=quote)(?!\w)|\\?$|(?=[\w+/=-]))
  | (?:<!\[CDATA)?\[\[?(?<=[A\[]\[)(?P<bracketed>[^\]\s]{1,500})\]\])"""
_STEP = rf"""(?x)[ \t]*(?:{_STRING}
  | (?P<opening>[(\[{{]) | (?P<closing>[)\]}}]) | (?P<comma>,) | (?P<line>\r?\n) | (?P<stop>;|\#|//|&&|\?(?!\?)\s)
  | (?P<label>[A-Za-z_]\w{{0,60}})[ \t]*(?::(?!:)|=(?![=>])) | \w{{1,100}} | \?[?:] | (?P<stray>["'`]) | \S)"""
_END_OF_NAME = r"""(?:(?P<quoted>\\{0,3}["'`]|&quot;)\]?|\*\*|\[\w{0,20}\])?"""
_TYPE = r"(?::[ \t]*[&\w][\w&'\[\]<>|?.; ]{0,40}?|[ \t]+(?:As[ ])?[\w\[\]*]{1,20}|[ ]\{[ \w;]{1,30}\})[ \t]+=(?!=)"
_SIGN = r"[ \t]*(?::=|=>|<-|[?|+]{0,2}={1,3}|!==?|:-(?=\S)|:(?![:+?])(?:\*\*)?)"
_FILLER = r"[ \t]+(?:(?i:is|was|to|by|as)[ \t]+|\|[ \t]+)?"
_LINK = rf"""{_END_OF_NAME}(?:(?P<sign>{_TYPE}|{_SIGN})|(?P<call>\(|\{{(?=["']))|(?P<comma>[ ]?,)
  | (?P<tag>(?:[ ][\w:]{{1,30}}="[^"\n]{{0,200}}"){{0,4}}>)|(?P<space>{_FILLER}))[ \t]*"""
_NEXT_LINE = r"(?:[>|][+-]?|\\)?\r?\n[+-]?[ \t]{1,100}(?:- )?"
_JOINT = r"""["'][ \t]*[+.\\]?[ \t]*(?:\r?\n[+-]?[ \t]{0,100}(?:[+.] ?)?)?"""
_SCHEME = r"(?i:(?:bearer|basic|token|apikey|bot) +|base64:|pass:)"
_BARE = r"""(?:(?![&;,][\w\[\]. -]{1,30}[=:]|</|&quot;|&amp;|\\[nr"'])[^\s"'`;]){1,300}"""
_REST_OF_LINE = r"""(?:[a-z]{1,30}(?: [a-z]{1,30}){2,23}|\w{1,100}[;,'"`][^\s=]{0,100}[^\s=;,'"`])(?=\r?\n|$)"""
_FIELD_BEFORE = r"""(?i)(?:name|key|variable)\\?["']?[ \t]*[:=> ][ \t]*\\?["']?$"""
_VALUE_FIELD = r"""(?i)(?:\b(?:parameter)?value|\bdefault)(?=\\?["']?[ \t]*[:=>])|<string(?=>)"""
_VALUE_FIRST = r"""(?ix)(?:-[ ] | \{\s*\\?["']? | <\w+\s+) (value) \\?["']?[ \t]*[:=][^\n]*?
    \s*\\?["']? (name|key) \W+$"""
_FALLBACK = r"""(?x)\\?["'`]?[)\]]?[ \t]*
    (?:or\b | \|\| | \?[?:] | \.\w*(?:_or|[oO]r[ED_])\w*[({](?:\|_?\||\(\)[ ]?->)? | (?<=["']\)[ ])\{)[ \t]*"""
_WORDS_AFTER = 8
_NEXT_WORD = r"""[ ][(`"']?([\w+/=-]{1,200})[)`"']?[,:]?(?=\s|\.(?!\w)|$)"""
_OTHER_FIELD = r"""(?i)(?:name|key|variable)\\?["']?[ \t]*[:= ]|<(?!value|string)\w|[})]|/>"""


class Way(Enum):
    QUOTED = auto()
    """`name = "value"`"""
    BARE = auto()
    """`name: value`, which in a program would be an expression."""
    BESIDE = auto()
    """`name value`, which may be no more than a sentence."""
    LINE = auto()
    """All the rest of the line, where that is several words or has marks that would end an expression."""
    WITHIN = auto()
    """A string somewhere in the expression, as is the default of a look-up."""
    LATER = auto()
    """As `WITHIN`, in an argument after the first."""
    NEARBY = auto()
    """One of the next few words of a sentence, as in `the token for staging is now value`."""


class Value(NamedTuple):
    start: int
    end: int
    way: Way


def values_given(text: str, start: int, end: int) -> Iterator[Value]:
    """To the name at `text[start:end]`."""
    yield from _after(text, end)
    if fallback := compiled(_FALLBACK).match(text, end):  # of a look-up by this name
        yield from _first_string(text, fallback.end(), Way.QUOTED)
    before = text[max(0, start - 16) : start]
    if compiled(_FIELD_BEFORE).search(before) or (before.endswith(("'", '"')) and text.startswith("--", start)):
        # The name is itself a value, and what it names is in another field.
        earlier = compiled(_VALUE_FIRST).search(text, max(0, start - _REACH), start)
        if earlier and not compiled(_OTHER_FIELD).search(text, earlier.end(1), earlier.start(2)):
            yield from _after(text, earlier.end(1))
            return
        field = compiled(_VALUE_FIELD).search(text, end, end + _REACH)
        if field and not compiled(_OTHER_FIELD).search(text, end, field.start()):
            yield from _after(text, field.end())


def continuation(text: str, end: int) -> Value | None:
    """The next string, if it is joined to the one whose content ends here."""
    joint = compiled(_JOINT).match(text, end)
    return next(_first_string(text, joint.end(), Way.WITHIN), None) if joint else None


def _after(text: str, end: int) -> Iterator[Value]:
    if not (link := compiled(f"(?x){_LINK}").match(text, end)):
        return
    at = link.end()
    if link["call"]:
        yield from _strings(text, at - len(link[0]) + link[0].rindex(link["call"]))
    elif link["comma"]:
        # `define("NAME", "value")` gives a value, but `["name", "other"]` may be only a list.
        yield from _first_string(text, at, Way.QUOTED if link["quoted"] and text[end - 1].isupper() else Way.WITHIN)
    elif link["space"]:
        yield from _first_string(text, at, Way.WITHIN)
        yield from _bare(text, at, Way.BESIDE)
        yield from _next_words(text, end)
    else:
        below = compiled(_NEXT_LINE).match(text, at)
        at = below.end() if below else at
        if quoted := list(_first_string(text, at, Way.QUOTED)):
            yield from quoted
            return
        if not below and (line := compiled(_REST_OF_LINE).match(text, at)):
            yield Value(*line.span(), Way.LINE)
        yield from _bare(text, at, Way.BESIDE if below else Way.BARE)
        if link["sign"] and not below:
            yield from _strings(text, at)


def _next_words(text: str, at: int) -> Iterator[Value]:
    for _ in range(_WORDS_AFTER):
        if not (word := compiled(_NEXT_WORD).match(text, at)):
            return
        at = word.end()
        yield Value(*word.span(1), Way.NEARBY)


def _first_string(text: str, at: int, way: Way) -> Iterator[Value]:
    if string := compiled(f"(?x){_STRING}").match(text, at):
        yield _content(text, string, way)


def _content(text: str, string: re.Match[str], way: Way) -> Value:
    start, end = string.span("string" if string["quote"] else "bracketed")
    if text.startswith('\\"', start) and text.endswith('\\"', start + 2, end):
        start, end = start + 2, end - 2
    scheme = compiled(_SCHEME).match(text, start, end)
    return Value(scheme.end() if scheme else start, end, way)


def _bare(text: str, at: int, way: Way) -> Iterator[Value]:
    if scheme := compiled(_SCHEME).match(text, at):
        at = scheme.end()
    if not (found := compiled(_BARE).match(text, at)):
        return
    value = found[0].rstrip(".,:\\")
    for opening, closing in ("{}", "[]", "()"):
        if opening not in value:
            value = value.rstrip(closing)
    yield Value(at, at + len(value.removesuffix("?") if way is Way.BESIDE else value), way)


def _strings(text: str, at: int) -> Iterator[Value]:
    """Those of the expression that starts here, but for arguments that have another name."""
    depth, way, labelled = 0, Way.WITHIN, False
    for _ in range(_MOST_STEPS):
        if not (step := compiled(_STEP).match(text, at)) or step["stop"] or step["stray"]:
            return
        at = step.end()
        if step["opening"]:
            depth += 1
        elif step["closing"]:
            depth -= 1
        elif step["label"]:
            labelled = step["label"].lower() not in ("default", "defaultvalue", "fallback", "value")
        elif step["comma"]:
            way, labelled = Way.LATER, False
        elif (step["quote"] or step["bracketed"]) and not labelled:
            labelled = text.startswith(":", at) and not text.startswith("::", at)
            if not labelled:
                fallback = text.endswith(("||", "??", " or", "?:"), 0, step.start())
                yield _content(text, step, Way.QUOTED if fallback else way)
        if depth < 0 or (depth == 0 and (step["comma"] or step["line"] or labelled)):
            return
