"""The real app in Chromium, for tests, benchmarks and screenshots.

with serving() as server, chromium() as browser:
    app = App(browser, server.url, dark=True).open("forest")
    app.move_slider("Trees", 0.2)
    app.screenshot("forest.png")
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import sync_playwright

PAGES = (
    "data", "forest", "trees", "boundary", "importance", "validation", "patient", "learn", "export"
)  # fmt: skip
PATIENCE_MS = 180_000  # the first start compiles the kernels

_IDLE = """(quiet) => {
    const app = document.querySelector('.stApp');
    const busy = app?.dataset.testScriptState !== 'notRunning'
        || app.dataset.testConnectionState !== 'CONNECTED'
        || !document.querySelector('[data-testid=stMain] [data-testid=stElementContainer]')
        || document.querySelector('[data-testid=stSkeleton], [data-stale=true]')
        || [...document.querySelectorAll('[data-testid=stPlotlyChart]')].some(
            chart => chart.checkVisibility() && !chart.querySelector('.main-svg'));
    if (busy || !window.idleSince) window.idleSince = performance.now();
    return performance.now() - window.idleSince > quiet;
}"""

_POSITION = """(plot, [curve, index, given]) => {
    const trace = plot._fullData[curve], layout = plot._fullLayout;
    const [x, y] = given ?? [trace.x[index], trace.y[index]];
    const axis = name => layout[name[0] + 'axis' + name.slice(1)];
    const across = axis(trace.xaxis), up = axis(trace.yaxis), box = plot.getBoundingClientRect();
    const share = (direction) => trace.type === 'bar' && !given
        && (trace.orientation ?? 'v') === direction ? 0.5 : 1;
    const pixel = (axis, value, part) => axis._offset + axis.d2p(part < 1 ? value * part : value);
    return [box.x + pixel(across, x, share('h')), box.y + pixel(up, y, share('v'))];
}"""


@dataclass
class Server:
    url: str
    process: subprocess.Popen
    log_path: Path

    def log(self):
        return self.log_path.read_text(encoding="utf-8")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving(command=None, *, demo=False, env=None, cwd=None, prelude=""):
    """The app on a free loopback port. `command` replaces the launcher and holds "{port}"."""
    port = free_port()
    launch = f"{prelude}\nfrom forestlab.launcher import serve\n"
    launch += f"serve({port}, '127.0.0.1', False, {demo})"
    command = [str(part).replace("{port}", str(port)) for part in command or []]
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("w") as log:
        process = subprocess.Popen(
            command or [sys.executable, "-c", launch],
            stdout=log,
            stderr=subprocess.STDOUT,
            env=os.environ | (env or {}),
            cwd=cwd,
        )
        try:
            server = Server(f"http://127.0.0.1:{port}", process, Path(log.name))
            _wait_for(server, port)
            yield server
        finally:
            process.kill()
            process.wait()


def _wait_for(server, port):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while server.process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.02)
    raise RuntimeError(f"The server did not start:\n{server.log()}")


@contextmanager
def chromium():
    """The system's Chromium, or else the one from `playwright install chromium`."""
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        try:
            yield browser
        finally:
            browser.close()


