"""What the user has open beside the chat."""

import re
from dataclasses import dataclass

from repotell.engine.forges.citations import Source


@dataclass(frozen=True, kw_only=True)
class InView:
    """`document` is a saved document's id, and `selection` the text that is selected in it.

    `source` is a file, the selected lines of one, or a commit. With both open, "this" is the one in front.
    """

    document: int | None = None
    selection: str = ""
    source: Source | None = None
    source_in_front: bool = False


_OF_CODE = "function|method|class|code|lines?|block|snippet|selection|part|bit|logic|loop|test"
_POINTER = re.compile(
    r"(?i)\b(?:(?:this|the (?:open|current)) "
    r"(?:(?P<file>file|module|script|folder|directory)|(?P<commit>commit|diff))\b"
    rf"|(?P<lines>(?:this|these|the (?:selected|highlighted)) (?:{_OF_CODE})|the selection)\b"
    # A bare "this" stands for a thing only where no noun follows it.
    r"|this(?=\W*$|,| (?:do|does|doing|mean|work|works|for|to|in|into|is|was|here|and|so|get|come|last|still|ever|used"
    r"|called|added|changed|written|tested|needed|introduced|shorter|simpler|faster|clearer|more|less)\b))"
)
_EXPLAIN = re.compile(
    r"(?i)(?:please |can you |could you )*"
    r"(?:explain|describe|summari[sz]e|walk me through|tell me about|what(?:'s| is| does| do| did| are))"
    r" THIS(?: do| doing| mean| for| about| change| to me| please)*\W*"
)


def pointed_at(prompt: str, view: InView) -> tuple[str, str | None] | None:
    """The prompt with the open file, selection or commit in the place of "this"; and that, if it asks no more than
    to have it explained.
    """
    source, found = view.source, _POINTER.search(prompt)
    if not (source and found):
        return None
    if found["commit"]:
        thing = source.commit
    elif found["file"]:
        thing = source.path
    elif found["lines"] or view.source_in_front:
        thing = source.label if source.path else source.commit
    else:
        thing = None
    if not thing:
        return None
    before, after = prompt[: found.start()], prompt[found.end() :]
    written = f"`{thing}`" if " " in thing else thing
    return f"{before}{written}{after}", thing if _EXPLAIN.fullmatch(f"{before}THIS{after}") else None
