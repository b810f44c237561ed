"""Probability flowing through a whole game, standing by standing.

Each turn is one of a few kinds, a kind being a pot and a way to play it. Weighing a kind's results by
their chances gives how often each standing is visited. Weighing them by z ** length instead gives the
generating function of the game's length, for many z at once.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..._core.jit import Array, jit
from .choices import Choices
from .game import Dreidel
from .standings import all_standings, count_below, gelt_of, leads_of, rank_after, rank_terms
from .turn_solver import layers, outcomes


class Kinds(NamedTuple):
    """Kind k's results lie at `starts[k]:starts[k + 1]` of `amounts` and `chances`, banking nothing first."""

    turns: list[tuple[int, Array]]  # each kind's pot, and its choice at each position
    busts: Array
    spins: Array
    starts: Array
    amounts: Array
    chances: Array


class Board(NamedTuple):
    standings: Array
    terms: Array
    kinds: Array  # [rank, seat], for the standings at which play goes on
    openers: Array  # [round, seat]: the chance to open it
    full_pot: int


def lay_out(game: Dreidel, seats: Sequence[Choices]) -> tuple[Board, Kinds]:
    players, most = game.players, game.rounds * game.full_pot
    standings = all_standings(most, players)
    totals = standings[: count_below(most, players), -1]
    kind_at = np.empty((len(totals), players), np.int32)
    known: dict[tuple[int, bytes], int] = {}
    for total in range(most):
        pot = game.full_pot - total % game.full_pot
        ranks = np.arange(count_below(total, players), count_below(total + 1, players))
        for seat, choices in enumerate(seats):
            leads, which = np.zeros(1, np.int64), np.zeros(1, np.int64)
            if choices.by_standing:
                leads, which = np.zeros_like(ranks), np.arange(len(ranks))
            elif choices.reads_scores:
                scores = gelt_of(standings[ranks]) + np.array(game.points)
                leads, which = np.unique(leads_of(scores, seat), return_inverse=True)
            policies = choices.policies(pot, game.bust_at, leads, ranks)
            numbers = np.array([known.setdefault((pot, policy.tobytes()), len(known)) for policy in policies])
            kind_at[ranks[0] : ranks[-1] + 1, seat] = numbers[which]
    openers = np.zeros((game.rounds, players))
    for round in range(game.rounds):
        if game.starter == "random" and round:
            openers[round] = 1 / players
        else:
            openers[round, round % players if game.starter == "rotate" else 0] = 1
    board = Board(standings, rank_terms(most, players), kind_at, openers, game.full_pot)
    return board, _solve_kinds(game, [(pot, np.frombuffer(policy, np.uint8).copy()) for pot, policy in known])


def _solve_kinds(game: Dreidel, turns: list[tuple[int, Array]]) -> Kinds:
    means, amounts, chances = [], [], []
    for pot, banks in turns:
        banked = np.empty(pot + 1)
        means.append(outcomes(layers(game, pot), banks, banked))
        amounts.append(np.concatenate([[0], np.flatnonzero(banked[1:] > 0) + 1]))
        chances.append(banked[amounts[-1]])
    busts, spins = np.array(means).T
    starts = np.cumsum([0, *map(len, amounts)])
    return Kinds(turns, busts, spins, starts, np.concatenate(amounts), np.concatenate(chances))


def by_total(board: Board) -> Board:
    """The same board with only the gelt banked in all, which is enough for lengths if nobody reads the scores."""
    most, players = int(board.standings[-1, -1]), board.kinds.shape[1]
    kinds = board.kinds[[count_below(total, players) for total in range(most)]]
    return board._replace(standings=all_standings(most, 1), terms=rank_terms(most, 1), kinds=kinds)


@jit
def _flow(board: Board, starts: Array, amounts: Array, weights: Array, leaving: Array, mass: Array) -> None:
    standings, terms, kinds, openers, full_pot = board
    players, width = kinds.shape[1], mass.shape[2]
    for rank in range(len(kinds)):
        total = standings[rank, -1]
        reached = False
        for z in range(width):
            arrived = carried = escape = mass[0, 0, 0] * 0
            for seat in range(players):
                arrived += mass[rank, seat, z]
                reached |= mass[rank, seat, z] != 0
            if not reached:
                continue
            for seat in range(players):
                if total % full_pot == 0:
                    mass[rank, seat, z] = arrived * openers[total // full_pot, seat]
                stays = weights[starts[kinds[rank, seat]], z]
                carried = (carried + mass[rank, seat, z]) * stays if seat else carried
                escape = leaving[kinds[rank, seat], z] + stays * escape
            # The turn goes round the table until someone banks: a geometric series.
            mass[rank, 0, z] = (mass[rank, 0, z] + carried) * (1 / escape if escape != 0 else np.inf)
            for seat in range(1, players):
                mass[rank, seat, z] += mass[rank, seat - 1, z] * weights[starts[kinds[rank, seat - 1]], z]
        for seat in range(players if reached else 0):
            kind, tracked, following = (
                kinds[rank, seat],
                min(seat, standings.shape[1] - 1),
                (seat + 1) % players,
            )
            for result in range(starts[kind] + 1, starts[kind + 1]):
                after = rank_after(terms, standings, rank, tracked, amounts[result])
                for z in range(width):
                    mass[after, following, z] += mass[rank, seat, z] * weights[result, z]


def flow(board: Board, kinds: Kinds, weights: Array) -> Array:
    """The weight of all the ways to each `[rank, seat to spin]`, for each column of `weights[result]`."""
    if np.iscomplexobj(weights):
        leaving = 1 - weights[kinds.starts[:-1]]
    else:  # summed, not subtracted, to stay exact for a strategy that almost never banks
        leaving = np.add.reduceat(weights * (kinds.amounts > 0)[:, None], kinds.starts[:-1])
    # One more kind, with no results, for a seat at which the flow is to be cut off.
    starts = np.append(kinds.starts, kinds.starts[-1] + 1)
    weights, leaving = np.pad(weights, ((0, 1), (0, 0))), np.pad(leaving, ((0, 1), (0, 0)), constant_values=1)
    mass = np.zeros((len(board.standings), board.kinds.shape[1], weights.shape[1]), weights.dtype)
    mass[0, 0] = 1
    _flow(board, starts, kinds.amounts, np.ascontiguousarray(weights), np.ascontiguousarray(leaving), mass)
    return mass


def without_seat(board: Board, kinds: Kinds, seat: int) -> Board:
    """A board on which only the games in which this seat never spins reach the end."""
    cut = board.kinds.copy()
    cut[:, seat] = len(kinds.turns)
    return board._replace(kinds=cut)
