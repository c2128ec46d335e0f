import pytest
from hypothesis import given
from hypothesis import strategies as st

from repotell import Job, Workspace
from repotell.engine.prompts.words import LONGEST_PROMPT, split
from repotell.engine.routing.route import DESTINATIONS, THRESHOLD
from repotell.engine.routing.router import route_prompt
from support import chat as store
from support.scripted import ScriptedModel

UNCLEAR = "the levy thing, sort of"


@pytest.fixture
def unsure(monkeypatch):
    """Sends every prompt to the model, whatever today's weights make of it."""
    monkeypatch.setattr("repotell.engine.routing.classifier.THRESHOLD", 1.1)


@pytest.mark.parametrize(
    ("prompt", "intent"),
    [
        ("relaese notes for 1.2!!", "release_notes"),
        ("Bruno is leaving on Friday", "handover"),
        ("I'm new, what is this project?", "overview"),
        ("how is the lock released?", "question"),
        ("which version added coupons?", "question"),
        ("when was v1.2.0 released?", "question"),
        ("give me an overview of how coupons are redeemed", "question"),
        ("where is the kubernetes operator implemented?", "question"),
        ("who introduced the 30 second cap?", "question"),
        ("is the rounding fix in v1.1.0?", "question"),
        ("DEEP DIVE INTO TOKEN RENEWAL", "research"),
        ("rename compute_levy to levy", "task"),
        ("bump the version to 2.1.0", "task"),
        ("what's new in Python 3.13?", "coding"),
        ("write a binary search in Rust", "coding"),
        ("when is the next Marvel movie released?", "invalid"),
    ],
)
def test_intents(shared, prompt, intent):
    route = shared.classify(prompt)
    assert (route.intent, route.problem, route.decided_by) == (intent, None, "heuristics")
    assert route.rationale and intent not in route.alternatives


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("notes for 1.2.", (None, "v1.2.0")),
        ("notes for `V1.10`", (None, "v1.10.0")),
        ("notes for the release candidate", (None, "v2.0.0-rc1")),
        ("changelog for 1.x", ("v1.0.0", "v1.10.0")),
        ("what changed between the last two releases", ("v1.10.0", "v2.0.0")),
        ("changelog for 2", (None, "v2.0.0")),
        ("notes for version 2", (None, "v2.0.0")),
        ("notes for 2.0 release candidate 1", (None, "v2.0.0-rc1")),
        ("changes between 1.10 and 1.3", ("v1.3.0", "v1.10.0")),
        ("changelog v1.3.0..v1.1.0", ("v1.1.0", "v1.3.0")),
        ("changelog 1.1-1.3", ("v1.1.0", "v1.3.0")),
        ("changelog v1.3.0..HEAD", ("v1.3.0", None)),
        ("changelog v1.3.0..main", ("v1.3.0", None)),
        ("what changed since 1.3?", ("v1.3.0", None)),
        ("we are still on 1.1, what would we gain?", ("v1.1.0", None)),
        ("what changed since the last release", ("v2.0.0", None)),
        ("notes from the latest release", (None, "v2.0.0")),
        ("changes from 1.2 to latest", ("v1.2.0", "v2.0.0")),
        ("notes for the previous release", (None, "v1.10.0")),
        ("notes for the release before 1.3", (None, "v1.2.0")),
        ("summarise the last two releases", ("v1.3.0", "v2.0.0")),
        ("notes for 1.2, which dropped Python 3.8", (None, "v1.2.0")),
        ("what changed since project 1.3?", ("v1.3.0", None)),
        ("release notes for project 2", (None, "v2.0.0")),
        ("release notes for HEAD~2..HEAD", ("HEAD~2", None)),
        ("notes for 1.3, not 1.2", (None, "v1.3.0")),
        ("notes for 1.3 in the style of 1.1", (None, "v1.3.0")),
        ("what changed in 1.3 but not 1.1?", ("v1.1.0", "v1.3.0")),
        ("notes for the upcoming release, 2.1", (None, None)),
    ],
)
def test_tags(shared, prompt, expected):
    route = shared.classify(prompt)
    assert (route.intent, route.problem, (route.from_, route.to)) == ("release_notes", None, expected)


