"""Progress, notes and charts, in a terminal, a log, a notebook and a script."""

import sys
from types import SimpleNamespace

import pytest
from matplotlib import pyplot

import dreidel_sim as ds
from dreidel_sim._output import progress as module
from dreidel_sim._output.progress import note, progress


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: clock.now))
    return clock


@pytest.fixture
def notebook(monkeypatch):
    """The outputs that a notebook's cell holds."""
    outputs = []

    def display(forms, raw, display_id=False):
        outputs.append(forms)
        return SimpleNamespace(update=lambda new, raw: forms.update(new))

    shell = SimpleNamespace(kernel=None)
    ipython = SimpleNamespace(get_ipython=lambda: shell, display=SimpleNamespace(display=display))
    monkeypatch.setitem(sys.modules, "IPython", ipython)
    return outputs


def test_a_notebook_shows_progress_in_place_then_clears_it_and_nothing_is_red(notebook, clock, capsys):
    with progress("Sweep", 4, "cells", logged=True) as advance:
        for _ in range(2):
            clock.now += 10
            advance(1)
        assert [each["text/plain"] for each in notebook] == ["Sweep: 2 of 4 cells, about 20 s left"]
        note("a remark.")
    assert notebook == [{"text/plain": "", "text/html": ""}]
    assert capsys.readouterr() == ("Note: a remark.\n", "")


def test_a_terminal_is_left_clean(clock, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with progress("Simulating", 4, "games") as advance:
        clock.now += 1
        advance(1)
    _, bar, blank, after = capsys.readouterr().err.split("\r")
    assert "1 of 4 games" in bar
    assert (blank, after) == (" " * len(bar), "")


def test_the_time_left_does_not_count_compiling(clock, capsys):
    with progress("Sweep", 12, "cells", logged=True) as advance:
        for seconds in (30, 5):
            clock.now += seconds
            advance(1)
    assert capsys.readouterr().err.splitlines() == ["Sweep: 1 of 12 cells", "Sweep: 2 of 12 cells, about 50 s left"]


def test_a_chart_shows_in_a_notebook(request):
    figure = ds.solve("traps", metrics="seat_gap").plot()
    outputs = request.getfixturevalue("notebook")
    figure.show()
    assert outputs[0]["image/png"].startswith(b"\x89PNG")


@pytest.mark.parametrize(("backend", "windows"), [("template", 1), ("agg", 0)])
def test_a_chart_opens_a_window_in_a_script_or_says_why_not(backend, windows, monkeypatch, capsys):
    figure, shown = ds.solve("traps", metrics="seat_gap").plot(), []
    monkeypatch.setattr(pyplot, "show", lambda: shown.append(pyplot.gcf()))
    pyplot.switch_backend(backend)
    try:
        figure.show()
    finally:
        pyplot.close("all")
        pyplot.switch_backend("agg")
    assert shown == [figure] * windows
    assert ("savefig" in capsys.readouterr().err) == (windows == 0)
