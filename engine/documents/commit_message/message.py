"""A change's statements as a subject and a body, in the project's convention."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from repotell.engine.documents.commit_message import body
from repotell.engine.documents.commit_message.gist import Gist
from repotell.engine.documents.commit_message.orders import note_clauses
from repotell.engine.documents.commit_message.statement import Rank, Statement, is_vague, places
from repotell.engine.documents.commit_message.summary import Summary
from repotell.engine.documents.notes.news import Note
from repotell.engine.forges.tickets import tickets_in_branch
from repotell.engine.history.convention import Convention, opens_with_verb, sort_named
from repotell.engine.history.subject_forms import Form, form_of
from repotell.engine.history.subjects import tidy
from repotell.engine.text.markdown import printable
from repotell.engine.text.redaction import redact
from repotell.engine.text.sentences import split_sentences

_MOST_NOTES = 3
_ALIKE_WEIGHT = 0.25
_SORT_OF_SECTION = {"added": "feature", "fixed": "fix", "security": "fix", "performance": "performance"}
_OWN_VERB = re.compile(r"\b(?:is|are|was|were|now|no longer|can|will|ha(?:s|ve))\b")


@dataclass(frozen=True)
class Message:
    subject: str
    body: str
    guess: str
    """The type or emoji in the subject, if there is no evidence for it."""
    lacks_ticket: bool


def compose(summary: Summary, gist: Gist, convention: Convention, branch: str | None) -> Message:
    note, first = _own_note(summary), summary.statements[0]
    tickets = [*tickets_in_branch(branch or "", convention.keys), *(note.issues if note else ())]
    sort = evident_sort(summary, branch)
    opening = convention.opening(sort or likely_sort(summary), summary.leading_weights, tickets)
    noted = _from_note(note, convention, opening) if note else []
    openings = (opening, replace(opening, scope=""))  # the author's words are worth more than a scope
    worded = {convention.subject(way, _spelled(text, convention)): text for way in openings for text in gist.wordings}
    subject, rest = subject_of(summary.statements, convention, opening)
    if telling := _fitting(noted[:1], convention) or _fitting(noted, convention) or _fitting([*worded], convention):
        subject, rest = telling, [item for item in summary.statements if not body.is_spoken_for(item, first)]
    told_test = gist.test if worded.get(subject) in gist.of_test else ""
    sentences = list(split_sentences(note.text)) if note else []
    if noted and subject == noted[0]:
        paragraphs = [_stopped(" ".join(sentences[1:]))]
    else:
        detail = first.detail or gist.remark
        lines = [_quoting(line, convention) for line in detail.split("\n") if not _is_said(line, subject)]
        paragraphs = [_stopped(note.text)] if note else lines
    blocks = [body.listing(paragraphs) if paragraphs[1:] else body.wrapped("".join(paragraphs))]
    others = [_first_sentence(other) for other in summary.notes[1:]] if note else []
    claims = [claim for title, claim in gist.claims.items() if title != told_test]
    told = body.worth_telling(rest, summary, claims, tests_told=bool(told_test))
    items = [_spelled(text, convention) for text in (*others, *told)]
    blocks.append(body.listing([item for item in items if _letters(item) != _letters(form_of(subject).text)]))
    if convention.reference and not opening.ticket:
        blocks.append("\n".join(f"{convention.reference}{ticket}" for ticket in dict.fromkeys(tickets)))
    return Message(
        printable(redact(subject)),
        printable(redact("\n\n".join(filter(None, blocks)))),
        guess="" if sort else convention.sort_mark(opening),
        lacks_ticket=convention.layout is not None and not opening.ticket,
    )


def _fitting(subjects: Sequence[str], convention: Convention) -> str | None:
    """A subject that says something is worth going past the project's usual length, though not past git's."""
    fits = (subject for limit in (convention.limit, body.WIDTH) for subject in subjects if len(subject) <= limit)
    return next(fits, None)


def _stopped(text: str) -> str:
    return f"{text}." if text[-1:].isalnum() else text


def _is_said(detail: str, subject: str) -> bool:
    """Its first word may be a verb in another form."""
    return _letters(detail.rpartition("`: ")[2].partition(" ")[2]) in _letters(subject)


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text).lower()


def _own_note(summary: Summary) -> Note | None:
    """A commit that only keeps the changelog, or sets the version, writes of earlier work."""
    of_release = any(statement.text.startswith("Change the version") for statement in summary.statements)
    first = summary.statements[0]
    is_beside = any(statement.rank is Rank.BESIDE and statement.sort != "test" for statement in summary.statements)
    is_own = first.rank is Rank.CODE or (is_beside and len(summary.notes) == 1)
    return summary.notes[0] if 0 < len(summary.notes) <= _MOST_NOTES and is_own and not of_release else None


def evident_sort(summary: Summary, branch: str | None) -> str | None:
    """For code, what its author declares in the changelog or the branch's name outranks what the diff suggests."""
    first = summary.statements[0]
    only_tries_it = first.sort == "test" and _own_note(summary)
    if (first.rank is not Rank.CODE and not only_tries_it) or first.sort == "chore":
        return first.sort
    noted = next((_SORT_OF_SECTION[note.section] for note in summary.notes if note.section in _SORT_OF_SECTION), None)
    own = None if only_tries_it else first.sort
    named = sort_named(re.split(r"[/_-]", branch or "")[0])
    return noted or (named if named in ("feature", "fix", "performance", "refactor") else own)


