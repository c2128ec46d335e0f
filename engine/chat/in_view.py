"""What the user has open beside the chat."""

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
