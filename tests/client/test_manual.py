"""The client's page lists every method."""

from pathlib import Path

import sayso
from sayso.client.session import Resource


def test_each_method_is_in_its_resources_row():
    page = (Path(__file__).parents[2] / "docs/client.md").read_text()
    rows = [line.split("|")[1:3] for line in page.partition("## Methods")[2].splitlines() if line.startswith("|")]
    with sayso.Client("http://127.0.0.1/v1/acme/main", "sayso_unused") as client:
        resources = {name: each for name, each in vars(client).items() if isinstance(each, Resource)}
    assert {"runs", "usage"} <= resources.keys()
    for name, resource in resources.items():
        listed = "".join(methods for names, methods in rows if f"`{name}`" in names)
        assert [each for each in dir(resource) if not each.startswith("_") and f"`{each}`" not in listed] == [], name
