"""What a name says of the value that it is given."""

from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from repotell.engine.text.secrets.rules import compiled, rules

_LONGEST = 80
_IN_TWO_WORDS = ("passphrase", "secretkey", "securestring")
_WORD = r"[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+"
_LAST_WORD = r"[A-Za-z]+ $"
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyz0123456789_-.\\"
# Markdown escapes an underscore.
_REST_OF_NAME = rf"(?a)(?:\w|\\_|[.-](?=\w)){{0,{_LONGEST}}}"


class Meaning(StrEnum):
    PASSWORD = "password"
    """A person may have chosen it, so it can look like anything."""
    TOKEN = "token"
    CREDENTIAL = "credential"
    LOGIN = "login"
    HINT = "key"


class Name(NamedTuple):
    start: int
    end: int
    meaning: Meaning


def places(word: str, text: str) -> Iterator[int]:
    at = text.find(word)
    while at >= 0:
        yield at
        at = text.find(word, at + len(word))


def telling_names(text: str, lowered: str) -> Iterator[Name]:
    """The names in the text that speak of a secret, in order."""
    end = 0
    for at in sorted([at for stem in rules().stems if stem in lowered for at in places(stem, lowered)]):
        if at < end:
            continue
        before = lowered[max(end, at - _LONGEST) : at]
        start = at - len(before) + len(before.rstrip(_NAME_CHARACTERS))
        rest = compiled(_REST_OF_NAME).match(text, at)
        end = rest.end() if rest else at
        name = text[start:end]
        if name.lower() == "key" and (before_key := compiled(_LAST_WORD).search(text, max(0, start - 20), start)):
            name = before_key[0] + name  # as in "API key"
        if meaning := meaning_of(name):
            yield Name(start, end, meaning)


@lru_cache(maxsize=1 << 14)
def meaning_of(name: str) -> Meaning | None:
    known = rules()
    words = [_singular(word.lower()) for word in compiled(_WORD).findall(name)]
    if not known.public.isdisjoint(words):
        return None
    if name == "sig":  # of a signed address; other signatures are public
        return Meaning.HINT
    while len(words) > 1 and words[-2:] != ["secure", "string"] and words[-1] in known.neutral:
        words.pop()
    if meaning := _of_last_word(words):
        return meaning
    for count in range(len(words) - 1, 0, -1):
        if words[count] in known.about:
            break
        if _of_last_word(words[:count]) in (Meaning.PASSWORD, Meaning.TOKEN):
            return Meaning.HINT
    return None


def _singular(word: str) -> str:
    return word if word.endswith("ss") else word.removesuffix("s")


def _of_last_word(words: list[str]) -> Meaning | None:
    known = rules()
    before, last = ["", "", *words][-2:]
    if last in known.password or last.endswith(known.password_endings) or before + last in _IN_TWO_WORDS:
        return Meaning.PASSWORD
    key_kind = last.removesuffix("key") or before
    if last.endswith(known.token_endings) or (last.endswith("key") and key_kind in known.key_kinds):
        return Meaning.TOKEN
    if last in known.credential:
        return Meaning.CREDENTIAL
    if last in known.login or (before in known.signers and last in known.signing):
        return Meaning.LOGIN
    return Meaning.HINT if last in known.hint else None
