"""What can be quoted from changed lines: an option, a message, a key, a link or a few words.

Each pattern has a NUL for the place, since what it quotes may hold braces.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from repotell.engine.changes.change_set import ChangeSet, FileChange, Status
from repotell.engine.changes.hunks import Hunk
from repotell.engine.documents.commit_message.edits import size_of
from repotell.engine.documents.commit_message.files import may_quote
from repotell.engine.documents.commit_message.statement import MOST_NAMES, listed, named, names
from repotell.engine.text.paths import Role, suffix

_LONGEST_QUOTE = 40
_SHORTEST_RUN = 3
_MESSAGE_AND_ITS_CHECK = 12
_OPTION = re.compile(
    r"""(?:(?i:option|add_argument|flag)\w*\(\s*(?:["']-\w["'], *)?|\bcase )["'](?:-\w, )?(--\w[\w-]+)"""
)
_VARIABLE = re.compile(
    r"""(?:(?:(?i:getenv)|environ\.get|env::var(?:_os)?|LookupEnv)\(["']|process\.env\.)([A-Z]\w+)\b(?! *=[^=])"""
)
_MESSAGE = re.compile(
    r"(?:(?P<error>\braise \w+|\bthrow new \w+|\bErrorf|errors\.New|\bbail!|\bfailf)|\b[wW]arn(?:ing|f|!)?)"
    r"""\(\s*(?:\w+, *)?f?(?P<quote>["'`])(?P<text>\w[^"'`\n%{$\\]{8,70}?)\.?(?P=quote)(?=\s*[,)])"""
)
_STRING = re.compile(r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""")
_KEY = re.compile(r"""\s*(?P<item>- +)?["']?(?P<key>[A-Za-z_][\w.:/-]*?)["']? *(?::(?: +|$)|= *)(?P<value>.*?),?""")
_MEMBER = re.compile(r"""(?:[-|] +)?(["'])(?P<text>[\w./*@:-]{2,40})\1,?|- +(?P<item>[\w./*@-]{2,40})""")
_BARE_KEYS = frozenset({"if", "with", "env", "run", "name", "uses", "version", "value", "type", "description", ""})
"""They say nothing without the keys above them."""
_SETTINGS = (".yml", ".yaml", ".toml", ".json", ".ini", ".cfg")
_LINK = re.compile(r"https?://[^\s)>\"']+|(?<=\]\()[^\s)]+")
_CODE_SPAN = re.compile(r"(?<!`)``?([\w.:-]{3,40}(?:\(\))?)``?(?!`)")
_LISTED_LINK = re.compile(r"\s*[-*] +\**\[([^\]\[]{2,40})\]\(.*")
_TOKEN = re.compile(r"""\w+(?:[.'’-]\w+)*|[-+*/&|<>=!]+|\S""")


def offers(change: ChangeSet, files: Sequence[FileChange]) -> Iterator[str]:
    """An option, a variable of the environment, an error or a warning that source code gains."""
    sources = [file for file in files if file.role is Role.SOURCE]
    hunks = [hunk for file in sources for hunk in change.hunks(file)]
    old = "\n".join(change.old_text(file) or "" for file in sources)
    removed, added = _sides(hunks)
    for pattern, wording in ((_OPTION, "Add the {} option"), (_VARIABLE, "Read {} from the environment")):
        found = {name for name in pattern.findall(added) if name not in old}
        if len(found) == 1 and set(pattern.findall(removed)) <= set(pattern.findall(added)):
            yield wording.format(named(min(found)))
    messages = [match for match in _MESSAGE.finditer(added) if match["text"] not in old]
    is_all = len(messages) == 1 and size_of(hunks) <= _MESSAGE_AND_ITS_CHECK and not _STRING.search(removed)
    if is_all and all(may_quote(change, file, messages[0]["text"]) for file in sources):
        yield f'{"Fail with" if messages[0]["error"] else "Warn"} "{messages[0]["text"]}" in \0'


def _sides(hunks: Sequence[Hunk]) -> tuple[str, str]:
    """The removed lines, and the added."""
    return "\n".join(line for h in hunks for line in h.removed), "\n".join(line for h in hunks for line in h.added)


def small_edits(change: ChangeSet, files: Sequence[FileChange]) -> list[str]:
    """Patterns that each tell the whole edit of one file."""
    file = files[0]
    if len(files) > 1 or file.status is not Status.MODIFIED or not (hunks := change.hunks(file)):
        return []
    old, new = _sides(hunks)
    found = list(_of_page(old, new, change.old_text(file) or "")) if file.role is Role.DOCS else []
    if file.role is Role.CHANGELOG:
        is_entry = not old and len(re.findall(r"(?m)^[-*] ", new)) == 1 and not re.search(r"(?m)^(?:#|---|===)", new)
        return ["Add an entry to \0"] if is_entry and len(change.files) == 1 else []
    if suffix(file.path) in _SETTINGS:
        found += _of_settings(hunks)
    if file.role is Role.SOURCE and _STRING.sub("", old).split() == _STRING.sub("", new).split():
        differing = set(_STRING.findall(old)) ^ set(_STRING.findall(new))
        if differing and all(re.search(r"[a-z]+ [a-z]+ [a-z]+", text) for text in differing):
            found.append(f"Reword {'a message' if len(differing) <= 2 else 'messages'} in \0")
    if file.role is not Role.DOCS:
        found += _of_members(old, new)
    if len(hunks) == 1:
        found += _of_span(old, new, file.role)
    words = set(re.findall(r"\w+", " ".join(found))) & set(re.findall(r"\w+", f"{old} {new}"))
    return found if may_quote(change, file, *words) else []


def _of_page(old: str, new: str, page: str) -> Iterator[str]:
    if old and _LINK.sub("", old) == _LINK.sub("", new):
        count = len(set(_LINK.findall(new)) - set(_LINK.findall(old)))
        yield f"Change {'a link' if count == 1 else 'links'} in \0"
    entries = [_LISTED_LINK.fullmatch(line) for line in (old + new).split("\n") if line.strip()]
    if entries and all(entries) and not (old and new):
        titles = listed([entry[1] for entry in entries if entry], 3)
        yield f"Add {titles} to \0" if new else f"Remove {titles} from \0"
    spans = [name for name in dict.fromkeys(_CODE_SPAN.findall(new)) if name not in page]
    if not old and 0 < len(spans) <= 2:
        yield f"Mention {names(spans)} in \0"


def _of_members(old: str, new: str) -> Iterator[str]:
    """If a list, one member to a line, only gains or only loses."""
    sides = [[_MEMBER.fullmatch(line.strip()) for line in _settings_lines(text)] for text in (old, new)]
    if all(map(all, sides)):
        was, now = ([member["text"] or member["item"] for member in side if member] for side in sides)
        gained, lost = [name for name in now if name not in was], [name for name in was if name not in now]
        for most in (MOST_NAMES, 2) if bool(gained) != bool(lost) else ():
            yield f"Add {names(gained, most)} to \0" if gained else f"Remove {names(lost, most)} from \0"


def _of_settings(hunks: Sequence[Hunk]) -> Iterator[str]:
    """One value that changes, or keys that only come or only go."""
    old, new = map(_settings_lines, _sides(hunks))
    if len(old) == len(new) == 1 and (was := _KEY.fullmatch(old[0])) and (now := _KEY.fullmatch(new[0])):
        value = now["value"].partition(" #")[0].strip("\"' ")
        is_set = was["key"] == now["key"] and was["value"] != now["value"] and now["key"] not in _BARE_KEYS
        if is_set and re.fullmatch(r"[\w.<>=^~/*-]{1,24}", value):
            yield f"Set {named(now['key'])} to {value} in \0"
    if bool(old) == bool(new):
        return
    keys = []
    for hunk in hunks:
        lines = _settings_lines("\n".join((*hunk.removed, *hunk.added)))
        depths = [len(line) - len(line.lstrip()) for line in lines]
        for line in (line for line, depth in zip(lines, depths, strict=True) if depth == min(depths)):
            if not (entry := _KEY.fullmatch(line)) or (entry["item"] and entry["key"] not in ("name", "id", "uses")):
                return
            keys.append(entry["value"].strip("\"'").partition("@")[0] if entry["item"] else entry["key"])
    if keys and _BARE_KEYS.isdisjoint(keys):
        yield f"Add {names(keys)} to \0" if new else f"Remove {names(keys)} from \0"


def _settings_lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.split("\n") if line.strip(" \t{}[],") and not line.lstrip().startswith("#")]


def _of_span(old: str, new: str, role: Role) -> Iterator[str]:
    """If one short run of words comes, goes or gives way to another."""
    was, now = _differing_runs(old, new)
    if not all(_reads_alone(run) for run in (was, now) if run):
        return
    is_prose = role is Role.DOCS
    before, after = (f'"{run}"' if is_prose and '"' not in run else named(run) for run in (was, now))
    if was and now:
        yield f"Replace {before} with {after} in \0"
    elif role is not Role.SOURCE or len(was + now) < _SHORTEST_RUN:  # alone, these say nothing
        return
    elif now:
        yield "Make \0 async" if now == "async" else f"Add {after} to \0"
    elif was:
        yield f"Remove {before} from \0"


def _differing_runs(old: str, new: str) -> tuple[str, str]:
    """Each text, less the tokens with which both open and close."""
    sides = [list(_TOKEN.finditer(text)) for text in (old, new)]
    tokens = [[match[0] for match in side] for side in sides]
    opening = _shared_start(*tokens)
    closing = _shared_start(*(side[opening:][::-1] for side in tokens))
    runs = [side[opening : len(side) - closing] for side in sides]
    was, now = (run[0].string[run[0].start() : run[-1].end()].strip(",; ") if run else "" for run in runs)
    return was, now


def _shared_start(one: Sequence[str], other: Sequence[str]) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))))


def _reads_alone(run: str) -> bool:
    """Whether it has a word, opens with no operator, and closes each bracket and quote that it opens."""
    if len(run) > _LONGEST_QUOTE:
        return False
    bare = _STRING.sub("x", run)
    while (flatter := re.sub(r"\([^()\[\]]*\)|\[[^()\[\]]*\]", "x", bare)) != bare:
        bare = flatter
    is_whole = not re.search(r"""[()\[\]{}"`\n]|(?<!\w)'|'(?!\w)""", bare) and "`" not in run
    return is_whole and bool(re.fullmatch(r"""[\w"'@$](?:.*[\w"')\]])?""", run))
