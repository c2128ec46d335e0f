from hypothesis import given
from hypothesis import strategies as st

from repotell import Job, Workspace
from repotell.engine.agent.edits.places import find_place
from repotell.engine.agent.edits.wording import readings

FILES = {
    "app/__init__.py": "",
    "app/text.py": "MAX_WIDTH = 80\ndef wrap(a): pass\ndef help(a): pass\ndef pad_left(a): pass\ndef twice(): pass\n",
    "app/page.py": "class Page:\n    def draw(self): pass\ndef twice(): pass\n",
    "tests/test_text.py": "import app.text\n",
    "README.md": "# App\n",
}
PLACES = {
    "Make wrap return a list": ("change", "app/text.py", "wrap"),
    "please make `wrap` faster": ("change", "app/text.py", "wrap"),
    "wrap crashes on None": ("change", "app/text.py", "wrap"),
    "pad_left('a') gives 'a', which is wrong": ("change", "app/text.py", "pad_left"),
    "Make wrap use pad_left": ("change", "app/text.py", "wrap"),
    "Add a width parameter to the wrap function": ("change", "app/text.py", "wrap"),
    "In Page.draw, skip empty pages": ("change", "app/page.py", "draw"),
    "Change twice in page.py to return 2": ("change", "app/page.py", "twice"),
    "Set the max width to 100": ("change", "app/text.py", "MAX_WIDTH"),
    "Fix the typos in README.md.": ("change", "README.md", None),
    "Add a method clear() to Page": ("add", "app/page.py", "Page"),
    "write a function pad_right in app/text.py that pads": ("add", "app/text.py", None),
    "Add a test for wrap": ("test", "tests/test_text.py", "wrap"),
    "rename wrap to fold and update its callers": ("rename", "app/text.py", "wrap"),
    "Remove the unused function pad_left": ("delete", "app/text.py", "pad_left"),
}
UNCLEAR = [
    "change it",
    "fix wrap",
    "fix the bug in pad_left",
    "change wrap and run the tests",
    "Make help output shorter",
    "Make the help print faster",
    "Make twice return 2",
    "Make wrap and pad_left accept None",
    "Make pad_left, wrap and help accept None",
    "Make pad_left's callers check for None",
    "Use pad_left in the page",
    "Log a warning wherever pad_left is called",
    "Make pad_left take a width, and add tests",
    "Move pad_left to app/page.py",
    "pad_left is too slow, why?",
    "Add a CLI for the functions in app/text.py",
    "Copy the title from README.md to app/text.py",
    "Add the title from README.md to app/text.py",
    "Remove the calls to pad_left",
    "Delete README.md",
    "Rename app/text.py to words.py",
    "Add a test for Page",
]


def test_a_task_has_one_place_or_none(repo):
    repo.commit("Start", FILES)

    def places(repository, _, job):
        found = {task: find_place(repository, job, task) for task in [*PLACES, *UNCLEAR]}
        return {task: (p.intent, p.path, p.symbol and p.symbol.definition.name) for task, p in found.items() if p}

    with Workspace(repo.path, None) as workspace:
        assert workspace.perform(places, Job()) == PLACES


@given(st.lists(st.sampled_from([*" ".join(PLACES).split(), "`", "(", "\n"]), max_size=12).map(" ".join))
def test_a_reading_names_only_what_the_task_says(task):
    for reading in readings(task):
        assert all(part in " ".join(task.replace("please", "").split()) for part in (reading.name, reading.new))
