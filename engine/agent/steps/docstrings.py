"""The short path for "add docstrings to X": one small call to the model for each symbol, and no exploring."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from repotell.engine.agent.checks.verdict import Verdict
from repotell.engine.agent.runs import Outcome, Status, Turn
from repotell.engine.agent.steps.doc_comments import Gap, gaps, parses_whole, with_comments
from repotell.engine.agent.steps.planner import BadReply, LimitReached, Planner
from repotell.engine.agent.tools.encodings import decoded, encoded
from repotell.engine.agent.tools.registry import ToolError
from repotell.engine.agent.tools.workbench import Workbench
from repotell.engine.code.languages import language_of
from repotell.engine.code.snapshot import Snapshot
from repotell.engine.code.worktree import snapshot
from repotell.engine.prose.checker import Checker
from repotell.engine.prose.evidence import Evidence
from repotell.engine.prose.writer import instruction
from repotell.engine.text.markdown import code as code_span
from repotell.engine.text.paths import NOT_AUTHORED, Role
from repotell.engine.text.redaction import REDACTED
from repotell.engine.text.templates import counted
from repotell.engine.text.tokens import clip
from repotell.errors import ModelError
from repotell.models.chat import Message

_SUBJECT = re.compile(r"\b(?:doc[ -]?strings?|doc(?:umentation)?[ -]comments?|js-?docs?|javadocs?)\b", re.IGNORECASE)
_FILLER = re.compile(
    r"please|can|could|you|add|write|generate|create|put|give|fill|missing|short|brief|concise|good|proper|some|an?|the"
    r"|to|for|in|into|on|of|and|all|any|every|each|its|their|this|my|our|that|which|lacks?|lacking|without|one|them|where"
    r"|they|are|is|undocumented|public|private|functions?|methods?|class(?:es)?|symbols?|files?|modules?|folders?"
    r"|director(?:y|ies)|packages?|under|inside|code(?:base)?|project|repo(?:sitory)?|whole|entire|every(?:where|thing)"
    r"|(?:google|numpy|sphinx|rest|pep-?257)(?:-style)?|style",
    re.IGNORECASE,
)
# Only what can be nothing but code is checked: a docstring may well say "JSON" where the code does not.
_CODE_NAME = re.compile(r"(?<=`)[A-Za-z_][\w./]*(?=[`(])|\b[a-z]\w*(?:_|[a-z][A-Z])\w+|\b\w{2,}\.(?:py|js|ts|go|rs)\b")
_CHECKED = (
    "Each file only gained comments.",
    "Names were checked against the code, but meaning was not: read them before you apply.",
)
_QUOTES = "`'\"“”‘’,:;!?()"
_SOURCE_TOKENS = 700
_REPLY_TOKENS = 250


@dataclass(frozen=True)
class Targets:
    paths: tuple[str, ...]
    names: tuple[str, ...]
    """If any, only symbols with these names, and their members."""
    private: bool


@dataclass(frozen=True)
class _Reply:
    docstring: str


def docstring_targets(bench: Workbench, task: str) -> Targets | None:
    """None unless each word of the task is either part of such a request, or names code that exists."""
    if not bench.repository or not _SUBJECT.search(task):
        return None
    from repotell.engine.code.graph import code_graph

    files = snapshot(bench.repository, bench.job)
    words = (word.lstrip(_QUOTES).rstrip(f"{_QUOTES}.") for word in _SUBJECT.sub(" ", task).split())
    paths, names, holders = list[str](), list[str](), list[str]()
    for word in (word for word in words if word and not _FILLER.fullmatch(word)):
        if found := _files_named(files, word.replace("\\", "/").removeprefix(f"{bench.repository.root.as_posix()}/")):
            paths += found
        elif symbols := code_graph(bench.repository, bench.job).definitions(word):
            names.append(word)
            holders += [symbol.path for symbol in symbols]
        else:
            return None
    if not paths and not names:
        if re.search(r"\b(?:this|that|the) (?:file|module|function|class|method|folder)\b", task, re.IGNORECASE):
            return None  # the conversation may say which
        paths = [path for path, file in files.files.items() if file.role is Role.SOURCE and language_of(path)]
    private = not re.search(r"\bpublic\b", task, re.IGNORECASE) or bool(re.search(r"\bprivate\b", task, re.IGNORECASE))
    return Targets(tuple(dict.fromkeys(paths or holders)), tuple(names), private)


def _files_named(files: Snapshot, word: str) -> list[str]:
    """By path, else by the end of a path or a module's name, else by folder. Source is preferred to tests."""
    word = word.removeprefix("./").strip("/").casefold()
    code = {
        path: f"/{path.casefold()}"
        for path, f in files.files.items()
        if language_of(path) and f.role not in NOT_AUTHORED
    }
    module = word.replace(".", "/")
    tests: Sequence[Callable[[str], bool]] = (
        lambda path: f"{path}/".startswith(f"/{word}/"),
        lambda path: path.endswith(f"/{word}") or path.rpartition(".")[0].endswith(f"/{module}"),
        lambda path: f"/{word}/" in path or f"/{module}/" in path,
    )
    for test in tests:
        if found := [path for path, folded in code.items() if test(folded)]:
            return [path for path in found if files.files[path].role is Role.SOURCE] or found
    return []


