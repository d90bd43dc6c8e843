"""Inert text, errors, progress and cancelling, on a page made for the purpose."""

import json
import sys

import pytest

from forestlab.paths import APP_DIR
from tests.browser.driver import serving

TEXTS = [
    "age<65", "A&E", "&amp;", "$x^2$ and $y$", "**bold** _it_ ~~no~~", "<b>tag</b>", "`a``b",
    "a\\*b",
    "![picture](/probe.png)", "[link](/probe)", "www.example.invalid", "a@example.invalid",
    ":smile: :red[x]", "a -> b -- c <= d", "# title", "1. first", "- item", "%{x} µm", "a--b",
    "https://example.invalid", "10:30 a:b", "Plain words, 3.5% (of 12): fine.",
]  # fmt: skip

PROBE = f"""
import time
import streamlit as st
from forestlab.errors import InputError
from forestlab.figures import theme
from forestlab.lazy import cached_property
from forestlab.progress import track
from forestlab.ui import guards, server
from forestlab.ui.charts import chart
from forestlab.ui.style import apply_style
from forestlab.ui.text import inert

TEXTS = {json.dumps(TEXTS)}

class Job:
    def __init__(self, steps):
        self.steps = steps

    @cached_property  # as a study's forest is
    def done(self):
        for _ in track(range(self.steps), "Working", self.steps):
            time.sleep(0.01)

def fail(*_):
    raise KeyError(TEXTS[0])

def main():
    apply_style("Probe")
    with guards.showing_progress(), guards.explaining():
        if "texts" in st.query_params:
            for text in TEXTS:
                st.markdown(inert(text))
                st.checkbox(inert(text))
            bars = dict(type="bar", y=[theme.escape(text) for text in TEXTS], orientation="h")
            chart(theme.figure([bars | dict(x=[1] * len(TEXTS))], height=900), key="bars")
            raise InputError(TEXTS[8])
        if st.button("Fail"):
            fail()
        st.button("Fail in a callback", on_click=fail)
        if st.toggle("Work"):
            try:
                Job(10**6).done
            finally:
                print("dropped", flush=True)
        Job(0).done
        cells = dict(type="heatmap", x=[1, 2], y=[5, 6], z=[[1, 2], [3, 4]])
        chart(theme.figure([cells]), key="map", on_click=st.session_state.update)
        st.text(f"clicked {{st.session_state.get('z')}}")

app = st.App(main, **server.OPTIONS)
"""


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    script = tmp_path_factory.mktemp("probe") / "probe.py"
    script.write_text(PROBE, encoding="utf-8")
    command = [sys.executable, "-m", "streamlit", "run", script, "--server.port={port}"]
    with serving(command, cwd=APP_DIR) as server:  # for the app's config.toml
        yield server


def test_users_text_shows_as_typed(visit, probe):
    app = visit(probe.url).open(query="texts=1")
    for kind in ("stMarkdown", "stCheckbox"):
        assert [text.strip() for text in app.main.get_by_test_id(kind).all_inner_texts()] == TEXTS
    assert app.plot().locator(".ytick text").all_text_contents() == TEXTS
    assert app.main.get_by_test_id("stAlert").inner_text().strip() == TEXTS[8]
    assert app.main.locator("a[href], img, .katex").count() == 0


@pytest.mark.parametrize("button", ["Fail", "Fail in a callback"])
def test_a_fault_shows_no_traceback_and_logs_no_data(visit, probe, button):
    app = visit(probe.url).open().click(button)
    assert "Something went wrong" in app.text()
    assert "KeyError" not in app.text()
    assert "in fail" in probe.log()
    assert TEXTS[0] not in app.text() + probe.log()


def test_long_work_shows_progress_blocks_nobody_and_yields_to_a_newer_move(visit, probe):
    app = visit(probe.url).open()
    app.page.get_by_text("Work", exact=True).click()
    app.page.get_by_text("Working").wait_for()
    assert "clicked None" in visit(probe.url).open().text()
    assert "dropped" not in probe.log()
    app.click("Work")
    assert "dropped" in probe.log()
    assert app.page.get_by_test_id("stProgress").count() == 0


def test_a_heatmap_reports_its_clicked_cell(visit, probe):
    assert "clicked 3" in visit(probe.url).open().click_point("map", at=(1, 6)).text()
