"""Questions about the history and the project, asked as a user would and checked against what was committed."""

import re

import pytest

from repotell import Workspace
from repotell.engine.documents.answer import reader
from repotell.engine.documents.answer.queries import running
from support.repos import BRUNO, CHEN, DAY
from support.scripted import ScriptedModel

PROJECT = """[project]
name = "till"
license = "MIT"
requires-python = ">={}"
dependencies = ["httpx>=0.27", "attrs"]
[project.optional-dependencies]
pdf = ["reportlab"]
[dependency-groups]
dev = ["pytest"]
"""
CHANGELOG = """# Changelog

## 1.1.0

- Remove what was deprecated:
  - The `strict_mode` argument of `Till`.
- Support for gift vouchers.

## 1.0.0

- Deprecate `strict_mode`, which will be removed soon.
"""
CART = "def add_item(cart):\n    return cart\n"
OPTIONS = 'OPTIONS = ["--dry-run"]\n'


@pytest.fixture
def till(repo):
    first = {"till/cart.py": CART, "till/tax.py": "RATE = 1\n", "pyproject.toml": PROJECT.format("3.9")}
    repo.commit("Start", first | {"till/old.py": "def f(strict_mode):\n    pass\n"}, tag="v1.0.0")
    repo.commit("Round the rate (#12)", {"till/tax.py": "RATE = 2\nCAP = 3\nFLOOR = 0\n"}, author=BRUNO)
    repo.commit("Let people try", {"till/options.py": OPTIONS, "till/old.py": None}, author=BRUNO)
    repo.commit("Modernise", {"pyproject.toml": PROJECT.format("3.10"), "CHANGELOG.md": CHANGELOG}, tag="v1.1.0")
    repo.commit("Raise the cap", {"till/tax.py": "RATE = 2\nCAP = 4\nFLOOR = 0\n"}, author=CHEN)
    repo.commit("Tidy the cart", {"till/cart.py": CART + "# Done.\n"}, author=BRUNO)
    with Workspace(repo.path, None) as workspace:
        yield workspace


LEADS = {
    "what did Bruno Vale work on?": ["**Bruno Vale**", "till/tax.py", "3 commits"],
    "What did Bruno Vale own?": ["till/tax.py", "2 of 3 lines"],
    "summarise Chen Yu's contributions": ["till/tax.py", "1 commit"],
    "who should I ask about the tax code?": ["Ask **Bruno Vale**", "till/tax.py", "67%"],
    "I keep seeing Chen Yu in the log. What did they build?": ["till/tax.py", "1 commit"],
    "I need add_item(). What's the oldest version I can pin?": ["added in **v1.0.0**"],
    "which files have the most churn?": ["till/tax.py", "most commits"],
    "who wrote add_item?": ["**Ada Quill** wrote"],
    "who wrote #12?": ["Round the rate", "**Bruno Vale**", "**v1.1.0**"],
    "is #12 in 1.0.0?": ["No, v1.0.0 does not"],
    "when was --dry-run added?": ["**v1.1.0**", "Let people try"],
    "which release removed strict_mode?": ["removed in **v1.1.0**", "Let people try"],
    "which version deprecated strict_mode?": ["deprecated in **v1.0.0**"],
    "when was add_item removed?": ["has not been removed"],
    "when did gift vouchers ship?": ["**v1.1.0**"],
    "when was Python 3.9 support dropped?": ["**v1.1.0**", "Modernise"],
    "when was till/old.py deleted?": ["**v1.1.0**", "Let people try"],
    "what changed in till/tax.py since 1.0?": ["**2 commits**", "shipped in v1.1.0, with 1 not released yet"],
    "has options.py changed since v1.1.0?": ["Nothing changed", "Let people try"],
    "who made the most commits in 2024?": ["**Bruno Vale**", "3 of 6"],
    "which source file was changed most?": ["`till/tax.py`", "3 of 6"],
    "how many commits are there since v1.1.0?": ["**2 commits**"],
    "how many commits were made in 2019?": ["**no commits**"],
    "how many contributors are there?": ["**3 people**"],
    "who made the first commit?": ["**Ada Quill**", "Start"],
    "how many Python files are there?": ["**3 Python files**"],
    "how many python files are there?": ["**3 Python files**"],
    "how many commits touched the cart code in 2024?": ["**2 commits** to", "till/cart.py"],
    "who worked on the options code in 2024?": ["**Bruno Vale**", "till/options.py", "1 of 1"],
    "roughly how many unique people have contributed?": ["**3 people**"],
    "total lines": ["lines**"],
    "how many releases are there?": ["**2 releases**"],
    "what is the latest release?": ["**v1.1.0**, the latest release"],
    "what language is this written in?": ["**Python**"],
    "what are the runtime dependencies?": ["**2 runtime dependencies**", "`httpx >=0.27` and `attrs`"],
    "does it depend on reportlab?": ["optional"],
    "what is the minimum Python version?": ["**Python 3.10**", "pyproject.toml:4"],
    "does it support Python 3.9?": ["Not by its own account"],
    "what licence is this under?": ["**MIT**"],
    "how do I run the tests?": ["`pytest`"],
    "top committer 2024": ["**Bruno Vale**", "in 2024"],
    "2019 commit count": ["**no commits** in 2019"],
    "tax.py changes v1.1.0..HEAD": ["**1 commit** since v1.1.0"],
    "im on 1.1.0, whats different in till/tax.py now": ["**1 commit** since v1.1.0"],
    "what changed in till/tax.py in 1.1.0?": ["**1 commit** in v1.1.0."],
    "last time anyone touched tax.py": ["**Chen Yu** last changed"],
    "whose code is tax.py mostly": ["**Bruno Vale** wrote most"],
    "is the project abandoned": ["the latest release"],
    "how many ppl have committed?": ["**3 people**"],
    "is attrs still a dep": ["`attrs` is among its runtime"],
    "longest file": ["The longest file is"],
    "httpx version": ["`httpx` is among its runtime dependencies, at **"],
    "python 3.9 ok?": ["Not by its own account"],
    "cmd for the tests?": ["`pytest`"],
}