class Documenter:
    def __init__(
        self, bench: Workbench, planner: Planner, verdict: Verdict, task: str, record: Callable[[Turn], None]
    ) -> None:
        self._bench = bench
        self._planner = planner
        self._verdict = verdict
        self._task = task
        self._record = record
        self._written: list[str] = []
        self._unread: list[str] = []
        self._answered = False

    def run(self, targets: Targets) -> Outcome:
        wanted = {path: found for path in targets.paths if (found := self._gaps(path, targets))}
        total = sum(map(len, wanted.values()))
        if not total and not self._unread:
            return self._verdict.outcome(
                "done", "Nothing there lacks a docstring.", [f"{counted(len(targets.paths), 'file')} read."]
            )
        status: Status = "done"
        reason = ""
        try:
            for path, missing in wanted.items():
                self._document(path, missing)
        except LimitReached as limit:
            status, reason = "limit", f" {limit} Apply this, and run the task again for the rest."
        except ModelError as error:
            if not self._answered:
                raise
            status, reason = "gave-up", f" The model failed. {error}"
        done = len(self._written)
        if status == "done" and done < total:
            status, reason = "gave-up", " What the model wrote for the others failed the checks."
        if self._unread:
            status = "gave-up" if status == "done" else status
            reason += (
                f" {counted(len(self._unread), 'file')} could not be parsed, such as {code_span(self._unread[0])}."
            )
        if status == "done" and (objection := self._verdict.objection("")):
            status, reason = "gave-up", f" {objection.reason}"
        share = counted(done, "docstring") if done == total else f"{done:,} of {counted(total, 'docstring')}"
        return self._verdict.outcome(status, f"Added {share}.{reason}", _CHECKED if done else ())

    def _gaps(self, path: str, targets: Targets) -> list[Gap]:
        self._bench.job.check()
        try:
            found = gaps(path, source := decoded(self._bench.read(path)))
        except ToolError as error:
            self._bench.job.warn(error.cause)
            self._unread.append(path)
            return []
        if not parses_whole(path, source):
            self._unread.append(path)
        if targets.names:
            return [gap for gap in found if any(f".{name}." in f".{gap.name}." for name in targets.names)]
        return [gap for gap in found if gap.public or targets.private]

    def _document(self, path: str, missing: list[Gap]) -> None:
        source = decoded(original := self._bench.read(path))
        comments: dict[Gap, str] = {}
        for gap in missing:
            text = self._ask(path, gap)
            problem = "" if text else "The model's text named things that are not in the code, or was not prose."
            if text:
                try:
                    documented = with_comments(path, source, comments | {gap: text})
                    self._bench.write(path, encoded(path, documented, original))
                    comments[gap] = text
                    self._written.append(path)
                except ToolError as error:
                    problem = error.cause
            arguments = {"path": path, "symbol": gap.name}
            self._record(
                Turn(f"docstring {path}: {gap.name}", "", "docstring", arguments, problem or text, not problem)
            )

    def _ask(self, path: str, gap: Gap) -> str:
        source = clip(self._bench.secrets.hide(gap.source.encode(errors="replace")), _SOURCE_TOKENS)
        checker = Checker([Evidence(f"{path} {gap.name} {self._task} None True False\n{gap.source}")])
        request = instruction("docstring_request", path=path, name=gap.name, source=source)
        messages = [Message("system", instruction("docstring", task=self._task)), Message("user", request)]
        for _ in range(2):
            try:
                text = self._planner.ask(messages, _Reply, _REPLY_TOKENS).docstring.strip().strip("\"'").strip()
            except BadReply:
                text = ""
            self._answered = True
            invented = next((name for name in _CODE_NAME.findall(text) if checker.invention(f"`{name}`")), None)
            is_prose = len(text.split()) > 1 and not re.search(r"(?m)^\s*(?:def |class \w+[:(]|```)", text)
            if is_prose and not invented and REDACTED not in text:
                return text
            advice = f"Do not mention {invented}." if invented else "Write one plain sentence, and no code."
            messages = [messages[0], Message("user", f"{request} {advice}")]
        return ""
