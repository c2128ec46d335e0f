"""The convention that a project's subjects follow, read from its log, and new subjects written in it."""

import re
import tomllib
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any, Literal, TypeVar

from repotell import resources
from repotell.engine.history.bots import is_bot
from repotell.engine.history.history import History
from repotell.engine.history.pull_requests import pull_request_of
from repotell.engine.history.scopes import Scoped, known_scope, main_paths, new_scope
from repotell.engine.history.subject_forms import Form, Layout, form_of, written
from repotell.engine.history.subjects import parse_subject
from repotell.engine.history.vocabulary import prefixes
from repotell.indexes.history import Commit
from repotell.job import Job

T = TypeVar("T", bound=Hashable)

_COMMITS_READ = 600
"""For scopes, of which each file has only a few."""
_VOTERS = 60
"""The newest subjects decide the form, since projects change theirs."""
_FEWEST_TITLES = 10
_SHORTEST_LIMIT, _LONGEST_LIMIT = 50, 72
_MOSTLY_TYPES = 0.7
_SOME, _MOST, _NEARLY_ALL = 0.1, 0.5, 0.8
_NOT_ITS_AUTHORS = re.compile(r'Revert "|Reapply "|Merge |(?:fixup|squash|amend)! ')
_REFERENCE = re.compile(r"(?im)^((?:refs?|references|issue|ticket|jira|task|part of):? )[A-Z0-9]*[#-]\d+$")


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads(resources.text("notes/conventions.toml"))


@lru_cache(maxsize=1 << 10)
def sort_named(label: str) -> str | None:
    """The sort of change, such as `feature` or `docs`, that a type, an emoji or a branch's first part stands for."""
    word = label.lower().rstrip("\ufe0f")
    sorts = _data()["sorts"].items()
    return next((sort for sort, spelled in sorts if word in f"{spelled['words']} {spelled['emoji']}".split()), None)


def third_person(verb: str) -> str:
    forms = _verb_forms(verb)
    return forms[-1].capitalize() if forms else verb


def opens_as_a_fix(text: str) -> bool:
    """Whether it can do without its type, as "fix: crash on exit" cannot."""
    return re.match(r"(?i)(?:(?:bug|hot)?fix|correct|repair|prevent|avoid|resolve?)(?:e?[sd]|ing)?\b", text) is not None


def opens_with_verb(text: str) -> bool:
    return bool(_verb_forms(text.partition(" ")[0]))


@dataclass(frozen=True)
class Convention:
    """With no log to go by, it is git's own: a capital, the imperative and no full stop."""

    labels: Literal["types", "components"] | None = None
    frame: str = "{}: "
    types: tuple[str, ...] = ()
    """As the project spells them, the most used first. So are `emoji`."""
    emoji: tuple[str, ...] = ()
    scoped: bool = False
    """Whether types have scopes."""
    past: tuple[Scoped, ...] = ()
    layout: Layout | None = None
    keys: frozenset[str] = frozenset()
    """The keys of its tickets, such as `SHOP`. Numbers have `#` or `gh`."""
    reference: str = ""
    """What stands before a ticket at the end of a message, where the project names them there."""
    capital: bool = True
    tense: int = 0
    """The imperative, the past or the third person."""
    full_stop: bool = False
    backticks: bool = False
    limit: int = _LONGEST_LIMIT

    def sort_mark(self, opening: Form) -> str:
        """The type or emoji with which it declares a sort of change, if any."""
        return opening.label if self.labels == "types" else opening.emoji

    def opening(self, sort: str, weights: Mapping[str, float], tickets: Sequence[str]) -> Form:
        """All but the text, for a change of that sort. `weights` gives the size of each file's part in it."""
        main = {path: weights[path] ** 0.5 for path in main_paths(weights)}
        form = Form("", emoji=_spelling(sort, "emoji", self.emoji) if self.emoji else "")
        # That a file's last commits were to its docs does not make this one so.
        past = [item for item in self.past if sort_named(item.scope) in (None, sort)]
        if self.labels == "types":
            label = _spelling(sort, "words", self.types)
            form = replace(form, label=label, scope=self._scope(past, sort, label, main), frame=self.frame)
        elif self.labels == "components" and main:
            label = known_scope(past, main, _MOST) or new_scope(past, main)
            form = replace(form, label=label, frame=self.frame)
        return self.with_ticket(form, tickets)

    def with_ticket(self, form: Form, tickets: Sequence[str]) -> Form:
        if form.ticket or not self.layout or (self.layout.place == "scope" and not form.label):
            return form
        spelled = [ticket.replace("#", "gh-") if "gh" in self.keys else ticket for ticket in tickets]
        ticket = next((ticket for ticket in spelled if _key(ticket) in self.keys), "")
        return replace(form, ticket=ticket, layout=self.layout) if ticket else form

    def _scope(self, past: Sequence[Scoped], sort: str, label: str, main: Mapping[str, float]) -> str:
        if sort == "dependencies":
            return "deps" if any(item.scope == "deps" for item in past) and label != "deps" else ""
        scope = known_scope(past, main, _NEARLY_ALL) if self.scoped else ""
        return "" if sort_named(scope) else scope

    def subject(self, opening: Form, text: str) -> str:
        first, space, rest = text.partition(" ")
        if _is_word(first):
            first = first.capitalize() if self.capital else first.lower()
        return written(replace(opening, text=first + space + rest + ("." if self.full_stop else "")))

    def tensed(self, text: str) -> str:
        """For a sentence that is known to open with a verb."""
        first, space, rest = text.partition(" ")
        forms = _verb_forms(first)
        return forms[self.tense].capitalize() + space + rest if forms else text


