import pytest

from repotell import Cancelled, Job, Workspace
from repotell.engine.documents.research.comparison import asks_for_ranking
from repotell.engine.documents.research.document import split
from repotell.engine.retrieval import search
from repotell.job import Step
from support.repos import GitRepo
from support.scripted import ScriptedModel

REASON = "Use 7\n\nThe warehouse scanner overheats with more, because its fan is blocked."
# In each, the question matches only the first file, and the answer is the commit that last changed the third.
PLANTED = {
    "callees": {
        "app/invoice.py": "from .b import stage\n\ndef export_invoices(rows):\n    return stage(rows)\n",
        "app/b.py": "from .c import portion\n\ndef stage(items):\n    return portion(items)\n",
        "app/c.py": "def portion(items):\n    return items[:50]\n",
    },
    "callers": {
        "app/invoice.py": 'def emit(rows):\n    """Export invoices."""\n    return rows\n',
        "app/b.py": "from .invoice import emit\n\ndef stage(items):\n    return emit(items)\n",
        "app/c.py": "from .b import stage\n\ndef portion(items):\n    return stage(items[:50])\n",
    },
    "constant": {
        "app/invoice.py": "from .b import stage\n\ndef export_invoices(rows):\n    return stage(rows)\n",
        "app/b.py": "from .c import portion\n\ndef stage(items):\n    return portion(items)\n",
        "app/c.py": "SIZE = 50\n\n\ndef portion(items):\n    return items[:SIZE]\n",
    },
    "typescript": {
        "app/invoice.ts": "import { stage } from './b'\n"
        "export function exportInvoices(rows) {\n  return stage(rows)\n}\n",
        "app/b.ts": "import { portion } from './c'\nfunction stage(x) {\n  return portion(x)\n}\n\nexport { stage }\n",
        "app/c.ts": "function portion(items) {\n  return items.slice(0, 50)\n}\n\nexport { portion }\n",
    },
    "go": {
        "app/invoice.go": "package app\n\nfunc ExportInvoices(rows []int) []int {\n\treturn stage(rows)\n}\n",
        "app/b.go": "package app\n\nfunc stage(items []int) []int {\n\treturn portion(items)\n}\n",
        "app/c.go": "package app\n\nfunc portion(items []int) []int {\n\treturn items[:50]\n}\n",
    },
}
QUESTION = "why are so few invoices exported?"


def plant(repo, files):
    repo.commit("Start", files)
    *_, last = files
    reason = repo.commit(REASON, {last: files[last].replace("50", "7")})
    for number in range(8):
        repo.commit(f"Tend part {number}\n\nIt is better this way, because it reads well.")
    return reason, last


@pytest.mark.parametrize("kind", PLANTED)
def test_an_answer_two_calls_and_one_commit_away(shop, workspace, events, watched, kind):
    reason, last = plant(shop, PLANTED[kind])
    assert last not in [hit.path for hit in workspace.search("so few invoices")]
    assert reason not in [hit.commit for hit in workspace.search(QUESTION, within="commits")]
    report = workspace.research(QUESTION, job=watched)
    assert reason in [source.commit for source in report.sources] and "scanner overheats" in report.markdown
    assert last in [source.path for source in report.sources]
    assert report.steps == tuple(event.title for event in events if isinstance(event, Step)) and len(report.steps) >= 4


def test_the_planted_commit_is_found_among_many_calls(repo, workspace):
    files = dict(PLANTED["callees"])
    names = [prefix + letter for prefix in "ib" for letter in "uvwxyz"]
    for path, called in (("app/invoice.py", names[:6]), ("app/b.py", names[6:])):
        calls = "".join(f"    misc.do_{name}()\n" for name in called)
        files[path] = "from . import misc\n" + files[path].replace("    return", f"{calls}    return")
    misc = "".join(f"def do_{name}():\n    return '{name}'\n\n" for name in names)
    reason, _ = plant(repo, {"app/misc.py": misc} | files)
    for name in names:
        repo.commit(f"Return more from {name}", {"app/misc.py": (misc := misc.replace(f"'{name}'", f"'{name}!'"))})
    assert reason in [source.commit for source in workspace.research(QUESTION).sources]


def test_a_question_is_split():
    parts = split("How are carts saved, and why is that? Who wrote the parser?")
    assert [part.sort for part in parts] == ["how", "why", "history"] and "carts" in parts[1].subject.text


