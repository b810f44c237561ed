"""Figures, rules and players in plain words. A simulated figure carries its ±, unless that rounds to nothing."""

import math
from collections.abc import Sequence

from .._core.game import Game
from .._core.metrics import Metric
from .._core.strategies import Strategy
from .._output.words import capital, listing
from .facts import Fact

_MOST_DIGITS = 6


def _figure(fact: Fact, digits: int, scale: float = 1, unit: str = "", sign: str = "") -> str:
    estimate = fact.estimate.scaled(scale)
    value, margin = estimate.value, estimate.margin
    if math.isnan(value):
        return "unknown"
    if value and not 1e-6 < abs(value) < 1e12 and scale == 1 and margin < abs(value):
        text = f"{value:{sign}.3g}{unit}"
        return f"{text} (±{margin:.1g})" if margin else text
    if 1 <= margin < math.inf:
        digits = min(digits, 1 if margin < 10 else 0)
    # A rare thing must not read as 0, nor a near certainty as 100%.
    distance = min(abs(value), abs(100 - value)) if unit == "%" else abs(value)
    while digits < _MOST_DIGITS and max(margin, 1e-7) < distance < 10**-digits:
        digits += 1
    text = f"{value:{sign}z,.{digits}f}{unit}".replace("-", "−")
    # The ± goes unsaid where rounding moves the figure more than chance does, unless it would pass for certain.
    is_steady = margin < 0.5 * 10**-digits < distance
    if not margin or is_steady:
        return text
    if not math.isfinite(margin):
        return f"{text} (too few trials to bound)"
    shorter_arm = min(value - estimate.low, estimate.high - value)
    is_lopsided = margin > 2 * shorter_arm and margin > 5 * 10**-digits
    if is_lopsided or (unit == "%" and 10**-digits <= value < margin):  # a ± would reach below 0%
        return f"{text} ({estimate.low:z,.{digits}f} to {estimate.high:z,.{digits}f})".replace("-", "−")
    rounded_up = math.ceil(margin * 10**digits - 1e-9) / 10**digits
    return f"{text} (±{rounded_up:,.{digits}f})"


def percent(fact: Fact, digits: int = 1) -> str:
    return _figure(fact, digits, 100, "%")


def in_points(fact: Fact) -> str:
    """A difference between two percentages, without its unit."""
    if 1e-9 < fact.estimate.low <= fact.estimate.high < 1e-4:
        return "under 0.01"
    return _figure(fact, 1, 100)


def points(fact: Fact) -> str:
    return f"{in_points(fact)} percentage points"


def number(fact: Fact, digits: int = 2) -> str:
    return _figure(fact, digits)


def signed(fact: Fact, digits: int = 2, scale: float = 1) -> str:
    return _figure(fact, digits, scale, sign="+")


def as_declared(fact: Fact, metric: Metric) -> str:
    """A percentage if the metric is a share, and otherwise a number."""
    return percent(fact) if metric.share else number(fact)


def pace_words(game: Game, pace: float) -> str:
    """As "spins at 6 seconds each"."""
    seconds = "second" if pace == 1 else "seconds"
    return f"{game.draws} at {pace:g} {seconds} each"


def changed_words(game: Game, base: Game) -> str:
    """The rules in which a game differs from its base, as "four rounds and taking turns to start"."""
    names = [name for name, value in game.rules.items() if value != base.rules[name]]
    return listing(map(game.rule_wording, names)) if names else "the same rules"


def who_plays(game: Game, strategies: Sequence[Strategy]) -> str:
    """A sentence on how the table plays, or nothing for a game with no choices."""
    if not strategies:
        return ""
    roles = game.roles()
    if len(roles) == 1:
        clauses = [f"the player {strategies[0].wording}"]
    elif len(set(roles)) > 1:
        clauses = [f"the {role.name} {each.wording}" for role, each in zip(roles, strategies, strict=True)]
    elif len(set(strategies)) == 1:
        clauses = [f"every player {strategies[0].wording}"]
    else:
        clauses = [f"seat {seat} {each.wording}" for seat, each in enumerate(strategies, 1)]
    return capital("; ".join(clauses)) + "."


def what_is_played(game: Game, strategies: Sequence[Strategy]) -> str:
    """The size of the table, the rules that are not the usual ones, and who was playing."""
    names = [name for name in game.options() if name == "players" or name in game.changed_rules()]
    rules = f"With {listing(map(game.rule_wording, names))}." if names else ""
    return f"{rules} {who_plays(game, strategies)}".strip()


def typed_seating(strategies: Sequence[str]) -> str:
    """A table's strategies as they are typed, without repeating one that every seat plays."""
    return " | ".join(strategies[:1] if len(set(strategies)) == 1 else strategies)
