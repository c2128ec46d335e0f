"""How much users' code names each function and type: the README's examples, the tests and the example programs."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from repotell.engine.code.dispatch.syntax import SELF
from repotell.engine.code.graph import CodeGraph
from repotell.engine.text.paths import Role

_BLOCK = re.compile(
    r"(?ms)^ *```+ *([\w+#-]*)[^\n]*\n(.*?)^ *```|(?:::[ \w]*\n\n|\n\n(?=    |\t))((?:(?:(?:  |\t)[^\n]*)?\n)+)"
)
_NOT_CODE = frozenset({"sh", "bash", "shell", "console", "zsh", "fish", "text", "toml", "yaml", "json", "xml", "ini"})
_CALL = re.compile(r"\w\(|\w\.new\b")
_NOT_NAMES = re.compile(r'"[^"\n]*"|(?:#|//) .*|(?s:/\*\*?\s.*?\*/)')
_NAMED = re.compile(r"(?<=[.>:])\w+|\b\w+(?=[(<.`]|::)|\b[A-Z]\w+")
_ON_TYPE = re.compile(r"\b([A-Z]\w+)(?:\.|::)(\w+)")


def examples_in(text: str) -> Iterator[str]:
    """The blocks of code in a README, without commands and settings."""
    for language, fenced, indented in _BLOCK.findall(text):
        if language.lower() not in _NOT_CODE and (_CALL.search(fenced or indented) or re.search(r"\w`", fenced)):
            yield fenced or indented


def _shares(counts: Counter[str]) -> dict[str, float]:
    most = max(counts.values(), default=0) or 1
    return {name: math.sqrt(count / most) for name, count in counts.items()}


class Usage:
    """Each measure runs from 0 to 1: half of it for the examples, the earlier the more, and half for the tests."""

    def __init__(self, graph: CodeGraph, examples: Sequence[str], defined: Collection[str]) -> None:
        self.shown: dict[str, float] = {}
        for place, example in enumerate(examples):
            code = _NOT_NAMES.sub("", example)
            for word in (*_NAMED.findall(code), *map(".".join, _ON_TYPE.findall(code))):
                self.shown.setdefault(word, 1 / (1 + place / 2))
        plain, members, receivers, on_types = Counter[str](), Counter[str](), Counter[str](), Counter[str]()
        for path, outline in graph.outlines.items():
            if graph.snapshot.files[path].role not in (Role.TEST, Role.EXAMPLE):
                continue
            modules = {imported.alias for imported in outline.imports}
            for name, receiver, lines in outline.uses:
                times = math.isqrt(lines.count(",") + 1) if name in defined else 0
                if times and (not receiver or receiver in modules):
                    plain[name] += times
                if times and receiver[:1].isupper():
                    on_types[f"{receiver}.{name}"] += times
                if times and receiver:
                    members[name] += times
                    receivers[receiver.lower()] += times if receiver not in ("?", *SELF) else 0
        self._plain, self._members, self._receivers = _shares(plain), _shares(members), _shares(receivers)
        self._on_types = _shares(members + on_types)

    def of_function(self, name: str) -> float:
        return (self.shown.get(name, 0) + self._plain.get(name, 0)) / 2

    def of_method(self, name: str) -> float:
        return (self.shown.get(name, 0) + self._members.get(name, 0)) / 2

    def of_call_on(self, owner: str, name: str) -> float:
        """As in `Codec.parse(text)`, which leaves no doubt about whose `parse` is meant."""
        return (self.shown.get(f"{owner}.{name}", 0) + self._on_types.get(f"{owner}.{name}", 0)) / 2

    def of_type(self, name: str) -> float:
        """A variable is often named after its type."""
        shown = max(self.shown.get(name, 0), self.shown.get(name.lower(), 0))
        return (shown + max(self._plain.get(name, 0), self._receivers.get(name.lower(), 0))) / 2
