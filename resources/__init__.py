"""Prompts, templates, language rules and word lists, kept as data."""

from functools import cache
from pathlib import Path


def path(name: str) -> Path:
    return Path(__file__).parent / name


@cache
def text(name: str) -> str:
    return path(name).read_text("utf-8")
