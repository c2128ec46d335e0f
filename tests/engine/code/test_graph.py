# ruff: noqa: E501
import pytest

from repotell.engine.code.repo_map import repository_map
from repotell.engine.text.tokens import count_tokens

# The first file imports exactly those marked with a star.
PROJECTS = {
    "python, src layout": {
        "src/app/cli.py": "import json, app.store.disk\nfrom . import util\nfrom .store import save\nfrom app.ns.x import y",
        "*src/app/store/disk.py": "",
        "*src/app/store/__init__.py": "from .disk import save",
        "*src/app/util.py": "",
        "*src/app/ns/x.py": "",
        "src/app/json.py": "",
        "src/app/__init__.py": "",
    },
    "kotlin and java use each other": {
        "src/a/Main.kt": "package a\nimport b.Store\nimport c.Url.Companion.toUrl\nimport d.*\nfun main() {\n  Store(LIMIT).tidy()\n  Wide()\n  own()\n}",
        "*src/b/Store.java": "package b; public class Store {}",
        "*src/c/Url.kt": "package c\nclass Url {\n  companion object {\n    fun String.toUrl() = Url()\n  }\n}",
        "*src/a/Limits.kt": "package a\nconst val LIMIT = 1",
        "*src/a/Tidy.kt": "package a\nfun Store.tidy() {}",
        "*src/d/Things.kt": "package d\nclass Wide",
        "src/a/Own.kt": "package a\nprivate fun own() {}",
        "build.gradle.kts": "fun own() {}",
    },
    "scala": {
        "src/Main.scala": "package a\npackage b\nimport c.{Store => S}\nimport syntax._\nobject Main { new S(Outer.n); shout(1) }",
        "*src/Store.java": "package c; public class Store {}",
        "*src/Outer.scala": "package a\nobject Outer { val n = 1 }",
        "*src/package.scala": "package a\npackage object syntax { def shout(n: Int) = n }",
        "src/Other.scala": "package d\nobject Outer",
    },
    "swift": {
        "Sources/App/Main.swift": "import Store\nlet a = Disk(Cart(), Task {})",
        "*Sources/App/Cart.swift": "struct Cart {}",
        "*Sources/Store/Disk.swift": "public class Disk {}",
        "Sources/Store/Store.swift": "public class Store {}",
        "Sources/App/More.swift": "extension Task {}",
        "Sources/Other/Task.swift": "public struct Task {}",
    },
    "shell": {
        "bin/tool": '#!/usr/bin/env bash\n. "$(dirname "$0")/../lib/log.sh"\nsource /etc/net.sh\nusage\n',
        "*lib/log.sh": "log() { :; }",
        "lib/net.sh": "",
        "bin/other": "#!/bin/sh\nusage() { :; }\nusage\n",
    },
    "lua": {
        "lua/a/main.lua": 'local b = require("a.b")\nlocal f = require "a.c".f\nrequire("json")',
        "*lua/a/b/init.lua": "",
        "*lua/a/c.lua": "",
        "lua/z/b.lua": "",
    },
    "elixir": {
        "lib/a.ex": "defmodule A do\nalias A.{B, Deep}\ndef f, do: Deep.C.g(%B{}, Other.D.h(), Enum.x())\nend",
        "*lib/b.ex": "defmodule A.B do\nend",
        "*lib/c.ex": "defmodule A.Deep.C do\nend",
        "*lib/d.ex": "defmodule Other.D do\nend",
        "lib/e.ex": "defmodule A.Enum do\nend",
    },
    "vue and svelte": {
        "src/App.vue": "<script setup>\nimport A from '@/parts/A'\nimport B from './B.svelte'\nimport { c } from '$lib/c'\n</script>\n<!-- <script>import './d'</script> -->",
        "package.json": "{}",
        "*src/parts/A.vue": "",
        "*src/B.svelte": "",
        "*src/lib/c.js": "",
        "src/d.js": "",
    },
    "python, scripts and a second project": {
        "scripts/run.py": "import helper\ndef f():\n    from shop import cart",
        "*scripts/helper.py": "",
        "*libs/shop/src/shop/cart.py": "",
        "libs/shop/src/shop/__init__.py": "",
    },
    "python, renamed folder": {
        "main.py": "from tool.engine import core",
        "pyproject.toml": '[tool.setuptools.package-dir]\n"tool.engine" = "engine"',
        "*engine/core.py": "",
    },
    "python, a namespace package": {
        "src/acme/billing/a.py": "import requests\nfrom ..core import b",
        "*src/acme/core/b.py": "",
        "src/acme/billing/requests.py": "",
    },
    "python, two services with one package name": {
        "one/app/main.py": "from app.db import x",
        "*one/app/db.py": "",
        "two/app/db.py": "",
        "two/app/__init__.py": "",
    },
    "python, a script beside a namesake of the standard library": {"main.py": "import queue, json", "*queue.py": ""},
    "typescript, a folder beside a file": {"a.ts": "import './k/'", "*k/index.ts": "", "k.ts": ""},
    "rust, whole paths": {
        "src/main.rs": "fn main() { shop::tax::rate(); let _: shop::id::Id; }",
        "Cargo.toml": '[package]\nname = "shop"',
        "src/lib.rs": "pub mod tax; pub mod id;",
        "*src/tax.rs": "pub fn rate() {}",
        "*src/id.rs": "pub struct Id;",
    },
    "rust, a program in a folder of its own": {
        "cli/a.rs": "use crate::b::B;",
        "Cargo.toml": '[package]\nname = "x"\n[[bin]]\nname = "tool"\npath = "cli/tool.rs"',
        "cli/tool.rs": "mod a; mod b;",
        "*cli/b.rs": "pub struct B;",
    },
    "java, whole names": {
        "a/App.java": "package a; class App { void f() { new org.b.One(); } }",
        "*b/One.java": "package org.b; public class One {}",
        "c/One.java": "package org.c; public class One {}",
    },
    "csharp, members and whole names": {
        "App.cs": "namespace Shop; class App { void F() { var c = Colour.Red; Shop.Data.Store.Open(); } }",
        "*Colour.cs": "namespace Shop; enum Colour { Red }",
        "*Store.cs": "namespace Shop.Data; class Store {}",
    },
    "php, whole names": {
        "App.php": "<?php namespace Shop; new \\Lib\\Full(); Data\\Store::open();",
        "*Full.php": "<?php namespace Lib; class Full {}",
        "*Store.php": "<?php namespace Shop\\Data; class Store {}",
    },
    "typescript": {
        "web/src/main.ts": "import a from './a.js'\nimport '@/b'\nexport * from '@shop/core'\nimport('./c')\nimport 'd'",
        "web/tsconfig.json": '{"extends": "./tsconfig.base", // shared\n}',
        "web/tsconfig.base.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}',
        "core/package.json": '{"name": "@shop/core", "exports": {".": {"import": "./dist/index.js"}}}',
        "*web/src/a.ts": "",
        "*web/src/b.tsx": "",
        "*web/src/c/index.ts": "",
        "*core/src/index.ts": "",
        "web/src/d.ts": "",
    },
    "commonjs": {
        "test/a.js": "const { x } = require('..')\nrequire('../lib/b').go()",
        "*index.js": "",
        "*lib/b.js": "",
    },
    "go": {
        "main.go": 'package main\nimport ("fmt"; s "x.org/m/v2/store"; _ "x.org/m/v2/db")\nfunc main() { s.Open(); near() }',
        "go.mod": "module x.org/m/v2",
        "*near.go": "package main\nfunc near() {}",
        "*store/open.go": "package store\nfunc Open() {}",
        "store/other.go": "package store\nfunc Other() {}",
        "*db/db.go": "package db",
        "fmt/fmt.go": "package fmt",
    },
    "rust": {
        "app/src/net.rs": "mod tcp;\nuse crate::{store::Disk, cfg};\nuse shop_core::Id;\nfn f() { super::log::say() }\n"
        "mod tests { use super::*; }",
        "app/src/main.rs": "mod net; mod store; mod cfg; mod log;",
        "core/Cargo.toml": '[package]\nname = "shop-core"',
        "*app/src/net/tcp.rs": "",
        "*app/src/store/mod.rs": "pub struct Disk;",
        "*app/src/cfg.rs": "",
        "*app/src/log.rs": "pub fn say() {}",
        "*core/src/lib.rs": "pub struct Id;",
    },
    "c": {
        "src/main.c": '#include "near.h"\n#include "far.h"\n#include <shop/api.h>\n#include <string.h>\n',
        "*src/near.h": "",
        "lib/near.h": "",
        "*lib/far.h": "",
        "*include/shop/api.h": "",
        "compat/string.h": "",
    },
    "java": {
        "a/App.java": "package a;\nimport b.One;\nimport c.*;\nclass App { Two t; void f() { Near.go(); } }",
        "*a/Near.java": "package a; class Near {}",
        "*b/One.java": "package b; public class One {}",
        "*c/Two.java": "package c; public class Two {}",
        "c/Unused.java": "package c; public class Unused {}",
        "d/Two.java": "package d; public class Two {}",
    },
    "csharp": {
        "App.cs": "using Shop.Data;\nnamespace Shop.Web;\nclass App { Store s; Id i; }",
        "*Data/Things.cs": "namespace Shop.Data { public class Store {} }",
        "*Id.cs": "namespace Shop; public struct Id {}",
        "Other/Store.cs": "namespace Other; public class Store {}",
    },
    "php": {
        "src/App.php": "<?php namespace Shop; use Shop\\Data\\{Store}; require __DIR__ . '/boot.php'; new Near();",
        "*src/Data/Store.php": "<?php namespace Shop\\Data; class Store {}",
        "*src/boot.php": "<?php",
        "*src/Near.php": "<?php namespace Shop; class Near {}",
    },
    "ruby": {
        "lib/shop.rb": "require 'json'\nrequire 'shop/cart'\nrequire_relative 'shop/tax'\nLineItem.new",
        "*lib/shop/cart.rb": "",
        "*lib/shop/tax.rb": "",
        "*app/line_item.rb": "class LineItem; end",
        "lib/shop/json.rb": "",
    },
}
SHOP = {
    "shop/__init__.py": "from .tax import rate\n",
    "shop/tax.py": "def rate():\n    return 1\n",
    "shop/base.py": "class Base:\n    def save(self):\n        pass\n    def get(self):\n        pass\n",
    "shop/cart.py": "from shop import rate\nfrom .base import Base\nclass Cart(Base):\n"
    "    def total(self, prices):\n        prices.get(1)\n        self.save()\n        return rate()\n",
    "shop/pay.py": "from . import tax\nfrom .cart import Cart\ndef pay(basket: Cart):\n    basket.total()\n    tax.rate()\n",
    "other/tax.py": "def rate():\n    return 2\n",
}


