"""Which comments and paragraphs the page quotes, and how."""

import pytest

from repotell.engine.code.outline import Definition
from repotell.engine.documents.overview.quotes import file_summary, summary_of
from repotell.engine.text.descriptions import paragraphs, plain


@pytest.mark.parametrize(
    ("doc", "said"),
    [
        ("SendParcel weighs it, and picks a van.", "Weighs it, and picks a van."),
        ("SendParcel objects hold an address.", "SendParcel objects hold an address."),
        ("Picks a van. keyFunc gets the label.", "Picks a van."),
        ("Road transport\nTo pick a van for a parcel.", "Road transport"),
        ("Picks the nearest of the\nDepot vans.", "Picks the nearest of the Depot vans."),
        ("Picks a +Van+ for a {Post::Depot}.", "Picks a `Van` for a `Post::Depot`."),
        ("The reason we stop here is speed.", ""),
        ("Picks a van:\n1. By weight.", ""),
        ("Sends the given parcel.", ""),
        ("WeighLetter returns its grams.", ""),
        ("Although it is a class, all is static.", ""),
        ("We need this for old browsers.", ""),
        ("See the manual for more.", ""),
        ("Loosely based on the postal library.", ""),
        ("rubocop:disable Metrics/ClassLength here", ""),
        ("eslint-disable-next-line no-console", ""),
        ("---- Private helpers ----", ""),
        ("Takes the following steps:", ""),
        ("Has two modes:\n- fast\n- slow", ""),
    ],
)
def test_only_a_comment_that_describes_is_quoted(doc, said):
    assert summary_of(Definition("SendParcel", "SendParcel", "function", 1, 1, 2, "", doc)) == said


@pytest.mark.parametrize(
    ("path", "doc", "is_quoted"),
    [
        ("van.py", "Road transport of parcels.", True),
        ("van.js", "Module dependencies.", False),
        ("van.js", "Picks a van for each parcel.", True),
        ("van.js", "@fileoverview Road transport of parcels.", True),
        ("van.rb", "Load the standard library first.", False),
        ("van.py", "The van module.", False),
    ],
)
def test_a_files_first_comment_must_be_about_the_file(path, doc, is_quoted):
    assert bool(file_summary(path, doc)) == is_quoted


def test_a_quotation_loses_its_markup_and_keeps_its_code():
    readme = r"Post *(said fast)* sends \(and \[tracks\]\) parcels &amp; `a\(b`."
    assert list(paragraphs(readme)) == [r"Post (said fast) sends (and [tracks]) parcels & `a\(b`."]
    assert plain("Calls `f(*a, **b, c=[1])` in [low, high].") == "Calls `f(*a, **b, c=[1])` in [low, high]."
    assert plain("Uses {@link Builder the policies} and [`Van`](van.md).") == "Uses the policies and `Van`."


@pytest.mark.parametrize(
    ("readme", "said"),
    [
        ("Post V3.1 has been released!", "From the manifest."),
        ("Sends parcels far. Read why here.", "Sends parcels far."),
    ],
)
def test_news_and_pointers_are_no_introduction(overview_of, readme, said):
    manifest = '[project]\nname = "post"\ndescription = "From the manifest."'
    assert f"> {said} (" in overview_of({"pyproject.toml": manifest, "README.md": readme}).markdown


def test_a_paragraph_beside_the_point_gives_way_to_the_manifest(overview_of):
    files = {"README.md": "It follows all the standards.", "package.json": '{"description": "Sends parcels anywhere"}'}
    assert "> Sends parcels anywhere (" in overview_of(files).markdown


def test_a_gems_summary_introduces_it(overview_of):
    assert "> Sends parcels far (" in overview_of({"post.gemspec": "s.summary = 'Sends parcels far'\n"}).markdown


def test_a_comment_that_several_files_open_with_describes_none(overview_of):
    files = {f"{name}.py": f'"""Parcels for everyone."""\ndef {name}(): ...\n' for name in ("van", "ship")}
    assert "Parcels for everyone" not in overview_of(files).markdown


def test_a_name_that_is_the_sentences_verb_stays():
    doc = "Parse arguments into target."
    assert summary_of(Definition("Parse", "Parse", "function", 1, 1, 2, "", doc)) == doc
