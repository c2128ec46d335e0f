import pytest

TAX = "def compute_tax(amount):\n    return amount * 0.2\n"
PYTHON = {"shop/__init__.py": "", "shop/tax.py": TAX}
RENAMED = {"shop/tax.py": TAX.replace("compute_tax", "tax_on")}
WITH_RATE = {"shop/tax.py": TAX.replace("(amount)", "(amount, rate)")}
IMPORTING = "from shop.tax import compute_tax\n\ncompute_tax(1)\n"
CART = "class Cart:\n    def add_item(self, item):\n        return [item]\n"
GO = {"go.mod": "module example.com/shop\n", "tax/tax.go": "package tax\n\nfunc Of(a int) int { return a / 5 }\n"}
GO_MAIN = 'package main\n\nimport "example.com/shop/tax"\n\nfunc main() { tax.Of(1) }\n'
RUST = {
    "Cargo.toml": '[package]\nname = "shop"\n',
    "src/lib.rs": "mod tax;\nuse tax::Tax;\n\nfn total(tax: &Tax) -> Tax {\n    tax.of(1)\n}\n",
    "src/tax.rs": "pub struct Tax;\nimpl Tax {\n    pub fn of(&self, a: u32) -> u32 { a / 5 }\n}\n",
}
TS = {"tax.ts": "export function taxOn(a: number) { return a / 5 }\nexport const RATE = 5\n"}
TS["cart.ts"] = "import {\n  taxOn,\n} from './tax'\n\ntaxOn(1)\n"
C = {"tax.h": "int tax_on(int a);\n", "tax.c": "int tax_on(int a) { return a / 5; }\n"}
C["cart.c"] = '#include "tax.h"\nint total(void) { return tax_on(1); }\n'
FIXTURE = "import pytest\n\n\n@pytest.fixture\ndef cart():\n    return [1, 2]\n"


def edited(files, old, new, *paths):
    return {path: files[path].replace(old, new) for path in paths}


