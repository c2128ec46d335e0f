"""How many of the model-labelled questions in code_questions.jsonl are answered rightly with no model.

usage: python code_answers.py CLONES [QUESTIONS.jsonl]

CLONES holds a clone of each repository under its bare name. An answer is right if one of the `accepted` strings is in
its first 1,000 visible characters, and `leads` if that is in its first paragraph. With none accepted, it is right to
find nothing. Weights were chosen with the `tuned` questions in view, and without the `unseen` ones.
"""

import re
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from search_quality import indexed

from repotell import Workspace

_OPENING = 1000


def _visible(markdown: str) -> str:
    return " ".join(re.sub(r"(?<=\])\(\S*?\)|[`\\]|\*\*", "", markdown).casefold().split())


def verdicts(workspace: Workspace, case: dict[str, Any]) -> list[str]:
    answer, accepted = workspace.answer(case["question"]), [_visible(text) for text in case["accepted"]]
    if not answer.found:
        return ["warned"] if accepted else ["right", "leads"]
    if not any(text in _visible(answer.markdown)[:_OPENING] for text in accepted):
        return ["unwarned"]
    lead = _visible(answer.markdown.partition("\n")[0])
    return ["right", "leads"] if any(text in lead for text in accepted) else ["right"]


if __name__ == "__main__":
    file = Path(sys.argv[2]) if sys.argv[2:] else Path(__file__).with_name("code_questions.jsonl")
    counts = defaultdict[tuple[str, str], Counter[str]](Counter)
    for workspace, case in indexed(Path(sys.argv[1]), file):
        counts[case["split"], case["kind"]].update(["asked", *verdicts(workspace, case)])
    for (split, kind), count in sorted(counts.items()):
        print(f"{split:7} {kind:8}", *(f"{count[name]:3} {name}" for name in ("asked", "right", "leads", "unwarned")))
