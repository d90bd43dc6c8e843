"""The frame around every page, in Chromium."""

import io
import random
import sys
from xml.etree import ElementTree

import pandas as pd
import psutil
import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image

from forestlab.paths import APP_DIR
from tests.browser.driver import PAGES, serving

KNOBS = ("Trees", "Max features", "Pruning alpha")
STREAMLIT_RUN = [sys.executable, "-m", "streamlit", "run", APP_DIR / "app.py"]


def shown(app):
    figure = app.plot().evaluate("plot => JSON.stringify([plot.data, plot.layout.annotations])")
    return [app.slider_value(label) for label in KNOBS], app.oob_error(), figure


@pytest.mark.parametrize("command", [None, [*STREAMLIT_RUN, "--server.port={port}"]])
def test_a_cold_deep_link_gets_the_whole_app_on_loopback(visit, command, tmp_path):
    with serving(command, cwd=tmp_path) as server:
        app = visit(server.url).open("importance", "sample=penguins&trees=30")
        app.assert_no_error()
        assert app.slider_value("Trees") == "30"
        assert "Penguins" in app.sidebar.inner_text()
        assert app.plot().is_visible()
        sockets = psutil.Process(server.process.pid).net_connections()
        assert {socket.laddr.ip for socket in sockets} == {"127.0.0.1"}
    assert not list(tmp_path.iterdir())


def test_the_first_start_says_that_it_is_compiling(visit, tmp_path):
    with serving(env={"NUMBA_CACHE_DIR": str(tmp_path)}) as server:
        app = visit(server.url)
        app.page.goto(f"{server.url}/forest")
        app.page.get_by_text("First start: compiling").wait_for()
        assert "First start: compiling" in server.log()


def test_a_storm_of_moves_ends_on_the_figure_that_its_link_gives(app, visit):
    rng = random.Random(0)
    app.open("forest")
    for page in ("importance", "forest", "importance"):
        for _ in range(5):
            app.move_slider(rng.choice(KNOBS), rng.uniform(0.05, 0.9), wait=False)
        app.go(page)
        for _ in range(3):
            app.move_slider(rng.choice(KNOBS), rng.uniform(0.05, 0.9), wait=False)
        app.wait()
        other = visit().open(page, app.page.url.partition("?")[2])
        assert shown(other) == shown(app)
        other.close()


def test_the_knobs_work_by_keyboard_and_leave_the_back_button_alone(app):
    app.open("forest").go("importance")
    app.slider("Trees").get_by_role("slider").press("ArrowLeft")
    app.wait(800)
    assert app.page.url.endswith("/importance?trees=450")
    app.page.go_back()
    app.wait()
    assert app.page.url.endswith("/forest?trees=450")


def test_a_click_on_a_figure_moves_a_slider_each_time(app):
    app.open("forest")
    for _ in range(2):
        app.click_point(index=6)
        assert app.slider_value("Trees") == "7"
        app.move_slider("Trees", 0.7)
        assert app.slider_value("Trees") != "7"


def test_a_figure_is_legible_in_the_dark_and_saves_dark_on_white(visit):
    app = visit(dark=True).open("forest")
    tick = app.plot().locator(".xtick text").first
    assert tick.evaluate("text => getComputedStyle(text).fill") == "rgb(231, 238, 236)"
    svg = ElementTree.fromstring(app.download("SVG"))
    title = next(node for node in svg.iter() if node.text == "OOB error")
    assert "rgb(26, 26, 26)" in title.get("style")
    png = Image.open(io.BytesIO(app.download("PNG"))).convert("RGBA")
    assert png.width > 2400
    assert png.getpixel((1, 1)) == (255, 255, 255, 255)
    assert len(pd.read_csv(io.BytesIO(app.download("CSV")))) >= 500


def test_presenting_enlarges_the_type_and_lasts_across_pages_and_reloads(app):
    def title_size():
        return app.main.locator("h1").evaluate("h => parseFloat(getComputedStyle(h).fontSize)")

    app.open("forest")
    usual = title_size()
    app.click("Presenting").go("data").click("Penguins").go("importance").page.reload()
    app.wait()
    assert title_size() > 1.15 * usual
    assert "Advanced settings" not in app.sidebar.inner_text()


@pytest.mark.parametrize("dark", [False, True])
def test_no_page_has_a_serious_accessibility_fault(visit, dark):
    app, faults = visit(dark=dark).open("data", "sample=penguins&trees=20"), []
    for page in PAGES:
        app.go(page)
        faults += [
            (page, violation["id"], node["html"][:200])
            for violation in Axe().run(app.page).response["violations"]
            for node in violation["nodes"]
            if violation["impact"] in ("serious", "critical")
        ]
    assert not faults, "\n".join(map(str, faults))


def test_grids_do_not_offer_their_unescaped_csv(app):
    app.open().main.get_by_test_id("stDataFrame").first.hover()
    app.main.get_by_role("button", name="Fullscreen").first.wait_for(state="visible")
    assert not app.main.get_by_role("button", name="Download as CSV").count()


def test_advanced_settings_stay_open_across_pages_until_they_are_closed(app):
    app.open("forest").click("Advanced settings").click("Winner takes all").go("trees")
    assert app.sidebar.get_by_role("radio", name="Winner takes all").is_checked()
    app.click("Advanced settings").go("forest")
    assert "Leaf size" not in app.sidebar.inner_text()
    app.click("Advanced settings")
    assert app.sidebar.get_by_role("radio", name="Winner takes all").is_checked()
