"""A commit's subject or a pull request's title, taken apart and tidied."""

import re
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from repotell.engine.forges.messages import is_git_squash, split_numbers
from repotell.engine.forges.tickets import KEY, tickets_in, tickets_in_branch
from repotell.engine.history.declarations import TITLE_SKIP_MARK, declaration, speaks_of_notes
from repotell.engine.history.vocabulary import empty_words, prefixes

MAX_SUBJECT = 400

_NOISE = re.compile(
    r"^(?:(?:fixup|squash|amend)! |\[(?:backport[^\]]*|stable|v?\d+\.[\dx.]+|wip|draft|minor|mrg[^\]]*)\]:? *"
    r"|\[PR #\d+/[0-9a-f]+ backport\]|(?:wip|draft): +(?=\S))+"
    r"| *\[(?:skip[ -](?!changelog)\w+|\w+[ -]skip|no ci)\]",
    re.IGNORECASE,
)
_LEADING_REQUEST = re.compile(r"(?i)[\[(]?(?:PR|MR|pull request) ?([#!]?)(\d{1,9})(?:[\])] *:?| *[:•·|–—]| +-) +(?=\S)")
_LEADING_ISSUE = re.compile(
    r"(?:(fix(?:e[sd])?)|close[sd]?|refs?|issue|gh|bpo)?[ -]?#?(?<=[#-])(\d{1,9})(?::| --| -) +", re.I
)
_TRAILING_ISSUE = re.compile(
    r"[\s,.;]+(?:\(?(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|refs?):? #\d{1,9}\)?|\(#\d{1,9}(?:, ?#\d{1,9})*\)?)\.?$",
    re.I,
)
_TICKET = re.compile(rf"[\[(]?({KEY}|(?:AB)?#\d{{1,9}})(?:[\])][ :|,/–—-]*| *[:|,/_] *| +[–—-]+ +| +)(?=\S)")
_TICKET_BEFORE_PREFIX = re.compile(r"\[?([a-z]{2,10}-\d{1,7}|\d{2,9})\]?[ :|-]+(?=\w+(?:\(.*\))?!?: )")
_NUMBERED = re.compile(r"[#-]\d")
_TICKET_SCOPE = re.compile(rf"(?:{KEY}[, ]*)+")
_SLUG = re.compile(rf"(?:{KEY}|\d{{3,7}})-([a-z]\w+(?:-\w+)*)")
_TRAILING_TICKET = re.compile(rf" +[\[(]({KEY}|AB#\d{{1,9}})[\])]\.?$")
_EMOJI = re.compile(r"(:[a-z_]{2,30}:|[\u2190-\u2bff\U0001f000-\U0001faff])\ufe0f?\s*")
_PREFIX = re.compile(
    r"(?P<word>[\w./+,@*-]{1,40}(?:, [\w./+-]{1,30}){0,3}|(?i:breaking change|bug fix))"
    r"(?P<early>!)? ?(?:[(\[](?P<scope>[^()\[\]]{0,60})[)\]])?(?P<bang>!)?(?P<colon> ?[:：](?![:/])| - )\s*(?=\S)"
    r"|\[(?P<bracketed>[\w ./+!-]{1,30})\]:?\s*(?=\S)"
)
_TITLED_BRANCH = re.compile(r"(Feature|Feat|Fix|Bugfix|Hotfix|Chore|Refactor)/(?=[\w.]+ )")
"""A forge proposes the branch's name as the title, with a capital and with spaces for its dashes."""
_AND_ITS_TESTS = re.compile(
    r"^(\S+ \S.*?)(?:,|,? and) add(?:ed|s)? (?:an? )?(?:unit )?test(?:s| cases?| coverage)?(?: for it)?\.?$"
)
_WORD = re.compile(r"[^\W\d_]+")
_BRANCH_NAME = re.compile(
    r"(?:feature|feat|fix|bugfix|hotfix|release|dev|chore)/\S+|patch[ -]\d+|(?:[a-z]+-)?\d+-[a-z][\w-]*", re.IGNORECASE
)
_PROGRAMS = frozenset(
    ("npm", "npx", "pnpm", "pip", "pipx", "uv", "pytest", "mypy", "tox", "ssh", "sudo", "stdin", "stdout")
)
_VERBS = frozenset(
    ("fix", "fixes", "fixed", "add", "adds", "added", "remove", "removed", "drop", "deprecate", "update", "improve")
)


class Subject(Struct, frozen=True):
    """`declared` is the section that a prefix names. `pull_request` is a number such as `#12`."""

    text: str
    declared: str | None = None
    component: str = ""
    pull_request: str = ""
    issues: tuple[str, ...] = ()

    @property
    def informative(self) -> bool:
        """False for "wip", "fixes" and the name of a branch."""
        return _says_something(self.text, bool(self.component))


@lru_cache(maxsize=1 << 14)
def _says_something(text: str, has_component: bool) -> bool:
    if is_git_squash(text):
        return False
    words = _WORD.findall(text.lower())
    return bool(words) and not _BRANCH_NAME.fullmatch(text) and (has_component or not empty_words().issuperset(words))


