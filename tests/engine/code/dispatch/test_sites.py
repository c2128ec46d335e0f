# ruff: noqa: E501
import pytest

from repotell.engine.code.dispatch.sites import Dispatch

# In each, `go` calls `work` on a `Real` that it knows only as a `Base`, and `report` only when it fails.
INTERFACES = {
    "a.py": "class Base:\n  def work(self): raise NotImplementedError\nclass Real(Base):\n  def work(self): return tidy()\nclass App:\n  def __init__(self, parts: list[Base]):\n    self.parts = parts\n  def go(self):\n    try:\n      for part in self.parts:\n        part.work()\n    except OSError:\n      report()\ndef report(): print(1)",
    "a.ts": "interface Base { work(): void }\nclass Real implements Base {\n work() { tidy() }\n}\nclass App {\n constructor(private part: Base) {}\n go() {\n  if (!this.part) { throw report() }\n  this.part.work()\n }\n}\nfunction report() { log() }",
    "a.go": "package a\ntype Base interface {\n work() error\n}\ntype Real struct{}\nfunc (r *Real) work() error { return tidy() }\ntype App struct {\n parts []Base\n}\nfunc (a *App) Go() {\n for _, p := range a.parts {\n  if err := p.work(); err != nil {\n   report()\n  }\n }\n}\nfunc report() { log() }",
    "src/lib.rs": "trait Base {\n fn work(&self);\n}\nstruct Real;\nimpl Base for Real {\n fn work(&self) { tidy() }\n}\nstruct App {\n part: Option<Box<dyn Base>>,\n}\nimpl App {\n fn go(&self) -> R {\n  if bad() { return Err(report()); }\n  self.part.as_ref().unwrap().work()\n }\n}\nfn report() { log() }",
    "App.java": "interface Base {\n void work();\n}\nclass Real implements Base {\n public void work() { tidy(); }\n}\nclass App {\n private Base part;\n void go() {\n  try { Base p = part; p.work(); } catch (E e) { report(); }\n }\n void report() { log(); }\n}",
    "App.kt": "interface Base {\n fun work()\n}\nclass Real : Base {\n override fun work() { tidy() }\n}\nclass App(private val parts: List<Base>) {\n fun go() {\n  val part = parts[0]\n  try { part.work() } catch (e: E) { report() }\n }\n fun report() { log() }\n}",
    "App.cs": "interface Base {\n void work();\n}\nclass Real : Base {\n public void work() { tidy(); }\n}\nclass App {\n readonly Base[] parts;\n void go() {\n  try { foreach (var p in parts) p.work(); } catch (E e) { report(); }\n }\n void report() { log(); }\n}",
    "a.php": "<?php\ninterface Base {\n function work();\n}\nclass Real implements Base {\n function work() { tidy(); }\n}\nclass App {\n private Base $part;\n function go() {\n  try { $this->part->work(); } catch (E $e) { $this->report(); }\n }\n function report() { log(); }\n}",
    "a.cpp": "class Base {\n public:\n virtual void work() = 0;\n};\nclass Real : public Base {\n public:\n void work() { tidy(); }\n};\nvoid report() { log(); }\nvoid go(Base *part) {\n try { part->work(); } catch (E e) { report(); }\n}",
    "App.scala": "trait Base {\n def work(): Unit\n}\nclass Real extends Base {\n def work(): Unit = tidy()\n}\nobject App {\n def go(part: Base): Unit = {\n  try { part.work() } catch { case e: E => report() }\n }\n def report(): Unit = log()\n}",
    "App.swift": "protocol Base {\n func work()\n}\nclass Real: Base {\n func work() { tidy() }\n}\nclass App {\n let part: Base\n func go() {\n  do { try part.work() } catch { report() }\n }\n func report() { log() }\n}",
}


@pytest.fixture
def reached(graph_of):
    def find(files, name="go"):
        graph = graph_of(files)
        function = (graph.definitions(name) or graph.definitions(name.title()))[0]
        sites = Dispatch(graph, graph.outlines).sites(function)
        return [(one.symbol.definition.qualified, one.way, one.through) for site in sites for one in site.reached]

    return find


