"""For each kind of edit: what the model is shown, and how its code goes into the file."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from difflib import SequenceMatcher

from repotell.engine.agent.edits.mentions import whole_word
from repotell.engine.agent.edits.source_file import SourceFile
from repotell.engine.code.outline import CALLABLE, Definition
from repotell.engine.text.markdown import code

_SHORT_DOCSTRING_LINES = 3
_NEIGHBOUR_LINES = 14
_MOST_SIGNATURES = 12
_ABOUT_DOCS = re.compile(r"(?i)\b(?:doc ?strings?|docs?|document\w*|comments?|typos?|spelling)\b")
_ABOUT_MODIFIERS = re.compile(r"(?i)\b(?:a?sync|export|static|private|public|protected|internal|pub\b|const\b)")
_TAKES_AWAY = re.compile(r"(?i)\b(?:remove|delete|drop|replace|rewrite|shorten|simplify)\b")


class Unfit(Exception):
    """The reply cannot be used. Its text tells the model why."""


class Draft(ABC):
    prompt: str
    """The name of its worked examples."""

    def __init__(self, file: SourceFile, task: str) -> None:
        self.file = file
        self.task = task

    @property
    @abstractmethod
    def summary(self) -> str: ...

    @abstractmethod
    def shown(self) -> list[tuple[str, list[str]]]:
        """Pieces of code, each under a title. The last is the one to rewrite, or to follow."""

    @abstractmethod
    def ask(self) -> str: ...

    @abstractmethod
    def placed(self, reply: SourceFile) -> str:
        """The file's new text. Raises `Unfit`."""

    def edited(self, written: str) -> SourceFile:
        reply = SourceFile(self.file.path, written)
        edited = _with_needed_imports(SourceFile(self.file.path, self.placed(reply)), reply)
        if "".join(edited.text.split()) == "".join(self.file.text.split()):
            raise Unfit("That changes nothing.")
        kept = {found.qualified for found in edited.outline.definitions}
        for lost in self.file.outline.definitions:
            if lost.public and lost.qualified not in kept and not whole_word(lost.name).search(self.task):
                raise Unfit(f"That leaves out {lost.name}, which must stay.")
        return edited


class Rewrite(Draft):
    """One definition. A long docstring is held back, since copying it is slow and adds nothing."""

    prompt = "change"

    def __init__(self, file: SourceFile, task: str, definition: Definition, named: list[str], is_used: bool) -> None:
        """`named` has the signatures of the other definitions that the task names."""
        super().__init__(file, task)
        self._named = named
        self._definition = definition
        self._is_used = is_used
        self._first, self._last = file.span(definition)
        self._docstring = None if _ABOUT_DOCS.search(task) else file.docstring_span(definition)

    @property
    def summary(self) -> str:
        return f"Rewrote {code(self._definition.qualified)} in {code(self.file.path)}."

    def shown(self) -> list[tuple[str, list[str]]]:
        lines = self.file.excerpt(self._first, self._last)
        if self._docstring and self._docstring[1] - self._docstring[0] >= _SHORT_DOCSTRING_LINES:
            del lines[self._docstring[0] - self._first : self._docstring[1] - self._first + 1]
        owner = f", in {self._definition.owner}" if self._definition.owner else ""
        return [("Already defined", self._named), (f"{self.file.path}{owner}", lines)]

    def ask(self) -> str:
        return f"Write the new {self._definition.name}."

    def placed(self, reply: SourceFile) -> str:
        old, file = self._definition, self.file
        lines = file.indented(self._with_modifiers(_definition_lines(reply, old.name, file)), file.margin(self._first))
        edited = SourceFile(file.path, file.replaced(self._first, self._last, lines))
        if not (new := edited.defined(old.qualified)):
            raise Unfit(f"That does not define {old.name}.")
        if not _TAKES_AWAY.search(self.task) and len(new.decorators) < len(old.decorators):
            raise Unfit(f"Keep {old.decorators[0]}.")
        if self._is_used and _breaks_callers(old, new):
            raise Unfit(f"Other code calls it as {old.signature}, and that must still work.")
        return self._with_docstring(edited, new)

    def _with_modifiers(self, lines: list[str]) -> list[str]:
        """Those that only the old one has in front, such as `export`, unless the task speaks of them."""
        name = whole_word(self._definition.name)
        old = name.split(self.file.lines[self._definition.line - 1])[0].lstrip()
        at = next((at for at, line in enumerate(lines) if name.search(line)), 0)
        new = name.split(lines[at])[0]
        lost = old.removesuffix(new) if old.endswith(new) else ""
        if _ABOUT_MODIFIERS.search(self.task):
            return lines
        return [*lines[:at], lost + lines[at], *lines[at + 1 :]]

    def _with_docstring(self, edited: SourceFile, new: Definition) -> str:
        """The author's, whatever the model did with it."""
        if not self._docstring:
            return edited.text
        if not (statement := edited.first_statement(new)):
            raise Unfit("Put the body on lines of its own.")
        first, last = edited.docstring_span(new) or (statement.start_point[0] + 1, statement.start_point[0])
        while last < first and edited.lines[first - 2].lstrip()[:1] in ("#", ""):
            first, last = first - 1, last - 1
        return edited.replaced(first, last, self.file.lines[self._docstring[0] - 1 : self._docstring[1]])