def test_the_model_steers_a_bounded_number_of_rounds(shop):
    wishes = iter(["park a vehicle", "upstream host", "one too many"])

    def reply(request):
        return (
            {"searches": [next(wishes)]}
            if request.schema
            else "It is the seconds to wait before the next try. See `invented_name`."
        )

    with Workspace(shop.path, model := ScriptedModel(reply)) as workspace:
        report = workspace.research("what is the backoff delay?")
    assert len(model.requests) == 3 and "shop/garage.py" in [source.path for source in report.sources]
    assert (
        "(shop/retry.py#L1-L1)) is the seconds to wait before the next try." in report.markdown
        and "invented_name" not in report.markdown
    )


def test_nothing_found_is_said(shop, workspace):
    report = workspace.research("how is Kafka partitioned?")
    assert not report.found and "Nothing was found" in report.markdown and "`Kafka`" in report.markdown


def test_research_spans_repositories_and_skips_one_that_has_gone(shop, workspace, tmp_path):
    other = GitRepo(tmp_path / "back office")
    reason, _ = plant(other, PLANTED["callees"])
    report = workspace.research(f"How long is the backoff delay? {QUESTION}", others=[other.path, tmp_path / "gone"])
    found = {source.path or source.commit for source in report.sources}
    assert {"shop/retry.py", (other.path / "app/c.py").as_posix(), reason} <= found
    assert f"[`back office/app/c.py:1-2`]({(other.path / 'app/c.py').as_uri()}#L1-L2)" in report.markdown
    assert any("gone was left out" in warning for warning in report.warnings)


def test_repositories_are_ranked(shop, workspace, tmp_path):
    able, mentions = GitRepo(tmp_path / "able"), GitRepo(tmp_path / "mentions")
    able.commit("Start", PLANTED["callees"])
    mentions.commit("Start", {"README.md": "# Plans\n\nSome day, export invoices.\n"})
    (half := GitRepo(tmp_path / "half")).commit("Start", {"maps.py": "def export_maps():\n    pass\n"})
    others = [mentions.path, able.path, half.path]
    answer = workspace.research("Which of my repositories can export invoices?", others=others)
    assert [ranked.name for ranked in answer.ranking] == ["able", "mentions"]
    assert "Nothing was found in project, half." in answer.markdown
    assert not asks_for_ranking("what does this project do?") and not asks_for_ranking("what project settings exist?")


def test_research_can_be_stopped(shop, workspace):
    job = Job(lambda event: isinstance(event, Step) and job.cancel())
    with pytest.raises(Cancelled):
        workspace.research("why does backoff_delay wait?", job=job)


@pytest.mark.parametrize(
    "files",
    [
        {
            "checkout.py": "from pay import pay\ndef submit_basket():\n    pay()\n",
            "pay.py": "from w import n\ndef pay():\n    n()\n",
            "w.py": "_most = 100\ndef n():\n    return _most\n",
        },
        {
            "src/lib.rs": "mod pay; mod w;\npub fn submit_basket() {\n    crate::pay::go();\n}\n",
            "src/pay.rs": 'use crate::w;\npub fn go() {\n    println!("{}", w::n());\n}\n',
            "src/w.rs": "pub fn n() -> u8 {\n    100\n}\n",
        },
    ],
    ids=["a value in lower case", "a whole path and a macro"],
)
def test_the_trail_is_not_lost_at(repo, workspace, files):
    repo.commit("Start", files)
    reason = repo.commit(
        "Seven\n\nThe bank bans more.", {path: text.replace("100", "7") for path, text in files.items()}
    )
    assert reason in [source.commit for source in workspace.research("why is submitting a basket slow?").sources]


def test_where_to_look_is_not_looked_for(shop, workspace):
    assert workspace.research("how are vehicles parked across all my repositories?").sources[0].path == "shop/garage.py"


def test_each_part_is_searched_for_once(repo, workspace, monkeypatch):
    repo.commit("Start", PLANTED["callees"])
    searched, score = [], search.score
    monkeypatch.setattr(search, "score", lambda *given: searched.append(given[1].text) or score(*given))
    assert "`export_invoices`" in workspace.research("how are invoices exported?").markdown
    assert len(searched) == 1
