"""Forest Lab: see what a random forest learned from a clinical table, and how far to trust it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from forestlab.errors import InputError
    from forestlab.export.loading import load_study
    from forestlab.export.report import write_report
    from forestlab.export.study_file import save_study
    from forestlab.figures import plot
    from forestlab.forest.estimator import ForestClassifier
    from forestlab.study import Study

# Imported on first use, so that `import forestlab` and `forestlab --help` are instant.
_HOMES = {
    "ForestClassifier": "forestlab.forest.estimator",
    "InputError": "forestlab.errors",
    "Study": "forestlab.study",
    "load_study": "forestlab.export.loading",
    "plot": "forestlab.figures",
    "save_study": "forestlab.export.study_file",
    "write_report": "forestlab.export.report",
}

__all__ = [
    "ForestClassifier",
    "InputError",
    "Study",
    "load_study",
    "plot",
    "save_study",
    "write_report",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'forestlab' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
