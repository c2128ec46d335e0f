import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from repotell import Workspace
from repotell.engine.code.dependencies import dependency_changes
from repotell.engine.code.manifests import read_manifest
from repotell.job import Job

# Each declares `a` at a version for users, and one more package for development.
MANIFESTS = {
    "pyproject.toml": '[project]\ndependencies = ["a[x] >=%s; os_name==\'nt\'"]\n[dependency-groups]\nx = ["%s"]',
    "poetry/pyproject.toml": '[tool.poetry.dependencies]\npython = "3"\na = {version = "^%s"}\n'
    '[tool.poetry.group.test.dependencies]\n%s = "*"',
    "setup.cfg": "[options]\ninstall_requires =\n  a>=%s\n[options.extras_require]\ntests = %s",
    "setup.py": "NEEDS = ['a==%s']\nsetup(install_requires=NEEDS + more(), extras_require={'dev': ['%s']})",
    "package.json": '{"dependencies": {"a": "^%s"}, "devDependencies": {"%s": "1"}}',
    "Cargo.toml": '[target.unix.dependencies]\nx = {package = "a", version = "%s"}\n[dev-dependencies]\n%s = "1"',
    "go.mod": "module m\nrequire a v%s\nrequire (\n\t%s v1.0.0 // indirect\n)\n",
}


def between(repo, workspace, before, after):
    old, new, job = repo.commit("Before", before), repo.commit("After", after), Job()
    return dependency_changes(workspace.repository, old, new, job), job.warnings


@pytest.mark.parametrize("path", MANIFESTS)
def test_each_manifest(repo, workspace, path):
    saved = (MANIFESTS[path] % ("1.2", "new")).replace("\n", "\r\n").encode("utf-8-sig")
    (bumped, added, removed), _ = between(repo, workspace, {path: MANIFESTS[path] % ("1.1", "old")}, {path: saved})
    assert (bumped.name, bumped.old[-3:], bumped.new[-3:], bumped.development) == ("a", "1.1", "1.2", False)
    assert (added.name, added.old, added.development) == ("new", None, True)
    assert (removed.name, removed.new, removed.development) == ("old", None, True)


def test_requirements_files(repo, workspace):
    after = "-r base.txt\nRich==2 \\\n  --hash=sha256:00  # pinned\n-e .\n".encode("utf-16")
    (change,), _ = between(repo, workspace, {"requirements.txt": "rich==1"}, {"requirements.txt": after})
    assert (change.name, change.old, change.new) == ("Rich", "==1", "==2")


def test_moves_spellings_examples_and_shared_dependencies_are_no_change(repo, workspace):
    npm = '{"dependencies": {"a": "1"}}'
    before = {"requirements.txt": "My_Lib<3,>=1.0", "one/package.json": npm, "two/package.json": "{}"}
    after = {"requirements.txt": None, "pyproject.toml": '[project]\ndependencies = ["my-lib>=1, <3"]'}
    after |= {"two/package.json": npm, "examples/requirements.txt": "b==1"}
    assert between(repo, workspace, before, after) == ([], [])


def test_credentials_in_an_address_stay_out(repo, workspace):
    line = "a @ git+https://user:hunter2hunter2@example.com/a.git"
    (change,), _ = between(repo, workspace, {"requirements.txt": "a==1"}, {"requirements.txt": line})
    assert "example.com" in change.new and "hunter2" not in change.new


def test_a_broken_manifest_removes_nothing(repo, workspace):
    changes, warnings = between(
        repo, workspace, {"package.json": '{"dependencies": {"a": "1"}}'}, {"package.json": "{"}
    )
    assert not changes and "package.json does not parse" in warnings[0]


