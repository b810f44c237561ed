"""When should I stop? There is one piece of advice, the stop card, and the verdict reads out its opening lines."""

from functools import partial
from typing import NamedTuple

from ..._core.measurement import Measurement, Run
from ..._output.charts import Lines, Mark, Point
from ..._output.page import Line
from ..._output.tables import csv_bytes
from ..._output.words import capital, listing
from ..._report.chapter import Attachment, Checked, Parts, Question, checked, question
from ..._report.facts import fact
from ..._report.plots import Plot
from ..._report.runs import Runs
from ..._report.words import number, percent
from ..advice.stop_card import StopCard, stop_card
from ..base import LuckRules, TableGameRules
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
    score = card.game.words.score
    lines = [line for line in card.lines if line.pot == card.game.full_pot]
    banking = [line for line in lines if line.banks]
    is_plain = all(line.banks[0].high is None and all(type(each) is int for each in line.values) for line in banking)
    if not is_plain or len(card.fields) > 1 or not 0 < len(banking) <= _MOST_CLAUSES:
        return None
    if len(banking) == len(lines) and len({line.banks[0] for line in banking}) == 1:
        return f"bank at {banking[0].banks[0].low:,} {score}"
    field = card.fields[0].replace("_", " ")
    return "bank " + listing((f"at {line.banks[0].low:,} with {line.values[0]} {field}" for line in banking), "or")


def _stop_line(found: Stopping, draws_at_once: int) -> Line:
    game, order = found.card.game, _order(found.card)
    if order is None:
        order = "follow the stop card"
    elif draws_at_once > 1:
        order = f"between sets, {order}"
    if isinstance(game, TableGameRules) and game.table.target and not (game.table.equal_turns or game.table.last_turn):
        order += f", and always bank to reach the target of {game.table.target:,}"
    earns = f"That earns {number(fact(found.best_play, 'banked'))} {game.words.score}"
    if game.has_pot:
        text = f"{earns} from the full pot of {game.full_pot:,}; the stop card has the other pots."
    else:
        text = f"{earns} in a game's first turn." if isinstance(game, TableGameRules) else f"{earns} a turn."
    return Line("Stop", "", f"{capital(order)}. {text}")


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
    score, best = card.game.words.score, best_amount(results)
    yield _stop_line(found, draws_at_once)
    yield (
        f"The card earns the most {score} in a turn, and {percent(fact(best_play, 'bust_rate'))} of its turns bust. "
        + ("It ignores who leads, which a sharp player does not." if isinstance(card.game, TableGameRules) else "")
    ).strip()
    yield from _tell_card(card)
    points = [Point(amount, fact(result, "banked")) for amount, result in results.items() if amount <= _TAIL * best]
    title, marks = f"Expected {score}, banking at one amount", [Mark("the stop card", fact(best_play, "banked").value)]
    panel = Lines(title, f"Bank at this many {score}", f"{capital(score)} banked a turn", points, marks=marks)
    name = f"{score}_by_threshold" if score.isalnum() else "banked_by_threshold"
    caption = f"No single amount earns more than {number(fact(results[best], 'banked'))} {score} a turn."
    yield Plot(name, panel, caption, folded="How much does the amount matter?")


card = question(_card_of, _tell_card)


def stop(draws_at_once: int) -> Question:
    return question(_measure, partial(_tell, draws_at_once))
