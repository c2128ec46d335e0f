"""Who, when and in which release: answered from git alone, with no model."""

import math
import re
from collections.abc import Sequence

from repotell.engine.code.sources import folders_above
from repotell.engine.documents.answer import history_summary, provenance
from repotell.engine.documents.answer.findings import AnswerFacts, Finding, from_commit
from repotell.engine.documents.answer.history_summary import told
from repotell.engine.documents.answer.questions import Question, Sort
from repotell.engine.documents.answer.reader import Place, Reader, share
from repotell.engine.documents.answer.unanswerable import coverage_of
from repotell.engine.history.copies import Copies
from repotell.engine.history.releases import Releases
from repotell.engine.retrieval.commits import commit_text, named_commits, near_commits, rank_commits
from repotell.engine.retrieval.query import STOP_WORDS, Query
from repotell.engine.retrieval.scoring import named_files
from repotell.engine.text.markdown import Markdown, code, join
from repotell.engine.text.paths import Role, classify
from repotell.indexes.history import Commit

NEARLY_ALL_WORDS = 0.85
_ENOUGH_WORDS = 0.55
_ADDING = re.compile(r"\b(?:add(?:s|ed)?|introduc\w+|implement(?:s|ed)?|feat|initial|new|support)\b", re.IGNORECASE)
_TAKING_AWAY = re.compile(r"\b(?:remov|delet|drop|renam|replac|retir|no longer|get rid)", re.IGNORECASE)
_SAME_MEANING = 0.5
_COMMITS = 4


def _telling(reader: Reader, query: Query) -> dict[str, float]:
    """Many a fix is not called one, and a removal goes by several words."""
    weights = reader.weights(query)
    return {stem: weights[stem] for stem in weights if stem not in ("fix", "bug", "remov", "delet", "drop")}


def matching_commits(reader: Reader, query: Query, limit: int, enough: float = _ENOUGH_WORDS) -> list[Commit]:
    """Only those whose messages hold most of the query."""
    weights = _telling(reader, query)
    ranked = [commit for commit, _ in rank_commits(reader.repository, reader.job, query, 4 * limit)]
    fitting = [commit for commit in ranked if share(weights, commit.message[:20_000]) >= enough]
    merged = {parent for commit in fitting for parent in commit.parents[1:]} & {commit.sha for commit in fitting}
    return [commit for commit in fitting if merged.isdisjoint(commit.parents[1:])][:limit]


def history_facts(reader: Reader, question: Question) -> AnswerFacts:
    """Empty if neither the code nor a commit fits the question."""
    reader.repository.history.head()
    reader.repository.history.warn_if_incomplete(reader.job)
    return (
        _of_named_commits(reader, question)
        or _of_release(reader, question)
        or _of_named_code(reader, question)
        or history_summary.of_removed(reader, question)
        or history_summary.of_key(reader, question)
        or _by_message(reader, question)
        or _by_search(reader, question)
    )


def _of_named_commits(reader: Reader, question: Question) -> AnswerFacts | None:
    named = provenance.load(reader, named_commits(reader.repository, reader.job, question.subject.text)[:3])
    sentences = [told(reader, "Commit", commit) for commit in named]
    return AnswerFacts(sentences, [from_commit(reader, commit) for commit in named]) if named else None


def _of_release(reader: Reader, question: Question) -> AnswerFacts | None:
    """For "when was 1.2 released?", "what is the latest release?" and "when was the first release?"."""
    releases = Releases(reader.repository.history)
    if question.vague and re.search(r"\bthe (?:\w+ ){1,2}(?:release|version|tag)\W*$", question.text, re.IGNORECASE):
        first = releases.tags[-1] if releases.tags else None
        role, tag = ("latest", releases.latest()) if question.about_latest else ("first", first)
        return (
            history_summary.of_release(reader, tag, role)
            if tag
            else AnswerFacts([Markdown("There is no release yet.")])
        )
    rest = [word.strip("?!,.`") for word in question.subject.text.split()]
    rest = [word for word in rest if word and word.lower() not in STOP_WORDS]
    tag = releases.lookup(rest[0]) if len(rest) == 1 and re.search(r"\d", rest[0]) else None
    return history_summary.of_release(reader, tag) if tag else None


def _of_named_code(reader: Reader, question: Question) -> AnswerFacts | None:
    if question.vague:
        is_about_project = not question.about_event and question.sort is not Sort.RELEASE
        return history_summary.of_folder(reader, question, ".") if is_about_project else AnswerFacts()
    if question.about_event and not question.location:
        return None
    if place := _named_place(reader, question):
        return history_summary.of_code(reader, question, place)
    folder = _named_folder(reader, question.subject.text)
    return history_summary.of_folder(reader, question, folder) if folder else None


def _named_place(reader: Reader, question: Question) -> Place | None:
    paths = named_files(reader.files, question.subject.text)
    return reader.pointed_at(question) or (reader.whole(paths[0]) if paths else None)


