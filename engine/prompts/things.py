"""The one commit, pull request, path, line or definition that a prompt names."""

import re
from collections.abc import Mapping

from repotell.engine.prompts.names import Names
from repotell.engine.prompts.sentence import Sentence
from repotell.engine.prompts.terms import last_name
from repotell.engine.prompts.vocabulary import vocabulary
from repotell.engine.prompts.words import Word
from repotell.job import Job

_WITHIN_FILE = re.compile(r"(.+?)(:\d+(?:-\d+)?|(?<=[a-z])::[\w.:]+)?")
_LINES = re.compile(r"(?i)(?:\blines? |#L)(\d{1,9})(?:(?: ?[-–] ?L?| to )(\d{1,9}))?")
_LIKE_A_PATH = re.compile(r"[\w.-]+(?:/[\w.-]+)+\.[a-z]\w{0,4}")


def split_location(written: str) -> tuple[str, str]:
    """A path, and the `:12` or `::name` after it."""
    match = _WITHIN_FILE.fullmatch(written)
    return (match[1], match[2] or "") if match else (written, "")


def thing_named(sentence: Sentence, names: Names, job: Job, paths: Mapping[Word, str]) -> str | None:
    """As `explain` takes it. `paths` are the words that name a file or a folder."""
    references = (sentence.reference_at(at) for at in range(len(sentence.words)))
    if reference := next(filter(None, references), None):
        return reference
    if latest := sentence.search(vocabulary().slots["thing"]["latest"]):
        return "HEAD~1" if "before" in latest[0] else "HEAD"
    symbol, path = _symbol(sentence, names, job), _path(sentence, names, paths)
    if symbol and path and not split_location(path)[1] and path.rpartition("/")[2].count("."):
        return f"{path}::{symbol}"
    return symbol or path


def _path(sentence: Sentence, names: Names, paths: Mapping[Word, str]) -> str | None:
    """One that is unknown or ambiguous is passed on as written, so that its candidates can be offered."""
    for at, word in enumerate(sentence.words):
        written, location = split_location(word.written)
        is_folder = sentence.fits(vocabulary().slots["thing"]["folder"], at)
        if word in paths or _LIKE_A_PATH.fullmatch(written) or (is_folder and names.paths_like(written)):
            if not location and (lines := _LINES.search(sentence.prompt)):
                location = f":{lines[1]}-{lines[2]}" if lines[2] else f":{lines[1]}"
            found = names.paths_like(written)
            return (found[0] if len(found) == 1 else written) + location
    return None


def _symbol(sentence: Sentence, names: Names, job: Job) -> str | None:
    """A plain word is taken for a name only with a capital, or beside a word such as "function"."""
    known = vocabulary()
    candidates = [
        word
        for at, word in enumerate(sentence.words)
        if not word.placeholder
        if word.code_like or (at and word.written.istitle()) or sentence.fits(known.slots["thing"]["symbol"], at)
    ]
    if not candidates:
        return None
    from repotell.engine.retrieval.vocabulary import familiarity

    symbols = familiarity(names.repository, job, " ".join(last_name(word.written) for word in candidates)).symbols
    return next((word.written for word in candidates if last_name(word.written) in symbols), None)
