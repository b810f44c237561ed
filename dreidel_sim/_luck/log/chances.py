"""Everyone's chance to win at each turn of a logged game, and what each choice did to it.

A turn is looked at whole: the chance at the table after each way that it can end, and the play of this turn that
makes the most of those for the player. What an option is worth, less what the best one is, is what a choice cost.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..._core.intervals import Z95
from ..._core.jit import Array
from ..._core.playouts import shares_of
from ..._output.errors import InputError
from ..chain import flow, new_room
from ..chances import chances_at
from ..players.plays import Play
from ..table.lineup import Lineup
from ..table.referee import Referee
from ..table.rules import NOBODY, records
from ..turn.function import Ending
from ..turn.graph import BANKED, BUST, LOST, PLAYER_KEPT, TABLE_KEPT, Graph
from ..turn.solver import best_turn
from .replay import Played
from .turns import FreeChoice

EFFORT = 60_000_000  # turns that are played out for the games of one size of table, unless their chances are solved
_FINEST, _COARSEST = 0.005, 0.1  # margins of a chance at one table
_SLOWER_IN_PYTHON = 200  # with `after_turn`
_MOST_AMOUNTS = 24  # of a turn that are worked out. The chances for those between are interpolated
_MOST_ENDINGS = 200  # of a turn, after that
_SAMPLED_GAMES, _LONGEST_GAME = 1000, 2000  # from each table, and in turns, where the turn is too large to explore


class Effect(NamedTuple):
    """A choice, beside the best that the player could have made."""

    turn: int  # from 0
    choice: FreeChoice
    best_option: int
    taken: Array  # [seat]: the chances after the option taken
    best: Array  # [seat]: and after the best one
    margin: float  # of the player's loss

    def loss(self, seat: int) -> float:
        return float(self.best[seat] - self.taken[seat])


class Course(NamedTuple):
    """How one game went."""

    chances: Array  # [turn, seat]: as each turn begins, and then at the end
    margins: Array  # likewise
    effects: list[Effect] | None  # of the choices that were not the best; None if the choices are not known


class _Endings:
    """The ways in which one turn can end, and the tables that a spread of them lead to."""

    def __init__(self, lineup: Lineup, played: Played, graph: Graph) -> None:
        self.graph, self.ceiling = graph, played.start.ceiling
        reached = Play(graph, np.ones(graph.options_at[-1]), ceiling=self.ceiling).endings
        endings = graph.endings[reached]
        tables = np.repeat(played.table.batch(), len(reached), axis=0)
        lineup.referee.advance(tables, endings)

        # Endings of one kind differ only in their amounts. One that ends the game costs nothing to work out.
        kinds = np.unique(endings[:, [BUST, PLAYER_KEPT, TABLE_KEPT]], axis=0, return_inverse=True)[1].ravel()
        order = np.lexsort((endings[:, LOST], endings[:, BANKED], kinds))
        self.numbers, kinds, tables = reached[order], kinds[order], tables[order]
        is_over = records(tables)["over"]
        offered = [ending.banked for choice in played.way.choices if choice.offer for ending in choice.offer.endings]
        is_chosen = is_over | np.roll(is_over, -1) | np.isin(graph.endings[self.numbers, BANKED], offered)
        for kind in np.unique(kinds):
            own = np.flatnonzero(kinds == kind)
            spread = np.geomspace(1, len(own), _MOST_AMOUNTS).round().astype(int) - 1  # closer where amounts are likely
            is_chosen[own if len(own) <= _MOST_AMOUNTS else own[spread]] = True
        self.chosen, self.tables = np.flatnonzero(is_chosen), tables[is_chosen]
        self.cost = int((is_chosen & ~is_over).sum())

    def spread_out(self, values: Array) -> Array:
        """[ending, seat], from the values at the chosen tables."""
        whole = np.zeros((len(self.graph.endings), values.shape[1]))
        for seat, column in enumerate(values.T):
            whole[self.numbers, seat] = np.interp(np.arange(len(self.numbers)), self.chosen, column)
        return whole


def courses(lineup: Lineup, games: Sequence[Sequence[Played]], seed: int, looks_ahead: bool) -> list[Course]:
    """All play on as `lineup`. But with `looks_ahead`, the turn that is about to begin is played for the win."""
    endings = [[_endings(lineup, played) for played in turns] for turns in games]
    batches, turns_to_play = [], 1.0
    for turns, own in zip(games, endings, strict=True):
        for number, (played, each) in enumerate(zip(turns, own, strict=True)):
            batches.append(np.concatenate([played.table.batch(), *([each.tables] if each else [])]))
            turns_to_play += (1 + (each.cost if each else 0)) * (len(turns) - number + 1)
        batches.append(turns[-1].after.batch())
    effort = EFFORT / (_SLOWER_IN_PYTHON if lineup.referee.after_turn else 1)
    margin = float(np.clip(np.sqrt(turns_to_play / effort), _FINEST, _COARSEST))
    values, errors = chances_at(lineup, np.concatenate(batches), seed, margin)
    bounds = np.cumsum([len(batch) for batch in batches])[:-1]
    found = iter(zip(np.split(values, bounds), np.split(errors, bounds), strict=True))

    results = []
    for turns, own in zip(games, endings, strict=True):
        at_turns = [next(found) for _ in range(len(turns) + 1)]
        chances, stderrs = (np.array([each[part][0] for each in at_turns]) for part in (0, 1))
        effects = []
        for number, (played, each) in enumerate(zip(turns, own, strict=True)):
            if each:
                turn = _BestTurn(played, each, *(each.spread_out(part[1:]) for part in at_turns[number]))
                effects += turn.effects(number)
                if looks_ahead:
                    chances[number], stderrs[number] = turn.at_the_start()
        is_known = all(own) and all(played.way.draws is not None and played.way.draws_are_sure for played in turns)
        results.append(Course(chances, Z95 * stderrs, effects if is_known else None))
    return results


def sampled_courses(
    referee: Referee, amounts: Mapping[int, float], games: Sequence[Sequence[Played]], seed: int
) -> list[Course]:
    """For a turn too large to explore, which always begins alike: later turns bank amounts from a sample."""
    rng, players = np.random.default_rng(seed), referee.rules.players
    sample = np.repeat(list(amounts), np.array(list(amounts.values()), int))
    results = []
    for turns in games:
        starts = np.concatenate([*(played.table.batch() for played in turns), turns[-1].after.batch()])
        tables = np.repeat(starts, _SAMPLED_GAMES, axis=0)
        for _ in range(_LONGEST_GAME):
            going = np.flatnonzero(~records(tables)["over"])
            if not len(going):
                break
            batch, endings = tables[going], np.zeros((len(going), len(Ending._fields)), np.int32)
            lots = rng.integers(players, size=len(going))
            endings[:, BANKED] = np.where(records(batch)["seat"] == NOBODY, lots, rng.choice(sample, len(going)))
            referee.advance(batch, endings)
            tables[going] = batch
        else:
            raise InputError(f"The model's games can run past {_LONGEST_GAME:,} turns.")
        chances = shares_of(referee.judge(tables)[0], players).reshape(len(starts), _SAMPLED_GAMES, -1).mean(axis=1)
        results.append(Course(chances, Z95 * np.sqrt(chances * (1 - chances) / _SAMPLED_GAMES), None))
    return results


def _endings(lineup: Lineup, played: Played) -> _Endings | None:
    graph = played.start.graph()
    endings = graph and _Endings(lineup, played, graph)
    return endings if endings and endings.cost <= _MOST_ENDINGS else None


class _BestTurn:
    """One turn, played as well as it can be for the win."""

    def __init__(self, played: Played, endings: _Endings, chances: Array, errors: Array) -> None:
        self.played, self.graph, self.chances, self.errors = played, endings.graph, chances, errors
        worth = np.column_stack([chances[:, played.table.seat], self.graph.endings[:, BANKED]])
        self.best = best_turn(self.graph, worth, endings.ceiling)
        self.weights = self.graph.weights(self.graph.plan_of(self.best.picks))

    def _endings_from(self, node: int) -> Array:
        """The chance of each."""
        graph, mass = self.graph, np.zeros(self.graph.size)
        mass[node] = 1
        flow(graph.chain, self.weights, 0, len(graph.chain.loops), mass, new_room(graph.chain))
        chances: Array = mass[graph.ending_nodes]
        return chances

    def at_the_start(self) -> tuple[Array, Array]:
        """Each seat's chance, and its standard error."""
        ends = self._endings_from(0)
        return ends @ self.chances, np.sqrt(ends**2 @ self.errors**2)

    def effects(self, turn: int) -> list[Effect]:
        graph, effects = self.graph, []
        for choice in self.played.way.choices:
            number = graph.find_choice(choice.offer) if choice.offer else None
            if number is None:
                continue
            options, best_option = graph.options(number), int(self.best.picks[number])
            if self.best.values[options[best_option]] - self.best.values[options[choice.option]] > 1e-9:
                taken, best = self._endings_from(options[choice.option]), self._endings_from(options[best_option])
                error = float(np.sqrt((taken - best) ** 2 @ self.errors[:, self.played.table.seat] ** 2))
                effects.append(
                    Effect(turn, choice, best_option, taken @ self.chances, best @ self.chances, Z95 * error)
                )
        return effects
