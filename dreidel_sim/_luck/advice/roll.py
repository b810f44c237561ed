"""Advice on a roll that has been made: the picks that it leaves, and what each is worth."""

from typing import Any, NamedTuple

import numpy as np

from ..._output.errors import InputError
from ..._output.interface import either, flag
from ..._output.words import as_text, rule_text
from ..base import LuckRules
from ..turn.dice import OutOfDraws, RandomDice, TypedDice
from ..turn.function import Again, Bank, Bust, Offer, Pick
from ..turn.graph import Graph
from .decisions import Place
from .fields import shown
from .for_the_win import Prospects
from .worth import Way, best_place, to_end, to_go_on

_TRIES = 200  # rolls, in looking for one that leaves picks


class Picked(NamedTuple):
    number: int  # in the list as it was returned, from 1
    fields: dict[str, Any]  # of the position that it leaves, if it is one
    best: Way
    other: Way | None  # where the pick leaves a choice


def _follow(game: LuckRules, place: Place, typed: object) -> tuple[Offer, list[Pick]]:
    """The draws may run over several calls, as long as they leave no choice on the way."""
    rules, draw = game.turn_rules, game.words.draw
    text = " ".join(map(str, typed)) if isinstance(typed, list | tuple) else str(typed)
    words = rules.read_draws(text)[::-1]
    dice, position = TypedDice(iter(lambda: words.pop() if words else None, None)), place.position
    while True:
        left = len(words)
        try:
            offer, picks = rules.function.listed(position, dice, place.graph.opening)
        except OutOfDraws:
            raise InputError(
                f"The {draw} from {position!r} needs more dice than '{text}'. Part them with spaces, and give the "
                f"position as it was before the {draw}."
            ) from None
        if not words:
            return offer, picks
        if offer.endings or offer.is_choice or len(words) == left:
            raise InputError(
                f"'{text}' is {len(words)} more than the {draw} from {place.position!r} takes. "
                f"Give the position as it was before the {draw}."
            )
        position = offer.ways_on[0]


def weigh_picks(game: LuckRules, place: Place, typed: object, win: Prospects | None) -> list[Picked]:
    """The best first."""
    graph, found = place.graph, []
    offer, picks = _follow(game, place, typed)
    must_bank = win is not None and offer.asked is not None and offer.asked.winnings >= win.ceiling
    for number, (item, ending, way_on) in enumerate(picks, 1):
        ways = [] if ending is None or (must_bank and ending > 0) else [to_end(offer.endings[ending], win)]
        if way_on is not None and not must_bank:
            node = graph.node_of[offer.ways_on[way_on - len(offer.endings)]]
            ways.append(to_go_on(graph, node, game.words.draw, win))
        if ways:
            position = item.turn if isinstance(item, Again) else item
            fields = {} if isinstance(item, Bank | Bust) else position._asdict()
            best, other = ways.pop(best_place(ways)), ways[0] if ways else None
            found.append(Picked(number, {name: shown(value) for name, value in fields.items()}, best, other))
    return [found.pop(best_place([each.best for each in found])) for _ in range(len(found))]


def describe(picked: Picked, before: dict[str, Any], all_picks: list[Picked]) -> str:
    """By its winnings, and the fields that any pick changes."""
    if not picked.fields:
        return f"{picked.best.name} with {as_text(int(picked.best.expected))}"
    changed = {name for each in all_picks for name, value in each.fields.items() if value != before[name]}
    return rule_text({name: value for name, value in picked.fields.items() if name in changed | {"winnings"}})


def how_to_ask(game: LuckRules, graph: Graph) -> str:
    """A sentence for a game of picks, with a roll that leaves some as its example."""
    dice, draw = RandomDice(np.random.default_rng(0)), game.words.draw
    for _ in range(_TRIES):
        if len(game.turn_rules.function.listed(graph.opening, dice, graph.opening)[1]) > 1:
            break
    draws = " ".join("".join(str(face).split()) for face in dice.drawn)
    example = either(f'dreidel-sim advise {game.name} --draws "{draws}"', f'ds.advise(game, draws="{draws}")')
    return (
        f"For the best pick, give advise what fell and the position before that {draw}, with {flag('winnings')} and "
        f"the like. For the first {draw} of a turn, that is: {example}"
    )