def read_convention(history: History, tip: str | None, job: Job, *, titles: bool = False) -> Convention:
    """From the commits up to `tip`. With `titles`, from the titles of its pull requests if it has enough."""
    commits = history.commits(history.rev_list([tip], limit=_COMMITS_READ, job=job), job) if tip else []
    return convention_of(commits, titles=titles)


def convention_of(commits: Sequence[Commit], *, titles: bool = False) -> Convention:
    """`commits` come newest first. What bots and git itself worded is no evidence."""
    by_bots = {commit.sha for commit in commits if is_bot(commit.author)}
    own = [c for c in commits if not c.is_merge and c.sha not in by_bots and not _NOT_ITS_AUTHORS.match(c.subject)]
    forms = [form_of(commit.subject) for commit in own]
    subjects = [commit.subject for commit in own]
    if titles:
        human = (commit for commit in commits if by_bots.isdisjoint(commit.parents[1:] or [commit.sha]))
        merged = [request.title for commit in human if (request := pull_request_of(commit))]
        subjects = merged if len(merged) >= max(_FEWEST_TITLES, _SOME * len(own)) else subjects
    voters = [form_of(subject) for subject in subjects[: 2 * _VOTERS] if parse_subject(subject).informative][:_VOTERS]
    if not voters:
        return Convention()
    convention = _with_wording(_with_labels(voters, forms), voters)
    scopes = (form.scope if convention.labels == "types" else form.label for form in forms)
    past = (
        Scoped(s, main_paths(x.path for x in c.changes)) for s, c in zip(scopes, own, strict=True) if s and c.changes
    )
    references = [match[1] if (match := _REFERENCE.search(commit.body)) else "" for commit in own[:_VOTERS]]
    return replace(
        convention,
        past=tuple(past),
        layout=_usual([form.layout for form in voters]),
        keys=frozenset(_key(form.ticket) for form in forms if form.ticket),
        reference=_usual(references) or "",
    )


def _with_labels(voters: Sequence[Form], forms: Sequence[Form]) -> Convention:
    emoji = _ranked(form.emoji for form in forms) if _usual([form.emoji for form in voters]) else ()
    frame = _usual([form.frame for form in voters])
    if not frame:
        return Convention(emoji=emoji)
    labelled = [form for form in voters if form.label]
    if _share(_is_type(form.label) for form in labelled) < _MOSTLY_TYPES:
        return Convention("components", frame, emoji=emoji)
    types = _ranked(form.label for form in forms if _is_type(form.label))
    return Convention("types", frame, types, emoji, scoped=_share(bool(form.scope) for form in labelled) >= _SOME)


def _with_wording(convention: Convention, voters: Sequence[Form]) -> Convention:
    alike = [form for form in voters if bool(form.label) == bool(convention.labels)]
    openings = [word for form in alike if _is_word(word := form.text.partition(" ")[0])]
    tenses = [forms.index(word.lower()) for word in openings if (forms := _verb_forms(word))]
    lengths = sorted(len(written(form)) for form in voters)
    usual_length = lengths[len(lengths) * 19 // 20] if len(lengths) > _VOTERS // 2 else _LONGEST_LIMIT
    return replace(
        convention,
        capital=_share(word.islower() for word in openings) <= _MOST,
        tense=next(iter(_ranked(tenses)), 0) if _share(map(bool, tenses)) > _MOST else 0,
        full_stop=_share(form.text.endswith(".") for form in alike) > _MOST,
        backticks=_share("`" in form.text for form in voters) >= _SOME,
        limit=min(max(usual_length, _SHORTEST_LIMIT), _LONGEST_LIMIT),
    )


def _spelling(sort: str, table: str, used: Sequence[str]) -> str:
    """The project's own. Failing that, its spelling of a broader sort, or the common one."""
    sorts, wanted = _data()["sorts"], sort
    while wanted:
        spellings = sorts[wanted][table].split()
        if found := next((word for word in used if word.lower().rstrip("\ufe0f") in spellings), None):
            return found
        # Conventional Commits has a type for most sorts, which a young log may only not have needed yet.
        is_standard = table == "emoji" or ("feat" in used and sort not in ("dependencies", "style"))
        wanted = "" if is_standard else sorts[wanted].get("broader", "")
    common: list[str] = sorts[sort][table].split()
    if table == "emoji":
        return next(emoji for emoji in common if emoji.startswith(":") == used[0].startswith(":"))
    if used[0].isupper():
        return common[0].upper()
    return common[0].capitalize() if used[0].istitle() else common[0]


def _is_type(label: str) -> bool:
    return label.lower() in prefixes() or sort_named(label) is not None


def _is_word(word: str) -> bool:
    """Not a name such as `TLS` or `readFile`, whose case is its own."""
    return word.isalpha() and (word.islower() or word.istitle())


def _verb_forms(word: str) -> list[str]:
    rows = ([verb, *others.split()] for verb, others in _data()["verbs"].items())
    return next((forms for forms in rows if word.lower() in forms), [])


def _key(ticket: str) -> str:
    return ticket.rstrip("0123456789").removesuffix("-")


def _share(votes: Iterable[bool]) -> float:
    cast = list(votes)
    return sum(cast) / len(cast) if cast else 0


def _ranked(values: Iterable[T]) -> tuple[T, ...]:
    return tuple(value for value, _ in Counter(filter(None, values)).most_common())


def _usual(values: Sequence[T]) -> T | None:
    """The most common value, if most have one."""
    return _ranked(values)[0] if _share(map(bool, values)) > _MOST else None
