PYTHON ?= python3
BIN := .venv/bin
SAMPLE := trials/drafts/set-5/duckboards.md
DEMO_DEADLINE := $(shell echo $$(($$(date +%s) + 600)))

.PHONY: demo test integration

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-embedded: .venv/installed
	$(BIN)/python -m pip install --quiet --editable ".[embedded]"
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[embedded,studies,dev]"
	touch .venv/installed .venv/installed-embedded $@

# Checking needs no model, so it is shown before the engine is installed.
demo: .venv/installed
	$(BIN)/redthread check $(SAMPLE)
	$(BIN)/redthread report $(SAMPLE) --out demo/report.html
	@$(MAKE) --no-print-directory --silent .venv/installed-embedded
	$(BIN)/python -m trials.demo demo/story $(DEMO_DEADLINE)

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
