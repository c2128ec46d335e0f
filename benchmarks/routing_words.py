"""Writes resources/routing/software.txt from clones of public projects: python benchmarks/routing_words.py CLONE..."""

import re
import sys
import textwrap
from collections import Counter
from pathlib import Path

from repotell import resources
from repotell.engine.git.objects import read_blobs, tree_files
from repotell.engine.git.runner import Git
from repotell.engine.routing.vocabulary import lemma

SHARE = 1 / 3
_SUFFIXES = (".md", ".rst", ".adoc", ".py", ".c", ".h", ".go", ".rs", ".js", ".ts", ".java")


def lemmas(clone: Path) -> set[str]:
    git = Git(clone)
    blobs = (file.blob for file in tree_files(git, "HEAD") if file.path.endswith(_SUFFIXES))
    words = {word for _, content in read_blobs(git, blobs) for word in re.findall(rb"\b[a-z]{3,20}\b", content)}
    return {lemma(word.decode()) for word in words}


if __name__ == "__main__":
    clones = [Path(folder) for folder in sys.argv[1:]]
    counts = Counter(word for clone in clones for word in lemmas(clone))
    common = sorted(word for word, count in counts.items() if count >= SHARE * len(clones))
    names = ", ".join(sorted(clone.name for clone in clones))
    heading = f"# Words, less their endings, that a third of these projects use:\n# {names}.\n"
    resources.path("routing/software.txt").write_text(heading + textwrap.fill(" ".join(common), 120) + "\n", "utf-8")
