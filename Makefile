# Needs only Python 3.11 or later, and make. Everything is installed into .venv.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet $(PIP_FLAGS)

.PHONY: demo test lint translations

demo: $(VENV)/.base
	$(BIN)/dtengine check dojo28::3
	$(BIN)/dtengine run dojo28::3 glider
	$(BIN)/dtengine test features

test: $(VENV)/.test
	$(BIN)/python -m pytest -n auto

lint: $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

translations: $(VENV)/.test
	$(BIN)/python -m tests.catalogues

$(VENV)/.base: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) -e .
	@$(BIN)/python -m compileall -q dtengine
	@touch $@

$(VENV)/.test: $(VENV)/.base
	$(INSTALL) -e '.[all,test]'
	@touch $@

$(VENV)/.lint: $(VENV)/.test
	$(INSTALL) -e '.[lint]'
	@touch $@
