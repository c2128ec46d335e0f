"""Entry points, dependencies, settings, commands and counts are stated only where the repository bears them out."""

from types import SimpleNamespace

import pytest

from repotell.engine.documents.overview.layout import SHORT_PAGE
from repotell.engine.text.templates import render
from support.repos import BRUNO
from support.sources import ruby_class


def test_an_example_in_a_comment_reads_no_variable(overview_of):
    code = '/*\n\tkey := os.Getenv("KEY")\n*/\npackage post\nvar limit = os.Getenv("LIMIT")\n'
    assert [(setting.name, setting.line) for setting in overview_of({"doc.go": code}).settings] == [("LIMIT", 5)]


def test_a_request_is_not_the_environment(overview_of):
    code = "import os\ndef app(environ):\n    return environ['PATH_INFO'], os.environ['LIMIT']\n"
    assert [setting.name for setting in overview_of({"web.py": code}).settings] == ["LIMIT"]


@pytest.mark.parametrize(
    "files",
    [
        {"Run.kt": "fun Command.main(args: Array<String>) {}\n"},
        {"post.gemspec": "", "lib/post.rb": "X = 1", "bin/smoke.rb": "#!/usr/bin/env ruby\nputs X\n"},
        {"post/util/Maker.java": "class Maker { public static void main(String[] a) {} }"},
        {"post-tutorials/Main.java": "class Main { public static void main() {} }", "post/Van.java": "class Van {}"},
        {"README.md": "`new Van()`", "src/Van.php": "<?php\nclass Van {}\n"},
    ],
)
def test_a_guess_or_a_helper_is_not_shown_as_the_way_in(overview_of, files):
    markdown = overview_of(files).markdown
    assert "**Program" not in markdown and "**Library" not in markdown


def test_only_what_is_always_needed_is_a_dependency(overview_of):
    peers = '"peerDependencies": {"react": "1", "immer": "1"}, "peerDependenciesMeta": {"immer": {"optional": true}}'
    files = {"package.json": f"{{{peers}}}", "requirements.txt": "mkdocs", "a.js": "go()", "b.js": "go()"}
    assert "**Depends on:** `react`\n" in overview_of(files).markdown


def test_a_choice_among_values_is_no_place_for_settings(overview_of):
    code = "import os\nclass Options(Enum):\n    A = 1\n    B = 2\n    C = 3\n    D = 4\nos.getenv('_POST_DIR')\n"
    overview = overview_of({"kinds.py": code, "use.py": "from kinds import Options\nOptions.A\n", "config.yml": "a: 1"})
    assert [setting.name for setting in overview.settings] == ["_POST_DIR"]


def test_the_counts_of_commits_are_those_of_the_log(repo, workspace):
    for number in range(5):
        repo.commit("Fix redirect", {"wire.py": f"class Redirect:\n    size = {number}\n"}, BRUNO)
        repo.commit("Fix cookie", {"store.py": f"class Cookie:\n    size = {number}\n"})
        if number < 4:
            repo.commit("Tidy", {"store.py": f"class Cookie:\n    size = -{number}\n"}, BRUNO)
    repo.commit("Thank the supercookie team", {"README.md": "Hi"})
    repo.commit("docs: tell of redirects", {"README.md": "Hello"})
    rows = {(row.topics, row.touching, row.commits, row.ask) for row in workspace.overview().starting_points}
    assert rows == {(("redirect",), 5, 6, ("Bruno Vale",)), (("cookie",), 5, 5, ())}


def test_a_small_library_with_every_section_fits_two_screens(repo, workspace):
    names = ["Office", "Counter", "Scale", "Stamp", "Sorter", "Depot", "Route", "Driver", "Gate", "Door"]
    work = "".join(f"        x = x * {number} + len(str(x))\n" for number in range(12))
    files = {
        "README.md": "Post is a parcel service.\n\n```python\nfrom post import Office\nOffice().send(1)\n```\n",
        "pyproject.toml": '[project]\nname = "post"\ndependencies = ["httpx"]\n[tool.pytest]\na = 1\n',
        "post/__init__.py": "from .office import Office\n",
        "post/config.py": "import os\nclass Config:\n    a = os.getenv('POST_A')\n    b = 1\n    c = 2\n    d = 3\n",
    }
    for place, name in enumerate(names):
        others = [other for other in names if other != name]
        onward = f"{names[place + 1]}().send(x)" if names[place + 1 :] else "x"
        files[f"post/{name.lower()}.py"] = (
            "".join(f"from .{other.lower()} import {other}\n" for other in others)
            + f"class {name}:\n    def send(self, x):\n{work}        return {onward}\n"
            + f"    def weight{name}(self): ...\n    def refund{name}(self): ...\n"
            + f"class {name}Rule(ABC):\n    @abstractmethod\n    def check(self): ...\n"
            + "".join(f"class {name}{case}({name}Rule):\n    def check(self): ...\n" for case in "AB")
        )
    files["README.md"] += " ".join(f"`{name}Rule`" for name in names)
    repo.commit("Start", files)
    for number in range(4):
        for name, topic in zip(names, ("tariff", "customs", "barcode", "insurance"), strict=False):
            path = f"post/{name.lower()}.py"
            repo.commit(f"Fix {topic}", {path: f"{files[path]}class {topic.title()}:\n    size = {number}\n"})
    markdown = workspace.overview().markdown
    assert markdown.count("\n## ") == 5 and markdown.count("\n") <= SHORT_PAGE


@pytest.mark.parametrize(("name", "kind"), [("showcase", "script"), ("cli", "program")])
def test_a_module_of_a_library_that_can_run_alone_is_no_program(overview_of, name, kind):
    files = {
        "pyproject.toml": '[project]\nname = "post"\n',
        "post/__init__.py": "from .office import send\n",
        "post/office.py": "def send(): ...\n",
        f"post/{name}.py": "from .office import send\nif __name__ == '__main__':\n    send()\n",
    }
    assert [entry.kind for entry in overview_of(files).entry_points if name in entry.path] == [kind]


def test_the_legend_of_a_flow_with_a_callback_is_a_sentence():
    flow = SimpleNamespace(steps=(SimpleNamespace(way="callback"),))
    page = SimpleNamespace(draws_flows=False, flows=[])
    assert "Each step calls or hands on those" in render("overview_flows", facts={"flows": [flow]}, page=page)


def test_the_test_command_runs_the_whole_suite(overview_of):
    tasks = "RSpec::Core::RakeTask.new(:spec)\nRake::TestTask.new(:test)\ntask default: [:spec, :test]\n"
    overview = overview_of({"Rakefile": tasks, "lib/van.rb": ruby_class("Post", "Van")})
    assert [one.command for one in overview.commands if one.purpose == "Test"] == ["bundle exec rake"]
