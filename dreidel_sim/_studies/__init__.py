"""Studies: thin layers over one runner, which solves or simulates a list of cells."""

from .api import compare, run, sweep, tournament, tune

__all__ = ["compare", "run", "sweep", "tournament", "tune"]
