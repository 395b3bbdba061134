# Needs only Python 3.14 or later, and make. On a later Python, pip compiles pymetis and orjson.
PYTHON ?= $(shell command -v python$$(cat .python-version) || echo python3)
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: run test lint

# For example: make run ARGS="some/folder --port 8080"
run: $(VENV)/installed
	$(BIN)/xmlsearch serve $(ARGS)

test: $(VENV)/installed-for-tests
	$(BIN)/python -m pytest $(ARGS)

lint: $(VENV)/installed-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(VENV)/installed: pyproject.toml requirements.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	@$(BIN)/python -c 'import sys; sys.version_info < (3, 14) and sys.exit("xmlsearch needs Python 3.14 or later. Delete $(VENV), then name one with make PYTHON=python3.14")'
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/installed-for-tests: $(VENV)/installed requirements-dev.txt
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements-dev.txt
	touch $@
