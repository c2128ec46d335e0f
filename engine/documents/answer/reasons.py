"""For "why": the paragraphs of comments, documentation, changelogs and commit messages that may give the reason."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from repotell.engine.documents.answer import provenance
from repotell.engine.documents.answer.reader import Place, Reader
from repotell.engine.documents.answer.remarks import Remark
from repotell.engine.documents.answer.signs import Candidate, ranked
from repotell.engine.documents.answer.topic import Topic
from repotell.engine.history.reasons import has_reason, paragraphs
from repotell.engine.history.trailers import without_credits
from repotell.engine.retrieval.commits import rank_commits
from repotell.engine.text.descriptions import plain
from repotell.engine.text.paths import Role
from repotell.engine.text.sentences import excerpt, split_sentences
from repotell.indexes.history import Commit

WEIGHTS = {
    "search": 1.8,  # the score of its passage or commit in the search, as a share of the best
    "meaning": 4.5,
    "said": 2.5,  # how much of the question it holds
    "context": 5.0,  # the same with its heading, and the code below it
    "quoted": 1.0,  # those have the question's numbers and names as they are written
    "cue": 1.6,  # it is worded as a reason
    "reach": 1.5,  # both at once: a reason, and about this
    "adds": 1.4,  # it does more than repeat the question
    "comment": 0.8,
    "summary": -1.2,  # it is a subject or opens a definition's documentation, and so says what and not why
    "rationale": 2.0,  # its heading promises a reason for this
    "blamed": 0.5,  # its commit wrote the lines in question
    "named": 1.3,  # the question names those lines outright
}
_PASSAGES = 20
_PAGES = 10
_COMMITS = 15
_BLAMED = 8
_LATER_PLACE = 0.5
_PARAGRAPHS_OF_A_COMMIT = 8
LINES_EXPLAINED = 5
_LONGEST_QUOTE = 480
_ENOUGH_NEW_WORDS = 14
_RATIONALE = re.compile(r"(?i)\b(?:why|motivation|rationale|reasons?)\b")
# A purpose or a consequence, which is how most comments give a reason.
_PURPOSE = re.compile(
    r"(?i)\b(?:so (?:we|it|the|they|you|a|as)|since|as (?:it|this|they|we|the)|but|however|why|workaround|"
    r"to (?:keep|make|reduce|improve|save|stop|protect|support|work around|let|help|give|preserve|guard|limit|be)|"
    r"for (?:\w+ )?(?:security|safety|performance|compat\w+|reasons?)|avoid\w*|prevent\w*|mitigat\w+|"
    r"would|could|might|may (?:not|cause)|cannot|can't|(?:is|are|does|do)(?: not|n't)|caus\w+|breaks?|broke|"
    r"leads? to|results? in|needed|necessary|required|ensures?|allow(?:s|ing)|helps?|dangerous|unsafe)\b"
)


@dataclass(frozen=True)
class Quote:
    """Words from lines of a file, or from a commit. `changed` is the code whose history led to that commit."""

    text: str
    origin: Place | Commit
    changed: Place | None = None

    @property
    def is_subject(self) -> bool:
        return isinstance(self.origin, Commit) and self.text == self.origin.subject


def quotes(topic: Topic, code: Sequence[Place], pointed: Place | None) -> list[Candidate[Quote]]:
    """Best first. `code` is what the question seems to be about, and `pointed` what it names outright."""
    candidates = [*_in_files(topic, pointed), *_in_commits(topic, code, pointed)]
    best: list[Candidate[Quote]] = []
    for candidate in ranked(topic, candidates, WEIGHTS):
        if not any(_repeats(candidate.item, other.item) for other in best):
            best.append(candidate)
    return best


def _repeats(quote: Quote, other: Quote) -> bool:
    if isinstance(quote.origin, Place) and isinstance(other.origin, Place) and quote.origin.overlaps(other.origin):
        return True
    return quote.origin == other.origin or other.text[:80] in quote.text


def speaker(reader: Reader, place: Place) -> str:
    """What to call these lines when they are quoted."""
    if reader.role(place.path) is Role.CHANGELOG:
        return "The changelog"
    if reader.is_prose(place.path):
        return "The documentation"
    return f"A comment in `{place.title}`" if place.title not in ("", "default") else "A comment"


def cue(text: str) -> float:
    """From 0 to 1: how surely it gives a reason."""
    return min(0.7 * has_reason(text) + 0.4 * len(_PURPOSE.findall(text)), 1)


def _in_files(topic: Topic, pointed: Place | None) -> Iterator[Candidate[Quote]]:
    reader, passages = topic.reader, topic.passages
    hits = [*passages.best([Role.SOURCE, Role.BUILD, Role.CONFIG, Role.CI], _PASSAGES)]
    hits += [*passages.best([Role.DOCS], _PAGES), *passages.best([Role.CHANGELOG], _PAGES // 2)]
    top = max((hit.score for hit in hits), default=0) or 1
    places = {Place.of_hit(hit): hit.score / top for hit in hits}
    if pointed:  # with the comment just above it
        places[pointed := replace(pointed, start_line=max(pointed.start_line - 1, 1))] = 1.0
    for place, rank in places.items():
        found, is_code = reader.remarks(place), not reader.is_prose(place.path)
        for remark, following in zip(found, [*found[1:], None], strict=False):
            if following and not "".join(reader.code(Place(place.path, remark.end_line, following.start_line))).strip():
                remark = _with_sequel(remark, following)
            lines = reader.lines(place.path)[remark.end_line - 1 : remark.end_line + LINES_EXPLAINED]
            below = list(takewhile(str.strip, lines)) if is_code else []
            own = Place(place.path, remark.start_line, remark.end_line, place.title)
            quote = Quote(_shortened(topic, remark.text), own)
            signs = {"search": rank, "comment": float(is_code), "named": float(bool(pointed and own.overlaps(pointed)))}
            signs["summary"] = float(_opens_documentation(reader, own) and not has_reason(remark.text))
            signs["rationale"] = (
                topic.share(place.title, place.path) if not is_code and _RATIONALE.search(place.title) else 0
            )
            yield _candidate(topic, quote, place.title, [place.path, remark.text, *below], signs)


def _opens_documentation(reader: Reader, place: Place) -> bool:
    definition = reader.outline(place.path).enclosing(place.start_line)
    if not definition or not definition.doc:
        return False
    return reader.remarks(Place.of_definition(place.path, definition))[0].start_line == place.start_line


def _with_sequel(remark: Remark, following: Remark) -> Remark:
    """One paragraph often says what is done, and the next why."""
    is_next = following.start_line == remark.end_line + 2 and not following.text.startswith((":", "@"))
    if is_next and cue(following.text) > cue(remark.text):
        return Remark(f"{_ended(remark.text)} {following.text}", remark.start_line, following.end_line)
    return remark


def _in_commits(topic: Topic, code: Sequence[Place], pointed: Place | None) -> Iterator[Candidate[Quote]]:
    reader = topic.reader
    if not reader.has_history:
        return
    searched = rank_commits(reader.repository, reader.job, topic.query, _COMMITS)
    commits = {commit.sha: commit for commit, _ in searched}
    ranks = {commit.sha: 0.9 * score / (searched[0][1] or 1) for commit, score in searched}
    blamed: dict[str, tuple[Place, float]] = {}
    for at, (commit, place) in enumerate(_behind(topic, code)):
        commits[commit.sha] = commit
        blamed.setdefault(commit.sha, (place, 1 / (1 + at / 2)))
    for sha, commit in commits.items():
        body = [plain(text) for text in paragraphs(without_credits(commit.body))[:_PARAGRAPHS_OF_A_COMMIT]]
        changed, blame = blamed.get(sha, (None, 0.0))
        signs = {"search": max(ranks.get(sha, 0), 0.7 * blame), "blamed": blame}
        signs["named"] = blame if pointed else 0.0
        signs["summary"] = float(not body and not has_reason(commit.subject))
        for at, text in enumerate(body or [commit.subject]):
            if at + 1 < len(body) and cue(body[at + 1]) > cue(text):
                text = f"{_ended(text)} {body[at + 1]}"
            quote = Quote(_shortened(topic, text), commit, changed)
            yield _candidate(
                topic, quote, commit.subject, [text, *_changed_text(reader, changed, pointed)], dict(signs)
            )


def _changed_text(reader: Reader, changed: Place | None, pointed: Place | None) -> list[str]:
    """What a commit is about by having written those lines. A constant is about what uses it, too."""
    if not changed:
        return []
    is_short = changed.end_line - changed.start_line < LINES_EXPLAINED
    return [changed.title, pointed.title if pointed else "", reader.passage(changed) if is_short else ""]


def _behind(topic: Topic, code: Sequence[Place]) -> list[tuple[Commit, Place]]:
    """The commits that wrote those lines, the likeliest to explain them first."""
    scored = [
        (score - _LATER_PLACE * bool(order), commit, place)
        for order, place in enumerate(code)
        for commit, score in provenance.explanations(topic.reader, place, topic.weights, deep=not order)
    ]
    return [(commit, place) for _, commit, place in sorted(scored, key=lambda item: -item[0])[:_BLAMED]]


def _candidate(
    topic: Topic, quote: Quote, heading: str, context: Sequence[str], signs: dict[str, float]
) -> Candidate[Quote]:
    # A sentence that only repeats the question gives no reason for it.
    new_words = sum(not topic.held(word) for word in quote.text.split() if len(word) > 3)
    signs |= {
        "said": topic.share(quote.text),
        "context": topic.share(heading, *context),
        "quoted": topic.quoted_in(" ".join([heading, *context])),
        "cue": cue(quote.text),
        "reach": topic.share(heading, quote.text) * cue(quote.text),
        "adds": min(new_words / _ENOUGH_NEW_WORDS, 1),
    }
    return Candidate(quote, f"{heading}: {quote.text}", signs)


def _ended(text: str) -> str:
    return text if text.endswith((".", "!", "?", ":")) else f"{text}."


def _shortened(topic: Topic, text: str) -> str:
    """The run of whole sentences that best joins the subject to a reason."""
    if len(text) <= _LONGEST_QUOTE:
        return text
    sentences = list(split_sentences(text[:5000]))
    runs = [excerpt(" ".join(sentences[at:]), _LONGEST_QUOTE, 6) for at in range(min(len(sentences), 20))]
    return max(runs, key=lambda run: 2 * topic.share(run) + cue(run))
