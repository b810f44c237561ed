"""`ds.Player`: a strategy for banking, joined to a function of the user's that picks from a list."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeGuard

import numpy as np

from ..._core.jit import Array
from ..._core.strategies import Role, Strategy, StrategyLike, name_of_strategy, read_strategy
from ..._output.errors import InputError
from ..turn.explorer import TurnRules
from ..turn.function import Offer, Pick
from ..turn.graph import Graph, kept_with_graph
from ..turn.positions import Position
from ..turn.solver import TOLERANCE, best_ev
from .asking import Asker, Question, WrongAnswer
from .own_strategy import AskedPlayer
from .player import Banker, Situation, Turns
from .strategies import CATALOGUE, BestEv, BestWin, Sharp

_BANKING = Role("bank", BestEv.name, CATALOGUE)
_NO_TURN = -1  # as the place of an item that is no `Turn`


class Player(Strategy):
    """A strategy for a push-your-luck game that makes its own picks, such as which dice to keep.

    Args:
        bank: when to bank. It is any strategy but `best-win` and `sharp`.
        pick: a function of the position that the turn function was called with, and of the list that it returned.
            It returns one of that list. If that is a `Turn`, `bank` then decides about it.

    Example:
        >>> habit = ds.Player(bank="threshold:350", pick=lambda turn, picks: picks[-1])
        >>> result = ds.simulate(ds.load("examples/farkle.py:farkle").turn(limit=600), habit, n=1000)
    """

    name = "Player"

    def __init__(self, bank: StrategyLike = "best-ev", pick: Callable[[Any, list[Any]], Any] | None = None) -> None:
        super().__init__()
        self.bank, self.pick = read_strategy(_BANKING, bank), pick
        if isinstance(self.bank, BestWin | Sharp | Player):
            raise InputError(f"The bank of a ds.Player cannot be {self.bank.label}, which makes its own picks.")
        if pick is not None and not callable(pick):
            raise InputError(f"The pick of a ds.Player must be a function of (turn, picks), not {pick!r}.")
        self.function = pick or self.bank.function  # type: ignore[assignment]
        picking = f", pick={name_of_strategy(pick)}" if pick else ""
        self.label = f"Player(bank={self.bank.label}{picking})"

    @property
    def parts(self) -> tuple[object, ...]:
        return *self.bank.parts, self.pick

    def fits(self, role: Role) -> bool:
        return BestEv in role.catalogue


def picks_for_itself(strategy: Strategy) -> TypeGuard[Player]:
    return isinstance(strategy, Player) and strategy.pick is not None


def banking_of(strategy: Strategy) -> Strategy:
    """The strategy that says when to bank."""
    return strategy.bank if isinstance(strategy, Player) else strategy


def _read_pick(answer: Any, question: Question) -> int:
    items = question[1] or ()
    for place, item in enumerate(items):
        if item is answer:
            return place
    for place, item in enumerate(items):
        if isinstance(answer, type(item)) and repr(answer) == repr(item):
            return place
    raise WrongAnswer(f"It must return one of the picks that it is given: {list(items)!r:.300}.")


class _Lists(NamedTuple):
    """Every choice of a graph as a list of items. One that offers a single `Turn` is a list of that alone."""

    first: Array  # [choice]: its first item
    endings: Array  # [item]: where its ending is in a plan. An item that has none has its way on here
    ways_on: Array  # [item]: and the other way about
    places: Array  # [item]: its place in `turns`
    turns: Turns
    nodes: Array  # [place]


@kept_with_graph
def _lists_of(graph: Graph) -> _Lists:
    first, rows = [], list[tuple[int, int, int]]()
    place_of: dict[int, int] = {}  # by node
    for choice, start in enumerate(graph.options_at[:-1].tolist()):
        first.append(len(rows))
        options = graph.options(choice).tolist()
        picks = graph.lists[choice][1] if choice in graph.lists else (Pick(None, ending=0, way_on=1),)
        for _, ending, way_on in picks:
            taken = [start + option for option in (ending, way_on) if option is not None]
            is_turn = ending is not None and way_on is not None
            place = place_of.setdefault(options[taken[-1] - start], len(place_of)) if is_turn else _NO_TURN
            rows.append((taken[0], taken[-1], place))
    endings, ways_on, places = np.array(rows, np.int32).reshape(-1, 3).T
    turns = Turns([graph.position_at(node) for node in place_of], graph.opening)
    return _Lists(np.array(first, np.int32), endings, ways_on, places, turns, np.array(list(place_of), np.int32))


def _question(before: Position, picks: Sequence[Pick]) -> Question:
    return before, [pick.item for pick in picks]


class PickingPlayer(AskedPlayer):
    def __init__(self, strategy: Player, banker: Banker, turn: TurnRules) -> None:
        super().__init__()
        assert strategy.pick
        self.strategy, self.banker = strategy, banker
        self._asker = Asker(f"The pick of {strategy.label}", strategy.pick, turn, _read_pick, may_waver=False)

    @property
    def reads(self) -> set[str]:
        return self._asker.reads | self.banker.reads

    def pick(self, offer: Offer, opening: Position, situation: Situation) -> Pick:
        """From one list, as it comes up in play."""
        return offer.picks[int(self._asker.answer(_question(offer.before, offer.picks), opening, situation))]

    def _answers(self, graph: Graph, situation: Situation) -> Array:
        """The place of the pick in each list, and then the chance of banking each `Turn`."""
        assert graph.lists or not graph.has_picks, "the game must be bound to this player, so that it keeps its lists"
        lists = _lists_of(graph)
        if isinstance(self.strategy.bank, BestEv):
            chances = best_ev(graph).values[lists.nodes] <= lists.turns.winnings + TOLERANCE
        else:
            chances = self.banker.chances(lists.turns, situation)
        picked = self._asker.answers(
            graph, lambda: [_question(*each) for each in graph.lists.values()], graph.opening, situation
        )
        return np.concatenate([picked, chances])

    def _plan_from(self, graph: Graph, answers: Array) -> Array:
        lists, count = _lists_of(graph), len(graph.lists)
        items = lists.first.copy()
        items[list(graph.lists)] += answers[:count].astype(np.int32)
        chances = np.append(answers[count:], 1.0)[lists.places[items]]  # what is no `Turn` is simply taken
        plan = np.zeros(graph.options_at[-1])
        plan[lists.endings[items]] += chances
        plan[lists.ways_on[items]] += 1 - chances
        return plan
