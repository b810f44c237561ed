"""The report's chapter on Hells. bets.py has what it measures."""

import math
from collections.abc import Iterator

from ..._core.measurement import Measurement
from ..._core.statistics import Estimate
from ..._output.charts import Lines, Mark, Point
from ..._output.page import Code, Folded, Remark, Table
from ..._output.words import listing, many
from ..._report.bounds import FAIR, Grade, Judgement, Scale
from ..._report.chapter import Chapter, Parts, Recommendation, question
from ..._report.facts import Fact, fact, level, percentile_of
from ..._report.plots import Plot, histogram
from ..._report.readings import READINGS_TITLE, readings
from ..._report.runs import Setup
from ..._report.seats import LENGTH_TITLE
from ..._report.words import number, percent
from .bets import CAREFUL, CASUAL, EXPERT, GUESSERS, Bets, Guesser, bets, guesses_by_pattern

_LIMITS_SHOWN = 25  # on the chart, at the least
_EVEN_BET = FAIR._replace(measure="how far the guesser's win rate lies from that of an even bet")
_LENGTH = Scale(
    "Length",
    "the guesses in a game of Hells, on average",
    " guesses",
    (Grade("Short", "plain", 4), Grade("Medium", "good", 10), Grade("Long", "warn")),
)
_SKILL = Scale(
    "Skill",
    "the careful guesser's win rate less the casual one's",
    " percentage points",
    (Grade("Counts little", "warn", 0.03), Grade("Counts", "good", 0.15), Grade("Counts a lot", "good")),
)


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


def _if_hardest(guesser: Guesser, limit: int) -> str:
    """A clause on the hardest pattern, where that makes a difference."""
    worst = guesser.worst[limit]
    is_harder = guesser.hardest_patterns(limit) and guesser.wins[limit].exceeds(worst)
    return f", or {percent(worst)} if the setter picks the hardest pattern" if is_harder else ""


def _judgements(found: Bets) -> Iterator[Judgement]:
    limit, own = found.game.guess_limit, found.guessers[found.own]
    yield Judgement(
        _EVEN_BET,
        own.wins[limit].distance_from(found.even_rate),
        f"The guesser wins {percent(own.wins[limit])} of games within {many(limit, 'guess')}"
        f"{_if_hardest(own, limit)}. An even bet would be {found.even_rate:.0%}.",
    )
    careful, casual = (found.guessers[name].wins[limit] for name in (CAREFUL, CASUAL))
    yield Judgement(
        _SKILL,
        careful.less(casual),
        f"A guesser who keeps notes wins {percent(careful)} of games, and one who remembers only the last two "
        f"answers wins {percent(casual)}.",
    )


def _recommendation(found: Bets) -> Recommendation:
    game, own, expert = found.game, found.guessers[found.own], found.guessers.get(EXPERT)
    best = found.most_even_limit(own.wins)
    rate = own.wins[best]
    is_even = _EVEN_BET.grade(rate.distance_from(found.even_rate).value) == _EVEN_BET.grades[0]
    if best == game.guess_limit:
        word, text = "None needed" if is_even else "The stake", "No other guess limit is fairer."
    else:
        wording = game.with_rules(guess_limit=best).rule_wording("guess_limit")
        word, text = "Recommended", f"Play with {wording}. This guesser then wins {percent(rate)}."
    if not is_even:
        text += f" It breaks even by staking {_fair_stake(rate)} to the setter's 1."
    if expert and expert.wins[best].exceeds(rate):
        text += f" That favours an expert, who wins {percent(expert.wins[best])}{_if_hardest(expert, best)}."
    return Recommendation(word, text)


def _tell_bets(found: Bets) -> Parts:
    game, guessers, limit = found.game, found.guessers, found.game.guess_limit
    yield from _judgements(found)
    yield _recommendation(found)
    yield from found.checked
    yield (
        f"At a stake of {game.stake:g} to 1, the bet is even when the guesser wins {found.even_rate:.1%} of games. "
        "The guess limit or the stake can make it so, but only for one kind of guesser at a time."
    )
    shown = range(1, max(_LIMITS_SHOWN, limit + 5) + 1)
    points = [Point(x, each.wins[x], name) for name, each in guessers.items() for x in shown if x in each.wins]
    title, marks = "The guesser's win rate, by guess limit", [Mark("as played", limit)]
    yield Plot("win_rate", Lines(title, "Guess limit", "Share of games won", points, percent=True, x_marks=marks))

    usual, hardest = [], []
    for name, guesser in guessers.items():
        wins, even = guesser.wins[limit], found.most_even_limit(guesser.wins)
        usual.append((f"{name}: {guesser.strategy.wording}", percent(wins), _fair_stake(wins), even))
        if guesser.by_pattern:
            names, even = guesser.hardest_patterns(limit), found.most_even_limit(guesser.worst)
            wins = guesser.worst[limit] if names else wins
            which = listing(names, "or") if names else "All alike"
            hardest.append((name, which, percent(wins), _fair_stake(wins), even))
    figures = (f"Wins within {limit}", "Fair stake to the setter's 1", "Most even limit")
    yield Table(("Guesser", *figures), usual)
    yield Folded("If the setter picks the hardest pattern", [Table(("Guesser", "Hardest pattern", *figures), hardest)])
    if EXPERT not in guessers:
        yield Remark(f"The expert guesser is left out: with {game.code_count:,} codes its plan is slow to work out.")
        yield Folded("To see the expert", [Code(game.command("solve", [GUESSERS[EXPERT]]))])


def _tell_length(found: tuple[Measurement, Measurement]) -> Parts:
    """In guesses alone, since the time that one takes depends on the guesser far more than a spin's does."""
    as_played, simulated = found
    run, guesses = simulated.run, simulated.histogram("guesses")
    mean, most = fact(as_played, "guesses"), percentile_of(run, "guesses", guesses, 90)
    text = f"A game takes {number(mean, 1)} guesses on average, and 9 in 10 are over within {number(most, 0)}."
    yield Judgement(_LENGTH, mean, text)
    yield "A game that the guesser loses counts as many guesses as the limit."
    yield histogram("length", "How long a game takes", "Guesses", run, "guesses", guesses)


def _tell_secrets(guesses: dict[str, Fact]) -> Parts:
    ranked = sorted(guesses, key=lambda pattern: -level(guesses[pattern]))
    most, fewest = guesses[ranked[0]], guesses[ranked[-1]]
    if len(ranked) == 1:
        yield f"Every secret has the pattern {ranked[0]} under these rules, so there are none to compare."
        return
    if most.exceeds(fewest):
        hardest = listing((pattern for pattern in ranked if not most.exceeds(guesses[pattern])), "or")
        finding = f"takes longest over {hardest}, at {number(most)} guesses, and {number(fewest)} over {ranked[-1]}"
    else:
        finding = "was not found to take longer over any pattern"
    yield f"This table's guesser {finding}. A letter stands for a layer: 1123 and 4745 are both AABC."
    rows = [(pattern, number(guesses[pattern])) for pattern in ranked]
    yield Folded("Every pattern", [Table(("Pattern", "Guesses on average"), rows)])


CHAPTER = Chapter(
    {
        "Is it an even bet, and for whom?": question(bets, _tell_bets),
        LENGTH_TITLE: question(lambda runs: (runs.as_played, runs.simulated), _tell_length),
        "Which secrets are hardest?": question(guesses_by_pattern, _tell_secrets),
        READINGS_TITLE: readings,
    },
    Setup(draw_cost=lambda game: 200 + game.code_count / 8),
    watched=("win_rate",),
    built_in=True,
)
