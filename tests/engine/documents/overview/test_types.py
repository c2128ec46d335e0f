"""The central types, their relations, and where to extend them."""

import pytest

from repotell.engine.documents.overview.relations import contained
from support.sources import GO_MODULE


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


def test_a_go_type_that_hands_its_calls_on_holds_the_interface(overview_of):
    methods = "".join(f"func (o *Office) {name}() {{ o.van.{name}() }}\n" for name in ("Load", "Drive", "Park"))
    types = "type Van interface {\n\tLoad()\n\tDrive()\n\tPark()\n}\ntype Office struct {\n\tvan Van\n}\n"
    overview = overview_of(GO_MODULE | {"post.go": f"package post\n{types}{methods}"})
    (office,) = (kind for kind in overview.types if kind.name == "Office")
    assert [(relation.verb, relation.types) for relation in office.relations] == [("holds", ("Van",))]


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
