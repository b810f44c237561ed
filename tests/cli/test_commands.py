"""The command line, end to end."""

import csv
import io
import json
import os
import signal
import subprocess
import sys

import pytest
from support import COMMAND, cli, run

STRATEGIES = """
def careful(turn):
    print("thinking")
    return turn.winnings >= 8 - 3 * turn.aside

def broken(turn):
    return turn.winings > 3

def leaves(turn):
    raise SystemExit(0)

limit = 5
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(STRATEGIES)
    (tmp_path / "typo.py").write_text("def careful(turn)\n    return True\n")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_simulate_with_a_strategy_file_from_any_folder(folder, capsys):
    words = ["dreidel", "--rule", "players=2", "--strategy", "mine.py:careful", "-n", "10k", "--seed", 1]
    status, printed, errors = run(capsys, "simulate", *words, "--format", "json", "--out", "out/deep")
    assert status == 0, errors
    document = json.loads(printed)
    assert (document["method"], document["trials"], document["seed"]) == ("simulated", 10_000, 1)
    assert document["strategies"] == ["mine.py:careful"] * 2
    assert sorted(path.name for path in folder.glob("out/deep/[!.]*")) == [
        "dreidel.csv",
        "dreidel.png",
        "dreidel_distributions.csv",
    ]


def test_solve_prints_the_same_shape(capsys):
    simulated, exact = (json.loads(run(capsys, verb, "traps", "--format", "json")[1]) for verb in ("simulate", "solve"))
    assert (exact["method"], exact["trials"], exact["seed"]) == ("exact", None, None)
    assert [(row["metric"], row["seat"], 0) for row in simulated["metrics"]] == [
        (row["metric"], row["seat"], row["stderr"]) for row in exact["metrics"]
    ]


def test_the_csv_is_one_tidy_table(capsys):
    rows = list(csv.reader(io.StringIO(run(capsys, "solve", "dreidel-turn", "--format", "csv")[1])))
    assert ",".join(rows[0]) == (
        "game,set_size,bust_at,reclaim,faces,pot,limit,"
        "strategies,method,trials,seed,version,metric,seat,value,stderr,low,high"
    )
    assert [row[12] for row in rows[1:]] == ["banked", "bust_rate", "spins"]


def test_replay(capsys):
    _, out, err = run(capsys, "replay", "dreidel-turn", "--draws", "GHG HNN S")
    assert "Banks 5." in out and "unfinished" not in out and "1 of the draws" in err
    assert "unfinished" in run(capsys, "replay", "traps", "--draws", "22 20 56 00")[1]
    assert run(capsys, "replay", "dreidel", "--seed", 7) == run(capsys, "replay", "dreidel", "--seed", 7)


def test_a_list_of_words_can_go_on_after_a_flag(capsys):
    split = run(capsys, "advise", "hells", "1123=1,0", "--rule", "layers=6", "4456=0,2")
    assert split[0] == 0 and split == run(capsys, "advise", "hells", "1123=1,0", "4456=0,2", "--rule", "layers=6")


def test_rules_explains_every_game(capsys):
    status, out, _ = run(capsys, "rules")
    assert status == 0
    assert all(word in out for word in ("reclaim=empty ◆", "chaser:T", "no_winner_rate", "forgetful:K"))


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("simulat dreidel", "Did you mean 'simulate'"),
        ("simulate dreidl", "Did you mean 'dreidel'"),
        ("simulate", "GAME"),
        ("simulate dreidel --sed 1", "Did you mean '--seed'"),
        ("simulate dreidel --rule player=3", "Did you mean 'players'"),
        ("simulate dreidel --rule players", "NAME=VALUE"),
        ("simulate dreidel --rule players=11", "from 2 to 10"),
        ("simulate dreidel --rule players=2 --rule players=3", "twice"),
        ("simulate dreidel --rule reclaim=shortfal", "Did you mean 'shortfall'"),
        ("simulate dreidel --rule faces=1/0/0/1", "never pays"),
        ("simulate dreidel --rule faces=1/nan/1/1", "finite"),
        ("simulate dreidel --rule head_start=0/1", "each seat"),
        ("simulate dreidel --rule purse=4", "first ante"),
        ("simulate dreidel --rule purse=9 --rule stakes=seeded", "stakes=ante"),
        ("simulate dreidel --strategy treshold:5", "Did you mean 'threshold'"),
        ("simulate dreidel --strategy threshold", "needs a value"),
        ("simulate dreidel --strategy threshold:x", "whole number"),
        ("simulate dreidel --strategy share:1.5", "from 0 to 1"),
        ("simulate dreidel --strategy share:nan", "from 0 to 1"),
        ("simulate dreidel --strategy greedy:1", "takes no value"),
        ("simulate dreidel --strategy best-win --rule players=10", "its limit is"),
        ("simulate dreidel-turn --strategy chaser:3", "rivals"),
        ("simulate dreidel-turn --strategy greedy --strategy greedy", "Too many strategies"),
        ("simulate hells --strategy secret:1123", "the guesser, then the setter"),
        ("simulate dreidel players=3", "after --rule"),
        ("simulate traps --strategy greedy", "takes no strategy"),
        ("simulate dreidel -n 0", "number of trials"),
        ("simulate dreidel --seed -1", "seed"),
        ("simulate dreidel --threads 0", "threads"),
        ("simulate dreidel --precision win_shar=0.1", "Did you mean 'win_share'"),
        ("simulate dreidel --precision win_share=0", "above 0"),
        ("simulate dreidel --precision win_share:5=0.1", "from 1 to 4"),
        ("simulate dreidel --strategy gone.py:careful", "Cannot read gone.py"),
        ("simulate dreidel --strategy mine.py", "mine.py:NAME"),
        ("simulate dreidel --strategy mine.py:carefull", "Did you mean 'careful'"),
        ("simulate dreidel --strategy mine.py:limit", "not a function"),
        ("simulate dreidel --strategy mine.py:broken", "mine.py, line 7: return turn.winings > 3"),
        ("simulate dreidel --strategy mine.py:leaves", "SystemExit"),
        ("simulate dreidel --strategy typo.py:careful", "typo.py, line 1"),
        ("simulate dreidel --out mine.py/out", "Cannot write"),
        ("replay traps --draws 101", "from 1 to 100"),
        ("advise dreidel --winnings 4 --pot 3 --scores 9/0 --rule head_start=0/20", "head start"),
        ("advise dreidel --winnings 4 --pot 40 --scores 0/0/0/0/0/0/0/0", "leave out --scores"),
        ("advise traps", "dreidel"),
        ("advise dreidel --winnings 3", "--pot"),
        ("advise dreidel --winnings 3 --aside 3 --pot 5", "bust"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(command, message, folder, capsys):
    words = command.split()
    if words[0] == "simulate" and "--out" not in words:
        words += ["--out", "out"]
    status, out, err = run(capsys, *words)
    assert (status, out, sum(line.startswith("Error: ") for line in err.splitlines())) == (2, "", 1)
    assert message in err and "Traceback" not in err
    assert sorted(os.listdir(folder)) == ["mine.py", "typo.py"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_long_run_shows_progress_and_ctrl_c_ends_it(folder):
    import pty
    import termios

    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    with subprocess.Popen(
        [*COMMAND, "simulate", "traps", "-n", "1e12", "--out", "out"],
        stderr=terminal,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background test run ignores it
    ) as process:
        os.close(terminal)
        try:
            shown = b""
            while b"games/s" not in shown:
                shown += os.read(screen, 1000)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
        finally:
            process.kill()
            os.close(screen)
    assert not (folder / "out").exists()


@pytest.mark.parametrize(
    ("words", "printed", "slow"),
    [(["--help"], "usage:", "numpy"), (["simulate", "traps", "-n", "1000"], "win_share", "pandas")],
)
def test_help_and_simulate_skip_the_slow_imports(words, printed, slow):
    done = cli(*words, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}

    assert done.returncode == 0, done.stderr
    assert printed in done.stdout
    assert "dreidel_sim" in imported
    assert slow not in imported
