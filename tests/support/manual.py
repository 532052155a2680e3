"""The examples in docs/, so that tests run them as they stand there."""

import re

from tests.support.deployment import ROOT


def blocks(page, language):
    """The page's fenced blocks in that language, in order."""
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.DOTALL | re.MULTILINE)
