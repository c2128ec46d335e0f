"""What each section of a handover says."""

import re

import pytest
from markdown_it import MarkdownIt

from repotell import Workspace
from repotell.errors import ModelError, RequestError
from repotell.job import Draft, Job
from support.repos import ADA, BOT, BRUNO, CHEN, DAY, GitRepo, source
from support.scripted import ScriptedModel

WHY = "Amounts are whole cents because floats drifted by a cent on long invoices."
LEDGER = "def post_entry(entry):\n" + "".join(f"    step_{n} = check(entry, {n})\n" for n in range(45))


def section(handover, heading):
    return re.search(rf"(?s)\n## {heading}.*?(?=\n## |$)", handover.markdown)[0]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    repo, sha = GitRepo(tmp_path_factory.mktemp("sections") / "shop"), {}
    repo.commit("Add fees", {"billing/fee.py": source("fee", 40)}, CHEN)
    repo.clock += 1000 * DAY
    start = {
        "billing/README.md": "# Billing\n\nTurns orders into invoices. More follows.\n",
        "billing/tax.py": "# TODO: round half to even\n" + source("tax", 60),
        "crypto/keys.py": source("key", 300),
        ".github/workflows/release.yml": "on: push\njobs: {}\n",
        ".github/CODEOWNERS": "# Owners\r\n/billing/ @ada\r\n/crypto/ ada@example.com\r\n/web/ @org/web\r\n",
        "tests/test_tax.py": source("check", 10),
    }
    repo.commit("Start", start, tag="v1.0.0")
    sha["ledger"] = repo.commit("Add the ledger", {"billing/ledger.py": LEDGER})
    message = f"Store amounts in cents\n\n{WHY}\n\nSigned-off-by: {ADA}"
    sha["cents"] = repo.commit(message, {"billing/money.py": source("cent", 35)})
    for n, subject in enumerate(["Fix rounding", "Fix the rate of zero", "Add a rate", 'Revert "Add a rate"'], 1):
        files = {"billing/tax.py": start["billing/tax.py"] + source("more", n), "web/rates.py": source("rate", n)}
        sha[subject] = repo.commit(subject, files)
    sha["vat"] = repo.commit("Add VAT", {"billing/vat.py": "# TODO: not hers\n" + source("vat", 20)}, BRUNO)
    repo.commit("Share money", {"billing/money.py": source("cent", 35) + source("euro", 20)}, BRUNO)
    repo.commit("Update keys", {"crypto/pins.py": source("pin", 50)}, BOT)
    repo.branch("refunds")
    sha["refunds"] = repo.commit("Start refunds", {"billing/refund.py": "x = 1  # FIXME: partial refunds\n"})
    repo.switch("main")
    return repo, {name: commit[:7] for name, commit in sha.items()}


@pytest.fixture
def sha(shop):
    return shop[1]


@pytest.fixture
def handover(shop):
    with Workspace(shop[0].path, model=None) as workspace:
        return workspace.handover("Ada")


def test_one_minute(handover):
    minute = section(handover, "In one minute")
    assert f"**Holds** {sum(file.lines for file in handover.files)} lines in 9 files" in minute
    assert "The history shows no clear successor for `crypto`" in minute
    assert "1. Check whether the work on `refunds` is still wanted.\n2. Decide who takes over their part of" in minute
    assert "Bruno Vale can take over Ada Quill's part of `billing`, starting with [`billing/tax.py`]" in minute


def test_identities_and_period(handover, sha):
    text = section(handover, "Identities")
    assert handover.commits == 7 and "`ada@example.com`" in text and "from 2026-09-29" in text
    assert sha['Revert "Add a rate"'] in text


def test_areas(handover):
    billing = next(area for area in handover.areas if area.path == "billing")
    assert (billing.lines, billing.total_lines, billing.entry_files[0]) == (149, 230, "billing/tax.py")
    text = section(handover, "Areas")
    assert "(billing/README.md) says: “Turns orders into invoices.”" in text
    assert (
        "65% (149 of 230 lines) and made 7 of the 9 commits by people since 2025-10-09." in text
        and "of 2026-10-05." in text
        and "`post_entry`" in text
    )


def test_risk_puts_what_changes_often_first(handover):
    paths = [risk.path for risk in handover.risks]
    assert paths[0] == "billing/tax.py" and "crypto/keys.py" in paths and "billing/money.py" not in paths
    assert "over half of the lines of `crypto` and `billing`, so the bus factor there is 1." in section(
        handover, "Risk"
    )


