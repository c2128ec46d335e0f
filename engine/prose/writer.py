"""One request's use of the model: budgeted, redacted, cached and checked. A failing model costs only its prose."""

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import msgspec

from repotell import resources
from repotell.engine.home.settings import Settings
from repotell.engine.prose.checker import Checker
from repotell.engine.prose.evidence import Evidence, fit
from repotell.engine.prose.prompt import prompt_named
from repotell.engine.prose.reasoning import without_reasoning
from repotell.engine.prose.review import ECHO, UNWANTED, Review, Sentence, uncited
from repotell.engine.text import markdown
from repotell.engine.text.markdown import Markdown
from repotell.engine.text.redaction import redact
from repotell.engine.text.sentences import Piece, is_prose, pieces
from repotell.engine.text.tokens import count_tokens
from repotell.errors import Action, ModelError, Overflow, ReplyCut, ReplyLost, RequestError
from repotell.indexes.cache import Cache, digest
from repotell.job import Job, Text
from repotell.models.chat import ChatModel, ChatRequest, Message, ModelCard

T = TypeVar("T")

_MESSAGE_OVERHEAD = 12
_JOINERS = {"sentence": " ", "paragraph": "\n\n", "item": "\n- ", "code": "\n\n"}
_RETRY_TEMPERATURE = 0.6
_NOTHING = "The model wrote nothing that could be used. Try again, or another model."
_DROPPED = "Some of what the model wrote did not follow from the facts, and was left out."


def instruction(name: str, /, **values: object) -> str:
    """`resources/prompts/NAME.txt`, with its `{fields}` filled."""
    return resources.text(f"prompts/{name}.txt").format(**values).strip()


@dataclass(frozen=True)
class Prose:
    """What passed, as Markdown and as plain `text`, and the places (from 0) of the `facts` that it words."""

    markdown: Markdown = Markdown("")  # noqa: RUF009
    text: str = ""
    facts: tuple[int, ...] = ()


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
    def available(self) -> bool:
        return self._card is not None and self.failure is None

    @property
    def window(self) -> int:
        return min(self._settings.context_window, self._card.context_length if self._card else 1 << 30)

    def word(
        self,
        name: str,
        facts: Iterable[Evidence],
        subject: str = "",
        *,
        on_page: Iterable[str] | None = None,
        accept: Callable[[str], bool] = lambda _: True,
        cite: Callable[[int], Markdown] | None = None,
        show: Callable[[Markdown], None] = lambda _: None,
    ) -> Prose:
        """One paragraph that words `facts` as the prompt `name` shows, checked against them; or else nothing.

        Give a handful of facts, the most important first. One that opens like "Removed: " says what happened to it.
        `subject` says what they are about. `on_page` are lines not worth repeating: by default, the facts.
        `accept` is the caller's own test of a sentence, and `cite` links the fact at a place, from 0.
        """
        if not self.available:
            return Prose()
        prompt = prompt_named(name)
        room = self.window - prompt.reply_tokens - _cost(prompt.messages(subject, ()))
        if not (given := fit(facts, min(room, prompt.fact_tokens))):
            return Prose()
        review = Review(prompt, given, subject, [fact.text for fact in given] if on_page is None else on_page, accept)
        kept: list[Sentence] = []
        faults: list[str] = []

        def read(reply: Iterable[str]) -> bool:
            for sentence in review.sentences(reply):
                if sentence.fault:
                    faults.append(sentence.fault)
                else:
                    kept.append(sentence)
                    self._job.emit(Text(f" {_cited(sentence, cite)}" if kept[1:] else _cited(sentence, cite)))
                    show(_paragraph(kept, cite).markdown)
                if len(kept) == prompt.sentences or len(faults) > prompt.sentences:
                    break
            return bool(kept)

        try:
            request = self._request(prompt.messages(subject, given), prompt.reply_tokens)
            # A model that only repeats the page has nothing to add, and is not asked again.
            if not self._ask(request, read) and set(faults) - {ECHO, UNWANTED}:
                faults.clear()
                self._ask(request, read, retry=True)
        except ModelError as error:
            self._fail(error)
            return Prose()
        if not kept and not faults:
            self._job.warn(_NOTHING)
        elif set(faults) - {ECHO, UNWANTED}:
            self._job.warn(_DROPPED)
        return _paragraph(kept, cite)

    def generated(self, messages: Sequence[Message], max_tokens: int) -> Prose:
        """New code or general help, which claims nothing about the repository and so is not checked."""
        written: list[str] = []

        def read(reply: Iterable[str]) -> bool:
            for addition in _as_markdown(pieces(reply)):
                written.append(addition)
                self._job.emit(Text(addition))
            return bool(written)

        try:
            if self.available and not self._ask(self._request(messages, max_tokens), read, whole=True):
                self._job.warn(_NOTHING)
        except ReplyCut:
            self._job.warn("The model reached its limit of words, so the end of its reply is missing.")
        except ModelError as error:
            self._fail(error)
            return Prose()
        return Prose(Markdown("".join(written)))

    def choose(
        self,
        name: str,
        facts: Iterable[Evidence],
        subject: str,
        shape: type[T],
        schema: Mapping[str, Any] | None = None,
    ) -> T | None:
        """As `word`, for a reply that steers the work and is not shown: a value of type `shape`, or None."""
        prompt = prompt_named(name)
        return self.structured(
            prompt.messages(subject, fit(facts, prompt.fact_tokens)), shape, prompt.reply_tokens, schema
        )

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
        decoded: list[T] = []

        def read(reply: Iterable[str]) -> bool:
            decoded.append(msgspec.json.decode("".join(reply), type=shape))
            return True

        self._ask(self._request(messages, max_tokens, schema or _schema(shape)), read, whole=True)
        return decoded[0]

    def code(self, messages: Sequence[Message], max_tokens: int) -> str:
        """A reply as it was written, up to the end of its first code block. A fault raises `ModelError`."""
        text = ""

        def read(reply: Iterable[str]) -> bool:
            nonlocal text
            for piece in reply:
                text += piece
                if f"\n{text.lstrip()}".count("\n```") > 1:
                    break
            return False  # whether it is usable is known only later, so it is not stored

        self._ask(self._request(messages, max_tokens), read, whole=True)
        return text.strip()

    def checked(self, text: str, evidence: Sequence[Evidence]) -> str:
        """The sentences of `text` whose names are all in `evidence`, as one line of plain text."""
        names = Checker(evidence)
        written = (piece.text for piece in pieces([redact(text)]) if piece.kind != "code")
        return " ".join(
            uncited(line) for line in dict.fromkeys(written) if is_prose(line) and not names.invention(line)
        )

    def _request(
        self, messages: Sequence[Message], max_tokens: int, schema: Mapping[str, Any] | None = None
    ) -> ChatRequest:
        clean = tuple(Message(message.role, markdown.printable(redact(message.content))) for message in messages)
        if _cost(clean) + max_tokens > self.window:
            raise Overflow
        return ChatRequest(clean, self.window, max_tokens, self._settings.temperature, schema)

    def _ask(
        self, request: ChatRequest, read: Callable[[Iterable[str]], bool], *, whole: bool = False, retry: bool = False
    ) -> bool:
        """Whether `read` could use the reply, which is stored only then. `ReplyCut` is raised if it must be `whole`."""
        if not (self.available and self._model and self._card):
            return read(())
        key = digest("usable", self._card.digest, request)
        stored = self._replies.get(key) if self._replies and not (self._fresh or retry) else None
        if stored is not None and read(without_reasoning([stored])):
            return True
        self._job.progress(f"Writing with {self._card.name}")
        if retry:  # the same prompt, which the server has already read, with more freedom
            request = replace(request, temperature=max(request.temperature, _RETRY_TEMPERATURE))
        heard: list[str] = []
        with closing(_heard(self._model.stream(request, self._job), heard, whole=whole)) as stream:
            usable = read(without_reasoning(stream))
        if usable and self._replies and redact(reply := "".join(heard)) == reply:
            self._replies.put(key, reply)
        return usable

    def _fail(self, error: ModelError) -> None:
        if isinstance(error, ReplyLost):
            self._job.warn(f"One passage was left out. {error}", error.action)
            return
        self.failure = error
        if not self._required:  # a caller that requires the model reports the failure itself
            self._job.warn(f"Written without the model. {error}", error.action)


