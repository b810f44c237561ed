"""The report's chapter on Hells."""

import math
from collections.abc import Iterator
from string import ascii_uppercase
from typing import NamedTuple

from ..._core.measurement import Measurement
from ..._core.statistics import Estimate
from ..._core.strategies import Strategy, read_strategy
from ..._output.charts import Bars, Lines, Mark, Point
from ..._output.page import Code, Folded, Remark, Table
from ..._output.words import capital, many
from ..._report.bounds import FAIR, SKILL, Grade, Judgement, Scale
from ..._report.chapter import Chapter, Parts, Recommendation, checked
from ..._report.facts import Fact, fact, level, percentile_of
from ..._report.plots import Plot, histogram
from ..._report.readings import READINGS_TITLE, readings
from ..._report.runs import Runs, Setup
from ..._report.seats import LENGTH_TITLE
from ..._report.words import number, percent
from .options import MAX_GUESSES, HellsRules

_CASUAL, _CAREFUL, _EXPERT = "Casual", "Careful", "Expert"
_GUESSERS = {"Forgetful": "forgetful:1", _CASUAL: "forgetful:2", _CAREFUL: "random-consistent", _EXPERT: "entropy"}
_EXPERT_CODES = 21_000  # past this, working out the expert's whole plan takes too long for a report
_LIMITS_SHOWN = 25  # on the chart, at the least
_EVEN_BET = FAIR._replace(measure="how far the guesser's win rate lies from that of an even bet")
_LENGTH = Scale(
    "Length",
    "the guesses in a game of Hells, on average",
    " guesses",
    (Grade("Short", "plain", 4), Grade("Medium", "good", 10), Grade("Long", "warn")),
)
_NOTES = SKILL._replace(measure="the careful guesser's win rate less the casual one's")

Curve = dict[int, Fact]  # the win rate at each guess limit


class Hardest(NamedTuple):
    pattern: str
    win_rate: Fact


def _guessers(runs: Runs[HellsRules]) -> dict[str, Strategy]:
    """By the names that the page gives them. The table's own guesser is among them."""
    guessers = {name: read_strategy(runs.game.roles()[0], typed) for name, typed in _GUESSERS.items()}
    if runs.game.code_count > _EXPERT_CODES:
        del guessers[_EXPERT]
    if runs.strategies[0] not in guessers.values():
        guessers["Yours"] = runs.strategies[0]
    return guessers


def _own_name(runs: Runs[HellsRules]) -> str:
    return next(name for name, guesser in _guessers(runs).items() if guesser == runs.strategies[0])


def _longest_game(runs: Runs[HellsRules], guesser: Strategy, setter: Strategy | str, among: int = 1) -> Measurement:
    """Guessers pay no heed to the limit, so one run at the highest limit serves for every other."""
    game = runs.game.with_rules(guess_limit=MAX_GUESSES)
    return runs.measure(game, [guesser, setter], distributions=True, among=among)


def _curve(result: Measurement) -> Curve:
    guesses = result.histogram("guesses")
    curve = {}
    for limit in range(1, MAX_GUESSES):
        run = result.run._replace(game=result.game.with_rules(guess_limit=limit))
        curve[limit] = Fact(run, "win_rate", None, guesses.at_most(limit))
    # At the highest limit, a lost game counts as many guesses as one that is won with the last.
    curve[MAX_GUESSES] = fact(result, "win_rate")
    return curve


def _curves(runs: Runs[HellsRules]) -> dict[str, Curve]:
    """Each guesser against the table's setter."""
    curves = {}
    for name, guesser in _guessers(runs).items():
        with runs.attempt(f"the {name.lower()} guesser"):
            curves[name] = _curve(_longest_game(runs, guesser, runs.strategies[1]))
    curves[_own_name(runs)][runs.game.guess_limit] = fact(runs.as_played, "win_rate")
    return curves


def patterns(length: int, most: int, layers: int) -> Iterator[tuple[int, ...]]:
    """How often each layer occurs: every way to fill `length` places with at most `most` of any one."""
    if not length:
        yield ()
    elif layers:
        for first in range(1, min(length, most) + 1):
            for rest in patterns(length - first, first, layers - 1):
                yield (first, *rest)


def _by_pattern(runs: Runs[HellsRules], guesser: Strategy) -> dict[str, Measurement]:
    game = runs.game
    names = [
        "".join(letter * count for letter, count in zip(ascii_uppercase, counts, strict=False))
        for counts in patterns(game.length, game.length if game.repeats else 1, game.layers)
    ]
    return {name: _longest_game(runs, guesser, f"pattern:{name}", among=min(3, len(names))) for name in names}


