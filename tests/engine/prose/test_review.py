"""Which sentences are shown. The sentences are model-written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from repotell.engine.prose.evidence import Evidence
from repotell.engine.prose.prompt import prompt_named
from repotell.engine.prose.review import Review, says_more

FACTS = [
    "Deprecated: Deprecate the `cert` argument for removal in 2.0",
    "Removed: Drop support for Python 3.7",
    "Added: Add support for Python 3.13",
    "Added: Add CSV export for invoices",
    "Fixed: Fix crash when deleting an empty folder",
    "Changed: Increase the default timeout to 30 seconds",
    "Fixed: Don't send cookies on redirects",
    "Removed: Remove the deprecated `proxies` argument",
    "Performance: Speed up parsing of large headers",
    "Changed: Treat `socks5h` as a valid proxy scheme",
    "Added: Allow users to delete drafts",
    "Changed: Disable compression by default",
    "Changed: Reduce memory use of the scheduler",
    "`redeem`: Apply a voucher to a basket.",
    "`weigh`: Weigh loose fruit.",
    "Changed: Rename `fetch_all` to `download`",
    "Added: `Config.load` and `Config.dump` take an `encoding` parameter",
    "Removed: When naming a task, the suffixes `_job` and `_run` are removed",
    "Remove the colour legend from `Chart`",
    "Remove the sidebar if it is blank",
]


def review(facts=FACTS, subject=""):
    return Review(prompt_named("notes-summary"), [Evidence(fact) for fact in facts], subject, facts)


def shown(reply, **options):
    return [sentence.text for sentence in review(**options).sentences([reply]) if not sentence.fault]


@pytest.mark.parametrize(
    "sentence",
    [
        "This release deprecates the `cert` argument.",
        "The `cert` argument will be removed in 2.0.",
        "The `cert` argument is deprecated, and `proxies` has been removed.",
        "Python 3.7 is no longer supported.",
        "This release adds support for Python 3.13 and drops Python 3.7.",
        "Support for Python 3.7 and the `proxies` argument were removed.",
        "Invoices can now be exported as CSV.",
        "You can now export your invoices to CSV files.",
        "There is a new CSV export for invoices.",
        "Deleting an empty folder no longer crashes.",
        "A crash that occurred when deleting an empty folder has been fixed.",
        "It fixes a crash on empty folders, and increases the default timeout.",
        "The default timeout is now 30 seconds.",
        "The default timeout is longer.",
        "The default timeout has been raised to 30 seconds.",
        "Cookies are no longer sent on redirects.",
        "It stops sending cookies on redirects.",
        "Large headers are parsed faster.",
        "It improves performance when parsing large headers.",
        "This release adds support for the `socks5h` proxy scheme.",
        "Users can now delete drafts.",
        "Drafts can now be deleted.",
        "Compression is now off by default.",
        "Compression is no longer enabled by default.",
        "The scheduler uses less memory.",
        "`redeem` applies a voucher to a basket, and `weigh` weighs loose fruit.",
        "`Chart` no longer has a colour legend.",
        "The sidebar is now removed when it is blank.",
        "`fetch_all` is now called `download`.",
        "This release adds an `encoding` parameter to `Config.load`.",
        "When naming a task, suffixes `_job` and `_run` are now removed.",
        "`fetch_all` has been renamed to `download`.",
    ],
)
def test_a_true_sentence_is_kept(sentence):
    assert review().judge(sentence).fault == ""


@pytest.mark.parametrize(
    "sentence",
    [
        "This release removes the `cert` argument.",
        "This release removes the `proxies` and `cert` arguments.",
        "The `cert` and `proxies` arguments have been removed.",
        "The `cert` argument is no longer supported.",
        "This release deprecates the `proxies` argument.",
        "This release adds a `cert` argument.",
        "You can now pass a `cert` argument.",
        "This release adds support for Python 3.7.",
        "This release adds support for Python 3.7 and 3.13.",
        "Python 3.7 is now supported.",
        "Python 3.13 is no longer supported.",
        "This release fixes the CSV export for invoices.",
        "Invoices cannot be exported as CSV.",
        "This release adds CSV export for Python 3.7.",
        "This release adds a crash when deleting an empty folder.",
        "This release does not fix the crash when deleting an empty folder.",
        "Deleting an empty folder now crashes.",
        "This release removes empty folders.",
        "This release removes drafts.",
        "The default timeout is shorter.",
        "The default timeout was reduced to 30 seconds.",
        "The default timeout has been increased from 30 seconds.",
        "Cookies are now sent on redirects.",
        "Parsing of large headers is slower.",
        "Compression is now enabled by default.",
        "The scheduler uses more memory.",
        "`weigh` applies a voucher to a basket.",
        "It calls `weigh`, which applies a voucher to a basket.",
        "`download` has been renamed to `fetch_all`.",
        "Invoices now have a CSV export, and a dark theme.",
        "Invoices now have an encrypted, signed CSV export.",
        "This release adds `Config.load`, which takes an `encoding`.",
        "This release removes `Chart`.",
        "Users can now delete drafts if they are old.",
        "Invoices now have an `export` method.",
        "`INVOICES` now have a CSV export.",
        "This release removes the sidebar.",
        "Invoices always have a CSV export.",
        "The default timeout was increased because large headers are parsed.",
        "This release brings a range of improvements to its core functionality and user experience.",
        "This release includes several fixes and new features.",
        "Invoices now have a powerful CSV export.",
        "Invoices now have a CSV export for the Solaris installer.",
        "Invoices now have a CSV export for playlists.",
        "The provided facts mention a CSV export for invoices.",
        "The repository does not seem to hold the answer.",
        "Invoices now have a CSV export, which is done using",
        "Invoices now have a CSV export, which is done using.",
        "Invoices now have a CSV export (see",
        "Added: Add CSV export for invoices.",
        "Adds a CSV export for invoices.",
        "Keep their names and verbs, and add nothing.",
    ],
)
def test_any_other_is_dropped(sentence):
    assert review().judge(sentence).fault


@pytest.mark.parametrize(
    ("fact", "true", "false"),
    [
        ("Sort playlists by album", "Playlists are sorted by album.", "It shuffles playlists by album."),
        ("Limit uploads to 5 MB", "Uploads are now limited to 5 MB.", "It compresses uploads to 5 MB."),
        ("Move retries from client to transport", "Retries moved to the transport.", "Retries moved to the client."),
        ("Use httpx instead of requests", "It now uses httpx.", "It uses requests instead of httpx."),
        ("Replace clock with quartz", "The clock is replaced with quartz.", "They replaced quartz with clock."),
        ("Close the socket before logging", "Before logging, it closes the socket.", "It closes it after logging."),
        ("Retry only idempotent requests", "Only idempotent requests are retried.", "It now retries requests."),
        ("Add experimental HTTP/3", "HTTP/3 is new, and experimental.", "This release adds HTTP/3."),
        ("Report errors for unknown flags", "Unknown flags are reported as errors.", "It prevents flag errors."),
        ("Add a retry limit", "Retries can be limited.", "This release limits retries."),
        ("Refactor the new exporters", "The new exporters were refactored.", "They plan to refactor new exporters."),
        ("Store sizes as uint", "Sizes are stored as uint.", "They changed how sizes are stored, from uint."),
        ("`ls -a`/`ls --all` shows hidden files", "Hidden files show with `ls -a`/`ls --all`.", "It hides files."),
        (
            "Add an option, `:quiet`, to disable logs",
            "It now adds an option, `:quiet`, to disable the logs.",
            "It logs.",
        ),
        (
            "`ip`, a replacement for `host`",
            "`ip` is now a replacement for `host`.",
            "They replaced `ip` with `host`.",
        ),
        ("Add a dark theme", "There is a new dark theme.", "This release adds a dark theme on Windows."),
    ],
)
def test_words_keep_their_roles_and_their_limits(fact, true, false):
    checked = review([fact, "Fix a crash on Windows"])
    assert checked.judge(true).fault == "" and checked.judge(false).fault not in ("", "echo")


def test_a_sentence_is_tied_to_the_facts_that_it_words():
    assert review().judge("It adds a CSV export, deprecates `cert` and drops Python 3.7.").facts == (3, 0, 1)


@pytest.mark.parametrize(
    ("reply", "kept"),
    [
        ("Additionally, invoices now have a CSV export.", ["Invoices now have a CSV export."]),
        ("Here is a summary:\n- Invoices now have a CSV export [4]", ["Invoices now have a CSV export."]),
        ("Invoices now have a CSV export, making audits a joy.", ["Invoices now have a CSV export."]),
        ("Invoices now have a CSV export. Invoices can be exported as CSV.", ["Invoices now have a CSV export."]),
        ("Okay, the user wants a summary. Invoices now have a CSV export.", []),
        (
            "Let me see. Drafts can now be deleted.\n</think>\nLarge headers parse faster.",
            ["Large headers parse faster."],
        ),
        ("`ghost` is new. It applies a voucher to a basket.", []),
        ("This release adds `ghost`. It also drops Python 3.7.", ["This release drops Python 3.7."]),
    ],
)
def test_a_reply_is_cut_down_to_what_stands(reply, kept):
    assert shown(reply) == kept


def test_a_list_in_code_is_no_citation():
    facts = ["Add batches, as in `push([[1], [2]])`"]
    assert shown("It adds batches with `push([[1], [2]])` [1].", facts=facts) == [
        "It adds batches with `push([[1], [2]])`."
    ]


def test_the_question_alone_is_no_answer():
    options = {"facts": ["`redeem`: Apply a voucher to a basket."], "subject": "Where is a voucher applied?"}
    assert not shown("A voucher is applied there.", **options)
    assert shown("A voucher is applied in `redeem`.", **options)


def test_saying_more_loses_nothing():
    assert says_more("Works out the tax on a basket, and rounds it to cents.", "Tax on a basket.")
    assert not says_more("Rounds amounts to whole cents.", "Tax on a basket.")
    assert not says_more("Handles the tax on a basket.", "Tax on a basket.")


_WORDS = st.sampled_from([*" ".join(FACTS).split(), "not", "and", ",", ".", "`", "\n", "which", "</think>", "[1]", "é"])


@given(st.lists(_WORDS | st.text(max_size=4), max_size=25).map(" ".join), st.integers(1, 9))
def test_whatever_is_shown_words_a_fact_however_the_reply_is_cut(reply, size):
    checked = review()
    whole = list(checked.sentences([reply]))
    assert all(sentence.facts for sentence in whole if not sentence.fault)
    assert list(checked.sentences(reply[at : at + size] for at in range(0, len(reply), size))) == whole
