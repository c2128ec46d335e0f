"""Whether `x.name` can be taken for one type's member, where nothing declares what `x` is."""

import re
from functools import cache, cached_property

from repotell import resources
from repotell.engine.documents.review.code_change import CodeChange, Side

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z0-9]+")
_FEW_STRANGERS = 2


class Member:
    """With `anywhere`, its name may be enough even in a file that never names its type."""

    def __init__(self, code: CodeChange, side: Side, qualified: str, *, anywhere: bool) -> None:
        self._code, self._side, self._anywhere = code, side, anywhere
        owner, _, self._name = qualified.rpartition(".")
        self._owner = owner.rpartition(".")[2]

    def is_meant(self, path: str, receiver: str) -> bool:
        """The variable must be made as the type or named after it, or else the name must be unlike any library's."""
        if not self._owner or not self._is_variable(path, receiver):
            return False
        if self._is_always_made(path, receiver):
            return True
        if "".join(_words(self._name)) in _common_methods():
            return False
        if _words(receiver)[-1:] == _words(self._owner)[-1:]:
            return True
        is_in_reach = self._anywhere or path in self._code.mentions.files(self._owner)
        return is_in_reach and len(_words(self._name)) > 1 and not self._is_widespread

    def _is_always_made(self, path: str, receiver: str) -> bool:
        """Whether the file gives the variable a value only from the type's constructor."""
        uses = self._code.mentions.parsed(path).occurrences(receiver)
        lines = self._code.mentions.content(path).decode(errors="replace").split("\n")
        made = re.compile(rf"= *(?:new |&)?(?:\w+\.)?(?:New)?{re.escape(self._owner)}(?:::new)?(?:[({{]| {{)[^.]*$")
        bindings = [lines[use.line - 1] for use in uses if use.binds and use.line <= len(lines)]
        return bool(bindings) and all(map(made.search, bindings))

    def _is_variable(self, path: str, receiver: str) -> bool:
        """And no module or type from outside the repository."""
        resolver = self._side.resolvers.of(path)
        if receiver == "super" or any(not resolver.follow(b.target) for b in resolver.bindings(path).get(receiver, ())):
            return False
        is_type = receiver[0].isupper() and self._code.traits.capitals_are_types
        return not is_type or bool(resolver.lookup(path, receiver))

    @cached_property
    def _is_widespread(self) -> bool:
        """A name such as `is_some` turns up in many files that have nothing to do with the type or the change."""
        mentions, changed = self._code.mentions, self._code.by_path
        strangers = set(mentions.files(self._name)).difference(mentions.files(self._owner), changed)
        return len(strangers) > _FEW_STRANGERS


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


@cache
def _common_methods() -> frozenset[str]:
    return frozenset("".join(_words(name)) for name in resources.text("languages/common_methods.txt").split())
