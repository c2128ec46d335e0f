"""What the page explains, and what it must not claim."""

from collections import Counter
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repotell.engine.code.tasks import make_targets
from repotell.engine.documents.overview.layers import Links, draw, layers, layers_of
from repotell.engine.documents.overview.partition import Part

PROJECT = '[project]\nname = "post"\n'
POST = {
    "pyproject.toml": PROJECT,
    "post/__init__.py": "from .office import Office\n",
    "post/office.py": "import os\nfrom .carriers.base import Carrier\nfrom .config import Config\n"
    "from .parcels import Parcel\nREGION = 'POST_REGION'\n"
    'class Office:\n    """Office is the counter where parcels are sent."""\n    carrier: Carrier\n'
    "    def accept(self, config: Config):\n        # os.getenv('POST_OLD')\n        os.environ['POST_SET'] = '1'\n"
    "        return Parcel(os.getenv(REGION))\n    def close(self):\n        pass\n",
    "post/parcels.py": "class Parcel:\n    weight: int\n    def seal(self): ...\n    def weigh(self): ...\n",
    "post/config.py": "class Config:\n    host: str\n    port: int\n    retries: int\n    debug: bool\n",
    "post/carriers/__init__.py": "",
    "post/carriers/base.py": "from abc import ABC, abstractmethod\nfrom ..parcels import Parcel\nclass Carrier(ABC):\n"
    "    @abstractmethod\n    def deliver(self, parcel: Parcel): ...\n"
    "    def track(self): ...\n    def price(self): ...\n",
    **{
        f"post/carriers/{name.lower()}.py": f"from .base import Carrier\nclass {name}(Carrier):\n"
        "    def deliver(self, parcel): ...\n"
        for name in ("Ship", "Van")
    },
}


def test_types_layers_extension_points_and_settings(overview_of):
    overview = overview_of(POST)
    office = next(kind for kind in overview.types if kind.name == "Office")
    ties = {(relation.verb, name) for relation in office.relations for name in relation.types}
    assert office.summary == "The counter where parcels are sent."
    assert {("holds", "Carrier"), ("creates", "Parcel")} <= ties
    layers = {component.name: component.layer for component in overview.components}
    assert layers["office.py"] < layers["carriers/"] < layers["parcels.py"]
    [point] = overview.extension_points
    assert (point.name, point.methods, len(point.implementations)) == ("Carrier", ("deliver",), 2)
    assert [setting.name for setting in overview.settings] == ["Config", "POST_REGION"]
    assert overview.markdown.count("\n") < 100 and "Where changes start" not in overview.markdown


def test_a_fresh_page_passes_its_own_check(repo, workspace, overview_of):
    repo.write({"ARCHITECTURE.md": overview_of(POST).markdown})
    assert workspace.overview_check(repo.path / "ARCHITECTURE.md").stale == ()


def test_a_go_type_implements_an_interface_by_its_methods(overview_of):
    kinds = {
        f"{name.lower()}.go": f"package post\ntype {name} struct{{}}\n"
        f"func (x {name}) Send(to {to}) error {{ return nil }}\n"
        for name, to in (("Ship", "string"), ("Van", "string"), ("Radio", "int"))
    }
    interface = "package post\ntype Send interface {\n\tSend(to string) error\n}\nfunc Use(s Send) {}\n"
    [point] = overview_of({"go.mod": "module post\n", "post.go": interface, **kinds}).extension_points
    assert (point.methods, [one.name for one in point.implementations]) == (("Send",), ["Ship", "Van"])


def test_parts_that_lean_on_each_other_are_in_no_layers(overview_of):
    uses = "from {} import f, g, h\ndef {}():\n    f(g(h()))\n" + "def f(): ...\ndef g(): ...\ndef h(): ...\n"
    overview = overview_of({"a.py": uses.format("b", "a"), "b.py": uses.format("a", "b")})
    assert "ayer" not in overview.markdown and len(overview.diagram.edges) == 2


