"""Every notebook runs from top to bottom, and is committed with today's outputs."""

import copy
import importlib
import re
from types import SimpleNamespace

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from published.refresh import (
    NOTEBOOKS,
    README_PICTURE,
    ROOT,
    WIDGET,
    code_cells,
    figures_in,
    outputs,
    pictures,
    run_notebook,
    tidy,
)

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def read(path):
    return nbformat.read(path, as_version=4)


def alone(cell):
    return new_notebook(cells=[cell])


def printed(notebook):
    return "".join(output.get("text", "") for output in outputs(notebook))


def red(notebook):
    return [each for each in outputs(notebook) if each.output_type == "error" or each.get("name") == "stderr"]


def figures(notebook):
    """The numbers in what is printed and in tables. Their layout is left to pandas."""
    results = [each.data["text/plain"] for each in outputs(notebook) if each.output_type == "execute_result"]
    return figures_in("\n".join([printed(notebook), *results]))


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    """Every notebook, and the cells that the tests below add, after one run in a real kernel.

    A kernel takes longer to start than most notebooks to run, so they share one. Its names are cleared in between.
    """
    notebooks = {path: read(path) for path in NOTEBOOKS}
    slides = ((1, 20), (2, 16), (3, 0), (0, 50), (0, 3))
    moves = [new_code_cell(f"sliders.widget.children[{slider}].value = {value}") for slider, value in slides]
    plot = new_code_cell("import dreidel_sim as ds\nds.solve('dreidel-turn').plot().show()")
    typo = new_code_cell("def careful(turn):\n    return turn.winings >= 5\n\nds.solve('dreidel-turn', careful)")
    cells = [plot, typo]
    for notebook in notebooks.values():
        cells += [new_code_cell("%reset -f"), *notebook.cells]
    sliders = next(cell for cell in code_cells(notebooks[NOTEBOOKS[0]]) if "interact(" in cell.source)
    after_sliders = cells.index(sliders) + 1
    cells[after_sliders:after_sliders] = moves

    folder = tmp_path_factory.mktemp("notebooks")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("IPYTHONDIR", str(folder / "ipython"))
        patch.delenv("MPLBACKEND", raising=False)
        importlib.import_module("matplotlib.font_manager")  # or the kernel would report, in red, on its font cache
        everything = new_notebook()
        everything.cells.extend(cells)  # these very cells, where passing them in would make copies
        run_notebook(everything, folder, allow_errors=True)
    return SimpleNamespace(notebooks=notebooks, sliders=sliders, moves=moves, plot=plot, typo=typo)


@each_notebook
def test_notebook_gives_its_stored_outputs(path, ran):
    stored, notebook = read(path), copy.deepcopy(ran.notebooks[path])

    assert not red(notebook)  # an exception inside a widget is shown, and does not stop the notebook
    tidy(notebook)
    assert len(pictures(notebook)) == len(pictures(stored))
    assert figures(notebook) == figures(stored), "if the change is meant, run `make docs` and read the notebook again"


def test_moving_a_slider_draws_the_new_rule(ran):
    moves = ran.moves

    assert any(WIDGET in output.get("data", {}) for output in ran.sliders.outputs)
    assert not any(red(alone(move)) for move in moves)
    assert [len(pictures(alone(move))) for move in moves] == [1] * len(moves)
    assert "Your rule banks 5.28 gelt a turn from a pot of 20, and busts 19%" in printed(alone(moves[2]))
    assert "from a pot of 50" in printed(alone(moves[3]))


def test_a_typo_shows_the_users_line_and_a_plot_shows_itself(ran):
    assert len(pictures(alone(ran.plot))) == 1
    assert not red(alone(ran.plot))
    [error] = ran.typo.outputs
    shown = "\n".join(error.traceback)
    assert "return turn.winings >= 5" in shown
    assert "winnings" in shown
    assert "dreidel_sim" not in shown
    assert len(shown.splitlines()) <= 6


@each_notebook
def test_notebook_is_committed_with_clean_outputs(path):
    notebook = read(path)
    nbformat.validate(notebook)
    counts = [cell.execution_count for cell in code_cells(notebook)]

    assert counts == list(range(1, len(counts) + 1)), "run `make docs`"
    assert pictures(notebook)
    assert not red(notebook)
    assert not re.findall(r"<progress|[ \"'](?:/tmp|/home|/Users|[A-Z]:\\)|site-packages", path.read_text("utf-8"))


def test_the_readme_shows_the_first_notebooks_picture():
    assert README_PICTURE.read_bytes() == pictures(read(NOTEBOOKS[0]))[0], "run `make docs`"


@each_notebook
def test_make_lab_serves_every_link(path):
    """JupyterLab serves the files under its root, except hidden ones."""
    [root] = re.findall(r"jupyter lab --ServerApp.root_dir=(\S+)", (ROOT / "Makefile").read_text("utf-8"))
    text = "\n".join(cell.source for cell in read(path).cells if cell.cell_type == "markdown")
    links = re.findall(r"\]\((?!http|#)([^)#]+)", text)

    assert links
    for link in links:
        target = (path.parent / link).resolve()
        assert target.is_file(), link
        assert not any(part.startswith(".") for part in target.relative_to((ROOT / root).resolve()).parts), link