@pytest.mark.parametrize("path", INTERFACES)
def test_an_interface_leads_to_its_implementation_and_failures_are_left_out(reached, path):
    assert reached({path: INTERFACES[path]}) == [("Real.work", "interface", "Base.work")]


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.py", "class Part:\n  def send(self): return 1\nclass App:\n  def start(self):\n    self.it = make()\n  def go(self):\n    with self.it as x:\n      x.send()\ndef make(): return Part()"),
        ("a.js", "class Part {\n send() { return 1 }\n}\nclass App {\n constructor(it) { this.it = it }\n go() { this.it.send() }\n}\nfunction make() { return new App(new Part()) }"),
        ("a.rb", "class Part\n  def send_on\n    1\n  end\nend\nclass App\n  def initialize\n    @it = Part.new\n  end\n  def go\n    @it.dup.send_on\n  end\nend"),
    ],
)  # fmt: skip
def test_a_stored_object_is_known_by_what_was_assigned(reached, path, source):
    [(name, way, _)] = reached({path: source})
    assert name.startswith("Part.send") and way == "direct"


def test_a_function_in_a_table_is_called_through_its_variable(reached):
    source = "function http() { open() }\nconst known = {http}\nfunction pick(n) { return known[n] }\nfunction go(n) {\n const adapter = pick(n)\n adapter(n)\n}"
    assert reached({"a.js": source}) == [("pick", "direct", ""), ("http", "value", "adapter")]


def test_a_function_that_is_handed_on_or_called_later_is_a_callback(reached):
    source = "function done() { end() }\nfunction later() { end() }\nfunction go(p) {\n p.then(done)\n return { hook: () => later() }\n}"
    assert reached({"a.js": source}) == [("done", "callback", "p.then"), ("later", "callback", "")]


def test_a_group_of_commands_leads_to_those_that_it_decorates(reached):
    source = "@click.group()\ndef go(): pass\n@go.command(name='b')\ndef build(): print(1)\ndef other(): print(1)"
    assert reached({"a.py": source}) == [("build", "callback", "go.command")]


def test_a_closure_that_is_handed_back_is_a_callback(reached):
    source = "def go():\n  def inner(): print(1)\n  return inner"
    assert reached({"a.py": source}) == [("go.inner", "callback", "")]


def test_a_helper_does_not_call_what_another_caller_gave_it(reached):
    source = "def a(): print(1)\ndef b(): print(2)\ndef go(f): f()\ndef one(): go(a)\ndef two(): go(b)"
    assert reached({"a.py": source}) == []


def test_overloads_that_fit_alike_are_not_called_sure(reached):
    source = "class A {\n void put(int a) { x(); }\n void put(String a) { x(); }\n void put() { x(); }\n void go() { put(1); }\n}"
    assert reached({"A.java": source}) == [("A.put", "guess", "")] * 2


def test_an_overload_is_chosen_by_its_arguments_or_by_where_all_lead(graph_of):
    def lines(body):
        source = f"class A {{\n void put(File a) {{ put(a, 1); }}\n void put(String a) {{ put(a, 2); }}\n void put(Object a, int b) {{ x(); }}\n {body}\n}}"
        graph = graph_of({"A.java": source})
        sites = Dispatch(graph, graph.outlines).sites(graph.definitions("go")[0])
        return [(one.symbol.definition.line, one.way) for site in sites for one in site.reached]

    assert lines("void go(String text) { put(text); }") == [(3, "direct")]
    assert lines("void go() { put(unknown()); }") == [(4, "direct")]


def test_a_functions_clauses_are_one_step(reached):
    source = "defmodule A do\n def go([]), do: one(1)\n def go([_ | rest]) do\n  two(1)\n  go(rest)\n end\n def one(1), do: 1\n def one(x), do: x\n def two(x), do: x\nend"
    assert reached({"a.ex": source}) == [("A.one", "direct", ""), ("A.two", "direct", "")]


