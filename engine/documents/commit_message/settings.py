"""What a change does to settings in YAML, TOML or JSON, told from their keys and values."""

import json
import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from repotell.engine.changes.change_set import ChangeSet, FileChange, Status
from repotell.engine.code.grouping import grouped
from repotell.engine.documents.commit_message.files import about, may_quote
from repotell.engine.documents.commit_message.statement import MOST_NAMES, Statement, listed, named, placed, places
from repotell.engine.documents.commit_message.swaps import swap_patterns
from repotell.engine.text.paths import Role, suffix
from repotell.engine.text.templates import counted

ENDINGS = (".yml", ".yaml", ".toml", ".json")
_LONGEST_TEXT = 100_000
_MOST_VALUES = 20_000
"""YAML's aliases can make a short text hold any number."""
_MOST_EDITS = 40
_PINNED = re.compile(r"(?m)(@|\brev: *)[0-9a-f]{7,40} +# *(?:frozen: *)?(v?\d\S*).*$")
_PLAIN_VALUE = re.compile(r"[\w.<>=^~/*@:,+-]{1,32}")
_IDENTITIES = ("name", "id", "uses", "repo", "package-ecosystem")
_NOUNS = {"jobs": "job", "steps": "step", "hooks": "hook", "scripts": "script", "features": "feature"}
_BARE_KEYS = frozenset(
    {"workspace", "enabled", "if", "with", "env", "run", "name", "version", "value", "type", "description", "default"}
)
"""They say nothing without a key above them."""

_Path = tuple[str, ...]


class _Edit(NamedTuple):
    """It reads "verb what rest" and then the place. Edits that differ only in `what` are told together."""

    verb: str
    what: str
    rest: str
    weight: int
    noun: str = ""


def settings_statements(change: ChangeSet, files: Sequence[FileChange]) -> Iterator[Statement]:
    found = [(edit, file) for file in files if file.status is Status.MODIFIED for edit in _edits(change, file)]
    for (verb, rest, noun), alike in grouped(((e.verb, e.rest, e.noun), (e, file)) for e, file in found).items():
        edits, own = [edit for edit, _ in alike], list(dict.fromkeys(file for _, file in alike))
        whats = list(dict.fromkeys(edit.what for edit in sorted(edits, key=lambda edit: -edit.weight)))
        ways = places([file.path for file in own])
        if noun == "version":
            wordings = [f"Update {listed(whats)}", re.sub(r"(`[^/`]+/[^/`]+)/[^`]*", r"\1", f"Update {listed(whats)}")]
            if len(whats) > 1:
                wordings += [f"Update the versions of {listed([w.split()[0] for w in whats])}"]
                wordings += [f"Update {counted(len(whats), 'pinned version')} in {way}" for way in ways]
        else:
            label = f"the {noun}{'s' if whats[1:] else ''} " if noun else ""
            told = [f"{verb} {label}{listed(whats, most)}" for most in (MOST_NAMES, 2)]
            joint = "in" if rest or verb == "Change" else {"Add": "to", "Remove": "from"}[verb]
            wordings = placed([f"{told[0]}{rest} {joint} {{}}"], ways)
            wordings += [told[0] + rest] if rest or noun else []
            wordings += placed([f"{told[1]}{rest} {joint} {{}}"], ways)
        wordings += [f"Update {way}" for way in ways]
        yield replace(about(own, wordings, sum(edit.weight for edit in edits)), quiet=verb == "Change" or not noun)


