import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repotell import Job, RequestError, Workspace
from repotell.engine.retrieval import chunks
from repotell.engine.retrieval.corpus import corpus
from repotell.engine.retrieval.scoring import named_files
from repotell.engine.retrieval.vocabulary import familiarity
from repotell.indexes import code

TOKEN = "ghp_" + "a1B2" * 9


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("backoff_delay", "shop/retry.py"),
        ("BackoffDelay", "shop/retry.py"),
        ("`retry.backoff_delay()`", "shop/retry.py"),
        ("backo", "shop/retry.py"),
        ("how long is the wait before trying again?", "shop/retry.py"),
        ("the upstream host has gone away", "shop/client.py"),
        ("tests for backoff_delay", "tests/test_retry.py"),
        ("where is the backoff tested?", "tests/test_retry.py"),
        ("what do the docs say about the backoff delay?", "docs/retries.md"),
        ("ruff line length", "pyproject.toml"),
        ("what does CI run on?", ".github/workflows/check.yml"),
        ("./shop/client.py", "shop/client.py"),
        ("shop\\__init__.py", "shop/__init__.py"),
    ],
)
def test_the_right_file_comes_first(shop, paths, query, first):
    assert paths(query)[0] == first


def test_a_hit_is_one_definition(shop, workspace):
    hit = workspace.search("fetch")[0]
    assert (hit.path, hit.start_line, hit.end_line, hit.title) == ("shop/client.py", 4, 6, "fetch")
    assert hit.excerpt == "def fetch(address):"


def test_any_text_is_a_query(shop, workspace):
    syntax = st.sampled_from(['"', "AND", "NEAR(", "*", "^", "a:", "'; --", "\0", "\ud800", "@", "#", "::", "_", " "])

    @given(st.lists(syntax | st.text(max_size=5), max_size=6).map(" ".join))
    def check(noise):
        assert "shop/retry.py" in [hit.path for hit in workspace.search(f"{noise} backoff")]
        assert workspace.search(f"{noise} client", within="commits")
        assert len(workspace.search(f"{noise}?", 3)) <= 3

    check()


@pytest.mark.parametrize(
    ("query", "limit"), [(" \n", 10), ("x " * 60_000, 10), ("retry", 0)], ids=["empty", "long", "limit"]
)
def test_an_impossible_request_is_refused(shop, workspace, query, limit):
    with pytest.raises(RequestError):
        workspace.search(query, limit)


def test_accents_case_and_unspaced_scripts(repo, paths):
    repo.write(
        {"a.md": "\ufeffLe cafe\u0301 de la Straße\r\n", "b.txt": "数据库连接失败时重试\n", "c.py": "ПРИВЕТ = 1\n"}
    )
    assert paths("CAFÉ") == paths("cafe") == paths("strasse") == ["a.md"]
    assert paths("连接") == ["b.txt"]
    assert paths("привет") == ["c.py"]


def test_an_empty_repository_has_no_hits(workspace):
    assert workspace.search("anything") == workspace.search("anything", within="commits") == []


def test_an_edit_shows_in_the_next_search(shop, paths):
    assert paths("zebra") == []
    for word, before in (("zebra", "okapi"), ("okapi", "zebra")):
        shop.write({"shop/new.py": f"{word} = 1\n"})
        assert (paths(word), paths(before)) == (["shop/new.py"], [])
    shop.write({"shop/new.py": None})
    assert paths("okapi") == []


def test_only_new_content_is_cut(shop, paths, monkeypatch):
    paths("retry")
    cut, original = [], chunks.cut
    monkeypatch.setattr(chunks, "cut", lambda path, *rest: cut.append(path) or original(path, *rest))
    shop.branch("other")
    shop.commit("Park", {"shop/garage.py": "zebra = 1\n"})
    for branch, found in (("other", ["shop/garage.py"]), ("main", []), ("other", ["shop/garage.py"])):
        shop.switch(branch)
        assert paths("zebra") == found
    assert cut == ["shop/garage.py"]


