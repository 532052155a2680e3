from contextlib import ExitStack

import pytest

from tests.console import visitors


# Playwright runs an event loop in this thread, which must be gone before any async test.
@pytest.fixture(scope="module")
def browser():
    with visitors.chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """The test fails if a script throws, or if the page breaks its own content security policy."""
    complaints = []
    with browser.new_context(viewport={"width": 1280, "height": 900}, reduced_motion="reduce") as context:
        page = context.new_page()
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and complaints.append(line.text))
        yield page
    assert complaints == []


@pytest.fixture
def visitor_of():
    with ExitStack() as stack:

        def visitor_of(ws, caller=None, origin=None):
            visitor = visitors.Visitor(ws, origin)
            stack.callback(visitor.http.close)
            return visitor.sign_in(caller) if caller else visitor

        yield visitor_of


@pytest.fixture
def admin(ws, visitor_of):
    return visitor_of(ws, ws.admin)