def test_the_first_sentence_answers_and_no_code_is_indexed(till, monkeypatch, subtests):
    monkeypatch.setattr(reader, "corpus", lambda *_: pytest.fail("The code was indexed."))
    for question, facts in LEADS.items():
        with subtests.test(question):
            reply = till.ask(question)
            lead, *_, last = reply.markdown.strip().split("\n")
            assert [fact for fact in facts if fact not in lead] == [], lead
            assert reply.result.found and last.startswith("*Read as: ")


@pytest.mark.parametrize("question", ["is the project slow", "is this fast?", "is it threadsafe"])
def test_the_shape_of_a_question_alone_does_not_make_it_a_query(till, question):
    assert "*Read as" not in till.answer(question).markdown


@pytest.mark.parametrize("question", ["how many tests", "how many typos are there?", "oldest file"])
def test_what_is_not_counted_gets_no_other_count_instead(till, question):
    assert not re.search(r"\d (?:commits|files)", till.answer(question).markdown)


@pytest.mark.parametrize("words", ["on weekends", "in Python"])
def test_a_count_says_what_it_could_not_narrow_by(till, words):
    answer = till.answer(f"how many commits were made {words}?")
    assert not answer.found and answer.markdown.startswith(f"“{words[3:]}” names no file or folder, and was left out")


def test_a_topic_beside_a_path_is_not_said_to_name_no_file(till):
    answer = till.answer("how many commits touched the cart code in till/tax.py?")
    assert not answer.found and answer.markdown.startswith("“cart” was left out of the count.")


def test_a_namesake_with_no_such_commits_is_not_meant(repo):
    repo.commit("Start", {"a.py": "A = 1\n"}, author=BRUNO)
    repo.commit("Go on", {"b.py": "B = 1\n"}, author="Bruno Hale <hale@example.com>")
    with Workspace(repo.path, None) as workspace:
        assert workspace.answer("what did Bruno work on in b.py?").markdown.startswith("**Bruno Hale** worked")


def test_what_was_spoken_of_long_before_was_not_added_then(repo):
    repo.commit("Serve the control panel on a socket", {"a.py": "A = 1\n"})
    repo.clock += 700 * DAY
    repo.commit("Add TLS for the control panel", {"a.py": "A = 2\n"})
    with Workspace(repo.path, None) as workspace:
        answer = workspace.answer("who added the control panel?")
    assert not answer.found and "on a socket" in answer.markdown.partition("\n")[0]


