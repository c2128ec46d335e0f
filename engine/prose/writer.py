"""One request's use of the model: budgeted, redacted, cached and checked. A failing model costs only its prose."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import msgspec

from repotell import resources
from repotell.engine.home.settings import Settings
from repotell.engine.prose.checker import CITATION, Checker
from repotell.engine.prose.evidence import Evidence, fit, numbered
from repotell.engine.text import markdown
from repotell.engine.text.markdown import Markdown
from repotell.engine.text.redaction import redact
from repotell.engine.text.sentences import Piece, is_prose, pieces
from repotell.engine.text.tokens import count_tokens
from repotell.errors import Action, ModelError, ReplyCut, RequestError
from repotell.indexes.cache import Cache, digest
from repotell.job import Job, Text
from repotell.models.chat import ChatModel, ChatRequest, Message, ModelCard

T = TypeVar("T")

_MESSAGE_OVERHEAD = 12
_JOINERS = {"sentence": " ", "paragraph": "\n\n", "item": "\n- ", "code": "\n\n"}
_NOT_PROSE = "The model replied with something that is not prose, which was left out. Try again, or another model."
_INVENTED = "Some of the model's sentences named things that are not in the evidence, and were left out."


def instruction(name: str, /, **values: object) -> str:
    """`resources/prompts/NAME.txt`, with its `{fields}` filled."""
    return resources.text(f"prompts/{name}.txt").format(**values).strip()


@dataclass(frozen=True)
class Prose:
    """What passed, and the numbers (from 1) of the evidence that it cites. Empty if nothing did."""

    markdown: Markdown = Markdown("")  # noqa: RUF009
    cited: tuple[int, ...] = ()


class Writer:
    """`fresh` bypasses stored replies. After a failure, which it reports once, the writer is no longer `available`."""

    def __init__(
        self, model: ChatModel | None, settings: Settings, job: Job, replies: Cache[str] | None, *, fresh: bool = False
    ) -> None:
        self._model = model
        self._settings = settings
        self._job = job
        self._replies = replies
        self._fresh = fresh
        self._required = False
        self.failure: ModelError | None = None

    @cached_property
    def _card(self) -> ModelCard | None:
        try:
            return self._model.card(self._job) if self._model else None
        except ModelError as error:
            self._fail(error)
            return None

    def require(self) -> None:
        """For work that cannot do without a model: its absence is an error, not a warning."""
        if self._model is None:
            raise RequestError("This needs a model.", action=Action("set_up"))
        self._card = self._model.card(self._job)
        self._required = True

    @property
    def wanted(self) -> bool:
        """Whether a model was chosen at all. Unlike `available`, this does not wait for it."""
        return self._model is not None

    @property
    def available(self) -> bool:
        return self._card is not None and self.failure is None

    @property
    def window(self) -> int:
        return min(self._settings.context_window, self._card.context_length if self._card else 1 << 30)

    def fit(
        self, task: str, evidence: Iterable[Evidence], max_tokens: int, budget: int | None = None
    ) -> list[Evidence]:
        """The start of `evidence` that fits beside `task` and a reply of `max_tokens`, and within `budget` if given."""
        room = self.window - max_tokens - count_tokens(instruction("system") + task) - 4 * _MESSAGE_OVERHEAD
        return fit(evidence, min(room, budget or room))

    def prose(
        self,
        task: str,
        evidence: Sequence[Evidence],
        max_tokens: int,
        *,
        cite: Callable[[int], Markdown] | None = None,
        on_growth: Callable[[Markdown], None] | None = None,
    ) -> Prose:
        """Checked prose about `evidence`, emitted a sentence at a time. Without `cite`, `[n]` is removed."""
        evidence = self.fit(task, evidence, max_tokens)
        checker = Checker(evidence)
        return self._write(self._briefing(task, evidence), max_tokens, checker.invention, cite, on_growth, code=False)

    def line(self, task: str, evidence: Sequence[Evidence], max_tokens: int) -> str:
        """The first checked sentence about `evidence`, as plain text; empty if none passed."""
        evidence = self.fit(task, evidence, max_tokens)
        passed: list[Piece] = []
        try:
            reply = pieces(self._stream(self._briefing(task, evidence), max_tokens, None))
            passed.extend(self._passing(reply, Checker(evidence).invention, code=False))
        except ReplyCut:
            pass
        except ModelError as error:
            self._fail(error)
            return ""
        return _uncited(passed[0].text) if passed else ""

    def generated(
        self,
        messages: Sequence[Message],
        max_tokens: int,
        evidence: Sequence[Evidence] = (),
        *,
        cite: Callable[[int], Markdown] | None = None,
    ) -> Prose:
        """New code or general help, which claims nothing about the repository: only its citations are checked."""
        check = Checker(evidence).false_citation if evidence else lambda _: None
        return self._write(messages, max_tokens, check, cite or (lambda n: markdown.text(f"[{n}]")), None, code=True)

    def facts(self, task: str, evidence: Sequence[Evidence], shape: type[T], max_tokens: int) -> T | None:
        """A reply of a given shape about `evidence`. Pass each text in it through `checked` before showing it."""
        return self.structured(self._briefing(task, self.fit(task, evidence, max_tokens)), shape, max_tokens)

    def structured(
        self, messages: Sequence[Message], shape: type[T], max_tokens: int, schema: Mapping[str, Any] | None = None
    ) -> T | None:
        """A reply of a type that msgspec can decode, or None. `schema` can narrow the type's own."""
        try:
            return self.exact(messages, shape, max_tokens, schema) if self.available else None
        except (ReplyCut, msgspec.DecodeError):
            self._job.warn("The model's reply did not have the form that was asked for, and was left out.")
        except ModelError as error:
            self._fail(error)
        return None

    def exact(
        self, messages: Sequence[Message], shape: type[T], max_tokens: int, schema: Mapping[str, Any] | None = None
    ) -> T:
        """As `structured`, but a fault raises `ModelError` or `msgspec.DecodeError`, so that the caller can retry."""
        return msgspec.json.decode("".join(self._stream(messages, max_tokens, schema or _schema(shape))), type=shape)

    def checked(self, text: str, evidence: Sequence[Evidence]) -> str:
        """The sentences of `text` that pass, as one line of plain text without citations."""
        passed = self._passing(pieces([redact(text)]), Checker(evidence).invention, code=False)
        return " ".join(_uncited(piece.text) for piece in passed)

    def _briefing(self, task: str, evidence: Sequence[Evidence]) -> list[Message]:
        # Evidence before the task: calls that share it reuse the server's reading of it.
        return [Message("system", instruction("system")), Message("user", f"Evidence:\n{numbered(evidence)}\n\n{task}")]

    def _write(
        self,
        messages: Sequence[Message],
        max_tokens: int,
        check: Callable[[str], str | None],
        cite: Callable[[int], Markdown] | None,
        on_growth: Callable[[Markdown], None] | None,
        *,
        code: bool,
    ) -> Prose:
        written, cited, previous = "", list[int](), ""
        try:
            for piece in self._passing(pieces(self._stream(messages, max_tokens, None)), check, code=code):
                opens_list = piece.kind == "item" and previous != "item"
                addition = "\n" * opens_list + _JOINERS[piece.kind] + _rendered(piece, cite, cited)
                addition = addition if written else addition.lstrip()
                written += addition
                previous = previous if piece.kind == "sentence" else piece.kind
                self._job.emit(Text(addition))
                if on_growth:
                    on_growth(Markdown(written))
        except ReplyCut:
            if code or not written:
                self._job.warn("The model reached its limit of words, so the end of its reply is missing.")
        except ModelError as error:
            self._fail(error)
            return Prose()
        if self.available and not written and not {_INVENTED, _NOT_PROSE} & set(self._job.warnings):
            self._job.warn("The model wrote nothing that could be used. Try again, or another model.")
        return Prose(Markdown(written), tuple(dict.fromkeys(cited)))

    def _passing(self, reply: Iterable[Piece], check: Callable[[str], str | None], *, code: bool) -> Iterator[Piece]:
        seen = set()
        dropped_opening = None
        for piece in reply:
            heading = piece.kind == "paragraph" and (piece.text.startswith("#") or piece.text.endswith(":"))
            if piece.kind == "code":
                if code:
                    yield piece
                continue
            orphan = piece.kind == "sentence" and dropped_opening == "item"  # it speaks of what was dropped
            if (heading and not code) or orphan or piece.text in seen:
                pass
            elif not code and not is_prose(piece.text):
                self._job.warn(_NOT_PROSE)
            elif check(piece.text):
                self._job.warn(_INVENTED)
            else:
                seen.add(piece.text)
                # A sentence whose paragraph lost its start must not run on from the one before.
                kind = dropped_opening if piece.kind == "sentence" and dropped_opening else piece.kind
                yield replace(piece, kind=kind, text=piece.text.lstrip("# ") if heading else piece.text)
                dropped_opening = None
                continue
            dropped_opening = dropped_opening if piece.kind == "sentence" else piece.kind

    def _stream(self, messages: Sequence[Message], max_tokens: int, schema: Mapping[str, Any] | None) -> Iterator[str]:
        if not (self.available and self._model and self._card):
            return
        clean = tuple(Message(message.role, markdown.printable(redact(message.content))) for message in messages)
        if sum(count_tokens(message.content) + _MESSAGE_OVERHEAD for message in clean) + max_tokens > self.window:
            raise ModelError("The prompt is too long for the model's window.", "Shorten it, or raise `context_window`.")
        request = ChatRequest(clean, self.window, max_tokens, self._settings.temperature, schema)
        key = digest(self._card.digest, request)
        stored = self._replies.get(key) if self._replies and not self._fresh else None
        if stored is None:
            self._job.progress(f"Writing with {self._card.name}")
            stored = ""
            with suppress(ReplyCut):
                for chunk in self._model.stream(request, self._job):
                    stored += chunk
                    yield chunk
                stored += "\0"  # marks a reply that ended by itself
            if self._replies and redact(stored) == stored:
                self._replies.put(key, stored)
        else:
            yield stored.removesuffix("\0")
        if not stored.endswith("\0"):
            raise ReplyCut

    def _fail(self, error: ModelError) -> None:
        self.failure = error
        if not self._required:  # a caller that requires the model reports the failure itself
            self._job.warn(f"Written without the model. {error}", error.action)


def _schema(shape: type) -> dict[str, Any]:
    schema = msgspec.json.schema(shape)
    if "$ref" in schema:  # grammars want the object itself at the top
        schema = schema["$defs"][schema["$ref"].rpartition("/")[2]] | {"$defs": schema["$defs"]}
    return schema


def _uncited(sentence: str) -> str:
    return re.sub(r"\s+(?=[.,;:!?](?:\s|$))|\s+$", "", CITATION.sub("", sentence))


def _rendered(piece: Piece, cite: Callable[[int], Markdown] | None, cited: list[int]) -> str:
    if piece.kind == "code":
        return markdown.code_block(piece.text, piece.language)
    spans = [span.span() for span in markdown.CODE_SPAN.finditer(piece.text)]
    marks = [mark for mark in CITATION.finditer(piece.text) if not any(a <= mark.start() < b for a, b in spans)]
    numbers = [int(number) for mark in marks for number in re.findall(r"\d+", mark[1])]
    cited += numbers
    sentence = markdown.text(_uncited(piece.text) if marks else piece.text)
    return " ".join([sentence, *(map(cite, dict.fromkeys(numbers)) if cite else ())])
