"""What kind of question was asked, and what it is about."""

import re
from dataclasses import dataclass
from enum import StrEnum

from repotell.engine.retrieval.query import STOP_WORDS, Query, parse
from repotell.engine.retrieval.terms import words


class Kind(StrEnum):
    CALLERS = "callers"
    CALLEES = "callees"
    RELEASE = "release"
    WHY = "why"
    WHO = "who"
    WHEN = "when"
    HOW = "how"

    @property
    def from_git(self) -> bool:
        return self in (Kind.WHO, Kind.WHEN, Kind.RELEASE)

    @property
    def from_graph(self) -> bool:
        return self in (Kind.CALLERS, Kind.CALLEES)


_WRITING = (
    r"wrote|writes?|written|authors?|authored|add(?:ed)?|introduced?|created?|made|built|implemented|change[ds]?|"
    r"modif(?:y|ied)|touch(?:ed)?|edit(?:ed)?|updated?|land(?:ed)?|merged|ship(?:ped|s)?|released?|appear(?:ed)?"
)
_REMOVING = r"removed?|deleted?|drop(?:ped)?|renamed?|happened to"
_UNDOING = rf"{_REMOVING}|fix(?:e[ds])?|deprecated?|revert(?:ed)?|broke|bug|regression"
_USING = r"calls?|uses?|invokes?|references?|imports?|depends? on"
_USED = r"called|used|invoked|referenced|imported"
_IN_VERSION = r"in v?\d+\.\d[\w.-]*\W*$"
_DEEDS = re.compile(
    r"^what (?:did|has) (.{1,80}?) (?:last )?(?:changed?|do|done|commit(?:ted)?|(?:been )?work(?:ed|ing)? on)"
    r"(?: last| lately| recently| here)?\W*$",
    re.IGNORECASE,
)
_KNOWING = r"owns?|owners?|maintains?|maintainers?|knows?|experts?|ask|talk|responsible|work(?:s|ed)?|review|most|best"
_KINDS = {
    Kind.CALLERS: rf"\b(?:who|what(?: \w+s)?|which \w+) (?:{_USING})\b|\b(?:callers|usages|uses) of\b|"
    rf"\bwhere (?:is|are) \S+ (?:{_USED})\b",
    Kind.CALLEES: r"\b(?:what|which)(?: \w+)? does (?:\S+ (?:call|invoke)|\S+\.\S+ (?:import|depend on))\W*$",
    Kind.RELEASE: r"\b(?:which|what)(?: (?:is|was) the \w+)? (?:release|version|tag)\b(?! of| number| notes).*"
    rf"\b(?:first|had|has(?! to)|got|contain\w*|includ\w+|{_WRITING}|{_UNDOING})\b|"
    r"\b(?:since (?:which|what)|the (?:first|earliest)) (?:release|version)\b|"
    rf"^(?:has|is|was) .* (?:released|shipped)(?: yet)?\W*$|^(?:is|was) .* {_IN_VERSION}|"
    r"^(?:what|which|when)(?:'s| is| was) the (?:latest|last|newest|most recent) (?:release|version|tag)\W*$",
    Kind.WHY: r"\bwhy\b|\b(?:rationale|motivation|how come)\b|\bthe reason\b",
    Kind.WHO: r"^\W*who(?:m|se)?\b(?! (?:can(?! i\b| we\b)|may|gets|receives|(?:is|are) (?:allowed|able|notified))\b)|"
    rf"\b(?:who|which (?:person|people|developers?)) (?:\w+ )?(?:{_WRITING}|{_UNDOING}|{_KNOWING})\b",
    Kind.WHEN: r"\bwhen (?:was|were|did)\b|\bsince when\b|\bhow (?:long ago|old)\b|\b(?:which|what) commits?\b|"
    r"\bhistory of\b|\bwhat (?:has )?(?:changed|happened to)\b|\bthe (?:first|last|latest|recent) commits?\W*$",
}
_FRAME = re.compile(
    rf"(?<![\w./:-])(?:{_WRITING}|{_KNOWING}|first|earliest|last|latest|recent(?:ly)?|originally|since|ago|old|yet|"
    r"newest|commits?|history|version|tag(?:ged)?|contain(?:s|ed)?|include[ds]?|got|person|people|developers?|code|"
    r"file|folder|project|(?:pr|pull request|issue)(?= #?\d))(?![\w/-]|\.\w)",
    re.IGNORECASE,
)
_USE_FRAME = re.compile(
    rf"(?<!\S)(?:{_USING}|{_USED}|callers|usages|(?:function|method|file|module)s?)(?=[\s?]|$)", re.IGNORECASE
)
_COURTESY = re.compile(
    r"\b(?:(?:do a |take a )?deep[ -]dive(?: into| on)?|^\W*(?:research|investigate|trace|describe)|"
    r"in (?:detail|depth)|this project|(?:this|the) code ?base|"
    r"(?:across|in) (?:all |any of )?(?:of )?(?:my|our|the|these) repo(?:s|sitories)|"
    r"the reason(?: for)?|rationale|motivation|how come|walk me through)\b",
    re.IGNORECASE,
)
_LOCATION = re.compile(r"([^\s`'\"(]+?)(?::|#L| lines? )(\d{1,9})(?:[-–]L?(\d{1,9}))?")
_LINES_OF = re.compile(r"\blines? (\d{1,9})(?:(?: ?[-–] ?| to )(\d{1,9}))? (?:of|in) [`'\"]?([^\s`'\"?,]+)")
_POINTER = re.compile(r"\b(?:it|its|that|this|those|these|they|them)\b", re.IGNORECASE)
_BARE_WORDS = STOP_WORDS | {
    "fix",
    "fixed",
    "change",
    "feature",
    "function",
    "one",
    "work",
    "works",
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
    about_removal: bool
    person: str | None
    """Who is meant, as written, if it asks what someone has done."""
    vague: bool
    """Whether it names no subject at all."""


def read_question(text: str, context: str = "") -> Question:
    """A question that only points back, as "why is that?" does, takes its subject from the conversation."""
    text = parse(text).text
    start = text[:1000]
    kind = next((kind for kind, pattern in _KINDS.items() if re.search(pattern, start, re.IGNORECASE)), Kind.HOW)
    subject = _COURTESY.sub(" ", text)
    if kind.from_git:
        subject = _FRAME.sub(" ", re.sub(_IN_VERSION, "", subject) if kind is Kind.RELEASE else subject)
    elif kind.from_graph:
        subject = _USE_FRAME.sub(" ", subject)
    vague = all(word.lower() in _BARE_WORDS for word in words(subject))
    if (vague or (_POINTER.search(subject) and len(parse(f"{subject} x").words) < 4)) and (
        earlier := _earlier(context, kind)
    ):
        subject, vague = earlier if vague else f"{subject} {earlier}", False

    def says(pattern: str) -> bool:
        return bool(re.search(rf"(?<![\w./-])(?:{pattern})(?![\w/-]|\.\w)", start, re.IGNORECASE))

    return Question(
        text,
        kind,
        parse(subject if words(subject) else text),
        _location(subject[:1000]),
        about_latest=says(r"last|latest|newest|recent(?:ly)?|changed?|set|modif(?:y|ied)|history of"),
        about_origin=says(r"first|earliest|originally|add(?:ed)?|introduced?|created?"),
        about_event=says(_UNDOING),
        about_removal=says(_REMOVING),
        person=deeds[1] if (deeds := _DEEDS.match(start)) else None,
        vague=vague,
    )


def _location(text: str) -> tuple[str, int, int] | None:
    if not (place := _LOCATION.search(_LINES_OF.sub(lambda m: f"{m[3].rstrip('.')}:{m[1]}-{m[2] or m[1]}", text))):
        return None
    first, last = sorted((int(place[2]), int(place[3] or place[2])))
    return place[1], first, last


def _earlier(context: str, kind: Kind) -> str:
    """The commit that the last answer cited first, for a question of history, or else what was asked before."""
    asked = list(re.finditer(r"^User: (.*)$", context, re.MULTILINE))
    cited = re.search(r"`([0-9a-f]{7,64})`", context[asked[-1].end() if asked else 0 :])
    if cited and kind.from_git:
        return cited[1]
    before = (read_question(line[1]) for line in reversed(asked) if line[1].strip())
    return next((question.subject.text for question in before if not question.vague), "")