def test_a_feature_does_not_go_with_its_docs(repo):
    repo.commit("Start", {"app.py": "PY2 = True\n", "docs/conf.py": "PY2 = True\n"})
    repo.commit("Remove py2 shims", {"app.py": "A = 1\n"}, author=BRUNO)
    repo.commit("Remove py2 shims from docs", {"docs/conf.py": "A = 1\n"}, author=CHEN)
    with Workspace(repo.path, None) as workspace:
        assert workspace.answer("who removed the py2 shims?").markdown.startswith("**Bruno Vale** removed")


def test_who_is_not_answered_by_a_release_alone(till):
    answer = till.answer("who added gift vouchers?")
    assert not answer.found and "not known by whom" in answer.markdown


def test_a_reviewer_is_named_only_by_a_trailer(till, repo):
    unknown = till.answer("who reviewed #12?")
    assert not unknown.found and unknown.markdown.startswith("Its messages name no reviewer")
    repo.commit("Lower the floor (#13)\n\nReviewed-by: Dana Roe <dana@example.com>", {"till/tax.py": "FLOOR = -1\n"})
    assert till.answer("who approved #13?").markdown.startswith("It was reviewed by **Dana Roe**.")


def test_a_folder_narrows_a_ranking_without_being_called_one(repo):
    for number in range(3):
        repo.commit("Note", {"notes.py": f"N = {number}\n"} | ({} if number else {"src/app.py": "A = 1\n"}))
    with Workspace(repo.path, None) as workspace:
        assert workspace.answer("which file under src changed most?").markdown.startswith("**`src/app.py`**")


def test_a_file_is_found_by_words_that_its_name_runs_together(repo):
    repo.commit("Start", {"src/export/mod.rs": "mod orgmode;\n// The org mode exporter, and others.\n" * 9})
    repo.commit("Add a format", {"src/export/orgmode.rs": "fn table() {}\n"}, author=BRUNO)
    with Workspace(repo.path, None) as workspace:
        assert workspace.answer("who wrote the org-mode exporter?").markdown.startswith("**Bruno Vale** wrote")


def test_changes_are_listed_under_their_release(till):
    text = till.answer("what changed in till/tax.py since 1.0?").markdown
    order = [text.index(part) for part in ("**Not released yet**", "Raise the cap", "**v1.1.0**", "Round the rate")]
    assert order == sorted(order) and "Start" not in text


def test_what_cannot_be_served_says_so_and_offers_the_nearest(till):
    for question, offer in [
        ("who wrote till/ghost.py?", "There is no `till/ghost.py`"),
        ("what did Zebediah Frobnitz work on?", "Ada Quill"),
        ("what changed in till/tax.py since 7.7?", "v1.1.0"),
        ("how many stars does it have?", "unmerged"),
        ("who wrote #99?", "git fetch"),
    ]:
        answer = till.answer(question)
        assert offer in answer.markdown and not answer.found


def test_a_shallow_clone_names_no_main_author_from_the_little_that_it_has(repo, till):
    with Workspace(repo.clone("shallow", "--depth=2").path, None) as workspace:
        assert not workspace.answer("who wrote till/cart.py?").found


def test_branches(repo, till):
    repo.branch("feature/refunds")
    repo.commit("Refund")
    assert "**1 branch** with commits that the trunk lacks: `feature/refunds`" in (
        till.answer("which branches are unmerged?").markdown
    )
    assert "**feature/refunds**" in till.answer("which branch am I on?").markdown


def test_a_name_is_traced_into_the_merge_that_brought_it(repo, till):
    trunk = repo.git("branch", "--show-current").strip()
    repo.branch("side")
    added = repo.commit("Work", {"till/refund.py": "def refund_all():\n    pass\n"}, author=CHEN)
    repo.commit("More work")
    repo.switch(trunk)
    repo.git("merge", "--no-ff", "--no-edit", "side")
    assert till.answer("who added refund_all?").sources[0].commit == added


def test_another_packages_tag_is_not_the_projects_release(repo, till):
    repo.commit("Add a helper", {"packages/helper/package.json": '{"name": "helper"}'}, tag="helper@0.1.0")
    assert "in no release yet" in till.answer("who last changed till/cart.py?").markdown


