"""The exact metrics of Trips and Traps, by following a Markov chain one roll at a time.

The numbers rolled do not matter, only their order. After `seen` different numbers, a roll repeats each
of them with chance 1 / die, and otherwise falls in each of the gaps around them equally often. So the
trip and trap come down to their `Ranks`, whatever the size of the die.

A state is a pair of `Ranks` r and `Seats` s, which meet only through the effect e of a roll:

    mass'[r', s'] = sum over r, s and e of  mass[r, s] * P(r', e | r) * [rules.apply(s, e) = s']

`mass` has the shape (ranks, seats), and holds only the states that are still in play. What reaches a
finished game on roll t is the chance of that ending and of that length. This is the usual update of a
chain's distribution, psi' = psi P: see "Finite Markov Chains" in QuantEcon's Lectures in Quantitative
Economics.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..._core.game import Solution
from ..._core.jit import Array
from ..._core.metrics import Key
from . import rules
from .options import TrapsRules
from .rules import Effect, Seats

_EFFECTS = {effect: number for number, effect in enumerate(Effect)}
_UNFINISHED = 1e-14  # the chance of a longer game at which to stop
_NEGLIGIBLE = 1e-19  # a state less likely than this is dropped


class Ranks(NamedTuple):
    seen: int = 0  # how many different numbers have been rolled
    trap: int | None = None  # the trap's rank among them; the trip's is 1


def _rolls_from(game: TrapsRules, ranks: Ranks) -> Iterator[tuple[Effect, Ranks, float]]:
    """Each way that the next roll can fall: its effect, the ranks after it and its chance."""
    seen, trap = ranks
    trip = 1 if seen else None
    for rank in range(1, seen + 1):
        effect = rules.effect_of(game, rank, trip, trap)
        yield effect, Ranks(seen, rank) if effect is Effect.TRAP else ranks, 1 / game.die
    if seen == game.die:
        return
    chance = (game.die - seen) / game.die / (seen + 1)
    for lower in range(seen + 1):  # a new number, with this many below it
        effect = rules.effect_of(game, lower + 0.5, trip, trap)
        if effect is Effect.TRAP:
            new_trap: int | None = lower + 1
        elif trap is not None and lower < trap:
            new_trap = trap + 1
        else:
            new_trap = trap
        yield effect, Ranks(seen + 1, new_trap), chance


class _RankChain:
    """The moves between `Ranks`, which are numbered as they are met. The start is 0."""

    def __init__(self, game: TrapsRules) -> None:
        self._game = game
        self._ranks = [Ranks()]
        self._numbers = {Ranks(): 0}
        self._moves: dict[int, Array] = {}

    def step(self, sources: Array) -> tuple[Array, sparse.csr_array]:
        """The ranks that these can reach, and the chances, shaped (targets * effects, sources)."""
        moves = [self._moves_from(source) for source in sources.tolist()]
        columns = np.repeat(np.arange(len(sources)), [len(each) for each in moves])
        numbers, effects, chances = np.concatenate(moves).T
        targets, positions = np.unique(numbers.astype(int), return_inverse=True)
        rows = positions * len(Effect) + effects.astype(int)
        return targets, sparse.csr_array((chances, (rows, columns)), shape=(len(targets) * len(Effect), len(sources)))

    def _moves_from(self, source: int) -> Array:
        """A row for each move: its target, its effect and its chance."""
        if source not in self._moves:
            chances: dict[tuple[int, int], float] = defaultdict(float)
            for effect, after, chance in _rolls_from(self._game, self._ranks[source]):
                if after not in self._numbers:
                    self._numbers[after] = len(self._ranks)
                    self._ranks.append(after)
                chances[self._numbers[after], _EFFECTS[effect]] += chance
            self._moves[source] = np.array([(*move, chance) for move, chance in chances.items()])
        return self._moves[source]


def seat_chain(game: TrapsRules) -> tuple[list[Seats], Array]:
    """Every way that the seats can stand, and where each effect takes each, shaped (effects, seats)."""
    keep_tripper = rules.tripper_matters(game)
    states = [rules.new_table(game).seats]
    numbers = {states[0]: 0}
    moves = []
    for seats in states:
        for effect in _EFFECTS:
            after = seats if seats.over else rules.apply(game, seats, effect)
            if not keep_tripper and after.tripper is not None:
                after = after._replace(tripper=None)
            if after not in numbers:
                numbers[after] = len(states)
                states.append(after)
            moves.append(numbers[after])
    return states, np.reshape(moves, (len(states), len(Effect))).T


def _follow_chain(game: TrapsRules) -> tuple[dict[Seats, float], Array]:
    """The chance of each finished game, and of each length."""
    rank_chain = _RankChain(game)
    states, seat_moves = seat_chain(game)
    is_over = np.array([seats.over for seats in states])
    ends, lengths = np.zeros(len(states)), [0.0]
    ranks, seats = np.array([0]), np.array([0])  # the numbers of the rows and columns of `mass`
    mass = np.ones((1, 1))
    while mass.sum() > _UNFINISHED:
        ranks, on_ranks = rank_chain.step(ranks)
        by_effect = (on_ranks @ mass).reshape(len(ranks), -1)  # (ranks, effects * seats)
        seats, targets = np.unique(seat_moves[:, seats].ravel(), return_inverse=True)
        on_seats = sparse.csr_array((np.ones(len(targets)), (np.arange(len(targets)), targets)))
        mass = by_effect @ on_seats

        totals, over = mass.sum(axis=0), is_over[seats]
        ends[seats[over]] += totals[over]
        lengths.append(totals[over].sum())

        going = ~over & (totals > _NEGLIGIBLE)
        seats, mass = seats[going], mass[:, going]
        likely = mass.sum(axis=1) > _NEGLIGIBLE
        ranks, mass = ranks[likely], mass[likely]
    return {states[end]: float(ends[end]) for end in np.flatnonzero(ends)}, np.array(lengths)


def solve_game(game: TrapsRules, distributions: bool) -> Solution:
    ends, lengths = _follow_chain(game)
    wins: dict[int | None, float] = defaultdict(float)
    for seats, chance in ends.items():
        wins[rules.winner(game, seats)] += chance
    shares = [wins[seat] for seat in range(game.players)]
    values: dict[Key, float] = {("win_share", seat): share for seat, share in enumerate(shares, 1)}
    values["seat_gap", None] = max(shares) - min(shares)
    values["no_winner_rate", None] = wins[None]
    values["rolls", None] = float(lengths @ np.arange(len(lengths)))
    return Solution(values, {"rolls": lengths} if distributions else {})