def _by_message(reader: Reader, question: Question) -> AnswerFacts | None:
    subject = question.subject
    if question.sort is Sort.WHO and not (question.about_event or question.about_origin):
        return None
    if question.about_origin and not question.about_event and (commits := _introducing(reader, subject)):
        first = told(reader, "Going by the messages, it was added in", commits[0])
        return AnswerFacts([first], _with_releases(reader, commits))
    commits = matching_commits(reader, subject, _COMMITS * (5 if question.about_removal else 1))
    if question.about_removal:  # the commit that added it has the same words but one
        commits = [commit for commit in commits if _TAKING_AWAY.search(commit.message)]
        commits.sort(key=lambda commit: not _TAKING_AWAY.search(commit.subject))
    if commits := _first_released_first(reader, commits[:_COMMITS]):
        best = told(reader, "The commit whose message fits best is", commits[0])
        return AnswerFacts([best, *_caveat(reader, subject, commits[0])], _with_releases(reader, commits))
    return _closest(reader, question) if question.about_event else None


def _first_released_first(reader: Reader, commits: Sequence[Commit]) -> list[Commit]:
    """A fix that was copied to other branches has several commits, of which the best is the one that shipped first."""
    same = Copies(commits).of(commits[0]) if commits else set()
    copies = [commit for commit in commits if commit.sha in same]
    if len(copies) > 1:
        releases = Releases(reader.repository.history)
        copies.sort(key=lambda copy: tag.time if (tag := releases.first_containing(copy.sha)) else math.inf)
    return [*copies, *(commit for commit in commits if commit not in copies)]


def _closest(reader: Reader, question: Question) -> AnswerFacts:
    """For a fix whose message uses other words: the last changes to the code named, or messages near in meaning."""
    if place := _named_place(reader, question):
        commits = history_summary.last_changes(reader, place)
        opening = f"These last changed {code(place.title or place.path)}."
    else:
        repository, job = reader.repository, reader.job
        near = near_commits(repository, job, question.subject, commit_text(repository, job))
        alike = sorted((sha for sha in near if near[sha] >= _SAME_MEANING), key=lambda sha: -near[sha])
        worded = matching_commits(reader, question.subject, _COMMITS, _ENOUGH_WORDS / 2)
        commits, opening = provenance.load(reader, alike + [commit.sha for commit in worded]), "These come closest."
    sentences = [Markdown(f"No commit's message clearly fits. {opening}")] if commits else []
    return AnswerFacts(sentences, _with_releases(reader, commits[:_COMMITS]), certain=False)


def _by_search(reader: Reader, question: Question) -> AnswerFacts:
    hits = reader.find(question.subject, 5)
    if not hits or coverage_of(reader, question.subject, hits).unanswerable:
        return AnswerFacts()
    best, weights = hits[0], reader.weights(question.subject)
    path = best.path
    # What a folder or a file is named after is the topic of all of it.
    named = [p for p in (path, *folders_above(path)) if share(weights, p.rpartition("/")[2]) >= NEARLY_ALL_WORDS]
    if named and named[0] != path:
        found = history_summary.of_folder(reader, question, path := named[0])
    else:
        is_whole = named or question.sort is Sort.WHO
        found = history_summary.of_code(reader, question, reader.whole(path) if is_whole else Place.of_hit(best))
    return AnswerFacts([Markdown(f"The code that fits best is in {code(path)}."), *found.sentences], found.findings)


def _caveat(reader: Reader, subject: Query, commit: Commit) -> list[Markdown]:
    telling = _telling(reader, subject)
    lacking = [code(w.text) for w in subject.words if w.stem in telling and not share({w.stem: 1}, commit.message)]
    caveat = Markdown(f"Its message does not mention {join(lacking, ' or ')}, so it may not be the one.")
    return [caveat] if lacking else []


def _introducing(reader: Reader, subject: Query) -> list[Commit]:
    """The earliest commits that say they add it, and change code. Later ones that mend it use its words as much."""
    weights = reader.weights(subject)
    adding = [
        commit
        for commit in matching_commits(reader, subject, 50, NEARLY_ALL_WORDS)
        if _ADDING.search(commit.subject) and any(classify(change.path) is Role.SOURCE for change in commit.changes)
    ]
    fits = {commit.sha: round(share(weights, commit.subject), 2) for commit in adding}
    best = [commit for commit in adding if fits[commit.sha] >= max(_ENOUGH_WORDS, *fits.values())]
    return sorted(best, key=lambda commit: commit.authored)[:4]


def _named_folder(reader: Reader, written: str) -> str | None:
    names = [re.sub(r"^(?:\./)+|[/.]+$", "", name) for name in re.findall(r"[\w./@+-]+", written) if "/" in name]
    ends = (f"/{path}".partition(f"/{name}/") for name in names for path in reader.files.paths)
    return min((f"{before}{found}".strip("/") for before, found, _ in ends if found), key=len, default=None)


def _with_releases(reader: Reader, commits: Sequence[Commit]) -> list[Finding]:
    releases = Releases(reader.repository.history)
    tags = [releases.first_containing(commit.sha) for commit in commits]
    notes = [f"First released in {tag.name}." if tag else "In no release yet." for tag in tags]
    return [from_commit(reader, commit, note) for commit, note in zip(commits, notes, strict=True)]