@pytest.mark.parametrize(
    ("files", "said"),
    [
        (
            {"x.gemspec": 's.name = "x"\ns.add_dependency "nio4r", "~> 2.0"\ns.add_development_dependency "rake"\n'},
            "**1 runtime dependency**: `nio4r ~> 2.0`",
        ),
        (
            {
                "pom.xml": "<project><artifactId>x</artifactId><properties><v>3</v></properties><dependencies>"
                "<dependency><groupId>a</groupId><artifactId>b</artifactId><version>${v}</version></dependency>"
                "<dependency><groupId>c</groupId><artifactId>d</artifactId><scope>test</scope></dependency>"
                "</dependencies></project>"
            },
            "**1 runtime dependency**: `a:b 3`",
        ),
        (
            {"build.gradle": "implementation 'a:b:1'\ntestImplementation 'c:d:2'\njmhApi 'e:f:3'\n"},
            "**1 runtime dependency**: `a:b 1`",
        ),
        (
            {"Gemfile": 'gem "rack", ">= 2", "< 4"\ngroup :test do\n  gem "rspec"\nend\ngem "pry", group: :test\n'},
            "**1 runtime dependency**: `rack >= 2, < 4`",
        ),
    ],
    ids=["gems", "maven", "gradle", "bundler"],
)
def test_dependencies_in_build_files(repo, files, said):
    repo.commit("Start", files)
    with Workspace(repo.path, None) as workspace:
        assert said in workspace.answer("what are the runtime dependencies?").markdown


def test_what_a_request_did_opens_with_a_sentence(till):
    assert "“Round the rate" in till.answer("what did #12 do?").markdown.partition("\n")[0]
    assert "was made by Bruno Vale on " in till.ask("what did #12 do?").markdown


def test_a_parent_that_only_gathers_modules_is_passed_over(repo):
    name, needs = repo.path.name, "<dependency><groupId>a</groupId><artifactId>b</artifactId></dependency>"
    module = f"<project><artifactId>{name}</artifactId><dependencies>{needs}</dependencies></project>"
    parent = f"<project><artifactId>{name}-parent</artifactId></project>"
    repo.commit("Start", {"pom.xml": parent, f"{name}/pom.xml": module})
    with Workspace(repo.path, None) as workspace:
        assert "**1 runtime dependency**: `a:b`" in workspace.answer("what are the runtime dependencies?").markdown


def test_an_event_is_dated_only_by_words_that_tell_of_it(repo, till):
    repo.commit("Add an id to each task", {"till/jobs.py": "def task_id():\n    pass\n"}, tag="v1.2.0")
    assert not till.answer("which release stabilized task::id?").found
    repo.commit("Stabilize task::id", {"till/jobs.py": "def task_id():\n    return 1\n"}, tag="v1.3.0")
    assert "stabilised in **v1.3.0**" in till.answer("which release stabilized task::id?").markdown
    repo.commit("Add a discount to receipts", {"till/receipt.py": "OFF = 1\n"}, tag="v1.4.0")
    assert "added in **v1.4.0**" in till.answer("when did receipts gain a discount?").markdown


@pytest.mark.parametrize(
    "question", ["what's the default prefix for SecureJSON?", "which library draws the loyalty stamp carousel?"]
)
def test_a_query_that_fits_badly_is_left_to_the_code(till, question):
    assert "Read as" not in till.answer(question).markdown


def test_a_model_chooses_only_where_the_reading_is_unsure(repo, till, monkeypatch):
    def second(request):
        return {"operation": request.schema["properties"]["operation"]["enum"][1]}

    question = "who last changed till/tax.py?"
    with Workspace(repo.path, model := ScriptedModel(second)) as workspace:
        plain = workspace.answer(question).markdown
        assert not model.requests
        monkeypatch.setattr(running, "_SURE", 1.1)
        chosen = workspace.answer(question).markdown
        assert len(model.requests) == 1 and "as the model chose" in chosen and chosen != plain
    with Workspace(repo.path, ScriptedModel({"operation": "poetry"})) as workspace:
        assert workspace.answer(question, fresh=True).markdown == plain
