"""Retake the manual's pictures: `python -m tests.browser.screenshots`."""

from pathlib import Path

from tests.browser.driver import PAGES, App, chromium, serving

IMAGES = Path(__file__).parents[2] / "docs" / "images"

if __name__ == "__main__":
    with serving() as server, chromium() as browser:
        app = App(browser, server.url).open()
        for page in PAGES:
            app.go(page)
            if page == "boundary":
                app.main.get_by_role("button", name="nearly coincide").click()
            app.page.mouse.move(1000, 0)
            app.wait().screenshot(IMAGES / f"{page}.png")
            app.assert_no_error()
