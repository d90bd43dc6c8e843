"""Run kernels on threads. They release the GIL, and Numba's own thread layer is not re-entrant."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

from forestlab.progress import track

T = TypeVar("T")
R = TypeVar("R")

# In steps of a few nanoseconds. A smaller batch is not worth a thread; a larger one would keep a
# progress bar, or a cancellation, waiting.
_SMALLEST_BATCH = 100_000
_LARGEST_BATCH = 20_000_000


@cache
def _cores() -> int:
    from joblib import cpu_count

    return int(cpu_count())


def thread_count(n_jobs: int | None) -> int:
    """As in scikit-learn: None is one thread, -1 one a core, -2 all cores but one."""
    return max(_cores() + 1 + n_jobs, 1) if n_jobs and n_jobs < 0 else n_jobs or 1


def batches(
    start: int, stop: int, cost: float, n_jobs: int | None, at_most: int | None = None
) -> list[slice]:
    """Cut a range, whose items take about `cost` steps each, into even batches for the threads."""
    count, threads = stop - start, thread_count(n_jobs)
    wanted = max(count * cost / _LARGEST_BATCH, count / (at_most or max(count, 1)))
    if wanted > 1 or count * cost >= threads * _SMALLEST_BATCH:
        wanted = -(-wanted // threads) * threads
    pieces = min(max(round(wanted), 1), count)
    return [
        slice(start + count * piece // pieces, start + count * (piece + 1) // pieces)
        for piece in range(pieces)
    ]


def map_on_threads(
    work: Callable[[T], R], items: Sequence[T], label: str, n_jobs: int | None = -1
) -> list[R]:
    """work(item) for each item, in order, with progress. A cancellation drops what has not begun.

    Each call has its own threads, so one visitor's long job never queues ahead of another's.
    """
    threads = min(thread_count(n_jobs), len(items))
    if threads <= 1:
        return [work(item) for item in track(items, label, len(items))]
    pool = ThreadPoolExecutor(threads)
    try:
        futures = [pool.submit(work, item) for item in items]
        return [future.result() for future in track(futures, label, len(items))]
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
