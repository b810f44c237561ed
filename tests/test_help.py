"""help() gives the parameters and a working example of every public function and class."""

import doctest
import inspect
import re
import shutil
from pathlib import Path

import pytest

import dreidel_sim as ds
from dreidel_sim._play.page import PlayPage
from dreidel_sim._playtest.result import Playtest
from dreidel_sim._report.result import Report

ROOT = Path(__file__).parents[1]
PUBLIC = {name: getattr(ds, name) for name in ds.__all__}
PUBLIC |= {"estimate": ds.Result.estimate, "save": ds.Result.save, "with_rules": ds.Dreidel.with_rules}
PUBLIC |= {f"{kind.__name__}.save": kind.save for kind in (Report, Playtest, PlayPage)}
NOT_MADE_BY_USERS = ("Result", "InputError", "ExpectationError")


@pytest.mark.parametrize("name", [name for name in PUBLIC if name not in NOT_MADE_BY_USERS])
def test_every_parameter_is_explained(name):
    arguments = inspect.getdoc(PUBLIC[name]).partition("\nArgs:\n")[2].partition("\n\n")[0]
    explained = [
        re.findall(r"\w+", names) for names in re.findall(r"^    ([\w*][\w*, ]*): \S", arguments, re.MULTILINE)
    ]
    takes = PUBLIC[name].__init__ if inspect.isclass(PUBLIC[name]) else PUBLIC[name]

    assert {each for names in explained for each in names} == set(inspect.signature(takes).parameters) - {"self"}


@pytest.mark.parametrize("name", PUBLIC)
def test_the_example_runs_and_gives_what_it_shows(name, tmp_path, monkeypatch):
    for folder in ("examples", "experiments"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(inspect.getdoc(PUBLIC[name]), {"ds": ds}, name, None, 0)

    assert any(name.rpartition(".")[2] in line.source for line in example.examples) or name == "Result"
    assert not doctest.DocTestRunner().run(example).failed
