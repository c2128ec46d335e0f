"""Small source files for made-up projects."""

GO_MODULE = {"go.mod": "module example.com/post\n"}


def go_work(name):
    return f"func {name}(x int) int {{\n" + "\tx = x * 3\n" * 60 + "\treturn x\n}\n"


def ruby_class(home, name):
    methods = "".join(f"    def {verb}\n      1\n    end\n" for verb in ("load", "drive", "park"))
    return f"module {home}\n  class {name}\n{methods}  end\nend\n"
