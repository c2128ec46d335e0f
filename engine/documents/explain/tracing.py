"""Asks git where a piece of code came from, and which commits explain it."""

import math
from collections import Counter
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from repotell.engine.code.snapshot import Snapshot
from repotell.engine.documents.answer import provenance
from repotell.engine.documents.answer.places import FileReader, Place
from repotell.engine.documents.commit_message.edits import code_lines
from repotell.engine.documents.explain.past import Past
from repotell.engine.documents.explain.things import Code, Folder
from repotell.engine.documents.notes.news import added_notes
from repotell.engine.history.bots import is_bot
from repotell.engine.history.change_kinds import is_cosmetic, is_reshuffle
from repotell.engine.history.history import History
from repotell.engine.history.pull_requests import work_of
from repotell.engine.history.reasons import paragraphs
from repotell.engine.history.releases import Releases
from repotell.engine.ownership.blame import blamer_at
from repotell.engine.ownership.walking import map_long_history, with_commit_graph
from repotell.engine.repository import Repository
from repotell.engine.retrieval.query import STOP_WORDS
from repotell.engine.retrieval.terms import terms, words
from repotell.engine.text.paths import Role, classify, within
from repotell.indexes.history import Commit
from repotell.job import Job

_RECENT = 3
_REASONS = 3
_MOVES_FOLLOWED = 8
_LEAST_SHARE = 0.03
_SHARE_WEIGHT = 3
_SWEEPING_FILES = 40
_MUCH_OF_A_COMMIT = 0.2
_FEW_FILES = 4
_SHORTEST_WORD = 4


def traced(repository: Repository, job: Job, snapshot: Snapshot, thing: Code | Folder) -> Past:
    job.progress("Reading its history")
    map_long_history(repository, job)
    # A whole file's lines are counted as the owners document counts them.
    is_part = isinstance(thing, Code) and thing.lines is not None
    blamer = replace(blamer_at(repository, repository.history.head()), follows_moves=is_part)

    def trace(quick: History) -> Past:
        return _traced(FileReader(repository, job, snapshot, replace(blamer, git=quick.git)), quick, thing)

    return with_commit_graph(repository, trace)


def _traced(reader: FileReader, history: History, thing: Code | Folder) -> Past:
    place = _place(reader, thing)
    with ThreadPoolExecutor(2) as pool:
        blaming = pool.submit(lambda: reader.blame(place) if place else [])
        first, first_path, recent = None, None, list[Commit]()
        if isinstance(thing, Folder) or not thing.lines:
            first, first_path, recent = _of_path(reader, thing.path)
        elif place and place.name:
            first = provenance.origin(reader, place)
        held, spans = Counter[str](), blaming.result()
        for span in spans:
            held[span.commit or ""] += span.end_line - span.start_line + 1
        del held[""]
        if place and isinstance(thing, Code) and thing.lines:
            # Lines that are older than the definition came from elsewhere.
            blamed = provenance.last_changes(reader, place)
            recent = [c for c in blamed if not first or c.committed >= first.committed][:_RECENT]
        if history.shallow and (not spans or any(not (span.commit or span.uncommitted) for span in spans)):
            first = None  # it may be older than this clone shows
        dated = list(dict.fromkeys(commit.sha for commit in (first, *recent[:1]) if commit))
        releases = pool.map(Releases(history).of_package(thing.path).first_containing, dated)
        return Past(
            first=first.sha if first else None,
            first_path=first_path if first else None,
            recent=tuple(commit.sha for commit in recent),
            reasons=_reasons(reader, thing, place, first, held),
            releases=tuple(zip(dated, releases, strict=True)),
            held=tuple(held.most_common()),
            uncommitted=sum(span.end_line - span.start_line + 1 for span in spans if span.uncommitted),
        )


def _place(reader: FileReader, thing: Code | Folder) -> Place | None:
    """None for what has no lines to read."""
    if isinstance(thing, Folder) or not reader.text(thing.path):
        return None
    if thing.definition:
        return Place.of_definition(thing.path, thing.definition)
    return Place(thing.path, *thing.lines) if thing.lines else reader.whole(thing.path)


def _of_path(reader: FileReader, path: str) -> tuple[Commit | None, str | None, list[Commit]]:
    """Its first commit, any other name that it had then, and its latest commits. `git log --follow` is far slower."""
    shas = reader.log.changing_path(path or ".", is_file=False)
    first, name, recent = None, path, provenance.load(reader, shas[:_RECENT])
    for _ in range(_MOVES_FOLLOWED):
        if not shas:
            break
        [first] = provenance.load(reader, shas[-1:])
        source = _moved_from(first, name)
        if not source or not (shas := reader.log.changing_path(source, is_file=False, start=first.parents[0])):
            break
        name = source
    return first, name if name != path else None, recent


def _moved_from(commit: Commit, path: str) -> str | None:
    """The file or folder that the commit renamed to this one."""
    arrivals = [change for change in commit.changes if within(change.path, path)]
    sources = Counter(
        change.old_path.removesuffix(rest)
        for change in arrivals
        if change.old_path and change.old_path.endswith(rest := change.path.removeprefix(path))
    )
    return next((source for source, count in sources.most_common(1) if path and 2 * count > len(arrivals)), None)


def _reasons(
    reader: FileReader, thing: Code | Folder, place: Place | None, first: Commit | None, held: Mapping[str, int]
) -> tuple[str, ...]:
    """The commit that made it, and then those that wrote much of it, where their messages say more than a subject."""
    is_few_lines = isinstance(thing, Code) and thing.lines is not None and not thing.definition
    total, scored = sum(held.values()), []
    for commit, score in provenance.explanations(reader, place, {}, deep=is_few_lines) if place else ():
        share = held.get(commit.sha, 0) / total
        if (is_few_lines or share >= _LEAST_SHARE) and not (is_cosmetic(commit) or is_reshuffle(commit)):
            scored.append((score + _SHARE_WEIGHT * math.sqrt(share), commit))
    ranked = [commit for _, commit in sorted(scored, key=lambda pair: -pair[0])]
    if place and isinstance(thing, Code) and thing.lines:
        lines = reader.text(place.path).split("\n")[place.start_line - 1 : place.end_line]
        code = " ".join([thing.path, *(code_lines(lines) or lines)])  # a comment shares plain words by chance
        ranked = [commit for commit in ranked if _may_speak_of(commit, code)]
    about_it = [commit for commit in (first, *ranked) if commit and _is_about(commit, thing)]
    logged = added_notes(reader.repository, about_it, reader.job)
    telling = (c.sha for c in about_it if paragraphs(work_of(c).body) or any(n.text for n in logged.get(c.sha, ())))
    return tuple(dict.fromkeys(telling))[:_REASONS]


def _is_about(commit: Commit, thing: Code | Folder) -> bool:
    """The message of a sweeping commit is about something else."""
    outside = [change for change in commit.changes if not within(change.path, thing.path)]
    is_much_of_it = len(commit.changes) - len(outside) >= _MUCH_OF_A_COMMIT * len(commit.changes)
    return (len(outside) <= _SWEEPING_FILES or is_much_of_it) and not is_bot(commit.author)


def _may_speak_of(commit: Commit, code: str) -> bool:
    """A commit of many source files gives its reason for some of them, and then shares a word with those."""
    if sum(classify(change.path) is Role.SOURCE for change in commit.changes) <= _FEW_FILES:
        return True
    said = (word for word in words(commit.message.lower()) if len(word) >= _SHORTEST_WORD and word not in STOP_WORDS)
    return not set(terms(code).split()).isdisjoint(terms(" ".join(said)).split())
