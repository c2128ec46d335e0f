import pytest

from repotell import Settings, resources
from repotell.engine.prose.evidence import Evidence
from repotell.engine.prose.prompt import prompt_named
from repotell.engine.prose.reasoning import without_reasoning
from repotell.engine.prose.review import Review
from repotell.engine.prose.writer import Writer
from repotell.errors import ReplyCut
from repotell.job import Job
from repotell.models.chat import Message
from support.scripted import ScriptedModel

FACTS = [Evidence("Added: Add CSV export for invoices"), Evidence("Deprecated: Deprecate the `cert` argument")]
TRUE, FALSE = "Invoices now have a CSV export.", "This release removes `cert`."
PROMPTS = sorted(file.stem for file in resources.path("prompts").glob("*.toml"))


class Replies(dict):
    put = dict.__setitem__

    def __bool__(self):
        return True


@pytest.fixture
def replies():
    return Replies()


def worded(model, replies, **options):
    job = Job()
    return Writer(model, Settings(), job, replies).word("notes-summary", FACTS, **options), job.warnings


def test_the_examples_come_first_as_earlier_turns(replies):
    prose, warnings = worded(model := ScriptedModel(TRUE), replies, cite=lambda at: f"({at})")
    assert (prose.markdown, prose.text, prose.facts, warnings) == (f"{TRUE} (0)", TRUE, (0,), [])
    (request,) = model.requests
    assert [turn.role for turn in request.messages] == ["system", "user", "assistant", "user", "assistant", "user"]
    assert request.messages[-1].content == "\n".join(f"- {fact.text}" for fact in FACTS)


def test_a_rejected_reply_gets_one_retry_whose_result_is_kept(replies):
    model = ScriptedModel(FALSE, TRUE)
    assert worded(model, replies) == worded(model, replies) and worded(model, replies)[0].text == TRUE
    assert len(model.requests) == 2 and model.requests[0].messages == model.requests[1].messages


@pytest.mark.parametrize(("reply", "calls"), [(FALSE, 2), ("", 1), ("<think>Hm", 1), (FACTS[0].text, 1)])
def test_an_unusable_reply_is_not_stored(replies, reply, calls):
    model = ScriptedModel(reply)
    assert not worded(model, replies)[0].markdown and len(replies) == 0 and len(model.requests) == calls


def test_a_reply_that_is_cut_loses_its_last_sentence_when_stored_too(replies):
    class Cut(ScriptedModel):
        def stream(self, request, job):
            yield from super().stream(request, job)
            raise ReplyCut

    model = Cut(f"{TRUE} This release deprecates `cert`")
    assert worded(model, replies)[0].text == worded(model, replies)[0].text == TRUE and len(model.requests) == 1


def test_a_model_that_rambles_is_not_heard_out(replies):
    closed = []

    class Rambling(ScriptedModel):
        def stream(self, request, job):
            try:
                while True:
                    yield f"{FALSE} "
            finally:
                closed.append(True)

    assert not worded(Rambling(), replies)[0].text and len(closed) == 2


def test_a_value_that_cannot_be_read_is_not_stored(replies):
    writer = Writer(ScriptedModel("[1,", "<think>Two.</think>[2]"), Settings(), Job(), replies)
    asked = [Message("user", "Count.")]
    assert [writer.structured(asked, list[int], 20) for _ in range(2)] == [None, [2]]


@pytest.mark.parametrize("size", [1, 3, 100])
@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        ("\n<think>a</think>b", "b"),
        ("[THINK]a[/THINK]b", "b"),
        ("<think>a", ""),
        ("<b>a</b> c d e f", "<b>a</b> c d e f"),
    ],
)
def test_tagged_reasoning_is_left_out_however_it_is_cut(reply, shown, size):
    assert "".join(without_reasoning(reply[at : at + size] for at in range(0, len(reply), size))) == shown


@pytest.mark.parametrize("name", PROMPTS)
def test_a_prompts_examples_pass_its_own_check(name):
    """Or else it would teach the model to write what is dropped."""
    prompt = prompt_named(name)
    assert len(prompt.examples) == 2
    bare = type(prompt)(prompt.instruction, (), prompt.sentences, prompt.fact_tokens, prompt.reply_tokens)
    for example in prompt.examples if prompt.sentences else ():
        review = Review(bare, [Evidence(fact) for fact in example.facts], example.subject, ())
        assert [
            (found.text, found.fault) for found in review.sentences([" ".join(example.reply.split())]) if found.fault
        ] == []