@pytest.mark.parametrize("project", PROJECTS)
def test_imports_are_resolved(graph_of, project):
    files = PROJECTS[project]
    graph = graph_of({path.lstrip("*"): text for path, text in files.items()})
    assert set(graph.imports[next(iter(files))]) == {path[1:] for path in files if path[0] == "*"}


def test_calls_follow_imports_bases_and_declared_types(graph_of):
    graph = graph_of(SHOP)

    def called(name):
        return [
            (link.target.path, link.target.definition.qualified) for link in graph.callees(graph.definitions(name)[0])
        ]

    assert called("Cart.total") == [("shop/base.py", "Base.save"), ("shop/tax.py", "rate")]
    assert called("pay") == [("shop/cart.py", "Cart.total"), ("shop/tax.py", "rate")]
    used, unused = graph.definitions("rate")
    assert {(link.path, link.line) for link in graph.callers(used)} == {("shop/cart.py", 7), ("shop/pay.py", 5)}
    assert graph.callers(unused) == []


def test_callers_through_an_alias_and_a_package(graph_of):
    files = {"a.py": "from shop.tax import rate as go\ngo()", "tests/b.py": "import shop\nshop.rate()"}
    files |= {"c.py": "import shop.cart\nshop.rate()", "d.py": "import shop\nshop.tax.rate()"}
    graph = graph_of(SHOP | files)
    assert set(files) < {link.path for link in graph.callers(graph.definitions("rate")[0])}


