PYTHON ?= python3
# The version that the checks were last run with. `make test TORCH=torch` takes the newest.
TORCH ?= torch==2.13.0

.PHONY: demo test

demo: .venv/installed
	@.venv/bin/biosift demo

test: .venv-test/installed
	.venv-test/bin/ruff check .
	.venv-test/bin/ruff format --check .
	.venv-test/bin/mypy
	.venv-test/bin/lint-imports
	.venv-test/bin/pytest -n auto --dist loadfile

.venv/installed: pyproject.toml
	@echo "Installing biosift into .venv, once." >&2
	@$(PYTHON) -m venv .venv
	@.venv/bin/pip install --quiet --disable-pip-version-check --editable . >&2
	@touch $@

.venv-test/installed: pyproject.toml
	$(PYTHON) -m venv .venv-test
	.venv-test/bin/pip install --quiet --disable-pip-version-check '$(TORCH)'
	.venv-test/bin/pip install --quiet --disable-pip-version-check --editable '.[train,web,mcp,cluster,dev]'
	touch $@