def test_an_updated_index_gives_what_a_fresh_one_does(shop, workspace, tmp_path_factory, monkeypatch):
    monkeypatch.setattr(code, "_SPARE_CONTENTS", 0)
    monkeypatch.setattr(code, "_SPARE_SECONDS", -1)
    body = st.lists(st.sampled_from(["wait", "retry", "zebra", "okapi"]), max_size=4)
    body = body.map(lambda words: "".join(f"def {word}_{n}():\n    {word}()\n" for n, word in enumerate(words)))
    edits = st.dictionaries(st.sampled_from(["a.py", "b.py", "docs/c.md", "tests/test_d.py"]), body | st.none())

    @settings(max_examples=12)
    @given(st.lists(edits, min_size=1, max_size=3))
    def check(steps):
        for step in steps:
            shop.write({name: text for name, text in step.items() if text is not None or (shop.path / name).exists()})
            updated = workspace.search("wait for the zebra retry")
        with monkeypatch.context() as patch:
            patch.setenv("REPOTELL_HOME", str(tmp_path_factory.mktemp("fresh")))
            with Workspace(shop.path, None) as fresh:
                assert fresh.search("wait for the zebra retry") == updated

    check()


def test_index_does_the_work_ahead_of_a_search(shop, workspace, paths, monkeypatch):
    assert workspace.index(vectors=False).files == workspace.index(vectors=False).files == 8
    shop.commit("Add a zebra", {"shop/new.py": "zebra = 1\n"})
    assert workspace.index(vectors=False).files == 9
    monkeypatch.delattr(chunks, "cut")
    assert paths("zebra") == ["shop/new.py"]


def test_threads_and_workspaces_index_at_once(shop):
    shop.write({f"lib/part{n}.py": f"def part_{n}():\n    return {n}\n" for n in range(60)})
    with Workspace(shop.path, None) as one, Workspace(shop.path, None) as other, ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda workspace: workspace.search("part_7"), [one, other, one, other]))
    assert results[0][0].path == "lib/part7.py" and all(hits == results[0] for hits in results)


def test_a_damaged_index_is_rebuilt(shop, cli, home):
    before = cli.json("search", "backoff")["results"]
    for file in home.glob("indexes/*/*/code.*.db"):
        file.write_bytes(b"damaged" * 999)
    assert cli.json("search", "backoff")["results"] == before


def test_secrets_are_neither_stored_nor_shown(shop, workspace, home):
    key = "-----BEGIN RSA PRIVATE KEY-----\n" + "MIIEowIBAAKCAQEAquokka7\n" * 3 + "-----END RSA PRIVATE KEY-----"
    shop.commit(
        f"Deploy with {TOKEN}",
        {"shop/deploy.py": f'def deploy(token="{TOKEN}"):\n    """Uses {TOKEN}."""\n', "notes.md": f"deploy\n{key}\n"},
    )
    workspace.index(vectors=False)
    hits = workspace.search("deploy token") + workspace.search("deploy", within="commits")
    shown = repr(hits) + workspace.answer("why does deploy use a token?").markdown
    assert "[redacted]" in shown and TOKEN not in shown and "quokka" not in shown
    workspace.close()
    stored = b"".join(file.read_bytes() for name in ("code", "messages") for file in home.glob(f"indexes/*/*/{name}.*"))
    assert b"deploy" in stored and b"a1b2a1b2" not in stored.lower() and b"quokka" not in stored


@pytest.mark.posix("symbolic links")
def test_what_is_skipped_is_listed_with_its_reason(shop, cli, tmp_path):
    (tmp_path / "outside.py").write_text("zebra = 1\n")
    (shop.path / "link.py").symlink_to(tmp_path / "outside.py")
    shop.write({".env": "zebra=1", "a.min.js": "zebra", "blob.dat": b"zebra\0", "big.txt": "zebra\n" * 400_000})
    assert cli.json("search", "zebra")["results"] == []
    assert {row["path"]: row["reason"] for row in cli.json("search", "--skipped")["skipped"]} == {
        ".env": "secret",
        "a.min.js": "minified",
        "blob.dat": "binary",
        "big.txt": "oversized",
        "link.py": "link out of the repository",
    }


