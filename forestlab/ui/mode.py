"""How the launcher tells the app that it is a public demo."""

import os

DEMO_VARIABLE = "FORESTLAB_DEMO"


def demo() -> bool:
    """Whether this server offers the samples alone. No page may then show an uploader."""
    return os.environ.get(DEMO_VARIABLE) == "1"
