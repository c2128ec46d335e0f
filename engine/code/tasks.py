"""A project's own names for building and testing: the targets of its Makefile, and the scripts that it documents."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from repotell.engine.code.snapshot import Snapshot

PURPOSES = {
    **dict.fromkeys(("all", "build"), "Build"),
    **dict.fromkeys(("start", "dev", "run", "serve"), "Run"),
    **dict.fromkeys(("test", "tests"), "Test"),
    **dict.fromkeys(("check", "lint", "typecheck"), "Check"),
}
_SCRIPTS = PURPOSES | dict.fromkeys(("install", "setup", "bootstrap"), "Set up") | {"runtests": "Test"}
_RULE = re.compile(
    r"(?m)^([\w./-]+(?: [\w./-]+)*) *::?(?!=)([^\n;#]*)(?:;([^\n]*)|#[^\n]*)?"
    r"((?:\n(?:[\t #].*|(?:ifn?eq|ifn?def|else|endif)\b.*)?)*)"
)
_PRINTS = re.compile(
    r"[@+-]*\s*(?:(?:echo|printf)\b(?:\"[^\"]*\"|'[^']*'|[^&|>\"'])*|#.*|exit \d"
    r"|\$\((?:info|warning|error) .*|(?:ifn?eq|ifn?def|else|endif)\b.*|)"
)
_LISTS = re.compile(r"\b(?:e?grep|awk|sed|cat)\b.*(?:\bMakefile\b|MAKEFILE_LIST)")
"""A recipe that reads its own Makefile prints the targets."""

_CHORES = re.compile(r"(?:^|[-_])(?:tests?|lint|check|fmt|format|vet|help|clean|cover\w*|docs?)(?:$|[-_])")
_GUIDE = re.compile(r"(?i)(?:docs?/|\.github/)?(?:contributing|develop\w*|hacking|building|readme)\.(?:md|rst)")
_SCRIPT_LINE = re.compile(
    r"(?:^[ \t]*(?:\$ )?|`)((?:(?:ba)?sh |python3? )?(?:\./)?((?:[\w.-]+/)*([\w-]+)(?:\.sh|\.py)?))"
    r"(?=`|[ \t]*$|[ \t]+#)"
)


class _Rule(NamedTuple):
    line: int
    needs: list[str]
    recipe: list[str]


def make_targets(makefile: str) -> Iterator[tuple[str, str, int]]:
    """Each with its purpose and line, if it does what its name says."""
    rules: dict[str, _Rule] = {}
    for rule in _RULE.finditer(makefile):
        recipe = f"{rule[3] or ''}{rule[4]}".replace("\\\n", " ").split("\n")
        for name in rule[1].split() if "=" not in rule[2] else ():
            known = rules.setdefault(name, _Rule(makefile.count("\n", 0, rule.start()) + 1, [], []))
            known.needs.extend(rule[2].split())
            known.recipe.extend(line for line in recipe if not (_PRINTS.fullmatch(line.strip()) or _LISTS.search(line)))
    for name, purpose in PURPOSES.items():
        if name in rules and _does_work(rules, name, purpose):
            yield purpose, name, rules[name].line


def _does_work(rules: dict[str, _Rule], target: str, purpose: str) -> bool:
    """Whether it, or what it needs, makes a file or runs something. Chores do not make a build."""
    waiting, seen = [target], set[str]()
    while waiting:
        name = waiting.pop()
        if name not in seen and not (purpose == "Build" and _CHORES.search(name)):
            if name not in rules or rules[name].recipe:
                return True
            waiting += rules[name].needs
        seen.add(name)
    return False


def documented_scripts(snapshot: Snapshot) -> Iterator[tuple[str, str, str, int]]:
    """Each purpose and command, with the guide and the line that tell a contributor to run it."""
    names = list(_SCRIPTS)
    found = sorted(_mentioned_scripts(snapshot), key=lambda script: names.index(script[0]))
    return ((_SCRIPTS[name], command, guide, line) for name, command, guide, line in found)


def _mentioned_scripts(snapshot: Snapshot) -> Iterator[tuple[str, str, str, int]]:
    guides = sorted(filter(_GUIDE.fullmatch, snapshot.files), key=lambda path: "readme" in path.lower())
    for guide in guides:
        for number, line in enumerate((snapshot.read(guide) or "").split("\n"), 1):
            for command, script, name in _SCRIPT_LINE.findall(line):
                task = re.sub(r"^run[-_]", "", name)
                # A README's installer is for users, and a bare `setup.py` is a file that is spoken of.
                is_for_users = task == "install" and "readme" in guide.lower()
                is_run = command != script or ("/" in script and not script.endswith(".py"))
                if task in _SCRIPTS and script in snapshot.files and is_run and not is_for_users:
                    yield task, command, guide, number
