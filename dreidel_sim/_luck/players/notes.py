"""What a result must say about who really made the choices."""

from collections.abc import Sequence

from ..._core.strategies import Strategy
from ..._output.words import listing
from ..turn.explorer import TurnRules
from ..turn.graph import Graph
from .picking import banking_of, picks_for_itself
from .strategies import Banking, BestEv


def is_solved(strategy: Strategy) -> bool:
    """Whether its banking is worked out from the whole turn."""
    banking = banking_of(strategy)
    return isinstance(banking, Banking) and banking.is_solved


def notes_on_play(strategies: Sequence[Strategy], turn: TurnRules, graphs: Sequence[Graph], are_all: bool) -> list[str]:
    """`are_all` says whether these graphs are all that can arise."""
    strategies, notes = list(dict.fromkeys(strategies)), []
    asked = [each for each in strategies if not is_solved(each)]
    pickers = [each for each in strategies if picks_for_itself(each)]
    has_picks = any(graph.has_picks for graph in graphs)
    where = "" if are_all else " in the turns that came up"
    if asked and not any(graph.is_open.any() for graph in graphs):
        notes.append(f"The rules never offer a choice between banking and going on{where}, so {_never(asked)}.")
    if pickers and not any(graph.lists for graph in graphs):
        notes.append(f"The rules never offer a list to pick from{where}, so the pick of {_never(pickers)}.")
    is_helped = has_picks and any(each not in pickers for each in asked)
    if is_helped:
        notes.append(
            "Where the rules offer several picks, best-ev made them for any strategy that only says when to bank. "
            "To make them yourself, use ds.Player(bank=..., pick=...)."
        )
    if turn.kept_names and (is_helped or any(isinstance(banking_of(each), BestEv) for each in strategies)):
        notes.append(f"best-ev minds this turn alone, so it puts no value on how it leaves {listing(turn.kept_names)}.")
    return notes


def _never(strategies: Sequence[Strategy]) -> str:
    return f"{listing(each.label for each in strategies)} {'was' if len(strategies) == 1 else 'were'} never asked"
