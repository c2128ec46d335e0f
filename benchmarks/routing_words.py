"""Writes resources/routing/software.txt from clones of public projects: python benchmarks/routing_words.py CLONE..."""

import re
import sys
import textwrap
from collections import Counter
from pathlib import Path

from repotell import resources
from repotell.engine.git.objects import read_blobs, tree_files
from repotell.engine.git.runner import Git
from repotell.engine.prompts.vocabulary import lemma, vocabulary

SHARE = 1 / 3
_SUFFIXES = (".md", ".rst", ".adoc", ".py", ".c", ".h", ".go", ".rs", ".js", ".ts", ".java")


def words_of(clone: Path) -> set[str]:
    git = Git(clone)
    blobs = (file.blob for file in tree_files(git, "HEAD") if file.path.endswith(_SUFFIXES))
    words = {word for _, content in read_blobs(git, blobs) for word in re.findall(rb"\b[a-z]{3,20}\b", content)}
    return {word.decode() for word in words}


def is_jargon(word: str) -> bool:
    """Neither plain English nor a typo of a word that the router knows."""
    return len(word) > 3 and not vocabulary().is_ordinary(word) and vocabulary().nearest(word) == word


if __name__ == "__main__":
    clones = [Path(folder) for folder in sys.argv[1:]]
    used = [words_of(clone) for clone in clones]
    by_lemma = Counter(word for words in used for word in set(map(lemma, words)))
    by_word = Counter(word for words in used for word in words)
    jargon = {lemma(word) for word, count in by_word.items() if count > 1 and is_jargon(word)}
    common = sorted(jargon | {word for word, count in by_lemma.items() if count >= SHARE * len(clones)})
    names = ", ".join(sorted(clone.name for clone in clones))
    heading = "# Words, less their endings, that a third of these projects use, and jargon that two of them do:\n"
    heading += f"# {names}.\n"
    resources.path("routing/software.txt").write_text(heading + textwrap.fill(" ".join(common), 120) + "\n", "utf-8")
