PYTHON ?= python3
BIN := .venv/bin
DEMO_PREMISE := A lighthouse keeper on a failing island finds that someone else has been lighting the lamp.

.PHONY: demo test integration

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[embedded]"
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install --quiet --editable ".[embedded,studies,dev]"
	touch $@

demo: .venv/installed
	$(BIN)/redthread book "$(DEMO_PREMISE)" --out demo --words 1500 --model embedded:

test: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy trials/redthread-anachronisms/redthread_anachronisms
	$(BIN)/lint-imports
	$(BIN)/python -m trials
	$(BIN)/pytest

SERVERS ?= .servers

# Each has an environment of its own: they ship different builds of the same library.
$(SERVERS)/%:
	micromamba create --yes --quiet --prefix $(abspath $@) --channel conda-forge "$*=*=cpu*"

integration: .venv/installed-dev $(SERVERS)/ollama $(SERVERS)/llama.cpp
	SERVERS=$(SERVERS) $(BIN)/pytest -m integration
