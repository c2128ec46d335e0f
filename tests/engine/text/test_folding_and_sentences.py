import pytest

from repotell.engine.text.descriptions import first_sentence
from repotell.engine.text.folding import folded, without_accents
from repotell.engine.text.sentences import excerpt, split_sentences


def test_accents_go_and_marks_that_tell_words_apart_stay():
    assert without_accents("Łukasz Søren José") == "Lukasz Soren Jose"
    assert folded("İSTANBUL Straße") == "istanbul strasse"
    assert folded("مُحَمَّد") == "محمد"
    assert without_accents("がか 한글") == "がか 한글"


@pytest.mark.parametrize(
    "sentences",
    [
        ["It is off in venvs.", "We test that."],
        ["Handles http, ftp etc.", "Make sure, e.g. With a test."],
        ["(It had no content.)", "So it went."],
        ["It prints `Done. Good job!` at the end.", "100% of the time."],
        ["1. Ask J. Smith.", "Then wait."],
        ["A stray ` tick.", "It ends all the same."],
    ],
)
def test_sentences(sentences):
    assert list(split_sentences(" ".join(sentences))) == sentences


def test_an_excerpt_does_not_end_inside_code():
    assert excerpt("Calls, `run --all --now` twice.", 20) == "Calls…"


def test_a_title_is_not_what_a_comment_says():
    assert first_sentence("Tagged JSON\n~~~~~~~~~~~\n\nA compact form. It is lossless.") == "A compact form."
    assert first_sentence("Tagged JSON\n===========") == "Tagged JSON"
