"""The model's part in release notes: at most 8 calls, 12,000 prompt tokens and 1,200 written ones."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain, zip_longest

from repotell.engine.documents.notes.facts import BACKGROUND, SECTIONS, Entry, NotesFacts
from repotell.engine.documents.notes.layout import citation, title_of
from repotell.engine.forges.citations import Links
from repotell.engine.git.diffs import commit_patch
from repotell.engine.history.subjects import tidy
from repotell.engine.prose.evidence import Evidence
from repotell.engine.prose.writer import Writer, instruction
from repotell.engine.repository import Repository
from repotell.engine.text.markdown import Markdown
from repotell.engine.text.paths import NOT_AUTHORED, Role, classify
from repotell.job import Job

_EVIDENCE_TOKENS, _SUMMARY_TOKENS, _HIGHLIGHT_TOKENS = 2200, 200, 400
_DIFF_TOKENS, _ENTRY_TOKENS, _MOST_ENTRIES_WORDED = 800, 80, 6
_FEWEST_FOR_HIGHLIGHTS = 8
_MOST_SYMBOLS = 8
_READERS = {"users": "people who use the software", "developers": "developers who build on the code"}


def summarised(
    facts: NotesFacts, writer: Writer, links: Links, audience: str, show: Callable[[NotesFacts], None]
) -> NotesFacts:
    entries = _by_importance(facts.entries)
    if not entries or not writer.available:
        return facts
    length = "one sentence" if len(entries) < 4 else "two sentences" if len(entries) < 30 else "three sentences"
    task = instruction("notes-summary", audience=_READERS[audience], length=length)
    opening = _opening_evidence(facts)
    listed = (Evidence(f"{SECTIONS[e.section]}: {e.component and f'{e.component}: '}{e.text}") for e in entries)
    evidence = writer.fit(task, chain(opening, listed), _HIGHLIGHT_TOKENS, _EVIDENCE_TOKENS)
    summary = writer.prose(task, evidence, _SUMMARY_TOKENS, on_growth=lambda text: show(replace(facts, summary=text)))
    facts = replace(facts, summary=str(summary.markdown))
    if len(entries) < _FEWEST_FOR_HIGHLIGHTS or not writer.available:
        return facts

    def cite(number: int) -> Markdown:
        return citation(entries[at], links) if (at := number - 1 - len(opening)) >= 0 else Markdown("")

    task = instruction("notes-highlights", audience=_READERS[audience], count=3 if len(entries) < 40 else 5)
    highlights = writer.prose(
        task, evidence, _HIGHLIGHT_TOKENS, cite=cite, on_growth=lambda text: show(replace(facts, highlights=text))
    )
    return replace(facts, highlights=str(highlights.markdown))


def _by_importance(entries: Sequence[Entry]) -> list[Entry]:
    """Breaking and security entries, then the sections in turn, so that a cut leaves some of each."""
    sections = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: (not entry.original, -len(entry.commits))):
        if not entry.needs_review:
            sections[entry.section].append(entry)
    urgent = [*sections["breaking"], *sections["security"]]
    added = sections["added"]
    turns = [added[::2], added[1::2], *(sections[name] for name in list(SECTIONS)[3:] if name not in BACKGROUND)]
    visible = urgent + list(filter(None, chain.from_iterable(zip_longest(*turns))))
    return visible or [entry for name in BACKGROUND for entry in sections[name]]


def _opening_evidence(facts: NotesFacts) -> list[Evidence]:
    since = f", since {facts.from_}" if facts.from_ else ""
    opening = [Evidence(f"Project {facts.project}. Release notes: {title_of(facts)}{since}.")]
    if broken := [api for api in facts.api_changes if api.change != "added"][:_MOST_SYMBOLS]:
        named = (f"`{api.symbol}` {'removed' if api.change == 'removed' else 'changed'}" for api in broken)
        opening.append(Evidence(f"Breaking changes to the public API: {', '.join(named)}"))
    return opening


def with_unclear_entries_worded(facts: NotesFacts, repository: Repository, writer: Writer, job: Job) -> NotesFacts:
    entries = list(facts.entries)
    task = instruction("notes-entry")
    for at in [at for at, entry in enumerate(entries) if entry.needs_review][:_MOST_ENTRIES_WORDED]:
        if writer.available and (diff := _diff(repository, entries[at], job)):
            evidence = writer.fit(task, [Evidence(diff)], _ENTRY_TOKENS, _DIFF_TOKENS)
            if line := writer.line(task, evidence, _ENTRY_TOKENS):
                entries[at] = replace(entries[at], text=tidy(line), original=entries[at].original or entries[at].text)
    return replace(facts, entries=tuple(entries))


def _diff(repository: Repository, entry: Entry, job: Job) -> str:
    """Source files if there are any, and never a file of secrets."""
    roles = {
        c.path: classify(c.path) for commit in repository.history.commits(entry.commits, job) for c in commit.changes
    }
    readable = [path for path, role in roles.items() if role is not Role.SECRET and role not in NOT_AUTHORED]
    paths = [path for path in readable if roles[path] is Role.SOURCE] or readable
    return commit_patch(repository.git, entry.commits[0], paths[:20], limit=_DIFF_TOKENS * 8, job=job) if paths else ""
