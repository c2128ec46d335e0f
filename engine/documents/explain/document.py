"""The explanation of one thing."""

from typing import TYPE_CHECKING

from repotell.engine.documents.explain.kind import ExplainParameters
from repotell.engine.documents.explain.things import Commits, find_thing
from repotell.engine.documents.explain.told import Explanation
from repotell.engine.repository import Repository
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.engine.documents.explain.of_code import CodeManuscript


def gather(repository: Repository, job: Job, asked: ExplainParameters) -> "Explanation | CodeManuscript":
    thing = find_thing(repository, job, asked.thing)
    repository.history.warn_if_incomplete(job)
    if isinstance(thing, Commits):
        from repotell.engine.documents.explain.of_change import explain_change

        return explain_change(repository, job, thing)
    from repotell.engine.documents.explain.of_code import explain_code

    return explain_code(repository, job, thing)
