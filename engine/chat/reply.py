"""A request, its reply, and the turn that holds both."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from repotell.engine.forges.citations import Source
from repotell.engine.routing.exchanges import Suggestion
from repotell.engine.routing.route import Route
from repotell.engine.text.document import Document, as_json
from repotell.errors import Action

if TYPE_CHECKING:
    from repotell.engine.agent.runs import Input


@dataclass(frozen=True, kw_only=True)
class Reply(Document):
    """`request` is the prompt with any follow-up spelled out. `result` is not stored: it is None after a restart.

    `said` tells what was done to a document that was there before, and `about` is the one that an answer is from.
    """

    route: Route
    kind: Literal["document", "answer", "run", "refusal", "failure", "stopped"]
    request: str = ""
    sources: tuple[Source, ...] = ()
    suggestions: tuple[Suggestion, ...] = ()
    steps: tuple[str, ...] = ()
    run_id: str | None = None
    document_id: int | None = None
    said: str = ""
    about: int | None = None
    generated: bool = False
    error_action: Action | None = None
    warning_actions: dict[str, Action] = field(default_factory=dict, hash=False)
    result: Any = field(default=None, compare=False, repr=False)

    @property
    def intent(self) -> str:
        return self.route.intent

    @property
    def is_plain(self) -> bool:
        """Whether its text is to be shown as it stands, as a commit message is."""
        return self.kind == "answer" and self.route.writes_plain_text

    def json(self) -> dict[str, Any]:
        """The keys of the document that it wrote, and its own."""
        unshown = ("result", "error_action", "warning_actions")
        own = {name: value for name, value in vars(self).items() if name not in unshown}
        own["sources"] = [{key: value for key, value in as_json(source).items() if value} for source in self.sources]
        written = as_json(self.result) or {}
        if "steps" in written:
            del own["steps"]
        return {"intent": self.intent} | written | own


@dataclass(frozen=True)
class Attachment:
    path: str
    description: str = ""

    @property
    def name(self) -> str:
        return Path(self.path).name


def attachment(given: object) -> Attachment:
    """From a path, or from anything that has a `path` and a `description`."""
    path = Path(str(getattr(given, "path", given))).expanduser().absolute()
    return Attachment(str(path), getattr(given, "description", ""))


@dataclass(frozen=True, kw_only=True)
class Turn:
    """`reply` is None while it is being written, or if the process died first."""

    id: int
    prompt: str
    time: float
    mode: str = "unified"
    inputs: tuple[Attachment, ...] = ()
    others: tuple[str, ...] = ()
    reply: Reply | None = None


@dataclass(frozen=True)
class Request:
    """`text` is the prompt with any follow-up spelled out, and `earlier` the conversation so far.

    `document` is the saved one that it is about, or that it writes again, and `selection` is selected in that.
    """

    text: str
    route: Route
    earlier: tuple[Turn, ...] = ()
    inputs: tuple[Attachment, ...] = ()
    others: tuple[str, ...] = ()
    fresh: bool = False
    document: int | None = None
    selection: str = ""

    def agent_inputs(self) -> "list[Input]":
        from repotell.engine.agent.runs import Input

        return [Input(Path(item.path), item.description) for item in self.inputs]

    def reply(self, kind: Literal["document", "answer", "run"], result: Any) -> Reply:
        """The reply that shows a document, an answer or a run."""
        steps = getattr(result, "steps", ())
        return Reply(
            title=result.title,
            markdown=result.markdown,
            route=self.route,
            kind=kind,
            request=self.text,
            sources=tuple(getattr(result, "sources", ())),
            steps=steps if isinstance(steps, tuple) else (),
            run_id=result.id if kind == "run" else None,
            result=result,
        )
