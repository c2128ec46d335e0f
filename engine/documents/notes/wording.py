"""The model's part in release notes: an opening from a few chosen entries, and lines for commits that say nothing."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from repotell.engine.documents.notes.facts import SECTIONS, Entry, NotesFacts
from repotell.engine.git.diffs import commit_patch
from repotell.engine.history.subjects import tidy
from repotell.engine.prose.clauses import actors, clauses, terms_of
from repotell.engine.prose.evidence import Evidence
from repotell.engine.prose.writer import Writer
from repotell.engine.repository import Repository
from repotell.engine.text.paths import NOT_AUTHORED, Role, classify
from repotell.job import Job

_MOST_FACTS = 3
_WORTH = {
    "breaking": 6,
    "security": 6,
    "added": 5,
    "removed": 4,
    "deprecated": 4,
    "performance": 3,
    "changed": 2,
    "fixed": 2,
}
_FEWEST_TERMS, _MOST_TERMS = 2, 14
_MOST_ENTRIES_WORDED = 3
_MOST_CHANGED_LINES, _DIFF_BYTES = 4, 4000


def summarised(facts: NotesFacts, writer: Writer, show: Callable[[NotesFacts], None]) -> NotesFacts:
    chosen = [Evidence(_as_fact(entry)) for entry in _most_important(facts.entries)]
    summary = writer.word("notes-summary", chosen, show=lambda text: show(replace(facts, summary=str(text))))
    return replace(facts, summary=str(summary.markdown))


def _as_fact(entry: Entry) -> str:
    """Its own words, since a model reads a section or a component into them: "Added: Default to X" adds no X.

    The section is given only where the words do not say that something ended or was mended.
    """
    is_implied = entry.section in ("removed", "deprecated", "fixed") and not (entry.guessed or actors(entry.text))
    if is_implied and not any(clause.change for clause in clauses(entry.text)):
        return f"{SECTIONS[entry.section]}: {entry.text}"
    return entry.text


def _most_important(entries: Sequence[Entry]) -> list[Entry]:
    """Each pick makes its section worth less, so that the opening speaks of more than one."""
    left = [entry for entry in entries if entry.section in _WORTH and not entry.needs_review]
    left = [entry for entry in left if _stands_alone(entry)] or left[:1]
    chosen: list[Entry] = []
    taken = Counter[str]()
    worth = {entry: _worth(entry) for entry in left}
    while left and len(chosen) < _MOST_FACTS:
        best = max(left, key=lambda entry: worth[entry] - 1.5 * taken[entry.section])
        left.remove(best)
        chosen.append(best)
        taken[best.section] += 1
    certain = [entry for entry in chosen if not entry.guessed]
    return certain if len(certain) > 1 else chosen


def _stands_alone(entry: Entry) -> bool:
    """A line that is very short says little, and one that is long or has a broken code span is worded badly."""
    return _FEWEST_TERMS <= len(terms_of(entry.text)) <= _MOST_TERMS and entry.text.count("`") % 2 == 0


def _worth(entry: Entry) -> float:
    """Its section's, and more for signs that users will meet it."""
    worth = float(_WORTH[entry.section])
    if entry.guessed:
        worth -= 2
    if "`" in entry.text:
        worth += 0.5
    if entry.references or entry.details or len(entry.commits) > 1:
        worth += 0.5
    return worth


def with_unclear_entries_worded(facts: NotesFacts, repository: Repository, writer: Writer, job: Job) -> NotesFacts:
    entries = list(facts.entries)
    for at in [at for at, entry in enumerate(entries) if entry.needs_review][:_MOST_ENTRIES_WORDED]:
        entry = entries[at]
        lines = list(_changed_lines(_diff(repository, entry, job))) if writer.available else []
        # A line about one part of a larger change would pass for the whole of it.
        if len(lines) <= _MOST_CHANGED_LINES and (said := writer.word("notes-entry", lines).text):
            entries[at] = replace(entry, text=tidy(said), original=entry.original or entry.text)
    return replace(facts, entries=tuple(entries))


def _changed_lines(patch: str) -> Iterator[Evidence]:
    path = ""
    for line in patch.splitlines():
        if line.startswith(("+++ ", "--- ")):
            path = path if line.endswith("/dev/null") else line.rpartition("/")[2]
        elif line.startswith(("+", "-")) and (code := line[1:].strip()):
            yield Evidence(f"{'Added' if line[0] == '+' else 'Removed'}: `{code}` in {path}")


def _diff(repository: Repository, entry: Entry, job: Job) -> str:
    """Source files if there are any, and never a file of secrets. Nothing if it is long."""
    roles = {
        c.path: classify(c.path) for commit in repository.history.commits(entry.commits, job) for c in commit.changes
    }
    readable = [path for path, role in roles.items() if role is not Role.SECRET and role not in NOT_AUTHORED]
    paths = [path for path in readable if roles[path] is Role.SOURCE] or readable
    if len(entry.commits) > 1 or not 0 < len(paths) <= _MOST_CHANGED_LINES:
        return ""
    patch = commit_patch(repository.git, entry.commits[0], paths, limit=2 * _DIFF_BYTES, job=job)
    return patch if len(patch) < _DIFF_BYTES else ""
