"""Record what a release answers to the cases in releases/VERSION/cases.py. Run it with that release's package:

    cd tests && PYTHONPATH=RELEASE_CHECKOUT python -m promises.record

The files in releases/ are each release's word, so a later version cannot make them.
"""

import contextlib
import io
import json
import runpy
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

from promises.outputs import RELEASES, cases, exact_part, layout

import dreidel_sim as ds

RELEASE = RELEASES / ds.__version__
CASES = cases(ds.__version__)


def run(command):
    sys.argv = ["dreidel-sim", *shlex.split(command)]
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        try:
            runpy.run_module("dreidel_sim", run_name="__main__")
        except SystemExit as end:
            assert end.code == 0, command
    return printed.getvalue()


def solve_command(game, rules, strategies):
    words = ["solve", game]
    words += [f"--rule {rule}" for rule in rules.split()]
    words += [f"--strategy {strategy}" for strategy in strategies.split()]
    return " ".join([*words, "--format json"])


def write(name, answers):
    lines = [f"{json.dumps(command)}:\n  {json.dumps(found)}" for command, found in answers.items()]
    (RELEASE / name).write_text("{\n" + ",\n".join(lines) + "\n}\n")


def record_exact_answers():
    commands = [solve_command(*case) for case in CASES.SOLVED] + CASES.ANSWERED
    write("exact.json", {command: exact_part(command, run(command)) for command in commands})


def record_layouts():
    commands = [f"{command} --format {form}" for command in CASES.PRINTING for form in ("table", "csv", "json")]
    answers = {}
    for command in commands + CASES.ONCE:
        with tempfile.TemporaryDirectory() as out:
            answers[command] = layout(command, run(command.replace("OUT", out)), Path(out))
    write("layouts.json", answers)


def record_stored_files():
    for name, command in CASES.RESULTS.items():
        (RELEASE / "results" / f"{name}.json").write_text(run(f"{command} --format json"))
        (RELEASE / "results" / f"{name}.csv").write_text(run(f"{command} --format csv"))
    for name in CASES.EXPERIMENTS:
        (RELEASE / "results" / f"{name}.csv").write_text(run(f"run ../experiments/{name}.toml --format csv"))
    for name, command in CASES.BATCHES.items():
        with tempfile.TemporaryDirectory() as out:
            run(f"{command} --out {out}")
            (batch,) = Path(out).glob(".batches/*.jsonl")
            shutil.copy(batch, RELEASE / "batches" / f"{name}.jsonl")
            shutil.copy(Path(out, f"{batch.stem}.csv"), RELEASE / "batches" / f"{name}.csv")


if __name__ == "__main__":
    with contextlib.chdir(RELEASE / "inputs"):
        record_stored_files()
        record_exact_answers()
        record_layouts()
