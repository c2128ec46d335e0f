"""A release, added to changelogs of many manners."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repotell.engine.documents.notes.changelogs.adding import Addition, add_release
from repotell.engine.documents.notes.changelogs.inline import converted, wrapped
from repotell.engine.documents.notes.changelogs.outline import Markup, markup_of
from repotell.engine.documents.notes.changelogs.page import Page
from repotell.engine.documents.notes.draft import parser, read_draft
from repotell.engine.documents.notes.facts import Entry, NotesFacts
from repotell.engine.documents.notes.layout import Style, layout
from repotell.engine.forges.citations import Links
from repotell.errors import RequestError

HOME = "https://github.com/shop/web"
LINKS = Links(HOME, "github")
FACTS = NotesFacts(
    project="shop",
    from_="v1.1.0",
    to="HEAD",
    next="v1.2.0",
    tagged=False,
    day="2030-03-04",
    period="",
    path=None,
    commits=3,
    entries=(
        Entry("added", "Export an `Order` as CSV", ("a" * 40,), ("#8",)),
        Entry("fixed", "Round totals", ("b" * 40,), ("#9",)),
        Entry("internal", "Split a module", ("c" * 40,), guessed=True),
    ),
    omitted=(),
    contributors=(),
)


def added(text, name="CHANGELOG.md", edit=str, **facts):
    facts = replace(FACTS, **facts)
    draft = read_draft(edit(layout(facts, LINKS, Style())), facts, LINKS, {})
    return add_release(Page.of(text, markup_of(name, text)), Addition(draft, facts.from_))[0].text


def release(manner, version, day, new, fix):
    return manner.format(version=version, day=day, new=new[0], pull=new[1], fix=fix[0], bug=fix[1], home=HOME)


MANNERS = {
    "kept.md": "## [{version}] - 2030-03-0{day}\n\n### Added\n\n- {new} ([#{pull}]({home}/pull/{pull})).\n\n"
    "### Fixed\n\n- {fix} ([#{bug}]({home}/pull/{bug})).\n\n",
    "labels.md": "## {version} / 2030-03-0{day}\n\n* [FEATURE] {new}. #{pull}\n* [BUGFIX] {fix}. #{bug}\n\n",
    "nested.md": "v{version} (March {day}, 2030)\n---\n\n* Bugfixes\n  * {fix} (#{bug})\n"
    "* Features\n  * {new} (#{pull})\n\n",
    "anchors.md": '<a name="{version}"></a>\n# {version}\n\n**New features**\n+ {new}\n\n**Bug fixes**\n+ {fix}\n\n\n',
    "flat.rst": "Version {version}\n-------------\n\nReleased 2030-03-0{day}\n\n"
    "-   {new}. :pr:`{pull}`\n-   {fix}. :pr:`{bug}`\n\n\n",
    "news.rst": "shop {version}\n==========\n\nFeatures\n--------\n\n- `#{pull} <{home}/pull/{pull}>`_: {new}.\n\n"
    "Bug fixes\n---------\n\n- `#{bug} <{home}/pull/{bug}>`_: {fix}.\n\n",
    "NEWS": "* Noteworthy changes in release {version} (2030-03-0{day}) [stable]\n\n** New features\n\n  - {new}.\n\n"
    "** Bug fixes\n\n  - {fix}.\n\n",
}


def earlier(manner):
    return [release(manner, f"1.{n}.0", n + 1, ("Add carts", n + 1), ("Mend carts", n + 3)) for n in (1, 0)]


def coming(name):
    code = "``Order``" if name.endswith(".rst") else "`Order`"
    return release(MANNERS[name], "1.2.0", 4, (f"Export an {code} as CSV", 8), ("Round totals", 9))


@pytest.mark.parametrize("name", MANNERS)
def test_a_release_is_written_as_the_others_are(name):
    old = "".join(earlier(MANNERS[name]))
    assert added(old, name) == coming(name) + old


def test_oldest_first():
    old = "".join(earlier(MANNERS["labels.md"])[::-1])
    assert added(old).rstrip() == (old + coming("labels.md")).rstrip()


@settings(derandomize=True, max_examples=120, deadline=None)
@given(
    st.sampled_from(list(MANNERS)),
    st.sampled_from(
        ["", "---\ntitle: 2.5\n---\n", "Changes\n#######\n\nAll of them. \x0c\n\n\n", "<!--\nA note\n-->\n"]
    ),
    st.lists(st.sampled_from(["0.9.0", "1.0.1", "1.1.0", "1.3.0", "2.0.0"]), min_size=2, unique=True),
    st.booleans(),
    st.sampled_from(["\n", "\r\n"]),
    st.text("ab *_`[]<>#-é", min_size=1, max_size=30),
)
def test_only_lines_are_inserted_and_in_version_order(name, top, versions, rising, newline, words):
    versions.sort(reverse=not rising)
    body = "".join(release(MANNERS[name], version, 1, ("Add carts  ", 1), ("Mend carts", 2)) for version in versions)
    old = f"{top}\n{body}".replace("\n", newline)
    new = added(old, name, entries=(Entry("fixed", f"Keep {words}", ("d" * 40,), ("#7",)),), from_="v1.1.9")
    remaining = iter(new.split(newline))
    assert all(line in remaining for line in old.split(newline)) and new.count("\n") == new.count(newline)
    log = Page.of(new, markup_of(name, old)).log
    assert [release.name for release in log.releases] == sorted([*versions, "1.2.0"], reverse=not rising)
    assert [len(release.items) for release in log.releases] == [1 if r.name == "1.2.0" else 2 for r in log.releases]


FOOTED = f"""\
# Changelog

