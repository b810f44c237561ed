"""Simulating a turn that is too large to explore, or a game of such turns, by playing it as a replay does."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple, NoReturn

import numpy as np

from .._core.fingerprint import fingerprint
from .._core.game import Event, Game, Solution
from .._core.jit import Array
from .._core.metrics import Key
from .._core.statistics import Evidence, Histogram, Rate
from .._core.strategies import Strategy
from .._output.errors import InputError, Unsolvable
from .._output.words import listing
from .kernels.tally import BUSTS, GameTally, Highest, game_evidence, new_tally
from .match import LuckMatch
from .players.notes import is_solved
from .players.picking import PickingPlayer, picks_for_itself
from .players.player import Situation
from .players.seating import new_banker
from .replay import Step, TurnPlan, play_game, play_turn, replay_game, replay_turn
from .table.referee import Referee, TableState
from .turn.dice import RandomDice, ThrownDice
from .turn.explorer import TurnRules
from .turn.function import Offer
from .turn.graph import NO_CEILING
from .turn.positions import Position
from .turn.size import TurnTooLarge


class _Chooser:
    """A strategy that is asked as each choice comes up."""

    def __init__(self, strategy: Strategy, turn: TurnRules) -> None:
        self._banker = new_banker(strategy, turn)
        self._picker = PickingPlayer(strategy, self._banker, turn) if picks_for_itself(strategy) else None

    def plan(self, opening: Position, situation: Situation, ceiling: int = NO_CEILING) -> TurnPlan:
        return TurnPlan(opening, partial(self._chances, opening, situation, ceiling))

    def _chances(self, opening: Position, situation: Situation, ceiling: int, offer: Offer) -> list[float]:
        """The chance of each option."""
        chances = [0.0] * (len(offer.endings) + len(offer.ways_on))
        winnings = [position.winnings for position in offer.ways_on]
        if not winnings or (offer.asked is not None and offer.asked.winnings >= ceiling):
            chances[0] = 1
            return chances
        ending, way_on, asked = 0, len(offer.endings) + winnings.index(max(winnings)), offer.asked
        if self._picker and offer.picks:
            pick = self._picker.pick(offer, opening, situation)
            taken = [option for option in (pick.ending, pick.way_on) if option is not None]
            ending, way_on = taken[0], taken[-1]
            asked = offer.ways_on[way_on - len(offer.endings)] if len(taken) == 2 else None
        if asked is not None:
            banks = self._banker.chance(asked, opening, situation)
        else:
            banks = bool(offer.endings) and offer.endings[0].banked > max(winnings)
        chances[ending] += banks
        chances[way_on] += 1 - banks
        return chances


class _UnexploredMatch(LuckMatch):
    compiled = False

    def __init__(self, game: Game, strategies: Sequence[Strategy], turn: TurnRules, reason: TurnTooLarge) -> None:
        super().__init__(game, strategies, turn)
        if solved := [each.label for each in dict.fromkeys(strategies) if is_solved(each)]:
            raise TurnTooLarge(
                f"{reason}\n{listing(solved)} must see the whole turn. A strategy such as threshold:20, or one of "
                "your own, need not, and can be simulated."
            )
        self._reason = str(reason)
        choosers = {strategy: _Chooser(strategy, turn) for strategy in dict.fromkeys(strategies)}
        self._choosers = [choosers[strategy] for strategy in strategies]
        draw = turn.words.draw
        note = f"The turn is too large to explore, so it was played {draw} by {draw}, which is far slower."
        if not all(map(picks_for_itself, strategies)):
            note += " A player without a pick takes the most winnings from any list."
        self.notes.append(note)

    def _fingerprint(self, *functions: object) -> str | None:
        function = self.turn.function
        kept = function.player_fields, function.table_fields
        parts = [strategy.parts for strategy in self._chosen]
        code = fingerprint(function.function, function.position_type, kept, parts, *functions)
        return code and self._digest(code, repr(self.turn.words))

    def exact_cost(self) -> NoReturn:
        raise Unsolvable(f"{self._reason}\nSo it cannot be solved.")

    def solve(self, distributions: bool) -> Solution:
        self.exact_cost()


class _TurnTally(NamedTuple):
    banked: Counter[int]
    busts: int
    draws: Counter[int]


class UnexploredTurn(_UnexploredMatch):
    block_size, default_trials = 500, 20_000

    def __init__(
        self, game: Game, strategies: Sequence[Strategy], turn: TurnRules, pot: int, reason: TurnTooLarge
    ) -> None:
        super().__init__(game, strategies, turn, reason)
        self._plan = self._choosers[0].plan(turn.opening(pot), Situation())

    @property
    def fingerprint(self) -> str | None:
        return self._fingerprint()

    def _simulate(self, stream: Array, n: int, halt: Array, room: int) -> _TurnTally:
        rng = _generator(stream)
        dice, banked, busts, draws = RandomDice(rng), Counter[int](), 0, Counter[int]()
        for _ in range(n):
            if halt[0]:
                break
            steps = list(play_turn(self.turn, self._plan, dice, rng))
            assert steps[-1].ending
            banked[steps[-1].ending.banked] += 1
            busts += steps[-1].ending.bust
            draws[len(steps)] += 1
        return _TurnTally(banked, busts, draws)

    def evidence(self, tally: _TurnTally, n: int) -> dict[Key, Evidence]:
        return {
            ("banked", None): Histogram(dict(sorted(tally.banked.items())), -np.inf),
            ("bust_rate", None): Rate(tally.busts, n),
            (self.turn.words.draws, None): Histogram(dict(sorted(tally.draws.items())), 1),
        }

    def _replay(self, dice: ThrownDice, rng: np.random.Generator) -> Iterator[Event]:
        return replay_turn(self.turn, self._plan, dice, rng)


def _generator(stream: Array) -> np.random.Generator:
    return np.random.default_rng(stream.ravel()[:4])


class UnexploredGame(_UnexploredMatch):
    block_size, default_trials = 25, 1000

    def __init__(self, game: Game, strategies: Sequence[Strategy], referee: Referee, reason: TurnTooLarge) -> None:
        super().__init__(game, strategies, referee.turn, reason)
        self.referee = referee

    @property
    def fingerprint(self) -> str | None:
        return self._fingerprint(self.referee.after_turn and self.referee.after_turn.function)

    @property
    def tension(self) -> NoReturn:
        raise self._needs_graph("a measure of tension")

    def _needs_graph(self, what: str) -> InputError:
        return InputError(f"{self._reason}\nOnly a game whose turn can be explored has {what}.")

    def _plan_at(self, table: TableState) -> TurnPlan:
        assert table.seat is not None
        score = table.scores[table.seat]
        situation = Situation(score, table.lead, table.round, table.lap, len(table.queue), table.closing)
        return self._choosers[table.seat].plan(self.referee.opening_of(table), situation, self.referee.ceiling(score))

    def _simulate(self, stream: Array, n: int, halt: Array, room: int) -> GameTally | None:
        if self.requested:
            raise self._needs_graph(listing(sorted(self.requested)))
        rng, tally = _generator(stream), new_tally(self.referee.rules.players, room)
        for _ in range(n):
            steps = []
            for step in play_game(self.referee, self._plan_at, RandomDice(rng), rng):
                steps.append(step)
                if halt[0] or len(steps) == room:
                    return None
            self._count(steps, tally)
        return tally._replace(highest=Highest(tally.highest))

    def _count(self, steps: list[tuple[TableState, Step, TableState]], tally: GameTally) -> None:
        """Add one game to the tally, as the kernel would."""
        players, table = self.referee.rules.players, steps[-1][2]
        banked, busts, turns, gains = np.zeros((4, players), np.int64)
        for before, step, _ in steps:
            if step.ending:
                banked[before.seat] += step.ending.banked
                busts[before.seat] += step.ending.bust
                gains[before.seat] += step.ending.banked > 0
                turns[before.seat] += 1
        winners, antes = self.referee.judge(table.batch())
        net = table.scores - self.referee.rules.head_start - antes[0]
        tally.wins[winners[0]] += 1
        tally.turns[turns.sum()] += 1
        tally.draws[len(steps)] += 1
        tally.forfeits[:] += np.logical_not(table.playing)
        tally.highest[:] = np.sort(np.dstack([tally.highest, [banked, net]]))[..., 1:]
        sums = tally.sums.T
        sums[:BUSTS, :players] += banked, banked**2, net, net**2, gains == 0, turns == 0
        busts, turns = np.append(busts, busts.sum()), np.append(turns, turns.sum())
        sums[BUSTS:] += busts, turns, busts**2, turns**2, busts * turns

    def evidence(self, tally: GameTally, n: int) -> dict[Key, Evidence]:
        return game_evidence(self.referee, tally, n, (-np.inf, np.inf))

    def _replay(self, dice: ThrownDice, rng: np.random.Generator) -> Iterator[Event]:
        return replay_game(self.referee, self._plan_at, dice, rng)