def test_one_type_of_a_union_is_not_called_through_another(reached):
    source = "class A:\n  def stop(self): return x()\nclass B:\n  def stop(self): return y()\ndef go(it: A | B):\n  it.stop()"
    assert reached({"a.py": source}) == [("A.stop", "interface", "it.stop"), ("B.stop", "interface", "it.stop")]


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.rb", "class Part\n def work\n  1\n end\nend\nclass App\n def initialize\n  @all = []\n  @all << Part.new\n end\n def go\n  @all.each(&:work)\n end\nend"),
        ("a.rb", "class Part\n def work\n  1\n end\nend\nclass App\n def initialize(names)\n  @all = names.map { |name| Part.new }\n end\n def go\n  @all.each do |one|\n   one.work\n  end\n end\nend"),
        ("a.js", "class Part {\n work() { return 1 }\n}\nfunction go(names) {\n const all = names.map(name => new Part())\n all.forEach(one => one.work())\n}"),
        ("a.php", "<?php\nclass Part {\n function work() { x(); }\n}\nclass App {\n /** @var list<Part> */\n private array $all;\n function go() {\n  foreach ($this->all as $key => $one) { $one->work(); }\n }\n}"),
        ("a.py", "class Part:\n  def work(self): return 1\nclass App:\n  def __init__(self, core):\n    self.core = core\n  def add(self):\n    self.core.part = Part()\n  def go(__self):\n    __self.core.part.work()"),
    ],
)  # fmt: skip
def test_what_a_collection_or_another_object_holds_is_known(reached, path, source):
    assert reached({path: source})[-1] == ("Part.work", "direct", "")


def test_a_block_runs_after_the_call_that_is_given_it(reached):
    source = "class A\n def go\n  guard { work }\n end\n def guard\n  yield\n end\n def work\n  1\n end\nend"
    assert [name for name, _, _ in reached({"a.rb": source})] == ["A.guard", "A.work"]


def test_a_field_holds_the_parameter_and_not_a_function_of_its_name(reached):
    source = "def retry(): x()\nclass A:\n  def __init__(self, retry):\n    self.retry = retry\n  def go(self):\n    self.retry(1)"
    assert reached({"a.py": source}) == []


def test_each_ruby_class_has_its_own_fields_and_methods(graph_of):
    source = "".join(
        f"class {name}\n def go\n  spawn(&method(:work))\n end\n def work\n  1\n end\nend\n" for name in "AB"
    )
    graph = graph_of({"a.rb": source})
    dispatch = Dispatch(graph, graph.outlines)
    sites = [site for function in graph.definitions("go") for site in dispatch.sites(function)]
    assert [site.reached[0].symbol.definition.qualified for site in sites] == ["A.work", "B.work"]


def test_a_function_that_a_library_wraps_as_a_handler_is_reached(reached):
    source = 'package a\nimport "net/http"\ntype M struct {\n h http.Handler\n}\nfunc (m *M) build() {\n m.h = http.HandlerFunc(m.route)\n}\nfunc (m *M) route(w W, r R) { x() }\nfunc (m *M) Go(w W, r R) {\n m.h.ServeHTTP(w, r)\n}'
    assert reached({"a.go": source}) == [("M.route", "value", "h")]


def test_a_python_protocol_leads_to_the_classes_that_have_its_methods(reached):
    source = "class Base(typing.Protocol):\n  def work(self): ...\nclass Real:\n  def work(self): return x()\ndef go(it: Base):\n  it.work()"
    assert reached({"a.py": source}) == [("Real.work", "interface", "Base.work")]


def test_a_field_is_not_taken_for_a_type_of_its_name(reached):
    source = "struct Rt;\nimpl Rt {\n fn wait_for(&self) { x() }\n}\nstruct A {\n rt: other::Handle,\n}\nimpl A {\n fn go(&self) { self.rt.wait_for() }\n}"
    assert reached({"src/lib.rs": source}) == []


def test_a_hook_leads_to_the_functions_of_its_name(reached):
    files = {
        "spec.py": 'def on_start(x):\n  """Declares it."""',
        "plugin.py": "def on_start(x):\n  print(x)",
        "a.py": "def go(config):\n  config.hook.on_start(x=1)",
    }
    assert reached(files) == [("on_start", "interface", "on_start")]


