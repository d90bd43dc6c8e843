"""What the web server does besides running pages: warm up, guard, and tidy after visitors.

This module imports nothing slow, so the browser can load the app while NumPy and Numba load.
"""

import asyncio
import importlib
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from starlette.middleware import Middleware
from threadpoolctl import threadpool_limits

from forestlab import forest
from forestlab.ui import privacy

COMPILING = "First start: compiling the forest's code. Later starts skip this."
_SECONDS_BETWEEN_SWEEPS = 2

importing = threading.Lock()
"""Held while the slow imports run: two threads importing one package can see it half made."""

_compiling = threading.Event()


def is_compiling() -> bool:
    return _compiling.is_set()


def _warm_up() -> None:
    try:
        with importing:
            if not forest.kernels_cached():
                _compiling.set()
                print(COMPILING, flush=True)
            importlib.import_module("forestlab.ui.frame")
        # After even a small product its threads would spin, and take a core from the browser.
        threadpool_limits(1, "blas")
        forest.warm_up()
    finally:
        _compiling.clear()


async def _sweep() -> None:
    while True:
        await asyncio.sleep(_SECONDS_BETWEEN_SWEEPS)
        privacy.forget_departed_visitors()


@asynccontextmanager
async def _lifespan(_app: object) -> AsyncIterator[None]:
    privacy.keep_uploads_in_memory()
    privacy.keep_data_out_of_logs()
    threading.Thread(target=_warm_up, name="warm-up", daemon=True).start()
    sweeper = asyncio.create_task(_sweep())
    yield
    sweeper.cancel()


def _show_error(error: Exception) -> bool:
    from forestlab.ui.guards import show_error

    return show_error(error)


OPTIONS: dict[str, Any] = {
    "lifespan": _lifespan,
    "middleware": [Middleware(privacy.Gate)],
    "on_script_error": _show_error,
}
