"""The answer to why a definition is gone: the commits that took it away and brought it."""

from repotell.engine.documents.answer import provenance
from repotell.engine.documents.answer.findings import AnswerFacts, author, from_commit
from repotell.engine.documents.answer.questions import Question
from repotell.engine.documents.answer.reader import Reader
from repotell.engine.history.releases import Releases
from repotell.engine.retrieval.terms import parts
from repotell.engine.text.markdown import Markdown, code, text
from repotell.engine.text.templates import day
from repotell.indexes.history import Commit


def told(reader: Reader, opening: str, commit: Commit) -> Markdown:
    tag = Releases(reader.repository.history).first_containing(commit.sha)
    shipped = f"was first released in **{text(tag.name)}** ({tag.day})" if tag else "is in no release yet"
    made = f"by **{text(author(reader, commit))}** on **{day(commit.authored)}**"
    return Markdown(
        f"{opening} {reader.links.commit(commit.sha)} “{text(commit.subject)}”, {made}. That commit {shipped}."
    )


def of_removed(reader: Reader, question: Question) -> AnswerFacts | None:
    """For a name, written as code, that is no longer defined."""
    written = question.subject.text
    names = [
        name for name in question.subject.names if len(parts(name)) > 1 or not name.istitle() or f"`{name}" in written
    ]
    name = next((name for name in names if not reader.defined(name)), None)
    if not name or not (question.about_removal or (not question.about_event and not reader.mentions(name))):
        return None
    reader.job.progress(f"Looking for {name} in the history")
    if not (found := provenance.removal(reader, name)):
        return None
    last, place = found
    label = f"{code(place.title)} (then in {code(place.path)})"
    events = [(last, f"{label} was removed or renamed in")]
    if not question.about_removal and (first := provenance.origin(reader, place, last.parents[0])):
        events.insert(0, (first, f"{label} first appears in"))
    return AnswerFacts([told(reader, opening, c) for c, opening in events], [from_commit(reader, c) for c, _ in events])
