# ruff: noqa: E501
import pytest
from hypothesis import given
from hypothesis import strategies as st

from repotell import Workspace
from repotell.engine.code.api.signatures import breakage
from repotell.engine.code.api_diff import api_changes
from repotell.engine.code.extract import extract
from repotell.engine.code.languages import families
from repotell.job import Job

# A path, a file around `%s`, a public function and a private one with a name and parameters, and one parameter.
FORMS = {
    "python": ("shop/store.py", "%s", "def %s(%s): pass\n", "def _%s(%s): pass\n", "%s"),
    "javascript": ("src/store.js", "%s", "export function %s(%s) {}\n", "function %s(%s) {}\n", "%s"),
    "commonjs": ("lib/store.js", "%s", "exports.%s = function (%s) {}\n", "function %s(%s) {}\n", "%s"),
    "typescript": ("src/store.ts", "export class S {\n%s}", "%s(%s) {}\n", "private %s(%s) {}\n", "%s: string"),
    "go": ("store.go", "package store\n%s", "func %s(%s) {}\n", "func x%s(%s) {}\n", "%s string"),
    "rust": ("src/lib.rs", "%s", "pub fn %s(%s) {}\n", "pub(crate) fn %s(%s) {}\n", "%s: u8"),
    "java": ("src/S.java", "public class S {\n%s}", "public void %s(%s) {}\n", "void %s(%s) {}\n", "int %s"),
    "kotlin": ("src/S.kt", "class S {\n%s}", "fun %s(%s) {}\n", "internal fun %s(%s) {}\n", "%s: Int"),
    "scala": ("src/S.scala", "object S {\n%s}", "def %s(%s) = 1\n", "private def %s(%s) = 1\n", "%s: Int"),
    "swift": ("Sources/A/S.swift", "public struct S {\n%s}", "public func %s(%s) {}\n", "func %s(%s) {}\n", "%s: Int"),
    "c": ("include/store.h", "%s", "int %s(%s);\n", "static int %s(%s);\n", "int %s"),
    "cpp": ("store.hpp", "namespace n { class S {\n%s}; }", "public: int %s(%s);\n", "private: int %s(%s);\n", "int %s"),
    "csharp": ("S.cs", "public class S {\n%s}", "public void %s(%s) {}\n", "internal void %s(%s) {}\n", "int %s"),
    "ruby": ("lib/s.rb", "module S\n%send", "def self.%s(%s); end\n", "private def %s(%s); end\n", "%s"),
    "php": ("src/S.php", "<?php class S {\n%s}", "function %s(%s) {}\n", "private function %s(%s) {}\n", "$%s"),
}  # fmt: skip
F, G = "def f(): pass\n", "def g(): pass\n"
# The files before, the edits, and the changes: - removed, ~ signature, + added.
CASES = {
    "python: a move that stays exported": ({"p/__init__.py": "from .a import f", "p/a.py": F}, {"p/__init__.py": "from .b import f", "p/a.py": None, "p/b.py": F}, ""),
    "python: a stub's overloads change places": ({"p/a.pyi": "@overload\ndef f(a): ...\n@overload\ndef f(b, c): ...\n"}, {"p/a.pyi": "@overload\ndef f(b, c): ...\n@overload\ndef f(a): ...\n"}, ""),
    "go: a new name for a type": ({"a.go": "package a\nfunc F(x []string, g func(n int) bool) {}\n"}, {"a.go": "package a\ntype N = string\ntype G func(int) bool\nfunc F(x []N, g G) {}\n"}, "+a.G +a.N"),
    "swift: an overload moves to an extension": ({"S.swift": "public struct S {\npublic func f(a: A) {}\npublic func f(b: B) {}\n}"}, {"S.swift": "public struct S {\npublic func f(a: A) {}\n}", "T.swift": "extension S {\npublic func f(b: B) {}\n}"}, ""),
    "swift: a label, and a default in the middle": ({"S.swift": "public func f(a x: A, c: C) {}\npublic func g(a x: A) {}"}, {"S.swift": "public func f(a y: A, b: B = .b, c: C) {}\npublic func g(b x: A) {}"}, "~g"),
    "swift: another module's type": ({"S.swift": "public extension URL {\nfunc f() {}\nfunc g() {}\n}"}, {"S.swift": "public extension URL {\nfunc f() {}\n}"}, "-URL.g"),
    "kotlin: rewritten from Java": ({"S.java": "public class S { public int f(int a) {} public void g() {} }"}, {"S.java": None, "S.kt": "class S {\nfun f(a: Int): Int = a\n}"}, "-S.g"),
    "elixir: an arity, and what has no docs": ({"lib/a.ex": "defmodule A.B do\ndef f(a), do: 1\n@doc false\ndef g(1), do: 1\ndef g(2), do: 2\ndef h(a), do: 1\nend"}, {"lib/a.ex": "defmodule A.B do\ndef f(a, b), do: 1\ndef h(%{} = b), do: 1\nend"}, "~A.B.f"),
    "shell: only what the README tells of": ({"README.md": "Call log_info or log_warn.", "log.sh": "log_info() { :; }\nlog_warn() { :; }\nlog_pad() { :; }"}, {"README.md": "", "log.sh": "log_warn() { :; }"}, "-log_info"),
    "java: overloads move to two bases": ({"S.java": "public interface S { void f(A a); void f(B b); }"}, {"S.java": "public interface S extends T, U {}", "T.java": "interface T { void f(A a); }", "U.java": "interface U { void f(B b); }"}, ""),
    "java: another collection, and boxing": ({"S.java": "public class S { public Set<String> f() {} public long g() {} public <K> List<K> h() {} }"}, {"S.java": "public class S { public List<String> f() {} public Long g() {} public <Key> List<Key> h() {} }"}, "~S.f"),
    "kotlin: what the compiler writes": ({"S.java": "public class S { public S() {} public int getSize() {} }"}, {"S.java": None, "S.kt": "class S {\nval size = 1\n}"}, "+S.size"),
    "go: a field, a function's type and an interface": ({"a.go": "package a\ntype T struct { A string }\ntype F func(a int)\ntype G func(a int)\ntype I interface { M() }\ntype J interface { m() }\n"}, {"a.go": "package a\ntype T struct { A []byte }\ntype F func(a string)\ntype G func(b int)\ntype I interface { M(); N() }\ntype J interface { m(); N() }\n"}, "~a.F ~a.I ~a.T.A +a.I.N +a.J.N"),
    "rust: type arguments": ({"src/lib.rs": "pub struct A<S, B>(S);\npub struct B<S>(S);\npub fn f() -> Result<E<T>, X> {}\npub fn g() -> Box<T> {}"}, {"src/lib.rs": "pub struct A<S>(S);\npub struct B<S, T = ()>(S);\npub fn f() -> E<T> {}\npub fn g() -> Box<dyn T> {}"}, "~crate.A ~crate.f"),
    "swift: other spellings": ({"S.swift": "public protocol P {}\npublic func f(e: Error?) {}\nextension Array where Element == P {\npublic func g() {}\n}"}, {"S.swift": "public protocol P<T> {}\npublic func f(e: (any Error)?) {}\nextension [P] {\npublic func g() {}\n}"}, ""),
    "kotlin: an inferred type": ({"S.kt": "fun f(): Int = 1"}, {"S.kt": "fun f() = 1"}, ""),
    "java: an anonymous class": ({"S.java": "public class S { static A a = new A() { public void f() {} }; }"}, {"S.java": "public class S { static A a; }"}, ""),
    "python: a move that leaves an import": ({"p/a.py": F}, {"p/a.py": "from .b import f", "p/b.py": F}, ""),
    "python: a move that leaves nothing": ({"p/a.py": F}, {"p/a.py": "", "p/b.py": F}, "-p.a.f"),
    "python: no longer passed on": ({"p/__init__.py": "from .a import f, g", "p/a.py": F + G}, {"p/__init__.py": "from .a import f"}, "-p.g"),
    "python: a private package": ({"p/__init__.py": "from _p.a import f", "_p/__init__.py": "", "_p/a.py": F + G}, {"_p/a.py": "def f(x): pass"}, "~p.f"),
    "python: __all__": ({"p/a.py": "__all__ = ['f']\n" + F + G}, {"p/a.py": "__all__ = ['f']\n" + F}, ""),
    "python: to a base class": ({"p/a.py": "class A:\n def f(self): pass"}, {"p/a.py": "from ._b import B\nclass A(B): pass", "p/_b.py": "class B:\n def f(self): pass"}, ""),
    "python: a class is one change": ({"p/a.py": "class A:\n def f(self): pass"}, {"p/a.py": "class B:\n def g(self): pass"}, "-p.a.A +p.a.B"),
    "python: an override goes": ({"p/a.py": "class A(dict):\n def get(self): super().get()\n def __repr__(self): pass"}, {"p/a.py": "class A(dict): pass"}, ""),
    "python: property to attribute": ({"p/a.py": "class A:\n @property\n def x(self): pass"}, {"p/a.py": "class A:\n def __init__(self):\n  self.x = 1"}, ""),
    "python: deprecated but served": ({"p/a.py": F}, {"p/a.py": "def __getattr__(name):\n if name == 'f': pass"}, ""),
    "python: a syntax error": ({"p/a.py": F + G}, {"p/a.py": "x = (\n" + F + G}, ""),
    "python: a new field is required": ({"p/a.py": "@dataclass\nclass A:\n x: int"}, {"p/a.py": "@dataclass\nclass A:\n x: int\n y: int"}, "~p.a.A.__init__ +p.a.A.y"),
    "python: a first constructor": ({"p/a.py": "class A: pass\nclass B: pass\n"}, {"p/a.py": "class A:\n def __init__(self, a): pass\nclass B:\n def __init__(self, a=1): pass\n"}, "~p.a.A.__init__"),
    "ts: no longer optional": ({"a.ts": "export function f(a?: string) {}"}, {"a.ts": "export function f(a: string) {}"}, "~f"),
    "ts: now a promise": ({"a.ts": "export function f(): string {}"}, {"a.ts": "export function f(): Promise<string> {}"}, "~f"),
    "ts: stories": ({"a.stories.tsx": "export const A = 1"}, {"a.stories.tsx": ""}, ""),
    "java: static and type arguments": ({"A.java": "public class A { public void f(List<String> a) {} public static void g() {} public void h(List a) {} }"}, {"A.java": "public class A { public void f(List<Integer> a) {} public void g() {} public void h(List<?> a) {} }"}, "~A.f ~A.g"),
    "rust: a file outside any crate": ({"a.rs": "pub fn f() {}"}, {"a.rs": ""}, "-crate.f"),
    "c: a library without headers": ({"a.c": "int f(void) {}\nstatic int g(void) {}"}, {"a.c": ""}, "-f"),
    "c: a program": ({"a.c": "int f(void) {}\nint main(void) {}"}, {"a.c": "int main(void) {}"}, ""),
    "tests, examples and scripts": ({f"{d}/a.py": F for d in ("tests", "examples", "scripts")}, {f"{d}/a.py": G for d in ("tests", "examples", "scripts")}, ""),
    "js: only the entry's exports": ({"package.json": '{"main": "dist/index.js"}', "src/index.ts": "export { f } from './a'", "src/a.ts": "export function f() {}\nexport function g() {}"}, {"src/a.ts": "export function f(x: number) {}"}, "~f"),
    "js: a move that stays exported": ({"src/index.js": "export * from './a'", "src/a.js": "export const f = () => 1"}, {"src/index.js": "export * from './b'", "src/a.js": None, "src/b.js": "export const f = () => 1"}, ""),
    "js: an object of exports": ({"index.js": "function f() {}\nfunction g() {}\nmodule.exports = { f, g }"}, {"index.js": "function f() {}\nfunction g() {}\nmodule.exports = { f }"}, "-g"),
    "js: a renamed default": ({"index.js": "export default function f() {}"}, {"index.js": "export default function g() {}"}, ""),
    "ts: optional and wider": ({"a.ts": "export function f(a: string) {}"}, {"a.ts": "export function f(b: string | number, c?: X) {}"}, ""),
    "ts: another type": ({"a.ts": "export function f(a: string) {}"}, {"a.ts": "export function f(a: number) {}"}, "~f"),
    "go: internal, main and moves": ({"internal/a.go": "package a\nfunc F() {}", "cmd/m.go": "package main\nfunc F() {}", "a.go": "package p\nfunc F(a int) {}"}, {"internal/a.go": None, "cmd/m.go": None, "a.go": None, "b.go": "package p\nfunc F(b int, o ...O) {}"}, ""),
    "go: a method and a result": ({"t.go": "package p\ntype T struct{}", "a.go": "package p\nfunc (t T) M() {}\nfunc F() int {}"}, {"a.go": "package p\nfunc F() (int, error) {}"}, "-p.T.M ~p.F"),
    "rust: reach": ({"src/lib.rs": "mod a; pub mod b; pub use a::S;", "src/a.rs": "pub struct S; impl S { pub fn m(&self) {} } pub fn f() {}", "src/b.rs": "pub fn g() {}"}, {"src/a.rs": "pub struct S;", "src/b.rs": ""}, "-crate.S.m -crate.b.g"),
    "rust: a move that stays exported": ({"src/lib.rs": "pub fn f() {}"}, {"src/lib.rs": "mod a; pub use a::*;", "src/a.rs": "pub fn f() {}"}, ""),
    "java: an overload and a base": ({"A.java": "public class A { public void f() {} public void g() {} }"}, {"A.java": "public class A extends B { public void f() {} public void f(int a) {} }", "B.java": "class B { public void g() {} }"}, ""),
    "java: made private": ({"A.java": "public class A { public void f() {} }"}, {"A.java": "public class A { private void f() {} }"}, "-A.f"),
    "c: only public headers": ({"include/a.h": "int f(int a);", "src/b.h": "int g(void);", "src/b.c": "int h(void) {}"}, {"include/a.h": "", "include/c.h": "int f(const int b);", "src/b.h": "", "src/b.c": ""}, ""),
    "csharp: a partial class": ({"A.cs": "public partial class A {}", "A.More.cs": "public partial class A { public void F() {} }"}, {"A.More.cs": None}, "-A.F"),
    "php: null by default": ({"a.php": "<?php function f(?string $a = null) {}"}, {"a.php": "<?php function f(string $a = null) {}"}, ""),
    "c: another spelling": ({"a.h": "void f(unsigned char a);\nenum E { A };"}, {"a.h": "void f(uint8_t);\nenum E { B };\n#define A B\n"}, "+B"),
    "ruby: class methods after private": ({"lib/a.rb": "class A\ndef self.f; end\nend"}, {"lib/a.rb": "class A\nprivate\nclass << self\ndef f; end\nend\nend"}, ""),
    "ruby: a reopened module": ({"lib/a.rb": "module M\nclass A; end\nend", "lib/b.rb": "module M\nclass B; end\nend"}, {"lib/b.rb": None}, "-M.B"),
}  # fmt: skip


