"""What a message gets back, and the turn that holds both."""

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal

from repotell.engine.forges.citations import Source
from repotell.engine.routing.route import Route
from repotell.engine.text.document import Document, as_json

AboutLast = Literal["reword", "authors"] | None
"""Set for a message that is about the last reply itself."""


@dataclass(frozen=True)
class Suggestion:
    """A message that the user may want to send next."""

    label: str
    prompt: str


@dataclass(frozen=True, kw_only=True)
class Reply(Document):
    """`request` is the prompt with any follow-up spelled out. `result` is not stored: it is None after a restart."""

    route: Route
    kind: Literal["document", "answer", "run", "refusal", "failure", "stopped"]
    request: str = ""
    sources: tuple[Source, ...] = ()
    suggestions: tuple[Suggestion, ...] = ()
    steps: tuple[str, ...] = ()
    run_id: str | None = None
    document_id: int | None = None
    generated: bool = False
    about_last: AboutLast = None
    result: Any = field(default=None, compare=False, repr=False)

    @property
    def intent(self) -> str:
        return self.route.intent

    def json(self) -> dict[str, Any]:
        """The keys of the document that it wrote, and its own."""
        own = {
            item.name: getattr(self, item.name) for item in fields(self) if item.name not in ("result", "about_last")
        }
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
