"""Fits the scorer's weights to the example requests in resources/requests.

usage: python benchmarks/routing_train.py [--check]        (needs the `train` extra)

With --check it writes nothing, and prints the errors of cross-validation, in which whole voices are held out.
"""

import gzip
import json
import random
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from routing_examples import FOLDER, Example, digest, examples, repositories
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from repotell import Job, resources
from repotell.engine.documents.answer.queries.query import CODE, Operation
from repotell.engine.documents.answer.queries.reading import QuestionReading
from repotell.engine.documents.answer.questions import Sort
from repotell.engine.prompts.features import features
from repotell.engine.prompts.names import names_of
from repotell.engine.prompts.scorer import SCALE, WEIGHTS_FILE, Weights, probabilities
from repotell.engine.prompts.sentence import Sentence
from repotell.engine.prompts.terms import Knowledge, Term, plain_kind, terms
from repotell.engine.routing.classifier import knowledge_of_code
from repotell.engine.routing.reading import Reading
from repotell.engine.routing.route import THRESHOLD

COPIES = 12
COPIES_OF_A_QUERY = 4
"""Queries are many, so that their operations can be told apart. That must not make every prompt a question."""
FREEDOM = 3.0
"""The inverse of the ridge penalty."""
SHARPNESS = 1.35
"""The penalty leaves the scorer less sure than it is right; this undoes that."""
FEWEST_EXAMPLES = 2
FOLDS = 5
_NEVER_HELD_OUT = ("plain", "combined")
_WITH_SORTS = ("question", "research")
_OF_HISTORY = (Operation.WHO, Operation.EVENT, Operation.LOG, Operation.CHANGE)
_ABOUT_THE_CODE = ("question", "research", "task")
_HELD_BY_A_LARGER = {"everyday": 0.1, "rare": 0.15}
_COMMA = Term("stop", ",", ",")


@dataclass(frozen=True)
class Case:
    example: Example
    answer: str
    terms: list[Term]
    copies: list[list[str]]
    """The features of the prompt, and of its variations."""


def request_cases() -> Iterator[Case]:
    with repositories() as workspaces:
        for example in examples():
            reading = Reading(example.prompt, names_of(workspaces[example.repository].repository), Job())
            found = terms(reading.sentence, knowledge_of_code(reading, Job()))
            chance = random.Random(example.prompt)
            copies = COPIES_OF_A_QUERY if example.label in tuple(Operation) else COPIES
            varied = [_padded(_elsewhere(found, example.name, chance), chance) for _ in range(copies - 1)]
            yield Case(example, example.name, found, [list(features(copy)) for copy in (found, *varied)])


def sort_cases() -> Iterator[Case]:
    """The sort of a question is read without the repository."""
    for example in examples():
        if example.name in _WITH_SORTS:
            found = terms(Sentence(example.prompt), Knowledge())
            chance = random.Random(example.prompt)
            varied = [_padded(found, chance) for _ in range(COPIES - 1)]
            sort = example.label if example.label in tuple(Sort) else Sort.HOW
            sort = Sort.HISTORY if example.label in _OF_HISTORY else sort
            yield Case(example, sort, found, [list(features(copy)) for copy in (found, *varied)])


def operation_cases() -> Iterator[Case]:
    """An operation is read with the repository's people, tags and paths, and without its code."""
    with repositories() as workspaces:
        for example in examples():
            if example.name in _WITH_SORTS:
                found = QuestionReading(
                    example.prompt, names_of(workspaces[example.repository].repository), Job()
                ).terms
                chance = random.Random(example.prompt)
                varied = [_padded(_reworded(found, chance), chance) for _ in range(COPIES - 1)]
                operation = example.label if example.label in tuple(Operation) else CODE
                yield Case(example, operation, found, [list(features(copy)) for copy in (found, *varied)])


def _reworded(found: list[Term], chance: random.Random) -> list[Term]:
    """With other words for its subject, so that what a question is about says little of its operation."""
    varied = []
    for term in found:
        if term.standing and chance.random() < 0.25:
            term = chance.choice(_subjects())
        elif term.text == "it" and chance.random() < 0.3:  # any question may call the project by its name
            term = Term("<project>", "<project>", "")
        varied.append(term)
    return varied


@cache
def _subjects() -> list[Term]:
    questions = (example.prompt for example in examples() if example.name == "question" and not example.label)
    return [term for prompt in questions for term in terms(Sentence(prompt), Knowledge()) if term.standing]


