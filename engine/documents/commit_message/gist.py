"""What a change is for, in words that its author put into it, where its symbols tell no more than where it is."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from repotell.engine.changes.change_set import ChangeSet, FileChange, Status
from repotell.engine.changes.hunks import Hunk, lines_of
from repotell.engine.documents.answer.remarks import Remark, remarks, split_comments
from repotell.engine.documents.commit_message import literals, orders
from repotell.engine.documents.commit_message.edits import size_of
from repotell.engine.documents.commit_message.statement import Rank, Statement
from repotell.engine.documents.commit_message.summary import Summary
from repotell.engine.text.descriptions import first_sentence
from repotell.engine.text.paths import Role
from repotell.engine.text.redaction import redact
from repotell.engine.text.sentences import split_sentences

_MOST_LINES = 150
"""No one test or comment speaks for a larger change."""
_MOST_TESTS = 6
_LONGEST_REMARK = 320
_TELLS_WITHOUT_PLACE = 32
_STEM = 5
_NAMES_A_PLACE = re.compile(r"Update (?!`[^`]+` to |comments in |the docs of |docs in )")
_KEEPS = re.compile(r"(?i)\b(?:keep|preserve|leave|retain|continue|remain)s?\b|unchanged|unaffected")
_FOR_TOOLS = re.compile(r"(?i)eslint|nolint|noqa|@ts-|prettier|biome-|pylint|type: |copyright|spdx|https?://")


@dataclass(frozen=True)
class Gist:
    """`wordings` are subjects, the best first. `remark` is the one comment that the change adds."""

    wordings: tuple[str, ...] = ()
    remark: str = ""


def gist_of(change: ChangeSet, summary: Summary, branch: str | None = None) -> Gist:
    """`branch` is given only for its first commit, since its name speaks of all of them."""
    first = summary.statements[0]
    is_vague = bool(_NAMES_A_PLACE.match(first.text)) and first.sort != "dependencies"
    weights = summary.leading_weights
    files = [file for file in change.files if file.path in weights and file.path in summary.read]
    is_small = sum(weights.values()) <= _MOST_LINES
    wordings: list[str] = []
    if files and (is_vague or _only_serves(change, summary)):
        terms = _terms(" ".join([*_changed_lines(change, files), *(s.definition.qualified for s in summary.symbols)]))
        if branch and (order := orders.from_branch(branch)):
            own = terms | _terms(" ".join(file.path for file in files))
            wordings += [order] if not own.isdisjoint(_terms(order.partition(" ")[2])) else []
        if first.rank is Rank.CODE and is_small and not _takes_away(summary):
            wordings += _of_tests(summary, terms)
    if not is_vague or not files or not is_small:
        return Gist(tuple(wordings))
    commented = [
        found for file in files if file.role not in (Role.DOCS, Role.CHANGELOG) for found in _new_remarks(change, file)
    ]
    patterns = [*literals.offers(change, files), *_of_comments(change, files, commented)]
    patterns += literals.small_edits(change, files)
    for pattern in patterns:
        wordings += [pattern.replace("\0", place) for place in _places(first, summary, files)]
        if pattern.endswith(" in \0") and len(pattern) > _TELLS_WITHOUT_PLACE:
            wordings.append(pattern.removesuffix(" in \0"))
    remark = _only_remark(commented)
    return Gist(tuple(wordings), remark if remark.endswith(".") else "")  # a fragment needs the code beside it


def _only_serves(change: ChangeSet, summary: Summary) -> bool:
    """Whether what it is named after is a means: an edit of logic, or an addition that its new tests never name."""
    first = summary.statements[0]
    if first.rank is not Rank.CODE or first.sort not in (None, "feature"):
        return False
    if first.sort is None or first.text.startswith("Deprecate"):
        return first.sort is None
    name = re.search(r"(\w+)`", first.text)
    tests = _changed_lines(change, [file for file in change.files if file.path in summary.tests])
    return bool(tests) and not first.only_paths and name is not None and not any(name[1] in line for line in tests)


def _takes_away(summary: Summary) -> bool:
    """Where something public goes, the new tests are often the old ones in another form."""
    return any(symbol.change == "removed" and symbol.definition.public for symbol in summary.symbols) or any(
        statement.sort == "test" and statement.text.startswith("Remove") for statement in summary.statements
    )


def _changed_lines(change: ChangeSet, files: Sequence[FileChange]) -> list[str]:
    return [line for file in files for hunk in change.hunks(file) for line in (*hunk.removed, *hunk.added)]


def _terms(text: str) -> set[str]:
    return {word.lower()[:_STEM] for word in orders.words_of(text) if len(word) >= 3} - {"the", "not", "and", "for"}


def _of_tests(summary: Summary, terms: set[str]) -> list[str]:
    """Only the first of those that share most words with the changed code: the others guard what was so before."""
    titles = [title for found in summary.tests.values() for title in found]
    if not 0 < len(titles) <= _MOST_TESTS:
        return []
    known = [part for symbol in summary.symbols for part in symbol.definition.qualified.split(".")]
    best = max(titles, key=lambda title: len(terms & _terms(title)))
    order = orders.from_test(best, known)
    if not order or (titles[1:] and (terms.isdisjoint(_terms(best)) or _KEEPS.search(order))):
        return []
    return [order, re.sub(r" (?:an?|the) (?=\S)", " ", order)]


def _new_remarks(change: ChangeSet, file: FileChange) -> Iterator[tuple[Remark, Hunk]]:
    """The comments that come whole with new code, and were nowhere in the file before."""
    hunks = change.hunks(file)
    if file.status is not Status.MODIFIED or not any(re.search(r"#|//|/\*", "".join(hunk.added)) for hunk in hunks):
        return
    parts = list(split_comments(lines_of(redact(change.new_text(file) or "", file.path))))
    old = " ".join(re.findall(r"\w+", change.old_text(file) or ""))
    for remark in remarks([comment for _, comment in parts]):
        hunk = next((h for h in hunks if remark.start_line in h.new_lines and remark.end_line in h.new_lines), None)
        if hunk and any(code.strip() for code, _ in parts[remark.end_line - 1 : hunk.new_lines.stop - 1]):
            is_old = " ".join(re.findall(r"\w+", remark.text)[:_STEM]) in old
            if not is_old and first_sentence(remark.text) and not _FOR_TOOLS.search(remark.text):
                yield remark, hunk


def _of_comments(change: ChangeSet, files: Sequence[FileChange], commented: Sequence[tuple[Remark, Hunk]]) -> list[str]:
    """An order in a comment, if the code that comes with it is most of the change."""
    hunks, own = [hunk for file in files for hunk in change.hunks(file)], {hunk for _, hunk in commented}
    is_rewrite = sum(len(hunk.removed) for hunk in hunks) > sum(len(hunk.added) for hunk in own)
    if not (remark := _only_remark(commented)) or is_rewrite or 2 * size_of(own) < size_of(hunks):
        return []
    order = orders.from_comment(next(split_sentences(remark)))
    return [f"{order} in \0"] if order else []


def _only_remark(commented: Sequence[tuple[Remark, Hunk]]) -> str:
    texts = {remark.text for remark, _ in commented}
    return min(texts) if len(texts) == 1 and len(min(texts)) <= _LONGEST_REMARK else ""


def _places(first: Statement, summary: Summary, files: Sequence[FileChange]) -> list[str]:
    """Where it happens, if one symbol or one file can be named for all of it."""
    from_symbols = [wording.removeprefix("Update ") for wording in first.wordings]
    alone = sum(statement.rank is first.rank for statement in summary.statements) == 1
    ways = [way for way in from_symbols if alone and re.fullmatch(r"`[^`]+`", way)]
    if len(files) == 1:
        ways += [f"`{files[0].path}`", f"`{files[0].path.rpartition('/')[2]}`"]
    return list(dict.fromkeys(ways))
