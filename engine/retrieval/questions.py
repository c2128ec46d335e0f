"""What kind of question was asked, and what it is about."""

import re
from dataclasses import dataclass
from enum import StrEnum

from repotell.engine.retrieval.query import STOP_WORDS, Query, parse
from repotell.engine.retrieval.terms import words


class Kind(StrEnum):
    CALLERS = "callers"
    RELEASE = "release"
    WHY = "why"
    WHO = "who"
    WHEN = "when"
    HOW = "how"


_WRITING = (
    r"wrote|writes?|written|authors?|authored|add(?:ed)?|introduced?|created?|made|built|implemented|change[ds]?|"
    r"modif(?:y|ied)|touch(?:ed)?|edit(?:ed)?|updated?|land(?:ed)?|merged|ship(?:ped|s)?|released?|appear(?:ed)?"
)
_UNDOING = r"fix(?:e[ds])?|removed?|deleted?|drop(?:ped)?|deprecated?|renamed?|revert(?:ed)?|broke|bug|regression"
_KNOWING = r"owns?|owners?|maintains?|maintainers?|knows?|experts?|ask|talk|responsible|work(?:s|ed)?|review|most|best"
_KINDS = {
    Kind.CALLERS: r"\b(?:who|what|which \w+) (?:calls?|uses?|invokes?|references?)\b|\b(?:callers|usages|uses) of\b|"
    r"\bwhere (?:is|are) \S+ (?:called|used|invoked|referenced)\b",
    Kind.RELEASE: r"\b(?:which|what)(?: (?:is|was) the \w+)? (?:release|version|tag)\b(?! of| number| notes).*"
    rf"\b(?:first|had|has(?! to)|got|contain\w*|includ\w+|{_WRITING}|{_UNDOING})\b|"
    r"\b(?:since (?:which|what)|the (?:first|earliest)) (?:release|version)\b|"
    r"^(?:has|is|was) .* (?:released|shipped)(?: yet)?\W*$",
    Kind.WHY: r"\bwhy\b|\b(?:rationale|motivation|how come)\b|\bthe reason\b",
    Kind.WHO: r"^\W*who(?:m|se)?\b(?! (?:can(?! i\b| we\b)|may|gets|receives|(?:is|are) (?:allowed|able|notified))\b)|"
    rf"\b(?:who|which (?:person|people|developers?)) (?:\w+ )?(?:{_WRITING}|{_UNDOING}|{_KNOWING})\b",
    Kind.WHEN: r"\bwhen (?:was|were|did)\b|\bsince when\b|\bhow (?:long ago|old)\b|\b(?:which|what) commits?\b|"
    r"\bhistory of\b|\bwhat (?:has )?changed\b",
}
_FRAME = re.compile(
    rf"(?<![\w./:-])(?:{_WRITING}|{_KNOWING}|first|earliest|last|latest|recent(?:ly)?|originally|since|ago|old|yet|"
    r"commits?|history|version|tag|contain(?:s|ed)?|include[ds]?|got|person|people|developers?|code|file|folder|"
    r"project)(?![\w/-]|\.\w)",
    re.IGNORECASE,
)
_COURTESY = re.compile(
    r"\b(?:(?:do a |take a )?deep[ -]dive(?: into| on)?|^\W*(?:research|investigate|trace|describe)|"
    r"in (?:detail|depth)|this project|(?:this|the) code ?base|"
    r"the reason(?: for)?|rationale|motivation|how come|walk me through)\b",
    re.IGNORECASE,
)
_LOCATION = re.compile(r"([^\s`'\"(]+?)(?::|#L| lines? )(\d{1,9})(?:[-–]L?(\d{1,9}))?")
_POINTER = re.compile(r"\b(?:it|its|that|this|those|these|they|them)\b", re.IGNORECASE)
_BARE_WORDS = STOP_WORDS | {
    "fix",
    "fixed",
    "change",
    "feature",
    "one",
    "work",
    "works",
    "function",
    "way",
    "like",
    "more",
}


@dataclass(frozen=True)
class Question:
    text: str
    kind: Kind
    subject: Query
    """What is left to search for, without the words that only frame the question."""
    location: tuple[str, int, int] | None
    about_latest: bool
    """Whether it asks about the last change, not the first."""
    about_origin: bool
    about_event: bool
    """Whether it is about a fix or a removal, which only a commit's message can show."""
    vague: bool
    """Whether it names no subject at all."""


def read_question(text: str, context: str = "") -> Question:
    """A question that only points back, as "why is that?" does, takes its subject from the conversation."""
    text = parse(text).text
    start = text[:1000]
    kind = next((kind for kind, pattern in _KINDS.items() if re.search(pattern, start, re.IGNORECASE)), Kind.HOW)
    subject = _COURTESY.sub(" ", text)
    if kind in (Kind.WHO, Kind.WHEN, Kind.RELEASE):
        subject = _FRAME.sub(" ", subject)
    vague = all(word.lower() in _BARE_WORDS for word in words(subject))
    if (vague or (_POINTER.search(subject) and len(parse(f"{subject} x").words) < 4)) and (
        earlier := _earlier(context, kind)
    ):
        subject, vague = earlier if vague else f"{subject} {earlier}", False
    place = _LOCATION.search(subject[:1000])
    first, last = sorted((int(place[2]), int(place[3] or place[2]))) if place else (0, 0)
    return Question(
        text,
        kind,
        parse(subject if words(subject) else text),
        (place[1], first, last) if place else None,
        bool(re.search(r"\b(?:last|latest|recent(?:ly)?|changed?|modif(?:y|ied)|history of)\b", start, re.IGNORECASE)),
        bool(re.search(r"\b(?:first|originally|add(?:ed)?|introduced?|created?)\b", start, re.IGNORECASE)),
        bool(re.search(rf"(?<![\w./-])(?:{_UNDOING})(?![\w/-]|\.\w)", start, re.IGNORECASE)),
        vague,
    )


def _earlier(context: str, kind: Kind) -> str:
    """The commit that the last answer cited first, for a question of history, or else what was asked before."""
    asked = list(re.finditer(r"^User: (.*)$", context, re.MULTILINE))
    cited = re.search(r"`([0-9a-f]{7,64})`", context[asked[-1].end() if asked else 0 :])
    if cited and kind in (Kind.WHO, Kind.WHEN, Kind.RELEASE):
        return cited[1]
    before = (read_question(line[1]) for line in reversed(asked) if line[1].strip())
    return next((question.subject.text for question in before if not question.vague), "")
