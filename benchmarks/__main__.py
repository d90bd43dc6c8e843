"""Run the timed benchmarks, one after another, and print Markdown tables."""

import argparse
import platform
from importlib import import_module
from pathlib import Path

import joblib

PARTS = ("core", "scale", "browser", "width")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=PARTS, help="run this part alone")
    parser.add_argument("--table", action="append", type=Path, help="also race on this table")
    options = parser.parse_args()
    print(f"{platform.platform()}, {joblib.cpu_count()} cores, Python {platform.python_version()}")
    for part in options.only or PARTS:
        arguments = [options.table or []] if part == "core" else []
        import_module(f"benchmarks.{part}").run(*arguments)
