"""What differs in Python and in a notebook: interrupts, the words of a refusal, and cells that are run again."""

import ast
import inspect
import re
import signal
import sys
import time
import traceback
from pathlib import Path

import pytest
from IPython.core.interactiveshell import InteractiveShell
from support import run

import dreidel_sim as ds
from dreidel_sim._output.interface import command_line, flag

CELL = """
from typing import NamedTuple
import dreidel_sim as ds

class Outcome(NamedTuple):
    {field}: int

BONUS = {bonus}

def prize():
    return {prize} + BONUS

@ds.game
def mine(rng):
    return Outcome({field}=prize() + len(dict()))
"""


@pytest.fixture
def shell():
    return InteractiveShell()


def test_a_game_from_before_a_cell_was_run_again_plays_as_it_did(shell):
    shell.run_cell(CELL.format(field="coins", bonus=1, prize=10))
    before = shell.user_ns["mine"]
    shell.run_cell("BONUS = 2")
    assert ds.simulate(before, n=2).estimate("coins").value == 12

    shell.run_cell(CELL.format(field="gems", bonus=3, prize=20))
    assert ds.simulate(shell.user_ns["mine"], n=2).estimate("gems").value == 23
    assert ds.simulate(before, n=2).estimate("coins").value == 12


def test_an_interrupt_shows_a_line_or_two(shell, capsys):
    shell.run_cell("import dreidel_sim as ds\ndef endless(turn):\n    raise KeyboardInterrupt")
    error = shell.run_cell("ds.solve('dreidel-turn', endless)").error_in_exec

    assert type(error) is KeyboardInterrupt
    assert capsys.readouterr().out.splitlines() == [
        "KeyboardInterrupt: the call was stopped",
        "  in your cell, line 3: raise KeyboardInterrupt",
    ]
    assert len(traceback.extract_tb(error.__traceback__)) <= 3
    assert error.__context__ is None


def test_an_interrupt_lets_an_import_finish(tmp_path, monkeypatch):
    (tmp_path / "slow_library.py").write_text("import signal\nsignal.raise_signal(signal.SIGINT)\nready = True")
    monkeypatch.syspath_prepend(tmp_path)

    def waiting(turn):
        __import__("slow_library")
        for _ in range(1000):
            time.sleep(0.01)
        raise AssertionError("the interrupt was lost")

    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a run in the background ignores it
    try:
        with pytest.raises(KeyboardInterrupt):
            ds.solve("dreidel-turn", waiting)
    finally:
        assert signal.signal(signal.SIGINT, before) is signal.default_int_handler
    assert sys.modules.pop("slow_library").ready


def test_every_function_that_does_work_is_brief_when_interrupted():
    functions = [name for name in ds.__all__ if inspect.isfunction(getattr(ds, name))]

    assert [name for name in functions if not hasattr(getattr(ds, name), "__wrapped__")] == ["game", "push_your_luck"]


@pytest.mark.parametrize(
    ("setting", "typed", "in_python"),
    [
        (["n"], "-n", "n="),
        (["start_pot", 6], "--start-pot 6", "start_pot=6"),
        (["strategy", "best-ev"], "--strategy best-ev", 'strategies="best-ev"'),
        (["rule", "refund=false"], "--rule refund=false", ".with_rules(refund=False)"),
        (["across", "players=2..6"], "--across players=2..6", 'across={"players": "2..6"}'),
    ],
)
def test_a_setting_is_worded_for_its_user(setting, typed, in_python):
    assert flag(*setting) == in_python
    with command_line():
        assert flag(*setting) == typed


def test_a_refusal_offers_a_call_that_works(capsys):
    with pytest.raises(ds.InputError) as refusal:
        ds.solve(ds.Traps(players=9, on_trap="trapped"), metrics="minutes", pace=2)
    call = re.search(r"ds\.simulate\(.*(?=\))", str(refusal.value))[0]
    result = eval(f"{call}, n=10)")

    assert (result.game, list(result.metrics.metric)) == (ds.Traps(players=9, on_trap="trapped"), ["minutes"])
    assert "dreidel-sim simulate traps --rule players=9" in run(capsys, "solve", "traps", "--rule", "players=9")[2]


def texts_for_both(node):
    """The texts in some code that Python's users can meet: all but docstrings and the first argument of `either`."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node
    is_either = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "either"
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    name = getattr(node, "name", None) or getattr(node, "arg", None)  # of a function or a keyword
    if not is_docstring and name not in ("command", "flag", "flags", "stop_key", "cluster"):
        for child in node.args[1:] if is_either else ast.iter_child_nodes(node):
            yield from texts_for_both(child)


def test_only_the_command_line_speaks_of_flags():
    package = Path(ds.__file__).parent
    typed = re.compile(r"(?<![\w<!-])(--[a-z]|-n\b)|Ctrl-C|dreidel-sim (simulate|solve|report|run|rules|advise|play)")
    found = [
        f"{path.relative_to(package)}:{text.lineno}"
        for path in package.rglob("*.py")
        if path.parent.name != "_cli"
        for text in texts_for_both(ast.parse(path.read_text("utf-8")))
        if typed.search(text.value)
    ]

    assert not found, f"word these with `flag` or `either`: {found}"
