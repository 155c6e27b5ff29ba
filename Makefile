PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-installs install lint browser

demo: install
	$(BIN)/python app.py

install: .venv/.installed

# Two workers, whose idle threads must sleep rather than spin on each other's cores.
test: lint browser
	OMP_WAIT_POLICY=passive $(BIN)/pytest -n 2 --dist loadfile

test-installs: .venv/.installed-dev
	$(BIN)/pytest -m installs

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# The page is tested in the machine's own Chromium or Chrome, and Playwright's where there is none.
browser: .venv/.installed-dev
	@command -v chromium >/dev/null \
		|| command -v chromium-browser >/dev/null || command -v google-chrome >/dev/null \
		|| { [ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -y -qq chromium; } \
		|| $(BIN)/playwright install chromium

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "PopNet needs Python 3.11 or later: try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.installed: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/pip install -e .
	@touch $@

.venv/.installed-dev: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/pip install -e ".[dev]"
	@touch .venv/.installed $@
