"""Every short cut gives what plain `git blame -w` gives, on random histories."""

import random
import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from repotell.engine.ownership.areas import areas_of
from repotell.engine.ownership.blame import blamer_at
from repotell.engine.ownership.codeowners import covers
from repotell.engine.ownership.inventory import inventory
from repotell.engine.ownership.ledger import blame_files
from repotell.engine.ownership.risk import bus_factor
from repotell.job import Job
from support.repos import ADA, BRUNO, CHEN, START, source

GUEST = "Dara Guest <dara@example.com>"


def edit(tree, earlier, chance, stamp):
    tree, path = dict(tree), chance.choice(sorted(tree))
    lines, fresh = list(tree[path]), f"{chance.choice(['', 'lib/', 'lib/deep/'])}f{stamp}.py"
    at = chance.randrange(len(lines))
    kind = chance.choice(
        ["edit"] * 4 + ["indent", "add", "move", "rework", "split", "swap", "delete", "again", "revive"]
    )
    if kind in ("edit", "rework"):
        lines[at : at + chance.randrange(3)] = [
            f"value_{stamp}_{n} = made({stamp})" for n in range(chance.randint(1, 3))
        ]
    elif kind == "indent":
        lines = [f"  {line}" for line in lines]
    tree[path] = lines
    if kind == "add":
        tree[fresh] = [f"new_{stamp}_{n} = made({n})" for n in range(12)]
    elif kind in ("move", "rework"):
        tree[fresh] = tree.pop(path)
    elif kind == "split":
        tree[fresh], tree[f"b{stamp}.py"] = [*lines[:-1], f"a = {stamp}"], [f"b = {stamp}", *tree.pop(path)[1:]]
    elif kind == "swap":
        other = chance.choice(sorted(tree))
        tree[path], tree[other] = tree[other], tree[path]
    elif kind == "delete":
        del tree[path]
    elif kind == "revive":
        tree[fresh] = earlier[chance.choice(sorted(earlier))]
    elif kind == "again":
        tree[f"f{chance.randrange(16)}.py"] = [*lines, f"again = {stamp}"]
    return tree


def grow(repo, chance, merges):
    """Forty commits, whose merges take each file from either side or change it themselves."""
    trees = [{f"f{file}.py": [f"line_{file}_{n} = made({n})" for n in range(12)] for file in range(16)}]
    script = ""
    for mark in range(1, 41):
        parents = [max(mark - chance.choice([1, 1, 2, 4] if merges else [1]), 1)] if mark > 1 else []
        tree = trees[parents[0] if parents else 0]
        if merges and mark > 5 and chance.random() < 0.35:
            parents.append(chance.choice([other for other in range(mark - 5, mark) if other != parents[0]]))
            sides = [tree, trees[parents[1]]]
            tree = {path: side[path] for path in sorted(sides[0] | sides[1]) if path in (side := chance.choice(sides))}
        for step in range(chance.randrange(3)):
            tree = edit(tree, chance.choice(trees), chance, 100 + mark * 10 + step)
        trees.append(tree)
        who = f"{chance.choice([ADA, ADA, BRUNO, BRUNO, CHEN, GUEST])} {START + mark * 1000} +0000"
        script += f"commit refs/heads/c{mark}\nmark :{mark}\nauthor {who}\ncommitter {who}\ndata 4\nWork\n"
        script += "".join(f"{word} :{parent}\n" for word, parent in zip(("from", "merge"), parents, strict=False))
        script += "deleteall\n"
        for path, lines in tree.items():
            script += f"M 100644 inline {path}\ndata <<END\n" + "\n".join(lines) + "\nEND\n"
    repo.git("fast-import", stdin=script.encode())


def plain_blame(repo):
    lines = Counter()
    for path in repo.git("ls-tree", "-r", "--name-only", "HEAD").split():
        output = repo.git("blame", "-w", "--line-porcelain", "--ignore-revs-file=.git-blame-ignore-revs", "HEAD", path)
        lines.update((name, path) for name in re.findall("(?m)^author (.*)", output))
    return lines


@pytest.mark.parametrize("seed", range(8))
def test_lines_equal_plain_blame_wherever_head_moves(repo, workspace, seed):
    chance = random.Random(seed)
    grow(repo, chance, merges=seed % 4)
    repo.write({".git-blame-ignore-revs": repo.git("rev-parse", f"c{chance.randint(2, 30)}", "c31")})
    for mark in (40, 34, chance.randint(20, 39)):
        repo.git("update-ref", "refs/heads/main", f"c{mark}")
        expected = plain_blame(repo)
        handover = workspace.handover("Dara")
        assert {("Dara Guest", file.path): file.lines for file in handover.files} == {
            key: lines for key, lines in expected.items() if key[0] == "Dara Guest"
        }
        owners, totals = workspace.owners(), Counter()
        for (name, _), lines in expected.items():
            totals[name] += lines
        assert {person.name: person.lines for person in owners.people} == totals
        assert all(expected[holder.name, file.path] == holder.lines for file in owners.files for holder in file.holders)


