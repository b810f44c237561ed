"""What the report measures of Hells: each guesser's win rate at every guess limit, and against every pattern."""

from collections.abc import Iterator
from string import ascii_uppercase
from typing import NamedTuple

from ..._core.measurement import Measurement
from ..._core.strategies import Strategy, read_strategy
from ..._report.chapter import Checked, checked
from ..._report.facts import Fact, fact, lowest
from ..._report.runs import Runs
from .options import MAX_GUESSES, HellsRules

FORGETFUL, CASUAL, CAREFUL, EXPERT = "Forgetful", "Casual", "Careful", "Expert"
GUESSERS = {FORGETFUL: "forgetful:1", CASUAL: "forgetful:2", CAREFUL: "random-consistent", EXPERT: "entropy"}
_EXPERT_CODES = 21_000  # past this, working out the expert's whole plan takes too long for a report

Curve = dict[int, Fact]  # the win rate at each guess limit


class Guesser(NamedTuple):
    strategy: Strategy
    wins: Curve  # against the table's setter
    by_pattern: dict[str, Curve]  # empty for a guesser who is only there for scale

    @property
    def worst(self) -> Curve:
        """Against a setter who picks the hardest pattern for each limit."""
        return {limit: lowest(curve[limit] for curve in self.by_pattern.values()) for limit in self.wins}

    def hardest_patterns(self, limit: int) -> list[str]:
        """Those that are not clearly easier than the hardest. There are none if that is true of them all."""
        rates = {pattern: curve[limit] for pattern, curve in self.by_pattern.items()}
        hardest = [pattern for pattern, rate in rates.items() if not rate.exceeds(lowest(rates.values()))]
        return hardest if len(hardest) < len(rates) else []


class Bets(NamedTuple):
    game: HellsRules
    guessers: dict[str, Guesser]  # by the names that the page gives them
    own: str  # the name of the table's
    checked: list[Checked]

    @property
    def even_rate(self) -> float:
        """The win rate at which the guesser's net winnings are nothing."""
        return self.game.stake / (1 + self.game.stake)

    def most_even_limit(self, curve: Curve) -> int:
        return min(curve, key=lambda limit: abs(curve[limit].value - self.even_rate))


def patterns(length: int, most: int, layers: int) -> Iterator[tuple[int, ...]]:
    """How often each layer occurs: every way to fill `length` places with at most `most` of any one."""
    if not length:
        yield ()
    elif layers:
        for first in range(1, min(length, most) + 1):
            for rest in patterns(length - first, first, layers - 1):
                yield (first, *rest)


def bets(runs: Runs[HellsRules]) -> Bets:
    game, (own, setter) = runs.game, runs.strategies
    strategies = {name: read_strategy(game.roles()[0], typed) for name, typed in GUESSERS.items()}
    if game.code_count > _EXPERT_CODES:
        del strategies[EXPERT]
    own_name = next((name for name, strategy in strategies.items() if strategy == own), "Yours")
    guessers = {}
    for name, strategy in (strategies | {own_name: own}).items():
        results = {} if name == FORGETFUL != own_name else _by_pattern(runs, strategy)
        by_pattern = {pattern: _curve(result) for pattern, result in results.items()}
        guessers[name] = Guesser(strategy, _curve(_longest_game(runs, strategy, setter)), by_pattern)
    guessers[own_name].wins[game.guess_limit] = fact(runs.as_played, "win_rate")
    # The closing check needs a guesser that draws no random numbers.
    further = [] if runs.exact else [checked(runs, game, [strategies.get(EXPERT, "first-consistent"), setter])]
    return Bets(game, guessers, own_name, further)


def guesses_by_pattern(runs: Runs[HellsRules]) -> dict[str, Fact]:
    """How many guesses the table's guesser needs, with no limit to speak of."""
    return {pattern: fact(result, "guesses") for pattern, result in _by_pattern(runs, runs.strategies[0]).items()}


def _longest_game(runs: Runs[HellsRules], guesser: Strategy, setter: Strategy | str, among: int = 1) -> Measurement:
    """Guessers pay no heed to the limit, so one run at the highest limit serves for every other."""
    game = runs.game.with_rules(guess_limit=MAX_GUESSES)
    return runs.measure(game, [guesser, setter], distributions=True, among=among)


def _by_pattern(runs: Runs[HellsRules], guesser: Strategy) -> dict[str, Measurement]:
    game = runs.game
    names = [
        "".join(letter * count for letter, count in zip(ascii_uppercase, counts, strict=False))
        for counts in patterns(game.length, game.length if game.repeats else 1, game.layers)
    ]
    return {name: _longest_game(runs, guesser, f"pattern:{name}", among=min(3, len(names))) for name in names}


def _curve(result: Measurement) -> Curve:
    guesses = result.histogram("guesses")
    curve = {}
    for limit in range(1, MAX_GUESSES):
        run = result.run._replace(game=result.game.with_rules(guess_limit=limit))
        curve[limit] = Fact(run, "win_rate", None, guesses.at_most(limit))
    # At the highest limit, a lost game counts as many guesses as one that is won with the last.
    curve[MAX_GUESSES] = fact(result, "win_rate")
    return curve