@pytest.mark.parametrize(
    "body",
    [
        "def go(parts: list[Part]):\n  parts.append(1)",
        "def go():\n  zlib.compressobj().flush_all()",
        "def go(x: zlib.Thing):\n  x.flush_all()",
        "def go(make: Callable[[], Part]):\n  make()",
        "def go(x):\n  x()\n  x = other",
        "def go(other):\n  other()",
    ],
)
def test_no_call_is_made_up(reached, body):
    part = (
        "class Part:\n  def append(self, x): return x\n  def flush_all(self): return 1\n  def __call__(self): return 1"
    )
    assert reached({"a.py": f"import zlib\n{part}\ndef other(): return 1\n{body}"}) == []


def test_values_that_depend_on_themselves_and_deep_nesting_end(reached):
    source = "def a(): return b()\ndef b(): return a()\ndef deep(): return " + "(" * 900 + "a()" + ")" * 900
    assert [name for name, _, _ in reached({"a.py": f"{source}\ndef go():\n  a().x()\n  deep().y()"})] == ["a", "deep"]


def lines_reached(graph):
    sites = Dispatch(graph, graph.outlines).sites(graph.definitions("go")[0])
    return [(one.symbol.definition.line, one.way) for site in sites for one in site.reached]


@pytest.mark.parametrize(
    "on_class", ["\n def self.parse(x)\n  1\n end\n", "class << self\n def parse(x)\n  1\n end\nend"]
)
def test_a_ruby_class_and_its_objects_each_have_their_method(graph_of, on_class):
    source = f"class Page\n{on_class}\n def parse(x)\n  2\n end\nend\ndef go\n Page.parse(1)\n Page.new.parse(1)\nend"
    assert lines_reached(graph_of({"a.rb": source})) == [(3, "direct"), (7, "direct")]


def test_a_function_written_for_several_platforms_is_one(graph_of):
    source = "#[cfg(windows)]\nfn open() { a() }\n#[cfg(unix)]\nfn open() {\n a();\n b()\n}\nfn go() { open() }"
    assert lines_reached(graph_of({"src/lib.rs": source})) == [(4, "direct")]


def test_an_overload_is_chosen_by_what_its_argument_returns(graph_of):
    source = "class A {\n void put(File a) { x(); }\n void put(String a) { x(); }\n String name() { return n; }\n void go() { put(name()); }\n}"
    assert lines_reached(graph_of({"A.java": source})) == [(4, "direct"), (3, "direct")]


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("current_client.send_event()", [("Client.send_event", "interface", "current_client.send_event")]),
        ("other.send_event()", [("Client.send_event", "guess", "")]),
        ("current_client.deliver()", [("Client.deliver", "guess", "")]),
    ],
)
def test_an_object_named_after_a_type_has_that_types_distinctive_methods(reached, call, expected):
    source = "class Client:\n  def send_event(self): return 1\n  def deliver(self): return 1\n"
    assert reached({"a.py": f"{source}def go(current_client, other):\n  {call}"}) == expected


def test_a_ruby_module_calls_what_its_includers_define(reached):
    files = {
        "lib/verbs.rb": "module Web\n module Verbs\n  def go\n   request(1)\n  end\n end\nend",
        "lib/a_helpers.rb": "module Web\n module Chain\n  def tidy\n   1\n  end\n end\nend",
        "lib/chain.rb": "module Web\n module Chain\n  include Verbs\n  def request(x)\n   puts(x)\n  end\n end\nend",
    }
    assert reached(files) == [("Web.Chain.request", "interface", "Verbs.request")]


def test_class_methods_reach_the_class_that_includes_their_module(reached):
    base = "module Base\n module ClassMethods\n  def go\n   dispatch(1)\n  end\n  def dispatch(x)\n   raise NotImplementedError\n  end\n end\nend\n"
    source = base + "class Tool\n include Base\n def self.dispatch(x)\n  puts(x)\n end\nend"
    assert reached({"a.rb": source}) == [("Tool.dispatch", "interface", "Base.ClassMethods.dispatch")]