def _edits(change: ChangeSet, file: FileChange) -> list[_Edit]:
    if file.role in (Role.TEST, Role.CHANGELOG):
        return []
    old, new = (_values(file.path, text) for text in (change.old_text(file), change.new_text(file)))
    if not old or not new:
        return []
    edits = [*_take_resized_lists(old, new), *_take_renaming(old, new)]
    edits += [_changed(path, old[path], new[path]) for path in new if path in old and old[path] != new[path]]
    came, went = [path for path in new if path not in old], [path for path in old if path not in new]
    if len(came) == len(went) == 1 and came[0][:-1] == went[0][:-1] and _is_quotable(came[0][-1] + went[0][-1]):
        edits.append(_Edit("Replace", _quoted(went[0][-1]), f" with {_quoted(came[0][-1])}", 4))
    else:
        edits += [*_only_in(new, old, "Add", "to"), *_only_in(old, new, "Remove", "from")]
    if all(edit.verb == "Change" for edit in edits) and swap_patterns(change.hunks(file), is_prose=False):
        return []  # its changed words say more than the keys above them
    quoted = {word for edit in edits for word in re.findall(r"\w{4,}", edit.what + edit.rest)}
    return edits if len(edits) <= _MOST_EDITS and may_quote(change, file, *quoted) else []


def _take_resized_lists(old: dict[_Path, str], new: dict[_Path, str]) -> Iterator[_Edit]:
    """Nameless members cannot be paired once their number changes, so they are taken out of both sides."""
    members = ({p[: at + 1] for p in side for at, key in enumerate(p) if key.startswith("\0")} for side in (old, new))
    before, after = (Counter(member[:-1] for member in side) for side in members)
    for parent in sorted(before.keys() & after.keys()):
        if before[parent] != after[parent]:
            for side in (old, new):
                within = [path for path in side if path[: len(parent)] == parent and path != parent]
                for path in (path for path in within if path[len(parent)].startswith("\0")):
                    del side[path]
            gained = after[parent] - before[parent]
            verb, preposition = ("Add", "to") if gained > 0 else ("Remove", "from")
            amount = "an entry" if abs(gained) == 1 else f"{abs(gained)} entries"
            is_named = parent and _is_quotable(parent[-1])
            yield _Edit(verb, amount, f" {preposition} {_quoted(parent[-1])}", 4) if is_named else _somewhere(parent)


def _take_renaming(old: dict[_Path, str], new: dict[_Path, str]) -> Iterator[_Edit]:
    """A job or a step that keeps its keys under another name. The old side gets that name."""
    gone, come = _new_parts(old, new), _new_parts(new, old)
    if len(gone) != 1 or len(come) != 1:
        return
    was, now = min(gone), min(come)
    inner = [{path[len(was) :] for path in side} for side in (gone[was], come[now])]
    is_alike = was[:-1] == now[:-1] and inner[0] == inner[1] and _is_quotable(was[-1]) and _is_quotable(now[-1])
    if is_alike and was[1:] and was[-2] in _NOUNS and any(old[(*was, *p)] == new[(*now, *p)] for p in inner[0]):
        for path in inner[0]:
            value = old.pop((*was, *path))
            old[(*now, *path)] = now[-1] if value == was[-1] else value
        yield _Edit("Rename", _quoted(was[-1]), f" to {_quoted(now[-1])}", 1, _NOUNS[was[-2]])


def _new_parts(side: dict[_Path, str], other: dict[_Path, str]) -> dict[_Path, list[_Path]]:
    """Each outermost key that the other side lacks, with the values under it."""
    known = {path[:end] for path in other for end in range(1, len(path) + 1)}
    return grouped(
        (next(p[:end] for end in range(1, len(p) + 1) if p[:end] not in known), p) for p in side if p not in known
    )


def _values(path: str, text: str | None) -> dict[_Path, str]:
    """Each plain value by the keys that lead to it. Empty if it is no file of settings, or does not parse."""
    if suffix(path) not in ENDINGS or not text or len(text) > _LONGEST_TEXT:
        return {}
    values: dict[_Path, str] = {}
    try:
        for count, (keys, value) in enumerate(_flattened(_parsed(suffix(path), text), ())):
            if count > _MOST_VALUES:
                return {}
            values[keys] = value
    except (ValueError, RecursionError):
        return {}
    return {} if () in values else values


