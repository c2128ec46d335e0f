"""Reads commit messages: their prose, their reasons, and whether they fix or undo something."""

import re

from repotell.indexes.history import Commit

_TRAILER = re.compile(
    r"(?i)^\s*(?:[\w-]+-(?:by|id|to|on|dir|split)\b[\w ]*:|(?:bug|cc|refs?|see|link|urls?|pr|issue|git-svn-id)\s*:"
    r"|(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?|refs?|see(?: also)?|related(?: to)?|part of)\b:?\s*"
    r"(?:\S*#\d|https?:|gh-)"
    r"|follow-?up to\b:?\s*\S+\s*(?:\(?#\d+\)?)?\s*$|\(cherry picked from|this reverts commit|--hg--|branch :"
    r"|https?://\S+\s*$|\[\w+\]:?\s+https?:|[-=]{3,}\s*$|#+ )"
)
_REASON = re.compile(
    r"(?i)\b(?:because|the reasons?|rationale|instead of|rather than|trade-?offs?|on purpose|deliberately|"
    r"intentionally|decided|we chose|alternative(?:ly)?|in order to|so that|to (?:avoid|prevent|allow|ensure)|"
    r"otherwise|the (?:problem|idea|goal|motivation|downside)|this (?:way|allows|avoids|lets|prevents)|due to|"
    r"(?<!ever )since (?:it|we|th\w+|a|an|no\w*|some|all|most)|which means|therefore|(?<=, )so (?:we|it|the|let))\b"
)
_FIX = re.compile(
    r"(?i)\b(?:(?:hot|bug)?fix(?:e[sd]|ing)?|bug|regression|crash\w*|leak|overflow|race|deadlock|repair)\b"
)
_REPORT = re.compile(r"(?im)^(?:reported-by:|bug:|regression (?:from|in|since)\b)")
_COSMETIC = re.compile(
    r"(?i)\b(?:typos?|spelling|grammar|lint\w*|flake8|ruff|mypy|pyright|typing|type (?:hints?|annotations?)|docs?|"
    r"docstrings?|comments?|whitespace|indent\w*|(?:re)?formatt\w+|reformat|style|warnings?|pre-commit|changelog|"
    r"copyright|black|prettier|clang-tidy|checksrc|pyupgrade|tidy-?ups?)\b"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!etc\.)(?<!vs\.)(?<!\.\.\.)\s+(?=[A-Z`\"'(])")
_LONGEST_BODY = 5000


def paragraphs(body: str) -> list[str]:
    """The body's prose, a line for each paragraph or item, without trailers, code or output."""
    body = re.sub(r"(?s)```.*?(?:```|$)|<!--.*?-->", "\n\n", body[:_LONGEST_BODY])
    lines = ("" if _TRAILER.match(line) else line for line in body.split("\n"))
    found = []
    for block in re.split(r"\n\s*\n|\n(?= {0,2}[-*] )", "\n".join(lines)):
        text = " ".join(block.split()).removeprefix("- ").removeprefix("* ")
        letters = sum(character.isalpha() or character == " " for character in text)
        if text and not block.lstrip("\n").startswith(("    ", "\t", ">", "$ ")) and letters > len(text) * 0.8:
            found.append(text)
    return found


def reason(commit: Commit) -> tuple[int, str]:
    """How many signs of reasoning the body has, and its passage with the most."""
    if not commit.body:
        return 0, ""
    scored = [(len(_REASON.findall(text)), text) for text in paragraphs(commit.body)]
    signs, text = max(scored, key=lambda pair: pair[0], default=(0, ""))
    if not signs:
        return 0, text
    sentences = _SENTENCE_END.split(text)
    first = next(at for at, sentence in enumerate(sentences) if _REASON.search(sentence) or at == len(sentences) - 1)
    start = 0 if len(" ".join(sentences[: first + 1])) < 330 else first
    return sum(count for count, _ in scored), " ".join(sentences[start:])


def excerpt(text: str, characters: int, sentences: int = 4) -> str:
    """The first whole sentences that fit, or else the start of the first."""
    kept = ""
    for sentence in _SENTENCE_END.split(text)[:sentences]:
        if len(kept) + len(sentence) > characters:
            return kept or f"{sentence[:characters].rpartition(' ')[0] or sentence[:characters]}…"
        kept = f"{kept} {sentence}".strip()
    return kept


def is_cosmetic(commit: Commit) -> bool:
    return bool(_COSMETIC.search(commit.subject))


def is_revert(commit: Commit) -> bool:
    return (
        bool(re.match(r"(?i)(?:[\w/.()-]+: )?revert(?:s|ed)?\b", commit.subject))
        or "This reverts commit" in commit.body
    )


def is_fix(commit: Commit) -> bool:
    if is_revert(commit) or is_cosmetic(commit):
        return False
    return bool(_FIX.search(commit.subject) or _REPORT.search(commit.body))