def test_a_call_is_fed_by_those_whose_results_go_into_it(graph_of):
    graph = graph_of({"a.py": "def go(text):\n  tree = parse(scan(text))\n  log(text)\n  return render(tree.root)"})
    dispatch, [go] = Dispatch(graph, graph.outlines), graph.definitions("go")
    feeders = dispatch.feeders(dispatch.bodies.of(go).calls[-1], go)
    assert [call.callee[0].text for call in feeders] == ["parse", "scan"]


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.js", "class Part {\n work() { return x() }\n go(one) {\n  this.add(one)\n  this.work()\n }\n}"),
        ("a.js", "function Part() { x() }\nPart.prototype.work = function () { return x() }\nfunction go() { new Part().work() }"),
        ("a.go", "package a\ntype Part struct{}\nfunc (p *Part) next() *Part { return x() }\nfunc (p *Part) work() *Part { return x() }\nfunc (p *Part) Go() {\n p.next()\n p = p.work()\n}"),
        ("src/lib.rs", "#[derive(Parser)]\nstruct Part;\nimpl Part {\n fn work(&self) { x() }\n}\nfn go() { Part::parse().work() }"),
        ("src/lib.rs", "struct Part;\nimpl Part {\n fn work(&self) { x() }\n}\nfn go(it: Option<Part>) {\n match it { Some(one) => one.work(), None => () }\n}"),
        ("A.cs", "class Piece {}\nstatic class Part {\n static void work(this Piece p) { x(); }\n}\nclass A {\n void go(Piece it) { it.work(); }\n}"),
    ],
)  # fmt: skip
def test_an_object_is_known_however_it_came_to_hand(reached, path, source):
    assert reached({path: source})[-1] == ("Part.work", "direct", "")


def test_each_arm_of_a_match_calls_what_its_variant_holds(graph_of):
    source = "enum Cmd {\n Add(Add),\n Drop(Drop),\n}\n"
    source += "".join(f"struct {name};\nimpl {name} {{\n fn run(&self) {{ x() }}\n}}\n" for name in ("Add", "Drop"))
    source += "fn go(it: Cmd) {\n match it {\n  Cmd::Add(cmd) => cmd.run(),\n  Cmd::Drop(cmd) => cmd.run(),\n }\n}"
    graph = graph_of({"src/lib.rs": source})
    sites = Dispatch(graph, graph.outlines).sites(graph.definitions("go")[0])
    found = [(site.call.line, one.symbol.definition.qualified) for site in sites for one in site.reached]
    assert found == [(15, "Add.run"), (16, "Drop.run")]


def test_a_variable_hides_a_function_only_once_it_is_set(reached):
    source = "struct Globs;\nimpl Globs {\n fn apply(&self) { x() }\n}\nfn globs() -> Globs { x() }\nfn go() {\n let globs = globs();\n globs.apply()\n}"
    assert reached({"src/lib.rs": source}) == [("globs", "direct", ""), ("Globs.apply", "direct", "")]


def test_a_namespace_in_a_type_is_not_taken_for_the_class_of_its_name(reached):
    source = "<?php\nclass Part {\n function work() { x(); }\n}\nclass App {\n /** @var \\App\\Part */\n private $part;\n function work() { x(); }\n function go() { $this->part->work(); }\n}"
    assert reached({"a.php": source}) == [("Part.work", "direct", "")]


def test_a_call_on_a_ruby_class_does_not_reach_its_objects_method(reached):
    assert reached({"a.rb": "class Page\n def parse(x)\n  puts(x)\n end\nend\ndef go\n Page.parse(1)\nend"}) == []


def test_a_common_method_of_what_may_be_a_string_is_not_called_sure(reached):
    source = "struct Tag;\nimpl Tag {\n fn is_empty(&self) -> bool { x() }\n}\nfn go(text: &str, one: Tag) {\n let (tag, text) = (one, text);\n text.is_empty()\n}"
    assert reached({"src/lib.rs": source}) == [("Tag.is_empty", "guess", "")]
