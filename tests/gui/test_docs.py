"""The commands that the docs show do work."""

import re
from pathlib import Path

import pandas
import pytest
from command import printed

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SHOWN = [
    line.removeprefix("lilyhop ").partition(" # ")[0].strip()
    for page in PAGES
    for block in re.findall(r"```sh\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    for line in block.splitlines()
    if line.startswith("lilyhop ")
]


@pytest.fixture
def in_a_users_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("items.csv").write_text("name,value,weight\nTent,60,70\nStove,30,40\nRope,35,50\n")
    Path("visits.csv").write_text("user,page\n1,home\n1,shop\n1,home\n2,shop\n2,shop\n")
    ratings = pandas.DataFrame([[90, 6, 4], [10, 85, 5]], index=["A", "B"], columns=["A", "B", "NR"])
    ratings.to_excel("ratings.xlsx", sheet_name="2024")


@pytest.mark.parametrize("line", SHOWN)
def test_a_shown_command_works(line, in_a_users_folder, application):
    assert printed(line).strip()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
