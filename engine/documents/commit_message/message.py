"""A change's statements as a subject and a body, in the project's convention."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from repotell.engine.documents.commit_message.gist import Gist
from repotell.engine.documents.commit_message.statement import Rank, Statement
from repotell.engine.documents.commit_message.summary import Summary
from repotell.engine.documents.notes.news import Note
from repotell.engine.forges.tickets import tickets_in_branch
from repotell.engine.history.convention import Convention, sort_named
from repotell.engine.history.subject_forms import Form, form_of
from repotell.engine.history.subjects import tidy
from repotell.engine.text.markdown import printable
from repotell.engine.text.redaction import redact
from repotell.engine.text.sentences import split_sentences

_WIDTH = 72
_MOST_ITEMS = 8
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
    note = _own_note(summary)
    tickets = [*tickets_in_branch(branch or "", convention.keys), *(note.issues if note else ())]
    sort = evident_sort(summary, branch)
    opening = convention.opening(sort or likely_sort(summary), summary.leading_weights, tickets)
    paragraphs = []
    if note and (subject := _from_note(note, convention, opening)):
        rest = list(summary.statements)
        paragraphs.append(" ".join(list(split_sentences(note.text))[1:]))
    else:
        subject, rest = subject_of(summary.statements, convention, opening)
        subjects = (convention.subject(opening, _spelled(wording, convention)) for wording in gist.wordings)
        if telling := next((other for other in subjects if len(other) <= convention.limit), None):
            subject, rest = telling, [item for item in summary.statements if not _only_repeats(item, telling)]
        detail = summary.statements[0].detail or gist.remark
        is_said = _letters(detail) in _letters(subject)
        paragraphs.append(note.text if note else _quoting("" if is_said else detail, convention))
    blocks = [_wrapped(text) for text in paragraphs if text]
    blocks.append(_listing([item for item in rest if item.rank < Rank.FOLLOWING or len(item.paths) > 1], convention))
    if convention.reference and not opening.ticket:
        blocks.append("\n".join(f"{convention.reference}{ticket}" for ticket in dict.fromkeys(tickets)))
    return Message(
        printable(redact(subject)),
        printable(redact("\n\n".join(filter(None, blocks)))),
        guess="" if sort else convention.sort_mark(opening),
        lacks_ticket=convention.layout is not None and not opening.ticket,
    )


def _only_repeats(statement: Statement, subject: str) -> bool:
    """Whether it only names a place that the subject names."""
    places = (re.fullmatch(r"Update `([^`]+)`", wording) for wording in statement.wordings)
    return statement.text.startswith("Update `") and any(place and place[1] in subject for place in places)


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text).lower()


def _own_note(summary: Summary) -> Note | None:
    """A commit that only keeps the changelog, or sets the version, writes of earlier work."""
    first = summary.statements[0]
    of_release = any(statement.text.startswith("Change the version") for statement in summary.statements)
    is_own = first.rank is Rank.CODE or first.sort in ("docs", "dependencies")
    return (
        summary.notes[0]
        if len(summary.notes) == 1 and is_own and first.rank < Rank.FOLLOWING and not of_release
        else None
    )


def evident_sort(summary: Summary, branch: str | None) -> str | None:
    """For code, what its author declares in the changelog or the branch's name outranks what the diff suggests."""
    first = summary.statements[0]
    if first.rank is not Rank.CODE or first.sort == "chore":
        return first.sort
    noted = next((_SORT_OF_SECTION[note.section] for note in summary.notes if note.section in _SORT_OF_SECTION), None)
    named = sort_named(re.split(r"[/_-]", branch or "")[0])
    return noted or (named if named in ("feature", "fix", "performance", "refactor") else first.sort)


def likely_sort(summary: Summary) -> str:
    return "feature" if summary.statements[0].text.startswith(("Add", "Implement")) else "fix"


def _from_note(note: Note, convention: Convention, opening: Form) -> str | None:
    sentence = tidy(next(split_sentences(note.text)))
    subject = convention.subject(opening, _spelled(sentence, convention, has_verb=not _OWN_VERB.search(sentence)))
    return subject if len(subject) <= convention.limit and not (opening.label and form_of(sentence).label) else None


def subject_of(statements: Sequence[Statement], convention: Convention, opening: Form) -> tuple[str, list[Statement]]:
    """The fullest subject that fits, and the statements of which it does not say all."""
    first = statements[0]
    subject = ""
    for text, told in _candidates(statements):
        subject = convention.subject(opening, _spelled(text, convention))
        if len(subject) <= convention.limit:
            return subject, [statement for statement in statements if statement not in told]
    # A long label leaves no room even for the shortest wording, which is still better whole than cut.
    return subject if len(subject) <= _WIDTH else convention.subject(opening, first.text.split()[0]), list(statements)


def _candidates(statements: Sequence[Statement]) -> Iterator[tuple[str, Sequence[Statement]]]:
    """Each text for a subject, with the statements that it tells in full."""
    first, *others = statements
    peers = [other for other in others if other.rank is first.rank and other.weight >= _ALIKE_WEIGHT * first.weight]
    if len(peers) == 1 and " and " not in first.text + peers[0].text:
        (verb, _), (other_verb, rest) = first.text.split(" ", 1), peers[0].text.split(" ", 1)
        if verb == other_verb and first.text.count("`") == rest.count("`") == 2 and rest[0] == "`":
            yield f"{first.text} and {rest}", (first, peers[0])
    for wording in first.wordings:
        is_whole = first.only_paths or _words(wording) == _words(first.text)
        # "and 3 more" is for the body, if anything shorter will do.
        if not (wording == first.text and first.sort is None and wording.endswith(" more")):
            yield wording, (first,) if is_whole else ()


def _words(text: str) -> str:
    """A wording that only shortens names says no less."""
    return re.sub(r"`[^`]*`", "", text).replace(" parameter", "").removesuffix(" in ").removesuffix(" to ").strip()


def _spelled(text: str, convention: Convention, *, has_verb: bool = True) -> str:
    text = convention.tensed(text) if has_verb else text
    # A name that opens a subject keeps them, so that it gets no capital.
    return text if text.startswith("`") else _quoting(text, convention)


def _quoting(text: str, convention: Convention) -> str:
    return text if convention.backticks else text.replace("`", "")


def _listing(statements: Sequence[Statement], convention: Convention) -> str:
    texts = list(dict.fromkeys(_spelled(statement.text, convention) for statement in statements))
    if len(texts) == 1:
        return _wrapped(f"{texts[0]}.")
    if len(texts) > _MOST_ITEMS:
        paths = {path for statement in statements[_MOST_ITEMS - 1 :] for path in statement.paths}
        last = convention.tensed(f"Make further changes to {len(paths):,} {'file' if len(paths) == 1 else 'files'}")
        texts[_MOST_ITEMS - 1 :] = [last]
    return "\n".join(_wrapped(text, "- ") for text in texts)


def _wrapped(text: str, mark: str = "") -> str:
    """git takes a line that opens with `#` for a comment, so a number stays with the word before it."""
    text = text.replace(" #", "\0#").replace(" ", "\0", 1)  # and no verb stands alone before a long name
    indent = " " * len(mark)
    lines = textwrap.fill(
        text, _WIDTH, initial_indent=mark, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
    return lines.replace("\0", " ")
