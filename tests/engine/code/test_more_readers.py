import pytest
from hypothesis import given
from hypothesis import strategies as st

from repotell.engine.code.dispatch.sites import Dispatch
from repotell.engine.code.extract import extract
from repotell.engine.code.occurrences import ParsedFile
from repotell.engine.code.readers.components import scripts_only
from repotell.engine.code.readers.kotlin import KotlinReader
from repotell.engine.text.paths import Role, classify

KOTLIN = """package a

/** Marks it. */
@Target(AnnotationTarget.CLASS)
annotation class Mark

@GET("*/*")
fun String.shout(times: Int = 1) = this

interface Short { fun f() }

class Builder
  @JvmOverloads
  constructor(
    /** The name. */
    val name: String,
    size: Int,
  ) : Base(size), Short by other {
  protected fun closed() {}
  private companion object {
    const val LIMIT = 1
  }
}

val listener = object : Short {
  override fun f() {}
}
"""


def listed(language, source):
    outline = extract(language, source.encode())
    assert not outline.broken
    return {found.qualified: found for found in outline.definitions}


def test_kotlin_that_its_grammar_misreads():
    found = listed("kotlin", KOTLIN)
    assert [name for name in found if found[name].public] == [
        *("Mark", "shout", "Short", "Short.f", "Builder", "Builder.Builder", "Builder.name", "listener")
    ]
    assert (found["Mark"].start_line, found["Mark"].line, found["Mark"].doc) == (3, 5, "Marks it.")
    assert found["Mark"].decorators == ("@Target(AnnotationTarget.CLASS)",)
    assert [(p.name, p.type) for p in found["shout"].parameters] == [("this", "String"), ("times", "Int")]
    assert found["Builder.Builder"].signature == "constructor(val name: String, size: Int)"
    assert (found["Builder"].bases, found["Builder.name"].line) == (("Base", "Short"), 16)
    assert found["Builder.LIMIT"].kind == "constant"


@pytest.mark.parametrize(
    "source",
    [
        "class A\n// Why.\ninternal actual constructor(\n  b: B,\n) {\n  fun f() {}\n}",
        "@Retention(RUNTIME) @Target(FUNCTION) public annotation class A",
        "class A {\n  var b: B\n    @Synchronized get() = c\n\n    @Synchronized set(value) {\n    }\n}",
    ],
)
def test_other_layouts_of_kotlin(source):
    assert listed("kotlin", source)["A"].end_line == source.count("\n") + 1


@given(st.lists(st.sampled_from(["@A", "(", ")", '"', "\n", " ", "/*", "*/", "class A", "constructor", "{", "}"])))
def test_preparing_kotlin_moves_no_line(pieces):
    source = "".join(pieces).encode()
    assert KotlinReader.prepare(source).count(b"\n") == source.count(b"\n")


def test_scala_constructors_and_fields():
    found = listed("scala", "case class A private (x: Int)(y: Int) extends B[Int](x) with c.C\nobject M extends App\n")
    assert list(found) == ["A", "A.A", "A.x", "M"]
    assert found["A"].bases == ("B", "c.C") and not found["A.A"].public


def test_swift_visibility():
    source = """public protocol P { func f() }
public enum E { case a, b }
public class C {
  public private(set) var n = Result.success(())
  @_spi(X) public func g() {}
  var hidden: Int { func inner() {}; return 1 }
}
"""
    assert [name for name, found in listed("swift", source).items() if found.public] == [
        *("P", "P.f", "E", "E.a", "E.b", "C", "C.n")
    ]


def test_a_shell_function_and_whether_its_file_is_run():
    library = "#!/bin/sh\nset -e\n\n# Says it.\n# shellcheck disable=SC1\nsay() {\n  log::info hi\n}\n"
    outline = extract("shell", library.encode())
    assert [(found.name, found.doc) for found in outline.definitions] == [("say", "Says it.")]
    assert outline.references_to("log::info") and not outline.program
    assert extract("shell", f"{library}say\n".encode()).program


