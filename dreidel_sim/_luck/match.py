"""A push-your-luck game with its strategies ready: what the rest of the toolkit simulates, solves and replays."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from .._core.fingerprint import fingerprint
from .._core.game import Event, Game, Match, Solution
from .._core.jit import Array
from .._core.metrics import Key
from .._core.replay import Script
from .._core.statistics import Evidence, Histogram, Rate
from .._core.strategies import Strategy
from .._core.streams import new_stream
from .._output.errors import MAX_DRAWS, Unsolvable
from .._output.words import listing
from .chances import TableTension
from .kernels.games import GameSimulator
from .kernels.strides import Strides, tabulate
from .kernels.tally import GameTally, Highest, banked_bounds, game_evidence, new_tally
from .kernels.turn_kernel import SHORT, new_batch, simulate_turns
from .kernels.turn_simulators import CACHED_OUTCOMES
from .players.notes import notes_on_play
from .players.player import Situation
from .players.plays import Play
from .players.seating import new_player
from .players.strategies import BestWin, Sharp
from .replay import never_ends, plan_at, plan_of_play, replay_game, replay_turn
from .solvers.best_win import play_to_win
from .solvers.exact import GameSolver, ends_too_seldom
from .solvers.lengths import MAX_LENGTH
from .table.lineup import Lineup
from .table.referee import Referee, score_too_large
from .table.rules import MAX_SCORE, NEVER
from .turn.dice import RandomDice, ThrownDice, TypedDice
from .turn.explorer import TurnRules
from .turn.graph import BANKED, BUST
from .turn.solver import lengths, outcomes

# Lengths are counted in a short array, and only a block that outgrows it is played again with a long one.
_ROOMS = (4096, MAX_DRAWS + 1)


class LuckMatch(Match):
    def __init__(self, game: Game, strategies: Sequence[Strategy], turn: TurnRules) -> None:
        super().__init__(game, strategies)
        self.turn, self._chosen = turn, strategies
        self._rooms: Sequence[int] = _ROOMS

    def __reduce__(self) -> tuple[Any, ...]:
        return self.game.bind, (self._chosen, self.requested)

    @abstractmethod
    def _simulate(self, stream: Array, n: int, halt: Array, room: int) -> Any:
        """A block's tally, or None if it has a game of `room` draws or more, or was halted."""

    def run_block(self, seed: np.random.SeedSequence, n: int, halt: Array) -> Any:
        for room in self._rooms:
            tally = self._simulate(new_stream(seed), n, halt, room)
            if tally is not None:
                return tally
            self._rooms = _ROOMS[-1:]
        raise never_ends(self.turn.words)

    @abstractmethod
    def _replay(self, dice: ThrownDice, rng: np.random.Generator) -> Iterator[Event]: ...

    def play(self, rng: np.random.Generator, draws: str | None = None) -> Iterator[Event]:
        if draws is None:
            yield from self._replay(RandomDice(rng), rng)
            return
        script = Script(self.turn.read_draws(draws))
        yield from self._replay(TypedDice(script), rng)
        script.finish()


class TurnTally(NamedTuple):
    results: Array  # turns by their result
    draws: Array  # turns by their length


