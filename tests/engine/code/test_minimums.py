import pytest

from repotell import Job
from repotell.engine.code.minimums import raised_minimums


@pytest.fixture
def raised(repo, workspace):
    def compare(before, after):
        commits = repo.commit("Before", before), repo.commit("After", after)
        return [(one.platform, one.old, one.new) for one in raised_minimums(workspace.repository, *commits, Job())]

    repo.commit("Begin")
    return compare


@pytest.mark.parametrize(
    ("path", "text", "platform"),
    [
        ("pyproject.toml", '[tool.poetry.dependencies]\npython = "^{}"\n', "Python"),
        ("setup.cfg", "[options]\npython_requires = >={}, !=4.0, <5\n", "Python"),
        ("package.json", '{{"engines": {{"npm": ">=9", "node": "^{} || >=20"}}}}', "Node.js"),
        ("Cargo.toml", '[package]\nrust-version = "{}"\n', "Rust"),
        ("go.mod", "module shop\n\ngo {}\n", "Go"),
        ("shop.gemspec", 's.required_ruby_version = Gem::Requirement.new(">= {}")\n', "Ruby"),
        ("composer.json", '{{"require": {{"php": ">={}"}}}}', "PHP"),
    ],
)
def test_each_manifest(raised, path, text, platform):
    assert raised({path: text.format("3.9")}, {path: text.format("3.10")}) == [(platform, "3.9", "3.10")]


def test_a_minimum_that_moved_to_another_manifest(raised):
    after = {"setup.py": None, "pyproject.toml": '[project]\nrequires-python = ">=3.9"\n'}
    assert raised({"setup.py": 'setup(python_requires=">=3.8")\n'}, after) == [("Python", "3.8", "3.9")]


@pytest.mark.parametrize(("path", "new"), [("go.mod", "1.22.0"), ("go.mod", "1.21"), ("examples/go.mod", "1.23")])
def test_no_raise(raised, path, new):
    assert raised({path: "go 1.22\n"}, {path: f"go {new}\n"}) == []
