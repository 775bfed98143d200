PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
# Workers and tests start many processes, and each would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo serve test trial lint constraints

demo: .venv/has-demo
	ABOUTNESS_DATA=$${ABOUTNESS_DATA:-.demo} $(BIN)/aboutness demo --port $(PORT)

serve: .venv/has-demo
	$(BIN)/aboutness serve --port $(PORT)

test: .venv/has-dev
	@sh .ci/install-browser
	$(BIN)/aboutness prepare --multilingual
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder -m "not trial"

trial: .venv/has-dev
	$(BIN)/pytest -m trial

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Unlike uv's lock file, this one records no registry's address.
constraints:
	$(BIN)/uv pip compile --quiet --universal --no-header --no-annotate --all-extras \
		--python-version 3.11 pyproject.toml --output-file constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15) and "Aboutness needs Python 3.11 to 3.14. Try: make PYTHON=python3.14")'
	$(PYTHON) -m venv .venv

.venv/has-%: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[$*]'
	@touch $@
