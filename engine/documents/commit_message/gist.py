"""What a change is for, in words that its author put into it, where its symbols tell no more than where it is."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from repotell.engine.changes.change_set import ChangeSet, FileChange, Status
from repotell.engine.changes.hunks import Hunk, lines_of
from repotell.engine.changes.symbols import SymbolChange
from repotell.engine.code.outline import CALLABLE
from repotell.engine.documents.answer.remarks import Remark, remarks, split_comments
from repotell.engine.documents.commit_message import literals, novelties, orders
from repotell.engine.documents.commit_message.edits import size_of
from repotell.engine.documents.commit_message.pages import gained_sentences
from repotell.engine.documents.commit_message.statement import Rank, is_vague, named, placed, places
from repotell.engine.documents.commit_message.summary import Summary
from repotell.engine.documents.commit_message.symbol_names import naming
from repotell.engine.text.descriptions import first_sentence
from repotell.engine.text.paths import Role
from repotell.engine.text.redaction import redact
from repotell.engine.text.sentences import split_sentences

_MOST_LINES = 150
"""No one test or comment speaks for a larger change."""
_MOST_TESTS = 8
_MOST_CASES = 3
_MOST_EDITED = 3
_HEAD_START = 2
_MOST_FILES = 4
_GATHERED = 0.75
_MOST_LINES_OF_REMARK = 60
_LONGEST_REMARK = 400
_STEM = 5
_KEEPS = re.compile(r"(?i)\b(?:keep|kept|preserve|leave|retain|continue|remain)s?\b|unchanged|unaffected")
_FOR_TOOLS = re.compile(r"(?i)eslint|nolint|noqa|@ts-|prettier|biome-|pylint|type: |copyright|spdx|https?://")


@dataclass(frozen=True)
class Gist:
    """`wordings` are subjects, the best first. `remark` is the one comment that the change adds.

    `claims` has each new test that is a sentence, with that sentence.
    """

    wordings: tuple[str, ...] = ()
    remark: str = ""
    claims: Mapping[str, str] = field(default_factory=dict)
    test: str = ""
    """The test that some of the wordings come from."""
    of_test: tuple[str, ...] = ()


def gist_of(change: ChangeSet, summary: Summary, branch: str | None = None) -> Gist:
    """`branch` is given only for its first commit, since its name speaks of all of them."""
    first, weights = summary.statements[0], summary.leading_weights
    files = [file for file in change.files if file.path in weights and file.path in summary.read]
    titles = _titles(change, summary, files)
    claims = {title: claim for title, text in titles.items() if (claim := orders.claim_of_test(text))}
    if not files:
        return Gist(claims=claims)
    if first.sort == "test" and set(first.paths) == set(summary.tests) and len(titles) == len(claims) == 1:
        tried = (f"Test that {min(claims.values())}",)
        return Gist(tried, claims=claims, test=min(claims), of_test=tried)
    is_small = sum(weights.values()) <= _MOST_LINES
    ways, promised = _places(summary, files), _promised(summary)
    wordings: list[str] = []
    test, of_test = "", list[str]()
    if is_vague(first.text) or _only_serves(change, summary):
        terms = _terms(" ".join([*_changed_lines(change, files), *(s.definition.qualified for s in summary.symbols)]))
        if branch and (order := orders.from_branch(branch)):
            own = terms | _terms(" ".join(file.path for file in files))
            wordings += [order] if not own.isdisjoint(_terms(order.partition(" ")[2])) else []
        is_gathered = sum(sorted(weights.values())[-_MOST_FILES:]) >= _GATHERED * sum(weights.values())
        is_one_thing = is_small and (len(files) <= _MOST_FILES or (len(titles) <= 2 and is_gathered))
        if first.rank is Rank.CODE and is_one_thing and not _takes_away(summary):
            test, patterns = _of_tests(summary, titles, terms)
            wordings += (of_test := placed(patterns, ways))
            sentences = promised[:1] if len(_edited(summary)) == 1 else []
            wordings += [f"Ensure {claim}" for sentence in sentences for claim in orders.claims(sentence)]
    if is_vague(first.text) and (taken := novelties.adopted(change, files)):
        wordings += placed([f"Use {named(taken[0])} in {{}}"], places(taken[1]))
    if not is_small or first.sort not in (None, "feature", "ci", "build", "chore", "test"):
        return Gist(tuple(wordings), "", claims, test, tuple(of_test))
    edited = (file for file in files if file.role not in (Role.DOCS, Role.CHANGELOG))
    commented = [found for file in edited for found in _new_remarks(change, file)]
    added = [symbol for symbol in summary.symbols if symbol.change == "added"]
    docs = {" ".join(symbol.definition.doc.split()) for symbol in added}
    commented = [
        (remark, hunk) for remark, hunk in commented if remark.text not in docs
    ]  # it speaks of that symbol only
    if first.sort != "feature":
        wordings += placed([*literals.offers(change, files), *_of_comments(change, files, commented)], ways)
    remark = (
        _only_remark(commented) if sum(weights.values()) <= _MOST_LINES_OF_REMARK and len(files) < _MOST_FILES else ""
    )
    remark = remark or " ".join(promised) or _documented(change, summary)
    if not remark and is_vague(first.text) and len(added) == 1 and len(summary.symbols) == 2:
        remark = first_sentence(added[0].definition.doc)  # the edit only puts it to use
    # A fragment needs the code beside it.
    return Gist(tuple(wordings), remark if remark.endswith(".") else "", claims, test, tuple(of_test))


def _titles(change: ChangeSet, summary: Summary, files: Sequence[FileChange]) -> dict[str, str]:
    """Each new test, with its name in words."""
    if not summary.tests:
        return {}
    known = [part for symbol in summary.symbols for part in symbol.definition.qualified.split(".")]
    texts = (change.new_text(file) or "" for file in change.files if file.path in summary.read)
    spelled = {word.lower() for text in texts if "'s " in text for word in re.findall(r"\b[A-Za-z]+'s\b", text)}
    return {title: orders.in_words(title, known, spelled) for found in summary.tests.values() for title in found}


def _promised(summary: Summary) -> list[str]:
    """The sentences that are added to the doc comment of one function, of the few whose code changes."""
    edited = _edited(summary)
    if len(edited) > _MOST_EDITED or summary.statements[0].rank is not Rank.CODE:
        return []
    docs = ((symbol.old.doc, symbol.definition.doc) for symbol in edited if symbol.old and symbol.old.doc)
    gains = [gained for old, new in docs if (gained := gained_sentences(lines_of(old), lines_of(new)))]
    return gains[0] if len(gains) == 1 else []


def _edited(summary: Summary) -> list[SymbolChange]:
    return [symbol for symbol in summary.symbols if symbol.change == "changed" and symbol.definition.kind in CALLABLE]


def _documented(change: ChangeSet, summary: Summary) -> str:
    """What the one page that comes with an edit of code now says, if that stands by itself."""
    pages = [file for file in change.files if file.role is Role.DOCS and file.path in summary.read]
    if len(pages) != 1 or pages[0].status is not Status.MODIFIED or summary.statements[0].rank is not Rank.CODE:
        return ""
    gained = gained_sentences(lines_of(change.old_text(pages[0]) or ""), lines_of(change.new_text(pages[0]) or ""))
    return " ".join(gained[:2]) if gained and orders.claims(gained[0]) else ""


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


def _of_tests(summary: Summary, titles: Mapping[str, str], terms: set[str]) -> tuple[str, list[str]]:
    """The test that the change was made for, and what it gives as a subject.

    Authors write that one first, and then those that guard what was so before. A later one must share clearly more
    words with the changed code.
    """
    if not 0 < len(titles) <= _MOST_TESTS:
        return "", []
    shared = {title: len(terms & _terms(text)) for title, text in titles.items()}
    is_all_there_is = len(titles) == 1 and is_vague(summary.statements[0].text)
    eligible = [title for title, text in titles.items() if is_all_there_is or not _KEEPS.search(text)]
    ranked = sorted(eligible, key=lambda title: -shared[title] - (_HEAD_START if title == eligible[0] else 0))
    edited = [symbol.definition.name for symbol in summary.symbols if symbol.change == "changed"]
    for title in ranked[:2]:
        if title != eligible[0] and not shared[title]:
            continue
        if order := orders.from_test(titles[title], is_title=title.startswith('"')):
            return title, [order, re.sub(r" (?:an?|the) (?=\S)", " ", order), *list(orders.clauses(order))[1:]]
        is_edit = summary.statements[0].sort is None
        if is_edit and len(titles) <= _MOST_CASES and (case := orders.case_of_test(titles[title], edited)):
            return title, [case]
    return "", []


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
            # Brackets would be taken for a link's, and lost.
            has_code = any("[" in comment for _, comment in parts[remark.start_line - 1 : remark.end_line])
            if not (is_old or has_code) and first_sentence(remark.text) and not _FOR_TOOLS.search(remark.text):
                yield remark, hunk


def _of_comments(change: ChangeSet, files: Sequence[FileChange], commented: Sequence[tuple[Remark, Hunk]]) -> list[str]:
    """An order in a comment, if the code that comes with it is most of the change."""
    hunks, own = [hunk for file in files for hunk in change.hunks(file)], {hunk for _, hunk in commented}
    is_rewrite = sum(len(hunk.removed) for hunk in hunks) > sum(len(hunk.added) for hunk in own)
    if not (remark := _only_remark(commented)) or is_rewrite or 2 * size_of(own) < size_of(hunks):
        return []
    order = orders.from_comment(next(split_sentences(remark)))
    return [f"{order} in {{}}"] if order and "{" not in order else []


def _only_remark(commented: Sequence[tuple[Remark, Hunk]]) -> str:
    texts = {remark.text for remark, _ in commented}
    return min(texts) if len(texts) == 1 and len(min(texts)) <= _LONGEST_REMARK else ""


def _places(summary: Summary, files: Sequence[FileChange]) -> list[str]:
    """Where it happens, if one symbol or one file can be named for all of it."""
    edited = _edited(summary)
    ways = naming(edited) if len(edited) == 1 else []
    return [*ways, *places([files[0].path])[:-1]] if len(files) == 1 else ways