class RewriteFile(Draft):
    """A short file as a whole: a script, settings, a page."""

    prompt = "change"

    @property
    def summary(self) -> str:
        return f"Edited {code(self.file.path)}."

    def shown(self) -> list[tuple[str, list[str]]]:
        return [(self.file.path, self.file.lines)]

    def ask(self) -> str:
        return f"Write the new {self.file.path}."

    def placed(self, reply: SourceFile) -> str:
        old, new = self.file.lines, reply.lines
        before, after = (Counter(re.findall(r"\w+", file.text)) for file in (self.file, reply))
        if (before - after).total() * 2 > before.total() + 2:
            raise Unfit("That leaves out most of the file. Write all of it.")
        edited = self.file
        for change, start, end, new_start, new_end in reversed(SequenceMatcher(None, old, new, False).get_opcodes()):
            gone = [line for line in old[start:end] if line.strip() and line not in new]
            if change == "delete" and gone and not _TAKES_AWAY.search(self.task):
                raise Unfit(f"That leaves out this line, which must stay: {gone[0].strip()}")
            if change != "equal":
                edited = SourceFile(edited.path, edited.replaced(start + 1, end, new[new_start:new_end]))
        return edited.text


class Addition(Draft):
    """A new function at the end of a file's definitions, or a new method after a type's last."""

    prompt = "add"

    def __init__(self, file: SourceFile, task: str, name: str, owner: str) -> None:
        super().__init__(file, task)
        self._name = name
        self._owner = owner
        self._qualified = f"{owner}.{name}".lstrip(".")
        self.neighbours = [d for d in file.outline.definitions if d.owner == owner and d.kind in CALLABLE]

    @property
    def summary(self) -> str:
        return f"Added {code(self._qualified)} to {code(self.file.path)}."

    def shown(self) -> list[tuple[str, list[str]]]:
        """What it can use, and two short neighbours for their style."""
        file, words = self.file, _words(self.task)

        def relevance(found: Definition) -> int:
            return len(words & _words("\n".join(file.excerpt(*file.span(found)))))

        short = [found for found in self.neighbours if found.end_line - found.line < _NEIGHBOUR_LINES]
        chosen = sorted(sorted(short, key=relevance, reverse=True)[:2], key=lambda found: found.line)
        others = [d for d in file.outline.definitions if d.owner == self._owner and d not in chosen]
        others = [found for found in others if found.kind not in CALLABLE or words & _words(found.name)]
        others = sorted(others, key=relevance, reverse=True)[:_MOST_SIGNATURES]
        lines = [line for found in chosen for line in ("", *file.excerpt(*file.span(found)))]
        title = f"{file.path}, in {self._owner}" if self._owner else file.path
        return [("Already defined there", [found.signature for found in others]), (title, lines[1:])]

    def ask(self) -> str:
        return f"Write only {self._name}."

    def placed(self, reply: SourceFile) -> str:
        file, last = self.file, self.neighbours[-1]
        margin = file.margin(last.line)
        lines = [*file.gap(margin), *file.indented(_definition_lines(reply, self._name, file), margin)]
        text = file.replaced(last.end_line + 1, last.end_line, lines)
        if not SourceFile(file.path, text).defined(self._qualified):
            raise Unfit(f"That does not define {self._name}.")
        return text


def _words(text: str) -> set[str]:
    return {word.lower() for word in re.findall(r"[A-Z]?[a-z]{3,}|[A-Z]{4,}", text)}


def _definition_lines(reply: SourceFile, name: str, file: SourceFile) -> list[str]:
    """That definition and the new helpers that it uses, without the class around it or an example of its use."""
    wanted = next((found for found in reply.outline.definitions if found.name == name), None)
    if not wanted or reply.outline.broken:  # in some languages, a method cannot be parsed alone
        return reply.excerpt(1, len(reply.lines))
    lines, known = reply.excerpt(*reply.span(wanted)), {found.name for found in file.outline.definitions}
    for helper in reversed(reply.outline.definitions):
        is_new = helper.parent == wanted.parent and helper.name not in (*known, name)
        if is_new and whole_word(helper.name).search("\n".join(lines)):
            lines = [*reply.excerpt(*reply.span(helper)), "", *lines]
    return lines


def _breaks_callers(old: Definition, new: Definition) -> bool:
    before, after = old.parameters or (), new.parameters or ()
    needs_more = sum(not p.optional for p in after) > sum(not p.optional for p in before)
    return needs_more or [p.name for p in after[: len(before)]] != [p.name for p in before]


def _with_needed_imports(edited: SourceFile, reply: SourceFile) -> SourceFile:
    """Those of the reply that bring in a name which the file uses, and does not have."""
    if not edited.outline.language:
        return edited
    have = _imported_names(edited, 1, len(edited.lines)) | {found.qualified for found in edited.outline.definitions}
    needed: list[str] = []
    for node in reversed(reply.import_statements):
        names = _imported_names(reply, node.start_point[0] + 1, node.end_point[0] + 1) - have
        if any(whole_word(name).search(edited.text) for name in names):
            needed = [*reply.statement(node), *needed]
            have |= names
    return SourceFile(edited.path, edited.with_imports(needed)) if needed else edited


def _imported_names(file: SourceFile, first: int, last: int) -> set[str]:
    names = set[str]()
    for found in file.outline.imports:
        if first <= found.line <= last and not found.scope:
            own = found.alias.partition(".")[0] or re.split(r"[./:\\]", found.module)[-1]
            names.update([local for _, local in found.names] or [own])
    return names - {"", "*"}
