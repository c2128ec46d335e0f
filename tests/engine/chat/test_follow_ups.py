import pytest
from hypothesis import given
from hypothesis import strategies as st

from repotell import Workspace
from repotell.engine.chat.context import fitted
from repotell.engine.chat.reply import Reply, Turn
from repotell.engine.routing.route import Route
from repotell.engine.text.tokens import count_tokens
from support.scripted import ScriptedModel


def test_other_releases(chat):
    chat.send("release notes for 1.2 for developers")
    steps = [
        ("and for 1.3?", (None, "v1.3.0")),
        ("the one before?", (None, "v1.2.0")),
        ("and the next one", (None, "v1.3.0")),
        ("what about since 1.10", ("v1.10.0", None)),
        ("1.0 to 1.2", ("v1.0.0", "v1.2.0")),
    ]
    for prompt, expected in steps:
        reply = chat.send(prompt)
        assert (reply.kind, (reply.route.from_, reply.route.to)) == ("document", expected), prompt
        assert reply.route.parameters["audience"] == "developers"
    narrowed = chat.send("only store/mail")
    assert "outbox" in narrowed.markdown and "renewal" not in narrowed.markdown
    assert chat.send("who wrote that?").markdown.endswith(": Zoë Müller.\n")


def test_a_follow_up_can_be_rerouted(chat):
    chat.send("release notes for 1.2")
    chat.send("and since 1.3?")
    route = chat.reroute(chat.turns()[-1].id, "notes").route
    assert (route.from_, route.to) == ("v1.3.0", None)


@pytest.mark.parametrize("answer", ["v1.3.0", "1.3", "sorry, I meant 1.3", "yes", "the first one", "1"])
def test_an_unknown_tag_can_be_answered(chat, answer):
    asking = chat.send("notes from 1.0 to 1.4")
    assert asking.kind == "refusal" and asking.suggestions[0].prompt == "notes from 1.0 to v1.3.0"
    reply = chat.send(answer)
    assert (reply.kind, reply.route.from_, reply.route.to) == ("document", "v1.0.0", "v1.3.0")


@pytest.mark.parametrize(
    ("first", "answer"),
    [
        ("handover for Kim", "stone"),
        ("handover for Kim", "2"),
        ("write a handover", "It's for Kim Stone."),
        ("handover for Xiomara", "kstone@example.com"),
    ],
)
def test_an_unclear_person_can_be_answered(chat, first, answer):
    assert chat.send(first).suggestions
    reply = chat.send(answer)
    assert (reply.kind, reply.route.person) == ("document", "Kim Stone")


def test_every_suggestion_works_in_a_new_conversation(workspace):
    for prompt in ("handover for Kim's work on jobs", "write a handover", "changelog for 7.0", "order me a pizza"):
        for suggestion in workspace.chat().send(prompt).suggestions:
            route = workspace.classify(suggestion.prompt)
            assert route.problem is None and route.intent != "invalid", suggestion


def test_a_new_subject_is_not_taken_for_an_answer(chat):
    chat.send("write a handover")
    assert chat.send("release notes for 1.2").intent == "release_notes"
    assert chat.send("order me a pizza").intent == "invalid"
    assert chat.send("what is this project?").intent == "overview"


def test_another_person(chat):
    chat.send("handover for Ada")
    assert chat.send("and Bruno?").route.person == "Bruno Vale"
    assert chat.send("when did he last commit?").request == "when did Bruno Vale last commit?"


def test_pronouns_after_a_question(chat):
    chat.send("what does renew_token do?")
    assert chat.send("and flush_outbox?").request == "what does flush_outbox do?"
    who = chat.send("who wrote that?")
    assert who.request == "who wrote flush_outbox?" and "Zoë Müller" in who.markdown
    assert chat.send("write a handover for her").route.person == "Zoë Müller"


def test_that_is_the_best_source_if_the_question_named_no_code(chat):
    chat.send("how are coupons redeemed?")
    assert "Kim Stone" in chat.send("who wrote that?").markdown


