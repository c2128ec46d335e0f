"""Questions as people type them: with slips, in two sentences, or so that they look like general ones."""

import pytest

from repotell import RequestError, Workspace
from repotell.engine.chat.dispatch import dispatch
from repotell.engine.chat.reply import Request
from repotell.engine.routing.route import Route
from repotell.job import Job

RECEIPTS = '''WIDTH = env("RECEIPT_WIDTH", int, 42)
DEFAULT_LOG_LEVEL = logging.WARNING


def detect_language(receipt):
    """Guess the language of a receipt."""
    return "fr" if "merci" in receipt else "en"


def serialize_total(total):
    return str(total)
'''
MANUAL = "# Printing\n\nA receipt is printed while the drawer is open.\n"


@pytest.fixture
def till(repo):
    repo.commit("Start", {"till/receipts.py": RECEIPTS, "README.md": MANUAL})
    with Workspace(repo.path, None) as workspace:
        yield workspace


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("where is the langauge of a receipt detected?", "“langauge” was read as “language”"),
        ("where is the total serialised?", "`serialize_total`"),
        ("I haven't configured anything. How wide is a receipt?", "`42`"),
        ("what is the default log level?", "`logging.WARNING`"),
        ("receipt width if i dont set one?", "`WIDTH` is set to `42`"),
        ("receipt width with no config", "`WIDTH` is set to `42`"),
    ],
)
def test_it_is_understood(till, question, said):
    answer = till.answer(question)
    assert answer.found and said in answer.markdown and "mentions" not in answer.markdown


def test_a_feature_that_nothing_mentions_is_not_found(till):
    assert not till.answer("how do I show the spinner while a receipt is printed?").found


def test_without_a_model_what_may_be_a_question_is_answered_if_it_can_be(till):
    def ask(prompt, confidence):
        route = Route(kind="coding", confidence=confidence, alternatives=("question", "task"))
        return dispatch(till, Request(prompt, route), Job())

    reply = ask("code that guesses the language of a receipt", 0.8)
    assert "detect_language" in reply.markdown and "needs a model" in reply.warnings[-1]
    for prompt, confidence in [("code that guesses the language of a receipt", 0.99), ("a Kafka consumer", 0.8)]:
        with pytest.raises(RequestError, match="needs a model"):
            ask(prompt, confidence)


def test_the_project_goes_by_its_origins_name_whatever_its_folder_is_called(repo):
    repo.commit("Start", {"app.py": "class Kiosk:\n    def validate(self):\n        pass\n"})
    repo.git("remote", "add", "origin", "git@example.com:shops/kiosk.git")
    with Workspace(repo.path, None) as workspace:
        assert not workspace.answer("How does Kiosk validate SAML assertions?").found


WAITING = """LONGEST = sys.maxsize / 2


class RandomWait:
    def __init__(self, max=1):
        self.max = max


class ExponentialWait:
    def __init__(self, max=LONGEST, on_sleep=None):
        self.max = max
        self.on_sleep = on_sleep

    def sleep(self):
        queue_action(self.on_sleep)


def queue_action(action):
    ACTIONS.append(action)
"""


@pytest.fixture
def waiting(repo):
    repo.commit("Start", {"retry/wait.py": WAITING})
    with Workspace(repo.path, None) as workspace:
        yield workspace


@pytest.mark.parametrize(
    "question", ["draw a sequence diagram of ExponentialWait.sleep", "how does `sleep` work, as a flowchart?"]
)
def test_a_diagram_shows_the_calls_of_what_is_asked_about(waiting, question):
    answer = waiting.answer(question)
    assert answer.found and "mentions" not in answer.markdown
    assert "p0->>p1: ExponentialWait.sleep\n  p1->>p1: queue_action\n" in answer.markdown


def test_a_diagram_of_what_calls_nothing_says_what_is_nearest(till):
    markdown = till.answer("diagram of detect_language").markdown
    assert "`detect_language` is defined at" in markdown and "No calls were found to draw." in markdown


def test_a_default_that_is_computed_is_not_passed_over_for_a_namesake(waiting):
    opening = waiting.answer("default max for exponential wait").markdown.partition("\n")[0]
    assert "`ExponentialWait.__init__` defaults to `sys.maxsize / 2`" in opening


def test_a_callback_is_shown_where_it_is_passed_on(waiting):
    assert "queue_action(self.on_sleep)" in waiting.answer("what calls on_sleep").markdown


RUNNER = """pub mod outlier_detection;

fn run_benchmark(results: &mut Results) {
    // Results are saved after each benchmark, because a later one may fail.
    save_results(results);
}

fn save_results(results: &Results) {
    if results.is_empty() { return; }
}

#[test]
fn test_alone() { save_results(&Results::new()); }

#[cfg(test)]
mod tests {
    fn test_saving() { save_results(&Results::new()); }
}
"""
OUTLIERS = """/// Score each sample, for the detection of outliers.
pub fn outlier_scores(samples: &[f64]) -> f64 {
    if samples.is_empty() { 0.0 } else { samples[0] }
}
"""
WARNINGS = 'fn outliers_detected(n: u8) {\n    if n > 0 && n < 9 { warn("outliers were detected") }\n}\n'
MAN_PAGE = ".HP\n\\fB\\-\\-warmup\\fR\n.IP\nUse \\fB\\-\\-warmup\\fR because the disk cache starts cold.\n.HP\nMore.\n"


@pytest.fixture
def timer(repo):
    repo.commit("Start", {"src/main.rs": RUNNER, "src/outlier_detection.rs": OUTLIERS, "doc/timer.1": MAN_PAGE})
    repo.commit("Warn", {"src/warnings.rs": WARNINGS})
    with Workspace(repo.path, None) as workspace:
        yield workspace


@pytest.mark.parametrize(
    "question",
    [
        "hey, any idea why results are saved?",
        "whats the reason results are saved?",
        "why save after each benchmark rather than in a nightly spreadsheet upload",
    ],
)
def test_the_words_around_a_subject_need_not_be_in_the_code(timer, question):
    answer = timer.ask(question).result
    assert answer.found and "because a later one may fail" in answer.markdown.partition("\n")[0]
    assert "mentions" not in answer.markdown


def test_a_module_is_where_its_code_is_and_not_where_it_is_declared(timer):
    assert "`outlier_scores`" in timer.answer("outlier detection lives where").markdown.partition("\n")[0]


def test_a_test_in_a_source_file_is_not_named_as_a_caller(timer):
    assert "It is called by `run_benchmark`." in timer.answer("how does save_results work?").markdown


def test_a_man_page_is_quoted_without_its_markup(timer):
    assert "“Use --warmup because the disk cache starts cold.”" in timer.answer("why use --warmup?").markdown


def test_a_match_by_made_up_words_alone_is_called_a_guess(repo):
    usage = "def style_{}(text):\n    # As in: command <foo> [bar]\n    return text\n\n\n"
    repo.commit("Start", {"cli/help.py": usage.format("usage") + usage.format("term")})
    with Workspace(repo.path, None) as workspace:
        assert not workspace.answer("wheres the bit that turns --foo-bar into fooBar").found
