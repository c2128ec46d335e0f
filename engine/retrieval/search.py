"""Hybrid search in the working tree, or in commits."""

from dataclasses import dataclass
from typing import Literal

from repotell.engine.forges.citations import Source
from repotell.engine.git.objects import source_text
from repotell.engine.repository import Repository
from repotell.engine.retrieval.chunks import passage
from repotell.engine.retrieval.commits import rank_commits
from repotell.engine.retrieval.corpus import Corpus, corpus
from repotell.engine.retrieval.passages import Passages
from repotell.engine.retrieval.query import Query, parse
from repotell.engine.retrieval.scoring import Found, rank, score
from repotell.engine.retrieval.semantic import Semantic
from repotell.engine.retrieval.subjects import described_files
from repotell.errors import RequestError
from repotell.indexes.vectors_store import Shelf
from repotell.job import Job

_CARDS = {Shelf.SOURCE: 80, Shelf.SUPPORT: 30}
_CARDS_FOR_PASSAGES = {Shelf.SOURCE: 150, Shelf.SUPPORT: 50}
_EXCERPT = 200


@dataclass(frozen=True)
class Hit:
    """Lines of a file, or a commit. `title` is the definition, heading or subject; `excerpt` the most telling line."""

    path: str | None
    start_line: int | None
    end_line: int | None
    commit: str | None
    title: str
    excerpt: str
    score: float

    @property
    def source(self) -> Source:
        return Source(self.path, self.start_line, self.end_line, self.commit)

    @property
    def listed(self) -> str:
        """As plain text: its place and title, and the excerpt below."""
        heading = " ".join(f"{self.source.label}\t{self.title}".split("\n")).replace("\t", "  ").rstrip()
        return f"{heading}\n    {self.excerpt}" if self.excerpt else heading


def search(
    repository: Repository, job: Job, query: str, *, limit: int = 10, within: Literal["code", "commits"] = "code"
) -> list[Hit]:
    """Best first."""
    if limit < 1:
        raise RequestError(f"The limit {limit} allows no results.", "Give a limit of 1 or more.")
    if within not in ("code", "commits"):
        raise RequestError(f"{within} cannot be searched.", "Choose code or commits.")
    parsed = parse(query)
    if within == "commits":
        repository.history.warn_if_incomplete(job)
        ranked = rank_commits(repository, job, parsed, min(limit, 1 << 30))
        return [Hit(None, None, None, c.sha, c.subject, _excerpt(c.body, parsed), round(s, 3)) for c, s in ranked]
    files = corpus(repository, job)
    found = find(repository, job, files, parsed, limit)
    texts = {name: source_text(content) for name, content in files.snapshot.contents({item.path for item in found})}
    return [_hit(item, texts.get(item.path, ""), parsed) for item in found]


def find(
    repository: Repository, job: Job, files: Corpus, query: Query, limit: int, path: str | None = None
) -> list[Found]:
    """`path` narrows it to a folder or file."""
    # An identifier means itself, and its parts are already matched as words.
    is_identifier = query.is_name and len(query.words) != 1
    near = [] if is_identifier else repository.part(Semantic).near(query.text, _CARDS, files, job)
    if not files.paths:
        return []
    return rank(files, score(files, query, near, described_files(repository, job, query)), limit, path)


def passages(repository: Repository, job: Job, files: Corpus, query: Query) -> Passages:
    near = repository.part(Semantic).near(query.text, _CARDS_FOR_PASSAGES, files, job)
    scores = score(files, query, near, described_files(repository, job, query)) if files.paths else None
    return Passages(files, scores, near)


def _hit(found: Found, text: str, query: Query) -> Hit:
    start, end = found.chunk.start_line, found.chunk.end_line
    excerpt = _excerpt(passage(found.path, text, start, end), query)
    return Hit(found.path, start, end, None, found.chunk.title, excerpt, round(found.score, 3))


def _excerpt(text: str, query: Query) -> str:
    starts = [word.text[: len(word.stem) - word.stem.endswith("i")] for word in query.words[:12]]
    lines = [line for line in text.split("\n") if line.strip()]
    counts = [sum(map(line.casefold().__contains__, starts)) for line in lines]
    best = " ".join(lines[counts.index(max(counts))].split()) if lines else ""
    if len(best) <= _EXCERPT:
        return best
    first = min((at for start in starts if (at := best.casefold().find(start)) >= 0), default=0)
    start = max(0, first - _EXCERPT // 4)
    return f"{'…' if start else ''}{best[start : start + _EXCERPT]}…"