def _parsed(ending: str, text: str) -> object:
    if ending == ".toml":
        return tomllib.loads(text)
    if ending == ".json":
        return json.loads(text)
    import yaml

    try:  # an action that is pinned to a commit has its version in a comment
        return yaml.load(_PINNED.sub(r"\1\2", text), yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise ValueError from error


def _flattened(data: object, path: _Path) -> Iterator[tuple[_Path, str]]:
    """A list's member goes by its name or its own text, so that its position means nothing."""
    if isinstance(data, dict) and data:
        for key, value in data.items():
            yield from _flattened(value, (*path, str(key)))
    elif isinstance(data, list) and data:
        seen = set[str]()
        for at, member in enumerate(data):
            key = _identity(member)
            yield from _flattened(member, (*path, key if key and key not in seen else f"\0{at}"))
            seen.add(key)
    else:
        yield path, "" if isinstance(data, dict | list) else json.dumps(data) if isinstance(data, bool) else str(data)


def _identity(member: object) -> str:
    if not isinstance(member, dict):
        return "" if isinstance(member, list) else str(member)
    name = next((member[key] for key in _IDENTITIES if isinstance(member.get(key), str)), "")
    return re.sub(r"^https?://[^/]+/|@\S+$", "", name)


def _only_in(side: dict[_Path, str], other: dict[_Path, str], verb: str, preposition: str) -> Iterator[_Edit]:
    for (*above, key), leaves in _new_parts(side, other).items():
        parent = above[-1] if above else ""
        if verb == "Add" and key in _BARE_KEYS and leaves == [(*above, key)]:
            yield _changed(leaves[0], "", side[leaves[0]])
        elif key in _BARE_KEYS or not _is_quotable(key):
            yield _somewhere(above)
        elif parent in _NOUNS:
            yield _Edit(verb, _quoted(key), "", 2 * len(leaves), _NOUNS[parent])
        elif verb == "Add" and side.get((*above, key), key) != key and _PLAIN_VALUE.fullmatch(side[leaves[0]]):
            yield _Edit("Set", _quoted(key), f" to {side[leaves[0]]}", 2)
        else:
            depth = len(above) + 1
            if len(inner := {leaf[depth : depth + 1] for leaf in leaves}) == 1 and all(
                len(x) > depth + 1 for x in leaves
            ):
                key = ".".join(filter(_is_quotable, (key, *min(inner))))  # it holds one table, which says more
            is_named = parent not in _BARE_KEYS and _is_quotable(parent)
            yield _Edit(verb, _quoted(key), f" {preposition} {_quoted(parent)}" if is_named else "", 2 * len(leaves))


def _changed(path: _Path, old: str, new: str) -> _Edit:
    *above, key = path
    name, _, version = new.partition("@") if key == "uses" else (above[-1] if above else "", "", new)
    is_pin = key == "rev" or (key == "uses" and old.startswith(f"{name}@"))
    if is_pin and _is_quotable(name):
        is_version = re.fullmatch(r"v?\d[\w.-]{0,15}", version)
        return _Edit("Update", f"{named(name)} to {version}" if is_version else named(name), "", 12, "version")
    if not (_PLAIN_VALUE.fullmatch(new) and _is_quotable(key)) or (key in _BARE_KEYS and not _is_quotable(name)):
        return _somewhere(path)
    return _Edit("Set", named(f"{name}.{key}") if key in _BARE_KEYS else _quoted(key), f" to {new}", 2)


def _somewhere(path: Sequence[str]) -> _Edit:
    """By the nearest key that says something."""
    at = next((at for at in reversed(range(len(path))) if path[at] not in _BARE_KEYS and _is_quotable(path[at])), None)
    if at is None or path[at] in _NOUNS:
        return _Edit("Change", "settings", "", 1) if not at else _somewhere(path[:at])
    return _Edit("Change", _quoted(path[at]), "", 1, _NOUNS.get(path[at - 1], "") if at else "")


def _is_quotable(key: str) -> bool:
    return bool(re.fullmatch(r"[^\0\n`\"{}]{1,50}", key))


def _quoted(key: str) -> str:
    return f'"{key}"' if " " in key else named(key)
