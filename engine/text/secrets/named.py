"""Secrets known by what they are given to: the more the name says, the less the value has to."""

from collections.abc import Iterator

from repotell.engine.text.secrets.given import Value, Way, continuation, values_given
from repotell.engine.text.secrets.names import Meaning, Name, places, telling_names
from repotell.engine.text.secrets.rules import Span, compiled, rules
from repotell.engine.text.secrets.values import Look, look_of

_SHORTEST = {Meaning.PASSWORD: 6, Meaning.CREDENTIAL: 6, Meaning.LOGIN: 6, Meaning.TOKEN: 8, Meaning.HINT: 16}
_SHORTEST_IN_WORDS = 8
_LONGEST_COMMAND = 300
_UNQUOTED = (Way.BARE, Way.BESIDE, Way.LINE)
_STATED = (Way.QUOTED, Way.BARE, Way.LINE)

_LABEL = r"(?i)pass|pwd|secret|token|key|auth|credential"
_CONSTANT = r"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+|-{1,2}[a-z][a-z0-9-]*|[a-z_]+(?:[.:/][a-z_]\w*)+"
_EXPRESSION = r"[-*&!$@%(\[{<\\]|[\w$]+(?:[(\[<]|\??\.[A-Za-z_]|->|::)|\w+[*&?]+$|\w+[)}]|.*[(\[{=]$"
_CODE_IN_NOISE = r"[a-z_]{3}(?:[(\[{.]|->)|^\[\]|(?:[(){}][^(){}]{0,8}){4}"  # minified code looks random
_VARIABLE = r"[A-Za-z$][a-z]*(?:_[a-z]+|[A-Z][a-z]+)+[$_]?\d?"
_UNLIKE_PROSE = r"(?=.*\d)(?![A-Z0-9-]+$)[^=/]+"
_OF_EVERY_SORT = r"(?=.*[a-z])(?=.*[A-Z])(?=.*\d).{16,}"
_REST_OF_WORD = r"[\w+/=-]*"
_END_OF_VALUE = r"[ \t]*(?:$|[\r\n]|[ \t]#)"


def named_secrets(text: str, lowered: str, *, settings: bool) -> Iterator[Span]:
    """`settings` says that the text is no program, so a value needs no quotes."""
    done = 0
    for name in telling_names(text, lowered):
        if name.end <= done:
            continue
        for value in values_given(text, name.start, name.end):
            if _is_secret(text, name, value, settings):
                rest = compiled(_REST_OF_WORD).match(text, value.end)  # only so much of a long one was read
                done = rest.end() if rest else value.end
                yield Span(value.start, done, name.meaning.value)
                while (more := continuation(text, done)) and look_of(text[more.start : more.end]) is Look.RANDOM:
                    done = more.end
                    yield Span(more.start, done, name.meaning.value)
                if value.way in _UNQUOTED and value.way is not Way.BESIDE:  # a sentence may name another
                    break


def _is_secret(text: str, name: Name, value: Value, settings: bool) -> bool:
    written = text[value.start : value.end]
    if value.way is Way.NEARBY:
        return name.meaning in (Meaning.PASSWORD, Meaning.TOKEN) and _stands_out(written)
    if len(written) < _SHORTEST[name.meaning] or not (look := look_of(written)):
        return False
    if text[name.start : value.start].lower().rstrip("`'\"") == "pass ":  # the verb
        return False
    if value.way in _UNQUOTED and not _is_setting(text, name, value, settings):
        if value.way is Way.LINE or look is Look.WORDS or _is_expression(written, look):
            return False
        if value.way is Way.BESIDE and look is Look.MIXED and not compiled(_UNLIKE_PROSE).fullmatch(written):
            return False
    if look is not Look.RANDOM and compiled(_CONSTANT).fullmatch(written):
        return False
    # After an option, a value needs no sign.
    stated = value.way in _STATED or text.startswith("--", name.start)
    return _is_enough(name.meaning, look, written, value.way, stated=stated)


def _stands_out(word: str) -> bool:
    """Whether a word of a sentence can only be a secret: not a commit's hash, a path or a name in code."""
    return bool(compiled(_OF_EVERY_SORT).fullmatch(word)) and look_of(word) is Look.RANDOM


def _is_enough(meaning: Meaning, look: Look, written: str, way: Way, *, stated: bool) -> bool:
    match meaning:
        case Meaning.PASSWORD if look is Look.WORDS:
            is_label = way not in _UNQUOTED and compiled(_LABEL).match(written)
            is_translation = (written.istitle() and written.isalpha()) or not written.isascii()
            return stated and len(written) >= _SHORTEST_IN_WORDS and not (is_label or is_translation)
        case Meaning.PASSWORD:
            return True
        case Meaning.TOKEN:
            return look is Look.RANDOM or (look is Look.MIXED and stated and any(map(str.isdigit, written)))
        case Meaning.CREDENTIAL | Meaning.LOGIN if way is Way.LATER:
            return look >= Look.MIXED
        case Meaning.CREDENTIAL | Meaning.HINT:
            return look is Look.RANDOM and len(written) >= _SHORTEST[Meaning.HINT]
    return False


def _is_setting(text: str, name: Name, value: Value, settings: bool) -> bool:
    """Whether a value without quotes is sure to be text: in a file of settings, in a tag, or as the shell has it."""
    if value.way is Way.BESIDE:
        return False
    link = text[name.end : value.start]
    if link.endswith(">") and text.startswith("</", value.end):
        return True
    whole = compiled(_END_OF_VALUE).match(text, value.end) is not None
    written = text[name.start : name.end]
    is_property = "." in written and not written.startswith(("self.", "this."))
    return whole and (settings or (link == "=" and (written.isupper() or is_property)))


def _is_expression(written: str, look: Look) -> bool:
    if look is Look.RANDOM and not compiled(_CODE_IN_NOISE).search(written):
        return False
    if written.isidentifier() and compiled(_LABEL).search(written):
        return True
    return bool(compiled(_EXPRESSION).match(written) or compiled(_VARIABLE).fullmatch(written))


def option_secrets(text: str, lowered: str) -> Iterator[Span]:
    """Passwords given to options that are too short to say so."""
    if " -" not in text:
        return
    for program, option in rules().options.items():
        for at in places(program, lowered):
            command = text[at : at + _LONGEST_COMMAND].replace("\\\n", "  ").partition("\n")[0]
            if " -" in command and (found := compiled(option).search(command)) and look_of(found[1]):
                yield Span(at + found.start(1), at + found.end(1), Meaning.PASSWORD.value)
