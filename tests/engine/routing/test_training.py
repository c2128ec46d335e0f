"""The scorer's weights, against the examples that they come from and those that they do not."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from repotell import resources
from repotell.engine.documents.answer.queries.query import CODE, Operation
from repotell.engine.documents.answer.questions import Sort
from repotell.engine.prompts.scorer import trained
from repotell.engine.routing.route import DESTINATIONS

BENCHMARKS = Path(__file__).parents[3] / "benchmarks"


def python(*arguments):
    return subprocess.check_output([sys.executable, *arguments], cwd=BENCHMARKS, text=True)


def test_each_destination_has_examples_and_nothing_else_has():
    assert {file.stem for file in resources.path("requests").glob("*.txt")} == set(DESTINATIONS)


def test_the_weights_were_fitted_to_todays_examples():
    digest = python("-c", "import routing_examples; print(routing_examples.digest())").strip()
    assert trained().digest == digest, "Run: python benchmarks/routing_train.py"
    assert trained().requests.keys() == set(DESTINATIONS) and trained().sorts.keys() == set(Sort)
    assert trained().operations.keys() == {*Operation, CODE}


@pytest.mark.parametrize(("batch", "share"), [("unseen", 0.94), ("unseen-work", 0.92)])
def test_accuracy_on_prompts_that_were_not_trained_on(batch, share):
    score = json.loads(python("routing.py", "--json", batch))[batch]
    assert score["right"] >= share * score["prompts"] and score["settled"] >= 0.85 * score["prompts"]
