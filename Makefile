PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint extension

# The example has a slip in it, so its check must end with status 1.
run: .venv/installed
	$(BIN)/lemmalint suite
	$(BIN)/lemmalint check examples/ridge.md; test $$? -eq 1

test: .venv/installed
	$(BIN)/pytest

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	$(BIN)/python -m compileall -q verify reductions cases
	touch $@

extension:
	cd editors/vscode && npm install --no-audit --no-fund && npm run package
