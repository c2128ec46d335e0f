"""Uses of a definition that the change removes, renames or moves."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from repotell.engine.changes.symbols import SymbolChange
from repotell.engine.code.grouping import grouped
from repotell.engine.code.imports.base import Target
from repotell.engine.code.outline import Definition
from repotell.engine.documents.review.code_change import CodeChange, fate_of
from repotell.engine.documents.review.findings import Fault, Finding
from repotell.engine.documents.review.receivers import Member
from repotell.engine.documents.review.unmet_needs import unmet_needs

if TYPE_CHECKING:
    from repotell.engine.code.occurrences import Occurrence

_MEMBERS = ("method", "field")


def lost_names(code: CodeChange) -> Iterator[Finding]:
    for name, targets in grouped((target.name.rpartition(".")[2], target) for target in code.lost).items():
        if code.mentions.files(name) and not name.endswith("__"):
            yield from _LostName(code, name, targets).findings()
            yield from unmet_needs(code, name, [code.lost[target] for target in targets])


class _LostName:
    """A use is left behind if it meant one of the lost definitions, and now means nothing."""

    def __init__(self, code: CodeChange, name: str, targets: list[Target]) -> None:
        self._code, self._name = code, name
        self._before, self._after = code.sides_for(name)
        code.change.after.load(paths := code.mentions.files(name))
        self._gone = [target for target in targets if not self._lives_on(target)]
        self._uses = {path: code.mentions.occurrences(path, name) for path in paths if self._gone}

    def findings(self) -> Iterator[Finding]:
        for path, uses in self._uses.items():
            has_own = self._has_own(path, uses)
            for use in uses:
                if use.binds or use.imports or (has_own and not use.receiver) or self._may_be_imported(path, use):
                    continue
                around = self._code.around(path, use.line, use.receiver)
                if self._after.meaning(path, self._name, use.receiver, around):
                    continue
                was = self._old_meaning(path, use, around) or self._member_by_name(path, use)
                if was and was in self._gone:
                    text = f"{'Calls' if use.called else 'Uses'} `{was.name}`, which {fate_of(self._code.lost[was])}."
                    yield Finding(Fault.BROKEN_CALLER, path, use.line, text)

    def _has_own(self, path: str, uses: list[Occurrence]) -> bool:
        """Whether the file gives the bare name a meaning. If it is by a broken import, that is the one finding."""
        definitions = self._code.change.after.outline(path).definitions
        members = {d.line for d in definitions if d.name == self._name and d.kind in _MEMBERS}
        shadows = (use for use in uses if use.binds and not use.receiver)
        if any(use.line not in members or self._code.traits.implicit_self for use in shadows):
            return True
        return self._name in self._after.resolvers.of(path).bindings(path)

    def _may_be_imported(self, path: str, use: Occurrence) -> bool:
        """Whether the file now takes the receiver, or all of some module's names, from where they cannot be seen."""
        resolver = self._after.resolvers.of(path)
        bound = resolver.bindings(path).get(use.receiver or "*", ())
        unseen = [binding for binding in bound if not resolver.follow(binding.target)]
        if use.receiver:
            return bool(unseen)
        earlier = self._before.resolvers.of(path).bindings(self._code.old_path(path)).get("*", ())
        return bool({binding.source.module for binding in unseen} - {binding.source.module for binding in earlier})

    def _old_meaning(self, path: str, use: Occurrence, around: Definition | None) -> Target | None:
        code, resolver = self._code, self._before.resolvers.of(path)
        old_path = code.old_path(path)
        is_placed = old_path in self._before.sources.files or code.traits.resolver == "go"
        if is_placed and (found := self._before.meaning(old_path, self._name, use.receiver, around)):
            return found
        # An import that is new, or that was updated for a move, leads to the file as it is now.
        owner = self._after.resolvers.of(path).lookup(path, use.receiver) if use.receiver else None
        if owner and code.old_path(owner.path) in self._before.sources.files:
            return resolver.member(Target(code.old_path(owner.path), owner.name), self._name)
        return None

    def _member_by_name(self, path: str, use: Occurrence) -> Target | None:
        """What `x.name` meant whatever `x` is, if the project now gives the name no meaning at all."""
        members = self._members.items() if use.receiver else ()
        return next((target for target, member in members if member.is_meant(path, use.receiver)), None)

    @cached_property
    def _members(self) -> dict[Target, Member]:
        if any(use.binds for uses in self._uses.values() for use in uses):
            return {}
        members = {}
        for target in self._gone:
            symbol = self._code.lost[target]
            is_renamed = symbol.change == "renamed"
            if symbol.definition.kind in (_MEMBERS if is_renamed else ("method",)) and not self._is_wrapper(symbol):
                members[target] = Member(self._code, self._after, target.name, anywhere=is_renamed)
        return members

    def _is_wrapper(self, symbol: SymbolChange) -> bool:
        """A method that calls another of its own name shows that some library has one too."""
        code, method = self._code, symbol.definition
        if symbol.change == "renamed":
            text = code.change.new_text(code.by_path[symbol.path])
        else:
            text = code.change.old_text(code.by_old_path[symbol.old_path or ""])
        body = "\n".join((text or "").split("\n")[method.line : method.end_line])
        return re.search(rf"(?<!\bself)(?<!\bthis)\.{re.escape(self._name)}\b", body) is not None

    def _lives_on(self, target: Target) -> bool:
        """Whether it may still be there in a form that outlines do not show. A false alarm costs more than a miss."""
        code, symbol = self._code, self._code.lost[target]
        old = symbol.old or symbol.definition
        path = code.by_old_path[target.path].path
        defined = code.change.after.outline(path).definitions
        seen = {definition.line for definition in defined if definition.name == old.name}
        if any(use.binds and use.line not in seen for use in code.mentions.occurrences(path, old.name)):
            return old.kind in _MEMBERS or symbol.change != "renamed"
        if code.may_make_up(path, old.owner, old.name):
            return True
        if symbol.change == "renamed":
            return False
        if code.traits.macros:
            return old.kind != "function"  # it may have stood in for the system's own
        if old.kind not in _MEMBERS:
            return False
        outer = code.change.before.outline(target.path).definitions[old.parent] if old.parent >= 0 else None
        if outer and outer.kind == "impl" and outer.bases:  # the trait may have its own, or be derived
            return True
        if path not in self._after.sources.files:
            return False
        owner = self._after.resolvers.of(path).lookup(path, old.owner)
        return self._after.has_outside_base(owner or Target(path, old.owner))
