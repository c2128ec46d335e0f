"""Each kind of statement on the page is made only where the code or the history bears it out."""

from collections import Counter
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repotell.engine.code.outline import Definition
from repotell.engine.documents.overview.layers import draw, layers
from repotell.engine.documents.overview.layout import SHORT_PAGE
from repotell.engine.documents.overview.partition import Part
from repotell.engine.documents.overview.quotes import file_summary, summary_of
from repotell.engine.documents.overview.relations import contained
from repotell.engine.text.descriptions import paragraphs, plain
from repotell.engine.text.templates import render
from support.repos import BRUNO


@pytest.fixture
def overview_of(repo, workspace):
    def write(files):
        repo.commit("Start", files)
        return workspace.overview()

    return write


def arrows(overview):
    paths = {node.id: node.path for node in overview.diagram.nodes}
    return {(paths[edge.source], paths[edge.target]) for edge in overview.diagram.edges}


@pytest.mark.parametrize(
    ("doc", "said"),
    [
        ("SendParcel weighs it, and picks a van.", "Weighs it, and picks a van."),
        ("SendParcel objects hold an address.", "SendParcel objects hold an address."),
        ("Picks a van. keyFunc gets the label.", "Picks a van."),
        ("Road transport\nTo pick a van for a parcel.", "Road transport"),
        ("Picks the nearest of the\nDepot vans.", "Picks the nearest of the Depot vans."),
        ("Picks a +Van+ for a {Post::Depot}.", "Picks a `Van` for a `Post::Depot`."),
        ("The reason we stop here is speed.", ""),
        ("Picks a van:\n1. By weight.", ""),
        ("Sends the given parcel.", ""),
        ("WeighLetter returns its grams.", ""),
        ("Although it is a class, all is static.", ""),
        ("We need this for old browsers.", ""),
        ("See the manual for more.", ""),
        ("Loosely based on the postal library.", ""),
        ("rubocop:disable Metrics/ClassLength here", ""),
        ("eslint-disable-next-line no-console", ""),
        ("---- Private helpers ----", ""),
        ("Takes the following steps:", ""),
        ("Has two modes:\n- fast\n- slow", ""),
    ],
)
def test_only_a_comment_that_describes_is_quoted(doc, said):
    assert summary_of(Definition("SendParcel", "SendParcel", "function", 1, 1, 2, "", doc)) == said


@pytest.mark.parametrize(
    ("path", "doc", "is_quoted"),
    [
        ("van.py", "Road transport of parcels.", True),
        ("van.js", "Module dependencies.", False),
        ("van.js", "Picks a van for each parcel.", True),
        ("van.js", "@fileoverview Road transport of parcels.", True),
        ("van.rb", "Load the standard library first.", False),
        ("van.py", "The van module.", False),
    ],
)
def test_a_files_first_comment_must_be_about_the_file(path, doc, is_quoted):
    assert bool(file_summary(path, doc)) == is_quoted


def test_a_quotation_loses_its_markup_and_keeps_its_code():
    readme = r"Post *(said fast)* sends \(and \[tracks\]\) parcels &amp; `a\(b`."
    assert list(paragraphs(readme)) == [r"Post (said fast) sends (and [tracks]) parcels & `a\(b`."]
    assert plain("Calls `f(*a, **b, c=[1])` in [low, high].") == "Calls `f(*a, **b, c=[1])` in [low, high]."
    assert plain("Uses {@link Builder the policies} and [`Van`](van.md).") == "Uses the policies and `Van`."


@pytest.mark.parametrize(
    ("readme", "said"),
    [
        ("Post V3.1 has been released!", "From the manifest."),
        ("Sends parcels far. Read why here.", "Sends parcels far."),
    ],
)
def test_news_and_pointers_are_no_introduction(overview_of, readme, said):
    manifest = '[project]\nname = "post"\ndescription = "From the manifest."'
    assert f"> {said} (" in overview_of({"pyproject.toml": manifest, "README.md": readme}).markdown


@pytest.mark.parametrize(
    ("declared", "is_held"),
    [
        ("Arc<Mutex<Vec<Van>>>", True),
        ("dict[str, Van] | None", True),
        ("map[string][]*Van", True),
        ("Func<Van, bool>", False),
        ("MaybeArray<Hook<Van>>", False),
        ("type[Van]", False),
        ("(van: Van) => void", False),
    ],
)
def test_a_callback_holds_nothing(declared, is_held):
    assert ("Van" in contained(declared)) == is_held


