# `make` installs Limner into .venv; `make test` and `make lint` add the development tools.
PYTHON ?= python3
BIN := .venv/bin
HINT ?= list the lines in a file
SIGNATURE ?= List<String> run(Path file)
# Pinned here, so that a test run fetches one known build. On Linux, TORCH_FLAGS can name an index of CPU builds.
TORCH ?= torch==2.13.0

.PHONY: install demo dev test lint typing-links

install: .venv/.installed
dev: .venv/.dev

.venv/.installed: pyproject.toml
	$(PYTHON) install.py

.venv/.dev: .venv/.installed
	$(BIN)/pip install --quiet $(TORCH_FLAGS) '$(TORCH)'
	$(BIN)/pip install --quiet --editable '.[train,dev]'
	touch $@

demo: install
	$(BIN)/limner generate '$(HINT)' --signature '$(SIGNATURE)'

test: dev
	$(BIN)/pytest -n 2 --dist loadfile

lint: dev typing-links
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# mypy does not follow setuptools' package-dir mapping, so it reads the folders through links.
typing-links:
	@mkdir -p build/typing/limner
	@for folder in engine server data; do ln -sfn ../../../$$folder build/typing/limner/$$folder; done
