"""One server and one Chromium for the whole run, and a new visitor for each test."""

import pytest

from tests.browser.driver import App, chromium, serving


@pytest.fixture(scope="session")
def server():
    with serving() as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser, server):
    """Makes visitors: `visit(dark=True)`, or `visit(url)` for another server."""
    visitors = []

    def new_visitor(url=server.url, **options):
        visitors.append(App(browser, url, **options))
        return visitors[-1]

    yield new_visitor
    for visitor in visitors:
        visitor.close()


@pytest.fixture
def app(visit):
    """A visitor who has not opened a page yet, and who must meet no error."""
    visitor = visit()
    yield visitor
    visitor.assert_no_error()
