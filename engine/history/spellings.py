"""What an author's name and address say about who they are."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from repotell.engine.text.folding import folded

_NOREPLY = {
    "github": re.compile(r"(?:(\d+)\+)?(.+)@users\.noreply\.github\.com"),
    "gitlab": re.compile(r"(?:(\d+)-)?(.+)@users\.noreply\.gitlab\.com"),
    "codeberg": re.compile(r"(?:(\d+)\+)?(.+)@noreply\.codeberg\.org"),
}
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_LONG_HANDLE = 6
_UNSPACED_NAME = re.compile(r"[\u3400-\u9fff\uac00-\ud7a3]{3,5}")
"""Chinese, Japanese and Korean names have no space. With two characters, one may be a first name."""
_PLACEHOLDER_WORDS = frozenset(
    {"your", "name", "username", "user", "unknown", "author", "anonymous", "admin", "administrator", "root", "default"}
    | {"firstname", "lastname", "first", "surname", "test", "ubuntu", "git", "github", "none", "developer", "account"}
)
_PLACEHOLDER_NAMES = frozenset(
    {
        "doe john",
        "doe jane",
        "lisa mona",
        "bar foo",
        "max mustermann",
        "nom votre",
        "dein name",
        "nome seu",
        "nombre tu",
    }
    | {"air macbook", "macbook pro", "mac mini", "你的名字"}
)
_PLACEHOLDER_ADDRESS = re.compile(
    r"(?:you|your[._-]?(?:e-?mail|name)?(?:[._-]?address)?|no[._-]?reply|do-?not-?reply|none|nobody|unknown|anonymous|"
    r"devnull|null|root|ubuntu|vagrant|ec2-user|pi)@.*|"
    r"(?:e?-?mail|user(?:name)?|name|me|test|admin|git|john\.?doe)@(?:(?:example|email|domain|test)\.\w+|local.*)|"
    r"[\W_]*(?:none|unknown|null|n/a|e-?mail|noreply)?[\W_]*|@.*|git@github\.com"
)


class Account(NamedTuple):
    """`number` outlasts a change of `login`, but older addresses lack it."""

    forge: str
    number: str | None
    login: str


@lru_cache(maxsize=1 << 14)
def fold(text: str) -> str:
    """Lower case, without accents or punctuation, and with one space between words."""
    return " ".join(re.findall(r"[^\W_]+", re.sub("['’]", "", folded(text))))


def foldings(name: str) -> set[str]:
    """Müller is written Muller and Mueller."""
    if name.isascii():
        return {fold(name)}
    return {fold(name), fold(unicodedata.normalize("NFC", name).casefold().translate(_SPELLED_OUT))}


def forge_account(email: str) -> Account | None:
    """The account behind a forge's noreply address."""
    for forge, pattern in _NOREPLY.items():
        if match := pattern.fullmatch(email.casefold()):
            return Account(forge, match[1], match[2])
    return None


@lru_cache(maxsize=1 << 14)
def full_name_keys(name: str) -> frozenset[str]:
    """What is the same in any order, case or accents. Empty for a first name, a handle or a placeholder."""
    name = re.sub(r"\(.*?\)", " ", name)
    # Jean-Pierre is one part, and an initial is none.
    parts = [part for part in map(fold, re.split(r"[\s,._]+", name)) if len(part) > 1 and not part.isdigit()]
    unspaced = "".join(name.split())
    if _UNSPACED_NAME.fullmatch(unspaced):
        return frozenset([unspaced]) - _PLACEHOLDER_NAMES
    if len(parts) < 2 or "@" in name or not _PLACEHOLDER_WORDS.isdisjoint(fold(name).split()):
        return frozenset()
    return frozenset(" ".join(sorted(spelling.split())) for spelling in foldings(name)) - _PLACEHOLDER_NAMES


def is_handle(name: str, email: str) -> bool:
    """Whether a name that is also someone's login stands for that login, and is no first name such as `Sam`.

    It does if it looks like `MSP-Greg` or `ana42`, or is long and either in lower case or in an address of their own.
    """
    if " " in name or _is_placeholder_word(name):
        return False
    if re.search("[a-z]", name) and re.search(r"\d|[A-Z]{3}", name):
        return True
    return len(name) >= _LONG_HANDLE and (
        name.islower() or (name.casefold() in email.casefold() and not forge_account(email))
    )


def _is_placeholder_word(name: str) -> bool:
    return re.sub(r"[\W\d_]", "", name).casefold() in _PLACEHOLDER_WORDS


def is_placeholder_address(email: str) -> bool:
    return bool(_PLACEHOLDER_ADDRESS.fullmatch(email.casefold()))
