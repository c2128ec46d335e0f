"""Fits resources/routing/weights.json to the labelled prompts: python benchmarks/routing_train.py [--check]

With --check it writes nothing, and prints the errors of five-fold cross-validation.
"""

import json
import random
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from routing_examples import FOLDER, UNSEEN, Example, examples, repositories

from repotell import Job, resources
from repotell.engine.prompts.vocabulary import vocabulary
from repotell.engine.routing.classifier import knowledge_of_code
from repotell.engine.routing.features import features
from repotell.engine.routing.names import names_of
from repotell.engine.routing.reading import Reading
from repotell.engine.routing.route import THRESHOLD
from repotell.engine.routing.rules import rules
from repotell.engine.routing.scorer import INTENTS, SCALE
from repotell.engine.routing.terms import Knowledge, Term, terms

COPIES = 12
STEPS = 120
PENALTY = 1.5e-3
SHARPNESS = 1.2
"""The penalty leaves the scorer less sure than it is right; this undoes that."""
STRICTNESS = {"bias": 0.1, "k": 0.3, "s": 0.5, "rule": 0.5}
"""A lighter penalty for the families of features that hold widely."""
TRUST = 0.8
"""Training starts from this share of each rule's weight, and is drawn back to it."""
FOLDS = 5
_FEWEST_EXAMPLES = 2
_SMALLEST_WEIGHT = 3
_ABOUT_THE_CODE = ("question", "research", "task")
_COMMA = Term("stop", ",")

Labelled = tuple[Example, list[Term]]


def read_examples() -> list[Labelled]:
    labelled = []
    with repositories() as workspaces:
        for example in examples():
            if not example.batch.startswith(UNSEEN):
                reading = Reading(example.prompt, names_of(workspaces[example.repository].repository), Job())
                labelled.append((example, terms(reading.sentence, knowledge_of_code(reading, Job()))))
    return labelled


@cache
def asides() -> list[list[Term]]:
    lines = (FOLDER / "asides.list").read_text("utf-8").splitlines()[1:]
    return [terms(Reading(line, None, Job()).sentence, Knowledge()) for line in lines]


def variations(found: list[Term], intent: str, chance: random.Random) -> Iterator[set[str]]:
    """The prompt as it is, then as it might look with other words, or against a larger or a smaller repository."""
    yield set(features(found))
    for _ in range(COPIES - 1):
        larger = chance.random() < 0.4
        padded = found
        if intent in _ABOUT_THE_CODE and chance.random() < 0.5:  # real code holds the words that people ask about
            padded = [term._replace(standing="seen") if term.standing == "unseen" else term for term in found]
        while chance.random() < 0.4:
            aside = chance.choice(asides())
            padded = [*aside, _COMMA, *padded] if chance.random() < 0.6 else [*padded, _COMMA, *aside]
        varied = [_varied(term, chance, larger=larger) for term in padded]
        by_concept = chance.random() < 0.5
        yield {name for name in features(varied) if not (by_concept and name.startswith("w "))}


def _varied(term: Term, chance: random.Random, *, larger: bool) -> Term:
    luck = chance.random()
    if term.kind == "<symbol>" and luck < 0.15:
        return term._replace(kind="<code>", text="<code>")
    if not term.standing:
        return term
    if term.kind in ("everyday", "computing", "technology") and luck < 0.2:  # as if the word lists lacked it
        term = term._replace(kind="word" if vocabulary().is_used_in_software(term.text) else "rare")
    if term.standing == "own":
        if chance.random() > 0.25:
            return term
        plain = term.kind == "word" and not vocabulary().is_used_in_software(term.text)
        return term._replace(kind=(vocabulary().topic(term.text) or "rare") if plain else term.kind, standing="seen")
    if larger and chance.random() < {"everyday": 0.1, "rare": 0.15}.get(term.kind, 0.8):
        own = term.kind in ("word", "computing") and chance.random() < 0.25
        return term._replace(standing="own" if own else "seen")
    return term


def fit(labelled: Sequence[Labelled]) -> dict[str, list[int]]:
    """Multinomial logistic regression with a ridge penalty, by Adam."""
    chance = random.Random(0)
    groups = [list(variations(found, example.intent, chance)) for example, found in labelled]
    counts = Counter(name for group in groups for name in set().union(*group))
    names = sorted(
        {name for name, count in counts.items() if count >= _FEWEST_EXAMPLES} | {rule.name for rule in rules()}
    )
    column = {name: at for at, name in enumerate(names)}
    rows = [sorted(column[name] for name in row if name in column) for group in groups for row in group]
    columns = np.concatenate(rows)
    owners = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
    wanted = np.eye(len(INTENTS))[np.repeat([list(INTENTS).index(e.intent) for e, _ in labelled], COPIES)].T
    penalty = PENALTY * np.array([STRICTNESS.get(name.split()[0], 1) for name in names])
    prior, momentum, energy = np.zeros((3, len(INTENTS), len(names)))
    for rule in rules():
        prior[list(INTENTS).index(rule.intent), column[rule.name]] = rule.weight * TRUST
    weights = prior.copy()
    for step in range(1, STEPS + 1):
        scores = np.array([np.bincount(owners, row[columns]) for row in weights])
        odds = np.exp(scores - scores.max(axis=0))
        errors = (odds / odds.sum(axis=0) - wanted) / len(rows)
        slope = np.array([np.bincount(columns, row[owners], len(names)) for row in errors]) + penalty * (
            weights - prior
        )
        momentum, energy = 0.9 * momentum + 0.1 * slope, 0.99 * energy + 0.01 * slope**2
        rate = 0.1 * (1 - step / (STEPS + 1))
        weights -= rate * momentum / (1 - 0.9**step) / (np.sqrt(energy / (1 - 0.99**step)) + 1e-8)
    whole = np.rint(weights.T * SHARPNESS * SCALE).astype(int)
    return {name: row.tolist() for name, row in zip(names, whole, strict=True) if abs(row).max() >= _SMALLEST_WEIGHT}


def cross_validate(labelled: list[Labelled]) -> None:
    outcomes = []
    for fold in range(FOLDS):
        weights = fit([pair for at, pair in enumerate(labelled) if at % FOLDS != fold])
        for example, found in labelled[fold::FOLDS]:
            scores = np.sum([weights[name] for name in set(features(found)) if name in weights], axis=0) / SCALE
            shares = np.exp(scores - scores.max()) / np.exp(scores - scores.max()).sum()
            chosen = list(INTENTS)[shares.argmax()]
            outcomes.append((chosen == example.intent, shares.max() >= THRESHOLD))
            if chosen != example.intent:
                print(f"{example.intent:14}{chosen:14}{shares.max():.2f}  {example.prompt!r}")
    right, sure = np.array(outcomes).T
    print(f"intent right {right.mean():.1%}; settled {sure.mean():.1%}, of which right {right[sure].mean():.1%}")


if __name__ == "__main__":
    if "--check" in sys.argv:
        cross_validate(read_examples())
    else:
        lines = (
            f"{json.dumps(name)}:{json.dumps(row, separators=(',', ':'))}" for name, row in fit(read_examples()).items()
        )
        resources.path("routing/weights.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
