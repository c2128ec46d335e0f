"""Rendering in pieces, the diagram's layout and the treemap's."""

from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QRectF

from repotell.desktop.gui.common.theme import LIGHT
from repotell.desktop.gui.document.markdown_view import SealedDocument
from repotell.desktop.gui.document.rendering import render
from repotell.desktop.gui.pictures.diagrams import draw
from repotell.desktop.gui.pictures.flowchart import place
from repotell.desktop.gui.pictures.treemap import squarify
from repotell.engine.text.diagram import Diagram, DiagramEdge, DiagramNode, read_mermaid
from repotell.engine.text.sequence_diagram import read_sequence_mermaid


def blocks(page):
    document = SealedDocument(LIGHT)
    list(document.fill(page))
    block, found = document.begin(), []
    while block.isValid():
        marker = block.textList().itemText(block) if block.textList() else None
        found += [(block.text().strip(), block.blockFormat().headingLevel(), marker)] if block.text() else []
        block = block.next()
    return found


def test_a_document_reads_the_same_in_pieces(qapp):
    numbered = "".join(f"{n}. item {n}\n   - inner\n" for n in range(3, 300))
    table = "| a |\n|---|\n" + "".join(f"| {n} |\n" for n in range(300))
    sections = "".join(f"## Part {n}\n\ntext\n\n- one\n\n```\ncode\n```\n\n" for n in range(40))
    markdown = f"{sections}{numbered}\n{table}\nThe end.\n"
    pieces = render(markdown)
    assert len(pieces.pieces) > 10
    assert [b for b in blocks(pieces) if b[0] != "a"] == [
        b for b in blocks(render(markdown, split=False)) if b[0] != "a"
    ]


def test_headings_get_the_anchors_of_a_forge():
    assert [heading.anchor for heading in render("# A `b`!\n## Fixed\n## Fixed").headings] == [
        "a-b",
        "fixed",
        "fixed-1",
    ]


def test_only_a_flowchart_that_can_be_drawn_is_parsed():
    chart = read_mermaid('flowchart TD\n  a["x #quot;y#quot; #35;"]\n  a --> b\n')
    assert chart == Diagram((DiagramNode("a", 'x "y" #'), DiagramNode("b", "b")), (DiagramEdge("a", "b"),))
    assert read_mermaid(chart.mermaid) == chart
    assert read_mermaid("sequenceDiagram\n  a->>b: hi") is None
    assert read_mermaid("flowchart TD\n  subgraph one\n  a --> b\n  end") is None


@given(st.sets(st.tuples(st.sampled_from("abcdefghij"), st.sampled_from("abcdefghij")), min_size=1, max_size=30))
def test_any_graph_is_placed_without_overlap(qapp, edges):
    chart = read_mermaid("flowchart TD\n" + "\n".join(f"{one} --> {other}" for one, other in sorted(edges)))
    placement = place(chart, {node.id: 80 for node in chart.nodes})
    nodes = [placement.places[node.id] for node in chart.nodes]
    assert all(abs(a[0] - b[0]) >= 80 for a, b in combinations(nodes, 2) if a[1] == b[1])
    assert all(40 <= x <= placement.width - 40 for x, _ in nodes)
    assert len(draw(chart).heads) == len(chart.edges)


@given(st.lists(st.tuples(st.sampled_from("abcde"), st.sampled_from("abcde"), st.integers(0, 80)), min_size=1))
def test_any_sequence_is_drawn_without_overlap(qapp, calls):
    lines = (f"{one}->>{other}: {'w' * length}" for one, other, length in calls[:30])
    drawing = draw(read_sequence_mermaid("sequenceDiagram\n" + "\n".join(lines)))
    boxes = [part.box for part in drawing.parts]
    assert all(map(QRectF(0, 0, *drawing.size.toTuple()).contains, boxes))
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))


@given(st.lists(st.integers(1, 10_000), min_size=1, max_size=30))
def test_tiles_fill_the_box_in_proportion(sizes):
    sizes.sort(reverse=True)
    box = QRectF(5, 5, 600, 400)
    tiles = list(squarify(sizes, box))
    assert [t.width() * t.height() for t in tiles] == pytest.approx([s / sum(sizes) * 240_000 for s in sizes])
    inner = [tile.adjusted(1e-6, 1e-6, -1e-6, -1e-6) for tile in tiles]
    assert all(map(box.contains, inner))
    assert not any(one.intersects(other) for one, other in combinations(inner, 2))
