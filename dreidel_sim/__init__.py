"""Balance analysis for tabletop games. The names in `__all__` are the whole public interface."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ._version import VERSION

if TYPE_CHECKING:
    from ._api.advice import advise
    from ._api.games import load
    from ._api.play import play
    from ._api.playtest import playtest
    from ._api.report import report
    from ._api.single import simulate, solve, trace
    from ._api.studies import compare, run, sweep, tournament, tune
    from ._core.result import Result
    from ._games.dreidel import Dreidel, DreidelTurn
    from ._games.function import game
    from ._games.hells import Hells
    from ._games.traps import Traps
    from ._luck.designer import push_your_luck
    from ._luck.players.picking import Player
    from ._luck.turn.function import Again, Bank, Bust
    from ._output.errors import ExpectationError, InputError

__version__ = VERSION
__all__ = [
    "Again",
    "Bank",
    "Bust",
    "Dreidel",
    "DreidelTurn",
    "ExpectationError",
    "Hells",
    "InputError",
    "Player",
    "Result",
    "Traps",
    "advise",
    "compare",
    "game",
    "load",
    "play",
    "playtest",
    "push_your_luck",
    "report",
    "run",
    "simulate",
    "solve",
    "sweep",
    "tournament",
    "trace",
    "tune",
]

# Each name is imported on first use, so that the command line starts at once.
_HOMES = {
    "._api.advice": ("advise",),
    "._api.games": ("load",),
    "._api.single": ("simulate", "solve", "trace"),
    "._output.errors": ("ExpectationError", "InputError"),
    "._luck.designer": ("push_your_luck",),
    "._luck.players.picking": ("Player",),
    "._luck.turn.function": ("Again", "Bank", "Bust"),
    "._core.result": ("Result",),
    "._games.function": ("game",),
    "._games.dreidel": ("Dreidel", "DreidelTurn"),
    "._games.hells": ("Hells",),
    "._games.traps": ("Traps",),
    "._api.play": ("play",),
    "._api.playtest": ("playtest",),
    "._api.report": ("report",),
    "._api.studies": ("compare", "run", "sweep", "tournament", "tune"),
}


def __getattr__(name: str) -> Any:
    from ._api.interrupts import interruptible

    for home, names in _HOMES.items():
        if name in names:
            globals()[name] = getattr(interruptible(import_module)(home, __name__), name)
            return globals()[name]
    raise AttributeError(f"module '{__name__}' has no attribute '{name}'")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
