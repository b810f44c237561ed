"""A reader who follows the tutorial gets what it shows."""

from published.refresh import FENCED, TUTORIAL, figures_in, follow


def figures_by_block(page):
    return [figures_in(text) for _, text in FENCED.findall(page)]


def test_the_tutorial_shows_todays_figures(tmp_path):
    """A message may be reworded without `make docs`. A number or an exit status may not change."""
    page = TUTORIAL.read_text("utf-8")
    today = figures_by_block(follow(page, tmp_path))

    assert today == figures_by_block(page), "if the change is meant, run `make docs` and read the tutorial again"


def test_the_guard_fails_and_then_holds():
    """The story depends on it, whatever `make docs` has written."""
    runs = TUTORIAL.read_text("utf-8").split("$ dreidel-sim run guard.toml")[1:]

    assert ["(exit status 1)" in each for each in runs] == [True, False]