def _schema(shape: type) -> dict[str, Any]:
    schema = msgspec.json.schema(shape)
    if "$ref" in schema:  # grammars want the object itself at the top
        schema = schema["$defs"][schema["$ref"].rpartition("/")[2]] | {"$defs": schema["$defs"]}
    return schema


def _cost(messages: Iterable[Message]) -> int:
    return sum(count_tokens(message.content) + _MESSAGE_OVERHEAD for message in messages)


def _heard(stream: Iterator[str], heard: list[str], *, whole: bool) -> Generator[str, None, None]:
    """Keeps what passes. A reply that was cut short ends in a mark that leaves its last sentence unfinished."""
    try:
        for chunk in stream:
            heard.append(chunk)
            yield chunk
    except ReplyCut:
        if whole:
            raise
        heard.append(" …")
        yield " …"


def _cited(sentence: Sentence, cite: Callable[[int], Markdown] | None) -> str:
    links = dict.fromkeys(map(cite, sentence.facts)) if cite else ()
    return " ".join([markdown.text(sentence.text), *filter(None, links)])


def _paragraph(sentences: Sequence[Sentence], cite: Callable[[int], Markdown] | None) -> Prose:
    return Prose(
        Markdown(" ".join(_cited(sentence, cite) for sentence in sentences)),
        " ".join(sentence.text for sentence in sentences),
        tuple(dict.fromkeys(at for sentence in sentences for at in sentence.facts)),
    )


def _as_markdown(reply: Iterable[Piece]) -> Iterator[str]:
    """Each piece with what joins it to the last. A model that is stuck says a sentence again, which is left out."""
    previous, seen = "", set[str]()
    for piece in reply:
        if piece.kind != "code" and piece.text in seen:
            continue
        seen.add(piece.text)
        joiner = "\n\n- " if piece.kind == "item" and previous != "item" else _JOINERS[piece.kind]
        if piece.kind == "code":
            body = markdown.code_block(piece.text, piece.language)
        else:
            body = markdown.text(piece.text.lstrip("# ") if piece.kind == "paragraph" else piece.text)
        yield (joiner if previous else joiner.lstrip()) + body
        previous = previous if piece.kind == "sentence" and previous else piece.kind
