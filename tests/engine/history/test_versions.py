from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from packaging.version import Version

from repotell.engine.history.versions import parse_version


@pytest.mark.parametrize(
    ("name", "series", "numbers", "stable"),
    [
        ("v1.2.0", "", (1, 2, 0), True),
        ("V1.2", "", (1, 2), True),
        ("v5", "", (5,), True),
        ("curl-8_5_0", "curl-", (8, 5, 0), True),
        ("oauth2-v1.0.3", "oauth2-", (1, 0, 3), True),
        ("log4j-2.17", "log4j-", (2, 17), True),
        ("@shop/ui@1.4.0-next.2", "@shop/ui@", (1, 4, 0), False),
        ("tools/lint/v0.3.1", "tools/lint/", (0, 3, 1), True),
        ("dev-1.0", "dev-", (1, 0), True),
        ("go1.21rc2", "go", (1, 21), False),
        ("REL_15_2", "rel_", (15, 2), True),
        ("2024-03-01", "", (2024, 3, 1), True),
        ("5.3.1.RELEASE", "", (5, 3, 1), True),
        ("6.0.0-M1", "", (6, 0, 0), False),
        ("1.0.0.post1", "", (1, 0, 0), True),
        ("v1.2.3+build.5", "", (1, 2, 3), True),
        ("jdk-17+35", "jdk-", (17,), True),
        ("OpenSSL_1_1_1w", "openssl_", (1, 1, 1), True),
        ("release-42", "release-", (42,), True),
        ("r128", "r", (128,), True),
    ],
)
def test_styles(name, series, numbers, stable):
    version = parse_version(name)
    assert (version.series, version.numbers, version.stable) == (series, numbers, stable)


@pytest.mark.parametrize("name", ["latest", "nightly", "before-i18n", "py3k"])
def test_names_without_a_version(name):
    assert parse_version(name) is None


def test_order():
    names = [
        "1.9.0",
        "1.10.dev0",
        "1.10a1",
        "1.10.0-beta.2",
        "1.10.0-beta.10",
        "1.10rc1",
        "1.10",
        "1.10.post1",
        "1.10.1",
    ]
    assert all(parse_version(a).order < parse_version(b).order for a, b in pairwise(names))


@given(
    st.sampled_from(["", "v", "api-v", "web@", "s3-"]), st.tuples(*[st.integers(0, 3000)] * 3), st.sampled_from("._")
)
def test_numbers_are_read_back(prefix, numbers, separator):
    assert parse_version(prefix + separator.join(map(str, numbers))).numbers == numbers


@given(st.text("0123456789.-_+vrcabp@", max_size=20) | st.text(max_size=40))
def test_any_name_is_ordered_by_its_numbers_then_its_stage(name):
    if version := parse_version(name):
        plain = parse_version("v" + ".".join(map(str, version.numbers)))
        assert plain.numbers == version.numbers
        assert (version.order < plain.order) is not version.stable
        assert version.order < parse_version(f"v{version.numbers[0] + 1}.0-rc.1").order


SMALL = st.integers(0, 11)


@st.composite
def pep_440(draw):
    epoch = draw(st.sampled_from(["", "", "", "1!"]))
    release = ".".join(map(str, draw(st.lists(st.integers(0, 1), min_size=2, max_size=3))))
    pre = draw(st.sampled_from(["", "a{}", "b{}", "rc{}", "c{}", ".alpha{}", "pre{}", "rc"]))
    post, dev = draw(st.sampled_from(["", ".post{}", ".post"])), draw(st.sampled_from(["", ".dev{}", ".dev"]))
    return epoch + release + "".join(part.format(draw(SMALL)) for part in (pre, post, dev))


@settings(max_examples=500)
@given(pep_440(), pep_440())
def test_order_is_pep_440s(one, other):
    ours, theirs = (parse_version(one), parse_version(other)), (Version(one), Version(other))
    assert (ours[0].order < ours[1].order, ours[0].stable) == (theirs[0] < theirs[1], not theirs[0].is_prerelease)


IDENTIFIERS = st.lists(
    SMALL | st.sampled_from(["alpha", "b", "beta", "canary", "dev", "next", "pre", "rc"]), max_size=3
)


@settings(max_examples=500)
@given(IDENTIFIERS, IDENTIFIERS)
def test_order_is_semvers(one, other):
    def precedence(identifiers):
        """A release is above its pre-releases, a word above a number, and a longer list above its start."""
        return not identifiers, [(isinstance(part, str), part) for part in identifiers]

    ours = [parse_version(f"v1.2.3-{'.'.join(map(str, parts))}".rstrip("-")).order for parts in (one, other)]
    assert (ours[0] < ours[1]) == (precedence(one) < precedence(other))
