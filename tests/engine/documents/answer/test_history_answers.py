"""Questions that git or the code graph answers outright."""

import pytest

from support.repos import BRUNO, CHEN

INVOICE = (
    "TIMEOUT = 10\nclass Invoice:\n    def total(self):\n        return 1\n    def send(self):\n        return 2\n"
)
EXPORT = "def legacy_export():\n    return 3\n"
SETTING = "def keys(config):\n    return config['OLD_KEYS']\n"


@pytest.fixture
def made(shop):
    """Each commit by a word for it."""
    path, totalled = "shop/billing/invoice.py", INVOICE.replace("return 1", "return 7")
    steps = {
        "added": ("Billing, with support for Python 3.8", {path: INVOICE + EXPORT}, {"tag": "v1.0.0"}),
        "key": ("Rotate", {"shop/keys.py": SETTING}, {}),
        "total": ("Count cents", {path: totalled + EXPORT}, {"author": BRUNO}),
        "removed": ("Less\n\nNobody reads spreadsheets.", {path: totalled}, {"author": CHEN, "tag": "v1.1.0"}),
        "timeout": ("Be patient", {path: totalled.replace("10", "90")}, {"author": BRUNO}),
        "dropped": ("Drop support for Python 3.8", {"README.md": "New.\n"}, {}),
        "reordered": ("Add a first order to OLD_KEYS", {"shop/keys.py": SETTING + "# Sorted.\n"}, {"tag": "v1.2.0"}),
    }
    return {word: shop.commit(message, files, **rest) for word, (message, files, rest) in steps.items()}


@pytest.mark.parametrize(
    ("question", "commit", "said"),
    [
        ("when was legacy_export removed?", "removed", "**v1.1.0**"),
        ("why was legacy_export deleted?", "removed", "spreadsheets"),
        ("what happened to legacy_export?", "removed", "Chen Yu"),
        ("which release first had legacy_export?", "added", "**v1.0.0**"),
        ("which release first had OLD_KEYS?", "key", "**v1.1.0**"),
        ("when was Python 3.8 support removed?", "dropped", "**v1.2.0**"),
        ("who last changed Invoice.total?", "total", "`Invoice.total`"),
        ("who set TIMEOUT to 90?", "timeout", "Bruno Vale"),
        ("who changed line 4 of invoice.py?", "total", "invoice.py:4"),
        ("which release first had the fix to Invoice.total?", "total", "These last changed `Invoice.total`"),
        ("is the cents fix in v1.0.0?", "total", "**v1.1.0**"),
        ("when was 1.1 released?", "removed", "**v1.1.0** was tagged"),
        ("what is the latest release?", "reordered", "**v1.2.0**"),
        ("when was the first release?", "added", "**v1.0.0**"),
        ("what was the last commit?", "reordered", "The latest commit"),
        ("what did Bruno change?", "timeout", "Count cents"),
        ("who maintains billing?", "timeout", "`shop/billing/`"),
    ],
)
def test_history(made, workspace, question, commit, said):
    answer = workspace.answer(question)
    assert answer.sources[0].commit == made[commit] and said in answer.markdown


def test_what_never_existed_was_not_removed(made, workspace):
    assert not workspace.answer("when was parse_receipt removed?").found


@pytest.mark.parametrize(
    ("question", "paths"),
    [
        ("what imports shop/client.py?", ["shop/main.py"]),
        ("which modules does client.py import?", ["shop/retry.py"]),
        ("what does fetch call?", ["shop/client.py", "shop/retry.py"]),
        ("who calls fetch?", ["shop/main.py"]),
    ],
)
def test_usage(shop, workspace, question, paths):
    shop.write({"shop/main.py": "from .client import fetch\nfetch(1)\n"})
    assert [source.path for source in workspace.answer(question).sources] == paths


def test_a_file_is_told_from_its_namesakes(shop, workspace):
    shop.commit("More", {"examples/client.py": "x = 1\n", "déjà vu/my client.py": "y = 1\n"})
    assert workspace.answer("who wrote client.py?").sources[-1].path == "shop/client.py"
    assert workspace.answer('who wrote "déjà vu/my client.py"?').sources[-1].path == "déjà vu/my client.py"


def test_a_why_says_when_its_lines_are_a_guess(shop, workspace):
    assert "found by search" in workspace.answer("why do we wait before the next try?").markdown
    assert "found by search" not in workspace.answer("why does backoff_delay stop at 60?").markdown


def test_a_backport_does_not_hide_the_release_that_came_first(shop, workspace):
    shop.git("branch", "old")
    fix = shop.commit("Fix stale pages (#7)", tag="v1.1.0")
    shop.git("checkout", "old")
    shop.commit("Prepare", {"old.txt": "Old.\n"})
    shop.git("cherry-pick", fix)
    shop.commit("Later", {"old.txt": "Older.\n"}, tag="v1.0.1")
    for question in ("which release first had the stale pages fix?", "which release has PR #7?"):
        assert "**v1.1.0**" in workspace.answer(question).markdown


def test_why_reaches_a_value_that_shares_no_word_with_the_question(repo, workspace):
    source = (
        "const most = 10\n\nexport function upload(file) {\n  if (file.size > most) throw new Error('too big')\n}\n"
    )
    repo.commit("Start", {"upload.js": source})
    reason = repo.commit("Shrink\n\nThe proxy rejects more.", {"upload.js": source.replace("10", "5")})
    assert reason in [cited.commit for cited in workspace.answer("why does upload throw 'too big'?").sources]


def test_a_main_word_that_no_file_has_is_pointed_out(shop, workspace):
    assert "mentions `encrypted`" in workspace.answer("how is the backoff encrypted?").markdown
