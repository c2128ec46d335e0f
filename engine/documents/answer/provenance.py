"""The commits behind lines of code: those that last changed them, those that explain them, and the first."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from posixpath import dirname

from repotell.engine.code.extract import extract
from repotell.engine.code.languages import language_of
from repotell.engine.documents.answer.places import FileReader, Place, share
from repotell.engine.git.objects import read_blobs, read_file, source_text
from repotell.engine.history.change_kinds import is_cosmetic, is_reshuffle
from repotell.engine.history.reasons import gives_reason
from repotell.engine.history.trailers import without_credits
from repotell.engine.retrieval.terms import terms
from repotell.indexes.history import Commit

_EARLIER_CHANGES = 8
_MOVES_FOLLOWED = 8
_MENTIONS_READ = 100
_SOURCES_READ = 40
_COMMITS_SEARCHED = 3000  # git has to compare every file that they changed


def load(reader: FileReader, shas: Sequence[str]) -> list[Commit]:
    return reader.repository.history.commits(list(dict.fromkeys(shas)), reader.job)


def last_changes(reader: FileReader, place: Place) -> list[Commit]:
    """The commits that blame gives for the lines, newest first."""
    blamed = load(reader, [span.commit for span in reader.blame(place) if span.commit])
    return sorted(blamed, key=lambda commit: -commit.committed)


def explains(commit: Commit, weights: Mapping[str, float]) -> float:
    """From about -1 to 4: how likely the message is to give a reason, and one that bears on the question."""
    body = without_credits(commit.body)
    return (
        2 * share(weights, commit.message[:5000])
        + min(len(body) / 80, 1)
        + 0.5 * gives_reason(commit)
        - 0.7 * (is_cosmetic(commit) or is_reshuffle(commit))
        - 1.0 * (not commit.parents and not body)  # a first commit holds everything and explains nothing
        - 0.25 * math.log(max(len(commit.changes) / 4, 1))
    )


def explanations(
    reader: FileReader, place: Place, weights: Mapping[str, float], *, deep: bool = False
) -> list[tuple[Commit, float]]:
    """The commits that blame gives for the lines, best first. `deep` looks behind them, as past a reformatting."""
    lines = reader.text(place.path).split("\n")
    own = set(terms(place.title).split())
    telling = {stem: weight for stem, weight in weights.items() if stem not in own}
    held, asked = Counter[str](), dict[str, tuple[float, int]]()
    for span in reader.blame(place):
        for line in range(span.start_line, span.end_line + 1) if span.commit else ():
            held[sha := span.commit or ""] += 1
            asked[sha] = max(asked.get(sha, (0.0, 0)), (share(telling, lines[line - 1]), line))
    most, key_line = max(asked.values(), default=(0.0, 0))
    scores = {sha: 0.5 * count / held.total() + 2 * min(2 * asked[sha][0], 1) for sha, count in held.items()}
    if deep and held:
        span_of_interest = (key_line, key_line) if most else (place.start_line, place.end_line)
        for sha in _line_history(reader, place.path, *span_of_interest):
            scores.setdefault(sha, min(2 * most, 1))
    ranked = [(commit, scores[commit.sha] + explains(commit, weights)) for commit in load(reader, list(scores))]
    return sorted(ranked, key=lambda pair: (-pair[1], -pair[0].committed))


def _line_history(reader: FileReader, path: str, first: int, last: int) -> list[str]:
    committed = read_file(reader.repository.git, "HEAD", path) if "\n" not in path else None
    if (committed or "").replace("\r\n", "\n") != reader.text(path):
        return []  # its lines are not numbered as git has them
    return reader.log.changing_lines(path, first, last, _EARLIER_CHANGES)


def _holding(reader: FileReader, name: str, blob: str | None) -> bytes | None:
    """One version of a file, if the name occurs in it."""
    contents = dict(read_blobs(reader.repository.git, [blob], reader.job)).values() if blob else ()
    return next((content for content in contents if name in source_text(content)), None)


def _definitions(reader: FileReader, name: str, path: str, blob: str | None) -> list[str]:
    """The qualified names under which one version of a file defines the name."""
    if not ((language := language_of(path)) and (content := _holding(reader, name, blob))):
        return []
    return [found.qualified for found in extract(language, content).definitions if found.name == name]


def removal(reader: FileReader, name: str) -> tuple[Commit, Place] | None:
    """The latest commit that took away a definition of the name, and where that stood."""
    for commit in load(reader, reader.log.changing_count(name, _EARLIER_CHANGES, _COMMITS_SEARCHED)):
        for change in commit.changes[:_MENTIONS_READ]:
            path = change.old_path or change.path
            before = _definitions(reader, name, path, change.old_blob)
            if before and not _definitions(reader, name, change.path, change.new_blob):
                return commit, Place(path, 1, 1, before[0], name)
    return None


def origin(reader: FileReader, place: Place, start: str = "HEAD") -> Commit | None:
    """The commit that first defined it, in its file or those that it was moved from."""
    word = f"(^|[^[:alnum:]_]){re.sub(r'[^0-9A-Za-z_]', '.+', place.name)}([^[:alnum:]_]|$)"
    # A class may have been renamed, so its name is asked for only where it tells two methods apart.
    namesakes = (found for found in reader.outline(place.path).definitions if found.name == place.name)
    ambiguous = len({found.qualified for found in namesakes if found.kind != "impl"}) > 1

    def defines(path: str, blob: str | None) -> bool:
        found = _definitions(reader, place.name, path, blob)
        return place.title in found if ambiguous else bool(found)

    first, path = None, place.path
    for _ in range(_MOVES_FOLLOWED):
        shas = reader.log.changing_pattern(word, start, path)
        oldest_first = load(reader, shas[::-1][:_MENTIONS_READ])
        adding = (
            c for c in oldest_first for change in c.changes if change.path == path and defines(path, change.new_blob)
        )
        if not (commit := next(adding, None)):
            break
        first = commit
        # The likeliest sources are files that were renamed or deleted, and those nearby.
        changes = sorted(
            commit.changes, key=lambda c: (c.path != path, c.status == "M", dirname(c.path) != dirname(path))
        )
        sources = (
            change.old_path or change.path
            for change in changes[:_SOURCES_READ]
            if defines(change.old_path or change.path, change.old_blob)
            and (change.old_path or not defines(change.path, change.new_blob))
        )
        if not (commit.parents and (path := next(sources, ""))):
            break
        start = commit.parents[0]
    return first
