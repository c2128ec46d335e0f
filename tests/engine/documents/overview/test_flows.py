# ruff: noqa: E501
from itertools import pairwise

from repotell.engine.documents.overview.tracing import flows
from repotell.engine.documents.overview.tracing.usage import examples_in
from repotell.engine.documents.overview.tracing.weights import name_weight
from repotell.engine.text.sequence_diagram import read_sequence_mermaid


def function(head, *lines):
    """Long enough to be more than a helper."""
    indent = " " * (len(head) - len(head.lstrip()) + 4)
    return "\n".join([f"{head}:", *(f"{indent}x{n} = {n}" for n in range(12)), *(indent + line for line in lines), ""])


CLIENT = {
    "README.md": "# post\n\nSends letters.\n\n```sh\npip install post\n```\n\n```python\nimport post\npost.mail('a')\n```\n",
    "post/__init__.py": "from post.api import mail\n",
    "post/api.py": "from post.office import Office\n" + function("def mail(letter)", "with Office() as office:", "    return office.accept(letter)"),
    "post/office.py": "from post.vans import Van, Vehicle\nclass Office:\n"
    + function("    def accept(self, letter)", "try:", "    return self.choose().carry(letter)", "except OSError:", "    self.complain()")
    + "    def choose(self) -> Vehicle:\n        return Van()\n"
    + function("    def complain(self)", "print(1)"),
    "post/vans.py": "class Vehicle:\n    def carry(self, letter): ...\nclass Van(Vehicle):\n" + function("    def carry(self, letter)", "return letter"),
}  # fmt: skip


def chain(names):
    return "".join(
        function(f"def {name}(x)", f"return {after}(x)") for name, after in zip(names, [*names[1:], "str"], strict=True)
    )


def test_the_flow_runs_from_the_readmes_example_through_the_interface(repo, workspace):
    repo.commit("Start", CLIENT | {"post/tables.py": chain([f"table{n}" for n in range(8)])})
    overview = workspace.overview()
    assert [(step.depth, step.symbol, step.way) for step in overview.flow] == [
        (0, "mail", "direct"),
        (1, "Office.accept", "direct"),
        (2, "Office.choose", "direct"),
        (2, "Van.carry", "interface"),
    ]
    assert "`post/vans.py`, through `Vehicle.carry`\n" in overview.markdown and "dashed arrow" in overview.markdown
    assert "carry(" in CLIENT["post/office.py"].split("\n")[overview.flow[-1].called_at - 1]
    [flow] = overview.flows
    assert flow.steps == overview.flow == workspace.overview().flow and flow.diagram.mermaid in overview.markdown
    drawn = read_sequence_mermaid(flow.diagram.mermaid)
    assert [one.label for one in drawn.participants] == ["Caller", "api.py", "Office", "Van"]
    assert [(one.source, one.target, one.indirect) for one in drawn.messages[2:]] == [
        ("p2", "p2", False),
        ("p2", "p3", True),
    ]


def test_a_framework_is_entered_where_its_server_calls_it(repo, workspace):
    app = (
        "class App:\n"
        + function("    def route(self, path)", "return path")
        + function("    def __call__(self, request)", "return self.find(request)")
        + function("    def find(self, request)", "return self.answer(request)")
        + function("    def answer(self, request)", "return self.views[request](request)")
    )
    repo.commit("Start", {"README.md": "```python\napp = App()\napp.route('/')\n```\n", "web.py": app})
    assert [step.symbol for step in workspace.overview().flow] == ["App.__call__", "App.find", "App.answer"]


def test_a_call_on_self_goes_to_the_type_that_was_made(repo, workspace):
    source = (
        function("def mail(x)", "return Near().accept(x)")
        + "class Base:\n"
        + function("    def accept(self, x)", "return self.carry(x)")
        + "class Near(Base):\n"
        + function("    def carry(self, x)", "return x")
        + "class Far(Base):\n"
        + function("    def carry(self, x)", "return a(x)")
    )
    repo.commit("Start", {"README.md": CLIENT["README.md"], "post.py": source + chain("abc")})
    assert [step.symbol for step in workspace.overview().flow] == ["mail", "Base.accept", "Near.carry"]


