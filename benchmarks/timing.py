"""Timing, and printing the results as Markdown tables."""

import statistics
import time
from collections.abc import Callable, Iterable

_ENOUGH_SECONDS = 1.5
_MOST_RUNS = 15


def once(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median_seconds(work: Callable[[], object], fewest_runs: int = 3) -> float:
    times: list[float] = []
    while len(times) < fewest_runs or (sum(times) < _ENOUGH_SECONDS and len(times) < _MOST_RUNS):
        times.append(once(work))
    return statistics.median(times)


def side_by_side(works: dict[str, Callable[[], object]], rounds: int = 5) -> dict[str, float]:
    """Each work's median time. They take turns, so that a machine's drift falls on all alike."""
    times: dict[str, list[float]] = {name: [] for name in works}
    for _ in range(rounds):
        for name, work in works.items():
            end = time.perf_counter() + _ENOUGH_SECONDS / rounds
            while time.perf_counter() < end:
                times[name].append(once(work))
    return {name: statistics.median(each) for name, each in times.items()}


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def at_least(ratio: float, target: float) -> str:
    text = f"{ratio:.1f}x" if ratio < 100 else f"{ratio:,.0f}x"
    return text if ratio >= target else f"{text} (missed)"


def at_most(ratio: float, target: float) -> str:
    return f"{ratio:.1f}x" if ratio <= target else f"{ratio:.1f}x (missed)"


def print_table(title: str, header: list[str], rows: Iterable[list[str]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
