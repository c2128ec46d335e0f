import msgspec
import pytest

from repotell.engine.code.extract import extract
from repotell.engine.code.languages import Family, families, is_header, languages, traits_of


@pytest.mark.parametrize("name", languages())
def test_each_language_has_its_traits_query_and_reader(name):
    assert traits_of(f"a{languages()[name].suffixes[0]}").resolver == families()[languages()[name].family].resolver
    assert extract(name, b"").language == name


@pytest.mark.parametrize(
    "row", [{"api": "go"}, {"resolver": "kotlin", "api": "go"}, {"resolver": "go", "api": "go", "tyepd": True}]
)
def test_a_wrong_row_is_refused(row):
    with pytest.raises(msgspec.ValidationError):
        msgspec.convert(row, Family)


def test_a_file_that_is_not_parsed_has_no_traits():
    with pytest.raises(LookupError, match="no language"):
        traits_of("page.html")
    assert [is_header(path) for path in ("a.hxx", "a.c", "page.html", "a.hs")] == [True, False, False, False]