def test_a_relation_names_its_method_and_a_family_is_not_listed(overview_of):
    methods = "    def a(self): ...\n    def b(self): ...\n"
    cases = "".join(f"class {name}(Van):\n{methods}    def c(self): ...\n" for name in ("Red", "Blue", "Green", "Pink"))
    depot = f"class Depot:\n{methods}    def pick(self) -> Van: ...\n"
    overview = overview_of({"post.py": f"class Van:\n{methods}    def c(self): ...\n{cases}{depot}"})
    assert "Its `pick` returns `Van`." in overview.markdown and len(overview.types) <= 3


def test_a_partial_class_is_one_type(overview_of):
    files = {
        "Van.Async.cs": "public partial class Van { public void A() {} public void B() {} }",
        "Van.cs": "/// <summary>Carries parcels by road.</summary>\npublic partial class Van { public void C() {} }",
    }
    [van] = overview_of(files).types
    assert (van.path, van.summary, set(van.methods)) == ("Van.cs", "Carries parcels by road.", {"A", "B", "C"})


def test_a_generic_type_lends_nothing_to_its_plain_namesake(overview_of):
    methods = "public void A() {} public void B() {} public void C() {}"
    code = f"public class Van {{ {methods} }}\npublic class Van<T> : IRoad {{ public void D() {{}} }}\n"
    types = overview_of({"Van.cs": code + "public interface IRoad { void D(); }"}).types
    assert [(set(kind.methods), kind.relations) for kind in types if kind.name == "Van"] == [({"A", "B", "C"}, ())]


def test_a_paragraph_beside_the_point_gives_way_to_the_manifest(overview_of):
    files = {"README.md": "It follows all the standards.", "package.json": '{"description": "Sends parcels anywhere"}'}
    assert "> Sends parcels anywhere (" in overview_of(files).markdown


def test_an_example_in_a_comment_reads_no_variable(overview_of):
    code = '/*\n\tkey := os.Getenv("KEY")\n*/\npackage post\nvar limit = os.Getenv("LIMIT")\n'
    assert [(setting.name, setting.line) for setting in overview_of({"doc.go": code}).settings] == [("LIMIT", 5)]


def test_a_file_does_not_define_the_class_that_it_only_opens(overview_of):
    files = {"post.rb": "class Post\n def go\n end\nend\n", "limits.rb": "class Post\n HEAVIEST = 9\nend\n"}
    assert "(limits.rb) | Defines `HEAVIEST`." in overview_of(files).markdown


def test_a_gems_summary_introduces_it(overview_of):
    assert "> Sends parcels far (" in overview_of({"post.gemspec": "s.summary = 'Sends parcels far'\n"}).markdown


def test_a_comment_that_several_files_open_with_describes_none(overview_of):
    files = {f"{name}.py": f'"""Parcels for everyone."""\ndef {name}(): ...\n' for name in ("van", "ship")}
    assert "Parcels for everyone" not in overview_of(files).markdown


@pytest.mark.parametrize(
    ("files", "shown"),
    [
        (
            {"van/index.js": "export function go() {}", "van/index.d.ts": "", "van/errors.ts": "import './index.js'"},
            "van/index.js",
        ),
        (
            {"src/lib.rs": "#[cfg(test)]\nmod aid;\npub fn go() {}", "src/aid.rs": "pub fn a() {}", "Cargo.toml": ""},
            "src/lib.rs",
        ),
        ({"composer.json": '{"name": "a/b"}', "bin/make.php": "<?php 1;", "src/Van.php": "<?php 2;"}, "src/Van.php"),
    ],
)
def test_what_is_never_shipped_is_no_component(overview_of, files, shown):
    assert [file for one in overview_of(files).components if not one.minor for file in one.files] == [shown]


def test_a_stand_in_for_a_missing_import_is_not_defined_here(overview_of):
    code = "try:\n    from redis import Redis\nexcept ImportError:\n    Redis = None\ndef keep(): ...\n"
    assert "| Defines `keep`. |" in overview_of({"README.md": "`Redis`", "store.py": code}).markdown


