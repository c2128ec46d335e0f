"""Notes in the shape for one place: a forge's release page, or a short announcement."""

from collections.abc import Sequence
from dataclasses import replace

from repotell.engine.documents.notes.changelogs.headings import version_in
from repotell.engine.documents.notes.draft import CONTRIBUTORS, HIGHLIGHTS, OWN, Draft, Part, Point, read_draft
from repotell.engine.documents.notes.facts import BACKGROUND, NotesFacts
from repotell.engine.forges.citations import Links
from repotell.engine.git.runner import Git
from repotell.engine.history.ranges import HEAD
from repotell.engine.team import read_team
from repotell.engine.text.markdown import Markdown
from repotell.engine.text.templates import render

_MOST_ANNOUNCED = 5
_MOST_WARNINGS = 3


def in_format(format: str, markdown: str, facts: NotesFacts, git: Git) -> Markdown:
    """`markdown` is the full notes that were written from `facts`, with any edits."""
    links = Links.of(git)
    draft = read_draft(markdown, facts, links, read_team(git).sections.named())
    end = draft.tag or facts.to
    compared = ""
    if facts.from_ and end != HEAD and links.comparison_url(facts.from_, end):
        compared = links.comparison(facts.from_, end)
    prose = [Markdown(block) for block in (draft.summary, *draft.prose) if block]
    if format == "announcement":
        return render("notes-announcement", prose=prose, compared=compared, **_announced(draft, facts))
    shown = [part for part in draft.parts if part.kind != "internal" or facts.audience == "developers"]
    return render(
        "notes-page", prose=prose, compared=compared, parts=[(Markdown(part.heading), _blocks(part)) for part in shown]
    )


def _blocks(part: Part) -> list[Markdown]:
    listing = "\n".join("\n  ".join([f"- {point.markdown}", *_nested(point)]) for point in part.points)
    return [Markdown(block) for block in (*part.prose, listing) if block]


def _nested(point: Point) -> tuple[str, ...]:
    return point.below if not point.below or point.below[0].startswith("- ") else ("", *point.below)


def _announced(draft: Draft, facts: NotesFacts) -> dict[str, object]:
    def points(*kinds: str) -> list[Point]:
        return [point for part in draft.parts if part.kind in kinds for point in part.points]

    rest = {part.kind for part in draft.parts} - {*BACKGROUND, CONTRIBUTORS, HIGHLIGHTS, OWN, "breaking", "security"}
    changes = [point for point in points(*rest) if not point.unreviewed]
    return {
        "project": facts.project,
        "version": version_in(draft.tag),
        "news": _bare(points(HIGHLIGHTS) or changes[:_MOST_ANNOUNCED]),
        "more": 0 if points(HIGHLIGHTS) else len(changes[_MOST_ANNOUNCED:]),
        "security": _bare(points("security")),
        "breaking": _bare(points("breaking")[:_MOST_WARNINGS]),
        "more_breaking": len(points("breaking")[_MOST_WARNINGS:]),
        "contributors": len(facts.contributors),
    }


def _bare(points: Sequence[Point]) -> list[Markdown]:
    """Of what they cite, only advisories stay."""
    cited = ([one for one in point.references if one.label.startswith(("CVE-", "GHSA-"))] for point in points)
    return [
        Markdown(replace(point, references=tuple(kept)).markdown) for point, kept in zip(points, cited, strict=True)
    ]
