"""The MCP server, through the SDK's own client, which also holds each result to its tool's schema."""

import asyncio
import json
import os
import threading

import pytest
from mcp import Client, MCPError, StdioServerParameters

from repotell import Workspace
from repotell.desktop.mcp.results import MOST_FACTS, MOST_MARKDOWN, bounded
from repotell.desktop.mcp.server import make_server
from repotell.engine.documents.registry import FOLDERS
from repotell.errors import Cancelled

TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
TAX = '"""Works out the tax."""\n\n\ndef tax(total):\n    return total / 5\n'
CALLS = {
    "notes": ({"range": "v1.1.0"}, "CSV export"),
    "handover": ({"person": "Ada"}, "Ada Quill"),
    "overview": ({}, "tax.py"),
    "owners": ({"path": None}, "Ada Quill"),
    "pr": ({"base": ""}, "Lower the tax"),
    "commit_message": ({}, "refund"),
    "review": ({}, "work"),
    "digest": ({"since": "2001-01-01"}, "CSV export"),
    "explain": ({"thing": "shop/tax.py"}, "Works out the tax"),
    "answer": ({"question": "where is the tax worked out?"}, "tax.py"),
    "research": ({"question": "the tax"}, "tax.py"),
    "search": ({"query": "tax", "limit": "1"}, "tax.py"),
}


@pytest.fixture
def project(repo):
    repo.commit("Add tax", {"shop/__init__.py": "", "shop/tax.py": TAX}, tag="v1.0.0")
    repo.commit("Add CSV export", tag="v1.1.0")
    repo.branch("work")
    repo.commit("Lower the tax", {"shop/tax.py": TAX.replace("5", "6")})
    repo.write({"shop/refund.py": "def refund():\n    pass\n"})
    repo.git("add", ".")
    return repo


def talk(server, conversation):
    async def run():
        async with Client(server) as client:
            return await conversation(client)

    return asyncio.run(run())


def call(workspace, name, **arguments):
    return talk(make_server(workspace), lambda client: client.call_tool(name, arguments))


def test_every_kind_is_a_tool_that_only_reads(project, cli):
    async def conversation(client):
        listed = (await client.list_tools()).tools
        assert {tool.name for tool in listed} == set(CALLS) == {*FOLDERS.values(), "search"}
        assert all(tool.annotations.read_only_hint and hasattr(Workspace, tool.name) for tool in listed)
        notes = next(tool for tool in listed if tool.name == "notes")
        assert notes.output_schema["properties"]["entries"]["items"]["properties"]["text"] == {"type": "string"}
        for name, (arguments, expected) in CALLS.items():
            result = await client.call_tool(name, arguments)
            assert not result.is_error and expected in result.content[0].text, (name, result.content)
            assert result.structured_content["markdown"] == result.content[0].text
        assert len((await client.call_tool("notes", {"all": True})).structured_content["releases"]) == 3

    before = project.contents()
    program, *arguments = cli.line("mcp")
    talk(StdioServerParameters(command=program, args=arguments, env=dict(os.environ)), conversation)
    assert project.contents() == before


def test_the_workspace_follows_new_work(project, workspace):
    async def conversation(client):
        assert "gift cards" not in (await client.call_tool("notes", {})).content[0].text
        project.commit("Add gift cards")
        assert "gift cards" in (await client.call_tool("notes", {})).content[0].text

    talk(make_server(workspace), conversation)


@pytest.mark.parametrize(
    ("name", "arguments", "remedy"),
    [
        ("notes", {"range": "v1.1.9"}, "v1.1.0"),
        ("notes", {"audience": "robots"}, "audience"),
        ("notes", {"template": "/etc/passwd"}, "unknown field `template`"),
        ("research", {"question": "tax", "everywhere": True}, "unknown field `everywhere`"),
        ("digest", {"others": ["/"]}, "unknown field `others`"),
        ("digest", {"since": "soon"}, "2026-03-01"),
        ("owners", {"path": "../.."}, "outside the repository"),
        ("handover", {}, "person"),
        ("search", {"query": "tax", "limit": 5000}, "<= 50"),
    ],
)
def test_a_refusal_is_a_tool_error_with_its_remedy(project, workspace, name, arguments, remedy):
    result = call(workspace, name, **arguments)
    assert result.is_error and remedy in result.content[0].text


def test_nothing_that_runs_can_be_called(workspace):
    async def conversation(client):
        with pytest.raises(MCPError, match="no such tool"):
            await client.call_tool("run", {"task": "delete it all"})

    talk(make_server(workspace), conversation)


def test_results_and_errors_are_redacted(project, workspace):
    project.commit(f"Add the token {TOKEN}", {"shop/keys.py": f'github = "{TOKEN}"\n'})
    for name, arguments in [("notes", {}), ("search", {"query": "github"}), ("explain", {"thing": TOKEN})]:
        assert TOKEN not in call(workspace, name, **arguments).model_dump_json()


def test_a_large_result_is_cut_and_says_so():
    pairs = [[f"file{number}.py", "shop.py"] for number in range(9000)]
    result = bounded({"markdown": "line\n" * 20_000, "warnings": [], "imports": pairs, "bump": "minor"})
    assert len(result["markdown"]) <= MOST_MARKDOWN and len(json.dumps(result["imports"])) <= MOST_FACTS
    assert result["imports"][0] == pairs[0] and result["bump"] == "minor"
    assert "100,000 characters" in result["warnings"][0] and "under imports is cut" in result["warnings"][1]


def test_a_long_call_reports_progress_and_is_cancelled(project):
    stopped = threading.Event()

    class Slow(Workspace):
        def write(self, kind, *, job, **_):
            job.progress("Reading commits", 3, 40)
            with pytest.raises(Cancelled):
                job.sleep(60)
            stopped.set()
            raise Cancelled

    async def conversation(client):
        told = asyncio.Queue()

        async def on_progress(progress, total, message):
            told.put_nowait(message)

        request = asyncio.create_task(client.call_tool("notes", {}, progress_callback=on_progress))
        assert await told.get() == "Reading commits (3 of 40)"
        request.cancel()
        assert await asyncio.to_thread(stopped.wait, 20)
        assert not (await client.call_tool("search", {"query": "tax"})).is_error

    with Slow(project.path, model=None) as workspace:
        talk(make_server(workspace), conversation)
