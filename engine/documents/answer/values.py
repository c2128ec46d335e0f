"""For "what is the default timeout?": the values that fit, followed through the constants that hold them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from repotell.engine.code.outline import CALLABLE, Definition
from repotell.engine.documents.answer.assignments import LINES_OF_A_VALUE, RETURNED, Assignment, assignments, is_literal
from repotell.engine.documents.answer.reader import Place, Reader
from repotell.engine.documents.answer.remarks import Remark
from repotell.engine.documents.answer.signs import Candidate, ranked
from repotell.engine.documents.answer.topic import Topic
from repotell.engine.retrieval.notebooks import is_notebook
from repotell.engine.retrieval.terms import spoken, words
from repotell.engine.text.paths import Role
from repotell.engine.text.sentences import split_sentences

WEIGHTS = {
    "search": 1.5,  # the score of its passage in the search, as a share of the best
    "meaning": 3.0,
    "name": 3.0,  # how much of the question its name holds
    "described": 2.5,  # the same with its comment and what it belongs to
    "context": 2.5,  # and with its path and the lines around it
    "spelled": 2.0,  # how much of its name the question says
    "default": 2.6,  # it is called a default, or stands in for a value that is not given
    "declared": 0.8,  # it is no local variable
    "documented": 1.5,  # a sentence about the default names the same value
    "timed": 2.0,  # it is a time, and one was asked for
    "mistyped": -3.5,
    "empty": -1.5,
    "aside": -2.0,  # it is in no source file, and so more likely sets up a tool
}
_PASSAGES, _MOST_PASSAGES, _PASSAGES_OF_DEFAULTS = 50, 80, 250
_TABLE = re.compile(r"(?i)default|const|config|setting|option")
_PAGES = 12
_STEPS = 3
_FOLLOWED = 30
_SHORT_FUNCTION = 12
_REFERENCE = re.compile(r"(?:[\w$]+(?:\.|::))*([A-Za-z_$][\w$]*)(?:\(\))?")
_CONSTANT = re.compile(r"_?[A-Z][A-Z0-9_]{2,}|(?i:\w*default\w+)|(?:max|min|k)?[A-Z]\w+")
_LIBRARYS_OWN = re.compile(r"(?!self\b|this\b|cls\b)[a-z]\w+(?:\.|::)[A-Z][A-Z0-9_]{2,}")
_EMPTY = re.compile(r"""0L?|-1|""|''""")
_NOTHING = ("None", "nil", "null", "undefined")
_NUMBER = re.compile(r"(?<![\w.])\d[\d_]*(?:\.\d+)?(?:e-?\d+)?")
_FIELD = re.compile(r"^[:@]param (?:\{.*?\} )?\S+ (?:- )?")
_YES_OR_NO = re.compile(r"(?i)(?:is|are|does|do) ")
_TIME = re.compile(
    r"\b(?:time\w*|ttl|age|expir\w+|interval|delay|duration|lifetime|wait|period|m?s|m?secs?|millis\w*|seconds?|minutes?)\b"
)
_STATES_DEFAULT = re.compile(
    r"(?i)\bdefaults? to (?:\w+ )?(?:[`\"'\d]|true|false)|"
    r"\bdefault\b.{0,60}(?:\bis [`\"']|\d)|\d.{0,40}\bdefault\b|\bdefault: "
)


@dataclass(frozen=True)
class Setting:
    """A name gets a value. If that is a constant, `through` leads from there to the line that spells it out."""

    path: str
    assignment: Assignment
    owner: Definition | None
    through: "Setting | None" = None

    @property
    def name(self) -> str:
        return self.owner.name if self.owner and self.assignment.name == RETURNED else self.assignment.name

    @property
    def within(self) -> str:
        """The definition and the table that hold it."""
        owner = self.owner.qualified if self.owner and self.owner.name != self.name else ""
        return ".".join(filter(None, [owner, self.assignment.table]))

    @property
    def origin(self) -> "Setting":
        return self.through.origin if self.through else self

    @property
    def is_parameter(self) -> bool:
        owner = self.owner
        return bool(owner and any(p.name.lstrip("$") == self.name.lstrip("$") for p in owner.parameters or ()))


@dataclass(frozen=True)
class Claim:
    """A sentence of the documentation, or of a comment, that speaks of a default."""

    place: Place
    remark: Remark
    sentence: str
    fit: float


def settings(topic: Topic, said: Sequence[Claim]) -> list[Candidate[Setting]]:
    """Best first, and each value's line once."""
    reader, hits = topic.reader, topic.passages.best([Role.SOURCE, Role.CONFIG, Role.BUILD], _PASSAGES_OF_DEFAULTS)
    # A table of defaults names each thing once, and so ranks below the code that uses it.
    hits = [*hits[:_PASSAGES], *(hit for hit in hits[_PASSAGES:] if _TABLE.search(f"{hit.path} {hit.chunk.title}"))][
        :_MOST_PASSAGES
    ]
    found: list[tuple[Setting, float]] = []
    for hit in (hit for hit in hits if not is_notebook(hit.path)):
        reader.job.check()
        written = _settings_in(reader, hit.path, hit.chunk.start_line, hit.chunk.end_line)
        found += [(setting, hit.score / hits[0].score) for setting in written]
    found.sort(key=lambda pair: -topic.share(pair[0].name, pair[0].assignment.value) - pair[1] / 4)
    literal = [pair for pair in found if is_literal(pair[0].assignment.value) or _is_named_nothing(topic, pair[0])]
    referring = [pair for pair in found if _constant_in(pair[0].assignment.value)][:_FOLLOWED]
    literal += [(whole, rank) for setting, rank in referring if (whole := _followed(reader, setting))]
    candidates = [_candidate(topic, setting, rank, said) for setting, rank in literal]
    best: dict[object, Candidate[Setting]] = {}
    for candidate in ranked(topic, [c for c in candidates if c.signs["described"]], WEIGHTS):
        best.setdefault((candidate.item.origin.path, candidate.item.origin.assignment), candidate)
    return list(best.values())


