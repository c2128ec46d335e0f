"""The tickets that a subject or a branch names: `SHOP-12`, `#12` or `AB#12`. `Links.issue` links each."""

import re
from collections.abc import Container

# Standards, algorithms and the like are spelled as tickets are.
_NOT_KEYS = (
    "CVE|CWE|GHSA|UTF|UCS|SHA|MD|CRC|ISO|IEC|IEEE|RFC|PEP|ECMA|ES|HTTP|TLS|SSL|AES|RSA|FIPS|PKCS|CP|GMT|UTC|"
    "BSD|GPL|LGPL|AGPL|MPL|PSR|JSR|JDK|GPT|X86|ARM|WIN|COVID"
)
KEY = rf"(?!(?:{_NOT_KEYS})-)[A-Z][A-Z0-9]{{1,9}}-\d{{1,7}}"
"""The pattern of a tracker's key and number."""

_TICKET = re.compile(rf"(?<![\w&/-])(?:{KEY}(?![\w]|\.\d)|(?:AB)?#\d{{1,9}}\b)")
_IN_BRANCH = re.compile(r"(?<![A-Za-z0-9])([A-Za-z][A-Za-z0-9]{1,9}-\d{1,7})(?![A-Za-z0-9]|\.\d)")
_NUMBER_IN_BRANCH = re.compile(
    r"(?:^|/)(?:(?:issues?|gh|bug)[-_/]?#?(\d{1,7})(?![^-_/])|#?(?!(?:19|20)\d\d[-_])([1-9]\d{0,6})[-_](?=[A-Za-z]{2}))",
    re.IGNORECASE,
)


def tickets_in(text: str) -> list[str]:
    """In the order written, each once. GitHub's `GH-12` reads `#12`."""
    return list(dict.fromkeys(re.sub("^GH-", "#", ticket) for ticket in _TICKET.findall(text)))


def tickets_in_branch(branch: str, keys: Container[str] = ()) -> list[str]:
    """`feature/SHOP-12-cards`, `12-cards`, `issue-12`. In lower case a key counts only if it is among `keys`."""
    found = [f"#{named or bare}" for named, bare in _NUMBER_IN_BRANCH.findall(branch)]
    for written in _IN_BRANCH.findall(branch):
        key = written.upper().partition("-")[0]
        if key in keys or (re.fullmatch(KEY, written) and key not in ("GH", "ISSUE", "BUG")):
            found.append(written.upper())
    return list(dict.fromkeys(found))