def test_a_part_is_not_put_above_all_that_call_it():
    assert layers(4, Counter({(0, 1): 90, (1, 0): 2, (1, 2): 9, (2, 3): 9, (0, 2): 9, (0, 3): 9})) == [None] * 4


def test_a_name_that_is_the_sentences_verb_stays():
    doc = "Parse arguments into target."
    assert summary_of(Definition("Parse", "Parse", "function", 1, 1, 2, "", doc)) == doc


def test_a_request_is_not_the_environment(overview_of):
    code = "import os\ndef app(environ):\n    return environ['PATH_INFO'], os.environ['LIMIT']\n"
    assert [setting.name for setting in overview_of({"web.py": code}).settings] == ["LIMIT"]


def test_a_folder_of_peers_is_one_component(overview_of):
    work = "def {}():\n" + "    print(1)\n" * 20
    files = {f"post/vans/van{number}.py": work.format("go") for number in range(8)}
    files |= {f"post/{name}.py": work.format(name) for name in ("office", "depot", "road")}
    assert "post/vans" in [component.path for component in overview_of(files).components]


def test_a_class_inside_one_that_is_only_opened_can_be_central(overview_of):
    methods = "".join(f"  def {name}\n  end\n" for name in "abc")
    files = {"post.rb": "class Post\nend\n", "post/van.rb": f"class Post\n class Van\n{methods} end\nend\n"}
    assert [kind.name for kind in overview_of(files).types] == ["Van"]


def test_of_two_namesakes_the_one_that_does_the_work_is_told_of(overview_of):
    methods = "".join(f" public void {name}() {{}}\n" for name in "ABC")
    [van] = overview_of({"Van.cs": f"public class Van<T> {{}}\npublic class Van<T, U> {{\n{methods}}}\n"}).types
    assert van.line == 2


def test_a_go_type_does_not_implement_an_interface_by_one_bare_method(overview_of):
    kinds = "".join(f"type {name} struct{{}}\nfunc ({name}) Run() {{}}\n" for name in ("Clock", "MailJob", "SortJob"))
    files = {"a.go": "package a\ntype Job interface {\n\tRun()\n}\nfunc Add(j Job) {}\n", "b.go": f"package a\n{kinds}"}
    [point] = overview_of({"go.mod": "module a\n", **files}).extension_points
    assert [one.name for one in point.implementations] == ["MailJob", "SortJob"]


@settings(max_examples=100, derandomize=True)
@given(st.dictionaries(st.permutations(range(4)).map(lambda order: tuple(order[:2])), st.integers(1, 30), max_size=10))
def test_every_arrow_is_a_use_and_every_use_a_path(weights):
    diagram = draw([Part(name, (name,)) for name in "abcd"], "abcd", Counter(weights))
    drawn = paths = {(int(edge.source[1]), int(edge.target[1])) for edge in diagram.edges}
    for _ in range(2):
        paths = paths | {(a, d) for a, b in paths for c, d in paths if b == c}
    assert drawn <= weights.keys() <= paths


@pytest.mark.parametrize(
    ("files", "drawn"),
    [
        (
            {
                "Cargo.toml": '[package]\nname = "post"',
                "src/lib.rs": "mod van;\nmod road;\n",
                "src/van.rs": "use crate::road::Road;\npub fn go(road: Road) {}\n",
                "src/road.rs": "pub struct Road;\n#[cfg(test)]\nmod tests {\n use crate::van::go;\n}\n"
                "#[test]\nfn t() { crate::van::go(1) }\n",
            },
            {("src/van.rs", "src/road.rs")},
        ),
        (
            {
                "van.rb": "module Post\n class Van\n  def go\n   Net::HTTP.new\n   stamp(1)\n  end\n end\nend\n",
                "auth.rb": "module Net\n class Digest\n  def a\n  end\n end\nend\n",
                "office.rb": "module Post\n def self.stamp(a)\n  a\n end\nend\n",
            },
            set(),
        ),
        (
            {
                "go.mod": "module post\n",
                "a.go": 'package post\nfunc Read(r Letter) { r.Headers.Get("a") }\n',
                "b.go": "package post\nfunc Headers() {}\n",
            },
            set(),
        ),
        (
            {
                "a.kt": "package post\nimport other.library.test.Clock\nfun send() {}\n",
                "b.kt": "package post\nfun String.test() {}\n",
            },
            set(),
        ),
        (
            {
                "Van.cs": "namespace Post;\nusing Roads;\npublic class Van { Road road; }\n",
                "Road.cs": "namespace Post.Roads;\npublic class Road {}\n",
            },
            {("Van.cs", "Road.cs")},
        ),
    ],
)
def test_an_arrow_rests_on_a_real_use(overview_of, files, drawn):
    assert arrows(overview_of(files)) == drawn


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


