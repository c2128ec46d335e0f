"""What a task's wording says of where to edit. Anything that may mean several places, or none, says nothing."""

import re
from dataclasses import dataclass
from typing import Literal

Intent = Literal["rename", "delete", "test", "add", "change"]

_LONGEST_TASK = 1000
_COURTESY = re.compile(r"(?i)^(?:(?:please|can you|could you|would you),? )+|,? please\b")
_KIND = r"(?:function|method|class|constant|variable|helper|property|struct|type|enum)"
_WORD = r"""[`'"]?(?P<{}>[\w$./\\:-]*[\w$])(?P<{}_call>\([^()]*\))?[`'"]?"""
_NEW = _WORD.format("new", "new")
_HOLDER = rf"(?:the )?(?:(?:file|module|class) )?{_WORD.format('holder', 'holder')}(?: (?:file|module|class))?"
_NAME = rf"(?P<article>the )?(?P<kind>{_KIND} )?{_WORD.format('name', 'name')}(?P<kind_after> {_KIND})?"
_PLACE = rf"{_NAME}(?: (?:in|of|from) {_HOLDER})?"
_CALLED = (
    rf"(?:an?|one) (?:new |small |public |private )*(?:helper )?(?:function|method|helper),? (?:named |called )?{_NEW}"
)
_EVERYWHERE = r"(?:,? (?:everywhere|throughout|across)(?: (?:in )?the \w+)?|,? and (?:update )?(?:all )?its \w+)?"
_END = r"[.!?]?$"
_BEHAVES = (
    r"(?:also |always |never |not |only |now )?(?:return|raise|throw|accept|reject|refuse|handle|ignore|skip|take|use"
    r"|give|round|strip|trim|treat|allow|keep|sort|stop|print|log|check|work|support|yield|fail|crash|panic)"
)
_CLAUSE = r"(?=[,:;.]| (?:so|to|that|which|when|if|for|by)\b|$)"
_SMALL_EDIT = r"(?:fix|correct|change|update|set|replace|sort|remove|delete|drop)"

_FORMS: tuple[tuple[Intent, str], ...] = (
    ("rename", rf"rename {_PLACE} (?:to|as|into) {_NEW}{_EVERYWHERE}{_END}"),
    ("delete", rf"(?:delete|remove|drop) (?:the )?(?:unused |dead |old )?{_PLACE}{_END}"),
    (
        "test",
        rf"(?:add|write|create) (?:an?|one) (?:\w+ )?(?:unit|py)?test(?: case)? (?:for|of|that(?: checks)?) {_NAME}"
        rf"(?:.*? (?:in|to) (?P<holder>\S*\w\.\w+))?",
    ),
    ("add", rf"(?:add|write|create|implement) {_CALLED} (?:to|in|on) {_HOLDER}"),
    ("add", rf"(?:give|add to|in) {_HOLDER},? (?:add )?{_CALLED}"),
    ("change", rf"(?:make|have|let) {_PLACE}(?P<acts> {_BEHAVES}\b)?"),
    ("change", rf"(?:fix|change|update|modify|edit|rewrite|extend|correct|teach|set|in) {_PLACE}(?P<acts>{_CLAUSE})"),
    ("change", r"(?:change|set|raise|lower|increase|reduce) the (?P<name>\w+(?: \w+){1,3}?) (?:from \S+ )?to \S"),
    ("change", rf"add (?:(?! for ).)+? (?:to|in|into) {_PLACE}{_CLAUSE}"),
    ("change", rf"{_SMALL_EDIT} .+? (?:in|from) {_PLACE}{_CLAUSE}"),
    ("change", rf"{_PLACE}(?:(?P<acts> (?:should|must|{_BEHAVES}e?s)\b)| (?:can|does|doesn.t|is|\w+s)\b)"),
)
# Work beyond one place, or beyond editing.
_WIDER = re.compile(
    r"(?i)\b(?:everywhere|throughout|wherever|callers?|call sites?|usages|(?:all|every|each|other|new|separate|own) "
    r"(?:the )?(?:files?|modules?)|changelog(?!\.)|install|outputs/|why\b|explain)"
    r"|(?:\band|\bthen|\balso|[.;]) (?:run|move|split|extract|commit|document|rename|update (?:the|its|all)"
    r"|(?:add|write|fix) (?:\w+ ){0,2}(?:tests?|docs?))\b"
)
_CODE_LIKE = re.compile(r"[_$./\\:]|[a-z\d][A-Z]|^[A-Z\d]{3,}$")
_SAYS_NOTHING = re.compile(r"(?i)\b(?:fix|change|update|modify|edit|make|correct|the|a|it|that|this|bugs?|in|so)\b")


@dataclass(frozen=True)
class Reading:
    intent: Intent
    name: str
    """The definition or file that the task is about, if it exists already."""
    holder: str
    """The file or class that holds it, or is to."""
    new: str
    """The name that it is to have."""


def readings(task: str) -> list[Reading]:
    """The likeliest first. Whether the names exist is for the caller to find."""
    text = _COURTESY.sub("", " ".join(task.split()))
    if len(text) > _LONGEST_TASK:
        return []
    found = []
    for intent, form in _FORMS:
        match = re.match(form, text, re.IGNORECASE)
        if match and (intent in ("rename", "delete") or _is_one_edit(intent, match)):
            parts = match.groupdict("")
            found.append(Reading(intent, parts.get("name", ""), parts.get("holder", ""), parts.get("new", "")))
    return found


def is_code_like(word: str) -> bool:
    """Whether it cannot be an everyday word."""
    return bool(_CODE_LIKE.search(word))


def _is_one_edit(intent: Intent, match: re.Match[str]) -> bool:
    text, parts = match.string, match.groupdict("")
    if _WIDER.search(text) or re.match(r"(?:, \S+)* (?:and|or)\b|'s\b", text[match.end() :]):
        return False
    if intent == "add":
        return bool(parts["new_call"]) or parts["new"].lower() not in ("that", "which", "for")
    if intent == "test":
        return not parts["article"] or _is_marked_as_code(match)
    rest = _SAYS_NOTHING.sub("", text.replace(parts["name"], "").replace(parts.get("holder", ""), ""))
    if not re.search(r"\w", rest) or re.search(r"(?i)\b(?:an?|the|some) (?:unit ?)?tests?\b", text):
        return False  # what is wrong has yet to be found out
    # An everyday word is taken for a name only where English would put an article before it, and there is none.
    return " " in parts["name"] or _is_marked_as_code(match) or (_took_part(match, "acts") and not parts["article"])


def _is_marked_as_code(match: re.Match[str]) -> bool:
    parts, start = match.groupdict(""), match.start("name")
    is_quoted = match.string[start - 1 : start] == "`"
    is_capitalised = start > 0 and parts["name"][0].isupper()
    marks = (parts["kind"], parts["kind_after"], parts["name_call"], is_quoted, is_capitalised)
    return any(marks) or is_code_like(parts["name"])


def _took_part(match: re.Match[str], group: str) -> bool:
    return match.groupdict().get(group) is not None
