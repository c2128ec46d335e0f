import subprocess
import sys
from dataclasses import dataclass, replace

import pytest

from repotell import Job, RequestError, ToolRegistry, Workspace, tool
from repotell.engine.agent.service import project_tools_of


def scale(value: float, factor: int = 2, *, unit: "str | None" = None):
    """Multiply a value.

    Args:
        value: What to multiply.
    """
    return value * factor


@dataclass
class Point:
    x: int


class Counter:
    count = 0

    @tool
    def bump(self, by: int = 1):
        self.count += by
        return self.count

    @tool(name="x_of")
    @staticmethod
    def horizontal(point: Point):
        return point.x

    @property
    def trap(self):
        raise AssertionError

    def plain(self, anything):
        return anything


def test_schema_and_docs_come_from_the_function():
    info = ToolRegistry().register(scale)
    assert info.doc.startswith("Multiply a value.") and info.usage == "scale(value, factor=2, *, unit=None)"
    assert info.parameters["required"] == ["value"]
    assert info.parameters["properties"]["value"] == {"type": "number", "description": "What to multiply."}
    assert info.parameters["properties"]["factor"] == {"type": "integer", "default": 2}
    assert {"type": "string"} in info.parameters["properties"]["unit"]["anyOf"]


def test_objects_methods_renaming_and_conflicts():
    registry, counter = ToolRegistry(), Counter()
    assert [info.name for info in registry.register_object(counter)] == ["bump", "x_of"]
    registry.register(counter.plain)
    assert (registry.call("bump", "2"), registry.call("x_of", {"x": 3}), registry.call("plain", [1])) == (2, 3, [1])
    registry.rename("bump", "step")
    for conflict in (lambda: registry.register_object(Counter()), lambda: registry.rename("step", "plain")):
        with pytest.raises(RequestError, match="already a tool"):
            conflict()
    registry.unregister("plain")
    assert [info.name for info in registry.list()] == ["step", "x_of"]
    with pytest.raises(RequestError, match="no tool named bump"):
        registry.get("bump")
    with pytest.raises(RequestError, match=r"by: Expected `int`.*step\(by=1\)"):
        registry.call("step", by="many")
    with pytest.raises(RequestError, match="cannot be a tool's name"):
        registry.register(lambda: 1)


def test_interceptors_wrap_calls_in_order(workspace):
    seen = []
    workspace.registry.register(scale)
    remove = workspace.registry.intercept(lambda call, go: seen.append(dict(call.arguments)) or go(call) + 1)
    workspace.registry.intercept(lambda call, go: go(replace(call, arguments={**call.arguments, "factor": 10})))
    workspace.repository.discard_indexes()
    assert workspace.eval("scale(4)").value == 41 and seen == [{"value": 4}]
    remove()
    assert workspace.registry.call("scale", 4) == 40


def test_the_decorator_is_cheap_to_import():
    code = "import sys; from repotell import tool; print({'msgspec', 'git', 'sqlite3'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-P", "-c", code], capture_output=True, text=True).stdout == "set()\n"


def source(name, value):
    return f"from repotell import tool\n\n@tool\ndef {name}():\n    return {value!r}\n"


def test_consent_is_remembered_until_the_tools_change(repo, workspace):
    project = project_tools_of(workspace.repository)
    assert project.consent() == "none"
    project.write("answer", "\ufeff" + source("answer", 1).replace("\n", "\r\n"))
    assert project.consent() == "needed" and not project.ask(Job())
    assert "answer" not in [info.name for info in workspace.tools()]
    asked = []
    agreeing = Job(on_approval=lambda approval: not asked.append(approval.detail))
    assert project.ask(agreeing) and "def answer" in asked[0]
    with Workspace(repo.path, None) as later:
        assert later.eval("answer()").value == 1
    project.write("answer.py", source("answer", 2))
    job = Job()
    assert "answer" not in [info.name for info in workspace.tools(job=job)] and "changed" in job.warnings[0]
    assert workspace.eval("answer()", job=agreeing).value == 2 and len(asked) == 2
    project.revoke()
    assert "answer" not in workspace.registry and project.consent() == "needed"
    assert [file.name for file in (repo.path / ".repotell/tools").iterdir()] == ["answer.py"]


def test_files_load_in_order_and_a_failing_one_stays_with_its_error(repo, workspace, cli):
    project = project_tools_of(workspace.repository)
    files = {
        "b": source("first", "b"),
        "a": source("first", "a"),
        "c": "x = 1\nraise SystemExit(3)",
        "d": "print('hi')",
    }
    for name, text in files.items():
        project.write(name, text)
    errors = [file.error for file in project.load()]
    assert errors[0] is None and "already a tool named first" in errors[1] and errors[2] == "SystemExit: 3 (line 2)"
    assert workspace.registry.call("first") == "a" and [file.error for file in project.files()] == errors
    project.write("a", source("other", 1))
    project.load()
    assert workspace.registry.call("first") == "b"
    listed = cli.json("tools", "--project-tools")
    assert "other" in [info["name"] for info in listed["tools"]] and "c.py could not be loaded" in listed["warnings"][0]


@pytest.mark.parametrize("name", ["../x.py", "a/../../x", "/x.py", "sub/x.py", "x.txt", "..\\x.py", ""])
def test_a_tool_file_stays_in_its_folder(repo, workspace, name):
    with pytest.raises(RequestError):
        project_tools_of(workspace.repository).write(name, "")
    assert not (repo.path / ".repotell").exists()


@pytest.mark.posix("symbolic links")
def test_a_linked_tools_folder_is_neither_written_nor_loaded(repo, workspace, tmp_path):
    (tmp_path / "elsewhere/tools").mkdir(parents=True)
    (tmp_path / "elsewhere/tools/x.py").write_text(source("linked", 1))
    (repo.path / ".repotell").symlink_to(tmp_path / "elsewhere")
    project = project_tools_of(workspace.repository)
    assert "link" in project.load()[0].error and "linked" not in workspace.registry
    with pytest.raises(RequestError, match="link"):
        project.write("y", "")