BROKEN = {
    "import": (PYTHON | {"a.py": IMPORTING}, RENAMED, ("a.py", 1, "renames to `tax_on`")),
    "new file": (PYTHON, RENAMED | {"a.py": IMPORTING}, ("a.py", 1, "renames to `tax_on`")),
    "attribute": (PYTHON | {"a.py": "from shop import tax\nf = tax.compute_tax\n"}, RENAMED, ("a.py", 2, "Uses")),
    "same file": ({"a.py": "RATE = 1\nb = RATE\n"}, {"a.py": "b = RATE\n"}, ("a.py", 1, "removes")),
    "deleted module": (PYTHON | {"a.py": IMPORTING}, {"shop/tax.py": None}, ("a.py", 1, "deletes")),
    "module of a package": (PYTHON | {"a.py": "from shop import tax\n"}, {"shop/tax.py": None}, ("a.py", 1, "deletes")),
    "moved module": (
        PYTHON | {"a.py": IMPORTING},
        {"shop/tax.py": None, "shop/vat.py": TAX},
        ("a.py", 1, "shop/vat.py"),
    ),
    "a hook for other names": (
        PYTHON | {"a.py": IMPORTING},
        {"shop/tax.py": "def __getattr__(name):\n    return {'vat': 1}[name]\n"},
        ("a.py", 1, "removes"),
    ),
    "new parameter": (PYTHON | {"a.py": IMPORTING}, WITH_RATE, ("a.py", 3, "without `rate`")),
    "alias": (
        PYTHON | {"a.py": "from shop.tax import compute_tax as t\nt(1)\n"},
        WITH_RATE,
        ("a.py", 2, "without `rate`"),
    ),
    "keyword": (
        PYTHON | {"a.py": IMPORTING.replace("(1)", "(amount=1)")},
        edited(PYTHON, "amount", "net", "shop/tax.py"),
        ("a.py", 3, "with `amount`"),
    ),
    "constructor": (
        {"a.py": "class A:\n    def __init__(self):\n        pass\nA()\n"},
        {"a.py": "class A:\n    def __init__(self, b):\n        pass\nA()\n"},
        ("a.py", 4, "without `b`"),
    ),
    "method": (
        {"cart.py": CART, "a.py": "def f(c):\n    c.add_item(1)\n"},
        {"cart.py": CART.replace("add_item", "put")},
        ("a.py", 2, "`Cart.put`"),
    ),
    "method of an object made here": (
        {"cart.py": CART.replace("add_item", "add"), "a.py": "from cart import Cart\nc = Cart()\nc.add(1)\n"},
        {"cart.py": CART.replace("add_item", "put")},
        ("a.py", 3, "`Cart.put`"),
    ),
    "interface": (
        {
            "a.go": "package a\ntype Taxer interface{ Of() int }\n",
            "b.go": "package a\nfunc (v Vat) Of() int { return 5 }\n",
        },
        {"b.go": "package a\nfunc (v Vat) On() int { return 5 }\n"},
        ("a.go", 2, "still asks"),
    ),
    "fixture": (
        {"tests/conftest.py": FIXTURE, "tests/test_a.py": "def test_a(cart):\n    assert cart\n"},
        {"tests/conftest.py": FIXTURE.replace("cart", "basket")},
        ("tests/test_a.py", 1, "`basket`"),
    ),
    "go": (GO | {"main.go": GO_MAIN}, edited(GO, "Of", "On", "tax/tax.go"), ("main.go", 5, "`On`")),
    "go parameter": (GO | {"main.go": GO_MAIN}, edited(GO, "a int", "a, b int", "tax/tax.go"), ("main.go", 5, "`b`")),
    "rust": (RUST, edited(RUST, "fn of", "fn on", "src/tax.rs"), ("src/lib.rs", 5, "`Tax.on`")),
    "rust parameter": (RUST, edited(RUST, ", a: u32", "", "src/tax.rs"), ("src/lib.rs", 5, "1 argument more")),
    "typescript": (TS, edited(TS, "taxOn", "vatOn", "tax.ts"), ("cart.ts", 2, "`vatOn`")),
    "unexported": (TS, edited(TS, "export function", "function", "tax.ts"), ("cart.ts", 2, "no longer exports")),
    "moved importer": (TS, {"cart.ts": None, "ui/cart.ts": TS["cart.ts"]}, ("ui/cart.ts", 1, "has moved")),
    "c": (C, edited(C, "tax_on", "vat_on", "tax.h", "tax.c"), ("cart.c", 2, "`vat_on`")),
    "c parameter": (C, edited(C, "int a", "int a, int b", "tax.h", "tax.c"), ("cart.c", 2, "without `b`")),
}
SOUND = {
    "all updated": (PYTHON | {"a.py": IMPORTING}, RENAMED | {"a.py": IMPORTING.replace("compute_tax", "tax_on")}),
    "old name kept": (PYTHON | {"a.py": IMPORTING}, {"shop/tax.py": RENAMED["shop/tax.py"] + "compute_tax = tax_on\n"}),
    "now from a library": (PYTHON | {"a.py": IMPORTING}, {"shop/tax.py": "from taxes import compute_tax\n"}),
    "module became a package": (PYTHON | {"a.py": IMPORTING}, {"shop/tax.py": None, "shop/tax/__init__.py": TAX}),
    "deprecated through a hook": (
        PYTHON | {"a.py": IMPORTING},
        {"shop/tax.py": "def __getattr__(name):\n    return {'compute_tax': abs}[name]\n"},
    ),
    "namesake": (PYTHON | {"a.py": TAX + "compute_tax(1)\n"}, RENAMED),
    "comment and string": (PYTHON | {"a.py": "import shop.tax  # compute_tax\nb = 'compute_tax'\n"}, RENAMED),
    "attempted": (
        PYTHON | {"a.py": "try:\n    from shop.tax import compute_tax\nexcept ImportError:\n    pass\n"},
        RENAMED,
    ),
    "optional parameter": (PYTHON | {"a.py": IMPORTING}, edited(PYTHON, "(amount)", "(amount, rate=1)", "shop/tax.py")),
    "spread": (PYTHON | {"a.py": IMPORTING.replace("(1)", "(*b)")}, WITH_RATE),
    "injected": (PYTHON | {"a.py": IMPORTING}, {"shop/tax.py": "@inject\n" + WITH_RATE["shop/tax.py"]}),
    "inherited": (
        {"a.py": "class A(B):\n    def set_up(self):\n        pass\n    def f(self):\n        self.set_up()\n"},
        {"a.py": "class A(B):\n    def f(self):\n        self.set_up()\n"},
    ),
    "variable that is bound again": (
        RUST | {"src/lib.rs": RUST["src/lib.rs"].replace("    tax.of", "    let tax = vat::Vat;\n    tax.of")},
        edited(RUST, "fn of", "fn on", "src/tax.rs") | {"src/vat.rs": RUST["src/tax.rs"].replace("Tax", "Vat")},
    ),
    "a name that is everywhere": (
        {"cart.py": CART} | {f"{name}.py": "menu.add_item(1)\n" for name in "abc"},
        {"cart.py": CART.replace("add_item", "put")},
    ),
    "wrapper": (
        {"a.py": "class A:\n    def send_all(self):\n        self.socket.send_all()\n", "b.py": "s.send_all()\n"},
        {"a.py": "class A:\n    pass\n"},
    ),
    "go, moved in its package": (
        GO | {"main.go": GO_MAIN},
        {"tax/tax.go": "package tax\n", "tax/of.go": GO["tax/tax.go"]},
    ),
}


@pytest.mark.parametrize("case", BROKEN)
def test_a_caller_is_left_behind(review, case):
    before, edits, (path, line, words) = BROKEN[case]
    (found,) = review(before, edits, "broken-caller")
    assert found[:2] == (path, line) and words in found[2]


@pytest.mark.parametrize("case", SOUND)
def test_no_caller_is_left_behind(review, case):
    assert review(*SOUND[case], "broken-caller") == []
