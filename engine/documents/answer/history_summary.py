"""The history of a definition, file, folder, release or person, told in a few sentences."""

import re
from collections import Counter
from collections.abc import Sequence

from repotell.engine.documents.answer import provenance
from repotell.engine.documents.answer.findings import AnswerFacts, author, from_commit, from_file, from_place
from repotell.engine.documents.answer.questions import Question, Sort
from repotell.engine.documents.answer.reader import Place, Reader
from repotell.engine.git.refs import Tag
from repotell.engine.history.person_lookup import directory
from repotell.engine.history.releases import Releases
from repotell.engine.retrieval.query import parse
from repotell.engine.retrieval.terms import parts
from repotell.engine.text.markdown import Markdown, code, join, text
from repotell.engine.text.paths import Role
from repotell.engine.text.templates import counted, day, percent
from repotell.indexes.history import Commit

_HOLDERS = 5
_RECENT = 5
_FILES_OF_KEY = 3
_HOMES_OF_KEYS = (Role.SOURCE, Role.CONFIG, Role.BUILD)
_KEY = re.compile(r"`([\w.-]+)`|(?<![\w-])--\w[\w-]*|\b[^\W_]+_\w+")


def told(reader: Reader, opening: str, commit: Commit) -> Markdown:
    tag = Releases(reader.repository.history).first_containing(commit.sha)
    shipped = f"was first released in **{text(tag.name)}** ({tag.day})" if tag else "is in no release yet"
    made = f"by **{text(author(reader, commit))}** on **{day(commit.authored)}**"
    return Markdown(
        f"{opening} {reader.links.commit(commit.sha)} “{text(commit.subject)}”, {made}. That commit {shipped}."
    )


def last_changes(reader: Reader, place: Place) -> list[Commit]:
    """The commits that blame gives for the lines, newest first."""
    blamed = provenance.load(reader, [span.commit for span in reader.blame(place) if span.commit])
    return sorted(blamed, key=lambda commit: -commit.committed)


def of_code(reader: Reader, question: Question, place: Place) -> AnswerFacts:
    is_file = not place.name and place == reader.whole(place.path)
    link = reader.links.file(place.path) if is_file else reader.links.file(place.path, place.start_line, place.end_line)
    label = f"{code(place.title)} ({link})" if place.title else link
    spans = reader.blame(place)
    blamed = {commit.sha: commit for commit in last_changes(reader, place)}
    recent = list(blamed.values())[:_RECENT]
    first = provenance.origin(reader, place) if place.name else None
    if is_file and (changes := reader.log.changing_path(place.path, is_file=True)):
        *recent, first = provenance.load(reader, changes[:_RECENT]) + provenance.load(reader, changes[-1:])
    if reader.repository.history.shallow and any(not span.commit and not span.uncommitted for span in spans):
        first = None  # it is older than this clone shows
    facts = _first_and_last(reader, question, label, first, recent)
    sentences = list(facts.sentences)
    if question.sort is Sort.WHO and blamed:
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
    return AnswerFacts(sentences, [*facts.findings, cited])


def of_removed(reader: Reader, question: Question) -> AnswerFacts | None:
    """For a name, written as code, that is no longer defined."""
    written = question.subject.text
    names = [
        name for name in question.subject.names if len(parts(name)) > 1 or not name.istitle() or f"`{name}" in written
    ]
    name = next((name for name in names if not reader.defined(name)), None)
    if not name or not (question.about_removal or (not question.about_event and not reader.mentions(name))):
        return None
    reader.job.progress(f"Looking for {name} in the history")
    if not (found := provenance.removal(reader, name)):
        return None
    last, place = found
    label = f"{code(place.title)} (then in {code(place.path)})"
    events = [(last, f"{label} was removed or renamed in")]
    if not question.about_removal and (first := provenance.origin(reader, place, last.parents[0])):
        events.insert(0, (first, f"{label} first appears in"))
    return AnswerFacts([told(reader, opening, c) for c, opening in events], [from_commit(reader, c) for c, _ in events])