@cache
def _asides() -> list[list[Term]]:
    lines = (FOLDER / "asides.list").read_text("utf-8").splitlines()[1:]
    return [terms(Sentence(line), Knowledge()) for line in lines]


def _padded(found: list[Term], chance: random.Random) -> list[Term]:
    """With remarks around it, so that rambling does not drown a request."""
    while chance.random() < 0.4:
        aside = chance.choice(_asides())
        found = [*aside, _COMMA, *found] if chance.random() < 0.6 else [*found, _COMMA, *aside]
    return found


def _elsewhere(found: list[Term], name: str, chance: random.Random) -> list[Term]:
    """As the prompt might look against a larger or a smaller repository, or if the lists of topics lacked a word."""
    if name in _ABOUT_THE_CODE and chance.random() < 0.5:  # real code holds the words that people ask about
        found = [term._replace(standing="seen") if term.standing == "unseen" else term for term in found]
    is_worldly = name in _ABOUT_THE_CODE and chance.random() < 0.25  # code can be about anything
    is_larger = chance.random() < 0.4
    varied = []
    for term in found:
        if term.kind == "<symbol>" and chance.random() < 0.15:
            term = term._replace(kind="<code>", text="<code>")
        if term.standing and chance.random() < 0.2:
            term = term._replace(kind=plain_kind(term.text))
        if term.standing == "own":
            term = term._replace(standing="seen") if chance.random() < 0.25 else term
        elif term.standing and is_larger and chance.random() < _HELD_BY_A_LARGER.get(term.kind, 0.8):
            term = term._replace(standing="own" if chance.random() < 0.2 else "seen")
        if is_worldly and term.kind in ("word", "rare") and chance.random() < 0.6:
            term = term._replace(kind=chance.choice(("everyday", "rare")), standing="seen")
        varied.append(term)
    return varied


def fit(cases: Sequence[Case]) -> Weights:
    """Multinomial logistic regression."""
    counts = Counter(feature for case in cases for feature in set().union(*case.copies))
    used = {feature for feature, count in counts.items() if count >= FEWEST_EXAMPLES}
    vectorizer = DictVectorizer()
    table = vectorizer.fit_transform({f: 1 for f in copy if f in used} for case in cases for copy in case.copies)
    model = LogisticRegression(C=FREEDOM / COPIES, max_iter=500, tol=1e-5, fit_intercept=False)
    with threadpool_limits(1):  # threads would add in no fixed order
        model.fit(table, [case.answer for case in cases for _ in case.copies])
    # Only the differences between classes matter, and measured from the median most are too small to store.
    whole = np.rint((model.coef_ - np.median(model.coef_, axis=0)) * SHARPNESS * SCALE).astype(int).tolist()
    return {
        str(answer): {name: weight for name, weight in zip(vectorizer.feature_names_, row, strict=True) if weight}
        for answer, row in zip(model.classes_, whole, strict=True)
    }


def cross_validate(cases: Sequence[Case]) -> None:
    voices = sorted({case.example.voice for case in cases}.difference(_NEVER_HELD_OUT))
    outcomes = []
    for fold in range(FOLDS):
        held_out = voices[fold::FOLDS]
        weights = fit([case for case in cases if case.example.voice not in held_out])
        for case in cases:
            if case.example.voice in held_out:
                chosen, share = max(probabilities(case.terms, weights).items(), key=lambda pair: pair[1])
                outcomes.append((chosen == case.answer, share >= THRESHOLD))
                if chosen != case.answer:
                    print(f"{case.answer:15}{chosen:15}{share:.2f}  {case.example.prompt!r}")
    right, sure = np.array(outcomes).T
    print(f"{len(right)}: right {right.mean():.1%}; settled {sure.mean():.1%}, of which right {right[sure].mean():.1%}")


if __name__ == "__main__":
    tables = {"requests": list(request_cases()), "sorts": list(sort_cases()), "operations": list(operation_cases())}
    if "--check" in sys.argv:
        for cases in tables.values():
            cross_validate(cases)
    else:
        trained = {"digest": digest()} | {name: fit(cases) for name, cases in tables.items()}
        resources.path(WEIGHTS_FILE).write_bytes(gzip.compress(json.dumps(trained).encode(), mtime=0))
