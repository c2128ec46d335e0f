"""A linear model of what maintainers do with a change: whether they list it, and under what.

`benchmarks/train_listing.py` fits its weights to the changelogs of many projects.
"""

import math
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import msgspec

from repotell import resources
from repotell.engine.documents.notes.entries import Draft
from repotell.engine.documents.notes.scorer import features, likelihoods, scale, stems_in
from repotell.engine.history.bots import is_bot
from repotell.engine.history.trailers import without_credits
from repotell.engine.history.vocabulary import says

WEIGHTS_FILE = "notes/listing-weights.json"

_WORDINGS = ("rewriting", "tools", "proofreading", "visible")
"""Each stands for many words that are too rare to be learnt singly."""
_BODY_READ = 600
_COMMITS_READ = 6
_LEAST_CHANCE = 0.01
_OF_ONE_PROJECT = ("path:", "suffix:", "pair:")
"""With few projects to learn from, these tell more of a project than of a change."""


class Leaning(NamedTuple):
    """`news` are the log-odds that a change is listed. The others are scores, whose differences are log-odds."""

    news: float
    added: float
    fixed: float
    changed: float
    is_documentation: bool
    """Rather than internal, if it is no news."""


def leaning(draft: Draft, sizes: Mapping[str, int]) -> Leaning:
    strengths, weights = clues(draft, sizes), _weights()
    news = added = fixed = changed = 0.0
    for name in sorted(strengths.keys() & weights.keys()):  # in one order, so that every process rounds alike
        strength, row = strengths[name], weights[name]
        news += strength * row[0]
        added += strength * row[1]
        fixed += strength * row[2]
        changed += strength * row[3]
    side = _side(draft)
    return Leaning(news, added, fixed, changed, strengths[f"like:docs:{side}"] > strengths[f"like:internal:{side}"])


def clues(draft: Draft, sizes: Mapping[str, int]) -> dict[str, float]:
    """Each with its strength. What authors who label their commits would call it is one of them."""
    subject, work, side = draft.subject, draft.work, _side(draft)
    plain = features(subject.text, draft.files, sizes)
    found = {name: 1.0 for name in plain if not name.startswith(_OF_ONE_PROJECT)}
    for kind, chance in likelihoods(plain).items():
        found[f"like:{kind}:{side}"] = math.log(4 * max(chance, _LEAST_CHANCE)) / 2
    messages = [commit.message[:_BODY_READ] for commit in work.commits[:_COMMITS_READ]] if work.merge else []
    body = without_credits("\n".join([work.body[:_BODY_READ], *messages])[:_BODY_READ])
    if words := stems_in(body):
        found |= dict.fromkeys((f"body:{word}" for word in words), min(0.6, 2 / math.sqrt(len(words))))
    facts = [
        f"stated:{draft.entry.section}:{side}",
        f"declared:{subject.declared}:{side}",
        f"component:{subject.component.lower()}",
        f"reported:{draft.reported}:{side}",
        f"cites:{bool(draft.entry.references)}:{side}",
        f"bot:{is_bot(work.commits[0].author)}",
        f"commits:{min(len(work.commits).bit_length(), 4)}",
        f"explained:{scale(len(body))}",
    ]
    facts += [f"says:{wording}:{side}" for wording in _WORDINGS if says(wording, subject.text)]
    return found | dict.fromkeys(facts, 1.0)


def _side(draft: Draft) -> str:
    return "ships" if draft.files.ships else "aside"


@cache
def _weights() -> dict[str, list[float]]:
    return msgspec.json.decode(resources.text(WEIGHTS_FILE), type=dict[str, list[float]])
