# Each target installs what it needs into .venv. Choose the interpreter with PYTHON=python3.12.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test lint bench browser

run: $(VENV)/.app
	$(BIN)/forestlab serve $(ARGS)

test: lint browser
	$(BIN)/python -m pytest $(ARGS)

lint: $(VENV)/.group-dev
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.group-bench browser
	$(BIN)/python -m benchmarks $(ARGS)

# The system's Chromium if there is one, else Debian's (which needs root), else Playwright's own.
browser: $(VENV)/.group-dev
	@command -v chromium || command -v chromium-browser \
	  || { [ "$$(id -u)" = 0 ] && [ -f /etc/debian_version ] \
	       && apt-get update -qq && apt-get install -qq --yes chromium >/dev/null; } \
	  || $(BIN)/playwright install chromium \
	  || { echo "The browser tests need Chromium. Install it and retry."; exit 1; }

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Forest Lab needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV) || { rm -rf $(BIN); exit 1; }

$(VENV)/.app: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --upgrade "pip>=25.1"
	$(BIN)/python -m pip install --editable .
	@touch $@

$(VENV)/.group-%: $(VENV)/.app
	$(BIN)/python -m pip install --group $*
	@touch $@
