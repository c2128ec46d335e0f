"""Which of a changelog's own sections each part of the notes belongs in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from repotell.engine.documents.notes.changelogs.habits import Habits
from repotell.engine.documents.notes.changelogs.items import Form, Section
from repotell.engine.documents.notes.draft import CONTRIBUTORS, OWN, Part
from repotell.engine.documents.notes.facts import SECTIONS

_CHANGED = (
    r"^changed$",
    r"^(?:improvements?|enhancements?)$",
    r"^improve",
    r"^(?:other |minor )?changes?(?:$| and )",
    r"^(?:other|misc\w*)$",
)
_FIXED = (r"^(?:bug ?)?fix(?:e[sd])?$|^(?:bugs fixed|fixed bugs)$", r"^(?!.*security).*\b(?:bug|fix)")
_ADDED = (r"^(?:add(?:ed|itions)?|new|(?:new )?feat(?:ures?)?(?: added)?)$", r"feature", r"^enhancements?$")
_ONLY_CHANGE = r"^change$"  # beside ENHANCEMENT, it marks what breaks
_TITLES = {
    "breaking": (r"^(?!non).*(?:breaking|incompatib)", _ONLY_CHANGE),
    "security": (r"^security",),
    "added": _ADDED,
    "changed": _CHANGED,
    "fixed": _FIXED,
    "performance": (r"^perf",),
    "deprecated": (r"^deprecat",),
    "removed": (r"^remov",),
    "docs": (r"^doc|documentation",),
    "dependencies": (r"dependenc|^deps$",),
    "internal": (r"^(?:internal|refactor|chore|maintenance|trivial)",),
    CONTRIBUTORS: (r"^(?:contributors|thanks|credits)",),
}
"""For each kind, the titles that can stand for it, the best first."""
_ELSE = {"performance": _CHANGED, "breaking": (r"^changed$",), "dependencies": (r"^changed$",)}
_ELSE_AS_LABEL = {"deprecated": (_ONLY_CHANGE, *_CHANGED), "removed": (_ONLY_CHANGE, *_CHANGED), "changed": _ADDED}
_ENOUGH_RELEASES = 8
_FIRST = ("breaking", "security")


@dataclass(frozen=True)
class Home:
    """`example` is the file's own section of that title. With `flag`, the title alone does not say what is meant."""

    title: str
    example: Section | None
    place: float
    flag: str = ""


def is_usual(part: Part, habits: Habits) -> bool:
    """Whether the file or the team's settings have a section for it."""
    return part.stated or any(re.search(rule, title) for rule in _TITLES[part.kind] for title in habits.lately)


def home_of(part: Part, habits: Habits, form: Form, present: Sequence[Section]) -> Home:
    """`present` are the sections that the release has already."""
    flag = part.kind.capitalize() if part.kind in _FIRST else ""
    if form is Form.NONE or not part.heading:
        return Home("", None, -1, flag)
    known = [section for section in (*present, *habits.sections) if section.form is form]
    as_given = part.stated or part.kind == OWN
    wanted = (rf"^{re.escape(part.heading.lower())}$",) if as_given else _TITLES[part.kind]
    if example := _titled(present, wanted[:1]) or _titled(known, wanted):
        return Home(example.title, example, place_of(example.title, habits))
    others = _ELSE.get(part.kind, ()) + (_ELSE_AS_LABEL.get(part.kind, ()) if form is Form.LABEL else ())
    if part.kind in ("added", "fixed") and habits.sorted_releases >= _ENOUGH_RELEASES:
        others += _CHANGED  # a file that has never had such a section files them there
    if not as_given and (example := _titled(known, others)):
        return Home(example.title, example, place_of(example.title, habits), flag)
    title = part.heading if as_given else SECTIONS.get(part.kind, part.heading)
    if known and known[0].title.isupper():
        title = title.upper()
    return Home(title, None, place_of(title, habits))


def form_in(present: Sequence[Section], habits: Habits) -> Form:
    """A release that is begun goes on as it began."""
    forms = [section.form for section in present]
    return habits.form if not forms or habits.form in forms else forms[-1]


def place_of(title: str, habits: Habits) -> float:
    if title.lower() in habits.places:
        return habits.places[title.lower()]
    kinds = list(_TITLES)
    kind = next((kind for kind in kinds if any(re.search(rule, title.lower()) for rule in _TITLES[kind])), None)
    if kind in _FIRST:
        return -1 + kinds.index(kind) / len(kinds)
    return 2 if kind is None else kinds.index(kind) / len(kinds)


def _titled(sections: Sequence[Section], rules: Sequence[str]) -> Section | None:
    return next((section for rule in rules for section in sections if re.search(rule, section.title.lower())), None)
