"""How likely a call is to carry the work on, where an ordinary one counts 1."""

import math
import re
from functools import lru_cache

from repotell.engine.code.dispatch.callees import Reached, Way
from repotell.engine.code.dispatch.sites import Dispatch, Site
from repotell.engine.code.dispatch.syntax import SELF, Setting, is_constructor
from repotell.engine.code.graph import Symbol
from repotell.engine.code.languages import traits_of
from repotell.engine.code.outline import Definition

_SETTINGS = {
    Setting.BRANCH: 0.8,
    Setting.INNER_BRANCH: 0.75,
    Setting.TEST: 0.8,
    Setting.CLEANUP: 0.3,
    Setting.CLOSURE: 0.9,
    Setting.LATER: 0.6,
    Setting.KEPT: 1.1,
}
_WAYS = {Way.CALLBACK: 0.8, Way.INTERFACE: 1.3}
_CONSTRUCTOR, _RETURNED = 0.3, 1.2
_WORDINESS = 0.2  # the power of its words by which a long name, which marks a special case, is put down
_ECHO = 1.4  # its name shares a word with its caller's, as `send` and `_send_single` do
_OVERRIDE = 0.5  # beside the method that the call names, where that has a body
_CALLS_BACK = 1.3
_NOT_MADE = 0.4
_USUAL = 0.4  # the power of its type's use by which one implementation is preferred to another
_SHARING = 0.3  # the power of its number of users by which a helper is put down

# Structure cannot tell a request's handling from its logging, so names have a say too. The first match counts.
_ASIDE, _PREPARING, _WORKING, _DOING = 0.2, 0.6, 1.7, 1.3
_MINOR_WORDS = (
    ("close|completion|debug|err|error|exception|help|log|usage|warn|warning", _ASIDE),
    ("add|check|config|configure|create|default|has|init|is|new|options?|register|set|setup|with", _PREPARING),
)
_MAJOR_WORDS = (
    ("call|dispatch|do|exec|execute|handle|invoke|main|perform|process|run|send|serve", _WORKING),
    (
        "apply|compile|convert|decode|emit|evaluate|fetch|format|generate|load|match|parse|publish|read|render|request"
        "|route|scan|search|tokenize|transform|walk|write",
        _DOING,
    ),
)
_QUALIFIER = re.compile(r"(?<=[a-z])(?:_with_|With(?=[A-Z])).*")  # `run_with_error_handler` runs
_STAND_IN_WORDS = frozenset({"fake", "mock", "stub", "stubs", "test"})


@lru_cache(4096)
def words(name: str) -> frozenset[str]:
    return frozenset(word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name))


@lru_cache(4096)
def name_weight(name: str, subject: frozenset[str]) -> float:
    """`subject` holds the words of the project's own description: logging is no side issue to a logger."""
    name = _QUALIFIER.sub("", name)
    for table, found in ((_MINOR_WORDS, words(name) - subject), (_MAJOR_WORDS, words(name))):
        for pattern, weight in table:
            if any(re.fullmatch(pattern, word) for word in found):
                return weight
    return 1


def is_working_verb(name: str) -> bool:
    return len(words(name)) == 1 and name_weight(name, frozenset()) == _WORKING


def is_door(function: Symbol) -> bool:
    """Whether the language or a server calls it, with a request. A `call` that takes nothing is an ordinary method."""
    own = function.definition
    return own.name in traits_of(function.path).doors and any(one.name not in SELF for one in own.parameters or ())


def is_stand_in(definition: Definition, subject: frozenset[str]) -> bool:
    """Libraries ship doubles for their users' tests. In a library of doubles, they are the product."""
    return bool((words(definition.owner) - subject) & _STAND_IN_WORDS)


def call_weight(dispatch: Dispatch, caller: Symbol, site: Site, reached: Reached, subject: frozenset[str]) -> float:
    types, called = dispatch.types, reached.symbol.definition
    weight = (
        name_weight(called.name, subject)
        * math.prod(_SETTINGS.get(setting, 1) for setting in site.call.setting)
        * _WAYS.get(reached.way, 1)
    )
    weight /= math.pow(max(1, len(words(called.name))), _WORDINESS)
    if site.call in dispatch.bodies.of(caller).results:
        weight *= _RETURNED
    if is_constructor(called):
        weight *= _CONSTRUCTOR
    if words(called.name) & words(caller.definition.name):
        weight *= _ECHO
    if dispatch.calls_back(reached.symbol):
        weight *= _CALLS_BACK
    if is_stand_in(called, subject):
        weight *= _ASIDE
    if reached.way is Way.INTERFACE and site.reached[0].way is Way.DIRECT:
        weight *= _OVERRIDE
    if reached.way is Way.INTERFACE and len(site.reached) > 1:
        weight *= _among_alternatives(dispatch, caller, site, reached)
    users_each = len(types.files_using(called.name)) / max(1, len(types.named(called.name, reached.symbol.path)))
    return weight / math.pow(max(1, users_each / 2), _SHARING)


def _among_alternatives(dispatch: Dispatch, caller: Symbol, site: Site, reached: Reached) -> float:
    """The usual implementation is one that the caller's file makes, and that many files use."""

    def is_made(one: Reached) -> bool:
        users = dispatch.types.files_using(one.symbol.definition.owner.rpartition(".")[2])
        return one.on is not None or (caller.path in users and caller.path != one.symbol.path)

    most = max(dispatch.type_users(other.symbol) for other in site.reached)
    weight = math.pow((1 + dispatch.type_users(reached.symbol)) / (1 + most), _USUAL)
    if is_made(reached):
        return math.sqrt(weight)
    return weight * _NOT_MADE if any(map(is_made, site.reached)) else weight