def of_key(reader: Reader, question: Question) -> AnswerFacts | None:
    """For the origin of what the code spells but does not define, as a setting's key or a command's option."""
    key = _KEY.search(question.subject.text[:1000])
    if not key or question.about_event or not question.about_origin or reader.repository.history.shallow:
        return None
    written = key[1] or key[0]
    name = re.sub(r"^--(?=\w+-)", "", written)  # a table of options may list them without their dashes
    # Pages are reworded and moved too freely to date anything.
    hits = [hit for hit in reader.find(parse(name), 20) if reader.role(hit.path) in _HOMES_OF_KEYS]
    hits = [hit for hit in hits if name in reader.passage(Place.of_hit(hit))]
    paths = list(dict.fromkeys(hit.path for hit in hits))
    origins = (provenance.origin(reader, Place(path, 1, 1, name=name), as_text=True) for path in paths[:_FILES_OF_KEY])
    if not (first := min(filter(None, origins), key=lambda commit: commit.committed, default=None)):
        return None
    now = from_place(reader, Place.of_hit(hits[0]), reader.weights(question.subject))
    return AnswerFacts([told(reader, f"{code(written)} first appears in", first)], [from_commit(reader, first), now])


def of_release(reader: Reader, tag: Tag, role: str = "") -> AnswerFacts:
    [commit] = provenance.load(reader, [tag.commit])
    name = f"**{text(tag.name)}**, the {role} release," if role else f"**{text(tag.name)}**"
    sentence = Markdown(f"{name} was tagged on **{tag.day}**, at {reader.links.commit(commit.sha)}.")
    return AnswerFacts([sentence], [from_commit(reader, commit)])


def of_person(reader: Reader, written: str) -> AnswerFacts | None:
    """Of everyone who goes by the name, since it is not ours to guess."""
    sentences, findings = [], []
    for person in directory(reader.repository.history.people(reader.job)).matches(written)[:3]:
        commits = provenance.load(reader, reader.log.written_by(person.emails, _RECENT))
        sentences += [told(reader, "The latest commit is", commit) for commit in commits[:1]]
        findings += [from_commit(reader, commit) for commit in commits]
    return AnswerFacts(sentences, findings) if findings else None


def of_folder(reader: Reader, question: Question, folder: str) -> AnswerFacts:
    label = code(reader.repository.name if folder == "." else f"{folder}/")
    changes = reader.log.changing_path(folder, is_file=False)
    first = None if reader.repository.history.shallow else next(iter(provenance.load(reader, changes[-1:])), None)
    facts = _first_and_last(reader, question, label, first, provenance.load(reader, changes[:_RECENT]))
    if question.sort is not Sort.WHO or question.about_latest or question.about_origin:
        return facts
    from repotell.engine.documents.owners.document import gather
    from repotell.engine.documents.owners.kind import OwnersParameters

    owners = gather(reader.repository, reader.job, OwnersParameters(None if folder == "." else folder))
    holders = [_holders(label, [(one.name, one.lines) for one in owners.people], owners.lines)] if owners.people else []
    return AnswerFacts([*holders, *facts.sentences], facts.findings)


def _first_and_last(
    reader: Reader, question: Question, label: str, first: Commit | None, recent: Sequence[Commit]
) -> AnswerFacts:
    events = [(first, f"{label} first appears in")] if first else []
    if recent and recent[0] != first:
        events.append((recent[0], f"{label} was last changed in"))
    if question.about_latest and not question.about_origin:
        events.reverse()
    cited = {
        commit.sha: commit for commit in [*(commit for commit, _ in events), *(recent if question.about_latest else ())]
    }
    return AnswerFacts(
        [told(reader, opening, commit) for commit, opening in events], [from_commit(reader, c) for c in cited.values()]
    )


def _holders(label: str, held: Sequence[tuple[str, int]], lines: int) -> Markdown:
    named = [Markdown(f"**{text(name)}** ({count:,}, {percent(count / lines)})") for name, count in held[:_HOLDERS]]
    rest = f" and {counted(len(held) - _HOLDERS, 'other')}" if len(held) > _HOLDERS else ""
    subject = f"{label} comes" if lines == 1 else f"the {lines:,} lines of {label} come"
    return Markdown(f"By blame, {subject} from {join(named)}{rest}.")
