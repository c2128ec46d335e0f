"""What counts as a component, and what it is said to hold."""

import pytest

from support.sources import GO_MODULE, go_work, ruby_class


def test_a_file_does_not_define_the_class_that_it_only_opens(overview_of):
    files = {"post.rb": "class Post\n def go\n end\nend\n", "limits.rb": "class Post\n HEAVIEST = 9\nend\n"}
    assert "(limits.rb) | Defines `HEAVIEST`." in overview_of(files).markdown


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


def test_a_folder_of_peers_is_one_component(overview_of):
    work = "def {}():\n" + "    print(1)\n" * 20
    files = {f"post/vans/van{number}.py": work.format("go") for number in range(8)}
    files |= {f"post/{name}.py": work.format(name) for name in ("office", "depot", "road")}
    assert "post/vans" in [component.path for component in overview_of(files).components]


@pytest.mark.parametrize(("user", "counted"), [("post_test.go", 1), ("van.go", 3)])
def test_a_private_package_that_only_tests_import_is_not_the_product(overview_of, user, counted):
    files = {
        "post.go": "package post\n" + go_work("Weigh"),
        "internal/diff/diff.go": "package diff\n" + go_work("Lines"),
        user: 'package post\nimport "example.com/post/internal/diff"\nfunc try() { diff.Lines(1) }\n',
    }
    assert f"of Go in {counted} file" in overview_of(GO_MODULE | files).markdown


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


def test_a_type_that_its_own_tests_import_is_still_defined_there(overview_of):
    tests = "#[cfg(test)]\nmod tests {\n    use crate::{Van};\n}\n"
    own = "".join(f"pub struct {name} {{\n    pub load: u8,\n}}\n" for name in ("Van", "Wheel", "Seat", "Door"))
    files = {"src/lib.rs": "mod road;\npub use road::Van;\n", "src/road.rs": own + tests}
    overview = overview_of(files | {"Cargo.toml": '[package]\nname = "post"\n'})
    assert "Defines `Van`, `Wheel`, `Seat` and more." in overview.markdown


def test_a_gem_is_all_of_its_lib_but_not_the_classes_that_it_patches(overview_of):
    files = {f"lib/post/{name.lower()}.rb": ruby_class("Post", name) for name in ("Van", "Bike", "Depot")}
    files |= {"lib/post/test_unit.rb": ruby_class("Post", "Unit"), "lib/post/http.rb": ruby_class("HTTP", "Client")}
    overview = overview_of(files | {"post.gemspec": 'Gem::Specification.new { |s| s.name = "post" }\n'})
    assert "65 lines of Ruby in 5 files" in overview.markdown
    assert {kind.name for kind in overview.types} == {"Van", "Bike", "Depot", "Unit"}
