"""The commands that the docs show do work."""

import re
from pathlib import Path

import pytest
from command import printed

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SHOWN = [
    line.removeprefix("lilyhop ")
    for page in (ROOT / "README.md", ROOT / "docs" / "command.md")
    for block in re.findall(r"```sh\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    for line in block.splitlines()
    if line.startswith("lilyhop ")
]


@pytest.mark.parametrize("line", SHOWN)
def test_a_shown_command_works(line, tmp_path, monkeypatch, application):
    monkeypatch.chdir(tmp_path)
    assert printed(line).strip()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
