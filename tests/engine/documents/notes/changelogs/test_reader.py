from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repotell.engine.documents.notes.changelogs.dates import day_of, find_date, spell
from repotell.engine.documents.notes.changelogs.reader import read_changelog

KEPT = """\
# Shop 1.0 changelog

## [Unreleased]

### Python 3.12 support

- Runs on
  3.12 ([#7](https://example.org/pull/7))

  ```
  ## 9.9.9
  ```

<a name="1.1.0"></a>
## [1.1.0] - 2024-02-03

### Fixed

- Totals (#5, #6)

[1.1.0]: https://example.org/1.1.0
"""


def test_keep_a_changelog():
    log = read_changelog(KEPT, "CHANGELOG.md")
    pending, shipped = log.releases
    assert log.unreleased is pending and log.release("v1.1") is shipped
    assert [(item.start, item.end, item.numbers) for item in pending.items] == [(6, 12, ("#7",))]
    assert pending.items[0].text.startswith("Runs on 3.12 (")
    assert (shipped.start, shipped.end, shipped.day) == (13, 19, date(2024, 2, 3))
    assert [(section.kind, section.items[0].numbers) for section in shipped.sections] == [("fixed", ("#5", "#6"))]


@pytest.mark.parametrize(
    ("name", "release"),
    [
        ("CHANGES.rst", "Version {}\n-------------\n\nReleased 2024-02-03\n\nFixes\n~~~~~\n\n-   Totals :pr:`5`\n\n"),
        ("History.md", "## {} / 2024-02-03\n\n* Bugfixes\n  * Totals ([#5])\n\n"),
        ("History.rdoc", "=== {} / 2024-02-03\n\nBug fixes:\n\n* Totals #5\n\n"),
        ("CHANGELOG.md", "## {} / 2024-02-03\n\n* [BUGFIX] Totals #5\n\n"),
        ("CHANGELOG.md", "{} (3rd February, 2024)\n---\n\n**Fixed**:\n\n* Totals (#5)\n\n"),
        ("NEWS", "* Noteworthy changes in release {} (2024-02-03) [stable]\n\n** Bug fixes\n\n  - Totals #5\n\n"),
        ("ChangeLog", "2024.02.03, Version {} (Stable)\n\n* Fix: Totals (#5)\n\n"),
        ("log.rst", "==========\nshop {} (Feb 3, 2024)\n==========\n\nBug fixes\n=========\n\n- `#5 <u>`_: Totals\n\n"),
    ],
)
@pytest.mark.parametrize("versions", [["1.1.0", "1.0.0rc1"], ["0.9", "1.0.0", "1.1.0"]])
def test_each_manner_reads_alike(name, release, versions):
    log = read_changelog("---\ntitle: 2.5\n---\n\n" + "".join(map(release.format, versions)), name)
    assert [release.name for release in log.releases] == versions
    newest = log.newest_first[0]
    assert (newest.name, newest.day, log.unreleased) == ("1.1.0", date(2024, 2, 3), None)
    assert [(section.kind, item.numbers) for section in newest.sections for item in section.items] == [
        ("fixed", ("#5",))
    ]


@pytest.mark.parametrize(
    "heading", ["## main / (unreleased)", "## Version 2.0\n\nUnreleased", "## 2.0 (TBD)", "## Next"]
)
def test_what_has_not_shipped(heading):
    log = read_changelog(f"{heading}\n\n- New\n\n## 1.0\n\n- Old\n", "CHANGELOG.md")
    assert [item.text for item in log.unreleased.items] == ["New"]


@pytest.mark.parametrize(
    ("examples", "expected"),
    [
        (["6th December, 2024"], "1st September, 2027"),
        (["May 12, 2024", "Apr 03, 2024"], "Sep 01, 2027"),
        (["Tue October 25 2022"], "Wed September 1 2027"),
        (["11/12/2024", "25/01/2024"], "01/09/2027"),
        (["11/12/2024"], "2027-09-01"),
        (["2022.07.12"], "2027.09.01"),
        (["July 2020"], "September 2027"),
    ],
)
def test_a_date_is_spelled_as_the_others_are(examples, expected):
    assert spell(date(2027, 9, 1), [find_date(example) for example in examples]) == expected


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.dates(date(1990, 1, 1), date(2099, 1, 1)), st.sampled_from(["2020-01-02", "2nd Jan 2020", "25.01.2020"]))
def test_a_spelled_date_reads_back(day, example):
    assert day_of(find_date(spell(day, [find_date(example)]))) == day


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(
        st.sampled_from([*KEPT.split("\n"), "---", "====", "1.2", "Unreleased", "* Fixes", "  * x", "<!--", "-->"])
    ),
    st.sampled_from(["a.md", "a.rst", "NEWS"]),
)
def test_releases_and_their_items_never_overlap(lines, name):
    reached = 0
    for release in read_changelog("\n".join(lines), name).releases:
        assert reached <= release.start < release.body <= release.end <= len(lines)
        reached = release.body
        for item in release.items:
            assert reached <= item.start < item.end <= release.end
            reached = item.end
        reached = release.end


def test_a_fence_that_a_link_follows_is_closed():
    text = "## 1.1.0\n\n- Say:\n  ```\n  go\n  ``` (#2)\n\n## 1.0.0\n\n- Say:\n  ```\n  stop\n  ```\n"
    assert [release.name for release in read_changelog(text, "CHANGELOG.md").releases] == ["1.1.0", "1.0.0"]
