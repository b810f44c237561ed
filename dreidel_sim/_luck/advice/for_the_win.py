"""What banking and going on are each worth to a player who is out to win, at a table in mid-game."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..._core.options import Parts, Whole
from ..._core.strategies import Strategy
from ..._output.errors import InputError
from ..._output.interface import flag
from ..._output.words import listing, rule_text
from ..base import TableGameRules
from ..players.plays import Play
from ..players.strategies import BestWin
from ..solvers.best_win import TooLarge, play_to_win
from ..table.keys import laps_needed
from ..table.lineup import Lineup
from ..table.referee import Referee, TableState
from ..table.rules import MAX_PLAYERS, MAX_SCORE
from ..turn.function import Ending
from ..turn.graph import BANKED, NO_CEILING
from ..turn.solver import best_turn
from .decisions import Place
from .fields import read_field, shown

TABLE_FIELDS = ("scores", "seat", "round", "lap", "opener", "waiting")
_MOST_LAPS = 10_000

Worth = tuple[float, float]  # the win share, and what is still to be banked, which breaks ties


def _numbers(name: str, typed: object, kind: Whole) -> tuple[int, ...]:
    """From a list, or from text such as 3/0/5 or 3,0,5."""
    parts = re.findall(r"[^\s,/]+", typed) if isinstance(typed, str) else typed
    numbers: tuple[int, ...] = Parts(kind).check(name, parts or typed)
    return numbers


def read_scores(typed: object) -> tuple[int, ...]:
    scores = _numbers(flag("scores"), typed, Whole(-MAX_SCORE, MAX_SCORE))
    if not 2 <= len(scores) <= MAX_PLAYERS:
        raise InputError(
            f"{flag('scores')} needs one score for each of 2 to {MAX_PLAYERS} players, joined by /, as in 3/0/5."
        )
    return scores


class AskedTable:
    """A table in mid-game, as it was typed. `fields` holds what of it matters, with seats counted from 1."""

    def __init__(self, game: TableGameRules, typed: Mapping[str, Any]) -> None:
        self.game, self.referee = game, game.referee
        self.fields = _read_table(game, self.referee, typed)
        self.seat: int = self.fields["seat"] - 1
        keeps, rivals = game.turn_rules.player_keeps, game.seats - 1
        by_name = {
            name: _read_rivals(name, typed.get(f"rivals_{name}", [default]), default, rivals)
            for name, default in keeps.fields(0).items()
        }
        self._rivals_kept = [keeps.number(each[rival] for each in by_name.values()) for rival in range(rivals)]
        self.fields |= {f"rivals_{name}": list(map(shown, values)) for name, values in by_name.items()}
        self._assumed = {name: shown(values[0]) for name, values in by_name.items() if f"rivals_{name}" not in typed}

    def state(self, pot: int, player_kept: int = 0, table_kept: int = 0) -> TableState:
        fields, round = self.fields, self.fields.get("round", 1)
        opener = fields["opener"] - 1 if "opener" in fields else self.referee.opener(round) or 0
        waiting = [seat - 1 for seat in fields["waiting"]] if "waiting" in fields else None
        kept = [*self._rivals_kept[: self.seat], player_kept, *self._rivals_kept[self.seat :]]
        place = self.seat, pot, round, fields.get("lap", 1), opener
        closing = _is_closing(self.game, fields["scores"])
        return self.referee.table_at(fields["scores"], *place, waiting, kept, table_kept, closing)

    def seen(self) -> dict[str, int]:
        """What the turn sees of it."""
        opening = self.referee.opening_of(self.state(self.game.full_pot))
        return {name: getattr(opening, name) for name in self.game.turn_rules.sees}

    def assumptions(self) -> list[str]:
        notes, options = [], self.game.table
        if any(options.points):
            notes.append("The scores are taken to include the head starts.")
        if options.purse is not None and self.fields.get("round", 1) > 1:
            notes.append("Nobody is taken to have forfeited so far.")
        if self._assumed:
            flags = listing(flag(f"rivals_{name}") for name in self._assumed)
            notes.append(f"Every rival is taken to have {rule_text(self._assumed)}. If not, say so with {flags}.")
        return notes


class Prospects:
    """The best play for the win from one table. `places` holds the position in each turn that can reach it."""

    def __init__(self, table: AskedTable, places: Sequence[Place], strategies: Sequence[Strategy]) -> None:
        if len(places) > 1:
            pots = listing((str(each.graph.pot) for each in places), "or")
            raise InputError(f"This turn may have begun with a pot of {pots}. Say which, with {flag('start_pot')}.")
        referee, graph = table.referee, places[0].graph
        kept = (keeps.left_by(graph.opening) for keeps in referee.turn.function.keeps)
        self.table, self._graph, self._start = table, graph, table.state(graph.pot, *kept)
        if referee.turn.graph(referee.opening_of(self._start)) is not graph:
            raise InputError(f"The scores tell what the turn began with as its {listing(sorted(referee.turn.sees))}.")
        chosen = [BestWin() if seat == table.seat else each for seat, each in enumerate(strategies)]
        table.game.check_strategies(chosen)
        try:
            best = play_to_win(Lineup.of(referee, chosen), self._start)
        except TooLarge as error:
            raise InputError(
                f"Advice on winning {error.need}. Ask later in the game, lower the pot, laps or target, "
                f"or leave out {flag('scores')}."
            ) from None
        self.strategies = [strategy.label for strategy in chosen]
        self.deviation_gain, self.notes = best.deviation_gain, [best.claim, *table.assumptions()]
        self.ceiling = referee.ceiling(self._start.scores[table.seat])
        self._reached = Play(graph, BestWin().plan(graph), ceiling=self.ceiling).reached()
        self._worth, self._solved = best.first_worth, best_turn(graph, best.first_worth, self.ceiling)

    def of_ending(self, ending: Ending) -> Worth:
        for number in np.flatnonzero((self._graph.endings == ending).all(axis=1)):
            if self._reached[self._graph.ending_nodes[number]]:
                return self._worth[number, 0], self._worth[number, 1]
        return _worth_if_over(self.table.referee.after(self._start, ending), self.table.seat)

    def of_node(self, node: int) -> Worth:
        if not self._reached[node]:
            raise _out_of_reach()
        return self._solved.values[node], self._solved.tie_breaks[node]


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
    seat = seats.check(flag("seat"), typed.get("seat", 1))
    round = Whole(1, options.round_count).check(flag("round"), typed.get("round", 1))
    lap = Whole(1, options.laps or _MOST_LAPS).check(flag("lap"), typed.get("lap", 1))
    laps_matter = laps_needed(referee.rules) > 0 or game.after_turn is not None

    table: dict[str, Any] = {"scores": list(scores), "seat": seat}
    if options.round_count > 1:
        table["round"] = round
    if laps_matter or "lap" in typed:
        table["lap"] = lap
    if referee.opener(round) is None:
        if "opener" in typed:
            table["opener"] = seats.check(flag("opener"), typed["opener"])
        elif laps_matter:
            raise InputError(
                f"With starter={options.starter}, say which seat opened this round, as in {flag('opener', 2)}."
            )
    elif "opener" in typed:
        raise InputError(f"The rules already say who opened this round: leave out {flag('opener')}.")
    if "waiting" in typed:
        table["waiting"] = _read_waiting(game, typed["waiting"], seat)
    elif _is_closing(game, scores):
        table["waiting"] = _last_to_play(game, scores, seat)
    elif options.order == "leader-first" and lap > 1:
        raise InputError(
            "With order=leader-first, say which seats have yet to play in this lap, in order: "
            f"as {flag('waiting', '3/1')}, or {flag('waiting', 'none')}."
        )
    return table


def _is_closing(game: TableGameRules, scores: Sequence[int]) -> bool:
    return bool(game.table.last_turn and game.table.target and max(scores) >= game.table.target)


def _last_to_play(game: TableGameRules, scores: Sequence[int], seat: int) -> list[int]:
    """Who follows this seat in the last turns, which end with the seat before the one that reached the target."""
    others = [(seat + step - 1) % len(scores) + 1 for step in range(1, len(scores))]
    reached = [place for place, other in enumerate(others) if scores[other - 1] >= (game.table.target or 0)]
    if not reached:
        raise InputError(f"Seat {seat} has reached target={game.table.target}, so only the others have a turn left.")
    return others[: reached[0]]


def _check_scores(game: TableGameRules, scores: tuple[int, ...]) -> None:
    options, referee = game.table, game.referee
    if referee.ceiling(0) != NO_CEILING and referee.ceiling(max(scores)) <= 0:
        raise InputError(f"A score of {max(scores):,} has reached target={options.target}, so that game is over.")
    can_fall = not referee.foresees_all or any(graph.endings[:, BANKED].min() < 0 for graph in referee.graphs)
    for score, head_start in zip(scores, options.points, strict=True):
        if score < head_start and not can_fall:
            floor = f"its head start of {head_start}, which the scores must include" if head_start else "0"
            raise InputError(f"A score of {score} is below {floor}.")


def _read_rivals(name: str, typed: Any, default: Any, rivals: int) -> list[Any]:
    """A kept field's value for each rival, in seat order. One value stands for all."""
    if isinstance(typed, str):
        typed = re.split("[|]" if isinstance(default, tuple | frozenset) else "[|/,]", typed)
    elif not isinstance(typed, list):
        typed = typed if isinstance(typed, tuple) and not isinstance(default, tuple) else [typed]
    if len(typed) not in (1, rivals):
        raise InputError(f"{flag('rivals_' + name)} takes one value, or one for each of the {rivals} rivals.")
    values = [read_field(name, each.strip() if isinstance(each, str) else each, default) for each in typed]
    return values * (rivals // len(values))


def _read_waiting(game: TableGameRules, typed: Any, seat: int) -> list[int]:
    if str(typed).strip().lower() in ("none", "[]", "()"):
        return []
    waiting = list(_numbers(flag("waiting"), typed, Whole(1, game.seats)))
    if game.after_turn is None and len({seat, *waiting}) <= len(waiting):
        raise InputError(f"{flag('waiting')} lists the other seats that have yet to play in this lap, each once.")
    return waiting