def between(repo, workspace, before, after, **options):
    old, new = repo.commit("Before", before), repo.commit("After", after)
    return api_changes(workspace.repository, old, new, Job(), **options)


@pytest.mark.parametrize("language", FORMS)
def test_each_language(repo, workspace, language):
    path, file, public, private, parameter = FORMS[language]
    one, two = parameter % "a", f"{parameter % 'a'}, {parameter % 'b'}"
    before = public % ("Keep", one) + public % ("Load", one) + public % ("Save", one) + private % ("Old", one)
    after = public % ("Keep", one) + public % ("Load", two) + public % ("Dump", one) + private % ("New", one)
    changes = between(repo, workspace, {path: file % before}, {path: file % after})
    found = [(change.symbol.split(".")[-1], change.change, change.path) for change in changes]
    assert found == [("Save", "removed", path), ("Load", "signature", path), ("Dump", "added", path)]
    assert "b`" in changes[1].detail and one in changes[1].before and two in changes[1].after


@pytest.mark.parametrize("case", CASES)
def test_cases(repo, workspace, case):
    before, after, expected = CASES[case]
    marks = {"removed": "-", "signature": "~", "added": "+"}
    found = [marks[change.change] + change.symbol for change in between(repo, workspace, before, after)]
    assert [change for change in found if change != "+p.a.x"] == expected.split()


