"""Whether a commit is a fix, is cosmetic, or only moves code about. What its author declares outranks its words."""

import re

from repotell.engine.history.pull_requests import subject_of
from repotell.engine.history.reverts import is_revert
from repotell.engine.history.trailers import cites_bug
from repotell.engine.history.vocabulary import says
from repotell.indexes.history import Commit

_SUBSTANTIAL = ("added", "breaking", "security", "performance")
_SLIP = re.compile(r"(?i)\b(?:typos?|(?:mis)?spell(?:ings?|ed)|grammar|(?:broken|dead) links?|white.?space)\b")


def is_cosmetic(commit: Commit) -> bool:
    """Whether it is about prose, layout or a linter, and leaves what the code does alone."""
    subject = subject_of(commit)
    words = subject.component if subject.declared in _SUBSTANTIAL else commit.subject
    return says("proofreading", words) or says("cosmetic", words)


def is_upkeep(commit: Commit) -> bool:
    """Whether it only raises a version or mends a typo, which takes no knowledge of the code."""
    subject = subject_of(commit)
    if subject.declared == "dependencies" or says("dependencies", subject.text):
        return True
    return subject.declared not in _SUBSTANTIAL and bool(_SLIP.search(commit.subject))


def is_reshuffle(commit: Commit) -> bool:
    """Whether it moves code about, which leaves many lines but decides little."""
    return says("reshuffle", commit.subject)


def is_fix(commit: Commit) -> bool:
    if is_revert(commit) or is_cosmetic(commit):
        return False
    subject = subject_of(commit)
    if subject.declared in ("fixed", "security"):
        return True
    if subject.declared == "added":
        return False
    return says("fixed", subject.text) or says("mending", commit.subject) or cites_bug(commit.body)
