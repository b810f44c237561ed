"""A guesser against a setter: ready to simulate, solve or play."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..._core.game import Match, Solution
from ..._core.jit import Array
from ..._core.metrics import Key
from ..._core.replay import Script
from ..._core.statistics import Evidence, Histogram, Rate
from ..._core.strategies import Strategy
from ..._core.streams import new_stream
from ..._output.errors import Unsolvable
from . import rules
from .board import board_of, scoring_rules
from .guessers import AtRandom, Minimax, guesser_of
from .kernel import guess_at_random, walk_tree
from .options import HellsRules
from .play import Guess, moves, play, read_draws
from .setters import Uniform, secrets_of
from .tree import Played, follow


class HellsTally(NamedTuple):
    found_at: Array  # games by the guess that found the secret, with those that never did at 0


class HellsMatch(Match):
    game: HellsRules

    def __init__(self, game: HellsRules, strategies: Sequence[Strategy]) -> None:
        super().__init__(game, strategies)
        guesser, self._setter = strategies
        self._scoring = scoring_rules(game)
        self._secrets = secrets_of(game, self._setter)
        self._guesser = guesser_of(game, guesser)
        self._tree = self._guesser.tree(self._scoring, game.guess_limit)
        self.notes, self.details = self._guesser.remarks(self._scoring)
        if self._tree:
            self.block_size = 1 << 17
        elif isinstance(self._guesser, AtRandom):
            # A guess costs in step with the number of codes.
            self.block_size = 1 << min(16, 27 - game.code_count.bit_length())
            self.default_trials = 1_000_000 if game.code_count <= 10_000 else 200_000
        else:
            self.block_size = 128
            self.default_trials = 10_000
            self.compiled = False
            self.caution = (
                f"{guesser.label} draws on view.rng, so it runs in plain Python on one core, "
                "which is far slower than a guesser that does not."
            )

    @property
    def fingerprint(self) -> str | None:
        if self._tree:
            return self._digest(self._secrets, *self._tree)
        if isinstance(self._guesser, AtRandom):
            return self._digest(self._secrets, f"memory {self._guesser.memory}")
        return None

    def run_block(self, seed: np.random.SeedSequence, n: int, halt: Array) -> HellsTally:
        guesser, secrets = self._guesser, self._secrets
        found_at = np.zeros(self.game.guess_limit + 1, np.int64)
        if self._tree:
            walk_tree(new_stream(seed), board_of(self._scoring), self._tree, secrets, n, halt, found_at)
        elif isinstance(guesser, AtRandom):
            guess_at_random(self._scoring, guesser.memory, new_stream(seed), secrets, n, halt, found_at)
        else:
            rng = np.random.default_rng(seed)
            choose = partial(guesser.choose, self._scoring, rng=rng)
            for secret in rng.choice(secrets, n).tolist():
                played = [guess for guess, _ in moves(self.game, secret, choose)]
                found_at[len(played) if played[-1] == secret else 0] += 1
        return HellsTally(found_at)

    def evidence(self, tally: HellsTally, n: int) -> dict[Key, Evidence]:
        game = self.game
        wins, lengths = _outcomes(game, tally.found_at)
        return {
            ("win_rate", None): Rate(wins, n),
            ("guesses", None): Histogram.of(lengths, 1, game.guess_limit),
            ("net", None): Rate(wins, n, no=rules.net(game, won=False), yes=rules.net(game, won=True)),
        }

    def exact_cost(self) -> int:
        return 10 * len(self._guesses_needed())  # the tree is already grown

    def solve(self, distributions: bool) -> Solution:
        """Every secret is equally likely and takes one path down the tree, so solving is counting:

            P(found at guess t) = (the setter's secrets at depth t) / (all the setter's secrets)

        `tree.needed`, shaped (codes,), holds those depths. Kooi scores guessers the same way, in
        "Yet Another Mastermind Strategy" (2005).
        """
        game, n = self.game, len(self._secrets)
        found_at = np.bincount(self._guesses_needed(), minlength=game.guess_limit + 1)
        wins, lengths = _outcomes(game, found_at)
        win_rate, loss_rate = wins / n, (n - wins) / n
        values: dict[Key, float] = {
            ("win_rate", None): win_rate,
            ("guesses", None): int(lengths @ np.arange(len(lengths))) / n,
            ("net", None): win_rate * rules.net(game, won=True) + loss_rate * rules.net(game, won=False),
        }
        return Solution(values, {"guesses": lengths / n} if distributions else {})

    def _guesses_needed(self) -> Array:
        """For each of the setter's secrets, or 0 if it is not found within the limit."""
        if not self._tree:
            setter = [] if isinstance(self._setter, Uniform) else [self._setter.label]
            raise Unsolvable(
                f"The guesser {self._guesser.label} draws at random, so it has no one decision tree to solve.",
                instead=[Minimax.name, *setter],
            )
        needed = self._tree.needed[self._secrets]
        return np.where(needed <= self.game.guess_limit, needed, 0)

    def play(self, rng: np.random.Generator, draws: str | None = None) -> Iterator[Guess]:
        """`draws` is the secret, and then any guesses to play in place of the guesser's."""
        game, tree, board = self.game, self._tree, board_of(self._scoring)

        def choose(played: Played, candidates: Array) -> int:
            known = follow(tree, board, played, candidates[0]) if tree else None
            return self._guesser.choose(self._scoring, played, candidates, rng) if known is None else known

        if draws is None:
            secret = int(self._secrets[rng.integers(len(self._secrets))])
            yield from play(game, secret, choose)
            return
        codes = [rules.rank_of(game, code) for code in read_draws(game, draws)]
        script = Script(codes)
        secret, typed_guesses = next(script), len(codes) - 1
        if typed_guesses:
            yield from islice(play(game, secret, lambda *_: next(script)), typed_guesses)
        else:
            yield from play(game, secret, choose)
        script.finish()


def _outcomes(game: HellsRules, found_at: Array) -> tuple[int, Array]:
    """The guesser's wins, and the games by their number of guesses."""
    wins, lengths = 0, np.zeros_like(found_at)
    for guess, games in enumerate(found_at.tolist()):
        found = guess > 0
        last_turn = guess if found else game.guess_limit
        lengths[last_turn] += games
        if rules.guesser_wins(game, last_turn, found):
            wins += games
    return wins, lengths
