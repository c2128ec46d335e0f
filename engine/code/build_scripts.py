"""What the build files of Gradle, Maven, sbt, SwiftPM, Mix and RubyGems state in so many words. None of them is run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree import ElementTree

from repotell.engine.code.requirements import Dependency

GRADLE_CATALOG = "libs"

_COMMENT = re.compile(r"""("(?:\\.|[^"\\\n])*"|'[^'\n]*')|//[^\n]*|/\*.*?\*/""", re.DOTALL)
_CONSTANT = re.compile(r"""(\w+)(?:: *String)?\s*=?\s*["'](\d[^"'\n]*)["']""")
_GRADLE_USE = re.compile(
    r"""[ \t]*"?(\w*(?:[aA]pi|[iI]mplementation|[cC]ompile(?:Only)?|[rR]untimeOnly)|kapt|ksp|classpath)"?[ (]+"""
    r"(?:(?:enforcedP|p)latform\()?(.+)"
)
_SHIPPED = re.compile(
    r"(?:(?!.*(?i:test|debug|benchmark|jmh))\w*(?:Api|Implementation)|api|implementation|compile|runtimeOnly)"
)
_SBT_USE = re.compile(r'"([\w.-]+)"\s*%{1,3}\s*"([\w.-]+)"\s*%\s*("[^"\n]*"|[\w.]+)([^,\n]*)')
_SBT_MODULE = re.compile(r"\bval \S+\s*=\s*\(?\w*(?:[pP]roject|Module)\b")
_SWIFT_PACKAGE = re.compile(
    r'\.package\(\s*(?:name:\s*"[^"]*",\s*)?url:\s*"[^"]*?([^"/]+?)(?:\.git)?/?"\s*,([^\n)]*|\s*[^\n)]*)'
)
_SWIFT_TARGET = re.compile(r"\.(testTarget|target|executableTarget|macro)\(")
_MIX_USE = re.compile(r'\{:(\w+),\s*(?:"([~<>=\d][^"]*)"|(?=git(?:hub)?:))([^{}]*)\}')
_GEM_USE = re.compile(r"""\s*(?:\w+\.add_(?:runtime_|development_)?dependency|gem)[ (]+["']([\w.-]+)["']([^#]*)""")
_GEM_BOUND = re.compile(r"""(?:^|,)[\s\[]*["']([<>=~!\d][^"']*)["']""")
_GEM_ASIDE = re.compile(r"add_development|\bgroups?\b(?!.*(?:production|default))")


@dataclass(frozen=True)
class Stated:
    name: str = ""
    description: str = ""
    dependencies: tuple[Dependency, ...] = ()
    shared: tuple[Dependency, ...] = ()
    """Those that it takes from a catalog."""
    in_part: bool = False
    """Whether it has further dependencies, which only running it would tell."""
    licence: str = ""


def _code(text: str) -> str:
    return _COMMENT.sub(lambda match: match[1] or "", text)


def _first(pattern: str, text: str) -> str:
    return match[1] if (match := re.search(pattern, text)) else ""


def _project(name: str) -> str:
    return re.sub(r"-(?:parent|root|project)$", "", name)


def _filled(version: str, constants: dict[str, str]) -> str:
    return re.sub(r"\$\{?([\w.-]+)\}?", lambda match: constants.get(match[1], match[0]), version)


def gradle_settings(text: str) -> Stated:
    return Stated(_project(_first(r"""rootProject\.name\s*=\s*["']([^"'$]+)["']""", _code(text))))


def gradle(text: str) -> Stated:
    text, found, shared, in_part = _code(text), [], [], False
    constants = dict(_CONSTANT.findall(text))
    for configuration, written, in_tests in _gradle_uses(text):
        development = in_tests or not _SHIPPED.fullmatch(configuration)
        if literal := re.match(r"""["']([\w.-]+:[\w.-]+)(?::([^"':@]+))?""", written):
            found.append(Dependency(literal[1], _filled(literal[2] or "*", constants), development))
        elif alias := re.match(r"(?:rootProject\.)?libs\.([\w.]+)", written):
            shared.append(Dependency(alias[1].removesuffix(".get"), GRADLE_CATALOG, development))
        elif not re.match(r"projects?\b|kotlin\(|files?(?:Tree)?\(|testFixtures|gradleApi|[{=]", written):
            in_part = True
    return Stated(dependencies=tuple(found), shared=tuple(shared), in_part=in_part)