@pytest.mark.parametrize(
    ("language", "markup"),
    [
        ("vue", '<Row v-for="x in rows" @click="save(x)" />'),
        ("svelte", "{#each rows as x}<Row on:click={save} />{/each}"),
    ],
)
def test_a_component_keeps_its_lines_and_the_names_that_its_markup_uses(language, markup):
    source = f'{markup}\n<style>a {{ color: red }}</style>\n<script generic="A<B>">\nfunction save() {{}}\n</script>\n'
    outline = extract(language, source.encode())
    assert [(found.name, found.line) for found in outline.definitions] == [("save", 4)] and not outline.broken
    assert {found.name for found in outline.references} == {"Row", "rows", "save", "x"}


@given(st.lists(st.sampled_from(["<script>", "</script>", "<!--", "-->", "{", "}", "é", "a", "\n", ' :a="', '"'])))
def test_no_byte_of_a_component_moves(pieces):
    source = "".join(pieces).encode()
    assert [len(line) for line in scripts_only(source).split(b"\n")] == [len(line) for line in source.split(b"\n")]


def test_scripts_serve_a_project_in_another_language(graph_of):
    graph = graph_of({"a.py": "import b", "b.py": "", "install.sh": "f() { :; }", "run": "#!/bin/sh\nf\n"})
    assert graph.snapshot.files["install.sh"].role is Role.BUILD
    assert list(graph.rank) == ["b.py", "a.py", "install.sh"]


def test_a_project_of_scripts_without_suffixes_has_an_overview(repo, workspace):
    repo.commit("Start", {"tool": "#!/bin/sh\n. ./common\ndie\n", "common": "# Shared.\ndie() { exit 1; }\n"})
    assert "5 lines of Shell" in workspace.overview().markdown


@pytest.mark.parametrize(
    ("path", "role"),
    [
        ("lib/src/jvmTest/kotlin/Fake.kt", Role.TEST),
        ("lib/src/commonMain/kotlin/Latest.kt", Role.SOURCE),
        ("src/latest/a.kt", Role.SOURCE),
        ("ShopUITests/Launch.swift", Role.TEST),
        ("watchOS Example/View.swift", Role.EXAMPLE),
        ("Package@swift-5.9.swift", Role.BUILD),
        ("app/conventions.gradle.kts", Role.BUILD),
        ("project/Dependencies.scala", Role.BUILD),
        ("project/settings.py", Role.SOURCE),
        ("lib/user.freezed.dart", Role.GENERATED),
    ],
)
def test_roles(path, role):
    assert classify(path) is role


def test_a_call_reaches_an_extension_function(graph_of):
    graph = graph_of({"a.kt": "fun main() {\n  read().shout()\n}", "b.kt": "fun String.shout() = this"})
    assert [link.target.path for link in graph.callees(*graph.definitions("main"))] == ["b.kt"]


def test_a_command_is_a_call_and_its_arguments_are_not():
    found = ParsedFile("shell", b"say hi\necho say\n").occurrences("say")
    assert [(use.line, use.called) for use in found] == [(1, True)]


@pytest.mark.parametrize(
    "files",
    [
        {
            "a.lua": 'local B = require("b")\nlocal function go()\n  B.send(1)\nend',
            "b.lua": "local B = {}\nfunction B.send(n) tidy(n) end\nreturn B",
        },
        {
            "a.ex": "defmodule A do\n  def go do\n    B.send(1)\n  rescue\n    _ -> B.report()\n  end\nend",
            "b.ex": "defmodule B do\n  def send(n), do: tidy(n)\n  def report, do: tidy(0)\nend",
        },
    ],
)
def test_a_flow_crosses_modules(graph_of, files):
    graph = graph_of(files)
    sites = Dispatch(graph, graph.outlines).sites(*graph.definitions("go"))
    assert [one.symbol.definition.qualified for site in sites for one in site.reached] == ["B.send"]
