PYTHON ?= python3
BIN := .venv/bin

.PHONY: all test lint sample

all: .venv/installed
	$(BIN)/python bundle.py
	$(BIN)/politicit dry-run dist/codabench.zip
	$(BIN)/politicit dry-run dist/codalab.zip

test: .venv/installed
	$(BIN)/pytest -n auto --dist worksteal

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# Made aside and copied over, because `politicit sample` never overwrites a folder.
sample: .venv/installed
	new=$$(mktemp -d) && $(BIN)/politicit sample --out $$new && cp -R $$new/. reference_data && rm -r $$new

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
