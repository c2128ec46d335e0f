"""Computes a query, and lets a model choose its operation where the scorer is unsure."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib import import_module

from repotell.engine.documents.answer.queries.query import CODE, Operation, Query
from repotell.engine.documents.answer.queries.reading import QuestionReading
from repotell.engine.documents.answer.queries.result import Result, bold, bullets
from repotell.engine.documents.answer.queries.scope import Scope
from repotell.engine.prompts.dates import UnclearDate
from repotell.engine.prose.evidence import Evidence
from repotell.engine.prose.writer import Writer
from repotell.engine.text.markdown import text
from repotell.engine.text.templates import listing
from repotell.engine.text.tokens import clip
from repotell.errors import UnknownName

_SURE = 0.7
_LIKELY = 0.03
_MOST_CHOICES = 4
_QUESTION_TOKENS = 200
# Where each is computed, which is loaded when wanted, and what it means to a model that has to choose.
_OPERATIONS = {
    Operation.WORK: ("work:answer", "what one named person worked on"),
    Operation.WHO: ("who:answer", "who wrote, knows or should review some code"),
    Operation.CHANGE: ("change:answer", "one commit or pull request, named by its hash or number"),
    Operation.EVENT: ("events:answer", "when, by whom or in which release a thing was added, removed or changed"),
    Operation.LOG: ("log:answer", "the list of changes to some code"),
    Operation.TALLY: ("tally:answer", "a count or a ranking of commits, people or files"),
    Operation.RELEASE: ("refs:releases", "the dates and the number of releases"),
    Operation.BRANCHES: ("refs:branches", "the git branches"),
    Operation.DEPENDENCIES: ("dependencies:answer", "the packages that the project depends on"),
    Operation.PLATFORM: ("project:platform", "which version of its language the project needs"),
    Operation.LICENCE: ("project:licence", "the project's licence"),
    Operation.COMMANDS: ("project:commands", "how to build, test or run the project"),
    Operation.OUTSIDE: ("running:outside", "what only a website knows, such as stars, open issues or CI results"),
}
_OF_THE_TREE = (Operation.DEPENDENCIES, Operation.PLATFORM, Operation.LICENCE, Operation.COMMANDS, Operation.OUTSIDE)


@dataclass(frozen=True)
class _Choice:
    operation: str


def run(reading: QuestionReading, chosen: str | None = None) -> Result | None:
    """None if the question is about the code, or if the query finds nothing to stand on."""
    if not (query := reading.query(chosen)):
        return None
    scope = Scope(reading.names, reading.job, query)
    if query.operation not in _OF_THE_TREE:
        scope.history.warn_if_incomplete(reading.job)
        if refusal := _unknown(reading, query):
            return refusal
    module, name = _OPERATIONS[query.operation][0].split(":")
    operation: Callable[[Scope], Result | None] = getattr(import_module(f"{__package__}.{module}"), name)
    result = operation(scope)
    return replace(result, read_as=f"{result.read_as}, as the model chose") if result and chosen else result


def second_choice(reading: QuestionReading, writer: Writer) -> str | None:
    """None if the scorer is sure, or if the model agrees with it, fails or strays from the choices."""
    odds = reading.odds
    likely = [name for at, name in enumerate(odds) if at < 2 or odds[name] >= _LIKELY][:_MOST_CHOICES]
    if odds[likely[0]] >= _SURE or not writer.available:
        return None
    meanings = {str(name): meaning for name, (_, meaning) in _OPERATIONS.items()}
    meanings[CODE] = "how or why the code does something, or where"
    schema = {
        "type": "object",
        "properties": {"operation": {"enum": likely}},
        "required": ["operation"],
        "additionalProperties": False,
    }
    choices = [Evidence(f"{name}: {meanings[name]}") for name in likely]
    question = f"Question: {clip(reading.sentence.prompt, _QUESTION_TOKENS)}"
    choice = writer.choose("operation", choices, question, _Choice, schema)
    return choice.operation if choice and choice.operation in likely[1:] else None


def _unknown(reading: QuestionReading, query: Query) -> Result | None:
    """A person, a release or a day that is not there is never passed over."""
    if query.stranger:
        known = reading.names.directory(reading.job)
        near = known.nearest(query.stranger)
        offered = listing([bold(known.label(person)) for person in near or known.busiest()])
        lead = f"No author of this repository is called “{text(query.stranger)}”."
        return Result(
            f"{lead} {'The nearest are' if near else 'Its authors include'} {offered}.", "a person's work", found=False
        )
    if isinstance(reading.period, UnclearDate):
        remedy = " or ".join(reading.period.candidates) or "year-month-day"
        lead = f"It is not clear which day “{text(reading.period.written)}” is. Write it as {remedy}."
        return Result(lead, "a question about a period", found=False)
    if query.unknown_tag and query.operation is not Operation.EVENT:
        try:
            reading.names.releases.find(query.unknown_tag)
        except UnknownName as error:
            return Result(text(error), "a question about a release", found=False)
    return None


def outside(_: Scope) -> Result:
    lead = (
        "A clone does not hold that: issues, reviews, CI results, stars, plans and newer packages are kept elsewhere."
    )
    nearest = (
        "“Which branches are unmerged?”",
        "“How many pull requests were merged this year?”",
        "“How often are releases made?”",
        "“What are the dependencies?”",
    )
    blocks = ["The nearest that git can answer:", bullets(nearest)]
    return Result(lead, "a question for a forge or a package registry", blocks, found=False)
