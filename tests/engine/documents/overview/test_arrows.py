"""An arrow or a layer rests on a real use."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repotell.engine.documents.overview.layers import draw, layers
from repotell.engine.documents.overview.partition import Part
from support.sources import GO_MODULE, go_work


def arrows(overview):
    paths = {node.id: node.path for node in overview.diagram.nodes}
    return {(paths[edge.source], paths[edge.target]) for edge in overview.diagram.edges}


def test_a_part_is_not_put_above_all_that_call_it():
    assert layers(4, Counter({(0, 1): 90, (1, 0): 2, (1, 2): 9, (2, 3): 9, (0, 2): 9, (0, 3): 9})) == [None] * 4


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


def test_no_arrow_leads_to_one_platform_of_several(overview_of):
    files = {"post.go": "package post\nfunc Send() { newVan() }\n" + go_work("Weigh")}
    for name in ("road", "rail"):
        files[f"{name}.go"] = f"//go:build {name}\npackage post\nfunc newVan() {{ Weigh(1) }}\n" + go_work(f"by{name}")
    assert arrows(overview_of(GO_MODULE | files)) == {("road.go", "post.go"), ("rail.go", "post.go")}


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