@given(st.lists(st.integers(1, 1000), min_size=1))
def test_the_bus_factor_is_the_fewest_who_hold_over_half(lines):
    count, ranked = bus_factor(lines), sorted(lines, reverse=True)
    assert sum(ranked[:count]) * 2 > sum(lines) >= sum(ranked[: count - 1]) * 2


@given(st.dictionaries(st.from_regex(r"([abc]/){0,4}[xyz]", fullmatch=True), st.integers(1, 500), min_size=1))
def test_each_file_is_in_the_deepest_area_above_it(sizes):
    area_of = areas_of(sizes)
    for path, area in area_of.items():
        above = [other for other in set(area_of.values()) if path.startswith(f"{other}/")]
        assert area == max(above, key=len, default=".")
    assert area_of.keys() == sizes.keys()


@pytest.mark.parametrize(
    ("pattern", "inside", "outside"),
    [
        ("*.js", "a/b.js", "a/b.json"),
        ("/build/logs/", "build/logs/a/b.txt", "x/build/logs/a.txt"),
        ("docs/*", "docs/a.md", "docs/deep/a.md"),
        ("apps/", "x/apps/a.py", "x/apps"),
        ("**/logs", "a/b/logs/c.txt", "a/blogs/c.txt"),
        (r"my\ files/", "my files/a.py", "my/a.py"),
    ],
)
def test_codeowners_patterns(pattern, inside, outside):
    assert covers(pattern, inside) and not covers(pattern, outside)


def test_a_file_removed_long_before_is_not_taken_for_a_former_name(repo, workspace):
    others = {f"m{n}.py": source(f"m{n}", 1) for n in range(15)}
    repo.commit("Start", others | {"first.py": source("same", 20), "unrelated.py": source("other", 5)})
    repo.commit("Remove it", {"first.py": None})
    repo.commit("Bring it back", {"second.py": source("same", 20)}, BRUNO)
    repo.commit("Tidy", {"second.py": None, "third.py": source("same", 20), "unrelated.py": None})
    assert {person.name: person.lines for person in workspace.owners().people} == {"Bruno Vale": 20, "Ada Quill": 15}


def test_replayed_lines_have_the_commits_that_blame_gives(repo, workspace):
    """Repeated lines, white space and missing line ends are where two ways of comparing would part."""
    chance, files = random.Random(5), {f"f{n}.py": ["start"] for n in range(14)}
    for _ in range(10):
        for lines in files.values():
            at = chance.randrange(len(lines) + 1)
            words = ["", "}", "  }", "x = 1", "x=1\r", "@@ -1 +1 @@", "diff --git a/0 b/0"]
            lines[at : at + chance.randrange(3)] = [*chance.choices(words, k=chance.randrange(5)), "end"]
        repo.commit("Work", {path: "\n".join(lines) + chance.choice(["", "\n"]) for path, lines in files.items()})
    repository, job = workspace.repository, Job()
    listed = list(inventory(repository, repo.head, None, job).values())
    assert len(listed) == len(files)
    for path, stakes in blame_files(repository, blamer_at(repository, repo.head), listed, job).items():
        ours = {start + n: stake.commit for stake in stakes for start, length in stake.hunks for n in range(length)}
        plain = re.findall(r"(?m)^([0-9a-f]{40}) \d+ \d+", repo.git("blame", "-w", "--porcelain", "HEAD", path))
        assert ours == dict(enumerate(plain, 1))


@pytest.mark.parametrize("kept", [49, 50, 51, 60])
def test_a_rename_that_halves_a_file_is_gits_to_judge(repo, workspace, kept):
    lines = [f"line_{n:03} = made({n:03})\n" for n in range(100)]
    others = {f"m{n}.py": source(f"m{n}", 1) for n in range(15)}
    repo.commit("Start", others | {"old.py": "".join(lines), ".git-blame-ignore-revs": "# none\n"})
    repo.commit("Cut", {"old.py": None, "new.py": "".join(lines[:kept])}, BRUNO)
    (file,) = (file for file in workspace.owners().files if file.path == "new.py")
    assert plain_blame(repo)[file.holders[0].name, "new.py"] == kept
