"""How large a turn may be, and finding out that one is larger long before every path has been tried."""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable

from ..._output.errors import InputError
from .dice import MAX_OUTCOMES, Dice
from .function import Offer, TurnFunction
from .paths import AnyPath
from .positions import Position, exact

MAX_POSITIONS = 150_000  # in one turn
MAX_PATHS = 2_000_000  # of draws, from all of them
MAX_FORCED = 5000  # gains in a row, by a player who is past the limit but must go on

_TRIES = 300  # calls in a row that find no new position, after which the scout stops; a double six is rare
_MANY_PATHS = 5000  # in one call: a guess this high is made again before it is believed
_GUESSES = 12
_MOST_GROWTH = 4096  # bytes that one field may gain during a turn
_FAR_BELOW = -1000  # winnings that show a turn to be large because they fall
_WALKS = (300, 600, 1200, 2400, 4800, 9600, 19_200)  # after each count of walks, a census is looked at
_LONGEST_WALK = 30  # calls

Call = Callable[[Position, Dice], Offer]


class TurnTooLarge(InputError):
    """It cannot be explored, but it can still be played draw by draw."""


def check(function: TurnFunction, position: Position, positions: float, paths: float) -> None:
    if positions > MAX_POSITIONS:
        raise _too_many(function, f"{MAX_POSITIONS:,} positions", position)
    if paths > MAX_PATHS:
        raise _too_many(function, f"{MAX_PATHS:,} paths of draws", position)


def _too_large(function: TurnFunction, fault: str) -> TurnTooLarge:
    return TurnTooLarge(*function.refusal(fault).args)


def _too_many(function: TurnFunction, what: str, position: Position) -> InputError:
    fault = f"has more than {what} in one turn, reaching {position!r:.200}."
    cap = "A field that only grows, such as the rolls so far, must be capped or left out."
    if position.winnings < _FAR_BELOW:
        return function.refusal(
            f"{fault} A limit bounds gains only, so end the turn yourself once the winnings have fallen far enough."
        )
    if function.limit is None:
        advice = f"Give the game a limit, as in limit=100: winnings of that much are banked without asking. {cap}"
    elif position.winnings >= function.limit:
        advice = (
            f"limit={function.limit} ends a turn only where the player has a choice, and ds.Again gives none. "
            f"Return ds.Bank(winnings) in its place once they are large, such as {function.limit:,} or more."
        )
    else:
        advice = f"Lower limit from {function.limit:,}. {cap}"
    return _too_large(function, f"{fault} {advice}")


def too_many_in_a_call(function: TurnFunction, position: Position) -> InputError:
    return _too_large(
        function,
        f"passes the limit of {MAX_OUTCOMES:,} paths of draws in one call, at {position!r:.200}. "
        "Where the order of the dice does not matter, use dice.pool(count, sides).",
    )


def _guess_paths(function: TurnFunction, position: Position, dice: AnyPath, call: Call) -> int:
    """Of the call that was just made. A high guess gives way to the lowest of several, as one path may be long."""
    guesses = [dice.paths]
    while min(guesses) >= _MANY_PATHS and len(guesses) < _GUESSES:
        call(position, dice)
        guesses.append(dice.paths)
    if min(guesses) > MAX_OUTCOMES:
        raise too_many_in_a_call(function, position)
    return min(guesses)


def scout(function: TurnFunction, opening: Position, call: Call) -> int:
    """Walk on to unseen positions at random, which finds a turn that is too deep. Returns a digest of the walk."""
    dice, position, seen, limit = AnyPath(), opening, {exact(opening)}, function.limit
    paths = tries = forced = digest = 0
    while tries < _TRIES:
        offer = call(position, dice)
        digest = hash((digest, offer.endings, offer.ways_on))
        fresh = [each for each in offer.ways_on if exact(each) not in seen]
        if fresh or not paths:
            paths += _guess_paths(function, position, dice, call)
        if not fresh:
            tries += 1
            continue
        if limit is None or fresh[0].winnings < limit:
            forced = 0
        elif fresh[0].winnings > position.winnings:
            forced += 1
        position, tries = fresh[0], 0
        seen.update(map(exact, fresh))
        check(function, position, len(seen), paths / 2)  # half, as it is a guess
        if forced > MAX_FORCED:
            raise _too_many(function, f"{MAX_FORCED:,} positions in a row past its limit", position)
        if len(seen) % 16 < len(fresh):
            _check_growth(function, opening, position)
    return digest


def _check_growth(function: TurnFunction, opening: Position, position: Position) -> None:
    """A field that records the whole turn would fill the memory long before the positions were too many."""
    for name, now, at_first in zip(function.fields, position, opening, strict=True):
        if sys.getsizeof(now) > sys.getsizeof(at_first) + _MOST_GROWTH:
            raise _too_large(
                function,
                f"lets the field {name} grow without limit, so the turn has endless positions. "
                "Keep in it only what the rules still need, such as the last roll or a capped count.",
            )


def take_census(function: TurnFunction, opening: Position, call: Call) -> int:
    """Take many short walks at random, which finds a turn that is too wide. Returns a digest of the walks.

    Where many positions are met in one walk alone, many more have not been met at all.
    """
    dice, digest = AnyPath(), 0
    met: dict[int, Counter[Hashable]] = defaultdict(Counter)  # in how many walks, by winnings
    paths = Counter[int]()  # guessed once for each position, by winnings
    for walks in range(1, _WALKS[-1] + 1):
        position, walked = opening, set()
        for _ in range(_LONGEST_WALK):
            ways_on = call(position, dice).ways_on
            digest, key = hash((digest, ways_on)), exact(position)
            if key not in met[position.winnings]:
                paths[position.winnings] += _guess_paths(function, position, dice, call)
            if key not in walked:
                met[position.winnings][key] += 1
                walked.add(key)
            elif not ways_on:  # a walk has one second chance at each position
                break
            position = dice.rng.choice(ways_on) if ways_on else position
        if walks in _WALKS:
            counts = {winnings: _at_least(each) for winnings, each in met.items()}
            all_paths = sum(paths[winnings] * count / len(met[winnings]) for winnings, count in counts.items())
            check(function, position, 0.8 * sum(counts.values()), 0.8 * all_paths)
            if sum(counts.values()) < 1.5 * sum(map(len, met.values())):
                break
    return digest


def _at_least(met: Counter[Hashable]) -> float:
    """How many kinds there are, from how often each was met. It errs on the low side (Chao, 1987)."""
    times = Counter(met.values())
    return len(met) + times[1] * (times[1] - 1) / (2 * (times[2] + 1))
