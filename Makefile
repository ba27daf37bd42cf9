PYTHON ?= python3
# Options for `serve`, as in: make run ARGS="--port 8080"
ARGS ?=
# On Linux, PyPI's torch brings 3 GB of CUDA. TORCH=cpu takes the CPU build from PyTorch's own index instead.
TORCH ?=

BIN := .venv/bin

.PHONY: run test check check-wheel requirements

run: .venv/installed
	$(BIN)/kxsite serve $(ARGS)

test: .venv/installed-dev
	command -v chromium-headless-shell || command -v chromium || command -v chromium-browser \
		|| $(BIN)/playwright install chromium
	$(BIN)/python -m compileall -q kxsite rdfsearch mediaretrieval  # the tests start many processes
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 3 --dist loadgroup --no-loadscope-reorder

check: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run --settings tests.kxsite.settings

# Builds the wheel, and does the main job on an installed copy of it.
check-wheel: .venv/installed-dev
	OMP_NUM_THREADS=1 $(BIN)/python .ci/try_wheel.py

# Pins the newest versions that pyproject.toml allows. torch's CUDA packages are left for torch itself to choose.
requirements:
	$(PYTHON) -m venv --clear build/pins
	$(if $(TORCH),build/pins/bin/pip $(INSTALL_TORCH))
	build/pins/bin/pip install --quiet -e .
	echo "# Written by \`make requirements\` from pyproject.toml." > requirements.txt
	build/pins/bin/pip freeze --all --exclude-editable | grep -Ev '^(pip=|nvidia|cuda|triton)' | sed 's/+.*//' \
		| LC_ALL=C sort -f -t= -k1,1 >> requirements.txt
	rm -r build/pins

INSTALL_TORCH = install --index-url https://download.pytorch.org/whl/$(TORCH) $$(grep -o 'torch==[0-9.]*' pyproject.toml)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml requirements.txt | $(BIN)/pip
	$(if $(TORCH),$(BIN)/pip $(INSTALL_TORCH))
	$(BIN)/pip install --quiet -r requirements.txt -e '.[demo]'
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet -c requirements.txt -e '.[dev]'
	touch $@