def test_work_in_flight(handover, sha):
    text = section(handover, "Loose ends")
    assert "`refunds`: 1 commit of theirs" in text and sha["refunds"] in text
    assert [(todo.path, todo.line, todo.text, todo.branch) for todo in handover.todos] == [
        ("billing/refund.py", 1, "FIXME: partial refunds", "refunds"),
        ("billing/tax.py", 1, "TODO: round half to even", None),
    ]
    assert len(handover.unreleased) == 6 and "`v1.0.0`" in text and f"`{sha['ledger']}` Add the ledger" in text


def test_successors_and_codeowners(handover):
    heirs = {area.path: [person.name for person in area.successors] for area in handover.areas}
    assert (heirs["billing"], heirs["crypto"]) == (["Bruno Vale"], [])
    text = section(handover, "Successors")
    assert "| `billing` | Bruno Vale | 2 | 2 |" in text and "| `crypto` | **Nobody:**" in text
    assert [(rule.line, rule.replacement) for rule in handover.codeowners] == [
        (2, "/billing/ bruno@example.com"),
        (3, None),
    ]


def test_decisions(handover, sha):
    assert [decision.reason for decision in handover.decisions] == [WHY]
    assert f"**Store amounts in cents** (`{sha['cents']}`" in section(handover, "In their own words")


def test_where_to_take_care(handover, sha):
    text = section(handover, "Where to take care")
    assert "(billing/tax.py) was changed by “Revert" in text and "2026-10-05" in text
    assert (handover.fragile.repairs, handover.fragile.couplings) == ((), ())  # two fixes, and all in one week


def test_build_and_release_files(handover):
    assert [duty.path for duty in handover.duties] == [".github/workflows/release.yml"]
    assert "100% of its lines" in section(handover, "Build, CI")


def test_questions_are_about_large_unexplained_changes(handover, sha):
    text = section(handover, "Questions")
    assert f"(`{sha['ledger']}`, 2026-09-30) has 46 lines left" in text and "among them most of `post_entry`." in text
    assert sha["cents"] not in text and sha["Fix rounding"] not in text


def test_reading_order_and_checklist(handover):
    order = [step.path for step in handover.reading]
    assert order[0] == "crypto/keys.py" and order.index("billing/README.md") < order.index("billing/tax.py")
    assert "- [ ] Access" in section(handover, "What git cannot know")


def test_narrowing(shop):
    with Workspace(shop[0].path, model=None) as workspace:
        crypto = workspace.handover("Ada", path="crypto")
        assert ([file.path for file in crypto.files], crypto.commits, crypto.branches) == (["crypto/keys.py"], 1, ())
        assert [rule.line for rule in crypto.codeowners] == [3]
        assert [file.path for file in workspace.handover("Ada", feature="Taxes").files] == [
            "billing/tax.py",
            "tests/test_tax.py",
        ]
        assert [file.path for file in workspace.handover("Ada", feature="the amounts").files] == ["billing/money.py"]
        with pytest.raises(RequestError, match="zeppelin"):
            workspace.handover("Ada", feature="zeppelin")


def worded(shop, model):
    events = []
    with Workspace(shop[0].path, model=model) as workspace:
        return workspace.handover("Ada", job=Job(events.append)), [e.markdown for e in events if isinstance(e, Draft)]


def test_the_model_words_their_recent_work_and_leaves_their_reasons_alone(shop, sha, handover):
    written, drafts = worded(
        shop, ScriptedModel("They fixed the rate of zero and stored amounts in cents. They wrote `payroll/run.py`.")
    )
    minute = section(written, "In one minute")
    assert (
        "They fixed the rate of zero and stored amounts in cents. " in minute and sha["cents"] in minute.split("\n")[3]
    )
    assert "payroll" not in written.markdown and written.warnings
    assert section(written, "In their own") == section(handover, "In their own")
    assert drafts[0] == handover.markdown and drafts[-1] == written.markdown


@pytest.mark.parametrize("reply", ["She is a prolific and talented engineer.", ModelError("It broke.")])
def test_an_appraisal_or_a_failure_leaves_the_facts(shop, handover, reply):
    written, drafts = worded(shop, ScriptedModel(reply))
    assert {written.markdown, *drafts} == {handover.markdown} and written.warnings