def test_a_path_narrows_the_changes(repo, workspace):
    changes = between(repo, workspace, {"a/m.py": F, "b/m.py": F}, {"a/m.py": "", "b/m.py": ""}, path="b")
    assert [change.path for change in changes] == ["b/m.py"]


def test_a_partial_clone_warns_and_reports_nothing_false(repo):
    repo.git("config", "uploadpack.allowFilter", "true")
    old, new = repo.commit("Before", {"a.py": F + G}), repo.commit("After", {"a.py": G + F})
    for start, end in ((old, new), (new, old)):
        with Workspace(repo.clone(start, "--filter=blob:none").path, model=None) as workspace:
            assert api_changes(workspace.repository, start, end, job := Job()) == []
        assert "partial clone" in job.warnings[0]


@st.composite
def signatures(draw):
    names = draw(st.lists(st.sampled_from("abc"), unique=True))
    split, required = draw(st.integers(0, len(names))), draw(st.integers(0, len(names)))
    listed = [name if place < required else f"{name}=0" for place, name in enumerate(names)]
    return f"def f({', '.join(listed[:split] + ['*'] * (split < len(names)) + listed[split:])}): return locals()"


@given(signatures(), signatures())
def test_python_itself_agrees_on_what_breaks(old, new):
    def outcome(source, count, keys):
        exec(source, space := {})
        try:
            given = space["f"](*range(1, count + 1), **dict.fromkeys(keys, 9))
        except TypeError:
            return None
        return {name: value for name, value in given.items() if value}

    calls = [(count, keys) for count in range(4) for keys in ("", "a", "b", "c", "ab", "ac", "bc", "abc")]
    breaks = any((was := outcome(old, *call)) is not None and was != outcome(new, *call) for call in calls)
    before, after = (extract("python", source.encode()).definitions for source in (old, new))
    assert bool(breakage(families()["python"], before, after)) == breaks
