"""Questions about the code: what a search, the code graph and the history of the lines found can show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from repotell.engine.documents.answer import history_summary, provenance
from repotell.engine.documents.answer.findings import (
    AnswerFacts,
    Finding,
    distinct,
    from_commit,
    from_place,
    with_patch,
)
from repotell.engine.documents.answer.git_answers import NEARLY_ALL_WORDS, matching_commits
from repotell.engine.documents.answer.questions import Question, Sort
from repotell.engine.documents.answer.reader import Place, Reader, share
from repotell.engine.documents.answer.unanswerable import coverage_of
from repotell.engine.retrieval.commits import named_commits
from repotell.engine.retrieval.scoring import Found
from repotell.engine.text.markdown import Markdown, code
from repotell.indexes.history import Commit

_PASSAGES = 6
_COMMITS = 4
_SCORE_GAP = 4.5
_GUESSED_LINES = Markdown(
    "The lines below were found by search, so their history may be about something else. "
    "To be sure, ask about a definition by its name, or about `path:line`."
)


@dataclass(frozen=True)
class Gathered:
    """`stated` facts are the whole answer. `absent` are words that no file has, and `nearest` the best files."""

    facts: AnswerFacts
    stated: bool
    weights: Mapping[str, float] = field(default_factory=dict)
    absent: Sequence[str] = ()
    nearest: Sequence[Markdown] = ()


def from_code(reader: Reader, asked: Question) -> Gathered:
    reader.job.progress("Searching")
    hits, pointed = reader.find(asked.subject, _PASSAGES), reader.pointed_at(asked)
    coverage = coverage_of(reader, asked.subject, hits, pointed)
    absent = coverage.absent
    stated = AnswerFacts() if asked.sort.from_git else _from_graph(reader, asked, pointed)  # git had nothing on it
    shas = [] if stated else named_commits(reader.repository, reader.job, asked.subject.text)
    if stated:
        facts = stated
    elif named := provenance.load(reader, shas[:_COMMITS]):
        facts, absent = AnswerFacts((), [with_patch(reader, commit) for commit in named]), ()
    elif asked.sort is Sort.WHY and reader.has_history and (removed := history_summary.of_removed(reader, asked)):
        facts, absent = removed, ()
    elif coverage.unanswerable:  # what is gone from the files may still be in the history
        commits = matching_commits(reader, asked.subject, _COMMITS, NEARLY_ALL_WORDS)
        facts = AnswerFacts((), [from_commit(reader, commit) for commit in commits])
    else:
        facts = _evidence(reader, asked, pointed, hits)
    nearest = [reader.links.file(path) for path in dict.fromkeys(hit.path for hit in hits)][:3]
    return Gathered(facts, bool(stated), reader.weights(asked.subject), absent, nearest)


def _from_graph(reader: Reader, asked: Question, pointed: Place | None) -> AnswerFacts | None:
    if not asked.sort.from_graph:
        return None
    from repotell.engine.documents.answer.usage import usage_facts

    return usage_facts(reader, asked, pointed)


def _evidence(reader: Reader, asked: Question, pointed: Place | None, hits: Sequence[Found]) -> AnswerFacts:
    weights = reader.weights(asked.subject)
    places = [Place.of_hit(hit) for hit in hits if hit.score > hits[0].score - _SCORE_GAP]
    if pointed and not asked.subject.roles:
        # A whole class says less than the method of it that the search found.
        is_long = pointed.end_line - pointed.start_line > 120 and not asked.location
        places = [place for place in places if is_long or not place.overlaps(pointed)]
        places.insert(2 if is_long else 0, pointed)
    is_why = asked.sort is Sort.WHY and reader.has_history
    places = places[: _PASSAGES - 2 * is_why]
    used = [from_place(reader, place, weights) for first in places[:1] for place in reader.constants(first)[:2]]
    passages = [from_place(reader, place, weights) for place in places]
    if not is_why:
        return AnswerFacts((), distinct([*passages[:2], *used, *passages[2:]]))
    reader.repository.history.warn_if_incomplete(reader.job)
    reader.job.progress("Reading the history of those lines")
    certain = places[:1] == [pointed]
    reasons = _reasons(reader, asked, places[: 1 if certain else 2], certain=certain)
    caveats = [_GUESSED_LINES] if reasons and not certain else []
    return AnswerFacts(caveats, distinct([*passages[:1], *reasons, *used, *passages[1:]]))


def _reasons(reader: Reader, asked: Question, places: Sequence[Place], *, certain: bool) -> list[Finding]:
    weights = reader.weights(asked.subject)
    scored: dict[str, tuple[float, Commit, str]] = {}
    # The history of lines that fit the question loosely is no better than they are. A constant fits as its user does.
    misfit = {place: 0 if certain else 2 * (1 - share(weights, reader.passage(place))) for place in places}
    misfit |= {used: misfit[first] for first in places[:1] for used in reader.constants(first)[:3]}
    for order, place in enumerate(misfit):
        note, handicap = f"Changed {code(place.title or place.path)}.", misfit[place] + 0.5 * bool(order)
        for commit, score in provenance.explanations(reader, place, weights, deep=not order):
            if scored.get(commit.sha, (-9.0,))[0] < (score := score - handicap):
                scored[commit.sha] = score, commit, note
    for commit in matching_commits(reader, asked.subject, _COMMITS):
        score, _, note = scored.get(commit.sha, (0.0, commit, "Found by its message."))
        scored[commit.sha] = max(score, provenance.explains(commit, weights) + (0.5 if certain else 1.5)), commit, note
    best = sorted(scored.values(), key=lambda item: -item[0])[:_COMMITS]
    return [from_commit(reader, commit, note) for score, commit, note in best if score > best[0][0] - 3]
