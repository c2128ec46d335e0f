"""Passages and commits as evidence: where each stands, and what the user is shown of it."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from repotell.engine.code.languages import language_of
from repotell.engine.documents.answer.leads import Lead
from repotell.engine.documents.answer.reader import Place, Reader, share
from repotell.engine.forges.citations import Source
from repotell.engine.git.diffs import commit_patch
from repotell.engine.history.trailers import without_credits
from repotell.engine.retrieval.notebooks import is_notebook
from repotell.engine.text import markdown
from repotell.engine.text.markdown import Markdown
from repotell.engine.text.paths import is_secret
from repotell.engine.text.redaction import redact
from repotell.engine.text.templates import counted, day
from repotell.engine.text.tokens import clip
from repotell.indexes.history import Commit

_PASSAGE_LINES = 60
_SHOWN_LINES = 9
_SHOWN_WIDTH = 240
_SHOWN_MESSAGE = 900
_PATCH_TOKENS = 1400


@dataclass(frozen=True)
class Finding:
    source: Source
    link: Markdown
    title: str
    note: Markdown
    """How it was reached, or who wrote it."""
    excerpt: Markdown


@dataclass(frozen=True)
class AnswerFacts:
    sentences: Sequence[Markdown] = ()
    findings: Sequence[Finding] = ()
    certain: bool = True
    lead: Lead | None = None
    """What the first sentence states, for a question about the code."""


def from_place(
    reader: Reader, place: Place, weights: Mapping[str, float], note: str = "", line: int | None = None
) -> Finding:
    """A long definition is cited by the part that bears most on the question. The excerpt centres on `line`."""
    lines = reader.passage(place).split("\n")
    focus = None if line is None or is_notebook(place.path) else line - place.start_line
    if not is_notebook(place.path):
        skipped = _window(lines, weights, _PASSAGE_LINES, focus)
        lines, focus = lines[skipped : skipped + _PASSAGE_LINES], focus and focus - skipped
        place = replace(
            place, start_line=place.start_line + skipped, end_line=place.start_line + skipped + len(lines) - 1
        )
    source = Source(place.path, place.start_line, place.end_line)
    shown = _shown(lines, _window(lines, weights, _SHOWN_LINES, focus))
    excerpt = markdown.code_block(shown, language_of(place.path) or "") if shown.strip() else Markdown("")
    return Finding(
        source, reader.links.source(source), redact(place.title).replace("`", ""), markdown.text(note), excerpt
    )


def from_file(reader: Reader, path: str) -> Finding:
    source = Source(path, 1, reader.whole(path).end_line)
    return Finding(source, reader.links.file(path), "", Markdown(""), Markdown(""))


def _shown(lines: Sequence[str], first: int) -> str:
    shown = [
        textwrap.dedent("\n".join(line[:_SHOWN_WIDTH] for line in lines[first : first + _SHOWN_LINES])).strip("\n")
    ]
    if first:
        shown.insert(0, "…")
    if first + _SHOWN_LINES < len(lines):
        shown.append("…")
    return "\n".join(shown)


def _window(lines: Sequence[str], weights: Mapping[str, float], size: int, focus: int | None) -> int:
    """Where a run of lines starts: around the focus, or else at the top unless another has clearly more to say."""
    if focus is not None:
        return max(min(focus - size // 3, len(lines) - size), 0)
    starts = [*range(0, len(lines) - size, max(size // 4, 1)), max(len(lines) - size, 0)]
    return max(starts, key=lambda at: share(weights, "\n".join(lines[at : at + size])) + 0.1 * (at == 0))


def author(reader: Reader, commit: Commit) -> str:
    return reader.repository.history.people(reader.job).of(commit.author).name


def from_commit(reader: Reader, commit: Commit, note: str = "") -> Finding:
    source, body = Source(commit=commit.sha), without_credits(commit.body)
    byline = f"{author(reader, commit)}, {day(commit.authored)}"
    shown = body if len(body) <= _SHOWN_MESSAGE else body[:_SHOWN_MESSAGE].rsplit(maxsplit=1)[0] + " …"
    link, quoted = reader.links.commit(commit.sha), markdown.quotation(shown)
    return Finding(source, link, commit.subject, markdown.text(f"{byline}. {note}"), quoted)


def with_patch(reader: Reader, commit: Commit) -> Finding:
    """For a question about the commit itself."""
    paths = [change.path for change in commit.changes]
    finding = from_commit(reader, commit, f"Changed {counted(len(paths), 'file')}." if paths else "")
    # Files of secrets are left out by name, since not every secret can be told by its looks.
    shown = [
        change.path
        for change in commit.changes[:50]
        if not is_secret(change.path) and not is_secret(change.old_path or "")
    ]
    patch = commit_patch(reader.repository.git, commit.sha, shown, limit=20_000, job=reader.job) if shown else ""
    if not (patch := clip(redact(patch), _PATCH_TOKENS)):
        return finding
    excerpt = Markdown(f"{finding.excerpt}\n\n{markdown.code_block(patch, 'diff')}")
    return replace(finding, excerpt=excerpt)


def distinct(findings: Iterable[Finding]) -> list[Finding]:
    """Without those that repeat a commit, or lie within lines already cited."""
    kept: list[Finding] = []
    for finding in findings:
        new = finding.source
        if not any(
            (old.path, old.commit) == (new.path, new.commit)
            and (old.start_line or 0) <= (new.start_line or 0)
            and (new.end_line or 0) <= (old.end_line or 0)
            for old in (other.source for other in kept)
        ):
            kept.append(finding)
    return kept