def test_where_changes_start_comes_from_what_commits_touch(repo, workspace):
    repo.commit("Start", POST | {"tests/test_scales.py": ""})
    for number in range(7):
        edit = f"# {number}\n"
        scales = {"post/parcels.py": POST["post/parcels.py"] + edit, "tests/test_scales.py": edit}
        repo.commit("Correct the weight", scales)
        repo.commit("Count retries", {"post/config.py": POST["post/config.py"] + edit})
        repo.commit("Fix a typo about the carrier", {"post/office.py": POST["post/office.py"] + edit})
    rows = {(row.topics, row.path, row.companions) for row in workspace.overview().starting_points}
    assert rows == {(("weight",), "post/parcels.py", ("tests/test_scales.py",)), (("retries",), "post/config.py", ())}


def test_the_projects_own_notes_are_used_but_not_a_saved_overview(repo, workspace):
    notes = "# Design\n\n- `post/carriers/`: The ways in which a parcel travels. And more.\n"
    repo.commit("Start", POST | {"docs/architecture.md": notes})
    overview = workspace.overview()
    assert "| The ways in which a parcel travels. |" in overview.markdown
    repo.write({"ARCHITECTURE.md": overview.markdown})
    assert [note.path for note in workspace.overview().notes] == ["docs/architecture.md"]


def test_what_serves_the_project_is_no_component_and_no_entry_point(overview_of):
    main = "def main(): ...\nif __name__ == '__main__':\n    main()\n"
    folders = (".editor/hooks", "docs_src/first", "tests-build", "sandbox", "scripts", "release", "performance")
    overview = overview_of(POST | {f"{folder}/run.py": main * 30 for folder in folders})
    assert all(component.path.startswith("post") for component in overview.components if not component.minor)
    assert [entry.kind for entry in overview.entry_points] == ["library"] and "run.py" not in overview.markdown


def test_an_unparsed_project_says_so_first_and_is_not_ranked_by_the_rest(overview_of):
    overview = overview_of({"core/Main.hs": "main = 1\n" * 90, "glue/Info.java": "class Info {\n}\n" * 5})
    assert overview.markdown.split("\n")[2].startswith("**90% of this code")
    assert not (overview.key_modules or overview.types or overview.flow or overview.entry_points)
    assert overview.components[0].path == "core/Main.hs"


@pytest.mark.parametrize(
    ("files", "entries"),
    [
        (
            {
                "src/main/java/org/post/examples/Demo.java": "class Demo { public static void main(String[] a) {} }",
                "src/main/java/org/post/Van.java": "class Van {}",
            },
            [],
        ),
        ({"web/asgi.py": "class Transport: ...\n"}, []),
        ({"web/asgi.py": "application = make()\n"}, [("program", "web/asgi.py")]),
        (
            {"Cargo.toml": '[package]\nname = "post"', "src/lib.rs": "#[proc_macro_attribute]\npub fn main(a: T) {}"},
            [("library", "src/lib.rs")],
        ),
        (
            {
                "pyproject.toml": PROJECT + 'scripts = {post = "post:main"}',
                "post/__init__.py": "try:\n    from .cli import main\nexcept ImportError:\n    def main(): ...\n",
                "post/cli.py": "def main(): ...\n",
            },
            [("command", "post/cli.py"), ("library", "post/__init__.py")],
        ),
        (
            {"post/__init__.py": "from . import table", "post/table.py": "if __name__ == '__main__':\n    demo()\n"},
            [("library", "post/__init__.py"), ("script", "post/table.py")],
        ),
        (
            {
                "post.gemspec": "s.executables = ['post']",
                "bin/post": "run",
                "bin/console": "irb",
                "lib/post.rb": "X = 1",
            },
            [("command", "bin/post"), ("library", "lib/post.rb")],
        ),
    ],
)
def test_entry_points_rest_on_more_than_a_name(overview_of, files, entries):
    assert [(entry.kind, entry.path) for entry in overview_of(files).entry_points] == entries


