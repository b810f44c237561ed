PYTHON ?= python3
BIN := .venv/bin
DENO := DENO_NO_UPDATE_CHECK=1 $(BIN)/deno

.PHONY: report test lint lab docs results bench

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
	$(DENO) check dreidel_sim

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
