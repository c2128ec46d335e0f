"""Who, when and in which release: answered from git alone, with no model."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from repotell.engine.code.paths import Role, classify
from repotell.engine.documents.markdown import Markdown, code, join, text
from repotell.engine.documents.templates import counted, day, percent
from repotell.engine.releases import Releases
from repotell.engine.retrieval import provenance
from repotell.engine.retrieval.commits import named_commits, rank_commits
from repotell.engine.retrieval.doubt import doubt
from repotell.engine.retrieval.findings import Finding, author, from_commit, from_file, from_place
from repotell.engine.retrieval.query import Query
from repotell.engine.retrieval.questions import Kind, Question
from repotell.engine.retrieval.reader import Place, Reader, share
from repotell.engine.retrieval.scoring import named_files
from repotell.indexes.history import Commit

NEARLY_ALL_WORDS = 0.85
_ENOUGH_WORDS = 0.55
_ADDING = re.compile(r"\b(?:add(?:s|ed)?|introduc\w+|implement(?:s|ed)?|feat|initial|new|support)\b", re.IGNORECASE)
_HOLDERS = 5
_RECENT = 5


@dataclass(frozen=True)
class Facts:
    sentences: Sequence[Markdown] = ()
    findings: Sequence[Finding] = ()
    certain: bool = True


def _telling(reader: Reader, query: Query) -> dict[str, float]:
    """Many a fix is not called one."""
    return {stem: weight for stem, weight in reader.weights(query).items() if stem not in ("fix", "bug")}


def matching_commits(reader: Reader, query: Query, limit: int, enough: float = _ENOUGH_WORDS) -> list[Commit]:
    """Only those whose messages hold most of the query."""
    weights = _telling(reader, query)
    ranked = [commit for commit, _ in rank_commits(reader.repository, reader.job, query, 4 * limit)]
    fitting = [commit for commit in ranked if share(weights, commit.message[:20_000]) >= enough]
    merged = {parent for commit in fitting for parent in commit.parents[1:]} & {commit.sha for commit in fitting}
    return [commit for commit in fitting if merged.isdisjoint(commit.parents[1:])][:limit]


def history_facts(reader: Reader, question: Question) -> Facts:
    """Empty if neither the code nor a commit fits the question."""
    reader.repository.history.head()
    reader.repository.history.warn_if_incomplete(reader.job)
    subject = question.subject
    if named := provenance.load(reader, named_commits(reader.repository, reader.job, subject.text)[:3]):
        return Facts([_told(reader, "Commit", commit) for commit in named], [from_commit(reader, c) for c in named])
    if question.vague:
        return Facts() if question.about_event or question.kind is Kind.RELEASE else _of_folder(reader, question, ".")
    if not question.about_event or question.location:
        if place := reader.pointed_at(question):
            return _of_code(reader, question, place)
        if paths := named_files(reader.files, subject.text):
            return _of_code(reader, question, reader.whole(paths[0]))
        if folder := _named_folder(reader, subject.text):
            return _of_folder(reader, question, folder)
    if question.kind is not Kind.WHO or question.about_event or question.about_origin:
        if question.about_origin and not question.about_event and (commits := _introducing(reader, subject)):
            first = _told(reader, "Going by the messages, it was added in", commits[0])
            return Facts([first], _with_releases(reader, commits))
        if commits := matching_commits(reader, subject, 4):
            best = _told(reader, "The commit whose message fits best is", commits[0])
            return Facts([best, *_caveat(reader, subject, commits[0])], _with_releases(reader, commits))
        if question.about_event:
            near = _with_releases(reader, matching_commits(reader, subject, 4, _ENOUGH_WORDS / 2))
            return Facts(
                [Markdown("No commit's message clearly fits. These come closest.")] if near else [], near, False
            )
    hits = reader.find(subject, 5)
    if not hits or doubt(reader, subject, hits).unanswerable:
        return Facts()
    found = _of_code(
        reader, question, reader.whole(hits[0].path) if question.kind is Kind.WHO else Place.of_hit(hits[0])
    )
    return Facts([Markdown(f"The code that fits best is in {code(hits[0].path)}."), *found.sentences], found.findings)


def _caveat(reader: Reader, subject: Query, commit: Commit) -> list[Markdown]:
    telling = _telling(reader, subject)
    lacking = [code(w.text) for w in subject.words if w.stem in telling and not share({w.stem: 1}, commit.message)]
    return [Markdown(f"Its message does not mention {join(lacking, ' or ')}, so it may not be the one.")] * bool(
        lacking
    )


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


def _told(reader: Reader, opening: str, commit: Commit) -> Markdown:
    tag = Releases(reader.repository.history).first_containing(commit.sha)
    shipped = f"was first released in **{text(tag.name)}** ({tag.day})" if tag else "is in no release yet"
    made = f"by **{text(author(reader, commit))}** on **{day(commit.authored)}**"
    return Markdown(
        f"{opening} {reader.links.commit(commit.sha)} “{text(commit.subject)}”, {made}. That commit {shipped}."
    )


def _with_releases(reader: Reader, commits: Sequence[Commit]) -> list[Finding]:
    releases = Releases(reader.repository.history)
    tags = [releases.first_containing(commit.sha) for commit in commits]
    notes = [f"First released in {tag.name}." if tag else "In no release yet." for tag in tags]
    return [from_commit(reader, commit, note) for commit, note in zip(commits, notes, strict=True)]


def _of_code(reader: Reader, question: Question, place: Place) -> Facts:
    is_file = not place.name and place == reader.whole(place.path)
    link = reader.links.file(place.path) if is_file else reader.links.file(place.path, place.start_line, place.end_line)
    label = f"{code(place.title)} ({link})" if place.title else link
    spans = reader.blame(place)
    blamed = {commit.sha: commit for commit in provenance.load(reader, [s.commit for s in spans if s.commit])}
    recent = sorted(blamed.values(), key=lambda commit: -commit.committed)[:_RECENT]
    first = provenance.origin(reader, place) if place.name else None
    if is_file and (changes := provenance.changes_to(reader, place.path, is_file=True)):
        *recent, first = provenance.load(reader, changes[:_RECENT]) + provenance.load(reader, changes[-1:])
    if reader.repository.history.shallow and any(not span.commit and not span.uncommitted for span in spans):
        first = None  # it is older than this clone shows
    facts = _first_and_last(reader, question, label, first, recent)
    sentences = list(facts.sentences)
    if question.kind is Kind.WHO and blamed:
        people, held = reader.repository.history.people(reader.job), Counter[tuple[str, str]]()
        for span in (span for span in spans if span.commit):
            person = people.of(blamed[span.commit or ""].author)
            held[person.name, person.email] += span.end_line - span.start_line + 1
        holders = _holders(
            label, [(name, n) for (name, _), n in held.most_common()], place.end_line - place.start_line + 1
        )
        sentences.insert(len(sentences) if question.about_latest or question.about_origin else 0, holders)
    if edited := sum(span.end_line - span.start_line + 1 for span in spans if span.uncommitted):
        sentences.append(Markdown(f"Not committed yet: {counted(edited, 'line')} of {label}."))
    sentences = sentences or [Markdown(f"This clone does not hold the commits that wrote {label}.")]
    cited = from_file(reader, place.path) if is_file else from_place(reader, place, reader.weights(question.subject))
    return Facts(sentences, [*facts.findings, cited])


def _of_folder(reader: Reader, question: Question, folder: str) -> Facts:
    label = code(reader.repository.name if folder == "." else f"{folder}/")
    changes = provenance.changes_to(reader, folder, is_file=False)
    first = None if reader.repository.history.shallow else next(iter(provenance.load(reader, changes[-1:])), None)
    facts = _first_and_last(reader, question, label, first, provenance.load(reader, changes[:_RECENT]))
    if question.kind is not Kind.WHO or question.about_latest or question.about_origin:
        return facts
    from repotell.engine.documents.owners.document import write_owners

    owners = write_owners(reader.repository, reader.job, path=None if folder == "." else folder)
    holders = [_holders(label, [(one.name, one.lines) for one in owners.people], owners.lines)] if owners.people else []
    return Facts([*holders, *facts.sentences], facts.findings)


def _first_and_last(
    reader: Reader, question: Question, label: str, first: Commit | None, recent: Sequence[Commit]
) -> Facts:
    told = [(first, f"{label} first appears in")] if first else []
    if recent and recent[0] != first:
        told.append((recent[0], f"{label} was last changed in"))
    if question.about_latest and not question.about_origin:
        told.reverse()
    cited = {
        commit.sha: commit for commit in [*(commit for commit, _ in told), *(recent if question.about_latest else ())]
    }
    return Facts(
        [_told(reader, opening, commit) for commit, opening in told], [from_commit(reader, c) for c in cited.values()]
    )


def _holders(label: str, held: Sequence[tuple[str, int]], lines: int) -> Markdown:
    named = [Markdown(f"**{text(name)}** ({count:,}, {percent(count / lines)})") for name, count in held[:_HOLDERS]]
    rest = f" and {counted(len(held) - _HOLDERS, 'other')}" if len(held) > _HOLDERS else ""
    return Markdown(f"By blame, the {counted(lines, 'line')} of {label} come from {join(named)}{rest}.")