@pytest.mark.parametrize("indent", [1, None])
def test_a_notebook_is_searched_by_its_cells(repo, workspace, indent):
    picture = {"output_type": "display_data", "data": {"image/png": "okapi" + "A" * 50_000}}
    cells = [
        {"cell_type": "markdown", "source": ["# Churn\n", "A study."]},
        {"cell_type": "code", "outputs": [picture], "source": ["def fit_model(rows):\n", '    return "zebra"']},
    ]
    text = json.dumps({"cells": cells, "nbformat": 4}, indent=indent)
    repo.write({"study.ipynb": text, "broken.ipynb": '{"cells": [quokka'})
    hit = workspace.search("fit_model")[0]
    assert (hit.path, hit.title, hit.excerpt) == ("study.ipynb", "cell 2", "def fit_model(rows):")
    assert "def fit_model" in text.split("\n")[hit.start_line - 1]
    assert not workspace.search("okapi") and workspace.search("quokka")[0].path == "broken.ipynb"


def test_commits_are_found_by_message_and_by_hash(shop, workspace):
    sha = shop.commit("Lower the cap\n\nThe balancer drops idle connections.\n\nReviewed-by: Zebra <z@example.com>")

    def found(query):
        return [hit.commit for hit in workspace.search(query, within="commits")]

    assert found("dropping an idle connection") == found(sha[:8].upper()) == [sha] and found("zebra") == []
    shop.git("commit", "--amend", "--message", "Raise the okapi")
    assert found("balancer") == [] and found("okapi") == [shop.head]


def test_the_command_prints_places_and_says_once_what_it_lacks(shop, cli):
    shop.write({"shop/evil.py": "wait_forever = '\x1b[2J'\n"})
    first, second = cli.run("search", "wait", "next", "try"), cli.run("search", "wait", "--limit", "1")
    assert first.stdout.startswith("shop/retry.py:1-3  backoff_delay\n") and "\x1b" not in first.stdout
    assert "repotell setup" in first.stderr and not second.stderr and len(second.stdout.splitlines()) == 2
    assert "query" in cli.refusal("search")


def test_a_search_by_words_loads_no_model_and_no_chroma(shop):
    script = "import sys, repotell\nrepotell.Workspace(sys.argv[1], None).search('wait')\nprint(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-P", "-c", script, shop.path], text=True).split()
    assert "sqlite3" in loaded and not {"chromadb", "onnxruntime", "httpx"} & set(loaded)


def test_familiarity(shop, workspace):
    text = "does backoffDelay in client.py wait for pizza?"
    known = workspace.call(lambda repository, job: familiarity(repository, job, text), Job())
    assert (known.symbols, known.unknown) == (("backoff_delay",), ("pizza",))
    assert named_files(workspace.call(corpus), text) == ["shop/client.py"]


def test_a_notebook_is_not_skipped_for_its_pictures(shop, workspace):
    cell = {"cell_type": "code", "source": ["def train_churn(): pass"], "outputs": [{"data": "A" * 3_000_000}]}
    shop.commit("Explore", {"churn.ipynb": json.dumps({"cells": [cell]}, indent=1)})
    assert workspace.search("train_churn")[0].path == "churn.ipynb"
    assert "Ada Quill" in workspace.answer("who wrote train_churn?").markdown


def test_the_subjects_of_commits_speak_for_their_files_whatever_ran_before(repo):
    repo.commit("Start", {"a.py": "def flush():\n    pass\n", "b.py": "def flush():\n    pass\n\n"})
    repo.commit("Flush on shutdown", {"b.py": "def flush():\n    pass\n"})
    with Workspace(repo.path, None) as workspace:
        first = workspace.search("flush on shutdown")
        workspace.index(vectors=False)
        assert first[0].path == "b.py" and workspace.search("flush on shutdown") == first
        repo.commit("Flush before a fork", {"a.py": "def flush():\n    pass\n\n\n"})
        assert workspace.search("flush before a fork")[0].path == "a.py"


def test_a_word_finds_what_the_code_calls_it(repo):
    repo.commit("Start", {"a.py": "def make_dir():\n    pass\n", "b.py": "def make_tea():\n    pass\n"})
    with Workspace(repo.path, None) as workspace:
        assert [hit.path for hit in workspace.search("folder")] == ["a.py"]