## [Unreleased]
{{pending}}
## [1.1.0] - 2030-01-01

### Added

- Carts (#1)
- Tills (#2)
- Bags (#3)

[unreleased]: {HOME}/compare/{{last}}...HEAD
{{link}}[1.1.0]: {HOME}/compare/1.0.0...1.1.0
"""
KEPT = "\n### Fixed\n\n- Totals are now rounded,\n  half up (#9)\n"


def test_kept_lines_move_in_their_own_words_and_links_follow():
    moved = f"\n## [1.2.0] - 2030-03-04\n\n### Added\n\n- Export an `Order` as CSV (#8)\n{KEPT}"
    link = f"[1.2.0]: {HOME}/compare/1.1.0...1.2.0\n"
    old = FOOTED.format(pending=KEPT, last="1.1.0", link="")
    assert added(old, next="1.2.0", from_="1.1.0") == FOOTED.format(pending=moved, last="1.2.0", link=link)


def test_the_users_rewording_replaces_a_kept_line():
    old = FOOTED.format(pending=KEPT, last="1.1.0", link="")
    new = added(old, edit=lambda notes: notes.replace("Round totals", "Sums add up"))
    assert "- Sums add up (#9)\n" in new and "rounded" not in new and "half up" not in new


def test_the_users_title_prose_and_sections_are_published():
    def edit(notes):
        notes = notes.replace("v1.2.0 (2030-03-04)", "v2.0.0 (2030-05-06)").replace(
            "## Added", "A big one.\n\n## Added"
        )
        return notes + "\n## Known issues\n\nIt is slow.\n"

    new = added("".join(earlier(MANNERS["kept.md"])), edit=edit)
    assert new.startswith("## [2.0.0] - 2030-05-06\n\nA big one.\n\n### Added\n")
    assert "### Known issues\n\nIt is slow.\n\n## [1.1.0]" in new


@pytest.mark.parametrize("pending", ["", "\nNothing yet.\n", "\n- None\n", "\n### Added\n\n### Fixed\n"])
def test_an_empty_unreleased_is_filled_once(pending):
    new = added(FOOTED.format(pending=pending, last="1.1.0", link=""), next="", day="")
    filled = "\n### Added\n\n- Export an `Order` as CSV (#8)\n\n### Fixed\n\n- Round totals (#9)\n"
    assert new == FOOTED.format(pending=filled, last="1.1.0", link="") == added(new, next="", day="")


def test_placeholders_stay_for_the_next_release():
    old = "## Unreleased\n\n* Your contribution here.\n* Mine\n\n## 1.1.0\n\n* One\n* Two\n* Three\n"
    assert added(old).startswith("## Unreleased\n\n* Your contribution here.\n\n## 1.2.0\n\n* Mine\n* Export")


def test_a_section_with_a_planned_version_is_dated():
    old = "Version 1.1.1\n-------------\n\nUnreleased\n\n-   Round the totals.\n\n\n" + "".join(
        earlier(MANNERS["flat.rst"])
    )
    new = added(old, "CHANGES.rst")
    assert new.startswith("Version 1.2.0\n-------------\n\nReleased 2030-03-04\n\n-   Round the totals.\n-   Export")
    assert "Round totals" not in new


def test_what_a_release_candidate_listed_is_not_listed_again():
    new = added("## 1.2.0rc1\n\n- Round totals (#9)\n\n## 1.1.0\n\n- One (#1)\n- Two (#2)\n")
    assert new.startswith("## 1.2.0\n\n- Export an `Order` as CSV (#8)\n\n## 1.2.0rc1")


def test_numbers_that_the_foot_defines_are_defined():
    new = added(f"## 1.1.0\n\n* One ([#1])\n* Two ([#2])\n\n[#1]: {HOME}/pull/1\n")
    assert "totals ([#9])" in new and f"[#9]: {HOME}/pull/9\n[#1]" in new


def test_a_code_name_is_not_copied():
    assert added('## 1.1.0 "Otter" [YANKED]\n\n- One\n\n## 1.0.0 "Newt"\n\n- Two\n').startswith("## 1.2.0\n")


@pytest.mark.parametrize(
    ("old", "cause"),
    [
        ("## [1.2] - 2030-01-01\n\n- Done\n", "already has"),
        ("# Log\n\n## 1.1.x\n\n### 1.1.0\n\n- One\n", "under the heading"),
        ("# Log\n\nThe spring release\n\n- One\n", "line 5"),
        ("<<<<<<< HEAD\n## 1.1.0\n", "conflict"),
        ("## 1.1.5\n\n- CSV (#8)\n- Totals (#9)\n\n## 1.1.0\n", "all of these changes under 1.1.5"),
    ],
)
def test_refusals(old, cause):
    with pytest.raises(RequestError, match=cause):
        added(old)


def test_markdown_becomes_restructured_text():
    markdown = r"**cart:** `Order`s keep \*args, name\_ and [docs](https://example.org)"
    assert (
        converted(markdown, Markup.RST)
        == r"**cart:** ``Order``\ s keep \*args, name\_ and `docs <https://example.org>`__"
    )


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from(["word", "-", "1.", "#", "`a b`", "[a b](u)", ">", "+", "==="]), max_size=20))
def test_wrapping_changes_no_meaning(words):
    text = " ".join(["Say", *words])
    lines = wrapped(text, "- ", "  ", 12)
    assert parser().render("\n".join(lines)).split() == parser().render(f"- {text}").split()


def test_a_scaffold_of_sections_stays_and_moved_lines_keep_their_spacing():
    scaffold, kept = "# Upcoming release\n\n## Features\n\n## Bugfixes\n\n", "Mind this.\n\n- One\n\n- Two\n\n"
    new = added(f"{scaffold}{kept}# 1.1.0\n\n## Bugfixes\n- Old\n", entries=())
    assert new.startswith(f"{scaffold}# 1.2.0\n\n## Bugfixes\n\n{kept}# 1.1.0")


def test_a_section_planned_for_a_later_version_gives_up_only_what_ships():
    new = added("## 2.0.0 (Next)\n\n- Drop carts (#5)\n- Sums (#9)\n\n## 1.1.0\n\n- One (#1)\n- Two (#2)\n")
    assert new.startswith("## 2.0.0 (Next)\n\n- Drop carts (#5)\n\n## 1.2.0\n\n- Sums (#9)\n- Export")


def test_an_example_line_is_neither_moved_nor_imitated():
    old = "dev\n---\n\n- \\[Describe the change.\\]\n\n" + "".join(earlier(MANNERS["kept.md"]))
    assert added(old) == old.replace("## [1.1.0]", coming("kept.md") + "## [1.1.0]")


def test_a_file_with_one_section_for_all_gets_no_others():
    old = "".join(f"## 1.0.{n}\n\n### Changes\n\n- Old\n\n" for n in range(9, 0, -1))
    assert added(old).startswith("## 1.2.0\n\n### Changes\n\n- Export an `Order` as CSV\n- Round totals\n\n## 1.0.9")


def test_definitions_follow_their_release_where_the_others_do():
    old = "".join(f"## 1.{n}.0\n\n* [#{n}][]: One\n* [#{n}][]: Two\n\n[#{n}]: {HOME}/pull/{n}\n\n" for n in (1, 0))
    assert added(old).endswith(f"* [#9][]: Round totals\n\n[#8]: {HOME}/pull/8\n[#9]: {HOME}/pull/9\n\n{old}")


def test_guidance_in_comments_stays_under_unreleased():
    form = "## Unreleased\n\n<!-- Do\n  cite -->\n\n### Style\n\n<!-- Looks -->\n\n{}### Speed\n\n<!-- Time -->\n\n"
    new = added(form.format("- Mine\n\n") + "## 1.1.0\n\n- Old\n", entries=())
    assert new == form.format("") + "## 1.2.0\n\n### Style\n\n- Mine\n\n## 1.1.0\n\n- Old\n"


def test_definitions_stay_below_the_lines_that_move():
    kept = f"- Mine ([#5])\n\n[#5]: {HOME}/pull/5\n\n## 1.1.0\n\n- Old\n"
    assert added(f"## Unreleased\n\n{kept}", entries=()) == f"## Unreleased\n\n## 1.2.0\n\n{kept}"


@pytest.mark.parametrize("prose", ["", "A small one.\n\n"])
def test_the_models_summary_goes_only_where_releases_have_one(prose):
    new = added(f"## 1.1.0\n\n{prose}- Old\n", summary="Orders can be exported.", entries=FACTS.entries * 2)
    assert ("Orders can be exported.\n" in new) == bool(prose) and "has" not in new


SCRAPS = [
    *FOOTED.format(pending=KEPT, last="1.1.0", link="").split("\n"),
    *(
        "---",
        "====",
        "1.0",
        "Unreleased",
        "* Fixes",
        "  * Nested",
        "<!--",
        "-->",
        "```",
        "**Fixed**",
        "* [BUGFIX] Mine",
    ),
    *("Some prose.", "[#3]: u", "## 3.0", "Released 2020-01-02", "", ""),
]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(SCRAPS), max_size=14), st.sampled_from(["a.md", "a.rst", "NEWS"]), st.booleans())
def test_whatever_the_file_holds_no_change_is_lost(lines, name, is_release):
    try:
        new = added("\n".join(lines), name, next="v1.2.0" if is_release else "").split("\n")
    except RequestError:
        return
    written = [line for line in lines if line.startswith(("- ", "* ", " ", "Some"))]
    assert all(new.count(line) >= lines.count(line) for line in written)
    assert any("CSV" in line for line in new)


def test_commits_are_cited_where_the_file_cites_them():
    new = added("## 1.1.0\n\n" + f"* One (#1) ([1234abc]({HOME}/commit/1234abc))\n" * 2)
    assert f"totals (#9) ([bbbbbbb]({HOME}/commit/{'b' * 40}))\n" in new


def test_brackets_that_nothing_defines_get_no_definition():
    assert HOME not in added("## 1.1.0\n\n- One [#1]\n- Two [#2]\n")


def test_a_slip_in_one_heading_is_not_copied():
    newest, oldest = earlier(MANNERS["kept.md"])
    assert added(newest.replace("### Fixed", "## Fixed") + oldest).startswith(coming("kept.md"))
