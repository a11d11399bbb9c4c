PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
LOWEST ?= $(VENV)/lowest
PYTEST_OPTIONS ?= -n auto --dist worksteal

.PHONY: demo test test-lowest lint

demo: $(VENV)/installed
	$(BIN)/numerink read examples/logbook.jpg

test: $(VENV)/installed
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest $(PYTEST_OPTIONS)

# The same tests, with every dependency at the lowest version that pyproject.toml admits.
test-lowest: $(VENV)/installed
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip compile --quiet --python $(LOWEST) --resolution lowest-direct --no-deps pyproject.toml \
		--extra cluster --extra estimators --extra lab --extra onnx --extra web --extra words > $(LOWEST)/pins.txt
	$(BIN)/uv pip install --quiet --python $(LOWEST) --constraint $(LOWEST)/pins.txt --editable '.[dev]'
	OPENBLAS_NUM_THREADS=1 $(LOWEST)/bin/pytest $(PYTEST_OPTIONS)

lint: $(VENV)/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
