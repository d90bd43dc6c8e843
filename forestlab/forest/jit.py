"""Numba's flags, set in one place."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba

from forestlab.forest.cache import kernel_cache_dir

# Kernels allocate nothing, so reference counting is off: its atomic writes would make the threads
# fight over shared arrays. No fastmath, since NaN means missing.
_FLAGS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    compiled: Any = numba.njit(nogil=True, **_FLAGS)(function)
    # Numba picks the folder while it decorates; other packages keep their own.
    usual_dir = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(kernel_cache_dir())
    try:
        with suppress(RuntimeError):  # no folder can be written, so each start compiles
            compiled.enable_caching()
    finally:
        numba.config.CACHE_DIR = usual_dir
    return compiled


def inlined(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function that only kernels call."""
    compiled: Callable[..., Any] = numba.njit(forceinline=True, no_cpython_wrapper=True, **_FLAGS)(
        function
    )
    return compiled