def test_a_c_call_reaches_the_body_and_not_a_static_namesake(graph_of):
    files = {"a.h": "void go(void);", "a.c": "void go(void) {}", "b.c": "static void go(void) {}"}
    graph = graph_of(files | {"main.c": '#include "a.h"\nint main(void) { go(); }'})
    assert [link.target.path for link in graph.callees(graph.definitions("main")[0])] == ["a.c"]


def test_rank_follows_use_and_discounts_tests(graph_of):
    tests = {f"tests/test_{n}.py": "from tests.kit import make\n" for n in range(9)} | {"tests/kit.py": "def make(): 1"}
    assert next(iter(graph_of(SHOP | tests).rank)) == "shop/tax.py"


def test_the_graph_follows_edits_and_survives_cycles(graph_of):
    first = graph_of({"a.py": "from b import *\nx()", "b.py": "from a import *\nfrom a import x"})
    assert graph_of({}) is first and first.importers == {"a.py": ("b.py",), "b.py": ("a.py",)}
    assert graph_of({"b.py": "def x(): pass"}).imports == {"a.py": ("b.py",), "b.py": ()}


@pytest.mark.parametrize("tokens", [0, 10, 40, 100, 1000])
def test_the_map_keeps_its_budget(graph_of, tokens):
    text = repository_map(graph_of(SHOP), tokens)
    assert count_tokens(text) <= tokens and ("def rate()" in text or tokens < 40)


def test_the_map_favours_its_focus(graph_of):
    assert repository_map(graph_of(SHOP), 40, ["pay"]).startswith("shop/pay.py\n  3: def pay(basket: Cart)")


def test_a_type_of_rusts_own_library_is_not_the_crates_namesake(graph_of):
    files = {
        "Cargo.toml": '[package]\nname = "a"',
        "src/lib.rs": "mod net;\nmod sys;\npub use net::Socket;",
        "src/net.rs": "pub struct Socket;",
        "src/sys.rs": "use crate::*;\nfn open() { std::net::Socket::connect(); }",
    }
    assert "src/net.rs" not in graph_of(files).uses["src/sys.rs"]


def test_a_ruby_modules_function_is_seen_only_where_it_is_included(graph_of):
    files = {
        "lib/json.rb": "module Json\n def encode\n end\nend",
        "lib/a.rb": "class A\n include Json\n def go\n  encode(1)\n end\nend",
        "lib/b.rb": "class B\n def go\n  encode(1)\n end\nend",
    }
    graph = graph_of(files)
    assert "lib/json.rb" in graph.uses["lib/a.rb"] and not graph.uses["lib/b.rb"]