def _hardest(runs: Runs[HellsRules], guesser: Strategy) -> dict[int, Hardest]:
    """At each guess limit, the pattern of secret that this guesser finds least often."""
    curves = {pattern: _curve(result) for pattern, result in _by_pattern(runs, guesser).items()}
    hardest = {}
    for limit in range(1, MAX_GUESSES + 1):
        rates = [Hardest(pattern, curve[limit]) for pattern, curve in curves.items()]
        hardest[limit] = min(rates, key=lambda each: level(each.win_rate))
    return hardest


def _even_rate(game: HellsRules) -> float:
    """The win rate at which the guesser's net winnings are nothing."""
    return game.stake / (1 + game.stake)


def _most_even_limit(game: HellsRules, curve: Curve) -> int:
    return min(curve, key=lambda limit: abs(curve[limit].value - _even_rate(game)))


def _fair_stake(rate: Fact) -> str:
    """The stake at which the guesser breaks even: the odds of a win."""
    value, _, low, high = (chance / (1 - chance) if chance < 1 - 1e-12 else math.inf for chance in rate.estimate)
    if math.isinf(low):
        return "unlimited (it always wins)"
    if not high:
        return "nothing (it never wins)"
    if math.isinf(high):
        return f"{_rough(low)} or more"
    if high > 1.5 * low:
        return f"between {_rough(low)} and {_rough(high)}"
    return number(rate._replace(estimate=Estimate(value, math.nan, low, high)), 2 if value < 100 else 0)


def _rough(stake: float) -> str:
    return f"{stake:,.0f}" if stake >= 100 else f"{stake:.2g}"


def _beside(hardest: Fact, usual: Fact) -> str:
    """Chance alone can put the win rate against the hardest pattern a little above the usual one."""
    return percent(hardest) if usual.exceeds(hardest) or hardest.exceeds(usual) else "about as many"


def _even_bet(runs: Runs[HellsRules]) -> Parts:
    game, own = runs.game, _own_name(runs)
    limit, even, curves = game.guess_limit, _even_rate(game), _curves(runs)
    guessers = _guessers(runs)
    hardest = {name: _hardest(runs, guessers[name]) for name in curves if name in (own, _CASUAL, _CAREFUL, _EXPERT)}
    rate, against = curves[own][limit], hardest[own][limit]
    yield Judgement(
        _EVEN_BET,
        rate.distance_from(even),
        f"The guesser wins {percent(rate)} of games within {many(limit, 'guess')}, and "
        f"{_beside(against.win_rate, rate)} if the setter picks the hardest pattern. An even bet would be {even:.0%}.",
    )
    yield _recommendation(game, curves[own], hardest[own])

    yield (
        f"At a stake of {game.stake:g} to 1, the bet is even when the guesser wins {even:.1%} of games. "
        "Either the guess limit or the stake can make it so. A setter can also pick the pattern of secret that "
        "a guesser finds least often, such as AABC for one repeated layer, and the guessers here do not expect it."
    )
    limits, stakes = [], []
    for name, by_limit in hardest.items():
        hard_curve = {each: by_limit[each].win_rate for each in by_limit}
        usual, hard = _most_even_limit(game, curves[name]), _most_even_limit(game, hard_curve)
        usual_text = f"{usual}, winning {percent(curves[name][usual])}"
        hard_text = f"{hard}, winning {percent(hard_curve[hard])} against {by_limit[hard].pattern}"
        limits.append((name, usual_text, hard_text))
        hard_stake = f"{_fair_stake(hard_curve[limit])} against {by_limit[limit].pattern}"
        stakes.append((name, _fair_stake(curves[name][limit]), hard_stake))
    header = ("Guesser", "Against this table's setter", "Against the hardest pattern")
    yield Table(header, limits, f"The guess limit nearest to an even bet, up to {MAX_GUESSES}")
    yield Table(header, stakes, f"The guesser's fair stake against the setter's 1, with {many(limit, 'guess')}")
    yield Table(("Guesser", "How it plays"), [(name, capital(guesser.wording)) for name, guesser in guessers.items()])
    if _EXPERT not in guessers:
        yield Remark(f"The expert guesser is left out: with {game.code_count:,} codes its plan is slow to work out.")
        yield Folded("To see the expert", [Code(game.command("solve", [_GUESSERS[_EXPERT]]))])


