import pytest

from repotell.engine.code.dependencies import dependency_changes
from repotell.engine.code.manifests import read_manifest
from repotell.job import Job

# Each is the project `shop`, which needs `a` 1.0, and `b` 2.0 for its tests.
FILES = {
    "pom.xml": """<project xmlns="urn:pom"><artifactId>shop-parent</artifactId><properties><a.v>1.0</a.v></properties>
        <dependencies><dependency><groupId>g</groupId><artifactId>a</artifactId><version>${a.v}</version></dependency>
        <dependency><groupId>g</groupId><artifactId>b</artifactId><version>2.0</version><scope>test</scope></dependency>
        </dependencies></project>""",
    "build.sbt": """name := "shop"\nval aV = "1.0"\n// "g" % "c" % "3"
        libraryDependencies ++= Seq("g" %% "a" % aV, "g" % "b" % "2.0" % Test)""",
    "Package.swift": """let package = Package(name: "shop", dependencies: [
        .package(url: "https://example.com/g/a.git", from: "1.0"),
        .package(url: "https://example.com/b", exact: "2.0")],
        targets: [.target(name: "S", dependencies: ["A"]), .testTarget(name: "T", dependencies: ["B"])])""",
    "mix.exs": """[app: :shop]\n[{:a, "1.0"}, {:b, "2.0", only: [:dev, :test]}, {:c, path: "../c"}]""",
    "pubspec.yaml": "name: shop\ndependencies:\n  a: 1.0\n  flutter:\n    sdk: flutter\ndev_dependencies:\n  b: 2.0\n",
}
CATALOG = '[versions]\nokio = "%s"\n[libraries]\nsquare-okio = { module = "g:okio", version.ref = "okio" }\n'


def needs(manifest):
    return [(item.name.removeprefix("g:"), item.version, item.development) for item in manifest.dependencies]


@pytest.mark.parametrize("path", FILES)
def test_name_and_dependencies(path):
    manifest = read_manifest(path, FILES[path])
    assert (manifest.name, needs(manifest)) == ("shop", [("a", "1.0", False), ("b", "2.0", True)])


def test_gradle():
    text = 'val v = "1.0"\n  api("g:a:$v")\n  jvmTestImplementation \'g:b:2.0\'\n  api(project(":c"))\n// api("g:d:1")'
    manifest = read_manifest("build.gradle.kts", text)
    assert needs(manifest) == [("a", "1.0", False), ("b", "2.0", True)] and not manifest.in_part


def changes(repo, workspace, before, after):
    old, new = repo.commit("Start", before), repo.commit("Change", after)
    return [(c.name, c.old, c.new, c.development) for c in dependency_changes(workspace.repository, old, new, Job())]


def test_a_version_in_gradles_catalog(repo, workspace):
    before = {"gradle/libs.versions.toml": CATALOG % "1", "a/build.gradle.kts": "api(libs.square.okio)"}
    after = {"gradle/libs.versions.toml": CATALOG % "2"}
    assert changes(repo, workspace, before, after) == [("g:okio", "1", "2", False)]


def test_what_could_not_be_read_before_is_not_called_new(repo, workspace):
    after = {"gradle/libs.versions.toml": CATALOG % "2", "build.gradle": "api libs.square.okio"}
    assert changes(repo, workspace, {"build.gradle": "api deps.okio"}, after) == []


def test_a_source_set_for_tests():
    text = 'jvmTest {\n  dependencies {\n    api("g:b:2")\n  }\n}\njvmMain.dependencies {\n  api("g:a:1")\n}'
    assert needs(read_manifest("build.gradle.kts", text)) == [("b", "2", True), ("a", "1", False)]
