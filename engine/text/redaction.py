"""Keeps keys and credentials out of prompts, documents and transcripts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

REDACTED = "[redacted]"

_SECRET_NAME = (
    r"(?:pass(?:word|wd|phrase)|secret|token|(?:api|access|private|account|auth|signing|encryption|master|license)[_-]?key"
    r"|credentials?|pwd|[_-]pass)"
)
_PRIVATE_KEY = (
    r"(-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?:(?s:.{0,12000}?)-----END [A-Z ]{1,50}-----|"
    r"(?:[\s\"'+-]|\\n)*(?:[A-Za-z0-9+/=]{16,}(?:[\s\"'+-]|\\n)*)+))"
)
# Each rule: text that a line must hold, which is far cheaper to test, and a pattern whose last group is the secret.
_RULES = (
    (("://",), r"://([^\s/:@'\"<>]{0,200}:[^\s/'\"<>]{1,500}|[\w-]{20,500})(?=@[\w\[])"),
    (("hooks.slack.com", "/api/webhooks/"), r"(?:hooks\.slack\.com/services|/api/webhooks)/([\w/-]{20,})"),
    (("akia", "asia", "aiza"), r"\b((?:AKIA|ASIA)[A-Z0-9]{16}\b|AIza[\w-]{35})"),
    (
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "npm_", "hf_", "pypi-age", "xox"),
        r"\b((?:gh[pousr]|npm|hf)_[A-Za-z0-9]{30,}|github_pat_\w{20,}|glpat-[\w-]{20,}|pypi-AgE[\w-]{30,}|xox[a-z]-[\w-]{10,})",
    ),
    (
        ("sk-", "k_live_", "k_test_", "sg."),
        r"\b(sk-(?=[\w-]{0,200}\d)[\w-]{20,}|[sr]k_(?:live|test)_\w{10,}|SG\.[\w-]{20,}\.[\w-]{20,})",
    ),
    (("eyj",), r"\b(eyJ[\w-]{8,2000}\.eyJ[\w-]{8,8000}\.[\w-]{8,})"),
    (("bearer ", "basic "), r"\b(?:[Bb]earer|Basic) ((?=[\w.~+/-]{0,200}[\d=])[\w.~+/-]{16,}=*)"),
    (("authorization",), r"""(?i)authorization["']?: {0,8}["']?(?:token|apikey) ([\w.~+/=-]{16,})"""),
    (("curl ",), r"""\bcurl\b.{0,300}? (?:-u|--user)[ =]["']?[\w.@-]+:([^\s"'$<{]{4,500})"""),
    (
        ("pass", "secret", "token", "key"),
        rf"""(?:--(?:[a-z]+-)?{_SECRET_NAME} ["']?|<(?i:{_SECRET_NAME})>)"""
        r"""((?=[^\s<]{0,200}\d)[\w+/!@#%^*=-]{7,500})(?![\w.])""",
    ),
    (
        ("passw", "secret", "token", "key"),
        # As the shell and .env files write it: with no spaces, the value is a literal.
        rf"""(?m)^[+ -]?[ \t]{{0,20}}(?:export |ENV |- )?[A-Z_]{{0,60}}{_SECRET_NAME.upper()}(?:_KEY)?="""
        r"""([A-Za-z](?=[\w+/-]{0,200}[a-z])[\w+/-]{7,500})(?=\r?$)""",
    ),
    (
        ("passw", "secret", "api"),
        # These names leave no doubt, unless the value is only a label, such as "Password".
        r"""(?i)(?:passw(?:or)?d|secret(?:_?key)?|api_?key)["']? {0,8}[:=] {0,8}["']"""
        r"""((?![\w-]{0,40}(?:pass|secret|key|required|optional))[\w-]{8,500})(?=["'])""",
    ),
    (
        ("pass", "pwd", "secret", "token", "key", "credential"),
        # A literal with a digit or symbol, given to a name that means a secret. Code like `token = next()` stays.
        rf"""(?i:{_SECRET_NAME}(?:[_-]?key)?)["']?[ \t]{{0,8}}(?::=|=>|[:=])[ \t]{{0,8}}"""
        r"""(?:["']((?=[^\s"']{0,200}[\d!@#%^&*+])[^\s"'{}<>$]{6,500})(?=["'])|"""
        r"""((?=[^\s"']{0,200}\d)(?=[^\s"']{0,200}[A-Za-z])[\w+/!@#%^*=-]{7,500})(?![\w.(\[+/!@#%^*=-]*[\w(\[]))""",
    ),
)
_HINTS = tuple({hint for hints, _ in _RULES for hint in hints})


@dataclass(frozen=True, order=True)
class Secret:
    """`text[start:end]` is the secret. `kind` names it for a reader, as in "private key"."""

    start: int
    end: int
    kind: str


def find_secrets(text: str, path: str = "") -> list[Secret]:
    """The secrets in the text, in order and without overlaps. `path` names the file that it came from, if any."""
    found = []
    if "PRIVATE KEY" in text:
        found = [Secret(*match.span(1), "private key") for match in re.finditer(_PRIVATE_KEY, text)]
    if any(map(text.lower().__contains__, _HINTS)):
        start = 0
        for line in text.split("\n"):
            found.extend(_in_line(line, start))
            start += len(line) + 1
    apart: list[Secret] = []
    for secret in sorted(found):
        if apart and secret.start < apart[-1].end:
            apart[-1] = Secret(apart[-1].start, max(apart[-1].end, secret.end), apart[-1].kind)
        else:
            apart.append(secret)
    return apart


def redact(text: str, path: str = "") -> str:
    """The text with each secret replaced, and with as many lines as before."""
    pieces, done = [], 0
    for secret in find_secrets(text, path):
        pieces += [text[done : secret.start], REDACTED, "\n" * text.count("\n", secret.start, secret.end)]
        done = secret.end
    return "".join(pieces) + text[done:]


def _in_line(line: str, start: int) -> Iterator[Secret]:
    lowered = line.lower()
    for hints, pattern in _RULES:
        if any(map(lowered.__contains__, hints)):
            for match in re.finditer(pattern, line):
                first, last = match.span(match.lastindex or 0)
                yield Secret(start + first, start + last, "credential")
