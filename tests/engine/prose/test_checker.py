import pytest

from repotell.engine.forges.citations import Source
from repotell.engine.prose.checker import Checker
from repotell.engine.prose.evidence import Evidence
from repotell.engine.prose.meaning import Meaning
from repotell.engine.text.sentences import is_prose

EVIDENCE = [
    Evidence("Project ledger. Release notes: v2.4.0, since v2.3.1."),
    Evidence("Added: export: Write invoices as CSV with `export_csv()` and the --delimiter flag (#412)"),
    Evidence("Fixed: Timeouts over 30 seconds crashed HTTP/2 uploads on Windows (CVE-2031-10442)"),
    Evidence("Removed: Drop support for Python 3.9. PostgreSQL import is now 4x faster, up to 10,000 rows"),
    Evidence(
        "class RetryPolicy:\n    def next_delay(self):\n        MAX_WAIT = 45", Source("src/ledger/retry.py", 10, 24)
    ),
    Evidence(
        "Inés Duarte and Tomas Berg: read .env and config.yaml",
        Source(commit="3fa9c1e07b55d2aa41c0de3fa9c1e07b55d2aa41"),
    ),
]
TRUE = """\
Invoices can now be exported as CSV.
This release adds a CSV export and fixes a crash.
Version 2.4.0 follows v2.3.1.
Ledger 2.4 is a small release.
You can call `export_csv()` to write invoices.
Use export_csv to save them, or pass `--delimiter` to choose a separator.
The --delimiter flag is new (#412).
Uploads over HTTP/2 no longer crash on Windows.
Long timeouts, those over 30 seconds, are safe again.
Upgrade soon, since CVE-2031-10442 is fixed.
Python 3.9 is no longer supported.
Importing from PostgreSQL is 4x faster.
Imports are four times as fast, for up to 10000 rows.
Additionally, a CSV-based workflow is now possible.
Notably, the import/export path is quicker.
It's a good idea to upgrade; don't wait.
We've fixed a long-standing crash.
Users on Windows will benefit most.
Developers should review their scripts, e.g. those on Python 3.9.
Inés Duarte made the change in 3fa9c1e.
Duarte's commit reads `.env` files.
Ines Duarte and Tomas Berg worked on it together.
Thanks to Tomas for the config.yaml support.
The delay is computed in src/ledger/retry.py:12.
See retry.py:10-24 for the policy [5].
Lines 12 to 14 hold the limit.
`RetryPolicy.next_delay` waits at most `MAX_WAIT`, which is 45.
The code lives in `src/ledger/`.
Retry behaviour is defined by the RetryPolicy class [5, 6].
Exports are configurable: Delimiters can be chosen freely.
Several reliability problems were resolved.
Stability improved for large uploads.
Breaking: older interpreters are unsupported.
Security is the main reason to update.
Overall, this is a safe upgrade for most teams.
Besides that, the API stays the same.
One crash and two smaller matters were addressed.
Scripts that write CSVs keep working.
Spreadsheet users can open their invoices directly.
Faster imports shorten nightly jobs.
Windows users no longer see crashes.
No action is needed, unless you run Python 3.9.
Refactoring made the importer simpler.
A 30-second timeout is now handled correctly.
The new CSV Export saves time.
If you rely on PostgreSQL, expect quicker loads.
Downstream packagers must drop the old interpreter.
What changed? Mostly exports.
Existing settings in config.yaml are still read.
Automation around invoices becomes easier.""".splitlines()
INVENTED = [
    "Call `export_xlsx()` for spreadsheets.",
    "Call export_pdf for print.",
    "The RetryManager class decides.",
    "Pass --quote to escape.",
    "See #413.",
    "See #41.",
    "It landed in 3fa9c1f.",
    "It landed in deadbeef.",
    "Version 2.4.1 follows.",
    "It needs Python 3.12.",
    "Imports are 5x faster.",
    "Imports are ten times faster.",
    "It waits 60 seconds.",
    "It is in src/ledger/ghost.py.",
    "It is in lib/retry.py.",
    "It is in export.py.",
    "It is in src/ledger/retry.py:25.",
    "It is on line 90.",
    "It is in src/export.",
    "Zoltan wrote it.",
    "Mark wrote it.",
    "James wrote it.",
    "Brown wrote it.",
    "Thanks to Priya Raman.",
    "Thanks to Tomas Duarte.",
    "Thanks to @octocat.",
    "Write to help@ledger.example.",
    "It now runs on Kubernetes.",
    "Invoices can be exported as XML.",
    "Read https://ledger.example/notes.",
    "It fixes CVE-2031-10443.",
    "That is so [7].",
    "Set `MIN_WAIT` lower.",
    "It is read from `.envrc`.",
]


def test_true_sentences_are_kept():
    dropped = [sentence for sentence in TRUE if Checker(EVIDENCE).invention(sentence) or not is_prose(sentence)]
    assert len(dropped) <= 0.05 * len(TRUE), dropped


@pytest.mark.parametrize(
    ("sentence", "invention"),
    [
        ("Don't send more than 64MiB.", None),
        ("It was written in TypeScript on March 4, 2026.", None),
        ("Key Highlights and Bug Fixes follow.", None),
        ("It dates from April 2026.", "April"),
        ("Call `Dock.release()`.", "Dock.release()"),
    ],
)
def test_other_spellings_of_the_evidence(sentence, invention):
    evidence = [Evidence("Release of 2026-03-04: Dock takes 64 MiB", Source("dock.ts"))]
    assert Checker(evidence).invention(sentence) == invention


@pytest.mark.parametrize("sentence", INVENTED)
def test_each_invention_is_caught(sentence):
    assert Checker(EVIDENCE).invention(sentence)


@pytest.mark.parametrize(
    "noise", ['{"summary": "x"}', "the the the the", "<|im_start|>user", "1234 5678 ////", "[INST] go"]
)
def test_noise_is_not_prose(noise):
    assert not is_prose(noise)


@pytest.mark.parametrize("fact", ["`Client` wraps `Pool`", "`Pool` is wrapped by `Client`"])
def test_who_does_what_to_whom_is_kept_in_either_voice(fact):
    meaning = Meaning([Evidence(fact)])
    for sentence in ("`Client` wraps `Pool`.", "`Pool` is wrapped by the `Client`."):
        assert not meaning.judge(sentence).fault
    for sentence in ("`Pool` wraps `Client`.", "`Client` is wrapped by `Pool`."):
        assert meaning.judge(sentence).fault == "the other way round"
