import pytest
from hypothesis import given
from hypothesis import strategies as st

from repotell import RequestError, Workspace
from repotell.engine.documents.answer.questions import Sort, read_question
from repotell.errors import ModelError
from repotell.job import Draft
from support.repos import BRUNO, CHEN
from support.scripted import ScriptedModel

REASON = "Lower the cap\n\nThe load balancer drops idle connections after 45 seconds."


def edit(repo, path, old, new):
    return {path: (repo.path / path).read_text().replace(old, new)}


def commits(answer):
    return [source.commit for source in answer.sources if source.commit]


@pytest.mark.parametrize(
    ("question", "kind"),
    [
        ("Why is the cap 30?", Sort.WHY),
        ("who wrote the parser?", Sort.HISTORY),
        ("who calls fetch?", Sort.CALLERS),
        ("where is fetch used?", Sort.CALLERS),
        ("when was fetch added?", Sort.HISTORY),
        ("what happens when the host is down?", Sort.HOW),
        ("when does the cache expire?", Sort.HOW),
        ("which release first had the timeout fix?", Sort.HISTORY),
        ("in what version was fetch removed?", Sort.HISTORY),
        ("which Python version does the project require?", Sort.HOW),
        ("which Node version has to be installed?", Sort.HOW),
        ("how does it know who is logged in?", Sort.HOW),
        ("who is allowed to delete an order?", Sort.HOW),
        ("whcih release added fetch?", Sort.HISTORY),
        ("what does fetch call?", Sort.CALLEES),
    ],
)
def test_kinds_of_question(question, kind):
    assert read_question(question).sort is kind


@pytest.mark.parametrize(
    ("question", "subject"),
    [
        ("who intorduced the parser?", ["parser"]),
        ("when was the last-modified header added?", ["last", "modified", "header"]),
        ("who wrote `history`?", ["history"]),
        ("deep dive into the parser in this project", ["parser"]),
    ],
)
def test_the_words_that_frame_a_question_are_not_its_subject(question, subject):
    assert [word.text for word in read_question(question).subject.words] == subject


def test_any_question_gets_an_answer(shop, workspace):
    word = st.sampled_from(["why", "who", "when was", "which release first had", "who calls", "fetch", "shop/", "it"])

    @given(st.lists(word | st.text(max_size=4), max_size=4).map(" ".join))
    def check(text):
        assert workspace.answer(f"{text}?").markdown.strip()

    check()


def test_with_no_model_the_answer_is_the_evidence(shop, workspace):
    answer = workspace.answer("how does backoff_delay work?")
    assert answer.found and answer.sources[0].label == "shop/retry.py:1-3"
    assert "(shop/retry.py#L1-L3)" in answer.markdown and "return min(2**attempt, 60)" in answer.markdown


def test_why_looks_past_a_cosmetic_change(shop, workspace):
    reason = shop.commit(REASON, edit(shop, "shop/retry.py", "60", "30"))
    shop.commit("Reformat", edit(shop, "shop/retry.py", "2**attempt", "(2**attempt)"))
    answer = workspace.answer("why does backoff_delay stop at 30?")
    assert commits(answer)[0] == reason and "load balancer" in answer.markdown


def test_why_follows_a_constant_and_counts_edited_lines(shop, workspace):
    shop.commit("Name the cap", edit(shop, "shop/retry.py", "60", "LONGEST") | {"shop/limits.py": "LONGEST = 60\n"})
    reason = shop.commit(REASON, {"shop/limits.py": "LONGEST = 30\n"})
    shop.write({"shop/limits.py": "# Not committed.\n\nLONGEST = 30\n"})
    answer = workspace.answer("why does backoff_delay stop at 30?")
    assert commits(answer)[0] == reason and "shop/limits.py:3" in [source.label for source in answer.sources]


def test_who_and_when_come_from_git_and_follow_a_move(shop):
    body = "def total(cart):\n    prices = [item.price for item in cart]\n    return sum(prices)\n"
    shop.commit("Mention it", {"shop/cart.py": "# the total comes later\nKEEP = 1\n"}, tag="v1.0.0")
    first = shop.commit("Add up", {"shop/cart.py": "KEEP = 1\n" + body}, author=BRUNO, tag="v1.1.0")
    shop.commit("Move it", {"shop/cart.py": "KEEP = 1\n", "shop/sums.py": body}, author=CHEN, tag="v1.2.0")
    with Workspace(shop.path, model := ScriptedModel("Somebody did.")) as workspace:
        when = workspace.answer("when was total added?")
        opening = when.markdown.partition("\n")[0]
        assert commits(when)[0] == first and all(fact in opening for fact in ("Bruno Vale", "2024-01-04", "v1.1.0"))
        assert workspace.answer("who wrote shop/sums.py:2-3?").markdown.startswith("**Chen Yu** wrote")
        assert "Chen Yu" in workspace.answer("who last changed ./shop/cart.py?").markdown.partition("\n")[0]
        assert "**Ada Quill**" in workspace.answer("who maintains docs/?").markdown
        with pytest.raises(RequestError, match="no line 90"):
            workspace.answer("who wrote shop/sums.py:90?")
    assert not model.requests


