import pytest

from repotell import resources
from repotell.indexes import fingerprint as module
from repotell.indexes.cache import SCHEMA, Cache
from repotell.indexes.database import Database
from repotell.indexes.fingerprint import fingerprint


def afresh(*makers):
    module._state.cache_clear()
    return fingerprint.__wrapped__(*makers)


def test_it_follows_the_content_of_resources(tmp_path, monkeypatch):
    monkeypatch.setattr(resources, "path", tmp_path.joinpath)
    (query := tmp_path / "queries" / "a.scm").parent.mkdir()
    query.write_text("(one)")
    first = afresh("queries/")
    query.write_text("(two)")
    assert afresh("queries/") != first
    query.write_text("(one)")
    assert afresh("queries/") == first


def test_it_follows_a_library_without_importing_it(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (library := tmp_path / "some_grammar.py").write_text("raise SystemExit")
    first = afresh("some_grammar")
    library.write_text("raise SystemExit(2)")
    assert afresh("some_grammar") != first


def test_a_maker_that_is_gone_fails_loudly():
    with pytest.raises(LookupError):
        fingerprint("repotell.indexes.gone")


def test_a_cache_drops_what_other_makers_stored(tmp_path):
    database = Database(tmp_path, "results", SCHEMA)
    Cache(database, "outlines", int).put("key", 0)
    for number, made_by in enumerate(["b", "a", "c"]):
        cache = Cache(database, "outline", int, made_by)
        assert cache.get("key") is None
        cache.put("key", number)
        cache.put("other", number)
        assert cache.get("key") == number
        assert len(database.query("SELECT * FROM entries")) == 3
    database.close()
