"""The examples on the pages about skills and permissions."""

import re
from pathlib import Path

import yaml

from tests.support.manual import blocks

DOCS = Path(__file__).parents[2] / "docs"


def examples(page):
    return [yaml.safe_load(block) for block in blocks(page, "yaml")]


def test_the_page_on_skills(ws):
    [example] = examples("skills.md")
    ws.apply(**example)
    [route] = re.findall(r"^`GET (\S+)`", (DOCS / "skills.md").read_text(), re.M)
    why = ws.admin.get(route)
    assert why["selfActivatable"] and [member["joins"] for member in why["members"]] == [True, False]


def test_the_page_on_permissions(ws):
    rows, sign_in = examples("permissions.md")
    ws.apply(**rows)
    bo = ws.admin.get("/skills/month-end/access", user="bo")["runtime"]
    assert (bo["canView"], bo["canRun"]) == (True, False)
    assert [change["name"] for change in ws.apply(**sign_in)["changes"]] == ["settings", "ana"]
