"""What the web server does besides running pages."""

from typing import Any


def _show_error(error: Exception) -> bool:
    from forestlab.ui.guards import show_error

    return show_error(error)


OPTIONS: dict[str, Any] = {"on_script_error": _show_error}
