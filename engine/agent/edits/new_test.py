"""One new test: the model sees the code to test and how the project writes its tests."""

import re

from repotell.engine.agent.edits.drafts import Draft, Unfit
from repotell.engine.agent.edits.mentions import whole_word
from repotell.engine.agent.edits.source_file import SourceFile
from repotell.engine.code.outline import Definition
from repotell.engine.text.markdown import code

_SAMPLE_LINES = 16
_IMPORT_LINES = 12
_CHECKS = re.compile(r"(?i)assert|expect|should|raises|\bt\.\w+\(")


class NewTest(Draft):
    """`sample` is the file itself, or another test file if this one is new."""

    prompt = "test"

    def __init__(
        self,
        file: SourceFile,
        task: str,
        source: SourceFile,
        tested: Definition,
        sample: SourceFile | None,
        way_in: str,
    ) -> None:
        super().__init__(file, task)
        self._source = source
        self._tested = tested
        self._sample = sample
        self._way_in = way_in

    @property
    def summary(self) -> str:
        return f"Added a test of {code(self._tested.qualified)} to {code(self.file.path)}."

    def shown(self) -> list[tuple[str, list[str]]]:
        owner = f", in {self._tested.owner}" if self._tested.owner else ""
        tested = (f"{self._source.path}{owner}", self._source.excerpt(*self._source.span(self._tested)))
        if not (sample := self._sample):
            return [tested]
        imports = [line for node in sample.import_statements for line in sample.statement(node)]
        tests = [sample.statement(node) for node in sample.root.named_children]
        shortest = min((lines for lines in tests if _CHECKS.search("\n".join(lines[1:]))), key=len, default=[])
        return [(f"A test in {sample.path}", [*imports[:_IMPORT_LINES], "", *shortest[:_SAMPLE_LINES]]), tested]

    def ask(self) -> str:
        start = f" Import it with: {self._way_in}" if self._way_in else ""
        return f"Write one short test of {self._tested.name}, with its imports.{start}"

    def edited(self, written: str) -> SourceFile:
        """The right import comes last, and so wins over the model's."""
        return super().edited(f"{written}\n{self._way_in}")

    def placed(self, reply: SourceFile) -> str:
        file, name = self.file, self._tested.name
        if any(found.name == name for found in reply.outline.definitions if not found.owner and found.parameters):
            raise Unfit(f"Import {name}; do not define it again.")
        taken = {found.qualified for found in file.outline.definitions}
        if clash := next((d for d in reply.outline.definitions if d.qualified in taken and d.kind != "variable"), None):
            raise Unfit(f"There is a {clash.name} already. Give yours another name.")
        gap = (self._sample or file).gap("")
        lines: list[str] = []
        for node in reply.root.named_children:
            if node.prev_sibling and node.prev_sibling.end_point[0] == node.start_point[0]:
                continue  # its line was taken already
            if node not in reply.import_statements and not _is_script_part(reply.statement(node)):
                stands_apart = not lines or not reply.lines[node.start_point[0] - 1].strip()
                lines += [*(gap if stands_apart else ()), *reply.statement(node)]
        body = "\n".join(lines)
        if not (whole_word(name).search(body) and _CHECKS.search(body)):
            raise Unfit(f"The test must call {name} and check the result.")
        ending = (node.start_point[0] for node in file.root.named_children if _is_script_part(file.statement(node)[:1]))
        at = next(ending, len(file.lines))
        while at and not file.lines[at - 1].strip():
            at -= 1
        return file.replaced(at + 1, at, file.indented(lines if at else lines[len(gap) - 1 :], ""))


def _is_script_part(lines: list[str]) -> bool:
    return lines[0].startswith("if __name__")