def test_the_real_model(shop, handover, real_ollama):
    with Workspace(shop[0].path, model=real_ollama) as workspace:
        written = workspace.handover("Ada", path="crypto")
    assert not any("without the model" in warning for warning in written.warnings)
    assert "crypto/keys.py" in section(written, "Risk")


def test_someone_who_left_little_gets_a_short_page(repo, workspace):
    repo.commit("Start", {"lib/core.py": source("core", 900)})
    repo.commit("Fix a typo", {"lib/core.py": source("core", 899) + "x = 1\n"}, BRUNO)
    repo.commit("Try something", {"lib/try.py": "y = 1\n"}, CHEN)
    repo.commit("Remove it", {"lib/try.py": None})
    once, gone = workspace.handover("Bruno").markdown, workspace.handover("Chen").markdown
    assert "Top risks" not in once and "Fix a typo" in once and "Successors" not in once
    assert "no lines" in gone and "Try something" in gone and "## Risk" not in gone


def test_a_long_career_gets_a_few_pages(repo, workspace):
    for n in range(30):
        files = {f"part{n}/m{m}.py": f"# TODO: finish {n} {m}\n" + source(f"m{n}_{m}", 40) for m in range(6)}
        repo.commit(f"Add part {n}\n\nPart {n} is apart because it ships alone." if n % 2 else f"Add part {n}", files)
    handover = workspace.handover("Ada")
    assert len(handover.files) == len(handover.todos) == 180 and len(handover.markdown.split()) < 1500


def test_an_importer_is_no_successor_and_an_import_is_no_risk(repo, workspace):
    repo.commit("Import from CVS", {"core/old.py": source("old", 2000)}, CHEN)
    repo.commit("Add retries", {"core/old.py": source("old", 2000) + source("retry", 60)}, BRUNO)
    repo.commit("Add limits", {"core/old.py": source("old", 2000) + source("retry", 60) + source("cap", 30)})
    assert [person.name for person in workspace.handover("Ada").areas[0].successors] == ["Bruno Vale"]
    importer = workspace.handover("Chen")
    assert (importer.files[0].lines, importer.risks) == (2000, ())
    assert "If this code was copied in, where from" in importer.markdown


@pytest.mark.posix("file names with | and *")
def test_text_from_the_repository_stays_text(repo, workspace):
    name, key = "*Eve* | [x](y) <eve@example.com>", "AKIA" + "IOSFODNN7EXAMPLQ"
    body = f"<script>alert(1)</script> ![a](http://x.example/i.png) is used in this place of ours because of {key}."
    files = {"a|b/[x] *y*.py": f"# TODO: <b>drop</b> {key}\n" + source("a", 40), ".env": "# TODO: rotate hunter2\n"}
    repo.commit(f"Add <List> **bold**\n\n{body}", files, name)
    repo.commit("More", {"a|b/other.py": source("b", 9)})
    for document in (workspace.handover("eve@example.com"), workspace.handover("Ada"), workspace.owners()):
        html = MarkdownIt("commonmark").enable("table").render(document.markdown)
        assert not re.search(r'<(script|img|b|List)\b|href="y"|<em>Eve', html)
        assert key not in str(document) and "hunter2" not in str(document)
        assert "<code>a|b</code></td>" in html


def test_reindenting_makes_no_successor(repo, workspace):
    repo.commit("Add tax", {"billing/tax.py": source("tax", 30)})
    repo.commit("Tighten spacing", {"billing/tax.py": source("tax", 30).replace(" = ", "=")}, BRUNO)
    assert workspace.handover("Ada").areas[0].successors == ()


def test_codeowners_as_people_write_it(repo, workspace):
    text = "\ufeff*.md\t@AdaQuill,  @org/docs # prose\r\n[Core team] @ada\r\nlib/\r\n[Other]\r\nweb/\r\n"
    repo.commit("Start", {"lib/a.py": source("a", 30), ".gitlab/CODEOWNERS": text})
    repo.commit("Add b", {"lib/b.py": source("b", 20)}, BRUNO)
    assert [(rule.line, rule.replacement) for rule in workspace.handover("Ada").codeowners] == [
        (1, "*.md @org/docs"),
        (2, "[Core team] bruno@example.com"),
    ]
