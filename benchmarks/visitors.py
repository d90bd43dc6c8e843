"""Ten visitors move sliders on tables of their own, all at once, in Chromium on loopback.

    python -m benchmarks.visitors [--visitors 10] [--seconds 300]

After each round, every visitor's OOB error must equal that of their table and settings computed
here. One more visitor keeps a long fit running throughout. The server's memory should level off.
"""

import argparse
import io
import random
import statistics
import sys
import time

import pandas as pd
import psutil
from sklearn.datasets import make_classification

import forestlab
from forestlab import wording
from forestlab.analysis.oob import oob_summary
from tests.browser.driver import App, chromium, serving

KNOBS = {
    "Trees": ("n_estimators", int),
    "Max features": ("max_features", int),
    "Pruning alpha": ("ccp_alpha", float),
}
PAGES = ("forest", "trees", "importance", "boundary")
MOST_LATE_GROWTH = 0.15  # of the server's memory, from the third quarter of the run to the last


def table_csv(rows: int, features: int, seed: int) -> bytes:
    X, y = make_classification(rows, features, n_informative=5, flip_y=0.1, random_state=seed)
    frame = pd.DataFrame(X.round(4)).add_prefix(f"table{seed}_x")
    return (
        frame.assign(outcome=["ill" if ill else "well" for ill in y]).to_csv(index=False).encode()
    )


def expected_error(app: App, study: forestlab.Study) -> str:
    settings = {name: kind(app.slider_value(label)) for label, (name, kind) in KNOBS.items()}
    return wording.percent(study.with_settings(**settings).run(oob_summary).error)


def keep_busy(app: App, rng: random.Random) -> bool:
    """Start another long fit unless one is running, and say whether one was."""
    running = app.page.locator(".stApp").get_attribute("data-test-script-state") == "running"
    if not running:
        app.move_slider("Max features", rng.uniform(0.4, 1), wait=False)
    return running


def run(visitors: int, seconds: float) -> bool:
    rng, memory, rounds, wrong, overlaps = random.Random(0), [], [], 0, 0
    with serving() as server, chromium() as browser:
        apps = {}
        for seed in range(visitors):
            content = table_csv(150 + 50 * seed, 10 + 2 * seed, seed)
            app = App(browser, server.url).open().upload(f"table{seed}.csv", content)
            frame = pd.read_csv(io.BytesIO(content))
            apps[app.go(PAGES[seed % len(PAGES)])] = forestlab.load_study(frame, label="outcome")
        busy = App(browser, server.url).open().upload("large.csv", table_csv(40_000, 40, 99))
        process, end = psutil.Process(server.process.pid), time.monotonic() + seconds
        while time.monotonic() < end or len(rounds) < 4:
            keep_busy(busy, rng)
            start = time.monotonic()
            for app in apps:
                app.move_slider(rng.choice(list(KNOBS)), rng.uniform(0.02, 0.95), wait=False)
            for app in apps:
                app.wait().assert_no_error()
            rounds.append(time.monotonic() - start)
            overlaps += keep_busy(busy, rng)
            wrong += sum(app.oob_error() != expected_error(app, apps[app]) for app in apps)
            memory.append(process.memory_info().rss / 2**20)
    quarters = [max(memory[len(memory) * q // 4 : len(memory) * (q + 1) // 4]) for q in range(4)]
    growth = quarters[3] / quarters[2] - 1
    print(f"{visitors} visitors, {len(rounds) * visitors} slider moves, {wrong} wrong results")
    print(f"A round of {visitors} moves: median {statistics.median(rounds):.1f} s", end=", ")
    print(f"longest {max(rounds):.1f} s; {overlaps} of {len(rounds)} ended during the long fit")
    print("Server memory by quarter, MB:", ", ".join(f"{mb:.0f}" for mb in quarters))
    return wrong == 0 and growth <= MOST_LATE_GROWTH


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--visitors", type=int, default=10)
    parser.add_argument("--seconds", type=float, default=300)
    sys.exit(0 if run(**vars(parser.parse_args())) else 1)
