"""Where the app's own files are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

APP_DIR = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
"""Holds app.py, pages/ and sample_data/: inside the package in a wheel, above it in a checkout."""
