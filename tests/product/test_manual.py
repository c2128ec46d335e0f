"""The manual and the package say what the code does."""

import os
import re
import tomllib
from dataclasses import fields
from pathlib import Path

import click

from repotell import Settings
from repotell.desktop.cli.group import repotell

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MARK = "## Each command\n"


def reference():
    parent = click.Context(repotell, info_name="repotell")
    common = {option.name for option in repotell.get_command(parent, "doctor").params}
    sections = []
    for name in repotell.list_commands(parent):
        command = repotell.get_command(parent, name)
        own = click.Command(name, help=command.help, add_help_option=False)
        own.params = [option for option in command.params if option.name not in common]
        shown = own.get_help(click.Context(own, parent, name, terminal_width=110, max_content_width=110))
        sections.append(f"\n### {name}\n\n```\n{shown}\n```\n")
    return "".join(sections)


def test_the_command_reference_is_the_commands_help():
    """REPOTELL_UPDATE_DOCS=1 rewrites it."""
    page = ROOT / "docs/commands.md"
    head, _, listed = page.read_text("utf-8").partition(MARK)
    if os.environ.get("REPOTELL_UPDATE_DOCS"):
        page.write_text(head + MARK + (listed := reference()), "utf-8")
    assert listed == reference()


def test_every_setting_is_documented():
    page = (ROOT / "docs/models.md").read_text("utf-8")
    assert [field.name for field in fields(Settings) if f"`{field.name}`" not in page] == []


def test_links_between_pages_lead_somewhere():
    def anchors(page):
        headings = re.findall(r"(?m)^#+ (.+)", page.read_text("utf-8"))
        return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}

    for page in PAGES:
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / file if file else page
            assert target.exists() and (not anchor or anchor in anchors(target)), (page.name, file, anchor)


def test_every_resource_is_packaged():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["package-data"]
    suffixes = {file.suffix for file in (ROOT / "resources").rglob("*.*")} - {".py", ".pyc"}
    assert {f"**/*{suffix}" for suffix in suffixes} == set(listed["repotell.resources"])


def test_the_python_examples_run(repo, monkeypatch, capsys):
    repo.commit("Add retries", {"retry.py": "def count_retries():\n    pass\n"}, tag="v1.2.0")
    monkeypatch.chdir(repo.path)
    for example in re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8")):
        exec(example, {})
    assert "retry.py 1" in capsys.readouterr().out and "Add retries" in (repo.path / "notes.md").read_text("utf-8")
