"""Trips and Traps as the rest of the toolkit runs it."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ..._core.game import Match, Solution
from ..._core.jit import Array
from ..._core.metrics import Key
from ..._core.replay import Script
from ..._core.statistics import Evidence, Histogram, Rate, win_shares
from ..._core.streams import new_stream
from ..._output.errors import Unsolvable
from . import rules
from .kernel import TrapsTally, simulate
from .options import TrapsRules
from .play import Roll, play_game, random_rolls, read_rolls
from .tension import TrapsTension

_MAX_COST = 60_000_000_000


class TrapsMatch(Match):
    game: TrapsRules
    block_size = 1 << 19

    @property
    def fingerprint(self) -> str:
        return self._digest()

    @cached_property
    def tension(self) -> TrapsTension:
        return TrapsTension(self.game)

    def run_block(self, seed: np.random.SeedSequence, n: int, halt: Array) -> TrapsTally:
        return simulate(self.game, new_stream(seed), n, halt)

    def evidence(self, tally: TrapsTally, n: int) -> dict[Key, Evidence]:
        players = self.game.players
        wins = np.zeros(1 << players, np.int64)  # by the set of winners, with a bit for each seat
        for numbers in np.argwhere(tally.endings).tolist():
            ending = rules.Ending(*numbers)
            winner = rules.winner(self.game, ending.seats(players))
            wins[0 if winner is None else 1 << winner] += tally.endings[ending]
        evidence = win_shares(wins, players)
        evidence["no_winner_rate", None] = Rate(int(wins[0]), n)
        evidence["rolls", None] = Histogram.of(tally.lengths, 1)
        return evidence

    def exact_cost(self) -> int:
        game = self.game
        states = rules.ways_to_stand(game)
        rolls = 25 + game.players * game.markers
        cost = (states + 400) * (30_000 + 200 * rolls * min(rolls, game.die))
        if cost > _MAX_COST:
            raise Unsolvable(
                f"This game is too large to solve: the seats and markers can stand in about {states:,} ways."
            )
        return int(cost)

    def solve(self, distributions: bool) -> Solution:
        from .exact import solve_game  # late, so that `simulate` does not load SciPy

        return solve_game(self.game, distributions)

    def play(self, rng: np.random.Generator, draws: str | None = None) -> Iterator[Roll]:
        rolls = random_rolls(self.game, rng) if draws is None else Script(read_rolls(self.game, draws))
        yield from play_game(self.game, rolls)
        if isinstance(rolls, Script):
            rolls.finish()