def _is_named_nothing(topic: Topic, setting: Setting) -> bool:
    """So many things start as `None` that it answers only a question about that very name."""
    return setting.assignment.value in _NOTHING and setting.name in topic.query.names


def claims(topic: Topic) -> list[Claim]:
    """Best first."""
    found = []
    for hit in [*topic.passages.best([Role.DOCS], _PAGES), *topic.passages.best([Role.SOURCE], _PAGES)]:
        for remark in topic.reader.remarks(Place.of_hit(hit)):
            for sentence in filter(_STATES_DEFAULT.search, split_sentences(remark.text)):
                fit = (topic.share(sentence) + 2 * topic.share(remark.text, hit.chunk.title)) / 3
                place = Place(hit.path, remark.start_line, remark.end_line, hit.chunk.title)
                found.append(Claim(place, remark, sentence, fit))
    return sorted(found, key=lambda claim: -claim.fit)


def confirms(claim: Claim, setting: Setting) -> bool:
    """Whether the sentence names the value."""
    value = setting.origin.assignment.value
    texts = [text for text in re.findall(r"""["']([^"']+)["']""", value) if len(text) > 1]
    if texts:
        return all(text in claim.sentence for text in texts)
    if numbers := {number.replace("_", "") for number in _NUMBER.findall(value)}:
        return numbers <= set(_NUMBER.findall(claim.sentence.replace(",", "")))
    return value.lower() in words(claim.sentence.lower())


def _settings_in(reader: Reader, path: str, first: int, last: int) -> Iterator[Setting]:
    outline = reader.outline(path)
    for assignment in assignments(reader.code(Place(path, 1, last + LINES_OF_A_VALUE)), first, last):
        owner = outline.enclosing(assignment.line)
        if assignment.name != RETURNED or (owner and owner.end_line - owner.line <= _SHORT_FUNCTION):
            yield Setting(path, assignment, owner)


