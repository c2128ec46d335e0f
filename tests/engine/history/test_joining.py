"""Which authors are one person, and which are programs."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repotell.engine.history.bots import is_bot
from repotell.engine.history.joining import Author, join_authors
from repotell.indexes.history import Identity

GITHUB = "@users.noreply.github.com"


def identity(text):
    name, _, email = text.partition(" <")
    return Identity(name, email.removesuffix(">"))


def people(*spellings):
    groups = join_authors([Author(identity(text), identity(text)) for text in spellings])
    return {frozenset(author.identity for author in group.authors) for group in groups}


ONE = [
    ("Ana Lima <a@one.example>", "LIMA, ANA <b@two.example>"),
    ("José Müller <a@one.example>", "jose.mueller <b@two.example>", "Muller Jose (Acme) <c@three.example>"),
    ("山田太郎 <a@one.example>", "山田 太郎 <b@two.example>"),
    ("ana <Ana@one.example>", "A. Lima <ana@one.example>"),
    (f"old <7+old{GITHUB}>", f"new <7+new{GITHUB}>", f"Ana <new{GITHUB}>"),
    (f"Ana Lima <7+ana{GITHUB}>", "Ana Lima <8-lima@users.noreply.gitlab.com>"),
    (f"MSP-Kim <MSP-Kim{GITHUB}>", "MSP-Kim <kim@one.example>"),
    (f"Quillo <7+Quillo{GITHUB}>", "Quillo <quillo.py@one.example>", "Quillo <ada@two.example>"),
    (f"Ana Lima <ana-lima{GITHUB}>", "analima <a@one.example>"),
    (f"quillo <7+benokafor{GITHUB}>", "Ben Okafor <b@one.example>"),
    (f"Ana Lima <7+Ana-Lima{GITHUB}>", "Ana-Lima <a@one.example>"),
]
APART = [
    (f"quillo <7+benokafor{GITHUB}>", f"Ben Okafor <8+ben{GITHUB}>"),
    (f"Cho Park <7+benokafor{GITHUB}>", "Ben Okafor <b@one.example>"),
    (f"jo <7+joanna{GITHUB}>", "Jo Anna <a@one.example>"),
    (f"Daniel <7+daniel{GITHUB}>", "Daniel <a@one.example>"),
    (f"sam <7+sam{GITHUB}>", "sam <a@one.example>"),
    (f"Jean-Pierre <jean-pierre{GITHUB}>", "Jean-Pierre <a@one.example>"),
    (f"user1 <user1{GITHUB}>", "user1 <a@one.example>"),
    ("ana42 <a@one.example>", "ana42 <b@two.example>"),
    ("Sam <a@one.example>", "Sam <b@two.example>"),
    ("Jean-Pierre <a@one.example>", "Jean-Pierre <b@two.example>"),
    ("Sam P. <a@one.example>", "Sam P. <b@two.example>"),
    ("Your Name <a@one.example>", "Your Name <b@two.example>"),
    ("John Doe <a@one.example>", "John Doe <b@two.example>"),
    ("Ana Lima <you@example.com>", "Ben Okafor <you@example.com>"),
    ("Ana Lima <>", "Ben Okafor <>"),
    ("Ana Lima <dev@shop.example>", "Ben Okafor <dev@shop.example>", "Cho Park <dev@shop.example>"),
    (f"Wei Li <1+wei{GITHUB}>", f"Wei Li <2+li{GITHUB}>", "Wei Li <wei@one.example>"),
    ("Ana Lima <ana@one.example>", "Jenkins <ana@one.example>"),
]


@pytest.mark.parametrize("spellings", ONE)
def test_one_person(spellings):
    assert len(people(*spellings)) == 1


@pytest.mark.parametrize("spellings", APART)
def test_different_people(spellings):
    assert len(people(*spellings)) == len(spellings)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.permutations(sorted({text for spellings in ONE + APART for text in spellings})))
def test_the_order_of_commits_does_not_matter(spellings):
    assert people(*spellings) == people(*sorted(spellings))


@pytest.mark.parametrize(
    "text",
    [
        "Jenkins <jenkins@ci.example>",
        "jenkins <devops@shop.example>",
        "TeamCity <tc@shop.example>",
        "GitLab CI <gitlab@shop.example>",
        "Shop CI <dev@shop.example>",
        "Azure Pipelines <a@shop.example>",
        "Project Collection Build Service (shop) <>",
        "Build Server <build@shop.example>",
        "Travis <builds@travis.example>",
        f"Scala Steward <7+scala-steward{GITHUB}>",
    ],
)
def test_build_servers_are_bots(text):
    assert is_bot(identity(text))


@pytest.mark.parametrize(
    "text",
    [
        "Ann Jenkins <jenkins@shop.example>",
        "Jenkins <ann.jenkins@shop.example>",
        "Travis <travis@shop.example>",
        "Leonardo DA VINCI <leo@ci.example>",
        "Hudson Lima <hudson@shop.example>",
    ],
)
def test_people_with_their_names_are_not(text):
    assert not is_bot(identity(text))
