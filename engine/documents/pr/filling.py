"""Fills a project's template: each part of a description goes under the heading that asks for it.

No box is ticked, and nothing of the template goes but the prompts that have been answered.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from markdown_it import MarkdownIt

from repotell.engine.text.markdown import printable
from repotell.engine.text.redaction import redact

# What a heading asks for. The first that fits counts, and the first of all asks what only the author can say.
_ASKS = {
    "": r"check ?list|\b(?:types?|kinds?) of\b|\b(?:pr|change) type|screenshot|release.?note|change ?log|user.facing"
    r"|(?:current|old|previous) behaviou?r|to.?do|\bleft\b|alternative|polic|instruction|guideline|\bbefore\b"
    r"|\brisk|roll.?back|deploy|\bai\b|how to (?:test|verify|reproduce)|how can|steps",
    "breaking": r"breaking|backwards?.(?:in)?compat",
    "tests": r"\btest|\bverif",
    "tickets": r"^(?!.*\b(?:descri|summar|what .*\bdo(?:es)?\b ?[/,&]))"
    r".*(?:\bissues?\b|ticket|jira|work items?|^(?:closes|fixes|resolves)\W*$)",
    "api": r"\bapi\b",
    "dependencies": r"dependenc",
    "reviewers": r"^\W*(?:suggested |requested )?reviewers?\W*$|who (?:should|can) review",
    "reading": r"review",
    "what": r"\bwhat\b(?!.*\b(?:problem|motivat|reason|purpose|goal))|summar|descri|solution|overview|new behaviou?r"
    r"|^(?!.*\b(?:why|motivat|reason|rationale|purpose)).*\b(?:changes?|changed|implementation)\b",
    "why": r"\bwhy\b|motivation|context|reason|rationale|background|problem|purpose|\bgoal",
}
_BOLD_HEADING = re.compile(r"\*\*([^*\n]{2,120})\*\*:?(?: *\(.*\))?")
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_MARKER = re.compile(r"<!--\s*\S+\s*-->")
_BOX = re.compile(r"(?m)^\s*(?:[-*+]|\d+\.) \[[ xX]\]")
_PROMPT = re.compile(
    r"(?is)[\W_]*(?:(?:please |briefly |clearly )*(?:describe|explain|summari[sz]e|include a|provide an?|write a)\b"
    r".*|replace this .*|a (?:clear|brief|short) .*(?:description|summary).*|(?:todo|tbd|n/a)?[\W_\d]*)"
)
_PLACEHOLDER = re.compile(r"(?i)\W*(?:describe|add|write|insert|put) (?:your|a|the) [\w ]+ here\W*")
_RULE = re.compile(r"[-*_ ]{3,}")
_ENDING = re.compile(r"(?i)[-*_ ]{3,}$|\W*(?:fix(?:es)?|closes?|resolves?)\b.{0,40}$")
_TICKET_BLANK = re.compile(
    r"(?im)^(?P<before>[ \t]*(?:[-*] )?\**(?:(?P<closing>fix(?:es)?|closes?|resolves?)(?: issue)?"
    r"|refs?|(?:related )?issue(?: number)?|(?:jira )?ticket|jira|related to)(?::\**|\**:?))"
    r" *(?:#? *(?:[<({\[][^\n]{0,40}[>)}\]])?|#[A-Za-z_?.…-]+|#0+|[A-Z]+-[Xx0?]+|N/A)\.?[ \t]*$"
)


@dataclass
class _Section:
    heading: str = ""
    asks: str = ""
    blocks: list[str] = field(default_factory=list)


class Template:
    def __init__(self, text: str) -> None:
        text = re.sub(r"(?s)\A---\n\w+:.*?\n---\n", "", printable(redact(text)))  # Gitea's front matter
        self._sections = [_Section()]
        for block, title in _blocks(text):
            if title is None:
                self._sections[-1].blocks.append(block)
            else:
                asks = next((part for part, rule in _ASKS.items() if re.search(rule, title.lower())), "")
                self._sections.append(_Section(block, "" if self.asks_for(asks) else asks))

    def asks_for(self, part: str) -> bool:
        return any(section.asks == part for section in self._sections)

    def fill_ticket_blank(self, closed: Sequence[str], others: Sequence[str]) -> Sequence[str]:
        """Fills a line such as `Fixes #<number>`, and returns the tickets that it took.

        A forge closes what follows "Fixes", so that takes only what the commits say that they close.
        """
        for section in self._sections:
            for at, block in enumerate(section.blocks):
                hidden = _COMMENT.sub(lambda comment: "\0" * len(comment[0]), block)
                blank = None if block.startswith(("```", "~~~")) else _TICKET_BLANK.search(hidden)
                if blank and (taken := closed if blank["closing"] else others):
                    lines = "\n".join(f"{blank['before']} {ticket}" for ticket in taken)
                    section.blocks[at] = block[: blank.start()] + lines + block[blank.end() :]
                    return taken
        return ()

    def filled(self, answers: Mapping[str, str], description: str) -> str:
        """`answers` are for the parts that it asks for. `description` is all the rest."""
        blocks: list[str] = []
        placed = self.asks_for("what")
        for section in self._sections:
            answer = description if section.asks == "what" else answers.get(section.asks, "")
            own = _answered(section.blocks, answer) if answer else list(section.blocks)
            for at, block in enumerate(own):
                if not placed and _PLACEHOLDER.fullmatch(block):
                    own[at], placed = description, True
            blocks += [section.heading, *own]
        return "\n\n".join(filter(None, blocks if placed else [description, *blocks]))


def _blocks(text: str) -> Iterator[tuple[str, str | None]]:
    """Each block as it is written, with its title if it is a heading. A bold line serves as one in many templates."""
    lines = text.split("\n")
    tokens = MarkdownIt("commonmark", {"inline_definitions": True}).disable("inline").parse(text)
    starts = [(t.map[0], t.type) for t in tokens if t.level == 0 and t.map]
    ends = [start for start, _ in starts[1:]]
    for (start, kind), end in zip(starts, [*ends, len(lines)], strict=False):
        block = "\n".join(lines[start:end]).strip("\n").rstrip()
        first, _, rest = block.partition("\n")
        if kind == "heading_open":
            yield block, _COMMENT.sub("", first).strip("# ")
        elif kind == "paragraph_open" and (bold := _BOLD_HEADING.fullmatch(_COMMENT.sub("", first).strip())):
            yield first, bold[1]
            if rest:
                yield rest, None
        else:
            yield block, None


def _answered(blocks: Sequence[str], answer: str) -> list[str]:
    """The answer takes the place of the prompts, and stands before boxes and tickets. Bots need their marks."""
    kept = [block for block in blocks if not _is_prompt(block)]
    at = next((at for at, block in enumerate(kept) if _BOX.search(block) or _ENDING.match(block)), len(kept))
    if at and at < len(kept) and kept[at - 1].endswith(":"):  # the line that introduces the boxes
        at -= 1
    return [*kept[:at], answer, *kept[at:]]


def _is_prompt(block: str) -> bool:
    if _MARKER.fullmatch(block) or _BOX.search(block) or _RULE.fullmatch(block) or block.startswith(("```", "~~~")):
        return False
    return _PROMPT.fullmatch(_COMMENT.sub("", block)) is not None