def _recommendation(game: HellsRules, curve: Curve, hardest: dict[int, Hardest]) -> Recommendation:
    now, best = game.guess_limit, _most_even_limit(game, curve)
    miss = curve[best].distance_from(_even_rate(game))
    is_even = _EVEN_BET.grade(miss.value) == _EVEN_BET.grades[0]
    stake = (
        "" if is_even else f" For an even bet, the guesser then stakes {_fair_stake(curve[best])} to the setter's 1."
    )
    if best == now:
        return Recommendation("None needed" if is_even else "The stake", f"No other guess limit is fairer.{stake}")
    against = _beside(hardest[best].win_rate, curve[best])
    return Recommendation(
        "Recommended",
        f"Play with {game.with_rules(guess_limit=best).rule_wording('guess_limit')}. The guesser then wins "
        f"{percent(curve[best])}, and {against} against the hardest pattern.{stake}",
    )


def _length(runs: Runs[HellsRules]) -> Parts:
    """In guesses alone, since the time that one takes depends on the guesser far more than a spin's does."""
    run, guesses = runs.simulated.run, runs.simulated.histogram("guesses")
    mean, most = fact(runs.as_played, "guesses"), percentile_of(run, "guesses", guesses, 90)
    text = f"A game takes {number(mean, 1)} guesses on average, and 9 in 10 are over within {number(most, 0)}."
    yield Judgement(_LENGTH, mean, text)
    yield "A game that the guesser loses counts as many guesses as the limit."
    yield histogram("length", "How long a game takes", "Guesses", run, "guesses", guesses)


def _skill(runs: Runs[HellsRules]) -> Parts:
    game, curves, guessers = runs.game, _curves(runs), _guessers(runs)
    limit = game.guess_limit
    if not runs.exact:  # the closing check needs a guesser that draws no random numbers
        yield checked(runs, game, [guessers.get(_EXPERT, "first-consistent"), runs.strategies[1]])
    careful, casual = curves[_CAREFUL][limit], curves[_CASUAL][limit]
    yield Judgement(
        _NOTES,
        careful.less(casual),
        f"A guesser who keeps notes wins {percent(careful)} of games, and one who remembers only the last two "
        f"answers wins {percent(casual)}.",
    )
    shown = max(_LIMITS_SHOWN, limit + 5)
    yield Plot(
        "win_rate",
        Lines(
            "The guesser's win rate, by guess limit",
            "Guess limit",
            "Share of games won",
            [Point(x, rate, name) for name, curve in curves.items() for x, rate in curve.items() if x <= shown],
            percent=True,
            x_marks=[Mark("as played", limit)],
        ),
    )
    rows = [(name, capital(guessers[name].wording), percent(curve[limit])) for name, curve in curves.items()]
    yield Table(("Guesser", "How it plays", f"Wins within {limit}"), rows)


def _secrets(runs: Runs[HellsRules]) -> Parts:
    own = _own_name(runs)
    means = {
        name: {pattern: fact(result, "guesses") for pattern, result in _by_pattern(runs, guesser).items()}
        for name, guesser in _guessers(runs).items()
        if name in (own, _EXPERT)
    }
    ranked = sorted(means[own], key=lambda pattern: -level(means[own][pattern]))
    if len(ranked) == 1:
        yield f"Every secret has the pattern {ranked[0]} under these rules, so there are none to compare."
        return
    hardest, second, easiest = (means[own][ranked[index]] for index in (0, 1, -1))
    doubt = "" if hardest.exceeds(second) else f" (too close to {ranked[1]} to be sure)"
    yield (
        f"For this table's guesser, secrets of the pattern {ranked[0]} take longest{doubt}, at {number(hardest)} "
        f"guesses on average. Those of {ranked[-1]} are quickest, at {number(easiest)}."
    )
    yield Plot(
        "patterns",
        Bars(
            "Guesses needed, by the pattern of the secret",
            "",
            f"Guesses on average, with up to {MAX_GUESSES} allowed",
            [Point(pattern, each[pattern], name) for name, each in means.items() for pattern in ranked],
        ),
        "A letter stands for a layer, in any order: 1123 and 4745 are both AABC.",
    )


CHAPTER = Chapter(
    {
        "Is it an even bet?": _even_bet,
        LENGTH_TITLE: _length,
        "Does skill matter?": _skill,
        "Which secrets are hardest?": _secrets,
        READINGS_TITLE: readings,
    },
    Setup(draw_cost=lambda game: 100 + game.code_count / 16),
    watched=("win_rate",),
    built_in=True,
)
