"""A search finds what it is asked for, and fair rules can be dull. So tune takes a rough look at its winner."""

from collections.abc import Collection, Iterator
from contextlib import suppress

from .._core.metrics import MetricKey
from .._core.tension import DEAD_ENDINGS_BOUND, MINDLESS_BOUND
from .._output.errors import InputError
from .._output.interface import either
from .._output.tables import with_interval
from .._output.words import rule_text
from .cell import Budget, Settings
from .rule_sets import RuleSet

_ROUGH = Budget().divided(10)
_TRIALS = 5_000  # of the figures that come with these, and are not wanted
_SEED = 0  # an exact study has none, and should still say the same each time
_FAULTS = {
    "dead_ending_rate": (DEAD_ENDINGS_BOUND, "Many games of the best rule set are decided before the last turn"),
    "mindless_ratio": (MINDLESS_BOUND, "In the best rule set, thinking earns little or nothing"),
}


def dullness(winner: RuleSet, asked: Collection[str], threads: int) -> Iterator[str]:
    """A warning for each bound that it clearly breaks at its first or last table, unless a goal was `asked` of it."""
    known = {metric.name for metric in winner.tables[0].game.metrics() if metric.method}
    for name, (bound, fault) in _FAULTS.items():
        if name in asked or name not in known:
            continue
        settings = Settings(_TRIALS, _SEED, threads, figures=(MetricKey(name),))
        figures = []
        for table in dict.fromkeys([winner.tables[0], winner.tables[-1]]):
            cell = table.cells[0]._replace(budget=_ROUGH)
            with suppress(InputError):  # a mindless player may never end the game
                figures.append((cell.measure(cell.bind(settings), settings).estimate(name), table))
        broken = [each for each in figures if each[0].low > bound]
        if broken:
            estimate, table = max(broken, key=lambda each: each[0].value)
            where = f" with {rule_text(table.across)}" if table.across else ""
            remedy = either(f'--require "{name}<={bound}"', f'"{name}<={bound}" to require')
            yield f"{fault}: {name} is {with_interval(estimate)}{where}. To rule that out, add {remedy}."
