"""What a value looks like, whatever it is given to."""

import binascii
from enum import IntEnum
from functools import lru_cache

from repotell.engine.text.secrets.rules import compiled, rules

_SHORTEST = 4
_SHORTEST_RANDOM = 12
_JUDGED = 200
_MOST_IN_WORDS = 0.6
_FEWEST_CHANGES = 0.12
_MOST_SEPARATORS = 0.2

_PIECE = r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+"
_SPEAKABLE = r"(?i)(?=.*[aeiouy])(?!.*[^aeiouy]{5}).{3,}"
_UNSPEAKABLE = r"(?=.*[^aeiouy]{5})[a-z]+"
_CHANGE_OF_SORT = r"[a-z](?=[A-Z0-9])|[A-Z](?=[a-z0-9])|[0-9](?=[A-Za-z])"
_HEX = r"(?i)(?:0x)?(?=.*\d)(?=.*[a-f])[0-9a-f-]{16,}"
_OTHER_THING = r"""(?x)
    \s | .*\s$ | .*\[redacted\]
  | [a-z][\w+.-]*:// | arn: | urn: | \[[\da-f:]+\]                       # an address
  | (?:~|\.\.?|[A-Z]:)[/\\] | /\$?[a-z_.-]+(?:/|$)                       # a path
  | [@%$]*[\w./-]+\.[a-z]{2,5}$                                          # a file or a host
  | .*::[A-Za-z_]{3}                                                     # a qualified name
  | [\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}\b                            # an email address
  | [\^~<>=v]*\d+\.[\dx*]+(?:[.\s,|+-].*)?$ | \d{4}-\d\d-\d\d\b          # a version or a date
  | .*(?:a-z\w*\]|A-Z\w*\]|0-9\]|\[[a0A]-|\\[dswbxu]|\(\?[:P=!i<]|\[\^\W)  # a pattern, or bytes
  | \$?\{.*\}$ | \$\(.*\)$ | <.*>$ | \[.*\]$ | %.*%$ | @\w+@$ | __\w+__$  # filled in later
  | %[.*\d]*s\W | %\.\*s | %\w{3,}\[                                     # a format
  | [+.,].*[+.,]$ | [,;)]+(?:\s|$)                                       # the code between two strings
  | ENC[\[(] | sha\d+[:-] | ssh-(?:rsa|ed25519)\s | pk_(?:live|test)_ | pk\.eyJ  # encrypted, or public
"""
_TEMPLATE = (
    r"\$[{(]|\{[{\w]*\}|\{[{%]|#\{|<%|"
    r"^[$%][A-Za-z_][\w:.\[\]]*$|%[-.*\d]*[sd]\b|%\(|[$%][A-Z_]{3}|(?i:x{4})|\*{3}|\.{3}|…"
)
_DECORATION = r"%[0-9a-f]{2}|\d$|[\W_]"
_SYMBOL = r"[!@#$%^&*+=?~]"


class Look(IntEnum):
    """How much a value looks like a secret."""

    NOT = 0
    WORDS = 1
    MIXED = 2
    """Words with digits or symbols, as people make passwords."""
    RANDOM = 3


def look_of(value: str) -> Look:
    return _look_of(value[:_JUDGED]) if len(value) >= _SHORTEST else Look.NOT


@lru_cache(maxsize=1 << 12)
def _look_of(value: str) -> Look:
    if compiled(_OTHER_THING).match(value):
        return Look.NOT
    if password := _in_basic_credentials(value):
        return Look.RANDOM if look_of(password) else Look.NOT
    plain = compiled(f"(?i){rules().technical}").sub("", value)
    if _is_random(value, plain):
        return Look.RANDOM
    if compiled(_TEMPLATE).search(value) or len(set(value)) == 1:
        return Look.NOT
    if " " in value:
        return Look.WORDS if _is_passphrase(value) else Look.NOT
    if _is_stock(compiled(_DECORATION).sub("", plain.lower())):
        return Look.NOT
    if len(plain) >= _SHORTEST_RANDOM and compiled(_UNSPEAKABLE).fullmatch(plain):
        return Look.MIXED
    if compiled(r"[^\W\d_]").search(plain) and compiled(rf"\d|{_SYMBOL}").search(plain):
        return Look.MIXED
    return Look.WORDS


def _in_basic_credentials(value: str) -> str:
    """The password, if this is `user:password` in base64."""
    try:
        decoded = binascii.a2b_base64(value, strict_mode=True).decode("ascii")
    except ValueError:
        return ""
    return decoded.partition(":")[2] if decoded.isprintable() else ""


def _is_random(value: str, plain: str) -> bool:
    """It keeps changing between digits, capitals and small letters, and little of it can be read as words."""
    if len(plain) < _SHORTEST_RANDOM or value.count(" ") * 12 > len(value) or not value.rstrip("…").isascii():
        return False
    if compiled(_HEX).fullmatch(value):
        return True
    alphanumeric = sum(map(str.isalnum, plain))
    if len(compiled(_CHANGE_OF_SORT).findall(plain)) <= _FEWEST_CHANGES * alphanumeric:
        return False
    if sum(map(value.count, "_-./")) > _MOST_SEPARATORS * len(value):
        return False
    in_words = sum(len(piece) for piece in compiled(_PIECE).findall(plain) if _is_word(piece, plain))
    return in_words < _MOST_IN_WORDS * alphanumeric


def _is_word(piece: str, whole: str) -> bool:
    if len(piece) <= 3 and len(whole) >= 24 and "_" not in whole:  # a long random text has many by chance
        return False
    return bool(compiled(_SPEAKABLE).fullmatch(piece))


def _is_passphrase(value: str) -> bool:
    """Unlike a message or a label, it has no sentence's capital, punctuation or small words."""
    words = value.split(" ")
    return all(word.isascii() and word.isalnum() and word.islower() for word in words) and not (
        rules().stock.intersection(words) or min(map(len, words)) < 3
    )


def _is_stock(letters: str) -> bool:
    """Whether it is stock words run together, such as `mytestpassword`."""
    stock, ends = rules().stock, [0]
    for end in range(1, len(letters) + 1):
        if any(letters[start:end] in stock for start in ends[-6:]):
            ends.append(end)
    return ends[-1] == len(letters)
