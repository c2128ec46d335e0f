"""Text from a repository or a model loads nothing, and opens a link only on a click."""

import threading
from html.parser import HTMLParser
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtGui import QColor, QImage

from repotell.desktop.gui.document.exporting import as_html, as_pdf
from repotell.desktop.gui.document.rendering import render
from support.scripted import ScriptedModel

PINK = QColor("#ff00fe")


@pytest.fixture
def hostile(tmp_path):
    """Markdown that names a pink image in every way, and the requests that our own server gets for it."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    image = QImage(60, 60, QImage.Format.Format_RGB32)
    image.fill(PINK)
    image.save(str(file := tmp_path / "pink.png"))
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        places = (file, file.as_uri(), f"http://127.0.0.1:{server.server_port}/pink.png")
        lines = [f'![a]({place}) <img src="{place}"> <table background="{place}">' for place in places]
        yield "\n\n".join([*lines, "A List<String> and then the end."]), requests
        server.shutdown()


def shows_pink(widget):
    image = widget.grab().toImage()
    return any(image.pixel(x, y) == PINK.rgb() for x in range(0, image.width(), 9) for y in range(0, image.height(), 9))


def show(user, markdown):
    user.session.document_wanted.emit(user.session.app.documents.add(user.session.workspace, "T", "x", markdown).id)
    return user.document().view


def test_a_document_and_its_exports_load_nothing(user, hostile):
    markdown, requests = hostile
    view = show(user, markdown)
    assert "A List<String> and then the end." in view.toPlainText()
    assert not shows_pink(user.window)
    assert b"/Subtype /Image" not in as_pdf("T", markdown)
    assert b"<img" not in as_html("<img>", markdown)
    assert requests == []


def test_a_prompt_a_reply_and_a_title_load_nothing(open_window, hostile):
    markdown, requests = hostile
    user = open_window(model=ScriptedModel(markdown))
    user.settle()
    user.chat.send(f"{markdown.splitlines()[0]} how do I parse this HTML in Python?")
    assert "the end." in user.answered().body.toPlainText()
    user.settle()
    assert not shows_pink(user.window)
    assert requests == []


def test_even_an_image_tag_would_load_nothing(user, hostile, tmp_path):
    view = show(user, "text")
    view.setHtml(f'<img src="{tmp_path / "pink.png"}">')
    assert not shows_pink(view)


def test_links_open_on_a_click_and_never_outside_the_repository(user, browser, tmp_path):
    (private := tmp_path / "private.txt").write_text("private words")
    links = {"website": "https://example.invalid/a", "absolute": private.as_uri(), "climbing": "../private.txt"}
    view = show(user, "\n\n".join(f"[{name}]({to})" for name, to in (links | {"secrets": ".env"}).items()))
    assert browser == []
    user.follow(view, "website")
    for name, refusal in (("absolute", "outside your"), ("climbing", "outside the"), ("secrets", "skipped (secret)")):
        user.side.setCurrentWidget(user.side.documents)
        user.follow(view, name)
        user.sees(refusal)
    assert browser == [links["website"]]
    assert user.side.source.code.toPlainText() == ""


FRAGMENTS = [*"<>![]()`\"'\n|#:-", "<img src=x>", "<script>", "javascript:x", "```", "```mermaid\n", "data:", "a", " "]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join))
def test_rendered_html_has_only_harmless_tags(markdown):
    class Checker(HTMLParser):
        def handle_starttag(self, tag, attributes):
            assert tag not in ("img", "script", "style", "link", "iframe")
            assert {name for name, _ in attributes} <= {"href", "id", "class", "width", "start", "style", "title"}
            assert not (dict(attributes).get("href") or "").startswith(("javascript:", "data:"))

    Checker().feed(render(markdown).html)