def test_an_unknown_tag_comes_with_the_nearest(shared):
    route = shared.classify("notes from 1.0 to 1.4")
    assert (route.problem, route.written, route.from_) == ("unknown-tag", "1.4", "v1.0.0")
    assert route.candidates[0] == "v1.3.0"


def test_tags_of_packages_and_tags_without_versions(repo, workspace):
    for tag in ("api-v1.0.0", "web-v1.0.0", "api-v1.1.0", "web-v1.1.0", "spring-cleanup", "stable"):
        repo.commit(f"Work for {tag}", tag=tag)
    assert workspace.classify("release notes for web 1.1").to == "web-v1.1.0"
    assert workspace.classify("release notes for spring-cleanup").to == "spring-cleanup"
    assert workspace.classify("what changed since stable?").from_ == "stable"
    assert set(workspace.classify("release notes for 1.1").candidates) == {"api-v1.1.0", "web-v1.1.0"}
    assert workspace.classify("release notes for tag autumn").problem == "unknown-tag"
    assert workspace.classify("release notes for nightly-5").written == "nightly-5"


def test_a_package_keeps_to_its_own_releases(repo, workspace):
    for tag in ("api-v1.0.0", "api-v1.1.0", "v1.1.0", "v1.2.0"):
        repo.commit(f"Work for {tag}", tag=tag)
    assert workspace.classify("notes for the latest api release").to == "api-v1.1.0"
    assert workspace.classify("notes for the latest release of api").to == "api-v1.1.0"
    assert workspace.classify("what changed since api 1.0?").from_ == "api-v1.0.0"
    missing = workspace.classify("release notes for api 1.2")
    assert (missing.problem, missing.candidates[0]) == ("unknown-tag", "api-v1.1.0")


@pytest.mark.parametrize("prompt", ["handover for may", "can Ada take over from May?", "May is leaving in June"])
def test_a_month_can_be_a_name(repo, workspace, prompt):
    for name in ("May Chen", "June Park", "Ada Quill"):
        repo.commit("Work", author=f"{name} <{name[-4:]}@example.com>")
    assert workspace.classify(prompt).person == "May Chen"


def test_a_new_tag_and_a_new_author_are_seen_at_once(repo, workspace):
    repo.commit("Begin", tag="v1.0.0")
    assert workspace.classify("notes for 1.1").problem and workspace.classify("handover for Imke").problem
    repo.commit("Go on", author="Imke Boer <imke@example.com>", tag="v1.1.0")
    assert workspace.classify("notes for 1.1").to == "v1.1.0"
    assert workspace.classify("handover for Imke").person == "Imke Boer"


@pytest.mark.parametrize(
    ("prompt", "person"),
    [
        ("handover for zoe muller", "Zoë Müller"),
        ("handover for Zoe\u0308 Mueller", "Zoë Müller"),
        ("KT @zmuller", "Zoë Müller"),
        ("handover for Kim <KSTONE@example.com>", "Kim Stone"),
        ("handover for Mr Vale", "Bruno Vale"),
        ("handover for Bruno Vael", "Bruno Vale"),
        ("handover for 李雷", "李雷"),
        ("Stone quit", "Kim Stone"),
        ("will is leaving", "Will Grant"),
        ("we will grant that Ada needs a handover written", "Ada Quill"),
        ("Kim S is leaving", "Kim Stone"),
        ("handover for rose", "Kim Rose"),
        ("Bruno takes over from Ada", "Ada Quill"),
        ("Bruno hands over to Ada", "Bruno Vale"),
        ("Bruno is being replaced by Ada", "Bruno Vale"),
        ("Xiomara is replacing Ada, write the handover", "Ada Quill"),
    ],
)
def test_people(shared, prompt, person):
    route = shared.classify(prompt)
    assert (route.intent, route.problem, route.person) == ("handover", None, person)