def _constant_in(value: str) -> str:
    reference = _REFERENCE.fullmatch(value)
    return reference[1] if reference and _CONSTANT.fullmatch(reference[1]) and not is_literal(value) else ""


def _followed(reader: Reader, setting: Setting, steps: int = _STEPS) -> Setting | None:
    """None unless it is clear which constant is meant, and that comes to a literal or to a library's constant."""
    if is_literal(setting.assignment.value):
        return setting
    if not steps or not (name := _constant_in(setting.assignment.value)):
        return None
    homes = [home for home in reader.defined(name) if home.name == name and reader.role(home.path) is Role.SOURCE]
    homes = [home for home in homes if home.path == setting.path] or homes
    if not homes and _LIBRARYS_OWN.fullmatch(setting.assignment.value):
        return setting
    if len(homes) != 1:
        return None
    given = [s for s in _settings_in(reader, homes[0].path, homes[0].start_line, homes[0].end_line) if s.name == name]
    through = _followed(reader, given[0], steps - 1) if len(given) == 1 else None
    if not through and len(given) == 1 and setting.is_parameter:  # a default is one even if it is computed
        through = given[0]
    return Setting(setting.path, setting.assignment, setting.owner, through) if through else None


def description(reader: Reader, setting: Setting) -> str:
    """The comment on its line or just above, or what its function's documentation says of it."""
    line, owner = setting.assignment.line, setting.owner
    is_code_above = line == 1 or "".join(reader.code(Place(setting.path, line - 1, line - 1))).strip()
    if beside := reader.remarks(Place(setting.path, line if is_code_above else line - 1, line)):
        return beside[-1].text
    if not owner or not (setting.is_parameter or setting.name == owner.name):
        return ""
    own = reader.remarks(Place(setting.path, owner.start_line, min(owner.end_line, line + 80)))
    if setting.name == owner.name:
        return own[0].text if own and owner.doc else ""
    described = next((remark.text for remark in own if setting.name in words(remark.text)[:3]), "")
    return _FIELD.sub("", described)


def _is_mistyped(topic: Topic, value: str) -> bool:
    """A "how many" is answered by a number, "is it" by yes or no, and "which" by neither."""
    if topic.wants_number:
        return not _NUMBER.search(value)
    if value.lower() in ("true", "false"):
        return topic.question.text.lower().startswith("which")
    return bool(_YES_OR_NO.match(topic.question.text)) and not _NUMBER.fullmatch(value)


def _candidate(topic: Topic, setting: Setting, rank: float, said: Sequence[Claim]) -> Candidate[Setting]:
    reader, origin, owner = topic.reader, setting.origin, setting.owner
    names = " ".join(dict.fromkeys([setting.assignment.table, setting.name, origin.name]))
    value, line = origin.assignment.value, setting.assignment.line
    about, within = description(reader, setting) or description(reader, origin), setting.within
    around = reader.lines(setting.path)[max(line - 4, 0) : line + 2]
    is_local = bool(owner and owner.kind in CALLABLE and not setting.is_parameter)
    is_fallback = setting.is_parameter or setting.assignment.is_fallback
    signs = {
        "search": rank,
        "name": topic.share(names),
        "spelled": max(topic.spells(name.rpartition(".")[2]) for name in (setting.name, origin.name)),
        "described": topic.share(names, about, within) if topic.is_in(names, about, within, setting.path) else 0,
        "context": topic.share(names, about, within, setting.path, *around),
        "default": max(float("default" in f"{names} {within} {setting.path}".lower()), 0.7 * is_fallback),
        "declared": float(not is_local or bool(setting.through)),
        "mistyped": float(_is_mistyped(topic, value)),
        "timed": float(topic.wants_time and bool(_TIME.search(spoken(f"{names} {value}")))),
        "empty": float(bool(_EMPTY.fullmatch(value))),
        "documented": max((claim.fit for claim in said[:10] if confirms(claim, setting)), default=0),
        "aside": float(reader.role(setting.path) is not Role.SOURCE),
    }
    return Candidate(setting, f"{spoken(f'{within} {names}')}: {about}", signs)