def test_a_question_of_history_is_about_the_commit_last_cited(chat):
    cited = chat.send("which commit added the outbox?").sources[0].commit
    reply = chat.send("which release first had this fix?")
    assert "v1.2.0" in reply.markdown and reply.sources[0].commit == cited


def test_more_detail_is_research(chat):
    chat.send("how are coupons redeemed?")
    reply = chat.send("go deeper")
    assert (reply.intent, reply.request) == ("research", "how are coupons redeemed?")


def test_a_rewording_is_a_list_if_one_is_asked_for(repo):
    with Workspace(repo.path, model=ScriptedModel("This release adds the outbox.")) as workspace:
        chat = workspace.chat()
        chat.send("notes for 1.2")
        assert chat.send("as bullet points").markdown == "- This release adds the outbox.\n"


def test_a_rewording_can_invent_no_names(repo):
    model = ScriptedModel("This release adds the outbox. It also adds `teleport_mail()`.")
    with Workspace(repo.path, model=model) as workspace:
        chat = workspace.chat()
        chat.send("notes for 1.2")
        reply = chat.send("can you make that friendlier?")
    assert (
        "friendlier" in model.prompts[-1] and "adds the outbox" in reply.markdown and "teleport" not in reply.markdown
    )


def test_a_long_conversation_fits_the_window_and_keeps_its_thread(repo):
    model = ScriptedModel(
        lambda _: f"Reply {len(model.requests)}. " + "Many words follow here. " * 3, context_length=2048
    )
    with Workspace(repo.path, model=model) as workspace:
        chat = workspace.chat(mode="assistant")
        chat.send("I am writing a parser for zebra files in Python")
        for number in range(45):
            assert chat.send(f"now add option {number} to it, " + "with care " * 20).kind == "answer"
    assert all(text in model.prompts[-1] for text in ("zebra", "Reply 45.", "option 44"))
    assert "Reply 3." not in model.prompts[-1]


def test_programming_help_goes_on_in_unified_mode(repo):
    with Workspace(repo.path, model=ScriptedModel("Use a loop.")) as workspace:
        chat = workspace.chat()
        chat.send("write a binary search in Python")
        assert [chat.send(prompt).intent for prompt in ("add tests for it", "make it shorter")] == ["coding"] * 2
        assert chat.send("and what is in store/mail?").intent == "question"


@given(st.lists(st.tuples(st.text(min_size=1), st.text(max_size=900)), max_size=12), st.integers(0, 1500))
def test_context_keeps_to_its_budget(exchanges, tokens):
    route = Route(kind="coding")
    turns = [
        Turn(id=1, prompt=asked, time=0, reply=Reply(title="", markdown=text, route=route, kind="answer"))
        for asked, text in exchanges
    ]
    topics, recent = fitted(turns, tokens)
    assert count_tokens(topics) + sum(count_tokens(message.content) for message in recent) <= tokens


@pytest.mark.parametrize("answer", ["2024-01-07", "the first"])
def test_an_ambiguous_day_is_asked_about(chat, answer):
    asking = chat.send("what changed since 07/01/2024?")
    assert (asking.kind, [choice.label for choice in asking.suggestions]) == ("refusal", ["2024-01-07", "2024-07-01"])
    notes = chat.send(answer).markdown
    assert "Add labels" in notes and "Add the outbox" not in notes


def test_the_last_commits_and_who_made_them(chat):
    assert len(chat.send("release notes for the last 2 commits").result.entries) == 2
    assert chat.send("and for 1.2?").result.to == "v1.2.0"
    chat.send("write the full changelog")
    assert chat.send("who wrote that?").markdown.startswith("7 people")


def test_a_greeting_is_told_what_can_be_asked(chat):
    reply = chat.send("hello! what can you do?")
    assert "writes release notes" in reply.markdown and reply.suggestions


def test_the_model_is_not_shown_the_label_of_its_own_replies(repo):
    model = ScriptedModel("Call sorted on it.")
    with Workspace(repo.path, model=model) as workspace:
        chat = workspace.chat(mode="assistant")
        chat.send("how do I sort a list in Python?")
        chat.send("and in reverse?")
    assert model.requests[-1].messages[-2].content == "Call sorted on it."
