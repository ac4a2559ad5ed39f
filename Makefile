PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --no-compile --constraint constraints.txt
# Compiling every library would take half a minute. Python compiles the few modules that are imported.
unexport PYTHONDONTWRITEBYTECODE
WRONG_PYTHON := Caramelo needs Python 3.11 to 3.14: its pinned libraries have no wheels for any other. \
	Name one, as in: make demo PYTHON=python3.12

.PHONY: demo run test lint test-quick test-slow wheel samples

demo: .venv/installed
	@$(BIN)/caramelo demo

run: .venv/installed
	@$(BIN)/caramelo run

test: .venv/installed-dev
	@$(MAKE) --no-print-directory --jobs 2 lint test-quick

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

test-quick: .venv/installed-dev
	$(BIN)/python -m compileall -q analysis bot store
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist worksteal

test-slow: .venv/installed-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist worksteal -m slow

# Builds the wheel, installs it in place of the source, and runs the demo from another folder.
wheel: | .venv/torch
	rm -rf build dist .venv/installed .venv/installed-dev
	$(BIN)/pip wheel --quiet --no-deps --wheel-dir dist .
	$(INSTALL) --no-deps --force-reinstall dist/*.whl
	$(INSTALL) dist/*.whl
	cd "$$(mktemp -d)" && "$(CURDIR)/$(BIN)/caramelo" demo < /dev/null
	rm -rf build

samples: .venv/installed
	$(BIN)/python -m docs.samples

.venv/installed: pyproject.toml constraints.txt | .venv/torch
	$(INSTALL) --editable .
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | .venv/torch
	$(INSTALL) --editable '.[dev]'
	@touch $@ .venv/installed

.venv/torch: constraints.txt | $(BIN)/pip
	@sh deploy/install-torch.sh $(BIN)/pip --no-compile
	@touch $@

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(0 if (3, 11) <= sys.version_info < (3, 15) else "$(WRONG_PYTHON)")'
	$(PYTHON) -m venv .venv
