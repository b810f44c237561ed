"""When should I stop? There is one piece of advice, the stop card, and the verdict reads out its opening lines."""

from functools import partial
from typing import NamedTuple

from ..._core.measurement import Measurement, Run
from ..._output.charts import Lines, Mark, Point
from ..._output.page import Line
from ..._output.tables import csv_bytes
from ..._output.words import as_text, capital, listing
from ..._report.chapter import Attachment, Checked, Parts, Question, checked, question
from ..._report.facts import fact
from ..._report.plots import Plot
from ..._report.runs import Runs
from ..._report.words import number, percent
from ..advice.stop_card import StopCard, stop_card
from ..base import LuckRules, TableGameRules
from ..turn.graph import NO_CEILING
from .amounts import best_amount, by_amount

TURN_MILLIONS = 10  # in the main run of one turn
_MOST_POTS = 500
_MOST_CLAUSES = 4  # in an order that a person can remember
_TAIL = 4  # times the best amount, where the chart ends


class Stopping(NamedTuple):
    card: StopCard
    best_play: Measurement  # of one turn alone, by the card
    by_amount: dict[int, Measurement]
    checked: list[Checked]


def _card_of(runs: Runs[LuckRules]) -> StopCard:
    """It has every pot that a turn can begin with. For one turn alone, it has the smaller pots too."""
    game = runs.game
    is_small_turn = not isinstance(game, TableGameRules) and 0 < game.full_pot <= _MOST_POTS
    return stop_card(game, game.full_pot if is_small_turn else None)


def _measure(runs: Runs[LuckRules]) -> Stopping:
    turn = runs.game.turn()
    further = [checked(runs, turn, "best-ev", TURN_MILLIONS)] if isinstance(runs.game, TableGameRules) else []
    return Stopping(_card_of(runs), runs.measure(turn, "best-ev"), by_amount(runs), further)


def _order(card: StopCard) -> str | None:
    """The card's lines for the full pot, as "bank at 20 points". None if they are too many or too odd to read out."""
    words = card.game.words
    lines = [line for line in card.lines if line.pot == card.game.full_pot]
    amounts = {line.values: line.banks[0].low for line in lines if line.banks}
    if not amounts or any(line.banks[0].high is not None for line in lines if line.banks):
        return None
    if len(amounts) == len(lines) and len(set(amounts.values())) == 1:
        return f"bank at {min(amounts.values()):,} {words.score}"
    if len(card.fields) > 1 or len(amounts) > _MOST_CLAUSES:
        return None
    field = card.fields[0].replace("_", " ")
    clauses = [
        f"at {amount:,} with {value} aside" if field == "aside" else f"at {amount:,} if {field} is {as_text(value)}"
        for (value,), amount in amounts.items()
    ]
    return f"bank {listing(clauses, 'or')}" + (f", and otherwise {words.draw} on" if len(amounts) < len(lines) else "")


def _stop_line(found: Stopping, draws_at_once: int) -> Line:
    game, order = found.card.game, _order(found.card)
    if order is None:
        order = "follow the stop card"
    elif draws_at_once > 1:
        order = f"between sets, {order}"
    earns = f"That earns {number(fact(found.best_play, 'banked'))} {game.words.score}"
    if found.card.opening:  # what earlier turns leave may change the card
        order = f"in a game's first turn, {order}"
    elif game.has_pot:
        earns += f" from the full pot of {game.full_pot:,}"
        if len({line.pot for line in found.card.lines}) > 1:
            earns += "; the stop card has the other pots"
    else:
        earns += " a turn"
    if isinstance(game, TableGameRules) and game.referee.ceiling(0) != NO_CEILING:
        earns += f". Bank sooner if that reaches the target of {game.table.target:,}"
    if found.card.opening:
        earns += ". Later turns may differ a lot, and `advise` works out each"
    return Line("Stop", "", f"{capital(order)}. {earns}.")


def _tell_card(card: StopCard) -> Parts:
    if not card.lines:
        yield "With no choice of when to stop, this game has no stop card."
        return
    columns = Run(card.game.turn(), ("best-ev",)).columns()
    yield Attachment("_stop_card.csv", csv_bytes([columns | entry for entry in card.entries()]))
    yield card.printable("stop_card.html")


def _tell(draws_at_once: int, found: Stopping) -> Parts:
    card, best_play, results, further = found
    yield from further
    if not card.lines or not results:
        yield from _tell_card(card)
        return
    yield _stop_line(found, draws_at_once)
    busts = percent(fact(best_play, "bust_rate"))
    text = f"The card earns the most {card.game.words.score} in one turn, and busts in {busts} of them."
    yield (
        f"{text} It looks no further than that turn, and ignores who leads."
        if isinstance(card.game, TableGameRules)
        else text
    )
    yield from _tell_card(card)
    plot = _by_amount_plot(card.game.words.score, results, [Mark("the stop card", fact(best_play, "banked").value)])
    yield plot._replace(folded="How much does the amount matter?")


def _tell_without_a_card(score: str, results: dict[int, Measurement]) -> Parts:
    best = best_amount(results)
    earns = number(fact(results[best], "banked"), 1)
    yield Line("Stop", "", f"Bank at about {best:,} {score}. That earned {earns} a turn, the most of those tried.")
    yield "The turn is too large to explore, so there is no stop card. Amounts near the best do about as well."
    yield _by_amount_plot(score, results, [])


def _by_amount_plot(score: str, results: dict[int, Measurement], marks: list[Mark]) -> Plot:
    shown = _TAIL * best_amount(results)
    points = [Point(amount, fact(result, "banked")) for amount, result in results.items() if amount <= shown]
    title, xlabel = f"Expected {score}, banking at one amount", f"Bank at this many {score}"
    panel = Lines(title, xlabel, f"{capital(score)} banked a turn", points, marks=marks)
    return Plot(f"{score}_by_threshold" if score.isalnum() else "banked_by_threshold", panel)


card = question(_card_of, _tell_card)


def stop(game: LuckRules, draws_at_once: int) -> Question:
    if game.can_be_explored:
        return question(_measure, partial(_tell, draws_at_once))
    return question(by_amount, partial(_tell_without_a_card, game.words.score))