def likely_sort(summary: Summary) -> str:
    first, *others = summary.statements
    text = others[0].text if others and first.only_paths and first.sort is None else first.text
    if text.startswith("Extract"):
        return "refactor"
    return "feature" if text.startswith(("Add", "Implement")) and not re.search(r"` (?:and use |in `)", text) else "fix"


def _from_note(note: Note, convention: Convention, opening: Form) -> list[str]:
    """Subjects from its first sentence, the whole of it first."""
    sentence = _first_sentence(note)
    if opening.label and form_of(sentence).label:
        sentence = form_of(sentence).text
    has_verb = not _OWN_VERB.search(" ".join(sentence.split()[:3]))
    return [
        convention.subject(opening, _spelled(text, convention, has_verb=has_verb)) for text in note_clauses(sentence)
    ]


def _first_sentence(note: Note) -> str:
    """A label that is a verb becomes its verb, unless it has one."""
    sentence = tidy(next(split_sentences(note.text)))
    own = form_of(sentence)
    if own.label.lower() not in ("added", "removed", "deprecated"):
        return sentence
    return own.text if opens_with_verb(own.text) else f"{own.label} {own.text}" if own.text[:1] == "`" else sentence


def subject_of(statements: Sequence[Statement], convention: Convention, opening: Form) -> tuple[str, list[Statement]]:
    """The fullest subject that fits, and the statements of which it does not say all."""
    candidates = [
        (convention.subject(opening, _spelled(t, convention)), t, told) for t, told in _candidates(statements)
    ]
    telling = [subject for subject, text, _ in candidates if not is_vague(text) and not text.endswith(" more")]
    chosen = _fitting(telling, convention) or _fitting([subject for subject, _, _ in candidates], convention)
    told = next((told for subject, _, told in candidates if subject == chosen), ())
    rest = [statement for statement in statements if statement not in told]
    return chosen or convention.subject(opening, statements[0].text.split()[0]), rest


def _candidates(statements: Sequence[Statement]) -> Iterator[tuple[str, Sequence[Statement]]]:
    """Each text for a subject, with the statements that it tells in full."""
    first, *others = statements
    peers = [
        other
        for other in others
        if other.rank is first.rank and not other.minor and other.weight >= _ALIKE_WEIGHT * first.weight
    ]
    if len(peers) == 1 and " and " not in first.text + peers[0].text:
        (verb, _), (other_verb, rest) = first.text.split(" ", 1), peers[0].text.split(" ", 1)
        if verb == other_verb and re.fullmatch(r"\w+ `[^`]+`", first.text) and re.fullmatch(r"`[^`]+`", rest):
            yield f"{first.text} and {rest}", (first, peers[0])
    alike = [first, *(other for other in peers if other.sort == first.sort)]
    if first.rank is Rank.BESIDE and is_vague(first.text):
        paths = sorted({path for statement in alike for path in statement.paths})
        told = [statement for statement in alike if is_vague(statement.text)]
        yield from ((f"Update {way}", told) for way in places(paths)[:-1] if len(paths) > len(first.paths))
    for wording in first.wordings:
        names_one_of_many = first.sort == "feature" and " and " in first.text and " and " not in wording
        is_partial = (
            is_vague(wording) != is_vague(first.text)
            or _left_out(wording) != _left_out(first.text)
            or names_one_of_many
        )
        yield wording, () if is_partial and wording != first.text else (first,)


def _left_out(wording: str) -> list[str]:
    return re.findall(r"\d+ more", wording)


def _spelled(text: str, convention: Convention, *, has_verb: bool = True) -> str:
    text = convention.tensed(text) if has_verb else text
    # A name that opens a subject keeps them, so that it gets no capital.
    return text if text.startswith("`") else _quoting(text, convention)


def _quoting(text: str, convention: Convention) -> str:
    return text if convention.backticks else text.replace("`", "")