GO_MODULE = {"go.mod": "module example.com/post\n"}


def go_work(name):
    return f"func {name}(x int) int {{\n" + "\tx = x * 3\n" * 60 + "\treturn x\n}\n"


def test_a_go_type_that_hands_its_calls_on_holds_the_interface(overview_of):
    methods = "".join(f"func (o *Office) {name}() {{ o.van.{name}() }}\n" for name in ("Load", "Drive", "Park"))
    types = "type Van interface {\n\tLoad()\n\tDrive()\n\tPark()\n}\ntype Office struct {\n\tvan Van\n}\n"
    overview = overview_of(GO_MODULE | {"post.go": f"package post\n{types}{methods}"})
    (office,) = (kind for kind in overview.types if kind.name == "Office")
    assert [(relation.verb, relation.types) for relation in office.relations] == [("holds", ("Van",))]


def test_no_arrow_leads_to_one_platform_of_several(overview_of):
    files = {"post.go": "package post\nfunc Send() { newVan() }\n" + go_work("Weigh")}
    for name in ("road", "rail"):
        files[f"{name}.go"] = f"//go:build {name}\npackage post\nfunc newVan() {{ Weigh(1) }}\n" + go_work(f"by{name}")
    assert arrows(overview_of(GO_MODULE | files)) == {("road.go", "post.go"), ("rail.go", "post.go")}


@pytest.mark.parametrize(("user", "counted"), [("post_test.go", 1), ("van.go", 3)])
def test_a_private_package_that_only_tests_import_is_not_the_product(overview_of, user, counted):
    files = {
        "post.go": "package post\n" + go_work("Weigh"),
        "internal/diff/diff.go": "package diff\n" + go_work("Lines"),
        user: 'package post\nimport "example.com/post/internal/diff"\nfunc try() { diff.Lines(1) }\n',
    }
    assert f"of Go in {counted} file" in overview_of(GO_MODULE | files).markdown


@pytest.mark.parametrize(
    ("member", "is_used"),
    [("/** See {@link Office}. */ int size;", False), ("java.util.List<Office> all;", True), ("@Office int n;", True)],
)
def test_a_link_in_a_comment_is_no_use(overview_of, member, is_used):
    work = "int work(int x) {\n" + "x = x * 3;\n" * 60 + "return x; }\n"
    files = {
        "src/core/Office.java": f"package core;\npublic class Office {{\n{work}}}\n",
        "src/core/Clerk.java": f"package core;\npublic class Clerk {{\n{work}}}\n",
        "src/road/Van.java": f"package road;\nimport core.Office;\npublic class Van {{\n{member}\n{work}}}\n",
        "src/road/Bike.java": f"package road;\npublic class Bike {{\n{work}}}\n",
    }
    assert bool(arrows(overview_of(files))) == is_used


@pytest.mark.parametrize(("name", "kind"), [("showcase", "script"), ("cli", "program")])
def test_a_module_of_a_library_that_can_run_alone_is_no_program(overview_of, name, kind):
    files = {
        "pyproject.toml": '[project]\nname = "post"\n',
        "post/__init__.py": "from .office import send\n",
        "post/office.py": "def send(): ...\n",
        f"post/{name}.py": "from .office import send\nif __name__ == '__main__':\n    send()\n",
    }
    assert [entry.kind for entry in overview_of(files).entry_points if name in entry.path] == [kind]


def test_neither_a_deprecated_example_nor_a_needless_namespace_is_shown(overview_of):
    def php(space, text):
        return f"<?php\nnamespace {space};\n{text}\n"

    files = {"src/Van.php": php("Acme\\Post", "interface Van { public function drive(); }")}
    files["src/Sea/Van.php"] = php("Acme\\Post\\Sea", "class Van {}")
    for name in ("Cart", "Lorry", "Moped", "Truck", "Wagon"):
        note = "/**\n * A cart.\n *\n * @deprecated Use Lorry.\n */\n" if name == "Cart" else ""
        files[f"src/{name}.php"] = php("Acme\\Post", f"{note}class {name} implements Van {{ function drive() {{}} }}")
    (point,) = overview_of(files).extension_points
    assert (point.name, [one.name for one in point.implementations]) == ("Van", ["Lorry", "Moped", "Truck", "Wagon"])


