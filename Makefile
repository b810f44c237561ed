PYTHON ?= python3
BIN := .venv/bin
DENO := DENO_NO_UPDATE_CHECK=1 $(BIN)/deno
FLOORS := .venv/floors

# The tests start Python hundreds of times, and it would otherwise compile the package anew for each.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: report test lint browser floors lab docs results bench

report: .venv/installed  ## the balance report, in results/report/index.html
	$(BIN)/dreidel-sim report --out results/report

# A file's tests stay on one worker, so that its fixtures are made once.
test: .venv/installed-test
	$(BIN)/pytest -n auto --dist loadfile --no-loadscope-reorder

lint: .venv/installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict dreidel_sim
	$(BIN)/lint-imports
	$(DENO) lint
	$(DENO) fmt --check
	$(DENO) check dreidel_sim tests/play

browser: .venv/installed-test .venv/installed-browser  ## play on the page in Chromium, which must be installed
	$(BIN)/pytest tests/browser

# Between them, these tests call every library. Unoptimised kernels compile sooner.
floors: $(FLOORS)/installed  ## try the oldest libraries that are allowed; needs Python 3.11
	NUMBA_OPT=0 NUMBA_CACHE_DIR=$(FLOORS)/kernels $(FLOORS)/bin/pytest -k "not scheduler" \
		tests/promises/test_program_*.py tests/promises/test_release_commands.py \
		tests/games/function/test_compiling.py tests/playtest/test_playtest_reading.py

# The server's root is the whole project, since the notebooks link to docs/ and examples/.
lab: .venv/installed-lab  ## open the notebooks
	$(BIN)/jupyter lab --ServerApp.root_dir=. --LabApp.default_url=/lab/tree/notebooks

docs: .venv/installed-test  ## make the output in the tutorial and the notebooks again
	$(BIN)/python tests/published/refresh.py

results: .venv/installed  ## make the committed results again
	rm -f results/*.csv results/*.png
	for experiment in experiments/*.toml; do $(BIN)/dreidel-sim run $$experiment --out results > /dev/null || exit 1; done
	rm -rf results/.batches

bench: .venv/installed-test  ## needs a C compiler
	$(BIN)/python benchmarks/bench.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@

# Each "name>=version" in pyproject.toml is installed as "name==version".
$(FLOORS)/installed: pyproject.toml
	$(PYTHON) -m venv $(FLOORS)
	$(FLOORS)/bin/python -m pip install --quiet --editable . hypothesis pytest \
		$$(sed -nE '/^dependencies/,/^]/ s/^ +"([a-z0-9-]+)>=([0-9.]+)",.*/\1==\2/p' pyproject.toml)
	touch $@
