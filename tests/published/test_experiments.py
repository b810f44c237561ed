"""The committed results are what the experiments give today. `make results` makes them again."""

from pathlib import Path

import pandas as pd
import pytest

import dreidel_sim as ds

ROOT = Path(__file__).parents[2]
RESULTS = ROOT / "results"
EXPERIMENTS = sorted((ROOT / "experiments").glob("*.toml"))


def numbers(path):
    return pd.read_csv(path).drop(columns="version")


@pytest.mark.parametrize("experiment", EXPERIMENTS, ids=lambda path: path.stem)
def test_committed_numbers_have_not_drifted(experiment, tmp_path):
    ds.run(experiment, out=tmp_path)  # raises if one of the file's own expectations fails

    missing = [path.name for path in tmp_path.glob("[!.]*") if not (RESULTS / path.name).is_file()]
    assert not missing, "run `make results` and commit what it writes"
    assert (tmp_path / f"{experiment.stem}.csv").is_file()
    for table in tmp_path.glob("*.csv"):
        pd.testing.assert_frame_equal(
            numbers(table),
            numbers(RESULTS / table.name),
            check_dtype=False,  # a column of zeros is whole on one machine, and rounding dust on another
            rtol=1e-9,
            atol=1e-9,
            obj=f"results/{table.name} (if the change is meant, run `make results`)",
        )


def test_every_result_comes_from_an_experiment():
    endings = (".csv", ".png", "_seatings.csv")
    expected = {experiment.stem + ending for experiment in EXPERIMENTS for ending in endings}
    committed = {path.name for path in RESULTS.glob("[!.]*") if path.is_file()}
    assert committed
    assert not committed - expected
