import pytest
from hypothesis import given
from hypothesis import strategies as st

from repotell import Workspace
from repotell.engine.documents.answer.statements import sentences, settings
from support.scripted import ScriptedModel


@pytest.mark.parametrize(
    ("passage", "said"),
    [
        ('def f(x):\n    """Waits for the\n    next try."""\n    return x', ["Waits for the next try."]),
        (
            "// Scan sweeps the band\n// for stations\nfunc Scan() {\n\treturn nil\n}",
            ["Scan sweeps the band for stations."],
        ),
        (
            "/**\n * Builds the full path.\n * @param {string} base - the root of it\n */",
            ["Builds the full path.", "Its parameter `base`: the root of it."],
        ),
        ("the end of a sentence. Cookies are never sent.\n\nFor example, see this:", ["Cookies are never sent."]),
        ("Turn it on like this.\n```sh\nSet the flag to on\n```\n", ["Turn it on like this."]),
        ("if ready and not done:\n    raise Failure\nreturn None", []),
    ],
)
def test_only_whole_sentences_are_taken(passage, said):
    assert list(sentences(passage)) == said


def test_only_literal_values_are_settings():
    passage = 'MAX_HOPS = 20\n  "retries": 3,\nlimit = compute(other)\nif size == 3:\nconst name = "x";'
    assert list(settings(passage)) == [
        "It sets `MAX_HOPS = 20`.",
        'It sets `"retries": 3`.',
        'It sets `const name = "x"`.',
    ]


@given(st.text(alphabet='aA .:#/*"`\n=(@-', max_size=80))
def test_any_passage_can_be_read(passage):
    assert all(sentence.endswith((".", "?", "!")) for sentence in [*sentences(passage), *settings(passage)])


FILES = {
    "hops.py": "MAX_HOPS = 20\n\n\ndef follow_hops(reply):\n"
    '    """Follows each hop of a redirect."""\n    return reply\n',
    "sums.py": "def add_prices(prices):\n    return sum(prices)\n",
}


@pytest.mark.parametrize(
    ("question", "reply", "shown"),
    [
        ("what is the max of hops?", "`MAX_HOPS` is 20.", True),
        ("how are hops followed?", "The repository does not seem to hold the answer.", False),
        ("why are hops followed?", None, False),
        ("how are prices added?", None, False),
    ],
)
def test_the_model_is_asked_only_where_something_states_the_answer(repo, question, reply, shown):
    repo.commit("Start", FILES)
    with Workspace(repo.path, model := ScriptedModel(reply)) as workspace:
        answer = workspace.write("question", question=question)
    assert answer.found and answer.sources and bool(model.requests) == bool(reply)
    assert (str(reply) in answer.markdown) == shown