def python_folder(folder, names, lines=60):
    return {f"{folder}/{name}.py": "def work(x):\n" + "    x = x * 3\n" * lines for name in names}


@pytest.mark.parametrize(
    ("opening", "is_quoted"),
    [("Project ships with one plain van.", False), ("Project adapters for other carriers.", True)],
)
def test_a_readme_that_opens_with_the_whole_project_does_not_describe_its_folder(overview_of, opening, is_quoted):
    files = python_folder("core", "abc") | python_folder("extras", "def")
    assert (opening in overview_of(files | {"extras/README.md": f"{opening} These are more.\n"}).markdown) == is_quoted


@pytest.mark.parametrize(("lines", "is_named"), [(150, True), (2, False)])
def test_a_front_file_is_named_if_the_work_is_done_there(overview_of, lines, is_named):
    files = python_folder("core", "abcd") | python_folder("core", ["__init__"], lines)
    files |= python_folder("extras", "efgh") | python_folder("road", "ijkl") | python_folder("rail", "mnop")
    assert ("[`__init__.py`](core/__init__.py)" in overview_of(files).markdown) == is_named


def test_a_ruby_struct_is_named_and_not_its_methods(overview_of):
    methods = "".join(f"    def step{n}(x)\n" + "      x = x * 3\n" * 20 + "    end\n" for n in range(3))
    files = {
        f"lib/post/{name.lower()}.rb": f"module Post\n  {name} = Struct.new(:size) do\n{methods}  end\nend\n"
        for name in ("Parcel", "Letter", "Stamp")
    }
    assert "Defines `Parcel`." in overview_of(files).markdown


def test_the_legend_of_a_flow_with_a_callback_is_a_sentence():
    flow = SimpleNamespace(steps=(SimpleNamespace(way="callback"),))
    page = SimpleNamespace(draws_flows=False, flows=[])
    assert "Each step calls or hands on those" in render("overview_flows", facts={"flows": [flow]}, page=page)


def test_a_type_that_its_own_tests_import_is_still_defined_there(overview_of):
    tests = "#[cfg(test)]\nmod tests {\n    use crate::{Van};\n}\n"
    own = "".join(f"pub struct {name} {{\n    pub load: u8,\n}}\n" for name in ("Van", "Wheel", "Seat", "Door"))
    files = {"src/lib.rs": "mod road;\npub use road::Van;\n", "src/road.rs": own + tests}
    overview = overview_of(files | {"Cargo.toml": '[package]\nname = "post"\n'})
    assert "Defines `Van`, `Wheel`, `Seat` and more." in overview.markdown


def ruby_class(home, name):
    methods = "".join(f"    def {verb}\n      1\n    end\n" for verb in ("load", "drive", "park"))
    return f"module {home}\n  class {name}\n{methods}  end\nend\n"


def test_a_gem_is_all_of_its_lib_but_not_the_classes_that_it_patches(overview_of):
    files = {f"lib/post/{name.lower()}.rb": ruby_class("Post", name) for name in ("Van", "Bike", "Depot")}
    files |= {"lib/post/test_unit.rb": ruby_class("Post", "Unit"), "lib/post/http.rb": ruby_class("HTTP", "Client")}
    overview = overview_of(files | {"post.gemspec": 'Gem::Specification.new { |s| s.name = "post" }\n'})
    assert "65 lines of Ruby in 5 files" in overview.markdown
    assert {kind.name for kind in overview.types} == {"Van", "Bike", "Depot", "Unit"}


def test_the_test_command_runs_the_whole_suite(overview_of):
    tasks = "RSpec::Core::RakeTask.new(:spec)\nRake::TestTask.new(:test)\ntask default: [:spec, :test]\n"
    overview = overview_of({"Rakefile": tasks, "lib/van.rb": ruby_class("Post", "Van")})
    assert [one.command for one in overview.commands if one.purpose == "Test"] == ["bundle exec rake"]