@pytest.mark.parametrize(
    ("readme", "said"),
    [
        (
            "<table><tr><td>Acme sells the best anvils</td></tr></table>\n\nSends parcels _very_ far.",
            "Sends parcels very far.",
        ),
        (
            "# Post\n\n## Sponsors\n\nAcme sells the best anvils.\n\n## Install\n\nRun the usual thing.",
            "From the manifest.",
        ),
        ("# Post\n\nPost is a parcel service. It has two parts:\n\n- one", "Post is a parcel service."),
        ("> From the manifest.\n\n## Install\n\nPost 1 is not maintained.", "From the manifest."),
        ("docs/about.md", "Post is told of elsewhere."),
    ],
)
def test_the_introduction_is_about_the_project(overview_of, readme, said):
    files = {
        "pyproject.toml": f'{PROJECT}description = "From the manifest."',
        "docs/about.md": "Post is told of elsewhere.",
    }
    assert f"> {said} (" in overview_of(files | {"README.md": readme}).markdown


@pytest.mark.posix("symbolic links")
def test_a_readme_that_is_a_link_is_read(repo, workspace):
    repo.write({"packages/core/README.md": "Sends parcels far away.\n"})
    (repo.path / "README.md").symlink_to("packages/core/README.md")
    repo.commit("Start")
    assert "> Sends parcels far away." in workspace.overview().markdown


@pytest.mark.parametrize(
    ("makefile", "targets"),
    [
        ('all:\n\t@echo "Use: make test | less"\n\ntest:\n\tpytest\n', ["test"]),
        ("all: help\nhelp:\n\t@cat HELP\nbuild: ; @echo no\n", []),
        ("all: fmt test\nfmt:\n\tgofmt .\ntest:\n\tgo test\n", ["test"]),
        ("all:\n\t@grep '^[a-z]*:' Makefile | cut -d: -f1\n", []),
        ("all: $(BINARY)\ncheck := 1\n", ["all"]),
        ("build:\n\techo start && cc a.c\n", ["build"]),
    ],
)
def test_a_make_target_must_do_what_its_name_says(makefile, targets):
    assert [name for _, name, _ in make_targets(makefile)] == targets


def test_documented_scripts_come_before_the_usual_commands(overview_of):
    guide = "Run `scripts/test`, but not `scripts/build`.\n\n```\n$ ./scripts/setup.sh\n```\n"
    files = {"CONTRIBUTING.md": guide, "scripts/test": "x", "scripts/setup.sh": "x", "scripts/lint": "x", "tox.ini": ""}
    markdown = overview_of(POST | files).markdown
    assert "**Commands:** [`./scripts/setup.sh`](CONTRIBUTING.md#L4), [`scripts/test`]" in markdown
    assert "tox" not in markdown and "scripts/lint" not in markdown


def test_a_workspaces_private_tools_and_shared_versions_are_not_the_product(overview_of):
    root = (
        '[package]\nname = "post"\n[dependencies]\nclap.workspace = true\n'
        '[workspace]\nmembers = ["crates/*"]\ndependencies = {clap = "4", snapbox = "1"}\n'
    )
    tool = {
        "crates/ship/Cargo.toml": '[package]\nname = "ship"\npublish = false',
        "crates/ship/src/main.rs": "fn main() {}",
    }
    overview = overview_of({"Cargo.toml": root, "src/main.rs": "fn main() {}", **tool})
    assert [entry.name for entry in overview.entry_points] == ["post"]
    assert "**Depends on:** `clap`\n" in overview.markdown and "cargo test --workspace" in overview.markdown


def test_a_go_module_that_only_tests_import_is_no_dependency(overview_of):
    files = {
        "go.mod": "module post\nrequire (\n\tx.org/time v1\n\tx.org/net v1\n)\n",
        "post.go": 'package post\nimport "x.org/time/rate"\n',
        "post_test.go": 'package post\nimport "x.org/net"\n',
    }
    assert "**Depends on:** `x.org/time`\n" in overview_of(files).markdown