class App:
    """One visitor. Each action waits until the app is idle; `page` is Playwright's."""

    def __init__(self, browser, url, *, dark=False, size=(1366, 768)):
        self.url = url
        self.context = browser.new_context(
            viewport={"width": size[0], "height": size[1]}, color_scheme="dark" if dark else "light"
        )
        self.page = self.context.new_page()
        self.page.set_default_timeout(30_000)
        self.script_errors, self.requests = [], []
        self.page.on("pageerror", lambda error: self.script_errors.append(str(error)))
        self.page.on("websocket", lambda socket: self.requests.append(socket.url))
        self.context.on("request", lambda request: self.requests.append(request.url))
        self.main = self.page.get_by_test_id("stMain")
        self.sidebar = self.page.get_by_test_id("stSidebar")

    def close(self):
        self.context.close()

    def open(self, name="data", query=""):
        """Load a page afresh, as a new visit."""
        path = "" if name == "data" else name
        self.page.goto(f"{self.url}/{path}{'?' if query else ''}{query}")
        return self.wait()

    def go(self, name):
        """Follow the menu, keeping the table and settings."""
        menu = self.page.locator("[data-testid^=stTopNav][href]")
        link = menu.filter(has_text=name.title(), visible=True).last
        if not self.page.get_by_role("link", name=name.title(), exact=True).count():
            self.page.get_by_test_id("stTopNavSection").filter(visible=True).first.click()
        link.click()
        return self.wait()

    def wait(self, quiet_ms=400):
        self.page.evaluate("window.idleSince = 0")
        self.page.wait_for_function(_IDLE, arg=quiet_ms, timeout=PATIENCE_MS, polling=25)
        return self

    def upload(self, file, content=None, nth=0):
        """A path, or a file name and its bytes."""
        if content is not None:
            file = {"name": file, "mimeType": "application/octet-stream", "buffer": content}
        with self.page.expect_response(lambda response: "upload_file" in response.url):
            self.main.locator("input[type=file]").nth(nth).set_input_files(file)
        return self.wait()

    def slider(self, label):
        named = self.page.get_by_role("group", name=label, exact=True)
        return self.page.get_by_test_id("stSlider").filter(has=named)

    def slider_value(self, label):
        return self.slider(label).get_by_test_id("stSliderThumbValue").inner_text().strip()

    def move_slider(self, label, fraction, wait=True):
        """Drag a slider to `fraction` of its length."""
        slider = self.slider(label)
        slider.scroll_into_view_if_needed()
        track = slider.bounding_box()
        thumb = slider.get_by_test_id("stSliderThumbValue").locator("..").bounding_box()
        height = thumb["y"] + thumb["height"] / 2
        self.page.mouse.move(thumb["x"] + thumb["width"] / 2, height)
        self.page.mouse.down()
        self.page.mouse.move(track["x"] + fraction * track["width"], height, steps=2)
        self.page.mouse.up()
        return self.wait() if wait else self

    def choose(self, label, option):
        """Pick an option of a select box."""
        box = self.page.get_by_test_id("stSelectbox").filter(
            has=self.page.get_by_text(label, exact=True)
        )
        box.get_by_role("combobox").click()
        box.get_by_role("combobox").fill(option)
        self.page.get_by_role("option", name=option).first.click()
        return self.wait()

    def click(self, text):
        """A button, tab, switch or option, by its text."""
        self.page.get_by_text(text, exact=True).filter(visible=True).first.click()
        return self.wait()

    def plot(self, key=None):
        """The figure given to `chart` under `key`, or the page's first."""
        scope = self.main.locator(f".st-key-chart-{key}") if key else self.main
        return scope.locator(".js-plotly-plot").first

    def click_point(self, key=None, *, curve=0, index=0, at=None):
        """Click a trace's point or bar, or the data coordinates `at`, with the real mouse."""
        plot = self.plot(key)
        plot.scroll_into_view_if_needed()
        x, y = plot.evaluate(_POSITION, [curve, index, at])
        self.page.mouse.move(x, y, steps=3)
        self.page.wait_for_timeout(150)  # Plotly finds the point on a throttled hover
        self.page.mouse.click(x, y)
        return self.wait()

    def download(self, text, key=None):
        """The bytes that a button saves, such as "SVG" under the figure `key`."""
        scope = self.main.locator(f".st-key-chart-{key}") if key else self.main
        with self.page.expect_download(timeout=PATIENCE_MS) as download:
            scope.get_by_role("button", name=text).first.click()
        return download.value.path().read_bytes()

    def text(self):
        return self.main.inner_text()

    def oob_error(self):
        return self.sidebar.get_by_test_id("stMetricValue").inner_text()

    def assert_no_error(self):
        assert self.page.get_by_test_id("stException").count() == 0, self.text()
        assert "Something went wrong" not in self.page.inner_text("body"), self.page.url
        assert not self.script_errors, self.script_errors

    def screenshot(self, path):
        self.page.screenshot(path=path)
