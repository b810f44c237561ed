"""The second promise: the experiment files, results and batches of each release still open, whole."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from promises.outputs import RELEASES, VERSIONS, cases
from support import run

FIGURES = ["value", "stderr", "low", "high"]
# Columns that follow from a run, and so do not say which figure a row holds.
MEASURED = {*FIGURES, "method", "trials", "seed", "version", "rank", "miss", "effect", "verdict"}
MEASURED |= {"difference", "difference_low", "difference_high"}
EXPERIMENTS = [
    (release, path.stem)
    for release in VERSIONS
    for path in sorted((RELEASES / release / "results").glob("*.csv"))
    if path.stem not in cases(release).RESULTS
]


def for_each(listed):
    named = [(release, name) for release in VERSIONS for name in getattr(cases(release), listed)]
    return pytest.mark.parametrize(("release", "name"), named)


def read(source):
    return pd.read_csv(source, dtype=str, keep_default_na=False)


def assert_continues(then, now):
    """Every stored column and row is still made: exact figures to 1e-9, simulated ones to four standard errors."""
    assert [column for column in now if column in then] == list(then)
    keys = [column for column in then if column not in MEASURED]
    both = then.merge(now, on=keys, suffixes=("", "_now"), validate="one_to_one")
    assert len(both) == len(then)

    old, new = (both[[name + suffix for name in FIGURES]].apply(pd.to_numeric) for suffix in ("", "_now"))
    stderr = np.hypot(old.high - old.low, new.high_now - new.low_now) / (2 * 1.96)
    agrees = (old.value - new.value_now).abs() <= 4 * stderr + 1e-9
    both_empty = old.value.isna() & new.value_now.isna()
    assert both[~(agrees | both_empty)].to_dict("records") == []


@pytest.mark.parametrize(("release", "name"), EXPERIMENTS)
def test_an_experiment_meets_its_expectations_and_its_stored_result(release, name, typed):
    printed = typed(f"run ../experiments/{name}.toml --format csv")

    assert_continues(read(RELEASES / release / "results" / f"{name}.csv"), read(io.StringIO(printed)))


@for_each("RESULTS")
def test_a_stored_csv_lines_up_with_a_new_one(release, name, typed):
    printed = typed(f"{cases(release).RESULTS[name]} --format csv")

    assert_continues(read(RELEASES / release / "results" / f"{name}.csv"), read(io.StringIO(printed)))


@for_each("RESULTS")
def test_a_stored_json_holds_all_that_is_needed_to_make_it_again(release, name, typed):
    then = json.loads((RELEASES / release / "results" / f"{name}.json").read_text())
    words = ["solve"] if name == "exact" else ["simulate", f"-n {then['trials']} --seed {then['seed']}"]
    words += [then["game"], "--format json"]
    words += [f"--rule {rule}={value}" for rule, value in then["rules"].items()]
    words += [f"--strategy {strategy}" for strategy in then["strategies"]]
    now = json.loads(typed(" ".join(words)))

    assert then.keys() <= now.keys()
    assert then["rules"].items() <= now["rules"].items()
    for key in ("game", "strategies", "method", "trials", "seed"):
        assert now[key] == then[key]
    assert_continues(pd.DataFrame(then["metrics"]), pd.DataFrame(now["metrics"]))


@for_each("BATCHES")
def test_a_batch_keeps_its_seed_and_its_lines_and_goes_on(release, name, capsys):
    """Only the version that measured a cell reuses it, so a later one measures it again, from the batch's seed."""
    seed_line, *cell_lines = (RELEASES / release / "batches" / f"{name}.jsonl").read_bytes().splitlines(keepends=True)
    saved = b"".join([seed_line, *cell_lines[:-1]])  # as if interrupted in its last cell
    command = [*cases(release).BATCHES[name].split(), "--out", "OUT"]
    stem = f"{command[1].rpartition(':')[2]}_{command[0]}"
    batch = Path(f"OUT/.batches/{stem}.jsonl")
    batch.parent.mkdir(parents=True)
    batch.write_bytes(saved)

    status, _, errors = run(capsys, *command)

    assert status == 0, errors
    then, now = read(RELEASES / release / "batches" / f"{name}.csv"), read(f"OUT/{stem}.csv")
    assert_continues(then, now)
    assert set(now.seed) == set(then.seed)
    assert batch.read_bytes().startswith(saved)
    assert batch.read_bytes().count(b'"seed":') == 1, "another seed was drawn"

    # The batch is now complete, so the same command has nothing to add to it.
    complete = batch.read_bytes()
    assert run(capsys, *command)[0] == 0
    assert batch.read_bytes() == complete
