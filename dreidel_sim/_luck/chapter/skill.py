"""Does skill matter? A mindless player, an ordinary one and a sharp one each sit among sound players."""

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
from .amounts import offers_banking, sound_player

_SHARP = "sharp:quick"
_CLEARLY_BETTER, _FAR_BETTER = 1.03, 1.1
_EXPERTS_BOUND = 0.8
_HABITS = dict(zip(MINDLESS, ("banks only when forced", "banks at once"), strict=True))
_LITTLE = Grade("Counts little", "bad")
_AGAINST_EVEN = Scale(
    "Skill",
    "a mindless player's wins, against an even share",
    "%",
    (Grade("Counts a lot", "good", 0.5), Grade("Counts", "good", MINDLESS_BOUND), _LITTLE),
)
_AGAINST_SHARP = Scale(
    "Skill",
    "where that counts little, a mindless player's wins against a sharp one's",
    "%",
    (Grade("Only for experts", "warn", _EXPERTS_BOUND), _LITTLE),
)


class Skill(NamedTuple):
    """Each player's share of wins, on average over the seats."""

    game: TableGameRules
    mindless: dict[str, Fact]  # by strategy, for those that let the game end
    ordinary: Fact
    sharp: Fact | None
    sharp_gap: Fact | None  # between the seats, when every player is sharp


def _in_each_seat(runs: Runs[TableGameRules], newcomers: Sequence[StrategyLike]) -> Fact:
    """`newcomers` names the player for each seat."""
    game, sound, shares = runs.game, sound_player(runs), []
    for seat, newcomer in enumerate(newcomers, 1):
        seated = [newcomer if each == seat else sound for each in range(1, game.seats + 1)]
        shares.append(fact(runs.measure(game, seated, among=game.seats), "win_share", seat))
    return average(shares)


def _needs_the_full_lesson(sharp: Fact, mindless: dict[str, Fact], seats: int) -> bool:
    """Whether the quick one gained next to nothing, or would have the verdict say that skill counts little."""
    best = max((each.value for each in mindless.values()), default=0)
    counts_little = _AGAINST_EVEN.grade(best * seats) == _LITTLE and best > _EXPERTS_BOUND * sharp.value
    return counts_little or sharp.value < _CLEARLY_BETTER * max(1 / seats, best)


def _measure(runs: Runs[TableGameRules]) -> Skill | None:
    """None for a game with no choices."""
    game, mindless, sharp, sharp_gap = runs.game, {}, None, None
    if not offers_banking(game) and not game.first_graph.has_picks:
        return None
    for name in MINDLESS if offers_banking(game) else ():
        with suppress(Endless):
            mindless[name] = _in_each_seat(runs, [name] * game.seats)
    if not game.has_large_turn:  # a sharp player needs a plan for each score, and each is then slow
        with runs.attempt("a sharp player"):
            sharp = _in_each_seat(runs, [_SHARP] * game.seats)
            if _needs_the_full_lesson(sharp, mindless, game.seats) and runs.is_compiled and runs.effort >= 1:
                sharp = _in_each_seat(runs, ["sharp"] * game.seats)
            sharp_gap = fact(runs.measure(game, _SHARP, among=4), "seat_gap")
    return Skill(game, mindless, _in_each_seat(runs, runs.strategies), sharp, sharp_gap)


def _judge(found: Skill, text: str) -> Parts:
    if not found.mindless:
        yield Line("Skill", "", text)
        return
    mindless = highest_of_all(list(found.mindless.values()))
    ratio = mindless.scaled(found.game.seats, "mindless_ratio")
    yield from (_AGAINST_EVEN, _AGAINST_SHARP)
    if _AGAINST_EVEN.grade(ratio.low) == _LITTLE and found.sharp and found.sharp.low > 0:
        yield Judgement(_AGAINST_SHARP, mindless.over(found.sharp), text)
    else:
        yield Judgement(_AGAINST_EVEN, ratio, text)


def _summary(found: Skill) -> str:
    if found.mindless:
        name = max(found.mindless, key=lambda name: level(found.mindless[name]))
        clauses = [f"a mindless one who {_HABITS[name]} wins {percent(found.mindless[name])} of games"]
        clauses.append(f"an ordinary one {percent(found.ordinary)}")
    else:
        clauses = [f"an ordinary one wins {percent(found.ordinary)} of games"]
    if found.sharp:
        clauses.append(f"a sharp one {percent(found.sharp)}")
    text = f"Among sound players, {listing(clauses)}. An even share is {1 / found.game.seats:.0%}."
    if any(each.low > _CLEARLY_BETTER / found.game.seats for each in found.mindless.values()):
        text += " So the advice under Stop earns the most in a turn, but does not win the most games."
    elif any(each.low > _FAR_BETTER * found.ordinary.high for each in found.mindless.values()):
        text += " So thinking pays only if it is done well: the ordinary player would win more by not thinking."
    return text


def _tell(found: Skill | None) -> Parts:
    if found is None:
        yield Line("Skill", "None", "The players have nothing to decide.", "bad")
        yield "A turn of this game offers no choice, so luck decides it all."
        return
    yield from _judge(found, _summary(found))
    game = found.game
    sound = "plays each turn for the most that it can earn" if game.can_be_explored else "banks at the best amount"
    text = f"A sound player {sound}, and an ordinary one is named at the top of the verdict. "
    if found.sharp:
        label = next(each for each in found.sharp.run.strategies if each.startswith("sharp"))
        yield f"{text}A sharp one ({label}) plays for the win: it is strong, but not proven best."
    else:
        yield f"{text}No sharp player, who would play for the win, could be worked out quickly."
    if found.mindless and game.can_be_explored and game.first_graph.has_picks:
        yield "Even the mindless player makes sound picks, so this judges only the choice of when to bank."
    if found.sharp_gap:
        yield f"When every player is sharp, the gap between the seats is {points(found.sharp_gap)}."
    shares = {f"Mindless: {_HABITS[name]}": share for name, share in found.mindless.items()}
    shares |= {"Ordinary": found.ordinary} | ({"Sharp": found.sharp} if found.sharp else {})
    bars, even = [Point(*each) for each in shares.items()], Mark("even share", 1 / game.seats)
    yield Plot("skill", Bars("One player's share of wins, over every seat", "", "", bars, percent=True, marks=[even]))


skill = question(_measure, _tell)
