"""How likely a call is to carry the work on, where an ordinary one counts 1."""

import math
import re
from functools import lru_cache

from repotell.engine.code.dispatch.sites import Dispatch, Reached, Site, Way
from repotell.engine.code.dispatch.syntax import Setting, is_constructor
from repotell.engine.code.graph import Symbol
from repotell.engine.code.outline import Definition

_SETTINGS = {
    Setting.BRANCH: 0.8,
    Setting.INNER_BRANCH: 0.75,
    Setting.TEST: 0.8,
    Setting.CLEANUP: 0.3,
    Setting.CLOSURE: 0.9,
    Setting.LATER: 0.6,
    Setting.LOOP: 1.2,
    Setting.KEPT: 1.1,
}
_WAYS = {Way.NAME: 0.8, Way.CALLBACK: 0.8, Way.INTERFACE: 1.2}
_CONSTRUCTOR = 0.3
_ECHO = 1.4  # its name shares a word with its caller's, as `send` and `_send_single` do
_OVERRIDE = 0.7  # beside the method that the call names, where that has a body
_CALLS_BACK = 1.3
_ASSIGNED, _NEVER_MADE = 1.2, 0.6  # an implementation that the caller's file makes, and one that no file does
_SHARING = 0.3  # the power of its number of users by which a helper is put down

# Structure cannot tell a request's handling from its logging, so names have a say too.
_WORKING, _PREPARING, _ASIDE = 1.7, 0.6, 0.2
_WORK_WORDS = frozenset(
    {
        "call",
        "dispatch",
        "do",
        "exec",
        "execute",
        "handle",
        "invoke",
        "main",
        "perform",
        "process",
        "run",
        "send",
        "serve",
    }
)
_PREPARING_WORDS = frozenset(
    {"check", "config", "default", "has", "init", "is", "new", "option", "options", "set", "setup"}
)
_STAND_IN_WORDS = frozenset({"fake", "mock", "stub", "stubs", "test"})
_ASIDE_WORDS = frozenset(
    {"close", "completion", "debug", "err", "error", "exception", "help", "log", "usage", "warn", "warning"}
)


@lru_cache(4096)
def words(name: str) -> frozenset[str]:
    return frozenset(word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name))


def name_weight(name: str, subject: frozenset[str]) -> float:
    """`subject` holds the words of the project's own description: logging is no side issue to a logger."""
    if words(name) & _ASIDE_WORDS - subject:
        return _ASIDE
    if words(name) & _PREPARING_WORDS - subject:
        return _PREPARING
    return _WORKING if words(name) & _WORK_WORDS else 1


def is_stand_in(definition: Definition) -> bool:
    """Libraries ship doubles for their users' tests."""
    return bool(words(definition.owner) & _STAND_IN_WORDS)


def call_weight(dispatch: Dispatch, caller: Symbol, site: Site, reached: Reached) -> float:
    types, called = dispatch.types, reached.symbol.definition
    weight = math.prod(_SETTINGS.get(setting, 1) for setting in site.call.setting) * _WAYS.get(reached.way, 1)
    if is_constructor(called):
        weight *= _CONSTRUCTOR
    if words(called.name) & words(caller.definition.name):
        weight *= _ECHO
    if dispatch.calls_back(reached.symbol):
        weight *= _CALLS_BACK
    if is_stand_in(called):
        weight *= _ASIDE
    if reached.way is Way.INTERFACE and site.reached[0].way is Way.DIRECT:
        weight *= _OVERRIDE
    if reached.way is Way.INTERFACE and called.owner and len(site.reached) > 1:
        users = types.files_using(called.owner.rpartition(".")[2])
        if reached.on or (caller.path in users and caller.path != reached.symbol.path):
            weight *= _ASSIGNED
        elif not users:
            weight *= _NEVER_MADE
    users_each = len(types.files_using(called.name)) / max(1, len(types.named(called.name, reached.symbol.path)))
    return weight / math.pow(max(1, users_each / 2), _SHARING)
