"""The dependencies that gemspecs, Gemfiles, Maven and Gradle files spell out. These are programs, and are never run."""

import re

from repotell.engine.code.manifests import Manifest
from repotell.engine.code.requirements import Dependency

_NAME = re.compile(r"(?:.*/)?(?:[^/]+\.gemspec|Gemfile|pom\.xml|build\.gradle(?:\.kts)?)")
_QUOTED = re.compile(r"""["']([^"'\n]+)["']""")
_GEM = re.compile(r"(?m)^[ \t]*(?:\w+\.add_(runtime_|development_)?dependency|gem)\b(.*)")
_GRADLE = re.compile(r"""(?m)^\s*(\w*(?:[iI]mplementation|[aA]pi|Only))[ (]+(?:["']([^"'\n]+)["']|(libs\.[\w.]+))""")
_NOT_DECLARED = re.compile(r"(?s)<!--.*?-->|<(dependencyManagement|build|profiles|parent|exclusions)>.*?</\1>")


def is_build_file(path: str) -> bool:
    return _NAME.fullmatch(path) is not None


def read_build_file(path: str, text: str) -> Manifest:
    if path.endswith("pom.xml"):
        return _pom(path, text)
    return _gradle(path, text) if "build.gradle" in path.rpartition("/")[2] else _gems(path, text)


def _gems(path: str, text: str) -> Manifest:
    found = []
    for kind, rest in _GEM.findall(text):
        if strings := _QUOTED.findall(rest.partition("#")[0]):
            bounds = [bound for bound in strings[1:] if re.match(r"[<>=~!\d]", bound)]
            found.append(Dependency(strings[0], ", ".join(bounds) or "*", kind == "development_"))
    name = path.rpartition("/")[2].removesuffix(".gemspec") if path.endswith(".gemspec") else ""
    licence = re.search(rf"\.licenses? *= *\[?{_QUOTED.pattern}", text)
    return Manifest(path, "ruby", name, dependencies=tuple(found), data={"license": licence[1]} if licence else {})


def _element(text: str, name: str) -> str:
    return match[1].strip() if (match := re.search(rf"<{re.escape(name)}>([^<]*)<", text)) else ""


def _pom(path: str, text: str) -> Manifest:
    own, found = _NOT_DECLARED.sub("", text), []
    for listed in re.findall(r"(?s)<dependency>(.*?)</dependency>", own):
        version = re.sub(r"\$\{(.*?)\}", lambda key: _element(text, key[1]) or key[0], _element(listed, "version"))
        name = f"{_element(listed, 'groupId')}:{_element(listed, 'artifactId')}"
        is_optional = _element(listed, "optional") == "true"
        found.append(Dependency(name, version or "*", _element(listed, "scope") in ("test", "provided"), is_optional))
    return Manifest(path, "maven", _element(own, "artifactId"), dependencies=tuple(found))


def _gradle(path: str, text: str) -> Manifest:
    found = []
    for configuration, coordinates, alias in _GRADLE.findall(text):
        parts = (coordinates or alias).split(":")
        is_development = configuration not in ("implementation", "api", "runtimeOnly")
        found.append(Dependency(":".join(parts[:2]), "".join(parts[2:3]) or "*", is_development))
    return Manifest(path, "gradle", dependencies=tuple(found))