class TurnMatch(LuckMatch):
    block_size = 1 << 21

    def __init__(self, game: Game, strategies: Sequence[Strategy], turn: TurnRules, pot: int) -> None:
        super().__init__(game, strategies, turn)
        graph = turn.graph(turn.opening(pot))
        self.turn_play = Play(graph, new_player(strategies[0], turn).plan(graph, Situation()))
        self.notes += notes_on_play(strategies, turn, [graph], are_all=True)

    @property
    def fingerprint(self) -> str:
        return self._digest(self.turn_play.graph.digest, self.turn_play.plan, repr(self.turn.words))

    @cached_property
    def _strides(self) -> tuple[Strides, int]:
        play = self.turn_play
        places = np.searchsorted(play.endings, np.arange(len(play.graph.endings)))  # among those that it can come to
        return tabulate(play, max(CACHED_OUTCOMES, 4 * len(play.graph.chain.targets)), places)

    def _simulate(self, stream: Array, n: int, halt: Array, room: int) -> TurnTally | None:
        counts, draws = np.zeros((len(self.turn_play.endings), SHORT + 1), np.int64), np.zeros(room, np.int64)
        if not simulate_turns(*self._strides, stream, new_batch(), n, halt, counts, draws):
            return None
        draws[:SHORT] = counts[:, :SHORT].sum(axis=0)
        return TurnTally(counts.sum(axis=1), draws)

    def evidence(self, tally: TurnTally, n: int) -> dict[Key, Evidence]:
        graph = self.turn_play.graph
        endings, banked = graph.endings[self.turn_play.endings], Counter[int]()
        for amount, count in zip(endings[:, BANKED].tolist(), tally.results.tolist(), strict=True):
            banked[amount] += count
        seen = {amount: count for amount, count in sorted(banked.items()) if count}
        return {
            ("banked", None): Histogram(
                seen, int(graph.endings[:, BANKED].min(initial=0)), int(graph.endings[:, BANKED].max())
            ),
            ("bust_rate", None): Rate(int(tally.results @ endings[:, BUST]), n),
            (self.turn.words.draws, None): Histogram.of(tally.draws),
        }

    def exact_cost(self) -> int:
        return 20 * len(self.turn_play.graph.chain.targets)

    def solve(self, distributions: bool) -> Solution:
        graph, weights, draws = self.turn_play.graph, self.turn_play.weights(), self.turn.words.draws
        solved = outcomes(graph, weights)
        if not solved.ends:
            raise ends_too_seldom()
        banked, bust_rate = (float(solved.chances @ graph.endings[:, column]) for column in (BANKED, BUST))
        solution = Solution({("banked", None): banked, ("bust_rate", None): bust_rate, (draws, None): solved.draws})
        if distributions:
            longest = min(MAX_LENGTH, max(128, 10**9 // len(weights)))
            lowest = solution.lowest["banked"] = int(graph.endings[:, BANKED].min(initial=0))
            solution.distributions = {
                "banked": np.bincount(graph.endings[:, BANKED] - lowest, solved.chances),
                draws: lengths(graph, weights, np.zeros(len(graph.endings), np.int64), longest)[:, 0],
            }
        return solution

    def _replay(self, dice: ThrownDice, rng: np.random.Generator) -> Iterator[Event]:
        return replay_turn(self.turn, plan_of_play(self.turn_play), dice, rng)


def _lineup(referee: Referee, strategies: Sequence[Strategy]) -> Lineup:
    if not any(isinstance(strategy, Sharp) for strategy in strategies):
        return Lineup.of(referee, strategies)
    from .sharp.seating import sharp_lineup  # late, as it loads SciPy

    return sharp_lineup(referee, strategies)


@lru_cache(maxsize=4)
def _built_in_simulator(referee: Referee, strategies: tuple[Strategy, ...]) -> GameSimulator:
    """Kept, so that a notebook's repeated calls cost next to nothing."""
    return GameSimulator(_lineup(referee, strategies))


class GameMatch(LuckMatch):
    def __init__(self, game: Game, strategies: Sequence[Strategy], referee: Referee) -> None:
        super().__init__(game, strategies, referee.turn)
        self.referee = referee
        self._play_notes = notes_on_play(strategies, referee.turn, referee.graphs, referee.foresees_all)
        self._plays_noted = 0
        self.notes += self._play_notes
        if referee.options.equal_turns and not referee.options.target:
            self.notes.append("equal_turns changes nothing here, since the game has no target.")
        if any(isinstance(strategy, BestWin) for strategy in strategies):
            lineup = Lineup.of(referee, strategies)
            best = play_to_win(lineup)
            self.simulator = GameSimulator(Lineup(referee, lineup.seats, best.plans))
            self.notes.append(best.claim)
            self.details["deviation_gain"] = best.deviation_gain
        elif referee.after_turn or any(strategy.function for strategy in strategies):
            self.simulator = GameSimulator(_lineup(referee, strategies))
        else:
            self.simulator = _built_in_simulator(referee, tuple(strategies))
        self.lineup = self.simulator.lineup
        self.solver = GameSolver(self.lineup)
        if any(isinstance(strategy, Sharp) for strategy in strategies):
            self.notes.append("sharp was worked out for these rules: it is strong, but not proven best.")
        self._banked_bounds = banked_bounds(referee)
        if MAX_SCORE < self._banked_bounds[1] < np.inf:
            raise score_too_large()
        self.block_size = max(1 << 11, (1 << 21) // self._rough_turns())
        if referee.after_turn:
            self.compiled, self.default_trials = False, 100_000
            self.block_size //= 4

    @cached_property
    def tension(self) -> TableTension:
        return TableTension(self.simulator, self.solver)

    def _rough_turns(self) -> int:
        """About how many turns a game has. It only sets the size of a block."""
        rules = self.referee.rules
        guesses = [rules.rounds * rules.laps * rules.players] if rules.laps else []
        if rules.has_pot and rules.refill == NEVER:
            guesses.append(rules.rounds * (2 + self.referee.options.full_pot // 4))
        return min(guesses, default=10 * rules.players)

    @cached_property
    def fingerprint(self) -> str | None:
        """Where a function cannot be tabulated in advance, as when it sees the table, its code stands for it."""
        referee, graphs = self.referee, self.referee.graphs
        parts: list[Array | bytes | str] = [repr(self.turn.words), *(graph.digest for graph in graphs)]
        functions: list[object] = []
        if not referee.foresees_all:
            functions += [self.turn.function.function, self.turn.function.position_type]
            parts.append(repr((self.turn.player_keeps.names, self.turn.table_keeps.names)))
        if referee.after_turn:
            functions.append(referee.after_turn.function)
        for strategy, player in zip(self._chosen, self.lineup.seats, strict=True):
            if strategy.function and (player.reads or not referee.foresees_all):
                functions += [*strategy.parts, self.turn.function.function]
                parts.append("a function")
                continue
            with self.lineup.lock:
                parts.append(b"".join(player.plan(graph, Situation()).tobytes() for graph in graphs))
            if player.reads or isinstance(strategy, BestWin) or not referee.foresees_all:
                parts.append(strategy.label)
        code = fingerprint(*functions) if functions else ""
        return None if code is None else self._digest(code, *parts)

    def _simulate(self, stream: Array, n: int, halt: Array, room: int) -> GameTally | None:
        tally = new_tally(self.referee.rules.players, room)
        if not self.simulator.simulate(stream, n, halt, tally, follows_lead=bool(self.requested)):
            return None
        return tally._replace(highest=Highest(tally.highest))

    def _update_notes(self) -> None:
        """A later turn may offer a pick or a choice that the first does not, as to a player who trails."""
        plays = self.lineup.plays[:]
        if self.referee.foresees_all or len(plays) == self._plays_noted:
            return
        graphs = [*self.referee.graphs, *{play.graph for play in plays if play.graph.opening is not None}]
        others = self.notes[len(self._play_notes) :]
        self._play_notes, self._plays_noted = notes_on_play(self._chosen, self.turn, graphs, are_all=False), len(plays)
        self.notes = self._play_notes + others

    def evidence(self, tally: GameTally, n: int) -> dict[Key, Evidence]:
        self._update_notes()
        return game_evidence(self.referee, tally, n, self._banked_bounds)

    def exact_cost(self) -> int:
        if self.requested:
            raise Unsolvable(f"There is no exact answer for {listing(sorted(self.requested))}.")
        return self.solver.cost

    def solve(self, distributions: bool) -> Solution:
        solution = self.solver.solve(distributions)
        self._update_notes()
        return solution

    def _replay(self, dice: ThrownDice, rng: np.random.Generator) -> Iterator[Event]:
        return replay_game(self.referee, partial(plan_at, self.lineup), dice, rng)
