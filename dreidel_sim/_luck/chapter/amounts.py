"""The simplest way to play a turn: bank at one amount. The usual players are modelled on the best such amount."""

import math
from contextlib import suppress
from numbers import Integral
from typing import Any

import numpy as np

from ..._core.measurement import Measurement
from ..._output.errors import InputError
from ..._report.facts import by_seat, fact, level
from ..._report.runs import Runs
from ..base import LuckRules, TableGameRules

_AMOUNTS_TRIED = 16  # at first; the search then closes in on the best
_MOST_ASIDE = 9
_MOST_AMOUNT = 10_000
_AIM = 1.4  # with nothing aside, the usual players aim at this many times what best play earns


def usual_players(runs: Runs[LuckRules]) -> str:
    """People waver around an amount, and aim lower as an aside pile grows. Here they aim at what suits the turn."""
    turn = runs.game.turn()
    if not offers_banking(turn):
        return "best-ev"
    sizes = _aside_sizes(turn)
    if sizes == 1:
        return f"wavering:{_usual_amount(runs)}"
    aim = max(1, round(_AIM * runs.measure(turn, "best-ev").estimate("banked").value))
    return "wavering:" + "/".join(str(math.ceil(aim * (sizes - aside) / sizes)) for aside in range(sizes))


def _usual_amount(runs: Runs[LuckRules]) -> int:
    """The one that earns most in a turn. Where fields are kept, as a token is, the first turn is no guide to that."""
    game, results = runs.game, by_amount(runs)
    if isinstance(game, TableGameRules) and game.turn_rules.kept_names and not game.has_large_turn:
        earned = {}
        for amount in results:
            with suppress(InputError):  # some amounts make a game endless
                played = runs.measure(game, f"threshold:{amount}", among=2 * len(results))
                banked = sum(each.value for each in by_seat(played, game.words.score))
                earned[amount] = banked / fact(played, "turns").value
        if earned:
            return max(earned, key=earned.__getitem__)
    return best_amount(results)


def sound_player(runs: Runs[Any]) -> str:
    """One who plays each turn for the most that it can earn, as nearly as that can be worked out."""
    return "best-ev" if runs.game.can_be_explored else f"threshold:{best_amount(by_amount(runs))}"


def offers_banking(game: LuckRules) -> bool:
    """Whether a player is ever asked to bank or go on."""
    return bool(_amounts(game))


def by_amount(runs: Runs[LuckRules]) -> dict[int, Measurement]:
    """One turn alone, banking at each of some amounts, with the best among them. Empty if it offers no such choice."""
    turn = runs.game.turn()
    amounts, results = _amounts(turn), {}
    if not amounts:
        return {}
    amounts.append(amounts[-1] + 1)  # which is never to bank by choice
    among = 1 if turn.can_be_explored else _AMOUNTS_TRIED / 2  # such a turn is played slowly, and never solved
    tried: set[int] = set()
    places = {round(place) - 1 for place in np.geomspace(1, len(amounts), _AMOUNTS_TRIED)}
    while places:
        for place in places:
            with suppress(InputError):  # some amounts make a turn endless
                results[amounts[place]] = runs.measure(turn, f"threshold:{amounts[place]}", among=among)
        if not results:
            raise InputError("Every amount to bank at makes this turn endless.")
        tried |= places
        best = amounts.index(best_amount(results))
        below = max((place for place in tried if place < best), default=best)
        above = min((place for place in tried if place > best), default=best)
        places = {(below + best) // 2, (best + above) // 2} - tried
    return dict(sorted(results.items()))


def best_amount(results: dict[int, Measurement]) -> int:
    """The one that earns most. Of equals, the lowest."""
    return max(sorted(results), key=lambda amount: level(fact(results[amount], "banked")))


def _amounts(turn: LuckRules) -> list[int]:
    """The winnings at which a player can choose to bank. In a turn that is too large to explore, any might be."""
    if not turn.can_be_explored:
        limit = turn.rules["limit"]
        return list(range(1, limit if type(limit) is int else _MOST_AMOUNT))
    graph = turn.first_graph
    return [amount for amount in np.unique(graph.winnings[graph.is_open]).tolist() if amount > 0]


def _aside_sizes(turn: LuckRules) -> int:
    """How many sizes the aside pile can have when a player chooses. It is 1 unless that pile is a small count."""
    if "aside" not in turn.turn_fields or not turn.can_be_explored:
        return 1
    asides = {position.aside for position in turn.first_graph.asked if position is not None}
    if all(isinstance(aside, Integral) and 0 <= int(aside) <= _MOST_ASIDE for aside in asides):
        return int(max(asides, default=0)) + 1
    return 1
