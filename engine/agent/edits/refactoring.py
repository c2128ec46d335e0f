"""Renames a definition, or deletes one that nothing uses, by the code graph and with no model."""

import re
from collections.abc import Callable, Sequence

from repotell.engine.agent.checks.verdict import Verdict
from repotell.engine.agent.edits.mentions import Meaning, Mention, Mentions, whole_word
from repotell.engine.agent.edits.places import Place
from repotell.engine.agent.edits.source_file import SourceFile
from repotell.engine.agent.runs import Outcome, Turn
from repotell.engine.agent.tools.editing import syntax_problem
from repotell.engine.agent.tools.encodings import decoded, encoded
from repotell.engine.agent.tools.registry import ToolError
from repotell.engine.agent.tools.workbench import Workbench
from repotell.engine.code.extract import syntax_tree
from repotell.engine.code.graph import CodeGraph, Symbol
from repotell.engine.code.grouping import grouped
from repotell.engine.code.languages import language_of
from repotell.engine.text.markdown import code
from repotell.engine.text.templates import counted

_MOST_LISTED = 5
_IN_CODE = (Meaning.USE, Meaning.LIKELY, Meaning.UNCLEAR)


class Unsettled(Exception):
    """The graph cannot do this safely. Its text says why."""


def refactor(bench: Workbench, place: Place, verdict: Verdict, record: Callable[[Turn], None]) -> Outcome | None:
    """None, with a warning that says why, if it takes more than the graph knows."""
    assert place.symbol
    refactoring = _Refactoring(bench, place.graph, place.symbol, record)
    try:
        if place.intent == "rename":
            refactoring.rename(place.new)
        else:
            refactoring.delete()
    except (Unsettled, ToolError) as error:
        reason = error.cause.rstrip(".") if isinstance(error, ToolError) else error
        bench.job.warn(f"The code graph alone cannot {place.intent} {place.symbol.definition.name}: {reason}.")
        return None
    return refactoring.outcome(verdict)


class _Refactoring:
    """Nothing is written unless all of it can be."""

    def __init__(self, bench: Workbench, graph: CodeGraph, symbol: Symbol, record: Callable[[Turn], None]) -> None:
        self._bench = bench
        self._symbol = symbol
        self._name = symbol.definition.name
        self._record = record
        self._mentions = list(Mentions(graph, symbol).find(bench.job))
        self._summary = ""
        self._left: list[Mention] = []
        self._guessed: list[Mention] = []

    def rename(self, new: str) -> None:
        if not new.replace("$", "_").isidentifier() or new == self._name:
            raise Unsettled(f"{new} is not a new name")
        if self._symbol.definition.kind == "field" or re.fullmatch(r"__\w+__", self._name):
            raise Unsettled("it can be used without being named")
        if self._symbol.path.rpartition("/")[2].partition(".")[0] == self._name and self._name[0].isupper():
            raise Unsettled("its file is named after it")
        if unclear := self._meaning(Meaning.UNCLEAR):
            raise Unsettled(f"the name at {_where(unclear[0])} may or may not mean it")
        renamed = self._meaning(Meaning.USE, Meaning.LIKELY, Meaning.TALK)
        texts = {}
        for path, mentions in grouped((mention.path, mention) for mention in renamed).items():
            text = decoded(self._bench.read(path))
            if _names_in_code(path, text, new):
                raise Unsettled(f"{path} already has something named {new}")
            texts[path] = _replaced(text, mentions, self._name, new)
        self._write(texts, "rename")
        self._summary = f"Renamed {code(self._name)} to {code(new)} in {counted(len(renamed), 'place')}."
        self._left, self._guessed = self._meaning(Meaning.TEXT), self._meaning(Meaning.LIKELY)

    def delete(self) -> None:
        path, own = self._symbol.path, self._symbol.definition
        outside = [m for m in self._mentions if m.path != path or not own.start_line <= m.line <= own.end_line]
        if uses := [mention for mention in outside if mention.meaning in _IN_CODE]:
            raise Unsettled(f"it may be used at {_where(uses[0])}")
        file = SourceFile(path, decoded(self._bench.read(path)))
        if not file.has_lines_of_its_own(own):
            raise Unsettled("it shares a line with other code")
        self._write({path: file.without(own)}, "delete")
        self._summary = f"Deleted {code(own.qualified)}, which no code here names."
        self._left = [mention for mention in outside if mention.meaning is not Meaning.OTHER]

    def outcome(self, verdict: Verdict) -> Outcome:
        evidence = ["Done by the code graph, with no model."]
        if self._guessed:
            evidence.append(f"Renamed though the object's type is not certain: {_listed(self._guessed)}.")
        if self._left:
            evidence.append(f"Text that still says {code(self._name)}: {_listed(self._left)}.")
        if objection := verdict.objection(""):
            return verdict.outcome("gave-up", f"{self._summary} {objection.reason}", evidence)
        return verdict.outcome("done", self._summary, evidence)

    def _meaning(self, *meanings: Meaning) -> list[Mention]:
        return [mention for mention in self._mentions if mention.meaning in meanings]

    def _write(self, texts: dict[str, str], tool: str) -> None:
        contents = {}
        for path, text in texts.items():
            contents[path] = encoded(path, text, before := self._bench.read(path))
            if syntax_problem(path, before, contents[path]):
                raise Unsettled(f"{path} would not parse")
        for path, content in contents.items():
            self._bench.write(path, content)
        arguments = {"path": self._symbol.path, "symbol": self._symbol.definition.qualified}
        self._record(Turn(f"{tool} {self._name}", "", tool, arguments, "\n".join(contents)))


def _where(mention: Mention) -> str:
    return f"{mention.path}:{mention.line}"


def _listed(mentions: Sequence[Mention]) -> str:
    places = list(dict.fromkeys(code(_where(mention)) for mention in mentions))
    more = f" and {len(places) - _MOST_LISTED:,} more" if len(places) > _MOST_LISTED else ""
    return ", ".join(places[:_MOST_LISTED]) + more


def _replaced(text: str, mentions: Sequence[Mention], old: str, new: str) -> str:
    parts, done = [], 0
    for mention in mentions:
        if not text.startswith(old, mention.start):
            raise Unsettled(f"{mention.path} has just changed")
        parts += [text[done : mention.start], new]
        done = mention.start + len(old)
    return "".join(parts) + text[done:]


def _names_in_code(path: str, text: str, name: str) -> bool:
    if not (language := language_of(path)):
        return False
    root = syntax_tree(language, text.encode(errors="replace"))
    for found in whole_word(name).finditer(text):
        start = len(text[: found.start()].encode(errors="replace"))
        node = root.descendant_for_byte_range(start, start + len(name.encode()))
        if node and not re.search("comment|string", node.type):
            return True
    return False
