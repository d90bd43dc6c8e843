"""Which software produced a result."""

import platform
import tomllib
from importlib import metadata

from forestlab.paths import APP_DIR

_LIBRARIES = ("numpy", "numba", "pandas", "scikit-learn", "scipy", "plotly")


def own_version() -> str:
    project = APP_DIR / "pyproject.toml"  # a checkout runs without being installed
    if project.is_file():
        return str(tomllib.loads(project.read_text(encoding="utf-8"))["project"]["version"])
    return metadata.version("forestlab")


def versions() -> dict[str, str]:
    libraries = {name: metadata.version(name) for name in _LIBRARIES}
    return {"Forest Lab": own_version(), "Python": platform.python_version(), **libraries}
