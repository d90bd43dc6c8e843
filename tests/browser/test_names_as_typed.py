"""A table whose every name holds markup shows each as typed, on every page and in the report."""

import re

import numpy as np
import pandas as pd
import pytest

from tests.browser.driver import App

# Each starts with its own tag, by which it is found. None is long enough to be shortened.
NUMBERS = ["Qa **b**", "Qb <b>x</b>", "Qc $x$ %{x}", "Qd ![](/probe)"]
CATEGORY, LEVELS = "Qe {a|b} `c`", ["Qf age<65", "Qg A&E &lt;", "Qh :red[x]"]
OUTCOME, CLASSES = "Qi _y_ <i>", ["Qj <i>*n*", "Qk $y$ %{y}"]
ID, FILE = "Ql **<b>$i$", "Qm **f** <b>$x$"
TYPED = {text[:2]: text for text in [*NUMBERS, CATEGORY, *LEVELS, OUTCOME, *CLASSES, ID, FILE]}

# What is written on the page and its figures, and the hover of a few points of each trace.
_SHOWN = """async (root) => {
    const texts = [root.innerText];
    const read = (scope, selector) => scope.querySelectorAll(selector).forEach(
        node => texts.push(node.textContent));
    read(root, 'svg text, canvas td, canvas th');
    root.querySelectorAll('input').forEach(box => texts.push(box.value));
    for (const picture of root.querySelectorAll('img[src^="data:image/svg"]')) {
        const svg = await (await fetch(picture.src)).text();
        read(new DOMParser().parseFromString(svg, 'image/svg+xml'), 'text');
    }
    for (const plot of root.querySelectorAll('.js-plotly-plot')) {
        for (const trace of plot._fullData.slice(-8)) {
            if (!['scatter', 'bar'].includes(trace.type) || !trace._length) continue;
            Plotly.Fx.unhover(plot);
            const point = {curveNumber: trace.index, pointNumber: 0};
            Plotly.Fx.hover(plot, [point], trace.xaxis + trace.yaxis);
            read(plot, '.hoverlayer text');
        }
    }
    return texts;
}"""


def marked_up_csv():
    random = np.random.default_rng(0)
    ill = np.repeat(np.arange(40) % 2, 2)
    columns = {name: (random.normal(size=80) + ill).round(2) for name in NUMBERS}
    columns[CATEGORY] = np.array(LEVELS)[ill + random.integers(0, 2, 80)]
    columns["patient id"] = [f"{ID}{row // 2}" for row in range(80)]
    return pd.DataFrame(columns | {OUTCOME: np.array(CLASSES)[ill]}).to_csv(index=False).encode()


def altered(texts):
    """The places where a tag is followed by neither its text nor a shortened form of it."""
    places = set()
    for text in texts:
        for tag in re.finditer(r"Q[a-m](?=\s)", text):
            typed = "".join(TYPED[tag[0]].split())  # lines may be wrapped at any space
            shown = "".join(text[tag.start() :].split())[: len(typed)]
            if shown != typed and not ("…" in shown and typed.startswith(shown.split("…")[0])):
                places.add(text[max(0, tag.start() - 20) : tag.start() + 30])
    return places


def views_of(app, page, figure_data=False):
    """Opens each tab or step in turn, and yields what it shows."""
    app.go(page)
    stops = app.main.get_by_role("radio" if page == "learn" else "tab")
    for stop in range(max(stops.count(), 1)):
        if stop:
            stops.nth(stop).click()
            app.wait()
        app.assert_no_error()
        yield from app.page.locator("body").evaluate(_SHOWN)
        if figure_data:
            plots = app.main.locator(".js-plotly-plot")
            yield from plots.evaluate_all("plots => plots.map(plot => JSON.stringify(plot.data))")


@pytest.fixture(scope="module")
def visitor(browser, server):
    app = App(browser, server.url).open().upload(f"{FILE}.csv", marked_up_csv())
    yield app
    app.close()


@pytest.mark.parametrize(
    "page", ["data", "forest", "trees", "boundary", "importance", "patient", "learn", "export"]
)
def test_names_show_as_typed(visitor, page):
    texts = list(views_of(visitor, page))
    assert any(typed in text for typed in [*NUMBERS, *CLASSES] for text in texts)
    assert not altered(texts)
    assert not [address for address in visitor.requests if "probe" in address]


def test_names_show_as_typed_in_the_report(visitor, visit, tmp_path):
    report = tmp_path / "report.html"
    report.write_bytes(visitor.go("export").download("report"))
    reader, complaints = visit(), []
    reader.page.on("console", lambda message: complaints.append(message.text))
    reader.page.goto(report.as_uri())
    reader.page.locator(".main-svg").last.wait_for(state="attached")
    texts = reader.page.locator("body").evaluate(_SHOWN)
    assert all(name in texts[0] for name in [*NUMBERS, CATEGORY, *LEVELS, *CLASSES])
    assert not altered(texts) and ID not in "".join(texts)
    assert not complaints and reader.requests == [report.as_uri()]


def test_presenting_shows_no_id_and_no_file_name(visitor):
    assert ID in "".join(views_of(visitor, "patient"))
    visitor.click("Presenting")
    for page in ("data", "trees", "boundary", "importance", "patient", "export"):
        shown = "".join(views_of(visitor, page, figure_data=True))
        assert "Ql " not in shown and "Qm " not in shown, page