def test_a_library_with_no_front_file_is_entered_where_its_readme_does(overview_of):
    classes = {f"src/{name}.php": f"<?php\nclass {name} {{}}\n" for name in ("Client", "Mock")}
    tests = {f"tests/T{number}Test.php": "<?php\nnew Mock();\n" for number in range(4)}
    overview = overview_of({"README.md": "```php\n$client = new Client();\n```\n", **classes, **tests})
    assert [entry.path for entry in overview.entry_points] == ["src/Client.php"]


def test_a_variable_that_is_only_passed_to_a_child_is_no_setting(overview_of):
    code = 'import os\nos.environ["JOB_ID"] = "1"\nos.getenv("JOB_ID")\n'
    code += 'S = """\nos.getenv("INNER")\n"""\nos.getenv("LIMIT")\n'
    assert [setting.name for setting in overview_of({"work.py": code}).settings] == ["LIMIT"]


def test_a_circle_shares_a_layer_unless_one_link_is_far_the_weakest():
    links = Counter({(0, 1): 50, (1, 2): 40, (2, 3): 40, (3, 2): 20, (4, 2): 1, (2, 4): 9, (3, 4): 2})
    assert layers(5, links) == [1, 2, 3, 3, 4]


def test_a_rust_type_offers_its_own_methods_and_not_its_traits(overview_of):
    code = "struct Van { a: u8, b: u8 }\nimpl Van { fn drive(&self) {} }\nimpl Display for Van { fn fmt(&self) {} }\n"
    assert overview_of({"src/main.rs": code}).types[0].methods == ("drive",)


def test_two_layers_with_a_link_back_are_none():
    assert layers(2, Counter({(0, 1): 40})) == [1, 2]
    assert layers(2, Counter({(0, 1): 40, (1, 0): 2})) == [None, None]


def test_a_go_interface_with_a_private_method_cannot_be_extended(overview_of):
    kinds = "".join(f"type {name} struct{{}}\nfunc ({name}) event() {{}}\n" for name in "AB")
    code = f"package post\ntype Event interface {{\n\tevent()\n}}\nfunc Log(e Event) {{}}\n{kinds}"
    assert overview_of({"go.mod": "module post\n", "post.go": code}).extension_points == ()


def test_a_strong_arrow_does_not_give_way_to_a_weak_detour():
    parts = [Part(name, (name,)) for name in "abc"]
    diagram = draw(parts, "abc", Counter({(0, 2): 20, (0, 1): 4, (1, 2): 4}))
    assert ("n0", "n2") in {(edge.source, edge.target) for edge in diagram.edges}


@settings(max_examples=100, derandomize=True)
@given(st.dictionaries(st.permutations(range(6)).map(lambda order: tuple(order[:2])), st.integers(1, 30)))
def test_most_uses_between_layers_run_downwards(weights):
    found = layers(6, Counter(weights))
    steps = [(found[b] - found[a], weight) for (a, b), weight in weights.items() if found[a] and found[b]]
    assert 4 * sum(weight for step, weight in steps if step < 0) <= sum(weight for step, weight in steps if step > 0)


def test_a_ruby_constant_is_no_namesake_in_another_namespace(overview_of):
    files = {
        "lib/post/van.rb": "module Post\n class Van\n  def go\n   ::Process.pid\n"
        "   Chart.new\n   Post::Road.new\n  end\n end\nend\n",
        "lib/post/process.rb": "module Post\n class Process\n end\nend\n",
        "lib/post/road.rb": "module Post\n class Road\n end\nend\n",
        "lib/post/stats/chart.rb": "module Post\n module Stats\n  class Chart\n  end\n end\nend\n",
    }  # fmt: skip
    assert [tuple(pair) for pair in overview_of(files).imports] == [("lib/post/van.rb", "lib/post/road.rb")]