def test_a_call_that_only_a_name_suggests_is_no_step(repo, workspace):
    source = function("def mail(x)", "x.carry_far()", "return a(x)") + chain("abc")
    source += "class Van:\n" + function("    def carry_far(self)", "return d(1)") + chain("defg")
    repo.commit("Start", {"README.md": CLIENT["README.md"], "post.py": source})
    assert [step.symbol for step in workspace.overview().flow] == ["mail", "a", "b", "c"]


def test_an_application_is_not_entered_at_a_function_that_nothing_calls(repo, workspace):
    repo.commit("Start", {"main.py": "if __name__ == '__main__':\n    print(1)\n", "texts.py": chain("abcd")})
    assert workspace.overview().flows == ()


def test_with_no_path_there_is_no_flow(repo, workspace):
    repo.commit("Start", {"README.md": CLIENT["README.md"], "post.py": "def mail(x):\n    return x\n"})
    overview = workspace.overview()
    assert overview.flow == overview.flows == () and "How it works" not in overview.markdown


def test_a_large_project_gets_further_flows_that_tell_something_new(repo, workspace, monkeypatch):
    monkeypatch.setattr(flows, "_LARGE", 100)
    source = chain(["load", *"abcdef"]) + chain(["dump", *"ghijk"]) + function("def loads(x)", "return load(x)")
    repo.commit("Start", {"README.md": "```python\nload(dump(loads(1)))\n```\n", "codec.py": source})
    overview = workspace.overview()
    assert [flow.name.rstrip("s") for flow in overview.flows] == ["load", "dump"]
    assert "### From `dump`" in overview.markdown and overview.markdown.count("sequenceDiagram") == 2


def test_examples_are_found_in_markdown_and_restructured_text():
    assert list(examples_in(CLIENT["README.md"])) == ["import post\npost.mail('a')\n"]
    assert [text.strip() for text in examples_in(".. code-block:: python\n\n    mail(1)\n\nThen (later).\n")] == [
        "mail(1)"
    ]


def test_prose_that_is_indented_in_a_list_is_no_example():
    assert list(examples_in("1. In the editor:\n\n    Open it with `File -> Import`, and wait.\n")) == []


def test_a_web_application_is_entered_at_a_route(repo, workspace):
    source = '@app.post("/orders")\n' + chain(["order", *"abc"]) + "if __name__ == '__main__':\n    app.run()\n"
    repo.commit("Start", {"main.py": source})
    assert [step.symbol for step in workspace.overview().flow] == ["order", "a", "b", "c"]


def test_a_program_that_a_framework_drives_is_entered_at_a_command(repo, workspace):
    source = "from shell import Command, App\n" + "".join(
        f"class {name}(Command):\n" + function("    def handle(self)", f"return {work}(1)")
        for name, work in [("About", "str"), ("Install", "a"), ("DebugInstall", "e")]
    )
    source += chain("abcd") + chain("efghi") + "def main():\n    App().run()\nif __name__ == '__main__':\n    main()\n"
    repo.commit("Start", {"tool.py": source})
    assert [step.symbol for step in workspace.overview().flow] == ["Install.handle", *"abcd"]


def test_a_call_on_a_type_counts_for_that_type_alone(repo, workspace):
    source = (
        "".join(f"class {name}:\n" + function("    def load(x)", f"return {work}(x)") for name, work in ["Aa", "Be"])
        .replace("class A", "class Codec")
        .replace("class B", "class Table")
    )
    readme = "```python\nCodec.load(1, Table())\n```\n"
    repo.commit("Start", {"README.md": readme, "codec.py": source + chain("abcd") + chain("efghi")})
    assert workspace.overview().flow[0].symbol == "Codec.load"


def test_a_double_is_a_way_in_only_to_a_library_of_doubles(repo, workspace):
    source = "class ClockMock:\n" + function("    def freeze(self)", "return a(1)") + chain("abc")
    example = "\n\n```python\nClockMock().freeze()\n```\n"
    repo.commit("Start", {"README.md": "# clock\n\nA library that tells the time." + example, "clock.py": source})
    assert "ClockMock.freeze" not in [step.symbol for step in workspace.overview().flow]
    repo.commit("Describe", {"README.md": "# clock\n\nA library for mocking the time." + example})
    assert workspace.overview().flow[0].symbol == "ClockMock.freeze"


