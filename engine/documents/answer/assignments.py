"""The values that lines give to names, in any language: assignments, defaults of parameters and options, fallbacks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

_NAME = r"[A-Za-z_$@][\w$@]*(?:(?:\.|->|-)[A-Za-z_]\w*)*"
_TYPE = r"""(?:\s*:\s*(?:"[^"=]{1,80}"|[A-Za-z_&'][\w.:&' |]*(?:[\[<][^=]{0,80}[\]>])?(?: \| None)?))?"""
_GO_TYPE = r"(?:\[\])?(?:u?int\d*|float\d+|string|bool|byte|rune|[a-z]+\.[A-Z]\w+)"
_ASSIGNS = re.compile(
    rf"""(?:(?:^\s*|\b(?:const|var) )(?!(?:const|var|let)\b)(?P<typed>\w+) +{_GO_TYPE} +="""
    r"""|\#\s*define\s+(?P<macro>\w+)\s"""
    rf"""|(?<![\w$@.-])(?P<name>{_NAME})["']?\]?(?:{_TYPE}\s*(?:\|\||\?\?|:)?=(?![=~>])|\s*=>|\??:(?=\s)))\s*"""
)
_KEYED = re.compile(r"""\w(?:\(|\s)\s*(?:&[\w.]+,\s*)?(?:["']|:)(?P<name>-{0,2}[A-Za-z][\w .-]{1,40}?)["']?,\s*""")
_FLAG_OR_TYPE = re.compile(r"""(?:["']\w?["']|str|int|float|bool),\s*(?=\S)""")
_FALLBACK = re.compile(
    rf"""(?P<name>{_NAME})["'\])]*(?:\s+(?:\|\||\?\?|\?:|or)\s+|\s*\.(?:unwrap_or|orElse|getOrElse)\()"""
)
_OTHERWISE = re.compile(r"\s\?\s[^?]+\s:\s|\sif\s.+\selse\s")
_DEFAULT_CALL = re.compile(r"\.(?P<name>[dD]efault(?:_value|Value)?)\(")
_RETURN = re.compile(r"^\s*return\s+")
_DEFAULT_KEY = re.compile(r"(?i)default(?:_?values?(?:_t)?)?")
_OPTION = re.compile(r"""["'](-{0,2}[A-Za-z][\w.-]{2,})["']""")
_FIELD = re.compile(r"\s*(?:pub(?:\(\w+\))? )?(\w+):")
_TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\s(?:\#|//|/\*|if\s|unless\s)|.""")
_STRING = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""")
_LITERAL = re.compile(r"""(?<![\w.])\.?\d|^:\w+$|\b(?:[Tt]rue|[Ff]alse|TRUE|FALSE)\b|["']""")
_VARIABLE = re.compile(r"(?<![\w.:])(?!true|false|new\b)[a-z_@$]\w*+(?!\s*[(=:!]|\.[A-Z]|\.\w+\(\w+=|\{)")
_LOOK_UP = re.compile(r"(?i)\b(?:get\w*|fetch|lookup\w*|require|import|var(?:_os)?)\(|\w\[[\"']|=>")
_CONDITION = re.compile(r"\s*#!?\[cfg")
_TABLE_KEY = re.compile(
    r"""\s*["']?(?!(?:else|try|finally|except|default)\b)"""
    r"""([\w-]+)["']?\s*(?::|=>)\s*(?:[\w.&]*[{\[])?\s*"""
)
_LINES_OF_AN_OPTION, _LINES_OF_A_TABLE = 10, 40
LINES_OF_A_VALUE = 14
_LONGEST_VALUE = 240
_LONGEST_LINE = 400

RETURNED = "return"


@dataclass(frozen=True)
class Assignment:
    """`name` is `RETURNED` for what a function returns. `is_fallback` if the value stands in for one not given."""

    name: str
    value: str
    line: int
    is_fallback: bool = False
    table: str = ""
    """The key of the table that it stands in, as `retry` for the limit in `retry: {limit: 2}`."""


def is_literal(value: str) -> bool:
    """Whether it can be read without knowing anything else, as `30`, `"utf-8"` and `timedelta(days=31)` can."""
    return bool(_LITERAL.search(value)) and not _LOOK_UP.search(value) and not _VARIABLE.search(_STRING.sub("", value))


def assignments(lines: Sequence[str], first: int, last: int) -> Iterator[Assignment]:
    """Those on the lines from `first` to `last`, which count from 1. The lines have no comments."""
    for number in range(first, min(last, len(lines)) + 1):
        line = lines[number - 1]
        if len(line) > _LONGEST_LINE or _CONDITION.match(line):
            continue
        strings = [range(string.start() + 1, string.end()) for string in _STRING.finditer(line)]
        for name, start, is_fallback in _starts(line):
            if any(start in string for string in strings):
                continue
            if _DEFAULT_KEY.fullmatch(name):
                name, is_fallback = _option_around(lines, number), True
            if name and (value := _value([line[start:], *lines[number : number + LINES_OF_A_VALUE]])):
                yield Assignment(name, value, number, is_fallback, _table_around(lines, number))


def _starts(line: str) -> Iterator[tuple[str, int, bool]]:
    """Each name, where its value starts, and whether that is a fallback."""
    for found in _ASSIGNS.finditer(line):
        name = found["typed"] or found["macro"] or found["name"]
        yield name, found.end(), found[0].rstrip().endswith(("||=", "??="))
    for found in _KEYED.finditer(line):
        between = _FLAG_OR_TYPE.match(line, found.end())
        yield found["name"], between.end() if between else found.end(), False
    for found in (*_FALLBACK.finditer(line), *_DEFAULT_CALL.finditer(line)):
        yield found["name"], found.end(), True
    first = _ASSIGNS.search(line) or _KEYED.search(line)
    other = _OTHERWISE.search(line, first.end()) if first and first["name"] else None
    # `port = env.port ? env.port : 80`, and not `size = is_big ? 9 : 1`
    if first and other and first["name"].lstrip("@$").lower() in other[0].lower():
        yield first["name"], other.end(), True
    if returned := _RETURN.match(line):
        yield RETURNED, returned.end(), False


def _opening_line(lines: Sequence[str], number: int, within: int) -> int | None:
    """The number of the nearest line above that is indented less."""

    def indent(at: int) -> int:
        return len(lines[at - 1]) - len(lines[at - 1].lstrip())

    above = range(number - 1, max(number - within, 0), -1)
    return next((at for at in above if lines[at - 1].strip() and indent(at) < indent(number)), None)


def _table_around(lines: Sequence[str], number: int) -> str:
    opening = _opening_line(lines, number, _LINES_OF_A_TABLE)
    key = _TABLE_KEY.fullmatch(lines[opening - 1]) if opening else None
    return key[1] if key else ""


def _option_around(lines: Sequence[str], number: int) -> str:
    """The option that `default=` on this line belongs to: the field under an attribute, or the name that opens it."""
    is_whole = re.search(r"\w\(.*\bdefault|\{.*\bdefault", lines[number - 1], re.IGNORECASE)
    first = number if is_whole else _opening_line(lines, number, _LINES_OF_AN_OPTION) or number
    own = "\n".join(lines[first - 1 : number])
    if own.lstrip().startswith("#["):
        fields = map(_FIELD.match, lines[number : number + _LINES_OF_AN_OPTION])
        return next((field[1] for field in fields if field), "")
    head = re.split(r"(?i)\bdefault", own)[0]
    named = _ASSIGNS.match(head.strip())
    return next(iter(_OPTION.findall(head)), "") or (named and named["name"]) or ""


def _value(lines: Sequence[str]) -> str:
    """The expression that opens the first line. It runs on over later ones only while a bracket is open."""
    value, depth = "", 0
    for line in lines if lines[0].strip() else lines[1:]:
        for token in _TOKEN.findall(line[:_LONGEST_LINE]):
            depth += (token in "([{") - (token in ")]}")
            is_comment = len(token) > 1 and token[0].isspace()
            if is_comment or depth < 0 or (not depth and token in ",;"):
                depth = depth if is_comment else 0
                break
            value += token
        if not depth:
            value = re.sub(r"(?<=[(\[]) |,? (?=[)\]])", "", " ".join(value.split())).removesuffix(".freeze")
            return value if len(value) <= _LONGEST_VALUE else ""
        value += " "
    return ""
