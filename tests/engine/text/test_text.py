import html
import re

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from repotell.engine.forges.citations import Links, Source, cited_source
from repotell.engine.prose.evidence import Evidence, fit
from repotell.engine.text import markdown
from repotell.engine.text.sentences import pieces
from repotell.engine.text.tokens import count_tokens

MARKUP = "ab1 _*#<>[]()!&;|~\\-+=.:/$\n"


@settings(max_examples=400)
@given(st.text(MARKUP, max_size=16).filter(str.strip))
def test_text_renders_as_itself(text):
    page = MarkdownIt().enable(["table", "strikethrough"]).render(markdown.text(text))
    assert html.unescape(re.fullmatch("<p>([^<]*)</p>\n", page)[1]) == " ".join(text.split())


@settings(max_examples=400)
@given(st.text(f"{MARKUP}```", max_size=16))
def test_backticks_open_nothing_but_code(text):
    for safe in (markdown.text(text), markdown.code(text), markdown.code_block(text)):
        assert set(re.findall(r"<(\w+)", MarkdownIt().render(safe))) <= {"p", "code", "pre"}


@given(st.text("ab .\n`-1A?[]", max_size=60), st.integers(1, 9))
def test_sentences_do_not_depend_on_how_the_reply_is_chunked(reply, size):
    chunks = [reply[at : at + size] for at in range(0, len(reply), size)]
    assert list(pieces(chunks)) == list(pieces([reply]))


def test_sentences():
    reply = "It reads e.g. `a. B` and v1.2. Done [1]. Next!\n- One\n```py\nx = 1. Y\n```"
    assert [piece.text for piece in pieces(reply)] == [
        "It reads e.g. `a. B` and v1.2.",
        "Done [1].",
        "Next!",
        "One",
        "x = 1. Y",
    ]


@given(st.lists(st.text(max_size=300), max_size=12), st.integers(0, 400))
def test_evidence_fits_its_budget(texts, budget):
    assert sum(count_tokens(f"- {fact.text}\n") for fact in fit(map(Evidence, texts), budget)) <= budget


def test_a_citation_leads_back_to_its_source():
    link = MarkdownIt().parseInline(Links().file("my (new) café#1.py", 3, 9))[0].children[0]
    assert cited_source(link.attrs["href"]) == Source("my (new) café#1.py", 3, 9)