@pytest.mark.parametrize(
    ("prompt", "problem"),
    [
        ("handover for Kim", "ambiguous-person"),
        ("handover for Ada and Bruno", "ambiguous-person"),
        ("handover for Ada Lovelace", "unknown-person"),
        ("Bruno takes over from Xiomara", "unknown-person"),
        ("write a handover for the new guy", "missing-person"),
        ("we will need a handover by Friday", "missing-person"),
    ],
)
def test_an_unclear_person_is_not_guessed(shared, prompt, problem):
    route = shared.classify(prompt)
    assert (route.intent, route.problem, route.person) == ("handover", problem, None)
    assert route.candidates


def test_my_own_handover(tmp_path):
    repo = store.build(tmp_path / "project")
    repo.git("config", "user.email", "bruno@example.com")
    with Workspace(repo.path, model=None) as workspace:
        assert workspace.classify("I'm leaving, write my handover").person == "Bruno Vale"


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("handover of Ada's work on billing", {"feature": "billing"}),
        ("handover of Ada's work on unicorns", {"feature": None}),
        ("handover for Ada in ./store/billing/", {"path": "store/billing"}),
        ("notes for 1.2, only the mail folder", {"path": "store/mail"}),
        ("notes for 1.2 for developers", {"audience": "developers"}),
        ("architecture overview of TAX.PY", {"path": "store/billing/tax.py"}),
        ("release notes for the last 3 commits", {"commits": 3}),
        ("release notes for the last 300 commits", {"all": True}),
        ("the full changelog", {"all": True}),
        ("what is unreleased?", {"range": "unreleased"}),
        ("what's the bus factor of store/auth?", {"path": "store/auth"}),
    ],
)
def test_scope(shared, prompt, expected):
    route = shared.classify(prompt)
    assert {name: route.parameters.get(name) for name in expected} == expected


@pytest.mark.parametrize(
    ("mode", "prompt", "intent"),
    [
        ("repository", "how does a mutex work?", "question"),
        ("repository", "notes for 1.2", "release_notes"),
        ("research", "how are coupons redeemed?", "research"),
        ("assistant", "how are coupons redeemed in python?", "coding"),
        ("research", "rebates", "research"),
        ("repository", "rebates", "question"),
        ("research", "book me a flight to Rome", "invalid"),
    ],
)
def test_modes(shared, mode, prompt, intent):
    assert route_prompt(shared, prompt, Job(), mode=mode).route.intent == intent


@pytest.mark.parametrize(
    ("prompt", "kind"),
    [
        ("who owns which parts of the shop?", "owners"),
        ("is there code that only one person knows?", "owners"),
        ("who wrote compute_levy?", "question"),
        ("who knows about coupons?", "question"),
    ],
)
def test_ownership_of_the_whole_is_a_kind_of_its_own(shared, prompt, kind):
    route = shared.classify(prompt)
    assert (route.kind, route.intent) == (kind, "question")


def test_the_rationale_quotes_the_words_that_decided(shared):
    rationale = shared.classify("sorry to bother you, I need the chnagelog").rationale
    assert '"chnagelog"' in rationale and "bother" not in rationale
    assert "<" not in shared.classify("rename `<b>levy</b>` to tax").rationale


def test_a_question_in_the_repositorys_own_words_is_not_off_topic(repo, workspace):
    questions = ("why is there a rebate?", "why is there a late fee?", "what is a leg in a shipment?")
    repo.commit("Begin")
    assert workspace.classify(questions[-1]).intent == "invalid"
    repo.commit("Add prices", {"price.py": '"""A loyalty rebate, less the late fee of each shipment leg."""\n'})
    assert {workspace.classify(question).intent for question in questions} == {"question"}
    assert workspace.classify("when is the new Zelda release?").intent == "invalid"