@lru_cache(maxsize=1 << 15)
def parse_subject(subject: str) -> Subject:
    text = " ".join(subject[: MAX_SUBJECT + 1].split())
    if speaks_of_notes(text):
        text = " ".join(TITLE_SKIP_MARK.sub("", text).split())
    if "[" in text or _NOISE.match(text):
        text = _NOISE.sub("", text)
    if len(subject) > MAX_SUBJECT:
        text = f"{text.rpartition(' ')[0] or text}…"
    text, numbers = split_numbers(text)
    if match := _LEADING_REQUEST.match(text):
        text, numbers = text[match.end() :], list(dict.fromkeys([*numbers, f"{match[1] or '#'}{match[2]}"]))
    issues = numbers[1:]
    while "#" in text and (match := _TRAILING_ISSUE.search(text)):
        issues += re.findall(r"#\d+", match[0])
        text = text[: match.start()]
    declared = None
    if match := _LEADING_ISSUE.match(text):
        issues.append(f"#{match[2]}")
        text = text[match.end() :]
    text = _without_tickets(text, issues)
    while match := _EMOJI.match(text):
        declared, text = declared or prefixes().get(match[1]), text[match.end() :]
    section, component, text = _without_prefixes(text)
    if section or declared or component:
        text = _without_tickets(text, issues)
    if "-" in component and _TICKET_SCOPE.fullmatch(component):
        issues += tickets_in(component)
        component = ""
    if "test" in text:
        text = _AND_ITS_TESTS.sub(r"\1", text)
    return Subject(tidy(text), section or declared, component, numbers[0] if numbers else "", tuple(issues))


def declared_subject(title: str, body: str) -> Subject:
    """A `Changelog:` trailer outranks the title's words and its prefix, though not its breaking mark."""
    subject = parse_subject(title)
    if ":" not in body or not speaks_of_notes(body):
        return subject
    declared = declaration(title, body)
    if declared.wording:
        worded = parse_subject(declared.wording)
        subject = replace(subject, text=worded.text, declared=subject.declared or worded.declared)
    if declared.section and subject.declared != "breaking":
        subject = replace(subject, declared=declared.section)
    return subject


def _without_tickets(text: str, found: list[str]) -> str:
    """The text without the tickets before it, or in brackets after it. They are added to `found`."""
    if not (_NUMBERED.search(text) or text.removeprefix("[")[:1].isdecimal()):  # as with most
        return text
    if (slug := _SLUG.fullmatch(text)) and (named := tickets_in_branch(text)):
        found.extend(named)  # forges offer the branch's name as the title
        return slug[1].replace("-", " ")
    while match := _TICKET.match(text):
        rest = text[match.end() :]
        # In "#12 broke the totals" the number is part of the sentence.
        if match[0] == f"{match[1]} " and match[1][0] == "#" and rest[0].islower() and not _PREFIX.match(rest):
            break
        found.append(re.sub("^GH-", "#", match[1]))
        text = rest
    if (match := _TICKET_BEFORE_PREFIX.match(text)) and _without_prefixes(text[match.end() :])[0]:
        found.extend([f"#{match[1]}"] if match[1].isdigit() else [match[1].upper()])
        text = text[match.end() :]
    if text.endswith(("]", ")", ".")) and (match := _TRAILING_TICKET.search(text)):
        found.append(match[1])
        text = text[: match.start()]
    return text


def _without_prefixes(text: str) -> tuple[str | None, str, str]:
    """The declared section, the component and the rest. Up to two prefixes are read, as in `parser: fix: …`."""
    declared, component = None, ""
    if (branch := _TITLED_BRANCH.match(text)) and (section := prefixes().get(branch[1].lower())):
        declared, text = section, text[branch.end() :]
    for _ in range(2):
        if not (match := _PREFIX.match(text)):
            break
        word = (match["word"] or match["bracketed"]).strip()
        section = prefixes().get(word.lower().replace(" ", "-"))
        if match["bang"] or match["early"] or word == "!!!":
            section = "breaking"
        if section:
            if declared and declared != "internal" and section != "breaking":
                break
            declared, component = section, (match["scope"] or "").strip() or component
            # In "Remove: the old API" the prefix is the sentence's verb.
            if word.lower() in _VERBS - {"fix", "fixes", "fixed"} or word.lower() == "revert":
                return declared, component, f"{word} {text[match.end() :]}"
        elif component or declared or match["colon"] == " - " or (match["colon"] == ":" and match[0][-1] != " "):
            break
        else:
            component = word if match["scope"] is None else f"{word}({match['scope']})"
        text = text[match.end() :]
    return declared, component, text


def tidy(text: str) -> str:
    """A capital first and no full stop last. A first word that may be a name in the code keeps its spelling."""
    text = text.strip()
    if text.endswith(".") and not text.endswith(("..", "etc.")):
        text = text[:-1]
    first = text.partition(" ")[0].rstrip(",:")
    plain = first.replace("'", "").replace("-", "", 1 if first.startswith(("re-", "un-", "non-", "auto-")) else 0)
    return text[0].upper() + text[1:] if plain.isalpha() and plain.islower() and plain not in _PROGRAMS else text