def _gradle_uses(text: str) -> Iterator[tuple[str, str, bool]]:
    """Each with whether it is in the block of a source set for tests, such as `jvmTest { dependencies { … } }`."""
    blocks: list[str] = []
    for line in text.split("\n"):
        if use := _GRADLE_USE.match(line):
            yield use[1], use[2], any(re.search(r"Test|\btest", block) for block in blocks)
        for bracket in re.findall("[{}]", line):
            blocks = [*blocks, line] if bracket == "{" else blocks[:-1]


def maven(text: str) -> Stated:
    """Raises `SyntaxError`."""
    project = ElementTree.fromstring(text.lstrip())

    def said(element: ElementTree.Element, key: str) -> str:
        return " ".join(element.findtext(f"{{*}}{key}", "").split())

    listed = project.iterfind("{*}properties/*")
    constants = {element.tag.rpartition("}")[2]: (element.text or "").strip() for element in listed}
    found = []
    for place in ("{*}dependencies/*", "{*}dependencyManagement/{*}dependencies/*"):
        for item in project.iterfind(place):
            version = _filled(said(item, "version"), constants) or "*"
            name = f"{said(item, 'groupId')}:{said(item, 'artifactId')}"
            if "${project." not in name + version:
                development = said(item, "scope") in ("test", "provided") or "Management" in place
                found.append(Dependency(name, version, development, optional=said(item, "optional") == "true"))
    return Stated(_project(said(project, "artifactId")), said(project, "description"), tuple(found))


def sbt(text: str) -> Stated:
    text = _code(text)
    constants = dict(_CONSTANT.findall(text))
    # Which of several modules needs a library is not told by the text, so none is sure to be needed.
    several = len(_SBT_MODULE.findall(text)) > 1
    found = tuple(
        Dependency(
            f"{group}:{name}",
            constants.get(version.rpartition(".")[2], version).strip('"'),
            bool(re.search(r"(?i)test|provided|plugin", rest)) or name.startswith("sbt-"),
            optional=several,
        )
        for group, name, version, rest in _SBT_USE.findall(text)
    )
    return Stated("" if several else _first(r'\bname\s*:=\s*"([^"$]+)"', text), dependencies=found)


def swift_package(text: str) -> Stated:
    text = _code(text)
    return Stated(_first(r'Package\(\s*name:\s*"([^"]+)"', text), dependencies=tuple(_swift_dependencies(text)))


def _swift_dependencies(text: str) -> Iterator[Dependency]:
    _, *pieces = _SWIFT_TARGET.split(_SWIFT_PACKAGE.sub("", text))
    targets = list(zip(pieces[::2], pieces[1::2], strict=True))
    for name, requirement in _SWIFT_PACKAGE.findall(text):
        users = {kind for kind, target in targets if f'"{name.lower()}"' in target.lower()}
        version = "..<".join(re.findall(r'"([^"]+)"', requirement)) or "*"
        yield Dependency(name, version, users == {"testTarget"} or name.lower().endswith("plugin"))


def mix(text: str) -> Stated:
    text = re.sub(r"(?m)^\s*#.*", "", text)
    found = tuple(
        Dependency(
            name,
            version or _first(r'(?:tag|ref|branch): *"([^"]+)"', options) or "*",
            "only:" in options and ":prod" not in options,
            optional="optional: true" in options,
        )
        for name, version, options in _MIX_USE.findall(text)
    )
    return Stated(_first(r"\bapp: *:(\w+)", text), _first(r'(?:\bdescription:|@description)\s*"([^"#]+)"', text), found)


def gems(text: str) -> Stated:
    """A gemspec or a Gemfile. A Gemfile that loads a gemspec only sets up the place where the gem is worked on."""
    is_workbench = bool(re.search(r"(?m)^gemspec\b", text))
    found, is_aside = [], False
    for line in text.split("\n"):
        if line.startswith(("group", "end")):
            is_aside = bool(_GEM_ASIDE.match(line))
        if use := _GEM_USE.match(line):
            development = is_workbench or is_aside or bool(_GEM_ASIDE.search(line))
            found.append(Dependency(use[1], ", ".join(_GEM_BOUND.findall(use[2])) or "*", development))
    name = _first(r"""(?:\.name *= *|Specification\.new[ (]+)["']([\w.-]+)["']""", text)
    summary = _first(r"""(?m)\.summary *= *["']([^"'#\n]+)["'](?:\.freeze)?$""", text)
    return Stated(name, summary, tuple(found), licence=_first(r"""\.licenses? *= *\[?["']([^"'\n]+)""", text))