def test_an_application_in_which_a_gem_is_tried_is_no_component(overview_of):
    code = "class Van\n def go\n  1\n end\nend\n"
    files = {"post.gemspec": "", "lib/post.rb": code, "shop/Gemfile": "", "shop/app/cart.rb": code * 9}
    assert [one.path for one in overview_of(files).components if not one.minor] == ["lib/post.rb"]


def test_a_web_application_starts_where_its_page_loads_it(overview_of):
    files = {
        "package.json": '{"private": true}',
        "README.md": "# Shop\n\nSee `App.vue`.\n",
        "index.html": '<script type="module" src="/src/main.ts"></script>',
        "src/main.ts": "import App from './App.vue'\n",
        "src/App.vue": "<script>const a = 1</script>\n",
    }
    assert [(entry.kind, entry.path) for entry in overview_of(files).entry_points] == [("program", "src/main.ts")]


def test_the_first_of_an_examples_imports_need_not_be_the_way_in(overview_of):
    files = {
        "README.md": "```php\nuse Level;\nuse Writer;\nnew Writer(Level::Low);\n```\n",
        "src/Level.php": "<?php\nclass Level {}\n",
        "src/Writer.php": "<?php\nclass Writer {\n function write() {}\n}\n",
    }
    assert [entry.path for entry in overview_of(files).entry_points] == ["src/Writer.php"]


@pytest.mark.parametrize(
    ("manifest", "build"), [("Package.swift", "swift build"), ("build.sbt", "sbt compile"), ("mix.exs", "mix compile")]
)
def test_a_languages_own_build_comes_before_cmake(overview_of, manifest, build):
    markdown = overview_of({manifest: "\n", "CMakeLists.txt": "\n", "a.c": "int a;\n"}).markdown
    assert f"[`{build}`]({manifest})" in markdown and "cmake -B" not in markdown


def uses(**used):
    """Only as much of a graph as layers need."""
    return SimpleNamespace(uses={name: dict.fromkeys(others, 9) for name, others in used.items()})


def test_back_ends_and_plugins_are_in_no_layer():
    parts = [Part(path, (f"{path}/a",)) for path in ("api", "core", "src/sys/unix", "src/sys/windows", "plugins")]
    links = Links({(0, 1): 9, (2, 1): 9, (3, 1): 9, (4, 0): 9})
    assert layers_of(uses(), parts, links) == [1, 2, None, None, None]


def test_a_part_is_below_what_uses_it_through_a_smaller_one():
    parts = [Part(name, (name,)) for name in ("main", "printer", "text")]
    graph = uses(main=["controller"], controller=["printer"])
    assert layers_of(graph, parts, Links({(0, 2): 9, (1, 2): 9})) == [1, 2, 3]


def test_a_nested_types_options_are_not_the_projects_settings(overview_of):
    fields = "".join(f"  public int {name};\n" for name in "abcd")
    files = {"config/Config.java": f"public class Config {{\n public static class Options {{\n{fields} }}\n}}\n"}
    assert "Options" not in [setting.name for setting in overview_of(files).settings]


def test_a_type_is_not_said_to_return_what_only_its_base_or_a_protected_method_does(overview_of):
    methods = "".join(f" public function {name}() {{}}\n" for name in "abc")
    files = {
        "src/Parcel.php": f"<?php\nclass Parcel {{\n{methods}}}\n",
        "src/Base.php": "<?php\nclass Base {\n public function last(): Parcel {}\n}\n",
        "src/Van.php": f"<?php\nclass Van extends Base {{\n{methods} protected function d(): Parcel {{}}\n}}\n",
    }
    types = {kind.name: kind.relations for kind in overview_of(files).types}
    assert "Parcel" in types and types["Van"] == ()


def test_a_files_own_name_is_no_topic(repo, workspace):
    defined = {"client": "Client", "wire": "Redirect", "store": "Cookie"}
    for number in range(4):
        for file, name in defined.items():
            repo.commit(f"Fix {name.lower()}", {f"{file}.py": f"class {name}:\n    size = {number}\n"})
    assert sorted(point.topics for point in workspace.overview().starting_points) == [("cookie",), ("redirect",)]