def test_the_first_release_of_a_fix(shop, workspace):
    shop.git("tag", "v1.0.0")
    fix = shop.commit("Fix the deadlock in the pool")
    shop.commit("Release", tag="v1.0.1")
    shop.commit("Fix a leak of sockets", tag="v1.1.0")
    shop.commit("Fix the rounding of prices")
    for question, cited in [
        ("which release first had the deadlock fix?", None),
        (f"which version contains {fix[:9]}?", None),
        ("which release first had this fix?", fix),
    ]:
        answer = workspace.write("question", question=question, cited=cited)
        assert commits(answer) == [fix] and "**v1.0.1**" in answer.markdown
    assert "no release yet" in workspace.answer("which release fixed the rounding?").markdown
    assert not workspace.answer("which release fixed the flickering?").found
    assert "does not say what it is about" in workspace.answer("which release first had this fix?").markdown


def test_a_feature_is_credited_to_the_commit_that_added_it(shop, workspace):
    shop.commit("Add a plan for gift vouchers", {"docs/plans.md": "Later.\n"})
    added = shop.commit("Add gift vouchers to the checkout page", author=BRUNO)
    shop.commit("Gift vouchers: support gift vouchers that expire", author=CHEN)
    answer = workspace.answer("who added gift vouchers?")
    assert commits(answer)[0] == added and "**Bruno Vale**" in answer.markdown


def test_a_shallow_clone_credits_no_one_with_its_cut(shop):
    shop.commit("Later work", author=BRUNO)
    with Workspace(shop.clone("shallow", "--depth=1").path, None) as workspace:
        for question in ("who wrote backoff_delay?", "when was shop/retry.py added?", "why does backoff_delay wait?"):
            answer = workspace.answer(question)
            assert "Bruno" not in answer.markdown and any("shallow" in warning for warning in answer.warnings)


def test_a_question_about_a_commit_shows_its_patch_but_no_secrets(shop, workspace):
    sha = shop.commit(REASON, edit(shop, "shop/retry.py", "60", "30") | {".env": "CODE=quokka\n"})
    answer = workspace.answer(f"what does {sha[:10]} do?")
    assert commits(answer) == [sha] and "+    return min(2**attempt, 30)" in answer.markdown
    assert "quokka" not in answer.markdown and "mentions" not in answer.markdown


def test_a_commit_that_fits_only_in_part_is_said_to(shop, workspace):
    shop.commit("Fix the upload of large videos")
    answer = workspace.answer("when was the upload of large photos fixed?")
    assert not answer.found and "come closest" in answer.markdown and "large videos" in answer.markdown


def test_callers(shop, workspace):
    answer = workspace.answer("who calls backoff_delay?")
    assert [source.label for source in answer.sources] == ["shop/client.py:5", "tests/test_retry.py:5"]


@pytest.mark.parametrize(
    "question",
    ["how does the client talk to Kafka?", "what does parse_invoice return?", "how are refunds for orders approved?"],
)
def test_what_is_not_there_is_not_answered(shop, question):
    with Workspace(shop.path, model := ScriptedModel("It just does.")) as workspace:
        answer = workspace.answer(question)
    assert not (answer.found or answer.sources or model.requests) and "does not seem to hold" in answer.markdown


def test_a_follow_up_takes_its_subject_from_the_conversation(shop, workspace):
    answer = workspace.write("question", question="why is that?", earlier=["how does park_vehicle work?"])
    assert answer.sources[0].path == "shop/garage.py"


def test_prose_is_checked_and_comes_after_the_evidence_is_shown(shop, events, watched):
    model = ScriptedModel(
        "It gives the seconds to wait before the next try [4]. It is set in shop/ghost.py:3. It ends."
    )
    with Workspace(shop.path, model) as workspace:
        answer = workspace.answer("how does backoff_delay work?", job=watched)
    assert answer.markdown.startswith(
        "`backoff_delay` ([`shop/retry.py:1`](shop/retry.py#L1-L1)) gives the seconds to wait before the next try."
    )
    assert "documentation says" not in answer.markdown and "how does" not in str(model.requests)
    assert "ghost" not in answer.markdown and "It ends" not in answer.markdown
    first = next(event.markdown for event in events if isinstance(event, Draft))
    assert "shop/retry.py:1-3" in first and "gives" not in first


@pytest.mark.parametrize(
    "reply", ["It gives the seconds to wait.", "The repository does not seem to hold the answer.", ModelError("Broke.")]
)
def test_the_authors_words_stand_unless_the_model_says_all_of_them(shop, workspace, reply):
    with Workspace(shop.path, model := ScriptedModel(reply)) as worded:
        answer = worded.answer("how does backoff_delay work?")
    assert model.requests and answer.markdown == workspace.answer("how does backoff_delay work?").markdown


@pytest.mark.parametrize("question", ["what is the max of hops?", "how are prices added?"])
def test_a_value_or_undocumented_code_costs_no_wait(repo, question):
    repo.commit("Start", {"hops.py": "MAX_HOPS = 20\n", "sums.py": "def add_prices(prices):\n    return sum(prices)\n"})
    with Workspace(repo.path, model := ScriptedModel("It just does.")) as workspace:
        assert workspace.answer(question).found and not model.requests


def test_a_real_model_answers(shop, real_ollama):
    with Workspace(shop.path, real_ollama) as workspace:
        answer = workspace.answer("how does park_vehicle work?")
    assert answer.sources[0].path == "shop/garage.py"
    assert not any("without the model" in warning for warning in answer.warnings)
