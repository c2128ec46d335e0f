"""The lines of a message that are not prose: who helped, and which issues and commits it refers to."""

import re

from repotell.engine.forges.messages import squashed_authors, work_items
from repotell.engine.forges.tickets import KEY
from repotell.indexes.history import Identity

_CREDIT = r"[\w-]+-(?:by|id)\b[\w ]*:"
_REFERENCES = (
    r"[\w-]+-(?:to|on|dir|split)\b[\w ]*:",
    r"(?:bug|cc|refs?|see|link|urls?|pr|issue|related work items|reverts)\s*:",
    r"(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?|refs?|see(?: also)?|related(?: to)?|part of)\b:?\s*"
    r"(?:\S*#\d|https?:|gh-|(?:[a-z]+-)?\d+\.?\s*$)",
    r"follow-?up to\b:?\s*\S+\s*(?:\(?#\d+\)?)?\s*$",
    r"\(cherry picked from|this reverts commit|--hg--|branch :|for more information, see|\[\w+\]:?\s+https?:",
)
_TRAILER = re.compile(rf"\s*(?:{'|'.join((_CREDIT, *_REFERENCES))})", re.I)
_CREDIT_LINE = re.compile(rf"^[ \t]*{_CREDIT}.*", re.I | re.M)
_CO_AUTHOR = re.compile(r"^[ \t]*co-authored[- ]by:[ \t]*([^<>\n]{1,200}?)[ \t]*<([^<>\n]{0,200})>", re.I | re.M)
_REVIEWER = re.compile(r"^(?:reviewed|approved)-by:[ \t]*([^<>\n]{1,200})(?:<([^<>\n]{0,200})>)?", re.I | re.M)
# These start at a line end, which `re` finds far sooner than a `^`.
_CLOSES = re.compile(rf"\n(?i:fix(?:e[sd])?|close[sd]?|resolve[sd]?):? ((?:AB)?#\d{{1,9}}|{KEY})\b")
_BUG = r"reported-by:|bug:|regression (?:from|in|since)\b"
_BUG_LINE = re.compile(rf"\n(?:{_BUG})", re.I)
_REPORT_LINE = re.compile(rf"\n(?:{_BUG}|fixes:? (?:#|http))", re.I)


def is_trailer(line: str) -> bool:
    return _TRAILER.match(line) is not None


def without_credits(body: str) -> str:
    """Without sign-offs and ids. References stay, since people search for them and follow them."""
    return _CREDIT_LINE.sub("", body).strip()


def co_authors(body: str) -> list[Identity]:
    return [Identity(*match) for match in (*_CO_AUTHOR.findall(body), *squashed_authors(body))] if "<" in body else []


def closed_issues(body: str) -> list[str]:
    return [*_CLOSES.findall(f"\n{body}"), *work_items(body)] if "#" in body or "-" in body else []


def cites_bug(body: str) -> bool:
    return _BUG_LINE.search(f"\n{body}") is not None


def answers_report(body: str) -> bool:
    """Wider than `cites_bug`: people write "Fixes #12" of a wish too."""
    return _REPORT_LINE.search(f"\n{body}") is not None


def credited_reviewers(body: str) -> list[Identity]:
    """Those who are said to have reviewed or approved a commit. The address may be empty."""
    return [Identity(name.strip(), email) for name, email in _REVIEWER.findall(body)] if "-by:" in body.lower() else []
