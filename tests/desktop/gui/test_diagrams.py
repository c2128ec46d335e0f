"""Diagrams in documents, in exports and in the Pictures pane."""

from dataclasses import replace
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QImage, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QPushButton

from repotell.desktop.gui.chat.citations import shown_reply
from repotell.desktop.gui.document.exporting import as_html, as_pdf
from repotell.desktop.gui.pictures.diagram_view import DiagramView

LEFT = Qt.MouseButton.LeftButton
SVG = "{http://www.w3.org/2000/svg}"
CALLS = """# Shop

```mermaid
sequenceDiagram
  participant a as Caller
  participant b as cart.py
  participant c as #60;script#62;#7;
  a->>b: total
  b-->>c: discount
```

- [`total`](shop/cart.py#L4)
  - [`discount`](shop/prices.py#L1)
"""


@pytest.fixture
def program(project):
    main = "from shop.cart import total\n\n\ndef main():\n    print(total([1]))\n"
    manifest = '[project]\nname = "shop"\n\n[project.scripts]\nshop = "shop.cli:main"\n'
    project.commit("feat: add a command", {"shop/cli.py": main, "pyproject.toml": manifest})
    return project


def show(user, markdown):
    user.session.document_wanted.emit(user.session.app.documents.add(user.session.workspace, "T", "x", markdown).id)
    return user.document().view


def point_of(user, view, name):
    def found():
        return [(d, place, p) for d, place in view.diagrams_in_view() for p in d.parts if p.name == name]

    while not found():
        bar = view.verticalScrollBar()
        assert bar.value() < bar.maximum(), f"No diagram has {name}"
        bar.setValue(bar.value() + 100)
    drawing, place, part = found()[0]
    return (place.topLeft() + part.box.center() * place.width() / drawing.size.width()).toPoint()


def opened(user):
    user.wait(lambda: user.side.currentWidget() is user.side.source and user.side.source.selected())
    return user.side.source.title.text()


def test_both_diagrams_of_an_overview_are_drawn_and_open_their_code(program, user):
    user.ask("write an architecture overview")
    view = user.document().view
    assert "sequenceDiagram" not in view.toPlainText()
    for name, title in (("prices.py", "shop/prices.py"), ("total", "shop/cart.py:4")):
        user.side.setCurrentWidget(user.side.documents)
        QTest.mouseClick(view.viewport(), LEFT, pos=point_of(user, view, name))
        assert opened(user) == title


def test_a_diagram_in_a_document_follows_the_zoom_and_is_enlarged(user):
    view = show(user, CALLS)
    usual = view.diagrams_in_view()[0][1].width()
    user.command("zoom_in")
    user.wait(lambda: view.settled)
    assert view.diagrams_in_view()[0][1].width() == pytest.approx(usual * 1.1, abs=2)
    QTest.mouseMove(view.viewport(), point_of(user, view, "Caller"))
    user.click("Enlarge")
    canvas = user.find(DiagramView).canvas
    call = next(mark for mark in canvas.marks if mark.description.startswith("discount"))
    QTest.mouseClick(canvas, LEFT, pos=call.box.center().toPoint())
    assert opened(user) == "shop/prices.py:1"


def test_a_diagram_in_a_document_is_exported_as_svg_with_its_words_as_text(user, tmp_path):
    view = show(user, CALLS)
    point = point_of(user, view, "Caller")
    QApplication.sendEvent(view.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, point))
    user.select(menu := user.find(QMenu), "SVG")
    menu.close()
    user.pick(file := tmp_path / "calls.svg")
    user.wait(file.exists)
    picture = ElementTree.parse(file)
    assert [text.text for text in picture.iter(f"{SVG}text")] == ["Caller", "cart.py", "<script>", "total", "discount"]
    assert [link.get("href") for link in picture.iter(f"{SVG}a")][-2:] == ["shop/cart.py#L4", "shop/prices.py#L1"]


def test_exported_pages_hold_diagrams_as_shapes_with_links(qapp):
    html, pdf = as_html("T", CALLS).decode(), as_pdf("T", CALLS)
    assert "<svg" in html
    assert "<img" not in html
    assert "<script" not in html
    assert html.count('href="shop/cart.py#L4"') == 2
    assert pdf.count(b"/URI (shop/cart.py#L4)") == 2


def test_the_pictures_pane_zooms_drags_opens_and_exports_a_flow(program, user, tmp_path):
    user.command("pictures")
    user.click("Flows")
    view = user.side.pictures.diagram
    canvas = view.canvas
    user.wait(lambda: canvas.marks)
    fitted = canvas.width()
    user.click("Zoom in")
    assert canvas.width() == pytest.approx(fitted * 1.25, abs=1)
    buttons, keys, phase = Qt.MouseButton.NoButton, Qt.KeyboardModifier.ControlModifier, Qt.ScrollPhase.NoScrollPhase
    turn = QWheelEvent(QPointF(), QPointF(), QPoint(), QPoint(0, 480), buttons, keys, phase, False)
    QApplication.sendEvent(canvas.parentWidget(), turn)
    assert canvas.width() > 3 * fitted
    left, start = canvas.x(), canvas.marks[0].box.center().toPoint()
    QTest.mousePress(canvas, LEFT, pos=start)
    QTest.mouseMove(canvas, start - QPoint(40, 0))
    QTest.mouseRelease(canvas, LEFT, pos=start)
    assert canvas.x() == left - 40
    assert user.side.currentWidget() is user.side.pictures
    user.click("Fit")
    assert canvas.width() == fitted
    user.select(user.find(QPushButton, view, lambda button: button.menu()).menu(), "PNG")
    user.pick(file := tmp_path / "flow.png")
    user.wait(file.exists)
    assert QImage(str(file)).size() == (canvas.drawing.size * 3).toSize()
    call = next(mark for mark in canvas.marks if mark.description.startswith("total"))
    QTest.mouseClick(canvas, LEFT, pos=call.box.center().toPoint())
    assert opened(user) == "shop/cart.py:4"


def test_a_diagram_in_a_reply_is_drawn_and_opens_its_code(user):
    turn = user.ask("where is discount defined?")
    turn.body.show_reply(shown_reply(replace(turn.reply, markdown=CALLS)))
    user.command("theme")
    user.settle()
    assert "sequenceDiagram" not in turn.body.toPlainText()
    QTest.mouseClick(turn.body.viewport(), LEFT, pos=point_of(user, turn.body, "discount"))
    assert "shop/prices.py" in opened(user)
