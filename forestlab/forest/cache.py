"""Where compiled kernels are kept."""

import hashlib
import os
import sys
from functools import cache
from importlib.metadata import version
from pathlib import Path

import platformdirs


@cache
def kernel_cache_dir() -> Path:
    """A folder named after the kernels' source.

    Numba notices a change only in the file of the function it cached, not in those that it calls.
    """
    here = Path(__file__).parent
    digest = hashlib.sha256(f"{here} {sys.version} {version('numba')}".encode())
    for source in sorted([here / "jit.py", here / "trees.py", *here.glob("kernels/*.py")]):
        digest.update(source.read_bytes())
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("forestlab")
    return Path(root) / f"kernels-{digest.hexdigest()[:16]}"