@pytest.mark.parametrize("lacking", ["blob:none", "tree:0"])
def test_a_partial_clone_warns(repo, lacking):
    repo.git("config", "uploadpack.allowFilter", "true")
    old, new = (repo.commit("Pin", {"requirements.txt": f"a=={version}"}) for version in (1, 2))
    with Workspace(repo.clone("partial", f"--filter={lacking}").path, model=None) as workspace:
        assert dependency_changes(workspace.repository, old, new, job := Job()) == []
    assert "partial clone" in job.warnings[0]


KEYS = st.sampled_from(["name", "bin", "dependencies", "version", "require", "x"])
VALUES = st.recursive(st.none() | st.integers() | KEYS, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner))


@given(VALUES)
def test_any_shape_of_json_is_read(value):
    manifest = read_manifest("package.json", json.dumps(value))
    assert all(isinstance(item.version, str) for item in manifest.dependencies) and isinstance(manifest.name, str)


def package(name, **kinds):
    return json.dumps({"name": name, **kinds})


CATALOGS = {
    "pnpm-workspace.yaml": "catalog:\n  a: %s\n  unused: %s\ncatalogs:\n  tools:\n    b: %s\n",
    ".yarnrc.yml": "catalogs:\n  default: {a: %s, unused: %s}\n  tools: {b: %s}\n",
    "package.json": '{"workspaces": {"catalog": {"a": "%s", "unused": "%s"}, "catalogs": {"tools": {"b": "%s"}}}}',
}


@pytest.mark.parametrize("file", CATALOGS)
def test_a_catalogs_change_is_that_of_those_who_draw_on_it(repo, workspace, file):
    users = {
        "ui/package.json": package("ui", dependencies={"a": "catalog:"}),
        "cli/package.json": package("cli", devDependencies={"b": "catalog:tools"}),
    }
    old = repo.commit("Before", users | {file: CATALOGS[file] % (("1.9",) * 3)})
    new = repo.commit("After", {file: CATALOGS[file] % (("1.10",) * 3)})
    whole, ui = (dependency_changes(workspace.repository, old, new, Job(), path) for path in (None, "ui"))
    assert [(c.name, c.old, c.new, c.development) for c in whole] == [
        ("a", "1.9", "1.10", False),
        ("b", "1.9", "1.10", True),
    ]
    assert ui == whole[:1]


def test_a_version_that_moves_into_a_catalog_has_not_changed(repo, workspace):
    before = {"ui/package.json": package("ui", dependencies={"a": "^1"})}
    after = {
        "ui/package.json": package("ui", dependencies={"a": "catalog:"}),
        "pnpm-workspace.yaml": "catalog: {a: ^1}",
    }
    assert between(repo, workspace, before, after) == ([], [])


def test_a_crate_follows_its_workspace_and_its_own_move(repo, workspace):
    root = '[workspace.dependencies]\na = "%s"\nb = "%s"\n'
    crate = (
        '[package]\nname = "ui"\n[dependencies]\nc = "1"\na.workspace = true\n[dev-dependencies]\nb.workspace = true'
    )
    old = repo.commit("Before", {"Cargo.toml": root % (1, 1), "ui/Cargo.toml": crate})
    new = repo.commit("After", {"Cargo.toml": root % (2, 2), "ui/Cargo.toml": None, "crates/ui/Cargo.toml": crate})
    for path in (None, "crates/ui"):
        changes = dependency_changes(workspace.repository, old, new, Job(), path)
        assert [(c.name, c.old, c.new, c.development) for c in changes] == [
            ("a", "1", "2", False),
            ("b", "1", "2", True),
        ]


@pytest.mark.parametrize(
    ("project", "development"), [("dependencies = []", True), ('dynamic = ["dependencies"]', False)]
)
def test_a_requirements_file_beside_a_package_is_for_its_developers(repo, workspace, project, development):
    before = {"pyproject.toml": f'[project]\nname = "shop"\n{project}\n', "requirements.txt": "trio==1\n"}
    (change,), _ = between(repo, workspace, before, {"requirements.txt": "trio==2\n"})
    assert change.development is development
