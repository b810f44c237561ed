"""Does skill matter? A mindless player, an ordinary one and a sharp one each sit among players of the stop card."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from ..._core.strategies import StrategyLike
from ..._core.tension import MINDLESS_BOUND
from ..._output.charts import Bars, Mark, Point
from ..._output.errors import Endless
from ..._output.page import Line
from ..._output.words import listing
from ..._report.bounds import Grade, Judgement, Scale
from ..._report.chapter import Parts, question
from ..._report.facts import Fact, average, fact, highest_of_all, level
from ..._report.plots import Plot
from ..._report.runs import Runs
from ..._report.words import percent, points
from ..base import TableGameRules
from ..mindless import MINDLESS

_FIELD, _SHARP = "best-ev", "sharp:quick"
_HABITS = dict(zip(MINDLESS, ("never banks", "banks at once"), strict=True))
_AGAINST_EVEN = Scale(
    "Skill",
    "a mindless player's wins, against an even share",
    "%",
    (Grade("Counts a lot", "good", 0.5), Grade("Counts", "good", MINDLESS_BOUND), Grade("Counts little", "bad")),
)
_AGAINST_SHARP = Scale(
    "Skill",
    "a mindless player's wins, against a sharp one's, where that earns a better word",
    "%",
    (Grade("Counts a lot", "good", 0.5), Grade("Counts", "good", 0.8), Grade("Counts little", "bad")),
)


class Skill(NamedTuple):
    """Each player's share of wins, on average over the seats."""

    seats: int
    mindless: dict[str, Fact]  # by strategy, for those that let the game end
    ordinary: Fact
    sharp: Fact | None
    sharp_gap: Fact | None  # between the seats, when every player is sharp


def _in_each_seat(runs: Runs[TableGameRules], newcomers: Sequence[StrategyLike]) -> Fact:
    """`newcomers` names the player for each seat."""
    game, shares = runs.game, []
    for seat, newcomer in enumerate(newcomers, 1):
        seated = [newcomer if each == seat else _FIELD for each in range(1, game.seats + 1)]
        shares.append(fact(runs.measure(game, seated, among=game.seats), "win_share", seat))
    return average(shares)


def _measure(runs: Runs[TableGameRules]) -> Skill:
    seats, mindless, sharp, sharp_gap = runs.game.seats, {}, None, None
    for name in MINDLESS:
        with suppress(Endless):
            mindless[name] = _in_each_seat(runs, [name] * seats)
    with runs.attempt("a sharp player"):
        sharp = _in_each_seat(runs, [_SHARP] * seats)
        sharp_gap = fact(runs.measure(runs.game, _SHARP, among=4), "seat_gap")
    return Skill(seats, mindless, _in_each_seat(runs, runs.strategies), sharp, sharp_gap)


def _judge(found: Skill, text: str) -> Judgement | Line:
    """Skill counts if thought of either kind pays: for the score, or for the win."""
    if not found.mindless:
        return Line("Skill", "", text)
    mindless = highest_of_all(list(found.mindless.values()))
    judgements = [Judgement(_AGAINST_EVEN, mindless.scaled(found.seats, "mindless_ratio"), text)]
    if found.sharp and found.sharp.low > 0:
        judgements.append(Judgement(_AGAINST_SHARP, mindless.over(found.sharp), text))
    return min(judgements, key=Judgement.harshness)


def _tell(found: Skill) -> Parts:
    players = {"an ordinary one": found.ordinary} | ({"a sharp one": found.sharp} if found.sharp else {})
    clauses = [f"{who} {percent(share)}" for who, share in players.items()]
    if found.mindless:
        name = max(found.mindless, key=lambda name: level(found.mindless[name]))
        clauses.insert(0, f"a mindless player who {_HABITS[name]} wins {percent(found.mindless[name])} of games")
    else:
        clauses[0] = f"an ordinary player wins {percent(found.ordinary)} of games"
    yield from (_AGAINST_EVEN, _AGAINST_SHARP)
    yield _judge(found, f"Among players of the stop card, {listing(clauses)}. An even share is {1 / found.seats:.0%}.")

    yield (
        "Each took every seat in turn. The ordinary player is the one that the verdict names. "
        "The sharp one watches the scores and plays for the win: it is strong, but not proven best."
    )
    if found.sharp_gap:
        yield f"When every player is sharp, the gap between the seats is {points(found.sharp_gap)}."
    shares = {f"Mindless: {_HABITS[name]}": share for name, share in found.mindless.items()}
    shares |= {"Ordinary": found.ordinary} | ({"Sharp": found.sharp} if found.sharp else {})
    bars, even = [Point(*each) for each in shares.items()], Mark("even share", 1 / found.seats)
    yield Plot("skill", Bars("One player's share of wins", "", "", bars, percent=True, marks=[even]))


skill = question(_measure, _tell)