def test_a_server_is_not_a_library_for_showing_what_it_serves(repo, workspace):
    files = {
        "README.md": "# porter\n\n```python\n@app.get('/')\ndef hello(): ...\n```\n",
        "pyproject.toml": '[project]\nname = "porter"\n[project.scripts]\nporter = "porter.cli:main"\n',
        "porter/__init__.py": "",
        "porter/cli.py": chain(["main", *"abc"]),
        "porter/stash.py": chain(["get", *"efgh"]),
    }
    repo.commit("Start", files)
    assert workspace.overview().flow[0].symbol == "main"


def test_a_rare_wrapper_is_not_the_start_for_calling_the_usual_one(repo, workspace):
    source = function("def mail_later(x)", "return mail(x)") + chain(["mail", *"abc"])
    readme = "```python\nmail(1)\n```\n\n```python\nprint(1)\n```\n\n```python\nmail_later(1)\n```\n"
    repo.commit("Start", {"README.md": readme, "post.py": source})
    assert workspace.overview().flow[0].symbol == "mail"


def test_one_objects_overrides_are_all_of_one_subtype(repo, workspace):
    source = function("def mail(van: 'Van')", "return van.deliver(1)") + "class Van:\n"
    source += function("    def deliver(self, x)", "self.pack(x)", "return self.carry(x)")
    source += "    def pack(self, x): ...\n    def carry(self, x): ...\n"
    for name, packs, carries in [("Near", "a", "str"), ("Far", "str", "e")]:
        source += f"class {name}(Van):\n" + function("    def pack(self, x)", f"return {packs}(x)")
        source += function("    def carry(self, x)", f"return {carries}(x)")
    repo.commit("Start", {"README.md": CLIENT["README.md"], "post.py": source + chain("ab") + chain("ef")})
    overrides = [step.symbol for step in workspace.overview().flow if step.way == "interface"]
    assert overrides == ["Far.pack", "Far.carry"]


def test_what_follows_with_in_a_name_only_qualifies_it():
    assert name_weight("run_with_error_handler", frozenset()) == name_weight("run", frozenset()) > 1
    assert name_weight("handle_error", frozenset()) < 1


def test_a_function_exported_without_a_name_goes_by_its_files(repo, workspace):
    def calls(names):
        filler = "".join(f" x.n{n} = {n}\n" for n in range(12))
        return "".join(f"function {name}(x) {{\n{filler} return {after}(x)\n}}\n" for name, after in pairwise(names))

    files = {
        "README.md": "```js\nquery.parse('a=b')\n```\n",
        "lib/parse.js": calls("abcz") + "module.exports = function (x) {\n return a(x)\n}\n",
        "lib/tables.js": calls("efghz") + "module.exports = function (x) {\n return e(x)\n}\n",
    }
    repo.commit("Start", files)
    assert [step.symbol for step in workspace.overview().flow] == ["default", *"abc"]
    front = "const read = require('./lib/parse')\nmodule.exports = function (x) {\n return read(x)\n}\n"
    repo.commit("Wrap", {"index.js": front, "README.md": "Reads queries."})
    steps = workspace.overview().flow
    assert [(step.path, step.through) for step in steps[:2]] == [("index.js", ""), ("lib/parse.js", "read")]


def test_an_implementation_for_a_type_parameter_is_drawn_with_its_trait(repo, workspace):
    work = "".join(f"        let x{n} = {n};\n" for n in range(12))
    code = (
        "pub trait Tracker {\n    fn execute(&self);\n}\n"
        f"impl<F> Tracker for F where F: Fn() {{\n    fn execute(&self) {{\n{work}        self();\n    }}\n}}\n"
        "pub struct Bar {\n    tracker: Box<dyn Tracker>,\n}\n"
        "impl Bar {\n    pub fn new() -> Bar {\n        todo!()\n    }\n"
        f"    pub fn run(&self) {{\n{work}        self.render();\n    }}\n"
        f"    fn render(&self) {{\n{work}        self.tracker.execute();\n    }}\n}}\n"
    )
    readme = "# bar\n\n```rust\nuse bar::Bar;\nlet bar = Bar::new();\nbar.run();\n```\n"
    repo.commit("Start", {"Cargo.toml": '[package]\nname = "bar"\n', "src/lib.rs": code, "README.md": readme})
    [flow] = workspace.overview().flows
    assert [one.label for one in flow.diagram.participants] == ["Caller", "Bar", "impl Tracker for F"]
