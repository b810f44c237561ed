"""How does it feel? Busts, empty hands, hopeless turns, lead changes and comebacks."""

from typing import Any, NamedTuple

from ..._core.measurement import Measurement
from ..._core.tension import HOPELESS_RATE
from ..._output.page import Folded, Table
from ..._output.words import capital
from ..._report.bounds import HOPELESS, Grade, Judgement, Scale
from ..._report.chapter import Parts, question
from ..._report.facts import Fact, average, by_seat, fact, highest
from ..._report.runs import Runs
from ..._report.tension import tension_rate
from ..._report.words import as_declared, number, percent

_BUSTS = Scale(
    "Busts",
    "the share of turns that bust",
    "%",
    (Grade("Rare", "warn", 0.10), Grade("Moderate", "good", 0.40), Grade("Frequent", "warn")),
)
_EMPTY_HANDED = Scale(
    "Left out",
    "the share of players who bank nothing in a whole game, where that earns a worse word",
    "%",
    (Grade("Rarely", "good", 0.05), Grade("Sometimes", "warn", 0.20), Grade("Often", "bad")),
)
_WORTH_SAYING = 0.005  # a share that is smaller stays out of the verdict


class Feel(NamedTuple):
    as_played: Measurement
    drama: Measurement | None = None  # with lead changes and comebacks
    hopeless: Fact | None = None


def _measure(runs: Runs[Any]) -> Feel:
    if not runs.game.can_be_explored:
        return Feel(runs.as_played)
    drama = runs.measure(runs.game, requested=("comeback_rate", "lead_changes"), among=4)
    return Feel(runs.as_played, drama, tension_rate(runs, HOPELESS_RATE, HOPELESS))


def _judge_busts(result: Measurement) -> Judgement:
    rate = fact(result, "bust_rate")
    return Judgement(_BUSTS, rate, f"{percent(rate)} of turns end in a bust.")


def _judge_left_out(found: Feel) -> Judgement:
    empty = average(by_seat(found.as_played, "shutout_rate"))
    bank_nothing = f"{percent(empty)} of players bank nothing all game"
    if found.hopeless is None:
        return Judgement(_EMPTY_HANDED, empty, f"{bank_nothing}.")
    no_chance = f"{percent(found.hopeless, 0)} of turns fall to a player with next to no chance"
    also = f", and {bank_nothing}" if empty.value >= _WORTH_SAYING else ""
    judgements = (  # each begins with the figure that earns its word
        Judgement(HOPELESS, found.hopeless, f"{no_chance}{also}."),
        Judgement(_EMPTY_HANDED, empty, f"{bank_nothing}, and {no_chance}."),
    )
    return max(judgements, key=Judgement.harshness)


def _tell(found: Feel) -> Parts:
    result, drama = found.as_played, found.drama
    yield from (HOPELESS, _EMPTY_HANDED, _judge_left_out(found))
    yield _judge_busts(result)
    idle = highest(by_seat(result, "no_turn_rate"))
    sentences = [f"First place is tied in {percent(fact(result, 'tie_rate'))} of games."]
    if idle.value >= _WORTH_SAYING:
        sentences.insert(0, f"Seat {idle.seat} never gets a turn in {percent(idle)} of games.")
    if drama:
        sentences.append(
            f"The lead changes hands {number(fact(drama, 'lead_changes'), 1)} times a game. In "
            f"{percent(fact(drama, 'comeback_rate'))} of games, the winner once trailed by a third of their final "
            "score or more."
        )
    yield " ".join(sentences)
    names = {"shutout_rate": "Banks nothing", "no_turn_rate": "Never gets a turn", "forfeit_rate": "Forfeits"}
    columns = {words: by_seat(result, name) for name, words in names.items() if highest(by_seat(result, name)).value}
    if columns:
        rows = [(seat, *map(percent, row)) for seat, row in enumerate(zip(*columns.values(), strict=True), 1)]
        yield Folded("Seat by seat", [Table(("Seat", *columns), rows, "Share of games")])


def _tell_busts(result: Measurement) -> Parts:
    yield _judge_busts(result)
    rows = [(capital(metric.words), as_declared(fact(result, metric.name), metric)) for metric in result.metrics]
    yield Table(("Figure", "Average"), rows)


feel = question(_measure, _tell)
busts = question(lambda runs: runs.as_played, _tell_busts)  # for one turn alone