def test_a_sure_route_calls_no_model_and_builds_no_code_index(store_path):
    model = ScriptedModel("")
    with Workspace(store_path, model=model) as workspace:
        for prompt in (
            "release notes for 1.2",
            "handover for Zorblax Quux",
            "architecture overview",
            "order me a pizza",
        ):
            assert workspace.classify(prompt).confidence >= THRESHOLD
        assert not model.requests and not list(workspace.repository.folder.glob("code*"))


def test_the_model_chooses_among_the_likely_intents(store_path, unsure):
    model = ScriptedModel(lambda request: {"intent": request.schema["properties"]["intent"]["enum"][1]})
    with Workspace(store_path, model=None) as alone, Workspace(store_path, model=model) as helped:
        guess, route = alone.classify(UNCLEAR), helped.classify(UNCLEAR)
    choices = model.requests[0].schema["properties"]["intent"]["enum"]
    assert choices[0] == guess.intent and len(choices) <= 4
    assert (route.intent, route.decided_by) == (choices[1], "model")


@pytest.mark.parametrize("reply", ["{{{", {"intent": "dance"}])
def test_a_bad_reply_leaves_the_best_guess(store_path, unsure, reply):
    with Workspace(store_path, model=ScriptedModel(reply)) as workspace:
        assert workspace.classify(UNCLEAR).decided_by == "heuristics"


@pytest.mark.parametrize(("named", "person"), [("stone", "Kim Stone"), ("Ada Quill", None), ("papers", None)])
def test_what_the_model_names_must_be_in_the_prompt_and_the_repository(store_path, unsure, named, person):
    model = ScriptedModel({"intent": "handover", "person": named, "feature": "unicorns"})
    with Workspace(store_path, model=model) as workspace:
        route = workspace.classify("handover papers stone unicorns")
    assert (route.decided_by, route.person, route.feature) == ("model", person, None)


def test_the_real_model_keeps_to_the_schema(store_path, unsure, real_ollama):
    job = Job()
    with Workspace(store_path, model=real_ollama) as workspace:
        assert workspace.classify(UNCLEAR, job=job).decided_by == "model", job.warnings


@pytest.mark.parametrize(("prompt", "why"), [(" \n", "empty"), ("x " * 500_000, "limit")], ids=["empty", "megabyte"])
def test_empty_and_huge_prompts(shared, prompt, why):
    route = shared.classify(prompt)
    assert route.intent == "invalid" and why in route.rationale


@pytest.mark.parametrize("piece", ["a", "a.", "a-", "`", "\n  ", "1.", "a@", "Ada ", "v1.2 ", "/", "é\u0301", "+"])
def test_a_prompt_at_the_limit_is_routed(shared, piece):
    assert shared.classify("x" + piece * (LONGEST_PROMPT // len(piece) - 1)).intent in DESTINATIONS


PIECES = [
    *"notes handover since from to for and the last release before two releases 1.2 v1.3.0 9.9 rc1 .. ... HEAD".split(),  # noqa: SIM905
    *"Ada Kim 's will @x a@b.co , ? - leaving March 31 ago week version store/ ` \n \x00 \udce9 ² İ <tag> X".split(" "),  # noqa: SIM905
]


@given(
    st.one_of(st.text(), st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join)),
    st.sampled_from([name for name in DESTINATIONS if name != "invalid"]),
)
def test_whatever_is_typed_a_route_names_only_what_exists(shared, prompt, intent):
    for forced in (None, intent):
        route = route_prompt(shared, prompt, Job(), chosen=forced).route
        assert route.intent in DESTINATIONS and 0 <= route.confidence <= 1
        assert {route.from_, route.to} <= {None, "HEAD", *(row[0] for row in store.WORK)}
        assert route.person in {None, *(row[1].partition(" <")[0] for row in store.WORK)}


@given(st.text())
def test_words_know_where_they_came_from(prompt):
    assert all(prompt[word.start : word.end] == word.written != "" for word in split(prompt))
