"""Waits in Chromium, against a bare Streamlit page served with the same options."""

import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from benchmarks.timing import at_most, duration, print_table
from forestlab.paths import APP_DIR
from tests.browser.driver import PATIENCE_MS, App, chromium, serving

_BARE = [
    *(sys.executable, "-m", "streamlit", "run", Path(__file__).with_name("bare_page.py")),
    *("--server.port={port}", "--server.address=127.0.0.1", "--browser.gatherUsageStats=false"),
]
_OURS = [sys.executable, "-m", "forestlab", "serve", "--no-browser", "--port={port}"]
_FIRST_FIGURE = ".js-plotly-plot .main-svg"

# No position comes twice, so that nothing is answered from a cache.
_POSITIONS = (0.62, 0.25, 0.7, 0.35, 0.55, 0.2, 0.66, 0.3, 0.46)

# From the mouse's release to the frame after Plotly has redrawn the page's first figure.
_WATCH = """() => {
    window.repainted = new Promise(resolve => document.addEventListener('pointerup', () => {
        const released = performance.now(), first = () => document.querySelector('.js-plotly-plot');
        const shown = () => JSON.stringify([first()?.data, first()?.layout?.shapes]);
        const before = shown();
        let data = first().data;
        const look = () => {
            const isNew = first()?.data && first().data !== data && first()._fullLayout;
            if (isNew && shown() !== before)
                return setTimeout(() => resolve((performance.now() - released) / 1000));
            if (isNew) data = first().data;
            if (performance.now() - released > 5000) return resolve(null);
            requestAnimationFrame(look);
        };
        requestAnimationFrame(look);
    }, {once: true, capture: true}));
}"""


def run() -> None:
    with chromium() as browser:
        print_table(
            "Slider released to main figure repainted, 569 x 30",
            ["Page", "Slider", "Wait", "Bare page", "Ratio"],
            _slider_rows(browser),
        )
        print_table(
            "Launch to first figure",
            ["Start", "Wait", "Against the bare page"],
            _launch_rows(browser),
        )


def _bare() -> AbstractContextManager[Any]:
    return serving(_BARE, cwd=APP_DIR)  # where Streamlit finds our config.toml


def _slider_rows(browser: Any) -> Iterator[list[str]]:
    with _bare() as plain, serving(_OURS) as server:
        for page in ("forest", "trees", "importance", "boundary"):
            for slider in ("Trees", "Pruning alpha", "Max features"):
                if (page, slider) == ("trees", "Trees"):
                    continue  # one tree looks the same however many there are
                ours, yardstick = (
                    App(browser, server.url).open(page),
                    App(browser, plain.url).open(),
                )
                # In turns, so that a machine's drift falls on both alike.
                turns = [
                    (_repaint(ours, slider, position), _repaint(yardstick, "Points", position))
                    for position in _POSITIONS
                ]
                wait, bare = (statistics.median(filter(None, t)) for t in zip(*turns, strict=True))
                ours.close()
                yardstick.close()
                target = 4 if page == "boundary" or slider == "Max features" else 3
                ratio = at_most(wait / bare, target)
                yield [page.title(), slider, duration(wait), duration(bare), ratio]


def _repaint(app: App, slider: str, position: float) -> float | None:
    """None for a move that leaves the figure as it was."""
    app.page.evaluate(_WATCH)
    app.move_slider(slider, position, wait=False)
    seconds = app.page.evaluate("window.repainted")
    app.wait()
    return seconds


def _launch_rows(browser: Any) -> Iterator[list[str]]:
    bare = statistics.median(_launch_wait(browser, _bare(), "") for _ in range(5))
    yield ["Bare page", duration(bare), ""]
    ours = statistics.median(_launch_wait(browser, serving(_OURS), "forest") for _ in range(5))
    yield ["Forest page, kernels cached", duration(ours), at_most(ours / bare, 2)]
    with tempfile.TemporaryDirectory() as empty:
        cold = _launch_wait(browser, serving(_OURS, env={"NUMBA_CACHE_DIR": empty}), "forest")
    yield ["Forest page, first start ever", duration(cold), ""]


def _launch_wait(browser: Any, launch: AbstractContextManager[Any], path: str) -> float:
    app, start = App(browser, ""), time.perf_counter()
    with launch as server:
        app.page.goto(f"{server.url}/{path}", wait_until="commit")
        app.page.wait_for_selector(_FIRST_FIGURE, state="attached", timeout=PATIENCE_MS)
        wait = time.perf_counter() - start
        app.close()
    return wait
