"""What banking and going on are each worth to a player who is out to win, at a table in mid-game."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..._core.options import Parts, Whole
from ..._core.strategies import Strategies, assign, listed
from ..._output.errors import InputError
from ..._output.words import listing
from ..base import TableGameRules
from ..players.plays import Play
from ..players.strategies import BestWin
from ..solvers.best_win import TooLarge, play_to_win
from ..table.keys import laps_needed
from ..table.lineup import Lineup
from ..table.referee import Referee, TableState
from ..table.rules import MAX_PLAYERS, MAX_SCORE
from ..turn.function import Ending
from ..turn.solver import best_turn
from .decisions import Place

TABLE_FIELDS = ("scores", "seat", "round", "lap", "opener", "waiting")
_MOST_LAPS = 10_000

Worth = tuple[float, float]  # the win share, and what is still to be banked, which breaks ties


class Prospects(NamedTuple):
    table: dict[str, Any]  # those of TABLE_FIELDS that matter, with seats counted from 1
    strategies: list[str]
    banking: Worth | None
    going_on: Worth | None
    deviation_gain: float
    notes: list[str]


def _numbers(name: str, typed: object, kind: Whole) -> tuple[int, ...]:
    """From a list, or from text such as 3/0/5 or 3,0,5."""
    parts = re.findall(r"[^\s,/]+", typed) if isinstance(typed, str) else typed
    numbers: tuple[int, ...] = Parts(kind).check(name, parts or typed)
    return numbers


def read_scores(typed: object) -> tuple[int, ...]:
    scores = _numbers("--scores", typed, Whole(-MAX_SCORE, MAX_SCORE))
    if not 2 <= len(scores) <= MAX_PLAYERS:
        raise InputError(f"--scores needs one score for each of 2 to {MAX_PLAYERS} players, joined by /, as in 3/0/5.")
    return scores


def win_prospects(
    game: TableGameRules, places: Sequence[Place], typed: Mapping[str, Any], strategies: Strategies
) -> Prospects:
    """`places` holds the position in each turn that can reach it."""
    if len(places) > 1:
        pots = listing((str(each.graph.pot) for each in places), "or")
        raise InputError(f"This turn may have begun with a pot of {pots}. Say which, with --start-pot.")
    place, referee = places[0], game.referee
    table = _read_table(game, referee, typed)
    start = _table_state(referee, table, place.graph.pot)
    seat = table["seat"] - 1
    chosen = assign(game.name, game.roles(), listed(strategies) or [BestWin()])
    chosen[seat] = BestWin()
    game.check_strategies(chosen)
    try:
        best = play_to_win(Lineup.of(referee, chosen), start)
    except TooLarge as error:
        raise InputError(
            f"Advice on winning {error.need}. Ask later in the game, lower the pot, laps or target, "
            "or leave out --scores."
        ) from None

    graph, ceiling = place.graph, referee.ceiling(start.scores[seat])
    reached = Play(graph, BestWin().plan(graph), ceiling=ceiling).reached()
    banking = going_on = None
    if place.may_bank:
        ending = Ending(place.position.winnings)
        numbers = [each for each in range(len(graph.endings)) if graph.ending(each) == ending]
        if numbers and reached[graph.ending_nodes[numbers[0]]]:
            banking = tuple(best.first_worth[numbers[0]])
        else:
            banking = _worth_if_over(referee.after(start, ending), seat)
    if place.node is not None and not (place.may_bank and place.position.winnings >= ceiling):
        if not reached[place.node]:
            raise _out_of_reach()
        solved = best_turn(graph, best.first_worth, ceiling)
        going_on = solved.values[place.node], solved.tie_breaks[place.node]
    labels = [strategy.label for strategy in chosen]
    return Prospects(table, labels, banking, going_on, best.deviation_gain, [best.claim, *_assumptions(game, table)])


def _worth_if_over(table: TableState, seat: int) -> Worth:
    """For winnings that the turn would have banked before it got to them."""
    if not table.over:
        raise _out_of_reach()
    return (1 / len(table.winners) if seat in table.winners else 0.0), 0.0


def _out_of_reach() -> InputError:
    return InputError("That position cannot arise with these scores: the turn would have had to bank before it.")


def _read_table(game: TableGameRules, referee: Referee, typed: Mapping[str, Any]) -> dict[str, Any]:
    options, scores = game.table, read_scores(typed["scores"])
    _check_scores(game, scores)
    seats = Whole(1, options.players)
    seat = seats.check("--seat", typed.get("seat", 1))
    round = Whole(1, options.round_count).check("--round", typed.get("round", 1))
    lap = Whole(1, options.laps or _MOST_LAPS).check("--lap", typed.get("lap", 1))
    laps_matter = laps_needed(referee.rules) > 0 or game.after_turn is not None

    table: dict[str, Any] = {"scores": list(scores), "seat": seat}
    if options.round_count > 1:
        table["round"] = round
    if laps_matter or "lap" in typed:
        table["lap"] = lap
    if round > 1 and options.starter in ("random", "loser"):
        if "opener" in typed:
            table["opener"] = seats.check("--opener", typed["opener"])
        elif laps_matter:
            raise InputError(f"With starter={options.starter}, say which seat opened this round, as in --opener 2.")
    elif "opener" in typed:
        raise InputError("The rules already say who opened this round: leave out --opener.")
    if "waiting" in typed:
        table["waiting"] = _read_waiting(game, typed["waiting"], seat)
    elif options.order == "leader-first" and lap > 1:
        raise InputError(
            "With order=leader-first, say which seats have yet to play in this lap, in order: "
            "as --waiting 3/1, or --waiting none."
        )
    return table


def _check_scores(game: TableGameRules, scores: tuple[int, ...]) -> None:
    options = game.table
    if options.target and not options.equal_turns and max(scores) >= options.target:
        raise InputError(f"A score of {max(scores):,} has reached target={options.target}, so that game is over.")
    for score, head_start in zip(scores, options.points, strict=True):
        if score < head_start and game.after_turn is None:
            floor = f"its head start of {head_start}, which --scores must include" if head_start else "0"
            raise InputError(f"A score of {score} is below {floor}.")


def _read_waiting(game: TableGameRules, typed: Any, seat: int) -> list[int]:
    if str(typed).strip().lower() in ("none", "[]", "()"):
        return []
    waiting = list(_numbers("--waiting", typed, Whole(1, game.seats)))
    if game.after_turn is None and len({seat, *waiting}) <= len(waiting):
        raise InputError("--waiting lists the other seats that have yet to play in this lap, each once.")
    return waiting


def _table_state(referee: Referee, table: Mapping[str, Any], pot: int) -> TableState:
    options, round = referee.options, table.get("round", 1)
    opener = (round - 1) % options.players if options.starter == "rotate" else table.get("opener", 1) - 1
    waiting = [seat - 1 for seat in table["waiting"]] if "waiting" in table else None
    return referee.table_at(table["scores"], table["seat"] - 1, pot, round, table.get("lap", 1), opener, waiting)


def _assumptions(game: TableGameRules, table: Mapping[str, Any]) -> list[str]:
    notes = []
    if any(game.table.points):
        notes.append("The scores are taken to include the head starts.")
    if game.table.purse is not None and table.get("round", 1) > 1:
        notes.append("Nobody is taken to have forfeited so far.")
    return notes
