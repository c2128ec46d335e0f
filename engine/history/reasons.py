"""The prose of a commit's message, and the reason that it gives."""

import re

from repotell.engine.history.trailers import is_trailer
from repotell.engine.text.sentences import excerpt, split_sentences
from repotell.indexes.history import Commit

_REASON = re.compile(
    r"(?i)\b(?:because|the reasons?|rationale|trade-?offs?|on purpose|deliberately|intentionally|decided|"
    r"(?:we|I) chose|in order to|so that|to (?:avoid|prevent|ensure)|the (?:problem|idea|goal|motivation|downside)|"
    r"this (?:way|avoids|prevents)|(?<!ever )since (?:it|we|th\w+|an?|no\w*|some|all|most)|therefore)\b"
)
_HINT = re.compile(
    r"(?i)\b(?:instead|rather than|alternative(?:ly)?|otherwise|due to|to allow|this (?:allows|lets|makes|means)|"
    r"previously|no longer|which means|(?<!this )(?:avoids|prevents)|caused|(?<=, )so)\b"
)
_HEADING_OR_RULE = re.compile(r"\s*(?:[-=]{3,}|#+ )")
_LINK = re.compile(r"https?://\S+")
_LONGEST_BODY = 5000


def paragraphs(body: str) -> list[str]:
    """The body's prose, a line for each paragraph or item, without trailers, code or output."""
    body = re.sub(r"(?s)```.*?(?:```|$)|<!--.*?-->", "\n\n", body[:_LONGEST_BODY])
    lines = [""]
    for line in body.split("\n"):
        lone_link = re.fullmatch(r"\s*https?://\S+\s*", line) and not lines[-1][-1:].isalpha()
        lines.append("" if lone_link or is_trailer(line) or _HEADING_OR_RULE.match(line) else line)
    found, squashed = [], body.startswith("* ") and "\n\n* " in body
    for block in re.split(r"\n\s*\n|\n(?= {0,2}[-*] )", "\n".join(lines)):
        text = " ".join(block.split()).removeprefix("- ").removeprefix("* ")
        plain = _LINK.sub("link", text)
        is_words = sum(character.isalpha() or character == " " for character in plain) > len(plain) * 0.8
        # A forge lists the subjects of the commits that it squashed, and those explain nothing.
        if squashed and block.strip().startswith("* ") and "\n" not in block.strip() and not _REASON.search(text):
            continue
        if is_words and not block.lstrip("\n").startswith(("    ", "\t", ">", "$ ")):
            found.append(text)
    return found


def has_reason(sentence: str) -> bool:
    """Be it only a hint."""
    return bool(_REASON.search(sentence) or _HINT.search(sentence))


def gives_reason(commit: Commit) -> bool:
    """In its subject or its body, be it only a hint."""
    return bool(reasoning(commit) or has_reason(commit.subject))


def reasoning(commit: Commit) -> float:
    """How much of a reason the body gives: 1 for each clear sign of one, and less for a hint."""
    prose = " ".join(paragraphs(commit.body))
    return min(len(_REASON.findall(prose)), 3) + min(len(_HINT.findall(prose)), 3) * 0.25


def reason(commit: Commit, characters: int) -> str:
    """The body's opening, which sets the scene, and the first sentence that gives a reason."""
    sentences = [
        sentence if sentence.rstrip("\"')”*").endswith((".", "!", "?")) else f"{sentence.rstrip(':;,')}."
        for paragraph in paragraphs(commit.body)
        for sentence in split_sentences(paragraph)
        # What a colon introduces has been left out.
        if not sentence.endswith(":") or _REASON.search(sentence)
    ]
    if not sentences:
        return ""
    signs = (at for sign in (_REASON, _HINT) for at, sentence in enumerate(sentences) if sign.search(sentence))
    at = next(signs, 0)
    if len(" ".join(sentences[: at + 1])) <= characters or not at:
        return excerpt(" ".join(sentences), characters, max(at + 2, 3))
    why = excerpt(sentences[at], characters * 2 // 3)
    return f"{excerpt(' '.join(sentences[:at]), characters - len(why), 2)} … {why}".replace("… …", "…")
